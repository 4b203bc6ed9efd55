"""Tells an equation from a value with a name, and compares equations up to rearrangement."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, pairwise

from core.expr.equality import Comparer
from core.expr.errors import UndecidedError, UndefinedError
from core.expr.samples import sample_points
from core.expr.tree import (
    IMAGINARY,
    Call,
    Constant,
    Group,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Relation,
    Sum,
    Symbol,
    Unknown,
    Words,
    difference,
    is_scalar,
    number,
    substitute,
    symbols,
    walk,
)
from core.grading.regions import MIRRORED

_RATIOS = ("sin", "cos", "tan", "cot", "sec", "csc")


@dataclass(frozen=True)
class Statement:
    """A chain such as x = 2 + 3 = 5: a name, if it has one, and the ways its value is written."""

    name: Node | None
    values: tuple[Node, ...]
    links: tuple[str, ...]


def is_equality(node: Node) -> bool:
    return isinstance(node, Relation) and {*node.links} <= {"=", "≈"}


def statement_of(chain: Relation, *, loosely: bool) -> Statement:
    """`loosely`, the sum in "m + n = 5" is a name too, and not half of an equation."""
    items, links = chain.items, chain.links
    if isinstance(items[-1], Symbol) and not symbols(*items[:-1]) and not _is_name(items[0], False):
        items, links = items[::-1], links[::-1]
    first, rest = items[0], items[1:]
    if isinstance(first, Symbol) and first.name in symbols(*rest):
        return Statement(None, items, links)
    is_constant = not symbols(items[-1])
    if not _is_name(first, loosely and is_constant and items[-1] != number(0)):
        return Statement(None, items, links)
    while len(rest) > 1 and (isinstance(rest[0], Unknown) or (is_constant and symbols(rest[0]))):
        rest = rest[1:]  # y = f(x) = 2x, or A = πr² = 25π
    return Statement(first, rest, links[len(links) + 1 - len(rest) :])


def _is_name(node: Node, loosely: bool) -> bool:
    match node:
        case Symbol() | Words() | Unknown() | Constant("e" | "i"):
            return True
        case Group("()" | "ratio", items):
            return all(isinstance(item, Symbol) for item in items)
        case Quotient(Product((Symbol("d"), Symbol())), Product((Symbol("d"), Symbol()))):
            return True
        case Sum() | Product() | Quotient():
            return loosely and all(isinstance(part, Symbol) for part in node.parts)
        case Call(name, (Symbol(),)):
            return loosely and name in _RATIOS
    return False


def aligned(gold: Node, given: Node, value: Node) -> Node | None:
    """Return a value in the letters of the gold's name, or None if the names are different."""
    if isinstance(gold, Unknown) and isinstance(given, Unknown):
        if gold.name != given.name or len(gold.items) != len(given.items):
            return None
        pairs = list(zip(given.items, gold.items, strict=True))
        renaming = {a.name: b for a, b in pairs if isinstance(a, Symbol) and isinstance(b, Symbol)}
        is_captured = symbols(*renaming.values()) & (symbols(value) - set(renaming))
        is_same = substitute(given, renaming) == gold and not is_captured
        return substitute(value, renaming) if is_same else None
    if isinstance(gold, Symbol) and isinstance(given, Symbol):
        letters = [name.name.partition("_") for name in (gold, given)]
        is_indexed = letters[0][0] == letters[1][0] and not (letters[0][2] and letters[1][2])
        return value if gold == given or is_indexed else None
    if isinstance(gold, Words) and isinstance(given, Words):
        words = sorted(({*name.text.lower().split()} for name in (gold, given)), key=len)
        return value if any(a[:3] == b[:3] for a in words[0] for b in words[1]) else None
    if isinstance(gold, Words) or isinstance(given, Words) or gold == given:
        return value
    function, other = (gold, given) if isinstance(gold, Unknown) else (given, gold)
    if isinstance(function, Unknown) and isinstance(other, Symbol):
        is_graph = other.name == "y" and function.name.isalpha() and bool(symbols(function))
        return value if is_graph or other.name.partition("_")[0] == function.name else None
    return None


def rounds_to(exact: Node, decimal: Node, comparer: Comparer) -> bool:
    """Whether a written number is within one unit of its last place of a value."""
    literal = decimal.operand if isinstance(decimal, Negation) else decimal
    if not isinstance(literal, Number) or not is_scalar(exact) or symbols(exact):
        return False
    unit = Number(Fraction(10) ** -(literal.places or 0))
    return comparer.sign(difference(unit, Call("abs", (difference(exact, decimal),)))) > 0


def relations_differ(gold: Relation, given: Relation, comparer: Comparer) -> str | None:
    """Two relations are the same if, with all on one side, one is a multiple of the other."""
    if len(gold.links) != len(given.links):
        return "the relations differ"
    expected, actual = _comparisons(gold), _comparisons(given)
    for candidate in (actual, actual[::-1]):
        if all(_is_multiple(a, b, comparer) for a, b in zip(expected, candidate, strict=True)):
            return None
    return "the equations differ" if is_equality(gold) else "the inequalities differ"


def _comparisons(relation: Relation) -> list[tuple[str, Node]]:
    """Return each link as a comparison with zero, by < or ≤ where it has a direction."""
    found = []
    for link, (left, right) in zip(relation.links, pairwise(relation.items), strict=True):
        if link not in MIRRORED or not (is_scalar(left) and is_scalar(right)):
            raise UndecidedError("the relations are not between numbers")
        if link in ">≥":
            link, left, right = MIRRORED[link], right, left
        found.append((link, difference(left, right)))
    return found


def _is_multiple(gold: tuple[str, Node], given: tuple[str, Node], comparer: Comparer) -> bool:
    if gold[0] != given[0]:
        return False
    if gold[0] != "=":
        return _has_ratio(gold[1], given[1], comparer, positive=gold[0] != "≠")
    if _has_ratio(gold[1], given[1], comparer, positive=False):
        return True
    cleared = _cleared(gold[1]), _cleared(given[1])
    return cleared != (gold[1], given[1]) and _has_ratio(*cleared, comparer, positive=False)


def _cleared(side: Node) -> Node:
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
    for point in islice(sample_points([*walk(gold, given)]), 60):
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
