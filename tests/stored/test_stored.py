"""What users stored with release 0.1.0 opens whole."""

import json
import shutil
from pathlib import Path

import pytest

import core
from core.evals import evaluate, rank_runs

STORED = Path(__file__).with_name("0.1.0")


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def stored(name):
    return json.loads((STORED / name).read_bytes())


def fields(rows, *names):
    return [[row.get(name) for name in names] for row in rows]


def test_a_proof_holds_and_is_really_checked():
    proof = stored("proof.json")
    assert core.verify(proof) is None
    assert core.verify(proof | {"answer": "4"}) is not None
    assert core.verify(proof | {"text": proof["text"].replace("12", "24")}) is not None


def test_a_grammar_passes_its_examples_and_solves(cli):
    assert cli("grammar", "test", "grammar").status == 0
    text = "Five quinces belong to Bo. Bo harvests 3 quinces. How many quinces does Bo have?"
    assert core.solve(text, grammar="grammar").value == 8


def test_a_lane_gives_its_report_again_and_may_replace_it():
    old, new = stored("lane/report.json"), evaluate("lane", out="lane")
    assert old["metrics"].items() <= new["metrics"].items()
    assert fields([new["digests"]], "cases", "errata") == fields(
        [old["digests"]], "cases", "errata"
    )
    shown = "id", "verdict", "answer", "unit"
    assert fields(new["per_case"], *shown) == fields(old["per_case"], *shown)


def test_saved_responses_keep_their_model_tokens_and_verdicts():
    old = stored("run/report.json")
    new = evaluate("lane", responses="run/responses.jsonl", out="again")
    assert (new["answered_by"], new["usage"]) == (old["answered_by"], old["usage"])
    assert [case["verdict"] for case in new["per_case"]] == ["correct", "wrong", "truncated"]
    assert new["unreadable"] == []


def test_reports_are_ranked_on_one_board_with_a_new_one():
    evaluate("lane", out="new")
    (board,) = rank_runs(["lane", "run", "new"])["boards"]
    assert [run["score"] for run in board["ranked"]] == [0.6667, 0.6667, 0.3333]


@pytest.mark.parametrize(
    ("lane", "data", "count"),
    [
        ("fresh_word_problems/v1", "word-problems/problems.jsonl", 4),
        ("derivative/v1", "derivatives/cases.jsonl", 3),
    ],
)
def test_a_generated_set_is_scored_in_full(lane, data, count):
    metrics = evaluate(lane, data=data, out="out")["metrics"]
    assert (metrics["cases_total"], metrics["correct"]) == (count, count)


def test_a_chainmath_prompt_is_solved_and_scored_by_its_key(cli):
    Path("answers.json").write_text(cli("chain", "solve", "chainmath/benchmark_1.txt").out)
    score = cli("chain", "score", "answers.json", "chainmath/benchmark_1.json", "--json")
    assert fields([json.loads(score.out)], "questions", "final_score") == [[20, 100]]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("word-problems", "--count 4 --unanswerable 0.3"),
        ("derivatives", "--count 3 --tier 1 --tier 2"),
        ("chainmath", "--count 20 --depth 4"),
    ],
)
def test_a_seed_still_gives_the_same_bytes(cli, kind, options):
    assert cli("generate", kind, "--seed", 1, *options.split(), "--out", "new").status == 0
    new, old = ({f.name: f.read_bytes() for f in d.iterdir()} for d in (Path("new"), STORED / kind))
    assert new == old
