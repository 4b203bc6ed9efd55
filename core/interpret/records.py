"""Facts once their references are resolved."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from core.interpret.concepts import Group
from core.lexicon import Frame, Sense
from core.model.errors import Span
from core.model.graph import Quantity

# A number that stands beside a clause's main amount: "gave 12 pens to 3 friends".
MENTION = Sense("mention", Frame("mention", frozenset({"mention"})))
# A share of some whole, picked out by a quality: "6 of them are blue".
PART = Sense("part", Frame("part", frozenset({"part"})))
HOLDING = Sense("have", Frame("have", frozenset({"have", "state"})))
PAYING = Sense("spend", Frame("pay", frozenset({"pay", "event", "loses"})))
EARNING = Sense("earn", Frame("earn", frozenset({"earn", "event", "gains"})))
# "The number of boys": whichever amount of them the story gives.
ANY = Sense("any", Frame("any", frozenset({"any"})))

UNREAL = frozenset({"planned", "can", "must", "not", "topic"})
SEPARATE = frozenset({"more", "another", "later", "also", "listed"})


class Circumstance(NamedTuple):
    """A role of a record: place, time, to, from, goods, doing, purpose, ..."""

    name: str
    value: Group
    preposition: str = ""


@dataclass(frozen=True, eq=False)
class Record:
    """An amount and its description. One that a question or a comparison describes has no amount."""

    index: int  # the position of its statement in the story
    span: Span
    sense: Sense
    verb: str
    subject: Group = ()
    kinds: Group = ()
    unit: str = ""
    amount: Quantity | None = None
    roles: tuple[Circumstance, ...] = ()
    marks: frozenset[str] = frozenset()
    per: "Per | None" = None
    mentions: tuple["Record", ...] = ()  # the other numbers of its clause
    owner: Group = ()  # whose things they are, where the phrase says so
    share: Quantity | None = None  # the fraction, in "half of them"
    whole: Quantity | None = None  # the 12, in "5 of the 12 pens"
    source: "Record | None" = field(default=None, repr=False)  # what it was worked out from

    @property
    def frame(self) -> Frame:
        return self.sense.frame

    @property
    def value(self) -> Quantity:
        assert self.amount, "a description has no amount"
        return self.amount

    @property
    def is_stated(self) -> bool:
        return self.amount is not None and self.amount.value is not None

    @property
    def is_actual(self) -> bool:
        return self.marks.isdisjoint(UNREAL) and self.per is None

    def has(self, *marks: str) -> bool:
        return not self.marks.isdisjoint(marks)

    def role(self, *names: str) -> Group:
        return tuple(concept for role in self.roles if role.name in names for concept in role.value)

    def roles_without(self, dropped: Iterable[Circumstance]) -> tuple[Circumstance, ...]:
        gone = list(dropped)
        return tuple(role for role in self.roles if role not in gone)


@dataclass(frozen=True, eq=False)
class Per:
    """What a rate is per."""

    kinds: Group
    unit: str
    slot: str  # where it stood: "subject", "per", or a preposition
    size: Quantity | None = None  # the 3, in "every 3 days"
    count: Quantity | None = None  # the 3, in "each of her 3 friends"
    doing: str = ""  # the "mow", in "each lawn he mowed"
    members: Group = ()  # in "Ann and Bo each"
