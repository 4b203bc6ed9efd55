"""Lark's own parsers on our grammars' rules, to be timed beside the engine."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from lark import Lark, Token, Tree
from lark.exceptions import LarkError
from lark.lexer import Lexer

from core.parse.chart import Constituent, Forest
from core.parse.grammar import Grammar
from core.parse.rules import START, Production
from core.parse.tokens import tokenize

Kind = frozenset[str]  # the terminals that a token can be

_OPEN_CLASSES = {"NAME": r"(?!How|Each)[A-Z][a-z]+", "PLAIN_NUMBER": r"[0-9]+(\.[0-9]+)?"}


def lalr(grammar: Grammar, problems: Sequence[str]) -> Lark:
    """An LALR parser for the sentences of these problems. It knows only the words in them."""
    productions = grammar.rules.productions
    words = defaultdict(set)
    for problem in problems:
        for tokens in tokenize(problem, grammar.vocabulary):
            for token in tokens:
                for terminal in token.values:
                    words[terminal].add(token.text.lower())
    rules = defaultdict(list)
    for production in usable(productions, words):
        symbols = (f"{s}i" if s.startswith('"') else s for s in production.symbols)
        rules[production.name].append(" ".join(symbols))
    source = [f"{name}: {' | '.join(choices)}" for name, choices in rules.items()]
    for terminal in sorted(words.keys() & {s for p in productions for s in p.symbols if s.isupper()}):
        spellings = "|".join(map(re.escape, sorted(words[terminal] - grammar.rules.literals)))
        pattern = _OPEN_CLASSES.get(terminal)
        source.append(f"{terminal}: /{pattern}/" if pattern else rf"{terminal}.2: /({spellings})\b/i")
    return Lark("\n".join([*source, "%ignore /[ .?]/"]), start=START, parser="lalr")


def usable(productions: Sequence[Production], terminals: Collection[str]) -> list[Production]:
    """Drop the rules that need a word which no sentence has. They could only slow Lark down."""
    matched = set(terminals)
    while True:
        kept = [p for p in productions if matched.issuperset(p.symbols)]
        if matched.issuperset(p.name for p in kept):
            return kept
        matched.update(p.name for p in kept)
