"""The arithmetic of a question, and the values that a question may reach."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

OPERATIONS = (
    "add", "subtract", "multiply", "divide", "double", "triple", "fraction", "percent", "raise",
    "lower",
)  # fmt: skip
PERCENT_OPERATIONS = ("percent", "raise", "lower")

_FRACTIONS = ("1/2", "1/3", "2/3", "1/4", "3/4", "1/5", "2/5", "3/5", "5/6", "3/8", "7/10")
# None begins with a vowel in Italian, where 80% would change its article.
_PERCENTAGES = (5, 10, 15, 20, 25, 30, 40, 50, 60, 75)

# A unit, a larger one, and how many of the first make the second.
_MEASURES = (
    ("mm", "cm", 10), ("cm", "m", 100), ("m", "km", 1000), ("g", "kg", 1000), ("ml", "l", 1000),
    ("second", "minute", 60), ("minute", "hour", 60), ("hour", "day", 24), ("day", "week", 7),
    ("month", "year", 12),
)  # fmt: skip
CONVERSIONS = tuple(
    conversion
    for small, large, size in _MEASURES
    for conversion in ((small, large, Fraction(1, size)), (large, small, Fraction(size)))
)


def is_fair(value: Fraction) -> bool:
    """Say whether a value is clear of 0 and 1, and its neighbours are outside a 0.1% tolerance."""
    if value.denominator == 1:
        return 2 <= value <= 900
    return 2 < value < 90 and 10 % value.denominator == 0


@dataclass(frozen=True)
class AffineStep:
    """An affine step: multiply by `scale`, then add `shift`. The words give `amount`."""

    operation: str
    amount: Fraction
    scale: Fraction = Fraction(1)
    shift: Fraction = Fraction(0)

    def apply(self, value: Fraction) -> Fraction:
        return value * self.scale + self.shift

    def undo(self, value: Fraction) -> Fraction:
        return (value - self.shift) / self.scale


def fair_step(
    rng: Random,
    value: Fraction,
    operations: Sequence[str] = OPERATIONS,
    *,
    backwards: bool = False,
    avoid: Sequence[Fraction] = (),
) -> tuple[AffineStep, Fraction]:
    """Return a step that leads from `value` to another fair one, or `backwards`, from that to it.

    Every fair value has such a step among the four basic operations, and among any three of them.
    """
    while True:
        operation = rng.choice(operations)
        for _ in range(3):  # most amounts do not divide a value, so a division needs more tries
            step = _draw(rng, operation, value)
            result = step.undo(value) if backwards else step.apply(value)
            # Tenths are rarer than whole numbers, and would crowd out conditions on parity.
            is_welcome = result.denominator == 1 or rng.random() < 0.25
            if is_fair(result) and is_welcome and result != value and result not in avoid:
                return step, result


def _draw(rng: Random, operation: str, value: Fraction) -> AffineStep:
    """Draw the amount of an operation on a value."""
    if operation in ("add", "subtract"):
        amount = Fraction(rng.randint(2, 99))
        if rng.random() < 0.3:  # this often makes a decimal whole again
            amount = rng.randint(2, 30) + rng.choice((value % 1, -value % 1, Fraction(1, 2)))
        return AffineStep(operation, amount, shift=amount if operation == "add" else -amount)
    if operation in ("multiply", "divide"):
        amount = Fraction(rng.randint(2, 12))
        return AffineStep(operation, amount, amount if operation == "multiply" else 1 / amount)
    if operation in PERCENT_OPERATIONS:
        amount = Fraction(rng.choice(_PERCENTAGES))
        points = {"percent": amount, "raise": 100 + amount, "lower": 100 - amount}[operation]
        return AffineStep(operation, amount, points / 100)
    if operation == "fraction":
        amount = Fraction(rng.choice(_FRACTIONS))
    else:
        amount = {"double": Fraction(2), "triple": Fraction(3), "square": value}[operation]
    return AffineStep(operation, amount, amount)
