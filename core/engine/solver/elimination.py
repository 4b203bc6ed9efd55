"""Gauss-Jordan elimination, exact and sparse, over the operations that are linear.

Each row keeps the multiples of the original equations that add up to it. They become the premises
of a step, so that the verifier has only to add them up.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeVar

from core.common.budget import Budget
from core.common.exact import Exact, quotient
from core.engine.model.graph import Operation
from core.engine.model.graph import OperationKind as Op
from core.engine.model.proof import Premise

_PRODUCTS = frozenset({Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE})
_SUMS = frozenset({Op.ADD, Op.COMPARE_ADDITIVE, Op.EQUAL})
EquationId = tuple[int, int]  # an operation, and which of its equations
K = TypeVar("K")


class LinearEquation(NamedTuple):
    """sum(coefficient * quantity) + constant = 0, over quantities that are still unknown."""

    terms: dict[int, Exact]
    constant: Exact


def linear(
    operation: Operation, equation: int, known: Mapping[int, Exact]
) -> LinearEquation | None:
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
    return LinearEquation(unknown, constant)


def _terms(
    operation: Operation, equation: int, known: Mapping[int, Exact]
) -> list[tuple[int, Exact]] | None:
    """Return an equation's terms, which sum to zero, or None if it is not linear."""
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
    """Return the terms of `left * right = product`, or None if neither factor is known."""
    if left in known:
        return [(right, known[left]), (product, -1)]
    if right in known:
        return [(left, known[right]), (product, -1)]
    return None


class TrackedRow(NamedTuple):
    """A linear equation, and the multiples of the original equations that add up to it."""

    terms: dict[int, Exact]
    constant: Exact
    sources: dict[EquationId, Exact]

    def without(self, quantity: int, pivot: "TrackedRow", budget: Budget) -> "TrackedRow":
        """Return this row with a quantity eliminated by its pivot row."""
        if quantity not in self.terms:
            return self
        times = quotient(self.terms[quantity], pivot.terms[quantity])
        weight = max(map(_weight, (times, pivot.constant, *pivot.terms.values())))
        budget.spend(weight * (len(pivot.terms) + len(pivot.sources)))
        return TrackedRow(
            _subtract(self.terms, pivot.terms, times),
            self.constant - times * pivot.constant,
            _subtract(self.sources, pivot.sources, times),
        )

    @property
    def premises(self) -> tuple[Premise, ...]:
        """The row's sources, as a proof cites them."""
        return tuple(Premise(*source, Fraction(n)) for source, n in sorted(self.sources.items()))


def eliminate(
    equations: Iterable[tuple[EquationId, LinearEquation]], budget: Budget
) -> list[TrackedRow]:
    """Reduce a system. A row with one term fixes a value; one with none is a contradiction."""
    pivots: dict[int, TrackedRow] = {}
    holders: dict[int, set[int]] = defaultdict(set)  # the pivots whose rows may have a quantity
    for source, equation in equations:
        row = TrackedRow(equation.terms, equation.constant, {source: 1})
        for quantity in equation.terms:
            if quantity in pivots:
                row = row.without(quantity, pivots[quantity], budget)
        if not row.terms:
            if row.constant:
                return [row]
            continue
        newest = max(row.terms)  # pivoting on the newest keeps a long chain of changes sparse
        changed = holders.pop(newest, set())
        for quantity in changed:
            pivots[quantity] = pivots[quantity].without(newest, row, budget)
        pivots[newest] = row
        for quantity in row.terms:
            holders[quantity] |= {newest, *changed}
    return list(pivots.values())


def _weight(value: Exact) -> int:
    """Return the steps that multiplying by a value counts for. A fraction takes more."""
    bits = value.numerator.bit_length() + value.denominator.bit_length()
    return (1 if value.denominator == 1 else 8) + (bits // 200) ** 2


def _subtract(left: dict[K, Exact], right: dict[K, Exact], times: Exact) -> dict[K, Exact]:
    result = dict(left)
    for key, value in right.items():
        if difference := result.get(key, 0) - times * value:
            result[key] = difference
        else:
            del result[key]
    return result
