"""What the readers of a number line share: taking in clauses, and the words that describe them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Generic, TypeVar

from core.common.errors import MisreadingError, Span
from core.engine.model.forms import Amount, Thing
from core.engine.model.statements import Fact, Phrase
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import is_asked, nested, phrases_in
from core.engine.reading.story import Story

Told = TypeVar("Told")

# A clause with any other mark, such as a denial or "usually", is not read.
_PLAIN = frozenset().union(
    (Mark.PAST, Mark.PRESENT, Mark.PLURAL, Mark.BE, Mark.PERFECT, Mark.ANTERIOR, Mark.PASSIVE),
    (Mark.PROGRESSIVE, *AHEAD, Mark.MUST, Mark.HAD_TO, Mark.CAN, Mark.PLAN, Mark.DECIDED),
    (Mark.QUESTION, Mark.WHAT, Mark.IF, Mark.AFTER, Mark.BEFORE, Mark.WHEN, Mark.TRAILING),
    (Mark.FIRST, Mark.JOINED, Mark.LISTED, Mark.RUN_ON, Mark.RELATIVE, Mark.PARTICULAR),
    (Mark.NOW, Mark.LATER, Mark.EARLIER, Mark.START, Mark.TOTAL, Mark.THERE, Mark.STILL),
    (Mark.ELSEWHERE, Mark.MANNER, Mark.ASIDE, Mark.LEFT, Mark.UNTIL, Mark.SCHEDULED, Mark.AGAIN),
)


class Line(ABC, Generic[Told]):
    """Reads each clause as a `Told`, and answers the question from them all."""

    is_sure = False  # a text that it cannot read is no story of another sort

    def __init__(self, story: Story) -> None:
        self.story, self.lexicon, self.units = story, story.lexicon, story.lexicon.units
        self.told: list[Told] = []

    @abstractmethod
    def describe(self, fact: Fact) -> Told:
        """Return what a clause tells or asks. Raise MisreadingError if it has no place here."""

    @abstractmethod
    def answer(self, question: Fact) -> tuple[Amount, str]:
        """Return the amount that is asked for, and its unit."""

    def read(self, fact: Fact) -> None:
        """Take in a clause that is no question."""
        self.told.append(self.describe(fact))

    def admit(self, fact: Fact) -> None:
        """Check that a clause plainly holds, and cite its words. Its numbers remain to be used."""
        places = self.places(fact)
        if fact.per or not _PLAIN.issuperset({*fact.marks} - places):
            raise self.misfit(fact.span)
        words = [*fact.verb.split(), *places]
        for phrase in phrases_in(fact):
            words += [*phrase.noun.split(), phrase.name.lower(), *phrase.modifiers]
        self.story.cite(*(Thing(noun=word) for word in words if word))

    def places(self, fact: Fact) -> set[str]:
        """Return the adverbs of place in a clause: "home", "outside"."""
        return {mark for mark in fact.marks if "ELSEWHERE" in self.lexicon.terminals(mark)}

    def measure(self, phrase: Phrase) -> str:
        """Return what a phrase's noun measures, if it is a unit."""
        return self.units.measure(phrase.noun) if phrase.noun in self.units.by_word else ""

    def misfit(self, span: Span) -> MisreadingError:
        """Return the error for words that tell neither a point nor a step."""
        return MisreadingError("cannot tell what this does to the answer", span)

    def listed(self, name: str) -> frozenset[str]:
        """Return the words of a class."""
        return frozenset(self.lexicon.nouns.members(name))

    def bounding(self, verbs: set[str]) -> set[str]:
        """Return those of some verbs that open or close an episode."""
        names = (
            f"{name}_{side}" for name in self.listed("episode") for side in ("opens", "closes")
        )
        return {verb for name in names for verb in verbs & self.listed(name)}

    def words(self, phrases: Iterable[Phrase | None]) -> frozenset[str]:
        """Return the nouns, names and modifiers of some phrases, each in one standard form."""
        found = set[str]()
        for phrase in (inner for outer in phrases for inner in nested(outer)):
            found.update(phrase.noun.split()[:1], [phrase.name.lower()], phrase.modifiers)
        return frozenset(map(self._standard, found - {""}))

    def _standard(self, word: str) -> str:
        """Return the verb of a gerund, or the first of a noun's synonyms."""
        verbs = (str(value) for form, value in self.lexicon.look_up(word) if form == "GERUND")
        return next(verbs, "") or self.lexicon.nouns.canonical.get(word, word)

    def unit_asked(self, question: Fact, measures: Iterable[str]) -> str:
        """Return the unit that a question names after "how many" or "in", if it names one."""
        for phrase in phrases_in(question):
            is_named = is_asked(phrase) or not (phrase.number or phrase.determiner)
            if is_named and self.measure(phrase) in measures:
                return self.units.plural(phrase.noun)
        return ""
