"""Says truthfully why a graph leaves the answer open, and checks that no number was passed over."""

from collections.abc import Collection, Iterator

import networkx as nx

from core.engine.model.forms import Amount, Lot, Relation
from core.engine.model.grounds import Judgement, Question, Reason, Verdict
from core.engine.rules.equations import Derivation
from core.model.errors import Code, Refusal, RefusalError, missing

_DOUBTS = {
    Reason.UNREAD: (Code.OUT_OF_GRAMMAR, "no rule says what this does to {}"),
    Reason.OVERLAP: (Code.AMBIGUOUS, "cannot tell whether this bears on {}"),
    Reason.REPEAT: (Code.AMBIGUOUS, "cannot tell whether this is already counted in {}"),
    Reason.UNCOVERED: (Code.AMBIGUOUS, "this shows that more was held than is counted in {}"),
}
_PHYSICAL = ("length", "area", "mass", "volume")


def why_open(
    derivation: Derivation, known: Collection[int], stranger: Refusal | None
) -> RefusalError:
    """Return the refusal for a target that the graph does not fix."""
    graph, forms = derivation.graph, derivation.forms
    unknown = graph.network.subgraph(n for n in graph.network if n not in known)
    nearest = list(
        nx.single_source_shortest_path_length(unknown.to_undirected(as_view=True), graph.target)
    )
    amounts = {quantity: amount for amount, quantity in derivation.quantities.items()}
    opened = [amounts[n] for n in nearest if n in amounts]
    judgements = derivation.totals.judgements
    for amount in opened:
        for question in Question:
            if (judgement := judgements.get((question, amount.fact))) and (
                doubt := _doubt(derivation, judgement, amount)
            ):
                return doubt
    for judgement in judgements.values():
        if judgement.question is Question.RATE and (
            doubt := _doubt(derivation, judgement, opened[0])
        ):
            return doubt
    produced = {output for operation in graph.operations for output in operation.outputs}
    leaves = [
        a
        for a in opened
        if derivation.quantities[a] not in produced and isinstance(forms.facts[a.fact], Lot)
    ]
    told = [a for a in leaves if not forms.lot(a.fact).asked]
    gap = (told or leaves or opened)[0]
    quantity = graph.quantities[derivation.quantities[gap]]
    lot = forms.facts[gap.fact]
    if isinstance(lot, Lot) and gap.measure in _PHYSICAL and not lot.asked:
        if other := next(
            (m for m in lot.measures if m.name in _PHYSICAL and m.value is not None), None
        ):
            message = f"the text gives {other.unit}, which do not convert to {quantity.unit}"
            return RefusalError(Code.UNIT_MISMATCH, message, lot.span)
    joined = nx.node_connected_component(graph.network.to_undirected(as_view=True), graph.target)
    for stray in _strays(derivation, joined, opened):
        quotes = [f'"{span.of(forms.text)}"' for span in (stray.span, quantity.span)]
        message = f"cannot link {quotes[0]} with {quantity.label}"
        return RefusalError(Code.OUT_OF_GRAMMAR, message, stray.span, rivals=tuple(quotes))
    if stranger:
        return RefusalError(stranger.code, stranger.message, stranger.span)
    return missing(_absent(derivation, gap, quantity.label), quantity.span)


def _absent(derivation: Derivation, gap: Amount, label: str) -> str:
    judgement = derivation.totals.judgements.get((Question.STOCK, gap.fact))
    is_changed = judgement and any(ruling.verdict is Verdict.IN for ruling in judgement.rulings)
    return f"{label} at the start" if is_changed else label


def _doubt(derivation: Derivation, judgement: Judgement, amount: Amount) -> RefusalError | None:
    for ruling in judgement.rulings:
        if ruling.verdict is Verdict.DOUBT:
            code, message = _DOUBTS[ruling.reason]
            forms, label = (
                derivation.forms,
                derivation.graph.quantities[derivation.quantities[amount]].label,
            )
            spans = (
                forms.facts[derivation.totals.views[ruling.view].lot].span,
                forms.facts[judgement.lot].span,
            )
            return RefusalError(
                code,
                message.format(label),
                spans[0],
                rivals=tuple(f'"{s.of(forms.text)}"' for s in spans),
            )
    return None


def _strays(
    derivation: Derivation, joined: Collection[int], opened: list[Amount]
) -> Iterator[Lot | Relation]:
    """Yield the stated facts that no equation joins to the answer, though they may bear on it."""
    forms, overlaps = derivation.forms, derivation.totals.overlaps
    wanted = [
        (forms.lot(a.fact), a.measure) for a in opened if isinstance(forms.facts[a.fact], Lot)
    ]
    for amount, quantity in derivation.quantities.items():
        fact = forms.facts[amount.fact]
        if (
            quantity in joined
            or derivation.graph.quantities[quantity].value is None
            or derivation.graph.quantities[quantity].assumption
        ):
            continue
        if isinstance(fact, Relation):
            if " per " in derivation.graph.quantities[quantity].unit or not wanted:
                yield fact
            continue
        for lot, measure in wanted[:20]:
            slots = [
                s for s in ("who", "holder", "when", "what") if s in lot.slots and s in fact.slots
            ]
            is_party = (
                any(overlaps.apart(lot.slots[s], fact.slots[s]) for s in slots if s != "what")
                and lot.frame == fact.frame
            )
            is_other = (
                "what" in slots
                and overlaps.apart(lot.slots["what"], fact.slots["what"])
                and (measure == amount.measure or lot.frame == fact.frame)
            )
            if not (is_party or is_other):
                yield fact
                break
