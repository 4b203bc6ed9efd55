"""Answers a question by rates: follows them from what is asked to an amount that is known.

Each rate links two quantities, and may be followed either way. "How many pizzas does she need?"
leads from pizzas to slices, and from slices to the guests whom the story counts.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from core.common.errors import Span, ambiguous, unsupported
from core.engine.model.forms import COUNT, DURATIONS, Amount, Measure, Mode
from core.engine.reading.component import Component
from core.engine.reading.draft import END, Draft, noun_in, predicate
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.rates.coverage import Coverage
from core.engine.reading.rates.extents import Extents
from core.engine.reading.rates.matching import MATCHED, RateMatcher
from core.engine.reading.rates.proportions import Proportions
from core.engine.reading.rates.table import Quantity, Rate, RateTable


class Link(NamedTuple):
    """A rate, the measure that is wanted of it, and the links that give its other one, if any."""

    rate: Rate
    wanted: str
    sources: tuple["Link", ...] = ()

    @property
    def is_forward(self) -> bool:
        """Say whether it multiplies, and does not divide."""
        return self.wanted == self.rate.top

    @property
    def known(self) -> str:
        return self.rate.per if self.is_forward else self.rate.top

    def links(self) -> Iterator["Link"]:
        """Yield this link, and all that lead to it."""
        yield self
        for source in self.sources:
            yield from source.links()

    def ends(self) -> Iterator["Link"]:
        """Yield those of its links that start from a known amount."""
        return (link for link in self.links() if not link.sources)


class Start(NamedTuple):
    """Where a route ends: the lots that tell a link's known amount, and that amount."""

    hosts: Callable[[Link], Sequence[Draft]]
    amount: Callable[[Link], Amount]


class Routes(Component):
    """Finds the rates that lead to what a question asks for, and adds their equations."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references = rates, rates.references
        self.matcher, self.extents = RateMatcher(rates), Extents(rates)
        self.proportions, self.coverage = Proportions(self.matcher), Coverage(rates)

    def of(self, lot: Draft) -> Amount | None:
        """Return what the story's amounts make of a lot, if only its rates tell of that."""
        if lot.marked(Mark.MORE, *LATEST) or self._is_told(lot):
            return None
        links = self.from_story(lot, start := self.in_story(lot))
        return self.follow(links, lot, start) if links else None

    def in_story(self, lot: Draft) -> Start:
        """Return the start of a question that gives no amount of its own."""
        return Start(
            lambda link: self.extents.hosts(link.rate, link.known, lot),
            lambda link: self.extents.amount(link.rate, link.known, lot),
        )

    def from_story(self, lot: Draft, start: Start) -> list[Link]:
        """Return the links that lead to a lot from amounts that the story tells."""
        links = self._links(self.rates.quantity(lot, lot.main), lot, None, ())
        links = [link for link in links if self._answers(link, lot, start)]
        named = [link for link in links if link.is_forward and self.matcher.names(lot, link.rate)]
        links = named or links
        ends = [end for link in links for end in link.ends() if end.is_forward]
        hosts = [host for end in ends for host in start.hosts(end)]
        is_partial = not named and any(self.extents.unrated(hosts, lot.what))
        return [] if is_partial else links

    def from_given(self, lot: Draft, given: Measure) -> list[Link]:
        """Return the links that lead to a lot from one of its own measures."""
        wanted, known = (self.rates.quantity(lot, name) for name in (lot.main, given.name))
        start = Start(lambda _: (), lambda _: lot.amount(given.name))
        links = self._links(wanted, lot, known, ())
        return [link for link in links if self._answers(link, lot, start)]

    def to_scale(self, lot: Draft, given: Measure) -> list[Link]:
        """Return the links from a lot's own measure: by rates that are told, or else implied."""
        if links := self.from_given(lot, given):
            return links
        return self.from_given(lot, given) if self.proportions.add(lot, given) else []

    def by_rate(
        self,
        lot: Draft,
        given: Measure,
        supplied: Amount | None = None,
        supply: Sequence[Draft] = (),
    ) -> Amount:
        """Return a lot's main measure, given another. `supply` is where a supplied one is told."""
        story = self.story
        if lot.is_count and given.name in DURATIONS and lot.frame != "hold":
            return self._after(lot, given)
        if lot.is_count and lot.main in DURATIONS and lot.frame != "hold" and not supplied:
            return self._until(lot, given)
        if noun_in(lot, "with") == given.name:  # "with 37 eggs"
            story.cite(lot.slots.pop("with"))
        self._check_from_nothing(lot, given)
        given = self.proportions.add_crew(lot) or given
        links = self.to_scale(lot, given)
        has_others = any(m.span and m is not given for m in lot.measures.values())
        if has_others or not links or lot.slots.keys() - MATCHED - {"agent"}:
            story.reframe(lot, "unknown").mode = Mode.SUPPOSED
            return self.references.total_of(lot)
        self.coverage.check_week(given, (step.rate for link in links for step in link.links()))
        amount = supplied or self._number(given, lot.span)
        return self.follow(links, lot, Start(lambda _: supply, lambda _: amount))

    def _check_from_nothing(self, lot: Draft, given: Measure) -> None:
        """Refuse "how many goals to reach 20 points?" by the rate alone, if some are had."""
        verb = noun_in(lot, "doing").partition(" ")[0]
        is_level = any(self.lexicon.verbs.can(verb, trait) for trait in ("state", "gains", "earn"))
        is_level = is_level or noun_in(lot, "to") == given.name
        aim = self.rates.quantity(lot, given.name)
        for told in self.story.told if is_level and lot.mode is Mode.REQUIRED else ():
            is_alone = told.is_numbered and (told.is_count or len(told.measures) == 1)
            if is_alone and self.matcher.may_tell(told, told.main, aim):
                raise ambiguous("this may count towards what is to be reached", told.span)

    def _number(self, given: Measure, span: Span) -> Amount:
        return self.story.relate("number", given.span or span, given._replace(name="number"))

    def _after(self, lot: Draft, given: Measure) -> Amount:
        """Return a count "after 3 days", which says how long the story's rates run."""
        self._run_for(self._number(given, lot.span), given.name, lot)
        del lot.measures[given.name]
        lot.slots.pop("after", None)
        return self.references.total_of(lot)

    def _until(self, lot: Draft, given: Measure) -> Amount:
        """Return how long the story's rates must run, for a count to come to a given amount."""
        if lot.marked(Mark.LASTING):
            raise unsupported("how long a count stays as it is", lot.span)
        story, asked = self.story, lot.measures.pop(lot.main)
        time = story.unknown(lot.span, asked.unit or story.usual_unit(asked.name, None))
        self._run_for(time, asked.name, lot)
        lot.main, lot.measures[given.name] = given.name, Measure(given.name, given.unit)
        story.equate(self.references.total_of(lot), self._number(given, lot.span), lot.span)
        return time

    def _run_for(self, time: Amount, measure: str, asked: Draft) -> None:
        """Let every rate of change whose time is not told run for the same time.

        If that time is yet to come, they run from the stock that there is now.
        """
        story = self.story
        running = [r.lot for r in self.rates.told if r.per == measure and r.lot.is_change]
        if not (running := [scope for scope in running if scope.whole]):
            raise unsupported("a count after a length of time", asked.span)
        later = [t for t in story.told if t.is_count and t.at > running[0].at]
        is_dated = any(t.marked(Mark.PAST, *AHEAD) or "when" in t.slots for t in later)
        is_ahead = later and not (is_dated or asked.marked(Mark.PAST))
        for scope in running:
            story.equate(scope.amount(measure), time, asked.span)
            scope.whole = False
            scope.at = story.moment() if is_ahead else scope.at

    def _is_told(self, lot: Draft) -> bool:
        """Say whether the story tells of the amount itself, so that a total must answer."""
        asked = self.rates.quantity(lot, lot.main)
        told = [t for t in self.story.told if t.mode is not Mode.SUPPOSED]
        told = [t for t in told if self.matcher.may_tell(t, lot.main, asked)]
        if any(
            self.matcher.agree(asked, self.rates.side(rate, rate.per)) for rate in self.rates.told
        ):
            return any(self._counts_groups(t, lot) for t in told)
        scopes = [rate.lot for rate in self.rates.told if not rate.lot.is_numbered_in(lot.main)]
        rated = [t for t in told if t in scopes or t.marked(Mark.CONTENTS)]
        plain = [t for t in told if t not in rated and (t.has_amount or t.is_change)]
        plain = [t for t in plain if not t.marked(Mark.INDIVIDUAL)]
        is_drawn_on = len(plain) == 1 and plain[0].is_count and lot.does("use", "pay")
        return bool(plain) and not is_drawn_on or any(self._is_judged(t, lot) for t in rated)

    def _is_judged(self, rated: Draft, lot: Draft) -> bool:
        """Say whether a question's total takes in the lot of a rate, and its time is told."""
        timed = [r for r in self.rates.told if r.lot is rated and r.is_open and r.per == "time"]
        is_timed = all(self.extents.is_told(rate, rate.per, lot) for rate in timed)
        return rated.has_amount and is_timed and self.matcher.is_part(rated, lot)

    def _counts_groups(self, told: Draft, lot: Draft) -> bool:
        """Say whether a lot tells how many groups, or how much time, a question is about."""
        if lot.main != COUNT:
            is_event = not (told.marked(Mark.RATE) and lot.main != told.main or told.whole)
            return is_event and predicate(told) == predicate(lot)
        if told.marked(Mark.CONTENTS, Mark.RATE):
            return told.has_amount and self.matcher.is_part(told, lot) and not self._is_open(told)
        is_priced = any(rate.top == "money" for rate in self.rates.told)
        is_afforded = lot.mode in (Mode.POSSIBLE, Mode.REQUIRED) and is_priced
        if told.frame == lot.frame:
            return told.is_numbered_in(COUNT) or lot.mode is Mode.ACTUAL and told.has_amount
        return told.is_numbered_in(COUNT) and not is_afforded

    def _is_open(self, contents: Draft) -> bool:
        """Say whether containers are told to hold things, and not how many."""
        tops = [self.rates.side(rate, rate.top) for rate in self.rates.told]
        own = self.rates.quantity(contents, contents.main)
        return not any(self.matcher.agree(own, top) for top in tops)

    def _links(
        self, wanted: Quantity, asked: Draft, given: Quantity | None, used: tuple[Rate, ...]
    ) -> list[Link]:
        """Return each way to a quantity: from the given one, or else from one of the story's."""
        found, agree = [], self.matcher.agree
        self.story.budget.spend(len(self.rates.told) * len(self.story.told))
        for rate in (rate for rate in self.rates.told if rate not in used):
            for side in (rate.top, rate.per):
                if not agree(wanted, self.rates.side(rate, side)):
                    continue
                link = Link(rate, side)
                known = self.rates.side(rate, link.known)
                if agree(given, known) if given else self.extents.is_told(rate, link.known, asked):
                    found += [link] if given or self._is_unfixed(link, asked) else []
                    continue
                sources = self._links(known, asked, given, (*used, rate))
                if sources := [source for source in sources if self._feeds(source, rate, asked)]:
                    found.append(Link(rate, side, tuple(sources)))
                elif not (given or used or link.is_forward) and self._is_unfixed(link, asked):
                    found.append(link)  # what the rate comes to may follow from a stock
        return found

    def _feeds(self, source: Link, rate: Rate, asked: Draft) -> bool:
        hosts = self.extents.hosts(source.rate, source.known, asked)
        return self.matcher.feeds(source.rate, rate, asked, hosts)

    def _is_unfixed(self, link: Link, asked: Draft) -> bool:
        """Say whether a division is needed: the groups are not told, nor follow from a payment."""
        rate, is_done = link.rate, asked.mode is Mode.ACTUAL and not asked.marked(*AHEAD)
        is_paid = is_done and rate.top == "money" and not rate.lot.frame and asked.does("trade")
        return link.is_forward or not (is_paid or rate.lot.is_numbered_in(rate.per))

    def _answers(self, link: Link, lot: Draft, start: Start) -> bool:
        """Say whether a question is of what a link gives."""
        rate, hosts = link.rate, self._hosts(link, start)
        is_of_all = rate.crew and noun_in(lot, "who") != rate.crew.kind.noun
        is_partial = is_of_all and any(self.extents.unrated(hosts, lot.what))
        return not is_partial and self.matcher.is_about(lot, rate, hosts)

    def _hosts(self, link: Link, start: Start) -> list[Draft]:
        """Return the lots that tell what is done with the things that a link is put to."""
        if not link.sources:
            doers = link.rate.crew and self.references.mentions(link.rate.crew.kind, COUNT)
            return list(start.hosts(link) or doers or ())
        return [
            host
            for source in link.sources
            for host in (
                [source.rate.lot]
                if source.rate.is_doing and (source.is_forward or source.rate.per == COUNT)
                else self._hosts(source, start)
            )
        ]

    def follow(self, links: Sequence[Link], lot: Draft, start: Start) -> Amount:
        """Add the equations of the links that lead to a lot, and return its amount."""
        links = self._taken(links, lot)
        for link in links:
            hosts = [host for end in link.ends() for host in start.hosts(end)]
            self.coverage.check(lot, [step.rate for step in link.links()], hosts)
        self.cite(lot.word, *lot.slots.values())
        return self._sum([self._amount(link, lot, start, True) for link in links], lot.span)

    def _taken(self, links: Sequence[Link], lot: Draft) -> Sequence[Link]:
        """Return links that each give a separate part. If they do not, each is a reading."""
        are_parts = all(link.is_forward for link in links) and all(
            self.matcher.are_parts(a.rate, b.rate, lot) for a, b in combinations(links, 2)
        )
        text = self.story.text
        if are_parts:
            return links
        if sum(link.rate.is_doing for link in links) > 1:
            raise ambiguous("these rates may add up, or hold at different times", lot.span)
        return [self.story.choose(links, lot.span, lambda k: f'by "{k.rate.lot.span.of(text)}"')]

    def _sum(self, parts: Sequence[Amount], span: Span) -> Amount:
        if len(parts) == 1:
            return parts[0]
        return self.story.result("sum", span, self.story.unit_of(parts[0]), left=parts)

    def _amount(self, link: Link, asked: Draft, start: Start, is_last: bool = False) -> Amount:
        """Return the amount that a link gives. A count of groups is rounded on a cue."""
        story, span, rate = self.story, asked.span, link.rate
        known = self._fed(link, asked, start) if link.sources else start.amount(link)
        unit = story.unit_of(Amount(rate.lot.id, link.wanted))
        unit = is_last and asked.measures[asked.main].unit or unit
        if link.is_forward and rate.step:
            self.rates.in_whole_steps(known, rate.step, span)
        if link.is_forward or self.rates.side(rate, link.wanted).measure != COUNT:
            found = self._other(link, known, unit, asked)
            return self._in_instalments(found, link, span) if is_last else found
        is_divisible = self._is_divisible(rate, asked)
        rounding = self._rounding(rate, asked) if is_last else self._to_buy(link, start)
        if rounding and not (is_divisible and asked.mode is Mode.ACTUAL):
            return story.result(rounding, span, unit, top=known, by=rate.number)
        found = self._other(link, known, unit, asked)
        if is_divisible or is_last and not asked.what:
            return found
        story.equate(whole := story.unknown(span, unit, whole=True), found, span)
        return whole

    def _fed(self, link: Link, asked: Draft, start: Start) -> Amount:
        """Return what the links before one give to it."""
        self.story.assume("each_feeds_the_next", asked.span)
        sources = self._taken(link.sources, asked)
        known = self._sum([self._amount(source, asked, start) for source in sources], asked.span)
        for step in (link, *sources):
            if step.rate.is_open and (step.sources or not start.hosts(step)):
                step.rate.suppose()
        return known

    def _is_divisible(self, rate: Rate, asked: Draft) -> bool:
        """Say whether a part of a group counts: half a cake may be eaten, but is not baked."""
        is_made = asked.does("make") or rate.lot.does("need", "use") and rate.top == COUNT
        return self.fits(self.rates.side(rate, rate.per).noun, "divisible") and not is_made

    def _in_instalments(self, time: Amount, link: Link, span: Span) -> Amount:
        """Keep a time to whole weeks, if it is that of money which comes once a week."""
        story, rate = self.story, link.rate
        if rate.top == "money" and link.wanted in ("days", "calendar"):
            period = self.units.plural(story.unit_of(rate.number).rpartition(" per ")[2])
            self.rates.in_whole_steps(time, story.constant(1, span, period), span)
        return time

    def _other(self, link: Link, known: Amount, unit: str, asked: Draft) -> Amount:
        """Return one measure of a rate, given the other."""
        story, span, rate = self.story, asked.span, link.rate
        if not rate.is_open or rate.is_narrow:
            story.assume("uniform_rate", span)
            found = story.unknown(span, unit)
            top, per = (found, known) if link.is_forward else (known, found)
            story.relate("each", span, top=top, per=per, by=rate.number)
            return found
        case = rate.lot.copy(span=span, mode=Mode.SUPPOSED, whole=False, asked=True)
        case.word = asked.word
        if case.frame and "when" in asked.slots:
            case.slots.setdefault("when", asked.slots["when"])
        case.measures = {
            link.wanted: Measure(link.wanted, unit),
            link.known: Measure(link.known, story.unit_of(known)),
        }
        found = story.add(case, story.moment(END)).amount(link.wanted)
        story.equate(case.amount(link.known), known, span)
        return found

    def _rounding(self, rate: Rate, asked: Draft) -> str:
        """Return the relation that rounds a count of groups down or up, if one is cued."""
        words = asked.what.modifiers if asked.what else ()
        is_full = asked.marked(Mark.MOST) or any(self.fits(word, "filled") for word in words)
        if is_full or asked.mode is Mode.POSSIBLE:
            return "full"
        is_needed = asked.mode is Mode.REQUIRED or rate.is_capacity and "fill" not in asked.word
        is_needed = is_needed or asked.word == "take" and "doing" in asked.slots
        # One more pen would take more money than there is, and one more cake more eggs.
        is_paid = rate.is_price or rate.lot.word == "cost"
        is_made = asked.does("make") and not (rate.is_capacity or rate.per == "occasion")
        is_used_up = is_paid or is_made or rate.lot.does("need", "use", "pay")
        return "enough" if is_needed and not is_used_up else ""

    def _to_buy(self, link: Link, start: Start) -> str:
        """Return the relation that rounds up the packs in which something needed is sold."""
        is_pack = link.rate.is_size and self.fits(link.rate.per, "packaging")
        hosts = self._hosts(link, start)
        return "enough" if is_pack and hosts and all(host.does("need") for host in hosts) else ""
