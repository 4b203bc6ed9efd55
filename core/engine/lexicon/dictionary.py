"""The open vocabulary: tables built from WordNet by `scripts/build_dictionary.py`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.model.closure import reachable


@dataclass(frozen=True)
class Dictionary:
    """Each word's parts of speech, and each noun's senses with the senses just above them."""

    words: Mapping[str, str] = field(default_factory=dict)  # word: "<flags> <sense> <sense> ..."
    parents: Mapping[str, str] = field(default_factory=dict)

    def flags(self, word: str) -> str:
        """Return letters: Noun, Adjective, Verb, adveRb, Person, or Broad (with many kinds)."""
        return self.words.get(word, "").partition(" ")[0]

    def is_person(self, noun: str) -> bool:
        return "P" in self.flags(noun)

    def unrelated(self, first: str, second: str) -> bool:
        """Say whether both nouns are specific, and no sense of one is or includes the other."""
        senses = [set(self.words.get(noun, "").split()[1:]) for noun in (first, second)]
        if not all(senses) or "B" in self.flags(first) + self.flags(second):
            return False
        return all(self._above(one).isdisjoint(other) for one, other in (senses, senses[::-1]))

    def _above(self, senses: set[str]) -> set[str]:
        return reachable(senses, lambda sense: self.parents.get(sense, "").split())


def read_dictionary(folder: Path) -> Dictionary:
    def table(name: str) -> dict[str, str]:
        lines = (folder / name).read_text("utf-8").splitlines()
        return {key: rest for key, _, rest in (line.partition(" ") for line in lines)}

    return Dictionary(table("words.txt"), table("senses.txt"))
