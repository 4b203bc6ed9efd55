"""A value with its unit, as people write it."""

import re
from fractions import Fraction

from core.engine.units import Units
from core.model.decimals import show

# No spelling rule tells "cookies" from "candies".
_KEEP_IE = re.compile(r"(\b[pt]|cook|brown|mov|smooth|calor|vegg|zomb|hood|bean|good|self)ies$")


def written(value: Fraction, unit: str, text: str, units: Units) -> str:
    """Write "$0.30", "1 foot" or "7 apples". `text` is where a count noun's singular is found."""
    top, per, bottom = unit.partition(" per ")
    if top == "dollars":
        return f"{'-' if value < 0 else ''}${show(abs(value), 2)}{per}{bottom}"
    if top == "percent":
        return f"{show(value)}%{per}{bottom}"
    name = _singular(top, text, units) if value == 1 else top
    return f"{show(value)} {name}{per}{bottom}".rstrip()


def _singular(plural: str, text: str, units: Units) -> str:
    if plural in units.by_word:
        return units.by_word[plural].singular
    for word in (*units.irregular_plurals, *re.findall(r"[\w-]+", text.lower())):
        if units.plural(word) == plural:
            return word
    if plural.endswith("ies") and not _KEEP_IE.search(plural):
        return plural.removesuffix("ies") + "y"
    return re.sub(r"(?<=ss|ch|sh|.x)es$|(?<=\bbus)es$|s$", "", plural)
