"""Grows one function from its leaves, keeping only parts that are tame on a stretch of the line."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from core.expr.dual import estimate
from core.expr.factors import product
from core.expr.tape import record
from core.expr.tree import (
    PI,
    Call,
    E,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    number,
)

_VARIABLES = ("x",) * 7 + ("t", "t", "theta")
_CONSTANTS = {"a": 0.83, "b": 1.27, "k": 0.61}  # and the values at which they are tried
_STRETCHES = ((0.3019, 0.6053, 0.7129), (1.2847, 1.3713, 1.4519), (2.3431, 2.4317, 2.5183))
_TAME = (1e-3, 1e4)  # the sizes allowed to the value and to the slope of any part
_TRIES = 12

# By rarity: each tier draws on the first so many rows.
_FUNCTIONS = (
    ("sin", "cos", "tan", "ln", "sqrt", "exp", "power", "power") * 2,
    ("asin", "atan", "sec", "cot", "sinh", "cosh", "root", "base", "log", "fraction"),
    ("acos", "csc", "tanh", "sech", "asinh", "acosh", "atanh", "asec"),
)
_JOINS = (("sum", "product", "quotient") * 3, ("difference",), ("difference", "tower"))
_UNDONE = {("ln", "exp"), ("exp", "ln"), ("power", "sqrt"), ("sqrt", "power"), ("power", "power")}


@dataclass(frozen=True)
class Tier:
    """A level of difficulty."""

    name: str
    operations: tuple[int, int]  # the fewest and the most
    rarity: int


@dataclass(frozen=True)
class _Part:
    tree: Node
    kind: str
    is_positive: bool


class Grower:
    """One attempt at a random function, with no coefficient above `largest`."""

    def __init__(self, random: Random, tier: Tier, largest: int) -> None:
        self.random, self.tier, self.largest = random, tier, largest
        self.variable = random.choice(_VARIABLES)
        self.stretch = random.choice(_STRETCHES)
        self.has_constants = tier.rarity > 0 and random.randrange(4) == 0

    def function(self) -> Node | None:
        """Return a function, or None if no tame one was found."""
        part = self._grow(self.random.randint(*self.tier.operations))
        return part.tree if part else None

    def _grow(self, operations: int) -> _Part | None:
        if not operations:
            return self._first_tame(self._leaf)
        if self.random.randrange(5) < (3 if operations < 4 else 2):
            inner = self._grow(operations - 1)
            return inner and self._first_tame(lambda: self._applied(inner))
        share = self.random.randrange(operations)
        left, right = self._grow(share), self._grow(operations - 1 - share)
        return left and right and self._first_tame(lambda: self._joined(left, right))

    def _first_tame(self, propose: Callable[[], tuple[str, Node | None]]) -> _Part | None:
        for _ in range(_TRIES):
            kind, tree = propose()
            if tree is not None and (values := self._tame_values(tree)):
                return _Part(tree, kind, min(values) > 0)
        return None

    def _tame_values(self, tree: Node) -> list[float] | None:
        """Return the values on the stretch, or None if a value or a slope is of extreme size.

        The bounds are far from where floats give out, so every machine decides alike.
        """
        tape, found = record(tree), []
        for x in self.stretch:
            sizes = estimate(tape, _CONSTANTS | {self.variable: x}, self.variable)
            if not sizes or not all(_TAME[0] < abs(size) < _TAME[1] for size in sizes):
                return None
            found.append(sizes[0])
        return found

    def _coefficient(self) -> Node:
        if self.has_constants and self.random.randrange(3) == 0:
            return self.random.choice([PI, *map(Symbol, _CONSTANTS)])
        return number(self.random.randint(2, self.largest))

    def _leaf(self) -> tuple[str, Node]:
        x = Symbol(self.variable)
        power = Power(x, number(self.random.randint(2, 4)))
        a, b = self._coefficient(), self._coefficient()
        shapes = (
            x, x, x, power, Product((a, x)), Product((a, power)), Quotient(x, a), Sum((x, b)),
            Sum((power, b)), Sum((Product((a, x)), b)), Sum((Product((a, x)), Negation(b))),
            Sum((b, Negation(power))), Sum((power, Product((a, x)))),
        )  # fmt: skip
        tree = self.random.choice(shapes)
        return "power" if tree is power else "leaf", tree

    def _choose(self, rows: tuple[tuple[str, ...], ...]) -> str:
        return self.random.choice([name for row in rows[: self.tier.rarity + 1] for name in row])

    def _applied(self, inner: _Part) -> tuple[str, Node | None]:
        kind, u, pick = self._choose(_FUNCTIONS), inner.tree, self.random.choice
        is_undone = (kind, inner.kind) in _UNDONE or inner.kind in ("a" + kind, kind[1:])
        if is_undone or (kind in ("root", "fraction") and not inner.is_positive):
            return kind, None
        match kind:
            case "exp":
                return kind, Power(E, pick((u, u, _negated(u))))
            case "power":
                return kind, Power(u, number(pick((2, 2, 3, 3, 4, 5, -1, -2))))
            case "fraction":
                return "power", Power(u, number(Fraction(pick((3, 5, -1, -3)), pick((2, 4)))))
            case "root":
                return "sqrt", Call("root", (u, number(pick((3, 4, 5)))))
            case "base":
                return "exp", Power(number(pick((2, 3, 5, 10))), u)
            case "log":
                return "ln", Call("log", (u, number(pick((2, 3, 10)))))
        return kind, Call(kind, (u,))

    def _joined(self, left: _Part, right: _Part) -> tuple[str, Node | None]:
        kind, u, v = self._choose(_JOINS), left.tree, right.tree
        if kind != "tower" and _would_merge(u, v, is_sum=kind in ("sum", "difference")):
            return kind, None
        match kind:
            case "sum" | "difference":
                return kind, Sum(
                    (*_items(u, Sum), *_items(v if kind == "sum" else _negated(v), Sum))
                )
            case "product":
                factors = [*_items(u, Product), *_items(v, Product)]
                # Nobody writes x·x, or a number in the middle of a product.
                is_plain = len({*factors}) == len(factors) and _items(v, Product)[0].parts
                return kind, product(factors) if is_plain else None
            case "quotient":
                return kind, Quotient(u, v)
        return kind, Power(u, v) if left.is_positive else None


def _would_merge(left: Node, right: Node, is_sum: bool) -> bool:
    """Say whether two parts would collapse into one, as in 5x + 2x or x³/x²."""
    if not is_sum:
        return left == right or bool(_degree(left) and _degree(right))
    degrees = ({_degree(term) for term in _items(side, Sum)} for side in (left, right))
    return left == right or bool(set.intersection(*degrees) - {None})


def _degree(term: Node) -> Fraction | None:
    """Return the power of the variable in a monomial, or None for anything else."""
    match term:
        case Symbol(name) if name in _VARIABLES:
            return Fraction(1)
        case Power(Symbol(), Number(value)):
            return value
        case Negation(inner) | Product((_, inner)) if (
            _degree(term.parts[0]) == 0 or len(term.parts) == 1
        ):
            return _degree(inner)
        case Quotient(top, bottom) if _degree(bottom) == 0:
            return _degree(top)
    return None if term.parts else Fraction(0)


def _items(tree: Node, kind: type[Node]) -> tuple[Node, ...]:
    return tree.parts if type(tree) is kind else (tree,)


def _negated(tree: Node) -> Node:
    return tree.operand if type(tree) is Negation else Negation(tree)
