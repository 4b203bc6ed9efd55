"""Exact numbers as people read them."""

from fractions import Fraction

_FLOAT_NOISE = Fraction(1, 10**15)  # 0.30000000000000004 claims more digits than a float has


def show(value: Fraction, places: int = 0) -> str:
    """Write a decimal, with at least `places` digits if it is not whole, or else a fraction."""
    if value.denominator == 1:
        return str(value.numerator)
    for digits in range(max(places, 1), 21):
        scaled = abs(value) * 10**digits
        if scaled.denominator == 1:
            whole, part = divmod(scaled.numerator, 10**digits)
            return f"{'-' if value < 0 else ''}{whole}.{part:0{digits}}"
    return str(value)


def rounding_slack(written: Fraction, places: int) -> Fraction:
    """How far a value may lie from a decimal with so many places, and still round to it."""
    return max(Fraction(10) ** -places / 2, abs(written) * _FLOAT_NOISE)
