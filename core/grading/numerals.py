"""Reads numbers that are written in words, such as "negative four point five million"."""

import re
from collections.abc import Sequence
from fractions import Fraction

from core.grading.vocabulary import load_vocabulary

_BEFORE_ONE = re.compile(r"is|are|be|was|equals|has|have|gets?|only|exactly|just|:|")
_AFTER_ONE = re.compile(r"[ -](?:of|way|more)\b| \w+ (?!left|in |per |each)\w")


def is_number_word(word: str, before: str, after: str) -> bool:
    """Whether a word in prose is part of a number. The "one" of "a hard one" is not."""
    numerals = load_vocabulary().numerals
    first, _, second = word.partition("-")
    next_word = "".join(re.findall(r"^ ([a-z]+)", after))
    last = before.rpartition("-")[2]
    follows_number = last in numerals.whole or last in load_vocabulary().magnitudes
    if word == "one" and not follows_number and before not in ("and", "point", *numerals.signs):
        is_counted = bool(before or not next_word) and _BEFORE_ONE.fullmatch(before)
        return _is_part(next_word) or bool(is_counted and not _AFTER_ONE.match(after))
    if first in numerals.whole:
        return not second or second in numerals.whole or _is_part(second)
    if word == "point" or word in numerals.signs:
        is_placed = follows_number if word == "point" else not follows_number
        return is_placed and next_word in numerals.whole
    return _is_part(word) and (follows_number or (before == "a" and word == "half"))


def _is_part(word: str) -> bool:
    vocabulary = load_vocabulary()
    return word in vocabulary.magnitudes or _denominator(word) > 0


def read_words(words: Sequence[str]) -> tuple[Fraction, int] | None:
    """Return the longest number that these lower-case words start with, and its length in words."""
    words = [*words[:60], "", "", ""]
    is_negative = words[0] in load_vocabulary().numerals.signs
    found = _unsigned(words, is_negative)
    return found and (-found[0] if is_negative else found[0], found[1])


def _unsigned(words: list[str], at: int) -> tuple[Fraction, int] | None:
    vocabulary = load_vocabulary()
    found = _fraction(words, at) or _whole(words, at)
    if words[at] == "point" and words[at + 1] in vocabulary.numerals.whole:
        found = Fraction(0), at
    if found is None:
        return None
    value, at = found
    if words[at] == "point" and value.denominator == 1:
        place = Fraction(1)
        while vocabulary.numerals.whole.get(words[at + 1], 10) < 10:
            place, at = place / 10, at + 1
            value += place * vocabulary.numerals.whole[words[at]]
        at += place < 1
        if place == 1 and (hundredths := _below_hundred(words, at + 1))[0]:  # three point fourteen
            value, at = value + Fraction(hundredths[0], 100), hundredths[1]
    elif words[at] == "and" and (part := _fraction(words, at + 1)):
        value, at = value + part[0], part[1]
    after = at + (words[at - 1 : at + 1] == ["half", "a"])
    if words[after] in vocabulary.magnitudes:
        return value * vocabulary.magnitudes[words[after]], after + 1
    return value, at


def _fraction(words: list[str], at: int) -> tuple[Fraction, int] | None:
    if words[at] == "half":
        return Fraction(1, 2), at + 1
    top, end = (1, at + 1) if words[at] in ("a", "an") else _below_hundred(words, at)
    bottom = _denominator(words[end])
    # "three quarters" may be coins, and "a third" or "twenty third" an ordinal.
    is_doubtful = words[at] in ("a", "an") or words[end].startswith("quarter")
    if not (top and bottom) or (is_doubtful and at == 0 and bottom > 2):
        return None
    return (Fraction(top, bottom), end + 1) if (top == 1) != words[end].endswith("s") else None


def _denominator(word: str) -> int:
    return load_vocabulary().numerals.parts.get(word.replace("halves", "half").removesuffix("s"), 0)


def _whole(words: list[str], at: int) -> tuple[Fraction, int] | None:
    """Read groups below a thousand, each with a smaller magnitude than the one before."""
    magnitudes = load_vocabulary().magnitudes
    total, end, ceiling = 0, at, float("inf")
    while True:
        start = end + (end > at and words[end] in ("and", ","))
        group, after = _group(words, start)
        size = magnitudes.get(words[after], 1) if after > start else 0
        if not size or max(group, 1) * size >= ceiling or (end > at and _fraction(words, start)):
            return (Fraction(total), end) if end > at else None
        total, end, ceiling = total + group * size, after + (size > 1), size


def _group(words: list[str], at: int) -> tuple[int, int]:
    is_one = words[at] == "a" and words[at + 1] in load_vocabulary().magnitudes
    value, end = (1, at + 1) if is_one else _below_hundred(words, at)
    if end == at or words[end] != "hundred":
        return value, end
    rest, after = _below_hundred(words, end + 1 + (words[end + 1] == "and"))
    is_joined = rest and words[after] != "hundred"  # and not "one hundred and two hundred"
    return (value * 100 + rest, after) if is_joined else (value * 100, end + 1)


def _below_hundred(words: list[str], at: int) -> tuple[int, int]:
    whole = load_vocabulary().numerals.whole
    if words[at] not in whole:
        return 0, at
    value, ones = whole[words[at]], whole.get(words[at + 1], 0)
    return (value + ones, at + 2) if value >= 20 and 0 < ones < 10 else (value, at + 1)
