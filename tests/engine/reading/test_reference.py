"""Pronouns and omitted nouns."""

from tests.engine.reading.forms import all_forms, read, slots, stating, target


def test_a_question_keeps_its_own_noun_if_other_things_fit_it():
    forms = read(
        "There are 9 adults in the park. There are 4 short girls in the park. "
        "2 more short people arrive. How many people are in the park now?"
    )
    assert target(forms).slots["what"].modifiers == ()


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
