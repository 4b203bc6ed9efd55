"""Lark's Earley parser on our grammars' rules, as an oracle for the chart parser."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from lark import Lark, LarkError, Token, Tree
from lark.lexer import Lexer

from core.engine.parse.chart import Constituent, Forest
from core.engine.parse.productions import START, Production


class Earley:
    """Stands in for a `Chart`, on tokens of the given kinds.

    Lark's lexer gives a token one type. So each kind of token is a Lark terminal, and each of our
    terminals is a rule over those.
    """

    def __init__(self, productions: Sequence[Production], kinds: Iterable[Collection[str]]) -> None:
        self.kinds = {kind: f"T{n}" for n, kind in enumerate(dict.fromkeys(kinds))}
        self.productions = _usable(productions, {t for kind in self.kinds for t in kind})
        symbols = sorted({symbol for p in self.productions for symbol in (p.name, *p.symbols)})
        names = {symbol: f"s{n}" for n, symbol in enumerate(symbols)}
        self.symbols = {name: symbol for symbol, name in names.items()}
        choices = defaultdict(list)
        for n, production in enumerate(self.productions):
            choices[production.name].append(
                f"{' '.join(map(names.get, production.symbols))} -> p{n}"
            )
        for symbol in set(symbols) - set(choices):
            choices[symbol] = [name for kind, name in self.kinds.items() if symbol in kind]
        source = "".join(f"{names[s]}: {' | '.join(choices[s])}\n" for s in symbols)
        source += f"%declare {' '.join(self.kinds.values())}\n"
        self.lark = Lark(source, start=names[START], lexer=_Kinds, ambiguity="explicit")

    def parse(self, tokens: Sequence[Collection[str]]) -> Forest:
        forest = _Trees()
        try:
            self._add(self.lark.parse(" ".join(map(self.kinds.get, tokens))), forest, {})
        except LarkError:
            return Forest()
        return forest

    def _add(self, tree: Tree, forest: Forest, seen: dict[int, Constituent]) -> Constituent:
        if id(tree) in seen:
            return seen[id(tree)]
        if tree.data in self.symbols:
            at = int(tree.children[0])
            return self.symbols[tree.data], at, at + 1
        children = tuple(self._add(child, forest, seen) for child in tree.children)
        found = children[0]
        if tree.data != "_ambig":
            production = self.productions[int(tree.data[1:])]
            found = (production.name, children[0][1], children[-1][2])
            ways = forest.constituents.setdefault(found, [])
            if (production, children) not in ways:
                ways.append((production, children))
        seen[id(tree)] = found
        return found


class _Trees(Forest):
    """A forest in which each way to build a constituent simply lists its children."""

    def children(self, item: tuple[Constituent, ...]) -> Iterator[tuple[Constituent, ...]]:
        yield item


class _Kinds(Lexer):
    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, text: str) -> Iterator[Token]:
        return (Token(name, str(at)) for at, name in enumerate(text.split()))


def _usable(productions: Sequence[Production], terminals: Collection[str]) -> list[Production]:
    """Drop the rules that need a word which no sentence has. They could only slow Lark down."""
    matched = set(terminals)
    while True:
        kept = [p for p in productions if matched.issuperset(p.symbols)]
        if matched.issuperset(p.name for p in kept):
            return kept
        matched.update(p.name for p in kept)
