"""Finds the quantity that a description stands for, whichever part of the story holds it."""

from core.engine.interpret import needs, payments, percentages, prices, vacancies
from core.engine.interpret.attributes import Attributes
from core.engine.interpret.complements import Complements
from core.engine.interpret.concepts import MONEY, Group, Kinds
from core.engine.interpret.effects import is_observation
from core.engine.interpret.events import Events
from core.engine.interpret.matching import Fit
from core.engine.interpret.parts import Parts
from core.engine.interpret.pools import is_vacuous, pool, sources
from core.engine.interpret.rate_choice import giving, over
from core.engine.interpret.rate_events import Derivations
from core.engine.interpret.rate_questions import Rates
from core.engine.interpret.rate_scope import without_holders
from core.engine.interpret.rate_shares import Shares
from core.engine.interpret.rates import per_of
from core.engine.interpret.records import ANY, HOLDING, MENTION, PART, PAYING, SEPARATE, Record
from core.engine.interpret.restatements import check_restated
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story, View
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import Code, RefusalError, missing, unsupported


def _is_direct(record: Record, kinds: Kinds, wanted: Group, is_attribute: bool) -> bool:
    """Say whether a record is an amount of the asked kind that is neither a rate nor a price."""
    return (
        record.amount is not None
        and record.per is None
        and "cost" not in record.frame
        and not record.has("entity")
        and record.has("attribute") == is_attribute
        and kinds.meet(record.kinds, wanted)
    )


def _is_concrete(story: Story, record: Record, query: Record) -> bool:
    if is_vacuous(record) or (record.value.assumption and over(story, query)):
        return False
    return story.kinds.relate_groups(record.kinds, query.kinds).within


def _is_uncounted(story: Story, query: Record, direct: View) -> bool:
    """Say whether a rate is per the asked things, and nothing else tells their number."""
    if not over(story, query):
        return False
    left_open = all(
        is_observation(r) and not (r.is_stated or r.has("declared", "rest") or r.source or r.share)
        for r in direct
        if _is_concrete(story, r, query)
    )
    return left_open and not any(r.sense is MENTION for r in sources(story, query.kinds))


def _asks_what_happens(query: Record, direct: View) -> bool:
    """Tell "how many did she make?" from "how many can she make?"."""
    wishful = (
        query.has("can", "most", "fewest")
        or needs.asks_need(query)
        or query.frame.name in ("need", "cost")
    )
    planned = query.has("can") and any(r.has("planned") for r in direct)
    return not wishful or query.has("able") or planned


def _is_product(story: Story, query: Record, direct: View) -> bool:
    """Say whether rates alone give the amount, for all the things and not for one of them."""
    rates = giving(story, query)
    singled = any(
        not c.plural and story.kinds.within((c,), per_of(r).kinds)
        for c in (*query.subject, *query.role("place"))
        for r in rates
    )
    asks_cost = query.kinds == (MONEY,) and "cost" in query.frame
    derived = all(r.has("from a rate", "contents") or is_vacuous(r) for r in direct)
    return bool(rates) and not singled and (asks_cost or derived)


class Amounts:
    def __init__(self, story: Story, events: Events, derivations: Derivations) -> None:
        self.story = story
        self.events = events
        self.stocks = Stocks(story, events)
        self.parts = Parts(story, self.stocks)
        self.complements = Complements(story, self.stocks, self.parts)
        self.rates = Rates(story, self.stocks, derivations)
        self.shares = Shares(story, self.stocks, self.rates)
        self.attributes = Attributes(story, self.stocks)

    def of(self, query: Record) -> Quantity:
        story = self.story
        self._check_definite(query)
        if query.has("fraction", "percent"):
            part = self.of(revised(query, marks=query.marks - {"fraction", "percent"}))
            return percentages.share_of_whole(story, query, part)
        if percentages.repricings(story):
            return percentages.new_price(story, query)
        self._check_each_kind(query)
        if query.has("remainder"):
            return self.shares.remainder(query)
        if query.has("change"):
            return payments.change_due(story, query)
        if query.kinds[0].measure == "speed":
            return self.rates.speed(query)
        if query.per:
            return self._per(query)
        if found := vacancies.remaining(story, self.events, query):
            return found
        if needs.asks_need(query) and (task := needs.task_in_hand(story, query)):
            left = frozenset({"question", "left"})
            return self.stocks.amount(
                revised(task, amount=None, span=query.span, roles=(), marks=left)
            )
        if needs.asks_need(query) and needs.requirements(story, query) and not self._counts(query):
            return needs.shortfall(story, self.stocks, query)
        return self._described(query)

    def _check_definite(self, query: Record) -> None:
        if query.has("roughly") and (query.per or self._has_rate(query)):
            raise unsupported("an estimate", query.span)
        required = query.has("must") or "need" in query.frame
        if query.has("still") and query.has("passive") and not required:
            raise unsupported("a state that later events may have undone", query.span)

    def _check_each_kind(self, query: Record) -> None:
        """To ask for "pens and caps", the story must tell of both."""
        story = self.story
        if len(query.kinds) < 2:
            return
        for kind in query.kinds:
            told = story.about((kind,))
            if not any(story.kinds.within(r.kinds, (kind,)) or kind in r.kinds for r in told):
                raise missing(story.wording.label(revised(query, kinds=(kind,))), query.span)

    def _has_rate(self, query: Record) -> bool:
        return bool(giving(self.story, query) or over(self.story, query))

    def _described(self, query: Record) -> Quantity:
        """Find an amount that is neither a rate nor a need."""
        story = self.story
        if measured := self._as_measurement(query):
            return self.attributes.amount(measured)
        if query.has("attribute") and not giving(self.story, query):
            return self.attributes.amount(query)
        if counts := self._counts(query):
            return self._with_count(query, counts)
        if "cost" in query.frame and query.subject and not self._priced_each(query):
            return prices.price_of(story, query)
        if found := self.complements.amount(query):
            return found
        denied = self.complements.others if query.sense is PART else self.complements.spared
        if query.has("not") and (found := denied(query)):
            return found
        if (
            query.sense is PART
            and not query.has("not")
            and self.complements.is_counted_apart(query)
        ):
            return self.stocks.amount(revised(query, sense=HOLDING))
        if query.sense is PART or query.has("not"):
            raise missing(story.wording.label(query), query.span)
        if query.has("left") and "state" in query.frame and (found := self.shares.leftover(query)):
            return found
        return self._plain(query)

    def _as_measurement(self, query: Record) -> Record | None:
        """Read "how many inches of ribbon are left?" as the length of the story's ribbon."""
        kind = query.kinds[0]
        asks_left = query.has("left") and "state" in query.frame and not query.has("attribute")
        if not (asks_left and kind.measure) or query.subject:
            return None
        held = [r for r in self.story.having(is_observation) if r.kinds[0].measure == kind.measure]
        if len(held) != 1 or not held[0].has("attribute"):
            return None
        if not held[0].subject or (kind.of and kind.of.noun != held[0].subject[0].noun):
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
        return self.shares.each(query)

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
        goods = tuple(revised(kind, owner=None) for kind in query.subject)
        is_rated = any(
            r.role("buying")
            or self.story.kinds.meet(per_of(r).kinds, goods)
            or per_of(r).kinds[0].measure
            for r in giving(self.story, query)
        )
        return query.subject[0].plural and is_rated and not traded

    def _with_count(self, query: Record, counts: list[Record]) -> Quantity:
        story = self.story
        if len(counts) > 1:
            return self._with_each_count(query, counts)
        (count,) = counts
        roles = tuple(
            r
            for r in query.roles
            if not story.kinds.meet(r.value, count.kinds) and r.name != "purpose"
        )
        plain = revised(query, mentions=(), roles=roles)
        has_rate = self._has_rate(query) or any(r.has("same rate") for r in (query, *story.records))
        repeats = any(
            r.value.value == count.value.value and r.sense is not MENTION
            for r in sources(story, count.kinds)
        )
        if count.has("definite") and count.is_stated and (repeats or not has_rate):
            check_restated(story, self.events, plain, count)
            return self.of(plain)
        held = any(is_observation(r) and not r.source for r in story.about(query.kinds))
        if "state" in query.frame and held and count.kinds[0].measure:
            if not any(
                story.kinds.within(count.kinds, per_of(r).kinds) for r in giving(self.story, query)
            ):
                raise missing(story.wording.label(query), query.span)
            return self.stocks.amount(plain)
        amount = (
            self.parts.rest(revised(count, index=query.index))
            if count.has("rest") or not count.is_stated
            else count.value
        )
        return self.rates.for_count(plain, count, amount)

    def _with_each_count(self, query: Record, counts: list[Record]) -> Quantity:
        """Add up "the cost for 2 adults and 3 children", each at its own rate."""
        story = self.story
        listed = next((r for r in query.roles if len(r.value) == len(counts)), None)
        priced = all(
            any(story.kinds.within(count.kinds, per_of(r).kinds) for r in giving(story, query))
            for count in counts
        )
        is_list = listed or len(query.subject) == len(counts)
        if not (is_list and priced) or any(c.kinds[0].measure or c.has("definite") for c in counts):
            raise unsupported("a question with several numbers", query.span)
        plain = revised(query, mentions=(), subject=query.subject if listed else ())
        plain = revised(plain, roles=query.roles_without(filter(None, [listed])))
        parts = [self.rates.for_count(plain, count, count.value) for count in counts]
        return story.builder.total(parts, story.wording.label(query), query.span, query.unit)

    def _plain(self, query: Record) -> Quantity:
        story = self.story
        direct = story.having(_is_direct, story.kinds, query.kinds, query.has("attribute"))
        concrete = (r for r in direct if _is_concrete(story, r, query))
        asks_stock = "state" in query.frame and not query.has("can")
        if _is_uncounted(story, query, direct) and not self._is_solved_by_payment(query, direct):
            return self.rates.count(query)
        if query.sense is ANY:
            if own := [r for r in concrete if r.has("declared") and r.span == query.span]:
                return own[0].value
            if not direct and giving(story, query):
                return self.rates.total(query)
            return pool(story, self.stocks, query.kinds, (), query.span)
        if asks_stock and any(concrete):
            return self.stocks.amount(without_holders(story, query))
        if "event" in query.frame and self.events.fits(query) and _asks_what_happens(query, direct):
            return self._events(query)
        bought = "cost" in query.frame and any(
            "buy" in r.frame and r.is_stated for r in story.records
        )
        if _is_product(story, query, direct) and not bought:
            return self.rates.total(query)
        if asks_stock:
            self._check_measure(query)
            return self.stocks.amount(query)
        if bought or ("cost" in query.frame and not query.subject and not giving(story, query)):
            roles = query.roles_without(r for r in query.roles if r.name == "taker")
            return self._events(revised(query, sense=PAYING, verb="spend", subject=(), roles=roles))
        raise missing(story.wording.label(query), query.span)

    def _is_solved_by_payment(self, query: Record, direct: View) -> bool:
        """In "bought some pens for $6", the price already fixes the unknown count."""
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
            first, *later = (r for r in self.events.fits(query) if r not in self.events.totals)
            is_first = self.events.fits(query)[first] is Fit.YES and not first.has(*SEPARATE)
            if not (is_first and query.has("start") and all(r.has("more") for r in later)):
                raise unsupported("which of these events came at the start", query.span)
            return first.value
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
