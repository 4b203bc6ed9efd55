"""Parses a sentence: returns the meaning of every parse, or says why there is none."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import product
from typing import Any

from core.common import limits
from core.common.budget import Budget
from core.common.closure import reachable
from core.common.errors import Code, RefusalError, Span, ambiguous
from core.engine.parse.chart import Chart, Constituent, Forest
from core.engine.parse.grammar import Grammar
from core.engine.parse.meaning import ClashError
from core.engine.parse.productions import Production
from core.engine.parse.tokens import DOUBTFUL_SEPARATOR, LISTED_NUMBER, Token

Preference = Callable[[str, Sequence[Any]], Sequence[Any]]

_BEFORE_A_UNIT = frozenset({"many", "much", "each", "more", "fewer"})
_SHORTLIST = 6  # the examples that are compared in full, since that is slow


def parse_sentence(tokens: list[Token], grammar: Grammar, budget: Budget) -> list[tuple[Any, ...]]:
    """Return the records that each parse builds. Raise RefusalError if there is no parse."""
    parses, reached = meanings(tokens, grammar.chart, budget)
    if not parses:
        raise _why_unparsed(tokens, reached, grammar)
    return parses


def meanings(
    tokens: list[Token], chart: Chart, budget: Budget, prefer: Preference | None = None
) -> tuple[list[tuple[Any, ...]], int]:
    """Return the records that each parse builds, and how many tokens some rule could take.

    `prefer` picks among the meanings of each stretch, given the name of its rule.
    """
    forest = chart.parse([token.terminals for token in tokens])
    budget.spend(2 * forest.steps + 3 * len(tokens) ** 2)
    whole, evaluator = (chart.start, 0, len(tokens)), _Evaluator(forest, tokens, budget, prefer)
    values = evaluator.values(whole) if whole in forest.constituents else ()
    return [value if isinstance(value, tuple) else (value,) for value in values], forest.reached


def is_sentence(tokens: list[Token], chart: Chart, budget: Budget) -> bool:
    """Say whether some rule takes all the tokens. This costs far less than their meanings."""
    forest = chart.parse([token.terminals for token in tokens])
    budget.spend(2 * forest.steps)
    return (chart.start, 0, len(tokens)) in forest.constituents


def rules_used(tokens: list[Token], grammar: Grammar) -> Iterator[tuple[int, Production, Span]]:
    """Walk a sentence's first parse, yielding each rule with its depth and the text it covers."""
    forest = grammar.chart.parse([token.terminals for token in tokens])
    stack = [(0, (grammar.chart.start, 0, len(tokens)))]
    while stack:
        depth, constituent = stack.pop()
        _, start, end = constituent
        for production, item in forest.constituents.get(constituent, ())[:1]:
            yield depth, production, Span(tokens[start].start, tokens[end - 1].end)
            stack.extend((depth + 1, child) for child in reversed(forest.children(item)[0]))


def rival_rules(tokens: list[Token], grammar: Grammar) -> Iterator[tuple[Span, list[Production]]]:
    """Yield each stretch of a sentence that several rules can read, with those rules."""
    forest = grammar.chart.parse([token.terminals for token in tokens])

    def parts(constituent: Constituent) -> Iterator[Constituent]:
        for _, item in forest.constituents.get(constituent, ()):
            yield from (child for children in forest.children(item) for child in children)

    for found in sorted(
        reachable([(grammar.chart.start, 0, len(tokens))], parts), key=lambda c: (c[1], -c[2], c)
    ):
        rivals = [production for production, _ in forest.constituents.get(found, ())]
        if len(rivals) > 1:
            yield Span(tokens[found[1]].start, tokens[found[2] - 1].end), rivals


class _Evaluator:
    """Works out the meanings in a parse forest from the bottom up, once for each constituent."""

    def __init__(
        self, forest: Forest, tokens: Sequence[Token], budget: Budget, prefer: Preference | None
    ) -> None:
        self.prefer = prefer
        self.forest, self.tokens, self.budget = forest, tokens, budget
        self.known: dict[Constituent, Sequence[Any]] = {}

    def values(self, constituent: Constituent) -> Sequence[Any]:
        """Return a constituent's value in each of its parses in which no two parts clash."""
        symbol, start, end = constituent
        forest, known, tokens = self.forest, self.known, self.tokens
        if (built := forest.constituents.get(constituent)) is None:
            return tokens[start].values[symbol]
        if (found := known.get(constituent)) is not None:
            return found
        known[constituent] = ()  # a rule that leads back to itself adds nothing
        ways = []
        for production, item in built:
            for children in forest.children(item):
                parts = []
                for position in production.parts:  # a comprehension would double the recursion
                    parts.append(self.values(children[position]))
                ways.append((production, parts))
        if len(ways) == len(parts) == 1 and production.notation is None:
            found = parts[0]
        else:
            self.budget.spend(2 * len(ways))
            found = _meanings(ways, Span(tokens[start].start, tokens[end - 1].end))
        if self.prefer:
            found = self.prefer(symbol, found)
        known[constituent] = found
        return found


def _meanings(ways: list[tuple[Production, list[Sequence[Any]]]], span: Span) -> list[Any]:
    """Apply each production to every combination of the values of its parts."""
    found = []
    for production, parts in ways:
        meaning = production.meaning
        for values in product(*parts):
            try:
                found.append(meaning(values, span))
            except ClashError:
                continue
            except (KeyError, TypeError):
                message = "the meaning gives a field to a part that lacks it"
                raise production.line.error(message) from None
            if len(found) > limits.PHRASE_READINGS:
                message = f"these words have more than {limits.PHRASE_READINGS} readings"
                raise RefusalError(Code.TOO_LARGE, message, span)
    return found


def _why_unparsed(tokens: list[Token], reached: int, grammar: Grammar) -> RefusalError:
    """Blame the first unknown word, or else the token after the `reached` that some rule took."""
    for position, token in enumerate(tokens):
        is_stray = position == reached and token.values.keys() <= {"LETTER"}
        is_known = token.values and not is_stray or token.text.lower() in grammar.lexicon.reserved
        if token.text[0].isalpha() and not is_known:
            return _unknown_word(tokens, position, grammar)
    for position, token in enumerate(tokens):
        if LISTED_NUMBER in token.values and abs(position - reached) <= 1:
            return ambiguous(DOUBTFUL_SEPARATOR, Span(tokens[position - 2].start, token.end))
    if reached < len(tokens):
        span, message = tokens[reached].span, f"no rule allows {tokens[reached].text!r} here"
    else:
        span = Span(tokens[0].start, tokens[-1].end)
        message = "no rule reads this as a whole sentence"
    return RefusalError(Code.OUT_OF_GRAMMAR, message, span, _nearest_template(tokens, grammar))


def _unknown_word(tokens: list[Token], position: int, grammar: Grammar) -> RefusalError:
    """Refuse a word, and suggest a listed one that is spelled much like it."""
    token, before = tokens[position], tokens[position - 1]
    is_counted = position and ("NUMBER" in before.values or before.text.lower() in _BEFORE_A_UNIT)
    usable = {"NOUNS"} if is_counted else grammar.chart.symbols - {"NOUN", "NOUNS", "MODIFIER"}
    initial = token.text[0].lower()  # comparing only words that start alike keeps a refusal quick
    choices = [
        word
        for word, entries in grammar.lexicon.listed.items()
        if word[0] == initial and any(terminal in usable for terminal, _ in entries)
    ]
    close = get_close_matches(token.text.lower(), choices, n=1, cutoff=0.7)
    hint = f"Did you mean {close[0]!r}?" if close else ""
    if is_counted and not grammar.lexicon.is_open:
        message = f"{token.text!r} is not a unit or a count noun of the grammar {grammar.name}"
        hint = hint or "A unit is a measure such as 'feet', or a listed noun such as 'apples'."
        return RefusalError(Code.UNKNOWN_UNIT, message, token.span, hint)
    message = f"{token.text!r} is not a word of the grammar {grammar.name}"
    hint = hint or _nearest_template(tokens, grammar)
    return RefusalError(Code.UNKNOWN_WORD, message, token.span, hint)


def _nearest_template(tokens: list[Token], grammar: Grammar) -> str:
    """Return a hint that quotes the grammar's example which is most like a sentence."""
    words = [token.text.lower() for token in tokens]
    if not (templates := grammar.templates):
        return ""
    shared = [0] * len(templates)
    for word in set(words):
        for number in grammar.templates_with.get(word, ()):
            shared[number] -= 1
    close = sorted(range(len(templates)), key=shared.__getitem__)[:_SHORTLIST]
    nearest = max(close, key=lambda n: SequenceMatcher(None, words, templates[n].words).ratio())
    heading, text, _ = templates[nearest]
    return f"The nearest template is {heading!r}, as in: {text}"
