"""The things of a topic and their attributes: "the width of the garden", "its area"."""

from collections.abc import Set
from dataclasses import dataclass, field

from core.common.errors import MisreadingError, Span
from core.engine.lexicon.figures import PLAIN
from core.engine.model.forms import Amount
from core.engine.model.statements import Attribute, Phrase
from core.engine.reading.component import Component
from core.engine.reading.lots.builder import LotBuilder
from core.engine.reading.marks import Mark
from core.engine.reading.reference.agreement import Agreement, written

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

    def __init__(self, lots: LotBuilder, agreement: Agreement) -> None:
        super().__init__(lots)
        self.agreement, self.figures = agreement, self.lexicon.figures
        self.known: list[Referent] = []
        self.focus: Referent | None = None
        self.subject: Referent | None = None
        self.sentence = -1  # the one that named the subject
        self.wants_new = False  # the next thing must be one that has not been measured

    def mention(self, phrase: Phrase) -> None:
        """Read a phrase that stands as a statement, and bring its thing into focus."""
        if Mark.ANOTHER in phrase.marks:
            self.wants_new = True
        elif Mark.ASIDE in phrase.marks:
            self.cite(*written(phrase))
            if self.figures.is_told(self.agreement.words(phrase)):
                raise MisreadingError("this may tell the shape of what is measured", phrase.span)
        else:
            self.focus = self._resolve(phrase)
            if self.wants_new and self.focus.attributes:
                raise MisreadingError("this may change what has been measured", phrase.span)
            self.wants_new = False

    def amounts(self, attribute: Attribute) -> list[Amount]:
        """Return an attribute of one thing or of each, or as many of a list as its number says."""
        if attribute.plural:
            self.cite(attribute.name)
            measured = [thing for thing in self.known if thing.attributes]
            return [self.attribute(thing, attribute.name, attribute.span) for thing in measured]
        thing = self._resolve(attribute.of) if attribute.of else self._current(attribute.span)
        names = [other.name for other in attribute.others] or [attribute.name]
        number = attribute.number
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
        heads, words = self.agreement.heads(phrase), self.agreement.words(phrase)
        self.cite(*written(phrase))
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

    def _named(self, phrase: Phrase, heads: Set[str], words: Set[str]) -> Referent:
        """Return a known thing that fits a description, or else a new one."""
        if "MEASUREMENT" in self.lexicon.terminals(phrase.noun):
            raise MisreadingError("this is an attribute, and no thing", phrase.span)
        is_new = phrase.determiner in ("a", "another")
        fitting = [
            thing
            for thing in self.known
            if not thing.label or not is_new and self._may_be(thing, heads, words)
        ]
        if not (fitting or is_new) and self.fits(phrase.noun, "face") and self.subject:
            is_inside = any(self.fits(noun, "with_a_floor") for noun in self.subject.heads)
            fitting = [self.subject] if is_inside and words - heads <= self.subject.words else []
        if not fitting:
            self.known.append(Referent(phrase.span))
        return self.story.choose(fitting or self.known[-1:], phrase.span, lambda t: f"as {t.label}")

    def _may_be(self, thing: Referent, heads: Set[str], words: Set[str]) -> bool:
        """Say whether a description fits a thing. It may tell a shape that was not yet told."""
        own = [self.figures.named_by(word) for word in thing.words]
        shapes = {
            word
            for word in words
            if self.fits(word, "any_figure")
            or (shown := self.figures.named_by(word))
            and (shown in own or not any(own))
        }
        general = {w for w in heads if any(self.agreement.includes(w, own) for own in thing.heads)}
        is_called = not heads.isdisjoint(thing.heads) or heads <= shapes | general
        return is_called and words - shapes - general <= thing.words
