"""Loads the audit's English. `grammar/auditing/words.toml` says what each entry is for."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from core.data import data_folder


@dataclass(frozen=True)
class Words:
    vague: re.Pattern[str]
    exhausting: re.Pattern[str]
    pronoun: re.Pattern[str]
    fractional: re.Pattern[str]
    families: frozenset[str]
    inborn: frozenset[str]
    signed: frozenset[str]


@cache
def load_words() -> Words:
    path = data_folder("grammar") / "auditing" / "words.toml"
    entries: dict[str, Any] = {
        name: re.compile(entry, re.IGNORECASE) if isinstance(entry, str) else frozenset(entry)
        for name, entry in tomllib.loads(path.read_text("utf-8")).items()
    }
    return Words(**entries)
