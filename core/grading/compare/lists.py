"""Compares lists, sets, and solutions that give several unknowns their values."""

from collections.abc import Sequence
from itertools import combinations

from core.expr.errors import UndecidedError
from core.expr.tree import Listing, Node, Relation, Symbol, Words, is_scalar, substitute, symbols
from core.grading.compare.comparison import Comparison
from core.grading.compare.statements import is_rounding, statements_differ
from core.grading.compare.words import letter_of
from core.grading.read.shapes import (
    TUPLES,
    assignment,
    components,
    is_amount,
    is_equality,
    is_group,
    is_list,
)


def lists_differ(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """Compare lists in any order. Repeats matter, except in a set and after "or"."""
    if any(isinstance(node, Relation) and is_list(node.items[-1]) for node in (gold, given)):
        return statements_differ(gold, given, comparison)  # S = {1, 2}
    bare = _without_poles(gold, comparison), _without_poles(given, comparison)
    if bare != (gold, given):
        return comparison.differ(*bare)
    expected, actual = _members(gold), _members(given)
    if is_group(gold, "solution") and _are_roots(gold) and isinstance(given, Listing):
        expected = _values(gold)
    elif is_group(gold, "solution", *TUPLES) and _is_row(given):
        return _row_differs(gold, given, comparison)
    if is_group(given, "solution") and all(map(is_amount, expected)):
        if _are_roots(given):
            return comparison.in_any_order(expected, _values(given))
        return comparison.in_order(expected, _values(given))
    if _is_either(gold) != _is_either(given) and _or_matters(expected) and _or_matters(actual):
        return "one joins its parts with 'or', and the other does not"
    if is_group(gold, "{}") or is_group(given, "{}") or _is_either(gold):
        expected = _distinct(expected, comparison)
    if len(expected) == 1 and len(actual) > 1 and isinstance(given, Listing):
        return _restatements_differ(expected[0], actual, comparison)
    if is_group(gold, "{}") or is_group(given, "{}"):
        actual = _distinct(actual, comparison)
    return comparison.in_any_order(expected, actual)


def solutions_differ(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """Compare "x = 2, y = 9" with another solution, or with the tuple (2, 9)."""
    if is_group(gold, "solution") and is_group(given, "solution"):
        return comparison.in_any_order(gold.parts, given.parts)
    expected, actual = _coordinates(gold), _coordinates(given)
    if expected and actual:
        return comparison.in_order(expected, actual)
    return "the gold and the answer do not give the same unknowns"


def _members(node: Node) -> Sequence[Node]:
    return node.parts if is_list(node) else (node,)


def _without_poles(node: Node, comparison: Comparison) -> Node:
    """Drop a condition that the formula already implies, as in "1/x, x ≠ 0"."""
    if not isinstance(node, Listing):
        return node
    first, *conditions = node.items
    formula = first.parts[-1] if is_equality(first) else first
    for condition in conditions:
        match condition:
            case Relation((Symbol(name), value), ("≠",)) if is_scalar(formula) and is_scalar(value):
                pole = substitute(formula, {name: value})
                if not symbols(pole) and not comparison.numbers.is_defined(pole):
                    continue
        return node
    return first


def _is_either(node: Node) -> bool:
    return isinstance(node, Listing) and "or" in node.links


def _or_matters(items: Sequence[Node]) -> bool:
    """Tell whether "or" differs from "and" here: for conditions and choices, but not roots."""
    return len(items) > 1 and any(
        isinstance(item, Words)
        or (letter_of(item) or "").isupper()
        or (isinstance(item, Relation) and not is_equality(item))
        for item in items
    )


def _distinct(items: Sequence[Node], comparison: Comparison) -> list[Node]:
    kept: list[Node] = []
    for item in items:
        if not any(comparison.is_same(other, item) for other in kept):
            kept.append(item)
    return kept


def _restatements_differ(gold: Node, given: Sequence[Node], comparison: Comparison) -> str | None:
    """Accept one answer said twice, as "1/3 or 0.333" is, but not "1/3 or 1/2"."""
    exact = [item for item in given if not is_rounding(item, given, comparison.numbers)]
    if not all(comparison.is_same(*pair) for pair in combinations(exact, 2)):
        return "the response gives several answers, and the gold is one"
    return comparison.any_of([gold], given)


def _is_row(node: Node) -> bool:
    """Tell whether a tree is amounts with only commas or "and" between them."""
    return isinstance(node, Listing) and not _is_either(node) and all(map(is_amount, node.items))


def _row_differs(gold: Node, row: Node, comparison: Comparison) -> str | None:
    """Compare "2, 9" with "(2, 9)" or with "x = 2, y = 9"."""
    if is_group(gold, "solution"):
        return comparison.in_order(_values(gold), row.parts)
    reason = comparison.in_order(gold.parts, row.parts)
    if reason is None and len(row.parts) == 2:
        raise UndecidedError("the gold is a pair or an interval, and the answer is a list")
    return reason


def _are_roots(solution: Node) -> bool:
    """Tell whether the names are such as x_1 and x_2, whose values may come in any order."""
    return len({name.partition("_")[0] for name, _ in _assignments(solution)}) == 1


def _assignments(solution: Node) -> list[tuple[str, Node]]:
    return [pair for item in solution.parts if (pair := assignment(item))]


def _values(solution: Node) -> list[Node]:
    return [value for _, value in _assignments(solution)]


def _coordinates(node: Node) -> Sequence[Node] | None:
    """Return a solution's values: x before y, a before b, and otherwise as they were written."""
    if not is_group(node, "solution"):
        return components(node)
    ordered = sorted(_assignments(node), key=lambda pair: pair[0])
    is_series = "".join(name for name, _ in ordered) in "abcdefghijklmnopqrstuv xyz"
    return [value for _, value in ordered] if is_series else _values(node)
