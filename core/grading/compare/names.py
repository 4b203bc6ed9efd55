"""What may stand before "=" as the name of an answer, and when two names are the same."""

from core.expr.tree import (
    TRIGONOMETRIC,
    Call,
    Constant,
    Group,
    Node,
    Product,
    Quotient,
    Sum,
    Symbol,
    Unknown,
    Words,
    substitute,
    symbols,
)
from core.grading.vocabulary import load_vocabulary


def is_name(node: Node, loosely: bool = False) -> bool:
    """`loosely`, m + n and sin θ are names too."""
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
    """Whether this is a letter, or the points of a segment or a figure, as AB is."""
    if isinstance(node, Product):
        return all(isinstance(point, Symbol) and point.name[0].isupper() for point in node.items)
    return isinstance(node, Symbol)


def aligned(gold: Node, given: Node, value: Node) -> Node | None:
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
    """Three letters of each word, so that "max" is "the maximum"."""
    return {word[:3] for word in words.lower().split() if word not in load_vocabulary().articles}


def _with_parameters(gold: Node, given: Node, value: Node) -> Node | None:
    """f(t) = t² defines the function that f(x) = x² does."""
    pairs = zip(given.parts, gold.parts, strict=False)
    renaming = {a.name: b for a, b in pairs if isinstance(a, Symbol) and isinstance(b, Symbol)}
    is_captured = symbols(*renaming.values()) & (symbols(value) - set(renaming))
    is_same = substitute(given, renaming) == gold and not is_captured
    return substitute(value, renaming) if is_same else None
