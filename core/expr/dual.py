"""Forward-mode automatic differentiation: carries the ε of x + ε through a tape, as a dual number.

A tape spells every function in exp, ln, sin, cos, atan and powers. So these slopes owe nothing to
the table of derivatives that `core.derivatives` uses, and can check it.
"""

import math
import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction

from core.expr.arithmetic import ZERO, Arithmetic, Value
from core.expr.errors import UndefinedError
from core.expr.tape import Tape, run


class Floats:
    """A quick number system for exploring a real function. Nothing is decided with it."""

    one = 1.0
    number = staticmethod(float)
    multiply = staticmethod(operator.mul)
    divide = staticmethod(operator.truediv)
    negate = staticmethod(operator.neg)
    whole_power = staticmethod(operator.pow)
    abs = staticmethod(math.fabs)
    exp = staticmethod(math.exp)
    ln = staticmethod(math.log)
    sin = staticmethod(math.sin)
    cos = staticmethod(math.cos)
    atan = staticmethod(math.atan)

    @classmethod
    def can_run(cls, tape: Tape) -> bool:
        return all(step.name == "letter" or hasattr(cls, step.name) for step in tape)

    def constant(self, name: str) -> float:
        return math.pi if name == "pi" else math.e

    def add(self, left: float, right: float) -> float:
        """Add, taking what cancels down to rounding error for zero."""
        total = left + right
        return 0.0 if abs(total) < 1e-14 * abs(left) else total

    def sign(self, x: float) -> float:
        return (x > 0) - (x < 0)

    def power(self, base: float, exponent: float) -> float:
        """Return a real power. That of a negative base must be an odd root."""
        if base < 0 and exponent % 0.5:
            ratio = Fraction(exponent).limit_denominator(999)
            if ratio.denominator % 2:
                return math.pow(-1, ratio.numerator) * math.pow(-base, exponent)
        return math.pow(base, exponent)


Numbers = Arithmetic | Floats
_FLOATS = Floats()


def estimate(tape: Tape, point: Mapping[str, float], variable: str) -> tuple[float, float] | None:
    """Return a tape's value and slope as floats, or None where either is lacking or overflows."""
    try:
        values = run(tape, point, _FLOATS)
        return values[-1], float(slope_of(tape, values, variable, _FLOATS))
    except (UndefinedError, ArithmeticError, ValueError):
        return None


def rough_value(tape: Tape, point: Mapping[str, float]) -> float:
    """Return a tape's value as a float, or NaN where it is lacking or overflows."""
    try:
        return float(run(tape, point, _FLOATS)[-1])
    except (UndefinedError, ArithmeticError, ValueError):
        return math.nan


def slope_of(tape: Tape, values: Sequence[Value], variable: str, numbers: Numbers) -> Value:
    """Return the slope of a tape that has run to `values`. Raise UndefinedError at a corner."""
    slopes: list[Value] = []  # None for a constant

    for (name, first, second, detail), value in zip(tape, values, strict=True):
        if first < 0:
            slopes.append(numbers.one if name == "letter" and detail == variable else None)
            continue
        x, dx = values[first], slopes[first]
        y, dy = values[second], None if second < 0 else slopes[second]
        if dx is None and dy is None:
            slope = None
        elif name == "add":
            slope = _plus(dx, dy, numbers)
        elif name == "multiply":
            slope = _plus(_times(dx, y, numbers), _times(dy, x, numbers), numbers)
        elif name == "divide":
            slope = numbers.divide(_plus(dx, _times(dy, -value, numbers), numbers), y)
        elif name == "negate":
            slope = -dx
        else:
            rate = None if dx is None else _rate(name, x, y, value, numbers)
            slope = _times(dx, rate, numbers)
            if dy is not None:  # the exponent varies
                rate = numbers.multiply(value, numbers.ln(x))
                slope = _plus(slope, _times(dy, rate, numbers), numbers)
        slopes.append(slope)
    return ZERO if slopes[-1] is None else slopes[-1]


def _plus(left: Value, right: Value, numbers: Numbers) -> Value:
    return right if left is None else left if right is None else numbers.add(left, right)


def _times(slope: Value, factor: Value, numbers: Numbers) -> Value:
    if slope is None:
        return None
    return factor if slope is numbers.one else numbers.multiply(slope, factor)


def _rate(name: str, x: Value, y: Value, value: Value, numbers: Numbers) -> Value:
    """Return how fast an operation's value changes with its first operand, x."""
    one: Value = numbers.one
    match name:
        case "exp":
            return value
        case "sin":
            return numbers.cos(x)
        case "cos":
            return -numbers.sin(x)
        case "atan":
            return numbers.divide(one, numbers.add(one, numbers.multiply(x, x)))
        case "whole_power":
            return numbers.multiply(y, numbers.whole_power(x, int(y) - 1))
    if not x:
        raise UndefinedError("it has no slope")
    if name == "power":
        return numbers.divide(numbers.multiply(y, value), x)
    if name == "ln":
        return numbers.divide(one, x)
    return numbers.sign(x) if name == "abs" else numbers.number(ZERO)
