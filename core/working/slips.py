"""Reports the equations of a response that are false, and that no innocent reading excuses."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Context as Precision
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Any

from core.common.decimals import show
from core.common.errors import Span
from core.common.limits import RESPONSE_CHARACTERS
from core.working.context import Context
from core.working.equations import Equation, find_equations
from core.working.excuses import Doubt, is_excused

_SHOWN_DIGITS = 12  # of a value that is not rational


@dataclass(frozen=True)
class Slip:
    """A false equation in a response's working.

    Attributes:
        span: Where the equation stands in the response.
        text: The equation as it is written.
        value: The true value of its calculation, as "42" or "7/2". With a root or π in it that
            does not cancel, a decimal of 12 digits.
    """

    span: Span
    text: str
    value: str

    def to_json(self) -> dict[str, Any]:
        return {"span": list(self.span), "text": self.text, "value": self.value}

    def __str__(self) -> str:
        return f"{' '.join(self.text.split())} (it comes to {show(Fraction(self.value))})"


def find_slips(response: str, problem: str = "") -> tuple[Slip, ...]:
    """Return the slips in a response, in order. When in doubt, report nothing.

    Args:
        response: Plain text, Markdown or LaTeX. One past the limit on length has no slips.
        problem: What was asked, which may set a base, a modulus or the units in use.

    >>> find_slips("He pays 3 * $12 = $38, or 38 / 5 = $7.60 a day.")
    (Slip(span=Span(start=8, end=21), text='3 * $12 = $38', value='36'),)
    """
    if len(response) > RESPONSE_CHARACTERS:
        return ()
    slips: list[Slip] = []
    for equation in _false_equations(response, problem[:RESPONSE_CHARACTERS]):
        span = equation.span
        if not (slips and slips[-1].span.holds(span)):  # a calculator's note repeats its equation
            slips.append(Slip(span, span.of(response), _true_value(equation)))
    return tuple(slips)


def _false_equations(response: str, problem: str) -> Iterator[Equation]:
    suspects: list[tuple[Equation, Fraction, Fraction]] = []
    last_right: dict[str, int] = {}  # where each calculation is last given its true value
    for equation in find_equations(response):
        left, right = equation.left.readings()[0], equation.right.readings()[0]
        if left != right:
            suspects.append((equation, left, right))
        elif not equation.right.is_calculation:
            last_right[equation.left.text] = equation.span.start
    if not suspects:
        return
    context = Context(problem, response, {equation.right.text for equation, _, _ in suspects})
    for equation, left, right in suspects:
        is_redone = last_right.get(equation.left.text, 0) > equation.span.end
        if not (is_redone or is_excused(Doubt(equation, context, left, right))):
            yield equation


def _true_value(equation: Equation) -> str:
    """Write the calculation's value, taking any "%" or "dozen" as the result seems to take it."""
    side = equation.calculation
    other = equation.left if side is equation.right else equation.right
    pairs = product(side.readings(), other.readings())
    value, _ = min(pairs, key=lambda pair: abs(pair[0] - pair[1]) / (sum(map(abs, pair)) or 1))
    if side.is_rational or value.denominator < 10**9:
        return str(value)
    return f"{Precision(_SHOWN_DIGITS).divide(Decimal(value.numerator), value.denominator):f}"
