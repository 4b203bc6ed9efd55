"""Compiles an expression to a tape, or Wengert list: primitive operations, in order of use.

Value numbering makes sure that no operation appears twice, and small rationals are folded.
"""

import operator
import tomllib
import zlib
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from typing import Any, NamedTuple

from core.expr.arithmetic import Value, bit_size
from core.expr.errors import UndefinedError
from core.expr.notation import read_data
from core.expr.reader import read
from core.expr.tree import (
    Call,
    Constant,
    E,
    Negation,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Symbol,
    Unknown,
)


class Operation(NamedTuple):
    """A call of the method `name` of a number system, on the results of earlier operations."""

    name: str
    first: int = -1  # the places of its operands on the tape
    second: int = -1
    detail: Any = None  # what a "number", a "letter" or a "constant" has in place of operands


Tape = tuple[Operation, ...]  # the last operation gives the result
_Operand = int | Fraction  # a place on the tape, or a number that is not yet on it

_BINARY = {Sum: "add", Product: "multiply", Quotient: "divide", Power: "power"}
_FOLDS: dict[str, Callable[..., Fraction]] = {
    "add": operator.add,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negate": operator.neg,
    "whole_power": operator.pow,
}
_FOLDED_BITS = 256  # work on longer numbers waits until the tape is run, where it is counted
_FOLDED_EXPONENT = 10  # and so do powers from this one up


def record(node: Node) -> Tape:
    """Compile a scalar expression. Raise UndefinedError for anything else.

    >>> [operation.name for operation in record(read("sin(x) + (1 + 2) sin(x)"))]
    ['letter', 'sin', 'number', 'multiply', 'add']
    """
    recorder = _Recorder()
    recorder.place(recorder.visit(node, {}))
    return tuple(recorder.places)


def run(tape: Tape, point: Mapping[str, Value], numbers: Any) -> list[Value]:
    """Return the value of each operation, in a number system such as `Arithmetic`."""
    values: list[Value] = []
    for name, first, second, detail in tape:
        if second >= 0:
            value = getattr(numbers, name)(values[first], values[second])
        elif first >= 0:
            value = getattr(numbers, name)(values[first])
        elif name != "letter":
            value = getattr(numbers, name)(detail)
        elif (value := point.get(detail)) is None:
            raise UndefinedError(f"{detail} has no value")
        values.append(value)
    return values


@cache
def _definitions() -> dict[tuple[str, int], Node]:
    """Load each defined function's formula in u and v, by its name and its count of arguments."""
    return {
        (head.partition("(")[0], head.count(",") + 1): read(formula)
        for head, formula in tomllib.loads(read_data("functions.toml")).items()
    }


class _Recorder:
    def __init__(self) -> None:
        self.places: dict[Operation, int] = {}
        self._visited: dict[int, _Operand] = {}  # by identity: a derivative shares its subtrees

    def place(self, operand: _Operand) -> int:
        """Return an operand's place, putting it on the tape if it is a number."""
        return operand if isinstance(operand, int) else self._leaf("number", operand)

    def visit(self, node: Node, arguments: Mapping[str, _Operand]) -> _Operand:
        """Record a tree. Within a function's definition, `arguments` gives u and v."""
        if type(node) is Number:
            return node.value
        if type(node) is Symbol:
            return arguments[node.name] if arguments else self._leaf("letter", node.name)
        if arguments:
            return self._branch(node, arguments)
        if id(node) not in self._visited:
            self._visited[id(node)] = self._branch(node, arguments)
        return self._visited[id(node)]

    def _branch(self, node: Node, arguments: Mapping[str, _Operand]) -> _Operand:
        if type(node) is Power and node.base == E:
            return self._apply("exp", self.visit(node.exponent, arguments))
        parts = [self.visit(part, arguments) for part in node.parts]
        if type(node) in _BINARY:
            return reduce(partial(self._apply, _BINARY[type(node)]), parts)
        match node:
            case Negation():
                return self._apply("negate", *parts)
            case Call(name):
                return self._call(name, parts)
            case Constant(name):
                return self._leaf("constant", name)
            case Unknown(name):
                seed: _Operand = Fraction(zlib.crc32(name.encode()) % 9973 + 1, 1009)
                return reduce(partial(self._apply, "scramble"), parts, seed)
        raise UndefinedError("it is not a number")

    def _call(self, name: str, parts: Sequence[_Operand]) -> _Operand:
        if definition := _definitions().get((name, len(parts))):
            return self.visit(definition, dict(zip("uv", parts, strict=False)))
        if len(parts) <= 2:
            return self._apply(name, *parts)
        return reduce(lambda *pair: self._call(name, pair), parts)

    def _apply(self, name: str, *operands: _Operand) -> _Operand:
        last = operands[-1]
        if type(last) is Fraction:
            if name == "power" and last.denominator == 1:
                name = "whole_power"
            if type(operands[0]) is Fraction and _can_fold(name, operands[0], last):
                return _FOLDS[name](*operands)
        operation = Operation(name, *map(self.place, operands))
        return self.places.setdefault(operation, len(self.places))

    def _leaf(self, name: str, detail: object) -> int:
        return self.places.setdefault(Operation(name, -1, -1, detail), len(self.places))


def _can_fold(name: str, first: Fraction, last: Fraction) -> bool:
    """Say whether an operation on numbers is quick, exact and sure to have a value."""
    if name not in _FOLDS or max(bit_size(first), bit_size(last)) > _FOLDED_BITS:
        return False
    if name == "whole_power":
        return bool(first) and abs(last) < _FOLDED_EXPONENT
    return name != "divide" or bool(last)
