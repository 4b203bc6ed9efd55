"""Kinds of thing, and how one kind lies against another."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from itertools import product

from core.engine.lexicon import Nouns, Overlap
from core.engine.model.effort import Effort
from core.engine.model.statements import revised

SAME, INSIDE, AROUND, APART, UNKNOWN = Overlap

_NEW_PAIR = 20  # steps
_CONVERSE = {INSIDE: AROUND, AROUND: INSIDE}


@dataclass(frozen=True)
class Concept:
    """A kind of thing ("red apples", "length of rope") or one entity ("Ann's sister")."""

    noun: str = ""
    modifiers: frozenset[str] = frozenset()
    of: "Concept | None" = None
    owner: "Concept | None" = None
    measure: str = ""  # the family of units, for what is measured and not counted
    named: bool = False
    plural: bool = field(default=False, compare=False)


Group = tuple[Concept, ...]

MONEY = Concept(measure="money")
CASH = ("coin", "bill")  # these are counted, and are money too


def qualified(kinds: Group, words: Set[str]) -> Group:
    """Add modifiers to each kind."""
    return tuple(revised(kind, modifiers=kind.modifiers | words) for kind in kinds)


def combine(parts: Iterable[Overlap]) -> Overlap:
    """Relate two descriptions, given how each of their features relates."""
    found = set(parts) - {SAME}
    if APART in found:
        return APART
    return SAME if not found else found.pop() if len(found) == 1 else UNKNOWN


class Kinds:
    """Relates concepts by the lexicon, and by what the story itself sets side by side."""

    def __init__(self, nouns: Nouns, effort: Effort) -> None:
        self.nouns = nouns
        self.effort = effort
        self.revision = 0  # grows whenever two kinds may have come to relate differently
        self.contrasted: set[tuple[str, str]] = set()
        self.separated: set[tuple[str, str]] = set()
        self.known: dict[tuple[Concept, Concept], Overlap] = {}

    def contrast(self, concepts: Iterable[Concept]) -> None:
        """Note that things listed together are different things."""
        size = len(self.contrasted)
        for first, second in product(concepts, repeat=2):
            self._contrast(first, second)
        if len(self.contrasted) > size:
            self._forget()

    def separate(self, holders: Group, contents: Group) -> None:
        """Note that a rate converts one kind to the other: boxes of pens are not pens."""
        for holder, content in product(holders, contents):
            names = (concept.noun or concept.measure for concept in (holder, content))
            first, second = (self.nouns.canonical.get(name, name) for name in names)
            pair = (first, second)
            nested = self.nouns.relate(*pair).within or self.nouns.relate(*pair[::-1]).within
            if not nested and pair not in self.separated:
                self.separated |= {pair, pair[::-1]}
                self._forget()

    def _forget(self) -> None:
        self.known.clear()
        self.revision += 1

    def relate(self, first: Concept, second: Concept) -> Overlap:
        self.effort.spend(1)
        if first is second or (first.noun == second.noun and first == second):
            return SAME
        if first.named or second.named:
            other = second if first.named else first
            return UNKNOWN if not other.named and other.plural and self.is_person(other) else APART
        found = self.known.get((first, second))
        if found is None:
            self.effort.spend(_NEW_PAIR)
            found = self.known[first, second] = self._relate(first, second)
            self.known[second, first] = _CONVERSE.get(found, found)
        return found

    def relate_groups(self, first: Group, second: Group) -> Overlap:
        if len(first) == 1 == len(second):
            return self.relate(first[0], second[0])
        inside = all(any(self.relate(a, b).within for b in second) for a in first)
        around = all(any(self.relate(b, a).within for a in first) for b in second)
        if inside or around:
            return SAME if inside and around else INSIDE if inside else AROUND
        apart = all(self.relate(a, b) is APART for a, b in product(first, second))
        return APART if apart else UNKNOWN

    def within(self, first: Group, second: Group) -> bool:
        return bool(first and second) and self.relate_groups(first, second).within

    def meet(self, first: Group, second: Group) -> bool:
        if len(first) == 1 == len(second):
            return self.relate(first[0], second[0]) is not APART
        return bool(first and second) and self.relate_groups(first, second) is not APART

    def is_person(self, concept: Concept) -> bool:
        return concept.named or self.nouns.is_person(concept.noun)

    def _contrast(self, first: Concept, second: Concept) -> None:
        if first.noun != second.noun:
            self.contrasted.add((first.noun, second.noun))
        self.contrasted.update(
            product(first.modifiers - second.modifiers, second.modifiers - first.modifiers)
        )
        if first.of and second.of:
            self._contrast(first.of, second.of)

    def _relate(self, first: Concept, second: Concept) -> Overlap:
        lineages = (self.nouns.lineage(c.noun or c.measure) for c in (first, second))
        if self.separated and not self.separated.isdisjoint(product(*lineages)):
            return APART
        if first.measure != second.measure:
            return self._across_measures(first, second)
        head = self._heads(first, second)
        if head is APART and (self._contains(first, second) or self._contains(second, first)):
            return UNKNOWN  # "boxes of pens" hold an unstated number of pens
        if head is APART and first.of and second.of and self._are_portions(first, second):
            return APART if self.relate(first.of, second.of) is APART else UNKNOWN
        modifiers = self._modifiers(
            first.modifiers - {second.noun}, second.modifiers - {first.noun}
        )
        parts = [self._optional(first.of, second.of), self._optional(first.owner, second.owner)]
        return combine([head, modifiers, *parts])

    def _heads(self, first: Concept, second: Concept) -> Overlap:
        found = self.nouns.relate(first.noun, second.noun)
        if found is not UNKNOWN:
            return found
        for inner, outer, result in ((first, second, INSIDE), (second, first, AROUND)):
            is_universal = outer.noun in self.nouns.members("universal")
            is_named = outer.noun in inner.modifiers and self.nouns.in_class(outer.noun, "vague")
            if is_named or (is_universal and not self.is_person(inner)):
                return result
        gendered = [
            any(self.nouns.in_class(c.noun, g) for g in ("male", "female")) for c in (first, second)
        ]
        if gendered[0] != gendered[1]:
            return UNKNOWN  # mothers and doctors
        return APART if (first.noun, second.noun) in self.contrasted else UNKNOWN

    def _are_portions(self, first: Concept, second: Concept) -> bool:
        """A pack of socks may hold pairs of socks, though a box of them is no bag of them."""
        return any(self.nouns.in_class(c.noun, "portion") for c in (first, second))

    def _contains(self, holder: Concept, content: Concept) -> bool:
        return (
            holder.of is not None
            and not content.of
            and self.relate(holder.of, content) is not APART
        )

    def _across_measures(self, first: Concept, second: Concept) -> Overlap:
        for money, other in ((first, second), (second, first)):
            if money.measure == "money":
                return UNKNOWN if other.noun in CASH else APART
        stuff = [c.of or (None if c.measure else c) for c in (first, second)]
        if stuff[0] is None or stuff[1] is None:
            bulk = {first.measure, second.measure} - {""} <= {"mass", "volume"}
            return (
                UNKNOWN if bulk and not any(self.is_person(c) for c in (first, second)) else APART
            )
        return APART if self.relate(stuff[0], stuff[1]) is APART else UNKNOWN

    def _optional(self, first: Concept | None, second: Concept | None) -> Overlap:
        if first and second:
            return self.relate(first, second)
        return INSIDE if first else AROUND if second else SAME

    def _modifiers(self, first: frozenset[str], second: frozenset[str]) -> Overlap:
        if first >= second or second >= first:
            return SAME if first == second else INSIDE if first > second else AROUND
        apart = any(self._exclusive(a, b) for a, b in product(first - second, second - first))
        return APART if apart else UNKNOWN

    def _exclusive(self, first: str, second: str) -> bool:
        nouns = self.nouns
        if (
            nouns.exclude(first, second)
            or nouns.opposed(first, second)
            or first[0] == second[0] == "#"
        ):
            return True
        if first in nouns.exclusive and second in nouns.exclusive:
            return False  # red and small, say
        flags = [nouns.dictionary.flags(word) for word in (first, second)]
        sorts = all("A" not in found and "N" in found for found in flags)  # cherry and lemon pies
        return (first, second) in self.contrasted or (
            sorts and nouns.relate(first, second) is APART
        )
