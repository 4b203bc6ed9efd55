"""A proof is tied to every word of its text."""

import pytest

import core
from tests.engine.verifier.edits import PEARS, WAGES, fault_in, lot_of, proof_of, replaced

PRICE = "A pen costs $2. Ann buys 3 pens. How much does Ann spend?"
RED = "Ann has 3 red pens. Ann has 4 blue pens. How many red pens does Ann have?"
TALLIED = (
    "Max and Nia each ate 5 dates. Otis ate 4 dates. How many dates did the three children eat?"
)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (PEARS, "eats", "gets"),
        (PEARS, "Ann eats", "Bob eats"),
        (PEARS, "2 pears", "2 plums"),
        (PEARS, "5", "6"),
        (PEARS, "5 pears", "-5 pears"),
        (PEARS, "have?", "have? Ann finds a dozen pears."),
        (PEARS, "Ann eats", "Ann finds a dozen pears. Ann eats"),
        (WAGES, "per hour", "per week"),
        (PRICE, "$2", "£2"),
        (PRICE, "$2", "€2"),
        (RED, "3 red", "3 tan"),
    ],
)
def test_an_edited_text(text, old, new):
    proof = proof_of(text)
    assert fault_in(proof) is None
    assert fault_in(proof | {"text": text.replace(old, new)})


@pytest.mark.parametrize(
    ("text", "old", "new", "fault"),
    [
        (PEARS, "eats", "gets", "'gets' is not a form of 'eat'"),
        (PEARS, '"eat"', '"get"', "'eats' is not a form of 'get'"),
        (PEARS, '"pear"', '"plum"', "cite 'plum'"),
        (PEARS, "pears", "plums", "cite 'pear'"),
        (PEARS, "Ann", "Bob", "'Bob' is not a form of 'ann'"),
        (WAGES, "per hour", "per week", "the text says 'week'"),
        (WAGES, "dollars per hour", "dollars per week", "cite 'week'"),
        (PRICE, "$", "£", "no form accounts for '£'"),
        (PRICE, "$", "€", "gives 2 in euros"),
        (PRICE, "dollar", "euro", "gives 2 in dollars"),
        (RED, '["red"]', '["tan"]', "cite 'tan'"),
    ],
)
def test_a_string_replaced_everywhere(text, old, new, fault):
    assert fault in fault_in(replaced(proof_of(text), old, new))


def test_a_name_exchanged_for_another_of_the_story():
    proof = proof_of("Ann has 9 pears. Bob has 5 pears. Bob eats 2 pears. How many does Ann have?")
    eating = lot_of(proof, "eat")
    eating["slots"] = replaced(eating["slots"], "Bob", "Ann")
    assert fault_in(proof) == "no form accounts for 'Bob'"


def test_a_number_hidden_under_labels():
    proof = proof_of("Ann has 5 pears. Ann has 4 pens. How many pears does Ann have?")
    assert "label" in fault_in(proof | {"labels": proof["irrelevant"], "irrelevant": []})
    text = proof["text"] + " Ann eats 2 pears."
    added = proof | {"text": text, "labels": [[text.index("2"), text.index("2") + 1]]}
    assert fault_in(added) == "no form accounts for 'Ann eats 2 pears'"


def test_a_number_passed_off_as_an_inert_word():
    proof = proof_of(PEARS)
    end, grounds = len(PEARS), proof["grounds"]
    grounds["forms"]["words"].append([[end + 1, end + 2], "7", "7", None])
    grounds["entries"]["inert"].append("7")
    assert fault_in(proof | {"text": PEARS + " 7"}) == "no form accounts for '7'"


def test_a_number_that_names_a_thing_is_listed_as_a_label():
    text = "Ann has 5 pears. On the 4th day she eats 2 pears. How many pears does Ann have?"
    proof = proof_of(text)
    assert [text[start:end] for start, end in proof["labels"]] == ["4th"]
    assert core.verify(proof) is None


def test_a_word_that_is_not_listed_as_inert():
    proof = proof_of(PEARS)
    proof["grounds"]["entries"]["inert"].remove("many")
    assert fault_in(proof) == "no form accounts for 'many'"


def test_a_number_that_no_word_gives():
    proof = proof_of(PEARS)
    lot_of(proof, "eat")["measures"][0][3] = None
    assert "no word of the text gives" in fault_in(proof)


def test_a_tally_of_the_wrong_length():
    proof = proof_of(TALLIED)
    (tally,) = (f for f in proof["grounds"]["forms"]["facts"] if f.get("name") == "tally")
    tally["slots"]["of"].pop()
    assert "does not count what it lists" in fault_in(proof)
