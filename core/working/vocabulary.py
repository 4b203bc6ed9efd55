"""The words and patterns of working.toml, which explains each entry."""

import re
import tomllib
from fractions import Fraction

from core.common.numerals import SCALES
from core.expr.notation import read_data
from core.grading.vocabulary import Patterns

_PAGE = tomllib.loads(read_data("working.toml"))

OPERATORS: dict[str, str] = _PAGE["operators"]
EQUALS: list[str] = _PAGE["words"]["equals"]
CLAUSE = frozenset[str](_PAGE["words"]["clause"])
OPERATING = frozenset[str](_PAGE["words"]["operating"])
SCALING = frozenset[str](_PAGE["words"]["scaling"])
TRANSPARENT = frozenset[str](_PAGE["words"]["transparent"])
JOINING = frozenset[str](_PAGE["words"]["joining"])
ALTERING = frozenset[str](_PAGE["words"]["altering"])
NAMING = frozenset[str](_PAGE["words"]["naming"])
SHORT = frozenset[str](_PAGE["words"]["short"])
EMPTY = frozenset[str](_PAGE["words"]["empty"])
MULTIPLIERS = {word: Fraction(value) for word, value in (SCALES | _PAGE["multipliers"]).items()}
CUSTOMARY: list[tuple[str, str, int]] = _PAGE["conversions"]["customary"]
MODULI: dict[str, str] = _PAGE["moduli"]
CUES = Patterns(
    {name: pattern.replace(" ", r"\s") for name, pattern in _PAGE["patterns"].items()},
    re.IGNORECASE,
)
