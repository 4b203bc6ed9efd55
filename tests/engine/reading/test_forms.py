"""Text to logical forms: slots, measures, modes, time and scope, and an owner for every word."""

import re
from fractions import Fraction

import pytest

from core.common.errors import Code, RefusalError
from core.engine.model.forms import COUNT, Lot, Mode, Relation, Sort
from core.engine.model.work import budget_for
from core.engine.parse.grammar import load_grammar
from core.engine.reading import readings
from tests.engine.worlds.stories import story


def all_forms(text):
    return [reading.forms for reading in readings(text, load_grammar("english"), budget_for(text))]


def read(text):
    (forms,) = all_forms(text)
    return forms


def stating(forms, number):
    """Return the one fact that states the number which is written so."""
    (found,) = (
        fact
        for fact in forms.facts
        for measure in (fact.measures if isinstance(fact, Lot) else [fact.number])
        if measure and measure.span and measure.span.of(forms.text) == number
    )
    return found


def lot_of(forms, verb):
    return next(f for f in forms.facts if isinstance(f, Lot) and f.word == verb and not f.asked)


def target(forms):
    return forms.lot(forms.target.fact)


def relations(forms, name):
    return [fact for fact in forms.facts if isinstance(fact, Relation) and fact.name == name]


def values(lot):
    return {m.name: (m.value, m.unit) for m in lot.measures if m.value is not None}


def slots(lot, *names):
    """Return the name, or else the noun, in each of some slots."""
    return [lot.slots[name].name or lot.slots[name].noun for name in names]


# Slots.


def test_an_event_has_typed_slots():
    forms = read("Ann gave 3 red figs to Tom on Monday. How many figs did Ann give to Tom?")
    gift = stating(forms, "3")
    assert (gift.frame, gift.mode, gift.asked) == ("give", Mode.ACTUAL, False)
    assert slots(gift, "who", "to", "what") == ["Ann", "Tom", "fig"]
    assert slots(gift, "when")[0].lower() == "monday"
    assert gift.slots["what"].modifiers == ("red",)
    assert (gift.slots["who"].sort, gift.slots["what"].sort) == (Sort.PERSON, Sort.KIND)


@pytest.mark.parametrize(
    "clause",
    [
        "Ann gave Tom 3 figs",
        "Ann gave 3 figs to Tom",
        "Tom got 3 figs from Ann",
        "Tom was given 3 figs by Ann",
        "Tom took 3 figs from Ann",
        "Tom bought 3 figs from Ann",
        "Ann sold 3 figs to Tom",
    ],
)
def test_a_transfer_has_the_same_ends_however_it_is_told(clause):
    forms = read(f"Ann had 9 figs. Tom had 5 figs. {clause}. How many figs does Tom have?")
    assert slots(stating(forms, "3"), "source", "goal") == ["Ann", "Tom"]


def test_things_are_taken_from_the_person_named_though_they_were_never_counted():
    forms = read(
        "Ann had 9 figs. Tom took 6 figs from Ann. Then Ann took 3 figs from Tom. "
        "How many figs does Ann have?"
    )
    assert slots(stating(forms, "3"), "source", "goal") == ["Tom", "Ann"]


def test_a_place_is_a_holder_and_may_have_an_owner():
    forms = read("There are 9 figs in Ann's bag. How many figs does Ann have?")
    holder = stating(forms, "9").slots["holder"]
    assert (holder.sort, holder.noun, holder.owner.name) == (Sort.PLACE, "bag", "Ann")


def test_a_phrase_that_no_rule_knows_keeps_a_slot_of_its_own():
    forms = read("Ann has $9. She bought a pen for $2 with a coupon. How much money does she have?")
    assert slots(lot_of(forms, "buy"), "with") == ["coupon"]


def test_a_question_is_a_description_with_an_unknown_measure():
    forms = read("Ann ate 3 figs on Monday. Tom ate 2 figs. How many figs did Ann eat?")
    asked = target(forms)
    assert (asked.asked, asked.whole, values(asked)) == (True, True, {})
    assert slots(asked, "who", "what") == ["Ann", "fig"]
    assert "when" not in asked.slots
    assert (forms.target.measure, forms.unit) == (COUNT, "figs")
    assert forms.question.of(forms.text).startswith("How many figs")


def test_a_question_keeps_its_own_noun_if_other_things_fit_it():
    forms = read(
        "There are 9 adults in the park. There are 4 short girls in the park. "
        "2 more short people arrive. How many people are in the park now?"
    )
    assert target(forms).slots["what"].modifiers == ()


# Measures.


def test_a_lot_has_several_measures():
    forms = read("Ann ran 3 miles in 2 hours. How far did she run?")
    assert values(stating(forms, "3")) == {"length": (3, "miles"), "time": (2, "hours")}


def test_a_price_is_a_measure_of_the_purchase():
    forms = read("Ann bought 4 pens for $8.50. How much did she spend?")
    assert values(stating(forms, "4")) == {
        COUNT: (4, "pens"),
        "money": (Fraction(17, 2), "dollars"),
    }


def test_packs_do_not_count_their_contents():
    forms = read("Ann buys 4 packs of pens for $8. How many pens does she buy?")
    lots = [fact for fact in forms.facts if isinstance(fact, Lot)]
    assert {value for lot in lots for value in values(lot).values()} == {
        (4, "packs"),
        (8, "dollars"),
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


# Modes and time.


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


@pytest.mark.parametrize(
    "events",
    [
        "She found 5 figs. Then she ate 3 figs",
        "She ate 3 figs after she found 5 figs",
        "After she found 5 figs, she ate 3 figs",
        "Before she ate 3 figs, she found 5 figs",
    ],
)
def test_moments_follow_the_order_of_events(events):
    forms = read(f"Ann had 2 figs. {events}. How many figs does she have now?")
    moments = [lot.at for lot in (*(stating(forms, n) for n in "253"), target(forms))]
    assert moments == sorted(set(moments))


def test_a_question_about_the_start_comes_before_every_change():
    forms = read("Ann ate 3 figs. Now she has 6 figs. How many figs did she have at first?")
    assert target(forms).at < stating(forms, "3").at < stating(forms, "6").at


# Parts, wholes and scope.


def test_a_part_names_its_lot():
    forms = read("Ann has 9 apples. 4 of them are red. How many red apples does she have?")
    part = stating(forms, "4")
    assert (part.of, part.slots["what"].modifiers) == (stating(forms, "9").id, ("red",))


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


def test_boxes_of_six_covers_its_own_lot_and_each_box_covers_all():
    own = read("Ann has 3 boxes of 6 pens. How many pens does she have?")
    every = read("Ann has 3 boxes. Each box holds 6 pens. How many pens does she have?")
    assert [len(relations(own, name)) for name in ("each", "rate")] == [1, 0]
    (rate,) = relations(every, "rate")
    scope = every.lot(rate.slots["top"][0].fact)
    assert (scope.mode, scope.slots.keys()) == (Mode.SUPPOSED, {"what"})
    assert rate.slots["by"][0].fact == stating(every, "6").id


@pytest.mark.parametrize(
    "comparison", ["Tom has 3 more figs than Ann", "Ann has 3 fewer figs than Tom"]
)
def test_a_comparison_puts_the_larger_amount_on_the_left(comparison):
    forms = read(f"Ann has 9 figs. {comparison}. How many figs does Tom have?")
    (more,) = relations(forms, "more")
    sides = (forms.lot(more.slots[side][0].fact) for side in ("left", "right"))
    assert [slots(lot, "holder") for lot in sides] == [["Tom"], ["Ann"]]
    assert more.slots["by"][0].fact == stating(forms, "3").id


# Ambiguity.


def test_an_omitted_noun_gives_a_reading_for_each_candidate():
    found = all_forms("Ann has 9 figs. She has 4 pears. She ate 2. How many figs does Ann have?")
    assert sorted(slots(stating(forms, "2"), "what") for forms in found) == [["fig"], ["pear"]]


def test_the_only_candidate_fills_an_omitted_noun_by_a_named_assumption():
    forms = read("Ann has 9 figs. She ate 2. How many figs does Ann have?")
    assert slots(stating(forms, "2"), "what") == ["fig"]
    assert "only_kind" in forms.assumptions


def test_a_pronoun_follows_gender_by_a_named_assumption():
    forms = read("Ann has 9 figs. Tom has 4 figs. She ate 2 figs. How many figs does Ann have?")
    assert slots(stating(forms, "2"), "who") == ["Ann"]
    assert "gender" in forms.assumptions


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


# Every word is accounted for.


def test_each_word_is_owned_by_the_fact_that_it_tells():
    forms = read("Ann had 9 figs. Then Ann sold 3 ripe figs to Tom. How many figs does she have?")
    sale = stating(forms, "3")
    words = {word.text: word for word in forms.words if 15 < word.span.start < 48}
    assert {words[text].owner for text in ("sold", "3", "ripe", "figs", "Tom")} == {sale.id}
    assert words["sold"].lemma == "sell"
    assert words["Then"].owner is None


def test_the_words_of_simulated_stories_cover_their_text_and_every_number_has_an_owner():
    checked = 0
    for number in range(100):
        try:
            found = all_forms(story(0, number).text)
        except RefusalError:
            continue
        for forms in found:
            checked += 1
            assert all(word.span.of(forms.text) == word.text for word in forms.words)
            spelled = "".join(word.text for word in forms.words)
            assert re.sub(r"\W", "", spelled) == re.sub(r"\W", "", forms.text)
            assert [w for w in forms.words if re.search(r"\d", w.text) and w.owner is None] == []
            assert [fact.id for fact in forms.facts] == list(range(len(forms.facts)))
    assert checked > 30


def test_a_word_that_the_syntax_accepts_and_no_form_cites_refuses_the_problem(tmp_path):
    (tmp_path / "grammar.md").write_text(
        "```grammar\nformat: 1\nextends: v1\n```\n```lark\n"
        'sentence: person "owns" amount "besides" NUMBER'
        ' => Fact(subject=person, verb="have", thing=amount)\n```\n'
    )
    text = "Ann owns 3 apples besides 4. How many apples does Ann have?"
    with pytest.raises(RefusalError) as refused:
        list(readings(text, load_grammar(tmp_path), budget_for(text)))
    assert refused.value.refusal.span.of(text) == "4"
