"""The slots, measures, mode and scope of a lot."""

from fractions import Fraction

import pytest

from core.common.errors import Code, RefusalError
from core.engine.model.forms import COUNT, Lot, Mode, Sort
from tests.engine.reading.forms import all_forms, lot_of, read, slots, stating, values


def test_an_event_has_typed_slots():
    forms = read("Ann gave 3 red figs to Tom on Monday. How many figs did Ann give to Tom?")
    gift = stating(forms, "3")
    assert (gift.frame, gift.mode, gift.asked) == ("give", Mode.ACTUAL, False)
    assert slots(gift, "who", "to", "what") == ["Ann", "Tom", "fig"]
    assert slots(gift, "when")[0].lower() == "monday"
    assert gift.slots["what"].modifiers == ("red",)
    assert (gift.slots["who"].sort, gift.slots["what"].sort) == (Sort.PERSON, Sort.KIND)


def test_a_phrase_that_no_rule_knows_keeps_a_slot_of_its_own():
    forms = read("Ann has $9. She bought a pen for $2 with a coupon. How much money does she have?")
    assert slots(lot_of(forms, "buy"), "with") == ["coupon"]


def test_a_lot_has_several_measures():
    forms = read("Ann ran 3 miles in 2 hours. How far did she run?")
    assert values(stating(forms, "3")) == {"length": (3, "miles"), "time": (2, "hours")}


def test_a_price_is_a_measure_of_the_purchase():
    forms = read("Ann bought 4 pens for $8.50. How much did she spend?")
    assert values(stating(forms, "4")) == {
        COUNT: (4, "pens"),
        "money": (Fraction(17, 2), "dollars"),
    }


@pytest.mark.parametrize(
    ("clause", "verb"), [("paid the rent", "pay"), ("lost some money", "lose")]
)
def test_a_lot_without_a_number_is_still_a_lot(clause, verb):
    lot = lot_of(read(f"Dan had $900. He {clause}. How much money does he have?"), verb)
    assert (slots(lot, "source", "what"), values(lot)) == (["Dan", "money"], {})


def test_an_article_is_a_count_of_one():
    forms = read("Ann had 9 figs. She ate a fig. How many figs does she have?")
    assert lot_of(forms, "eat").measure(COUNT).value == 1


@pytest.mark.parametrize("hedge", ["about", "over", "around", "up to", "at least", "nearly"])
def test_a_hedged_number_is_never_an_exact_measure(hedge):
    try:
        found = all_forms(f"Ann had 9 figs. She ate {hedge} 3 figs. How many figs does she have?")
    except RefusalError:
        found = []
    lots = [fact for forms in found for fact in forms.facts if isinstance(fact, Lot)]
    assert [lot for lot in lots if (3, "figs") in values(lot).values()] == []


@pytest.mark.parametrize(
    ("verb", "mode"),
    [
        ("ate", Mode.ACTUAL),
        ("plans to eat", Mode.PLANNED),
        ("wants to eat", Mode.PLANNED),
        ("must eat", Mode.REQUIRED),
        ("can eat", Mode.POSSIBLE),
        ("did not eat", Mode.DENIED),
    ],
)
def test_a_lot_has_a_mode(verb, mode):
    forms = read(f"Ann has 9 figs. Tom {verb} 3 pears. How many figs does Ann have?")
    assert stating(forms, "3").mode is mode


def test_more_is_besides_and_in_all_is_a_whole():
    forms = read(
        "Ann picked some figs. She picked 2 more figs. She picked 7 figs in all. "
        "How many figs did she pick at first?"
    )
    assert [(lot.further, lot.whole) for lot in (stating(forms, n) for n in "27")] == [
        (True, False),
        (False, True),
    ]


def test_an_event_told_by_a_fraction_is_not_a_whole():
    forms = read("Ann had 8 figs. She ate 2 figs. She ate half of her figs. How many are left?")
    meals = [f for f in forms.facts if isinstance(f, Lot) and f.word == "eat" and not f.asked]
    assert [meal.whole for meal in meals] == [False, False]


def test_each_gives_everyone_the_number():
    forms = read("Ann and Tom each ate 3 figs. How many figs did Ann eat?")
    meals = [f for f in forms.facts if isinstance(f, Lot) and values(f) == {COUNT: (3, "figs")}]
    assert [slots(meal, "who") for meal in meals] == [["Ann"], ["Tom"]]


def test_together_gives_the_number_to_all_at_once():
    forms = read("Ann and Tom ate 6 figs together. How many figs did they eat?")
    assert [who.name for who in stating(forms, "6").slots["who"].members] == ["Ann", "Tom"]


def test_a_number_of_several_people_names_the_assumption_that_it_is_their_sum():
    assert "together" in read("Ann and Tom ate 6 figs. How many figs did they eat?").assumptions


@pytest.mark.parametrize(
    "text",
    [
        "Ann gave Tom and Ben 6 figs. How many figs did she give?",
        "Ann has 9 figs. Tom has 3 times more figs than Ann. How many figs does Tom have?",
    ],
)
def test_unmarked_scope_never_has_just_one_reading(text):
    try:
        assert len(all_forms(text)) > 1
    except RefusalError as error:
        assert error.refusal.code is Code.AMBIGUOUS
