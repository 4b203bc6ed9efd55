"""A packed chart parser over Lark's compiled rules.

It finds every parse, as Lark's Earley does (the tests compare the two), but much faster: rules
share their prefixes in a trie, and a rule starts only where it is expected and can go on.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from core.parse.rules import START, Production

Constituent = tuple[str, int, int]  # a symbol, and the tokens from start to end that it covers


@dataclass(eq=False)
class Prefix:
    """A node of the trie: the rules that begin with the same symbols. Sets are bit masks."""

    next: dict[str, "Prefix"] = field(default_factory=dict)
    complete: list[Production] = field(default_factory=list)
    names: int = 0  # the rules below this node
    finishes: list[tuple[Production, int, int]] = field(default_factory=list)  # name, follow
    awaits: list[tuple[str, "Prefix", int, int]] = field(default_factory=list)  # first, corners
    goes_on: int = 0  # the terminals that can come next


Item = tuple[Prefix, int, int]


@dataclass
class Forest:
    """Every way in which each constituent, and each partly matched rule, was built."""

    constituents: dict[Constituent, list[tuple[Production, Item]]] = field(default_factory=dict)
    items: dict[Item, list[tuple[Item | None, Constituent]]] = field(default_factory=dict)
    reached: int = 0  # how many tokens some rule could account for

    def children(self, item: Item) -> Iterator[tuple[Constituent, ...]]:
        for earlier, last in self.items[item]:
            for first in self.children(earlier) if earlier else ((),):
                yield (*first, last)


class Chart:
    """The tables for one grammar. They do not change once built, so threads can share them."""

    END = "$"

    def __init__(self, productions: Sequence[Production]) -> None:
        symbols = sorted({s for p in productions for s in (p.name, *p.symbols)} | {self.END})
        self.bits = {symbol: 1 << position for position, symbol in enumerate(symbols)}
        self.corners = self._left_corners(productions)
        follow = self._follow(productions)
        self.root = Prefix()
        nodes = set()
        for production in productions:
            node = self.root
            for symbol in production.symbols:
                node = node.next.setdefault(symbol, Prefix())
                node.names |= self.bits[production.name]
                nodes.add(node)
            node.complete.append(production)
        for node in nodes:
            node.finishes = [(p, self.bits[p.name], follow[p.name]) for p in node.complete]
            node.awaits = [
                (s, after, after.names, self.corners[s]) for s, after in node.next.items()
            ]
            for mask in (*(a[3] for a in node.awaits), *(f[2] for f in node.finishes)):
                node.goes_on |= mask

    def parse(self, tokens: Sequence[Collection[str]]) -> Forest:
        """Parse tokens, each given as the terminals that it can be."""
        forest = Forest()
        constituents, items, bits, starts = (
            forest.constituents,
            forest.items,
            self.bits,
            self.root.next,
        )
        masks = [sum(bits.get(terminal, 0) for terminal in token) for token in tokens]
        masks.append(bits[self.END])
        expected = [self.corners[START]]
        waiting: list[dict[str, list[tuple[Prefix, Item | None, int]]]] = [{}]
        for end, token in enumerate(tokens, 1):
            if not expected[-1] & masks[end - 1]:
                break
            forest.reached = end
            ahead, predicted = masks[end], 0
            waits: dict[str, list[tuple[Prefix, Item | None, int]]] = defaultdict(list)
            agenda = [(t, end - 1, end) for t in token if bits.get(t, 0) & expected[-1]]
            while agenda:
                found = agenda.pop()
                symbol, middle, _ = found
                steps = waiting[middle].get(symbol, [])
                fresh = starts.get(symbol)
                if fresh and fresh.names & expected[middle]:
                    steps = [*steps, (fresh, None, middle)]
                for node, earlier, start in steps:
                    if not node.goes_on & ahead:
                        continue
                    item = (node, start, end)
                    if item in items:
                        items[item].append((earlier, found))
                        continue
                    items[item] = [(earlier, found)]
                    wanted = expected[start]
                    for production, name, follow in node.finishes:
                        if name & wanted and follow & ahead:
                            made = (production.name, start, end)
                            if made not in constituents:
                                constituents[made] = []
                                agenda.append(made)
                            constituents[made].append((production, item))
                    for awaited, after, names, corners in node.awaits:
                        if corners & ahead and names & wanted:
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
