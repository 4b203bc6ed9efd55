"""Decides whether a refusal is the story's fault or ours. In any doubt, it is ours."""

from itertools import islice

from core.auditing.experiments import Flaw, smallest_conflict
from core.auditing.gaps import gap
from core.auditing.impossibility import impossibility
from core.auditing.plainness import is_plain
from core.engine.interpret.interpreter import Interpretation
from core.engine.model.graph import OperationKind as Op
from core.engine.parse.grammar import Grammar
from core.engine.pipeline import OUR_FAULTS, interpretations
from core.model import limits
from core.model.canonical import printable
from core.model.errors import Code, Refusal, RefusalError

_OF_THE_STORY = (Code.IMPOSSIBLE, Code.CONTRADICTORY, Code.UNDERDETERMINED, Code.UNDEFINED_ENTITY)


def find_flaw(text: str, refusal: Refusal, grammar: Grammar) -> Flaw | None:
    """Return the flaw of a refused problem, if every reading of it shows one."""
    if refusal.code not in _OF_THE_STORY or len(text) > limits.AUDITED_CHARACTERS:
        return None
    try:
        readings = list(
            islice(interpretations(printable(text), grammar), limits.AUDITED_READINGS + 1)
        )
        if len(readings) > limits.AUDITED_READINGS:
            return None
        first = _flaw(readings[0])
        return first if first and all(map(_flaw, readings[1:])) else None
    except (RefusalError, *OUR_FAULTS):
        return None  # it has no graph, so it was not understood


def _flaw(reading: Interpretation) -> Flaw | None:
    if not is_plain(reading):
        return None
    graph, units = reading.graph, reading.story.lexicon.units
    # "How many more...?" presumes an order, but the story is not at fault if that is wrong.
    told = [
        operation
        for operation in graph.operations
        if not (operation.kind is Op.COMPARE_ADDITIVE and graph.question.holds(operation.span))
    ]
    conflict = smallest_conflict(graph, told, units)
    return impossibility(reading, conflict) if conflict else gap(reading)
