"""An index of a story's views, by what they do and by whom, and how one fits a description.

A fact of another verb, mode or person, or one that comes before the last count, is apart on its
face. The index passes over it, which keeps the work on a long story linear.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from core.engine.lexicon.overlap import APART, AROUND, INSIDE, SAME, UNKNOWN, Overlaps
from core.engine.model.forms import ENDS, WITHIN, Forms, Lot, Overlap, Sort, Thing
from core.engine.model.grounds import EFFECTS, GAIN, HELD, LOSS, TOUCH, Reason, Verdict, View
from core.engine.rules.views import Views

IN, OUT, COUNTED, DOUBT = Verdict
CHANGES = "changes"  # gains, losses and touches share one bucket

Rulings = dict[int, tuple[Verdict, Reason]]  # by the id of the view


class ViewIndex:
    """The views of one story, in buckets by their head and their person."""

    def __init__(self, forms: Forms, views: Views, overlaps: Overlaps) -> None:
        self.lots = {fact.id: fact for fact in forms.facts if isinstance(fact, Lot)}
        self.views, self.unread = views
        self.overlaps = overlaps
        self.told = {view.lot: view for view in self.views if not view.rule}
        self.held = {view.lot: view for view in self.views if view.head == HELD}
        self._buckets: dict[str, dict[Thing | None, list[View]]] = defaultdict(dict)
        self.restated: dict[int | None, list[View]] = defaultdict(list)
        for view in sorted(self.views, key=self.moment):
            if view.rule and view.head not in EFFECTS:
                self.restated[view.parent].append(view)
            head = CHANGES if view.head in (GAIN, LOSS, TOUCH) else view.head
            party = view.slots.get("holder" if view.head in EFFECTS else "who")
            person = party if party and party.sort is Sort.PERSON and not party.members else None
            self._buckets[head].setdefault(person, []).append(view)

    def fit(self, view: View, description: View, slots: Iterable[str] = ()) -> Overlap:
        """Say how a lot lies against a description, slot by slot."""
        if not slots and self._have_different_verbs(view, description):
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
        """Say whether a vague noun may count packs or their contents: "2 packs" as "items"."""
        fits = self.overlaps.lexicon.fits
        if not (kind and wider) or kind.noun == wider.noun:
            return False
        return fits(kind.noun, "packaging") and fits(wider.noun, "vague")

    def _have_different_verbs(self, first: View, second: View) -> bool:
        """Say whether verbs set two events apart. A general one, such as "get", never does."""
        if self.are_rival_ways(first, second):
            return True
        is_different = first.verb and second.verb and first.verb != second.verb
        return bool(is_different) and not (self.is_general(first) or self.is_general(second))

    def are_rival_ways(self, first: View, second: View) -> bool:
        """Say whether the lexicon keeps two ways of getting apart: what is bought is not found."""
        ours, theirs = (
            (v.verb or self.lots[v.lot].frame) if v.rule else v.verb for v in (first, second)
        )
        return bool(first.rule or second.rule) and self.overlaps.exclude([ours], [theirs])

    def is_general(self, view: View) -> bool:
        """Say whether a view's verb may stand for any verb of its frame."""
        senses = self.overlaps.lexicon.verbs.senses.get(view.verb, ())
        return any(sense.general and sense.frame.name == view.frame for sense in senses)

    def moment(self, view: View) -> int:
        """Return a view's place in story order."""
        return self.lots[view.lot].at

    def of(self, head: str, party: Thing | None) -> list[list[View]]:
        """Return the views that may be of a party, as lists that are each in story order."""
        buckets = self._buckets.get(head, {})
        if party and party.sort is Sort.PERSON and not party.members:
            return [buckets.get(party, []), buckets.get(None, [])]
        return list(buckets.values())

    def between(self, head: str, party: Thing | None, start: int, end: int) -> list[View]:
        """Return the views that may be of a party, from one moment until before another."""
        found: list[View] = []
        for bucket in self.of(head, party):
            first, last = (bisect_left(bucket, at, key=self.moment) for at in (start, end))
            found += bucket[first:last]
        return sorted(found, key=self.moment)
