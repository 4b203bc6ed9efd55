"""Checks the total of a stock: its opening counts, and the gains and losses since."""

from collections import defaultdict
from functools import cached_property
from math import inf

from core.engine.model.forms import Thing
from core.engine.model.grounds import (
    ALL_TOLD,
    GAIN,
    HELD,
    LOSS,
    NO_OTHER_CHANGE,
    STARTS_FROM_NONE,
    TOUCH,
    UNSTATED_CHANGE,
    Judgement,
    Reason,
    TotalKind,
    View,
)
from core.engine.verifier.overlap import person
from core.engine.verifier.totals import Totals


class Stock:
    """One count of a stock, and the members that a judgement gives it."""

    def __init__(self, judgement: Judgement, count: View, totals: Totals) -> None:
        self.judgement, self.count, self.totals = judgement, count, totals
        self.story, self.things, self.at = totals.story, totals.story.things, totals.story.at
        members = sorted(totals.members[TotalKind.STOCK, count.lot], key=self.at)
        self.opening = [view for view in members if view.head == HELD]
        self.changes = [view for view in members if view.head != HELD]
        self.counted = {(view.lot, view.head) for view in members}
        self.moved = {view.lot for view in self.changes}
        self.first = self.at(members[0]) if members else -inf
        # A count of this very stock takes in all that came before it.
        self.last = [view for view in self.opening if self._is_same(view, count)]
        start = self.at(self.last[-1]) if self.last else -inf
        holder, now = count.slots.get("holder"), self.at(count)
        counts = totals.candidates(HELD, holder, start, now + 1)
        self.due = [view for view in counts if view is not count]
        for head in (GAIN, LOSS, TOUCH):
            self.due += totals.candidates(head, holder, start, now)

    def check(self) -> None:
        """Check that each count and change since the stock was last counted has its verdict."""
        totals, now = self.totals, self.at(self.count)
        totals.check_rulings(self.judgement, self.due, self._holds)
        self.story.charge(len(totals.unread))
        for view in totals.unread:
            if (self.first if self.opening else -inf) < self.at(view) < now:
                raise totals.fault(self.judgement, f"ignores {self.story.quote(view.lot)}")
        self._check_separate()
        self._check_covered()

    def check_assumptions(self) -> None:
        """Check what the total takes for granted, once an equation rests on it."""
        totals, judgement, lots = self.totals, self.judgement, self.story.lots
        allowed = []  # only where the grammar says so
        if not self.opening:
            first = self.changes[0]
            if first.head != GAIN or lots[first.lot].further or lots[first.lot].asked:
                raise totals.fault(judgement, "has no count to start from")
            allowed.append(STARTS_FROM_NONE)
        if any(lots[lot].asked for lot in self.moved):
            allowed.append(UNSTATED_CHANGE)
        for name in allowed:
            if name not in self.story.grounds.entries.conventions:
                raise totals.fault(judgement, f"assumes {name}, which is not a cited convention")
        totals.check_named(judgement, NO_OTHER_CHANGE, *allowed)
        if len(self.opening) > 1:
            totals.check_named(judgement, ALL_TOLD)

    def _holds(self, view: View, reason: Reason) -> bool:
        """Say whether a reason is true of a view."""
        if view.head == TOUCH and (what := view.slots.get("what")):
            # Handling may change what a modifier says: washing makes dirty shirts clean.
            view = view._replace(slots={**view.slots, "what": what._replace(modifiers=())})
        if reason is Reason.SLOT:
            return self._is_apart(view, self.count)
        if view.head == HELD:
            return self._holds_of_count(view, reason)
        return self._holds_of_change(view, reason)

    def _holds_of_count(self, view: View, reason: Reason) -> bool:
        lot, now = self.story.lots[view.lot], self.at(self.count)
        match reason:
            case Reason.FITS:
                return lot.at < now and self._is_within(view, self.count)
            case Reason.LATER:  # of two amounts in one list, neither is the whole stock
                return lot.at == now and not self._is_same(view, self.count)
            case Reason.PART:
                return (lot.of, HELD) in self.counted
            case Reason.SUMMARY:  # the story does not tell it; it is worked out as this one is
                return lot.asked and not self._is_same(view, self.count)
            case Reason.RECOUNT if self.last:
                # A count of some narrower kind might instead be of further things.
                what, kind = view.slots.get("what"), self.count.slots.get("what")
                is_inclusive = any(self.story.lots[v.lot].whole for v in (view, *self.last))
                is_taken_in = is_inclusive or lot.of is not None or self.things.within(kind, what)
                return is_taken_in and not self._is_same(view, self.count)
            case Reason.RECOUNT:
                return any(self._is_same(view, v) and self.at(v) < lot.at for v in self.opening)
        return False

    def _holds_of_change(self, view: View, reason: Reason) -> bool:
        lot, things = self.story.lots[view.lot], self.things
        self.story.charge(len(self.opening))
        later = [count for count in self.opening if self.at(count) > lot.at]
        match reason:
            case Reason.FITS:
                return (
                    view.head != TOUCH
                    and self._is_within(view, self.count)
                    and all(self._is_apart(view, count) for count in later)
                    and self.totals.counts_once(view, self.counted)
                )
            case Reason.OTHER_END:  # what Ann gives to the students goes to others than Ann
                holder = self.count.slots.get("holder")
                is_ours = things.within(view.slots.get("holder"), holder)
                return things.same(view.slots.get("other"), holder) and not is_ours
            case Reason.RECOUNT:
                is_before_all = view.head == TOUCH and len(later) == len(self.opening) > 0
                return is_before_all or any(self._is_within(view, count) for count in later)
            case Reason.SUMMARY:
                return self.totals.is_summary(view)
            case Reason.PART if view.head == TOUCH:
                return lot.id in self.moved or lot.of in self.moved or lot.at < self.first
            case Reason.PART:
                return self._is_in_parts(view)
        return False

    def _is_in_parts(self, change: View) -> bool:
        """Say whether a change is part of one that fits, or has a part that is all its share."""
        lots, of = self.story.lots, self.story.lots[change.lot].of
        if (of, change.head) in self._inside:
            return True
        self.story.charge(len(self.due))
        return self._is_within(self.count, change) and any(
            lots[view.lot].of == change.lot and self._is_same(view, self.count) for view in self.due
        )

    @cached_property
    def _inside(self) -> set[tuple[int, str]]:
        return {(view.lot, view.head) for view in self.due if self._is_within(view, self.count)}

    def _check_separate(self) -> None:
        """Check that the counts exclude each other or are listed together, and so the changes."""
        earlier: dict[Thing | None, list[View]] = defaultdict(list)  # by person
        for position, view in enumerate(self.opening):
            holder = person(view.slots.get("holder"))
            for other in earlier[holder] + earlier[None] if holder else self.opening[:position]:
                is_listed = self.at(view) == self.at(other) and self._is_same(view, other)
                if not (is_listed or self._is_apart(view, other)):
                    raise self.totals.fault(
                        self.judgement, f"may count {self.story.quote(view.lot)} twice"
                    )
            earlier[holder].append(view)
        together = defaultdict(list)
        for view in self.changes:
            together[self.at(view), view.head, view.frame].append(view)
        for views in together.values():
            if len(views) > 1:
                self.totals.check_separate(self.judgement, views)

    def _check_covered(self) -> None:
        """Check that whatever is lost was counted or gained, as `mentioned_total` assumes."""
        held = dict.fromkeys(view.slots.get("what") for view in self.opening)
        for view in self.changes:
            what = view.slots.get("what")
            if view.head == GAIN:
                held[what] = None
            elif held and what not in held and all(self.things.apart(what, k) for k in held):
                raise self.totals.fault(
                    self.judgement, f"never counts what is lost in {self.story.quote(view.lot)}"
                )

    def _is_within(self, view: View, stock: View) -> bool:
        ours, theirs, within = view.slots.get, stock.slots.get, self.things.within
        return within(ours("what"), theirs("what")) and within(ours("holder"), theirs("holder"))

    def _is_same(self, view: View, stock: View) -> bool:
        return self._is_within(view, stock) and self._is_within(stock, view)

    def _is_apart(self, view: View, stock: View) -> bool:
        ours, theirs, apart = view.slots.get, stock.slots.get, self.things.apart
        return apart(ours("what"), theirs("what")) or apart(ours("holder"), theirs("holder"))
