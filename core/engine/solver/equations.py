"""Operations as equations over values in base units."""

from collections.abc import Mapping
from typing import NamedTuple

from core.common.exact import Exact
from core.engine.model.graph import Operation
from core.engine.model.graph import OperationKind as Op

_PRODUCTS = frozenset({Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE})
_SUMS = frozenset({Op.ADD, Op.COMPARE_ADDITIVE, Op.EQUAL})


class Linear(NamedTuple):
    """sum(coefficient * quantity) + constant = 0, over quantities that are still unknown."""

    terms: dict[int, Exact]
    constant: Exact


def linear(operation: Operation, equation: int, known: Mapping[int, Exact]) -> Linear | None:
    """Return one equation of an operation, or None while it is not linear in its unknowns."""
    terms = _terms(operation, equation, known)
    if terms is None:
        return None
    unknown: dict[int, Exact] = {}
    constant: Exact = 0
    for quantity, coefficient in terms:
        if quantity in known:
            constant += coefficient * known[quantity]
        else:
            unknown[quantity] = unknown.get(quantity, 0) + coefficient
    if not all(unknown.values()):
        unknown = {quantity: c for quantity, c in unknown.items() if c}
    return Linear(unknown, constant)


def _terms(
    operation: Operation, equation: int, known: Mapping[int, Exact]
) -> list[tuple[int, Exact]] | None:
    kind, inputs, output = operation.kind, operation.inputs, operation.outputs[equation]
    if kind in _SUMS:
        return [*[(quantity, 1) for quantity in inputs], (output, -1)]
    if kind is Op.SUBTRACT:
        return [(inputs[0], 1), (inputs[1], -1), (output, -1)]
    if kind is Op.TRANSFER:
        return [(inputs[equation], 1), (inputs[2], 1 if equation else -1), (output, -1)]
    if kind in _PRODUCTS:
        return _product(inputs[0], inputs[1], output, known)
    if kind is Op.DIVIDE:
        return _product(output, inputs[1], inputs[0], known)
    return None


def _product(
    left: int, right: int, product: int, known: Mapping[int, Exact]
) -> list[tuple[int, Exact]] | None:
    if left in known:
        return [(right, known[left]), (product, -1)]
    if right in known:
        return [(left, known[right]), (product, -1)]
    return None
