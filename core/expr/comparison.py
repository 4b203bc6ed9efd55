"""Tests whether two formulas are one function, by comparing their values at sample points.

A point counts only once it is settled: evaluated with so many bits that no difference could hide.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable
from enum import Enum, auto
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from core.common.limits import WORKING_BITS
from core.expr.arithmetic import FIRST_BITS, Arithmetic, Value
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError
from core.expr.evaluate import Point
from core.expr.sampling import Sampler

ENOUGH_POINTS = 6  # two different smooth formulas all but never agree at so many

_CHEAP_BITS = 1_500  # points that need more are put off while others may yet be found
_DOUBT_BITS = 4_000  # and so are seeming differences that need more than this
_FIRST_SEARCH = 100  # points that are tried before any that was put off
_SHORT_TAPES = 64  # operations, which are few enough to run at any precision
_SERIES = frozenset({"exp", "ln", "sin", "cos", "atan", "power"})  # the operations that are dear
_BRANCH_STEPS = 150_000  # about the most that is spent on settling one branch


class Difference(NamedTuple):
    """A point at which two functions differ, and their values there as text."""

    point: Point
    expected: str = ""
    given: str | None = ""  # None if it has no real value there


class NoDomainError(UndecidedError):
    """Too few points were found at which to compare."""


class Outcome(Enum):
    """What a point shows, if it shows no difference."""

    AGREEMENT = auto()
    OUTSIDE_DOMAIN = auto()
    TOO_COARSE = auto()  # nothing was found amiss, but it would take more bits to be sure
    IN_DOUBT = auto()  # they seem to differ, but it would take many more bits to be sure


class PointComparison(ABC):
    """One search for a point at which a given formula differs from what is expected.

    A subclass says how to evaluate and compare the two at one point.
    """

    real = True  # whether a complex value counts as no value
    no_domain = "there are too few points at which both are defined"

    def __init__(self, sampler: Sampler) -> None:
        self.sampler, self.budget = sampler, sampler.budget
        # Each point is kept under its values, so one that is met twice counts once.
        self._points: dict[Outcome, dict[Hashable, Point]] = defaultdict(dict)
        self._coarse = self._points[Outcome.TOO_COARSE]
        self._doubtful = self._points[Outcome.IN_DOUBT]

    @abstractmethod
    def expected_at(self, point: Point, numbers: Arithmetic) -> Value:
        """Return the expected value, or raise UndefinedError."""

    @abstractmethod
    def compare_at(self, point: Point, expected: Value, numbers: Arithmetic) -> Difference | None:
        """Compare the given formula with the expected value, or raise UndefinedError."""

    def counts(self, difference: Difference) -> bool:
        """Say whether a settled difference ends the search."""
        return True

    @property
    def agreed(self) -> list[Point]:
        """The points at which the two are known to agree."""
        return [*self._points[Outcome.AGREEMENT].values()]

    def at_some_points(self, enough: int) -> Difference | None:
        """Compare until enough points agree. Raise UndecidedError if there are too few."""
        return self._visit(self.sampler.grid(), enough) or self._search(enough)

    def on_every_branch(self) -> Difference | None:
        """Compare wherever a formula may change. Raise UndecidedError if that cannot be done."""
        if not self.sampler.can_branch:
            return self.at_some_points(ENOUGH_POINTS)
        if found := self._visit(self.sampler.grid()):
            return found
        branches = [*self.sampler.branches()]
        return self._visit(branches) or self._search(ENOUGH_POINTS) or self._revisit(branches)

    @property
    def _put_off(self) -> list[Point]:
        return [*self._coarse.values()]

    @property
    def _is_short(self) -> bool:
        return sum(map(len, self.sampler.tapes)) < _SHORT_TAPES

    def _search(self, enough: int) -> Difference | None:
        """Go on until enough points agree, preferring those at which few bits will do.

        With 10^300 as a factor there are none, so short formulas get all the bits early on.
        """
        if len(self.agreed) >= enough and not self._doubtful:
            return None
        further = self.sampler.search()
        found = (
            self._visit(self._put_off, enough, _CHEAP_BITS)
            or self._visit(islice(further, _FIRST_SEARCH), enough, _CHEAP_BITS)
            or self._visit(self._put_off if self._is_short else (), enough, WORKING_BITS)
            or self._visit(further, enough, _CHEAP_BITS)
            or self._visit(self._put_off, enough, WORKING_BITS)
            or self._visit([*self._doubtful.values()], None, WORKING_BITS)
        )
        if found or len(self.agreed) >= enough:
            return found
        if self._coarse or self._doubtful:
            raise _too_coarse()
        raise NoDomainError(self.no_domain)

    def _revisit(self, branches: list[Point]) -> Difference | None:
        """Settle the branches that were put off, since agreement elsewhere says nothing of them."""
        if self.sampler.hides_a_corner(self.agreed):
            raise _too_coarse()
        for point in (point for point in branches if _key(point) in self._coarse):
            is_excused = self._is_excused(point)
            if is_excused and not self._is_short:
                continue
            found = self._visit([point], None, self._affordable_bits())
            if _key(point) in self._doubtful:
                found, is_excused = self._visit([point], None, WORKING_BITS), False
            if found:
                return found
            if not is_excused and _key(point) in self._coarse | self._doubtful:
                raise _too_coarse()
        return None

    def _is_excused(self, point: Point) -> bool:
        """Say whether a point is dear through no fault of the given formula, as 30 is for e^e^x."""
        numbers, own_bits = Arithmetic(FIRST_BITS, self.budget, self.real), WORKING_BITS
        try:
            expected, own_bits = self.expected_at(point, numbers), numbers.needed
            self.compare_at(point, expected, numbers)
            is_as_dear = numbers.needed <= 4 * own_bits  # another form may square a value, or more
        except UndefinedError:
            return True
        except TooLargeError:
            self.budget.spend(0)
            is_as_dear = own_bits >= WORKING_BITS
        return is_as_dear and not self.sampler.is_round_a_corner(point, self.agreed)

    def _affordable_bits(self) -> int:
        """Invert what `Arithmetic` charges, which grows with the square of the precision."""
        names = [operation.name for tape in self.sampler.tapes for operation in tape]
        series = sum(name in _SERIES for name in names) + len(names) / 32
        return int(64 * math.sqrt(min(self.budget.left / 4, _BRANCH_STEPS) / series))

    def _visit(
        self, points: Iterable[Point], enough: int | None = None, most_bits: int = FIRST_BITS
    ) -> Difference | None:
        """Compare at each point until the values differ, or enough points have agreed."""
        remaining, agreed = iter(points), self._points[Outcome.AGREEMENT]
        while (enough is None or len(agreed) < enough) and (point := next(remaining, None)):
            found, key = self._settle(point, min(most_bits, WORKING_BITS)), _key(point)
            self._coarse.pop(key, None)
            self._doubtful.pop(key, None)
            if isinstance(found, Outcome):
                self._points[found][key] = point
            elif self.counts(found):
                return found
        return None

    def _settle(self, point: Point, most_bits: int) -> Outcome | Difference:
        """Raise the precision until it suffices. A difference must also outlast a doubling."""
        bits, differed = FIRST_BITS, False
        while True:
            numbers = Arithmetic(bits, self.budget, self.real)
            found: Outcome | Difference
            try:
                expected = self.expected_at(point, numbers)
                found = self.compare_at(point, expected, numbers) or Outcome.AGREEMENT
            except UndefinedError:
                found = Outcome.OUTSIDE_DOMAIN
            except TooLargeError:
                self.budget.spend(0)  # one point may be out of reach, but not the whole budget
                return Outcome.TOO_COARSE
            differs = isinstance(found, Difference)
            if numbers.is_exact or (numbers.needed <= bits and (differed or not differs)):
                return found
            bits, differed = max(numbers.needed + 64, 2 * bits if differs else 0), differs
            if bits > max(most_bits, _DOUBT_BITS if differs else 0):
                return Outcome.IN_DOUBT if differs else Outcome.TOO_COARSE


def _key(point: Point) -> Hashable:
    return frozenset(zip(point, map(Fraction.as_integer_ratio, point.values()), strict=True))


def _too_coarse() -> TooLargeError:
    return TooLargeError("it takes too many bits of precision to compare the two everywhere")
