"""How far a measured rate may lie from the true one."""

import math
from fractions import Fraction

_Z = 1.959963984540054  # leaves 2.5% of a normal distribution in each tail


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
