"""Judges which events are the parts of a whole, such as "the pens that Ann bought in all"."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from core.common.budget import Budget
from core.engine.lexicon.overlap import APART, AROUND, SAME
from core.engine.model.forms import (
    CIRCUMSTANCES,
    STANDARD_SLOTS,
    WITHIN,
    Lot,
    Mode,
    Overlap,
    Sort,
    Thing,
)
from core.engine.model.grounds import ALL_TOLD, SEPARATE_THINGS, Judgement, Reason, View
from core.engine.rules.index import COUNTED, DOUBT, IN, OUT, Rulings, ViewIndex

_DISTINGUISHING = ("who", "what", *CIRCUMSTANCES)

# The last view of each description, by the slots that hold people and then by those people.
_Shapes = dict[tuple[str, ...], dict[tuple[Thing, ...], dict[object, View]]]


class EventTotals:
    """Judges wholes. `total_of` gives the judgement of another whole, which may be a part."""

    def __init__(
        self, index: ViewIndex, budget: Budget, total_of: Callable[[int], Judgement]
    ) -> None:
        self.index, self.budget, self.total_of = index, budget, total_of
        self.lots, self.views, self.overlaps = index.lots, index.views, index.overlaps

    def judge(self, whole: Lot) -> tuple[Rulings, tuple[str, ...]]:
        """Judge the events that may be parts of a whole."""
        description = self.index.told[whole.id]
        rulings: Rulings = {
            v.id: (DOUBT, Reason.UNREAD) for v in self.index.unread if v.lot != whole.id
        }
        fits: dict[int, Overlap] = {}
        for bucket in self.index.of(whole.frame, whole.slots.get("who")):
            for view in bucket:
                lot = self.lots[view.lot]
                if lot is whole or lot.mode is not whole.mode or (lot.asked and not view.rule):
                    continue
                fit = self.index.fit(view, description)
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
        members = self.settle(fits, rulings, strict=True)
        return rulings, (ALL_TOLD, SEPARATE_THINGS) if len(members) > 1 else ()

    def _vaguer(self, description: View) -> Iterable[View]:
        """Yield the events of a wider frame that may fit: what was got may have been picked."""
        who = description.slots.get("who")
        for wider in self.index.restated.get(description.id, ()):
            for bucket in self.index.of(wider.frame, who) if wider.slots.get("who") == who else ():
                for view in bucket:
                    lot = self.lots[view.lot]
                    is_told = lot.mode is Mode.ACTUAL and not lot.asked
                    if (
                        is_told
                        and self.index.is_general(view)
                        and self.index.fit(view, wider) is not APART
                    ):
                        yield view

    def _is_named(self, view: View, description: View) -> bool:
        """Say whether each slot of a view is standard or in the description.

        Any other slot may change what the event means.
        """
        return STANDARD_SLOTS.issuperset(view.slots.keys() - description.slots.keys())

    def settle(self, fits: dict[int, Overlap], rulings: Rulings, *, strict: bool) -> list[View]:
        """Give their verdicts to events or changes that are not apart, and return the members."""
        views = sorted((self.views[number] for number in fits), key=self.index.moment)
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
        verdicts = {ruling.verdict for ruling in self.total_of(whole.id).rulings}
        return None if DOUBT in verdicts else IN in verdicts

    def _repeats(self, members: Sequence[View], strict: bool) -> Iterable[View]:
        """Yield the members that may tell again of things that an earlier one told of."""
        earlier: dict[tuple[str, str], _Shapes] = defaultdict(dict)
        for view in members if len(members) > 1 else ():
            told = {slot: view.slots[slot] for slot in _DISTINGUISHING if slot in view.slots}
            people = {s: t for s, t in told.items() if t.sort is Sort.PERSON and not t.members}
            shapes = earlier[view.head, view.frame]
            alike = shapes.setdefault(tuple(people), {}).setdefault(tuple(people.values()), {})
            if not self.lots[view.lot].further:
                # Lots of one shape that differ in a person are apart, and need no comparing.
                others = [groups for shape, groups in shapes.items() if shape != tuple(people)]
                groups = [alike, *(group for found in others for group in found.values())]
                rivals = [rival for group in groups for rival in group.values()]
                self.budget.spend(len(rivals))
                if not all(self._are_separate(rival, view, strict) for rival in rivals):
                    yield view
            alike[view.verb, *told.items()] = view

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
        """Say whether two lots are surely of different things: they differ, or are told alike."""
        if first.verb and second.verb and first.verb != second.verb:
            return True
        if self.index.are_rival_ways(first, second):
            return True
        shapes = [{s for s in _DISTINGUISHING if s in view.slots} for view in (first, second)]
        fits = {self.overlaps(first.slots[s], second.slots[s]) for s in shapes[0] & shapes[1]}
        if APART in fits:
            return True
        is_alike = shapes[0] == shapes[1] and (first.verb, first.rule) == (second.verb, second.rule)
        is_plainer = shapes[0] <= shapes[1] or shapes[1] <= shapes[0]
        return fits <= {SAME} and (is_alike or (is_plainer and not strict))


def _precedes(first: Lot, second: Lot) -> bool:
    """Say whether a whole comes before another. Of two that are alike, the later is the sum."""
    return (first.asked, first.at, first.id) < (second.asked, second.at, second.id)
