"""Exact Gauss-Jordan elimination that remembers how each row was made."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from core.model.proof import Premise
from core.solver.equations import ONE, ZERO, Linear

Source = tuple[int, int]  # an operation, and which of its equations
K = TypeVar("K")


@dataclass(frozen=True)
class Row:
    """A linear equation, and the multiples of the original equations that add up to it."""

    terms: dict[int, Fraction]
    constant: Fraction
    sources: dict[Source, Fraction]

    def minus(self, other: "Row", times: Fraction) -> "Row":
        return Row(
            _subtract(self.terms, other.terms, times),
            self.constant - times * other.constant,
            _subtract(self.sources, other.sources, times),
        )

    def without(self, quantity: int, pivot: "Row") -> "Row":
        if quantity not in self.terms:
            return self
        return self.minus(pivot, self.terms[quantity] / pivot.terms[quantity])

    @property
    def premises(self) -> tuple[Premise, ...]:
        return tuple(Premise(*source, times) for source, times in sorted(self.sources.items()))


def eliminate(equations: Iterable[tuple[Source, Linear]]) -> list[Row]:
    """Reduce a system. A row with one term fixes a value; one with none is a contradiction."""
    pivots: dict[int, Row] = {}
    for source, equation in equations:
        row = Row(equation.terms, equation.constant, {source: ONE})
        for quantity in equation.terms:
            if quantity in pivots:
                row = row.without(quantity, pivots[quantity])
        if not row.terms:
            if row.constant:
                return [row]
            continue
        newest = max(row.terms)  # pivoting on the newest keeps a long chain of changes sparse
        pivots = {quantity: other.without(newest, row) for quantity, other in pivots.items()}
        pivots[newest] = row
    return list(pivots.values())


def _subtract(
    left: dict[K, Fraction], right: dict[K, Fraction], times: Fraction
) -> dict[K, Fraction]:
    result = dict(left)
    for key, value in right.items():
        result[key] = result.get(key, ZERO) - times * value
        if not result[key]:
            del result[key]
    return result
