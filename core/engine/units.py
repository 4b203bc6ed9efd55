"""Units of measure: our own Pint definitions, and the table of words that name them."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from core.common.data import data_folder
from core.common.exact import Exact, narrowed
from core.common.forks import FORK_LOCK

if TYPE_CHECKING:
    import pint

UNIT_SET = "en_units_v1"
PERCENT = "percent"
# The units of a time of day, and of one that may be in either half of the day.
AFTER_MIDNIGHT, AFTER_TWELVE = "minutes after midnight", "minutes after 12 o'clock"
TIMES_OF_DAY = (AFTER_MIDNIGHT, AFTER_TWELVE)

_PER, _TIMES = " per ", " times "  # what joins the units of a compound name
_RAISED = {"square": 2, "cubic": 3}

Dimension = tuple[tuple[str, int], ...]  # each base dimension, with its exponent


@dataclass(frozen=True)
class Scale:
    """What one of a unit is worth in base units."""

    factor: Fraction = Fraction(1)
    dimension: Dimension = ()

    def times(self, other: "Scale", power: int = 1) -> "Scale":
        """Return this scale times a power of another."""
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
    name: str  # in our definitions, so that Pint is never handed a word of the text

    @property
    def scale(self) -> Scale:
        return _scale(self.name)


@dataclass(frozen=True)
class Units:
    """Every spelling of every unit. Any other noun counts things, and has no dimension."""

    by_word: Mapping[str, Unit]
    irregular_plurals: Mapping[str, str]
    systems: Mapping[str, frozenset[str]]  # the lists of systems.toml

    def measure(self, word: str) -> str:
        """Return what a unit measures. A noun that is no unit is a measure of its own."""
        if not (unit := self.by_word.get(word)):
            return word
        if unit.name in self.systems["days"]:
            return "days"
        return "money" if unit.family == "coin" else unit.family

    def counted(self, noun: str) -> str:
        """Return the unit in which things of a noun are counted. It never has a dimension."""
        return "" if not noun or noun in self.by_word else self.plural(noun)

    def among(self, word: str, system: str) -> bool:
        """Say whether a word names a unit in one of the lists of systems.toml."""
        return word in self.by_word and self.by_word[word].name in self.systems[system]

    def scale(self, name: str) -> Scale:
        """Return the scale of a name such as "feet", "apples" or "miles per hour".

        >>> load_units().scale("feet").factor / load_units().scale("inches").factor
        Fraction(12, 1)
        """
        if name in self.by_word:
            return self.by_word[name].scale
        scale = COUNT
        for level, product in enumerate(name.split(_PER)):  # "a per b per c" is a / (b / c)
            for word in product.split(_TIMES):
                if word in self.by_word:
                    scale = scale.times(self.by_word[word].scale, -1 if level % 2 else 1)
        return scale

    def factor(self, name: str) -> Exact:
        """Return what one of a unit is worth in base units. A count is worth 1."""
        scale = self.scale(name)
        return 1 if scale is COUNT else narrowed(scale.factor)

    def product(self, first: str, second: str, power: int = 1) -> str:
        """Return a name for the unit of a product, or with a power of -1, of a quotient.

        >>> units = load_units()
        >>> units.product("feet", "inches"), units.product("miles", "miles per hour", -1)
        ('square feet', 'hours')
        """
        if not second:
            return first if power < 0 or first != PERCENT else ""
        powers = Counter[Unit]()
        for unit, exponent in [*self._powers(first, 1), *self._powers(second, power)]:
            alike = (known for known in powers if known.scale.dimension == unit.scale.dimension)
            powers[next(alike, unit)] += exponent
        top = _TIMES.join(self._raised(unit, n).plural for unit, n in powers.items() if n > 0)
        bottom = _TIMES.join(self._raised(unit, -n).singular for unit, n in powers.items() if n < 0)
        ours, theirs = (self._counted_in(name) for name in (first, second))
        top = top or ((ours or theirs) if power > 0 else ours * (ours != theirs))
        return f"{top or 'one'}{_PER}{bottom}" if bottom else top

    def _powers(self, name: str, exponent: int) -> Iterator[tuple[Unit, int]]:
        """Yield the simple units of measure in a name, each with its exponent."""
        top, per, bottom = name.partition(_PER)
        for word in top.split(_TIMES):
            prefix, _, base = word.partition(" ")
            if prefix in _RAISED and base in self.by_word and word in self.by_word:
                yield self.by_word[base], exponent * _RAISED[prefix]
            elif word in self.by_word and self.by_word[word].scale.dimension:
                yield self.by_word[word], exponent
        if per:
            yield from self._powers(bottom, -exponent)

    def _raised(self, unit: Unit, exponent: int) -> Unit:
        """Return a power of a unit: by its own name, such as "square feet", if it has one."""
        names = (f"{prefix} {unit.plural}" for prefix, n in _RAISED.items() if n == exponent)
        singular, plural = (_TIMES.join([word] * exponent) for word in (unit.singular, unit.plural))
        return self.by_word.get(next(names, ""), replace(unit, singular=singular, plural=plural))

    def _counted_in(self, name: str) -> str:
        """Return the things that a name counts, such as the "pages" of "pages per day"."""
        top = name.partition(_PER)[0]
        return "" if top in self.by_word or top == "one" or _TIMES in top else top

    def plural(self, noun: str) -> str:
        """Return the plural of a unit or a noun."""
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


@cache
def load_units(table: str = "words.toml") -> Units:
    """Return the units that a table names. Pint is asked about each one when it is first used."""
    folder = data_folder("units") / UNIT_SET
    by_word: dict[str, Unit] = {}
    for family, entries in read_table(table).items():
        for name, spellings in entries.items():
            by_word |= dict.fromkeys(spellings, Unit(spellings[0], spellings[1], family, name))
    lines = (folder / "plurals.txt").read_text("utf-8").splitlines()
    pairs = (line.split() for line in lines if not line.startswith("#"))
    systems = tomllib.loads((folder / "systems.toml").read_text("utf-8"))
    return Units(by_word, dict(pairs), {key: frozenset(names) for key, names in systems.items()})


@cache
def _registry() -> "pint.UnitRegistry[Fraction]":
    import pint  # slow to import, and a command that meets no unit does without it

    definitions = data_folder("units") / UNIT_SET / "definitions.txt"
    return pint.UnitRegistry(str(definitions), non_int_type=Fraction)


@cache
def _scale(name: str) -> Scale:
    """Ask Pint for the scale of a unit in our definitions."""
    with FORK_LOCK:  # Pint is imported here, and a registry fills its caches as it is asked
        base = _registry().Quantity(Fraction(1), name).to_root_units()
        powers = [(key, int(str(power))) for key, power in base.dimensionality.items()]
    return Scale(Fraction(base.magnitude), tuple(sorted(powers)))
