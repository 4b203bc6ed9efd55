"""Sums of events, and the statements that are themselves totals of others."""

from core.engine.interpret.matching import Fit, fit, verb_fit
from core.engine.interpret.records import SEPARATE, Circumstance, Record
from core.engine.interpret.sequels import may_be_sequel, may_include
from core.engine.interpret.story import Story
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing

_NEARBY = 12  # a story repeats an event soon after telling it, if at all


class Events:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.totals: set[Record] = set()
        self.doubts: list[tuple[Record, Record]] = []  # one may repeat, or include, the other

    def candidates(self, query: Record) -> list[Record]:
        """Return the events that happened, by the question's time, under the query's verb."""
        story = self.story
        return [
            record
            for record in story.about(query.kinds)
            if "event" in record.frame
            and record.per is None
            and happened(record, query)
            and verb_fit(story, record, query)[0]
        ]

    def fits(self, query: Record) -> dict[Record, Fit]:
        peers = self.candidates(query)
        return {
            record: found for record in peers if (found := fit(self.story, record, query, peers))
        }

    def amount(self, query: Record) -> Quantity:
        story = self.story
        fits = self.fits(query)
        for total in fits:
            answers = total in self.totals and fits[total] is Fit.YES
            if answers and all(self._covers(total, other) for other in (query, *fits)):
                return total.value
        parts = [
            r
            for r in fits
            if r not in self.totals
            and not (r.has("unlisted") and fits[r] is Fit.MAYBE and Fit.YES in fits.values())
        ]
        for record in parts:
            if fits[record] is Fit.MAYBE:
                part, whole = story.wording.label(record), story.wording.label(query)
                raise missing(f"how much of the {part} counts as {whole}", record.span)
        if not parts or not self._is_complete(parts, query):
            raise missing(story.wording.label(query), query.span)
        self.check_distinct(parts)
        return story.total(parts, query)

    def check_distinct(self, records: list[Record]) -> None:
        among = set(records)
        for first, second in self.doubts if len(among) > 1 else ():
            if first in among and second in among:
                raise ambiguous(
                    "this may be a new amount, or part of one already given",
                    second.span,
                    "the two amounts add up",
                    "one includes the other",
                )

    def link_totals(self) -> None:
        """Equate each total with its parts. Note the pairs of events that may not be distinct."""
        story = self.story
        events = story.where(
            lambda r: (
                r.amount is not None
                and "event" in r.frame
                and r.per is None
                and not r.has("not", "can")
            )
        )
        for record in filter(self._may_be_total, events):
            parts = [
                other for other in events if other is not record and self._is_part(other, record)
            ]
            if parts and self._is_total(record, parts):
                self.totals.add(record)
        for total in (record for record in events if record in self.totals):
            self._equate_with_parts(total)
        single = [record for record in events if record not in self.totals]
        near = (
            (first, second)
            for i, first in enumerate(single)
            for second in single[i + 1 : i + _NEARBY]
        )
        self.doubts += [pair for pair in near if self._may_repeat(*pair)]

    def _equate_with_parts(self, total: Record) -> None:
        story = self.story
        self._declare_members(total)
        if not self._is_closed(total) or self._has_doubtful_part(total):
            story.declare(
                revised(total, marks=total.marks - {"total"}, mentions=()), "unlisted", "listed"
            )
        story.builder.equate(story.total(self._parts(total), total), total.value, total.span)

    def _may_be_total(self, record: Record) -> bool:
        is_derived = record.source and (record.source.is_stated or record.source.per)
        if is_derived or record.has("more", "another"):
            return False
        if record.has("total") or not record.is_stated or _members(record) > 1:
            return True
        alike = self.story.having(_has_sense, record.sense.name)
        return record is next(r for r in alike if r.sense is record.sense and r.amount)

    def _parts(self, total: Record) -> list[Record]:
        return [
            r
            for r in self.story.records
            if r.amount
            and r.per is None
            and r is not total
            and r not in self.totals
            and self._is_part(r, total)
        ]

    def _has_doubtful_part(self, total: Record) -> bool:
        """A total of fish may or may not take in things that are not known to be fish."""
        story, plain = self.story, revised(total, roles=())
        return any(
            not story.kinds.within(r.kinds, total.kinds) and fit(story, r, plain, []) is Fit.MAYBE
            for r in self.candidates(total)
        )

    def _is_closed(self, total: Record) -> bool:
        parts = self._parts(total)
        return (
            not total.is_stated
            or any(not part.is_stated for part in parts)
            or sum(part.value.value or 0 for part in parts) == total.value.value
        )

    def _is_part(self, record: Record, total: Record) -> bool:
        if (
            record.has("must") != total.has("must")
            or record.has("planned", "not", "can")
            or "event" not in record.frame
        ):
            return False
        after = record.index > total.index and record.has("another", "later")
        return not after and self._covers(total, record)

    def _covers(self, outer: Record, inner: Record) -> bool:
        if not outer.roles:
            return fit(self.story, inner, outer, ()) is Fit.YES
        peers = self.story.having(_has_sense, outer.sense.name)
        loose = revised(
            outer,
            roles=tuple(
                r
                for r in outer.roles
                if r.name != "time" or r.value[0].noun != "day" or r.value[0].modifiers - {"that"}
            ),
        )
        return fit(self.story, inner, loose, peers) is Fit.YES

    def _is_total(self, record: Record, parts: list[Record]) -> bool:
        if record.has("total") or _members(record) > 1:
            return not any(
                part.has("total") and self._covers(part, record) and part.index > record.index
                for part in parts
            )
        narrower = [
            part for part in parts if not self._covers(part, record) and part.index > record.index
        ]
        unknown = [r for r in (record, *narrower) if not r.is_stated]
        by_kind = all(not self.story.kinds.within(record.kinds, part.kinds) for part in narrower)
        return (
            len(narrower) == len(parts) > 1
            and len(unknown) == 1
            and (record.is_stated or by_kind or "pay" in record.frame)
        )

    def _declare_members(self, total: Record) -> None:
        """Declare what each picked in "Ann and Bo picked 9", if the story does not give it."""
        for member in _split(total):
            if not any(self._covers(member, part) for part in self._parts(total)):
                self.story.declare(revised(member, marks=member.marks - {"total"}, mentions=()))

    def _is_complete(self, parts: list[Record], query: Record) -> bool:
        """Each person, kind and day that a question lists must have an event of its own."""
        peers = self.candidates(query)
        joint = [p for p in parts if _members(p) > 1]
        return bool(joint) or all(
            any(fit(self.story, part, member, peers) is Fit.YES for part in parts)
            for member in _split(query)
        )

    def _may_repeat(self, first: Record, second: Record) -> bool:
        if first.has("progressive") and not (second.has("progressive") or second.source):
            # "Is driving 260 miles" is the whole, of which "drove 95" is a part.
            alike = (first.subject, first.sense) == (second.subject, second.sense)
            return alike and self.story.kinds.meet(first.kinds, second.kinds)
        if not second.has("more", "another") and may_be_sequel(self.story, first, second):
            return True
        if second.has(*SEPARATE):
            return False
        derived = [record for record in (first, second) if record.source]
        for giving, getting in ((first, second), (second, first)):
            if (
                _mirrors(giving, getting)
                and not derived
                and self.story.kinds.meet(first.kinds, second.kinds)
            ):
                retold = first.has("past") or bool(getting.role("from"))
                return retold and first.value.value == second.value.value
        alike = first.sense.name == second.sense.name and first.has("must") == second.has("must")
        if not alike or first.has("unlisted") or second.has("unlisted"):
            return False
        if not derived and may_include(self.story, first, second):
            return True
        inside, around = self._covers(first, second), self._covers(second, first)
        one_elsewhere = first.has("elsewhere") != second.has(
            "elsewhere"
        )  # "at the store", "online"
        placed = second if first.has("elsewhere") else first
        if len(derived) == 2 or (one_elsewhere and placed.role("place", "to", "from")):
            return False
        if inside and around:
            retold = first.has("past") and first.value.value == second.value.value
            return bool(derived) or retold or (second.has("partitive") and "gains" in second.frame)
        if second.source and "pay" in first.frame and not first.has("past"):
            return False
        return inside or around


def _has_sense(record: Record, name: str) -> bool:
    return record.sense.name == name


def _mirrors(giving: Record, getting: Record) -> bool:
    """Say whether two events may be one seen from both sides: Ann gave Bo 3, and Bo got 3."""
    if not ("gives" in giving.frame and "gains" in getting.frame):
        return False
    return giving.role("to") == getting.subject and getting.role("from") in ((), giving.subject)


def happened(record: Record, query: Record) -> bool:
    """Say whether a record is a fact at the time that a query speaks of."""
    if record.has("topic") or record.has("not") != query.has("not"):
        return False
    looks_ahead = query.has("future", "would", "can", "must", "planned", "premise")
    if record.has("must"):
        return query.has("must") or (record.has("past") and "loses" in record.frame)
    if record.has("can"):
        return False
    ahead = record.has("planned", "future", "hypothetical", "would")
    return (
        not ahead
        or looks_ahead
        or (record.has("premise") and not record.has("hypothetical", "planned"))
    )


def _members(record: Record) -> int:
    return max(
        len(record.subject), len(record.kinds), *(len(role.value) for role in record.roles), 0
    )


def _split(record: Record) -> list[Record]:
    """Return one description for each member of each list in a record."""
    found = [
        revised(record, subject=(party,)) for party in record.subject if len(record.subject) > 1
    ]
    found += [revised(record, kinds=(kind,)) for kind in record.kinds if len(record.kinds) > 1]
    for role in record.roles:
        others = record.roles_without([role])
        found += [
            revised(record, roles=(*others, Circumstance(role.name, (one,), role.preposition)))
            for one in role.value
            if len(role.value) > 1
        ]
    return found
