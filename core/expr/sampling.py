"""Chooses the points at which formulas are compared. They are the same on every run.

A formula can begin, end or change only at an edge: a zero of something under a root, a logarithm,
a bar or a stroke. Newton's method finds the edges, and points are taken between each two. That
reaches a domain however narrow. A ladder of powers of ten reaches a corner too far out for that.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise

from core.common.budget import Budget
from core.expr.dual import Floats, estimate, rough_value
from core.expr.evaluate import Point
from core.expr.tape import Operation, Tape

# Values of the variable with no pattern, of both signs. Those nearest to 1 come first.
_GRID = tuple(
    Fraction(value, 10_000)
    for value in (
        7_129, -13_717, 23_431, -4_363, 12_847, 3_019, -27_611, 6_053, 46_273, -8_231, 14_519,
        877, -1_109, 25_183, -59_341, 89_017, -173_149, 314_807,
    )
)  # fmt: skip
_SHARES = (0.381, 0.707, 0.137, 0.911, 0.563, 0.259, 0.823, 0.047)  # of the way between edges
_STARTS = (0.73, -1.21, 3.9, -6.3, 0.013, 170.0, -230.0)  # of Newton's method
_SCALES = (1, 3, 1, 2, Fraction(1, 4), 3, 10, 1, Fraction(1, 50), 300, 10**6)  # of the constants
# The centre and the scale of stretches where e^(1000x) and x^10000 are of moderate size.
_CLOSE_UPS = ((0, 100), (1, 10_000), (0, 100_000))
# Sizes ever further from 1. To a float, the last is infinite.
_LADDER = tuple(
    _GRID[0] * Fraction(10) ** power
    for power in (1, -1, 2, -2, 3, -3, 4, 6, -6, 9, 15, -15, 30, -30, 100, -100, 300, 1_000)
)
_EDGED = frozenset({"power", "ln", "abs", "sign"})  # each has an edge where its operand is zero
_KEEP_ZEROS = frozenset({"whole_power", "power", "abs", "negate"})
_DISCRETE = frozenset({"floor", "factorial", "double_factorial", "binomial", "gcd", "lcm"})
_BRANCHING = _EDGED | _DISCRETE | {"atan"}
_COUNTERS = frozenset("nmkN")  # letters that stand for whole numbers beside a floor or a ceiling
_WHOLE_POINTS = 24
_NEWTON_STEPS = 90
_MOST_EDGES = 40
_USUAL_EFFORT, _GREAT_EFFORT = 15_000, 60_000  # operations, in one search for edges


def can_branch(tape: Tape) -> bool:
    """Say whether a formula that equals this in one region might fail to in another."""
    return any(operation.name in _BRANCHING for operation in _varying(tape).values())


@dataclass(frozen=True)
class Sampler:
    """The points for one comparison.

    Args:
        tapes: The formulas. The last is the one in question, and the others say what is expected.
        variable: The letter that gets the most varied values.
        signed: Whether the other letters may be negative from the start.
        budget: Pays for the search.
    """

    tapes: Sequence[Tape]
    variable: str
    signed: bool
    budget: Budget

    @cached_property
    def can_branch(self) -> bool:
        """Whether agreement at a few points may fail to speak for all."""
        return any(map(can_branch, self.tapes))

    def grid(self) -> Iterator[Point]:
        """Yield the points that serve most formulas, and whole numbers for n! and (-1)^n."""
        for x, others in zip(_GRID, self._others(self.signed), strict=False):
            yield self._point(others, self.variable, x)
        if self._needs_whole_numbers:
            names, random = [self.variable, *self._letters], _draws()
            for least in range(1, _WHOLE_POINTS + 1):  # each letter is the least in its turn
                point = {name: Fraction(least + next(random) % 9) for name in names}
                yield point | {names[least % len(names)]: Fraction(least)}

    def branches(self) -> Iterator[Point]:
        """Yield a point between each two edges, and one round each far corner."""
        starts = [*islice(self._others(self.signed), 2 if self._letters else 1)]
        for others in starts:
            yield from self._between(others, _SHARES[:1], _USUAL_EFFORT)
        if self._corners or self._is_stepped:
            yield from self._ladder(starts[0] | {self.variable: _GRID[0]})

    def search(self) -> Iterator[Point]:
        """Yield many more points, for a domain that the grid has missed."""
        for signed in (False, True) if self._letters else (True,):
            for others in islice(self._others(signed), len(_SCALES) if self._letters else 1):
                yield from self._between(others, _SHARES[1:], _GREAT_EFFORT)
                for centre, scale in _CLOSE_UPS:
                    for x in _GRID[:8]:
                        yield self._point(others, self.variable, centre + x / scale)

    def is_round_a_corner(self, point: Point, others: Sequence[Point]) -> bool:
        """Say whether a corner that only the last formula has parts a point from the others."""
        return any(
            self._sign(corner, point) not in {None, *(self._sign(corner, p) for p in others)}
            for corner in self._own_corners(others[0])
        )

    def hides_a_corner(self, points: Sequence[Point]) -> bool:
        """Say whether the last formula has a corner that floats cannot place, as |x - 10^400|."""
        corners = self._own_corners(points[0])
        return any(all(self._sign(corner, p) is None for p in points) for corner in corners)

    def _point(self, others: Point, name: str, value: Fraction) -> Point:
        point = {**others, name: value}
        for counter in _COUNTERS.intersection(point) if self._is_stepped else ():
            point[counter] = Fraction(math.ceil(abs(point[counter])))
        return point

    @cached_property
    def _letters(self) -> list[str]:
        """The letters other than the variable."""
        letters = {step.detail for tape in self.tapes for step in tape if step.name == "letter"}
        return sorted(letters - {self.variable})

    @cached_property
    def _is_stepped(self) -> bool:
        return any(step.name == "floor" for tape in self.tapes for step in tape)

    @property
    def _needs_whole_numbers(self) -> bool:
        """Whether a formula may have values only at whole numbers."""
        return any(
            step.name in _DISCRETE
            or (step.name == "power" and step.second in varying and _is_negative(tape[step.first]))
            for tape in self.tapes
            for varying in [_varying(tape)]
            for step in varying.values()
        )

    @cached_property
    def _guards(self) -> list[Tape]:
        """The tapes whose zeros are edges, with the shortest first."""
        guards = dict.fromkeys(guard for tape in self.tapes for guard in self._guards_of(tape))
        varying = (g for g in guards if any(step.detail == self.variable for step in g))
        return sorted(varying, key=len)

    @cached_property
    def _corners(self) -> list[Tape]:
        return [*dict.fromkeys(c for tape in self.tapes for c in self._corners_of(tape))]

    def _own_corners(self, point: Point) -> list[Tape]:
        """Return the last formula's corners at which no other has an edge.

        The u of arcsec u is the u of the |u| in its derivative, if the two agree at a point.
        """
        corners = self._corners_of(self.tapes[-1])
        guards = (guard for tape in self.tapes[:-1] if corners for guard in self._guards_of(tape))
        known = [abs(self._value(guard, point)) for guard in guards]
        sizes = ((corner, abs(self._value(corner, point))) for corner in corners)
        return [c for c, size in sizes if not any(math.isclose(size, other) for other in known)]

    def _guards_of(self, tape: Tape) -> list[Tape]:
        places = {step.first for step in tape if step.name in _EDGED}
        places |= {step.second for step in tape if step.name == "divide"}
        return self._tapes_for(tape, places)

    def _corners_of(self, tape: Tape) -> list[Tape]:
        """Return the tape of each u that has a corner where it is zero, as in |u| and √(u²)."""
        places = {
            step.first
            for step in _varying(tape).values()
            if step.name in ("abs", "sign")
            or (step.name == "power" and tape[step.first].name == "whole_power")
        }
        return self._tapes_for(tape, places)

    def _tapes_for(self, tape: Tape, places: set[int]) -> list[Tape]:
        """Return, for each place, a tape for floats that has the same zeros."""
        found = []
        for place in sorted(places)[: 2 * _MOST_EDGES]:
            while tape[place].name in _KEEP_ZEROS:
                place = tape[place].first
            if tape[place].name not in ("number", "exp"):
                self.budget.spend(place // 4)
                found.append(_leading_to(tape, place))
        return [guard for guard in found if Floats.can_run(guard)]

    def _value(self, guard: Tape, point: Point) -> float:
        self.budget.spend(len(guard))
        return rough_value(guard, {name: _float(value) for name, value in point.items()})

    def _sign(self, guard: Tape, point: Point) -> int | None:
        value = self._value(guard, point)
        return 1 if value > 0 else -1 if value < 0 else None

    def _others(self, signed: bool) -> Iterator[dict[str, Fraction]]:
        """Yield values for the letters other than the variable, at many scales."""
        names, random = self._letters, _draws()
        for scale in _SCALES * 2:
            self.budget.spend(12 * len(names))
            yield {
                name: Fraction(draw % 450 * 2 + 101, -1000 if signed and draw >> 12 & 1 else 1000)
                * scale
                for name, draw in zip(names, random, strict=False)
            }

    def _between(self, others: Point, shares: Sequence[float], effort: int) -> Iterator[Point]:
        """Yield a point at each share of the way between each two edges, and beyond the last."""
        search = _EdgeSearch(self.variable, others, effort)
        edges = search.of(self._guards) or [0.0]
        self.budget.spend(effort - search.effort + 20 * search.trials)
        low, high = edges[0], edges[-1]
        bounds = [low - max(abs(low), 3), *edges, high + max(abs(high), 3)]
        for share in shares:
            for left, right in pairwise(bounds):
                self.budget.spend(60)
                unit = Fraction(10) ** (math.floor(math.log10(right - left)) - 3)
                x = round(Fraction(left + share * (right - left)) / unit) | 1
                yield self._point(others, self.variable, x * unit)

    def _ladder(self, start: Point) -> Iterator[Point]:
        """Move each letter ever further, and yield where a corner is first on another side.

        A floor has corners everywhere, so with one every rung is yielded.
        """
        seen = {(at, self._sign(corner, start)) for at, corner in enumerate(self._corners)}
        for name in start:
            signs = (1, -1) if self.signed or name == self.variable else (1,)
            for value in (sign * rung for rung in _LADDER for sign in signs):
                point = self._point(start, name, value)
                sides = {(at, self._sign(corner, point)) for at, corner in enumerate(self._corners)}
                if self._is_stepped or any(side is not None for _, side in sides - seen):
                    seen |= sides
                    yield point


class _EdgeSearch:
    """One search by Newton's method, with floats. It gives only a hint of where to look."""

    def __init__(self, variable: str, others: Point, effort: int) -> None:
        self.variable, self.effort, self.trials = variable, effort, 0
        self.place = {name: float(value) for name, value in others.items()}

    def of(self, guards: Sequence[Tape]) -> list[float]:
        """Return the zeros of the guards that are found within the effort allowed."""
        edges: list[float] = []
        for guard in guards:
            # An inner guard comes first, and an outer one may have a value only beside its edges.
            beside = [e + side * (abs(e) + 1) for e in edges[-4:] for side in (1e-4, -1e-4)]
            for start in (*_STARTS, *beside):
                if self.effort < 0 or len(edges) == _MOST_EDGES:
                    return sorted(edges)
                zero = self._zero(guard, start)
                if zero is not None and all(_are_apart(zero, edge) for edge in edges):
                    edges.append(zero)
        return sorted(edges)

    def _zero(self, guard: Tape, x: float) -> float | None:
        """Follow Newton's method from x to a zero, shortening any step that does not help."""
        here = self._step(guard, x)
        if here is None:
            return None
        size, step = here
        setbacks = 0
        for _ in range(_NEWTON_STEPS):
            if abs(step) <= 1e-13 * abs(x) or abs(step) < 1e-30:
                return x if abs(x) > 1e-20 else 0.0
            there = self._step(guard, x - step)
            if there is not None and there[0] < size:
                x, (size, step) = x - step, there
            elif (setbacks := setbacks + 1) > 12:
                break
            else:
                step /= 4
        # Beside a double zero, floats give out before the steps do.
        return x if here[0] * 1e-12 > size and abs(step) < 1e-6 * (abs(x) + 1) else None

    def _step(self, guard: Tape, x: float) -> tuple[float, float] | None:
        """Return how far the guard is from zero at x, and Newton's step from there."""
        self.effort -= len(guard)
        self.trials += 1
        self.place[self.variable] = x
        value, slope = estimate(guard, self.place, self.variable) or (math.nan, 0.0)
        if value and not slope:
            return None
        step = value and value / slope
        return (abs(value), step) if abs(x - step) < 1e30 else None


def _varying(tape: Tape) -> dict[int, Operation]:
    """Return the operations whose values depend on a letter, by their places."""
    found: dict[int, Operation] = {}
    for place, step in enumerate(tape):
        if step.name == "letter" or step.first in found or step.second in found:
            found[place] = step
    return found


def _is_negative(step: Operation) -> bool:
    return step.name == "negate" or (step.name == "number" and step.detail < 0)


def _draws() -> Iterator[int]:
    """Yield pseudo-random numbers from Lehmer's generator, with a fixed seed."""
    state = 20_011
    while True:
        state = state * 48_271 % 2_147_483_647
        yield state


def _leading_to(tape: Tape, last: int) -> Tape:
    """Return just the operations that the one at `last` rests on, with floats for numbers."""
    needed = {last}
    for place in range(last, -1, -1):
        if place in needed:
            needed |= {tape[place].first, tape[place].second}
    kept = sorted(needed - {-1})
    moved = {old: new for new, old in enumerate(kept)} | {-1: -1}
    return tuple(
        Operation(name, moved[first], moved[second], _float(detail) if name == "number" else detail)
        for name, first, second, detail in (tape[place] for place in kept)
    )


def _float(value: Fraction) -> float:
    return float(value) if abs(value) < 1e300 else math.inf if value > 0 else -math.inf


def _are_apart(first: float, second: float) -> bool:
    return abs(first - second) > 1e-11 * abs(first)
