"""Answers a question by a rate: "how many pages in 7 days", "how many vans for 20 people"."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from core.common.errors import Span, unsupported
from core.engine.model.forms import (
    CIRCUMSTANCES,
    COUNT,
    DURATIONS,
    Amount,
    Measure,
    Mode,
    Sort,
    Thing,
)
from core.engine.reading.component import Component
from core.engine.reading.draft import END, Draft, noun_in
from core.engine.reading.marks import Mark
from core.engine.reading.rates.matching import RateMatcher
from core.engine.reading.rates.table import Rate, RateTable
from core.engine.reading.reference.kinds import Goods

_MATCHED = frozenset({"who", "what", *CIRCUMSTANCES})  # the slots that a rate is matched by


class RateApplier(Component):
    """Works out one measure of a rate from the other, rounding where the words call for it."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references, self.matcher = rates, rates.references, RateMatcher(rates)

    def choose(self, rates: list[Rate], span: Span) -> Rate:
        """Take one of some rates. Each is a reading of its own."""
        text = self.story.text
        return self.story.choose(rates, span, lambda rate: f'by "{rate.lot.span.of(text)}"')

    def rates_for(self, lot: Draft, given: Measure) -> list[Rate]:
        """Return the rates that lead to what is asked: those told, or else proportions."""
        return self.matcher.linking(lot, given) or list(self._proportions(lot, given))

    def by_rate(
        self,
        lot: Draft,
        given: Measure,
        supplied: Amount | None = None,
        supply: Sequence[Draft] = (),
    ) -> Amount:
        """Return a lot's main measure, given another. `supply` is where a supplied one is told."""
        story, side = self.story, self.matcher.side
        if lot.is_count and given.name in DURATIONS:
            return self._after(lot, given)
        if noun_in(lot, "with") == given.name:  # "with 37 eggs"
            story.cite(lot.slots.pop("with"))
        rates = self.rates_for(lot, given)
        has_others = any(m.span and m is not given for m in lot.measures.values())
        if has_others or not rates or lot.slots.keys() - _MATCHED - {"agent"}:
            story.reframe(lot, "unknown").mode = Mode.SUPPOSED
            return self.references.total_of(lot)
        supplied = supplied or self._number(given, lot.span)
        if not self._are_summed(lot, rates):
            rates = [self.choose(rates, lot.span)]
        found = [self.apply(r, side(r, lot, given.name), supplied, lot, supply) for r in rates]
        if len(found) == 1:
            return found[0]
        return story.result("sum", lot.span, story.unit_of(found[0]), left=found)

    def _number(self, given: Measure, span: Span) -> Amount:
        return self.story.relate("number", given.span or span, given._replace(name="number"))

    def _are_summed(self, lot: Draft, rates: list[Rate]) -> bool:
        """Say whether each rate gives a separate part of what is asked for."""
        is_timed = all(rate.per in DURATIONS and rate.lot.who == lot.who for rate in rates)
        slots = ("what", "for") if is_timed and "for" not in lot.slots else ("what",)
        return all(
            self.matcher.side(rate, lot, lot.main) == rate.top
            and (rate.top != COUNT or self.within(rate.lot.what, lot.what))
            for rate in rates
        ) and all(
            any(self.apart(a.lot.slots.get(slot), b.lot.slots.get(slot)) for slot in slots)
            for a, b in combinations(rates, 2)
        )

    def _after(self, lot: Draft, given: Measure) -> Amount:
        """Return a count "after 3 days", which says how long the story's rates run."""
        running = [r.lot for r in self.rates.told if r.per == given.name and r.lot.is_change]
        if not (given.span and (running := [scope for scope in running if scope.whole])):
            raise unsupported("a count after a length of time", lot.span)
        time = self._number(given, lot.span)
        for scope in running:
            self.story.equate(scope.amount(given.name), time, lot.span)
            scope.whole = False
        del lot.measures[given.name]
        lot.slots.pop("after", None)
        return self.references.total_of(lot)

    def apply(
        self, rate: Rate, side: str, supplied: Amount, asked: Draft, supply: Sequence[Draft]
    ) -> Amount:
        """Return one measure of a rate, given the other. A count of groups is rounded on a cue."""
        story, span = self.story, asked.span
        self.matcher.check(asked, rate, supply)
        self.cite(asked.word, *asked.slots.values())
        wanted = rate.top if side == rate.per else rate.per
        unit = asked.measures[asked.main].unit or story.unit_of(Amount(rate.lot.id, wanted))
        is_groups = wanted == rate.per and asked.main == COUNT
        is_divisible = self.fits(asked.noun, "divisible") and not asked.does("make")
        is_rounded = is_groups and not (is_divisible and asked.mode is Mode.ACTUAL)
        if is_rounded and (rounding := self._rounding(rate, asked)):
            return story.result(rounding, span, unit, top=supplied, by=rate.number)
        if rate.is_open and not rate.is_narrow:
            case = rate.lot.copy(
                span=span, mode=Mode.SUPPOSED, whole=False, asked=True, word=asked.word
            )
            if supply and case.frame and "when" in asked.slots:
                case.slots.setdefault("when", asked.slots["when"])
            case.measures = {
                wanted: Measure(wanted, unit),
                side: Measure(side, story.unit_of(supplied)),
            }
            found = story.add(case, story.moment(END)).amount(wanted)
            story.equate(case.amount(side), supplied, span)
        else:
            story.assume("uniform_rate", span)
            found = story.unknown(span, unit)
            top, per = (supplied, found) if side == rate.top else (found, supplied)
            story.relate("each", span, top=top, per=per, by=rate.number)
        if is_divisible or not (is_groups and asked.what):
            return found
        whole = story.unknown(span, unit, whole=True)
        story.equate(whole, found, span)
        return whole

    def _rounding(self, rate: Rate, asked: Draft) -> str:
        """Return the relation that rounds a count of groups down or up, if one is cued."""
        words = asked.what.modifiers if asked.what else ()
        is_full = asked.marked(Mark.MOST) or any(self.fits(word, "filled") for word in words)
        if is_full or asked.mode is Mode.POSSIBLE:
            return "full"
        is_needed = asked.mode is Mode.REQUIRED or rate.is_capacity and "fill" not in asked.word
        # One more pen would take more money than there is, and one more cake more eggs.
        is_paid = rate.is_price or rate.lot.word == "cost"
        is_made = asked.does("make") and not rate.is_capacity
        is_used_up = is_paid or is_made or rate.lot.does("need", "use", "pay")
        return "enough" if is_needed and not is_used_up else ""

    def _proportions(self, lot: Draft, given: Measure) -> Iterator[Rate]:
        """Yield the rate of each lot that was told with both measures, if it scales."""
        for told in list(self.story.told):
            names = [m.name for m in told.measures.values() if m.value is not None]
            if len(names) != 2 or not self._scales(told, names, lot):
                continue
            trial = Rate(told, names[0], names[1], Amount(0, ""), False)
            if not self.matcher.links(trial, lot, given):
                continue
            top, per = (self.matcher.side(trial, lot, name) for name in (lot.main, given.name))
            is_groups = lot.main == COUNT and lot.mode in (Mode.POSSIBLE, Mode.REQUIRED)
            if top in DURATIONS or is_groups and told.main == per and per not in DURATIONS:
                top, per = per, top
            kind = Thing(noun=told.noun if per == COUNT and told.what else per)
            goods = Goods(kind, COUNT if self.is_container(per) else per, told.measures[per].unit)
            number = self.rates.number(Measure(top, told.measures[top].unit), goods, told.span)
            yield self.rates.add(told, top, per, number, told.span, is_open=False)

    def _scales(self, told: Draft, names: list[str], asked: Draft) -> bool:
        """Say whether two measures of an event grow together.

        Time grows with what is made or dealt with, and not with those who work or are fed.
        """
        if told.mode is Mode.DENIED or told.is_count or told.slots.keys() - _MATCHED:
            return False
        if told.who and told.who.sort is Sort.GROUP and asked.who not in (None, told.who):
            return False  # what several do together is not the rate of one of them
        if {*names}.isdisjoint(DURATIONS):
            return True
        who, lives = noun_in(told, "who"), self.lexicon.nouns.is_animate
        is_supply = any(self.fits(who, name) for name in ("packaging", "container", "substance"))
        are_kept = COUNT in names and lives(told.noun) and not told.does("gains")
        return not (is_supply or are_kept or who in names or any(map(lives, names)))
