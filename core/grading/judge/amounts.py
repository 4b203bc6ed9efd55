"""Reads the answer to a word problem as one amount: a number, its unit and what it counts."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import takewhile

from core.common.decimals import show
from core.common.limits import EXPRESSION_CHARACTERS
from core.engine.units import AFTER_MIDNIGHT, COUNT, TIMES_OF_DAY, Scale, Unit, Units, load_units
from core.expr.equality import Comparer
from core.expr.errors import TooLargeError, UndefinedError, UnreadableError
from core.expr.tree import (
    Listing,
    Measure,
    Negation,
    Node,
    Number,
    Product,
    Relation,
    is_scalar,
    number,
    symbols,
)
from core.grading.compare.measures import total_of
from core.grading.inputs import float_error
from core.grading.read.answer import Answer, read_answer
from core.grading.read.notations import Clock
from core.grading.read.shapes import is_amount, is_equality, is_group
from core.grading.vocabulary import ENGLISH, SHORTHAND

Defined = Mapping[str, Unit]  # the units that a grammar adds, by their spellings

PERCENT, DOZEN = Scale(Fraction(1, 100)), Scale(Fraction(12))

# Beside an answer that has a unit, the m of "5m" is a unit and not a variable.
_WITH_UNIT = Answer(Measure((number(1),), ("foot",)))
# "7 figs each, remainder 1".
_DIVISION = re.compile(
    rf"([0-9][0-9,]{{0,30}}(?: [a-z]{{2,}})*?),? ?{ENGLISH.remainder.pattern}\.?", re.IGNORECASE
)
_MEANT_PLACES = 6  # a float this near a decimal of so few places is no coincidence
_TEXT_MARKUP = re.compile(r"\\(?:text|mathrm)\{([^{}]*)\}|\\[ ,;]")
_PER = re.compile(r"(?:^|(?<!of) )(?:per|each|every|an?) ")  # the "an" of "miles an hour"


class NotOneAmountError(UnreadableError):
    """The text can be read, but it is words, a formula, a list or a hedge."""

    def __init__(self) -> None:
        super().__init__("it is not one amount")


@dataclass(frozen=True)
class Amount:
    """An answer, a key or a claim. `7.50 dollars per hour` has every field but the last three."""

    written: str
    value: Fraction | None  # None for a time of day or a ratio, which the grader compares
    step: Fraction | None = None  # the worth of its last digit, if it is written as a decimal
    unit: Scale | None = None  # None if it names none
    per: Scale = COUNT
    words: frozenset[str] = frozenset()  # those of its label, in lower case
    remainder: int | None = None  # the 1 of "7 R1"
    is_proved: bool = False  # the engine's answer is never rounded, as a key may be
    units: Units = field(default_factory=load_units, repr=False, compare=False)  # of its proof
    clock: Clock | None = None  # if it is a time of day, or may be one

    @classmethod
    def proved(
        cls, value: Fraction, unit: str, written: str, units: Units | None = None
    ) -> "Amount":
        """Return the engine's answer, whose unit is a name such as "figs" or "miles per hour"."""
        if unit in TIMES_OF_DAY:
            clock = Clock(int(value * 60), unit == AFTER_MIDNIGHT)
            return cls(written, None, is_proved=True, clock=clock)
        return replace(cls(written, value, units=units or load_units()).named(unit), is_proved=True)

    def named(self, unit: str) -> "Amount":
        """Return this number as so many of a unit that was given apart from it."""
        top, _, bottom = unit.lower().strip().partition(" per ")
        units = self.units
        words = frozenset(re.findall(r"\w+", expand_shorthand(unit).lower()))
        return replace(self, unit=units.scale(top), per=units.scale(bottom), words=words)

    def in_unit(self, unit: Scale) -> "Amount":
        """Return the same number of another unit."""
        return replace(self, unit=unit)

    @property
    def number(self) -> Fraction:
        """The value, or 0 if there is none."""
        return self.value or Fraction(0)

    @property
    def scale(self) -> Scale:
        """The whole unit, with what it is per."""
        return (self.unit or COUNT).times(self.per, -1)

    @property
    def size(self) -> Fraction:
        """The value in base units."""
        return self.number * self.scale.factor


def expand_shorthand(text: str) -> str:
    """Return a text with the shorthand of worksheets spelled out: "50p" is "50 pence"."""
    for pattern, plain in SHORTHAND:
        text = pattern.sub(plain, text)
    return text


def read_amount(text: str, names: Set[str] = frozenset(), defined: Defined | None = None) -> Amount:
    """Read all of a text as one amount, or raise UnreadableError or TooLargeError.

    `names` are the problem's words for what it asks. At the end of the text they are a label even
    if they could be mathematics, as in "12 third graders". `defined` are a grammar's units.

    >>> read_amount("3½").value, read_amount("7 R1").remainder
    (Fraction(7, 2), 1)
    """
    if len(text) > EXPRESSION_CHARACTERS:
        raise TooLargeError(f"it is longer than {EXPRESSION_CHARACTERS:,} characters")
    if error := float_error(text):  # 0.30000000000000004 was meant as 0.3
        value = Fraction(text)
        if abs((meant := round(value, _MEANT_PLACES)) - value) <= error * abs(value):
            return _read(text, show(meant), defined)
    words = _TEXT_MARKUP.sub(lambda found: f" {found[1] or ''} ", text).split()
    if division := _DIVISION.fullmatch(" ".join(words)):
        quotient = read_amount(division[1], names, defined)
        return replace(quotient, written=text, remainder=int(division[2]))
    try:
        return _read(text, expand_shorthand(text), defined)
    except UnreadableError:
        label = list(
            takewhile(lambda word: {*re.split("[-/]", word.lower())} <= names, words[:0:-1])
        )
        if not label:
            raise
        return _read(text, expand_shorthand(" ".join(words[: -len(label)])), defined)


def _read(written: str, text: str, defined: Defined | None) -> Amount:
    """Read `text` as one amount, which is to be quoted as `written`."""
    answer = read_answer(text, _WITH_UNIT)
    tree = answer.tree
    if answer.clock or is_group(tree, "ratio"):
        return Amount(written, None, clock=answer.clock)
    if isinstance(tree, Relation) and is_equality(tree):
        tree = _value_of_chain(tree)
    parts = tree.items if isinstance(tree, Listing) and {*tree.links} == {"or"} else (tree,)
    first, *others = (_to_amount(written, part, "dozen" in text.lower(), defined) for part in parts)
    if len({(amount.size, amount.scale.dimension) for amount in (first, *others)}) > 1:
        raise NotOneAmountError  # "1/2 or 0.5" is one, and "5 or 6" is not
    return first


def _value_of_chain(chain: Relation) -> Node:
    """Return what a chain comes to: 7 for "x = 9 - 2 = 7", and 10/3 for "10/3 ≈ 3.33"."""
    for item, link in zip(chain.items, chain.links, strict=False):
        if link == "≈" and is_amount(item) and not symbols(item):
            return item
    return chain.items[-1]


def _to_amount(written: str, tree: Node, has_dozen: bool, defined: Defined | None = None) -> Amount:
    """Evaluate a tree that is one rational number, with or without a label."""
    if isinstance(tree, Measure):
        return _to_labelled_amount(written, tree, has_dozen, defined)
    if has_dozen and isinstance(tree, Product) and tree.items[1:] == (number(12),):
        return replace(_to_amount(written, tree.items[0], False), unit=DOZEN)
    if not is_scalar(tree) or symbols(tree):
        raise NotOneAmountError
    try:
        value = Comparer().value(tree)
    except UndefinedError as error:
        raise UnreadableError(f"it has no value: {error}") from None
    if not isinstance(value, Fraction):
        raise UnreadableError("it is not a rational number")
    return Amount(written, value, _step(tree))


def _to_labelled_amount(
    written: str, measure: Measure, has_dozen: bool, defined: Defined | None
) -> Amount:
    """Evaluate a measure, and split its label into a unit and what that is per."""
    *leading, last = measure.links
    top, bottom = (*_PER.split(last, 1), "")[:2]
    total, unit = _in_first_unit(Measure(measure.items, (*leading, top)), defined)
    _, per = _in_first_unit(Measure((number(1),), (bottom,)), defined)
    amount = _to_amount(written, total, has_dozen)
    if top.split()[:1] == ["%"] or unit == PERCENT:  # "33%" may be rounded, as 0.33 may
        is_whole = isinstance(total, Number) and total.value.denominator == 1
        amount = replace(amount, step=amount.step or (Fraction(1) if is_whole else None))
    words = frozenset(" ".join([*leading, top]).lower().split())
    return replace(amount, unit=unit or amount.unit, per=per or COUNT, words=words)


def _in_first_unit(measure: Measure, defined: Defined | None) -> tuple[Node, Scale | None]:
    """Return a measure's number and its unit. "Square units" name no unit in particular."""
    total, label = total_of(measure, defined)
    is_named = label.scale and "units" not in dict(label.scale.dimension)
    return total, label.scale if is_named else None


def _step(tree: Node) -> Fraction | None:
    """Return the worth of the last digit of a decimal: 1/100 for -3.33, 10^5 for 3.3 million."""
    match tree:
        case Negation(operand):
            return _step(operand)
        case Number(value, places) if places and value.denominator > 1:  # a float writes 3 as 3.0
            return Fraction(10) ** -places
        case Product((Number() as digits, Number(size, None))) if step := _step(digits):
            return step * size
    return None
