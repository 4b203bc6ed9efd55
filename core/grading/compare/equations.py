"""Compares equations and inequalities up to rearrangement."""

from contextlib import suppress
from itertools import islice, pairwise

from core.expr.equality import Comparer
from core.expr.errors import UndecidedError, UndefinedError
from core.expr.tree import (
    IMAGINARY,
    Call,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Relation,
    Sum,
    difference,
    substitute,
    symbols,
    walk,
)

Comparisons = list[tuple[str, Node]]

_POINTS_TRIED = 100
MIRRORED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "=": "=", "≠": "≠"}


def relations_differ(gold: Relation, given: Relation, comparer: Comparer) -> str | None:
    """Move everything to one side, and see whether one is a multiple of the other."""
    expected, actual = _comparisons(gold), _comparisons(given)
    for candidate in (actual, actual[::-1]) if len(expected) == len(actual) else ():
        if all(_is_multiple(a, b, comparer) for a, b in zip(expected, candidate, strict=True)):
            return None
    links = {link for link, _ in (*expected, *actual)}
    if links in ({"<"}, {"≤"}) and not _are_told_apart(expected, actual, comparer):
        raise UndecidedError("the inequalities may hold together, but neither rearranges the other")
    return "the equations differ" if links == {"="} else "the relations differ"


def _are_told_apart(gold: Comparisons, given: Comparisons, comparer: Comparer) -> bool:
    """Tell whether there is a point at which one inequality holds and the other does not."""
    corners = (Call("abs", (side,)) for _, side in (*gold, *given))  # so that each zero is found
    for point in islice(comparer.points(*corners), _POINTS_TRIED):
        with suppress(UndefinedError):
            signs = [[comparer.sign(side, point) for _, side in chain] for chain in (gold, given)]
            if 0 not in signs[0] + signs[1] and (1 in signs[0]) != (1 in signs[1]):
                return True
    return False


def _comparisons(relation: Relation) -> Comparisons:
    """Return each link as a comparison with zero, by < or ≤ where it has a direction."""
    found = []
    for link, (left, right) in zip(relation.links, pairwise(relation.items), strict=True):
        if link in ">≥":
            link, left, right = MIRRORED[link], right, left
        found.append((link, difference(left, right)))
    return found


def _is_multiple(gold: tuple[str, Node], given: tuple[str, Node], comparer: Comparer) -> bool:
    """Tell whether two comparisons with zero differ only by a factor that keeps them true."""
    if gold[0] != given[0]:
        return False
    if gold[0] != "=":
        return _has_ratio(gold[1], given[1], comparer, positive=gold[0] != "≠")
    if _has_ratio(gold[1], given[1], comparer, positive=False):
        return True
    cleared = _clear_denominators(gold[1]), _clear_denominators(given[1])
    return cleared != (gold[1], given[1]) and _has_ratio(*cleared, comparer, positive=False)


def _clear_denominators(side: Node) -> Node:
    """Multiply by the denominators, so that y = 1/x and xy = 1 agree."""
    bottoms: dict[Node, None] = {}
    pending = [side]
    while pending:
        node = pending.pop()
        if isinstance(node, Quotient) and symbols(node.bottom):
            bottoms[node.bottom] = None
        elif isinstance(node, Power) and isinstance(node.exponent, Negation):
            bottoms[Power(node.base, node.exponent.operand)] = None
        elif isinstance(node, Sum | Negation | Product):
            pending += node.parts
    return Product((side, *bottoms)) if bottoms else side


def _has_ratio(gold: Node, given: Node, comparer: Comparer, *, positive: bool) -> bool:
    """Find the ratio at one point, and see whether it holds at all of them."""
    for point in islice(comparer.points(gold, given), _POINTS_TRIED):
        values = {name: Number(value) for name, value in point.items()}
        ratio = Quotient(substitute(gold, values), substitute(given, values))
        try:
            if comparer.value(ratio, real=IMAGINARY not in walk(ratio)):
                is_allowed = not positive or comparer.sign(ratio) > 0
                return is_allowed and comparer.same(gold, Product((ratio, given)))
        except UndefinedError:
            continue
    # Neither has a ratio to the other, so at least one of them is an identity or has no value.
    return comparer.same(gold, given) and comparer.same(gold.parts[0], given.parts[0])
