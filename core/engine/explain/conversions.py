"""The factor of each conversion that a step makes."""

from collections.abc import Sequence
from fractions import Fraction

from core.engine.explain.amounts import Amounts
from core.engine.units import Dimension

_PLAIN = ("dollars", "cents")  # a coin is given by its worth in these


def conversions(
    amounts: Amounts, operands: Sequence[int], result: int, *, converts: bool = True
) -> list[str]:
    """Say how a step's units convert: "1 foot = 12 inches, so 2 feet = 24 inches".

    Without `converts`, only the factors are given.
    """
    quantities, units = amounts.graph.quantities, amounts.units
    # An operand is converted to the unit of a rate if there is one, and else to that of the result.
    members = sorted((result, *operands), key=lambda n: " per " not in quantities[n].unit)
    standards: dict[Dimension, str] = {}
    notes: dict[tuple[str, str], list[str]] = {}
    for member in members:
        unit = quantities[member].unit
        for word in (units.plural(name) for name in unit.split(" per ") if name in units.by_word):
            if word == "percent":
                continue
            dimension = units.scale(word).dimension
            standard = standards.setdefault(dimension, word) if dimension else ""
            if units.factor(word) != units.factor(standard):
                results = notes.setdefault((word, standard), [])
                if converts and word == unit and member != result:
                    results.append(_converted(amounts, member, standard))
    for word in standards.values():
        square = units.by_word.get(f"square {word}")
        area = standards.get(square.scale.dimension) if square else None
        if square and area and units.factor(area) != square.scale.factor:
            notes[area, square.plural] = []
    said = ((_factor(amounts, *pair), dict.fromkeys(results)) for pair, results in notes.items())
    return [
        ", so ".join(filter(None, [factor, " and ".join(r for r in results if r != factor)]))
        for factor, results in said
    ]


def _ratio(amounts: Amounts, unit: str, other: str) -> Fraction:
    return Fraction(amounts.units.factor(unit)) / amounts.units.factor(other)


def _factor(amounts: Amounts, first: str, second: str) -> str:
    """Give the larger unit in the smaller, or a coin by its worth."""
    is_coin = [amounts.units.measure(u) == "money" and u not in _PLAIN for u in (first, second)]
    is_first = is_coin[0] if is_coin[0] != is_coin[1] else _ratio(amounts, first, second) > 1
    large, small = (first, second) if is_first else (second, first)
    write = amounts.numbers.written
    return f"{write(Fraction(1), large)} = {write(_ratio(amounts, large, small), small)}"


def _converted(amounts: Amounts, quantity: int, unit: str) -> str:
    ratio = _ratio(amounts, amounts.graph.quantities[quantity].unit, unit)
    return f"{amounts.of(quantity)} = {amounts.measured(amounts.values[quantity] * ratio, unit)}"
