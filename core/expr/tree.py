"""The expression tree. It keeps what was written: nothing is simplified on the way in."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice


class Node:
    """An immutable expression. `parts` are its children, and `with_parts` replaces them."""

    __slots__ = ()

    @property
    def parts(self) -> tuple["Node", ...]:
        return ()

    def with_parts(self, parts: tuple["Node", ...]) -> "Node":
        return self


@dataclass(frozen=True, slots=True)
class Number(Node):
    value: Fraction
    places: int | None = field(default=None, compare=False)  # if it was written as a decimal
    is_word: bool = field(default=False, compare=False)  # as the "million" of 5 million is


@dataclass(frozen=True, slots=True)
class Symbol(Node):
    name: str  # "x", "theta", "a_n+1" or "y'"


@dataclass(frozen=True, slots=True)
class Constant(Node):
    name: str  # a key of CONSTANT in notation.toml


@dataclass(frozen=True, slots=True)
class Words(Node):
    text: str


@dataclass(frozen=True, slots=True)
class _Branch(Node):
    """A node whose parts are alike, and any in number."""

    items: tuple[Node, ...]

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.items

    def with_parts(self, parts: tuple[Node, ...]) -> Node:
        return type(self)(parts)


@dataclass(frozen=True, slots=True)
class _NamedBranch(Node):
    name: str
    items: tuple[Node, ...]

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.items

    def with_parts(self, parts: tuple[Node, ...]) -> Node:
        return type(self)(self.name, parts)


@dataclass(frozen=True, slots=True)
class _Chain(Node):
    """Items with a link between each two."""

    items: tuple[Node, ...]
    links: tuple[str, ...]

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.items

    def with_parts(self, parts: tuple[Node, ...]) -> Node:
        return type(self)(parts, self.links)


class Sum(_Branch):
    __slots__ = ()


class Product(_Branch):
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Negation(Node):
    operand: Node

    @property
    def parts(self) -> tuple[Node, ...]:
        return (self.operand,)

    def with_parts(self, parts: tuple[Node, ...]) -> Node:
        return Negation(*parts)


@dataclass(frozen=True, slots=True)
class Quotient(Node):
    top: Node
    bottom: Node

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.top, self.bottom

    def with_parts(self, parts: tuple[Node, ...]) -> Node:
        return Quotient(*parts)


@dataclass(frozen=True, slots=True)
class Power(Node):
    base: Node
    exponent: Node

    @property
    def parts(self) -> tuple[Node, ...]:
        return self.base, self.exponent

    def with_parts(self, parts: tuple[Node, ...]) -> Node:
        return Power(*parts)


class Call(_NamedBranch):
    """A known function. `root` and `log` take their index or base second; `log` may have none."""

    __slots__ = ()


class Unknown(_NamedBranch):
    """A function that is known only by its name, as in f(x)."""

    __slots__ = ()


# The rest are not numbers, but are made of them.


class Group(_NamedBranch):
    """Items held together.

    The name is a pair of brackets, such as "[)" or "{}", or one of: ratio, matrix, row, union,
    intersection, difference, such_that, ± and ∓.
    """

    __slots__ = ()


class Relation(_Chain):
    """Links are = ≈ ≠ < > ≤ ≥ ∈ ∉."""

    __slots__ = ()


class Listing(_Chain):
    """Links are a comma, a semicolon, "and" or "or"."""

    __slots__ = ()


class Measure(_Chain):
    """Amounts, each followed by its link: the words of a unit, or of what is counted."""

    __slots__ = ()


PI, E, IMAGINARY, INFINITY = (Constant(name) for name in ("pi", "e", "i", "infinity"))

# The circular functions and their hyperbolic twins. The inverse of each is "a" and its name.
TRIGONOMETRIC = frozenset(
    name + h for name in ("sin", "cos", "tan", "cot", "sec", "csc") for h in ("", "h")
)

_ARITHMETIC = frozenset({Number, Symbol, Sum, Product, Negation, Quotient, Power, Call, Unknown})
_NUMERIC = frozenset({PI, E, IMAGINARY, INFINITY})


def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def difference(left: Node, right: Node) -> Node:
    return Sum((left, Negation(right)))


def walk(*roots: Node) -> Iterator[Node]:
    """Yield every node, parents first and from left to right."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        pending.extend(node.parts[::-1])


def depth(root: Node) -> int:
    """Count the levels of a tree."""
    level, count = [root], 0
    while level:
        level, count = [part for node in level for part in node.parts], count + 1
    return count


def size(*roots: Node, most: int | None = None) -> int:
    """Count the nodes. A tree that shares its subtrees can be vast, so stop at `most`."""
    return sum(1 for _ in islice(walk(*roots), most))


def symbols(*roots: Node) -> frozenset[str]:
    """Return the names of the symbols in some trees."""
    return frozenset(node.name for node in walk(*roots) if type(node) is Symbol)


def is_scalar(root: Node) -> bool:
    """Say whether this stands for one number, once its symbols do."""
    return all(
        type(node) in _ARITHMETIC or (type(node) is Constant and node in _NUMERIC)
        for node in walk(root)
    )


def rewrite(root: Node, change: Callable[[Node], Node]) -> Node:
    """Apply `change` to every node, from the leaves up."""
    return change(root.with_parts(tuple([rewrite(part, change) for part in root.parts])))


def substitute(root: Node, values: Mapping[str, Node]) -> Node:
    """Replace each named symbol by its tree."""
    return rewrite(root, lambda node: values.get(node.name, node) if type(node) is Symbol else node)


def is_unevaluated(node: Node) -> bool:
    """Say whether this is a sum, a product, a limit, an integral, or the terms that "..." hides."""
    return isinstance(node, Unknown | Symbol) and (node.name[0] == "#" or node.name == "O_...")


def lacks_base(node: Node) -> bool:
    """Say whether this is a logarithm whose base is not written."""
    return type(node) is Call and node.name == "log" and len(node.items) == 1


def in_base_ten(root: Node) -> Node:
    """Give the base 10 to each logarithm that has none."""
    return rewrite(root, lambda n: Call("log", (*n.parts, number(10))) if lacks_base(n) else n)
