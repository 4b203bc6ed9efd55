"""Numbers as people write them, read from a run of words."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

ONES = {word: n for n, word in enumerate(_ONES.split(), 1)}
BELOW_TWENTY = ONES | {word: n for n, word in enumerate(_TEENS.split(), 10)}
TENS = {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
MAGNITUDES = {"billion": 10**9, "million": 10**6, "thousand": 10**3}
DENOMINATORS = {"half": 2, "quarter": 4} | {word: n for n, word in enumerate(_PARTS.split(), 3)}
MULTIPLIERS = {"twice": 2, "double": 2, "thrice": 3, "triple": 3, "quadruple": 4}
NUMBER_WORDS = frozenset(
    {*BELOW_TWENTY, *TENS, *MAGNITUDES, "zero", "hundred", "half", "twice", "thrice"}
)

_LONGEST = 40  # words, which is enough for any number below a trillion
_MULTIPLES = {"dozen": 12, "dozens": 12} | MAGNITUDES
_OPENINGS = frozenset({*NUMBER_WORDS, *MULTIPLIERS, "a", "an"})
_DECIMAL = re.compile(r"[-−]?(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)")
_SLASHED = re.compile(r"([0-9]+)[/⁄]([0-9]*[1-9][0-9]*)")


class Numeral(NamedTuple):
    value: Fraction
    length: int  # in words
    terminals: tuple[str, ...]


def may_start_numeral(word: str) -> bool:
    return word in _OPENINGS or not (word[0].isalpha() or word in (",", "$", "'s"))


def read_numeral(words: Sequence[str], start: int) -> Numeral | None:
    """Read the longest number that begins at `start`. The words are in lower case."""
    first = words[start]
    if first in MULTIPLIERS:
        return Numeral(Fraction(MULTIPLIERS[first]), 1, ("MULTIPLIER", first.upper()))
    if not may_start_numeral(first):
        return None
    ahead = [*words[start : start + _LONGEST], "", "", "", ""]  # padded, to look ahead freely
    value, length = _fraction(ahead, 0) or _mixed(ahead) or (None, 0)
    if value is None:
        return None
    # "half a dozen" is one number, but "$3 a dozen" is a price.
    after = length + (ahead[length - 1 : length + 1] == ["half", "a"])
    multiple = _MULTIPLES.get(ahead[after])
    if multiple and (multiple == 12 or value < 1000):
        return Numeral(value * multiple, after + 1, ("NUMBER",))
    if length == 1 and first in ("a", "an"):
        return None
    terminals = ["NUMBER"]
    if 0 < value < 1:
        terminals.append("FRACTION")
    if length == 1 and (_DECIMAL.fullmatch(first) or BELOW_TWENTY.get(first, 13) <= 12):
        terminals.append("PLAIN_NUMBER")
    if length == 1 and first == "half":
        terminals.append("HALF")
    return Numeral(value, length, tuple(terminals))


def _mixed(words: list[str]) -> tuple[Fraction, int] | None:
    """A whole number or a decimal, and any fraction after it: 2 1/2, two and a half."""
    whole = _cardinal(words)
    if whole is None:
        return None
    value, length = whole
    joined = words[length] == "and" and words[length + 1] in ("a", "one")
    # Only digits join without "and": "a 1/2 cup" and "two 1/2 cups" count halves.
    if joined or not (words[length - 1].isalpha() or words[length].isalpha()):
        part = _fraction(words, length + joined)
        if part and part[0] < 1 and value.denominator == 1 and value > 0:
            return value + part[0], part[1]
    return whole


def _fraction(words: list[str], at: int) -> tuple[Fraction, int] | None:
    word = words[at]
    if match := _SLASHED.fullmatch(word):
        return Fraction(int(match[1]), int(match[2])), at + 1
    if len(word) == 1 and "VULGAR" in unicodedata.name(word, ""):
        return Fraction(unicodedata.normalize("NFKC", word).replace("⁄", "/")), at + 1
    if word == "half":
        return Fraction(1, 2), at + 1
    top = 1 if word in ("a", "an") else BELOW_TWENTY.get(word)
    part = words[at + 1].removesuffix("s")
    if top is None or part not in DENOMINATORS:
        return None
    counts_ordinals = top >= DENOMINATORS[part] and part == words[at + 1]  # "six third prizes"
    if counts_ordinals or words[at + 2].startswith("grade"):
        return None
    # "three quarters" may be coins, and "a third" may be an ordinal: only "of" or "as" settles it.
    doubtful = part == "quarter" or (word in ("a", "an") and part != "half")
    is_settled = words[at + 2] in ("of", "as") or (words[at + 2] == "on" and part != "quarter")
    if doubtful and at == 0 and not is_settled:
        return None
    return Fraction(top, DENOMINATORS[part]), at + 2


def _cardinal(words: list[str]) -> tuple[Fraction, int] | None:
    if words[0] == "zero":
        return Fraction(0), 1
    total, at, ceiling = Fraction(0), 0, 10**12
    while group := _group(words, at + (at > 0 and words[at] in ("and", ",")), first=at == 0):
        value, end = group
        magnitude = MAGNITUDES.get(words[end], 1)
        if magnitude >= ceiling or (words[at] == "," and value < 100):
            break
        total, at, ceiling = total + value * magnitude, end + (magnitude > 1), magnitude
        if magnitude == 1:
            break
    return (total, at) if at else None


def _group(words: list[str], at: int, *, first: bool) -> tuple[Fraction, int] | None:
    """A number below a thousand in words; at the start, also digits or "a"."""
    small = _below_hundred(words, at)
    if first and _DECIMAL.fullmatch(words[at]):
        small = Fraction(words[at].replace(",", "").replace("−", "-")), at + 1
    elif first and words[at] in ("a", "an"):
        small = Fraction(1), at + 1
    if small is None or words[small[1]] != "hundred":
        return small
    value, end = small[0] * 100, small[1] + 1
    rest = _below_hundred(words, end + (words[end] == "and"))
    if rest and not (words[end] == "and" and words[rest[1]] == "hundred"):
        return value + rest[0], rest[1]
    return value, end


def _below_hundred(words: list[str], at: int) -> tuple[Fraction, int] | None:
    word = words[at]
    if word in TENS:
        ones = ONES.get(words[at + 1], 0)
        return Fraction(TENS[word] + ones), at + 1 + bool(ones)
    return (Fraction(BELOW_TWENTY[word]), at + 1) if word in BELOW_TWENTY else None
