"""The two kinds of real number that a tape runs on: floats to explore, and long ones to decide."""

import math
import operator
from fractions import Fraction
from typing import Any

from mpmath import libmp

from core.expr.errors import TooLargeError

Real = Any  # a float, or mpmath's raw (sign, mantissa, exponent, length)

_LARGEST_ARGUMENT = 64  # in bits, of exp, sin and cos


class Floats:
    """What passes their range raises OverflowError."""

    zero, one = 0.0, 1.0
    number = staticmethod(float)
    multiply = staticmethod(operator.mul)
    divide = staticmethod(operator.truediv)
    negate = staticmethod(operator.neg)
    power = staticmethod(operator.pow)
    sqrt = staticmethod(math.sqrt)
    exp = staticmethod(math.exp)
    ln = staticmethod(math.log)
    atan = staticmethod(math.atan)

    def pi(self) -> float:
        return math.pi

    def add(self, left: float, right: float) -> float:
        total = left + right
        return 0.0 if abs(total) < 1e-14 * abs(left) else total

    def sign(self, value: float) -> int:
        return (value > 0) - (value < 0)

    def cos_sin(self, angle: float) -> tuple[float, float]:
        if not abs(angle) < 1e9:
            raise OverflowError
        return math.cos(angle), math.sin(angle)


class Precise:
    """Numbers of `bits` bits. Three eighths of those are a guard: what cancels down to it is zero.

    These are mpmath's raw numbers, which need no context, and are several times quicker for it.
    """

    zero, one = libmp.fzero, libmp.fone
    negate = staticmethod(libmp.mpf_neg)

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.trusted = bits * 5 // 8
        self.spread = 0  # in bits: the furthest that a value has strayed from 1

    @property
    def needed(self) -> int:
        """The precision at which no value met so far could hide a difference, as e^-500 does."""
        return 128 + 4 * self.spread

    def number(self, value: Fraction | int) -> Real:
        top, bottom = value.numerator, value.denominator
        self.spread = max(self.spread, top.bit_length(), bottom.bit_length())
        return libmp.from_int(top) if bottom == 1 else libmp.from_rational(top, bottom, self.bits)

    def pi(self) -> Real:
        return libmp.mpf_pi(self.bits)

    def add(self, left: Real, right: Real) -> Real:
        return self._beside(libmp.mpf_add(left, right, self.bits), left)

    def multiply(self, left: Real, right: Real) -> Real:
        return self._noted(libmp.mpf_mul(left, right, self.bits))

    def divide(self, top: Real, bottom: Real) -> Real:
        return self._noted(libmp.mpf_div(top, bottom, self.bits))

    def power(self, base: Real, exponent: int) -> Real:
        if exponent.bit_length() > _LARGEST_ARGUMENT:
            raise TooLargeError("an exponent is too large")
        return self._noted(libmp.mpf_pow_int(base, exponent, self.bits))

    def sqrt(self, value: Real) -> Real:
        return libmp.mpf_sqrt(value, self.bits)

    def exp(self, value: Real) -> Real:
        return self._noted(libmp.mpf_exp(_modest(value), self.bits))

    def ln(self, value: Real) -> Real:
        return self._beside(libmp.mpf_log(value, self.bits), self.one)

    def atan(self, value: Real) -> Real:
        return libmp.mpf_atan(value, self.bits)

    def cos_sin(self, angle: Real) -> tuple[Real, Real]:
        cos, sin = libmp.mpf_cos_sin(_modest(angle), self.bits)
        return self._beside(cos, angle), self._beside(sin, angle)

    def sign(self, value: Real) -> int:
        return -1 if value[0] else 1 if value[1] else 0

    def _beside(self, value: Real, scale: Real) -> Real:
        is_lost = scale[1] and value[2] + value[3] < scale[2] + scale[3] - self.trusted
        return self.zero if is_lost else value

    def _noted(self, value: Real) -> Real:
        size = abs(value[2] + value[3])
        if size > self.spread:
            self.spread = size
        return value


Numbers = Floats | Precise


def shown(value: Real) -> str:
    short = libmp.mpf_pos(value, 64)  # Python refuses to print a very long mantissa
    return str(libmp.to_str(short, 10)).removesuffix(".0")


def _modest(value: Real) -> Real:
    if value[2] + value[3] > _LARGEST_ARGUMENT:
        raise TooLargeError("a value is too large")
    return value
