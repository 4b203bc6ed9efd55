"""Finds how a number is written, and writes other numbers in the same way."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction

from core.common.decimals import show
from core.common.numerals import (
    CARDINALS,
    DENOMINATORS,
    SCALES,
    denominator,
    read_decimal,
    read_fraction,
    scan_words,
)

MOST_PLACES = 8  # a longer decimal, such as 0.16666666666666666, is a fraction that was divided out

_WORDS = {value: word for word, value in CARDINALS.items()}
_PARTS = {value: word for word, value in DENOMINATORS.items()}
_GROUPS = ((1000, "thousand"), (100, "hundred"))
_MOST_SPELLED = 999_999
_NUMERAL = re.compile(
    rf"""
    (?P<sign> [-−–] | (?: negative | minus ) [ ] )?
    (?P<body> .+? )                                              # the part that changes
    (?P<tail> [ ] (?P<scale> dozens? | [mb]illion )              # 4 dozen
            | (?<=\d) [ ] (?P<digit_scale> hundred | thousand )  # 4 thousand
            | (?<=\d) (?: [ ]? [¼-¾⅐-⅞] | [ ] \d+/\d+ )          # 2 1/2
            | [ -] and [ -] \w+ [ -] (?: {"|".join(DENOMINATORS)} ) s? )?   # two and a half
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TIME_OF_DAY = re.compile(
    r"""
    (?P<body> \d\d?:\d\d | \d\d?(?=[ ]?[apo]) )   # 4:15 pm, 09:47, 4 o'clock
    (?P<tail> [ ]?[ap]\.?m\.? | [ ]o'clock | )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HALF_DAY = 720  # minutes
_VOWEL_SOUND = re.compile(
    r"""
    8 | (?: 11 | 18 ) (?: ,?\d{3} )* (?! ,?\d )     # an 80, an 11, an 18,000, but a 110
    | eight | eleven
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Notation(Enum):
    """How the changing part of a numeral is written."""

    DIGITS = auto()  # 1,250.50
    WORDS = auto()  # forty-two
    FRACTION = auto()  # 3/4
    FRACTION_IN_WORDS = auto()  # two thirds
    TIME_OF_DAY = auto()  # 4:15


@dataclass(frozen=True)
class Numeral:
    """A written number. Its value is `scale` times that of its body, plus `offset`.

    Attributes:
        sign: What stands before the body, such as "-".
        body: The part that changes, such as the "4" of "4 dozen" or the "2" of "2 1/2".
        tail: What stands after the body.
        number: The value of the body.
    """

    notation: Notation
    sign: str
    body: str
    tail: str
    number: Fraction
    scale: int = 1
    offset: Fraction = Fraction(0)

    @property
    def is_fraction(self) -> bool:
        """Whether the body is a fraction, in digits or in words."""
        return self.notation in (Notation.FRACTION, Notation.FRACTION_IN_WORDS)

    def value_for(self, number: Fraction) -> Fraction:
        """Return the value that the numeral would have with another body."""
        return number * self.scale + self.offset

    def number_for(self, value: Fraction) -> Fraction:
        """Return the body that would give the numeral a value."""
        return (value - self.offset) / self.scale

    def write(self, value: Fraction, *, is_money: bool = False) -> str | None:
        """Write a value as this numeral is written, or return None if that cannot be done.

        >>> read_numeral("Two dozen", Fraction(24)).write(Fraction(60))
        'Five dozen'
        """
        number = self.number_for(value)
        if number <= 0 or number == 1:  # 1 would need a singular noun, and perhaps another verb
            return None
        if self.notation is Notation.DIGITS:
            body = self._digits(number, is_money)
        elif self.notation is Notation.TIME_OF_DAY:
            body = self._time_of_day(number)
        elif self.notation is Notation.WORDS:
            body = self._words(number)
        else:
            body = self._fraction(number)
        if body and self.body[0].isupper():
            body = body.upper() if self.body.isupper() else body.capitalize()
        return body and self.sign + body + self.tail

    def _digits(self, number: Fraction, is_money: bool) -> str | None:
        shown, needed = len(self.body.partition(".")[2]), places(number)
        allowed = 2 if shown > MOST_PLACES or (is_money and shown) else shown
        if needed is None or needed > allowed:
            return None
        whole, _, decimals = show(number).partition(".")
        if shown and (is_money or self.body.endswith("0")):
            decimals = decimals.ljust(allowed, "0")
        elif shown and not decimals:
            return None  # a problem about decimals stays one
        whole = f"{int(whole):,}" if "," in self.body else whole
        whole = "" if self.body.startswith(".") and whole == "0" else whole
        return f"{whole}.{decimals}".removesuffix(".")

    def _time_of_day(self, minutes: Fraction) -> str | None:
        """Write a time in the same half of the day, since "pm" and the story's words stay."""
        hour, minute = divmod(minutes, 60)
        if minutes // _HALF_DAY != self.number // _HALF_DAY or minute % 1:
            return None
        is_24_hour = self.body.startswith("0") or self.number >= _HALF_DAY and not self.tail
        written = f"{hour:02}" if is_24_hour else str(hour % 12 or 12)
        return f"{written}:{int(minute):02}" if ":" in self.body else None if minute else written

    def _words(self, number: Fraction) -> str | None:
        if number.denominator > 1 or number > _MOST_SPELLED:
            return None
        return spelled(int(number), with_and=" and " in self.body.lower())

    def _fraction(self, number: Fraction) -> str | None:
        top, bottom = number.as_integer_ratio()
        if bottom == 1:
            return None
        if self.notation is Notation.FRACTION:
            return f"{top}/{bottom}"
        if bottom not in _PARTS or top > bottom:
            return None
        part = "fourth" if bottom == 4 else _PARTS[bottom]  # "three quarters" may be coins
        return f"{_WORDS[top]}{'-' if '-' in self.body else ' '}{part}{'s' * (top > 1)}"


def read_numeral(written: str, value: Fraction) -> Numeral | None:
    """Return the numeral that gives a value, or None if its words are part of the language.

    "twice", "half", "a dozen" and "a third" are, and so is a notation that is not known here.
    """
    if time := _TIME_OF_DAY.fullmatch(written):
        return Numeral(Notation.TIME_OF_DAY, "", time["body"], time["tail"], value)
    parts = _NUMERAL.fullmatch(written)
    if not parts or not (body := _read_body(parts["body"].lower())):
        return None
    notation, number = body
    scale = SCALES.get((parts["scale"] or parts["digit_scale"] or "").lower(), 1)
    numeral = Numeral(notation, parts["sign"] or "", parts["body"], parts["tail"] or "", number)
    numeral = replace(numeral, scale=-scale if numeral.sign else scale)
    offset = value - numeral.value_for(number)
    is_mixed = bool(numeral.tail) and scale == 1 and abs(offset) < 1
    return replace(numeral, offset=offset) if is_mixed or not offset else None


def _read_body(body: str) -> tuple[Notation, Fraction] | None:
    if (number := read_decimal(body)) is not None:
        return Notation.DIGITS, number
    if "/" in body and (number := read_fraction(body)):
        return Notation.FRACTION, number
    words = re.split(r"[\s-]+", body)
    if words[0] not in CARDINALS or "point" in words:
        return None
    if len(words) == 2 and (bottom := denominator(words[1])):
        return Notation.FRACTION_IN_WORDS, Fraction(CARDINALS[words[0]], bottom)
    found = scan_words(words)
    return (Notation.WORDS, found.value) if found and found.end == len(words) else None


def spelled(number: int, *, with_and: bool = False) -> str:
    """Write a whole number below a million in English words.

    >>> spelled(2342, with_and=True)
    'two thousand three hundred and forty-two'
    """
    for size, word in _GROUPS:
        if number >= size:
            count, rest = divmod(number, size)
            link = " and " if with_and and rest < 100 else " "
            tail = link + spelled(rest, with_and=with_and) if rest else ""
            return f"{spelled(count, with_and=with_and)} {word}{tail}"
    return _WORDS.get(number) or f"{_WORDS[number - number % 10]}-{_WORDS[number % 10]}"


def places(number: Fraction) -> int | None:
    """Return how many decimal places a number needs, or None if its decimal does not end."""
    written = show(number)
    return None if "/" in written else len(written.partition(".")[2])


def article_for(written: str) -> str:
    """Return "a" or "an", whichever goes before a number."""
    return "an" if _VOWEL_SOUND.match(written) else "a"
