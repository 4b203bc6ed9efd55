"""The lane chainmath/v1, with a model and with saved responses."""

import json
from dataclasses import replace

from core.chainmath.generator import generate_chainmath


def answers(seed, most_difficulty=5):
    entries = generate_chainmath(seed).key["answers"]
    kept = [entry for entry in entries if entry["difficulty"] <= most_difficulty]
    return json.dumps({"answers": [{"id": e["id"], "answer": e["answer"]} for e in kept]})


def test_a_model_gets_each_prompt_in_one_turn(run, server):
    replies = {
        generate_chainmath(7).prompt: answers(7),
        generate_chainmath(8).prompt: f"```json\n{answers(8, most_difficulty=4)}\n```",
    }
    server.behave = lambda request: server.says(replies[request.prompt])
    asking = ("--model", "m", "--api-url", server.url)
    status, report = run("chainmath/v1", "--seed", 7, "--limit", 2, *asking)
    assert status == 0 and [len(request.body["messages"]) for request in server.requests] == [1, 1]
    # Seed 8 earns 355 of 475, less 10 points: 123/190.
    assert [(case["id"], case["verdict"], case["score"]) for case in report["per_case"]] == [
        (7, "correct", "1"),
        (8, "wrong", "123/190"),
    ]
    metrics = report["metrics"]
    assert (metrics["final_score"], metrics["accuracy_difficulty_5"]) == (82.3684, 0.5)
    assert (metrics["unanswered"], metrics["invalid_json"]) == (20, 1)


def test_a_cut_off_reply_keeps_what_it_earned(run, write_rows):
    rows = [
        {"id": 1, "response": answers(1)[:-2], "finish_reason": "length"},
        {"id": 2, "response": "No."},
    ]
    status, report = run("chainmath/v1", "--responses", write_rows("r.jsonl", rows))
    assert [(case["verdict"], case["final_score"]) for case in report["per_case"]] == [
        ("truncated", 90),
        ("no_answer", 0),
        ("missing", 0),
    ]
    assert (status, report["metrics"]["final_score"]) == (1, 30)


def test_the_gate_fails_on_a_disagreement_within_the_tolerance(run, monkeypatch):
    def shifted(seed):
        made = generate_chainmath(seed, count=20)
        key = made.key
        key["answers"][0]["answer"] += 0.001
        return replace(made, key_text=json.dumps(key))

    monkeypatch.setattr("core.evals.lanes.chainmath.generate_chainmath", shifted)
    status, report = run("chainmath/v1", "--limit", 1)
    assert (status, report["metrics"]["wrong"]) == (1, 1)
