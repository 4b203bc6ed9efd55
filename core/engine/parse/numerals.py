"""Finds the numbers among a sentence's words, and the terminals that each can be.

`core.common.numerals` works out the values. This module decides where a number ends, taking only
the forms that the verifier can read again and that cannot mean something else in a story.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from core.common.numerals import (
    BELOW_TWENTY,
    CARDINALS,
    DENOMINATORS,
    SCALES,
    Scanned,
    Words,
    read_decimal,
    read_fraction,
    scaled,
    scan_whole,
)

_MAGNITUDES = {word: SCALES[word] for word in ("thousand", "million", "billion")}
_DOZENS = {"dozen": 12, "dozens": 12}
_MULTIPLES = _DOZENS | _MAGNITUDES
_MULTIPLIERS = {"twice": 2, "double": 2, "thrice": 3, "triple": 3, "quadruple": 4}
_ARTICLES = ("a", "an")

NUMBER_WORDS = frozenset({*CARDINALS, *_MAGNITUDES, "hundred", "half", "twice", "thrice"})
RANKS = {"first": 1, "second": 2} | {
    word: n for word, n in DENOMINATORS.items() if word[-1] in "dh"
}
_OPENINGS = frozenset({*NUMBER_WORDS, *_MULTIPLIERS, *_ARTICLES})


class Numeral(NamedTuple):
    """A number in a sentence."""

    value: Fraction
    length: int  # in words
    terminals: tuple[str, ...]


def may_start_numeral(word: str) -> bool:
    """Say whether `read_numeral` is worth trying at this word."""
    return word in _OPENINGS or not (word[0].isalpha() or word in (",", "'s"))


def read_numeral(sentence: Sequence[str], start: int) -> Numeral | None:
    """Read the longest number that begins at `start`. The words are in lower case."""
    first = sentence[start]
    if first in _MULTIPLIERS:
        return Numeral(Fraction(_MULTIPLIERS[first]), 1, ("MULTIPLIER", first.upper()))
    if first in _ARTICLES and not _may_follow_an_article("".join(sentence[start + 1 : start + 2])):
        return None
    words, digits = Words(sentence[start:]), read_decimal(first)
    number = _fraction(words, 0) or _mixed(words, Fraction(1) if first in _ARTICLES else digits)
    if number is None:
        return None
    if multiple := scaled(words, number, _MULTIPLES if int(number.value) < 1000 else _DOZENS):
        return Numeral(multiple.value, multiple.end, ("NUMBER",))
    if number.end == 1 and first in _ARTICLES:
        return None
    terminals = ["NUMBER"]
    if 0 < number.value.numerator < number.value.denominator:
        terminals.append("FRACTION")
    if number.end == 1 and (digits is not None or BELOW_TWENTY.get(first, 13) <= 12):
        terminals.append("PLAIN_NUMBER")
    if number.end == 1 and first == "half":
        terminals.append("HALF")
    return Numeral(number.value, number.end, tuple(terminals))


def _may_follow_an_article(word: str) -> bool:
    """Say whether "a" can begin a number with this word: "a hundred", "a third", "a dozen"."""
    is_part = word.removesuffix("s") in DENOMINATORS
    return is_part or word in NUMBER_WORDS or word in _DOZENS or word == "and" or not word.isalpha()


def _mixed(words: Words, first: Fraction | None) -> Scanned | None:
    """Read a whole number or a decimal, and any fraction after it: 2 1/2, two and a half."""
    whole = scan_whole(words, 0, _MAGNITUDES, first=first, least_after_comma=100)
    if whole is None:
        return None
    end = whole.end
    is_joined = words[end] == "and" and words[end + 1] in ("a", "one")
    # Only digits join without "and": "a 1/2 cup" and "two 1/2 cups" count halves.
    if is_joined or not (words[end - 1].isalpha() or words[end].isalpha()):
        part = _fraction(words, end + is_joined)
        if part and part.value < 1 and whole.value.denominator == 1 and whole.value > 0:
            return Scanned(whole.value + part.value, part.end)
    return whole


def _fraction(words: Words, at: int) -> Scanned | None:
    """Read "3/4", "half" or "two thirds", unless the words may count coins or ordinals."""
    word, name, after = words[at : at + 3]
    value = Fraction(1, 2) if word == "half" else read_fraction(word)
    if value is not None and value >= 0:
        return Scanned(value, at + 1)
    top, part = 1 if word in _ARTICLES else BELOW_TWENTY.get(word), name.removesuffix("s")
    if top is None or part not in DENOMINATORS:
        return None
    counts_ordinals = top >= DENOMINATORS[part] and part == name  # "six third prizes"
    if counts_ordinals or after.startswith("grade"):
        return None
    # "three quarters" may be coins, and "a third" may be an ordinal: only "of" or "as" settles it.
    is_doubtful = part == "quarter" or (word in _ARTICLES and part != "half")
    is_settled = after in ("of", "as") or (after == "on" and part != "quarter")
    is_settled = is_settled or word in _ARTICLES and after in ("are", "were", "have")
    is_settled |= top == 1 and after in ("are", "were")  # one coin would be "is"
    if is_doubtful and at == 0 and not is_settled:
        return None
    return Scanned(Fraction(top, DENOMINATORS[part]), at + 2)
