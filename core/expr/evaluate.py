"""Evaluates an expression at a point, at whatever precision its own numbers call for."""

from collections.abc import Mapping
from fractions import Fraction

from core.common.budget import Budget
from core.common.limits import WORKING_BITS
from core.expr.arithmetic import FIRST_BITS, Arithmetic, Value
from core.expr.errors import TooLargeError, UndefinedError, step_budget
from core.expr.tape import record, run
from core.expr.tree import Node, size

Point = Mapping[str, Fraction]

OPERATION_STEPS = 4  # to record or to run one operation, besides what `Arithmetic` counts


def evaluate(
    node: Node, point: Point | None = None, budget: Budget | None = None, *, real: bool = False
) -> Value:
    """Return a Fraction, or else an mpmath number. Raise UndefinedError or TooLargeError.

    Args:
        node: The expression.
        point: The value of each of its symbols.
        budget: Pays for the work; by default, as much as one grade may take.
        real: Whether a complex value on the way counts as no value.

    >>> from core.expr.reader import read
    >>> evaluate(read("x^2 + sin(pi)"), {"x": Fraction(2, 3)})
    Fraction(4, 9)
    """
    budget = budget or step_budget()
    budget.spend(OPERATION_STEPS * size(node, most=max(budget.left, 1)))
    tape, bits = record(node), FIRST_BITS
    # A very large or very small value on the way could hide a difference, as in 1 + e^-1000.
    while bits <= WORKING_BITS:
        arithmetic = Arithmetic(bits, budget, real)
        budget.spend(OPERATION_STEPS * len(tape))
        try:
            value = run(tape, point or {}, arithmetic)[-1]
        except UndefinedError:
            if arithmetic.needed <= bits:
                raise
        else:
            if arithmetic.needed <= bits:
                return value
        bits = arithmetic.needed + 64
    raise TooLargeError(f"it takes more than {WORKING_BITS:,} bits of precision")
