"""Decides whether two expressions are equal, by evaluating them at sample points."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain

from core.common.budget import Budget
from core.expr.arithmetic import Arithmetic, Value, is_real
from core.expr.comparison import Difference, PointComparison
from core.expr.errors import UndefinedError, step_budget
from core.expr.evaluate import OPERATION_STEPS, Point, evaluate
from core.expr.sampling import Sampler
from core.expr.tape import Tape, record, run
from core.expr.tree import (
    IMAGINARY,
    INFINITY,
    Call,
    Negation,
    Node,
    Number,
    Product,
    difference,
    size,
    symbols,
    walk,
)


def infinite_sign(node: Node) -> int:
    """Return 1 for ∞, -1 for -∞, and 0 for anything else."""
    if type(node) is Negation:
        return -infinite_sign(node.operand)
    return int(node == INFINITY)


class Comparer:
    """Comparisons that share one budget.

    Args:
        tolerance: The relative error that is allowed if either side has a decimal.
        budget: Pays for all the work; by default, as much as one grade may take.

    >>> from core.expr.reader import read
    >>> Comparer().same(read("(x + 1)^2"), read("x^2 + 2x + 1"))
    True
    """

    def __init__(self, tolerance: Fraction | None = None, budget: Budget | None = None) -> None:
        self.tolerance = tolerance
        self.budget = budget or step_budget()

    def value(self, node: Node, point: Point | None = None, *, real: bool = False) -> Value:
        """Evaluate an expression within the budget."""
        return evaluate(node, point, self.budget, real=real)

    def is_defined(self, node: Node) -> bool:
        """Say whether an expression without symbols has a value."""
        try:
            self.value(node)
        except UndefinedError:
            return False
        return True

    def sign(self, node: Node, point: Point | None = None) -> int:
        """Return -1, 0 or 1. Raise UndefinedError if the value is not real."""
        value = self.value(node, point)
        if not is_real(value):
            raise UndefinedError("a value is not real")
        return int(value > 0) - int(value < 0)

    def same(self, expected: Node, given: Node) -> bool:
        """Say whether the two agree wherever both are defined."""
        return self.counterexample(expected, given) is None

    def counterexample(self, expected: Node, given: Node) -> Point | None:
        """Return a point at which the two differ, which is empty if they have no symbols.

        Return None if they agree wherever both are defined. Raise UndecidedError if that is at
        too few points, or UndefinedError if a constant has no value.
        """
        self.budget.spend(4)
        if expected == given:
            return None
        if type(expected) is Number and type(given) is Number and not self.tolerance:
            return {}
        if infinite_sign(expected) or infinite_sign(given):
            return None if infinite_sign(expected) == infinite_sign(given) else {}
        nodes = list(walk(expected, given))
        is_rounded = any(type(node) is Number and node.places is not None for node in nodes)
        tolerance = self.tolerance if is_rounded else None
        if symbols(expected, given):
            equality = _Equality(self._sampler(expected, given), tolerance, IMAGINARY not in nodes)
            found = equality.on_every_branch()
            return found.point if found else None
        error = difference(given, expected)
        if not self.value(error):
            return None
        allowed = Product((Number(tolerance or Fraction(0)), Call("abs", (expected,))))
        is_near = tolerance and self.sign(difference(allowed, Call("abs", (error,)))) >= 0
        return None if is_near else {}

    def points(self, *nodes: Node) -> Iterator[Point]:
        """Yield sample values for the symbols of some expressions, with the most varied first."""
        sampler = self._sampler(*nodes)
        return chain(sampler.grid(), sampler.branches(), sampler.search())

    def _sampler(self, *nodes: Node) -> Sampler:
        self.budget.spend(OPERATION_STEPS * size(*nodes))
        letters = symbols(*nodes)
        variable = "x" if "x" in letters else min(letters, default="x")
        return Sampler([*map(record, nodes)], variable, True, self.budget)


class _Equality(PointComparison):
    """Compares the two formulas of a sampler, exactly or within a relative tolerance."""

    def __init__(self, sampler: Sampler, tolerance: Fraction | None, real: bool) -> None:
        super().__init__(sampler)
        self.tolerance, self.real = tolerance, real

    def expected_at(self, point: Point, numbers: Arithmetic) -> Value:
        return self._value(self.sampler.tapes[0], point, numbers)

    def compare_at(self, point: Point, expected: Value, numbers: Arithmetic) -> Difference | None:
        error = numbers.add(self._value(self.sampler.tapes[1], point, numbers), -expected)
        if error and self.tolerance:
            allowed = numbers.multiply(self.tolerance, abs(expected))
            error = numbers.add(allowed, -abs(error)) < 0
        return Difference(point) if error else None

    def _value(self, tape: Tape, point: Point, numbers: Arithmetic) -> Value:
        self.budget.spend(OPERATION_STEPS * len(tape))
        return run(tape, point, numbers)[-1]
