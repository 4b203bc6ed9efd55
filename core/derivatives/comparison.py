"""Compares two functions over the reals, wherever a third is differentiable."""

from collections.abc import Hashable, Iterable
from decimal import Context, Decimal
from enum import Enum, auto
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from core.common.limits import PRECISION_BITS
from core.derivatives.dual import slope_of, values_of
from core.derivatives.numbers import Precise, Real, shown
from core.derivatives.points import Sampler, can_branch
from core.derivatives.reading import Function
from core.derivatives.tape import Cost, record
from core.expr.arithmetic import is_exact, is_real
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError
from core.expr.evaluate import Point, evaluate
from core.expr.tree import Node

_FIRST_BITS = 256
_POINTS_TO_CHECK, _POINTS_TO_GRADE = 3, 6
_FIRST_SEARCH = 100  # points
_SHORT_STEPS = 100_000  # for one point at full precision


class Difference(NamedTuple):
    point: Point
    expected: str
    given: str | None  # None if it has no real value there


class NoDomainError(UndecidedError):
    """Too few points were found at which to compare."""


class _Found(Enum):
    AGREEMENT = auto()
    NOTHING = auto()  # the point is outside the domain
    TOO_COARSE = auto()  # nothing was found amiss, but it would take more bits to be sure


class _Tally:
    """What the points so far have shown. A point that is met twice counts once."""

    def __init__(self) -> None:
        self.found: dict[_Found, dict[Hashable, Point]] = {kind: {} for kind in _Found}
        self.gaps: list[Difference] = []

    @property
    def agreed(self) -> int:
        return len(self.found[_Found.AGREEMENT])

    @property
    def put_off(self) -> list[Point]:
        return [*self.found[_Found.TOO_COARSE].values()]


class Comparison:
    """`given` against `expected`, or by default against the function's slope by dual numbers."""

    def __init__(self, function: Function, given: Node, expected: Node | None = None) -> None:
        self.variable, self.budget, self.tree = function.variable, function.budget, given
        self.function, self.given = function.tape, record(given)
        self.expected = None if expected is None else record(expected)
        self.tapes = [tape for tape in (self.function, self.given, self.expected) if tape]
        self.costs = [Cost.of(tape) for tape in self.tapes]
        self.budget.spend(8 * sum(map(len, self.tapes)))

    def check(self) -> Difference | None:
        """Compare at a few points, with constants of both signs."""
        sampler, tally = Sampler(self.tapes, self.variable, True, self.budget), _Tally()
        found = self._visit(sampler.grid(), tally, _POINTS_TO_CHECK)
        return (
            found or self._finish(sampler, tally, _POINTS_TO_CHECK) or next(iter(tally.gaps), None)
        )

    def grade(self) -> Difference | None:
        """Compare on every branch. Raise UndecidedError if `given` lacks a value on just some.

        If a function can branch, its constants are positive, as the a of arcsin(x/a) is in books.
        """
        sampler = Sampler(self.tapes, self.variable, not can_branch(self.function), self.budget)
        tally, branches = _Tally(), any(map(can_branch, self.tapes))
        found = (
            self._visit(sampler.grid(), tally, None if branches else _POINTS_TO_GRADE)
            or self._visit(sampler.branches() if branches else (), tally, None)
            or self._finish(sampler, tally, _POINTS_TO_GRADE)
        )
        if found is None and tally.gaps:
            raise UndecidedError(
                "it is right where it has a real value, but has none at "
                + described(tally.gaps[0].point)
            )
        return found

    def _finish(self, sampler: Sampler, tally: _Tally, enough: int) -> Difference | None:
        """Prefer points at which few bits will do.

        With 10^300 as a factor there are none, so short formulas get all the bits early on.
        """
        search = sampler.search()
        is_short = sum(cost.at(PRECISION_BITS) for cost in self.costs) < _SHORT_STEPS
        found = (
            self._visit(tally.put_off, tally, enough, 4 * _FIRST_BITS)
            or self._visit(islice(search, _FIRST_SEARCH), tally, enough, 4 * _FIRST_BITS)
            or self._visit(tally.put_off if is_short else (), tally, enough, PRECISION_BITS)
            or self._visit(search, tally, enough, 4 * _FIRST_BITS)
            or self._visit(tally.put_off, tally, enough, PRECISION_BITS)
        )
        if found or tally.agreed >= enough:
            return found
        if len(tally.gaps) >= enough and not tally.agreed:
            return tally.gaps[0]
        if tally.put_off:
            raise TooLargeError(f"it takes more than {PRECISION_BITS:,} bits of precision")
        raise NoDomainError(
            "too few real points were found at which the function is differentiable"
        )

    def _visit(
        self, points: Iterable[Point], tally: _Tally, enough: int | None, most_bits: int = 0
    ) -> Difference | None:
        remaining = iter(points)
        while (enough is None or tally.agreed < enough) and (point := next(remaining, None)):
            found = self._settle(point, most_bits)
            if isinstance(found, Difference):
                if found.given is not None:
                    return found
                tally.gaps.append(found)
            elif found is not _Found.NOTHING:
                tally.found[found][tuple(map(Fraction.as_integer_ratio, point.values()))] = point
        return None

    def _settle(self, point: Point, most_bits: int) -> _Found | Difference:
        """Raise the precision until it suffices. A difference must also outlast a doubling."""
        bits, doubted = _FIRST_BITS, False
        while True:
            numbers = Precise(bits)
            try:
                found = self._at(point, numbers)
            except TooLargeError:
                self.budget.spend(0)  # one point may be out of reach, but not the whole budget
                return _Found.TOO_COARSE
            differs = isinstance(found, Difference)
            if numbers.needed <= bits and (doubted or not differs):
                return found
            bits, doubted = max(numbers.needed + 64, 2 * bits if differs else 0), differs
            if bits > (PRECISION_BITS if differs else most_bits):
                return _Found.TOO_COARSE

    def _at(self, point: Point, numbers: Precise) -> _Found | Difference:
        own, *others = (cost.at(numbers.bits) for cost in self.costs)
        try:
            self.budget.spend(own)
            values = values_of(self.function, point, numbers)
            self.budget.spend(own // 2 + sum(others))
            expected = slope_of(self.function, values, self.variable, numbers)
            if self.expected:
                expected = values_of(self.expected, point, numbers)[-1]
        except UndefinedError:
            return _Found.NOTHING
        try:
            given = values_of(self.given, point, numbers)[-1]
        except UndefinedError:
            if numbers.needed <= numbers.bits and self._agrees_by_detour(point, expected):
                return _Found.AGREEMENT
            return Difference(point, shown(expected), None)
        error = numbers.add(numbers.negate(expected), given)
        if not numbers.sign(error):
            return _Found.AGREEMENT
        right, wrong = shown(expected), shown(given)
        return Difference(point, right, f"off by {shown(error)}" if wrong == right else wrong)

    def _agrees_by_detour(self, point: Point, expected: Real) -> bool:
        """√(x - 1)/√(x + 1) has a real value below -1, though by way of complex ones."""
        try:
            value = evaluate(self.tree, point, self.budget)
        except UndefinedError:
            return False
        if not is_real(value):
            return False
        numbers = Precise(_FIRST_BITS)
        given = numbers.number(value) if is_exact(value) else value._mpf_
        return not numbers.sign(numbers.add(expected, numbers.negate(given)))


def described(point: Point) -> str:
    return ", ".join(f"{name} = {_decimal(point, name)}" for name in sorted(point))


def _decimal(point: Point, name: str) -> str:
    value = point[name]
    return format(Context(prec=99).divide(Decimal(value.numerator), value.denominator), "f")
