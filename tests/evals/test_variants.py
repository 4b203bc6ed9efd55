"""Running the output of `core vary` as a lane's data."""

import json
from pathlib import Path

import pytest

from core.cli import main

LANE = "word_problems/v1", "--data", "varied/problems.jsonl"
NAMES = ("originals", "variants", "unanswerable")
BANK = [
    {"id": 1, "problem": "Ann has 12 figs. She eats 5. How many figs are left?", "answer": 7},
    {"id": 2, "problem": "Bo has 4 bags of 6 pens. How many pens does he have?", "answer": 24},
]


@pytest.fixture
def vary(run, write_rows):
    def vary(*options):
        bank = str(write_rows("bank.jsonl", BANK))
        with pytest.raises(SystemExit):
            main(["vary", bank, "--seed", "1", "--count", "4", "--out", "varied", *options])
        return [json.loads(line) for line in Path(LANE[-1]).read_text().splitlines()]

    return vary


def rates(report):
    compared = report["variants"]
    return {name: compared[name]["correct_rate"] for name in compared if name in NAMES}


def test_a_model_that_learned_one_problem_by_heart_drops_on_its_variants(run, vary, server):
    keys = {row["problem"]: row["answer"] for row in vary()}

    def behave(request):
        """Always answer 7 about figs, and work out the pens."""
        worked = next((key for text, key in keys.items() if text in request.prompt), 24)
        return server.says(f"\\boxed{{{7 if 'figs' in request.prompt else worked}}}")

    server.behave = behave
    for _ in range(2):  # the second run asks for nothing more
        _, report = run(*LANE, "--model", "m", "--api-url", server.url)
    assert len(server.requests) == 10
    assert rates(report) == {"originals": 1, "variants": 0.5}
    assert (report["variants"]["drop"]["mean"], report["variants"]["problems"]) == (0.5, 2)
    assert report["variants"]["right_in_every_version"] == 1
    assert (report["metrics"]["cases_total"], report["metrics"]["correct"]) == (8, 4)
    assert "Originals and variants" in Path("out/report.html").read_text()
    _, again = run(*LANE, "--responses", "out/responses.jsonl", out="again")
    assert again["variants"] == report["variants"]


def test_the_engine_is_right_in_every_version(run, vary, capfd):
    vary("--unanswerable", "0.25")
    status, report = run(*LANE)
    assert status == 0 and rates(report) == dict.fromkeys(NAMES, 1)
    assert "right in every version: 2 of 2 problems" in capfd.readouterr().out


@pytest.mark.parametrize(("originals", "expected"), [({}, {}), ({1: 7, 2: 0}, {"originals": 0.5})])
def test_saved_responses_need_not_answer_the_originals(run, vary, write_rows, originals, expected):
    answers = {row["id"]: row["answer"] for row in vary()} | originals
    saved = [{"id": name, "response": f"\\boxed{{{key}}}"} for name, key in answers.items()]
    status, report = run(*LANE, "--responses", write_rows("saved.jsonl", saved))
    assert status == 0 and rates(report) == {"variants": 1, **expected}
    assert report["variants"]["right_in_every_version"] == 2 - len(expected)


def test_a_limit_takes_only_the_originals_of_its_cases(run, vary):
    vary()
    _, report = run(*LANE, "--limit", 3)
    assert [report["variants"][name]["cases_total"] for name in NAMES[:2]] == [1, 3]
