"""The value of each known function, in terms of a few elementary ones."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from core.expr.arithmetic import ONE, Arithmetic, Value, is_exact, is_real
from core.expr.errors import UndefinedError
from core.expr.tree import OF_RECIPROCAL, RECIPROCALS

_QUOTIENTS = {"tan": ("sin", "cos"), "cot": ("cos", "sin")}


def apply(arithmetic: Arithmetic, name: str, arguments: Sequence[Value]) -> Value:
    if name in _SPECIAL:
        return _SPECIAL[name](arithmetic, *arguments)
    (x,) = arguments
    if name in RECIPROCALS:
        return arithmetic.divide(ONE, apply(arithmetic, RECIPROCALS[name], arguments))
    if name in _QUOTIENTS:
        return arithmetic.divide(*(arithmetic.function(part, x) for part in _QUOTIENTS[name]))
    if name in OF_RECIPROCAL:
        return arithmetic.function(OF_RECIPROCAL[name], arithmetic.divide(ONE, x))
    return arithmetic.function(name, x)


def constant(arithmetic: Arithmetic, name: str) -> Value:
    if name == "e":
        return arithmetic.function("exp", ONE)
    if name not in ("pi", "i"):
        raise UndefinedError(f"{name} is not a number")
    arithmetic.budget.spend((arithmetic.bits >> 8) ** 2)
    return arithmetic.noted(+arithmetic.mp.pi if name == "pi" else arithmetic.mp.j)


def _real(value: Value) -> Value:
    if not is_real(value):
        raise UndefinedError("a value is not real")
    return value


def _whole(arithmetic: Arithmetic, value: Value) -> int:
    value = arithmetic.rounded(value)
    if not is_exact(value) or value.denominator != 1:
        raise UndefinedError("a value is not a whole number")
    return int(value)


def _log(arithmetic: Arithmetic, x: Value, base: Value = None) -> Value:
    natural = arithmetic.function("ln", x)
    return natural if base is None else arithmetic.divide(natural, arithmetic.function("ln", base))


def _tanh(arithmetic: Arithmetic, x: Value) -> Value:
    # By way of exp, which shows how many bits it takes to tell the result from 1.
    growth = arithmetic.function("exp", arithmetic.add([x, x]))
    return arithmetic.divide(arithmetic.add([growth, -ONE]), arithmetic.add([growth, ONE]))


def _acot(arithmetic: Arithmetic, x: Value) -> Value:
    """As in textbooks, the value lies between 0 and π."""
    right_angle = arithmetic.divide(constant(arithmetic, "pi"), Fraction(2))
    return arithmetic.add([right_angle, -arithmetic.function("atan", x)])


def _floor(arithmetic: Arithmetic, x: Value) -> Value:
    x = arithmetic.rounded(_real(x))
    return Fraction(math.floor(x) if is_exact(x) else int(arithmetic.mp.floor(x)))


def _sign(arithmetic: Arithmetic, x: Value) -> Value:
    return Fraction((_real(x) > 0) - (x < 0))


def _factorial(arithmetic: Arithmetic, x: Value, step: int = 1) -> Value:
    n = _whole(arithmetic, x)
    if n < 1 - step:
        raise UndefinedError("a negative number has no factorial")
    arithmetic.afford(n * n.bit_length() // step)
    arithmetic.budget.spend(n)
    return Fraction(math.factorial(n) if step == 1 else math.prod(range(n, 0, -step)))


def _binomial(arithmetic: Arithmetic, top: Value, bottom: Value) -> Value:
    k, top = _whole(arithmetic, bottom), arithmetic.rounded(top)
    if k < 0:
        return Fraction(0)
    if is_exact(top) and top.denominator == 1 and top >= 0:
        n = int(top)
        arithmetic.afford(min(k, max(n - k, 0)) * n.bit_length())
        return Fraction(math.comb(n, k))
    arithmetic.budget.spend(10 * k)
    value = ONE
    for index in range(k):
        value = arithmetic.multiply(value, arithmetic.add([top, Fraction(-index)]))
        value = arithmetic.divide(value, Fraction(index + 1))
    return value


def _extreme(arithmetic: Arithmetic, values: Sequence[Value], direction: int) -> Value:
    best = _real(values[0])
    for value in values[1:]:
        if _sign(arithmetic, arithmetic.add([value, -best])) == direction:
            best = value
    return best


def _pairwise(arithmetic: Arithmetic, values: Sequence[Value], join: Callable[..., int]) -> Value:
    total = Fraction(_whole(arithmetic, values[0]))
    for value in values[1:]:
        whole = _whole(arithmetic, value)
        arithmetic.afford(whole.bit_length())
        total = arithmetic.checked(Fraction(join(total.numerator, whole)))
    return total


_SPECIAL: dict[str, Callable[..., Value]] = {
    "sqrt": lambda a, x: a.power(x, Fraction(1, 2)),
    "root": lambda a, x, index: a.power(x, a.divide(ONE, index)),
    "log": _log,
    "cis": lambda a, x: a.function("exp", a.multiply(constant(a, "i"), x)),
    "tanh": _tanh,
    "acot": _acot,
    "abs": lambda a, x: abs(x),
    "sign": _sign,
    "floor": _floor,
    "ceil": lambda a, x: -_floor(a, -x),
    "factorial": _factorial,
    "double_factorial": lambda a, x: _factorial(a, x, 2),
    "binomial": _binomial,
    "min": lambda a, *values: _extreme(a, values, -1),
    "max": lambda a, *values: _extreme(a, values, 1),
    "gcd": lambda a, *values: _pairwise(a, values, math.gcd),
    "lcm": lambda a, *values: _pairwise(a, values, math.lcm),
    "degree": lambda a, x: a.multiply(a.divide(x, Fraction(180)), constant(a, "pi")),
    "percent": lambda a, x: a.divide(x, Fraction(100)),
}
