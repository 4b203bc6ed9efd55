"""Facts once their references are resolved.

A record's marks keep what its words say besides who, what and how many. The main ones:

    What is counted
      doer                      those who act: "3 birds flew away"
      entity                    someone in particular, and not an amount: "Ann left"
      attribute                 a measure of the subject: "is 5 feet tall"
      quality                   an entity is described: "the box is empty"
      topic                     nothing: it only sets the scene
    When
      past, future, progressive, gerund     the form of the verb
      start, earlier            before the changes: "at first"
      now, later, left, still   after them
    Whether it happens
      not, can, must, planned   it is denied, possible, required or intended
      would, premise            it is supposed, or given in an "if" clause
      question, compared        it is asked for, or is one side of a comparison
    How it stands to other amounts
      more, another, also       it comes on top of an earlier one
      listed                    it is one of a list: "3 pens and 4 pencils"
      total, all                "in all", "all of them"
      definite, pronoun, elided things already named: "the pens", "them", "ate 3"
      partitive                 some of those: "3 of the pens"
      rest, the last, of the rest           "the rest", "the remaining 3", "half of the rest"
      except                    "all but 3"
      same amount               "the same number of pens"
      restricted                a relative clause narrows it: "the pens that he sold"
      of any, of one            it may hold of any such holder: "a box has 6 eggs", "one box has"
      in any, for any           likewise: "puts 6 in a box", "gets 3 points for a win"
    What a question wants
      change, full, remainder   money handed back; only full groups; what fills no group
    Where it comes from, if it is not stated
      declared                  the story speaks of it without giving it
      from a rate, contents     a rate yields it; it is what some containers hold

Any other adverb is a mark under its own name. A mention is marked with the place where it stood:
"subject", a preposition, or a role and its verb, as in "purpose buy".
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from core.engine.interpret.concepts import Concept, Group
from core.engine.lexicon import Frame, Sense
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import Span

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
    """An amount and its description. In a question or a comparison, the amount is left open."""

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

    @property
    def is_told(self) -> bool:
        """Whether it is told as something that was done, even if it counts nothing."""
        return self.marks.isdisjoint({"planned", "can", "must", "not", "progressive", "gerund"})

    @property
    def concepts(self) -> Group:
        """Everything that the record names."""
        roles = (concept for role in self.roles for concept in role.value)
        return (*self.subject, *self.kinds, *roles, *(self.per.kinds if self.per else ()))

    def has(self, *marks: str) -> bool:
        return not self.marks.isdisjoint(marks)

    def marked(self, *marks: str) -> "Record":
        return revised(self, marks=self.marks.union(marks))

    def role(self, *names: str) -> Group:
        found: Group = ()
        for role in self.roles:
            if role.name in names:
                found += role.value
        return found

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
    owner: Concept | None = None  # in "each of her friends"
