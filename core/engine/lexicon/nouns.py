"""Nouns: which are the same, which include which, and which cannot overlap."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from core.common.closure import reachable
from core.engine.lexicon.dictionary import Dictionary
from core.engine.lexicon.pages import Block, entries, listed
from core.engine.model.forms import Overlap

T = TypeVar("T")


@dataclass(frozen=True)
class Nouns:
    """A grammar's taxonomy of nouns. The dictionary answers for those that it does not list."""

    canonical: Mapping[str, str]  # every listed noun, to the first of its synonyms
    ancestors: Mapping[str, frozenset[str]]  # a noun's canonical form, and all that include it
    classes: Mapping[str, frozenset[str]]  # named sets of words, such as "divisible"
    exclusive: Mapping[str, frozenset[int]]  # words that share a number exclude each other
    opposites: Mapping[str, frozenset[str]]  # together, a word and its opposite cover everything
    doubtful: Mapping[str, frozenset[str]]  # the nouns that each may or may not include
    sites: tuple[frozenset[str], ...]  # places of a size, of which none holds another
    dictionary: Dictionary

    def lineage(self, noun: str) -> frozenset[str]:
        """Return a noun with all the nouns above it."""
        return self.ancestors.get(noun) or frozenset([noun])

    def _kinds_of(self, noun: str) -> frozenset[str]:
        """Return a noun's lineage. For an unlisted one, its first word or the dictionary tells."""
        if self.is_listed(noun) or self.is_person(noun):
            return self.lineage(noun)
        if noun.partition(" ")[0] in self.members("plaything") and " " in noun:
            return self.lineage("toy") | {noun}
        kinds = [k for k in self.members("natural_kind") if self.dictionary.is_usually(noun, k)]
        return frozenset([noun]).union(*map(self.lineage, kinds))

    def is_a(self, noun: str, kind: str) -> bool:
        """Say whether the taxonomy has a noun at or below another."""
        return kind in self.ancestors[noun] if noun in self.ancestors else kind == noun

    def members(self, name: str) -> frozenset[str]:
        """Return the words that a class lists. A grammar need not have every class."""
        return self.classes.get(name) or frozenset()

    def in_class(self, word: str, name: str) -> bool:
        """Say whether a class lists a word, or a noun above it."""
        members = self.classes.get(name, ())
        return word in members or (
            word in self.ancestors and not self.ancestors[word].isdisjoint(members)
        )

    def exclude(self, first: str, second: str) -> bool:
        """Say whether the lexicon lists two words, or nouns above them, as exclusive."""
        return self._exclude(self.lineage(first), self.lineage(second))

    def _exclude(self, above_first: frozenset[str], above_second: frozenset[str]) -> bool:
        return any(
            not self.exclusive[one].isdisjoint(self.exclusive.get(other, ()))
            for one in above_first - above_second
            if one in self.exclusive
            for other in above_second - above_first
        )

    def opposed(self, first: str, second: str) -> bool:
        """Say whether two words are opposites, such as "ripe" and "unripe"."""
        negated = any(
            a in ("un" + b, "non" + b, "non-" + b) for a, b in ((first, second), (second, first))
        )
        return negated or second in self.opposites.get(first, ())

    def separate(self, first: str, second: str) -> bool:
        """Say whether two nouns name places of which neither can be in the other."""
        above = self.lineage(first), self.lineage(second)
        levels = [{n for n, site in enumerate(self.sites) if site & nouns} for nouns in above]
        if levels[0] or levels[1]:
            return not levels[0].isdisjoint(levels[1]) and first not in above[1] | {second}
        return self.relate(first, second) is Overlap.APART

    def may_include(self, first: str, second: str) -> bool:
        """Say whether the lexicon doubts that two nouns are apart, as with tomato and fruit."""
        return self.may_take_in(first, second) or self.may_take_in(second, first)

    def may_take_in(self, kind: str, noun: str) -> bool:
        """Say whether a kind may or may not include a noun, as fruit may tomato."""
        doubted = self.doubtful.get(kind, frozenset())
        if self.is_listed(noun):
            return not doubted.isdisjoint(self.lineage(noun))
        return noun in doubted or any(self.dictionary.is_usually(noun, other) for other in doubted)

    def may_be_kin(self, first: str, second: str) -> bool:
        """Say whether one noun may name a sort of the other, as yacht and boat do."""
        first, second = first.rpartition(" ")[2], second.rpartition(" ")[2]
        return first == second or self.dictionary.related(first, second)

    def may_contain(self, first: str, second: str) -> bool:
        """Say whether two nouns name places of different sizes."""
        return self.is_site(first) and self.is_site(second) and not self.separate(first, second)

    def is_site(self, noun: str) -> bool:
        return any(not site.isdisjoint(self.lineage(noun)) for site in self.sites)

    def relate(self, first: str, second: str) -> Overlap:
        """Say how the things of one noun lie against those of another."""
        first, second = self.canonical.get(first, first), self.canonical.get(second, second)
        if first == second:
            return Overlap.SAME
        if self._includes(second, first):
            return Overlap.INSIDE
        if self._includes(first, second):
            return Overlap.AROUND
        return Overlap.APART if self._are_apart(first, second) else Overlap.UNKNOWN

    def _includes(self, kind: str, noun: str) -> bool:
        if kind == "person":
            return self.is_person(noun)
        if kind in self.members("universal"):
            is_vague = noun in self.members("vague") - self.members("countable")
            return self.is_goods(noun) and not is_vague
        (sort, _, head), (own, _, rest) = kind.rpartition(" "), noun.rpartition(" ")
        if sort and sort == own and sort in self.members("likeness"):
            return self.is_a(rest, head)  # a toy bus is a toy vehicle
        return kind in self._kinds_of(noun)

    def _are_apart(self, first: str, second: str) -> bool:
        """Say whether nothing can be of both nouns, of which neither includes the other."""
        both = (first, second)
        if self._exclude(*map(self._kinds_of, both)):
            return True
        if self.may_include(first, second):
            return False
        if any(self.is_a(noun, "money") for noun in both):
            kinds = [self.is_a(noun, "money") or self.in_class(noun, "income") for noun in both]
            return not all(kinds) or all(self.is_a(noun, "coin") for noun in both)
        if any(noun in self.members("attribute") for noun in both):
            return True
        if all(self.is_a(noun, "time") for noun in both):
            return False
        if any(map(self.is_person, both)):
            return not self._may_be_people(*both)
        if not self.members("any_young").isdisjoint(both) and all(map(self.is_animate, both)):
            return False
        if not self.members("vague").isdisjoint(both):
            return False
        if " " in first + second and not all(map(self.is_listed, both)):  # a toy car is no pen
            is_specific = self.members("imitating").isdisjoint(both)
            ends = [noun.rpartition(" ")[2] for noun in both]
            return is_specific and self.relate(*ends) is Overlap.APART
        return all(map(self.is_listed, both)) or self.dictionary.unrelated(first, second)

    def _may_be_people(self, *both: str) -> bool:
        """Say whether two nouns may be of the same people, as a crew and its sailors are."""
        is_open = not self.members("any_creature").isdisjoint(both)
        is_creature = is_open and any(self.is_a(noun, "animal") for noun in both)
        is_body = not self.members("body").isdisjoint(both)
        return is_creature or is_body or all(map(self._may_be_person, both, both[::-1]))

    def _may_be_person(self, noun: str, other: str) -> bool:
        """Say whether a noun is of people, or has a sense below another: a tenor is a singer."""
        is_abstract = not (self.is_listed(noun) or self.dictionary.is_physical(noun))
        return self.is_person(noun) or is_abstract and self.dictionary.may_be(noun, other)

    @cached_property
    def general(self) -> frozenset[str]:
        """The nouns that have others below them."""
        return frozenset(
            a for n, above in self.ancestors.items() for a in above - {self.canonical[n]}
        )

    def is_listed(self, noun: str) -> bool:
        return noun in self.canonical or noun in self.members("substance")

    def is_person(self, noun: str) -> bool:
        if noun in self.canonical:
            return self.is_a(noun, "person")
        return self.dictionary.is_person(noun)

    def is_plain_person(self, noun: str) -> bool:
        """Say whether a noun tells only of age or sex. A cook is an adult, but has a role."""
        return noun in self.members("plain_person") or self.is_a(noun, "child")

    def is_animate(self, noun: str) -> bool:
        if noun in self.canonical:
            return self.is_a(noun, "person") or self.is_a(noun, "animal")
        return self.is_person(noun) or self.dictionary.is_usually(noun, "animal")

    def is_goods(self, noun: str) -> bool:
        """Say whether a noun is of things that can be owned, as a raise or a break cannot."""
        noun = noun.split()[-1] if noun else noun
        if self.is_person(noun) or self.is_a(noun, "time") or self.is_a(noun, "money"):
            return False
        return self.is_listed(noun) or self.dictionary.is_physical(noun)

    def fits(self, noun: str, kind: str) -> bool:
        """Say whether a noun is below another, or in the class of that name."""
        if kind == "goods":
            return self.is_goods(noun)
        return (
            self.is_a(noun, kind)
            or self.in_class(noun, kind)
            or (kind == "person" and self.is_person(noun))
        )


def read_nouns(blocks: Sequence[Block], dictionary: Dictionary, coins: Iterable[str]) -> Nouns:
    """Read the blocks that list nouns and say how they relate."""
    canonical, ancestors = _read_taxonomy(blocks, coins)
    classes = [(name, listed(line.text)) for name, line in entries(blocks, "class")]
    classes += [(name.lower(), listed(line.text)) for name, line in entries(blocks, "open_words")]
    pairs = [pair.split() for _, line in entries(blocks, "opposites") for pair in listed(line.text)]
    groups = [listed(line.text) for _, line in entries(blocks, "exclusive")] + pairs
    doubts = (line.text.partition(":") for _, line in entries(blocks, "doubtful"))
    return Nouns(
        canonical=canonical,
        ancestors=ancestors,
        classes=_merged(classes),
        exclusive=_merged((canonical.get(w, w), [n]) for n, ws in enumerate(groups) for w in ws),
        opposites=_merged((word, set(pair) - {word}) for pair in pairs for word in pair),
        doubtful=_merged((noun, listed(others)) for noun, _, others in doubts),
        sites=tuple(frozenset(listed(line.text)) for _, line in entries(blocks, "sites")),
        dictionary=dictionary,
    )


def _read_taxonomy(
    blocks: Sequence[Block], coins: Iterable[str]
) -> tuple[dict[str, str], dict[str, frozenset[str]]]:
    """Read lines such as `vehicle: car, bicycle = bike`, into canonical forms and ancestors."""
    canonical: dict[str, str] = {}
    parents: dict[str, set[str]] = defaultdict(set)
    for _, line in entries(blocks, "nouns"):
        heading, _, children = line.text.rpartition(":")
        parent = heading.partition("=")[0]
        for group in (*listed(children), *listed(heading)):
            words = [word.strip() for word in group.split("=")]
            if not all(re.sub("[- ]", "", word).isalnum() and word.islower() for word in words):
                message = f"write the noun {group!r} in lower case, and in the singular"
                raise line.error(message)
            first = canonical.setdefault(words[0], words[0])
            canonical |= dict.fromkeys(words, first)
            parents[first].update(canonical.get(word, word) for word in listed(parent))
    for coin in coins:
        parents[canonical.setdefault(coin, coin)] |= {"money", "coin"}
    ancestors = {n: frozenset(reachable([c], parents.__getitem__)) for n, c in canonical.items()}
    return canonical, ancestors


def _merged(groups: Iterable[tuple[str, Iterable[T]]]) -> dict[str, frozenset[T]]:
    """Join the groups that have the same key."""
    found: dict[str, frozenset[T]] = {}
    for key, members in groups:
        found[key] = found.get(key, frozenset()).union(members)
    return found
