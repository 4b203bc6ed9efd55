"""Long stories. Their work is measured by counting calls, which no busy machine can change."""

import sys
from itertools import cycle, product

import pytest

import core

NAMES = ["Z" + "".join(letters) + "o" for letters in product("aeiu", "bdfgklmn", "aeiu", "lmn")]

# An opening, the sentences that follow it in turn, a question, and the answer after n of them.
STORIES = {
    "changes": (
        "Ann has 900 pens.",
        ["Ann buys 3 more pens.", "Ann loses 2 pens."],
        "How many pens does Ann have now?",
        lambda n: 900 + n // 2,
    ),
    "ellipses": (
        "Ann had 900 pens.",
        ["She bought 3 more.", "Then she gave away 2."],
        "How many pens does she have now?",
        lambda n: 900 + n // 2,
    ),
    "transfers": (
        "Ann has 900 pens. Bo has 900 pens.",
        ["Ann gives 2 pens to Bo.", "Bo loses 1 pen."],
        "How many pens does Ann have?",
        lambda n: 900 - n,
    ),
    "purchases": (
        "Each pen costs $2.",
        ["Ann buys 3 more pens."],
        "How much does Ann spend?",
        lambda n: 6 * n,
    ),
    "an unknown start": (
        "Ann had some pens.",
        ["Ann found 3 more pens.", "Then Ann lost 2 pens."],
        "Now Ann has 900 pens. How many pens did Ann have at first?",
        lambda n: 900 - n // 2,
    ),
    "many people": (
        "Ann has 5 pens.",
        ["{new} has 2 pens."],
        "How many pens do they have in total?",
        lambda n: 5 + 2 * n,
    ),
    "comparisons": (
        f"{NAMES[0]} has 5 pens.",
        ["{new} has 2 more pens than {old}."],
        "How many pens does {new} have?",
        lambda n: 5 + 2 * n,
    ),
}


def calls_to_solve(kind, length):
    opening, sentences, question, answer = STORIES[kind]
    told = [
        sentence.format(old=NAMES[at], new=NAMES[at + 1])
        for at, sentence in zip(range(length), cycle(sentences))
    ]
    text, events = " ".join([opening, *told, question.format(new=NAMES[length])]), []
    sys.setprofile(lambda _frame, event, _argument: events.append(event))
    try:
        result = core.solve(text)
    finally:
        sys.setprofile(None)
    assert result.value == answer(length)
    return events.count("call")


@pytest.mark.parametrize("kind", STORIES)
def test_ten_times_the_story_is_about_ten_times_the_work(kind):
    calls_to_solve(kind, 2)  # so that loading the grammar and its words is not counted
    assert calls_to_solve(kind, 80) < 15 * calls_to_solve(kind, 8)


@pytest.mark.parametrize(
    "sentence",
    ["Bo has 6 pens. ", "Ann has 3 pens" + " of boxes" * 50 + ". "],
    ids=["counts", "of"],
)
def test_a_story_that_would_take_too_long_is_refused(sentence, monkeypatch):
    monkeypatch.setattr("core.common.limits.PROBLEM_STEPS", 100_000)
    question = "How many pens does Ann have?"
    assert "steps" in core.solve(sentence * (9_000 // len(sentence)) + question).refusal.message
    assert core.solve("Ann has 6 pens. " + question).value == 6
