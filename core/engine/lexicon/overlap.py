"""Compares the things in two slots as sets: the same, inside, around, apart or unknown."""

from collections.abc import Collection, Iterable

from core.engine.lexicon.lexicon import Lexicon
from core.engine.model.forms import WITHIN, Overlap, Sort, Thing

SAME, INSIDE, AROUND, APART, UNKNOWN = Overlap

_REVERSED = {INSIDE: AROUND, AROUND: INSIDE}
_PEOPLE = (Sort.PERSON, Sort.GROUP)


class Overlaps:
    """Compares the things of one story, and keeps the lexicon entries that it relied on."""

    def __init__(self, lexicon: Lexicon, contrasts: Collection[tuple[str, str]] = ()) -> None:
        self.lexicon = lexicon
        self.contrasts = contrasts
        self.nouns: dict[tuple[str, str], Overlap] = {}
        self.exclusive: set[tuple[str, str]] = set()
        self.separate: set[tuple[str, str]] = set()
        self._known: dict[tuple[Thing, Thing], Overlap] = {}

    def __call__(self, one: Thing | None, other: Thing | None) -> Overlap:
        """Return how one thing lies against another. A missing slot may hold anything."""
        if one == other:
            return SAME
        if one is None or other is None:
            return APART if (one or other or Thing()).sort is Sort.OUTSIDE else UNKNOWN
        if (found := self._known.get((one, other))) is None:
            found = self._known[one, other] = self._compare(one, other)
        return found

    def forget(self) -> None:
        """Drop what is remembered, because the contrasts have grown."""
        self._known.clear()

    def within(self, one: Thing | None, other: Thing | None) -> bool:
        """Say whether one thing is the other, or inside it."""
        return self(one, other) in WITHIN

    def apart(self, one: Thing | None, other: Thing | None) -> bool:
        """Say whether two things have nothing in common."""
        return self(one, other) is APART

    def _compare(self, one: Thing, other: Thing) -> Overlap:
        if one.members or other.members:
            return self._of_members(one.members or (one,), other.members or (other,))
        if Sort.OUTSIDE in (one.sort, other.sort):
            return APART
        if Sort.KIND in (one.sort, other.sort):
            return self._of_kinds(one, other)
        if self._belongs(one, other):
            return INSIDE
        if self._belongs(other, one):
            return AROUND
        if one.sort in _PEOPLE and other.sort in _PEOPLE:
            return self._of_people(one, other)
        if one.sort in _PEOPLE or other.sort in _PEOPLE:
            return UNKNOWN if Sort.BODY in (one.sort, other.sort) else APART
        return self._of_places(one, other)

    def _of_members(self, ones: tuple[Thing, ...], others: tuple[Thing, ...]) -> Overlap:
        """Compare two lists of things, such as "Ann and Bo" and "Ann"."""
        if all(self.apart(one, other) for one in ones for other in others):
            return APART
        inside = all(any(self.within(one, other) for other in others) for one in ones)
        return _nesting(inside, all(any(self.within(b, a) for a in ones) for b in others))

    def _belongs(self, place: Thing, owner: Thing) -> bool:
        """Say whether a place is someone's, so that what is in Ann's bag is Ann's."""
        return place.sort is Sort.PLACE and bool(place.owner) and self.within(place.owner, owner)

    def _of_people(self, one: Thing, other: Thing) -> Overlap:
        if one.sort is other.sort is Sort.PERSON or one == other.owner or other == one.owner:
            return APART
        names = [one.name or one.noun], [other.name or other.noun]
        if one.sort is not other.sort and self._contrasted(*names):
            return APART
        found = self._of_kinds(one, other)
        if one.sort is other.sort or found is APART:
            return APART if one.serial != other.serial else found
        return UNKNOWN

    def _of_places(self, one: Thing, other: Thing) -> Overlap:
        if one.owner and other.owner and self.apart(one.owner, other.owner):
            return APART
        if one._replace(owner=None) == other._replace(owner=None):
            return _nesting(not other.owner, not one.owner)
        if one.noun == other.noun:
            # Two mentions that the reader did not take for one thing are of two.
            return APART if one.name == other.name or not one.noun else UNKNOWN
        if one.noun and other.noun and self.lexicon.nouns.separate(one.noun, other.noun):
            self.separate.add((one.noun, other.noun))
            return APART
        return APART if self._contrasted([one.noun], [other.noun]) else UNKNOWN

    def _of_kinds(self, one: Thing, other: Thing) -> Overlap:
        """Compare two descriptions by their nouns, modifiers and owners."""
        if one.noun == other.noun or not (one.noun and other.noun):
            nouns = _nesting(
                one.noun == other.noun or not other.noun, not one.noun or one.noun == other.noun
            )
        else:
            nouns = self.nouns[one.noun, other.noun] = self.lexicon.relate(one.noun, other.noun)
        ours = [word for word in one.modifiers if word not in other.modifiers]
        theirs = [word for word in other.modifiers if word not in one.modifiers]
        if (
            nouns is APART
            or (nouns is UNKNOWN and self._contrasted([one.noun], [other.noun]))
            or self._contrasted(ours, theirs)
            or self.exclude(ours, theirs)
            or (one.owner and other.owner and self.apart(one.owner, other.owner))
        ):
            return APART
        if one.sort is Sort.KIND and one.owner and not other.owner:  # Monday morning, and Monday
            part = self(one.owner, other)
            if part in WITHIN or (part is APART and nouns is UNKNOWN):
                return APART if part is APART else INSIDE
        if other.sort is Sort.KIND and other.owner and not one.owner:
            found = self(other, one)
            return _REVERSED.get(found, found)
        inside = nouns in WITHIN and not theirs and other.name in ("", one.name)
        around = nouns in (SAME, AROUND) and not ours and one.name in ("", other.name)
        return _nesting(
            inside and (not other.owner or self.within(one.owner, other.owner)),
            around and (not one.owner or self.within(other.owner, one.owner)),
        )

    def _contrasted(self, ours: Iterable[str], theirs: Collection[str]) -> bool:
        """Say whether the story sets one of our words against one of theirs."""
        return any((min(a, b), max(a, b)) in self.contrasts for a in ours for b in theirs)

    def exclude(self, ours: Iterable[str], theirs: Collection[str]) -> bool:
        """Say whether the lexicon has one of our words exclude one of theirs, and note which."""
        nouns = self.lexicon.nouns
        pairs = [(a, b) for a in ours for b in theirs if nouns.exclude(a, b) or nouns.opposed(a, b)]
        self.exclusive.update(pairs)
        return bool(pairs)


def _nesting(inside: bool, around: bool) -> Overlap:
    """Return the overlap of two sets, given whether each lies within the other."""
    if inside:
        return SAME if around else INSIDE
    return AROUND if around else UNKNOWN
