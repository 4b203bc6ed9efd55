"""Do the graph's numbers, units and target come from the text?"""

import re
from bisect import bisect_right

from core.model.errors import Span
from core.model.graph import MathProblemGraph, Quantity
from core.model.proof import Proof, support
from core.units import Unit, Units
from core.verifier.fault import FaultError
from core.verifier.numbers import numbers_in, value_of

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[$€¥₹¢%°]")
_UNIT_AFTER = re.compile(r"[\s-]*(?:(?:more|fewer|less)\s+)?([\w$¢%°-]+)(?:\s+([\w-]+))?")
_SIGN_BEFORE = re.compile(r"([$€¥₹])\s*$")
_HOW_MANY = re.compile(r"how\s+many(?=\s)", re.IGNORECASE)
_INSIDE_NUMBER = re.compile(r"\d\d|\d[.,/]\d")


def check_grounding(proof: Proof, units: Units) -> None:
    graph = proof.graph
    stated = []
    for quantity in graph.quantities:
        if quantity.assumption and quantity.value not in (0, 1):
            raise FaultError(f"{quantity.label} is assumed, but is neither none nor one")
        if quantity.value is not None and not quantity.assumption:
            _check_stated(quantity, graph.text, units)
            stated.append(quantity)
    _check_coverage(graph, sorted({*(quantity.span for quantity in stated), *graph.labels}))
    used = support(graph, proof.steps)
    unused = {q.span for q in stated} - {q.span for q in stated if q.id in used}
    if sorted(unused) != list(proof.irrelevant):
        raise FaultError("the numbers listed as irrelevant are not those that go unused")
    _check_target(graph, units)


def _check_stated(quantity: Quantity, text: str, units: Units) -> None:
    start, end = quantity.span
    cut = _INSIDE_NUMBER.match(text, end - 1) or any(
        (match := _INSIDE_NUMBER.match(text, max(start - back, 0))) and match.end() == start + 1
        for back in (1, 2)
    )
    if cut or value_of(text[start:end]) != quantity.value:
        raise FaultError(f"the text says {text[start:end]!r}, not {quantity.value}")
    sign = _SIGN_BEFORE.search(text, max(start - 4, 0), start)
    written = units.by_word[sign[1]] if sign else _unit_after(text, end, units)
    if written and units.by_word.get(quantity.unit.partition(" per ")[0]) != written:
        raise FaultError(f"the text gives {text[start:end]} in {written.plural}")


def _unit_after(text: str, position: int, units: Units) -> Unit | None:
    match = _UNIT_AFTER.match(text, position)
    if not match:
        return None
    first, second = match[1].lower(), (match[2] or "").lower()
    return units.by_word.get(f"{first} {second}") or units.by_word.get(first)


def _check_coverage(graph: MathProblemGraph, accounted: list[Span]) -> None:
    for number in numbers_in(graph.text):
        before = bisect_right(accounted, number.start, key=lambda span: span.start)
        if not any(span.holds(number) for span in accounted[max(before - 3, 0) : before]):
            raise FaultError(f"the number {number.of(graph.text)!r} is not accounted for")


def _check_target(graph: MathProblemGraph, units: Units) -> None:
    target = graph.quantities[graph.target]
    if target.span != graph.question or any(graph.target in op.inputs for op in graph.operations):
        raise FaultError("the target is not the quantity that the question asks for")
    if target.value is not None or graph.target != len(graph.quantities) - 1:
        raise FaultError("the target is not the graph's last, unknown quantity")
    name = target.unit.partition(" per ")[0]
    asked = _HOW_MANY.search(graph.text, *graph.question)
    written = _unit_after(graph.text, asked.end(), units) if asked else None
    if written and written != units.by_word.get(name):
        raise FaultError(f"the question asks for {written.plural}")
    if name and name not in units.by_word:
        words = set(_WORD.findall(graph.text.lower()))
        if name not in words and name not in map(units.plural, words):
            raise FaultError(f"the text does not speak of {name}")
