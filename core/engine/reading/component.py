"""What every part of the reader has at hand."""

from core.engine.model.forms import COUNT, Thing
from core.engine.model.statements import Fact, Phrase
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.phrases import measure_of


class Component:
    """One part of the reader, with the story so far and the lexicon."""

    def __init__(self, lots: LotBuilder) -> None:
        self.lots, self.entities, self.kinds = lots, lots.entities, lots.kinds
        self.story, self.lexicon = lots.story, lots.lexicon
        self.fits, self.units = self.lexicon.fits, self.lexicon.units
        self.within, self.apart = self.story.overlaps.within, self.story.overlaps.apart

    def traits(self, fact: Fact) -> frozenset[str]:
        """Return the traits of a statement's verb."""
        return self.lots.sense(fact).frame.traits

    def measure(self, phrase: Phrase | None) -> str:
        """Return what a phrase's noun measures, if it is a unit."""
        return measure_of(phrase, self.lexicon) if phrase else ""

    def unit(self, phrase: Phrase, otherwise: str = "") -> str:
        """Return the plural of a phrase's noun, if it is a unit."""
        unit = self.units.by_word.get(phrase.noun)
        return unit.plural if unit else otherwise

    def telling_words(self, term: Phrase) -> list[str]:
        """Return the modifiers of a named amount, less those that say nothing of it."""
        return [word for word in term.modifiers if not self.fits(word, "idle_in_a_term")]

    def is_attribute(self, noun: str) -> bool:
        """Say whether a noun names an attribute, as "height" does."""
        return "ATTRIBUTE" in self.lexicon.terminals(noun)

    def is_container(self, measure: str) -> bool:
        """Say whether a measure counts other things than the lot's own, such as boxes."""
        return measure != COUNT and measure not in self.lexicon.measures

    def cite(self, *parts: str | Thing | None) -> None:
        """Account for words and things that shaped the reading, and are in no slot of a lot."""
        self.story.cite(*(Thing(noun=p) if isinstance(p, str) else p for p in parts if p))
