"""Says why a graph leaves the answer open.

The text is said to lack a fact only if no total is in doubt, each amount that has to be filled in
is left open by the text itself, two ways to fill them in give two answers, and no stated number
could be the one that is wanted.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import networkx as nx

from core.engine.diagnosis.facts import (
    CASH,
    COMPARISONS,
    MONEY,
    RATES,
    TIMES,
    Facts,
    is_named,
    parties,
)
from core.engine.diagnosis.flaws import FlawError, pointing_at
from core.engine.diagnosis.strays import Lack, Missing, has_twin_rate, suppliers
from core.engine.diagnosis.witnesses import two_answers
from core.engine.model.forms import COUNT, Amount, Forms, Lot, Measure, Mode, Relation
from core.engine.model.grounds import GAIN, HELD, LOSS, Question, Reason, Verdict, View
from core.engine.reading import Reading
from core.engine.rules import Derivation
from core.engine.solver.search import forced_values
from core.model.errors import Code, RefusalError, missing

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
    story = _Open(reading, derivation, known)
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
        story = _Open(reading, completed, known)
    return story.refusal()


class _Open(Facts):
    """The amounts that a graph leaves unknown, and that its answer hangs on."""

    def __init__(self, reading: Reading, derivation: Derivation, known: Collection[int]) -> None:
        super().__init__(derivation)
        self.reading = reading
        network = self.graph.network.to_undirected(as_view=True)
        unknown = network.subgraph(node for node in network if node not in known)
        nearest = nx.single_source_shortest_path_length(unknown, self.graph.target)
        self.unknown = [self.amounts[node] for node in nearest if node in self.amounts]
        self.outputs = {q for operation in self.graph.operations for q in operation.outputs}
        # Each count that a later one starts from, with the changes that come between them.
        self.changes: dict[int, list[View]] = {}
        for number in self.totals.held:
            members = self.members(self.lots[number])
            if changes := [view for view in members if view.head != HELD]:
                self.changes |= {view.lot: changes for view in members if view.head == HELD}

    def doubts(self) -> Iterator[RefusalError]:
        """Yield a refusal for each fact that a total behind the answer is in doubt about."""
        unknown = {amount.fact: amount for amount in reversed(self.unknown)}
        views = self.totals.views
        judgements = sorted(self.totals.judgements.values(), key=lambda j: j.lot not in unknown)
        for judgement in judgements:
            total = self.lots[judgement.lot]
            near = [views[r.view].lot for r in judgement.rulings if r.verdict is not Verdict.APART]
            may_fix = not (total.asked or unknown.keys().isdisjoint(near))
            if not (total.id in unknown or may_fix or judgement.question is Question.RATE):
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
            if lot and not lot.asked and amount.measure in _PHYSICAL and self._is_leaf(amount):
                for given in lot.measures:
                    if given.name in _PHYSICAL and given.value is not None:
                        wanted = self.quantity(amount).unit
                        message = f"the text gives {given.unit}, which do not convert to {wanted}"
                        yield RefusalError(Code.UNIT_MISMATCH, message, lot.span)

    def openings(self) -> list[Lot]:
        """Return a count without a number for each stock whose changes start from no count."""
        found: dict[object, Lot] = {}
        for amount in self.unknown:
            if amount.fact in self.totals.held and self._is_leaf(amount):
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
        gaps = sorted(Missing(lack, a) for a in self.unknown if (lack := self._lack(a)))
        # A rate's scope stands for any lot, so it needs no amounts of its own.
        wanted = {self.numbers[a] for a in self.unknown if not self._is_rated(a.fact)}
        quantities = [self.quantity(gap.amount) for gap in gaps]
        shown = two_answers(self.graph, quantities, wanted, self.lexicon.units) if gaps else None
        if shown:
            chosen = {self.amounts[quantity.id] for quantity, _ in shown.witnesses[0].chosen}
            gaps = [gap for gap in gaps if gap.amount in chosen]
        if self.lexicon.is_open and (not shown or self.totals.unread or self._supplied(gaps)):
            return self.unlinked(gaps)
        if shown is None:
            lacking = quantities[0] if quantities else self.quantity(self._farthest())
        else:
            pairs = zip(*(witness.chosen for witness in shown.witnesses), strict=False)
            lacking = next(first for first, second in pairs if first != second)[0]
        refusal = missing(lacking.label, lacking.span).refusal
        if self.reading.stranger and all(gap.lack is Lack.COMPARED for gap in gaps):
            refusal = self.reading.stranger
        if shown is None or any(map(self._goes_without_saying, gaps)):
            return RefusalError(refusal.code, refusal.message, refusal.span)
        return FlawError(refusal, shown)

    def unlinked(self, gaps: Collection[Missing] = ()) -> RefusalError:
        """Point at a fact that may supply an unknown amount, and at that amount."""
        gaps = gaps or [Missing(Lack.UNMENTIONED, self._farthest())]
        text = self.forms.text
        if found := next(suppliers(self, list(gaps)), None):
            lot, wanted = found[0], self.quantity(found[1].amount)
            message = f'cannot link "{lot.span.of(text)}" with {wanted.label}'
            return pointing_at(text, Code.OUT_OF_GRAMMAR, message, lot.span, wanted.span)
        wanted = self.quantity(self._farthest())
        message = f"cannot link {wanted.label} with the numbers of the story"
        return pointing_at(text, Code.OUT_OF_GRAMMAR, message, wanted.span, self.forms.question)

    def _supplied(self, gaps: list[Missing]) -> bool:
        return any(suppliers(self, gaps)) or self._may_be_used_up()

    def _lack(self, amount: Amount) -> Lack | None:
        """Return the reason to think that the text leaves an amount open, if there is one."""
        fact = self.forms.facts[amount.fact]
        if isinstance(fact, Relation):
            is_rate = self._is_rated(fact.id) and not self.forms.question.holds(fact.span)
            return Lack.VAGUE if is_rate or fact.id in self.reading.vague else None
        if not fact.frame:  # the friends of "shares them among his friends"
            groups = {p.noun for lot in self.lots.values() for p in parties(lot) if not p.name}
            is_group = fact.asked and "what" in fact.slots and fact.slots["what"].noun in groups
            return Lack.UNNUMBERED if is_group and self._is_terse() else None
        if not fact.asked:
            return self._lack_of_told(fact, amount) if fact.mode is Mode.ACTUAL else None
        if not self._is_leaf(amount) or self.members(fact):
            return None
        if fact.frame == "figure":
            return Lack.UNMEASURED
        if fact.id in self.changes:
            return Lack.UNOPENED if self._may_be_any_number(fact) else None
        if any(measure.value is not None for measure in fact.measures):  # "in 6 weeks"
            return Lack.UNMENTIONED if has_twin_rate(self, fact) else None
        return Lack.UNMENTIONED if fact.mode in (Mode.ACTUAL, Mode.SUPPOSED) else None

    def _lack_of_told(self, lot: Lot, amount: Amount) -> Lack | None:
        is_leaf = self._is_leaf(amount)
        own = [relation for relation in self.relations[lot.id] if relation.span == lot.span]
        is_vague, is_compared = (
            lot.id in self.reading.vague,
            any(r.name in COMPARISONS for r in own),
        )
        if any(amount in r.slots["per"] for r in self.relations[lot.id] if r.name in RATES):
            if amount.measure in TIMES and not is_vague:
                return Lack.UNTIMED if self._is_terse() else None
            if is_leaf and own:
                return Lack.VAGUE if is_vague else Lack.UNNUMBERED
        if amount.measure == MONEY and not lot.measure(MONEY):
            is_trade = "trade" in self.lexicon.verbs.frames[lot.frame].traits
            return Lack.UNPRICED if is_trade and is_leaf and not is_compared else None
        if lot.of is not None and self.contents.get(lot.of) is lot:
            boxes = self.forms.lot(lot.of).slots["what"].noun.split()[-1]
            return Lack.UNCOUNTED if is_leaf and self.lexicon.fits(boxes, "collective") else None
        if lot.of is None and is_compared:
            return Lack.COMPARED if is_leaf and all(map(is_named, parties(lot))) else None
        if (own and not is_leaf) or self._is_rated(lot.id):
            return None
        if is_vague:  # "some milk" has no measure in particular
            return Lack.VAGUE if lot.measure(amount.measure) or is_leaf else None
        if lot.measure(amount.measure):
            return Lack.UNNUMBERED if "what" in lot.slots or amount.measure != COUNT else None
        if is_leaf and lot.further and not lot.measures:  # "he also ran on Tuesday"
            return Lack.UNNUMBERED
        return Lack.UNTIMED if is_leaf and lot.frame == "travel" and self._is_terse() else None

    def _is_terse(self) -> bool:
        """Say whether the story has one number, and names no time that could stand for another."""
        things = (thing for lot in self.lots.values() for thing in lot.slots.values())
        is_dated = any(self.lexicon.fits(thing.noun, "time") for thing in things)
        return len(self.stated()) == 1 and not is_dated

    def _may_be_any_number(self, stock: Lot) -> bool:
        """Money and belongings may. Teeth, the hours of a day and a whole cake go unsaid."""
        what, nouns = stock.slots.get("what"), self.lexicon.nouns
        if what is None or nouns.in_class(what.noun, "inborn"):
            return False
        changes = self.changes[stock.id]
        # A story that goes on to use or to reckon with a first gain takes it for the whole stock.
        if changes[0].head == GAIN and (
            any(self.relations.values()) or any(v.head == LOSS for v in changes)
        ):
            return False
        counts = [self.lots[view.lot].measure(COUNT) for view in changes]
        if what.noun in self.forms.divisible and not all(
            count is None or (count.value or 0) >= 1 for count in counts
        ):
            return False
        return what == CASH or nouns.is_goods(what.noun) or nouns.is_animate(what.noun)

    def _may_be_used_up(self) -> bool:
        """In "She ate 3 and gave 4 away. How many had she?", the 7 may be all that there were."""
        target = self.lots.get(self.forms.target.fact)
        changes = self.changes.get(target.id, []) if target else []
        unknown = {amount.fact for amount in self.unknown}
        return len(changes) > 1 and all(v.head == LOSS and v.lot not in unknown for v in changes)

    def _goes_without_saying(self, gap: Missing) -> bool:
        """Say whether a setter may expect a gap to be filled by custom, as with a start from 0."""
        if gap.lack is Lack.UNOPENED:
            first = self.changes[gap.amount.fact][0]
            return first.head == GAIN and not self.lots[first.lot].further
        return gap.lack in (Lack.UNCOUNTED, Lack.UNTIMED)

    def _is_leaf(self, amount: Amount) -> bool:
        return self.numbers[amount] not in self.outputs

    def _is_rated(self, fact: int) -> bool:
        """Say whether a fact is the scope or the number of a rate that holds for many lots."""
        return any(relation.name == "rate" for relation in self.relations[fact])

    def _farthest(self) -> Amount:
        """Return the amount that the others would follow from: a told one, if there is any."""
        leaves = [a for a in self.unknown if a.fact in self.lots and self._is_leaf(a)]
        told = [amount for amount in leaves if not self.lots[amount.fact].asked]
        return (told or leaves or self.unknown)[0]
