"""A left-corner chart parser with one token of lookahead, which builds a packed parse forest.

It finds every parse, as Lark's Earley parser does (the tests compare the two), but much faster.
Rules share their prefixes in a trie, and a rule starts only where it is expected and can go on.
Sets of symbols are bit masks.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from core.engine.parse.productions import START, Production

Constituent = tuple[str, int, int]  # a symbol, and the tokens from start to end that it covers

_KINDS_OF_TOKEN = 1_000  # whose lookahead tables are kept, so that memory is bounded


@dataclass(eq=False)
class Prefix:
    """A node of the trie: the rules that begin with the same symbols."""

    next: dict[str, "Prefix"] = field(default_factory=dict)
    complete: list[Production] = field(default_factory=list)
    names: int = 0  # the rules below this node


Finish = tuple[Production, str, int]  # a rule that ends here, with its name and that name's bit
Await = tuple[str, Prefix, int, int]  # a next symbol, the node after it, its names, its corners
Moves = tuple[tuple[Finish, ...], tuple[Await, ...]]
Item = tuple[Prefix, int, int]  # a partly matched rule, and the tokens that it covers
Waiting = tuple[Prefix, Item | None, int]  # the node after a symbol, the item before it, its start


@dataclass
class Forest:
    """Every way in which each constituent, and each partly matched rule, was built."""

    constituents: dict[Constituent, list[tuple[Production, Item]]] = field(default_factory=dict)
    items: dict[Item, list[tuple[Item | None, Constituent]]] = field(default_factory=dict)
    reached: int = 0  # how many tokens some rule could account for

    def children(self, item: Item) -> Iterator[tuple[Constituent, ...]]:
        """Yield each sequence of constituents that an item matched."""
        for earlier, last in self.items[item]:
            if earlier is None:
                yield (last,)
            else:
                for first in self.children(earlier):
                    yield (*first, last)


class _Lookahead(dict[Prefix, Moves | None]):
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
    """The parser of one grammar. No entry of its tables ever changes, so threads share it."""

    END = "$"

    def __init__(self, productions: Sequence[Production], start: str = START) -> None:
        self.start = start
        symbols = sorted({s for p in productions for s in (p.name, *p.symbols)} | {self.END})
        self.bits = {symbol: 1 << position for position, symbol in enumerate(symbols)}
        self.symbols = frozenset(symbols)
        # The symbols with which each symbol can begin, itself included.
        self.corners = _propagate(dict(self.bits), {(p.name, p.symbols[0]) for p in productions})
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
        self._lookahead = lru_cache(_KINDS_OF_TOKEN)(partial(_Lookahead, self))

    def parse(self, tokens: Sequence[Collection[str]]) -> Forest:
        """Parse tokens, each given as the terminals that it can be."""
        forest = Forest()
        constituents, items = forest.constituents, forest.items
        bits, starts = self.bits, self.root.next
        lookaheads = [self._lookahead(tuple(token)) for token in (*tokens, [self.END])]
        expected = [self.corners[self.start]]  # the symbols that may begin at each position
        waiting: list[dict[str, list[Waiting]]] = [{}]
        for end, token in enumerate(tokens, 1):
            if not expected[-1] & lookaheads[end - 1].mask:
                break
            forest.reached = end
            lookahead, predicted = lookaheads[end], 0
            waits: dict[str, list[Waiting]] = defaultdict(list)
            agenda = [(t, end - 1, end) for t in token if bits.get(t, 0) & expected[-1]]
            while agenda:
                found = agenda.pop()
                symbol, middle, _ = found
                steps: Sequence[Waiting] = waiting[middle].get(symbol, ())
                fresh = starts.get(symbol)
                if fresh and lookahead[fresh] and fresh.names & expected[middle]:
                    steps = (*steps, (fresh, None, middle))
                for node, earlier, start in steps:
                    if (moves := lookahead[node]) is None:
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

    def _follow(self, productions: Sequence[Production]) -> dict[str, int]:
        """Return, for each symbol, the symbols that can come just after it."""
        follow = dict.fromkeys(self.bits, 0) | {self.start: self.bits[self.END]}
        for production in productions:
            for symbol, after in zip(production.symbols, production.symbols[1:], strict=False):
                follow[symbol] |= self.corners[after]
        return _propagate(follow, {(p.symbols[-1], p.name) for p in productions})


def _propagate(masks: dict[str, int], links: set[tuple[str, str]]) -> dict[str, int]:
    """Add the mask of each link's second symbol to that of its first, until nothing changes."""
    changed = True
    while changed:
        changed = False
        for taker, giver in links:
            if masks[giver] & ~masks[taker]:
                masks[taker] |= masks[giver]
                changed = True
    return masks
