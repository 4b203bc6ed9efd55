"""Totals: the only step from what a text does not say. Every fact gets a verdict.

A fact is *in* a total, *apart* from it, already *counted*, or in *doubt*. One doubt means that the
total gives no equation. A fact of another verb, mode or person, or one that comes before the last
count, is apart on its face: the index passes over it, which keeps a long story linear.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from core.engine.lexicon import Lexicon
from core.engine.lexicon.overlap import APART, AROUND, INSIDE, SAME, UNKNOWN, Overlaps
from core.engine.model.effort import Effort
from core.engine.model.forms import (
    CIRCUMSTANCES,
    ENDS,
    STANDARD_SLOTS,
    WITHIN,
    Forms,
    Lot,
    Mode,
    Overlap,
    Sort,
    Thing,
)
from core.engine.model.grounds import (
    EFFECTS,
    GAIN,
    HELD,
    LOSS,
    TOUCH,
    Judgement,
    Question,
    Reason,
    Ruling,
    Verdict,
    View,
)
from core.engine.rules.views import Views

IN, OUT, COUNTED, DOUBT = Verdict

ALL_TOLD = "mentioned_total"
NO_OTHER_CHANGE = "nothing_changes"
SEPARATE_THINGS = "separate_things"
STARTS_FROM_NONE = "starts_from_none"
UNSTATED_CHANGE = "unstated_change"

MEASURE = "measure"  # the frame of a count of an attribute

_CHANGES = "changes"  # gains, losses and touches share one shelf of the index
_DISTINGUISHING = ("who", "what", *CIRCUMSTANCES)

Rulings = dict[int, tuple[Verdict, Reason]]


class Totals:
    """Judges the facts of one story for each total that is asked of it."""

    def __init__(
        self, forms: Forms, views: Views, lexicon: Lexicon, overlaps: Overlaps, effort: Effort
    ) -> None:
        self.lots = {fact.id: fact for fact in forms.facts if isinstance(fact, Lot)}
        self.views, self.unread = views
        self.conventions = lexicon.conventions
        self.overlaps = overlaps
        self.effort = effort
        self.judgements: dict[tuple[Question, int], Judgement] = {}
        self.told = {view.lot: view for view in self.views if not view.rule}
        self.held = {view.lot: view for view in self.views if view.head == HELD}
        self._index: dict[str, dict[Thing | None, list[View]]] = defaultdict(dict)
        self._restated: dict[int | None, list[View]] = defaultdict(list)
        for view in sorted(self.views, key=self._moment):
            if view.rule and view.head not in EFFECTS:
                self._restated[view.parent].append(view)
            head = _CHANGES if view.head in (GAIN, LOSS, TOUCH) else view.head
            party = view.slots.get("holder" if view.head in EFFECTS else "who")
            person = party if party and party.sort is Sort.PERSON and not party.members else None
            self._index[head].setdefault(person, []).append(view)

    def judge(self, question: Question, lot: int) -> Judgement:
        if (question, lot) not in self.judgements:
            judge = {Question.PARTS: self._parts, Question.STOCK: self._stock}
            rulings, assumptions = judge.get(question, self._rate)(self.lots[lot])
            self.effort.spend(5 * len(rulings))
            found = tuple([Ruling(view, *ruling) for view, ruling in rulings.items()])
            self.judgements[question, lot] = Judgement(question, lot, found, assumptions)
        return self.judgements[question, lot]

    def members(self, judgement: Judgement) -> list[View]:
        """Return the members in story order, or none at all if any fact is in doubt."""
        if any(ruling.verdict is DOUBT for ruling in judgement.rulings):
            return []
        found = [self.views[ruling.view] for ruling in judgement.rulings if ruling.verdict is IN]
        return sorted(found, key=self._moment)

    def fit(self, view: View, description: View, slots: Iterable[str] = ()) -> Overlap:
        """Say how a lot lies against a description, slot by slot."""
        if not slots and self._are_other_deeds(view, description):
            return APART
        inside = around = True
        for slot in slots or (view.slots.keys() | description.slots.keys()).difference(ENDS):
            ours, theirs = view.slots.get(slot), description.slots.get(slot)
            if (found := self.overlaps(ours, theirs)) is APART:
                return APART
            if slot == "what" and found is INSIDE and self._may_mean_contents(ours, theirs):
                found = UNKNOWN
            if not slots and (ours is None or theirs is None):
                found = AROUND if ours is None else INSIDE
            inside, around = inside and found in WITHIN, around and found in (SAME, AROUND)
        if not slots and view.verb != description.verb:
            inside, around = inside and not description.verb, around and not view.verb
        return (SAME if around else INSIDE) if inside else (AROUND if around else UNKNOWN)

    def _may_mean_contents(self, kind: Thing | None, wider: Thing | None) -> bool:
        """Two packs of 5 pens may be 2 items, or 10."""
        fits = self.overlaps.lexicon.fits
        if not (kind and wider) or kind.noun == wider.noun:
            return False
        return fits(kind.noun, "packaging") and fits(wider.noun, "vague")

    def _are_other_deeds(self, first: View, second: View) -> bool:
        """What was eaten was not lost. What was got, a general verb, may have been found."""
        is_different = first.verb and second.verb and first.verb != second.verb
        return bool(is_different) and not (self._is_general(first) or self._is_general(second))

    def _is_general(self, view: View) -> bool:
        senses = self.overlaps.lexicon.verbs.senses.get(view.verb, ())
        return any(sense.general and sense.frame.name == view.frame for sense in senses)

    def _moment(self, view: View) -> int:
        return self.lots[view.lot].at

    def _shelves(self, head: str, party: Thing | None) -> list[list[View]]:
        """Return the views that may be of a party, as lists that are each in story order."""
        shelves = self._index.get(head, {})
        if party and party.sort is Sort.PERSON and not party.members:
            return [shelves.get(party, []), shelves.get(None, [])]
        return list(shelves.values())

    def _between(self, head: str, party: Thing | None, start: int, end: int) -> list[View]:
        found: list[View] = []
        for shelf in self._shelves(head, party):
            first, last = (bisect_left(shelf, at, key=self._moment) for at in (start, end))
            found += shelf[first:last]
        return sorted(found, key=self._moment)

    # Events.

    def _parts(self, whole: Lot) -> tuple[Rulings, tuple[str, ...]]:
        """Judge the events that may be parts of a whole."""
        description = self.told[whole.id]
        rulings: Rulings = {v.id: (DOUBT, Reason.UNREAD) for v in self.unread if v.lot != whole.id}
        fits: dict[int, Overlap] = {}
        for shelf in self._shelves(whole.frame, whole.slots.get("who")):
            for view in shelf:
                lot = self.lots[view.lot]
                if lot is whole or lot.mode is not whole.mode or (lot.asked and not view.rule):
                    continue
                fit = self.fit(view, description)
                if fit is APART:
                    rulings[view.id] = OUT, Reason.SLOT
                elif lot.further and lot.at > whole.at and not whole.asked:
                    rulings[view.id] = OUT, Reason.LATER
                elif lot.whole and (fit is AROUND or fit is SAME and _precedes(whole, lot)):
                    rulings[view.id] = COUNTED, Reason.SUMMARY
                elif not self._is_named(view, description):
                    rulings[view.id] = DOUBT, Reason.UNREAD
                else:
                    rulings.pop(view.id, None)
                    fits[view.id] = fit
        rulings |= {view.id: (DOUBT, Reason.OVERLAP) for view in self._vaguer(description)}
        members = self._settle(fits, rulings, strict=True)
        return rulings, (ALL_TOLD, SEPARATE_THINGS) if len(members) > 1 else ()

    def _vaguer(self, description: View) -> Iterable[View]:
        """Yield the events of a wider frame that may fit: what was got may have been picked."""
        who = description.slots.get("who")
        for wider in self._restated.get(description.id, ()):
            for shelf in self._shelves(wider.frame, who) if wider.slots.get("who") == who else ():
                for view in shelf:
                    lot = self.lots[view.lot]
                    is_told = lot.mode is Mode.ACTUAL and not lot.asked
                    if is_told and self._is_general(view) and self.fit(view, wider) is not APART:
                        yield view

    def _is_named(self, view: View, description: View) -> bool:
        """A slot that no rule knows may change the meaning, unless the description has it too."""
        return STANDARD_SLOTS.issuperset(view.slots.keys() - description.slots.keys())

    def _settle(self, fits: dict[int, Overlap], rulings: Rulings, *, strict: bool) -> list[View]:
        """Give their verdicts to events or changes that are not apart, and return the members."""
        views = sorted((self.views[number] for number in fits), key=self._moment)
        inside = {(view.lot, view.head) for view in views if fits[view.id] in WITHIN}
        exact = {self.lots[view.lot].of for view in views if fits[view.id] is SAME}
        members, seen = [], set()
        for view in views:
            lot = self.lots[view.lot]
            if (lot.of, view.head) in inside or (fits[view.id] is AROUND and lot.id in exact):
                rulings[view.id] = COUNTED, Reason.PART
            elif lot.whole and (parts := self._has_parts(lot)) is not False:
                rulings[view.id] = (COUNTED, Reason.SUMMARY) if parts else (DOUBT, Reason.OVERLAP)
            elif fits[view.id] not in WITHIN:
                rulings[view.id] = DOUBT, Reason.OVERLAP
            elif strict and lot.id in seen:
                rulings[view.id] = COUNTED, Reason.RECOUNT
            else:
                rulings[view.id] = IN, Reason.FITS
                members.append(view)
                seen.add(lot.id)
        for view in (*self._repeats(members, strict), *self._retold(members)):
            rulings[view.id] = DOUBT, Reason.REPEAT
        return members

    def _has_parts(self, whole: Lot) -> bool | None:
        """Say whether the story tells any part of a whole. None means that it is in doubt."""
        if (Question.PARTS, whole.id) not in self.judgements:
            # Until it is judged, a whole that leads back to itself is in doubt.
            pending = Ruling(self.told[whole.id].id, DOUBT, Reason.OVERLAP)
            self.judgements[Question.PARTS, whole.id] = Judgement(
                Question.PARTS, whole.id, (pending,)
            )
            rulings, assumptions = self._parts(whole)
            found = tuple([Ruling(view, *ruling) for view, ruling in rulings.items()])
            self.judgements[Question.PARTS, whole.id] = Judgement(
                Question.PARTS, whole.id, found, assumptions
            )
        verdicts = {ruling.verdict for ruling in self.judgements[Question.PARTS, whole.id].rulings}
        return None if DOUBT in verdicts else IN in verdicts

    def _repeats(self, members: Sequence[View], strict: bool) -> list[View]:
        """Return the members that may tell again of things that an earlier one told of."""
        earlier: dict[object, dict[object, dict[object, View]]] = defaultdict(dict)
        found = []
        for view in members if len(members) > 1 else ():
            told = {slot: view.slots[slot] for slot in _DISTINGUISHING if slot in view.slots}
            people = {s: t for s, t in told.items() if t.sort is Sort.PERSON and not t.members}
            shapes, key = earlier[view.head, view.frame], tuple(people.items())
            alike = shapes.setdefault(tuple(people), {}).setdefault(key, {})  # type: ignore
            if not self.lots[view.lot].further:
                # Lots of one shape that differ in a person are apart, and need no comparing.
                rivals = [*alike.values()]
                for shape, groups in shapes.items():
                    if shape != tuple(people):
                        rivals += [other for group in groups.values() for other in group.values()]
                self.effort.spend(len(rivals))
                if not all(self._are_separate(other, view, strict) for other in rivals):
                    found.append(view)
            alike[view.verb, *told.items()] = view
        return found

    def _retold(self, members: Sequence[View]) -> Iterable[View]:
        """Yield each transfer that may be the one before it, told from its other end."""
        frames: dict[object, str] = {}
        for view in members:
            other = view.slots.get("other")
            if other and other.sort is Sort.PERSON:
                key = (view.head, view.slots.get("holder"), other, view.slots.get("what"))
                if (
                    frames.setdefault(key, view.frame) != view.frame
                    and not self.lots[view.lot].further
                ):
                    yield view

    def _are_separate(self, first: View, second: View, strict: bool) -> bool:
        if first.verb and second.verb and first.verb != second.verb:
            return True
        shapes = [{s for s in _DISTINGUISHING if s in view.slots} for view in (first, second)]
        fits = {self.overlaps(first.slots[s], second.slots[s]) for s in shapes[0] & shapes[1]}
        if APART in fits:
            return True
        is_alike = shapes[0] == shapes[1] and (first.verb, first.rule) == (second.verb, second.rule)
        is_plainer = shapes[0] <= shapes[1] or shapes[1] <= shapes[0]
        return fits <= {SAME} and (is_alike or (is_plainer and not strict))

    # Stocks.

    def _stock(self, count: Lot) -> tuple[Rulings, tuple[str, ...]]:
        """Judge the counts and changes that lead up to a count."""
        stock, rulings = self.held[count.id], Rulings()
        holder = stock.slots.get("holder")
        start = self._last_counted(stock)
        counts = self._between(HELD, holder, start, count.at + 1)
        opening = self._opening(stock, [view for view in counts if view is not stock], rulings)
        fits = {}
        changes = self._between(_CHANGES, holder, start, count.at)
        for view in changes:
            fit = self._fit_of_change(view, stock)
            if fit is APART or self._is_far_end(view, stock, fit):
                rulings[view.id] = OUT, Reason.SLOT if fit is APART else Reason.OTHER_END
            elif later := [c for c in opening if self._moment(c) > self._moment(view)]:
                touched = [self._fit_of_change(view, other) for other in later]
                if (
                    view.head == TOUCH
                    and len(later) == len(opening)
                    or SAME in touched
                    or INSIDE in touched
                ):
                    rulings[view.id] = COUNTED, Reason.RECOUNT
                elif set(touched) == {APART}:
                    fits[view.id] = fit
                else:
                    rulings[view.id] = DOUBT, Reason.OVERLAP
            else:
                fits[view.id] = fit
        touches = [self.views[number] for number in fits if self.views[number].head == TOUCH]
        members = self._settle(
            {n: fit for n, fit in fits.items() if self.views[n].head != TOUCH},
            rulings,
            strict=False,
        )
        moved = {view.lot for view in members}
        first = min(map(self._moment, (*opening, *members)), default=start)
        for view in touches:
            lot = self.lots[view.lot]
            is_past = lot.at < first and bool(opening or not any(m.span for m in lot.measures))
            is_counted = (
                (lot.id in moved and fits[view.id] is UNKNOWN) or lot.of in moved or is_past
            )
            rulings[view.id] = (COUNTED, Reason.PART) if is_counted else (DOUBT, Reason.OVERLAP)
        for view in self.unread:
            if first < self._moment(view) < count.at or (
                not opening and self._moment(view) < count.at
            ):
                rulings[view.id] = DOUBT, Reason.UNREAD
        assumptions = [NO_OTHER_CHANGE] if members or rulings else []
        if len(opening) > 1:
            assumptions.append(ALL_TOLD)
        if any(self.lots[view.lot].asked for view in members):
            assumptions.append(UNSTATED_CHANGE)
        if not opening and members and self._opens_by_gaining(members):
            assumptions.append(STARTS_FROM_NONE)
        for view in self._uncovered(opening, members):
            rulings[view.id] = DOUBT, Reason.UNCOVERED
        return rulings, tuple(assumptions)

    def _fit_of_stock(self, view: View, stock: View) -> Overlap:
        return self.fit(view, stock, ("what", "holder"))

    def _fit_of_change(self, view: View, stock: View) -> Overlap:
        """To touch a thing may change what it holds, or how long it is."""
        holder = stock.slots.get("holder")
        if view.head == TOUCH and (what := view.slots.get("what")) and what.modifiers:
            # Washing the dirty shirts makes clean ones.
            view = view._replace(slots={**view.slots, "what": what._replace(modifiers=())})
        fit = self._fit_of_stock(view, stock)
        is_attribute = stock.frame == MEASURE
        if (
            fit is APART
            and holder
            and holder.sort is Sort.PLACE
            and holder.noun
            and (view.head == TOUCH or is_attribute)
        ):
            what = view.slots.get("what")
            is_filled = (
                is_attribute
                and view.frame != MEASURE
                and "holder" in view.slots
                and self.overlaps.within(view.slots["holder"], holder)
            )
            if is_filled or (what and self.overlaps.within(what, Thing(noun=holder.noun))):
                return UNKNOWN
        return fit

    def _is_far_end(self, view: View, stock: View, fit: Overlap) -> bool:
        """What Ann gives to the students goes to others than Ann."""
        holder, end = stock.slots.get("holder"), view.slots.get("holder")
        return (
            fit not in WITHIN
            and end is not None
            and self.overlaps(end, holder) is UNKNOWN
            and self.overlaps(view.slots.get("other"), holder) is SAME
        )

    def _last_counted(self, stock: View) -> int:
        """Return the moment at which this very stock was last counted, or one before all."""
        at, moments = self._moment(stock), [-1]
        for shelf in self._shelves(HELD, stock.slots.get("holder")):
            for position in reversed(range(bisect_left(shelf, at, key=self._moment))):
                self.effort.spend(1)
                if self._fit_of_stock(shelf[position], stock) is SAME:
                    moments.append(self._moment(shelf[position]))
                    break
        return max(moments)

    def _opening(self, stock: View, counts: list[View], rulings: Rulings) -> list[View]:
        """Judge the counts. The members are the last count, or else the first of each part."""
        at, opening = self._moment(stock), list[View]()
        fits = {view.id: self._fit_of_stock(view, stock) for view in counts}
        last = [v for v in counts if fits[v.id] is SAME and self._moment(v) < at]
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
            elif last and lot.at == self._moment(last[0]) and self._is_beside(lot, stock):
                verdict = DOUBT, Reason.OVERLAP  # it is told beside the count, in one list
            elif last:
                is_taken_in = lot.of is not None or lot.whole or self.lots[last[0].lot].whole
                is_wider = self.overlaps(view.slots.get("what"), stock.slots.get("what")) in (
                    SAME,
                    AROUND,
                )
                verdict = (
                    (COUNTED, Reason.RECOUNT) if is_taken_in or is_wider else (DOUBT, Reason.REPEAT)
                )
            elif fit is INSIDE:
                verdict = self._as_part(view, opening)
            else:
                verdict = DOUBT, Reason.OVERLAP
            rulings[view.id] = verdict
            if verdict[0] is IN:
                opening.append(view)
        return opening

    def _is_beside(self, lot: Lot, stock: View) -> bool:
        """A whole sums a count up, and what is in some boxes is not more boxes."""
        vessel = None if lot.of is None else self.lots[lot.of].slots.get("what")
        return not lot.whole and not (
            vessel and vessel.noun == stock.slots.get("what", Thing()).noun
        )

    def _as_part(self, view: View, parts: list[View]) -> tuple[Verdict, Reason]:
        lot = self.lots[view.lot]
        self.effort.spend(len(parts))
        for part in parts:
            fit = self._fit_of_stock(view, part)
            if lot.of == part.lot or (fit is SAME and lot.at > self._moment(part)):
                return COUNTED, Reason.RECOUNT
            if fit not in (APART, SAME):
                return DOUBT, Reason.REPEAT
        return IN, Reason.FITS

    def _opens_by_gaining(self, members: list[View]) -> bool:
        """The side condition of starting from none: a told gain, not "more", that the holder
        makes or goes on to draw from."""
        first = members[0]
        lot = self.lots[first.lot]
        return (
            STARTS_FROM_NONE in self.conventions
            and first.head == GAIN
            and not (lot.further or lot.asked)
            and any(
                view.slots.get("who") == first.slots.get("holder")
                for view in members
                if view is first or view.head == LOSS
            )
            and (
                lot.of is not None
                or len(lot.measures) > 1
                or lot.whole
                or any(m.value is not None for m in lot.measures)
            )
        )

    def _uncovered(self, opening: list[View], members: list[View]) -> list[View]:
        """Return the losses of things that no count and no gain accounts for."""
        held = {view.slots.get("what") for view in opening}
        found = []
        for view in members:
            what = view.slots.get("what")
            if view.head == GAIN:
                held.add(what)
            elif held and what not in held and all(self.overlaps.apart(what, k) for k in held):
                found.append(view)
        return found

    # Rates.

    def _rate(self, scope: Lot) -> tuple[Rulings, tuple[str, ...]]:
        """Judge what may unsettle a rate: an event that no rule reads, or a rival rate."""
        rulings: Rulings = {view.id: (DOUBT, Reason.UNREAD) for view in self.unread}
        description, names = self.told[scope.id], {measure.name for measure in scope.measures}
        for shelf in self._shelves(scope.frame, scope.slots.get("who")):
            for view in shelf:
                lot = self.lots[view.lot]
                is_scope = (lot.whole or lot.mode is Mode.SUPPOSED) and not (lot.asked or view.rule)
                if is_scope and lot is not scope and names == {m.name for m in lot.measures}:
                    fit = self.fit(view, description)
                    if fit is not APART:
                        is_same = fit is SAME
                        rulings[view.id] = (
                            (COUNTED, Reason.RECOUNT) if is_same else (DOUBT, Reason.OVERLAP)
                        )
        return rulings, ()


def _precedes(first: Lot, second: Lot) -> bool:
    """Of two wholes with one description, the later is the sum of the earlier. Questions are last."""
    return (first.asked, first.id) < (second.asked, second.id)
