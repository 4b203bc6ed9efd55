"""Checks one question of a chain: its proof, its numbers and the earlier answers that it cites."""

import re

from core.common.errors import Span
from core.engine.model.graph import Quantity
from core.engine.model.proof import Earlier, Link, ProofError, support
from core.engine.units import Units
from core.engine.verifier.arithmetic import check_derivation, check_shape
from core.engine.verifier.chain_numbers import names_unit, numbers_in, plain, value_in

_BACKWARDS = re.compile(r"\b(back|ago|earlier|hace|atras|antes|plus|vor|zuvor|oben|fa|prima)\b")
_LANGUAGE = re.compile(
    r"\b(?:(?P<en>engl|ingl|angl)|(?P<es>span|espan|espagn|spagn)|(?P<fr>fr[ae]n[cz])"
    r"|(?P<de>german|all?eman|deutsch|tedesc)|(?P<it>italia|italie))"
)
_MIDWAY = re.compile(r"(?<=[^\W\d])[^\W\d]|(?<=\d)[.,/]?\d|(?<=\d[.,/])\d")


def find_link_fault(link: Link, earlier: Earlier, units: Units) -> str | None:
    """Return what is wrong with a link, or None when it holds."""
    try:
        check_shape(link.proof, units)
        check_derivation(link.proof, units)
        _check_grounding(link, earlier)
    except ProofError as fault:
        return str(fault)
    return None


def _check_grounding(link: Link, earlier: Earlier) -> None:
    graph = link.proof.graph
    given = [quantity for quantity in graph.quantities if quantity.value is not None]
    numbers = list(numbers_in(link.language, graph.text))
    for quantity in given:
        _check_given(link, quantity, numbers, earlier)
    for quantity in graph.quantities:
        name = link.measures[quantity.id].of(graph.text) if quantity.id in link.measures else ""
        if (name or quantity.unit) and not names_unit(name, quantity.unit):
            raise ProofError(f"the text does not give {quantity.label} in {quantity.unit!r}")
    accounted = [*(quantity.span for quantity in given), *link.measures.values()]
    for number in numbers:
        if not any(span.holds(number) for span in accounted):
            raise ProofError(f"the number {number.of(graph.text)!r} is not accounted for")
    used = support(graph, link.proof.steps)
    if sorted(q.span for q in given if q.id not in used) != list(link.proof.irrelevant):
        raise ProofError("the numbers listed as irrelevant are not those that go unused")
    target = graph.quantities[graph.target]
    if target.value is not None or target is not graph.quantities[-1]:
        raise ProofError("the target is not the graph's last, unknown quantity")


def _check_given(link: Link, quantity: Quantity, numbers: list[Span], earlier: Earlier) -> None:
    text = link.proof.graph.text
    words = quantity.span.of(text)
    if any(_MIDWAY.match(text, edge) for edge in quantity.span):
        raise ProofError(f"{words!r} is only a piece of a word or a number")
    if quantity.id not in link.cited:
        if value_in(link.language, words) != quantity.value:
            raise ProofError(f"the text says {words!r}, not {quantity.value}")
        return
    question = _question_named(link, quantity.span, numbers, earlier)
    if question is None or question >= link.number or question not in earlier.answers:
        raise ProofError(f"{words!r} is not the answer to an earlier question")
    if earlier.answers[question] != quantity.value:
        raise ProofError(f"the answer to question {question} is not {quantity.value}")


def _question_named(link: Link, span: Span, numbers: list[Span], earlier: Earlier) -> int | None:
    text = link.proof.graph.text
    words = plain(span.of(text))
    if language := _LANGUAGE.search(words):
        return earlier.latest.get(str(language.lastgroup))
    inside = [number for number in numbers if span.holds(number)]
    if not inside:
        return link.number - 1
    count = value_in(link.language, text[inside[0].start : inside[-1].end])
    if count is None or count.denominator != 1:
        return None
    return link.number - int(count) if _BACKWARDS.search(words) else int(count)
