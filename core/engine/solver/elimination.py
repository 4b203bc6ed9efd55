"""Exact Gauss-Jordan elimination that remembers how each row was made."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeVar

from core.common.budget import Budget
from core.common.exact import Exact, quotient
from core.engine.model.proof import Premise
from core.engine.solver.equations import Linear

Source = tuple[int, int]  # an operation, and which of its equations
K = TypeVar("K")


class Row(NamedTuple):
    """A linear equation, and the multiples of the original equations that add up to it."""

    terms: dict[int, Exact]
    constant: Exact
    sources: dict[Source, Exact]

    def without(self, quantity: int, pivot: "Row", budget: Budget) -> "Row":
        if quantity not in self.terms:
            return self
        times = quotient(self.terms[quantity], pivot.terms[quantity])
        weight = max(map(_weight, (times, pivot.constant, *pivot.terms.values())))
        budget.spend(weight * (len(pivot.terms) + len(pivot.sources)))
        return Row(
            _subtract(self.terms, pivot.terms, times),
            self.constant - times * pivot.constant,
            _subtract(self.sources, pivot.sources, times),
        )

    @property
    def premises(self) -> tuple[Premise, ...]:
        return tuple(Premise(*source, Fraction(n)) for source, n in sorted(self.sources.items()))


def eliminate(equations: Iterable[tuple[Source, Linear]], budget: Budget) -> list[Row]:
    """Reduce a system. A row with one term fixes a value; one with none is a contradiction."""
    pivots: dict[int, Row] = {}
    holders: dict[int, set[int]] = defaultdict(set)  # the pivots whose rows may have a quantity
    for source, equation in equations:
        row = Row(equation.terms, equation.constant, {source: 1})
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
    """The steps that one multiplication counts for: more for a fraction, and for long numbers."""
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
