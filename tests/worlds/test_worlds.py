"""Simulated stories get the world's own answer or a refusal."""

from tests.worlds.stories import story
from tests.worlds.trial import trial

STORIES = 500


def test_no_story_is_answered_wrongly_and_a_quarter_are_answered():
    outcome = trial(seed=0, stories=STORIES)
    assert outcome.wrong == []
    assert outcome.crashes == []
    assert outcome.right >= STORIES / 4


def test_a_seed_fixes_its_stories():
    assert story(1, 7) == story(1, 7) != story(2, 7)
