"""Decides whether two expressions are equal, by evaluating their difference at sample points."""

from fractions import Fraction

from core.common.budget import Budget
from core.common.limits import WORKING_BITS
from core.expr.arithmetic import Value, is_real
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError, step_budget
from core.expr.evaluate import OPERATION_STEPS, Point, evaluate, evaluate_tape
from core.expr.samples import has_branches, sample_points
from core.expr.tape import record
from core.expr.tree import (
    IMAGINARY,
    INFINITY,
    Call,
    Negation,
    Node,
    Number,
    Product,
    Symbol,
    difference,
    walk,
)

_ENOUGH_POINTS = 6  # two different smooth formulas all but never agree at so many
_PROBE_BITS = 2_048  # further points only look for another branch, and e^x is dear at a far one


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
        self.budget.spend(OPERATION_STEPS * len(nodes))
        rounded = any(type(node) is Number and node.places is not None for node in nodes)
        error = difference(given, expected)
        tape = record(error)

        def agree(point: Point, real: bool = False, bits: int = WORKING_BITS) -> bool:
            if not evaluate_tape(tape, point, self.budget, real, bits):
                return True
            if not (self.tolerance and rounded):
                return False
            allowed = Product((Number(self.tolerance), Call("abs", (expected,))))
            return self.sign(difference(allowed, Call("abs", (error,))), point) >= 0

        if not any(type(node) is Symbol for node in nodes):
            return None if agree({}) else {}
        real, everywhere = IMAGINARY not in nodes, has_branches(nodes)
        agreed = 0
        trouble = UndecidedError("there are too few points at which both are defined")
        for point in sample_points(nodes):
            bits = WORKING_BITS if agreed < _ENOUGH_POINTS else _PROBE_BITS
            try:
                if not agree(point, real, bits):
                    return point
            except UndefinedError:
                continue
            except TooLargeError as excess:
                self.budget.spend(0)  # one point may be out of reach, but not the whole budget
                trouble = excess
                continue
            agreed += 1
            if agreed == _ENOUGH_POINTS and not everywhere:
                break
        if agreed < _ENOUGH_POINTS:
            raise trouble
        return None
