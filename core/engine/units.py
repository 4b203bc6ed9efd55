"""Units of measure: our own Pint definitions, and the table of words that name them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from core.data import Derived, Table, data_folder
from core.model.exact import Exact, narrowed

UNIT_SET = "en_units_v1"

Dimension = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Scale:
    """What one of a unit is worth in base units."""

    factor: Fraction = Fraction(1)
    dimension: Dimension = ()

    def times(self, other: "Scale", power: int = 1) -> "Scale":
        if other is COUNT:
            return self
        exponents = dict(self.dimension)
        for base, exponent in other.dimension:
            exponents[base] = exponents.get(base, 0) + power * exponent
        dimension = tuple(sorted(item for item in exponents.items() if item[1]))
        return Scale(self.factor * other.factor**power, dimension)


COUNT = Scale()


@dataclass(frozen=True)
class Unit:
    """A unit of measure. Its family is the table that lists it: length, coin, ..."""

    singular: str
    plural: str
    family: str
    scale: Scale


@dataclass(frozen=True)
class Units:
    """Every spelling of every unit. Any other noun counts things, and has no dimension."""

    by_word: Mapping[str, Unit]
    irregular_plurals: Mapping[str, str]

    def scale(self, name: str) -> Scale:
        """Return the scale of a name such as "feet", "apples" or "miles per hour"."""
        if " per " not in name:
            return self.by_word[name].scale if name in self.by_word else COUNT
        *tops, bottom = (
            self.by_word[word].scale if word in self.by_word else COUNT
            for word in name.split(" per ")
        )
        for top in reversed(tops):  # "a per b per c" is a / (b / c)
            bottom = top.times(bottom, -1)
        return bottom

    def factor(self, name: str) -> Exact:
        if " per " not in name and name not in self.by_word:
            return 1
        return narrowed(self.scale(name).factor)

    def plural(self, noun: str) -> str:
        if noun in self.by_word:
            return self.by_word[noun].plural
        if noun in self.irregular_plurals:
            return self.irregular_plurals[noun]
        return with_s(noun)


def with_s(word: str) -> str:
    """Add the regular ending of a plural noun, or of a verb in the third person."""
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if word[-1:] == "y" and word[-2:-1] not in "aeiou" else word + "s"


def read_table(table: str) -> dict[str, dict[str, list[str]]]:
    """Return a table's spellings by family and by Pint name."""
    return tomllib.loads((data_folder("units") / UNIT_SET / table).read_text("utf-8"))


def scales() -> Derived:
    """Each unit's Pint name, its exact factor and its dimension."""
    folder = data_folder("units") / UNIT_SET
    definitions = folder / "definitions.txt"
    return Derived(
        folder / "scales.json", definitions.read_text("utf-8"), partial(_ask, definitions)
    )


def _ask(definitions: Path) -> Table:
    import pint  # slow to import, so only on demand

    registry: pint.UnitRegistry[Fraction] = pint.UnitRegistry(
        str(definitions), non_int_type=Fraction
    )
    rows = []
    for name in sorted(registry):
        base = registry.Quantity(Fraction(1), name).to_root_units()
        dimension = sorted([key, int(str(power))] for key, power in base.dimensionality.items())
        rows.append([name, str(Fraction(base.magnitude)), dimension])
    return rows


@cache
def load_units(table: str = "words.toml") -> Units:
    """Pint gives each unit's exact factor once, so that later arithmetic is plain fractions."""
    folder = data_folder("units") / UNIT_SET
    by_name = {
        name: Scale(Fraction(factor), tuple(map(tuple, dimension)))
        for name, factor, dimension in scales().rows()
    }
    by_word: dict[str, Unit] = {}
    for family, entries in read_table(table).items():
        for name, spellings in entries.items():
            unit = Unit(spellings[0], spellings[1], family, by_name[name])
            by_word |= dict.fromkeys(spellings, unit)
    lines = (folder / "plurals.txt").read_text("utf-8").splitlines()
    pairs = (line.split() for line in lines if not line.startswith("#"))
    return Units(by_word, dict(pairs))
