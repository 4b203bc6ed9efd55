"""Checks that each quantity is what the text says, and that the target is what is asked for."""

import re
from bisect import bisect_right
from fractions import Fraction

from core.common.errors import Span
from core.engine.model.forms import COUNT, TALLY, Amount, Forms, Lot, Measure, Relation
from core.engine.model.graph import MathProblemGraph, Quantity, Sign
from core.engine.model.grounds import Grounds
from core.engine.model.proof import Proof, ProofError, support
from core.engine.units import AFTER_MIDNIGHT, TIMES_OF_DAY, Scale, Unit, Units
from core.engine.verifier.measures import mixed_amount, time_in
from core.engine.verifier.numbers import numbers_in, rank_of, value_of

_SIGNED = "degree"  # the one measure of a lot that may be negative
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|[^\w\s]")
_UNIT_AFTER = re.compile(r"[\s-]*(?:(?:more|fewer|less)\s+)?([^\s.,;:?!()/][\w-]*)(?:\s+([\w-]+))?")
_LONGEST_SIGN = 12  # with the spaces after it
_HOW_MANY = re.compile(r"how\s+many(?=\s)", re.IGNORECASE)
_HOW_MANY_THINGS = re.compile(r"how\s+many\s+(?!times)([a-z]{2,}s)\s+(?:do|does|did|are|were)\b")
_MIDWAY = re.compile(
    r"""
    (?<=[a-zA-Z]) [a-zA-Z]             # the "ten" of "often"
    | (?<=\d) [.,/⁄]? \d               # the 3 of "35" or "3.5"
    | (?<=\d[.,/⁄]) \d                 # the 5 of "3.5"
    | (?<=(?<![\w)])[-−]) \d           # the 3 of "-3"
    | (?<=(?<![\w.])\.) \d             # the 5 of ".5"
    """,
    re.VERBOSE,
)
_UNSPOKEN = ("years", "dollars")  # "Ann is 9", "it costs 5"


def check_quantities(proof: Proof, grounds: Grounds, units: Units) -> None:
    """Check that quantities and the amounts of the forms match one to one."""
    graph, forms, amounts = proof.graph, grounds.forms, dict(grounds.amounts)
    ids = set(amounts.values())
    if len(ids) < len(grounds.amounts) or not all(0 <= n < graph.target for n in ids):
        raise ProofError("amounts and quantities are not matched one to one")
    measures = {
        Amount(fact.id, measure.name): measure
        for fact in forms.facts
        for measure in fact.measures
        if isinstance(fact, Lot) or fact.name != TALLY
    }
    if missing := measures.keys() - amounts.keys():
        raise ProofError(f"the graph leaves out a measure of fact {min(missing).fact}")
    for amount, number in amounts.items():
        quantity, measure = graph.quantities[number], measures.get(amount)
        if not _is_measure(quantity, measure or Measure(amount.measure, "")):
            raise ProofError(f"quantity {number} is not what fact {amount.fact} says")
        if not _has_range(quantity, amount, forms, units):
            raise ProofError(f"quantity {number} may take values that fact {amount.fact} may not")
    check_target(graph, units)
    if (graph.question, proof.unit) != (forms.question, forms.unit):
        raise ProofError("the target is not what the question asks for")


def _is_measure(quantity: Quantity, measure: Measure) -> bool:
    if measure.value is None:  # an unknown comes out the same in any unit
        return quantity.value is None and measure.unit in ("", quantity.unit)
    return (
        quantity.value == measure.value
        and measure.span in (None, quantity.span)
        and bool(quantity.assumption) is not bool(measure.span)
        and measure.unit == quantity.unit
    )


def _has_range(quantity: Quantity, amount: Amount, forms: Forms, units: Units) -> bool:
    fact, is_signed = forms.facts[amount.fact], quantity.sign is Sign.ANY
    if isinstance(fact, Relation):
        return is_signed == fact.signed and (quantity.whole or not fact.whole)
    noun = fact.slots["what"].noun if "what" in fact.slots else ""
    is_count = amount.measure == COUNT and not quantity.whole
    if is_count and noun not in forms.divisible:
        return False
    return not is_signed or units.measure(quantity.unit) == _SIGNED


def check_grounding(proof: Proof, units: Units) -> None:
    """Check a proof that has no forms."""
    graph = proof.graph
    stated = []
    for quantity in graph.quantities:
        if quantity.assumption and quantity.value not in (0, 1):
            raise ProofError(f"{quantity.label} is assumed, but is neither none nor one")
        if quantity.is_stated:
            check_number(quantity.value, quantity.span, graph.text)
            check_unit(quantity.unit, quantity.span, graph.text, units)
            stated.append(quantity)
    _check_coverage(graph, sorted({*(quantity.span for quantity in stated), *graph.labels}))
    check_target(graph, units)
    _check_counted(graph, units)
    _check_measures(stated, graph.text, units)


def check_irrelevant(proof: Proof) -> None:
    """Check that the numbers listed as irrelevant are exactly those that go unused."""
    stated = [q for q in proof.graph.quantities if q.is_stated]
    used = support(proof.graph, proof.steps)
    unused = {q.span for q in stated} - {q.span for q in stated if q.id in used}
    if sorted(unused) != list(proof.irrelevant):
        raise ProofError("the numbers listed as irrelevant are not those that go unused")


def check_number(value: Fraction | None, span: Span, text: str) -> None:
    """Check that a span is a whole numeral of the text, with this value."""
    start, end = span
    if _MIDWAY.match(text, start) or _MIDWAY.match(text, end):
        raise ProofError(f"{text[start:end]!r} is only a piece of a word or a number")
    if value is None or value not in (value_of(text[start:end]), rank_of(text[start:end])):
        raise ProofError(f"the text says {text[start:end]!r}, not {value}")


def check_stated(value: Fraction | None, unit: str, span: Span, text: str, units: Units) -> None:
    """Check that the text gives this number of this unit at a span."""
    written = span.of(text)
    if unit in TIMES_OF_DAY:
        is_stated = value is not None and value == time_in(
            written, is_half_known=unit == AFTER_MIDNIGHT
        )
    elif not written.isdigit() and (total := mixed_amount(text, span, unit, units)):
        scale = units.scale(unit.partition(" per ")[0])
        is_stated = value is not None and total == Scale(value * scale.factor, scale.dimension)
    else:
        check_number(value, span, text)
        check_unit(unit, span, text, units)
        return
    if not is_stated or _MIDWAY.match(text, span.start):
        raise ProofError(f"the text says {written!r}, not {value} {unit}")


def check_unit(unit: str, span: Span, text: str, units: Units) -> None:
    """Check a number's unit against any sign before it, or unit after it."""
    before = text[max(span.start - _LONGEST_SIGN, 0) : span.start].rstrip()
    signs = [sign for sign in units.signs if _ends_with_sign(before, sign)]
    written = (
        units.signs[max(signs, key=len)] if signs else _unit_after(text, span.end, unit, units)
    )
    if written and units.by_word.get(unit.partition(" per ")[0]) != written:
        raise ProofError(f"the text gives {span.of(text)} in {written.plural}")


def _ends_with_sign(text: str, sign: str) -> bool:
    """Say whether a text ends with a sign, and not just with a word that ends like it."""
    return text.endswith(sign) and not (sign[0].isalpha() and text[: -len(sign)][-1:].isalpha())


def _unit_after(text: str, position: int, claimed: str, units: Units) -> Unit | None:
    """Return the unit that is written at a position. Of a word with several, the `claimed` kind."""
    match = _UNIT_AFTER.match(text, position)
    if not match:
        return None
    first, second = match[1].lower(), (match[2] or "").lower()
    if first in map(str.lower, units.signs) and second[:1].isdigit():
        return None  # "3 $ 5 bills"
    if first == "second" and second == claimed:
        return None  # "29 second graders"
    return units.meant(f"{first} {second}", claimed) or units.meant(first, claimed)


def _check_measures(stated: list[Quantity], text: str, units: Units) -> None:
    """Check that a number with no unit beside it borrows only one that the text names."""
    names = {quantity.unit.partition(" per ")[0] for quantity in stated} & units.by_word.keys()
    words = set(_WORD.findall(text.lower().replace("-", " "))) if names else set()
    for name in sorted(names - words):
        unit = units.by_word[name]
        spellings = (word for word, other in units.by_word.items() if other is unit)
        is_spoken = not words.isdisjoint(re.split("[ -]", word)[-1] for word in spellings)
        if not is_spoken and unit.plural not in _UNSPOKEN:
            raise ProofError(f"the text does not speak of {name}")


def _check_coverage(graph: MathProblemGraph, accounted: list[Span]) -> None:
    """Check that each number of the text lies in one of some sorted spans."""
    exactly = set(accounted)
    for number in numbers_in(graph.text):
        if number in exactly:
            continue
        before = bisect_right(accounted, number.start, key=lambda span: span.start)
        if not any(span.holds(number) for span in accounted[max(before - 3, 0) : before]):
            raise ProofError(f"the number {number.of(graph.text)!r} is not accounted for")


def check_target(graph: MathProblemGraph, units: Units) -> None:
    """Check that the target is the graph's last quantity, in the unit that is asked for."""
    target = graph.quantities[graph.target]
    if target.span != graph.question or any(graph.target in op.inputs for op in graph.operations):
        raise ProofError("the target is not the quantity that the question asks for")
    if target.value is not None or graph.target != len(graph.quantities) - 1:
        raise ProofError("the target is not the graph's last, unknown quantity")
    written = _unit_asked(graph, units)
    if written and written != units.by_word.get(target.unit.partition(" per ")[0]):
        raise ProofError(f"the question asks for {written.plural}")


def _unit_asked(graph: MathProblemGraph, units: Units) -> Unit | None:
    asked = _HOW_MANY.search(graph.text, *graph.question)
    claimed = graph.quantities[graph.target].unit
    return _unit_after(graph.text, asked.end(), claimed, units) if asked else None


def _check_counted(graph: MathProblemGraph, units: Units) -> None:
    """Check that the answer counts things which the question, or else the story, names."""
    # "How many apples" names its unit itself; "How many" may take it from the story.
    name = graph.quantities[graph.target].unit.partition(" per ")[0]
    question = graph.question.of(graph.text).lower()
    counted = None if _unit_asked(graph, units) else _HOW_MANY_THINGS.search(question)
    if counted and counted[1] == name:
        return
    if counted or (name and name not in units.by_word):
        words = set(_WORD.findall(question if counted else graph.text.lower()))
        if name not in words and name not in map(units.plural, words):
            raise ProofError(f"the question does not ask for {name or 'a plain number'}")
