"""Parses each sentence, and returns every reading that survives grammar and types."""

from collections.abc import Iterator
from typing import NamedTuple

from core.engine.model.effort import Effort
from core.engine.model.statements import Statement
from core.engine.parse.diagnose import diagnose
from core.engine.parse.grammar import Grammar
from core.engine.parse.rules import START, Production
from core.engine.parse.tokens import Token, tokenize
from core.engine.parse.unfold import unfold
from core.model import limits
from core.model.errors import Code, MisreadingError, RefusalError, Span

_UNFOLDING_STEPS = 10  # for each token of each parse

Readings = list[tuple[Statement, ...]]


class Parsed(NamedTuple):
    sentences: list[Readings]
    labels: list[Span]  # tokens that hold digits or a number word, but are no amount: "mp3", "4th"
    numbers: list[Span]  # tokens that can only be numbers


def parse(text: str, grammar: Grammar, effort: Effort) -> Parsed:
    parsed, combinations = Parsed([], [], []), 1
    for tokens in tokenize(text, grammar.vocabulary):
        parsed.sentences.append(readings := parse_sentence(tokens, grammar, effort))
        combinations *= len(readings)
        for token in tokens:
            if "NUMBER" in token.values:
                if '"one"' not in token.values:
                    parsed.numbers.append(token.span)
            elif not token.text.isalpha() or token.text == "half":
                parsed.labels.append(token.span)
    if combinations > limits.PROBLEM_READINGS:
        message = f"the text has more than {limits.PROBLEM_READINGS} readings"
        raise RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))
    return parsed


def parse_sentence(tokens: list[Token], grammar: Grammar, effort: Effort) -> Readings:
    plan, readings, misreading = grammar.plan(tokens), Readings(), None
    values = plan.meanings(tokens)
    effort.spend(plan.cost + _UNFOLDING_STEPS * len(values) * len(tokens))
    for value in values:
        try:
            statements = unfold(value if isinstance(value, tuple) else (value,), grammar.lexicon)
        except MisreadingError as error:
            misreading = misreading or error.with_traceback(None)  # which would hold this frame
            continue
        if statements not in readings:
            readings.append(statements)
    if not readings:
        raise misreading or diagnose(tokens, plan.reached, grammar)
    return readings


def rules_used(tokens: list[Token], grammar: Grammar) -> Iterator[tuple[int, Production, Span]]:
    """Walk a sentence's first parse, yielding each rule with its depth and the text it covers."""
    forest = grammar.chart.parse([token.terminals for token in tokens])
    stack = [(0, (START, 0, len(tokens)))]
    while stack:
        depth, (_, start, end) = entry = stack.pop()
        for production, item in forest.constituents.get(entry[1], ())[:1]:
            yield depth, production, Span(tokens[start].start, tokens[end - 1].end)
            stack.extend((depth + 1, child) for child in reversed(next(forest.children(item))))
