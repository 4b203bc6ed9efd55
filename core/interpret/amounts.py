"""Finds the quantity that a description stands for, whichever part of the story holds it."""

from core.interpret import needs, percentages, trade
from core.interpret.attributes import Attributes
from core.interpret.concepts import MONEY
from core.interpret.effects import is_observation
from core.interpret.events import Events
from core.interpret.parts import Parts
from core.interpret.pools import is_vacuous, pool, sources
from core.interpret.rates import Derivations, Rates, is_containment, per_of
from core.interpret.records import ANY, MENTION, PART, PAYING, Record
from core.interpret.stocks import Stocks
from core.interpret.story import Story
from core.model.errors import Code, RefusalError, missing, unsupported
from core.model.graph import Quantity
from core.model.statements import revised


class Amounts:
    def __init__(self, story: Story, events: Events, derivations: Derivations) -> None:
        self.story = story
        self.events = events
        self.stocks = Stocks(story, events)
        self.parts = Parts(story, self.stocks)
        self.rates = Rates(story, self.stocks, derivations)
        self.attributes = Attributes(story, self.stocks)

    def of(self, query: Record) -> Quantity:
        story = self.story
        if query.has("roughly") and (
            query.per or self.rates.over(query) or self.rates.giving(query)
        ):
            raise unsupported("an estimate", query.span)
        if (
            query.has("still")
            and query.has("passive")
            and not query.has("must")
            and "need" not in query.frame
        ):
            raise unsupported("a state that later events may have undone", query.span)
        if query.has("fraction", "percent"):
            part = self.of(revised(query, marks=query.marks - {"fraction", "percent"}))
            return percentages.share_of_whole(story, query, part)
        if percentages.repricings(story):
            return percentages.new_price(story, query)
        for kind in query.kinds if len(query.kinds) > 1 else ():
            if not any(
                story.kinds.within(r.kinds, (kind,)) or kind in r.kinds
                for r in story.about((kind,))
            ):
                raise missing(story.wording.label(revised(query, kinds=(kind,))), query.span)
        if query.has("remainder"):
            return self.rates.remainder(query)
        if query.has("change"):
            return trade.change_due(story, query)
        if query.kinds[0].measure == "speed":
            return self.rates.speed(query)
        if query.per:
            return self._per(query)
        if needs.asks_need(query) and (task := needs.task_in_hand(story, query)):
            return self.stocks.amount(
                revised(
                    task,
                    amount=None,
                    span=query.span,
                    roles=(),
                    marks=frozenset({"question", "left"}),
                )
            )
        if needs.asks_need(query) and needs.requirements(story, query) and not self._counts(query):
            return needs.shortfall(story, self.stocks, query)
        if measured := self._as_measurement(query):
            return self.attributes.amount(measured)
        if query.has("attribute") and not self.rates.giving(query):
            return self.attributes.amount(query)
        if counts := self._counts(query):
            return self._with_count(query, counts)
        if "cost" in query.frame and query.subject and not self._priced_each(query):
            return trade.price_of(story, query)
        if found := self.parts.amount(query):
            return found
        if query.sense is PART or query.has("not"):
            raise missing(story.wording.label(query), query.span)
        if query.has("left") and "state" in query.frame and (found := self.rates.leftover(query)):
            return found
        return self._plain(query)

    def _as_measurement(self, query: Record) -> Record | None:
        """ "How many inches of ribbon are left?" asks for the length of the story's ribbon."""
        kind = query.kinds[0]
        held = self.story.where(
            lambda r: (
                is_observation(r) and bool(kind.measure) and r.kinds[0].measure == kind.measure
            )
        )
        if (
            query.has("attribute")
            or "state" not in query.frame
            or query.subject
            or len(held) != 1
            or not held[0].has("attribute")
            or not query.has("left")
        ):
            return None
        if kind.of and kind.of.noun != held[0].subject[0].noun if held[0].subject else True:
            return None
        return revised(
            query, subject=held[0].subject, kinds=held[0].kinds, marks=query.marks | {"attribute"}
        )

    def _per(self, query: Record) -> Quantity:
        per = per_of(query)
        if query.mentions:
            raise unsupported("a question with a rate and another number", query.span)
        if per.size and per.slot == "subject":  # "how much do 6 pens cost?"
            count = Record(query.index, query.span, MENTION, "have", kinds=per.kinds, unit=per.unit)
            return self.rates.for_count(revised(query, per=None), count, per.size)
        return self.rates.rate(query)

    def _counts(self, query: Record) -> list[Record]:
        """Return the numbers in a question that a rate must be applied to."""
        return [
            m
            for m in query.mentions
            if not (needs.asks_need(query) and m.has("purpose have", "purpose reach"))
        ]

    def _priced_each(self, query: Record) -> bool:
        traded = self.story.where(
            lambda r: "pay" in r.frame and r.amount is not None and bool(r.role("goods"))
        )
        return query.subject[0].plural and bool(self.rates.giving(query)) and not traded

    def _with_count(self, query: Record, counts: list[Record]) -> Quantity:
        story = self.story
        if len(counts) > 1:
            raise unsupported("a question with several numbers", query.span)
        (count,) = counts
        plain = revised(
            query,
            mentions=(),
            roles=tuple(
                r
                for r in query.roles
                if not story.kinds.meet(r.value, count.kinds) and r.name != "purpose"
            ),
        )
        has_rate = (
            self.rates.giving(query)
            or self.rates.over(query)
            or query.has("same rate")
            or any(r.has("same rate") for r in story.records)
        )
        repeats = any(
            r.value.value == count.value.value and r.sense is not MENTION
            for r in sources(story, count.kinds)
        )
        if count.has("definite") and count.is_stated and (repeats or not has_rate):
            self._check_restated(query, count)
            return self.of(plain)
        if (
            "state" in query.frame
            and any(is_observation(r) and not r.source for r in story.about(query.kinds))
            and count.kinds[0].measure
        ):
            if not any(
                story.kinds.within(count.kinds, per_of(r).kinds) for r in self.rates.giving(query)
            ):
                raise missing(story.wording.label(query), query.span)
            return self.stocks.amount(plain)
        amount = (
            self.parts.rest(revised(count, index=query.index))
            if count.has("rest") or not count.is_stated
            else count.value
        )
        return self.rates.for_count(plain, count, amount)

    def _check_restated(self, query: Record, count: Record) -> None:
        """ "On the 3 days" only repeats how many there were, and must be right about it."""
        story = self.story
        events = [r for r in story.about(query.kinds) if r.is_stated and "cost" not in r.frame]
        if len(events) != count.value.value and not any(
            r.value.value == count.value.value for r in sources(story, count.kinds)
        ):
            raise missing(story.wording.label(query), count.span)

    def _plain(self, query: Record) -> Quantity:
        story = self.story
        direct = [
            r
            for r in story.about(query.kinds)
            if r.per is None
            and "cost" not in r.frame
            and not r.has("entity")
            and (r.has("attribute") == query.has("attribute"))
        ]
        wishful = (
            query.has("can", "able", "most", "fewest")
            or needs.asks_need(query)
            or query.frame.name in ("need", "cost")
        )
        concrete = [
            r
            for r in direct
            if not is_vacuous(r)
            and not (r.value.assumption and self.rates.over(query))
            and story.kinds.relate_groups(r.kinds, query.kinds).within
        ]
        open_count = all(
            is_observation(r)
            and not r.is_stated
            and not r.has("declared", "rest")
            and r.source is None
            and r.share is None
            for r in concrete
        )
        if (
            self.rates.over(query)
            and open_count
            and not [m for m in sources(story, query.kinds) if m.sense is MENTION]
        ):
            if not self._is_solved_by_payment(query, direct):
                return self.rates.count(query)
        if query.sense is ANY:
            return (
                self.rates.total(query)
                if not direct and self.rates.giving(query)
                else pool(story, self.stocks, query.kinds, (), query.span)
            )
        if "state" in query.frame and concrete and not query.has("can"):
            return self.stocks.amount(self._without_holders(query))
        if (
            "event" in query.frame
            and self.events.fits(query)
            and (
                not wishful
                or query.has("able")
                or query.has("can")
                and any(r.has("planned") for r in direct)
            )
        ):
            return self._events(query)
        singled = any(
            not c.plural and story.kinds.within((c,), per_of(r).kinds)
            for c in (*query.subject, *query.role("place"))
            for r in self.rates.giving(query)
        )
        bought = "cost" in query.frame and story.where(lambda r: "buy" in r.frame and r.is_stated)
        if (
            self.rates.giving(query)
            and not singled
            and not bought
            and all(
                r.has("from a rate", "contents")
                or is_vacuous(r)
                or (query.kinds == (MONEY,) and "cost" in query.frame)
                for r in direct
            )
        ):
            return self.rates.total(query)
        if "state" in query.frame and not query.has("can"):
            self._check_measure(query)
            return self.stocks.amount(query)
        if (
            "cost" in query.frame
            and not query.subject
            and not self.rates.giving(query)
            or "cost" in query.frame
            and story.where(lambda r: "buy" in r.frame and r.is_stated)
        ):
            return self._events(
                revised(
                    query,
                    sense=PAYING,
                    verb="spend",
                    subject=(),
                    roles=query.roles_without(r for r in query.roles if r.name == "taker"),
                )
            )
        raise missing(story.wording.label(query), query.span)

    def _is_solved_by_payment(self, query: Record, direct: list[Record]) -> bool:
        """ "Bought some pens for $6" has an unknown count that its price already fixes."""
        paid = self.story.where(
            lambda r: (
                r.is_stated
                and r.source is not None
                and r.source.amount is not None
                and any(r.source.value is d.value for d in direct)
            )
        )
        return bool(paid) and "trade" in query.frame

    def _events(self, query: Record) -> Quantity:
        if query.has("start", "earlier") and len(self.events.fits(query)) > 1:
            raise unsupported("which of these events came at the start", query.span)
        found = self.events.amount(query)
        lone = [
            r
            for r in self.story.records
            if r.amount is found
            and r.is_stated
            and not r.has("total")
            and r not in self.events.totals
        ]
        if lone and query.has("total") and query.has("question"):
            raise missing("the other amounts that make up this total", query.span)
        return found

    def _without_holders(self, query: Record) -> Record:
        """In "how many pens are in the boxes?", the boxes are what was counted, not a place."""
        story = self.story
        holders = [
            kind
            for rate in self.rates.giving(query)
            if is_containment(rate)
            for kind in per_of(rate).kinds
        ]
        inside = [
            role
            for role in query.roles
            if role.name == "place"
            and any(
                c.plural and c.noun == h.noun and c.modifiers <= h.modifiers
                for c in role.value
                for h in holders
            )
        ]
        if story.kinds.within(query.subject, tuple(holders)) and query.subject[0].plural:
            query = revised(query, subject=())
        return revised(query, roles=query.roles_without(inside))

    def _check_measure(self, query: Record) -> None:
        story, measure = self.story, query.kinds[0].measure
        held = [r for r in story.records if is_observation(r) and r.subject == query.subject]
        if (
            measure
            and held
            and all(r.kinds[0].measure and r.kinds[0].measure != measure for r in held)
        ):
            raise RefusalError(
                Code.UNIT_MISMATCH,
                f"{held[0].unit} do not convert to {query.unit or measure}",
                query.span,
            )
