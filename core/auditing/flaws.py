"""Finds the evidence for a refusal that blames the story."""

from dataclasses import dataclass

from core.auditing.experiments import Conflict, Witness, smallest_conflict, two_answers
from core.engine.explain.amounts import written
from core.engine.model.effort import Effort
from core.engine.model.graph import MathProblemGraph
from core.engine.parse.grammar import Grammar
from core.engine.pipeline import FAULTS_OF_THE_STORY
from core.engine.reading import readings
from core.engine.rules import derive
from core.engine.solver.search import Breach
from core.engine.units import Units
from core.model import limits
from core.model.canonical import printable
from core.model.errors import Refusal, RefusalError


@dataclass(frozen=True)
class Flaw:
    """What shows a story to be at fault."""

    evidence: tuple[str, ...]
    is_uneven_share: bool = False  # its author may have meant a remainder to be left


def find_flaw(text: str, refusal: Refusal, grammar: Grammar) -> Flaw | None:
    """Return the evidence for a refusal, if it blames the story and the evidence can be found."""
    if refusal.code not in FAULTS_OF_THE_STORY or len(text) > limits.AUDITED_CHARACTERS:
        return None
    effort, units = Effort(text), grammar.lexicon.units
    try:
        reading = next(iter(readings(printable(text), grammar, effort)))
    except RefusalError:
        return None
    graph = derive(reading.forms, grammar.rulebook, grammar.lexicon, effort).graph
    if conflict := smallest_conflict(graph, graph.operations, units):
        return Flaw((_quoted(graph, conflict),), conflict.breach is Breach.FRACTION)
    lacking = [q for q in graph.quantities if q.value is None and q.span == refusal.span]
    witnesses = two_answers(graph, lacking[:1], units)
    return Flaw(tuple(_worded(graph, w, units) for w in witnesses)) if witnesses else None


def _quoted(graph: MathProblemGraph, conflict: Conflict) -> str:
    spans = sorted({operation.span for operation in conflict.operations})
    return "this cannot be true: " + ", ".join(f'"{span.of(graph.text)}"' for span in spans)


def _worded(graph: MathProblemGraph, witness: Witness, units: Units) -> str:
    chosen = " and ".join(
        f"{quantity.label} = {written(value, quantity.unit, graph.text, units)}"
        for quantity, value in witness.chosen
    )
    answer = written(witness.answer, graph.quantities[graph.target].unit, graph.text, units)
    return f"with {chosen}, the story holds and the answer is {answer}"
