"""What the comparers of all kinds of answer share: a budget, and a way to compare parts.

Every function named `..._differ` returns how two things differ, in words, or None if they do not.
If it cannot tell, it raises UndecidedError.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.expr.equality import Comparer
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError, UnreadableError
from core.expr.tree import Node, size


@dataclass(frozen=True)
class Comparison:
    """The comparisons of one grade.

    Attributes:
        numbers: Compares values, and holds the tolerance and the budget.
        by_kind: Compares two trees of any kinds. Through it a list compares its items, say, without
            knowing what kinds there are.
    """

    numbers: Comparer
    by_kind: Callable[[Node, Node, "Comparison"], str | None]

    def differ(self, gold: Node, given: Node) -> str | None:
        """Compare two trees."""
        self.numbers.budget.spend(8 + size(gold, given))
        return None if gold == given else self.by_kind(gold, given, self)

    def is_same(self, gold: Node, given: Node) -> bool:
        """Tell whether two are known to be the same."""
        try:
            return self.differ(gold, given) is None
        except TooLargeError:
            raise
        except (UndecidedError, UndefinedError, UnreadableError):
            return False

    def in_order(self, gold: Sequence[Node], given: Sequence[Node]) -> str | None:
        """Compare two sequences item by item."""
        if len(gold) != len(given):
            return f"the gold has {len(gold)} parts, and the answer has {len(given)}"
        for place, pair in enumerate(zip(gold, given, strict=True), 1):
            if reason := self.differ(*pair):
                return f"in part {place}, {reason}"
        return None

    def in_any_order(self, gold: Sequence[Node], given: Sequence[Node]) -> str | None:
        """Match each item of the gold with a different item of the answer."""
        if len(gold) != len(given):
            return f"the gold lists {len(gold)}, and the answer lists {len(given)}"
        if len(gold) == 1:
            return self.differ(gold[0], given[0])
        left = list(given)
        for item in gold:
            matches = (other for other in left if self.is_same(item, other))
            match = item if item in left else next(matches, None)
            if match is None:
                for other in left:
                    self.differ(item, other)  # raises if this pair could not be decided
                return "an item of the gold is not in the answer"
            left.remove(match)
        return None

    def any_of(self, gold: Sequence[Node], given: Sequence[Node]) -> str | None:
        """Compare two values, each of which is written in several ways."""
        first, *rest = ((expected, actual) for expected in gold for actual in given)
        return None if any(self.is_same(*pair) for pair in rest) else self.differ(*first)
