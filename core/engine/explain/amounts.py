"""The values of a proof with their units, written in the manner of its text."""

from fractions import Fraction

from core.common.decimals import show
from core.engine.model.proof import Proof, support
from core.engine.units import Units
from core.engine.wording.numbers import Numbers, fraction, is_fraction, is_mixed


def written(value: Fraction, unit: str, text: str, units: Units) -> str:
    """Write "$0.30", "1 foot" or "7 apples". `text` is where a count noun's singular is found."""
    return Numbers(text, units).written(value, unit)


class Amounts:
    """Writes a proof's values. Sums on fractions stay in fractions, unless they meet a decimal."""

    def __init__(self, proof: Proof, units: Units) -> None:
        self.graph, self.units = proof.graph, units
        self.numbers = Numbers(self.graph.text, units)
        given = {q.id: q.value for q in self.graph.quantities if q.value is not None}
        self.values = given | {step.quantity: step.value for step in proof.steps}
        self.used = support(proof.graph, proof.steps)
        self._stated = {
            number: self.graph.quantities[number].span.of(self.graph.text)
            for number, value in given.items()
            if value.denominator != 1
        }
        used = [(words, given[n]) for n, words in self._stated.items() if n in self.used]
        self._in_fractions = bool(used) and all(is_fraction(*number) for number in used)
        self._is_mixed = any(is_mixed(words) for words, _ in used)

    def of(self, quantity: int) -> str:
        """Write a quantity's value with its unit."""
        unit = self.graph.quantities[quantity].unit
        return self.numbers.written(self.values[quantity], unit, self.bare(quantity))

    def bare(self, quantity: int) -> str:
        """Write a quantity's value alone."""
        value, words = self.values[quantity], self._stated.get(quantity)
        if words is None:
            return self.number(value)
        return fraction(value, is_mixed(words)) if is_fraction(words, value) else show(value)

    def number(self, value: Fraction) -> str:
        """Write a number that was worked out."""
        return fraction(value, self._is_mixed) if self._in_fractions else show(value)

    def measured(self, value: Fraction, unit: str) -> str:
        return self.numbers.written(value, unit, self.number(value))
