"""The chart parser, against Lark's Earley parser on the same rules."""

import random
from functools import cache
from math import prod

import pytest

from core.engine.examples import examples
from core.engine.lexicon.pages import read_blocks
from core.engine.loader import load_grammar
from core.engine.parse.chart import Chart
from core.engine.parse.productions import START, read_productions
from core.engine.parse.tokens import tokenize
from tests.engine.parse.earley import Earley


def parse_count(parser, tokens):
    forest = parser.parse(tokens)

    @cache
    def count(constituent):
        if constituent not in forest.constituents:
            return 1
        ways = forest.constituents[constituent]
        return sum(prod(map(count, parts)) for _, item in ways for parts in forest.children(item))

    whole = (START, 0, len(tokens))
    return count(whole) if whole in forest.constituents else 0


def mutated(tokens, pool, rng):
    at = rng.randrange(len(tokens))
    middle = rng.choice([[], [tokens[at]] * 2, [rng.choice(rng.choice(pool))]])
    return (*tokens[:at], *middle, *tokens[at + 1 :]) or tokens


@pytest.mark.parametrize(("name", "size", "longest"), [("v1", 40, 20), ("english", 12, 8)])
def test_as_many_parses_as_earley(name, size, longest):
    grammar, rng = load_grammar(name), random.Random(0)
    sentences = {
        tuple(frozenset(token.values) for token in tokens): None
        for example in examples(grammar)
        if example.expected != "ambiguous"  # which the tokenizer may refuse
        for tokens in tokenize(example.text, grammar.vocabulary)
    }
    # Earley is slow on a large grammar, and slower with every word.
    sample = rng.sample([s for s in sentences if len(s) <= longest], size)
    sample += [mutated(tokens, list(sentences), rng) for tokens in sample]
    earley = Earley(grammar.productions, (token for tokens in sample for token in tokens))
    expected = [parse_count(earley, tokens) for tokens in sample]
    assert [parse_count(grammar.chart, tokens) for tokens in sample] == expected
    assert size / 2 < sum(map(bool, expected)) < len(sample)


@pytest.mark.parametrize(("length", "catalan"), [(0, 0), (1, 1), (3, 2), (6, 42), (12, 58786)])
def test_every_bracketing_is_found(length, catalan):
    page = "```lark\nsentence: sentence sentence | WORD\n```"
    chart = Chart(read_productions(list(read_blocks(page, "page"))))
    assert parse_count(chart, [{"WORD"}] * length) == catalan
