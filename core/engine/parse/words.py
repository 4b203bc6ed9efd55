"""Cuts text, as people paste it, into sentences of words. Offsets point into the original."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from core.common.errors import Span
from core.common.numerals import DENOMINATORS
from core.engine.lexicon import Lexicon
from core.engine.parse.numerals import NUMBER_WORDS

# Typographic marks, and their plain forms. Each keeps the length, and so every offset.
_PLAIN = str.maketrans("’‘ʼ`´“”–‑‐º\u200b\ufeff\u00ad", "'''''\"\"---°   ")
_LETTER = r"(?:[^\W\d_¼-¾⅐-⅞²³¹][\u0300-\u036f]*)"  # with any accents that are saved apart
_WORD = re.compile(
    rf"""
    (?=\S) (?:
    # Most words are simple, and need no respelling.
    (?P<simple> [A-Za-z]++(?=[\ ,?]) | [A-Za-z]{{2,}}+(?=\.) | [0-9]++(?=\ ) | [?,] | \.(?![0-9]) )
    # A title is in quotes, and does not end with a number as the rule "add 3" does.
    | (?<![\w'])(?P<quote>['"])(?!s\b)\s*{_LETTER}[\w\ !-]{{1,60}}?(?<!\d)(?P=quote)(?!\w)
    | [0-9]+(?:st|nd|rd|th)\b | [0-9]+/[0-9]+(?:rd|th)s?\b                      # 21st, 2/3rds
    | (?:(?<![\w)])[-−])?(?:[0-9]+(?:[.,/⁄][0-9]+)*|(?<![\w.])\.[0-9]+)      # -1,250.5
    | (?:(?<=[0-9])|(?<=[0-9]\ )|(?<=clock\ ))[aApP]\.[mM]\b                      # 4 p.m
    | [ds]\.[pf]\b\.?(?=\s*[a-z,)?]|\s*$) | _+                                  # d.p., a blank
    | (?:[A-Z]\.){{2,}}                                                          # P.E.
    | {_LETTER}+?(?=n't\b) | n't\b                                              # did, n't
    | '(?:s|ll|ve|re|m|d)\b                                                     # 'll
    | {_LETTER}(?:{_LETTER}|[0-9]|[-'](?!(?:s|ll|ve|re|m|d)\b)(?={_LETTER}))*  # T-shirt
    | \S )
    """,
    re.VERBOSE,
)
_CONTRACTED = {"n't": "not", "'ll": "will", "'ve": "have", "'re": "are", "'m": "am", "&": "and"}
_BEFORE_NOT = {"ca": "can", "wo": "will"}
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "prof", "st", "mt", "jr"})
_AFTER_A_UNIT = frozenset(  # the sentence goes on
    {",", "?", "of", "and", "long", "wide", "high", "tall", "deep", "by", "x", "×"}
)
_SHORTENED = frozenset({"inc", "co", "ltd", "ave", "vs"})
_ENDS_IN_A_NUMBER = re.compile(r"\d(st|nd|rd|th)?$")
_NEXT_SENTENCE = re.compile(r"\s+[A-Z]")
_STOPS = frozenset(".?!")


class Word(NamedTuple):
    """A word, number or mark, and where it stands in the text."""

    text: str
    lower: str
    start: int
    end: int
    is_hyphenated: bool = False  # to the number before it, as in "a 285-page book"

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def sentences(text: str, lexicon: Lexicon) -> list[list[Word]]:
    """Split at full stops, question marks and exclamation marks, which are dropped."""
    words = _words(text.translate(_PLAIN), lexicon)
    found, sentence, has_lines = [], list[Word](), "\n" in text
    for position, word in enumerate(words, 1):
        if sentence and has_lines and _starts_a_line(text, sentence[-1], word, lexicon):
            found.append(sentence)
            sentence = []
        if word.text == ")" and found and not sentence:
            found[-1].append(word)  # it closes a sentence in brackets
        elif word.text not in _STOPS or _is_a_factorial(word, text):
            if word.text == "not" and sentence and sentence[-1] is words[position - 2]:
                before = sentence[-1]
                sentence[-1] = _word(_BEFORE_NOT.get(before.lower, before.text), *before.span)
            sentence.append(word)
        elif sentence:
            following = words[position].text if position < len(words) else "."
            if not (word.text == "." and _abbreviates(sentence, following, lexicon)):
                found.append(sentence)
                sentence = []
    return [*found, sentence] if sentence else found


def _is_a_factorial(mark: Word, text: str) -> bool:
    """Say whether a "!" may be that of "5!". It is a stop only if another sentence follows."""
    is_attached = mark.text == "!" and text[mark.start - 1 : mark.start].isdigit()
    return is_attached and not _NEXT_SENTENCE.match(text, mark.end)


def _starts_a_line(text: str, last: Word, word: Word, lexicon: Lexicon) -> bool:
    """Say whether a line break ends a sentence that has no stop, and does not only wrap it."""
    breaks = text.count("\n", last.end, word.start)
    if not breaks or last.text in ",:;=" or not (word.text[0].isupper() or word.text == "_"):
        return False
    is_name = word.lower not in lexicon.reserved or word.text == "I"
    is_complete = not last.text.isalpha() or "NOUNS" in lexicon.terminals(last.lower)
    return breaks > 1 or is_complete or not is_name or word.lower in ("answer", "show", "round")


def _abbreviates(sentence: list[Word], following: str, lexicon: Lexicon) -> bool:
    """Say whether the full stop after some words marks an abbreviation, and ends no sentence."""
    word = sentence[-1]
    if word.lower in ("am", "pm") and word.end - word.start > len(word.text):  # "4 p.m."
        is_fronted = sentence[0].lower in ("at", "by") and len(sentence) <= 5
        is_day = lexicon.nouns.is_a(following.lower(), "day") and following.endswith("day")
        return following[0].islower() or following in ",?" or is_fronted or is_day
    if word.lower in _TITLES or word.lower in ("sq", "cu"):
        return True
    short_unit = word.lower in lexicon.units.by_word and len(word.text) <= 3 and word.lower != "day"
    if (short_unit or word.lower == "in") and following in _AFTER_A_UNIT:
        return True
    is_initial = len(word.text) == 1 and word.text.isupper()
    may_open = following in lexicon.reserved and "PREPOSITION" not in lexicon.terminals(following)
    goes_on = following.islower() and sentence[0].text[0].isupper() and not may_open
    return goes_on and (short_unit or is_initial or word.lower in _SHORTENED)


def _words(text: str, lexicon: Lexicon) -> list[Word]:
    words = list[Word]()
    for match in _word_or(tuple(lexicon.units.signs)).finditer(text):
        if match["simple"]:
            is_hyphenated = text[match.start() - 1 : match.start()] == "-" and words[-1].text != "-"
            words.append(Word(match[0], match[0].lower(), *match.span(), is_hyphenated))
        else:
            words += _respelled(text, match, lexicon)
    return words


@lru_cache
def _word_or(signs: tuple[str, ...]) -> re.Pattern[str]:
    """Return the pattern of a word, or of a currency's sign of several characters: "Fr.", "R$"."""
    long = [re.escape(s) for s in sorted(signs, key=len, reverse=True) if s[1:] or s.isalpha()]
    start = rf"(?<![^\W\d]) (?:{'|'.join(long)}) (?=[ ]?[0-9_]) | " if long else ""
    return re.compile(start + _WORD.pattern, re.VERBOSE)


def _word(spelling: str, start: int, end: int) -> Word:
    return Word(spelling, spelling.lower(), start, end)


def _respelled(text: str, match: re.Match[str], lexicon: Lexicon) -> Iterator[Word]:
    """Yield the words of a match, with its hyphens, apostrophes and accents in standard form."""
    spelling, start = match[0], match.start()
    before = text[max(start - 8, 0) : start]
    if (
        spelling == "-"
        and _ENDS_IN_A_NUMBER.search(before)
        and text[start + 1 : start + 2].isalpha()
    ):
        letter = text[start + 1 : start + 3].rstrip()
        if letter[1:].isalpha() or letter.lower() in lexicon.units.by_word:
            return  # "a 285-page book", but not "5-x"
    is_alone = before[-1:] == " " == text[start + 1 : start + 2] and text.count(" ' ") == 1
    if spelling == "'" and (is_alone or before[-4:].rstrip(" ").endswith("s")):
        spelling = "'s"  # "the girls' books", "Bo ' dad"
    if spelling[0] == "_" or spelling[:3].lower() in ("d.p", "s.f", "a.m", "p.m"):
        spelling = spelling[0] + spelling[2:3].strip("_")
    if "/" in spelling:
        spelling = spelling.rstrip("rdths")  # "2/3rds"
    parts = spelling.split("-")
    # "Twenty five-dollar bills" stays unread, or its number would run together as 25.
    runs_on = before.lower().rstrip().endswith("ty") and parts[-1].lower() not in NUMBER_WORDS
    if len(parts) > 1 and not runs_on and _is_numeric([part.lower() for part in parts], lexicon):
        for part in parts:
            yield _word(part, start, start + len(part))
            start += len(part) + 1
    else:
        spelling = _CONTRACTED.get(spelling) or unicodedata.normalize("NFC", spelling)
        yield _word(spelling, *match.span())


def _is_numeric(parts: list[str], lexicon: Lexicon) -> bool:
    """Say whether a hyphenated word is a number ("forty-two") or a measure ("one-dollar")."""
    if "-".join(parts) in lexicon.units.by_word or not NUMBER_WORDS.issuperset(parts[:-1]):
        return False
    last = parts[-1]
    return (
        last in NUMBER_WORDS
        or last.removesuffix("s") in DENOMINATORS
        or last in lexicon.units.by_word
        or last in lexicon.nouns.members("counted_in_a_compound")
    )
