"""The paired permutation test, with Holm's correction: whether runs differ by more than chance."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

ERROR_RATE = Fraction(1, 20)  # the chance that a board separates any pair that it should not

_MOST_COUNTED = 100  # past this many unequal gaps, counting is slow and the normal curve is close
_STEPS = 200  # gaps are counted in whole steps, of which the largest has this many


def p_values(runs: Sequence[Sequence[Fraction]]) -> list[Fraction]:
    """Compare each pair of runs by their scores, in the order of `combinations`."""
    unit = math.lcm(*{score.denominator for scores in runs for score in scores})
    whole = [[s.numerator * (unit // s.denominator) for s in scores] for scores in runs]
    return [_p_value(first, second) for first, second in combinations(whole, 2)]


def _p_value(first: Sequence[int], second: Sequence[int]) -> Fraction:
    """Return the chance of so large a lead, either way, if each case might have been swapped.

    This is the paired permutation test. With right-or-wrong scores it is McNemar's exact test.
    """
    gaps = [a - b for a, b in zip(first, second, strict=True) if a != b]
    sizes = set(map(abs, gaps))
    if len(sizes) <= 1:
        tail = _tail_of_equal_gaps(len(gaps), sum(gap > 0 for gap in gaps))
    elif len(gaps) <= _MOST_COUNTED:
        step = Fraction(max(sizes), _STEPS)
        tail = _counted_tail([math.ceil(g / step) if g > 0 else g // step for g in gaps])
    else:
        z_squared = sum(gaps) ** 2 / sum(gap * gap for gap in gaps)
        tail = Fraction(math.erfc(math.sqrt(z_squared / 2)) / 2)
    return min(2 * tail, Fraction(1))


def holm(raw: Sequence[Fraction]) -> list[Fraction]:
    """Raise each p-value to allow for the number of comparisons, by Holm's method."""
    adjusted, highest = list(raw), Fraction(0)
    for done, index in enumerate(sorted(range(len(raw)), key=raw.__getitem__)):
        highest = max(highest, raw[index] * (len(raw) - done))
        adjusted[index] = min(highest, Fraction(1))
    return adjusted


def fewest_cases(comparisons: int) -> int:
    """Return how many cases it takes to separate a pair, even if one run wins them all."""
    return (math.ceil(2 * comparisons / ERROR_RATE) - 1).bit_length()


def _tail_of_equal_gaps(count: int, wins: int) -> Fraction:
    ways, total = 1, 0
    for chosen in range(min(wins, count - wins) + 1):
        total += ways
        ways = ways * (count - chosen) // (chosen + 1)
    return Fraction(total, 2**count)


def _counted_tail(gaps: Sequence[int]) -> Fraction:
    """Return the share of choices of sign that leave the trailing run no more than it gained."""
    gained = min(sum(gap for gap in gaps if gap > 0), -sum(gap for gap in gaps if gap < 0))
    ways = [1] + [0] * gained  # by the sum of the gaps that go its way
    for size in map(abs, gaps):
        ways[size:] = [
            without + with_it for without, with_it in zip(ways[size:], ways, strict=False)
        ]
    return Fraction(sum(ways), 2 ** len(gaps))
