"""Exact numbers as people read them."""

from fractions import Fraction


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


def counted(count: int, noun: str) -> str:
    """Write "1 case" or "1,200 cases"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
