"""Makes a problem unanswerable, by putting vague words in place of a number that it needs.

Two witnesses show that it is: two values for that number, with each of which the story is solved
afresh, and which give different answers.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from core.common.errors import Code, Span
from core.engine.pipeline import Refused, solve_with
from core.stories.variants.english import english
from core.stories.variants.sizes import Sizes
from core.stories.variants.template import Slot, Template, edited

_DRAWS = 40  # for a second witness
_SLOTS = 8  # how many of a long story's numbers are tried
_SPREAD = Fraction(3)
_UNIT_AFTER = re.compile(r"\s*(%|¢|°|[^\W\d]+(?: [^\W\d]+)?)")  # "%", "kg", "square feet"
_SIGN_BEFORE = re.compile(r"([^\w\s])\s?\Z")


@dataclass(frozen=True)
class Witness:
    """A value for the missing number, the text with that value, and its answer."""

    value: Fraction
    problem: str
    answer: Fraction


@dataclass(frozen=True)
class Omission:
    """A text that lacks a number, the name of that number, and the two witnesses."""

    problem: str
    missing: str
    witnesses: tuple[Witness, Witness]


def omit_a_number(template: Template, random: Random) -> Omission | None:
    """Return an unanswerable version of a problem, or None if none can be shown to be so.

    One in which the engine itself finds the gap is preferred to one that it only refuses.
    """
    if template.grounds.forms.choices:  # they would give the number away, or have no right one
        return None
    told = Counter(q.value for q in template.graph.quantities if q.is_stated)
    # A number that is told twice might be read off the other place.
    slots = [slot for slot in template.needed if told[slot.value] == len(slot.quantities)]
    sizes, fallback = Sizes(template, _SPREAD, is_strict=False), None
    for slot in random.sample(slots, min(len(slots), _SLOTS)):
        if not any(_vague_texts(template, slot, slot.value)):
            continue
        if not (other := _second_witness(template, slot, sizes, random)):
            continue
        own = Witness(slot.value, template.text, template.proof.answer)
        label = template.graph.quantities[slot.quantities[0]].label
        for text in _vague_texts(template, slot, max(slot.value, other.value)):
            result = solve_with(text, template.grammar)
            if isinstance(result, Refused):
                if result.refusal.code is Code.UNDERDETERMINED:
                    return Omission(text, label, (own, other))
                fallback = fallback or Omission(text, label, (own, other))
    return fallback


def _second_witness(template: Template, slot: Slot, sizes: Sizes, random: Random) -> Witness | None:
    """Find another value for one slot, with which the story holds and has another answer."""
    drawn = dict.fromkeys(sizes.draw(slot.quantities[0], random) for _ in range(_DRAWS))
    multiples = (slot.value * factor for factor in (2, Fraction(1, 2), 3))  # these keep divisions
    for value in filter(slot.write, (*drawn, *multiples)):
        known = template.forced({slot: value}) or {}
        key = known.get(template.graph.target, template.proof.answer)
        if key == template.proof.answer or not all(sizes.is_tidy(*pair) for pair in known.items()):
            continue
        if proof := template.confirm(template.edits({slot: value}), key):
            return Witness(value, proof.graph.text, key)
    return None


def _vague_texts(template: Template, slot: Slot, most: Fraction) -> Iterator[str]:
    """Yield the text with each vague wording that may stand for a number, up to `most`."""
    text, numeral, found = template.text, slot.numeral, _with_unit(template, slot)
    is_bare = not (slot.unit or text.startswith(" times", slot.span.end))
    if found is None or is_bare or numeral.is_fraction or slot.value < 2:
        return  # "some" and "several" stand for two or more of something
    span, unit = found
    for rule in english().vague:
        is_kind = rule.unit in ("", unit) and rule.measured in (None, bool(unit))
        if is_kind and most <= rule.most and rule.surrounds(span, text):
            opens = text[: span.start].rstrip()[-1:] in ("", ".", "!", "?")
            for wording in rule.wordings:
                words = wording.format(units=unit)
                yield edited(text, [(span, words.capitalize() if opens else words)])
            return


def _with_unit(template: Template, slot: Slot) -> tuple[Span, str] | None:
    """Return the span of a number with any sign or unit, and that unit in the plural.

    The unit is "" for a count. None means that the number is not a phrase of its own, as in
    "5 dollar toys", or that its unit stands elsewhere.
    """
    text, units, (start, end) = template.text, template.units.by_word, slot.span
    unit = units.get(slot.unit.partition(" per ")[0])
    if unit is None:
        return slot.span, ""
    if (sign := _SIGN_BEFORE.search(text, max(start - 2, 0), start)) and sign[1] in units:
        return Span(sign.start(), end), unit.plural
    if after := _UNIT_AFTER.match(text, end):
        for words in (after[1], after[1].partition(" ")[0]):
            is_attributive = words == unit.singular != unit.plural
            if units.get(words.lower()) == unit and not is_attributive:
                return Span(start, after.start(1) + len(words)), unit.plural
    return None
