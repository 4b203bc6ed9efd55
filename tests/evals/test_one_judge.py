"""`check`, `audit`, `coverage` and the lanes give one verdict on one pair."""

import json

import pytest

import core
from core.evals import evaluate

pytestmark = pytest.mark.usefixtures("solving_once")

FIGS = "Ann had 9 figs. She ate 2. How many figs are left?"
TALL = "Bo is 7 feet tall. How tall is Bo, in inches?"
ROPE = "Hana had 9 feet of rope. She used 2 feet. How many feet does she have now?"
MILK = "Ann had 0.2 liters of milk. She drank 0.06 liters. How many liters are left?"
JUICE = "Ann had 4 liters of juice. She drank 0.5 liters. How many liters are left?"
CASH = "Ann had $10. She spent $3. How much money does she have now?"
SPEED = "A car goes 10 miles in 3 hours. What is its speed in miles per hour?"
AREA = "A rug is 6 feet long and 4 feet wide. What is its area?"

# A problem, its answer as a key, and what does and does not give that answer.
PAIRS = [
    (FIGS, "7", ["7.0", "seven", "7 figs"], ["6", "7.04", "700"]),
    (TALL, "84", ["84 inches", "7 feet"], ["7", "7 inches", "84 feet"]),
    (ROPE, "7", ["84 inches", "7 ft"], ["7 miles", "84", "7 kg"]),
    (MILK, "0.14", ["0.140", "7/50", "140 ml"], ["0.1", "1/7", "0.144"]),
    (JUICE, "3.5", ["3 1/2", "3½", "7/2", "3-1/2"], ["4", "3.49", "38/11"]),
    (CASH, "7", ["$7", "$7.00", "700 cents"], ["7 cents", "700", "€7"]),
    (SPEED, "3.33", ["10/3", "3.3 mph", "3.333"], ["3", "3.34", "3.33 km/h"]),
    (AREA, "24", ["24 sq ft", "24 sq. ft.", "24 ft²"], ["24 ft", "24 sq in"]),
]
ROWS = [
    {
        "id": f"{problem[:14]} {claim}",
        "problem": problem,
        "key": key,
        "claim": claim,
        "right": right,
    }
    for problem, key, good, bad in PAIRS
    for right, claims in ((True, good), (False, bad))
    for claim in claims
]
RIGHT = {row["id"]: row["right"] for row in ROWS}


@pytest.fixture
def bank(write_rows):
    """Each claim as a key."""
    rows = [{"id": r["id"], "problem": r["problem"], "answer": r["claim"]} for r in ROWS]
    return write_rows("bank.jsonl", rows)


def verdicts(right, wrong):
    return {name: right if is_right else wrong for name, is_right in RIGHT.items()}


def by_id(report):
    return {row["id"]: row["verdict"] for row in report["per_case"]}


def test_check():
    found = {row["id"]: core.check(row["problem"], row["claim"]).verdict for row in ROWS}
    assert found == verdicts("confirmed", "contradicted")


def test_audit(cli, bank):
    rows = map(json.loads, cli("audit", bank, "--json").out.splitlines())
    assert {row["id"]: row["finding"] for row in rows} == verdicts("confirmed", "wrong_key")


def test_coverage(cli, bank):
    found = json.loads(cli("grammar", "coverage", bank, "--json").out)
    assert {row["id"] for row in found["wrong"]} == {name for name in RIGHT if not RIGHT[name]}
    assert found["counts"]["correct"] == sum(RIGHT.values())


@pytest.mark.parametrize(
    "lane", ["word_problems/v1", "fresh_word_problems/v1", "competition_math/v1"]
)
def test_a_lane_that_the_engine_answers(lane, bank, tmp_path):
    assert by_id(evaluate(lane, data=bank, out=tmp_path)) == verdicts("correct", "wrong")


@pytest.mark.parametrize("lane", ["word_problems/v1", "fresh_word_problems/v1"])
def test_a_lane_that_a_model_answers(lane, write_rows, tmp_path):
    rows = [{"id": r["id"], "problem": r["problem"], "answer": r["key"]} for r in ROWS]
    responses = {row["id"]: rf"So \boxed{{{row['claim']}}}." for row in ROWS}
    report = evaluate(lane, data=write_rows("a.jsonl", rows), responses=responses, out=tmp_path)
    assert by_id(report) == verdicts("correct", "wrong")


def test_a_key_that_counts_something_else_is_undecided_everywhere(cli, write_rows, tmp_path):
    bank = write_rows("bank.jsonl", [{"id": "a", "problem": FIGS, "answer": "7 dogs"}])
    assert json.loads(cli("audit", bank, "--json").out)["finding"] == "not_checked"
    assert json.loads(cli("grammar", "coverage", bank, "--json").out)["counts"]["undecided"] == 1
    assert evaluate("word_problems/v1", data=bank, out=tmp_path)["metrics"]["undecided"] == 1
