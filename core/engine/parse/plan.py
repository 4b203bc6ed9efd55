"""A sentence's parses as a flat list of steps, which works out their meanings.

A plan depends on nothing but the terminals of each token. So "Ann has 3 pens" and "Bo has 12 cups"
share one, and only the first of them is parsed.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from core.common import limits
from core.common.errors import Code, RefusalError, Span
from core.engine.parse.chart import Constituent, Forest
from core.engine.parse.meaning import ClashError
from core.engine.parse.rules import START, Production
from core.engine.parse.tokens import Token


class Step(NamedTuple):
    """One constituent: its first and last tokens, and each way to build it from earlier slots."""

    slot: int
    first: int
    last: int
    ways: list[tuple[Production, list[int]]]


class Plan:
    def __init__(self, forest: Forest, length: int) -> None:
        self.reached = forest.reached
        self.leaves: list[tuple[int, int, str]] = []  # a slot, its token and the terminal
        self.steps: list[Step] = []
        self.size = 1  # slot 0 stays empty
        whole = (START, 0, length)
        self.whole = self._add(whole, forest, {}) if whole in forest.constituents else 0
        # What it took to make, in steps, so that a kept plan counts for as much as a new one.
        ways = sum(map(len, forest.items.values())) + sum(len(step.ways) for step in self.steps)
        self.cost = 2 * ways + 3 * length**2

    def meanings(self, tokens: Sequence[Token]) -> Sequence[Any]:
        """Return the value of each parse in which no two parts clash."""
        slots: list[Sequence[Any]] = [()] * self.size
        for slot, position, terminal in self.leaves:
            slots[slot] = tokens[position].values[terminal]
        new, filled = tuple.__new__, slots.__getitem__
        for slot, first, last, ways in self.steps:
            span, found = new(Span, (tokens[first].start, tokens[last].end)), []
            for production, parts in ways:
                for values in product(*map(filled, parts)):
                    try:
                        found.append(production.meaning(values, span))
                    except ClashError:
                        continue
                    except (KeyError, TypeError):
                        message = "the meaning gives a field to a part that lacks it"
                        raise production.line.error(message) from None
                    if len(found) > limits.PHRASE_READINGS:
                        message = f"these words have more than {limits.PHRASE_READINGS} readings"
                        raise RefusalError(Code.TOO_LARGE, message, span)
            slots[slot] = found
        return slots[self.whole]

    def _add(self, constituent: Constituent, forest: Forest, slots: dict[Constituent, int]) -> int:
        """Add the steps that build a constituent, and return the slot that will hold its values."""
        symbol, start, end = constituent
        slots[constituent] = 0  # a rule that leads back to itself adds nothing
        ways = []
        for production, item in forest.constituents.get(constituent, ()):
            for children in forest.children(item):
                parts = []
                for position in production.parts:
                    child = children[position]
                    parts.append(
                        slots[child] if child in slots else self._add(child, forest, slots)
                    )
                ways.append((production, parts))
        if len(ways) == 1 and len(ways[0][1]) == 1 and ways[0][0].notation is None:
            slot = ways[0][1][0]
        else:
            slot, self.size = self.size, self.size + 1
            if ways:
                self.steps.append(Step(slot, start, end - 1, ways))
            else:
                self.leaves.append((slot, start, symbol))
        slots[constituent] = slot
        return slot
