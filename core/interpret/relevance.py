"""A number may go unused only if it provably has no bearing on the answer.

A story that gives a number usually needs it. So an unused number is taken as a sign that something
was misread, unless it is one of the plain distractors described here.
"""

from collections.abc import Sequence

from core.interpret.concepts import MONEY, Concept, Group
from core.interpret.effects import is_observation
from core.interpret.needs import asks_need, is_requirement
from core.interpret.omissions import check_omissions
from core.interpret.payments import is_tender
from core.interpret.prices import is_money
from core.interpret.rates import is_containment, is_time_taken, per_of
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
        self.divides = divides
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
        check_omissions(self.story, self.used, divides=self.divides)

    def _is_traded(self, price: Record) -> bool:
        per = price.per.kinds if price.per else ()
        return any("trade" in r.frame and self.story.kinds.meet(r.kinds, per) for r in self.used)

    def _is_distractor(self, span: Span) -> bool:
        story = self.story
        for record in story.records:
            if record.amount and record.value.span == span and record.is_stated:
                if not record.has("listed") and any(m in self.used for m in record.mentions):
                    return False  # half of "8 furlongs in a mile" cannot be used without the rest
                return self._is_idle_rate(record) if record.per else self._is_idle(record)
            for mention in record.mentions:
                if mention.value.span == span:
                    return self._is_idle_mention(mention, record)
        if any(rate.value.span == span for rate in story.aside):
            return True
        for query in story.asked:
            if any(m.value.span == span and m.has("definite") for m in query.mentions):
                return True
        compared = [r for r in self.relations if isinstance(r, Compared) and r.span.holds(span)]
        return bool(compared) and not self.by_rate and all(map(self._is_about_others, compared))

    def _is_idle_mention(self, mention: Record, record: Record) -> bool:
        if is_tender(self.story, mention):
            return True
        if self.by_rate and mention.has("with", "among"):
            return False
        if mention.has("definite"):
            return True
        may_multiply = self.by_rate and mention.kinds[0].measure and record in self.used
        may_multiply = may_multiply and not is_time_taken(self.story, mention)
        return not is_money(mention) and self._is_apart(mention.kinds) and not may_multiply

    def _is_about_others(self, compared: Compared) -> bool:
        """A comparison between two named people is idle if the question leaves one of them out."""
        sides = descriptions(compared)
        plain = all(
            len(s.subject) == 1
            and not s.subject[0].owner
            and (s.subject[0].named or s.subject[0].plural or self._is_animal(s.subject[0]))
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
            or (len(self.used) > 1 and all("state" in s.frame for s in sides))
        )

    def _is_animal(self, party: Concept) -> bool:
        return self.story.lexicon.nouns.is_a(party.noun, "animal")

    def _is_apart(self, kinds: Group) -> bool:
        return not self.story.kinds.meet(kinds, self.kinds + self.parties)

    def _is_idle_rate(self, rate: Record) -> bool:
        story, per = self.story, per_of(rate).kinds
        if "cost" in rate.frame:
            return self._is_idle_price(rate)
        alike = [r for r in self.used if r.per and r.sense == rate.sense]
        if any(r.kinds == rate.kinds and r.has("listed") for r in alike):
            # "$5 off each hat and $3 off each cap", when only the hats are asked about
            roles = [role for query in story.asked for role in query.roles]
            asked = [query.kinds for query in story.asked]
            asked += [tuple(c.of for c in role.value if c.of) for role in roles]
            return bool(roles) and not any(story.kinds.meet(kinds, per) for kinds in asked)
        askers = {party for query in story.asked for party in query.subject}
        is_anothers = (
            bool(alike and rate.subject and askers)
            and askers.isdisjoint(rate.subject)
            and all(r.subject and set(r.subject) <= askers for r in alike)
            and all(query.sense == rate.sense for query in story.asked)
        )
        if is_anothers or (is_containment(rate) and self._counts_containers(rate)):
            return True
        beside = any(per_of(r).kinds == per for r in alike)
        return self._is_apart(rate.kinds) and (
            beside or (self._is_apart(per) and not self.about_money)
        )

    def _counts_containers(self, rate: Record) -> bool:
        """What each box holds has no bearing on "how many boxes?", if the boxes were counted."""
        kinds, per = self.story.kinds, per_of(rate).kinds
        only_boxes = all(
            kinds.within(r.kinds, per) or r.kinds[0].noun == per[0].noun
            for r in (*self.used, *self.story.asked)
        )
        loose = [
            r
            for r in self.story.about(rate.kinds)
            if r.per is None and r.kinds[0].noun != per[0].noun
        ]
        return only_boxes and not loose and not self.by_rate

    def _is_idle_price(self, price: Record) -> bool:
        story = self.story
        asks_bill = any(
            "cost" in q.frame and not q.per and (not q.subject or q.roles) for q in story.asked
        )
        asks_goods = any(
            story.kinds.meet(q.kinds, per_of(price).kinds)
            and not q.frame.traits & {"state", "event"}
            for q in story.asked
        )
        if asks_bill or asks_goods or price.has("sized"):
            return False
        has_no_budget = all("cost" in r.frame or not r.is_stated for r in story.about((MONEY,)))
        is_of_goods = has_no_budget and is_money(price) and not any(map(is_money, story.mentions))
        return self.about_money or not self.by_rate or is_of_goods

    def _is_idle(self, record: Record) -> bool:
        sized = record.has("sized") and (self.about_money or self.by_rate)
        if (
            sized
            or record.unit == "percent"
            or record.sense is MENTION
            or self._may_be_asked(record)
        ):
            return False
        repeats = record.kinds[0].noun == "occasion" or record.has("more", "another")
        if repeats and not any(r.index < record.index for r in self.story.about(record.kinds)):
            return False  # "did it 2 more times" repeats something that was counted otherwise
        if self._counts_groups(record):
            return True
        if self._is_apart(record.kinds):
            measured = (
                self.by_rate and record.kinds[0].measure and any(k.measure for k in self.kinds)
            )
            return not measured and not (self.about_money and record.has("must", "planned", "doer"))
        if self.by_rate:
            return self._is_set_apart(record)
        if is_money(record):
            return self._is_other_money(record)
        return self._is_other_amount(record)

    def _counts_groups(self, record: Record) -> bool:
        """The number of baskets has no bearing on what the story says is in each."""
        asked = [query.per.kinds for query in self.story.asked if query.per]
        only_rates = all(r.per and r.per.kinds == record.kinds for r in self.used)
        return bool(self.used) and only_rates and record.kinds in asked and is_observation(record)

    def _may_be_asked(self, record: Record) -> bool:
        """Say whether the question may cover a record under another description."""
        asked = self.story.asked
        places = {place.noun for query in asked for place in query.role("place") if place.plural}
        if any(c.noun in places for c in (*record.subject, *record.role("place"))):
            return True
        if is_requirement(record) and any(map(asks_need, asked)) and not record.has("listed"):
            return True
        subjects = [c for query in asked for c in query.subject]
        groups = [c for c in record.subject if c.plural and c not in subjects]
        return any(c.noun == s.noun and c.owner != s.owner for c in groups for s in subjects)

    def _is_other_amount(self, record: Record) -> bool:
        """Say whether an amount of the very kind that is asked for is still beside the point."""
        story = self.story
        if sum(r.is_stated for r in self.used) == 1 and "need" in record.frame:
            return False
        if record.sense is PART:
            is_current = story.asks("doer", "now", "left", "still") or self._asks_other_time()
            if is_current and self._may_be_gone(record):
                return False
            held = any(r.frame.name in ("have", "stay") for r in self.used)
            return not held or len(self.used) > 1 or self.used[0].sense is not PART
        required = record.has("must") and story.asks("must") and not story.asks("compared")
        if required or record.has("not"):
            return False
        asks_stock = story.asks("now", "left") or any("state" in q.frame for q in story.asked)
        happens = "event" in record.frame and not record.has(
            "planned", "future", "hypothetical", "can"
        )
        return not (asks_stock and happens) or self._misses_stock(record)

    def _may_be_gone(self, part: Record) -> bool:
        """Those that are absent or broken may no longer count, but red ones and roses do."""
        known = part.source.kinds[0].modifiers if part.source else frozenset()
        return not part.kinds[0].modifiers - known <= self.story.lexicon.nouns.classes.get(
            "colour", set()
        )

    def _misses_stock(self, event: Record) -> bool:
        """Say whether an event concerns another person, time or place than the asked stock."""
        story = self.story
        parties = (*event.subject, *(c for query in story.asked for c in query.subject))
        anothers = all(map(story.recorder.entities.is_animate, parties)) and not self._same_party(
            event
        )
        superseded = any(r.index > event.index and "state" in r.frame for r in self.used)
        elsewhere = bool(event.role("place", "from")) and all(q.role("place") for q in story.asked)
        return anothers or superseded or elsewhere or self._asks_other_time()

    def _asks_other_time(self) -> bool:
        return self.story.asks("start", "earlier") or any(q.role("time") for q in self.story.asked)

    def _same_party(self, record: Record) -> bool:
        return not record.subject or any(
            not q.subject or set(q.subject) & set(record.subject) for q in self.story.asked
        )

    def _is_set_apart(self, record: Record) -> bool:
        """Under a rate, only another named person's amount, or another day's, is idle."""
        applied = [r for r in self.used if r.per]
        is_counted_out = all(r.per and r.per.count and "gives" in r.frame for r in applied)
        if (
            applied
            and is_counted_out
            and is_observation(record)
            and record.index < applied[0].index
        ):
            return all(q.sense == applied[0].sense and not q.per for q in self.story.asked)
        alike = [r for r in self.used if r.sense == record.sense and r.kinds == record.kinds]
        other_day = any(q.role("time") for q in self.story.asked) and bool(record.role("time"))
        named = all(party.named for party in record.subject) and not self._same_party(record)
        return bool(alike) and (named or other_day)

    def _is_other_money(self, record: Record) -> bool:
        story = self.story
        asks_cost = any("cost" in query.frame for query in story.asked)
        if not self._same_party(record):
            people = all(map(story.kinds.is_person, record.subject))
            kept = "state" in record.frame or not record.has("past")
            named = all(party.named for party in record.subject)
            return (people and kept) or named or ("cost" in record.frame and asks_cost)
        if "cost" in record.frame:
            return asks_cost
        if any("state" in query.frame for query in story.asked):
            return record.has("future", "planned") or self._asks_other_time()
        if "state" in record.frame:
            return True
        directions = {"gains" in query.frame for query in story.asked}
        narrowed = any(query.roles for query in story.asked)
        return (
            bool(record.frame.traits & {"gains", "loses"})
            and "buy" not in record.frame
            and (narrowed or ("gains" in record.frame) not in directions or not record.has("past"))
        )
