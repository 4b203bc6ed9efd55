"""Loads the spellings of the grammar's terminals."""

import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from core.common.data import data_folder


class Token(NamedTuple):
    """A piece of an expression, as the scanner or the parser sees it."""

    type: str  # a terminal of the grammar, or a kind that its neighbours will settle
    value: Any
    text: str = ""  # as written
    spaced: bool = False  # whether a space comes before it


@dataclass(frozen=True)
class Notation:
    """The contents of notation.toml."""

    meanings: Mapping[str, tuple[str, str]]  # a spelling's terminal and value
    greek: frozenset[str]
    text_commands: frozenset[str]
    font_commands: frozenset[str]
    dropped_commands: frozenset[str]


def read_data(name: str) -> str:
    """Return the text of a page in grammar/expressions."""
    return (data_folder("grammar") / "expressions" / name).read_text("utf-8")


@cache
def load_notation() -> Notation:
    """Load notation.toml."""
    data = tomllib.loads(read_data("notation.toml"))
    meanings: dict[str, tuple[str, str]] = {}
    for name in data["greek"]:
        case = "CAPITAL" if name.istitle() else "SMALL"
        letter = unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")
        meanings |= dict.fromkeys((name, "\\" + name, letter), ("LETTER", name))
    for name, spellings in data["functions"].items():
        for spelling in spellings:
            meanings |= dict.fromkeys((spelling, "\\" + spelling), ("FUNCTION", name))
    for terminal, entries in data["terminals"].items():
        for value, spellings in entries.items():
            meanings |= dict.fromkeys(spellings, (terminal, value))
    for terminal, spellings in data["marks"].items():
        meanings |= dict.fromkeys(spellings, (terminal, ""))
    return Notation(
        meanings,
        frozenset(data["greek"]),
        frozenset(data["text"]),
        frozenset(data["fonts"]),
        frozenset(data["silent"] + data["spaces"]),
    )
