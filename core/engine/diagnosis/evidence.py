"""The evidence that a story is at fault, and the refusals that blame the engine instead."""

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from core.common import limits
from core.common.errors import Code, Refusal, RefusalError, Span
from core.engine.model.graph import MathProblemGraph, Quantity
from core.engine.solver.search import forced_values
from core.engine.units import Units

_FEWEST_TRIALS = 8  # enough for one gap in the longest story
_RUN = 12  # so many values in a row hold a multiple of every divisor that stories often use


class Witness(NamedTuple):
    """Values for the open amounts under which the whole story holds, and the answer then."""

    chosen: tuple[tuple[Quantity, Fraction], ...]
    answer: Fraction


@dataclass(frozen=True)
class Gap:
    """Two ways to complete a story that give different answers, in this unit."""

    witnesses: tuple[Witness, Witness]
    unit: str


@dataclass(frozen=True)
class Conflict:
    """The words that cannot all be true."""

    spans: tuple[Span, ...]
    is_uneven_share: bool = False  # its author may have meant a remainder to be left


class FlawError(RefusalError):
    """A refusal with evidence that no usual way of reading the story would mend it."""

    def __init__(self, refusal: Refusal, evidence: Gap | Conflict) -> None:
        super().__init__(refusal.code, refusal.message, refusal.span)
        self.evidence = evidence


def pointing_at(text: str, code: Code, message: str, first: Span, second: Span) -> RefusalError:
    """Return a refusal whose span is the first stretch of text, and whose rivals quote both."""
    rivals = tuple(f'"{span.of(text)}"' for span in (first, second)) if first != second else ()
    return RefusalError(code, message, first, rivals=rivals)


def two_answers(
    graph: MathProblemGraph, gaps: Sequence[Quantity], unknown: Set[int], units: Units
) -> Gap | None:
    """Search for values of the gaps that settle every unknown, and that differ in the answer."""
    candidates = _candidates(graph)

    def trials(chosen: tuple[tuple[Quantity, Fraction], ...]) -> Iterator[Witness | None]:
        """Yield once for each graph that is solved, so that the work can be bounded."""
        values = {quantity.id: value for quantity, value in chosen}
        filled = [replace(q, value=values[q.id]) if q.id in values else q for q in graph.quantities]
        try:
            known = forced_values(replace(graph, quantities=tuple(filled)), units)
        except RefusalError:
            yield None
            return
        if (free := next((gap for gap in gaps if gap.id not in known), None)) is None:
            if not unknown <= known.keys():
                raise _UnsettledError
            yield Witness(chosen, known[graph.target])
            return
        yield None
        for value in candidates:
            found = 0
            for witness in trials((*chosen, (free, value))):
                yield witness
                if (found := found + bool(witness)) == 2:
                    break  # the answer does not hang on the later gaps

    allowed = max(limits.WITNESS_STEPS // len(graph.quantities), _FEWEST_TRIALS)
    witnesses = filter(None, islice(trials(()), allowed))
    try:
        first = next(witnesses, None)
        other = next((w for w in witnesses if first and w.answer != first.answer), None)
    except _UnsettledError:
        return None
    return Gap((first, other), graph.quantities[graph.target].unit) if first and other else None


class _UnsettledError(Exception):
    """With every gap filled, some amount is still unknown. No other values would change that."""


def _candidates(graph: MathProblemGraph) -> list[Fraction]:
    """Return values to try: small ones for what is taken away, large for what it is taken from."""
    stated = [q.value for q in graph.quantities if q.value]
    step = math.lcm(10, *(value.denominator for value in stated))
    ample = step * (sum(map(abs, stated)) // step + 1)
    values = (2, 3, ample, 2 * ample, 60 * ample, 120 * ample, 1)
    runs = (*range(4, 2 * _RUN), *range(ample, ample + 2 * _RUN))
    return [Fraction(value) for value in dict.fromkeys((*values, *runs))]
