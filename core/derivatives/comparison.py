"""Compares two real functions at sample points, wherever a third is differentiable."""

from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction

from core.derivatives.reading import Function
from core.expr.arithmetic import Arithmetic, Value, is_real
from core.expr.comparison import ENOUGH_POINTS, Difference, NoDomainError, PointComparison
from core.expr.dual import slope_of
from core.expr.errors import UndecidedError, UndefinedError
from core.expr.evaluate import OPERATION_STEPS, Point
from core.expr.sampling import Sampler, can_branch
from core.expr.tape import Tape, record, run
from core.expr.tree import Node

_POINTS_TO_CHECK = 3  # of a result that our own rules gave


def quick_difference(
    function: Function, given: Node, expected: Node | None = None
) -> Difference | None:
    """Compare at a few points, with constants of both signs.

    Args:
        function: Gives the variable, the domain and the budget.
        given: The expression in question.
        expected: What it should equal; by default, the function's slope.
    """
    return _Comparison(function, given, expected, is_signed=True).at_some_points(_POINTS_TO_CHECK)


def any_difference(
    function: Function, given: Node, expected: Node | None = None
) -> Difference | None:
    """Compare on every branch. Raise UndecidedError if `given` lacks a value on just some.

    If a function can branch, its constants are positive, as the a of arcsin(x/a) is in books.
    """
    comparison = _Comparison(function, given, expected, not can_branch(function.tape))
    comparison.gaps = gaps = list[Difference]()
    try:
        found = comparison.on_every_branch()
    except NoDomainError:
        if comparison.agreed or len(gaps) < ENOUGH_POINTS:
            raise
        return gaps[0]
    if found is None and gaps:
        where = described(gaps[0].point)
        raise UndecidedError(f"it is right where it has a real value, but has none at {where}")
    return found


def is_derivative(function: Function, given: Node) -> bool:
    """Say whether `any_difference` would find none, and stop as soon as it would."""
    comparison = _Comparison(function, given, None, not can_branch(function.tape))
    with suppress(UndecidedError):
        return comparison.on_every_branch() is None
    return False


class _Comparison(PointComparison):
    no_domain = "too few real points were found at which the function is differentiable"

    def __init__(
        self, function: Function, given: Node, expected: Node | None, is_signed: bool
    ) -> None:
        self.function, self.given = function, record(given)
        self.expected = None if expected is None else record(expected)
        tapes = [tape for tape in (function.tape, self.expected, self.given) if tape]
        function.budget.spend(2 * OPERATION_STEPS * sum(map(len, tapes)))
        super().__init__(Sampler(tapes, function.variable, is_signed, function.budget))
        # With a list here, a point at which only `given` lacks a value is noted and passed over.
        self.gaps: list[Difference] | None = None

    def counts(self, difference: Difference) -> bool:
        if self.gaps is None or difference.given is not None:
            return True
        self.gaps.append(difference)
        return False

    def expected_at(self, point: Point, numbers: Arithmetic) -> Value:
        tape = self.function.tape
        slope = slope_of(tape, self._values(tape, point, numbers), self.function.variable, numbers)
        return self._values(self.expected, point, numbers)[-1] if self.expected else slope

    def compare_at(self, point: Point, expected: Value, numbers: Arithmetic) -> Difference | None:
        try:
            given = self._values(self.given, point, numbers)[-1]
        except UndefinedError:
            # √(x - 1)/√(x + 1) has a real value below -1, though by way of complex ones.
            numbers.real = False
            with suppress(UndefinedError):
                given = self._values(self.given, point, numbers)[-1]
                if is_real(given) and not numbers.add(-expected, given):
                    return None
            return Difference(point, _shown(expected, numbers), None)
        if not (error := numbers.add(-expected, given)):
            return None
        right, wrong, off = (_shown(value, numbers) for value in (expected, given, error))
        return Difference(point, right, f"off by {off}" if wrong == right else wrong)

    def _values(self, tape: Tape, point: Point, numbers: Arithmetic) -> list[Value]:
        self.budget.spend(len(tape))
        rounded = {name: numbers.inexact(value) for name, value in point.items()}  # for x^10000
        return run(tape, rounded, numbers)


def _shown(value: Value, numbers: Arithmetic) -> str:
    """Write a value to ten digits."""
    short = numbers.mp.mpf(numbers.inexact(value), prec=64)  # Python prints no very long mantissa
    return str(numbers.mp.nstr(short, 10)).removesuffix(".0")


def described(point: Point) -> str:
    """Write a point in decimals.

    >>> described({"x": Fraction(1, 4), "a": Fraction(3)})
    'a = 3, x = 0.25'
    """
    return ", ".join(f"{name} = {_decimal(value)}" for name, value in sorted(point.items()))


def _decimal(value: Fraction) -> str:
    exact = Context(prec=99).divide(Decimal(value.numerator), value.denominator)
    return f"{exact:f}" if abs(exact.adjusted()) < 25 else f"{exact.normalize():e}"
