"""The steps on which an answer rests, the reading of the text, and the assumptions made."""

from dataclasses import dataclass
from typing import Any

from core.engine.explain.amounts import Amounts
from core.engine.explain.steps import Steps
from core.engine.model.graph import Operation
from core.engine.model.grounds import Grounds, Question
from core.engine.model.proof import Proof, support
from core.engine.model.rule import read_rule
from core.engine.units import Units
from core.engine.wording import read_back


@dataclass(frozen=True)
class Explanation:
    answer: str
    steps: tuple[str, ...]
    reading: tuple[tuple[str, str], ...]  # words of the text, and what they were taken to mean
    assumptions: tuple[str, ...]
    unused: tuple[str, ...]  # numbers of the text on which the answer does not rest

    def to_json(self) -> dict[str, Any]:
        return {
            "display": self.answer,
            "steps": list(self.steps),
            "reading": [{"text": text, "meaning": meaning} for text, meaning in self.reading],
            "assumptions": list(self.assumptions),
            "unused": list(self.unused),
        }


def operations_used(proof: Proof) -> list[Operation]:
    """Return the operations on which the answer rests."""
    used = support(proof.graph, proof.steps)
    cited = {p.operation for step in proof.steps if step.quantity in used for p in step.premises}
    return [proof.graph.operations[number] for number in sorted(cited)]


def explain(proof: Proof, units: Units) -> Explanation:
    """Put a proof into words. One without grounds carries its own reading and assumptions."""
    graph, grounds, amounts = proof.graph, proof.grounds, Amounts(proof, units)
    answer, operations = amounts.of(graph.target), operations_used(proof)
    readings = read_back(grounds.forms, units) if grounds else graph.readings
    assumed = [
        *graph.assumptions,
        *(graph.quantities[n].assumption for n in sorted(amounts.used) if amounts.values[n] == 0),
        *(operation.assumption for operation in operations),
    ]
    if grounds:
        assumed = _conventions(grounds, {operation.id for operation in operations})
    return Explanation(
        answer=answer,
        steps=tuple(Steps(proof, amounts).lines()) or (f"the text states it: {answer}",),
        reading=tuple((reading.span.of(graph.text), reading.meaning) for reading in readings),
        assumptions=tuple(filter(None, dict.fromkeys(assumed))),
        unused=tuple(span.of(graph.text) for span in proof.irrelevant),
    )


def _conventions(grounds: Grounds, operations: set[int]) -> list[str]:
    """Return what the reader assumed, and what the rules and totals behind the answer did."""
    uses = [use for use in grounds.uses if not operations.isdisjoint(use.operations)]
    rules = {rule.name: rule for rule in map(read_rule, grounds.rules)}
    totalled = {use.facts[0] for use in uses}
    names = [
        *grounds.forms.assumptions,
        *(
            name
            for judgement in grounds.judgements
            if judgement.lot in totalled and judgement.question is not Question.RATE
            for name in judgement.assumptions
        ),
        *(rules[use.rule].assumption for use in uses),
        *(rules[view.rule].assumption for view in grounds.views if view.rule in rules),
    ]
    return [grounds.entries.conventions.get(name, "") for name in names]
