"""Measurements of things: ages at other times, and the area and perimeter of a rectangle."""

from core.engine.interpret.concepts import Concept
from core.engine.interpret.records import Record
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing, unsupported

_SIDES = ("length", "width", "height", "side")
_OF_RECTANGLE = frozenset({*_SIDES, "area", "perimeter"})
_OFFSETS = ("in", "ago", "after", "later")


def attribute_of(record: Record) -> str:
    return min(record.kinds[0].modifiers, default="")


def offset(record: Record) -> Record | None:
    """Return the "3 years" of "in 3 years" or "3 years ago"."""
    return next(
        (
            m
            for m in record.mentions
            if m.has(*_OFFSETS)
            and m.kinds[0].measure == "calendar"
            and attribute_of(record) == "age"
        ),
        None,
    )


class Attributes:
    def __init__(self, story: Story, stocks: Stocks) -> None:
        self.story = story
        self.stocks = stocks
        self.free: dict[tuple[Concept, str], Quantity] = {}
        self.shaped: set[Concept] = set()

    def amount(self, query: Record) -> Quantity:
        story = self.story
        subjects = query.subject or tuple(
            dict.fromkeys(c for r in self._measured() for c in r.subject)
        )
        if not query.subject and len(subjects) != 1:
            raise ambiguous("it is not clear what is measured", query.span)
        if (
            len(subjects) > 1
            and query.has("question")
            and not query.has("total")
            and attribute_of(query) != "weight"
        ):
            raise ambiguous("this may ask for each, or for their total", query.span)
        values = [
            self._one(revised(query, subject=(self._known_as(subject, query),)))
            for subject in subjects
        ]
        return story.builder.total(values, story.wording.label(query), query.span)

    def _measured(self) -> list[Record]:
        return self.story.where(
            lambda r: r.has("attribute") and r.amount is not None and r.per is None
        )

    def _known_as(self, subject: Concept, query: Record) -> Concept:
        """Take "the paper" for the story's "sheet of paper"."""
        known = {c for record in self._measured() for c in record.subject}
        wider = [
            c
            for c in known
            if (c.of and c.of.noun == subject.noun and not subject.modifiers)
            or (
                c.noun == subject.noun
                and not c.modifiers
                and not c.owner
                and not subject.owner
                and not subject.modifiers & self.story.lexicon.nouns.exclusive.keys()
            )
        ]
        is_alone = len(wider) == 1 and wider[0].plural == subject.plural
        is_alone = is_alone and all(c.noun != wider[0].noun for c in known - {wider[0]})
        return wider[0] if subject not in known and is_alone else subject

    def _one(self, query: Record) -> Quantity:
        (subject,), name = query.subject, attribute_of(query)
        if shift := offset(query):
            return self._shifted(query, shift)
        if query.mentions or (name == "age" and query.roles):
            raise unsupported("a measurement at this time or place", query.span)
        own = [
            r
            for r in self._measured()
            if subject in r.subject and r.kinds[0].measure == query.kinds[0].measure
        ]
        names = {attribute_of(record) for record in own}
        if name in ("shortness", "amount", "distance", "") or (
            names == {""} and name not in ("perimeter", "side")
        ):
            if len(names) > 1:
                raise ambiguous("it is not clear which measurement is meant", query.span)
            name = min(names, default=name if name == "distance" else self._usual(query))
            query = revised(
                query, kinds=(revised(query.kinds[0], modifiers=frozenset(filter(None, [name]))),)
            )
        if name == "age" and any(
            r.has("past") != query.has("past") or r.has("future") != query.has("future")
            for r in own
        ):
            raise unsupported("an age at an unstated time", query.span)
        return self.stocks.amount(query) if name in names else self._unstated(query, name)

    def _shifted(self, query: Record, shift: Record) -> Quantity:
        marks = (query.marks - {"past", "future", "later"}) | {"now"}
        now = self._one(revised(query, mentions=(), marks=marks))
        kind = Op.SUBTRACT if shift.has("ago") else Op.ADD
        label = self.story.wording.label(query)
        return self.story.builder.result(kind, [now, shift.value], now, label, query.span)

    def _unstated(self, query: Record, name: str) -> Quantity:
        """Return the one unknown for a measurement that the story does not give."""
        key = (query.subject[0], name)
        if key not in self.free:
            unit = query.unit or self._area_unit(query)
            self.free[key] = self.story.unknown(
                revised(query, unit=unit, roles=(), marks=frozenset({"attribute"}))
            )
            if name in _OF_RECTANGLE:
                self._rectangle(query)
        return self.free[key]

    def _usual(self, query: Record) -> str:
        names = {
            attribute_of(r)
            for r in self._measured()
            if r.kinds[0].measure == query.kinds[0].measure
        }
        return names.pop() if len(names) == 1 else ""

    def _area_unit(self, query: Record) -> str:
        story = self.story
        if attribute_of(query) == "area":
            lengths = story.units_in("length", story.records)
            square = f"square {lengths[0]}" if len(lengths) == 1 else ""
            if square not in story.lexicon.units.by_word and not story.units_in(
                "area", story.records
            ):
                raise ambiguous("the unit of the area is not clear", query.span)
            return square if square in story.lexicon.units.by_word else ""
        areas = story.units_in("area", story.records)
        if (
            query.kinds[0].measure == "length"
            and not story.units_in("length", story.records)
            and areas
        ):
            return areas[0].removeprefix("square ") if areas[0].startswith("square ") else "feet"
        return ""

    def _rectangle(self, query: Record) -> None:
        story, (subject,) = self.story, query.subject
        names = {attribute_of(r) for r in self._measured() if subject in r.subject}
        names |= {name for thing, name in self.free if thing == subject}
        if subject in self.shaped or not names & {"area", "perimeter"} or len(names) < 2:
            return
        self.shaped.add(subject)
        if self._names_other_shape() or names - _OF_RECTANGLE:
            raise unsupported("a shape that may not be a rectangle", query.span)
        first, second = (self._dimension(query, name) for name in _two_sides(query, names))
        if "area" in names:
            kind, sides = (
                (Op.SQUARE, [first]) if first is second else (Op.MULTIPLY, [first, second])
            )
            area = self._dimension(query, "area")
            story.builder.relate(kind, sides, [area], query.span, "rectangle")
        if "perimeter" in names:
            perimeter = self._dimension(query, "perimeter")
            story.builder.relate(Op.ADD, [first, second] * 2, [perimeter], query.span, "rectangle")

    def _names_other_shape(self) -> bool:
        words = set(self.story.builder.text.lower().replace(".", " ").replace(",", " ").split())
        shapes = self.story.lexicon.nouns.classes["not_rectangle"]
        other = any(word.removesuffix("s") in shapes for word in words)
        return other and not words & {"rectangular", "rectangle"}

    def _dimension(self, query: Record, name: str) -> Quantity:
        kind = Concept(modifiers=frozenset({name}), measure="area" if name == "area" else "length")
        marks = frozenset({"attribute", "question", "now"})
        return self._one(revised(query, kinds=(kind,), unit="", marks=marks))


def _two_sides(query: Record, names: set[str]) -> list[str]:
    """Name the sides of a rectangle, starting with those that the story names."""
    (subject,) = query.subject
    square = subject.noun == "square" or "square" in subject.modifiers
    sides = [name for name in _SIDES if name in names]
    if len(sides) > 2 or ("side" in sides and not square):
        raise missing("which two sides make the rectangle", query.span)
    if square and len(sides) < 2:
        return (sides or ["side"]) * 2
    return [*sides, *(name for name in _SIDES if name not in sides)][:2]
