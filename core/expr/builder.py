"""Builds the tree as the parser goes. Each method is named after a rule of the grammar."""

from itertools import groupby
from typing import Any

from lark import Transformer

from core.expr.errors import UnreadableError
from core.expr.factors import Binder, Enclosed, Factor, Function, opened, product, read_run
from core.expr.notation import Token
from core.expr.tree import (
    Call,
    Group,
    Listing,
    Measure,
    Negation,
    Node,
    Power,
    Quotient,
    Relation,
    Sum,
    Unknown,
)

Parts = list[Any]  # tokens and what earlier rules built, in the order of the rule


class Builder(Transformer[Token, Node]):
    def listing(self, parts: Parts) -> Node:
        return Listing(tuple(parts[::2]), _values(parts[1::2]))

    def statement(self, parts: Parts) -> Node:
        return Relation(tuple(parts[::2]), _values(parts[1::2]))

    def ratio(self, parts: Parts) -> Node:
        return Group("ratio", tuple(parts))

    def combination(self, parts: Parts) -> Node:
        left, operator, right = parts
        return Group(operator.value, (left, right))

    def measure(self, parts: Parts) -> Node:
        return Measure((parts[0], *_values(parts[2::2])), _values(parts[1::2]))

    def sum(self, parts: Parts) -> Node:
        return Sum((parts[0], *map(_signed, parts[1::2], parts[2::2])))

    def signed(self, parts: Parts) -> Node:
        return _signed(parts[0], opened(parts[1]))

    def product(self, parts: Parts) -> Node:
        """Work from left to right: a stroke divides by one factor, so 1/2x is half of x."""
        factors: list[Node] = []
        outer: list[tuple[list[Node], Binder]] = []  # each reaches to the end of the product
        marks: list[Token] = []
        for part in parts:
            if isinstance(part, Token):
                marks.append(part)
                continue
            for factor in part:
                if isinstance(factor, Binder):
                    if any(mark.value != "*" for mark in marks):
                        raise UnreadableError(f"this {factor.name} needs brackets")
                    outer.append((factors, factor))
                    factors, marks = [], []
                    continue
                while len(marks) > 1:
                    factor = _signed(marks.pop(), factor)
                if marks and marks.pop().value == "/":
                    factors, factor = [], Quotient(product(factors), factor)
                factors.append(factor)
        for before, binder in reversed(outer):
            factors = [*before, binder.applied(factors)]
        return product(factors)

    def run(self, parts: Parts) -> list[Node | Binder]:
        factors: list[Node | Binder] = []
        for is_binder, group in groupby(parts, lambda part: isinstance(part, Binder)):
            items = list(group)
            factors += items if is_binder else read_run(items)
        return factors

    def binder(self, parts: Parts) -> Binder:
        name, lower, upper = parts
        return Binder(name.value, lower and opened(lower), upper and opened(upper))

    def function(self, parts: Parts) -> Function:
        name, base, exponent = parts
        return Function(name.value, base and opened(base), exponent and opened(exponent))

    def applied(self, parts: Parts) -> Node:
        return product(read_run(parts))

    def power(self, parts: Parts) -> Factor:
        base, exponent = parts
        if isinstance(base, Enclosed):
            return Enclosed(base.inside, opened(exponent))
        return Power(base, opened(exponent))

    def suffixed(self, parts: Parts) -> Node:
        return Call(parts[1].value, (opened(parts[0]),))

    def leaf(self, parts: Parts) -> Any:
        return parts[0].value

    def braced(self, parts: Parts) -> Factor:
        items = _items(parts[0])
        return Enclosed(items[0] if len(items) == 1 else Group("{}", items), is_braced=True)

    def bracketed(self, parts: Parts) -> Factor:
        brackets, items = parts[0].value + parts[2].value, _items(parts[1])
        if len(items) == 1 and brackets in ("()", "[]"):
            return Enclosed(items[0])
        if brackets in ("()", "[]", "<>") or (len(items) == 2 and brackets in ("(]", "[)")):
            return Enclosed(Group(brackets, items))
        raise UnreadableError("the brackets do not match")

    def unknown(self, parts: Parts) -> Node:
        name, opening, inside, closing = parts
        if opening.value + closing.value not in ("()", "[]"):
            raise UnreadableError("the brackets do not match")
        return Unknown(name.value, _items(inside))

    def fenced(self, parts: Parts) -> Node:
        opening, inside, closing = parts
        if opening.value != closing.value:
            raise UnreadableError("the brackets do not match")
        return Call(opening.value, (inside,))

    def stacked(self, parts: Parts) -> Node:
        kind, top, bottom = parts[0].value, opened(parts[1]), opened(parts[2])
        return Quotient(top, bottom) if kind == "fraction" else Call(kind, (top, bottom))

    def infix_stacked(self, parts: Parts) -> Node:
        top, kind, bottom = parts
        return self.stacked([kind, top, bottom])

    def square_root(self, parts: Parts) -> Node:
        return Call("sqrt", (opened(parts[0]),))

    def root(self, parts: Parts) -> Node:
        return Call("root", (opened(parts[2]), parts[0]))

    def set(self, parts: Parts) -> Node:
        return Group("{}", () if parts[0] is None else _items(parts[0]))

    def set_builder(self, parts: Parts) -> Node:
        return Group("such_that", tuple(parts))

    def matrix(self, parts: Parts) -> Node:
        if len({len(row.items) for row in parts}) > 1:
            raise UnreadableError("the rows of a matrix differ in length")
        return Group("matrix", tuple(parts))

    def row(self, parts: Parts) -> Node:
        return Group("row", tuple(parts))


def _values(tokens: Parts) -> tuple[Any, ...]:
    return tuple([token.value for token in tokens])


def _signed(sign: Token, operand: Node) -> Node:
    if sign.value == "+":
        return operand
    return Negation(operand) if sign.value == "-" else Group(sign.value, (operand,))


def _items(inside: Node) -> tuple[Node, ...]:
    is_list = isinstance(inside, Listing) and {*inside.links} in ({","}, {";"})
    return inside.parts if is_list else (inside,)
