"""Numbers with their units, as people write them."""

import re
from dataclasses import dataclass
from fractions import Fraction

from core.common.decimals import show
from core.engine.model.forms import Measure
from core.engine.units import Units

# No spelling rule tells "cookies" from "candies".
_KEEP_IE = re.compile(r"(\b[pt]|cook|brown|mov|smooth|calor|vegg|zomb|hood|bean|good|self)ies$")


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
class Numbers:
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
        if measure.unit == "percent":
            return f"{self.stated(measure)}%"
        number = self.stated(measure)
        return f"{number} {self.unit(measure.unit, measure.value, number)}".rstrip()

    def written(self, value: Fraction, unit: str, number: str = "") -> str:
        """Write a value as a sum has it: "$0.30", "1 foot". `number` is how to write its digits."""
        top, per, bottom = unit.partition(" per ")
        if top == "dollars":
            return f"{'-' if value < 0 else ''}${show(abs(value), 2)}{per}{bottom}"
        if top == "percent":
            return f"{number or show(value)}%{per}{bottom}"
        return f"{number or show(value)} {self.unit(unit, value, number)}".rstrip()

    def unit(self, unit: str, value: Fraction | None, number: str = "") -> str:
        """Return a unit as it follows a value written as `number`: "3/4 cup", "2 cups"."""
        is_one = value == 1 or (value is not None and 0 < value < 1 and "/" in number)
        top, per, bottom = unit.partition(" per ")
        plural = self.units.plural(top) if top in self.units.by_word else top
        return f"{self.singular(top) if is_one else plural}{per}{bottom}"

    def singular(self, plural: str) -> str:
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
