from fractions import Fraction

import pytest

import core
from core.engine.explain import explain
from core.engine.explain.amounts import written
from core.engine.solver import prove


@pytest.mark.parametrize(
    ("value", "unit", "expected"),
    [
        ("3/10", "dollars", "$0.30"),
        ("-1/8", "dollars", "-$0.125"),
        ("6", "dollars per book", "$6 per book"),
        ("7/2", "feet", "3.5 feet"),
        ("1/3", "feet", "1/3 feet"),
        ("15", "percent", "15%"),
        ("4", "", "4"),
        ("1", "feet", "1 foot"),
        ("1", "children", "1 child"),
        ("1", "boxes", "1 box"),
        ("1", "buses", "1 bus"),
        ("1", "horses", "1 horse"),
        ("1", "daisies", "1 daisy"),
        ("1", "puppies", "1 puppy"),
        ("1", "brownies", "1 brownie"),
        ("1", "pies", "1 pie"),
    ],
)
def test_amounts_are_written_as_people_write_them(units, value, unit, expected):
    assert written(Fraction(value), unit, "", units) == expected


@pytest.mark.parametrize(
    ("relation", "working"),
    [
        ("add a b -> x", "12 + 3 = 15"),
        ("add x b -> a", "12 − 3 = 9"),
        ("subtract a b -> x", "12 − 3 = 9"),
        ("subtract x b -> a", "12 + 3 = 15"),
        ("subtract a x -> b", "12 − 3 = 9"),
        ("transfer a y b -> x z", "12 − 3 = 9"),
        ("transfer y a b -> z x", "12 + 3 = 15"),
        ("multiply a b -> x", "12 × 3 = 36"),
        ("multiply b x -> a", "12 ÷ 3 = 4"),
        ("divide x b -> a", "12 × 3 = 36"),
        ("divide a x -> b", "12 ÷ 3 = 4"),
        ("divide_up b a -> x", "3 ÷ 12, rounded up = 1"),
        ("square b -> x", "3 × 3 = 9"),
    ],
)
def test_a_step_shows_the_sum_that_was_done(graph_of, units, relation, working):
    proof = prove(graph_of(relation, ask="x", a="12", b="3"), units)
    assert explain(proof, units).steps == (f"x: {working}",)


def test_an_elimination_shows_its_equations(graph_of, units):
    graph = graph_of("add p q -> a", "subtract p q -> b", ask="p", a="12", b="4")
    assert explain(prove(graph, units), units).steps[:3] == (
        "let x be p and y be q",
        "a: x + y = 12",
        "b: x − y = 4",
    )


def test_an_answer_shows_its_reading_and_what_went_unused():
    text = "Ann has 0.1 dollars. Bo has 7 pens. Ann earns $0.2. How many dollars does Ann have?"
    explanation = core.solve(text, "v1").explanation
    assert explanation.answer == "$0.30"
    assert explanation.unused == ("7",)
    assert len(explanation.reading) == 4
