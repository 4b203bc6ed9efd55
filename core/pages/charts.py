"""Rates with their intervals, drawn by leather. Names stay in HTML, where they can wrap."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from xml.etree.ElementTree import tostring

import leather
from markupsafe import Markup

_WIDTH, _HEIGHT = 300, 20
_INK = "currentColor"


@dataclass(frozen=True)
class Rate:
    name: str
    value: float | Fraction
    low: float | Fraction
    high: float | Fraction
    note: str = ""


@dataclass(frozen=True)
class Chart:
    title: str
    rates: Sequence[Rate]


def plot(rate: Rate) -> Markup:
    """Draw a dot on its interval, along an axis from 0 to 1."""
    layers = (
        (leather.Line(_INK, width=6), (rate.low, rate.high)),
        (leather.Dots(_INK, radius=4.5), (rate.value,)),
    )
    with localcontext(Context(prec=5)):  # leather places marks in the caller's decimal context
        scale = leather.Linear(0, 1)
        shapes = [
            shape.to_svg(_WIDTH, _HEIGHT, scale, scale, _series(values), iter(()))
            for shape, values in layers
        ]
    return Markup("".join(tostring(shape, encoding="unicode") for shape in shapes))


def _series(values: Sequence[float | Fraction]) -> "leather.Series":
    return leather.Series([(Decimal(f"{float(value):.4f}"), Decimal("0.5")) for value in values])
