"""Finds the reason, if there is one, to think that the text itself leaves an amount open."""

from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

from core.engine.diagnosis.facts import (
    CASH,
    COMPARISONS,
    MONEY,
    RATES,
    FactIndex,
    is_named,
    parties,
)
from core.engine.model.forms import COUNT, DURATIONS, Amount, Lot, Mode, Relation
from core.engine.model.grounds import GAIN, LOSS


class Omission(IntEnum):
    """Why the text leaves an amount open. The plainest reasons come first."""

    VAGUE = auto()  # she ate some
    UNNUMBERED = auto()  # she bought tulips too, or shared them among her friends
    UNPRICED = auto()  # he bought a book
    UNOPENED = auto()  # she lost 3, of how many?
    UNCOUNTED = auto()  # 3 boxes of pens
    UNTIMED = auto()  # $12 an hour, for how long? 3 hours, at what speed?
    UNRATED = auto()  # 9 candles a day, but how many baskets in a week?
    COMPARED = auto()  # 5 more than Bo
    UNMENTIONED = auto()  # how many pears, in a story of apples?


class MissingAmount(NamedTuple):
    """An amount that the text leaves open, and the reason to think so."""

    omission: Omission
    amount: Amount


class Omissions:
    """Finds the omissions of one story."""

    def __init__(self, facts: FactIndex) -> None:
        self.facts = facts
        self.rates = [f for f in facts.forms.facts if isinstance(f, Relation) and f.name in RATES]

    def of(self, amount: Amount) -> Omission | None:
        """Return why an unknown amount is open, or None if it may only be the engine's."""
        fact = self.facts.forms.facts[amount.fact]
        if isinstance(fact, Relation):
            is_rate = self.facts.is_rated(fact.id) and not self.facts.forms.question.holds(
                fact.span
            )
            return Omission.VAGUE if is_rate or fact.id in self.facts.reading.vague else None
        omission = self._of_asked(fact, amount) if fact.asked else self._of_told(fact, amount)
        if omission in (None, Omission.VAGUE, Omission.UNPRICED, Omission.UNRATED):
            return omission
        # What the text does not call vague may follow from any other rate that it gives.
        own = {fact.id, *(view.lot for view in self.facts.changes.get(fact.id, ()))}
        is_alone = all(
            any(named.fact in own for slot in rate.slots.values() for named in slot)
            for rate in self.rates
        )
        return omission if is_alone else None

    def goes_without_saying(self, gap: MissingAmount) -> bool:
        """Say whether a setter may expect a gap to be filled by custom, as with a start from 0."""
        if gap.omission is Omission.UNOPENED:
            first = self.facts.changes[gap.amount.fact][0]
            return first.head == GAIN and not self.facts.lots[first.lot].further
        return gap.omission in (Omission.UNCOUNTED, Omission.UNTIMED)

    def _of_asked(self, lot: Lot, amount: Amount) -> Omission | None:
        facts = self.facts
        if not lot.frame:  # the friends of "shares them among his friends"
            groups = {p.noun for told in facts.lots.values() for p in parties(told) if not p.name}
            is_group = "what" in lot.slots and lot.slots["what"].noun in groups
            return Omission.UNNUMBERED if is_group and self._is_terse else None
        if not facts.is_leaf(amount) or facts.members(lot):
            return None
        if lot.id in facts.changes:
            return Omission.UNOPENED if self._may_be_any_number(lot) else None
        if any(measure.value is not None for measure in lot.measures):
            return Omission.UNRATED if self._has_twin_rate(lot) else None
        return Omission.UNMENTIONED if lot.mode in (Mode.ACTUAL, Mode.SUPPOSED) else None

    def _of_told(self, lot: Lot, amount: Amount) -> Omission | None:
        if lot.mode is not Mode.ACTUAL or not lot.frame:
            return None
        facts, relations = self.facts, self.facts.relations[lot.id]
        is_leaf, is_vague = facts.is_leaf(amount), lot.id in facts.reading.vague
        own = {relation.name for relation in relations if relation.span == lot.span}
        if any(amount in rate.slots["per"] for rate in relations if rate.name in RATES):
            if amount.measure in DURATIONS and not is_vague:
                return Omission.UNTIMED if self._is_terse else None
            if is_leaf and own:
                return Omission.VAGUE if is_vague else Omission.UNNUMBERED
        if amount.measure == MONEY and not lot.measure(MONEY):
            is_trade = "trade" in facts.lexicon.verbs.frames[lot.frame].traits
            return Omission.UNPRICED if is_trade and is_leaf and not own & COMPARISONS else None
        if lot.of is not None and facts.contents.get(lot.of) is lot:
            boxes = facts.forms.lot(lot.of).slots["what"].noun.split()[-1]
            return (
                Omission.UNCOUNTED if is_leaf and facts.lexicon.fits(boxes, "collective") else None
            )
        if lot.of is None and own & COMPARISONS:
            is_open = (
                is_leaf and all(map(is_named, parties(lot))) and not self._is_told_besides(lot)
            )
            return Omission.COMPARED if is_open else None
        if (own and not is_leaf) or facts.is_rated(lot.id):
            return None
        if is_vague:  # "some milk" has no measure in particular
            return Omission.VAGUE if lot.measure(amount.measure) or is_leaf else None
        if lot.measure(amount.measure):
            return Omission.UNNUMBERED if "what" in lot.slots or amount.measure != COUNT else None
        if is_leaf and lot.further and not lot.measures:  # "he also ran on Tuesday"
            return Omission.UNNUMBERED
        return Omission.UNTIMED if is_leaf and lot.frame == "travel" and self._is_terse else None

    def _is_told_besides(self, side: Lot) -> bool:
        """Say whether a side of a comparison may be a lot with a number, told in other words."""
        facts = self.facts
        sides = [lot for lot in facts.lots.values() if lot.span == side.span and not lot.asked]
        told = [facts.lots[a.fact] for a in facts.stated if a.fact in facts.lots]
        return any(
            lot.slots.get("who") == other.slots.get("who") is not None
            and not facts.overlaps.apart(lot.slots.get("what"), other.slots.get("what"))
            and not facts.overlaps.apart(lot.slots.get("when"), other.slots.get("when"))
            for lot in sides
            for other in told
        )

    @cached_property
    def _is_terse(self) -> bool:
        """Whether the story has one number, and names no time that could stand for another."""
        facts = self.facts
        things = (thing for lot in facts.lots.values() for thing in lot.slots.values())
        is_dated = any(facts.lexicon.fits(thing.noun, "time") for thing in things)
        return len(facts.stated) == 1 and not is_dated

    def _has_twin_rate(self, wanted: Lot) -> bool:
        """Say whether the story gives, for other things, just the rate that a lot would need."""
        names = {measure.name for measure in wanted.measures}
        return any(
            (lot.word, lot.slots.get("who")) == (wanted.word, wanted.slots.get("who"))
            and names == {measure.name for measure in lot.measures}
            and self.facts.overlaps.apart(lot.slots.get("what"), wanted.slots.get("what"))
            for lot in self.facts.lots.values()
            if self.facts.is_rated(lot.id)
        )

    def _may_be_any_number(self, stock: Lot) -> bool:
        """Say whether a stock that is never counted could be of any size.

        Money and belongings could. Teeth, the hours of a day and a whole cake go without saying.
        """
        facts = self.facts
        what, nouns = stock.slots.get("what"), facts.lexicon.nouns
        if what is None or nouns.in_class(what.noun, "inborn"):
            return False
        changes = facts.changes[stock.id]
        # A story that draws on a gain, or reckons with it, takes it for the whole stock.
        if any(view.head == GAIN for view in changes) and (
            any(view.head == LOSS for view in changes) or any(facts.relations.values())
        ):
            return False
        counts = [facts.lots[view.lot].measure(COUNT) for view in changes]
        is_share_of_one = any(count and (count.value or 0) < 1 for count in counts)
        if is_share_of_one and what.noun in facts.forms.divisible:
            return False
        return what == CASH or nouns.is_goods(what.noun) or nouns.is_animate(what.noun)
