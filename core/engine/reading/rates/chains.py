"""Answers by several rates in a row: days to glasses, and glasses to ounces."""

from itertools import pairwise
from typing import NamedTuple

from core.engine.model.forms import COUNT, Amount, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.rates.applying import RateApplier
from core.engine.reading.rates.table import Rate

_PLAIN = frozenset({"who", "what", "for", "doing"})  # any other slot may narrow a rate
_SOLD = ("make", "produce", "harvest", "sell")  # what comes of these may be sold
_BOUGHT = ("buy", "use", "need")  # what goes to these has to be bought


class Quantity(NamedTuple):
    """What an amount is of: a count of some kind, or a measure."""

    measure: str
    kind: Thing | None


class Step(NamedTuple):
    """A rate, with the measure of it that is known."""

    rate: Rate
    side: str

    @property
    def other(self) -> str:
        return self.rate.top if self.side == self.rate.per else self.rate.per


class Chains(Component):
    """Follows a story's one amount through all its rates, each of which feeds the next."""

    def __init__(self, applier: RateApplier) -> None:
        super().__init__(applier.lots)
        self.applier, self.rates = applier, applier.rates

    def of(self, lot: Draft) -> Amount | None:
        """Return what a lot asks for, if the story is nothing but a chain that leads to it."""
        story, rates = self.story, list(self.rates.told)
        told = [t for t in story.told if t.has_amount and not t.marked(Mark.RATE, Mark.CONTENTS)]
        given = [
            (source, m)
            for source in (*told, lot)
            for m in source.measures.values()
            if m.value is not None and (source is not lot or m.name != lot.main)
        ]
        is_plain = all(map(_is_plain, rates)) and not lot.marked(Mark.MORE, *LATEST)
        if len(rates) < 2 or len(given) != 1 or set(told) - {given[0][0]} or not is_plain:
            return None
        source, measure = given[0]
        steps = self._steps(self._quantity(source, measure.name), rates)
        if not (steps and self._leads_to(steps, source, lot)):
            return None
        story.assume("each_feeds_the_next", lot.span)
        if source is lot:
            amount = story.relate(
                "number", measure.span or lot.span, measure._replace(name="number")
            )
        else:
            amount = source.amount(measure.name)
        for step in steps[:-1]:
            amount = self._through(step, amount, lot)
        for rate in rates:
            rate.suppose()
        return self.applier.apply(*steps[-1], amount, lot, [*told, *(r.lot for r in rates)][:1])

    def _quantity(self, lot: Draft, measure: str, per_kind: Thing | None = None) -> Quantity:
        if self.is_container(measure):
            return Quantity(COUNT, per_kind or Thing(noun=measure))
        return Quantity(measure, lot.what if measure in (COUNT, lot.main) else None)

    def _side(self, rate: Rate, measure: str) -> Quantity:
        return self._quantity(rate.lot, measure, rate.per_kind if measure == rate.per else None)

    def _fits(self, known: Quantity, wanted: Quantity) -> bool:
        """Say whether a rate of one quantity holds for an amount of another."""
        if known.measure != wanted.measure:
            return False
        if known.measure != COUNT:
            return not self.apart(known.kind, wanted.kind)
        is_bare = known.kind and wanted.kind and known.kind == Thing(noun=wanted.kind.noun)
        return bool(is_bare) or self.within(known.kind, wanted.kind)

    def _steps(self, known: Quantity, rates: list[Rate]) -> list[Step]:
        """Put the rates in order, if just one of them takes up each amount."""
        steps: list[Step] = []
        while rest := [rate for rate in rates if all(rate is not step.rate for step in steps)]:
            fitting = [
                Step(rate, side)
                for rate in rest
                for side in (rate.per, rate.top)
                if self._fits(known, self._side(rate, side))
            ]
            if len(fitting) != 1:
                return []
            steps += fitting
            known = self._side(fitting[0].rate, fitting[0].other)
        return steps

    def _leads_to(self, steps: list[Step], source: Draft, asked: Draft) -> bool:
        """Say whether a chain is of one doer's doings, and ends in what is asked."""
        matcher, last = self.applier.matcher, steps[-1]
        events = [step.rate for step in steps if step.rate.lot.frame]
        doings = [rate.lot for rate in events] + [source] * (source is not asked)
        doers = {t.who for t in (*doings, asked) if t.who and t.who.sort is not Sort.GROUP}
        # Only the last step may count groups, since that may have to be rounded.
        is_whole = all(
            step.side == step.rate.per or self._side(step.rate, step.other).measure != COUNT
            for step in steps[:-1]
        )
        is_end = matcher.side(last.rate, asked, asked.main) == last.other
        is_real = source is asked or source.mode in (Mode.ACTUAL, Mode.REQUIRED, Mode.PLANNED)
        if len(doers) > 1 or not (is_whole and is_end and is_real):
            return False
        if not all(map(self._goes_on, pairwise(steps))):
            return False
        if (
            not (events or source is asked)
            and last.side == last.rate.per
            and not asked.does("earn")
        ):
            return False  # the contents of containers are lots of their own
        if last.other == "money" and not last.rate.lot.frame:
            ways = _SOLD if asked.does("earn") else _BOUGHT if asked.does("pay") else ()
            return bool(ways) and all(
                t.does(*ways) for t in doings[:1] + [r.lot for r in events[-1:]]
            )
        return matcher.is_about(asked, events[-1] if events else last.rate)

    def _goes_on(self, pair: tuple[Step, Step]) -> bool:
        """Say whether the hours that one rate gives are spent on the doing of the next."""
        first, second = (step.rate.lot for step in pair)
        is_timed = pair[0].other == "time" and first.frame and second.frame
        doings = (second.word, noun_in(second, "doing"))
        return not is_timed or first.word in doings or first.does("work") and not second.does("use")

    def _through(self, step: Step, known: Amount, asked: Draft) -> Amount:
        """Return the other measure of a rate."""
        story, rate = self.story, step.rate
        story.assume("uniform_rate", asked.span)
        found = story.unknown(asked.span, story.unit_of(Amount(rate.lot.id, step.other)))
        top, per = (known, found) if step.side == rate.top else (found, known)
        story.relate("each", asked.span, top=top, per=per, by=rate.number)
        return found


def _is_plain(rate: Rate) -> bool:
    """Say whether a rate holds at any time and place, and for any amount."""
    is_denied = rate.lot.mode is Mode.DENIED
    return rate.is_open and rate.lot.slots.keys() <= _PLAIN and not (rate.only_while or is_denied)
