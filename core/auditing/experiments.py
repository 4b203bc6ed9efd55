"""Questions put to a graph by changing it: what makes it fail, and what its answer hangs on."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from core.engine.model.graph import MathProblemGraph, Operation, Quantity
from core.engine.solver.search import Breach, UntrueError, forced_values
from core.engine.units import Units
from core.model.errors import Refusal, RefusalError

_MOST_TRIALS = 200


@dataclass(frozen=True)
class Conflict:
    """Relations that cannot all hold, though they can if any one is left out."""

    operations: tuple[Operation, ...]
    breach: Breach
    refusal: Refusal

    @property
    def quantities(self) -> frozenset[int]:
        return frozenset(q for operation in self.operations for q in operation.quantities)


@dataclass(frozen=True)
class Witness:
    """Values for the open amounts under which the whole story holds, and the answer then."""

    chosen: tuple[tuple[Quantity, Fraction], ...]
    answer: Fraction


def smallest_conflict(
    graph: MathProblemGraph, operations: Sequence[Operation], units: Units
) -> Conflict | None:
    if (fault := _fault(graph, operations, units)) is None:
        return None
    kept = list(operations)
    for operation in reversed(operations):
        fewer = [other for other in kept if other is not operation]
        if found := _fault(graph, fewer, units):
            kept, fault = fewer, found
    return Conflict(tuple(kept), fault.breach, fault.refusal)


def joined_to(quantity: int, operations: Iterable[Operation]) -> set[int]:
    """Return the quantities that some chain of these operations joins to one."""
    found, rest = {quantity}, list(operations)
    while touching := [op for op in rest if not found.isdisjoint(op.quantities)]:
        found.update(q for operation in touching for q in operation.quantities)
        rest = [operation for operation in rest if operation not in touching]
    return found


def two_answers(
    graph: MathProblemGraph, amounts: Sequence[Quantity], units: Units
) -> tuple[Witness, Witness] | None:
    """Find two ways to fill in the open amounts that settle the story and differ in the answer."""
    trials = islice(_trials(graph, amounts, (), _candidates(graph), units), _MOST_TRIALS)
    witnesses = filter(None, trials)
    first = next(witnesses, None)
    other = next((w for w in witnesses if first and w.answer != first.answer), None)
    return (first, other) if first and other else None


def _trials(
    graph: MathProblemGraph,
    amounts: Sequence[Quantity],
    chosen: tuple[tuple[Quantity, Fraction], ...],
    candidates: Sequence[Fraction],
    units: Units,
) -> Iterator[Witness | None]:
    """Yield once for each graph that is solved, so that the caller can bound the work."""
    values = {quantity.id: value for quantity, value in chosen}
    filled = tuple(replace(q, value=values.get(q.id, q.value)) for q in graph.quantities)
    try:
        known = forced_values(replace(graph, quantities=filled), units)
    except RefusalError:
        yield None
        return
    if (free := next((q for q in amounts if q.id not in known), None)) is None:
        is_settled = joined_to(graph.target, graph.operations) <= known.keys()
        yield Witness(chosen, known[graph.target]) if is_settled else None
        return
    yield None
    for value in candidates:
        yield from _trials(graph, amounts, (*chosen, (free, value)), candidates, units)


def _candidates(graph: MathProblemGraph) -> list[Fraction]:
    """Small values suit what is taken away, and large ones what it is taken from."""
    stated = [q.value for q in graph.quantities if q.value]
    step = math.lcm(10, *(value.denominator for value in stated))
    ample = step * (sum(map(abs, stated)) // step + 1)
    return [Fraction(value) for value in (2, 3, ample, 2 * ample, 60 * ample, 120 * ample)]


def _fault(
    graph: MathProblemGraph, operations: Sequence[Operation], units: Units
) -> UntrueError | None:
    renumbered = tuple(replace(operation, id=n) for n, operation in enumerate(operations))
    try:
        forced_values(replace(graph, operations=renumbered), units)
    except UntrueError as error:
        return error
    return None
