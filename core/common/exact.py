"""Exact numbers. Most are whole, and arithmetic on an `int` is thirty times faster."""

from fractions import Fraction

Exact = int | Fraction


def narrowed(value: Exact) -> Exact:
    """Return a whole value as an `int`, and any other as it is."""
    return value.numerator if value.denominator == 1 else value


def quotient(dividend: Exact, divisor: Exact) -> Exact:
    """Divide exactly, where `/` would turn two ints into a float."""
    if type(dividend) is int and type(divisor) is int and not dividend % divisor:
        return dividend // divisor
    return narrowed(Fraction(dividend, divisor))
