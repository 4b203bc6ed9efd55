"""Loads the English of answers. The data files say what each entry is for."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from core.engine.units import read_table
from core.expr.notation import read_data

UNIT_TABLES = ("words.toml", "answers.toml")
_NOT_MID_WORD = "(?<![a-z](?=[a-z]))"  # saves trying each marker at most places


@dataclass(frozen=True)
class Numerals:
    signs: frozenset[str]
    whole: Mapping[str, int]
    parts: Mapping[str, int]


@dataclass(frozen=True)
class Vocabulary:
    short_words: frozenset[str]
    passage_words: frozenset[str]
    synonyms: Mapping[str, str]
    products: frozenset[str]
    articles: frozenset[str]
    ordinals: frozenset[str]
    doubting: frozenset[str]
    altering: frozenset[str]
    foreign_magnitude: re.Pattern[str]
    prefixed: Mapping[
        str, tuple[int, str]
    ]  # the power of ten and the symbol in each of mJ, MJ, ...
    references: frozenset[str]
    plain_words: frozenset[str]
    modifiers: frozenset[str]
    numerals: Numerals
    months: tuple[str, ...]
    magnitudes: Mapping[str, int]
    units: frozenset[str]
    correction: re.Pattern[str]
    remark: re.Pattern[str]
    conversion: re.Pattern[str]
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
        is_capitalised = len(word) > 1 and word[0].isupper()
        return word.lower() if is_capitalised and word.lower() in self.units else None

    def is_unit(self, word: str) -> bool:
        """Whether a word is in the tables of units, or is a symbol with a prefix, such as MJ."""
        return bool(self.unit_spelling(word)) or (word in self.prefixed and not word.islower())


@cache
def load_vocabulary() -> Vocabulary:
    data = tomllib.loads(read_data("answers.toml"))
    rewrites = tomllib.loads(read_data("rewrites.toml"))["rewrite"]
    families = [family for table in UNIT_TABLES for family in read_table(table).values()]
    markers = "|".join(data["markers"])
    numerals = data["numerals"]
    phrases = "|".join(f"({pattern})" for pattern in data["phrases"].values())
    return Vocabulary(
        short_words=frozenset(data["short_words"]),
        passage_words=frozenset(data["passage_words"]),
        synonyms=data["synonyms"],
        products=frozenset(data["products"]),
        articles=frozenset(data["articles"]),
        ordinals=frozenset(data["ordinals"]),
        altering=frozenset(data["altering"]),
        doubting=frozenset(data["doubting"]),
        foreign_magnitude=re.compile(data["foreign_magnitude"], re.IGNORECASE),
        prefixed={
            prefix + symbol: (power, symbol)
            for prefix, power in data["prefixes"].items()
            for symbol in data["prefixed"]
        },
        references=frozenset(data["references"]),
        plain_words=frozenset(data["plain_words"]),
        modifiers=frozenset(data["modifiers"]),
        numerals=Numerals(frozenset(numerals["signs"]), numerals["whole"], numerals["parts"]),
        months=tuple(data["months"]),
        magnitudes=data["magnitudes"],
        units=frozenset(word for family in families for words in family.values() for word in words),
        correction=re.compile(rf"\b{data['correction']}\b", re.IGNORECASE),
        remark=re.compile(rf"{data['remark']}\b", re.IGNORECASE),
        conversion=re.compile(rf"\b{data['conversion']}", re.IGNORECASE),
        hedge=re.compile(rf"\b{data['hedge']}\b", re.IGNORECASE),
        marker=re.compile(f"{_NOT_MID_WORD}(?:{markers})", re.IGNORECASE | re.MULTILINE),
        phrase=re.compile(rf"(?<![\\A-Za-z])(?:{phrases})(?![A-Za-z])", re.IGNORECASE),
        meanings=tuple(data["phrases"]),
        domains=data["domains"],
        rewrites=tuple((re.compile(rule["from"]), rule["to"]) for rule in rewrites),
    )
