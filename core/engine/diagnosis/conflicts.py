"""Says why the equations of a graph cannot all hold.

A misreading ends in a conflict more often than a story does. So the story is blamed only if the
conflict is of a plain kind: a stock that is overdrawn, counts of one thing that disagree, a share
that does not come out, or a share among nobody.
"""

from collections.abc import Iterator
from dataclasses import replace

from core.common.errors import Code, RefusalError, Span
from core.engine.diagnosis.evidence import Conflict, FlawError, pointing_at
from core.engine.diagnosis.facts import COMPARISONS, MONEY, RATES, FactIndex, is_named, parties
from core.engine.model.forms import DURATIONS, Lot, Overlap, Relation, Sort
from core.engine.model.grounds import HELD, Use
from core.engine.reading import Reading
from core.engine.rules import Derivation
from core.engine.solver.search import Breach, UntrueError


def why_untrue(reading: Reading, derivation: Derivation, error: UntrueError) -> RefusalError:
    """Return the refusal for a graph that the solver has found to be inconsistent."""
    conflict, fault = _InconsistentStory(reading, derivation, error), error.refusal
    text, spans = derivation.forms.text, conflict.spans()
    if derivation.forms.question.holds(fault.span) and (told := conflict.told()):
        fault = replace(fault, span=conflict.clause(told[-1]))
    is_share = any(lot.frame == "share" for lot in conflict.involved)
    if conflict.is_plain():
        if is_share and error.breach is Breach.NOTHING:
            fault = replace(fault, message="this divides by zero")
        is_uneven = error.breach is Breach.FRACTION
        if conflict.splits_a_creature() or not is_uneven:  # half an apple is a matter of opinion
            return FlawError(fault, Conflict(spans, is_share and is_uneven))
    elif conflict.lexicon.is_open:  # if every word is listed, a sentence means what its rule says
        other = next((span for span in spans if not _touch(span, fault.span)), fault.span)
        rest = f'"{other.of(text)}"' if other != fault.span else "the rest of the story"
        message = f"cannot fit this to {rest}"
        if error.breach is not Breach.CLASH:
            message += f": as it is read, {fault.message}"
        return pointing_at(text, Code.OUT_OF_GRAMMAR, message, fault.span, other)
    return RefusalError(fault.code, fault.message, fault.span)


class _InconsistentStory(FactIndex):
    """The facts and the uses of rules that a conflict rests on."""

    def __init__(self, reading: Reading, derivation: Derivation, error: UntrueError) -> None:
        super().__init__(reading, derivation)
        self.breach = error.breach
        operations = self.graph.operations
        self.quantities = {q for number in error.operations for q in operations[number].quantities}
        if not error.operations:  # one number is at fault by itself
            self.quantities = {q.id for q in self.graph.quantities if q.span == error.refusal.span}
        self.inside = [self.amounts[q] for q in sorted(self.quantities) if q in self.amounts]
        self.given = [a for a in self.stated if self.numbers[a] in self.quantities]
        self.involved = [
            self.lots[n] for n in dict.fromkeys(a.fact for a in self.inside) if n in self.lots
        ]
        uses = [use for use in self.uses if not error.operations.isdisjoint(use.operations)]
        self.sums = [use for use in uses if use.facts[0] in self.lots]
        matched = (self.forms.facts[use.facts[0]] for use in uses)
        self.ties = [fact for fact in matched if isinstance(fact, Relation)]

    def told(self) -> list[Lot]:
        """Return the lots of the conflict that the story tells, in story order."""
        return sorted((lot for lot in self.involved if not lot.asked), key=lambda lot: lot.at)

    def spans(self) -> tuple[Span, ...]:
        """Return the clauses of the story that the conflict rests on."""
        found: list[Span] = []
        for span in sorted(map(self.clause, self.told())):
            if found and span.start <= found[-1].end:
                span = Span(found[-1].start, max(span.end, found.pop().end))
            found.append(span)
        return tuple(found)

    def is_plain(self) -> bool:
        """Say whether the conflict is of a kind that a misreading seldom gives."""
        names = [tie.name for tie in self.ties]
        if self.breach is Breach.NEGATIVE and self._is_part_and_whole():
            return self._is_all_told()
        if not ({"equal", *COMPARISONS, *RATES}.issuperset(names) and self._is_all_told()):
            return False
        products = [name for name in names if name not in ("equal", "more")]
        if self.breach in (Breach.ZERO_DIVISOR, Breach.NOTHING):
            return any(self.quantity(amount).value == 0 for amount in self.given)
        if self.breach is Breach.FRACTION:
            return len(products) <= 1 and (
                self.splits_a_creature() or bool(products) and self._is_of_one_kind()
            )
        if any(map(self._may_be_negative, self.involved)) or not self._is_in_order():
            return False
        if COMPARISONS.intersection(names):
            return self._is_of_one_kind() and self._compares_people() and RATES.isdisjoint(names)
        if self.breach is Breach.CLASH:
            return self._is_of_one_kind() and not products
        return bool(self.sums) or not names

    def _is_all_told(self) -> bool:
        """Say whether the story itself states all that the conflict rests on, and nothing else."""
        supposed = [tie.span for tie in self.ties if tie.name in COMPARISONS]
        supposed += [lot.span for lot in self.told() if self.breach is Breach.CLASH]
        is_presumed = any(span.start >= self.forms.question.start for span in supposed)
        # "A bag of beads" is no promise that there is only one thing to take from.
        is_implied = any(
            self.quantity(amount).assumption and amount.fact in self.totals.held
            for amount in self.inside
        )
        return (
            bool(self.given and self.spans())
            and not (self.totals.unread or is_presumed or is_implied or any(self._bystanders()))
            and all(map(self._is_plain_sum, self.sums))
        )

    def splits_a_creature(self) -> bool:
        """Say whether the conflict is all about people or animals, which cannot be divided."""
        kinds = [self.kind(lot) for lot in self.involved]
        return all(kind and self.lexicon.nouns.is_animate(kind.noun) for kind in kinds)

    def _is_plain_sum(self, use: Use) -> bool:
        """Say whether a total is a whole of one event, or a stock that starts from one count."""
        total = self.lots[use.facts[0]]
        members = self.members(total)
        if total.id not in self.totals.held:
            if len(members) != 1:
                return False
            fit = self.totals.fit(members[0], self.totals.told[total.id])
            return self.breach is not Breach.CLASH or fit is Overlap.SAME
        counts = [self.lots[view.lot] for view in members if view.head == HELD]
        changes = [self.lots[view.lot] for view in members if view.head != HELD]
        past = self.reading.past
        if any(count.asked and not self.members(count) for count in counts) or len(counts) > 1:
            return False
        if not changes:  # two counts that differ in tense may have an untold change between them
            is_recount = not total.asked and self.breach is Breach.CLASH
            return not is_recount or (total.id in past) == (counts[0].id in past)
        return all(self._is_plain_change(change, total) for change in changes)

    def _is_plain_change(self, change: Lot, stock: Lot) -> bool:
        """Say whether a change surely draws on a stock.

        What is eaten at school, sold for a friend or spread over days may have other sources.
        """
        place, purpose = change.slots.get("where"), change.slots.get("for")
        return (
            not change.asked
            and not any(measure.name in DURATIONS for measure in change.measures)
            and (place is None or self.overlaps.within(place, stock.slots.get("holder")))
            and (purpose is None or change.measure(MONEY) is not None)
        )

    def _bystanders(self) -> Iterator[Lot]:
        """Yield the told lots that are left out of the conflict, and that a person might put in."""
        kinds = list(dict.fromkeys(self.kind(lot) for lot in self.involved))
        people = {party for lot in self.involved for party in parties(lot)}
        joined, given = self.joined(min(self.quantities)), set(self.given)
        # What follows an overdraft cannot undo it, and nothing can undo a share among nobody.
        is_local = self.breach not in (Breach.CLASH, Breach.FRACTION)
        for amount in self.stated:
            if amount in given or (is_local and self.numbers[amount] in joined):
                continue
            for lot in self.subjects(amount):
                others = set(parties(lot))
                is_anothers = (
                    bool(others)
                    and others.isdisjoint(people)
                    and all(map(is_named, others))
                    and (lot.id in self.totals.held or self.breach is not Breach.CLASH)
                )
                is_apart = all(self.overlaps.apart(self.kind(lot), kind) for kind in kinds)
                if not (is_anothers or is_apart):
                    yield lot

    def _is_of_one_kind(self) -> bool:
        return len({lot.slots.get("what") for lot in self.involved}) == 1

    def _is_part_and_whole(self) -> bool:
        lots = [self.lots.get(amount.fact) for amount in self.given]
        return len(lots) == 2 and any(a and b and a.of == b.id for a, b in (lots, lots[::-1]))

    def _compares_people(self) -> bool:
        """Say whether the conflict sets people side by side, in what they all have or all do."""
        are_people = all(p.sort is Sort.PERSON for lot in self.involved for p in parties(lot))
        return are_people and len({lot.id in self.totals.held for lot in self.involved}) == 1

    def _is_in_order(self) -> bool:
        """Say whether the changes are all told, and surely come after the count they start from."""
        held, past = self.totals.held, self.reading.past
        told = self.told()
        changes = [lot for lot in told if lot.id not in held]
        # In "He has 2 cars. He sold 5", the sale may have come first.
        if told[0].id in held and told[0].id not in past and any(c.id in past for c in changes):
            return self.reading.asks_remainder
        # A question about an event that was never told may name what would mend a recount.
        is_recounted = any(lot.id in held and lot.at > told[0].at for lot in told)
        return not is_recounted or all(
            lot.id in held or self.members(lot) or self.relations[lot.id]
            for lot in self.lots.values()
            if lot.asked
        )

    def _may_be_negative(self, lot: Lot) -> bool:
        things = (lot.slots.get(slot) for slot in ("what", "holder"))
        return any(thing and self.lexicon.nouns.in_class(thing.noun, "signed") for thing in things)

    def clause(self, lot: Lot) -> Span:
        """Return a lot's words, from its subject if that stands just before them."""
        subject = lot.slots.get("who") or lot.slots.get("holder")
        start = lot.span.start
        before = self.forms.text[:start].rstrip()
        if subject and subject.name and before.endswith(subject.name):
            start = len(before) - len(subject.name)
        spans = [measure.span for measure in lot.measures if measure.span]
        return Span(min([start, *(span.start for span in spans)]), lot.span.end)


def _touch(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end
