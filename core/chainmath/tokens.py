"""Cuts a question into words, marks and numbers, as one language writes them."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from text_to_num import text2num

from core.common.errors import Code, RefusalError, Span, ambiguous
from core.engine.parse.productions import literal
from core.engine.verifier.chain_numbers import value_in

_DECIMAL_MARKS = {"en": ".", "es": ",", "fr": ",", "de": ",", "it": ","}
LANGUAGES = tuple(_DECIMAL_MARKS)

_PIECE = re.compile(
    r"""
    (?P<digits> (?: (?<!\w) [-−] )? [0-9]+ (?: [.,/] [0-9]+ )* )
    | (?P<word> [^\W\d_]+ ['’]? ) (?: - (?=[^\W\d_]) )?    # a hyphen only parts two words
    | \S
    """,
    re.VERBOSE,
)
_RATIO = re.compile(r"-?[0-9]+/[0-9]+")
_MOST_NUMBER_WORDS = 12


class Piece(NamedTuple):
    text: str  # in lower case
    span: Span
    kind: str | None  # "digits", "word", or None for a mark


class Token(NamedTuple):
    terminals: tuple[str, ...]  # "un" is both an article and a number; the grammar decides
    span: Span
    value: Fraction | None = None


def pieces_of(text: str) -> list[Piece]:
    return [
        Piece(
            match[match.lastgroup or 0].lower().replace("’", "'"),
            Span(*match.span(match.lastgroup or 0)),
            match.lastgroup,
        )
        for match in _PIECE.finditer(text)
    ]


def tokens_of(pieces: Sequence[Piece], language: str) -> Iterator[Token]:
    at = 0
    while at < len(pieces):
        piece = pieces[at]
        length, value = _spelled(pieces, at, language)
        if piece.kind == "digits":
            yield _written(piece, language)
        elif length:
            also = (literal(piece.text),) if length == 1 else ()
            span = Span(piece.span.start, pieces[at + length - 1].span.end)
            yield Token(("NUMERAL", *also), span, Fraction(value))
        else:
            yield Token((literal(piece.text),), piece.span)
        at += length or 1


def _written(piece: Piece, language: str) -> Token:
    digits, mark = piece.text.replace("−", "-"), _DECIMAL_MARKS[language]
    if _RATIO.fullmatch(digits):
        if not int(digits.partition("/")[2]):
            raise RefusalError(Code.IMPOSSIBLE, "this divides by zero", piece.span)
        return Token(("RATIO",), piece.span, Fraction(digits))
    if not digits.replace(mark, "", 1).removeprefix("-").isdecimal():
        message = f"write {piece.text!r} with {mark!r} as its decimal mark, and no other separator"
        raise ambiguous(message, piece.span)
    return Token(("NUMERAL",), piece.span, Fraction(digits.replace(mark, ".")))


def _spelled(pieces: Sequence[Piece], start: int, language: str) -> tuple[int, int]:
    """Return how many words from `start` spell the longest number, and its value."""
    length = value = 0
    words: list[str] = []
    for piece in pieces[start : start + _MOST_NUMBER_WORDS]:
        # One word may join two parts of a number, as "and" does, but none may begin it.
        if piece.kind != "word" or len(words) > (length + 1 if length else 0):
            break
        words.append(piece.text)
        if (found := _value_of(" ".join(words), language)) is not None:
            length, value = len(words), found
    return length, value


@lru_cache(maxsize=4_096)
def _value_of(words: str, language: str) -> int | None:
    """text2num also takes "o" and "fourty". What the verifier could not reread is no number."""
    try:
        value = text2num(words.replace("centott", "cento ott"), language)  # it misses this elision
    except ValueError:
        return None
    return None if value_in(language, words) is None else value
