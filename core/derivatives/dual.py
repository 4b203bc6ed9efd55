"""Runs a tape over the reals: for its value, or with dual numbers for its slope as well."""

from collections.abc import Mapping
from typing import Any

from core.derivatives.numbers import Numbers, Real
from core.derivatives.tape import Tape
from core.expr.errors import UndefinedError

Place = Mapping[str, Any]  # fractions; or floats, for Floats


def values_of(tape: Tape, place: Place, n: Numbers) -> list[Real]:
    """Return the value of each operation, or raise UndefinedError."""
    values: list[Real] = []
    for name, first, second, detail in tape:
        if first < 0:
            exact = place[detail] if name == "letter" else detail
            values.append(n.pi() if name == "pi" else n.number(exact))
            continue
        x = values[first]
        if name == "multiply":
            value = n.multiply(x, values[second])
        elif name == "add":
            value = n.add(x, values[second])
        elif name == "negate":
            value = n.negate(x)
        elif name == "divide":
            _require(n.sign(values[second]))
            value = n.divide(x, values[second])
        elif name == "power":
            _require(detail > 0 or n.sign(x))
            value = n.power(x, detail)
        elif name in ("cos", "sin"):
            value = x[name == "sin"]
        else:
            value = _function(name, x, detail, n)
        values.append(value)
    return values


def _function(name: str, x: Real, index: int, n: Numbers) -> Real:
    if name == "turn":
        return n.cos_sin(x)
    if name == "exp":
        return n.exp(x)
    if name == "atan":
        return n.atan(x)
    sign = n.sign(x)
    if name == "ln":
        _require(sign > 0)
        return n.ln(x)
    if name == "sign":
        return n.number(sign)
    size = n.negate(x) if sign < 0 else x
    if name == "abs" or not sign:
        return size
    _require(sign > 0 or index % 2)
    root = n.sqrt(size) if index == 2 else n.exp(n.divide(n.ln(size), n.number(index)))
    return n.negate(root) if sign < 0 else root


def slope_of(tape: Tape, values: list[Real], variable: str, n: Numbers) -> Real:
    """Carry the ε of x + ε through the tape. Raise UndefinedError at a corner or a cusp."""
    slopes: list[Real] = []  # None for a constant
    for (name, first, second, detail), value in zip(tape, values, strict=True):
        if first < 0:
            slopes.append(n.one if name == "letter" and detail == variable else None)
            continue
        x, dx, dy = values[first], slopes[first], None if second < 0 else slopes[second]
        if dx is None and dy is None:
            slope = None
        elif name == "add":
            slope = _plus(dx, dy, n)
        elif name == "multiply":
            slope = _plus(_times(dx, values[second], n), _times(dy, x, n), n)
        elif name == "divide":
            slope = n.divide(_plus(dx, _times(dy, n.negate(value), n), n), values[second])
        elif name == "negate":
            slope = n.negate(dx)
        elif name == "turn":
            slope = dx
        else:
            slope = _times(dx, _rate(name, x, value, detail, n), n)
        slopes.append(slope)
    return n.zero if slopes[-1] is None else slopes[-1]


def _rate(name: str, x: Real, value: Real, detail: int, n: Numbers) -> Real:
    if name == "exp":
        return value
    if name == "sin":
        return x[0]
    if name == "cos":
        return n.negate(x[1])
    if name == "atan":
        return n.divide(n.one, n.add(n.one, n.multiply(x, x)))
    if name == "power":
        return n.multiply(n.number(detail), n.power(x, detail - 1))
    _require(n.sign(x))
    if name == "root":
        return n.divide(value, n.multiply(n.number(detail), x))
    if name == "ln":
        return n.divide(n.one, x)
    return n.number(n.sign(x) if name == "abs" else 0)


def _plus(left: Real, right: Real, n: Numbers) -> Real:
    return right if left is None else left if right is None else n.add(left, right)


def _times(slope: Real, factor: Real, n: Numbers) -> Real:
    return None if slope is None else factor if slope is n.one else n.multiply(slope, factor)


def _require(condition: object) -> None:
    if not condition:
        raise UndefinedError("it has no real value")
