"""Holders, the order of time, and an owner for every word."""

import re

import pytest

from core.common.errors import RefusalError
from core.engine.loader import load_grammar
from core.engine.model.forms import Sort
from core.engine.model.work import budget_for
from core.engine.reading import readings
from tests.engine.reading.forms import (
    all_forms,
    read,
    slots,
    stating,
    target,
)
from tests.engine.worlds.stories import story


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


def test_each_word_is_owned_by_the_fact_that_it_tells():
    forms = read("Ann had 9 figs. Then Ann sold 3 ripe figs to Tom. How many figs does she have?")
    sale = stating(forms, "3")
    words = {word.text: word for word in forms.words if 15 < word.span.start < 48}
    assert {words[text].owner for text in ("sold", "3", "ripe", "figs", "Tom")} == {sale.id}
    assert words["sold"].lemma == "sell"
    assert words["Then"].owner is None


def test_the_words_of_simulated_stories_cover_their_text_and_every_number_has_an_owner():
    checked = 0
    for number in range(50):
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
