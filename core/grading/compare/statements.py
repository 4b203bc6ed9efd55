"""Compares answers with "=" or "<" in them: values with names, chains, equations, inequalities."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from core.expr.equality import Comparer
from core.expr.errors import UndecidedError, UndefinedError
from core.expr.tree import (
    TRIGONOMETRIC,
    Call,
    Constant,
    Group,
    Negation,
    Node,
    Number,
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
)
from core.grading.compare.comparison import Comparison
from core.grading.compare.equations import MIRRORED, relations_differ
from core.grading.compare.regions import is_region
from core.grading.read.shapes import is_equality, is_group, without_label
from core.grading.vocabulary import ARTICLES


class _Stated(NamedTuple):
    """A chain such as x = 2 + 3 = 5: a name, if it has one, and the ways its value is written."""

    name: Node | None
    values: tuple[Node, ...]


def statements_differ(gold: Node, given: Node, comparison: Comparison) -> str | None:
    """Compare two as named values, or failing that as equations or inequalities."""
    expected = _read_chain(gold, comparison, is_gold=True)
    actual = _read_chain(given, comparison, is_gold=False)
    reason = None
    if expected and actual:
        reason = _stated_differ(expected, actual, comparison)
        if reason is None:
            return None
    if isinstance(gold, Relation) and isinstance(given, Relation):
        if _can_rearrange(gold) and _can_rearrange(given):
            rearranged = relations_differ(gold, given, comparison.numbers)
            return rearranged and (reason or rearranged)
        return reason or _sides_differ(gold, given, comparison)
    if not reason and is_region(gold) and is_region(given):
        raise UndecidedError("one of the two sets is not solved for its variable")
    return reason or "one is a relation, and the other is not"


def is_rounding(decimal: Node, others: Sequence[Node], comparer: Comparer) -> bool:
    """Tell whether this has two places or more, and rounds one of the others that is no decimal."""
    literal = _literal(decimal)
    if not literal or (literal.places or 0) < 2:
        return False
    return any(_rounds_to(other, decimal, comparer) for other in others if not _literal(other))


def _literal(node: Node) -> Number | None:
    """Return the written number in a tree, without its sign and label, if that is all it is."""
    node = without_label(node)
    node = node.operand if isinstance(node, Negation) else node
    return node if isinstance(node, Number) else None


def _rounds_to(exact: Node, written: Node, comparer: Comparer) -> bool:
    """Tell whether a written number is within one unit of its last place of a value."""
    literal, value = _literal(written), without_label(exact)
    if not literal or not is_scalar(value) or symbols(value):
        return False
    amount, unit = without_label(written), Fraction(10) ** -(literal.places or 0)
    if getattr(written, "links", None) == ("%",) and value is exact:
        value = Product((value, number(100)))
    try:
        return (
            comparer.sign(difference(Number(unit), Call("abs", (difference(value, amount),)))) > 0
        )
    except UndefinedError:
        return False


def _read_chain(node: Node, comparison: Comparison, *, is_gold: bool) -> _Stated | None:
    """Return the value that this states, or None if it is an equation or a condition."""
    if not isinstance(node, Relation):
        return _Stated(None, (node,))
    if node.links == ("∈",) and is_group(node.items[1], "{}"):
        return _Stated(node.items[0], node.items[1:])
    if not is_equality(node):
        return None
    items, links = node.items, node.links
    if isinstance(items[-1], Symbol) and not symbols(*items[:-1]) and not is_name(items[0]):
        items, links = items[::-1], links[::-1]
    name, values = _split_name(items, is_gold)
    if name is None and is_gold and symbols(node):
        return None
    for link, (left, right) in zip(links[::-1], [*pairwise(values)][::-1], strict=False):
        if not (comparison.is_same(left, right) or _is_near(left, link, right, comparison.numbers)):
            return None
    return _Stated(name, values)


def _split_name(items: tuple[Node, ...], is_gold: bool) -> _Stated:
    """Split the sides of a chain into its name, if it has one, and its values."""
    first, rest = items[0], items[1:]
    is_constant = not symbols(items[-1])
    # In a response, "m + n = 5" names what was asked for. As a gold, it is the equation of a line.
    loosely = not is_gold and is_constant and items[-1] != number(0)
    if not is_name(first, loosely) or (isinstance(first, Symbol) and first.name in symbols(*rest)):
        return _Stated(None, items)
    while len(rest) > 1 and (isinstance(rest[0], Unknown) or (is_constant and symbols(rest[0]))):
        rest = rest[1:]  # y = f(x) = 2x, or A = πr² = 25π
    return _Stated(first, rest)


def _is_near(left: Node, link: str, right: Node, comparer: Comparer) -> bool:
    """Tell whether a link of a chain holds once one side is rounded."""
    if link == "=":
        return is_rounding(right, [left], comparer)
    return _rounds_to(left, right, comparer) or _rounds_to(right, left, comparer)


def _stated_differ(gold: _Stated, given: _Stated, comparison: Comparison) -> str | None:
    values = given.values
    if gold.name and given.name:
        renamed = (_align_names(gold.name, given.name, value) for value in values)
        values = tuple(value for value in renamed if value is not None)
    return comparison.any_of(gold.values, values) if values else "the names differ"


def _can_rearrange(relation: Relation) -> bool:
    """Tell whether each link has a variable. Without one, any two true ones would match."""
    return all(map(is_scalar, relation.items)) and all(
        link in MIRRORED and symbols(*sides)
        for link, sides in zip(relation.links, pairwise(relation.items), strict=True)
    )


def _sides_differ(gold: Relation, given: Relation, comparison: Comparison) -> str | None:
    """Compare two relations side by side, as written or from right to left."""
    mirrored = tuple(MIRRORED.get(link) for link in given.links[::-1])
    readings = ((given.links, given.items), (mirrored, given.items[::-1]))
    reasons = [comparison.in_order(gold.items, it) for links, it in readings if links == gold.links]
    return None if None in reasons else "the relations differ"


def is_name(node: Node, loosely: bool = False) -> bool:
    """Tell whether a tree can name an answer, before "=". `loosely`, m + n and sin θ can too."""
    match node:
        case Symbol() | Words() | Unknown() | Constant("e" | "i"):
            return True
        case Group("()" | "ratio", items):
            return all(isinstance(item, Symbol | Unknown | Words) for item in items)
        case Quotient(Product((Symbol("d"), Symbol())), Product((Symbol("d"), Symbol()))):
            return True
        case Sum() | Product() | Quotient():
            return loosely and all(map(_is_letters, node.parts))
        case Call("abs", (Product(ends),)):  # the length |AB|
            return all(isinstance(end, Symbol) and end.name.isupper() for end in ends)
        case Call("abs", (Symbol(letter),)):  # a modulus or a length; |x| = 3 is an equation
            return loosely and letter in "zwuv"
        case Call(name, (Symbol(),)):
            return loosely and name in TRIGONOMETRIC
    return False


def _is_letters(node: Node) -> bool:
    """Tell whether this is a letter, or the points of a segment or a figure, as AB is."""
    if isinstance(node, Product):
        return all(isinstance(point, Symbol) and point.name[0].isupper() for point in node.items)
    return isinstance(node, Symbol)


def _align_names(gold: Node, given: Node, value: Node) -> Node | None:
    """Return a value in the letters of the gold's name, or None if the names are different."""
    match gold, given:
        case Unknown(), Unknown():
            return _with_parameters(gold, given, value)
        case Symbol(first), Symbol(second):
            is_same = first in (second, _stem(second)) or second == _stem(first)
        case Words(first), Words(second):
            fewer, more = sorted((_beginnings(first), _beginnings(second)), key=len)
            is_same = fewer <= more
        case (Words(), _) | (_, Words()):
            is_same = True
        case (Unknown(function, items), Symbol(letter)) | (
            Symbol(letter),
            Unknown(function, items),
        ):
            is_graph = letter == "y" and function.isalpha() and bool(symbols(*items))
            is_same = is_graph or _stem(letter) == function
        case _:
            is_same = gold == given
    return value if is_same else None


def _stem(name: str) -> str:
    return name.partition("_")[0]


def _beginnings(words: str) -> set[str]:
    """Return the first three letters of each word, so that "max" is "the maximum"."""
    return {word[:3] for word in words.lower().split() if word not in ARTICLES}


def _with_parameters(gold: Node, given: Node, value: Node) -> Node | None:
    """Rename a function's parameters as the gold's: f(t) = t² is f(x) = x²."""
    pairs = zip(given.parts, gold.parts, strict=False)
    renaming = {a.name: b for a, b in pairs if isinstance(a, Symbol) and isinstance(b, Symbol)}
    is_captured = symbols(*renaming.values()) & (symbols(value) - set(renaming))
    is_same = substitute(given, renaming) == gold and not is_captured
    return substitute(value, renaming) if is_same else None
