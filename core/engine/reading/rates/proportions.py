"""The rates that a story only implies: of an event with two measures, and of several doers."""

from core.engine.model.forms import COUNT, DURATIONS, Amount, Measure, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.marks import Mark
from core.engine.reading.rates.matching import MATCHED, RateMatcher
from core.engine.reading.rates.table import Crew, Rate
from core.engine.reading.reference.goods import Goods


class Proportions(Component):
    """Adds the implied rates that a question needs, when none that was told answers it."""

    def __init__(self, matcher: RateMatcher) -> None:
        super().__init__(matcher.lots)
        self.matcher, self.rates = matcher, matcher.rates

    def add(self, lot: Draft, given: Measure) -> bool:
        """Add the rates that lead from a measure of a lot to its main one. Say whether any do."""
        many = len(self.rates.told)
        for told in list(self.story.told):
            self._of_event(told, lot, given)
        if lot.who and lot.who.members and given.name in (*DURATIONS, COUNT):
            self._of_several(lot, given, lot.who.members)
        return len(self.rates.told) > many

    def _of_event(self, told: Draft, lot: Draft, given: Measure) -> None:
        """Add the rate of "read 30 pages in 2 hours"."""
        names = [m.name for m in told.measures.values() if m.value is not None]
        if len(names) != 2 or not self._scales(told, names, lot):
            return
        trial = Rate(told, names[0], names[1], Amount(0, ""), False)
        if not self.matcher.links(trial, lot, given):
            return
        top, per = (self.matcher.side(trial, lot, name) for name in (lot.main, given.name))
        is_groups = lot.main == COUNT and lot.mode in (Mode.POSSIBLE, Mode.REQUIRED)
        if top in DURATIONS or is_groups and told.main == per and per not in DURATIONS:
            top, per = per, top
        self._imply(told, top, per)

    def _imply(self, told: Draft, top: str, per: str) -> Rate:
        """Add the rate between two measures of an event."""
        kind = Thing(noun=told.noun if per == COUNT and told.what else per)
        goods = Goods(kind, COUNT if self.is_container(per) else per, told.measures[per].unit)
        number = self.rates.number(Measure(top, told.measures[top].unit), goods, told.span)
        return self.rates.add(told, top, per, number, told.span, is_open=False)

    def add_crew(self, lot: Draft) -> Measure | None:
        """Add the rate of the doers whom a question counts: "8 hens in 3 weeks".

        Return the measure that the question gives besides, if it is such a question.
        """
        story, size = self.story, lot.measures.get(noun_in(lot, "who"))
        given = [m for m in lot.measures.values() if m.value is not None and m is not size]
        if not (size and size.value and len(given) == 1 and lot.measures.keys() & DURATIONS):
            return None
        if not (rate := self._of_crew(size.name)):
            return None
        assert rate.crew
        many = story.relate("number", size.span or lot.span, size._replace(name="number"))
        unit = story.unit_of(rate.number)
        number = story.result("product", lot.span, unit, left=many, right=rate.crew.each)
        del lot.measures[size.name]
        theirs = rate.lot.copy(slots=rate.lot.slots | {"who": lot.slots["who"]}, id=rate.lot.id)
        self.rates.told[self.rates.told.index(rate)] = Rate(
            theirs, rate.top, rate.per, number, False
        )
        return given[0]

    def _of_crew(self, noun: str) -> Rate | None:
        """Return the story's one rate of such doers: that of each, or of so many at one job."""
        story = self.story
        rates = [rate for rate in self.rates.told if rate.crew and rate.crew.kind.noun == noun]
        jobs = [t for t in story.told if noun_in(t, "who") == noun and t.is_numbered_in(noun)]
        if rates or len(jobs) != 1 or not self.matcher.bearing.is_in(jobs[0], "piecework"):
            return rates[0] if len(rates) == 1 and rates[0].is_their_own else None
        (job,), times = jobs, [name for name in DURATIONS if name in jobs[0].measures]
        if len(job.measures) != 3 or len(times) != 1 or job.mode is Mode.DENIED:
            return None
        story.assume("shared_work", job.span)
        told = next((rate for rate in self.rates.told if rate.lot is job), None)
        rate = told or self._imply(job, job.main, times[0])
        each = story.unknown(job.span, story.unit_of(rate.number))
        story.relate("each", job.span, top=rate.number, per=job.amount(noun), by=each)
        rate.crew = Crew(Thing(noun=noun), each)
        return rate

    def _scales(self, told: Draft, names: list[str], asked: Draft) -> bool:
        """Say whether two measures of an event grow together.

        Time grows with what is made or dealt with, and not with those who work or are fed.
        """
        if told.mode is Mode.DENIED or told.is_count or told.slots.keys() - MATCHED:
            return False
        if told.who and told.who.sort is Sort.GROUP and asked.who not in (None, told.who):
            return False  # what several do together is not the rate of one of them
        if {*names}.isdisjoint(DURATIONS):
            return True
        who, lives = noun_in(told, "who"), self.lexicon.nouns.is_animate
        is_supply = any(self.fits(who, name) for name in ("packaging", "container", "substance"))
        are_kept = COUNT in names and lives(told.noun) and not told.does("gains")
        return not (is_supply or are_kept or who in names or any(map(lives, names)))

    def _of_several(self, lot: Draft, given: Measure, doers: tuple[Thing, ...]) -> None:
        """Add what several do together in a unit of time, if each has one such rate."""
        timed = [rate for rate in self.rates.told if rate.per in DURATIONS and rate.is_open]
        own = [
            rate
            for who in doers
            for rate in timed
            if rate.lot.who == who
            and self.matcher.links(rate, lot.copy(slots=lot.slots | {"who": who}), given)
        ]
        shapes = {(rate.lot.word, *(rate.lot.slots | {"who": Thing()}).items()) for rate in own}
        is_joint = given.name in DURATIONS or lot.marked(Mark.TOTAL)
        if tuple(rate.lot.who for rate in own) != doers or len(shapes) > 1 or not is_joint:
            return
        story, first = self.story, own[0]
        numbers = [rate.number for rate in own]
        number = story.result("sum", lot.span, story.unit_of(first.number), left=numbers)
        joint = first.lot.copy(slots=first.lot.slots | {"who": lot.slots["who"]}, id=first.lot.id)
        self.rates.told.append(Rate(joint, first.top, first.per, number, False))
