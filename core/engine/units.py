"""Units of measure: our own Pint definitions, the words that name them, and those of pages."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple

from core.common.data import data_folder
from core.common.errors import suggestion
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
_JOINT = re.compile(f"{_PER}|{_TIMES}")
_RAISED = {"square": 2, "cubic": 3}
_DEFINITION = re.compile(
    r"""
    (?P<family> [a-z_]+ ) :[ ] (?P<spellings> [^=;]+ )                        # money: cent, cents
    (?: =[ ]* (?P<size> [0-9][0-9.,/]{0,30} ) [ ]+ (?P<of> [^=;]+? ) [ ]* )?  # = 1/100 euro
    (?: ;[ ]* written[ ] (?P<written> .+ ) )?                                 # ; written 1c
    """,
    re.VERBOSE,
)
_SPELLING = re.compile(r"[^\W\d_][\w-]* (?:[ ][\w²³-]+)? | [^\w\s]  # swiss franc, ¢", re.VERBOSE)
_SAMPLE = re.compile(r"(\D{0,8}) \d+ (?:\.(\d{1,9}))? (\D{0,20})  # CHF 1.00, 1p", re.VERBOSE)
_MOST_DEFINITIONS = 500
_SIZE_BITS = 400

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
    name: str  # in our definitions, so that Pint is never handed a word; or a new "[dimension]"
    size: Exact = 1  # how many of `name` it is

    @property
    def scale(self) -> Scale:
        # No `cached_property`, whose lock a forked child could inherit while it is held.
        return _scale(self.name, self.size)

    @property
    def is_money(self) -> bool:
        return self.family in ("money", "coin")


class Notation(NamedTuple):
    """How an amount is written: with a sign before or after it, and to so many places at least."""

    before: str
    places: int
    after: str


@dataclass(frozen=True, eq=False)
class Units:
    """Every spelling of every unit. Any other noun counts things, and has no dimension."""

    by_word: Mapping[str, Unit]
    irregular_plurals: Mapping[str, str]
    systems: Mapping[str, frozenset[str]]  # the lists of systems.toml
    # The further units that a spelling may name, as a text shows. A letter has only these.
    rivals: Mapping[str, tuple[Unit, ...]] = field(default_factory=dict)
    signs: Mapping[str, Unit] = field(default_factory=dict)  # which stand before their number
    written: Mapping[Unit, Notation] = field(default_factory=dict)
    definitions: tuple[tuple[str, Unit], ...] = ()  # those that a grammar's pages added

    def meanings(self, word: str) -> tuple[Unit, ...]:
        """Return each unit that a word may name, the usual one first."""
        usual = (self.by_word[word],) if word in self.by_word else ()
        return usual + self.rivals.get(word, ())

    def meant(self, word: str, name: str) -> Unit | None:
        """Return the unit that a word names if it is to be of one kind with the unit `name`."""
        kind = self.scale(name.partition(_PER)[0]).dimension if word in self.rivals else None
        alike = (unit for unit in self.rivals.get(word, ()) if unit.scale.dimension == kind)
        return next(alike, self.by_word.get(word))

    def cited(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return the definitions of the added units that are of a kind with any in some names."""
        simple = (self.by_word.get(word) for name in names for word in _JOINT.split(name))
        kinds = {unit.scale.dimension for unit in simple if unit}
        # A unit of area may be defined through a length, and that through another length.
        kinds |= {((base, n),) for kind in kinds for base, _ in kind for n in (1, 2, 3)}
        alike = (source for source, unit in self.definitions if unit.scale.dimension in kinds)
        return tuple(dict.fromkeys(alike))

    def main(self, unit: Unit) -> Unit:
        """Return the unit of which a coin or a small unit is a part: the dollar for a dime."""
        whole = Scale(dimension=unit.scale.dimension)
        return next(u for u in self.by_word.values() if u.is_money and u.scale == whole)

    def minor(self, unit: Unit) -> Unit:
        """Return the smallest unit of a currency that is no coin: the cent for a dime."""
        alike = (u for u in self.by_word.values() if u.scale.dimension == unit.scale.dimension)
        return min(alike, key=lambda u: (u.family == "coin", u.scale.factor))

    def measure(self, word: str) -> str:
        """Return what a unit measures. A noun that is no unit is a measure of its own."""
        if not (unit := self.by_word.get(word)):
            return word
        if unit.name in self.systems["days"]:
            return "days"
        return "money" if unit.is_money else unit.family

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
        """Return the plural of a unit or a noun: "miles per hour" for "mile per hour"."""
        if _PER in noun and noun not in self.by_word:
            top, _, bottom = noun.partition(_PER)
            return f"{self.plural(top)}{_PER}{bottom}"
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
    units = Units(by_word, dict(pairs), {key: frozenset(names) for key, names in systems.items()})
    if table != "words.toml":
        return units
    signs = (folder / "signs.txt").read_text("utf-8").splitlines()[1:]
    return replace(reduce(define, signs, units), definitions=())


@lru_cache(maxsize=64)
def with_definitions(sources: tuple[str, ...]) -> Units:
    """Return the built-in units and some more. Raise ValueError for a faulty definition."""
    return reduce(define, sources, load_units())


def define(units: Units, source: str) -> Units:
    """Add a unit, or more ways to write one. Raise ValueError if the definition is faulty.

    >>> units = define(load_units(), "length: furlong, furlongs = 220 yards")
    >>> units.scale("mile").factor / units.scale("furlongs").factor
    Fraction(8, 1)
    """
    if not (match := _DEFINITION.fullmatch(source)):
        raise ValueError("write a unit as `singular, plural [= 220 yards] [; written £1.00]`")
    if len(units.definitions) >= _MOST_DEFINITIONS:
        raise ValueError(f"a grammar may define {_MOST_DEFINITIONS} units at most")
    spellings = [" ".join(word.lower().split()) for word in match["spellings"].split(",")]
    if faulty := [word for word in spellings if not _SPELLING.fullmatch(word)]:
        raise ValueError(f"a spelling is one word or two, and not {faulty[0]!r}")
    unit = _defined(units, match, spellings)
    samples = [_notation(sample) for sample in (match["written"] or "").split(",") if sample]
    signs = [sample.before.strip() for sample in samples if sample.before]
    if signs and not unit.is_money:
        raise ValueError("only money has a sign before its number")
    spellings += [unit.plural, *(sample.after.strip().lower() for sample in samples)]
    spellings += [sign.lower() for sign in signs if len(sign) > 1]
    by_word, rivals = dict(units.by_word), dict(units.rivals)
    for word in dict.fromkeys(filter(None, spellings)):
        usual = by_word.get(word)
        if usual is None and not (len(word) == 1 and word.isalpha()):
            by_word[word] = unit
        elif usual and usual != unit and usual.family == unit.family and not unit.is_money:
            raise ValueError(f"{word!r} already names a unit of {unit.family}")
        elif unit not in units.meanings(word):
            rivals[word] = (*rivals.get(word, ()), unit)
    for sign in signs:
        if (owner := units.signs.get(sign) or by_word.setdefault(sign, unit)) != unit:
            raise ValueError(f"{sign} is already the sign of {owner.plural}; add letters to it")
    powers = list(_powers_of(unit)) if unit.family == "length" and match["of"] else []
    for power in powers:
        by_word |= {word: power for word in (power.singular, power.plural) if word not in by_word}
    return replace(
        units,
        by_word=by_word,
        rivals=rivals,
        signs={**units.signs, **dict.fromkeys(signs, unit)},
        written={**units.written, **dict.fromkeys([unit], samples[0])}
        if samples
        else units.written,
        definitions=(*units.definitions, *((source, made) for made in (unit, *powers))),
    )


def _defined(units: Units, match: re.Match[str], spellings: list[str]) -> Unit:
    """Return the unit that a definition makes, or the known one whose ways it adds to."""
    family, (singular, plural, *_) = match["family"], (*spellings, units.plural(spellings[0]))
    known = units.by_word.get(singular)
    if known and known.family == family and not match["of"]:
        return known
    if taken := [word for word in (singular, plural) if word in units.by_word or len(word) < 2]:
        raise ValueError(f"{taken[0]!r} is taken: begin with a singular and a plural of its own")
    if family in ("number", "clock"):
        raise ValueError(f"a page cannot add to the units of {family}")
    if not match["of"]:
        kin = next((unit for unit in units.by_word.values() if unit.family == family), None)
        if kin and family != "money":
            raise ValueError(f"say how large it is, as in `{singular} = 2 {kin.plural}`")
        return Unit(singular, plural, family, f"[{singular.replace(' ', '_')}]")
    if not (of := units.by_word.get(match["of"].lower())):
        raise ValueError(f"{match['of']!r} is no unit{suggestion(match['of'], units.by_word)}")
    unit = Unit(singular, plural, family, of.name, _size(match["size"], of))
    if family != of.family and not (unit.is_money and of.is_money):
        raise ValueError(f"{of.plural} are units of {of.family}, and not of {family}")
    return unit


def _powers_of(length: Unit) -> Iterator[Unit]:
    """Yield the square and the cube of a unit of length."""
    for (prefix, n), family in zip(_RAISED.items(), ("area", "volume"), strict=True):
        singular, plural = (f"{prefix} {word}" for word in (length.singular, length.plural))
        yield Unit(singular, plural, family, f"{length.name} ** {n}", length.size**n)


def _size(written: str, of: Unit) -> Fraction:
    """Return the size of so many of a unit."""
    try:
        size = Fraction(re.sub(r"(?<=[0-9])(?<!\b0),(?=[0-9]{3}\b)", "", written)) * of.size
    except (ValueError, ZeroDivisionError):
        size = Fraction(0)
    if not size or (size.numerator * size.denominator).bit_length() > _SIZE_BITS:
        raise ValueError(
            f"write the size as a positive number such as 220, 0.5 or 1/100, not {written}"
        )
    return size


def _notation(sample: str) -> Notation:
    """Read a sample amount such as "CHF 1.00"."""
    match = _SAMPLE.fullmatch(sample.strip())
    if not match or bool(match[1]) == bool(match[3]):
        raise ValueError("after `written`, give an amount with a sign on one side: £1.00, 1p")
    return Notation(match[1], len(match[2] or ""), match[3])


@cache
def _registry() -> "pint.UnitRegistry[Fraction]":
    import pint  # slow to import, and a command that meets no unit does without it

    definitions = data_folder("units") / UNIT_SET / "definitions.txt"
    return pint.UnitRegistry(str(definitions), non_int_type=Fraction)


@cache
def _scale(name: str, size: Exact = 1) -> Scale:
    """Return the scale of so many of a unit in our definitions, or of a new "[dimension]"."""
    if name[0] == "[":
        return Scale(Fraction(size), ((name, 1),))
    with FORK_LOCK:  # Pint is imported here, and a registry fills its caches as it is asked
        base = _registry().Quantity(Fraction(1), name).to_root_units()
        powers = [(key, int(str(power))) for key, power in base.dimensionality.items()]
    return Scale(Fraction(base.magnitude) * size, tuple(sorted(powers)))
