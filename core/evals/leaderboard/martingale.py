"""A betting martingale: a sequential test that a run will end below a given total.

See Waudby-Smith and Ramdas (2024), "Estimating means of bounded random variables by betting".
The test is valid however often it is looked at.

Cases are drawn in a random order, without replacement. A run that will reach the total can lose
only so many points, which caps the loss to be expected from the next case. We bet that it loses
more. If the run will reach the total, no such bet gains on average, so by Ville's inequality the
chance that our wealth ever grows twentyfold is at most one in twenty.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from core.common.seeds import random_for

FALSE_STOP_RATE = 0.05

# Wealth is split evenly between these, as the best stake depends on how far behind the run is.
_STAKES = (0.95, 0.7, 0.4, 0.15)
# A loss says more where the rivals did well. How much more depends on how like them the run is.
_EASE_WEIGHTS = (0.0, 1.0)
_EASE_STEPS = 1024  # a power of two, so that sums of ease are exact as floats


@dataclass(frozen=True)
class Bar:
    total: Fraction  # the least that earns a place in the top k, shared or not
    ease: Sequence[float]  # of each case: the rivals' mean score


def bar_of(rivals: Sequence[Sequence[Fraction]], top: int) -> Bar:
    """Return the bar for the top, given the scores of at least `top` complete runs."""
    totals = sorted((sum(scores, Fraction(0)) for scores in rivals), reverse=True)
    means = (Fraction(sum(scores), len(rivals)) for scores in zip(*rivals, strict=True))
    return Bar(totals[top - 1], [round(mean * _EASE_STEPS) / _EASE_STEPS for mean in means])


def shuffled(size: int, digest: str) -> list[int]:
    """Return the order in which to ask cases. It depends on the cases alone."""
    draw = random_for(f"early-stop/{digest}", version=1, seed=0, index=0).random
    return sorted(range(size), key=lambda _: draw())  # unlike `shuffle`, fixed in every Python


def stopping_point(bar: Bar, order: Sequence[int], scores: Iterable[Fraction]) -> int | None:
    """Return after how many of `scores` the test rejects, or None if it never does.

    `scores` follow `order`, and none is read past that point. They may end sooner.
    """
    can_lose, ease_left = len(order) - bar.total, sum(bar.ease)
    wealth = {weight: [1.0] * len(_STAKES) for weight in _EASE_WEIGHTS}
    enough = len(_EASE_WEIGHTS) * len(_STAKES) / FALSE_STOP_RATE
    for seen, (case, score) in enumerate(zip(order[:-1], scores, strict=False)):
        loss, ease = 1 - score, bar.ease[case]
        if loss > can_lose:
            return seen + 1
        for weight, purses in wealth.items():
            expected = (float(can_lose) + weight * ease_left) / (len(order) - seen)
            gain = (float(loss) + weight * ease) / expected - 1 if expected else 0
            purses[:] = [p * (1 + stake * gain) for p, stake in zip(purses, _STAKES, strict=True)]
        if sum(map(sum, wealth.values())) >= enough:
            return seen + 1
        can_lose, ease_left = can_lose - loss, ease_left - ease
    return None
