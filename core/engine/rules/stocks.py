"""Judges what makes up a stock: its last count, and the gains and losses since."""

from bisect import bisect_left
from collections.abc import Collection

from core.engine.lexicon.overlap import APART, AROUND, INSIDE, SAME, UNKNOWN
from core.engine.model.forms import WITHIN, Lot, Overlap, Sort, Thing
from core.engine.model.grounds import (
    ALL_TOLD,
    GAIN,
    HELD,
    LOSS,
    NO_OTHER_CHANGE,
    STARTS_FROM_NONE,
    TOUCH,
    UNSTATED_CHANGE,
    Reason,
    Verdict,
    View,
)
from core.engine.rules.events import EventTotals
from core.engine.rules.index import CHANGES, COUNTED, DOUBT, IN, OUT, Rulings

MEASURE = "measure"  # the frame of a count of an attribute


class StockTotals:
    """Judges stocks. `conventions` names the assumptions that the grammar allows."""

    def __init__(self, events: EventTotals, conventions: Collection[str]) -> None:
        self.events, self.index, self.budget = events, events.index, events.budget
        self.lots, self.views, self.overlaps = events.lots, events.views, events.overlaps
        self.conventions = conventions

    def judge(self, count: Lot) -> tuple[Rulings, tuple[str, ...]]:
        """Judge the counts and changes that lead up to a count."""
        index, stock, rulings = self.index, self.index.held[count.id], Rulings()
        holder, start = stock.slots.get("holder"), self._last_counted(stock)
        counts = index.between(HELD, holder, start, count.at + 1)
        opening = self._opening(stock, [view for view in counts if view is not stock], rulings)
        changes = index.between(CHANGES, holder, start, count.at)
        fits = self._bearing(stock, changes, opening, rulings)
        touches = {n: fit for n, fit in fits.items() if self.views[n].head == TOUCH}
        moves = {n: fit for n, fit in fits.items() if n not in touches}
        members = self.events.settle(moves, rulings, strict=False)
        first = min(map(index.moment, (*opening, *members)), default=start)
        rulings |= self._of_touches(touches, {view.lot for view in members}, first, bool(opening))
        for view in index.unread:
            if index.moment(view) < count.at and (not opening or first < index.moment(view)):
                rulings[view.id] = DOUBT, Reason.UNREAD
        rulings |= {v.id: (DOUBT, Reason.UNCOVERED) for v in self._uncovered(opening, members)}
        assumed = {
            NO_OTHER_CHANGE: rulings,
            ALL_TOLD: len(opening) > 1,
            UNSTATED_CHANGE: any(self.lots[view.lot].asked for view in members),
            STARTS_FROM_NONE: members and not opening and self._opens_by_gaining(members),
        }
        return rulings, tuple(name for name, is_made in assumed.items() if is_made)

    def _of_touches(
        self, touches: dict[int, Overlap], moved: set[int], first: int, is_opened: bool
    ) -> Rulings:
        """Doubt what is handled, unless it is a counted change or comes before the start."""
        rulings = Rulings()
        for number, fit in touches.items():
            lot = self.lots[self.views[number].lot]
            is_past = lot.at < first and (is_opened or not any(m.span for m in lot.measures))
            is_counted = (lot.id in moved and fit is UNKNOWN) or lot.of in moved or is_past
            rulings[number] = (COUNTED, Reason.PART) if is_counted else (DOUBT, Reason.OVERLAP)
        return rulings

    def _bearing(
        self, stock: View, changes: list[View], opening: list[View], rulings: Rulings
    ) -> dict[int, Overlap]:
        """Rule on the changes that are apart, or that a count takes in. Return how the rest fit."""
        fits, moment = {}, self.index.moment
        for view in changes:
            fit = self._fit_of_change(view, stock)
            if fit is APART or self._is_far_end(view, stock, fit):
                rulings[view.id] = OUT, Reason.SLOT if fit is APART else Reason.OTHER_END
                continue
            later = [self._fit_of_change(view, c) for c in opening if moment(c) > moment(view)]
            is_before_all = later and view.head == TOUCH and len(later) == len(opening)
            if is_before_all or SAME in later or INSIDE in later:
                rulings[view.id] = COUNTED, Reason.RECOUNT
            elif set(later) <= {APART}:
                fits[view.id] = fit
            else:
                rulings[view.id] = DOUBT, Reason.OVERLAP
        return fits

    def _fit_of_stock(self, view: View, stock: View) -> Overlap:
        """Say how a view lies against a stock, by its things and their holder alone."""
        return self.index.fit(view, stock, ("what", "holder"))

    def _fit_of_change(self, view: View, stock: View) -> Overlap:
        """Say how a change lies against a stock.

        Handling a thing may change what it holds or how long it is, which leaves the fit unknown.
        """
        holder = stock.slots.get("holder")
        if view.head == TOUCH and (what := view.slots.get("what")) and what.modifiers:
            # Washing the dirty shirts makes clean ones.
            view = view._replace(slots={**view.slots, "what": what._replace(modifiers=())})
        fit = self._fit_of_stock(view, stock)
        if fit is APART and view.head == TOUCH and self._touches_its_stuff(view, stock):
            return UNKNOWN
        if fit is not APART or not (holder and holder.sort is Sort.PLACE and holder.noun):
            return fit
        within, is_attribute = self.overlaps.within, stock.frame == MEASURE
        is_filled = (
            is_attribute and view.frame != MEASURE and within(view.slots.get("holder"), holder)
        )
        what, sort = view.slots.get("what"), Thing(noun=holder.noun, modifiers=holder.modifiers)
        is_handled = within(what, Thing(noun=holder.noun)) and not self.overlaps.apart(what, sort)
        return UNKNOWN if is_filled or is_handled and (is_attribute or view.head == TOUCH) else fit

    def _touches_its_stuff(self, view: View, stock: View) -> bool:
        """Say whether an event handles what a stock is made of, as yarn is for balls of yarn."""
        words, what = stock.slots.get("what", Thing()).modifiers, view.slots.get("what")
        is_stuff = any(self.overlaps.within(Thing(noun=word), what) for word in words)
        return is_stuff and self.index.fit(view, stock, ("holder",)) is not APART

    def _is_far_end(self, view: View, stock: View, fit: Overlap) -> bool:
        """Say whether a change is the other end of the holder's own transfer.

        What Ann gives to the students goes to others than Ann, even if she is a student.
        """
        holder, end = stock.slots.get("holder"), view.slots.get("holder")
        return (
            fit not in WITHIN
            and end is not None
            and self.overlaps(end, holder) is UNKNOWN
            and self.overlaps(view.slots.get("other"), holder) is SAME
        )

    def _last_counted(self, stock: View) -> int:
        """Return the moment at which this very stock was last counted, or one before all."""
        at, moments = self.index.moment(stock), [-1]
        for bucket in self.index.of(HELD, stock.slots.get("holder")):
            for position in reversed(range(bisect_left(bucket, at, key=self.index.moment))):
                self.budget.spend(1)
                if self._fit_of_stock(bucket[position], stock) is SAME:
                    moments.append(self.index.moment(bucket[position]))
                    break
        return max(moments)

    def _opening(self, stock: View, counts: list[View], rulings: Rulings) -> list[View]:
        """Judge the counts. The members are the last count, or else the first of each part."""
        at, opening = self.index.moment(stock), list[View]()
        fits = {view.id: self._fit_of_stock(view, stock) for view in counts}
        last = [v for v in counts if fits[v.id] is SAME and self.index.moment(v) < at]
        for view in counts:
            lot, fit = self.lots[view.lot], fits[view.id]
            if fit is APART:
                verdict = OUT, Reason.SLOT
            elif lot.at == at:  # of two amounts in one list, neither is the whole stock
                verdict = (DOUBT, Reason.REPEAT) if fit is SAME else (OUT, Reason.LATER)
            elif fit is SAME:
                verdict = IN, Reason.FITS
            elif any(part.lot == lot.of for part in opening):
                verdict = COUNTED, Reason.PART
            elif lot.asked:
                verdict = COUNTED, Reason.SUMMARY
            elif last and lot.at == self.index.moment(last[0]) and self._is_beside(lot, stock):
                verdict = DOUBT, Reason.OVERLAP  # it is told beside the count, in one list
            elif last:
                verdict = self._after_count(view, last[0], stock)
            elif fit is INSIDE:
                verdict = self._as_part(view, opening)
            else:
                verdict = DOUBT, Reason.OVERLAP
            rulings[view.id] = verdict
            if verdict[0] is IN:
                opening.append(view)
        return opening

    def _is_beside(self, lot: Lot, stock: View) -> bool:
        """Say whether a lot told with a count may be further things of its stock.

        It is not if it is a whole, which sums the count up, or the contents of what is counted.
        """
        container = None if lot.of is None else self.lots[lot.of].slots.get("what")
        return not lot.whole and not (
            container and container.noun == stock.slots.get("what", Thing()).noun
        )

    def _after_count(self, view: View, last: View, stock: View) -> tuple[Verdict, Reason]:
        """Judge a count that follows the stock's last one. A narrower kind may be more things."""
        lot = self.lots[view.lot]
        is_taken_in = lot.of is not None or lot.whole or self.lots[last.lot].whole
        kinds = self.overlaps(view.slots.get("what"), stock.slots.get("what"))
        if is_taken_in or kinds in (SAME, AROUND):
            return COUNTED, Reason.RECOUNT
        return DOUBT, Reason.REPEAT

    def _as_part(self, view: View, parts: list[View]) -> tuple[Verdict, Reason]:
        """Judge a count of some of a stock, given the counts already taken for its parts."""
        lot = self.lots[view.lot]
        self.budget.spend(len(parts))
        for part in parts:
            fit = self._fit_of_stock(view, part)
            if lot.of == part.lot or (fit is SAME and lot.at > self.index.moment(part)):
                return COUNTED, Reason.RECOUNT
            if fit not in (APART, SAME):
                return DOUBT, Reason.REPEAT
        return IN, Reason.FITS

    def _opens_by_gaining(self, members: list[View]) -> bool:
        """Say whether a stock that is never counted may be taken to start from none.

        Its first change must be a told gain, and not one of "more". The holder must make that gain,
        or go on to draw from it, or else a place that is filled must be drawn on, or filled again
        by the same one. Newcomers who join others are the first of their kind. A gain of "some"
        must be drawn on.
        """
        first = members[0]
        lot = self.lots[first.lot]
        if (
            STARTS_FROM_NONE not in self.conventions
            or first.head != GAIN
            or lot.further
            or lot.asked
        ):
            return False
        losses = [view for view in members if view.head == LOSS]
        is_own = any(v.slots.get("who") == first.slots.get("holder") for v in (first, *losses))
        is_kept_up = any(first.slots.get("who") in (None, v.slots.get("who")) for v in members[1:])
        is_filled = first.frame == "put" and (is_kept_up or bool(losses) and lot.word != "add")
        is_measured = len(lot.measures) > 1 or any(m.value is not None for m in lot.measures)
        is_known = is_measured or lot.whole or lot.of is not None
        return (is_own or is_filled or first.verb == "join") and (is_known or bool(losses))

    def _uncovered(self, opening: list[View], members: list[View]) -> list[View]:
        """Return the losses of things that no count and no gain accounts for."""
        # In story order, and not a set: the proof cites the comparisons that are made.
        held = dict.fromkeys(view.slots.get("what") for view in opening)
        found = []
        for view in members:
            what = view.slots.get("what")
            if view.head == GAIN:
                held[what] = None
            elif held and what not in held and all(self.overlaps.apart(what, k) for k in held):
                found.append(view)
        return found
