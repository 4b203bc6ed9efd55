"""Every equation is a rule's, and every event has its effects. These forgeries add up rightly."""

import pytest

from tests.engine.verifier.edits import PEARS, WAGES, fault_in, lot_of, proof_of, replaced

MORE = "Ann has 5 pears. Bob has 3 more pears than Ann. How many pears does Bob have?"
GIFT = "Ann has 9 pens. Bob has 4 pens. Ann gives 2 pens to Bob. How many pens does Ann have?"
BOXES = "Ann has 17 eggs. Each box holds 5 eggs. How many boxes does she need?"
FENCE = "A rectangle is 3 feet long and 7 feet wide. What is its perimeter?"


def reworked(proof, old, new):
    """Carry another value through the steps to the answer."""
    assert proof["answer"] == old
    steps = [step | {"value": new} if step["value"] == old else step for step in proof["steps"]]
    return proof | {"steps": steps, "answer": new}


@pytest.mark.parametrize(
    ("text", "kind", "other", "right", "wrong"),
    [
        (PEARS, "subtract", "add", "3", "7"),
        (MORE, "compare_additive", "subtract", "8", "2"),
        (MORE, "compare_additive", "multiply", "8", "15"),
        (BOXES, "divide_up", "divide_down", "4", "3"),
    ],
)
def test_another_operation(text, kind, other, right, wrong):
    proof = reworked(proof_of(text), right, wrong)
    proof["operations"] = replaced(proof["operations"], f'"{kind}"', f'"{other}"')
    assert fault_in(proof | {"schema_version": 1}) is None  # which is what format 1 cannot see
    assert "does not give operation" in fault_in(proof)


def test_another_constant():
    proof = reworked(proof_of(FENCE), "20", "30")
    (two,) = (quantity for quantity in proof["quantities"] if quantity["value"] == "2")
    two["value"] = "3"
    assert "the rule rectangle_perimeter" in fault_in(proof)


def test_the_factors_of_a_product_may_come_in_either_order():
    proof = proof_of(WAGES)
    (product,) = (op for op in proof["operations"] if op["kind"] == "apply_rate")
    product["inputs"].reverse()
    assert fault_in(proof) is None


def test_an_operation_that_no_rule_gives():
    proof = proof_of(PEARS)
    proof["grounds"]["uses"].clear()
    assert fault_in(proof) == "not every operation belongs to one use of a rule"


def test_a_rule_for_another_relation():
    proof = proof_of(MORE)
    proof["grounds"]["forms"] = replaced(proof["grounds"]["forms"], '"name": "more"', '"name": "x"')
    assert "does not match it" in fault_in(proof)


def test_a_relation_that_is_never_applied():
    proof = proof_of(PEARS)
    facts = proof["grounds"]["forms"]["facts"]
    slots = {"left": [[0, "count"]], "right": [[1, "count"]]}  # that 5 is 2
    facts.append({"id": len(facts), "span": [0, 3], "name": "equal", "slots": slots})
    assert fault_in(proof) == "no rule is applied to 'Ann'"


def test_another_amount_for_the_target():
    proof = proof_of(PEARS)
    proof["operations"][-1]["inputs"] = [0]
    proof["steps"][-1]["value"] = proof["answer"] = "5"
    assert fault_in(proof) == "the target is not the amount that the question asks for"


def test_a_quantity_that_differs_from_its_measure():
    proof = reworked(proof_of(PEARS), "3", "4")
    proof["quantities"][0]["value"] = "6"
    assert fault_in(proof) == "quantity 0 is not what fact 0 says"


@pytest.mark.parametrize("changes", [{"whole": False}, {"sign": "any"}])
def test_a_count_that_may_be_a_fraction_or_negative(changes):
    proof = proof_of(PEARS)
    proof["quantities"][0] |= changes
    assert "may take values" in fault_in(proof)


def test_an_effect_left_out():
    proof = proof_of(PEARS)
    views = proof["grounds"]["views"]
    assert views.pop()[2] == "loss"
    for _, _, rulings, _ in proof["grounds"]["judgements"]:
        rulings[:] = [ruling for ruling in rulings if ruling[0] < len(views)]
    assert fault_in(proof) == "the loss in 'eats 2 pears' is left out"


def test_an_effect_on_the_wrong_holder():
    proof = proof_of(GIFT)
    gain = next(view for view in proof["grounds"]["views"] if view[2] == "gain")
    gain[5]["holder"] = gain[5]["other"]
    assert "does not follow from 'gives 2 pens to Bob'" in fault_in(proof)


def test_a_loss_turned_into_a_gain():
    proof = proof_of(PEARS)
    proof["grounds"]["views"] = replaced(proof["grounds"]["views"], '"loss"', '"gain"')
    assert "does not follow from 'eats 2 pears'" in fault_in(proof)


def test_an_effect_of_what_is_only_planned():
    proof = proof_of(PEARS)
    lot_of(proof, "eat")["mode"] = "planned"
    assert "does not follow from 'eats 2 pears'" in fault_in(proof)


@pytest.mark.parametrize("rule", ["", "x when y", "x when e = f() then y == 1"])
def test_a_malformed_rule(rule):
    proof = proof_of(PEARS)
    proof["grounds"]["rules"].append(rule)
    assert "a cited rule is malformed" in fault_in(proof)
