"""Compares two real functions at sample points, wherever a third is differentiable."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from decimal import Context, Decimal
from enum import Enum, auto
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from core.common.limits import WORKING_BITS
from core.derivatives.dual import slope_of
from core.derivatives.points import Sampler, can_branch
from core.derivatives.reading import Function
from core.expr.arithmetic import FIRST_BITS, Arithmetic, Value, is_real
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError
from core.expr.evaluate import OPERATION_STEPS, Point
from core.expr.tape import Tape, record, run
from core.expr.tree import Node

_POINTS_TO_CHECK, _POINTS_TO_GRADE = 3, 6
_CHEAP_BITS = 1_500  # points that need more are put off while others may yet be found
_DOUBT_BITS = 4_000  # and so are seeming differences that need more than this
_FIRST_SEARCH = 100  # points that are tried before any that was put off
_SHORT_TAPES = 64  # operations, which are few enough to run at any precision


class Difference(NamedTuple):
    """A point at which two functions differ, and their values there as text."""

    point: Point
    expected: str
    given: str | None  # None if it has no real value there


class NoDomainError(UndecidedError):
    """Too few points were found at which to compare."""


class _Outcome(Enum):
    AGREEMENT = auto()
    OUTSIDE_DOMAIN = auto()
    TOO_COARSE = auto()  # nothing was found amiss, but it would take more bits to be sure
    IN_DOUBT = auto()  # they seem to differ, but it would take many more bits to be sure


class Comparison:
    """One comparison, to be made once by `check`, `grade` or `holds`.

    Args:
        function: Gives the variable, the domain and the budget.
        given: The expression in question.
        expected: What it should equal; by default, the function's slope.
    """

    def __init__(self, function: Function, given: Node, expected: Node | None = None) -> None:
        self.variable, self.budget = function.variable, function.budget
        self.function, self.given = function.tape, record(given)
        self.expected = None if expected is None else record(expected)
        self.tapes = [tape for tape in (self.function, self.given, self.expected) if tape]
        self.budget.spend(2 * OPERATION_STEPS * sum(map(len, self.tapes)))
        # Each point is kept under its values, so one that is met twice counts once.
        self._points: dict[_Outcome, dict[Hashable, Point]] = {kind: {} for kind in _Outcome}
        self._gaps: list[Difference] = []  # where only `given` lacks a value
        self._stops_at_gap = False

    def check(self) -> Difference | None:
        """Compare at a few points, with constants of both signs."""
        sampler = Sampler(self.tapes, self.variable, True, self.budget)
        return (
            self._visit(sampler.grid(), _POINTS_TO_CHECK)
            or self._search(sampler, _POINTS_TO_CHECK)
            or next(iter(self._gaps), None)
        )

    def grade(self) -> Difference | None:
        """Compare on every branch. Raise UndecidedError if `given` lacks a value on just some.

        If a function can branch, its constants are positive, as the a of arcsin(x/a) is in books.
        """
        sampler = Sampler(self.tapes, self.variable, not can_branch(self.function), self.budget)
        if any(map(can_branch, self.tapes)):
            found = self._visit(sampler.grid()) or self._visit(sampler.branches())
        else:
            found = self._visit(sampler.grid(), _POINTS_TO_GRADE)
        found = found or self._search(sampler, _POINTS_TO_GRADE)
        if found is None and self._gaps:
            where = described(self._gaps[0].point)
            raise UndecidedError(f"it is right where it has a real value, but has none at {where}")
        return found

    def holds(self) -> bool:
        """Say whether `grade` would find the two equal, and stop as soon as it would not."""
        self._stops_at_gap = True
        with suppress(UndecidedError):
            return self.grade() is None
        return False

    @property
    def _agreed(self) -> int:
        return len(self._points[_Outcome.AGREEMENT])

    @property
    def _put_off(self) -> list[Point]:
        return [*self._points[_Outcome.TOO_COARSE].values()]

    def _search(self, sampler: Sampler, enough: int) -> Difference | None:
        """Go on until enough points agree, preferring those at which few bits will do.

        With 10^300 as a factor there are none, so short formulas get all the bits early on.
        """
        further = sampler.search()
        is_short = sum(map(len, self.tapes)) < _SHORT_TAPES
        found = (
            self._visit(self._put_off, enough, _CHEAP_BITS)
            or self._visit(islice(further, _FIRST_SEARCH), enough, _CHEAP_BITS)
            or self._visit(self._put_off if is_short else (), enough, WORKING_BITS)
            or self._visit(further, enough, _CHEAP_BITS)
            or self._visit(self._put_off, enough, WORKING_BITS)
            or self._visit([*self._points[_Outcome.IN_DOUBT].values()], None, WORKING_BITS)
        )
        if found or self._agreed >= enough:
            return found
        if len(self._gaps) >= enough and not self._agreed:
            return self._gaps[0]
        if self._put_off or self._points[_Outcome.IN_DOUBT]:
            raise TooLargeError(f"it takes more than {WORKING_BITS:,} bits of precision")
        raise NoDomainError(
            "too few real points were found at which the function is differentiable"
        )

    def _visit(
        self, points: Iterable[Point], enough: int | None = None, most_bits: int = FIRST_BITS
    ) -> Difference | None:
        """Compare at each point until the values differ, or enough points have agreed."""
        remaining = iter(points)
        while (enough is None or self._agreed < enough) and (point := next(remaining, None)):
            found = self._settle(point, most_bits)
            if isinstance(found, _Outcome):
                self._points[found][tuple(map(Fraction.as_integer_ratio, point.values()))] = point
            elif found.given is None and not self._stops_at_gap:
                self._gaps.append(found)
            else:
                return found
        return None

    def _settle(self, point: Point, most_bits: int) -> _Outcome | Difference:
        """Raise the precision until it suffices. A difference must also outlast a doubling."""
        bits, differed = FIRST_BITS, False
        while True:
            numbers = Arithmetic(bits, self.budget, real=True)
            try:
                found = self._compare(point, numbers)
            except TooLargeError:
                self.budget.spend(0)  # one point may be out of reach, but not the whole budget
                return _Outcome.TOO_COARSE
            differs = isinstance(found, Difference)
            if numbers.needed <= bits and (differed or not differs):
                return found
            bits, differed = max(numbers.needed + 64, 2 * bits if differs else 0), differs
            if bits > max(most_bits, _DOUBT_BITS if differs else 0):
                return _Outcome.IN_DOUBT if differs else _Outcome.TOO_COARSE

    def _compare(self, point: Point, numbers: Arithmetic) -> _Outcome | Difference:
        """Compare at one point and one precision."""
        rounded = {name: numbers.inexact(value) for name, value in point.items()}  # for x^10000

        def values(tape: Tape) -> list[Value]:
            self.budget.spend(len(tape))
            return run(tape, rounded, numbers)

        try:
            expected = slope_of(self.function, values(self.function), self.variable, numbers)
            if self.expected:
                expected = values(self.expected)[-1]
        except UndefinedError:
            return _Outcome.OUTSIDE_DOMAIN
        try:
            given = values(self.given)[-1]
        except UndefinedError:
            # √(x - 1)/√(x + 1) has a real value below -1, though by way of complex ones.
            numbers.real = False
            with suppress(UndefinedError):
                given = values(self.given)[-1]
                if is_real(given) and not numbers.add(-expected, given):
                    return _Outcome.AGREEMENT
            return Difference(point, _shown(expected, numbers), None)
        if not (error := numbers.add(-expected, given)):
            return _Outcome.AGREEMENT
        right, wrong, off = (_shown(value, numbers) for value in (expected, given, error))
        return Difference(point, right, f"off by {off}" if wrong == right else wrong)


def _shown(value: Value, numbers: Arithmetic) -> str:
    """Write a value to ten digits."""
    short = numbers.mp.mpf(numbers.inexact(value), prec=64)  # Python prints no very long mantissa
    return str(numbers.mp.nstr(short, 10)).removesuffix(".0")


def described(point: Point) -> str:
    """Write a point in decimals.

    >>> described({"x": Fraction(1, 4), "a": Fraction(3)})
    'a = 3, x = 0.25'
    """
    divide = Context(prec=99).divide
    return ", ".join(
        f"{name} = {divide(Decimal(value.numerator), value.denominator):f}"
        for name, value in sorted(point.items())
    )
