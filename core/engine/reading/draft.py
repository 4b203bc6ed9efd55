"""The draft of a lot, which the reader fills in and finishing turns into a `Lot`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from core.common.errors import Span
from core.engine.model.forms import COUNT, Amount, Measure, Mode, Thing
from core.engine.reading.marks import Mark

Moment = tuple[int, int, int]  # a clause's turn, a step before or after it, and a tie-break
START = 0  # the turn before the first clause
END = 10**9  # a turn after the last, at which a question stands


@dataclass(eq=False)
class Draft:
    """A lot while it is being read. `Lot` describes the fields that they share."""

    span: Span
    word: str = ""
    verb: str = ""
    frame: str = ""
    slots: dict[str, Thing] = field(default_factory=dict)
    measures: dict[str, Measure] = field(default_factory=dict)
    mode: Mode = Mode.ACTUAL
    at: Moment = (0, 0, 0)
    of: "Draft | None" = None
    whole: bool = False
    further: bool = False
    asked: bool = False
    id: int = -1
    # These help to read later sentences, and are no part of the form.
    traits: frozenset[str] = frozenset()
    marks: frozenset[str] = frozenset()
    main: str = COUNT  # the measure that its thing is given in
    owner: Thing | None = None  # as in "3 of Bo's pens"
    content: Thing | None = None  # as in "3 boxes of pens"
    antecedent: "Draft | None" = None  # the event whose things its "them" stands for
    landmark: Thing | None = None  # as in "after lunch"
    sentence: int = 0

    @property
    def what(self) -> Thing | None:
        return self.slots.get("what")

    @property
    def who(self) -> Thing | None:
        return self.slots.get("who")

    @property
    def is_count(self) -> bool:
        """Say whether it tells how many are really held."""
        return "state" in self.traits and self.mode is Mode.ACTUAL

    @property
    def is_change(self) -> bool:
        """Say whether it really moves things into, out of or between stocks."""
        return self.mode is Mode.ACTUAL and not self.traits.isdisjoint(
            ("gains", "loses", "carries")
        )

    @property
    def is_numbered(self) -> bool:
        """Say whether the text gives a number for any of its measures."""
        return any(measure.span for measure in self.measures.values())

    @property
    def has_amount(self) -> bool:
        """Say whether the text gives it an amount, be that a number, "some" or "the rest"."""
        return self.is_numbered or self.marked(Mark.SOME, Mark.IMPLIED)

    @property
    def is_more(self) -> bool:
        """Say whether its things are said to be further ones."""
        return self.marked(Mark.MORE, Mark.ANOTHER)

    @property
    def is_new(self) -> bool:
        """Say whether its things are said to be further ones, or new ones."""
        return self.is_more or self.what is not None and "new" in self.what.modifiers

    @property
    def noun(self) -> str:
        return self.what.noun if self.what else ""

    def marked(self, *marks: str) -> bool:
        """Say whether it has any of some marks."""
        return not self.marks.isdisjoint(marks)

    def does(self, *traits: str) -> bool:
        """Say whether its verb has any of some traits."""
        return not self.traits.isdisjoint(traits)

    def is_numbered_in(self, measure: str) -> bool:
        """Say whether the text gives a number for one measure."""
        return measure in self.measures and self.measures[measure].span is not None

    def amount(self, measure: str = "") -> Amount:
        """Name one of its measures, which is declared if it was not."""
        name = measure or self.main
        self.measures.setdefault(name, Measure(name, ""))
        return Amount(self.id, name)

    def set_aside(self) -> None:
        """Hide it from every total, since other lots now stand for it."""
        self.mode, self.whole = Mode.SUPPOSED, False
        self.frame, self.verb, self.traits = "", "", frozenset()

    def copy(self, **changes: Any) -> "Draft":
        """Return a description like this one, with no amounts."""
        fresh = {"slots": dict(self.slots), "measures": {}, "of": None, "further": False, "id": -1}
        fields: dict[str, Any] = {**vars(self), **fresh, **changes}
        return Draft(**fields)


Doubts = Iterator[tuple[Draft, str]]  # some lots, each with what the text leaves open about it


def asked_stocks(lots: list[Draft]) -> list[Draft]:
    """Return the counts that a question asks for in its own words, and does not only imply."""
    return [lot for lot in lots if lot.asked and lot.word and lot.is_count]


def predicate(lot: Draft) -> tuple[str, str]:
    """Return what tells one doing from another."""
    return lot.frame, lot.verb


def noun_in(lot: Draft, slot: str) -> str:
    """Return the noun of a slot, or nothing if the slot is empty."""
    return lot.slots[slot].noun if slot in lot.slots else ""
