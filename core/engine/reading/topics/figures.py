"""Gives each measured thing the formulas of its figure that tie its attributes together."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from core.common.errors import MisreadingError, Span, unsupported
from core.engine.lexicon.figures import ANY_THING, Description
from core.engine.model.forms import Amount, Relation
from core.engine.reading.component import Component
from core.engine.reading.small_talk import SCENE_SETTING
from core.engine.reading.topics.things import Referent, Things

USUAL_SHAPE = "usual_shape"  # the convention by which measurements show a figure
_PI_IN_HUNDREDTHS = 314
_BULKY = "bulky"  # a class of nouns, which a `figures` block may name as it does a word


class _Formula(NamedTuple):
    """A rule's pattern, with the attribute or the unit that fills each of its slots."""

    figure: str
    slots: tuple[tuple[str, str], ...]


class FigureReader(Component):
    """Adds the formulas, once the whole problem has been read."""

    def __init__(self, things: Things) -> None:
        super().__init__(things.lots)
        self.things, self.figures = things, things.figures

    def finish(self, question: Span) -> None:
        """Add each thing's formulas. If there are none, the problem is not about figures."""
        known = self.things.known
        self._check_unmeasured(known)
        found = [(thing, formula) for thing in known for formula in self._formulas(thing)]
        if any(thing.attributes for thing in known) and not found:
            raise MisreadingError("no formula ties these measurements together", question)
        if found:
            self._check_units(question)
        for thing, formula in found:
            slots = {slot: self._amount(thing, name, question) for slot, name in formula.slots}
            self.story.relate(formula.figure, thing.span, None, signed=False, whole=False, **slots)
            if formula.figure != ANY_THING and not self.figures.is_told(thing.words):
                self.story.assume(USUAL_SHAPE, thing.span)

    def _check_units(self, question: Span) -> None:
        """Rule out an area that is told in feet, and a bare number beside two units of length."""
        story = self.story
        lengths = {unit for unit in story.spoken if self.units.measure(unit) == "length"}
        if len(lengths) > 1 and "" in story.spoken:
            raise MisreadingError("a bare number may be in either of two units", question)
        for fact in story.facts:
            if isinstance(fact, Relation) and fact.name == "equal":
                units = (story.unit_of(amounts[0]) for amounts in fact.slots.values())
                if len({self.units.scale(unit).dimension for unit in units}) > 1:
                    raise MisreadingError("this is measured in another dimension", fact.span)

    def _check_unmeasured(self, known: list[Referent]) -> None:
        """Rule out a shape that is told of nothing measured, and a thing that may change one."""
        told = {word for thing in known if thing.attributes for word in thing.words}
        numbers = (f.span.start for f in self.story.facts if isinstance(f, Relation))
        start = min(numbers, default=0)
        skimmed = self.story.scene if SCENE_SETTING in self.story.assumptions else frozenset()
        for thing in known:
            is_loose = self.figures.is_told((thing.words | skimmed) - told)
            if told and (is_loose or not thing.attributes and thing.span.start > start):
                raise MisreadingError("this may bear on what is measured", thing.span)

    def _formulas(self, thing: Referent) -> list[_Formula]:
        """Return the formulas that say something of the attributes which the text speaks of.

        A formula with an attribute that is found nowhere else says nothing of its others. If all
        are so, the first one shows what the text leaves out.
        """
        candidates = {f: self._unspoken(f, thing) for f in self._candidates(thing)}
        kept = {f: unspoken for f, unspoken in candidates.items() if len(unspoken) < 2}
        own = (f for f in kept if f.figure != ANY_THING)
        lacking = [f for f in own if thing.attributes.keys() < {name for _, name in f.slots}]
        while True:
            uses = Counter(name for unspoken in kept.values() for name in unspoken)
            tied = {f: names for f, names in kept.items() if all(uses[n] > 1 for n in names)}
            if len(tied) == len(kept):
                break
            kept = tied
        if (
            not kept
            and lacking
            and self.figures.is_told(thing.words)
            and len(self.things.known) == 1
        ):
            name = candidates[lacking[0]][0]
            self.story.vague.add(self.things.attribute(thing, name, thing.span))
            return lacking[:1]
        return list(kept)

    def _candidates(self, thing: Referent) -> Iterator[_Formula]:
        spoken = frozenset(thing.attributes)
        is_shapeless = any(self.fits(word, "shapeless") for word in thing.heads)
        figures = {ANY_THING}
        if self.figures.is_told(thing.words) or not is_shapeless:
            sorts = {_BULKY for word in thing.heads if self.fits(word, _BULKY)}
            figures |= self.figures.of(Description(frozenset(thing.words | sorts), spoken))
        for pattern in self.story.rulebook.formulas:
            if pattern.head in figures:
                others = self.figures.attributes_for(pattern.head, spoken)
                slots = tuple((slot, others.get(slot, slot)) for slot, _ in pattern.slots)
                yield _Formula(pattern.head, slots)

    def _unspoken(self, formula: _Formula, thing: Referent) -> list[str]:
        names = (name for _, name in formula.slots if name in self.figures.dimensions)
        return [n for n in names if n not in thing.attributes and not self.fits(n, "constant")]

    def _amount(self, thing: Referent, name: str, question: Span) -> Amount:
        """Return what fills a slot: an attribute, the value of a constant, or one of a unit."""
        if name not in self.figures.dimensions:
            return self.story.constant(1, thing.span, self.units.plural(name))
        if not self.fits(name, "constant"):
            return self.things.attribute(thing, name, thing.span)
        for other in (other for other in self.things.known if name in other.attributes):
            return other.attributes[name]
        constant = self.things.attribute(thing, name, question)
        formula, slots = self._usual_value(thing, name, question), {name: constant}
        self.story.relate(formula, question, None, signed=False, whole=False, **slots)
        return constant

    def _values_of(self, amounts: list[Amount]) -> Iterator[Fraction]:
        """Yield the numbers that the text gives for some attributes."""
        facts = self.story.facts
        for fact in (f for f in facts if isinstance(f, Relation) and f.name == "equal"):
            told = facts[fact.slots["right"][0].fact]
            if fact.slots["left"][0] in amounts and isinstance(told, Relation) and told.number:
                yield from filter(None, [told.number.value])

    def _usual_value(self, thing: Referent, name: str, question: Span) -> str:
        """Return the formula that gives a constant one of its usual values."""
        usual = sorted(self.lexicon.nouns.members(f"usual_{name}"))
        if not usual:
            raise unsupported(f"this exactly, since the text gives no value for {name}", question)
        multiples = [a for n, a in thing.attributes.items() if self.fits(n, f"multiple_of_{name}")]
        if any(100 * value % _PI_IN_HUNDREDTHS == 0 for value in self._values_of(multiples)):
            return usual[0]
        return self.story.choose(usual, question, lambda way: f"with {way.replace('_', ' ')}")
