from fractions import Fraction

import pytest

import core
from core.engine.model.forms import Sort, Thing
from core.engine.solver import prove
from core.engine.wording import explain, named
from core.engine.wording.numbers import written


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


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (
            "Mia had 20 stickers. She gave 3 to Bo. She bought 5 more. How many stickers does she"
            " have now?",
            [
                "Mia's stickers after giving 3 to Bo: 20 stickers − 3 stickers = 17 stickers",
                "Mia's stickers now: 17 stickers + 5 stickers = 22 stickers",
            ],
        ),
        (
            "We had 9 pens. We lost 2 pens. How many pens do we have?",
            ["our pens now: 9 pens − 2 pens = 7 pens"],
        ),
        (
            "Ann had 3/4 cup of flour. She used 1/2 cup of flour. How much flour is left?",
            ["Ann's flour now: 3/4 cup − 1/2 cup = 1/4 cup"],
        ),
        (
            "Ann had 2 1/2 cups of rice. She used 3/4 cup of rice. How much rice is left?",
            ["Ann's rice now: 2 1/2 cups − 3/4 cup = 1 3/4 cups"],
        ),
        (
            "Ann had 0.75 liters of milk. She used 0.5 liters. How much milk is left?",
            ["Ann's milk now: 0.75 liters − 0.5 liters = 0.25 liters"],
        ),
        (
            "A car travels 60 miles per hour. How far does it travel in 90 minutes?",
            [
                "the distance that the car travels in 90 minutes (1 hour = 60 minutes, so"
                " 90 minutes = 1.5 hours): 90 minutes × 60 miles per hour = 90 miles"
            ],
        ),
        (
            "Ann bought 2 dozen eggs. She used 7 eggs. How many eggs does she have left?",
            [
                '"2 dozen" (1 dozen = 12): 2 × 12 = 24 eggs',
                "Ann's eggs now: 24 eggs − 7 eggs = 17 eggs",
            ],
        ),
        (
            "Ann has 3 times as many cards as Bo. Together they have 24 cards. How many cards"
            " does Bo have?",
            [
                "let x be Bo's cards",
                "Ann's cards: 3x",
                "the cards that Ann and Bo have: 3x + x = 24",
                "Bo's cards: 4x = 24, so x = 6 cards",
            ],
        ),
    ],
    ids=["changes", "we", "fractions", "mixed", "decimals", "conversion", "dozen", "algebra"],
)
def test_the_steps_are_those_of_a_worked_example(text, steps):
    assert list(core.solve(text).explanation.steps) == steps


def test_an_equation_converts_its_units(graph_of, units):
    relations = "add p q -> a", "subtract p q -> b"
    graph = graph_of(*relations, ask="p", a="3 feet", b="1 feet", p="? inches", q="? feet")
    steps = explain(prove(graph, units), units).steps
    assert "a: (1/12)x + y = 3 (1 foot = 12 inches)" in steps
    assert steps[-1].endswith("x = 24 inches")


def test_only_what_the_answer_rests_on_is_assumed():
    story = "Ann has 6 books. Ann buys 2 books. Each book costs $3."
    rate = "A price or a rate is the same for every item."
    assert rate in core.solve(f"{story} How much does Ann spend?").explanation.assumptions
    counted = core.solve(f"{story} How many books does Ann have?").explanation.assumptions
    assert rate not in counted and "Nothing changes unless the text says so." in counted


def test_a_conversion_in_us_sizes_says_so():
    text = "Ann has 2 gallons of milk. She drinks 3 cups. How many cups of milk does she have?"
    explanation = core.solve(text).explanation
    assert "1 gallon = 16 cups" in explanation.steps[0]
    assert any("US sizes" in assumption for assumption in explanation.assumptions)


def test_a_singular_that_ends_in_s_is_named_whole():
    assert named(Thing(Sort.PLACE, "bus")) == "the bus"
