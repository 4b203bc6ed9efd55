"""Compares the engine's answers with the world's."""

from typing import NamedTuple

import core
from tests.engine.worlds.stories import story


class Outcome(NamedTuple):
    right: int
    refused: int
    wrong: list[str]  # the shortest first
    crashes: list[str]  # the refusals that blame the engine itself


def trial(seed: int, stories: int) -> Outcome:
    right, wrong, crashes = 0, [], []
    for number in range(stories):
        text, answer = story(seed, number)
        result = core.solve(text)
        if result.value == answer:
            right += 1
        elif result.status == "solved":
            wrong.append(f"{text} => {result.value} {result.unit}, and not {answer}")
        elif result.refusal.code == "verification_failed":
            crashes.append(f"{text} => {result.refusal.message}")
    refused = stories - right - len(wrong)
    return Outcome(right, refused, sorted(wrong, key=len), sorted(crashes, key=len))
