"""A value with its unit, as people write it."""

import re
from fractions import Fraction

from core.model.decimals import show
from core.units import Units


def written(value: Fraction, unit: str, text: str, units: Units) -> str:
    """Write "$0.30", "1 foot" or "7 apples". `text` is where a count noun's singular is found."""
    top, per, bottom = unit.partition(" per ")
    if top == "dollars":
        return f"{'-' if value < 0 else ''}${show(abs(value), 2)}{per}{bottom}"
    if top == "percent":
        return f"{show(value)}%"
    name = _singular(top, text, units) if value == 1 else top
    return f"{show(value)} {name}{per}{bottom}".rstrip()


def _singular(plural: str, text: str, units: Units) -> str:
    if plural in units.by_word:
        return units.by_word[plural].singular
    known = (*units.irregular_plurals, *re.findall(r"[\w-]+", text.lower()))
    regular = re.sub(r"(?<=[^aeiou][^aeiouk])ies$", "y", re.sub(r"(?<=ss|ch|sh|.x)es$|(?<!ie)s$", "", plural))
    return next((word for word in known if units.plural(word) == plural), regular.removesuffix("s") if regular.endswith("ies") else regular)
