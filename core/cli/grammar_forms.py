"""Logical forms and the verdicts of totals, in the notation of `core grammar trace`."""

from collections.abc import Iterator

from core.engine.model.forms import Amount, Forms, Lot, Measure, Mode, Relation, Sort, Thing
from core.engine.model.grounds import TotalKind
from core.engine.rules import Derivation
from core.engine.wording import named

_FLAGS = ("whole", "further", "asked")
_TOTALS = {TotalKind.PARTS: "parts of", TotalKind.STOCK: "stock", TotalKind.RATE: "rate over"}


def form_lines(forms: Forms) -> Iterator[str]:
    """Yield a line for each fact, then what is asked and what the reader assumed."""
    for fact in forms.facts:
        if fact.span.end:  # a text with no question has a stand-in for its answer
            yield _lot(fact) if isinstance(fact, Lot) else _relation(forms, fact)
    if forms.question.end:
        unit = f" in {forms.unit}" if forms.unit else ""
        yield f"asks for {_amount(forms, forms.target)}{unit}"
    if forms.assumptions:
        yield f"assumes {', '.join(forms.assumptions)}"


def verdict_lines(derivation: Derivation) -> Iterator[str]:
    """Yield a line for each total that judged any fact."""
    totals = derivation.totals
    for judgement in totals.judgements.values():
        views = (totals.views[ruling.view] for ruling in judgement.rulings)
        verdicts = [
            f"{view.head or 'lot'}(e{view.lot}) {ruling.verdict} ({ruling.reason})"
            for view, ruling in zip(views, judgement.rulings, strict=True)
        ]
        if verdicts:
            yield f"{_TOTALS[judgement.question]} e{judgement.lot}: {', '.join(verdicts)}"


def _lot(lot: Lot) -> str:
    parts = [f"{slot}={_thing(value)}" for slot, value in lot.slots.items()]
    parts += [f"at={lot.at}", *(flag for flag in _FLAGS if getattr(lot, flag))]
    parts += [f"mode={lot.mode}"] if lot.mode is not Mode.ACTUAL else []
    parts += [f"of=e{lot.of}"] if lot.of is not None else []
    head = f"e{lot.id} = {lot.verb or lot.frame or lot.word or 'lot'}({', '.join(parts)})"
    return "; ".join([head, *(_measure(f"e{lot.id}", measure) for measure in lot.measures)])


def _relation(forms: Forms, relation: Relation) -> str:
    slots = (
        f"{slot}={' + '.join(_amount(forms, amount) for amount in amounts)}"
        for slot, amounts in relation.slots.items()
    )
    head = f"r{relation.id} = {relation.name}({', '.join(slots)})"
    return f"{head}; {_measure(f'r{relation.id}', relation.number)}" if relation.number else head


def _measure(fact: str, measure: Measure) -> str:
    value = "?" if measure.value is None else measure.value
    return f"{fact}[{measure.name}] == {value} {measure.unit}".rstrip()


def _amount(forms: Forms, amount: Amount) -> str:
    letter = "e" if isinstance(forms.facts[amount.fact], Lot) else "r"
    return f"{letter}{amount.fact}[{amount.measure}]"


def _thing(thing: Thing) -> str:
    return "outside" if thing.sort is Sort.OUTSIDE else named(thing)
