"""Nouns: which are the same, which include which, and which cannot overlap."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import product

from core.engine.lexicon.dictionary import Dictionary
from core.engine.lexicon.pages import Block, entries, listed
from core.model.closure import reachable


class Overlap(Enum):
    """How one set of things lies against another."""

    SAME = "same"
    INSIDE = "inside"
    AROUND = "around"
    APART = "apart"
    UNKNOWN = "unknown"

    @property
    def within(self) -> bool:
        return self is Overlap.SAME or self is Overlap.INSIDE


@dataclass(frozen=True)
class Nouns:
    canonical: Mapping[str, str]  # every listed noun, to the first of its synonyms
    ancestors: Mapping[str, frozenset[str]]  # a noun's canonical form, and all that include it
    classes: Mapping[str, frozenset[str]]  # named sets of words, such as "divisible"
    exclusive: Mapping[str, frozenset[int]]  # words that share a number exclude each other
    opposites: Mapping[str, frozenset[str]]  # together, a word and its opposite cover everything
    doubtful: frozenset[tuple[str, str]]  # a noun, and one that it may or may not include
    dictionary: Dictionary

    def lineage(self, noun: str) -> frozenset[str]:
        return self.ancestors.get(noun) or frozenset([noun])

    def is_a(self, noun: str, kind: str) -> bool:
        return kind in self.ancestors[noun] if noun in self.ancestors else kind == noun

    def members(self, name: str) -> frozenset[str]:
        """Return the words that a class lists. A grammar need not have every class."""
        return self.classes.get(name) or frozenset()

    def in_class(self, word: str, name: str) -> bool:
        """A class holds the words that it lists, and the nouns below them."""
        members = self.classes.get(name, ())
        return word in members or (
            word in self.ancestors and not self.ancestors[word].isdisjoint(members)
        )

    def exclude(self, first: str, second: str) -> bool:
        """Say whether the lexicon lists two words, or nouns above them, as exclusive."""
        above_first, above_second = self.lineage(first), self.lineage(second)
        return any(
            not self.exclusive[one].isdisjoint(self.exclusive.get(other, ()))
            for one in above_first - above_second
            if one in self.exclusive
            for other in above_second - above_first
        )

    def opposed(self, first: str, second: str) -> bool:
        negated = any(
            a in ("un" + b, "non" + b, "non-" + b) for a, b in ((first, second), (second, first))
        )
        return negated or second in self.opposites.get(first, ())

    def relate(self, first: str, second: str) -> Overlap:
        first, second = self.canonical.get(first, first), self.canonical.get(second, second)
        if first == second:
            return Overlap.SAME
        if self.is_a(first, second):
            return Overlap.INSIDE
        if self.is_a(second, first):
            return Overlap.AROUND
        if self.exclude(first, second):
            return Overlap.APART
        pairs = product(self.lineage(first), self.lineage(second))
        if any(
            (first, two) in self.doubtful or (second, one) in self.doubtful for one, two in pairs
        ):
            return Overlap.UNKNOWN
        people = self.is_person(first) + self.is_person(second)
        vague = self.classes.get("vague", ())
        if people == 1:
            either = self.classes.get("any_creature", ())
            creature = self.is_a(first, "animal") or self.is_a(second, "animal")
            open_ended = first in either or second in either
            body = not {first, second}.isdisjoint(self.classes.get("body", ()))
            return Overlap.UNKNOWN if body or (creature and open_ended) else Overlap.APART
        if people == 2 or first in vague or second in vague:
            return Overlap.UNKNOWN
        substances = self.classes.get("substance", ())
        if all(noun in self.canonical or noun in substances for noun in (first, second)):
            return Overlap.APART
        return Overlap.APART if self.dictionary.unrelated(first, second) else Overlap.UNKNOWN

    def is_person(self, noun: str) -> bool:
        if noun in self.canonical:
            return self.is_a(noun, "person")
        return self.dictionary.is_person(noun)


def read_nouns(blocks: Sequence[Block], dictionary: Dictionary) -> Nouns:
    canonical: dict[str, str] = {}
    parents: dict[str, set[str]] = defaultdict(set)
    for _, line in entries(blocks, "nouns"):
        heading, _, children = line.text.rpartition(":")
        parent = heading.partition("=")[0]
        for group in (*listed(children), *listed(heading)):
            words = [word.strip() for word in group.split("=")]
            if not all(word.replace("-", "").isalpha() and word.islower() for word in words):
                raise line.error(
                    f"write the noun {group!r} as one lower-case word, in the singular"
                )
            first = canonical.setdefault(words[0], words[0])
            canonical |= dict.fromkeys(words, first)
            parents[first].update(canonical.get(word, word) for word in listed(parent))
    classes: dict[str, set[str]] = defaultdict(set)
    for name, line in entries(blocks, "class"):
        classes[name].update(listed(line.text))
    for terminal, line in entries(blocks, "open_words"):
        classes[terminal.lower()].update(listed(line.text))
    exclusive: dict[str, set[int]] = defaultdict(set)
    opposites: dict[str, set[str]] = defaultdict(set)
    groups = [listed(line.text) for _, line in entries(blocks, "exclusive")]
    for _, line in entries(blocks, "opposites"):
        for pair in map(str.split, listed(line.text)):
            groups.append(pair)
            for word in pair:
                opposites[word].update(set(pair) - {word})
    for number, words in enumerate(groups):
        for word in words:
            exclusive[canonical.get(word, word)].add(number)
    doubts = (line.text.partition(":") for _, line in entries(blocks, "doubtful"))
    closures = {noun: _closure(noun, parents) for noun in set(canonical.values())}
    return Nouns(
        canonical,
        {noun: closures[first] for noun, first in canonical.items()},
        {name: frozenset(words) for name, words in classes.items()},
        {word: frozenset(numbers) for word, numbers in exclusive.items()},
        {word: frozenset(words) for word, words in opposites.items()},
        frozenset((noun, other) for noun, _, others in doubts for other in listed(others)),
        dictionary,
    )


def _closure(noun: str, parents: Mapping[str, set[str]]) -> frozenset[str]:
    return frozenset(reachable([noun], lambda child: parents.get(child, ())))
