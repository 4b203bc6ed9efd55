"""Simulated stories get the world's own answer or a refusal."""

from pathlib import Path

import pytest

import core
from tests.engine.worlds.stories import story
from tests.engine.worlds.trial import trial

STORIES = 200  # `python -m tests.engine.worlds` tries many more
MISREAD = Path(__file__).with_name("misread.txt").read_text().splitlines()


def test_no_story_is_answered_wrongly_and_a_quarter_are_answered():
    outcome = trial(seed=0, stories=STORIES)
    assert outcome.wrong == []
    assert outcome.crashes == []
    assert outcome.right >= STORIES / 4


def test_a_seed_fixes_its_stories():
    assert story(1, 7) == story(1, 7) != story(2, 7)


@pytest.mark.parametrize("line", [line for line in MISREAD if " => " in line], ids=lambda x: x[:60])
def test_a_story_that_was_misread_gets_its_answer_or_a_refusal(line):
    text, answer = line.split(" => ")
    result = core.solve(text)
    assert result.status == "refused" or str(result.value) == answer
