"""The verifier's own comparison of things, from the cited entries alone.

Each test says whether there is a reason to hold that it is so. If neither has one, that is doubt.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import product

from core.engine.model.forms import ENDS, Overlap, Sort, Thing
from core.engine.model.grounds import Entries, View

_PEOPLE = (Sort.PERSON, Sort.GROUP)


def person(thing: Thing | None) -> Thing | None:
    """Return a thing if it is one person, who is apart from every other, and otherwise None."""
    return thing if thing and thing.sort is Sort.PERSON and not thing.members else None


class ThingComparer:
    """Compares things by a proof's entries. `charge` spends the budget for comparisons."""

    def __init__(
        self,
        entries: Entries,
        contrasts: Iterable[tuple[str, str]],
        frames: Mapping[int, str],
        charge: Callable[[int], None],
    ) -> None:
        self.frames = frames  # of each lot
        self.charge, self.general = charge, set(entries.general)
        self.contrasts, self.separate = _both_ways(contrasts), _both_ways(entries.separate)
        self.exclusive = _both_ways(entries.exclusive) | self.contrasts
        self.below, self.unlike = set[tuple[str, str]](), set[tuple[str, str]]()
        for first, second, overlap in entries.nouns:
            if overlap in (Overlap.SAME, Overlap.INSIDE):
                self.below.add((first, second))
            if overlap in (Overlap.SAME, Overlap.AROUND):
                self.below.add((second, first))
            if overlap is Overlap.APART:
                self.unlike |= {(first, second), (second, first)}

    def fits(self, view: View, description: View) -> bool:
        """Say whether a lot has a description's verb, and lies within each of its slots."""
        return description.verb in ("", view.verb) and all(
            self.within(view.slots.get(slot), wanted)
            for slot, wanted in description.slots.items()
            if slot not in ENDS
        )

    def differ(self, view: View, description: View) -> bool:
        """Say whether the verb, or some slot, sets two lots apart."""
        verbs = {(view.verb, view.frame), (description.verb, description.frame)}
        is_other = view.verb and description.verb and view.verb != description.verb
        if is_other and verbs.isdisjoint(self.general):  # what was got may have been found
            return True
        ways = [v.verb or self.frames[v.lot] if v.rule else v.verb for v in (view, description)]
        if (view.rule or description.rule) and (ways[0], ways[1]) in self.exclusive:
            return True  # what was bought was not found
        slots = sorted((view.slots.keys() | description.slots.keys()).difference(ENDS))
        return any(self.apart(view.slots.get(s), description.slots.get(s)) for s in slots)

    def same(self, one: Thing | None, other: Thing | None) -> bool:
        return self.within(one, other) and self.within(other, one)

    def within(self, one: Thing | None, other: Thing | None) -> bool:
        """Say whether all of one thing is some of another."""
        self.charge(1)
        if one == other:
            return True
        if one is None or other is None:
            return False
        if one.members or other.members:
            wholes = other.members or (other,)
            return all(any(self.within(a, b) for b in wholes) for a in one.members or (one,))
        sorts = (one.sort, other.sort)
        if Sort.OUTSIDE in sorts:
            return False
        # What is in Ann's bag is Ann's, and Monday morning is some of Monday.
        if one.sort in (Sort.PLACE, Sort.KIND) and one.owner and self.within(one.owner, other):
            return True
        if Sort.KIND in sorts or (sorts == (Sort.GROUP,) * 2 and one.serial == other.serial):
            return self._is_narrower(one, other)
        return one.sort not in _PEOPLE and one._replace(owner=None) == other

    def apart(self, one: Thing | None, other: Thing | None) -> bool:
        """Say whether two things have nothing in common. A missing slot may hold anything."""
        self.charge(1)
        if one == other:
            return False
        if one is None or other is None:
            return any(thing and thing.sort is Sort.OUTSIDE for thing in (one, other))
        if one.members or other.members:
            pairs = product(one.members or (one,), other.members or (other,))
            return all(self.apart(*pair) for pair in pairs)
        sorts = (one.sort, other.sort)
        if Sort.OUTSIDE in sorts or sorts == (Sort.PERSON,) * 2:
            return True
        if Sort.KIND in sorts:
            return self._kinds_differ(one, other)
        if self.within(one, other) or self.within(other, one):
            return False
        if one.sort in _PEOPLE and other.sort in _PEOPLE:
            is_another = one.sort is other.sort and one.serial != other.serial
            is_kin = one == other.owner or other == one.owner  # Ann, and her friends
            is_opposed = (one.name or one.noun, other.name or other.noun) in self.contrasts
            return (
                is_another
                or is_kin
                or one.sort is not other.sort
                and is_opposed
                or self._kinds_differ(one, other)
            )
        if one.sort in _PEOPLE or other.sort in _PEOPLE:
            return Sort.BODY not in sorts
        return self._places_differ(one, other)

    def _is_narrower(self, one: Thing, other: Thing) -> bool:
        return (
            (other.noun in ("", one.noun) or (one.noun, other.noun) in self.below)
            and set(one.modifiers).issuperset(other.modifiers)
            and other.name in ("", one.name)
            and (not other.owner or self.within(one.owner, other.owner))
        )

    def _kinds_differ(self, one: Thing, other: Thing) -> bool:
        nouns = (one.noun, other.noun)
        is_nested = nouns in self.below or nouns[::-1] in self.below
        if nouns in self.unlike or (nouns in self.contrasts and not is_nested):
            return True
        ours, theirs = set(one.modifiers), set(other.modifiers)
        self.charge(len(ours) * len(theirs))
        if not self.exclusive.isdisjoint(product(ours - theirs, theirs - ours)):
            return True
        if one.owner and other.owner:
            return self.apart(one.owner, other.owner)
        # Monday morning is apart from whatever Monday is apart from.
        part, rest = (one, other) if one.owner else (other, one)
        is_part = part.sort is Sort.KIND and part.owner and part.noun != rest.noun
        return bool(is_part) and not is_nested and self.apart(part.owner, rest)

    def _places_differ(self, one: Thing, other: Thing) -> bool:
        if one.owner and other.owner and self.apart(one.owner, other.owner):
            return True
        if one.noun == other.noun:  # a box and another box, or a red one and a blue one
            is_twin = one._replace(owner=None) == other._replace(owner=None)
            return not is_twin and (one.name == other.name or not one.noun)
        nouns = (one.noun, other.noun)
        return nouns in self.separate or nouns in self.contrasts


def _both_ways(pairs: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    return {ordered for pair in pairs for ordered in (pair, (pair[1], pair[0]))}
