"""A left-corner chart parser with one token of lookahead, which builds a packed parse forest.

It finds every parse, as Lark's Earley parser does (the tests compare the two), but much faster.
Rules share their prefixes in a trie, and a rule starts only where it is expected and can go on.
Sets of symbols are bit masks.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import pairwise

from core.engine.parse.productions import START, Production

Constituent = tuple[str, int, int]  # a symbol, and the tokens from start to end that it covers

_KINDS_OF_TOKEN = 2_000  # whose lookahead tables are kept, so that memory is bounded


@dataclass(eq=False, slots=True)
class Prefix:
    """A node of the trie: the rules that begin with the same symbols."""

    next: dict[str, "Prefix"] = field(default_factory=dict)
    complete: list[Production] = field(default_factory=list)
    names: int = 0  # the rules below this node
    # Its moves, each with the terminals before which it is possible. They are found when needed.
    options: "tuple[list[tuple[int, Finish]], list[tuple[int, Await]]] | None" = None


# A partly matched rule, as each way to reach it: the item before it, and its last constituent.
Item = list[tuple["Item | None", Constituent]]
Waiting = tuple[Prefix, Item | None, int]  # the node after a symbol, the item before it, its start
Finish = tuple[Production, str, int]  # a rule that ends here, with its name and that name's bit
Await = tuple[str, Prefix, int, int]  # a next symbol, the node after it, its names, its corners
Moves = tuple[tuple[Finish, ...], tuple[Await, ...]]


@dataclass
class Forest:
    """Every way in which each constituent was built."""

    constituents: dict[Constituent, list[tuple[Production, Item]]] = field(default_factory=dict)
    reached: int = 0  # how many tokens some rule could account for
    steps: int = 0  # how often a rule took a constituent

    def children(self, item: Item) -> list[tuple[Constituent, ...]]:
        """Return each sequence of constituents that an item matched."""
        rest: tuple[Constituent, ...] = ()
        while len(item) == 1:
            earlier, last = item[0]
            rest = (last, *rest)
            if earlier is None:
                return [rest]
            item = earlier
        return [
            (*first, last, *rest)
            for earlier, last in item
            for first in self.children(earlier or [])
        ]


class _Lookahead(dict[Prefix, Moves | None]):
    """What each node can do before one kind of token, worked out when it is first asked."""

    def __init__(self, chart: "Chart", terminals: Collection[str]) -> None:
        self.chart = chart
        self.mask = sum(chart.bits.get(terminal, 0) for terminal in terminals)

    def __missing__(self, node: Prefix) -> Moves | None:
        moves = self[node] = self.chart.moves(node, self.mask)
        return moves


class Chart:
    """The parser of one grammar. No entry of its tables ever changes, so threads share it."""

    END = "$"

    def __init__(self, productions: Sequence[Production], start: str = START) -> None:
        self.start = start
        names = sorted({production.name for production in productions})
        others = {symbol for p in productions for symbol in p.symbols}.difference(names)
        symbols = [*names, *sorted({*others, self.END})]  # rules first, to keep their masks short
        self.bits = {symbol: 1 << position for position, symbol in enumerate(symbols)}
        rules = (1 << len(names)) - 1
        self.symbols = frozenset(symbols)
        # The symbols with which each symbol can begin, itself included.
        self.corners = _propagate(dict(self.bits), {(p.name, p.symbols[0]) for p in productions})
        self.begun = {symbol: mask & rules for symbol, mask in self.corners.items()}  # rules only
        self._moves: dict[tuple[int, ...], Moves] = {}
        self.follow = self._follow(productions)
        self.root = Prefix()
        for production in productions:
            node, bit = self.root, self.bits[production.name]
            for symbol in production.symbols:
                if symbol not in node.next:
                    node.next[symbol] = Prefix()
                node = node.next[symbol]
                node.names |= bit
            node.complete.append(production)
        self._lookahead = lru_cache(_KINDS_OF_TOKEN)(partial(_Lookahead, self))

    def parse(self, tokens: Sequence[Collection[str]]) -> Forest:
        """Parse tokens, each given as the terminals that it can be."""
        forest = Forest()
        constituents, starts, taken = forest.constituents, self.root.next, 0
        lookaheads = [self._lookahead(tuple(token)) for token in (*tokens, [self.END])]
        if not self.corners.get(self.start, 0) & lookaheads[0].mask:
            return forest
        expected = [self.begun[self.start]]  # the rules that may begin at each place
        waiting: list[dict[str, list[Waiting]]] = [{}]
        for end, token in enumerate(tokens, 1):
            forest.reached = end
            lookahead, predicted = lookaheads[end], 0
            waits: dict[str, list[Waiting]] = defaultdict(list)
            items: dict[tuple[Prefix, int], Item] = {}  # that end here, and have several symbols
            agenda = [(terminal, end - 1, end) for terminal in token]
            while agenda:
                found = agenda.pop()
                symbol, middle, _ = found
                steps: Sequence[Waiting] = waiting[middle].get(symbol, ())
                fresh = starts.get(symbol)
                if fresh and fresh.names & expected[middle]:
                    steps = (*steps, (fresh, None, middle))
                for node, earlier, start in steps:
                    if (moves := lookahead[node]) is None:
                        continue
                    taken += 1
                    item = [(earlier, found)]
                    if earlier and (known := items.setdefault((node, start), item)) is not item:
                        known += item
                        continue
                    wanted, (finishes, awaits) = expected[start], moves
                    for production, name, bit in finishes:
                        if bit & wanted:
                            made, ways = (name, start, end), [(production, item)]
                            if (rivals := constituents.setdefault(made, ways)) is ways:
                                agenda.append(made)
                            else:
                                rivals += ways
                    for awaited, after, names, corners in awaits:
                        if names & wanted:
                            waits[awaited].append((after, item, start))
                            predicted |= corners
            if not waits:
                break
            waiting.append(waits)
            expected.append(predicted)
        forest.steps = taken
        return forest

    def moves(self, node: Prefix, token: int) -> Moves | None:
        """Return what a node can do before a token that can be some terminals, if anything.

        Equal moves are one object, since parsing is bound by how much memory it touches.
        """
        if node.options is None:
            bits, corners = self.bits, self.corners
            node.options = (
                [(self.follow[p.name], (p, p.name, bits[p.name])) for p in node.complete],
                [(corners[s], (s, to, to.names, self.begun[s])) for s, to in node.next.items()],
            )
        finishes = tuple([finish for mask, finish in node.options[0] if mask & token])
        awaits = tuple([waited for mask, waited in node.options[1] if mask & token])
        if not (finishes or awaits):
            return None
        return self._moves.setdefault((*map(id, finishes), *map(id, awaits)), (finishes, awaits))

    def _follow(self, productions: Sequence[Production]) -> dict[str, int]:
        """Return, for each symbol, the symbols that can come just after it."""
        follow = dict.fromkeys(self.bits, 0) | {self.start: self.bits[self.END]}
        for symbol, after in {pair for p in productions for pair in pairwise(p.symbols)}:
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
