"""The chart parser, against Lark's Earley parser on the same rules."""

import random
from collections import defaultdict
from functools import cache
from math import prod

import pytest
from lark import Lark, Token, Tree
from lark.exceptions import ParseError, UnexpectedInput
from lark.lexer import Lexer

from core.examples import examples
from core.lexicon.pages import read_blocks
from core.parse.chart import Chart
from core.parse.grammar import load_grammar
from core.parse.rules import START, read_rules
from core.parse.tokens import tokenize


def chart_count(chart, tokens):
    forest = chart.parse(tokens)

    @cache
    def count(constituent):
        if constituent not in forest.constituents:
            return 1
        ways = forest.constituents[constituent]
        return sum(prod(map(count, parts)) for _, item in ways for parts in forest.children(item))

    whole = (START, 0, len(tokens))
    return count(whole) if whole in forest.constituents else 0


def usable(productions, sentences):
    """Drop the rules that need a word which no sentence has. They only slow Earley down."""
    matched = {terminal for tokens in sentences for token in tokens for terminal in token}
    while True:
        kept = [p for p in productions if matched.issuperset(p.symbols)]
        if matched.issuperset(p.name for p in kept):
            return kept
        matched.update(p.name for p in kept)


def earley_counter(productions, sentences):
    """Make each distinct token a Lark terminal, and each of our terminals a rule over those."""
    kinds = {kind: f"T{n}" for n, kind in enumerate(dict.fromkeys(t for s in sentences for t in s))}
    symbols = sorted({symbol for p in productions for symbol in (p.name, *p.symbols)})
    names = {symbol: f"s{n}" for n, symbol in enumerate(symbols)}
    choices = defaultdict(list)
    for production in productions:
        choices[production.name].append(" ".join(names[symbol] for symbol in production.symbols))
    for symbol in set(symbols) - set(choices):
        choices[symbol] = [name for kind, name in kinds.items() if symbol in kind]
    source = "".join(f"{names[s]}: {' | '.join(choices[s])}\n" for s in symbols)
    source += f"%declare {' '.join(kinds.values())}\n"

    class Tokens(Lexer):
        def __init__(self, _configuration):
            pass

        def lex(self, text):
            return (Token(name, str(at)) for at, name in enumerate(text.split()))

    earley = Lark(source, start=names[START], lexer=Tokens, ambiguity="explicit")

    def count(tree, known):
        if not isinstance(tree, Tree):
            return 1
        if id(tree) not in known:
            combine = sum if tree.data == "_ambig" else prod
            known[id(tree)] = combine(count(child, known) for child in tree.children)
        return known[id(tree)]

    def parses(tokens):
        try:
            return count(earley.parse(" ".join(kinds[token] for token in tokens)), {})
        except (ParseError, UnexpectedInput):
            return 0

    return parses


def mutated(tokens, pool, chance):
    at = chance.randrange(len(tokens))
    middle = chance.choice([[], [tokens[at]] * 2, [chance.choice(chance.choice(pool))]])
    return (*tokens[:at], *middle, *tokens[at + 1 :]) or tokens


@pytest.mark.parametrize(("name", "size", "longest"), [("v1", 40, 20), ("english", 12, 8)])
def test_as_many_parses_as_earley(name, size, longest):
    grammar, chance = load_grammar(name), random.Random(0)
    sentences = {
        tuple(frozenset(token.values) for token in tokens): None
        for example in examples(grammar)
        for tokens in tokenize(example.text, grammar.vocabulary)
    }
    # Earley is slow on a large grammar, and slower with every word.
    sample = chance.sample([s for s in sentences if len(s) <= longest], size)
    sample += [mutated(tokens, list(sentences), chance) for tokens in sample]
    earley_count = earley_counter(usable(grammar.rules.productions, sample), sample)
    expected = [earley_count(tokens) for tokens in sample]
    assert [chart_count(grammar.chart, tokens) for tokens in sample] == expected
    assert size / 2 < sum(map(bool, expected)) < len(sample)


@pytest.mark.parametrize(("length", "catalan"), [(0, 0), (1, 1), (3, 2), (6, 42), (12, 58786)])
def test_every_bracketing_is_found(length, catalan):
    page = "```lark\nsentence: sentence sentence | WORD\n```"
    chart = Chart(read_rules(list(read_blocks(page, "page"))).productions)
    assert chart_count(chart, [{"WORD"}] * length) == catalan
