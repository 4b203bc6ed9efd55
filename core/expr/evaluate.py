"""The value of an expression at a point, at whatever precision its own numbers call for."""

import zlib
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from core.common.budget import Budget
from core.common.limits import WORKING_BITS
from core.expr.arithmetic import Arithmetic, Value
from core.expr.errors import TooLargeError, UndefinedError, step_budget
from core.expr.functions import apply, constant
from core.expr.tree import (
    Call,
    Constant,
    E,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    Unknown,
)

Point = Mapping[str, Fraction]

_FIRST_BITS = 384


def evaluate(
    node: Node,
    point: Point | None = None,
    budget: Budget | None = None,
    *,
    real: bool = False,
    most_bits: int = WORKING_BITS,
) -> Value:
    """Return a Fraction, or else an mpmath number. Raise UndefinedError or TooLargeError.

    A very large or very small value on the way could hide a difference, as in 1 + e^-1000, so
    the work is done again with bits to spare for it. A result that vanishes is exactly zero.
    """
    bits, budget = _FIRST_BITS, budget or step_budget()
    while True:
        arithmetic = Arithmetic(bits, budget, real)
        try:
            value = _value(node, point or {}, arithmetic)
        except UndefinedError:
            if _needed(arithmetic) <= bits:
                raise
        else:
            if _needed(arithmetic) <= bits:
                return value
        bits = _needed(arithmetic) + 64
        if bits > most_bits:
            raise TooLargeError(f"it takes more than {most_bits:,} bits of precision")


def _needed(arithmetic: Arithmetic) -> int:
    return 128 + 6 * arithmetic.spread


def _value(node: Node, point: Point, arithmetic: Arithmetic) -> Value:
    arithmetic.budget.spend(4)
    if type(node) is Number:
        return node.value
    if type(node) is Symbol:
        if node.name not in point:
            raise UndefinedError(f"{node.name} has no value")
        return point[node.name]
    if type(node) is Power and node.base == E:
        return arithmetic.function("exp", _value(node.exponent, point, arithmetic))
    parts = [_value(part, point, arithmetic) for part in node.parts]
    match node:
        case Quotient():
            return arithmetic.divide(*parts)
        case Negation():
            return -parts[0]
        case Sum():
            return arithmetic.add(parts)
        case Product():
            return reduce(arithmetic.multiply, parts)
        case Power():
            return arithmetic.power(*parts)
        case Call(name):
            return apply(arithmetic, name, parts)
        case Constant(name):
            return constant(arithmetic, name)
        case Unknown(name):
            return _stand_in(name, parts, arithmetic)
    raise UndefinedError("it is not a number")


def _stand_in(name: str, arguments: list[Value], arithmetic: Arithmetic) -> Value:
    """Some function with no symmetry, so that only what holds for any function holds for it."""
    value = Fraction(zlib.crc32(name.encode()) % 9973 + 1, 1009)
    for argument in arguments:
        shifted = arithmetic.add([argument, value])
        value = arithmetic.add([arithmetic.power(shifted, Fraction(3)), Fraction(17, 13)])
        value = arithmetic.divide(value, arithmetic.add([argument, Fraction(1013, 211)]))
    return value
