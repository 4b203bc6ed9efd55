"""The open vocabulary: tables built from WordNet by `scripts/build_dictionary.py`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.common.closure import reachable

_PHYSICAL = ("object", "food", "substance", "material")  # their first senses


@dataclass(frozen=True)
class Dictionary:
    """Each word's parts of speech, and each noun's senses with the senses just above them."""

    words: Mapping[str, str] = field(default_factory=dict)  # word: "<flags> <sense> <sense> ..."
    parents: Mapping[str, str] = field(default_factory=dict)

    def flags(self, word: str) -> str:
        """Return letters: Noun, Adjective, Verb, adveRb, Person, or Broad (with many kinds)."""
        return self.words.get(word, "").partition(" ")[0]

    def is_person(self, noun: str) -> bool:
        """Say whether a noun names a sort of person."""
        return "P" in self.flags(noun)

    def is_physical(self, noun: str) -> bool:
        """Say whether a noun's usual sense is something that can be touched."""
        return any(self.is_usually(noun, root) for root in _PHYSICAL)

    def is_usually(self, noun: str, kind: str) -> bool:
        """Say whether a noun's first sense lies below another noun's first sense."""
        ours, theirs = (self.words.get(word, "").split()[1:2] for word in (noun, kind))
        return bool(ours and theirs) and theirs[0] in self._above(set(ours))

    def may_be(self, noun: str, kind: str) -> bool:
        """Say whether any sense of a noun lies below one of the two main senses of another."""
        ours, theirs = (self.words.get(word, "").split()[1:] for word in (noun, kind))
        return not self._above(set(ours)).isdisjoint(theirs[:2])

    def unrelated(self, first: str, second: str) -> bool:
        """Say whether both nouns are specific, and no sense of one is or includes the other."""
        flags = self.flags(first), self.flags(second)
        is_specific = all("N" in found and "B" not in found for found in flags)
        return is_specific and not (self.are_close(first, second) or self.related(first, second))

    def are_close(self, first: str, second: str) -> bool:
        """Say whether two nouns have a sense just above them in common."""
        return not self._near(first).isdisjoint(self._near(second))

    def _near(self, noun: str) -> set[str]:
        """Return the senses just above a noun's. A yacht and a boat are too close to be apart."""
        senses = self.words.get(noun, "").split()[1:3]
        return {above for sense in senses for above in self.parents.get(sense, "").split()}

    def related(self, first: str, second: str) -> bool:
        """Say whether some sense of one noun is, or includes, a sense of the other."""
        senses = [set(self.words.get(noun, "").split()[1:]) for noun in (first, second)]
        return any(self._above(one) & other for one, other in (senses, senses[::-1]))

    def _above(self, senses: set[str]) -> set[str]:
        """Return some senses with all their hypernyms."""
        return reachable(senses, lambda sense: self.parents.get(sense, "").split())


def read_dictionary(folder: Path) -> Dictionary:
    """Read the two tables in a folder."""

    def table(name: str) -> dict[str, str]:
        lines = (folder / name).read_text("utf-8").splitlines()
        return dict(line.partition(" ")[::2] for line in lines)

    return Dictionary(table("words.txt"), table("senses.txt"))
