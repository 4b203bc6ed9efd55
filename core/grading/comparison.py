"""Compares two answers by their kinds. A method returns how they differ, or None if they do not."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise

from core.expr.equality import Comparer
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError, UnreadableError
from core.expr.tree import (
    Group,
    Listing,
    Measure,
    Negation,
    Node,
    Number,
    Quotient,
    Relation,
    Words,
    is_scalar,
    symbols,
)
from core.grading.equations import (
    Statement,
    aligned,
    is_equality,
    relations_differ,
    rounds_to,
    statement_of,
)
from core.grading.forms import Numeral
from core.grading.measures import measures_differ
from core.grading.regions import NotRegionError, is_region, regions_differ
from core.grading.shapes import TUPLES, assignment, is_matrix
from core.grading.words import numerals_differ, words_differ

_KINDS = "the answer is not of the gold's kind"


class Comparison:
    def __init__(self, tolerance: Fraction | None) -> None:
        self.numbers = Comparer(tolerance)

    def differ(self, gold: Node, given: Node) -> str | None:
        self.numbers.budget.spend(10)
        if gold == given:
            return None
        if is_scalar(gold) and is_scalar(given):
            return self._values(gold, given)
        if is_region(gold) or is_region(given):
            with suppress(NotRegionError):
                return regions_differ(gold, given, self.numbers)
        if isinstance(gold, Words) and isinstance(given, Listing | Words):
            return words_differ(gold, given)
        if isinstance(gold, Listing) and isinstance(given, Words):
            return words_differ(gold, given)
        if _is_list(gold) or _is_list(given):
            return self._lists(gold, given)
        if _is(gold, "solution") or _is(given, "solution"):
            return self._solutions(gold, given)
        if isinstance(gold, Relation) or isinstance(given, Relation):
            return self._relations(gold, given)
        if isinstance(gold, Numeral) or isinstance(given, Numeral):
            return numerals_differ(gold, given)
        if isinstance(gold, Words) or isinstance(given, Words):
            return words_differ(gold, given)
        if _is_amount(gold) and _is_amount(given):
            return measures_differ(gold, given, self.numbers)
        if isinstance(gold, Measure) != isinstance(given, Measure):  # (3, 4) cm
            return self.differ(_without_label(gold), _without_label(given))
        if _is(gold, "ratio") or _is(given, "ratio"):
            return self._ratios(gold, given)
        if isinstance(gold, Group) and isinstance(given, Group):
            return self._groups(gold, given)
        return _KINDS

    def _values(self, gold: Node, given: Node) -> str | None:
        try:
            point = self.numbers.counterexample(gold, given)
        except UndefinedError as error:
            self.numbers.value(gold)  # if it is the gold that has no value, this says so
            return f"the answer has no value: {error}"
        if not point:
            return None if point is None else "the values differ"
        where = ", ".join(f"{name} = {_short(value)}" for name, value in point.items())
        return f"the expressions differ at {where}"

    def _in_order(self, gold: Sequence[Node], given: Sequence[Node]) -> str | None:
        if len(gold) != len(given):
            return f"the gold has {len(gold)} parts, and the answer has {len(given)}"
        for place, pair in enumerate(zip(gold, given, strict=True), 1):
            if reason := self.differ(*pair):
                return f"in part {place}, {reason}"
        return None

    def _groups(self, gold: Group, given: Group) -> str | None:
        if gold.name == given.name == "union":
            return self._in_any_order(_united(gold), _united(given))
        if gold.name == given.name:
            return self._in_order(gold.items, given.items)
        expected, actual = _components(gold), _components(given)
        # Round two numbers, the brackets may be those of an interval.
        is_interval = len(gold.items) == 2 and {gold.name, given.name} == {"()", "[]"}
        if expected is None or actual is None or is_interval:
            return _KINDS if is_matrix(gold) or is_matrix(given) else "the brackets differ"
        return self._in_order(expected, actual)

    def _ratios(self, gold: Node, given: Node) -> str | None:
        if not all(is_scalar(n) or _is(n, "ratio") for n in (gold, given)):
            return _KINDS
        if not all(is_scalar(part) for part in (*gold.parts, *given.parts)):
            return self._in_order(gold.parts, given.parts)
        expected, actual = (n.parts if _is(n, "ratio") else (n, _ONE) for n in (gold, given))
        if len(expected) != len(actual):
            return "the ratios differ in length"
        with suppress(UndefinedError):
            shares = ([Quotient(term, terms[-1]) for term in terms] for terms in (expected, actual))
            if all(map(self.numbers.same, *shares)):
                return None
        return "the ratios differ"

    # Lists, sets and solutions.

    def _lists(self, gold: Node, given: Node) -> str | None:
        if is_equality(gold) and _is_list(gold.parts[-1]):  # S = {1, 2}
            return self._relations(gold, given)
        if is_equality(given) and _is_list(given.parts[-1]):
            return self._relations(gold, given)
        if _is(gold, "solution", *TUPLES) and isinstance(given, Listing):
            return self._unbracketed(gold, given)
        if _is(given, "solution") and not any(_is(i, "solution", *TUPLES) for i in _members(gold)):
            return self._named_values(gold, given)
        expected, actual = _members(gold), _members(given)
        if _is_conditions(gold) and _is_conditions(given) and _is_either(gold) != _is_either(given):
            return "one joins its conditions with 'or', and the other does not"
        if len(expected) == 1 and len(actual) > 1 and isinstance(given, Listing):
            return self._restatements(expected[0], actual)
        if _is(gold, "{}") or _is(given, "{}"):
            expected, actual = self._distinct(expected), self._distinct(actual)
        return self._in_any_order(expected, actual)

    def _distinct(self, items: Sequence[Node]) -> list[Node]:
        kept: list[Node] = []
        for item in items:
            if not any(self._is_same(other, item) for other in kept):
                kept.append(item)
        return kept

    def _is_same(self, gold: Node, given: Node) -> bool:
        try:
            return self.differ(gold, given) is None
        except TooLargeError:
            raise
        except (UndecidedError, UndefinedError, UnreadableError):
            return False

    def _in_any_order(self, gold: Sequence[Node], given: Sequence[Node]) -> str | None:
        if len(gold) != len(given):
            return f"the gold lists {len(gold)}, and the answer lists {len(given)}"
        if len(gold) == 1:
            return self.differ(gold[0], given[0])
        left = list(given)
        for item in gold:
            matches = (other for other in left if self._is_same(item, other))
            match = item if item in left else next(matches, None)
            if match is None:
                for other in left:
                    self.differ(item, other)  # says so, if one of them could not be decided
                return "an item of the gold is not in the answer"
            left.remove(match)
        return None

    def _restatements(self, gold: Node, given: Sequence[Node]) -> str | None:
        """ "1/2 or 0.5" is one answer, and so is "1/3 or 0.333". "1/2 or 1/3" is a hedge."""
        exact = [item for item in given if not self._is_rounding(item, given)]
        if not all(self._is_same(*pair) for pair in combinations(exact, 2)):
            return "the response gives several answers, and the gold is one"
        return self._any_of([gold], exact)

    def _is_rounding(self, item: Node, others: Sequence[Node]) -> bool:
        def places(node: Node) -> int | None:
            node = node.operand if isinstance(node, Negation) else node
            return node.places or 0 if isinstance(node, Number) else None

        exact = (other for other in others if places(other) is None)
        return (places(item) or 0) > 1 and any(rounds_to(e, item, self.numbers) for e in exact)

    def _any_of(self, gold: Sequence[Node], given: Sequence[Node]) -> str | None:
        pairs = [(expected, actual) for expected in gold for actual in given]
        if len(pairs) > 1 and any(self._is_same(*pair) for pair in pairs[1:]):
            return None
        return self.differ(*pairs[0])

    def _unbracketed(self, gold: Node, given: Listing) -> str | None:
        """Compare "2, 9" with "(2, 9)" or with "x = 2, y = 9"."""
        if "or" in given.links or not all(map(_is_amount, given.items)):
            return self._restatements(gold, given.items)
        if not _is(gold, "solution"):
            reason = self._in_order(gold.parts, given.items)
            if reason is None and len(given.items) == 2:
                raise UndecidedError("the gold is a pair or an interval, and the answer is a list")
            return reason
        return self._named_values(given, gold, swapped=True)

    def _named_values(self, values: Node, solution: Node, swapped: bool = False) -> str | None:
        """The values of x_1 and x_2 may come in any order, but not those of x and y."""
        pairs = [pair for item in solution.parts if (pair := assignment(item))]
        are_roots = len({name.partition("_")[0] for name, _ in pairs}) == 1
        sides = (_members(values), [value for _, value in pairs])
        compare = self._in_any_order if are_roots else self._in_order
        return compare(*(sides[::-1] if swapped else sides))

    def _solutions(self, gold: Node, given: Node) -> str | None:
        if _is(gold, "solution") and _is(given, "solution"):
            return self._in_any_order(gold.parts, given.parts)
        expected, actual = (_coordinates(node) for node in (gold, given))
        if expected is None or actual is None:
            return "the gold and the answer do not give the same unknowns"
        return self._in_order(expected, actual)

    # Equations, and values with names.

    def _relations(self, gold: Node, given: Node) -> str | None:
        expected, actual = self._statement(gold, False), self._statement(given, True)
        both = isinstance(gold, Relation) and isinstance(given, Relation)
        reason: str | None = "one is a relation, and the other is not"
        if expected and actual:
            values: list[Node | None] = list(actual.values)
            if expected.name and actual.name:
                values = [aligned(expected.name, actual.name, value) for value in actual.values]
            named = [value for value in values if value is not None]
            reason = self._any_of(expected.values, named) if named else "the names differ"
        if reason is None:
            return None
        if both and isinstance(gold, Relation) and isinstance(given, Relation):
            if (
                all(map(is_scalar, (*gold.items, *given.items)))
                and {*gold.links, *given.links} <= _LINKS
            ):
                rearranged = relations_differ(gold, given, self.numbers)
                return rearranged and (reason if expected and actual else rearranged)
            if gold.links == given.links and not (expected and actual):
                return self._in_order(gold.items, given.items)
        if is_region(gold) and is_region(given):
            raise UndecidedError("one of the two is not solved for its variable")
        return reason

    def _statement(self, node: Node, loosely: bool) -> Statement | None:
        """Return the value that this states, with its name, or None if it is a condition."""
        if not isinstance(node, Relation):
            return Statement(None, (node,), ())
        if node.links == ("∈",) and _is(node.items[1], "{}"):
            return Statement(node.items[0], node.items[1:], ())
        if not is_equality(node):
            return None
        statement = statement_of(node, loosely=loosely)
        if not statement.name and not loosely and symbols(node):
            return None
        for link, (left, right) in zip(statement.links, pairwise(statement.values), strict=True):
            if not (self._is_same(left, right) or self._is_near(left, link, right)):
                return None
        return statement

    def _is_near(self, left: Node, link: str, right: Node) -> bool:
        """After "=", only a decimal with places to spare passes as a rounding."""
        left, right = _without_label(left), _without_label(right)
        if link == "=":
            return self._is_rounding(right, [left])
        return rounds_to(left, right, self.numbers) or rounds_to(right, left, self.numbers)


_ONE = Number(Fraction(1))
_LINKS = frozenset("=≠<>≤≥")


def _is(node: Node, *names: str) -> bool:
    return isinstance(node, Group) and node.name in names


def _is_list(node: Node) -> bool:
    return isinstance(node, Listing) or _is(node, "{}")


def _members(node: Node) -> Sequence[Node]:
    return node.parts if _is_list(node) else (node,)


def _is_conditions(node: Node) -> bool:
    return any(isinstance(item, Relation) and not is_equality(item) for item in _members(node))


def _is_either(node: Node) -> bool:
    return isinstance(node, Listing) and "or" in node.links


def _is_amount(node: Node) -> bool:
    return is_scalar(node.items[0] if isinstance(node, Measure) else node)


def _without_label(node: Node) -> Node:
    return node.items[0] if isinstance(node, Measure) and len(node.items) == 1 else node


def _united(node: Node) -> list[Node]:
    return [part for side in node.parts for part in _united(side)] if _is(node, "union") else [node]


def _components(node: Group) -> Sequence[Node] | None:
    """Return the entries of a tuple, or of a matrix with one row or one column."""
    if node.name in TUPLES:
        return node.items
    if is_matrix(node) and 1 in (len(node.items), len(node.items[0].parts)):
        return [cell for row in node.items for cell in row.parts]
    return None


def _coordinates(node: Node) -> Sequence[Node] | None:
    """Return a solution's values: x before y, a before b, and otherwise as they were written."""
    if not _is(node, "solution"):
        return _components(node) if isinstance(node, Group) else None
    pairs = [pair for item in node.parts if (pair := assignment(item))]
    ordered = sorted(pairs, key=lambda pair: pair[0])
    is_series = "".join(name for name, _ in ordered) in "abcdefghijklmnopqrstuv xyz"
    return [value for _, value in (ordered if is_series else pairs)]


def _short(value: Fraction) -> str:
    return str(value) if max(abs(value.numerator), value.denominator) < 10**30 else "a far point"
