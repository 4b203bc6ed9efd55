"""Parses a sentence, and returns the value of every parse."""

from collections.abc import Iterator
from typing import Any

from core.common.budget import Budget
from core.common.errors import Span
from core.engine.parse.diagnose import diagnose
from core.engine.parse.grammar import Grammar
from core.engine.parse.rules import START, Production
from core.engine.parse.tokens import Token


def parse_sentence(tokens: list[Token], grammar: Grammar, budget: Budget) -> list[tuple[Any, ...]]:
    """Return the records of each parse. Refuse a sentence that has none."""
    plan = grammar.plan(tokens)
    budget.spend(plan.cost)
    values = plan.meanings(tokens)
    if not values:
        raise diagnose(tokens, plan.reached, grammar)
    return [value if isinstance(value, tuple) else (value,) for value in values]


def rules_used(tokens: list[Token], grammar: Grammar) -> Iterator[tuple[int, Production, Span]]:
    """Walk a sentence's first parse, yielding each rule with its depth and the text it covers."""
    forest = grammar.chart.parse([token.terminals for token in tokens])
    stack = [(0, (START, 0, len(tokens)))]
    while stack:
        depth, (_, start, end) = entry = stack.pop()
        for production, item in forest.constituents.get(entry[1], ())[:1]:
            yield depth, production, Span(tokens[start].start, tokens[end - 1].end)
            stack.extend((depth + 1, child) for child in reversed(next(forest.children(item))))
