"""Arithmetic that is exact while values are rational, and that counts its work.

Other values are mpmath's. Half of their bits are a guard: what cancels down to that is zero.
"""

import threading
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from core.common.budget import Budget
from core.common.forks import FORK_LOCK
from core.common.limits import EXACT_BITS
from core.expr.errors import TooLargeError, UndefinedError

Value = Any  # a Fraction, or an mpf or mpc, for which mpmath has no types

ZERO, ONE = Fraction(0), Fraction(1)

_threads = threading.local()


def is_exact(value: Value) -> bool:
    return type(value) is Fraction


def is_real(value: Value) -> bool:
    return not hasattr(value, "_mpc_")


def bit_size(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


class Arithmetic:
    """One evaluation at one precision. With `real`, a complex value is no value."""

    def __init__(self, bits: int, budget: Budget, real: bool) -> None:
        self.bits = bits
        self.budget = budget
        self.real = real
        self.spread = 0  # in bits: the furthest that an inexact value has strayed from 1
        self._context: Any = None

    @property
    def mp(self) -> Any:
        """mpmath's own context is shared with every thread and library, so each thread has ours."""
        if self._context is None:
            if not hasattr(_threads, "context"):
                with FORK_LOCK:
                    from mpmath import MPContext  # slow to import, and most answers are rational

                    _threads.context = MPContext()
            self._context = _threads.context
            self._context.prec = self.bits
        return self._context

    def inexact(self, value: Value) -> Value:
        if not is_exact(value):
            return value
        self.spread = max(self.spread, bit_size(value))
        self.budget.spend(8 + (max(self.bits, bit_size(value)) >> 9) ** 2)
        return self.mp.mpf(value.numerator) / value.denominator

    def noted(self, value: Value, scale: Value = None) -> Value:
        """Accept an inexact result. It is zero if it is lost in the rounding of `scale`."""
        mp = self.mp
        self.budget.spend(10 + (self.bits >> 9) ** 2)
        if not value:
            return ZERO
        if not mp.isfinite(value):
            raise UndefinedError("a value is infinite")
        size = mp.mag(value)
        if scale is not None and size < mp.mag(scale) - self.bits // 2:
            return ZERO
        if not is_real(value):
            noise = size - self.bits // 2
            if mp.mag(value.imag) < noise:
                value = value.real
            elif self.real:
                raise UndefinedError("a value is not real")
            elif mp.mag(value.real) < noise:
                value = mp.mpc(0, value.imag)
        if abs(size) > EXACT_BITS:
            raise TooLargeError(f"a value has more than {EXACT_BITS:,} bits")
        self.spread = max(self.spread, abs(size))
        return value

    def checked(self, value: Fraction) -> Fraction:
        size = bit_size(value)
        if size > 512:
            self.afford(size)
        return value

    def afford(self, bits: int) -> None:
        """Pay for work on an exact value of this size."""
        if bits > EXACT_BITS:
            raise TooLargeError(f"a value has more than {EXACT_BITS:,} bits")
        self.budget.spend((bits >> 9) ** 2 // 2)

    def rounded(self, value: Value) -> Value:
        """Return the whole number that an inexact value is, if it is one."""
        if is_exact(value) or not is_real(value):
            return value
        whole = self.mp.nint(value)
        if whole and self.mp.mag(value - whole) < self.mp.mag(value) - self.bits // 2:
            return Fraction(int(whole))
        return value

    def add(self, terms: Sequence[Value]) -> Value:
        total, rest = ZERO, []
        for term in terms:
            if is_exact(term):
                total = self.checked(total + term) if total else term
            else:
                rest.append(term)
        if not rest:
            return total
        if total:
            rest.append(self.inexact(total))
        return self.noted(sum(rest[1:], rest[0]), max(rest, key=self.mp.mag))

    def multiply(self, left: Value, right: Value) -> Value:
        if is_exact(left) and is_exact(right):
            return self.checked(left * right)
        return self.noted(self.inexact(left) * self.inexact(right))

    def divide(self, top: Value, bottom: Value) -> Value:
        if not bottom:
            raise UndefinedError("it divides by zero")
        if is_exact(top) and is_exact(bottom):
            return self.checked(top / bottom)
        return self.noted(self.inexact(top) / self.inexact(bottom))

    def power(self, base: Value, exponent: Value) -> Value:
        """An odd root of a negative number is real. Any other power is the principal one."""
        exponent = self.rounded(exponent)
        if not base:
            if not is_real(exponent) or exponent <= 0:
                raise UndefinedError("it raises zero to a power that is not positive")
            return ZERO
        if is_exact(exponent):
            if exponent.denominator == 1:
                return self._whole_power(base, exponent.numerator)
            if exponent.denominator == 2:
                self.budget.spend(4 * (self.bits >> 9) ** 2)
                root = self.noted(self.mp.sqrt(self.inexact(base)))
                return self._whole_power(root, exponent.numerator)
            if exponent.denominator % 2 and is_real(base) and base < 0:
                size = self.power(-base, exponent)
                return -size if exponent.numerator % 2 else size
        return self.function("exp", self.multiply(exponent, self.function("ln", base)))

    def _whole_power(self, base: Value, exponent: int) -> Value:
        if exponent == 1:
            return base
        if is_exact(base):
            if base in (1, -1):
                return base if exponent % 2 else ONE
            self.afford((bit_size(base) - 1) * abs(exponent))
            return base**exponent
        if exponent.bit_length() > 64:
            raise TooLargeError("an exponent has more than 64 bits")
        self.budget.spend(4 * exponent.bit_length() * (1 + (self.bits >> 9) ** 2))
        self.spread = max(self.spread, exponent.bit_length())
        return self.noted(base**exponent)

    def function(self, name: str, argument: Value) -> Value:
        """Apply one of mpmath's elementary functions."""
        mp = self.mp
        value = self.inexact(self.rounded(argument))
        is_wave = name in ("sin", "cos")
        grows = name in ("exp", "sinh", "cosh") or (is_wave and not is_real(value))
        if (grows or is_wave) and mp.mag(value) > (EXACT_BITS.bit_length() if grows else 1024):
            raise TooLargeError(f"the argument of {name} is too large")
        self.budget.spend((60 + (self.bits >> 6) ** 2) * (1 if is_real(value) else 4))
        has_inexact_zeros = name in ("sin", "cos", "sinh", "cosh")
        return self.noted(getattr(mp, name)(value), value if has_inexact_zeros else None)
