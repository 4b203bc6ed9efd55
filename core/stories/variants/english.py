"""Loads grammar/variants/english.toml, whose comments explain each table."""

import re
from dataclasses import dataclass
from functools import cache

import msgspec

from core.common.data import data_folder
from core.common.errors import Span

_REACH = 120  # characters to either side of a number, which is as far as a rule looks


def has(pattern: str, text: str) -> bool:
    """Say whether a text has a match for one of the file's regular expressions."""
    return re.search(pattern, text, re.VERBOSE | re.IGNORECASE) is not None


@dataclass(frozen=True)
class Context:
    """The words around a number, and the greatest number that a rule is for."""

    before: str = ""
    after: str = ""
    most: float = float("inf")

    def surrounds(self, span: Span, text: str) -> bool:
        """Say whether these words stand around a span of a text."""
        left, right = text[max(span.start - _REACH, 0) : span.start], text[span.end :][:_REACH]
        return has(rf"(?:{self.before})\Z", left) and has(rf"\A(?:{self.after})", right)


@dataclass(frozen=True)
class VagueRule(Context):
    """The vague words that may stand for a number in a context."""

    unit: str = ""
    measured: bool | None = None
    wordings: tuple[str, ...] = ()


@dataclass(frozen=True)
class IrrelevantFacts:
    """The sentences that may be added to a story, and the words that limit where."""

    alike: tuple[str, ...]
    theirs: tuple[str, ...]
    unlike: tuple[str, ...]
    others: tuple[str, ...]
    collective: str
    leans_back: str


@dataclass(frozen=True)
class English:
    """The whole file."""

    surnames: tuple[str, ...]
    before_other_names: str
    pronouns: dict[str, str]
    limits: dict[str, tuple[int, ...]]
    spreads: dict[str, float]
    fixed: tuple[Context, ...]
    listed: Context
    vague: tuple[VagueRule, ...]
    irrelevant: IrrelevantFacts


@cache
def english() -> English:
    """Return the tables, which are read once."""
    source = (data_folder("grammar") / "variants" / "english.toml").read_bytes()
    return msgspec.toml.decode(source, type=English)
