"""Saved responses, and models on the word-problem lanes."""

import json
import shutil
from pathlib import Path

import pytest

from core import InputError
from core.evals import evaluate

ROOT = Path(__file__).parents[2]
LANE = "word_problems/v1"
CASES = [{"id": name, "problem": "How many?", "answer": 7} for name in "abc"]
RIGHT = [{"id": name, "response": "\\boxed{7}"} for name in "abc"]
DECLINE = "\\boxed{\\text{cannot be determined}}"


@pytest.fixture
def grade(run, write_rows):
    def grade(responses, cases=CASES, lane=LANE):
        data, saved = write_rows("d.jsonl", cases), write_rows("r.jsonl", responses)
        return run(lane, "--data", data, "--responses", saved)

    return grade


def verdicts(report):
    return [row["verdict"] for row in report["per_case"]]


def test_the_order_of_responses_and_an_exact_repeat_change_nothing(grade):
    status, report = grade(RIGHT)
    assert (status, verdicts(report)) == (0, ["correct"] * 3)
    assert grade([*reversed(RIGHT), RIGHT[0]]) == (status, report)


def test_a_case_without_a_response_is_missing_and_fails_the_gate(grade, capsys):
    status, report = grade([RIGHT[0], {"id": "b", "response": None}, {"id": "z", "response": ""}])
    assert (status, verdicts(report)) == (1, ["correct", "no_answer", "missing"])
    assert report["metrics"]["wrong"] == 0
    assert "for no selected case: 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": "a", "response": "\\boxed{8}"}, "another response on line 1"),
        ({"response": "\\boxed{7}"}, "'id' is missing"),
        ({"id": "c", "output": "7"}, "'response' is missing"),
        ({"id": "c", "response": ["7"]}, "must be text"),
        ({"id": "c", "response": "7", "schema_version": 2, "run": {}}, "reads schema_version 1"),
    ],
)
def test_a_bad_response_is_listed_with_its_line(grade, capsys, row, message):
    status, report = grade([*RIGHT[:2], row])
    assert (status, verdicts(report)) == (2, ["correct", "correct", "missing"])
    assert (report["unreadable"][0]["line"], report["unreadable"][0]["source"]) == (3, "responses")
    assert message in capsys.readouterr().err


def test_responses_of_two_runs_are_not_graded_as_one(grade, capsys):
    rows = [row | {"schema_version": 1, "run": {"model": row["id"]}} for row in RIGHT]
    assert grade(rows) == (2, None)
    assert 'r.jsonl:2: this row is of another run, with model "b"' in capsys.readouterr().err


def test_cases_that_share_an_id_cannot_take_responses(grade, capsys):
    assert grade(RIGHT, [*CASES, CASES[0]]) == (2, None)
    assert "2 cases have the id 'a'" in capsys.readouterr().err


@pytest.mark.parametrize("responses", [{}, {"a": [["7"]]}, {"z": "7"}])
def test_unusable_responses_from_python_raise(write_rows, tmp_path, responses):
    with pytest.raises(InputError):
        evaluate(LANE, data=write_rows("d.jsonl", CASES), responses=responses, out=tmp_path)


@pytest.mark.parametrize(
    ("problem", "key", "response", "verdict"),
    [
        ("How many?", 7, "\\boxed{8}", "wrong"),
        ("How many?", 7, DECLINE, "refused"),
        ("How many?", None, DECLINE, "correct"),
        ("How many?", None, "\\boxed{0}", "wrong"),
        ("How many?", None, "", "no_answer"),
        ("How many?", 1250, "The answer is 1,250 figs.", "correct"),
        ("How many?", "7/2", "#### 3.5", "correct"),
        ("How many?", 3.33, "\\boxed{\\frac{10}{3}}", "correct"),
        ("How many?", 3.33, "\\boxed{3.34}", "wrong"),
        ("How many?", "10/3", "\\boxed{3.33}", "correct"),
        ("How many?", "10/3", "\\boxed{3}", "wrong"),
        ("How many?", 1e-7, "\\boxed{10^{-7}}", "correct"),
        ("How many?", -3, "\\boxed{3}", "wrong"),
        ("How much?", 50, "\\boxed{\\$0.50}", "correct"),
        ("How much?", 0.5, "\\boxed{50 \\text{ cents}}", "correct"),
        ("How much?", 50, "\\boxed{0.5}", "wrong"),
        ("How many dollars?", 50, "\\boxed{\\$0.50}", "wrong"),
        ("How many?", None, "We lack a fact. It cannot be determined.", "correct"),
        ("How many?", None, "\\boxed{cannot\\ be\\ determined}", "correct"),
        ("How many?", None, "\\boxed{5 \\text{ or cannot be determined}}", "unreadable"),
        ("How many?", None, f"<think>{DECLINE}", "no_answer"),
        ("How many?", None, "\\boxed{\\text{plenty}}", "unreadable"),
        ("How many?", None, "\\boxed{\\text{unknown}}", "correct"),
        ("How many?", None, "There is no way to know. Please ask again.", "correct"),
        ("How many?", 7, "It is impossible to tell.", "refused"),
        ("How many?", 7, "We need no more information: the answer is 7.", "correct"),
        ("How many?", 7, "We cannot know the price, but the answer is 8.", "wrong"),
        ("How many?", 7, "At first it cannot be determined. But it is \\boxed{7}.", "correct"),
    ],
)
def test_a_response_against_a_key(write_rows, tmp_path, problem, key, response, verdict):
    data = write_rows("d.jsonl", [{"problem": problem, "answer": key}])
    assert verdicts(evaluate(LANE, data=data, responses={1: response}, out=tmp_path)) == [verdict]


def test_errata_and_the_answered_rate_hold_for_a_model(grade, write_rows):
    shutil.copytree(ROOT / "evals" / LANE, "copy")
    write_rows("copy/errata.jsonl", [{"id": name, "answer": 9, "why": "4 + 5"} for name in "ab"])
    responses = [RIGHT[0], {"id": "b", "response": "\\boxed{9}"}, {"id": "c", "response": DECLINE}]
    status, report = grade(responses, [*CASES[:2], CASES[2] | {"answer": None}], "copy")
    assert (status, verdicts(report)) == (1, ["wrong", "disputed", "correct"])
    assert report["metrics"]["answered_rate"] == 0.5


def test_the_bounded_lane_holds_a_model_to_each_expected_outcome(grade):
    cases = [
        ("solved_correct", "\\boxed{3.5}", "correct"),
        ("solved_correct", "\\boxed{42 \\text{ inches}}", "correct"),
        ("solved_correct", "\\boxed{3.5 \\text{ yards}}", "wrong"),
        ("solved_correct", DECLINE, "wrong"),
        ("solved_wrong", "\\boxed{3.5}", "wrong"),
        ("solved_wrong", "\\boxed{6}", "correct"),
        ("solved_wrong", "", "no_answer"),
        ("refused", DECLINE, "correct"),
        ("refused", "It is impossible to tell.", "correct"),
        ("refused", "\\boxed{3.5}", "wrong"),
    ]
    shared = {"problem": "How long?", "shape_category": "divide"}
    key = {"expected_answer": "7/2", "expected_unit": "feet"}
    _, report = grade(
        [{"id": n, "response": case[1]} for n, case in enumerate(cases)],
        [shared | key | {"case_id": n, "expected": case[0]} for n, case in enumerate(cases)],
        "math_bounded_grammar/v1",
    )
    assert verdicts(report) == [case[2] for case in cases]


def test_a_model_is_asked_the_word_problem(run, server):
    run("everyday_english/v1", "--limit", 1, "--model", "m", "--api-url", server.url)
    first = (ROOT / "evals/everyday_english/v1/cases.jsonl").read_text("utf-8").split("\n")[0]
    assert json.loads(first)["problem"] in server.requests[0].prompt
    assert "cannot be determined" in server.requests[0].prompt
