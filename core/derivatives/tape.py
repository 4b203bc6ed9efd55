"""An expression as a list of primitive operations, in which nothing is worked out twice.

Every function is spelled in exp, ln, sin, cos, atan and powers. So the slopes that `dual` finds
owe nothing to the table of derivatives in `rules`, and can check it.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from core.expr.arithmetic import bit_size
from core.expr.errors import UnreadableError
from core.expr.tree import (
    OF_RECIPROCAL,
    PI,
    RECIPROCALS,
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
)


class Operation(NamedTuple):
    name: str
    first: int = -1  # the places of its operands on the tape
    second: int = -1
    detail: Any = None  # a number, a letter or an exponent


Tape = tuple[Operation, ...]  # the last operation gives the result

_HALF = Fraction(1, 2)
_QUOTIENTS = {"tan": ("sin", "cos"), "cot": ("cos", "sin"), "tanh": ("sinh", "cosh")}
_EXACT: dict[str, Callable[..., Fraction]] = {
    "add": lambda a, b: a + b,
    "multiply": lambda a, b: a * b,
    "divide": lambda a, b: a / b,
    "negate": lambda a: -a,
}
_FOLDED_BITS = 256
_SERIES = frozenset({"exp", "ln", "turn", "atan"})


class Cost(NamedTuple):
    """What it takes to run a tape once."""

    products: int  # operations that cost about as much as a multiplication
    series: int  # those that sum a series
    literal_bits: int

    @classmethod
    def of(cls, tape: Tape) -> "Cost":
        products = series = literal_bits = 0
        for name, _, _, detail in tape:
            products += 1
            if name in _SERIES:
                series += 1
            elif name == "number":
                literal_bits += bit_size(detail)
            elif name == "power":
                products += min(detail.bit_length(), 64)
            elif name == "root":  # any but a square root is by way of ln and exp
                products, series = products + 3, series + 2 * (detail != 2)
        return cls(products, series, literal_bits)

    def at(self, bits: int) -> int:
        """Return the steps at this precision."""
        products = self.products * (4 + (bits >> 10) ** 2)
        return 20 + products + self.series * (4 + (bits >> 7) ** 2) + (self.literal_bits >> 5)


def record(node: Node) -> Tape:
    recorder = Recorder()
    return leading_to(recorder.operations, recorder.place(node))


def leading_to(tape: Tape | list[Operation], last: int) -> Tape:
    """Return just the operations that the one at `last` rests on."""
    needed = {last}
    for place in range(last, -1, -1):
        if place in needed:
            needed.update(tape[place][1:3])
    kept = sorted(needed - {-1})
    if len(kept) == last + 1:
        return tuple(tape[: last + 1])
    moved = {old: new for new, old in enumerate(kept)} | {-1: -1}
    return tuple(
        [Operation(name, moved[a], moved[b], c) for name, a, b, c in map(tape.__getitem__, kept)]
    )


class Recorder:
    def __init__(self) -> None:
        self.operations: list[Operation] = []
        self._places: dict[Operation, int] = {}
        self._seen: dict[int, int] = {}  # by identity, since a derivative shares its subtrees

    def place(self, node: Node) -> int:
        if id(node) not in self._seen:
            self._seen[id(node)] = self._record(node)
        return self._seen[id(node)]

    def _record(self, node: Node) -> int:
        if type(node) is Number:
            return self._number(node.value)
        if type(node) is Symbol:
            return self._put(Operation("letter", detail=node.name))
        if type(node) is Power and node.base == E:
            return self._do("exp", self.place(node.exponent))
        parts = [self.place(part) for part in node.parts]
        match node:
            case Sum() | Product():
                name = "add" if type(node) is Sum else "multiply"
                return reduce(lambda a, b: self._do(name, a, b), parts)
            case Negation():
                return self._do("negate", *parts)
            case Quotient():
                return self._do("divide", *parts)
            case Power():
                return self._power(*parts)
            case Call("root"):
                return self._power(parts[0], self._do("divide", self._number(1), parts[1]))
            case Call("log") if len(parts) == 2:
                return self._do("divide", *(self._do("ln", part) for part in parts))
            case Call(name):
                return self._call(name, parts[0])
        if node not in (PI, E):
            raise UnreadableError("it is not a real number")
        return self._do("pi") if node == PI else self._do("exp", self._number(1))

    def _put(self, operation: Operation) -> int:
        place = self._places.setdefault(operation, len(self.operations))
        if place == len(self.operations):
            self.operations.append(operation)
        return place

    def _number(self, value: Fraction | int) -> int:
        exact = value.numerator if value.denominator == 1 else value  # an int is quicker to hash
        return self._put(Operation("number", detail=exact))

    def _exact(self, place: int) -> Fraction | None:
        name, _, _, value = self.operations[place]
        if name != "number" or max(abs(value.numerator), value.denominator) >> _FOLDED_BITS:
            return None
        return Fraction(value)

    def _do(self, name: str, *operands: int) -> int:
        """Rationals stay exact, so that the exponent of x^(1 - 1/3) is known to be an odd root."""
        if name in _EXACT and self.operations[operands[0]].name == "number":
            values = [self._exact(operand) for operand in operands]
            if None not in values and (name != "divide" or values[1]):
                return self._number(_EXACT[name](*values))
        return self._put(Operation(name, *operands))

    def _power(self, base: int, exponent: int) -> int:
        exact = self._exact(exponent)
        if exact is None:
            return self._do("exp", self._do("multiply", exponent, self._do("ln", base)))
        if exact.denominator > 1:
            base = self._put(Operation("root", base, detail=exact.denominator))
        if exact.numerator == 1:
            return base
        if (value := self._exact(base)) and abs(exact.numerator) < 10:
            return self._number(value**exact.numerator)
        return self._put(Operation("power", base, detail=exact.numerator))

    def _call(self, name: str, x: int) -> int:
        do, call = self._do, self._call
        if name in ("sin", "cos"):
            return do(name, do("turn", x))
        if name in ("exp", "ln", "log", "atan", "abs", "sign"):
            return do("ln" if name == "log" else name, x)
        if name in _QUOTIENTS:
            return do("divide", *(call(part, x) for part in _QUOTIENTS[name]))
        if name == "sqrt":
            return self._put(Operation("root", x, detail=2))
        one, half = self._number(1), self._number(_HALF)
        if name in RECIPROCALS:
            return do("divide", one, call(RECIPROCALS[name], x))
        if name in OF_RECIPROCAL:
            return call(OF_RECIPROCAL[name], do("divide", one, x))

        def minus(left: int, right: int) -> int:
            return do("add", left, do("negate", right))

        match name:
            case "sinh" | "cosh":
                up = do("exp", x)
                down = do("divide", one, up)
                whole = minus(up, down) if name == "sinh" else do("add", up, down)
                return do("multiply", half, whole)
            case "asin":
                cosine = call("sqrt", minus(one, do("multiply", x, x)))
                return do("divide", do("atan", do("divide", x, do("add", one, cosine))), half)
            case "acos" | "acot":
                other = call("asin" if name == "acos" else "atan", x)
                return minus(do("multiply", half, do("pi")), other)
            case "asinh" | "acosh":
                square = do("multiply", x, x)
                inside = do("add", square, one) if name == "asinh" else minus(square, one)
                return do("ln", do("add", x, call("sqrt", inside)))
            case "atanh":
                return do(
                    "multiply", half, do("ln", do("divide", do("add", one, x), minus(one, x)))
                )
        raise UnreadableError(f"the function {name!r} has no derivative here")
