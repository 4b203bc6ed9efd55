"""Loads the English of answers. The data files say what each entry is for."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from core.engine.units import read_table
from core.expr.notation import read_data

UNIT_TABLES = ("words.toml", "answers.toml")


@dataclass(frozen=True)
class Vocabulary:
    short_words: frozenset[str]
    products: frozenset[str]
    articles: frozenset[str]
    ordinals: frozenset[str]
    doubting: frozenset[str]
    altering: frozenset[str]
    operations: frozenset[str]
    references: frozenset[str]
    months: tuple[str, ...]
    magnitudes: Mapping[str, int]
    units: frozenset[str]
    correction: re.Pattern[str]
    pleasantry: re.Pattern[str]
    unfinished: re.Pattern[str]
    retraction: re.Pattern[str]
    remark: re.Pattern[str]
    hedge: re.Pattern[str]
    marker: re.Pattern[str]
    phrase: re.Pattern[str]  # with a group for each meaning
    meanings: tuple[str, ...]
    domains: Mapping[str, str]
    rewrites: tuple[tuple[re.Pattern[str], str], ...]

    def unit_spelling(self, word: str) -> str | None:
        """Case matters only in a symbol of one letter, and where the table has both forms."""
        if word in self.units:
            return word
        return word.lower() if len(word) > 1 and word.lower() in self.units else None


@cache
def load_vocabulary() -> Vocabulary:
    data = tomllib.loads(read_data("answers.toml"))
    rewrites = tomllib.loads(read_data("rewrites.toml"))["rewrite"]
    families = [family for table in UNIT_TABLES for family in read_table(table).values()]
    phrases = "|".join(f"({pattern})" for pattern in data["phrases"].values())
    return Vocabulary(
        short_words=frozenset(data["short_words"]),
        products=frozenset(data["products"]),
        articles=frozenset(data["articles"]),
        ordinals=frozenset(data["ordinals"]),
        altering=frozenset(data["altering"]),
        doubting=frozenset(data["doubting"]),
        operations=frozenset(data["operations"]),
        references=frozenset(data["references"]),
        pleasantry=re.compile(data["pleasantry"], re.IGNORECASE),
        unfinished=re.compile(rf"\b{data['unfinished']}\b", re.IGNORECASE),
        months=tuple(data["months"]),
        magnitudes=data["magnitudes"],
        units=frozenset(word for family in families for words in family.values() for word in words),
        correction=re.compile(rf"\b{data['correction']}\b", re.IGNORECASE),
        retraction=re.compile(data["retraction"], re.IGNORECASE),
        remark=re.compile(rf"{data['remark']}\b", re.IGNORECASE),
        hedge=re.compile(rf"\b{data['hedge']}\b", re.IGNORECASE),
        marker=re.compile("|".join(data["markers"]), re.IGNORECASE | re.MULTILINE),
        phrase=re.compile(rf"(?<![\\A-Za-z])(?:{phrases})(?![A-Za-z])", re.IGNORECASE),
        meanings=tuple(data["phrases"]),
        domains=data["domains"],
        rewrites=tuple((re.compile(rule["from"]), rule["to"]) for rule in rewrites),
    )
