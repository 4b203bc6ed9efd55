"""Reads the many wordings of a multiple as one: so many times as many things as a standard."""

from typing import NamedTuple

from core.common.errors import unsupported
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.amounts.attributes import Attributes
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    ASKED,
    asking,
    has_mark,
    is_animate,
    is_definite,
    role,
    without,
    wording,
)

_COMPARING = (Mark.MORE, Mark.FEWER, Mark.EITHER, Mark.AS, Mark.THAT, Mark.BY_PERCENT)


class Multiple(NamedTuple):
    """The parts of "twice the number of pens that Bo has"."""

    things: Phrase  # as a question would have them: "how many pens"
    factor: Number | None = None
    standard: Role | None = None  # as if it followed "than"
    is_percent: bool = False
    points_back: bool = False  # it is of the amount just told: "twice that"


def compared_things(phrase: Phrase) -> Phrase:
    """Return "how many pens" for "3 more pens" or "twice as many pens"."""
    marks = without(phrase.marks, *_COMPARING)
    things = asking(phrase, number=None, factor=None, roles=(), marks=marks)
    return revised(things, noun="", plural=False) if phrase.noun == "percent" else things


def is_multiple(phrase: Phrase) -> bool:
    """Say whether a phrase multiplies an amount: "twice ...", "a third of ...", "20% as ..."."""
    if phrase.factor or not phrase.number:
        return bool(phrase.factor)
    is_share = phrase.noun == "percent" or not phrase.noun and phrase.number.value.denominator > 1
    return Mark.AS in phrase.marks or bool(is_share and phrase.of and is_definite(phrase.of))


class Multiples(Component):
    """Finds the things, the factor and the standard of a phrase that compares."""

    def __init__(self, attributes: Attributes) -> None:
        super().__init__(attributes.lots)
        self.attributes = attributes

    def read(self, phrase: Phrase, fact: Fact, *, is_measured: bool) -> Multiple:
        """Take a phrase apart. It `is_measured` if its clause tells a size, an age or a price."""
        if not is_multiple(phrase):
            return Multiple(compared_things(phrase))
        factor, inner = phrase.factor or phrase.number, phrase.of
        is_percent = phrase.noun == "percent" or Mark.BY_PERCENT in phrase.marks
        if inner is None or has_mark(phrase, Mark.AS, Mark.THAT):
            things = compared_things(phrase)
            return Multiple(things, factor, None, is_percent, Mark.THAT in phrase.marks)
        self.check_deed(inner, fact)
        things, holder = self.named(inner, is_measured=is_measured)
        clause = role(fact, "that")
        now = self.attributes.present(inner)
        standard = Role("than", holder, clause.clauses if clause else (now,) if now else ())
        points_back = wording(inner, self.story.text).startswith(("that ", "this "))
        return Multiple(
            things, factor, standard if holder or clause else None, is_percent, points_back
        )

    def is_amount(self, phrase: Phrase) -> bool:
        """Say whether a noun names an amount, as "number" does, and "score" after scoring."""
        told = self.story.told
        is_deed = phrase.noun in {lot.word for lot in told} - {lot.noun for lot in told}
        is_whose = phrase.owner or phrase.of and phrase.of.name
        return bool(is_deed and is_whose) or self.fits(phrase.noun, "amount")

    def check_deed(self, amount: Phrase, fact: Fact) -> None:
        """Refuse "lost twice Al's score", whose standard is what another verb tells of."""
        traits = self.traits(fact)
        if self.fits(amount.noun, "earned_sum"):
            is_other = "gains" not in traits or "pay" in traits
        else:
            is_deed = self.is_amount(amount) and not self.fits(amount.noun, "amount")
            is_other = is_deed and amount.noun != fact.verb
        if is_other and "event" in traits:
            raise unsupported("a comparison with what came of another doing", amount.span)

    def named(self, phrase: Phrase, *, is_measured: bool) -> tuple[Phrase, Phrase | None]:
        """Return the things of "Bo's pens" or "the age of the cat", and whose they are."""
        blank, inner = Phrase(phrase.span, determiner=ASKED), phrase.of
        if time := self._time_of(phrase):
            return blank, time
        is_attribute = self.is_attribute(phrase.noun)
        if not (is_attribute or self.is_amount(phrase)):
            if is_measured or not phrase.noun:
                return blank, phrase
            return asking(phrase, owner=None), phrase.owner
        if words := self.telling_words(phrase):
            raise unsupported(f"the {words[0]} {phrase.noun}", phrase.span)
        self.cite(phrase.noun, *phrase.modifiers)
        if is_attribute:
            return revised(blank, attribute=self.attributes.name(phrase)), inner or phrase.owner
        if inner is None or self._is_party(inner):
            return blank, inner or phrase.owner
        if inner.noun == "time":
            self.cite(inner.noun)
            return revised(blank, attribute="length"), phrase.owner
        if inner.of and self._is_party(inner.of):  # "the number of pens of Bo"
            return asking(inner, of=None), inner.of
        return asking(inner, owner=None), phrase.owner or inner.owner

    def _time_of(self, phrase: Phrase) -> Phrase | None:
        """Return the Friday of "his Friday earnings", or the morning of "the morning number"."""
        when, is_own = "".join(phrase.modifiers), not phrase.owner or phrase.owner.pronoun
        is_sum = self.fits(phrase.noun, "amount") or self.fits(phrase.noun, "earned_sum")
        if not (is_sum and is_own and self.fits(when, "time")) or phrase.of:
            return None
        self.cite(phrase.noun)
        return Phrase(phrase.span, when)

    def _is_party(self, phrase: Phrase) -> bool:
        """Say whether what follows "of" has the things, and is not what is counted."""
        is_one = is_definite(phrase) and not (phrase.plural or phrase.pronoun)
        is_holder = is_animate(phrase, self.lexicon) or self.lexicon.nouns.is_site(phrase.noun)
        return bool(phrase.name) or is_one and is_holder
