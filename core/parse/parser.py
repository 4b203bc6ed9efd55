"""Parses each sentence, and returns every reading that survives grammar and types."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from core.model import limits
from core.model.errors import Code, MisreadingError, RefusalError, Span
from core.model.statements import Statement
from core.parse.chart import Constituent, Forest
from core.parse.diagnose import diagnose
from core.parse.grammar import Grammar
from core.parse.meaning import ClashError
from core.parse.rules import START, Production
from core.parse.tokens import Token, tokenize
from core.parse.unfold import unfold


@dataclass(frozen=True)
class Sentence:
    span: Span
    readings: tuple[tuple[Statement, ...], ...]
    labels: tuple[Span, ...]  # tokens that hold digits or a number word, but are no amount
    numbers: tuple[Span, ...]  # tokens that can only be numbers


def parse(text: str, grammar: Grammar) -> list[Sentence]:
    tokenized = tokenize(text, grammar.lexicon, grammar.rules.literals)
    return [parse_sentence(tokens, grammar) for tokens in tokenized]


def parse_sentence(tokens: list[Token], grammar: Grammar) -> Sentence:
    span = Span(tokens[0].span.start, tokens[-1].span.end)
    forest = grammar.chart.parse([token.values for token in tokens])
    whole = (START, 0, len(tokens))
    values = _Meanings(forest, tokens).of(whole) if whole in forest.constituents else []
    readings: list[tuple[Statement, ...]] = []
    misreading = None
    for value in values:
        try:
            statements = unfold(value if isinstance(value, tuple) else (value,), grammar.lexicon)
        except MisreadingError as error:
            misreading = misreading or error
            continue
        if statements not in readings:
            readings.append(statements)
    if not readings:
        raise misreading or diagnose(tokens, forest.reached, grammar)
    labels = tuple(t.span for t in tokens if t.is_label)
    numbers = tuple(t.span for t in tokens if "NUMBER" in t.values and '"one"' not in t.values)
    return Sentence(span, tuple(readings), labels, numbers)


def rules_used(tokens: list[Token], grammar: Grammar) -> Iterator[tuple[int, Production, Span]]:
    """Walk a sentence's first parse, yielding each rule with its depth and the text it covers."""
    forest = grammar.chart.parse([token.values for token in tokens])
    stack = [(0, (START, 0, len(tokens)))]
    while stack:
        depth, (_, start, end) = entry = stack.pop()
        for production, item in forest.constituents.get(entry[1], ())[:1]:
            yield depth, production, Span(tokens[start].span.start, tokens[end - 1].span.end)
            stack.extend((depth + 1, child) for child in reversed(next(forest.children(item))))


class _Meanings:
    """The values of a forest's constituents, each worked out once."""

    def __init__(self, forest: Forest, tokens: list[Token]) -> None:
        self.forest = forest
        self.tokens = tokens
        self.known: dict[Constituent, list[Any]] = {}

    def of(self, constituent: Constituent) -> list[Any]:
        if constituent in self.known:
            return self.known[constituent]
        symbol, start, end = constituent
        if constituent not in self.forest.constituents:
            return list(self.tokens[start].values[symbol])
        span = Span(self.tokens[start].span.start, self.tokens[end - 1].span.end)
        self.known[constituent] = []  # a rule that leads back to itself adds nothing
        found: list[Any] = []
        for production, item in self.forest.constituents[constituent]:
            names = [name for name in production.parts if name]
            for children in self.forest.children(item):
                parts = zip(children, production.parts, strict=True)
                for values in product(*(self.of(child) for child, name in parts if name)):
                    found += _apply(production, dict(zip(names, values, strict=True)), span)
                if len(found) > limits.PHRASE_READINGS:
                    message = f"these words have more than {limits.PHRASE_READINGS} readings"
                    raise RefusalError(Code.TOO_LARGE, message, span)
        self.known[constituent] = found
        return found


def _apply(production: Production, values: dict[str, Any], span: Span) -> list[Any]:
    try:
        return [production.meaning(values, span)]
    except ClashError:
        return []
    except (KeyError, TypeError):
        raise production.line.error("the meaning gives a field to a part that lacks it") from None
