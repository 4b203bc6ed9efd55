"""Loads derivatives.toml, which says what each entry is for."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from core.expr.notation import read_data
from core.expr.reader import read
from core.expr.tree import Node


@dataclass(frozen=True)
class Vocabulary:
    """The contents of derivatives.toml."""

    derivatives: Mapping[str, tuple[str, Node]]  # a function's rule, and its derivative at u
    special: frozenset[str]
    function_letters: frozenset[str]
    short_words: frozenset[str]
    announcement: re.Pattern[str]
    rewording: re.Pattern[str]
    denial: re.Pattern[str]
    rejection: re.Pattern[str]
    aside: re.Pattern[str]
    remark: re.Pattern[str]
    harmless: re.Pattern[str]


@cache
def load_vocabulary() -> Vocabulary:
    """Load derivatives.toml, and compile its patterns."""
    data = tomllib.loads(read_data("derivatives.toml"))
    entries: dict[str, Any] = {key: frozenset(words) for key, words in data["words"].items()}
    entries |= {key: re.compile(rf"{lead}[\s:,*]*$", re.I) for key, lead in data["leads"].items()}
    entries |= {key: re.compile(rf"\b{phrase}", re.I) for key, phrase in data["phrases"].items()}
    derivatives = {
        name: (rule, read(formula))
        for rule, formulas in data["derivatives"].items()
        for name, formula in formulas.items()
    }
    return Vocabulary(derivatives, **entries)
