"""Chooses the points at which functions are compared.

A formula can begin, end or change only at an edge: a zero of something under a root, a logarithm,
a bar or a stroke. Newton's method finds the edges, and points are taken between each two. That
reaches a domain however narrow, and a branch however far out.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, pairwise

from core.common.budget import Budget
from core.derivatives.dual import estimate
from core.expr.evaluate import Point
from core.expr.samples import draws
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
_EDGED = frozenset({"power", "ln", "abs", "sign"})  # each has an edge where its operand is zero
_KEEP_ZEROS = frozenset({"whole_power", "power", "abs", "negate"})
_NEWTON_STEPS = 90
_MOST_EDGES = 40
_USUAL_EFFORT, _GREAT_EFFORT = 15_000, 60_000  # operations, in one search for edges


def can_branch(tape: Tape) -> bool:
    """Say whether a formula that equals this in one region might fail to in another."""
    return any(operation.name in _EDGED or operation.name == "atan" for operation in tape)


@dataclass(frozen=True)
class Sampler:
    """The points for one comparison. They are the same on every run."""

    tapes: Sequence[Tape]
    variable: str
    signed: bool  # whether constants may be negative from the start
    budget: Budget

    def grid(self) -> Iterator[Point]:
        """Yield the points that serve most functions."""
        for x, constants in zip(_GRID, self._constants(self.signed), strict=False):
            yield constants | {self.variable: x}

    def branches(self) -> Iterator[Point]:
        """Yield a point between each two edges."""
        for constants in islice(self._constants(self.signed), 2 if self._names else 1):
            yield from self._between(constants, _SHARES[:1], _USUAL_EFFORT)

    def search(self) -> Iterator[Point]:
        """Yield many more points, for a domain that the grid has missed."""
        for signed in (self.signed, True) if self._names else (True,):
            for constants in islice(self._constants(signed), len(_SCALES) if self._names else 1):
                yield from self._between(constants, _SHARES[1:], _GREAT_EFFORT)
                for centre, scale in _CLOSE_UPS:
                    yield from (constants | {self.variable: centre + x / scale} for x in _GRID[:8])

    @cached_property
    def _names(self) -> list[str]:
        letters = {step.detail for tape in self.tapes for step in tape if step.name == "letter"}
        return sorted(letters - {self.variable})

    @cached_property
    def _guards(self) -> list[Tape]:
        """The tapes whose zeros are edges."""
        guards: dict[Tape, None] = {}
        for tape in self.tapes:
            places = {step.first for step in tape if step.name in _EDGED}
            places |= {step.second for step in tape if step.name == "divide"}
            for place in sorted(places)[: 2 * _MOST_EDGES]:
                while tape[place].name in _KEEP_ZEROS:
                    place = tape[place].first
                if tape[place].name not in ("number", "exp"):
                    self.budget.spend(place // 4)
                    guards[_leading_to(tape, place)] = None
        varying = (g for g in guards if any(step.detail == self.variable for step in g))
        return sorted(varying, key=len)

    def _constants(self, signed: bool) -> Iterator[dict[str, Fraction]]:
        """Yield values for the letters other than the variable, at many scales."""
        names, random = self._names, draws()
        for scale in _SCALES * 2:
            self.budget.spend(12 * len(names))
            yield {
                name: Fraction(draw % 450 * 2 + 101, -1000 if signed and draw >> 12 & 1 else 1000)
                * scale
                for name, draw in zip(names, random, strict=False)
            }

    def _between(
        self, constants: dict[str, Fraction], shares: Sequence[float], effort: int
    ) -> Iterator[Point]:
        """Yield a point at each share of the way between each two edges, and beyond the last."""
        search = _EdgeSearch(self.variable, constants, effort)
        edges = search.of(self._guards) or [0.0]
        self.budget.spend(effort - search.effort + 20 * search.trials)
        low, high = edges[0], edges[-1]
        bounds = [low - max(abs(low), 3), *edges, high + max(abs(high), 3)]
        for share in shares:
            for left, right in pairwise(bounds):
                self.budget.spend(60)
                unit = Fraction(10) ** (math.floor(math.log10(right - left)) - 3)
                x = round(Fraction(left + share * (right - left)) / unit) | 1
                yield constants | {self.variable: x * unit}


class _EdgeSearch:
    """One search by Newton's method, with floats. It gives only a hint of where to look."""

    def __init__(self, variable: str, constants: dict[str, Fraction], effort: int) -> None:
        self.variable, self.effort, self.trials = variable, effort, 0
        self.place = {name: float(value) for name, value in constants.items()}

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
    return float(value) if abs(value) < 1e300 else math.inf


def _are_apart(first: float, second: float) -> bool:
    return abs(first - second) > 1e-11 * abs(first)
