"""Compares two answers by their kinds.

Here and in the modules for each kind, a comparison returns how the two differ, or None if they do
not. If it cannot tell, it raises UndecidedError.
"""

from collections.abc import Sequence
from contextlib import suppress

from core.expr.equality import Comparer
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError, UnreadableError
from core.expr.tree import Group, Measure, Node, Quotient, Relation, Words, is_scalar, number, size
from core.grading.compare.lists import in_any_order, lists_differ, solutions_differ
from core.grading.compare.measures import is_amount, measures_differ, without_label
from core.grading.compare.regions import NotRegionError, is_region, regions_differ
from core.grading.compare.statements import statements_differ
from core.grading.compare.words import is_spelled_list, numerals_differ, words_differ
from core.grading.read.notations import Numeral
from core.grading.read.shapes import components, is_group, is_list

_OTHER_KIND = "the answer is not of the gold's kind"


class Comparison:
    """All the comparisons of one grade, on one budget."""

    def __init__(self, numbers: Comparer) -> None:
        self.numbers = numbers

    def differ(self, gold: Node, given: Node) -> str | None:
        self.numbers.budget.spend(8 + size(gold, given))
        if gold == given:
            return None
        if is_scalar(gold) and is_scalar(given):
            return self._values_differ(gold, given)
        if is_region(gold) or is_region(given):
            with suppress(NotRegionError):
                return regions_differ(gold, given, self.numbers)
        if is_spelled_list(gold, given) or is_spelled_list(given, gold):
            return None
        if is_list(gold) or is_list(given):
            return lists_differ(gold, given, self)
        if is_group(gold, "solution") or is_group(given, "solution"):
            return solutions_differ(gold, given, self)
        if isinstance(gold, Relation) or isinstance(given, Relation):
            return statements_differ(gold, given, self)
        if isinstance(gold, Numeral) or isinstance(given, Numeral):
            return numerals_differ(gold, given)
        if isinstance(gold, Words) or isinstance(given, Words):
            return words_differ(gold, given)
        if is_amount(gold) and is_amount(given):
            return measures_differ(gold, given, self.numbers)
        return self._groups_differ(gold, given)

    def is_same(self, gold: Node, given: Node) -> bool:
        """Whether two are known to be the same."""
        try:
            return self.differ(gold, given) is None
        except TooLargeError:
            raise
        except (UndecidedError, UndefinedError, UnreadableError):
            return False

    def in_order(self, gold: Sequence[Node], given: Sequence[Node]) -> str | None:
        if len(gold) != len(given):
            return f"the gold has {len(gold)} parts, and the answer has {len(given)}"
        for place, pair in enumerate(zip(gold, given, strict=True), 1):
            if reason := self.differ(*pair):
                return f"in part {place}, {reason}"
        return None

    def any_of(self, gold: Sequence[Node], given: Sequence[Node]) -> str | None:
        """Compare two values, each of which is written in several ways."""
        first, *rest = ((expected, actual) for expected in gold for actual in given)
        return None if any(self.is_same(*pair) for pair in rest) else self.differ(*first)

    def _values_differ(self, gold: Node, given: Node) -> str | None:
        try:
            point = self.numbers.counterexample(gold, given)
        except UndefinedError as error:
            self.numbers.value(gold)  # raises again if it is the gold that has no value
            return f"the answer has no value: {error}"
        if not point:
            return None if point is None else "the values differ"
        if any(max(abs(v.numerator), v.denominator) > 10**30 for v in point.values()):
            return "the expressions differ"
        where = ", ".join(f"{name} = {value}" for name, value in point.items())
        return f"the expressions differ at {where}"

    def _groups_differ(self, gold: Node, given: Node) -> str | None:
        bare = without_label(gold), without_label(given)
        if bare != (gold, given):  # (3, 4) cm
            labels = {node.links for node in (gold, given) if isinstance(node, Measure)}
            reason = self.differ(*bare)
            if not reason and len(labels) > 1:
                raise UndecidedError("the numbers are equal, but their labels are not")
            return reason
        if is_group(gold, "ratio") or is_group(given, "ratio"):
            return self._ratios_differ(gold, given)
        if not (isinstance(gold, Group) and isinstance(given, Group)):
            return _OTHER_KIND
        if gold.name == given.name == "union":
            return in_any_order(_united(gold), _united(given), self)
        if gold.name == given.name:
            return self.in_order(gold.items, given.items)
        if len(gold.items) == 2 and {gold.name, given.name} <= {"()", "[]", "(]", "[)"}:
            return "the brackets differ"
        expected, actual = components(gold), components(given)
        return self.in_order(expected, actual) if expected and actual else _OTHER_KIND

    def _ratios_differ(self, gold: Node, given: Node) -> str | None:
        expected, actual = (
            node.parts if is_group(node, "ratio") else (node, number(1)) for node in (gold, given)
        )
        if len(expected) != len(actual) or not all(map(is_scalar, (*expected, *actual))):
            return self.in_order(expected, actual) if gold.parts and given.parts else _OTHER_KIND
        with suppress(UndefinedError):
            shares = ([Quotient(term, terms[-1]) for term in terms] for terms in (expected, actual))
            if all(map(self.numbers.same, *shares)):
                return None
        return "the ratios differ"


def _united(node: Node) -> list[Node]:
    if not is_group(node, "union"):
        return [node]
    return [part for side in node.parts for part in _united(side)]
