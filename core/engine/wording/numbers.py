"""Numbers with their units, as people write them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from core.common.decimals import show
from core.engine.model.forms import Measure, Relation
from core.engine.model.graph import OperationKind
from core.engine.model.proof import Proof, support
from core.engine.units import AFTER_MIDNIGHT, TIMES_OF_DAY, Dimension, Units

# No spelling rule tells "cookies" from "candies".
_KEEP_IE = re.compile(r"(\b[pt]|cook|brown|mov|smooth|calor|vegg|zomb|hood|bean|good|self)ies$")
_MERIDIEM = re.compile(r"[0-9k] ?([ap]m\b|[ap]\.m\.?)", re.IGNORECASE)
_TWENTY_FOUR_HOURS = re.compile(r"\b(?:0[0-9]|1[3-9]|2[0-3]) ?: ?[0-9]")


def is_fraction(written: str, value: Fraction) -> bool:
    """Say whether a number of the text is a fraction, as "3/4" and "half" are and "0.75" is not."""
    return value.denominator != 1 and not re.search(r"\.\d|\bpoint\b|\d\s*(?:%|cent)", written)


def is_mixed(written: str) -> bool:
    """Say whether a fraction of the text has a whole part: "2 1/2", "2½", "two and a half"."""
    return bool(re.search(r"\d\s+\d+/\d|\d\s*[¼-¾⅐-⅞]|\band\b", written))


def fraction(value: Fraction, mixed: bool) -> str:
    """Write "5/2", or "2 1/2" if it is to be mixed."""
    whole, part = divmod(value, 1)
    return f"{whole} {part}" if mixed and whole > 0 and part else str(value)


@dataclass(frozen=True)
class NumberWriter:
    """Writes the numbers of one text."""

    text: str
    units: Units
    keeps_fractions: bool = True  # or else a stated 3/4 is written 0.75

    def stated(self, measure: Measure) -> str:
        """Write a measure's number as the text has it, or "some" if it has none."""
        if measure.value is None:
            return "some"
        written = measure.span.of(self.text) if measure.span else ""
        is_kept = self.keeps_fractions and is_fraction(written, measure.value)
        return fraction(measure.value, is_mixed(written)) if is_kept else show(measure.value)

    def quantity(self, measure: Measure) -> str:
        """Write a stated measure in words: "3 dollars", "1 foot", "25%"."""
        if measure.unit in TIMES_OF_DAY and measure.value is not None:
            return self.time_of_day(measure.value, measure.unit)
        if measure.unit == "percent":
            return f"{self.stated(measure)}%"
        number = self.stated(measure)
        return f"{number} {self.unit(measure.unit, measure.value, number)}".rstrip()

    def written(self, value: Fraction, unit: str, number: str = "") -> str:
        """Write a value as a sum has it: "$0.30", "1 foot". `number` is how to write its digits."""
        top, per, bottom = unit.partition(" per ")
        if top in self.units.by_word and (form := self.units.written.get(self.units.by_word[top])):
            digits = f"{form.before}{show(abs(value), form.places)}{form.after}"
            return f"{'-' if value < 0 else ''}{digits}{per}{bottom}"
        if unit in TIMES_OF_DAY:
            return self.time_of_day(value, unit)
        if top == "percent":
            return f"{number or show(value)}%{per}{bottom}"
        return f"{number or show(value)} {self.unit(unit, value, number)}".rstrip()

    def time_of_day(self, minutes: Fraction, unit: str) -> str:
        """Write a time as the text writes its own: "3:05 PM", "3:05 p.m.", "15:05" or "3:05"."""
        hour, seconds = int(minutes // 60) % 24, minutes % 1 * 60
        rest = f":{int(minutes % 60):02}" + (f":{show(seconds):0>2}" if seconds else "")
        model = _MERIDIEM.search(self.text)
        if unit != AFTER_MIDNIGHT:
            return f"{hour % 12 or 12}{rest}"
        if not model and _TWENTY_FOUR_HOURS.search(self.text):
            return f"{hour:02}{rest}"
        half = model[1] if model else "AM"
        letter = ("ap" if half.islower() else "AP")[hour >= 12]
        return f"{hour % 12 or 12}{rest} {letter}{half[1:]}"

    def unit(self, unit: str, value: Fraction | None, number: str = "") -> str:
        """Return a unit as it follows a value written as `number`: "3/4 cup", "2 cups"."""
        is_one = value == 1 or (value is not None and 0 < value < 1 and "/" in number)
        top, per, bottom = unit.partition(" per ")
        plural = self.units.plural(top) if top in self.units.by_word else top
        return f"{self.singular(top) if is_one else plural}{per}{bottom}"

    def singular(self, plural: str) -> str:
        """Return the singular of a unit or a count noun, by the text's own word if it has one."""
        units = self.units
        if plural in units.by_word:
            return units.by_word[plural].singular
        for word in (
            *units.irregular_plurals,
            *re.findall(rf"\b{re.escape(plural[:2])}[\w-]*", self.text.lower()),
        ):
            if units.plural(word) == plural:
                return word
        if plural.endswith("ies") and not _KEEP_IE.search(plural):
            return plural.removesuffix("ies") + "y"
        return re.sub(r"(?<=ss|ch|sh|.x)es$|(?<=\bbus)es$|s$", "", plural)


def written(value: Fraction, unit: str, text: str, units: Units) -> str:
    """Write "$0.30", "1 foot" or "7 apples". `text` is where a count noun's singular is found."""
    return NumberWriter(text, units).written(value, unit)


class ProofValues:
    """Writes a proof's values. Sums on fractions stay in fractions, unless they meet a decimal."""

    def __init__(self, proof: Proof, units: Units) -> None:
        self.graph, self.units = proof.graph, units
        self.numbers = NumberWriter(self.graph.text, units)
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
        self._form = _form_asked(proof, self.values)

    def of(self, quantity: int) -> str:
        """Write a quantity's value with its unit."""
        unit = self.graph.quantities[quantity].unit
        return self.numbers.written(self.values[quantity], unit, self.bare(quantity))

    def bare(self, quantity: int) -> str:
        """Write a quantity's value alone."""
        value, words = self.values[quantity], self._stated.get(quantity)
        if quantity in self._form:
            return self._form[quantity]
        if words is None:
            return self.number(value)
        return fraction(value, is_mixed(words)) if is_fraction(words, value) else show(value)

    def number(self, value: Fraction) -> str:
        """Write a number that was worked out."""
        return fraction(value, self._is_mixed) if self._in_fractions else show(value)

    def measured(self, value: Fraction, unit: str) -> str:
        """Write a value that was worked out, with its unit."""
        return self.numbers.written(value, unit, self.number(value))


def _form_asked(proof: Proof, values: dict[int, Fraction]) -> dict[int, str]:
    """Write the answer as an instruction asks: as a fraction, or to so many places."""
    forms, graph = proof.grounds and proof.grounds.forms, proof.graph
    asked = forms.facts[forms.target.fact] if forms else None
    if not isinstance(asked, Relation):
        return {}
    source = graph.operations[-1].inputs[0]
    last = next((found for found in graph.operations if found.outputs == (source,)), None)
    if asked.name in ("as_fraction", "as_mixed_number"):
        number = fraction(proof.answer, asked.name == "as_mixed_number")
    elif last and last.kind is OperationKind.PLACES:
        number = show(proof.answer, int(values[last.inputs[1]]))
    elif asked.name == "as_decimal" or last and last.kind is OperationKind.FIGURES:
        number = show(proof.answer)
    else:
        return {}
    return dict.fromkeys((source, graph.target), number)


def conversions(
    amounts: ProofValues, operands: Sequence[int], result: int, *, converts: bool = True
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
            word = "minutes" if word in TIMES_OF_DAY else word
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


def _ratio(amounts: ProofValues, unit: str, other: str) -> Fraction:
    return Fraction(amounts.units.factor(unit)) / amounts.units.factor(other)


def _factor(amounts: ProofValues, first: str, second: str) -> str:
    """Give the larger unit in the smaller, or a coin by its worth."""
    known = amounts.units.by_word
    is_coin = [u in known and known[u].family == "coin" for u in (first, second)]
    is_first = is_coin[0] if is_coin[0] != is_coin[1] else _ratio(amounts, first, second) > 1
    large, small = (first, second) if is_first else (second, first)
    write = amounts.numbers.written
    return f"{write(Fraction(1), large)} = {write(_ratio(amounts, large, small), small)}"


def _converted(amounts: ProofValues, quantity: int, unit: str) -> str:
    ratio = _ratio(amounts, amounts.graph.quantities[quantity].unit, unit)
    return f"{amounts.of(quantity)} = {amounts.measured(amounts.values[quantity] * ratio, unit)}"
