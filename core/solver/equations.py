"""Operations as equations over values in base units."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from core.model.graph import Operation
from core.model.graph import OperationKind as Op

ONE = Fraction(1)
ZERO = Fraction(0)

_PRODUCTS = frozenset({Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE})
_SUMS = frozenset({Op.ADD, Op.COMPARE_ADDITIVE, Op.EQUAL})


@dataclass(frozen=True)
class Linear:
    """sum(coefficient * quantity) + constant = 0, over quantities that are still unknown."""

    terms: dict[int, Fraction]
    constant: Fraction


def linear(operation: Operation, equation: int, known: Mapping[int, Fraction]) -> Linear | None:
    """Return one equation of an operation, or None while it is not linear in its unknowns."""
    terms = _terms(operation, equation, known)
    if terms is None:
        return None
    unknown: dict[int, Fraction] = {}
    constant = ZERO
    for quantity, coefficient in terms:
        if quantity in known:
            constant += coefficient * known[quantity]
        else:
            unknown[quantity] = unknown.get(quantity, ZERO) + coefficient
    return Linear({quantity: c for quantity, c in unknown.items() if c}, constant)


def _terms(
    operation: Operation, equation: int, known: Mapping[int, Fraction]
) -> list[tuple[int, Fraction]] | None:
    kind, inputs, output = operation.kind, operation.inputs, operation.outputs[equation]
    if kind in _SUMS:
        return [*((quantity, ONE) for quantity in inputs), (output, -ONE)]
    if kind is Op.SUBTRACT:
        return [(inputs[0], ONE), (inputs[1], -ONE), (output, -ONE)]
    if kind is Op.TRANSFER:
        return [(inputs[equation], ONE), (inputs[2], ONE if equation else -ONE), (output, -ONE)]
    if kind in _PRODUCTS:
        return _product(inputs[0], inputs[1], output, known)
    if kind is Op.DIVIDE:
        return _product(output, inputs[1], inputs[0], known)
    return None


def _product(
    left: int, right: int, product: int, known: Mapping[int, Fraction]
) -> list[tuple[int, Fraction]] | None:
    if left in known:
        return [(right, known[left]), (product, -ONE)]
    if right in known:
        return [(left, known[right]), (product, -ONE)]
    return None
