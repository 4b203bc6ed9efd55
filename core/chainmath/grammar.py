"""Parses a question with the pages under `grammar/chain/`, on the chart parser."""

import hashlib
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from core.chainmath.tokens import LANGUAGES, Piece, Token, pieces_of, tokens_of
from core.common import limits
from core.common.data import data_folder
from core.common.errors import Code, RefusalError, Span, ambiguous
from core.engine.lexicon.pages import Block, read_blocks
from core.engine.parse.chart import Chart, Constituent, Forest
from core.engine.parse.productions import START, is_literal, literal, read_productions


class Phrase(NamedTuple):
    """A node of a parse. Its meaning is the name or alias of its rule, alike in every language."""

    meaning: str
    parts: tuple["Phrase", ...]
    span: Span
    value: Fraction | None = None  # of a number


def parse(text: str) -> dict[str, Phrase]:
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


def _parse(text: str, pieces: Sequence[Piece], language: str) -> Phrase:
    chart = _chart(language)
    tokens = []
    for token in tokens_of(pieces, language):
        if token.value is None and token.terminals[0] not in chart.symbols:
            message = f"{token.span.of(text)!r} is not a word of the chain grammar {language!r}"
            raise RefusalError(Code.UNKNOWN_WORD, message, token.span)
        tokens.append(token)
    forest = chart.parse([token.terminals for token in tokens])
    if (START, 0, len(tokens)) in forest.constituents:
        return _phrases(forest, (START, 0, len(tokens)), tokens)[0]
    if forest.reached == len(tokens):
        raise RefusalError(Code.OUT_OF_GRAMMAR, "the question ends too soon", Span(0, len(text)))
    span = tokens[forest.reached].span
    raise RefusalError(Code.OUT_OF_GRAMMAR, f"{span.of(text)!r} is not expected here", span)


def _phrases(forest: Forest, found: Constituent, tokens: Sequence[Token]) -> tuple[Phrase, ...]:
    """Return what a constituent adds to its parent. A literal word adds nothing."""
    symbol, start, end = found
    if found not in forest.constituents:
        token = tokens[start]
        return () if is_literal(symbol) else (Phrase(symbol, (), token.span, token.value),)
    span = Span(tokens[start].span.start, tokens[end - 1].span.end)
    (production, item), *rivals = forest.constituents[found]
    splits = forest.children(item)
    children = next(splits)
    if rivals or next(splits, None) is not None:
        raise ambiguous("these words can be read in two ways", span)
    parts: tuple[Phrase, ...] = ()
    for child in children:  # through a generator, this would recurse on a thread's own stack
        parts += _phrases(forest, child, tokens)
    meaning = production.meaning((), span) or symbol
    return parts if symbol.startswith("_") else (_phrase(meaning, parts, span),)


def _phrase(meaning: str, parts: tuple[Phrase, ...], span: Span) -> Phrase:
    if meaning == "number":
        return Phrase(meaning, (), span, parts[0].value)
    return Phrase(meaning, parts, span)


def _blocks(language: str) -> list[Block]:
    pages = [data_folder("grammar") / "chain" / f"{name}.md" for name in ("common", language)]
    return [block for page in pages for block in read_blocks(page.read_text("utf-8"), str(page))]


@cache
def _chart(language: str) -> Chart:
    return Chart(read_productions(_blocks(language)))
