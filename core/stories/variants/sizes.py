"""The values that are plausible for each quantity of a template: those much like the original's."""

import math
from collections.abc import Iterator
from fractions import Fraction
from random import Random

from core.engine.model.forms import Lot, Sort
from core.engine.units import TIMES_OF_DAY
from core.stories.variants.english import english
from core.stories.variants.numerals import MOST_PLACES, places
from core.stories.variants.template import Template

_BODY_SPREAD = Fraction(8, 7)  # a person of 70 inches may become one of 62 to 80
_TIME_SPREAD = 60  # minutes either way, so that lunch is still at lunchtime
_BODY_MEASURES = ("length", "mass")
_SMALL_STEP = 2  # times the spread: how far a small count may move, or 2 could only be 3 or 4
_CHOICES = 6  # a round number stays round if that leaves so many values to choose from
_DERIVED_SPREAD = Fraction(
    3, 2
)  # times the spread: a product of two numbers moves further than either
_SIMPLE_DENOMINATOR = 12
_FRACTIONS = sorted({Fraction(n, d) for d in (2, 3, 4, 5, 6, 8, 10) for n in range(1, 2 * d)})


class Sizes:
    """Draws and judges values for the quantities of one template.

    Args:
        template: The original.
        spread: The factor by which most numbers of the text may grow or shrink.
        is_strict: Whether a number of the text must keep its number of digits, and a derived
            one must stay below the limits of its unit too.
    """

    def __init__(self, template: Template, spread: Fraction, *, is_strict: bool) -> None:
        self.template, self.quantities = template, template.graph.quantities
        self.spread, self.is_strict = spread, is_strict
        self.slots = {number: slot for slot in template.slots for number in slot.quantities}
        stated = [q.value for q in self.quantities if q.value is not None]
        self.has_fractions = any(
            slot.numeral.is_fraction or slot.numeral.offset for slot in template.slots
        ) or any(places(value) is None for value in stated)
        self._bodies = set(self._measures_of_people())
        self._ranges = {n: self._range(n) for n in template.values}

    def draw(self, quantity: int, random: Random) -> Fraction:
        """Return a random value for a quantity. It has yet to pass `allows`."""
        old, (low, high) = self.template.values[quantity], self._ranges[quantity]
        sign = -1 if old < 0 else 1
        if not (slot := self.slots.get(quantity)):
            return sign * _round_number(abs(old), low, high, random)
        numeral = slot.numeral
        if numeral.is_fraction:
            alike = [f for f in _FRACTIONS if (f < 1) == (numeral.number < 1)]
            return numeral.value_for(random.choice(alike))
        low, high = (numeral.number_for(sign * end) for end in (low, high))
        return numeral.value_for(_round_number(numeral.number, low, high, random))

    def allows(self, quantity: int, value: Fraction) -> bool:
        """Say whether a value is as plausible and as simple as the quantity's original one."""
        old = self.template.values.get(quantity)
        if old is None:
            return True
        low, high = self._ranges[quantity]
        if (value < 0) != (old < 0) or not low <= abs(value) <= high:
            return False
        if slot := self.slots.get(quantity):
            # A part stays a part, as it must in "0.5 of a mile" and "3/4 cup".
            return slot.write(value) is not None and (abs(value) < 1) == (abs(old) < 1)
        return self._is_as_simple(quantity, value, old)

    def is_tidy(self, quantity: int, value: Fraction) -> bool:
        """Say whether a value, of whatever size, has the original's sign and is as simple."""
        old = self.template.values.get(quantity, value)
        is_new = value != old and quantity not in self.slots
        return not is_new or (value * old > 0 and self._is_as_simple(quantity, value, old))

    def _is_as_simple(self, quantity: int, value: Fraction, old: Fraction) -> bool:
        """Say whether a derived value has no more decimal places than the original needs."""
        needed, had = places(value), places(old)
        unit = self.quantities[quantity].unit
        is_sum = " per " not in unit or quantity == self.template.graph.target
        if self.template.is_money(self.quantities[quantity]) and (is_sum or had in (0, 1, 2)):
            has_cents = had != 0 or any(s.is_money and s.value % 1 for s in self.template.slots)
            return needed is not None and needed <= 2 * has_cents
        if had == 0 or (unit == "cents" and is_sum):
            return needed == 0
        if had is None or self.has_fractions:
            return value.denominator <= max(2 * old.denominator, _SIMPLE_DENOMINATOR)
        alike = (places(s.value) or 0 for s in self.template.slots if s.unit == unit)
        return needed is not None and needed <= max([had, *alike])

    def _range(self, number: int) -> tuple[Fraction, Fraction]:
        """Return the least and the greatest size for a quantity."""
        size, unit = abs(self.template.values[number]), self.quantities[number].unit
        slot, spread, tables = self.slots.get(number), self.spread, english()
        if unit in TIMES_OF_DAY:
            return max(size - _TIME_SPREAD, Fraction(1)), size + _TIME_SPREAD
        if number in self._bodies:
            return size / _BODY_SPREAD, size * _BODY_SPREAD
        step = _SMALL_STEP * spread * (abs(slot.numeral.scale) if slot else 1)
        if unit in tables.spreads:
            spread, step = Fraction(str(tables.spreads[unit])), step / 3
        if slot:
            low, high = size / spread, size * spread
            if slot.numeral.is_fraction:
                low, high = Fraction(0), Fraction(2)
            elif slot.numeral.number.denominator == 1:
                low, high = min(low, max(size - step, Fraction(0))), max(high, size + step)
            if self.is_strict and size >= 1 and not slot.numeral.tail:
                power = 10 ** (len(str(int(size))) - 1)
                low, high = max(low, Fraction(power)), min(high, 10 * power - _unit_of(size))
        else:
            low, high = Fraction(0), max(size * spread * _DERIVED_SPREAD, size + 2 * step)
        for limit in tables.limits.get(unit.partition(" per ")[0], ()):
            if size < limit and (slot or self.is_strict):
                return low, min(high, limit - _unit_of(size))
        return low, high

    def _measures_of_people(self) -> Iterator[int]:
        """Yield the quantities that are a person's height or weight."""
        for amount, quantity in self.template.grounds.amounts:
            lot = self.template.grounds.forms.facts[amount.fact]
            if isinstance(lot, Lot) and lot.frame == "measure" and amount.measure in _BODY_MEASURES:
                holder = lot.slots.get("holder")
                if holder and holder.sort is Sort.PERSON:
                    yield quantity


def _unit_of(size: Fraction) -> Fraction:
    """Return the value of a number's last decimal place, or 1 if it is whole."""
    needed = places(size)
    return Fraction(1, 10 ** (2 if needed is None or needed > MOST_PLACES else needed))


def _round_number(old: Fraction, low: Fraction, high: Fraction, random: Random) -> Fraction:
    """Draw a number from a range, that is as round as an old one: 350 for 200, 1.75 for 1.25."""
    if not low:  # a derived value may be of any smaller size, but is best drawn near the old one
        low, high = old / 2, min(high, max(2 * old, old + _CHOICES * _unit_of(old)))
    finest = _unit_of(old)
    steps = (finest * k * 10**power for power in range(len(str(old // finest))) for k in (1, 5, 25))
    round_steps = (s for s in steps if old % s == 0 and (high - low) / s >= _CHOICES)
    step = max(round_steps, default=finest)
    first = max(math.ceil(low / step), 1)
    return step * random.randint(first, max(math.floor(high / step), first))
