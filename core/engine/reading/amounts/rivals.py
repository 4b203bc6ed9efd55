"""Finds the standard of a comparison that names none: "Bo has twice as many"."""

from core.common.errors import Span, ambiguous
from core.engine.model.forms import COUNT, Amount, Thing
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.wording import named


class Rivals(Component):
    """Looks among the amounts told so far for the one that another is compared with."""

    def __init__(self, amounts: Amounts) -> None:
        super().__init__(amounts.lots)
        self.amounts = amounts
        self.standards: set[Draft] = set()  # the lots that were only named after "than"

    def differences(self, lot: Draft) -> list[tuple[str, Thing]]:
        """Return the one slot of each told lot that differs from this one in no other."""
        found = []
        self.story.budget.spend(len(self.story.told))
        for told in self.story.told:
            is_alike = (told.frame, told.mode) == (lot.frame, lot.mode)
            if is_alike and lot.verb in ("", told.verb) and lot.main in told.measures:
                slots = [(s, v) for s, v in told.slots.items() if self._is_other(lot, s, v)]
                found += slots if len(slots) == 1 else []
        return list(dict.fromkeys(found))

    def _is_other(self, lot: Draft, slot: str, value: Thing) -> bool:
        """Say whether a value is not a lot's own. A size is that of one thing, and of no other."""
        own = lot.slots.get(slot)
        is_sized = slot == "holder" and lot.does("attribute") and not lot.marked(Mark.NOW)
        return self.apart(value, own) or is_sized and not self.within(value, own)

    def standard(self, own: Amount, span: Span, *, is_factor: bool) -> Amount:
        """Return the amount that differs from this one in one slot, or else the only other."""
        lot = self.story.facts[own.fact]
        if not isinstance(lot, Draft):
            found = self._only_price(own)
        elif lot.marked(Mark.THAT) and (last := self._just_told(lot)):
            found = last.amount(lot.main)
        elif lot.marked(Mark.THAT) and len({t.is_count for t in self.earlier(lot)}) > 1:
            found = None  # it may be the count, or what came or went
        elif differences := self.differences(lot):
            found = self._differing(lot, differences, span)
        else:
            found = self._earlier_size(lot) if lot.asked else self._only_other(lot, is_factor)
        if found is None or isinstance(lot, Draft) and self._may_be_of_each(lot):
            raise ambiguous("the text does not say what this is compared with", span)
        self.story.assume("only_kind", span)
        return found

    def _may_be_of_each(self, lot: Draft) -> bool:
        """Say whether a price may be compared with that of one of the last things, or of all."""
        rates = (rate for rate in self.amounts.rates.told if rate.top == lot.main == "money")
        return any(r.per == COUNT and r.lot.word == lot.word for r in rates if r.lot.is_numbered)

    def earlier(self, lot: Draft) -> list[Draft]:
        """Return the lots that have told an amount in the measure of this one."""
        return [
            told
            for told in self.story.told
            if told is not lot and told not in self.standards and lot.main in told.measures
            if told.has_amount or told.measures[lot.main].value
        ]

    def _differing(self, lot: Draft, differences: list[tuple[str, Thing]], span: Span) -> Amount:
        """Return the total of a lot's description, with one slot changed. Each is a reading."""
        slot, value = self.story.choose(differences, span, lambda r: f"compared with {named(r[1])}")
        is_changed = any(t.is_change and t.what == lot.what for t in self.story.told)
        if slot == "what" and is_changed and lot.is_count and lot.marked(Mark.QUESTION):
            raise ambiguous("this may be compared with how many there were before", span)
        other = lot.copy()
        other.slots[slot] = value
        for told in self.story.told if slot == "who" else ():
            is_rivals = told.who == value and told.frame == other.frame and told.is_numbered
            if is_rivals and not all(
                s == "what" or self.within(told.slots.get(s), v) for s, v in other.slots.items()
            ):
                raise ambiguous("this may or may not be part of what is compared", told.span)
        self.standards.add(other)
        return self.amounts.total_of(other)

    def _just_told(self, lot: Draft) -> Draft | None:
        """Return what "that" is: the last amount, if a comparison or this sentence told it."""
        earlier = self.earlier(lot)
        for told in earlier[-1:]:
            is_beside = [t for t in earlier if t.sentence == lot.sentence] == [told]
            is_link = (is_beside or told.marked(Mark.IMPLIED)) and not told.marked(Mark.RATE)
            if is_link and told.is_count == lot.is_count:
                return told
        return None

    def _only_other(self, lot: Draft, is_factor: bool) -> Amount | None:
        """Return the last amount, if it is the only count before a count, or event before an event.

        "She has 10 and buys 2 fewer" makes no sense, but a factor may be of any amount.
        """
        earlier = self.earlier(lot)
        alike = [told for told in earlier if told.is_count == lot.is_count]
        alike = alike or (earlier if is_factor else [])
        if not alike or alike != earlier[-1:] or alike[0].marked(Mark.RATE):
            return None
        return alike[0].amount(lot.main) if alike[0].mode is lot.mode else None

    def _earlier_size(self, lot: Draft) -> Amount | None:
        """Return the other of two sizes, for "how much taller is it (now)?"."""
        told = self.earlier(lot)
        others = [t for t in told if t.slots.get("holder") != lot.slots.get("holder")]
        if lot.does("attribute") and len(told) == 2 and len(others) == 1:
            return others[0].amount() if {t.what for t in told} == {lot.what} else None
        stocks = {(t.what, t.slots.get("holder"), t.frame) for t in (*told, lot)}
        is_resized = lot.does("attribute") and lot.marked(Mark.NOW) and len(stocks) == 1
        return told[0].amount() if is_resized and len(told) == 2 else None

    def _only_price(self, own: Amount) -> Amount | None:
        """Return the one price that the story has besides another."""
        prices = [rate.number for rate in self.amounts.rates.prices.values()]
        others = [price for price in prices if price != own]
        return others[0] if len(others) == 1 and own in prices else None
