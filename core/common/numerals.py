"""Reads written numbers exactly: in digits, as fractions, and in words.

Every part of the project reads its numbers here, except the verifier, which has a reader of its
own so that one mistake cannot pass both. The `read_` functions take a whole text, and the `scan_`
functions take the longest number at a position. What a number means among its neighbours (are
"three quarters" coins?) is for the caller to decide.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from enum import Flag, auto
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from text_to_num import text2num

from core.common.limits import LITERAL_DIGITS


class Scanned(NamedTuple):
    """A number, and the index just past it in the text or the list of words."""

    value: Fraction
    end: int
    places: int | None = None  # the decimal places that it shows: 2 for 0.50, None for 1/2


# Digits

_RATIO = re.compile(r"(-?[0-9]+)[/⁄](0*+[1-9][0-9]*)")
_MIXED = re.compile(
    r"""
    ([0-9]{1,99}) [ ] ([0-9]{1,9}) [ ]?[/⁄][ ]? ([0-9]{1,9})    # 2 1/2
    (?! [0-9^] | \.[0-9] )                                      # but not 2 1/2^3
    """,
    re.VERBOSE,
)
_GROUPED = re.compile(
    r"""
    (?: [1-9][0-9]{0,2} ([, ]) [0-9]{3} (?: \1 [0-9]{3} )*+     # 1,234,567 or 1 234 567
      | [1-9][0-9]? , (?: [0-9]{2} , ){1,9} [0-9]{3} )          # 12,34,567, in lakhs
    (?! [0-9] | ,[0-9] )
    """,
    re.VERBOSE,
)
_DIGITS = re.compile(r"[0-9]*")
_DECIMALS = re.compile(
    r"""
    \. (?= [0-9] | \\overline | \([0-9]+\) ) (?P<fixed> [0-9]* )
    (?: \\overline\{ ([0-9]+) \}        # 0.1\overline{6}
      | (?<=\.) \( ([0-9]+) \)          # 0.(3)
      | \( ([0-9]+) \) $                # 0.1(6), which anywhere else is a product
      | (?P<dots> [ ]? \.\.\. ) )?      # 0.333...
    """,
    re.VERBOSE,
)
# The digits before a period, the period twice or more, and the start of another: 1 66 6.
_PERIODIC = re.compile(r"([0-9]{0,12}?)([0-9]{1,12}?)\2++([0-9]{0,12})")
_EXPONENT = re.compile(r"[eE]([-+]?)([0-9]+)(?![0-9^]|\.[0-9])")


def plain_decimal(text: str, mark: str = ".", separators: str = ",") -> str | None:
    """Rewrite a decimal with a point and no grouping, or return None if the text is not one.

    `mark` is the decimal mark, and any of the `separators` may stand between groups of three.

    >>> plain_decimal("1.250,50", mark=",", separators=". ")
    '1250.50'
    """
    if not _decimal_pattern(mark, separators).fullmatch(text):
        return None
    return text if text.isdigit() else text.translate(str.maketrans(f"−{mark}", "-.", separators))


def read_decimal(text: str, mark: str = ".", separators: str = ",") -> Fraction | None:
    """Return the value of a text that `plain_decimal` accepts, such as "-1,250.5" or ".5"."""
    if (plain := plain_decimal(text, mark, separators)) is None:
        return None
    return Fraction(int(plain)) if plain.isdigit() else Fraction(plain)  # `int` is far quicker


def read_fraction(text: str) -> Fraction | None:
    """Return the value of "3/4" or "¾". Anything else, a zero denominator too, gives None."""
    if len(text) == 1 and "VULGAR" in unicodedata.name(text, ""):
        text = unicodedata.normalize("NFKC", text)
    found = _RATIO.fullmatch(text)
    return Fraction(int(found[1]), int(found[2])) if found else None


class Allow(Flag):
    """The notations that `scan_number` may take for part of a number."""

    NOTHING = 0
    MIXED = auto()  # 2 1/2
    GROUPS = auto()  # 1 250, and 1,050, whose comma cannot be that of a list
    COMMAS = auto()  # with GROUPS, also 1,250
    EXPONENT = auto()  # 2e3
    SIGNED_EXPONENT = auto()  # 2e-1, which may also be 2e minus 1
    ALL = MIXED | GROUPS | COMMAS | EXPONENT | SIGNED_EXPONENT


def scan_number(text: str, at: int = 0, allow: Allow = Allow.ALL) -> Scanned:
    """Read the unsigned number at `text[at]`, which must be a digit or a point before a digit.

    Raise OverflowError for a number of too many digits, and ValueError for one such as "0.12...".

    >>> scan_number("x = 1,250.50 m", 4)
    Scanned(value=Fraction(2501, 2), end=12, places=2)
    """
    if (mixed := _MIXED.match(text, at)) and Allow.MIXED in allow:
        units, top, bottom = map(int, mixed.groups())
        if 0 < top < bottom:
            return Scanned(units + Fraction(top, bottom), mixed.end())
    whole = _whole_part(text, at, allow)
    digits, end = whole.replace(",", "").replace(" ", ""), at + len(whole)
    decimals = _DECIMALS.match(text, end)
    number = _decimal(digits, decimals) if decimals else Scanned(Fraction(_integer(digits)), end)
    exponent = _EXPONENT.match(text, number.end)
    if not exponent or (Allow.SIGNED_EXPONENT if exponent[1] else Allow.EXPONENT) not in allow:
        return number
    power = _integer(exponent[1] + exponent[2])
    _check_digits(abs(power))
    places = None if number.places is None else number.places - power
    return Scanned(number.value * Fraction(10) ** power, exponent.end(), places)


@cache
def _decimal_pattern(mark: str, separators: str) -> re.Pattern[str]:
    grouped = f"|[1-9][0-9]{{0,2}}(?:[{separators}][0-9]{{3}})+" if separators else ""
    decimals = f"[{mark}][0-9]+"
    return re.compile(f"[-−]?(?:(?:[0-9]+{grouped})(?:{decimals})?|{decimals})")


def _whole_part(text: str, at: int, allow: Allow) -> str:
    """Return the digits before any decimal point, with the separators between their groups."""
    found = _GROUPED.match(text, at)
    if found and Allow.GROUPS in allow:
        may_be_list = "," in found[0] and ",0" not in found[0]
        if Allow.COMMAS in allow or not may_be_list:
            return found[0]
    found = _DIGITS.match(text, at)
    return found[0] if found else ""


def _decimal(whole: str, decimals: re.Match[str]) -> Scanned:
    """Return the value of a decimal, which may repeat."""
    fixed, period = decimals["fixed"], decimals[2] or decimals[3] or decimals[4]
    if decimals["dots"]:
        periodic = _PERIODIC.fullmatch(fixed)
        if periodic and periodic[2].startswith(periodic[3]):
            fixed, period = periodic[1], periodic[2]
        elif len(fixed) < 3:  # with more, as in 3.14159..., it is a decimal like any other
            raise ValueError("a decimal trails off without repeating")
    scale = 10 ** len(fixed)
    value = Fraction(_integer(whole + fixed), scale)
    if not period:
        return Scanned(value, decimals.end(), len(fixed))
    repeating = Fraction(_integer(period), scale * (10 ** len(period) - 1))
    return Scanned(value + repeating, decimals.end())


def _integer(digits: str) -> int:
    _check_digits(len(digits))
    return int(digits or "0")


def _check_digits(count: int) -> None:
    if count > LITERAL_DIGITS:
        raise OverflowError(f"a number has more than {LITERAL_DIGITS:,} digits")


# Words, which are given in lower case and split at hyphens

_BELOW_TWENTY = """one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

BELOW_TWENTY = {word: n for n, word in enumerate(_BELOW_TWENTY.split(), 1)}
CARDINALS = {"zero": 0} | BELOW_TWENTY | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
DENOMINATORS = {word: n for n, word in enumerate(_ORDINALS.split(), 3)}
DENOMINATORS |= {"half": 2, "quarter": 4}
_RARE_DENOMINATORS = {"sixteenth": 16, "twentieth": 20, "hundredth": 100, "thousandth": 1000}
SCALES = {
    "dozen": 12,
    "dozens": 12,
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "lakhs": 10**5,
    "million": 10**6,
    "millions": 10**6,
    "crore": 10**7,
    "crores": 10**7,
    "billion": 10**9,
    "billions": 10**9,
    "bn": 10**9,
    "trillion": 10**12,
    "quadrillion": 10**15,
}
SIGNS = ("negative", "minus")
LONGEST = 60  # words, which is more than any number with these scales takes


class Words(list[str]):
    """The words that may hold a number. Past their end is "", so a reader can look ahead freely."""

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__([*words[:LONGEST], "", "", "", ""])


def read_spelled(text: str, language: str) -> int | None:
    """Return the whole number that a text spells in a language such as "fr", or None.

    English prose goes through `scan_words` instead, because text2num reads no fractions, stops at
    billions, and takes "o" for 0 and "one thousand two million" for 1,002,000,000.
    """
    try:
        return int(text2num(text.replace("centott", "cento ott"), language))  # an elision it lacks
    except ValueError:
        return None


def denominator(word: str) -> int:
    """Return 3 for "third" or "thirds", and 0 for a word that names no part."""
    word = word.replace("halves", "half").removesuffix("s")
    return DENOMINATORS.get(word) or _RARE_DENOMINATORS.get(word, 0)


def scan_words(words: Sequence[str]) -> Scanned | None:
    """Read the longest English number with which some words begin.

    >>> scan_words("negative four point five million dollars".split())
    Scanned(value=Fraction(-4500000, 1), end=5, places=None)
    """
    words = Words(words)
    at = int(words[0] in SIGNS)
    found = _fraction(words, at) or scan_whole(words, at)
    if words[at] == "point" and words[at + 1] in CARDINALS:
        found = Scanned(Fraction(0), at)
    if found is None:
        return None
    if words[found.end] == "point" and found.value.denominator == 1:
        found = _with_decimals(words, found)
    elif words[found.end] == "and" and (part := _fraction(words, found.end + 1)):
        found = Scanned(found.value + part.value, part.end)
    found = scaled(words, found) or found
    return Scanned(-found.value, found.end) if at else found


def scan_whole(
    words: Words,
    at: int = 0,
    scales: Mapping[str, int] = SCALES,
    *,
    first: Fraction | None = None,
    least_after_comma: int = 0,
) -> Scanned | None:
    """Read groups below a thousand, each with a smaller scale word than the one before it.

    Args:
        words: The words, such as those of "two million, three hundred and five".
        at: Where the number begins.
        scales: The scale words that may follow a group.
        first: The value of `words[at]`, if the caller has read it, as the 2.5 of "2.5 million".
        least_after_comma: A smaller group after a comma is taken for the next item of a list.
    """
    group = _group(words, at) if first is None else _with_hundreds(words, Scanned(first, at + 1))
    if group is None:
        return None
    total = Fraction(0)
    while True:
        scale = scales.get(words[group.end], 1)
        total, end = total + group.value * scale, group.end + (scale > 1)
        start = end + (words[end] in ("and", ","))
        group = None if scale == 1 or _fraction(words, start) else _group(words, start)
        if (
            group is None
            or max(group.value, Fraction(1)) * scales.get(words[group.end], 1) >= scale
            or (words[end] == "," and group.value < least_after_comma)
        ):
            return Scanned(total, end)


def scaled(words: Words, number: Scanned, scales: Mapping[str, int] = SCALES) -> Scanned | None:
    """Multiply a number by the scale word after it, as in "half a dozen", if there is one."""
    at = number.end + (words[number.end - 1 : number.end + 1] == ["half", "a"])
    return Scanned(number.value * scales[words[at]], at + 1) if words[at] in scales else None


def _with_decimals(words: Words, whole: Scanned) -> Scanned:
    """Add what follows "point": single digits, or the hundredths of "three point fourteen"."""
    start = end = whole.end + 1
    while CARDINALS.get(words[end], 10) < 10:
        end += 1
    if digits := "".join(str(CARDINALS[word]) for word in words[start:end]):
        return Scanned(whole.value + Fraction(f".{digits}"), end)
    hundredths = _below_hundred(words, start)
    return Scanned(whole.value + hundredths.value / 100, hundredths.end) if hundredths else whole


def _fraction(words: Words, at: int) -> Scanned | None:
    """Read "half" or "two thirds"."""
    if words[at] == "half":
        return Scanned(Fraction(1, 2), at + 1)
    is_article = words[at] in ("a", "an")
    top = Scanned(Fraction(1), at + 1) if is_article else _below_hundred(words, at)
    if not (top and top.value and (bottom := denominator(words[top.end]))):
        return None
    # "three quarters" may be coins, and "a third" or "twenty third" an ordinal.
    is_doubtful = at == 0 and bottom > 2 and (is_article or words[top.end].startswith("quarter"))
    agrees = (top.value == 1) != words[top.end].endswith("s")
    return Scanned(top.value / bottom, top.end + 1) if agrees and not is_doubtful else None


def _group(words: Words, at: int) -> Scanned | None:
    """Read what may stand before a scale word: "a", "twelve" or "three hundred and five"."""
    is_one = words[at] == "a" and words[at + 1] in SCALES
    number = Scanned(Fraction(1), at + 1) if is_one else _below_hundred(words, at)
    return number and _with_hundreds(words, number)


def _with_hundreds(words: Words, number: Scanned) -> Scanned:
    """Extend the "three" of "three hundred and five" to all of it."""
    if words[number.end] != "hundred":
        return number
    value, end = number.value * 100, number.end + 1
    rest = _below_hundred(words, end + (words[end] == "and"))
    if rest and rest.value and words[rest.end] != "hundred":  # not "one hundred and two hundred"
        return Scanned(value + rest.value, rest.end)
    return Scanned(value, end)


def _below_hundred(words: Words, at: int) -> Scanned | None:
    if words[at] not in CARDINALS:
        return None
    value, ones = CARDINALS[words[at]], CARDINALS.get(words[at + 1], 0)
    if value >= 20 and 0 < ones < 10:
        return Scanned(Fraction(value + ones), at + 2)
    return Scanned(Fraction(value), at + 1)
