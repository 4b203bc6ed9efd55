"""A number may go unused only if it provably has no bearing on the answer.

A story that gives a number usually needs it. So an unused number is taken as a sign that something
was misread, unless it is one of the plain distractors described here.
"""

from collections.abc import Sequence

from core.interpret.concepts import Group
from core.interpret.needs import asks_need, is_requirement
from core.interpret.payments import is_tender
from core.interpret.prices import is_money
from core.interpret.records import MENTION, PART, Record
from core.interpret.relations import Compared, Equated, descriptions
from core.interpret.story import Story
from core.model.errors import Span, unsupported
from core.model.proof import Proof, support


class Relevance:
    def __init__(self, story: Story, relations: Sequence[Compared | Equated], proof: Proof) -> None:
        self.story = story
        self.relations = relations
        self.proof = proof
        needed = support(proof.graph, proof.steps)
        self.used = [
            r for r in (*story.records, *story.mentions) if r.amount and r.value.id in needed
        ]
        rates = [r for r in self.used if r.per and not ("cost" in r.frame and self._is_traded(r))]
        divides = any(
            proof.graph.operations[p.operation].assumption
            == story.builder.conventions.get("all_shared")
            for step in proof.steps
            if step.quantity in needed
            for p in step.premises
        )
        self.by_rate = bool(rates) or divides
        self.about_money = any(map(is_money, story.asked))
        self.kinds: Group = tuple(kind for r in (*self.used, *story.asked) for kind in r.kinds)
        self.parties: Group = tuple(
            concept
            for record in (*self.used, *story.asked)
            for concept in (
                *(record.per.kinds if record.per and record in rates else ()),
                *((*record.subject, *record.role("place")) if record.per else ()),
                *record.role("for", "among"),
            )
            if not concept.named
        )

    def check(self) -> None:
        # Distractors belong to simple stories. In a tangled one, an unused number is a missed step.
        shares = any(record.share for record in self.story.records)
        tangled = shares or (self.by_rate and bool(self.relations))
        for span in self.proof.irrelevant:
            if tangled or not self._is_distractor(span):
                raise unsupported("what this number has to do with the question", span)

    def _is_traded(self, price: Record) -> bool:
        per = price.per.kinds if price.per else ()
        return any("trade" in r.frame and self.story.kinds.meet(r.kinds, per) for r in self.used)

    def _is_distractor(self, span: Span) -> bool:
        story = self.story
        for record in story.records:
            if record.amount and record.value.span == span and record.is_stated:
                return self._is_idle_rate(record) if record.per else self._is_idle(record)
            for mention in record.mentions:
                if mention.value.span == span:
                    if is_tender(story, mention):
                        return True
                    if self.by_rate and mention.has("with", "among"):
                        return False
                    return mention.has("definite") or (
                        not is_money(mention)
                        and self._is_apart(mention.kinds)
                        and not (self.by_rate and mention.kinds[0].measure and record in self.used)
                    )
        for query in story.asked:
            if any(m.value.span == span and m.has("definite") for m in query.mentions):
                return True
        compared = [r for r in self.relations if isinstance(r, Compared) and r.span.holds(span)]
        return bool(compared) and not self.by_rate and all(map(self._is_about_others, compared))

    def _is_about_others(self, compared: Compared) -> bool:
        """A comparison between two named people is idle if the question leaves one of them out."""
        sides = descriptions(compared)
        plain = all(
            len(s.subject) == 1
            and not s.subject[0].owner
            and (s.subject[0].named or s.subject[0].plural)
            for s in sides
        )
        if (
            not plain
            or (compared.gap and compared.gap.noun == "percent")
            or sides[0].subject == sides[-1].subject
        ):
            return False
        return (
            self._is_apart(sides[0].kinds)
            or not all(map(self._same_party, sides))
            or len(self.used) > 1
            and all("state" in s.frame for s in sides)
        )

    def _is_apart(self, kinds: Group) -> bool:
        return not self.story.kinds.meet(kinds, self.kinds + self.parties)

    def _is_idle_rate(self, rate: Record) -> bool:
        assert rate.per
        story = self.story
        if "cost" in rate.frame:
            asks_for_goods = any(
                story.kinds.meet(query.kinds, rate.per.kinds)
                and not query.frame.traits & {"state", "event"}
                for query in story.asked
            )
            if any(
                "cost" in query.frame and not query.per and (not query.subject or query.roles)
                for query in story.asked
            ):
                return False
            return (
                not rate.has("sized")
                and not asks_for_goods
                and not (self.by_rate and not self.about_money)
            )
        beside = any(
            r.per and r.per.kinds == rate.per.kinds and r.sense == rate.sense for r in self.used
        )
        sibling = any(
            r.per and r.kinds == rate.kinds and r.sense == rate.sense and r.has("listed")
            for r in self.used
        )
        if sibling:  # "$5 off each hat and $3 off each cap", when only the hats are asked about
            return not any(
                story.kinds.meet(c, rate.per.kinds)
                for q in story.asked
                for c in (
                    q.kinds,
                    *(tuple(filter(None, (v.of for v in role.value))) for role in q.roles),
                )
            ) and any(q.roles for q in story.asked)
        return self._is_apart(rate.kinds) and (
            beside or (self._is_apart(rate.per.kinds) and not self.about_money)
        )

    def _is_idle(self, record: Record) -> bool:
        story = self.story
        places = {
            place.noun for query in story.asked for place in query.role("place") if place.plural
        }
        if any(c.noun in places for c in (*record.subject, *record.role("place"))):
            return False
        if is_requirement(record) and any(map(asks_need, story.asked)) and not record.has("listed"):
            return False
        if any(
            c.noun == q.noun and c != q
            for c in record.subject
            if c.plural and c not in (p for query in story.asked for p in query.subject)
            for query in story.asked
            for q in query.subject
            if q.owner != c.owner
        ):
            return False
        if (
            record.unit == "percent"
            or record.has("sized")
            and (self.about_money or self.by_rate)
            or record.sense is MENTION
        ):
            return False
        if not self.story.kinds.meet(record.kinds, self.kinds + self.parties):
            measured = (
                bool(record.kinds[0].measure)
                and self.by_rate
                and any(k.measure for k in self.kinds)
            )
            return not measured and not (self.about_money and record.has("must", "planned", "doer"))
        if self.by_rate:
            return self._is_set_apart(record)
        if is_money(record):
            return self._is_other_money(record)
        if len([r for r in self.used if r.is_stated]) == 1 and "need" in record.frame:
            return False
        asks_stock = any("state" in query.frame for query in story.asked)
        if record.sense is PART:
            return (
                not any(r.frame.name in ("have", "stay") for r in self.used)
                or len(self.used) > 1
                or self.used[0].sense is not PART
            )
        if record.has("not") or (
            record.has("must") and story.asks("must") and not story.asks("compared")
        ):
            return False
        if (
            not asks_stock
            or "event" not in record.frame
            or record.has("planned", "future", "hypothetical", "can")
        ):
            return True
        people = all(
            map(
                story.recorder.entities.is_animate,
                (*record.subject, *(c for q in story.asked for c in q.subject)),
            )
        )
        elsewhere = (
            people
            and record.subject
            and all(q.subject for q in story.asked)
            and not self._same_party(record)
        )
        superseded = (
            any(r.index > record.index and "state" in r.frame for r in self.used)
            or story.asks("start", "earlier")
            or any(q.role("time") for q in story.asked)
        )
        return bool(
            elsewhere
            or superseded
            or (record.role("place", "from") and all(q.role("place") for q in story.asked))
        )

    def _same_party(self, record: Record) -> bool:
        return not record.subject or any(
            not q.subject or set(q.subject) & set(record.subject) for q in self.story.asked
        )

    def _is_set_apart(self, record: Record) -> bool:
        """Under a rate, only another named person's amount, or another day's, is idle."""
        alike = [r for r in self.used if r.sense == record.sense and r.kinds == record.kinds]
        other_day = any(q.role("time") for q in self.story.asked) and bool(record.role("time"))
        named = all(party.named for party in record.subject) and not self._same_party(record)
        return bool(alike) and (named or other_day)

    def _is_other_money(self, record: Record) -> bool:
        story = self.story
        if not self._same_party(record):
            return (
                all(story.kinds.is_person(party) for party in record.subject)
                and ("state" in record.frame or not record.has("past"))
                or all(party.named for party in record.subject)
                or "cost" in record.frame
                and any("cost" in q.frame for q in story.asked)
            )
        if "cost" in record.frame:
            return any("cost" in query.frame for query in story.asked)
        if any("state" in query.frame for query in story.asked):
            return (
                record.has("future", "planned")
                or story.asks("start", "earlier")
                or any(q.role("time") for q in story.asked)
            )
        if "state" in record.frame:
            return True
        directions = {"gains" in query.frame for query in story.asked}
        narrowed = any(query.roles for query in story.asked)
        return (
            bool(record.frame.traits & {"gains", "loses"})
            and "buy" not in record.frame
            and (narrowed or ("gains" in record.frame) not in directions or not record.has("past"))
        )
