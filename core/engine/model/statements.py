"""What sentences mean, before references and time are resolved. Every grammar yields these."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from core.common.errors import NOWHERE, Span

T = TypeVar("T")

_new, _set = object.__new__, object.__setattr__


@dataclass(frozen=True)
class Number:
    """A number of the text."""

    value: Fraction
    span: Span


@dataclass(frozen=True)
class Phrase:
    """A noun phrase: who or what, and how much of it."""

    span: Span = NOWHERE
    noun: str = ""  # a common noun or a unit, in the singular
    name: str = ""
    pronoun: str = ""
    plural: bool = False
    determiner: str = ""
    number: Number | None = None
    factor: Number | None = None  # "3 times as many", "half of"
    modifiers: tuple[str, ...] = ()
    attribute: str = ""  # "5 feet long" has the attribute "length"
    owner: "Phrase | None" = None
    of: "Phrase | None" = None
    size: "Phrase | None" = None  # "a 285-page book"
    per: "Phrase | None" = None  # "20 miles per gallon"
    others: tuple["Phrase", ...] = ()  # the phrases joined to this one by "and"
    roles: tuple["Role", ...] = ()
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Role:
    """A preposition with its phrase or clauses, or an adverb, which has only a name."""

    name: str
    phrase: Phrase | None = None
    clauses: tuple[Any, ...] = ()  # clauses as parsed; facts once they are unfolded
    fronted: bool = False


@dataclass(frozen=True)
class Clause:
    """A clause as a compositional grammar parses it, before it is unfolded into statements."""

    span: Span = NOWHERE
    link: str = ""  # the word that joins it to its neighbour: and, if, after, ...
    subject: Phrase | None = None
    verb: str = ""
    particle: str = ""
    objects: tuple[Phrase, ...] = ()
    roles: tuple[Role, ...] = ()
    marks: tuple[str, ...] = ()
    asked: Phrase | None = None  # a question's fronted phrase, whose place is not yet known
    remnants: tuple["Clause", ...] = ()  # "... and 6 on Tuesday" borrows this clause's verb


@dataclass(frozen=True)
class Fact:
    """An amount of `thing` that is held, that takes part in an event, or that measures `subject`.

    The verb's frame in the lexicon says which. With `per`, the amount is a rate. Inside a
    comparison, an equation or a question, a fact without a number describes an amount.
    """

    span: Span = NOWHERE
    subject: Phrase | None = None
    verb: str = "have"
    thing: Phrase | None = None
    roles: tuple[Role, ...] = ()
    per: Phrase | None = None
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Comparison:
    """left = factor * right, plus or minus gap. Without `right`, the story's one rival is meant."""

    span: Span = NOWHERE
    left: Fact = Fact()
    right: Fact | None = None
    gap: Phrase | None = None
    direction: str = "more"  # or "fewer"; a question may also ask for "times" or "either"
    factor: Number | None = None
    is_percent: bool = False  # said of the factor


@dataclass(frozen=True)
class Scaling:
    """The amount that `fact` describes is multiplied by `factor`, or divided by `divisor`."""

    span: Span = NOWHERE
    fact: Fact = Fact()
    factor: Number | None = None
    divisor: Number | None = None


@dataclass(frozen=True)
class Term(Phrase):
    """A relation between amounts, to which a rule gives its meaning.

    One that has a number of its own is a phrase: "the mean of 3 and 5". As a statement, such a
    term is a step of a calculation, and any other is said to hold: "x equals 8".
    """

    relation: str = ""
    slots: tuple[tuple[str, tuple["Phrase | Fact | Number", ...]], ...] = ()
    unit: str = ""  # of its number, if that is not to be worked out from the slots' units


@dataclass(frozen=True)
class Unknown(Phrase):
    """An amount that the text leaves to be found.

    Unknowns with the same `name` are one amount, such as x. The name "result" stands for the last
    step of a calculation, and with `of`, a name is given to that amount. Without a name, it is
    one or more of the numbers of a puzzle, which its `modifiers` pick out.
    """

    unit: str = ""
    conditions: tuple[Term, ...] = ()  # each holds of Unknown(name="each"), as "odd" does


@dataclass(frozen=True)
class Attribute(Phrase):
    """The attribute with this `name` of the thing `of`, or else of the thing in focus.

    If `plural`, it is of each thing that is measured.
    With `others`, it is a list of attributes, of which its `number` says how many are meant.
    """


@dataclass(frozen=True)
class Topic:
    """What a whole problem must agree on.

    Without `of`, it puts its sentence in a small language, such as that of figures. That parse is
    used only if every sentence has one. With `of`, all topics of one `name` are of the same thing.
    """

    span: Span = NOWHERE
    name: str = ""
    of: Phrase | None = None
    among: str = ""  # a class that must have the first one's noun, or what that measures


@dataclass(frozen=True)
class Entry(Phrase):
    """A row of the list with this `name`.

    As a statement it adds a row, or without a `value`, says what all the rows are `about`. As an
    operand it stands for the rows that are about its phrases, and about those of the list `of`.
    """

    value: Phrase | None = None
    about: tuple[Phrase | Topic, ...] = ()
    names: tuple[Phrase | Topic, ...] = ()  # of the rows so far, in order


@dataclass(frozen=True)
class Cell(Phrase):
    """The amount in the column `name` of a table, for the row `of`, or else the row in focus.

    With a `number`, or the determiner "a" for one, it gives that amount. Without a name, its
    `others` are the columns that it may be in. Its marks say whether it is of the whole ("total"),
    of every row ("each") or of what its words fit ("some"): one row, or with "joint" the whole.
    A `factor` counts those rows.
    """

    conditions: tuple["Cell | Topic", ...] = ()  # what it takes for granted


@dataclass(frozen=True)
class Question:
    """What a problem asks for."""

    span: Span = NOWHERE
    asked: Fact | Comparison | Phrase = Fact()
    unit: str = ""  # as in "How tall is he, in inches?"


@dataclass(frozen=True)
class Instruction:
    """How the answer is to be given. One that only asks for the working has no fields."""

    span: Span = NOWHERE
    unit: Phrase | None = None  # or the noun after an answer blank
    term: Term | None = None  # of Unknown(name="answer"), such as its rounding
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cue:
    """A piece of a sentence that is read in outline: an amount, a condition, a verb or a thing."""

    span: Span = NOWHERE
    says: str = ""  # "amount", "alike", "period", "verb"; nothing, if it only names something
    part: str = ""  # "subject", "object", its preposition, or "also" for a later member of a list
    way: str = ""  # what sort of such a cue it is: a step is "more", "fewer" or "times"
    determiner: str = ""
    noun: str = ""  # or a verb's lemma
    words: tuple[str, ...] = ()  # its noun, and all that describe it
    name: str = ""
    plural: bool = False
    number: Number | None = None
    asked: bool = False


Statement = Instruction | Fact | Comparison | Scaling | Phrase | Topic | Question


def revised(record: T, **changes: Any) -> T:
    """Do what `dataclasses.replace` does, ten times faster: every stage calls this constantly."""
    copy = _new(type(record))
    _set(copy, "__dict__", record.__dict__ | changes)
    return copy


def assembled(form: type[T], state: dict[str, Any]) -> T:
    """Return the record whose fields are `state`, which must hold them all."""
    record = _new(form)
    _set(record, "__dict__", state)
    return record
