"""Rewrites the choices of a multiple-choice problem, so that they suit a new answer."""

from collections import defaultdict
from fractions import Fraction
from random import Random

from core.engine.wording.choices import matching_choices
from core.stories.variants.numerals import Numeral, places, read_numeral
from core.stories.variants.template import Edit, Template

_STEPS = 8  # how far a wrong choice may move on, to differ from the others


def choice_edits(template: Template, key: Fraction, random: Random) -> list[Edit] | None:
    """Return the edits that scale each amount as the answer is scaled, and shuffle the amounts.

    A wrong choice that cannot be rewritten, such as "none of these", stays. None means that the
    right one cannot be.
    """
    text, old = template.text, template.proof.answer
    right = matching_choices(template.proof, template.units)
    taken: set[Fraction] = set()
    by_unit: dict[str, list[Edit]] = defaultdict(list)
    for choice in sorted(template.grounds.forms.choices, key=lambda c: c.letter not in right):
        number, is_right = choice.number, choice.letter in right
        if not (number and number.span and number.value is not None):
            continue
        is_singular = number.value == 1 and number.span.end < choice.span.end  # "1 fig"
        numeral = read_numeral(number.span.of(text), number.value)
        if numeral and old and not is_singular:
            scaled = number.value * key / old
            for value in [scaled] if is_right else _near(numeral, scaled):
                written = numeral.write(value, is_money=number.unit == "dollars")
                if written and value not in taken:
                    by_unit[number.unit].append((number.span, written))
                    taken.add(value)
                    break
        if is_right and not taken:
            return None
    edits: list[Edit] = []
    for alike in by_unit.values():
        spans, amounts = zip(*alike, strict=True)
        edits += zip(spans, random.sample(amounts, len(amounts)), strict=True)
    return edits


def _near(numeral: Numeral, value: Fraction) -> list[Fraction]:
    """Return values from about this one upwards, that are as fine as a numeral's own."""
    needed = None if numeral.is_fraction else places(numeral.number)
    step = Fraction(1, numeral.number.denominator if needed is None else 10**needed)
    first = round(numeral.number_for(value) / step)
    return [numeral.value_for(n * step) for n in range(first, first + _STEPS)]
