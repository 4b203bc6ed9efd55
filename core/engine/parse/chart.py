"""A packed chart parser over Lark's compiled rules.

It finds every parse, as Lark's Earley does (the tests compare the two), but much faster: rules
share their prefixes in a trie, and a rule starts only where it is expected and can go on.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from core.engine.parse.rules import START, Production

Constituent = tuple[str, int, int]  # a symbol, and the tokens from start to end that it covers

_KINDS_OF_TOKEN = 1_000


@dataclass(eq=False)
class Prefix:
    """A node of the trie: the rules that begin with the same symbols. Sets are bit masks."""

    next: dict[str, "Prefix"] = field(default_factory=dict)
    complete: list[Production] = field(default_factory=list)
    names: int = 0  # the rules below this node


Finish = tuple[Production, str, int]  # a rule that ends here, with its name and that name's bit
Await = tuple[str, Prefix, int, int]  # a next symbol, the node after it, its names, its corners
Moves = tuple[tuple[Finish, ...], tuple[Await, ...]]
Item = tuple[Prefix, int, int]


@dataclass
class Forest:
    """Every way in which each constituent, and each partly matched rule, was built."""

    constituents: dict[Constituent, list[tuple[Production, Item]]] = field(default_factory=dict)
    items: dict[Item, list[tuple[Item | None, Constituent]]] = field(default_factory=dict)
    reached: int = 0  # how many tokens some rule could account for

    def children(self, item: Item) -> Iterator[tuple[Constituent, ...]]:
        for earlier, last in self.items[item]:
            if earlier is None:
                yield (last,)
            else:
                for first in self.children(earlier):
                    yield (*first, last)


class _Outlook(dict[Prefix, Moves | None]):
    """What each node can do before one kind of token, worked out when it is first asked."""

    def __init__(self, chart: "Chart", terminals: Collection[str]) -> None:
        self.chart = chart
        self.mask = sum(chart.bits.get(terminal, 0) for terminal in terminals)

    def __missing__(self, node: Prefix) -> Moves | None:
        bits, follow, corners = self.chart.bits, self.chart.follow, self.chart.corners
        finishes = [(p, p.name, bits[p.name]) for p in node.complete if follow[p.name] & self.mask]
        awaits = [
            (symbol, after, after.names, corners[symbol])
            for symbol, after in node.next.items()
            if corners[symbol] & self.mask
        ]
        moves = self[node] = (tuple(finishes), tuple(awaits)) if finishes or awaits else None
        return moves


class Chart:
    """The tables for one grammar. An entry never changes once it is made, so threads share them."""

    END = "$"

    def __init__(self, productions: Sequence[Production]) -> None:
        symbols = sorted({s for p in productions for s in (p.name, *p.symbols)} | {self.END})
        self.bits = {symbol: 1 << position for position, symbol in enumerate(symbols)}
        self.corners = self._left_corners(productions)
        self.follow = self._follow(productions)
        self.root = Prefix()
        for production in productions:
            node = self.root
            for symbol in production.symbols:
                if symbol not in node.next:
                    node.next[symbol] = Prefix()
                node = node.next[symbol]
                node.names |= self.bits[production.name]
            node.complete.append(production)
        self._outlook = lru_cache(_KINDS_OF_TOKEN)(partial(_Outlook, self))

    def parse(self, tokens: Sequence[Collection[str]]) -> Forest:
        """Parse tokens, each given as the terminals that it can be."""
        forest = Forest()
        constituents, items = forest.constituents, forest.items
        bits, starts = self.bits, self.root.next
        outlooks = [self._outlook(tuple(token)) for token in (*tokens, [self.END])]
        expected = [self.corners[START]]
        waiting: list[dict[str, list[tuple[Prefix, Item | None, int]]]] = [{}]
        for end, token in enumerate(tokens, 1):
            if not expected[-1] & outlooks[end - 1].mask:
                break
            forest.reached = end
            outlook, predicted = outlooks[end], 0
            waits: dict[str, list[tuple[Prefix, Item | None, int]]] = defaultdict(list)
            agenda = [(t, end - 1, end) for t in token if bits.get(t, 0) & expected[-1]]
            while agenda:
                found = agenda.pop()
                symbol, middle, _ = found
                steps: Sequence[tuple[Prefix, Item | None, int]] = waiting[middle].get(symbol, ())
                fresh = starts.get(symbol)
                if fresh and outlook[fresh] and fresh.names & expected[middle]:
                    steps = (*steps, (fresh, None, middle))
                for node, earlier, start in steps:
                    if (moves := outlook[node]) is None:
                        continue
                    item = (node, start, end)
                    if item in items:
                        items[item].append((earlier, found))
                        continue
                    items[item] = [(earlier, found)]
                    wanted, (finishes, awaits) = expected[start], moves
                    for production, name, bit in finishes:
                        if bit & wanted:
                            made = (name, start, end)
                            if made in constituents:
                                constituents[made].append((production, item))
                            else:
                                constituents[made] = [(production, item)]
                                agenda.append(made)
                    for awaited, after, names, corners in awaits:
                        if names & wanted:
                            waits[awaited].append((after, item, start))
                            predicted |= corners
            waiting.append(waits)
            expected.append(predicted)
        return forest

    def _left_corners(self, productions: Sequence[Production]) -> dict[str, int]:
        """For each symbol, the symbols with which it can begin, itself included."""
        return _propagate(dict(self.bits), {(p.name, p.symbols[0]) for p in productions})

    def _follow(self, productions: Sequence[Production]) -> dict[str, int]:
        follow = dict.fromkeys(self.bits, 0) | {START: self.bits[self.END]}
        for production in productions:
            for symbol, after in zip(production.symbols, production.symbols[1:], strict=False):
                follow[symbol] |= self.corners[after]
        return _propagate(follow, {(p.symbols[-1], p.name) for p in productions})


def _propagate(masks: dict[str, int], links: set[tuple[str, str]]) -> dict[str, int]:
    """Let each link's first symbol take in its second's mask, until nothing changes."""
    changed = True
    while changed:
        changed = False
        for taker, giver in links:
            if masks[giver] & ~masks[taker]:
                masks[taker] |= masks[giver]
                changed = True
    return masks
