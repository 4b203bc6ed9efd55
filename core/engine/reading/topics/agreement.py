"""Compares phrases by their words, and makes those of one topic agree."""

from collections.abc import Iterator

from core.common.errors import MisreadingError
from core.engine.model.forms import Overlap, Thing
from core.engine.model.statements import Phrase, Topic, revised
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_animate

_ROLES = ("role", "one_of_a_group")  # the classes of what any person may be called
_ALIKE = "alike"  # the class in which each entry lists words that say the same


class Agreement(Component):
    """Keeps the first phrase of each topic, with which every later one must agree."""

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.first: dict[str, Phrase] = {}

    def check(self, topic: Topic) -> None:
        """Check that a topic's first phrase is of its class, and that a later one says no more."""
        phrase = topic.of
        if phrase is None and topic.among and topic.name:
            phrase = self.first.get(topic.name)
        if phrase is None or not (phrase.pronoun or self.words(phrase)):
            return
        self.account_for(phrase)
        is_new = not topic.name or topic.name not in self.first
        if is_new and Mark.AGAIN in phrase.marks:
            raise MisreadingError(f"the text has told of no {topic.name}", phrase.span)
        nouns = map(self.units.measure, self.heads(phrase))
        is_open = is_new or topic.of is None
        if topic.among and is_open and not any(self.fits(noun, topic.among) for noun in nouns):
            raise MisreadingError("this word is not of the sort that is needed", phrase.span)
        first = self.first.setdefault(topic.name, phrase) if topic.name else phrase
        if first is not phrase and not self._repeats(phrase, first):
            raise MisreadingError(f"this is not the {topic.name} that was told of", phrase.span)

    def _repeats(self, phrase: Phrase, first: Phrase) -> bool:
        if phrase.pronoun:
            gender = self.lexicon.genders.get(first.name.lower(), "either")
            is_other = {"he": "female", "she": "male"}.get(phrase.pronoun) == gender
            return first.pronoun in ("", phrase.pronoun) and not is_other
        heads, words = self.heads(first), self.words(first)
        is_called = any(self.are_alike(a, b) for a in self.heads(phrase) for b in heads)
        is_plainer = all(any(self.are_alike(a, b) for b in words) for a in self.words(phrase))
        return is_called and is_plainer and phrase.determiner != "a"

    def are_alike(self, first: str, second: str) -> bool:
        """Say whether two words say the same, as "weigh" and "mass" do."""
        lines = map(str.split, self.lexicon.nouns.members(_ALIKE))
        return first == second or any(first in line and second in line for line in lines)

    def includes(self, general: str, word: str) -> bool:
        """Say whether one word takes in another, as "day" does "Monday", and "pupil" "girl"."""
        members = self.lexicon.nouns.members
        if general in members("all_young"):
            return self.fits(word, "young_person") or self.lexicon.nouns.is_a(word, general)
        is_role = any(general in members(n) for n in _ROLES) and self.fits(word, "plain_person")
        return is_role or self.lexicon.relate(word, general) is Overlap.INSIDE

    def heads(self, phrase: Phrase) -> set[str]:
        """Return the nouns that name a thing. A sheet of paper is also "the paper"."""
        noun = self.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)
        noun = "money" if self.measure(phrase) == "money" else noun
        inner = self.heads(phrase.of) if phrase.of else set()
        return {noun, phrase.name.lower(), *inner} - {""}

    def words(self, phrase: Phrase) -> set[str]:
        """Return the words that tell a thing from others, each in its usual form."""
        if phrase.owner and is_animate(phrase, self.lexicon):  # Ann's brother is not Ann
            owners = {f"{word}'s" for word in self.words(phrase.owner)}
            return owners | self.words(revised(phrase, owner=None))
        canonical = self.lexicon.nouns.canonical
        parts = (part for word in _written(phrase) for part in word.replace("-", " ").split())
        words = {canonical.get(part, part) for part in parts} - {*phrase.noun.split()}
        words |= self.heads(phrase)
        return {w for w in words if not (self.fits(w, "always_idle") or self.fits(w, "vacuous"))}

    def account_for(self, phrase: Phrase) -> None:
        """Cite the words of a phrase."""
        self.story.cite(Thing(modifiers=tuple(_written(phrase))))


def _written(phrase: Phrase | None) -> Iterator[str]:
    """Yield the words of a phrase, and of its owner."""
    if phrase:
        words = (*phrase.modifiers, phrase.noun, phrase.name)
        yield from (word.lower() for word in words if word)
        yield from (*_written(phrase.of), *_written(phrase.owner))
