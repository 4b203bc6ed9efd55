"""What a proof made of a story: which records it rests on, and what it is about."""

from dataclasses import dataclass
from functools import cached_property

from core.engine.interpret.concepts import Group
from core.engine.interpret.prices import is_money
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.proof import Proof, support


@dataclass(frozen=True)
class Usage:
    story: Story
    used: list[Record]
    divides: bool  # it shares something out equally
    by_rate: bool  # it shares, or applies a rate other than the price of something traded
    kinds: Group  # what is counted by the question, or by a used record
    parties: Group  # who or what a used rate, or the question, is for

    @classmethod
    def of(cls, story: Story, proof: Proof) -> "Usage":
        needed = support(proof.graph, proof.steps)
        used = [r for r in (*story.records, *story.mentions) if r.amount and r.value.id in needed]
        traded = tuple({kind: None for r in used if "trade" in r.frame for kind in r.kinds})
        rates = [
            r
            for r in used
            if r.per and not ("cost" in r.frame and story.kinds.meet(traded, r.per.kinds))
        ]
        sharing = story.builder.conventions.get("all_shared")
        divides = any(
            proof.graph.operations[premise.operation].assumption == sharing
            for step in proof.steps
            if step.quantity in needed
            for premise in step.premises
        )
        kinds = tuple(dict.fromkeys(kind for r in (*used, *story.asked) for kind in r.kinds))
        parties = tuple(
            concept
            for record in (*used, *story.asked)
            for concept in (
                *(record.per.kinds if record.per and record in rates else ()),
                *((*record.subject, *record.role("place")) if record.per else ()),
                *record.role("for", "among"),
            )
            if not concept.named
        )
        return cls(story, used, divides, bool(rates) or divides, kinds, parties)

    @cached_property
    def stated(self) -> list[Record]:
        """The used records whose numbers the text gives."""
        return [record for record in self.used if record.is_stated]

    @property
    def counts(self) -> list[Record]:
        """Those of them that are not rates."""
        return [record for record in self.stated if not record.per]

    @cached_property
    def is_echo(self) -> bool:
        """Whether the answer rests on one number alone."""
        return len({record.value.id for record in self.stated}) == 1

    @cached_property
    def last_count(self) -> int:
        """The position of the last stock that is used."""
        return max((record.index for record in self.used if "state" in record.frame), default=0)

    @property
    def about_money(self) -> bool:
        return any(map(is_money, self.story.asked))

    @property
    def asks_other_time(self) -> bool:
        return self.story.asks("start", "earlier") or any(q.role("time") for q in self.story.asked)

    def is_apart(self, kinds: Group) -> bool:
        return not self.story.kinds.meet(kinds, self.kinds + self.parties)

    def is_of_asked_party(self, record: Record) -> bool:
        return not record.subject or any(
            not q.subject or set(q.subject) & set(record.subject) for q in self.story.asked
        )
