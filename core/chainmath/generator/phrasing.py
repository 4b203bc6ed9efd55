"""Puts one question into words, from the tables under `evals/chainmath/v1/wording/`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from unicode_rbnf import RbnfEngine

from core.chainmath.generator.steps import PERCENT_OPERATIONS, AffineStep
from core.common.data import data_folder
from core.common.decimals import show

_SENTENCE_START = re.compile(r"(?: ^ | [.?][ ] ) ¿? \w  # the c of `. ¿cuánto`", re.VERBOSE)
_SHARE_IN_WORDS = 0.25  # of the whole numbers below 1,000


@dataclass(frozen=True)
class Inflected:
    """A phrase in each of its forms. A template's slot names those that it prefers."""

    forms: Mapping[str, str]

    def __format__(self, preferred: str) -> str:
        return next(self.forms[f] for f in (*preferred.split("|"), "plain") if f in self.forms)


def version_folder() -> Path:
    """Return the folder that holds this version's instructions and wording."""
    return data_folder("evals") / "chainmath" / "v1"


@cache
def wording(language: str) -> Mapping[str, Any]:
    """Return a language's tables of phrasings."""
    return tomllib.loads((version_folder() / "wording" / f"{language}.toml").read_text("utf-8"))


@cache
def spell(number: int, language: str) -> str:
    """Write a whole number in words, by Unicode's rules, with "and" in English.

    French keeps the spelling from before 1990, without hyphens around "et".

    >>> spell(121, "en"), spell(121, "fr")
    ('one hundred and twenty-one', 'cent vingt et un')
    """
    rules = "spellout-numbering-verbose" if language == "en" else "spellout-numbering"
    words = _speller(language).format_number(number, ruleset_names=[rules]).text
    return words.replace("-et-", " et ")


@cache
def _speller(language: str) -> RbnfEngine:
    return RbnfEngine.for_language(language)


class Phraser:
    """Chooses among a language's phrasings, and notes the features of what it has said."""

    def __init__(self, language: str, rng: Random) -> None:
        self.language, self.rng = language, rng
        self.tables = wording(language)
        self.features: set[str] = set()
        self.spelled: list[str] = []

    def say(self, table: str, form: str, **slots: object) -> str:
        """Choose one of the templates for a form, and fill it."""
        template: str = self.rng.choice(self.tables[table][form])
        return template.format(**slots)

    def word(self, table: str, form: str, **slots: object) -> Inflected:
        """Choose a phrase that a template may take in several grammatical forms."""
        entry = self.tables[table][form]
        chosen = self.rng.choice(entry) if isinstance(entry, list) else entry
        forms = chosen if isinstance(chosen, dict) else {"plain": chosen}
        return Inflected({name: text.format(**slots) for name, text in forms.items()})

    def number(self, value: Fraction) -> Inflected:
        """Write a number in digits, or sometimes in words."""
        plain = digits = show(value).replace(".", self.tables["decimal_mark"])
        if value.denominator == 1 and value < 1000 and self.rng.random() < _SHARE_IN_WORDS:
            plain = self.in_words(int(value))
        forms = {name: text.format(n=plain) for name, text in self.tables["number"].items()}
        return Inflected({"plain": plain, "digits": digits} | forms)

    def in_words(self, number: int) -> str:
        self.spelled.append(spell(number, self.language))
        return self.spelled[-1]

    def amount(self, step: AffineStep) -> Inflected:
        """Write a step's number, fraction or percentage."""
        if step.operation == "fraction":
            self.features.add("fraction")
            return self.word("fractions", str(step.amount))
        number = self.number(step.amount)
        if step.operation not in PERCENT_OPERATIONS:
            return number
        self.features.add("percent")
        style = "digits" if f"{number}".isdecimal() else "words"
        return Inflected({"plain": self.tables["percent"][style].format(n=number)})

    def step(self, step: AffineStep, position: str = "first") -> str:
        """Write a step as a command. Its position decides the word for "it"."""
        return self.say("step", step.operation, b=self.amount(step), it=self.word("it", position))

    def steps(self, first: AffineStep, second: AffineStep) -> str:
        clauses = {"first": self.step(first), "second": self.step(second, "later")}
        return self.say("frames", "two_steps", **clauses)

    def finish(self, text: str) -> tuple[str, set[str]]:
        """Return the finished question, and its features."""
        for apart, together in self.tables["contractions"]:
            text = re.sub(rf"\b{apart}\b", together, text)
        # A template may have taken the digits of a number that was also spelled.
        if any(re.search(rf"\b{words}\b", text) for words in self.spelled):
            self.features.add("number_words")
        if re.search(r"\d[.,]\d", text):
            self.features.add("decimal")
        capitalised = _SENTENCE_START.sub(lambda start: start[0].upper(), text)
        return capitalised, self.features
