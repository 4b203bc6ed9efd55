"""The questions that only a rate can answer."""

from core.engine.interpret import needs
from core.engine.interpret.concepts import MONEY, Concept, Group
from core.engine.interpret.effects import is_observation
from core.engine.interpret.matching import Fit, verb_fit
from core.engine.interpret.pools import is_vacuous, pool, sources
from core.engine.interpret.products import CLOCK, DAYS, applied, counted
from core.engine.interpret.rate_choice import answering, giving, over
from core.engine.interpret.rate_events import Derivations
from core.engine.interpret.rate_proportions import take_proportion
from core.engine.interpret.rate_scope import check_all_meant, check_covered
from core.engine.interpret.rates import all_rates, check_activity, is_containment, per_of
from core.engine.interpret.records import Per, Record
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import missing, unsupported

_HANDLING = ("have", "hold", "get", "harvest", "make", "add", "use", "give", "sell", "buy")


def _same_span(first: str, second: str, other: str) -> bool:
    """Say whether two units are both of the calendar, while the other is of the clock."""
    return {first, second} <= DAYS and other in CLOCK


class Rates:
    """Answers through a rate when no amount of the asked kind is there to be added up."""

    def __init__(self, story: Story, stocks: Stocks, derivations: Derivations) -> None:
        self.story = story
        self.stocks = stocks
        self.derivations = derivations

    def for_count(self, query: Record, count: Record, amount: Quantity) -> Quantity:
        """Answer a question that brings its own number: "how far in 3 hours?"."""
        story = self.story
        forward = [
            r
            for r in giving(story, query)
            if story.kinds.within(count.kinds, per_of(r).kinds) or self._renamed(count.kinds, r)
        ]
        inverse = [
            r
            for r in over(story, query)
            if story.kinds.within(count.kinds, r.kinds) or story.kinds.within(r.kinds, count.kinds)
        ]
        if forward and inverse:  # "minutes a day" has a time on both sides
            forward = [r for r in forward if _same_span(count.unit, per_of(r).unit, query.unit)]
            inverse = [r for r in inverse if _same_span(query.unit, per_of(r).unit, count.unit)]
        if forward and not inverse:
            self._check_alone(query, forward)
            products = [
                applied(story, rate, amount, story.wording.label(query), query.span)
                for rate in answering(story, forward, query)
            ]
            return story.builder.total(products, story.wording.label(query), query.span, query.unit)
        if len(inverse) == 1 and not forward:
            self._check_alone(revised(query, kinds=count.kinds), inverse, lenient=True)
            return counted(story, inverse[0], amount, query)
        if not forward and not inverse and (rate := take_proportion(story, query, count)):
            story.add(rate)
            return self.for_count(query, count, amount)
        wanted, given = (story.wording.kinds(r.kinds, r.unit) for r in (query, count))
        raise missing(f"one rate between {wanted} and {given}", query.span)

    def total(self, query: Record) -> Quantity:
        """Multiply each rate by the story's number of its unit."""
        story = self.story
        rates = answering(story, giving(story, query), query)
        if len(rates) > 1 and query.role("doing", "goods", "from", "to", "for"):
            raise missing(f"which rates give the {story.wording.label(query)}", query.span)
        products = []
        for rate in rates:
            per = per_of(rate)
            self._check_count(rate, query)
            check_all_meant(story, per.kinds, query)
            check_activity(story, rate)
            if per.count and any(r.is_stated for r in sources(story, per.kinds)):
                raise missing(f"the rate for the other {story.wording.kinds(per.kinds)}", rate.span)
            has_own = any(r.subject == rate.subject for r in sources(story, per.kinds))
            who = rate.subject if rate.subject and has_own else query.subject
            count = (
                per.count
                or self._lacking(per, query)
                or pool(story, self.stocks, per.kinds, who, query.span, per.doing)
            )
            products.append(applied(story, rate, count, story.wording.label(query), query.span))
        check_covered(story, rates)
        self._check_each_measured(rates, query)
        return story.builder.total(products, story.wording.label(query), query.span, query.unit)

    def count(self, query: Record) -> Quantity:
        """Divide the story's amount by a rate: "how many boxes will she need?"."""
        story, rate = self.story, self._divisor(query)
        amounts = sources(story, rate.kinds)
        counted_after = any(is_observation(r) and r.has("left", "now", "still") for r in amounts)
        if counted_after and not query.has("can"):
            for source, count in self.derivations.counts:
                if source is rate:
                    return count
        self._check_all_used(rate, amounts, query)
        check_all_meant(story, rate.kinds, query)
        amounts = [r for r in amounts if not is_vacuous(r)]
        times = tuple(role for role in query.roles if role.name == "time")
        if times and any(r.role("time") for r in amounts) and "event" in amounts[0].frame:
            then = revised(amounts[0], amount=None, roles=times, marks=frozenset())
            total = self.stocks.events.amount(then)
        else:
            total = pool(story, self.stocks, rate.kinds, query.subject or rate.subject, query.span)
        return counted(story, rate, total, query)

    def speed(self, query: Record) -> Quantity:
        story = self.story
        time, length = (Concept(measure="time"),), (Concept(measure="length"),)
        if all_rates(story):
            raise unsupported("a speed beside another rate", query.span)
        distances = sources(story, length) or story.where(
            lambda r: r.is_stated and r.has("attribute") and r.kinds[0].measure == "length"
        )
        if len(distances) != 1 or len(sources(story, time)) != 1:
            raise missing("one distance and the time that it takes", query.span)
        traveller = distances[0].subject if not distances[0].has("attribute") else ()
        is_theirs = not (query.subject and traveller) or query.subject == traveller
        if not is_theirs or (traveller and verb_fit(story, distances[0], query)[0] is not Fit.YES):
            raise missing(story.wording.label(query), query.span)
        distance, duration = distances[0].value, sources(story, time)[0].value
        unit = f"{distance.unit} per {story.lexicon.units.by_word[duration.unit].singular}"
        return story.builder.result(
            Op.DIVIDE,
            [distance, duration],
            revised(distance, unit=unit),
            "the speed",
            query.span,
            "uniform_rate",
        )

    def _divisor(self, query: Record) -> Record:
        story = self.story
        rates = [r for r in over(story, query) if sources(story, r.kinds)]
        if len({r.index for r in rates}) > 1 and all(
            is_containment(r) and r.has("listed") for r in rates
        ):
            return self._merged(rates)
        if len(rates) != 1:
            raise missing(story.wording.label(query), query.span)
        return rates[0]

    def _check_all_used(self, rate: Record, amounts: list[Record], query: Record) -> None:
        """Dividing supposes that each group is full, and that the whole amount goes into them."""
        named = self.story.wording.kinds
        if query.has("more") and not any(map(needs.is_requirement, amounts)):
            raise missing(f"how many {named(rate.kinds)} are needed", query.span)
        asks_capacity = query.has(
            "can", "must", "able", "fewest", "most", "future", "would", "full"
        ) or query.frame.name in ("need", "act", "use")
        if rate.has("can") and not asks_capacity and not query.kinds[0].measure:
            raise missing(f"whether every one of the {named(query.kinds)} is full", query.span)
        unused = all(map(is_observation, amounts)) and "need" in rate.frame
        if unused and query.has("past") and "make" in query.frame and not query.has("can", "able"):
            raise missing(f"how many of the {named(rate.kinds)} were used", query.span)
        unspent = any(map(is_observation, amounts)) and "cost" in rate.frame
        if unspent and not query.has("can", "able", "most"):
            raise missing(f"how much of the money went on {named(query.kinds)}", query.span)

    def _check_each_measured(self, rates: list[Record], query: Record) -> None:
        """To weigh or price "the cart and the sand", there must be a rate for both."""
        story = self.story
        if len(query.subject) < 2 or not (query.has("attribute") or "cost" in query.frame):
            return
        rated = tuple(kind for rate in rates for kind in per_of(rate).kinds)
        for party in query.subject:
            if not story.kinds.within((revised(party, owner=None),), rated):
                raise missing(story.wording.label(revised(query, subject=(party,))), query.span)

    def _lacking(self, per: Per, query: Record) -> Quantity | None:
        """Count only the things that he still lacks for "how much more money does he need?"."""
        wanted = revised(
            query,
            kinds=per.kinds,
            unit=per.unit,
            roles=(),
            mentions=(),
            marks=query.marks | {"more"},
        )
        counts = sources(self.story, per.kinds)
        goal = query.has("more", "still") or any(c.noun == "do" for c in query.role("purpose"))
        if (
            needs.asks_need(query)
            and goal
            and len(counts) > 1
            and sum(map(needs.is_requirement, counts)) == 1
        ):
            return needs.shortfall(self.story, self.stocks, wanted)
        return None

    def _merged(self, rates: list[Record]) -> Record:
        """Make "each has 4 red and 3 green" one rate for them all."""
        story = self.story
        kind = Concept(rates[0].kinds[0].noun)
        if not all(story.kinds.within(rate.kinds, (kind,)) for rate in rates):
            raise missing("one rate for all these kinds", rates[0].span)
        return revised(
            rates[0],
            kinds=(kind,),
            amount=story.total(rates, revised(rates[0], kinds=(kind,), unit="")),
        )

    def _renamed(self, kinds: Group, rate: Record) -> bool:
        per = per_of(rate)
        return (
            len(all_rates(self.story)) == 1
            and not kinds[0].measure
            and self.story.kinds.within(per.kinds, kinds)
            and per.kinds[0].noun == kinds[0].noun
        )

    def _check_count(self, rate: Record, query: Record) -> None:
        """A price says what was spent only of what was bought, or is to be."""
        story, kinds = self.story, per_of(rate).kinds
        counts = sources(story, kinds)
        is_price = "cost" in rate.frame and rate.kinds == (MONEY,)
        handled = any(r.frame.name in _HANDLING and not r.has("must") for r in counts)
        if is_price and handled and query.frame.name in ("pay", "earn", "use"):
            raise missing(f"how many {story.wording.kinds(kinds)} were paid for", query.span)
        untold_time = any(
            role.name == "time"
            and not any(role in r.roles for r in counts)
            and role.value[0].noun not in ("day", "trip")
            for role in query.roles
        )
        scattered = len(counts) > 1 and any(r.role("time", "place") for r in counts)
        if untold_time or (scattered and query.role("time", "place")):
            raise missing(story.wording.label(query), query.span)

    def _check_alone(self, query: Record, rates: list[Record], *, lenient: bool = False) -> None:
        """A product is the answer only if no other amount of the kind has a part in it."""
        story = self.story
        for other in sources(story, query.kinds):
            spare = (
                "cost" in query.frame
                or is_vacuous(other)
                or other.source in rates
                or any(other.value is rate.value for rate in rates)
            )
            if not spare and not (other.has("contents") and "state" in query.frame and not lenient):
                raise unsupported(
                    "a rate together with another amount of the same kind", other.span
                )
