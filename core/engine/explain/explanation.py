"""The steps on which an answer rests, the reading of the text, and the assumptions made."""

from dataclasses import dataclass
from typing import Any

from core.engine.explain.amounts import written
from core.engine.model.graph import Operation
from core.engine.model.graph import OperationKind as Op
from core.engine.model.proof import Proof, Step, support
from core.engine.units import Units

_PRODUCTS = (Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE)
_FUNCTIONS = {
    Op.DIVIDE_DOWN: "{0} ÷ {1}, rounded down",
    Op.DIVIDE_UP: "{0} ÷ {1}, rounded up",
    Op.REMAINDER: "the remainder of {0} ÷ {1}",
    Op.DISTANCE: "the difference between {0} and {1}",
}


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
    used = support(proof.graph, proof.steps)
    cited = {p.operation for step in proof.steps if step.quantity in used for p in step.premises}
    return [proof.graph.operations[number] for number in sorted(cited)]


def explain(proof: Proof, units: Units) -> Explanation:
    graph = proof.graph
    used = support(graph, proof.steps)
    values = {q.id: q.value for q in graph.quantities} | {s.quantity: s.value for s in proof.steps}
    shown = {
        number: written(value, graph.quantities[number].unit, graph.text, units)
        for number, value in values.items()
        if value is not None
    }
    lines = [_line(proof, step, shown) for step in proof.steps if step.quantity in used]
    assumed = [
        graph.quantities[number].assumption for number in sorted(used) if values[number] == 0
    ]
    assumed += [operation.assumption for operation in operations_used(proof)]
    return Explanation(
        answer=shown[graph.target],
        steps=tuple(filter(None, lines)) or (f"the text states it: {shown[graph.target]}",),
        reading=tuple((reading.span.of(graph.text), reading.meaning) for reading in graph.readings),
        assumptions=tuple(filter(None, dict.fromkeys((*graph.assumptions, *assumed)))),
        unused=tuple(span.of(graph.text) for span in proof.irrelevant),
    )


def _line(proof: Proof, step: Step, shown: dict[int, str]) -> str:
    graph = proof.graph
    label, result = graph.quantities[step.quantity].label, shown[step.quantity]
    premise = step.premises[0]
    operation = graph.operations[premise.operation]
    members = operation.members(premise.equation)
    others = [shown.get(number) for number in members if number != step.quantity]
    if len(step.premises) > 1 or None in others or len(others) != len(members) - 1:
        spans = dict.fromkeys(graph.operations[p.operation].span for p in step.premises)
        sources = " and ".join(f'"{span.of(graph.text)}"' for span in spans)
        return f"{label}: {result}, the only value that fits {sources}"
    if operation.kind is Op.EQUAL:
        same = str(others[0]).split()[0] == result.split()[0]
        return "" if same else f"{label}: {others[0]} = {result}"
    subtracts = operation.kind is Op.SUBTRACT or (
        operation.kind is Op.TRANSFER and not premise.equation
    )
    working = _working(
        operation.kind, subtracts, members.index(step.quantity), [str(o) for o in others]
    )
    return f"{label}: {working} = {result}"


def _working(kind: Op, subtracts: bool, position: int, others: list[str]) -> str:
    """Write a relation as it is solved for the member at `position`."""
    forward = position == len(others)
    if kind in _FUNCTIONS:
        return _FUNCTIONS[kind].format(*others)
    if kind is Op.SQUARE:
        return f"{others[0]} × {others[0]}" if forward else f"the square root of {others[0]}"
    if subtracts or kind is Op.DIVIDE:
        undo, do = (" + ", " − ") if subtracts else (" × ", " ÷ ")
        return undo.join(reversed(others)) if position == 0 else do.join(others)
    do, undo = (" × ", " ÷ ") if kind in _PRODUCTS else (" + ", " − ")
    return do.join(others) if forward else undo.join([others[-1], *others[:-1]])
