"""Parses a question in each of the five languages, by the pages under `grammar/chain/`."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from core.common import limits
from core.common.data import data_folder
from core.common.errors import Code, RefusalError, Span, ambiguous
from core.common.numerals import read_decimal, read_fraction, read_spelled
from core.engine.lexicon.pages import Block, read_blocks
from core.engine.parse.chart import Chart, Constituent, Forest
from core.engine.parse.productions import START, is_literal, literal, read_productions
from core.engine.verifier.chain_numbers import value_in

_DECIMAL_MARKS = {"en": ".", "es": ",", "fr": ",", "de": ",", "it": ","}
LANGUAGES = tuple(_DECIMAL_MARKS)

_PIECE = re.compile(
    r"""
    (?P<digits> (?: (?<!\w) [-−] )? [0-9]+ (?: [.,/] [0-9]+ )* )    # -2,5 or 3/4
    | (?P<word> [^\W\d_]+ ['’]? ) (?: - (?=[^\W\d_]) )?             # each word of "qu'obtiens-tu"
    | \S
    """,
    re.VERBOSE,
)
_OVER_ZERO = re.compile(r"-? [0-9]+ / 0+  # 3/0", re.VERBOSE)
_MOST_NUMBER_WORDS = 12  # the words that are tried as one number, which keeps the search short


class Piece(NamedTuple):
    """A word, a run of digits or a mark, which is the same in every language."""

    text: str  # in lower case
    span: Span
    kind: str | None  # the group of `_PIECE` that matched it


class Token(NamedTuple):
    """A piece, or the several that spell one number, as one language reads it."""

    terminals: tuple[str, ...]  # "un" is both an article and a number; the grammar decides
    span: Span
    value: Fraction | None = None


class Node(NamedTuple):
    """A node of a parse tree. Its meaning is one of those that `common.md` lists."""

    meaning: str
    parts: tuple["Node", ...]
    span: Span
    value: Fraction | None = None  # of a number


def parse(text: str) -> dict[str, Node]:
    """Return the parse in each language that has one, or else refuse as the nearest one does."""
    if len(text) > limits.CHAIN_QUESTION_CHARACTERS:
        message = f"the question has more than {limits.CHAIN_QUESTION_CHARACTERS} characters"
        raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))
    pieces = pieces_of(text)
    words = {literal(piece.text) for piece in pieces}
    known = {language: len(words & _chart(language).symbols) for language in LANGUAGES}
    parses, refusals = {}, []
    for language in sorted(LANGUAGES, key=lambda language: -known[language]):
        try:
            parses[language] = _parse(text, pieces, language)
        except RefusalError as error:
            refusals.append(error)
    if not parses:
        raise refusals[0]
    return parses


def grammar_digest() -> str:
    """Return a hash of the rules of every language."""
    rules = [line.text for code in LANGUAGES for block in _blocks(code) for line in block.lines]
    return hashlib.sha256("\n".join(rules).encode()).hexdigest()


def _parse(text: str, pieces: Sequence[Piece], language: str) -> Node:
    """Return a question's one parse in a language, or raise RefusalError."""
    chart = _chart(language)
    tokens = []
    for token in tokens_of(pieces, language):
        if token.value is None and token.terminals[0] not in chart.symbols:
            message = f"{token.span.of(text)!r} is not a word of the chain grammar {language!r}"
            raise RefusalError(Code.UNKNOWN_WORD, message, token.span)
        tokens.append(token)
    forest = chart.parse([token.terminals for token in tokens])
    if (START, 0, len(tokens)) in forest.constituents:
        return _nodes(forest, (START, 0, len(tokens)), tokens)[0]
    if forest.reached == len(tokens):
        raise RefusalError(Code.OUT_OF_GRAMMAR, "the question ends too soon", Span(0, len(text)))
    span = tokens[forest.reached].span
    raise RefusalError(Code.OUT_OF_GRAMMAR, f"{span.of(text)!r} is not expected here", span)


def _nodes(forest: Forest, found: Constituent, tokens: Sequence[Token]) -> tuple[Node, ...]:
    """Return what a constituent adds to its parent. A literal word adds nothing."""
    symbol, start, end = found
    if found not in forest.constituents:
        token = tokens[start]
        return () if is_literal(symbol) else (Node(symbol, (), token.span, token.value),)
    span = Span(tokens[start].span.start, tokens[end - 1].span.end)
    (production, item), *rivals = forest.constituents[found]
    splits = iter(forest.children(item))
    children = next(splits)
    if rivals or next(splits, None) is not None:
        raise ambiguous("these words can be read in two ways", span)
    parts: tuple[Node, ...] = ()
    for child in children:  # through a generator, this would recurse on a thread's own stack
        parts += _nodes(forest, child, tokens)
    if symbol.startswith("_"):
        return parts
    if (meaning := production.meaning((), span) or symbol) == "number":
        return (Node(meaning, (), span, parts[0].value),)
    return (Node(meaning, parts, span),)


def _blocks(language: str) -> list[Block]:
    pages = [data_folder("grammar") / "chain" / f"{name}.md" for name in ("common", language)]
    return [block for page in pages for block in read_blocks(page.read_text("utf-8"), str(page))]


@cache
def _chart(language: str) -> Chart:
    return Chart(read_productions(_blocks(language)))


def pieces_of(text: str) -> list[Piece]:
    """Cut a question into pieces."""
    found = ((match, match.lastgroup) for match in _PIECE.finditer(text))
    return [
        Piece(match[kind or 0].lower().replace("’", "'"), Span(*match.span(kind or 0)), kind)
        for match, kind in found
    ]


def tokens_of(pieces: Sequence[Piece], language: str) -> Iterator[Token]:
    """Yield the tokens of some pieces, with numbers read as a language writes them."""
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
    """Read a number in digits. Refuse a thousands separator, which is a decimal mark elsewhere."""
    digits, mark = piece.text.replace("−", "-"), _DECIMAL_MARKS[language]
    if (value := read_fraction(digits)) is not None:
        return Token(("RATIO",), piece.span, value)
    if (value := read_decimal(digits, mark, separators="")) is not None:
        return Token(("NUMERAL",), piece.span, value)
    if _OVER_ZERO.fullmatch(digits):
        raise RefusalError(Code.IMPOSSIBLE, "this divides by zero", piece.span)
    message = f"write {piece.text!r} with {mark!r} as its decimal mark, and no other separator"
    raise ambiguous(message, piece.span)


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
    """Read a number in words, unless the verifier could not, as with "o" or "fourty"."""
    value = read_spelled(words, language)
    return None if value is None or value_in(language, words) is None else value
