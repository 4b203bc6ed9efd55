"""The things of a topic and their attributes: "the width of the garden", "its area"."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from core.common.errors import MisreadingError, Span
from core.engine.lexicon.figures import PLAIN
from core.engine.model.forms import Amount, Thing
from core.engine.model.statements import Attribute, Phrase, Topic
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark

_POWERS = {"length": "", "area": "square ", "volume": "cubic "}


@dataclass(eq=False)
class Referent:
    """One thing, with all that has been said of it."""

    span: Span
    label: str = ""  # "the garden"; empty until the text names it
    heads: set[str] = field(default_factory=set)  # the nouns by which it may be called
    words: set[str] = field(default_factory=set)  # those, and its modifiers
    attributes: dict[str, Amount] = field(default_factory=dict)


class Things(Component):
    """Finds the thing that a phrase means, and keeps one amount for each attribute of each.

    An attribute that names no thing is of the one in focus, which is the last to have stood as a
    statement. "It" is the first thing of the latest sentence that named one.
    """

    def __init__(self, lots: LotBuilder) -> None:
        super().__init__(lots)
        self.figures = self.lexicon.figures
        self.known: list[Referent] = []
        self.topics: dict[str, Phrase] = {}
        self.focus: Referent | None = None
        self.subject: Referent | None = None
        self.sentence = -1  # the one that named the subject
        self.wants_new = False  # the next thing must be one that has not been measured

    def agree(self, topic: Topic) -> None:
        """Check that a phrase says no more than the first one of its topic did."""
        if topic.of is None:
            return
        first = self.topics.setdefault(topic.name, topic.of)
        heads, words = self._heads(topic.of), self._words(topic.of)
        if first.pronoun and not topic.of.pronoun or not self._fits(heads, words, first):
            raise MisreadingError(f"this is not the {topic.name} that was told of", topic.span)
        self.story.cite(self._cited(topic.of))

    def mention(self, phrase: Phrase) -> None:
        """Read a phrase that stands as a statement, and bring its thing into focus."""
        if Mark.ANOTHER in phrase.marks:
            self.wants_new = True
        elif Mark.ASIDE in phrase.marks:
            self.story.cite(self._cited(phrase))
            if self.figures.is_told(self._words(phrase)):
                raise MisreadingError("this may tell the shape of what is measured", phrase.span)
        else:
            self.focus = self._resolve(phrase)
            if self.wants_new and self.focus.attributes:
                raise MisreadingError("this may change what has been measured", phrase.span)
            self.wants_new = False

    def amounts(self, attribute: Attribute) -> list[Amount]:
        """Return an attribute of one thing, or as many of a list as its number says."""
        thing = self._resolve(attribute.of) if attribute.of else self._current(attribute.span)
        names, number = (
            [other.name for other in attribute.others] or [attribute.name],
            attribute.number,
        )
        if number and number.value not in range(2, len(names) + 1):
            raise MisreadingError("there cannot be so many of these", number.span)
        names = names[: int(number.value)] if number else names
        self.cite(*names)
        found = [self.attribute(thing, name, attribute.span) for name in names]
        if number:
            self.story.tally(number, found)
        return found

    def attribute(self, thing: Referent, name: str, span: Span) -> Amount:
        """Return the amount of a thing's attribute, which is unknown when it is first named."""
        if name not in self.figures.dimensions:
            raise MisreadingError(f"no page gives things the attribute {name!r}", span)
        if name not in thing.attributes:
            top, *bottom = map(self._unit, self.figures.dimensions[name])
            unit = self.units.product(top, bottom[0], -1) if bottom else top
            thing.attributes[name] = self.story.unknown(span, unit)
            self._label(thing)
        return thing.attributes[name]

    def _label(self, thing: Referent) -> None:
        for name, amount in thing.attributes.items():
            label = f"the {name.replace('_', ' ')}{f' of {thing.label}' * bool(thing.label)}"
            self.story.name(amount, name if self.fits(name, "constant") else label)

    def _unit(self, measure: str) -> str:
        """Return the story's unit for a measure. An area or a volume follows its lengths."""
        spoken: dict[str, str] = {}
        for unit in filter(None, self.story.spoken):
            spoken.setdefault(self.units.measure(unit), unit)
        if measure == PLAIN or not spoken:
            return ""
        sizes = [spoken[m].removeprefix(power) for m, power in _POWERS.items() if m in spoken]
        raised = [_POWERS[measure] + size for size in sizes] if measure in _POWERS else []
        fitting = (unit for unit in raised if self.units.measure(unit) == measure)
        return next(fitting, spoken.get(measure) or self.story.usual_unit(measure, None))

    def _current(self, span: Span) -> Referent:
        """Return the thing in focus. A later sentence may mean that, or the last subject."""
        if self.focus is None:
            self.known.append(thing := Referent(span))
            self.focus = self.subject = thing
        elif self.subject and self.sentence != self.story.sentence:
            is_rival = not (self.focus is self.subject or self._is_piece(self.focus))
            options = [self.subject, self.focus] if is_rival else [self.subject]
            self.focus = self.subject = self.story.choose(options, span, lambda t: f"of {t.label}")
        self.sentence = self.story.sentence
        return self.focus

    def _is_piece(self, thing: Referent) -> bool:
        """Say whether a thing is one of the many that cover another, and so is never "it"."""
        return any(self.fits(noun, "covering_piece") for noun in thing.heads)

    def _resolve(self, phrase: Phrase) -> Referent:
        """Return the thing that a phrase means, and add what the phrase says of it."""
        heads, words = self._heads(phrase), self._words(phrase)
        self.story.cite(self._cited(phrase))
        if phrase.pronoun or not heads:
            thing = self._current(phrase.span)
            thing = self.subject or thing if phrase.pronoun else thing
        else:
            thing = self._named(phrase, heads, words)
        thing.heads |= heads
        thing.words |= words
        if not thing.label and heads:
            thing.label = phrase.name or " ".join(["the", *phrase.modifiers, phrase.noun])
            self._label(thing)
        is_minor = self.subject is not None and self._is_piece(thing)
        if is_minor:
            self.sentence = self.story.sentence
        elif (
            self.sentence != self.story.sentence or not self.subject or self._is_piece(self.subject)
        ):
            self.focus, self.subject, self.sentence = thing, thing, self.story.sentence
        return thing

    def _named(self, phrase: Phrase, heads: set[str], words: set[str]) -> Referent:
        """Return a known thing that fits a description, or else a new one."""
        if "MEASUREMENT" in self.lexicon.terminals(phrase.noun):
            raise MisreadingError("this is an attribute, and no thing", phrase.span)
        is_new = phrase.determiner in ("a", "another")
        fitting = [
            thing
            for thing in self.known
            if not thing.label or not is_new and self._may_be(thing, heads, words)
        ]
        if not (fitting or is_new or phrase.modifiers) and self.fits(phrase.noun, "face"):
            fitting = [self.subject] if self.subject else []
        if not fitting:
            self.known.append(Referent(phrase.span))
        return self.story.choose(fitting or self.known[-1:], phrase.span, lambda t: f"as {t.label}")

    def _may_be(self, thing: Referent, heads: set[str], words: set[str]) -> bool:
        """Say whether a description fits a thing. It may tell a shape that was not yet told."""
        own = [self.figures.named_by(word) for word in thing.words]
        shapes = {
            word
            for word in words
            if self.fits(word, "any_figure")
            or (shown := self.figures.named_by(word))
            and (shown in own or not any(own))
        }
        is_called = not heads.isdisjoint(thing.heads) or heads <= shapes
        return is_called and words - shapes <= thing.words

    def _fits(self, heads: set[str], words: set[str], first: Phrase) -> bool:
        is_called = not heads or not heads.isdisjoint(self._heads(first))
        return is_called and words <= self._words(first)

    def _heads(self, phrase: Phrase) -> set[str]:
        """Return the nouns that name a thing. A sheet of paper is also "the paper"."""
        noun = self.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)
        inner = self._heads(phrase.of) if phrase.of else set()
        return {noun, phrase.name.lower(), *inner} - {""}

    def _words(self, phrase: Phrase) -> set[str]:
        canonical = self.lexicon.nouns.canonical
        parts = (part for word in _written(phrase) for part in word.replace("-", " ").split())
        words = {canonical.get(part, part) for part in parts if not self.fits(part, "always_idle")}
        return words | self._heads(phrase)

    def _cited(self, phrase: Phrase) -> Thing:
        return Thing(modifiers=tuple(_written(phrase)))


def _written(phrase: Phrase | None) -> Iterator[str]:
    """Yield the words of a phrase, and of its owner."""
    if phrase:
        words = (*phrase.modifiers, phrase.noun, phrase.name)
        yield from (word.lower() for word in words if word)
        yield from (*_written(phrase.of), *_written(phrase.owner))
