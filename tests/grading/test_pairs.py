"""Every kind of answer, and every way of giving one, against its near misses."""

from pathlib import Path

import pytest

import core

EXPECTED = {
    "+": {"correct"},
    "-": {"incorrect"},
    "0": {"no_answer"},
    "?": {"incorrect", "no_answer", "unreadable", "undecided"},
}


def sections(name):
    """Return each section's pairs, as (gold, mark, text)."""
    found = {}
    for line in (Path(__file__).parent / name).read_text("utf-8").splitlines():
        if line.startswith("## "):
            pairs = found[line[3:]] = []
        elif line and not line.startswith("# "):
            gold, *entries = line.split(" ¦ ")
            pairs += [(gold, entry[0], entry[2:].replace("⏎", "\n")) for entry in entries]
    return [pytest.param(pairs, id=title) for title, pairs in found.items()]


def faults(pairs, wrap):
    grades = ((gold, mark, text, core.grade(gold, wrap(text))) for gold, mark, text in pairs)
    return [fault for fault in grades if fault[-1].verdict not in EXPECTED[fault[1]]]


@pytest.mark.parametrize("pairs", sections("answers.txt"))
def test_answers(pairs):
    assert faults(pairs, lambda answer: rf"That gives $\boxed{{{answer}}}$.") == []


@pytest.mark.parametrize("pairs", sections("responses.txt") + sections("stances.txt"))
def test_responses(pairs):
    assert faults(pairs, str) == []
