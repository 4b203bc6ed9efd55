"""Confidence intervals: Wilson's for a rate, and a betting interval for a bounded mean."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

_Z = 1.959963984540054  # leaves 2.5% of a normal distribution in each tail
_TAIL = 0.025
_STAKES = (0.999, 0.9, 0.6, 0.3, 0.1, 0.03)  # the best depends on the scores, so all are tried
_STEPS = 10_000  # a report gives four places


def wilson(successes: int, trials: int) -> tuple[Fraction, Fraction]:
    """Return the 95% Wilson score interval, which stays sound for small groups and rates near 0.

    IEEE 754 fixes the result of every operation here, so it is the same on any machine.
    """
    if not trials:
        return Fraction(0), Fraction(1)
    square = _Z * _Z
    centre = successes + square / 2
    reach = _Z * math.sqrt(successes * (trials - successes) / trials + square / 4)
    low = (centre - reach) / (trials + square) if successes else 0
    high = (centre + reach) / (trials + square) if successes < trials else 1
    return Fraction(low), Fraction(high)


def bounded_mean(scores: Sequence[Fraction]) -> tuple[Fraction, Fraction]:
    """Return a 95% interval for the mean of scores from 0 to 1, however few or skewed they are.

    A mean is ruled out if betting against it, case by case, would have paid fortyfold. Were it
    the true mean the bet would be fair, so by Markov's inequality that happens once in forty.
    """
    return _least_mean(scores), 1 - _least_mean([1 - score for score in scores])


def _least_mean(scores: Sequence[Fraction]) -> Fraction:
    counts = Counter(map(float, scores)).items()
    enough = len(_STAKES) / _TAIL

    def plausible(step: int) -> bool:
        mean = step / _STEPS
        growths = (
            math.fsum(n * math.log1p(stake * (score / mean - 1)) for score, n in counts)
            for stake in _STAKES
        )
        return math.fsum(math.exp(min(growth, enough)) for growth in growths) < enough

    return Fraction(bisect_left(range(1, _STEPS + 1), True, key=plausible), _STEPS)
