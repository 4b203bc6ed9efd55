"""The attributes that things have, and the figures whose formulas tie those attributes together."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from core.common.closure import reachable
from core.engine.lexicon.pages import Block, Line, entries, listed
from core.engine.units import Units

ANY_THING = "thing"  # the figure that everything is
PLAIN = "number"  # the dimension of an attribute that has no unit

_STAND_IN = re.compile(r"(\w+) [ ]for[ ] (\w+)  # height for width", re.VERBOSE)


@dataclass(frozen=True)
class Description:
    """Words that describe a thing, and attributes of it that the text speaks of."""

    words: frozenset[str]
    attributes: frozenset[str]

    def covers(self, other: "Description") -> bool:
        """Say whether this says all that another description does."""
        return self.words >= other.words and self.attributes >= other.attributes


@dataclass(frozen=True)
class Figures:
    """What a grammar's `attributes` and `figures` blocks declare."""

    dimensions: Mapping[str, tuple[str, ...]]  # "mass per volume" is ("mass", "volume")
    described: Mapping[Description, frozenset[str]]  # the figures that each description shows
    stand_ins: Mapping[str, tuple[tuple[str, str], ...]]  # an attribute, and the one it stands for

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset({ANY_THING}).union(*self.described.values())

    def named_by(self, word: str) -> frozenset[str]:
        """Return the figures that one word is enough to show."""
        return self.described.get(Description(frozenset({word}), frozenset()), frozenset())

    def is_told(self, words: Set[str]) -> bool:
        """Say whether some words tell of a figure."""
        return any(map(self.named_by, words))

    def of(self, thing: Description) -> frozenset[str]:
        """Return the figures that a thing is, by the fullest descriptions that fit it.

        Attributes alone count only if no word does. A thing that is said to be two figures, of
        which neither is a sort of the other, is none: a "rectangular pyramid" is no rectangle.
        """
        fitting = [found for found in self.described if thing.covers(found)]
        fitting = [found for found in fitting if found.words] or fitting
        fullest = [a for a in fitting if not any(b != a and b.covers(a) for b in fitting)]
        shown = [self.described[found] for found in fullest]
        together = frozenset[str]().union(*shown)
        return together if together in shown else frozenset()

    def attributes_for(self, figure: str, spoken: Set[str]) -> dict[str, str]:
        """Return, for each attribute of a figure that is not spoken of, any that stands for it."""
        found: dict[str, str] = {}
        for stand_in, attribute in self.stand_ins.get(figure, ()):
            if stand_in in spoken and stand_in not in found.values() and attribute not in spoken:
                found.setdefault(attribute, stand_in)
        return found


def read_figures(blocks: Sequence[Block], units: Units) -> Figures:
    """Read the `attributes` and `figures` blocks. Raise InputError at a faulty line."""
    dimensions = _read_attributes(blocks, units)
    direct: dict[Description, set[str]] = defaultdict(set)
    stand_ins: dict[str, tuple[tuple[str, str], ...]] = defaultdict(tuple)
    for _, line in entries(blocks, "figures"):
        figure, _, items = line.text.partition(":")
        for item in (figure.strip(), *listed(items)):
            if match := _STAND_IN.fullmatch(item):
                _check_declared(match.groups(), dimensions, line)
                stand_ins[figure] += ((match[1], match[2]),)
                continue
            words, _, told = f" {item}".partition(" with ")
            _check_declared(attributes := told.replace(" and ", " ").split(), dimensions, line)
            direct[Description(frozenset(words.split()), frozenset(attributes))].add(figure)

    def around(figure: str) -> set[str]:
        return direct[Description(frozenset({figure}), frozenset())]

    described = {found: frozenset(reachable(names, around)) for found, names in direct.items()}
    return Figures(dimensions, described, dict(stand_ins))


def _read_attributes(blocks: Sequence[Block], units: Units) -> dict[str, tuple[str, ...]]:
    known = {PLAIN, *map(units.measure, units.by_word)}
    dimensions: dict[str, tuple[str, ...]] = {}
    for _, line in entries(blocks, "attributes"):
        dimension, _, names = line.text.partition(":")
        measures = tuple(dimension.split(" per ", 1))
        if not known.issuperset(measures):
            raise line.error(f"a dimension is one of {', '.join(sorted(known))}, or `A per B`")
        dimensions |= dict.fromkeys(listed(names), measures)
    return dimensions


def _check_declared(names: Sequence[str], dimensions: Mapping[str, object], line: Line) -> None:
    for name in names:
        if name not in dimensions:
            raise line.error(f"no `attributes` block declares {name!r}")
