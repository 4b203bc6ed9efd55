"""Says why a graph leaves the answer open.

The text is said to lack a fact only if no total is in doubt, each amount that has to be filled in
is left open by the text itself, two ways to fill them in give two answers, and no stated number
could be the one that is wanted.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import networkx as nx

from core.common.errors import Code, RefusalError, missing
from core.engine.diagnosis.evidence import FlawError, pointing_at, two_answers
from core.engine.diagnosis.facts import FactIndex
from core.engine.diagnosis.omissions import MissingAmount, Omission, Omissions
from core.engine.diagnosis.suppliers import suppliers
from core.engine.model.forms import Amount, Forms, Lot, Measure
from core.engine.model.grounds import HELD, LOSS, Reason, TotalKind, Verdict
from core.engine.reading import Reading
from core.engine.rules import Derivation
from core.engine.solver.search import forced_values

_DOUBTS = {
    Reason.UNREAD: (Code.OUT_OF_GRAMMAR, "no rule says what this does to {}"),
    Reason.OVERLAP: (Code.AMBIGUOUS, "cannot tell whether this bears on {}"),
    Reason.REPEAT: (Code.AMBIGUOUS, "cannot tell whether this is already counted in {}"),
    Reason.UNCOVERED: (Code.AMBIGUOUS, "this shows that more was held than is counted in {}"),
}
_PHYSICAL = ("length", "area", "mass", "volume")
_BEFORE_ALL = -1  # the moment of a count that the story never makes


def why_open(
    reading: Reading,
    derivation: Derivation,
    known: Collection[int],
    derive: Callable[[Forms], Derivation],
) -> RefusalError:
    """Return the refusal for a target that the graph does not fix."""
    story = _OpenStory(reading, derivation, known)
    if refusal := next(story.doubts(), None) or next(story.mismatches(), None):
        return refusal
    if openings := story.openings():
        completed = derive(replace(reading.forms, facts=(*reading.forms.facts, *openings)))
        try:
            known = forced_values(completed.graph, story.lexicon.units)
        except RefusalError:
            return story.unlinked()
        if completed.graph.target in known:
            return story.unlinked()
        story = _OpenStory(reading, completed, known)
    return story.refusal()


class _OpenStory(FactIndex):
    """The amounts that a graph leaves unknown, and that its answer hangs on."""

    def __init__(self, reading: Reading, derivation: Derivation, known: Collection[int]) -> None:
        super().__init__(reading, derivation)
        network = self.graph.network.to_undirected(as_view=True)
        unknown = network.subgraph(node for node in network if node not in known)
        nearest = nx.single_source_shortest_path_length(unknown, self.graph.target)
        self.unknown = [self.amounts[node] for node in nearest if node in self.amounts]

    def doubts(self) -> Iterator[RefusalError]:
        """Yield a refusal for each fact that a total behind the answer is in doubt about."""
        unknown = {amount.fact: amount for amount in reversed(self.unknown)}
        views = self.totals.views
        judgements = sorted(self.totals.judgements.values(), key=lambda j: j.lot not in unknown)
        for judgement in judgements:
            total = self.lots[judgement.lot]
            near = [views[r.view].lot for r in judgement.rulings if r.verdict is not Verdict.APART]
            may_fix = not (total.asked or unknown.keys().isdisjoint(near))
            if not (total.id in unknown or may_fix or judgement.question is TotalKind.RATE):
                continue
            for ruling in judgement.rulings:
                lot = self.lots[views[ruling.view].lot]
                # How a part stands to its whole is told by a relation, and needs no total.
                is_kin = total.of is not None and total.of in (lot.id, lot.of)
                if ruling.verdict is Verdict.DOUBT and not is_kin:
                    code, message = _DOUBTS[ruling.reason]
                    about = next((a for a in self.numbers if a.fact == total.id), self.unknown[0])
                    message = message.format(self.quantity(unknown.get(total.id, about)).label)
                    yield pointing_at(self.forms.text, code, message, lot.span, total.span)

    def mismatches(self) -> Iterator[RefusalError]:
        """Yield a refusal for each lot that is wanted in one dimension and given in another."""
        for amount in self.unknown:
            lot = self.lots.get(amount.fact)
            if lot and not lot.asked and amount.measure in _PHYSICAL and self.is_leaf(amount):
                for given in lot.measures:
                    if given.name in _PHYSICAL and given.value is not None:
                        wanted = self.quantity(amount).unit
                        message = f"the text gives {given.unit}, which do not convert to {wanted}"
                        yield RefusalError(Code.UNIT_MISMATCH, message, lot.span)

    def openings(self) -> list[Lot]:
        """Return a count without a number for each stock whose changes start from no count."""
        found: dict[object, Lot] = {}
        for amount in self.unknown:
            if amount.fact in self.totals.held and self.is_leaf(amount):
                lot = self.forms.lot(amount.fact)
                if (members := self.members(lot)) and all(view.head != HELD for view in members):
                    measure = Measure(amount.measure, self.quantity(amount).unit)
                    number = len(self.forms.facts) + len(found)
                    opening = replace(lot, id=number, at=_BEFORE_ALL, measures=(measure,), of=None)
                    key = lot.slots.get("holder"), lot.slots.get("what")
                    found.setdefault(key, replace(opening, asked=True, whole=True))
        return list(found.values())

    def refusal(self) -> RefusalError:
        """Name the missing fact, or else say what could not be linked."""
        omissions = Omissions(self)
        gaps = sorted(
            MissingAmount(omission, a) for a in self.unknown if (omission := omissions.of(a))
        )
        # A rate's scope stands for any lot, so it needs no amounts of its own.
        wanted = {self.numbers[a] for a in self.unknown if not self.is_rated(a.fact)}
        quantities = [self.quantity(gap.amount) for gap in gaps]
        shown = two_answers(self.graph, quantities, wanted, self.lexicon.units) if gaps else None
        if shown:
            chosen = {self.amounts[quantity.id] for quantity, _ in shown.witnesses[0].chosen}
            gaps = [gap for gap in gaps if gap.amount in chosen]
        # If every word is listed, a sentence means what its rule says, and the graph has it all.
        if self.lexicon.is_open:
            if shown is None or self.totals.unread or self._may_be_used_up():
                return self.unlinked(gaps)
            # Whoever asks for the one vague amount expects the other numbers to give it.
            is_asked = all([v for _, v in w.chosen] == [w.answer] for w in shown.witnesses)
            if is_asked and len(quantities) == 1 and gaps[0].omission is Omission.VAGUE:
                gaps = [gaps[0]._replace(omission=Omission.UNNUMBERED)]
            if any(suppliers(self, gaps)):
                return self.unlinked(gaps)
        if shown is None:
            lacking = quantities[0] if quantities else self.quantity(self._farthest())
        else:
            pairs = zip(*(witness.chosen for witness in shown.witnesses), strict=False)
            lacking = next(first for first, second in pairs if first != second)[0]
        refusal = missing(lacking.label, lacking.span).refusal
        if self.reading.stranger and all(gap.omission is Omission.COMPARED for gap in gaps):
            refusal = self.reading.stranger
        if shown is None or any(map(omissions.goes_without_saying, gaps)):
            return RefusalError(refusal.code, refusal.message, refusal.span)
        return FlawError(refusal, shown)

    def unlinked(self, gaps: Collection[MissingAmount] = ()) -> RefusalError:
        """Point at a fact that may supply an unknown amount, and at that amount."""
        gaps = gaps or [MissingAmount(Omission.UNMENTIONED, self._farthest())]
        text = self.forms.text
        if found := next(suppliers(self, list(gaps)), None):
            lot, wanted = found[0], self.quantity(found[1].amount)
            message = f'cannot link "{lot.span.of(text)}" with {wanted.label}'
            return pointing_at(text, Code.OUT_OF_GRAMMAR, message, lot.span, wanted.span)
        wanted = self.quantity(self._farthest())
        message = f"cannot link {wanted.label} with the numbers of the story"
        return pointing_at(text, Code.OUT_OF_GRAMMAR, message, wanted.span, self.forms.question)

    def _may_be_used_up(self) -> bool:
        """Say whether the losses may be all that there was.

        They may in "She ate 3 and gave 4 away. How many had she?"
        """
        target = self.lots.get(self.forms.target.fact)
        changes = self.changes.get(target.id, []) if target else []
        unknown = {amount.fact for amount in self.unknown}
        return len(changes) > 1 and all(v.head == LOSS and v.lot not in unknown for v in changes)

    def _farthest(self) -> Amount:
        """Return the amount that the others would follow from: a told one, if there is any."""
        leaves = [a for a in self.unknown if a.fact in self.lots and self.is_leaf(a)]
        told = [amount for amount in leaves if not self.lots[amount.fact].asked]
        return (told or leaves or self.unknown)[0]
