import pytest

import core
from core.engine.loader import load_grammar
from core.engine.reading.passage import passage_of

STORY = " She has 9 figs. She eats 2 figs. How many figs does she have?"


def left_to_the_rules(text):
    """Return the words of a text's first sentence that cannot be small talk."""
    tokens = passage_of(text, load_grammar("english")).sentences[0]
    return [t.text for t in tokens if t.values.keys().isdisjoint(("TALK", "TALK_VERB"))]


@pytest.mark.parametrize(
    ("opening", "words"),
    [
        ("Ann is very fond of the sea.", []),
        ("Ann is very fond of figs.", []),
        ("Ann has a shed full of figs.", ["figs"]),
        ("Ann eats by the sea.", ["eats"]),
        ("Ann is never by the sea.", []),
        ("Ann never eats figs.", ["never", "eats", "figs"]),
        ("Ann wondered how many figs were in each tree.", []),
    ],
)
def test_small_talk_names_nothing_that_the_story_counts_or_does(opening, words):
    assert left_to_the_rules(opening + STORY) == words


def test_an_answer_says_that_words_were_skimmed_and_its_proof_verifies():
    result = core.solve("Being fond of the sea, Ann lingers there whenever she can." + STORY)
    assert result.value == 7
    assert any("set the scene" in line for line in result.explanation.assumptions)
    assert core.verify(result.proof) is None


def test_a_story_that_was_not_all_read_is_not_blamed():
    story = " Ann has 2 figs. She eats 9 figs. How many figs does she have?"
    assert core.solve(story).refusal.code == "impossible"
    chat = "Being fond of the sea, Ann lingers there whenever she can."
    assert core.solve(chat + story).refusal.code == "out_of_grammar"


def test_a_fraction_may_end_as_an_ordinal_does():
    result = core.solve("Ann ate 2/3rds of her 12 figs. How many figs did she eat?")
    assert result.value == 8
    assert core.verify(result.proof) is None
