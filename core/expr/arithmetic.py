"""The primitive operations of a tape: exact while values are rational, and counting their work.

Other values are mpmath's. Half of their bits are a guard: what cancels down to that is zero.
"""

import math
import operator
import threading
from fractions import Fraction
from typing import Any

from core.common.budget import Budget
from core.common.forks import FORK_LOCK
from core.common.limits import EXACT_BITS
from core.expr.errors import TooLargeError, UndefinedError

Value = Any  # a Fraction, or an mpf or mpc, for which mpmath has no types

ZERO, ONE = Fraction(0), Fraction(1)
FIRST_BITS = 320  # enough while values stay between 2^-32 and 2^32; see `Arithmetic.needed`

_EXPONENT_BITS = 64  # of a whole power of an inexact value
_ANGLE_BITS = 1024  # a larger angle would take π to as many more bits
_threads = threading.local()


def is_exact(value: Value) -> bool:
    return type(value) is Fraction


def is_real(value: Value) -> bool:
    return not hasattr(value, "_mpc_")


def bit_size(value: int | Fraction) -> int:
    """Return the length in bits of the numerator or the denominator, whichever is longer."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


class Arithmetic:
    """One evaluation at one precision. Operations raise UndefinedError or TooLargeError.

    Args:
        bits: The precision of inexact values.
        budget: Pays for each operation, by the square of the length of its numbers.
        real: Whether a complex value counts as no value.
    """

    one = ONE
    negate = staticmethod(operator.neg)
    abs = staticmethod(operator.abs)

    def __init__(self, bits: int, budget: Budget, real: bool) -> None:
        self.bits, self.budget, self.real = bits, budget, real
        self._spread = 0  # in bits: the furthest that an inexact value has strayed from 1
        self._product_steps = 3 + (bits >> 9) ** 2
        self._context: Any = None
        self._converted: dict[tuple[int, int], Value] = {}
        self._summed: dict[tuple[str, Value], Value] = {}  # a function and its slope share many

    @property
    def needed(self) -> int:
        """The precision at which no value met so far could hide a difference, as e^-500 does."""
        return 128 + 6 * self._spread

    @property
    def is_exact(self) -> bool:
        """Whether every value so far has been rational."""
        return self._context is None

    @property
    def mp(self) -> Any:
        """This thread's own mpmath context, since the default one is shared with everyone."""
        if self._context is None:
            if not hasattr(_threads, "context"):
                with FORK_LOCK:
                    from mpmath import MPContext  # slow to import, and most answers are rational

                    _threads.context = MPContext()
            self._context = _threads.context
            self._context.prec = self.bits
        return self._context

    def inexact(self, value: Value) -> Value:
        """Convert a value to one of mpmath's."""
        if type(value) is not Fraction:
            return value
        top, bottom = ratio = value.as_integer_ratio()
        if ratio not in self._converted:
            size = bit_size(value)
            self._spread = max(self._spread, size)
            self.budget.spend(self._product_steps + (size >> 9) ** 2)
            self._converted[ratio] = self.mp.mpf(top) / bottom if bottom > 1 else self.mp.mpf(top)
        return self._converted[ratio]

    def number(self, value: Fraction) -> Value:
        return value

    def constant(self, name: str) -> Value:
        if name == "e":
            return self.exp(ONE)
        if name not in ("pi", "i"):
            raise UndefinedError(f"{name} is not a number")
        self.budget.spend((self.bits >> 8) ** 2)
        return self._inexact_result(+self.mp.pi if name == "pi" else self.mp.j)

    def add(self, left: Value, right: Value) -> Value:
        if type(left) is type(right) is Fraction:
            return self._exact_result(left + right)
        left = self.inexact(left)
        return self._inexact_result(left + self.inexact(right), left)

    def multiply(self, left: Value, right: Value) -> Value:
        if type(left) is type(right) is Fraction:
            return self._exact_result(left * right)
        return self._inexact_result(self.inexact(left) * self.inexact(right))

    def divide(self, top: Value, bottom: Value) -> Value:
        if not bottom:
            raise UndefinedError("it divides by zero")
        if type(top) is type(bottom) is Fraction:
            return self._exact_result(top / bottom)
        return self._inexact_result(self.inexact(top) / self.inexact(bottom))

    def power(self, base: Value, exponent: Value) -> Value:
        """Return the principal power, except that an odd root of a negative number is real."""
        exponent = self._snapped(exponent)
        if not base:
            if not is_real(exponent) or exponent <= 0:
                raise UndefinedError("it raises zero to a power that is not positive")
            return ZERO
        if is_exact(exponent):
            if exponent.denominator == 1:
                return self.whole_power(base, exponent)
            if exponent.denominator == 2:
                self.budget.spend(3 * self._product_steps)
                root = self._inexact_result(self.mp.sqrt(self.inexact(base)))
                return self.whole_power(root, exponent.numerator)
            if exponent.denominator % 2 and is_real(base) and base < 0:
                size = self.power(-base, exponent)
                return -size if exponent.numerator % 2 else size
        return self.exp(self.multiply(exponent, self.ln(base)))

    def whole_power(self, base: Value, exponent: int | Fraction) -> Value:
        n = exponent.numerator
        if n == 1:
            return base
        if not base:
            return self.power(base, Fraction(n))
        if is_exact(base):
            if base in (1, -1):
                return base if n % 2 else ONE
            self._afford((bit_size(base) - 1) * abs(n))
            return base**n
        if n.bit_length() > _EXPONENT_BITS:
            raise TooLargeError(f"an exponent has more than {_EXPONENT_BITS} bits")
        self.budget.spend(n.bit_length() * (1 + 4 * (self.bits >> 9) ** 2))
        self._spread = max(self._spread, n.bit_length())
        return self._inexact_result(base**n)

    def _series(self, name: str, argument: Value) -> Value:
        """Apply one of mpmath's elementary functions."""
        mp, x = self.mp, self.inexact(argument)
        if (known := self._summed.get((name, x))) is not None:
            return known
        is_wave = name in ("sin", "cos")
        grows = name == "exp" or (is_wave and not is_real(x))
        if (grows or is_wave) and mp.mag(x) > (EXACT_BITS.bit_length() if grows else _ANGLE_BITS):
            raise TooLargeError(f"the argument of {name} is too large")
        self.budget.spend((self.bits >> 6) ** 2 * (1 if is_real(x) else 4))
        # The zeros of sin, cos and ln are at arguments that may be known only roughly.
        scale = x if is_wave else mp.one if name == "ln" else None
        self._summed[name, x] = value = self._inexact_result(getattr(mp, name)(x), scale)
        return value

    def exp(self, x: Value) -> Value:
        return self._series("exp", x)

    def ln(self, x: Value) -> Value:
        return self._series("ln", x)

    def sin(self, x: Value) -> Value:
        return self._series("sin", x)

    def cos(self, x: Value) -> Value:
        return self._series("cos", x)

    def atan(self, x: Value) -> Value:
        return self._series("atan", x)

    def sign(self, x: Value) -> Fraction:
        return Fraction((_real(x) > 0) - (x < 0))

    def floor(self, x: Value) -> Fraction:
        x = self._snapped(_real(x))
        return Fraction(math.floor(x) if is_exact(x) else int(self.mp.floor(x)))

    def gcd(self, left: Value, right: Value) -> Fraction:
        return self._exact_result(Fraction(math.gcd(self._whole(left), self._whole(right))))

    def lcm(self, left: Value, right: Value) -> Fraction:
        return self._exact_result(Fraction(math.lcm(self._whole(left), self._whole(right))))

    def factorial(self, x: Value, step: int = 1) -> Fraction:
        n = self._whole(x)
        if n < 1 - step:
            raise UndefinedError("a negative number has no factorial")
        self._afford(n * n.bit_length() // step)
        self.budget.spend(n)
        return Fraction(math.factorial(n) if step == 1 else math.prod(range(n, 0, -step)))

    def double_factorial(self, x: Value) -> Fraction:
        return self.factorial(x, 2)

    def binomial(self, top: Value, bottom: Value) -> Value:
        k, top = self._whole(bottom), self._snapped(top)
        if k < 0:
            return ZERO
        if is_exact(top) and top.denominator == 1 and top >= 0:
            n = int(top)
            self._afford(min(k, max(n - k, 0)) * n.bit_length())
            return Fraction(math.comb(n, k))
        self.budget.spend(10 * k)
        value = ONE
        for index in map(Fraction, range(k)):
            value = self.divide(self.multiply(value, self.add(top, -index)), index + 1)
        return value

    def scramble(self, state: Value, argument: Value) -> Value:
        """Stand in for an unknown function, with one that has no symmetry to exploit."""
        top = self.add(self.whole_power(self.add(argument, state), 3), Fraction(17, 13))
        return self.divide(top, self.add(argument, Fraction(1013, 211)))

    def _inexact_result(self, value: Value, scale: Value = None) -> Value:
        """Check and pay for a result. It is zero if it is lost in the rounding of `scale`."""
        mp, guard = self._context, self.bits // 2
        self.budget.spend(self._product_steps)
        size = mp.mag(value)
        if type(size) is not int:
            if value:
                raise UndefinedError("a value is infinite")
            return ZERO
        if scale is not None and size < mp.mag(scale) - guard:
            return ZERO
        if type(value) is mp.mpc:
            if mp.mag(value.imag) < size - guard:
                value = value.real
            elif self.real:
                raise UndefinedError("a value is not real")
            elif mp.mag(value.real) < size - guard:
                value = mp.mpc(0, value.imag)
        if abs(size) > self._spread:
            _check_size(abs(size))
            self._spread = abs(size)
        return value

    def _exact_result(self, value: Fraction) -> Fraction:
        self._afford(bit_size(value))
        return value

    def _afford(self, bits: int) -> None:
        """Pay for work on an exact value of this size."""
        _check_size(bits)
        self.budget.spend((bits >> 9) ** 2 // 2)

    def _snapped(self, value: Value) -> Value:
        """Return the whole number that an inexact value is, or else the value."""
        if is_exact(value) or not is_real(value):
            return value
        whole = self.mp.nint(value)
        if whole and self.mp.mag(value - whole) < self.mp.mag(value) - self.bits // 2:
            return Fraction(int(whole))
        return value

    def _whole(self, value: Value) -> int:
        value = self._snapped(value)
        if not is_exact(value) or value.denominator != 1:
            raise UndefinedError("a value is not a whole number")
        self._afford(bit_size(value))
        return int(value)


def _real(value: Value) -> Value:
    if not is_real(value):
        raise UndefinedError("a value is not real")
    return value


def _check_size(bits: int) -> None:
    if bits > EXACT_BITS:
        raise TooLargeError(f"a value has more than {EXACT_BITS:,} bits")
