"""A proof is stored whole, and a malformed or monstrous one is refused with a message."""

import json
from pathlib import Path

import pytest

import core
from core.common.errors import InputError
from core.engine.model.proof_format import proof_from_json, proof_to_json
from core.engine.model.work import proof_budget
from core.engine.verifier import find_fault
from tests.engine.verifier.edits import PEARS, WAGES, changed, leaves, lot_of, proof_of

STORED = json.loads((Path(__file__).parents[1] / "verifier" / "proof_v1.json").read_bytes())
QUANTITY, OPERATION, STEP = (STORED[name][0] for name in ("quantities", "operations", "steps"))
PREMISE = STEP["premises"][0]
UNLIKE = [PREMISE | {"multiplier": f"1/{10**999 + n}"} for n in range(200)]

MONSTERS = {
    "a long text": ("100,000 characters", {"text": "a" * 100_001}),
    "a long number": ("4,000 digits", {"answer": "1/" + "9" * 4_001}),
    "an id too long to print": ("too large for an id", {"target": 10**5_000}),
    "a version too long to print": ("schema_version", {"schema_version": 10**5_000}),
    "a span of three": (r"length 2.* at `\$.question`", {"question": [0, 1, 2]}),
    "a power of a unit": ("20 parts", {"unit": "feet per " * 20 + "days"}),
    "many nodes": ("steps of work", {"quantities": [QUANTITY] * 300_000}),
    "a sum whose denominator explodes": ("steps of work", {"steps": [STEP | {"premises": UNLIKE}]}),
    "a wide sum, cited often": (
        "steps of work",
        {
            "operations": [OPERATION | {"inputs": [0] * 1_000}],
            "steps": [STEP | {"premises": [PREMISE | {"operation": 0}] * 1_000}],
        },
    ),
    "a long span, stated often": (
        "steps of work",
        {"text": "a " * 50_000, "quantities": [QUANTITY | {"value": "1", "span": [0, 99_999]}] * 9},
    ),
}


@pytest.mark.parametrize("name", MONSTERS)
def test_the_message_names_the_limit(name):
    limit, changes = MONSTERS[name]
    with pytest.raises(InputError, match=limit):
        proof_from_json(STORED | changes)


def test_a_long_story_with_long_numbers_is_read():
    steps = [STEP | {"value": "9" * 1_000}] * 6_000
    assert len(proof_from_json(STORED | {"steps": steps}).steps) == 6_000


def test_a_proof_of_either_format_is_stored_whole():
    for stored in (STORED, proof_of(WAGES)):
        assert proof_to_json(proof_from_json(stored)) == stored


def test_format_2_keeps_the_fields_of_format_1():
    stored = core.solve(PEARS).proof
    assert stored == json.loads(json.dumps(stored))
    assert stored.keys() == STORED.keys() | {"grounds"}
    assert (stored["schema_version"], stored["text"], stored["answer"]) == (2, PEARS, "3")
    assert "Ann eats 2 pears" in [reading["meaning"] for reading in stored["readings"]]
    assert stored["assumptions"] == ["Nothing changes unless the text says so."]


def test_a_missing_part_of_the_grounds_is_named():
    stored = proof_of(PEARS)
    for field in stored["grounds"]:
        grounds = {key: value for key, value in stored["grounds"].items() if key != field}
        with pytest.raises(InputError, match=field):
            proof_from_json(stored | {"grounds": grounds})


def test_a_value_of_the_wrong_type_in_the_grounds():
    stored = proof_of(PEARS)
    for path, _ in list(leaves(stored["grounds"], ("grounds",)))[::7]:
        with pytest.raises(InputError, match="malformed"):
            proof_from_json(changed(stored, path, 1.5))


def test_things_nested_too_deeply():
    stored = proof_of(PEARS)
    slots = lot_of(stored, "eat")["slots"]
    for _ in range(5_000):
        slots["who"] = ["place", "bag", [], "", slots["who"], [], 0]
    with pytest.raises(InputError, match="levels of nesting"):
        proof_from_json(stored)


def test_comparing_things_is_paid_for(units):
    budget = proof_budget()
    proof = proof_from_json(proof_of(PEARS), budget)
    budget.spend(budget.left)
    with pytest.raises(InputError, match="steps of work"):
        find_fault(proof, units, budget)


def test_the_work_of_checking_grows_in_step_with_the_story(units):
    def work(purchases):
        story = "Ann has $900. " + "Ann buys 3 pens for $2. " * purchases
        budget = proof_budget()
        proof = proof_from_json(proof_of(story + "How much money does Ann have?"), budget)
        left = budget.left
        assert find_fault(proof, units, budget) is None
        return left - budget.left

    assert work(100) < 11 * work(10)
