"""Finds the first link that does not hold in a response's chains of equal expressions."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

from core.common.limits import DEFINITION_NODES, FUNCTION_DEPTH, WORK_LINKS
from core.derivatives.comparison import any_difference
from core.derivatives.formulas import (
    CANNOT_READ,
    Formula,
    Head,
    defined_by,
    formulas,
    head_of,
    is_doubted,
    statements,
)
from core.derivatives.reading import OPERATOR, Function, read_variable
from core.derivatives.rules import derive
from core.derivatives.sides import paid_for, readings
from core.derivatives.vocabulary import load_vocabulary
from core.expr.errors import UndecidedError, UnreadableError
from core.expr.evaluate import Point
from core.expr.tree import Node, depth, size, substitute, symbols


@dataclass(frozen=True)
class FalseLink:
    """The response has `left` = `right`, but they differ at `point`."""

    left: str
    right: str
    point: Point

    def to_json(self) -> dict[str, Any]:
        return {"left": self.left, "right": self.right, "point": point_json(self.point)}


def point_json(point: Point) -> dict[str, str]:
    return {name: str(value) for name, value in point.items()}


def find_slip(text: str, answer: str, function: Function) -> FalseLink | None:
    """Return the first link of the working that is false however it is read, if there is one."""
    # The first slip may be in what cannot be read, so none is named after that.
    with suppress(UndecidedError, *CANNOT_READ):
        reader = _WorkReader(function, statements(answer, function.budget)[-1][-1])
        chains = _chains(formulas(text, function.budget))
        if len({side for chain in chains for side in chain if not head_of(side)}) < 2:
            return None  # an answer alone is not work
        return next(filter(None, map(reader.slip_in, chains[:WORK_LINKS])), None)
    return None


def _chains(work: list[Formula]) -> list[list[str]]:
    """Join statements into chains. One goes on if the next starts with "=" or the same side."""
    chains: list[list[str]] = []
    for formula in work:
        if is_doubted(formula.lead.rpartition(".")[2]):
            continue
        for sides in formula.statements:
            is_reworded = len(sides) == 1 and load_vocabulary().rewording.search(formula.lead)
            if chains and is_reworded:
                chains[-1] += sides
            elif chains and len(sides) > 1 and _carries_on(chains[-1], sides[0]):
                chains[-1] += sides[1:]
            elif len(sides) > 1:
                chains.append(sides)
    return [
        [side for side, before in zip(c, ["", *c], strict=False) if side != before] for c in chains
    ]


def _carries_on(chain: list[str], first: str) -> bool:
    return not first or (first == chain[0] and not defined_by(first))


class _WorkReader:
    """Goes through the chains in order, and remembers the letters that they define."""

    def __init__(self, function: Function, answer: str) -> None:
        self.function, self.answer = function, answer
        self.defined: dict[str, Node | None] = {}  # None, if the definition could not be read

    def slip_in(self, chain: list[str]) -> FalseLink | None:
        """Return a chain's first false link, if the chain is meant as an identity."""
        if name := defined_by(chain[0]):
            self._define(name, chain)
            chain = chain[1:]
        first, head = chain[0], head_of(chain[0])
        is_derivative = head or OPERATOR.match(first) or first.endswith("'")
        known = list(self._known(chain[:WORK_LINKS], head)) if len(chain) > 1 else []
        self.function.budget.spend(0)  # a side is not to be passed over for want of steps
        if not (is_derivative or chain[-1] == self.answer or self._rewrites_the_function(known)):
            return None  # it may be an equation to solve, and no identity
        for (left, before), (right, after) in pairwise(known):
            if point := self._differ(before, after):
                is_one_link = (left, right) in pairwise(chain) or left == first
                if not is_one_link:
                    raise UnreadableError("the slip is beside a side that cannot be read")
                return FalseLink(left, right, point)
        return None

    def _rewrites_the_function(self, known: list[tuple[str, list[Node]]]) -> bool:
        if len(known) < 2 or self.function.variable not in symbols(*known[-1][1]):
            return False
        return self._differ([self.function.tree], known[0][1]) is None

    def _define(self, name: str, chain: list[str]) -> None:
        if name in self.function.letters or name == "y":
            return
        self.defined[name] = None
        argument = chain[0].partition("(")[2].rstrip(") ")
        with suppress(*CANNOT_READ):
            if not argument or read_variable(argument) == self.function.variable:
                tree = self._readings(chain[1])[0]
                is_vast = size(tree) > DEFINITION_NODES
                self.defined[name] = None if is_vast or depth(tree) > FUNCTION_DEPTH else tree

    def _known(self, chain: list[str], head: Head | None) -> Iterator[tuple[str, list[Node]]]:
        """Yield the sides that can be read. A rule in general, such as u'v + uv', cannot."""
        for at, side in enumerate(chain):
            with suppress(*CANNOT_READ):
                yield side, [self._meant_by(head)] if head and not at else self._readings(side)

    def _meant_by(self, head: Head) -> Node:
        """Return the derivative that a head such as u' names."""
        variable, name = self.function.variable, head.name or "y"
        is_set = name in (self.function.name, "y", "f")
        tree = self.defined.get(name, self.function.tree if is_set else None)
        if tree is None or (head.by and head.by != variable):
            raise UnreadableError("it is the derivative of something else")
        return derive(tree, variable, self.function.budget)[0]

    def _readings(self, side: str) -> list[Node]:
        trees = readings(side, self.function)
        values = {name: tree for name, tree in self.defined.items() if tree}
        trees = [paid_for(substitute(tree, values), self.function.budget) for tree in trees]
        if not symbols(*trees) <= self.function.letters:
            raise UnreadableError("it has letters that the function has not")
        return trees

    def _differ(self, before: list[Node], after: list[Node]) -> Point | None:
        """Return a point at which two sides differ, if they do in every reading."""
        points = []
        for left, right in product(before, after):
            found = left != right and any_difference(self.function, right, left)
            if not found:
                return None
            points.append(found.point)
        return points[0]
