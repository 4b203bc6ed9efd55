"""Compares amounts that have units or other labels. A unit may be left out, but not changed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from core.engine.units import COUNT, Scale, Unit
from core.expr.equality import Comparer
from core.expr.errors import UndecidedError, UndefinedError, UnreadableError
from core.expr.tree import PI, Call, Measure, Node, Number, Product, Sum, walk
from core.grading.vocabulary import PREFIXED, UNITS, is_unit, unit_spelling

_POWERS_BEFORE = {"square": 2, "sq": 2, "cubic": 3, "cu": 3}
_POWERS_AFTER = {"squared": 2, "cubed": 3}
_TEMPERATURE_NAMES = {"c": "celsius", "centigrade": "celsius", "f": "fahrenheit", "k": "kelvin"}
_TEMPERATURE_NAMES |= {"kelvins": "kelvin"}
# How far each scale's zero is above absolute zero, and the size of its degree in kelvins.
_TEMPERATURES = {
    "celsius": (Fraction("273.15"), Fraction(1)),
    "fahrenheit": (Fraction("459.67"), Fraction(5, 9)),
    "kelvin": (Fraction(0), Fraction(1)),
}
_DEGREE, _RADIAN, _LENGTH = (("[degree]", 1),), (("[radian]", 1),), "[length]"
_MIXED_CASE = re.compile(r"(?![A-Z]+s$)[A-Za-z][a-z]?[A-Z][A-Za-z]{0,2}")  # as in mSv, but not TVs
_ANY_LENGTH = Scale(Fraction(1), (("units", 1),))


@dataclass(frozen=True)
class _Label:
    """What the words after a number say: its unit, and what it counts."""

    scale: Scale | None  # None if no word names a unit
    nouns: frozenset[str]


def has_unit(node: Node) -> bool:
    """Tell whether a tree is an amount whose label names a unit."""
    words = node.links[0].split() if isinstance(node, Measure) else ()
    return any(word in ("unit", "units") or is_unit(word) for word in words)


def measures_differ(gold: Node, given: Node, comparer: Comparer) -> str | None:
    """Return how two amounts differ, of which at least one is a Measure."""
    if isinstance(gold, Measure) and isinstance(given, Measure):
        return _labelled_differ(gold, given, comparer)
    measure, bare = (gold, given) if isinstance(gold, Measure) else (given, gold)
    assert isinstance(measure, Measure)

    def same(amount: Node) -> bool:
        return comparer.same(amount, bare) if measure is gold else comparer.same(bare, amount)

    if len(measure.items) > 1:
        raise UndecidedError("one amount is in several units, and the other in none")
    amount, sign = measure.items[0], measure.links[0].split()[0].lower()
    if sign == "%":
        digits, value = same(amount), same(Call("percent", (amount,)))
        if digits != value and measure is given and _is_doubtful(bare, digits, comparer):
            raise UndecidedError("the gold does not say whether it is a percentage")
        return None if digits or value else "the values differ"
    if sign == "°" or sign.startswith("deg"):
        in_radians = PI in walk(bare) and PI not in walk(amount)
        is_same = same(Call("degree", (amount,))) or (not in_radians and same(amount))
        is_same &= PI not in walk(amount) or measure is gold or PI not in walk(bare)
        return None if is_same else "the angles differ"
    return None if same(amount) else "the values differ"


def _is_doubtful(gold: Node, same_digits: bool, comparer: Comparer) -> bool:
    """Tell whether a percentage is a suspect match, as 0.25% is for 0.25 and 2500% for 25."""
    try:
        size = abs(comparer.value(gold))
    except UndefinedError:
        return same_digits
    return bool(size < 1 if same_digits else size > 1 and size == int(size))


def _labelled_differ(gold: Measure, given: Measure, comparer: Comparer) -> str | None:
    """Convert the answer to the gold's unit, and compare the numbers and then the nouns."""
    if gold.links == given.links and len(gold.items) == 1:
        return None if comparer.same(gold.items[0], given.items[0]) else "the values differ"
    (expected, gold_label), (amount, label) = total_of(gold), total_of(given)
    first, second = gold_label.scale, label.scale
    kelvins = _in_kelvins(expected, gold_label), _in_kelvins(amount, label)
    if kelvins[0] and kelvins[1] and gold_label.nouns != label.nouns:
        return None if comparer.same(kelvins[0], kelvins[1]) else "the temperatures differ"
    if first and second:
        if {first.dimension, second.dimension} == {_DEGREE, _RADIAN}:
            expected, amount = _in_radians(expected, first), _in_radians(amount, second)
        elif first.dimension == second.dimension:
            amount = _times(amount, second.factor / first.factor)
        elif _as_lengths(first) != _as_lengths(second):
            return "the units differ"
    if not comparer.same(expected, amount):
        return "the values differ" if first == second else "the amounts differ"
    nouns = sorted((gold_label.nouns, label.nouns), key=len)
    if (first is None) != (second is None) or not nouns[0] <= nouns[1]:
        raise UndecidedError("the numbers are equal, but their labels are not")
    return None


def _in_kelvins(amount: Node, label: _Label) -> Node | None:
    """Return a temperature in kelvins, and anything else as None."""
    is_degrees = label.scale is None or label.scale.dimension == _DEGREE
    if not is_degrees or len(label.nouns) != 1 or not label.nouns <= _TEMPERATURES.keys():
        return None
    offset, size = _TEMPERATURES[min(label.nouns)]
    return _times(Sum((amount, Number(offset))), size)


def _times(amount: Node, factor: Fraction) -> Node:
    return amount if factor == 1 else Product((amount, Number(factor)))


def _in_radians(amount: Node, scale: Scale) -> Node:
    return Call("degree", (amount,)) if scale.dimension == _DEGREE else amount


def _as_lengths(scale: Scale) -> tuple[tuple[str, int], ...]:
    """Read square units as an area, whatever its unit."""
    return tuple((_LENGTH if base == "units" else base, power) for base, power in scale.dimension)


def total_of(measure: Measure, defined: Mapping[str, Unit] | None = None) -> tuple[Node, _Label]:
    """Return "2 hours 30 minutes" as so many of its first unit.

    `defined` are the units that a grammar adds, by their spellings.
    """
    first, *rest = labels = [_read_label(link.split(), defined or {}) for link in measure.links]
    terms = [measure.items[0]]
    for amount, (before, label) in zip(measure.items[1:], pairwise(labels), strict=True):
        larger, unit = before.scale, label.scale
        if not (first.scale and larger and unit and larger.dimension == unit.dimension):
            raise UnreadableError("its amounts are not of one kind")
        if unit.factor >= larger.factor:
            raise UnreadableError("its amounts do not make up one")
        terms.append(_times(amount, unit.factor / first.scale.factor))
    nouns = frozenset(noun for label in labels for noun in label.nouns)
    return Sum(tuple(terms)) if rest else terms[0], _Label(first.scale, nouns)


def _read_label(words: list[str], defined: Mapping[str, Unit]) -> _Label:
    """Read words such as "square feet per hour of paint" as a unit and nouns."""
    units: list[tuple[Scale, int]] = []  # each with its power
    nouns: set[str] = set()
    sign, power, at = 1, 1, 0
    while at < len(words):
        word = words[at].lower()
        scale, length = _defined_at(words, at, defined) or _unit_at(words, at)
        is_preposition = word == "in" and 0 < at < len(words) - 1 and power == sign == 1
        if scale and not is_preposition:
            if (scale, sign * power) not in units or words[0] != "$":  # "$5 dollars"
                units.append((scale, sign * power))
            power = 1
        elif word == "per" or (word in ("a", "an") and units):
            sign = -1
        elif word in _POWERS_BEFORE and at + 1 < len(words):
            power = _POWERS_BEFORE[word]
        elif units and (word in _POWERS_AFTER or word.startswith("^")):
            units[-1] = units[-1][0], units[-1][1] * (_POWERS_AFTER.get(word) or int(word[1:]))
        elif _MIXED_CASE.fullmatch(words[at]):
            nouns.add(words[at])  # a symbol that we do not know, whose case may matter
        else:
            nouns.add(
                _TEMPERATURE_NAMES.get(
                    word, word if word in _TEMPERATURE_NAMES.values() else word.rstrip("es")
                )
            )
        at += length
    total = COUNT
    for scale, power in units:
        total = total.times(scale, power)
    return _Label(total if units else None, frozenset(nouns))


def _defined_at(words: list[str], at: int, defined: Mapping[str, Unit]) -> tuple[Scale, int] | None:
    """Do what `_unit_at` does, for the units of a grammar."""
    for length in (2, 1) if defined else ():
        if unit := defined.get(" ".join(words[at : at + length]).lower()):
            return unit.scale, length
    return None


def _unit_at(words: list[str], at: int) -> tuple[Scale | None, int]:
    """Return the unit that begins at a word, if one does, and how many words it takes."""
    if words[at].lower() in ("unit", "units"):
        return _ANY_LENGTH, 1
    # In capitals throughout, KM and ML are as likely to be km and ml.
    is_listed = words[at] in UNITS or words[at] == "ML"
    if not is_listed and not words[at].islower() and words[at] in PREFIXED:
        power, symbol = PREFIXED[words[at]]
        base = _unit_at([symbol], 0)[0] if symbol in UNITS else None
        base = base or Scale(Fraction(1), ((symbol, 1),))
        return Scale(base.factor * Fraction(10) ** power, base.dimension), 1
    for length in (2, 1):
        if spelling := unit_spelling(" ".join(words[at : at + length])):
            return UNITS[spelling].scale, length
    return None, 1
