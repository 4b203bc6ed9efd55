"""The English of answers, from the pages in grammar/expressions, which explain each entry."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from core.engine.units import load_units
from core.expr.notation import read_data


class Patterns:
    """Regular expressions as attributes. Each is compiled when first used, as most never are.

    Args:
        sources: By name, a pattern, or a list of patterns of which any may match.
        flags: The flags of `re` for them all.
    """

    def __init__(self, sources: Mapping[str, str | list[str]], flags: int = 0) -> None:
        self._sources, self._flags = sources, flags

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name.startswith("_") or name not in self._sources:
            raise AttributeError(name)
        source = self._sources[name]
        pattern = re.compile(source if isinstance(source, str) else "|".join(source), self._flags)
        setattr(self, name, pattern)
        return pattern


def _expand_cues(page: Mapping[str, Any]) -> dict[str, str]:
    """Return the patterns of stance.toml, with each {name} replaced by what it stands for."""
    parts = {name: f"(?:{'|'.join(words)})" for name, words in page["words"].items()}

    def expand(pattern: str) -> str:
        one_line = re.sub(r"(?m)\n|^ +", "", pattern)
        return re.sub(r"\{([a-z]+)\}", lambda name: parts[name[1]], one_line)

    for name, part in page["parts"].items():
        parts[name] = expand(part)
    patterns = page["moods"] | page["clauses"] | page["patterns"]
    patterns |= {name: f"^(?:{words.strip()})$" for name, words in page["signs"].items()}
    patterns["framed"] = "|".join(frame.strip() for frame in page["frames"].values())
    return {name: expand(pattern) for name, pattern in patterns.items()}


def _compile_rules(rules: Iterable[Mapping[str, str]]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(rule["from"]), rule["to"]) for rule in rules]


_ANSWERS, _DECLINES, _REWRITES, _STANCE, REPLIES = (
    tomllib.loads(read_data(f"{name}.toml"))
    for name in ("answers", "declines", "rewrites", "stance", "replies")
)

ALTERING = frozenset(_ANSWERS["altering"])
ARTICLES = frozenset(_ANSWERS["articles"])
DOUBTING = frozenset(_ANSWERS["doubting"])
MODIFIERS = frozenset(_ANSWERS["modifiers"])
ORDINALS = frozenset(_ANSWERS["ordinals"])
PASSAGE_WORDS = frozenset(_ANSWERS["passage_words"])
PLAIN_WORDS = frozenset(_ANSWERS["plain_words"])
PRODUCTS = frozenset(_ANSWERS["products"])
REFERENCES = frozenset(_ANSWERS["references"])
SHORT_WORDS = frozenset(_ANSWERS["short_words"])
MONTHS: list[str] = _ANSWERS["months"]
DOMAINS: Mapping[str, str] = _ANSWERS["domains"]
PHRASES: Mapping[str, str] = _ANSWERS["phrases"]
SYNONYMS: Mapping[str, str] = _ANSWERS["synonyms"]

REWRITES = _compile_rules(_REWRITES["rewrite"])
SHORTHAND = _compile_rules(_REWRITES["shorthand"])

CUES = Patterns(_expand_cues(_STANCE))  # for the sketch of a clause: see extract/sentences.py
ENGLISH = Patterns(
    {
        **_ANSWERS["patterns"],
        **_DECLINES,
        # The look-behind saves trying each marker in the middle of a word.
        "marker": f"(?m)(?<![a-z](?=[a-z]))(?:{'|'.join(_ANSWERS['markers'])})",
        # Its groups are in the order of PHRASES.
        "phrase": rf"(?<![\\A-Za-z])(?:({')|('.join(PHRASES.values())}))(?![A-Za-z])",
    },
    re.IGNORECASE,
)

# The units by their spellings: those of word problems, and those that only answers use.
UNITS = {**load_units().by_word, **load_units("answers.toml").by_word}
# The power of ten and the symbol in each of mJ, MJ and so on.
PREFIXED: Mapping[str, tuple[int, str]] = {
    prefix + symbol: (power, symbol)
    for prefix, power in _ANSWERS["prefixes"].items()
    for symbol in _ANSWERS["prefixed"]
}


def unit_spelling(word: str) -> str | None:
    """Return the key in UNITS of a word, which may be capitalised unless it is one letter."""
    if word in UNITS:
        return word
    is_capitalised = len(word) > 1 and word[0].isupper()
    return word.lower() if is_capitalised and word.lower() in UNITS else None


def is_unit(word: str) -> bool:
    """Tell whether a word is in the tables of units, or is a symbol with a prefix, such as MJ."""
    return bool(unit_spelling(word)) or (word in PREFIXED and not word.islower())
