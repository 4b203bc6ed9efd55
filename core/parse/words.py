"""Cuts text, as people paste it, into sentences of words. Offsets point into the original."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from core.lexicon import Lexicon
from core.model.errors import Span
from core.parse.numerals import DENOMINATORS, NUMBER_WORDS

# Each replacement keeps the length, and so every offset.
_PLAIN = str.maketrans("’‘ʼ`´“”–‑‐\u200b\ufeff\u00ad", "'''''\"\"---   ")
_LETTER = r"(?:[^\W\d_¼-¾⅐-⅞²³¹][\u0300-\u036f]*)"  # with any accents that are saved apart
_WORD = re.compile(
    rf"""
    (?<![\w'])(?P<quote>['"])(?!s\b)\s*{_LETTER}[\w\ !-]{{1,60}}?(?P=quote)(?!\w)  # a quoted title
    | [0-9]+(?:st|nd|rd|th)\b
    | (?:(?<![\w)])[-−])?(?:[0-9]+(?:[.,/⁄][0-9]+)*|(?<![\w.])\.[0-9]+)
    | (?:[A-Z]\.){{2,}}
    | {_LETTER}+?(?=n't\b) | n't\b
    | '(?:s|ll|ve|re|m|d)\b
    | {_LETTER}(?:{_LETTER}|[0-9]|[-'](?!(?:s|ll|ve|re|m|d)\b)(?={_LETTER}))*
    | \S
    """,
    re.VERBOSE,
)
_CONTRACTED = {"n't": "not", "'ll": "will", "'ve": "have", "'re": "are", "'m": "am"}
_BEFORE_NOT = {"ca": "can", "wo": "will"}
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "prof", "st", "mt", "jr"})
_STOPS = frozenset(".?!")


@dataclass(frozen=True)
class Word:
    text: str
    span: Span

    @property
    def lower(self) -> str:
        return self.text.lower()


def sentences(text: str, lexicon: Lexicon) -> list[list[Word]]:
    """Split at full stops, question marks and exclamation marks, which are dropped."""
    words = list(_words(text.translate(_PLAIN), lexicon))
    found: list[list[Word]] = [[]]
    for position, word in enumerate(words):
        following = words[position + 1].text if position + 1 < len(words) else "."
        if word.text not in _STOPS:
            if following == "not":
                word = Word(_BEFORE_NOT.get(word.lower, word.text), word.span)
            found[-1].append(word)
        elif found[-1] and not (
            word.text == "." and _abbreviates(found[-1][-1], following, lexicon)
        ):
            found.append([])
    return [sentence for sentence in found if sentence]


def _abbreviates(word: Word, following: str, lexicon: Lexicon) -> bool:
    short_unit = word.lower in lexicon.units.by_word and len(word.text) <= 3 and word.lower != "day"
    runs_on = following in (",", "?") or following in ("of", "and", "long", "wide", "ft")
    return word.lower in _TITLES or ((short_unit or word.lower == "sq") and runs_on)


def _words(text: str, lexicon: Lexicon) -> Iterator[Word]:
    for match in _WORD.finditer(text):
        spelling, start = match[0], match.start()
        parts = spelling.split("-")
        if (
            spelling == "-"
            and start
            and text[start - 1].isdigit()
            and text[start + 1 : start + 2].isalpha()
        ):
            continue  # "a 285-page book"
        if spelling == "'" and text[max(start - 4, 0) : start].rstrip(" ").endswith("s"):
            spelling = "'s"  # "the girls' books"
        runs_on = (
            text[max(start - 8, 0) : start].lower().rstrip().endswith("ty")
            and parts[-1].lower() not in NUMBER_WORDS
        )
        # "Twenty five-dollar bills" stays unread, or its number would run together as 25.
        if (
            len(parts) > 1
            and not runs_on
            and _is_numeric([part.lower() for part in parts], lexicon)
        ):
            for part in parts:
                yield Word(part, Span(start, start + len(part)))
                start += len(part) + 1
        else:
            yield Word(
                _CONTRACTED.get(spelling) or unicodedata.normalize("NFC", spelling),
                Span(*match.span()),
            )


def _is_numeric(parts: list[str], lexicon: Lexicon) -> bool:
    """Say whether a hyphenated word is a number ("forty-two") or a measure ("one-dollar")."""
    if "-".join(parts) in lexicon.units.by_word or not NUMBER_WORDS.issuperset(parts[:-1]):
        return False
    last = parts[-1]
    return (
        last in NUMBER_WORDS
        or last.removesuffix("s") in DENOMINATORS
        or last in lexicon.units.by_word
    )
