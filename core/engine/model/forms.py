"""Logical forms: what a story says, once reference, time and scope are settled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from core.common.errors import Span

COUNT = "count"  # the measure of how many things a lot has
NUMBER = "number"  # the one measure of a relation
TALLY = "tally"  # the relation whose number only says how many amounts it lists
ASIDE = "aside"  # the relation that names a row of a list, of which other rows are looked up
# The relations that the reader makes. Rules give them their meaning.
RELATIONS = frozenset(
    {"equal", "more", "times", "over", "sum", "plus", "excess", "difference", "product", "quotient"}
    | {"elapsed", "elapsed_overnight", "elapsed_on_the_dial", "on_the_clock", "on_the_dial"}
    | {"rate", "each", "enough", "full", "over_full", "last_group", "shortfall"}
    | {"smaller", "larger", "leading_digit", "two_digits", "three_digits"}
    | {"shares", "term"}
)
MENTIONED = -1  # the owner of a word that is among the mentions

DURATIONS = ("time", "days", "calendar")  # the measures of how long something goes on
PARTIES = ("who", "holder", "to", "from")  # the slots of those who take part

# A rule passes these on. Any other slot blocks a rule that does not name it.
CIRCUMSTANCES = ("to", "from", "where", "when", "for", "doing")
# Whose stock the things leave and enter. The reader fills them in, so they pick nothing out.
ENDS = ("source", "goal")
STANDARD_SLOTS = frozenset({"who", "what", "holder", "other", *CIRCUMSTANCES, *ENDS})


class Overlap(StrEnum):
    """How one set of things lies against another."""

    SAME = "same"
    INSIDE = "inside"
    AROUND = "around"
    APART = "apart"
    UNKNOWN = "unknown"


WITHIN = (Overlap.SAME, Overlap.INSIDE)


class Sort(StrEnum):
    """What a slot's value is, which decides how two values can overlap."""

    KIND = "kind"  # red apples, Monday, mowing lawns
    PERSON = "person"  # one person or animal
    GROUP = "group"  # the boys
    BODY = "body"  # a class or a family, to which a person of the story may belong
    PLACE = "place"  # any other one thing: a jar, a shop, a rope
    OUTSIDE = "outside"  # whoever is beyond the story, such as the receiver of what is given away


class Thing(NamedTuple):
    """The value of a slot. With `members`, it is all of them together."""

    sort: Sort = Sort.KIND
    noun: str = ""
    modifiers: tuple[str, ...] = ()
    name: str = ""
    owner: "Thing | None" = None
    members: tuple["Thing", ...] = ()
    serial: int = 0  # tells "a box" from "another box"


OUTSIDE = Thing(Sort.OUTSIDE)
MONEY = Thing(noun="money")
PEOPLE = Thing(noun="person")
SCENE = Thing(Sort.PLACE)  # where things are, if the story names no place


class Mode(StrEnum):
    """Whether a lot has happened."""

    ACTUAL = "actual"
    PLANNED = "planned"
    REQUIRED = "required"
    POSSIBLE = "possible"
    DENIED = "denied"
    SUPPOSED = "supposed"  # the scope of a price, or the case that a question puts


class Measure(NamedTuple):
    """One measure of a fact. Without a value, it is named by the text and still unknown."""

    name: str
    unit: str
    value: Fraction | None = None
    span: Span | None = None  # of the number; "a pen" has the value 1 and no span


class Amount(NamedTuple):
    """Names a measure of a lot, or the number of a relation."""

    fact: int
    measure: str


@dataclass(frozen=True, slots=True)
class Lot:
    """Some things that are held, or that take part in one event."""

    id: int
    span: Span
    word: str  # the verb of the text, in its base form
    verb: str  # its sense; in a description, empty for any verb of the frame
    frame: str
    slots: Mapping[str, Thing]
    measures: tuple[Measure, ...]
    at: int  # the moment, in story order
    mode: Mode = Mode.ACTUAL
    of: int | None = None  # the lot that it is part of
    whole: bool = False  # it stands for everything that fits its slots: "20 in all"
    further: bool = False  # it is besides what was told before: "3 more", "then"
    asked: bool = False  # a question or a reference brings it up; the story does not tell it

    @property
    def noun(self) -> str:
        """The noun of the lot's things, or "" if it names none."""
        return what.noun if (what := self.slots.get("what")) else ""

    def measure(self, name: str) -> Measure | None:
        """Return the measure with this name, if the lot has it."""
        return next((found for found in self.measures if found.name == name), None)


@dataclass(frozen=True, slots=True)
class Relation:
    """Ties amounts together. A slot with several amounts stands for their sum."""

    id: int
    span: Span
    name: str
    slots: Mapping[str, tuple[Amount, ...]]
    number: Measure | None = None
    signed: bool = False  # its number may be negative
    whole: bool = False  # its number must be an integer
    label: str = ""  # what to call an unknown in an explanation: "x", "the ratio"

    @property
    def measures(self) -> tuple[Measure, ...]:
        """The relation's number, if it has one, in the shape of `Lot.measures`."""
        return (self.number,) if self.number else ()


class Word(NamedTuple):
    """A token of the text, with what it was taken to be and the fact that owns it."""

    span: Span
    text: str
    lemma: str
    owner: int | None  # None for an inert word, such as an article


class Choice(NamedTuple):
    """A lettered choice after the question, with its amount if it is one."""

    letter: str
    span: Span
    number: Measure | None


@dataclass(frozen=True)
class Forms:
    """One reading of a whole problem. A fact's id is its position."""

    text: str
    facts: tuple[Lot | Relation, ...]
    target: Amount
    unit: str
    question: Span
    words: tuple[Word, ...] = ()
    mentions: tuple[tuple[Span, Thing], ...] = ()  # what a sentence names outside any slot
    contrasts: tuple[tuple[str, str], ...] = ()  # words that the story sets side by side
    divisible: tuple[str, ...] = ()  # nouns whose counts need not be whole
    units: Mapping[str, str] = field(default_factory=dict)  # for measures that are not stated
    assumptions: tuple[str, ...] = ()  # the names of those that the reader made
    margins: tuple[Span, ...] = ()  # the problem's number and its marks, which are no words of it
    choices: tuple[Choice, ...] = ()

    @property
    def lots(self) -> list[Lot]:
        return [fact for fact in self.facts if isinstance(fact, Lot)]

    @property
    def relations(self) -> list[Relation]:
        return [fact for fact in self.facts if isinstance(fact, Relation)]

    def measure(self, amount: Amount) -> Measure | None:
        """Return the measure that an amount refers to, or None if the text does not name it."""
        fact = self.facts[amount.fact]
        return fact.number if isinstance(fact, Relation) else fact.measure(amount.measure)

    def lot(self, fact: int) -> Lot:
        """Return the fact with this id, which must be a lot."""
        found = self.facts[fact]
        assert isinstance(found, Lot)
        return found
