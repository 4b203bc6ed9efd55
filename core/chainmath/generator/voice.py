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

from core.chainmath.generator.spelling import spell
from core.chainmath.generator.steps import PERCENT_OPERATIONS, Step
from core.common.data import data_folder
from core.common.decimals import show

_SENTENCE_START = re.compile(r"(?:^|[.?] )¿?\w")
_SHARE_IN_WORDS = 0.25


@dataclass(frozen=True)
class Word:
    """A phrase in each of its forms. A template's slot names those that it prefers."""

    forms: Mapping[str, str]

    def __format__(self, preferred: str) -> str:
        return next(self.forms[f] for f in (*preferred.split("|"), "plain") if f in self.forms)


def version_folder() -> Path:
    return data_folder("evals") / "chainmath" / "v1"


@cache
def wording(language: str) -> Mapping[str, Any]:
    return tomllib.loads((version_folder() / "wording" / f"{language}.toml").read_text("utf-8"))


class Voice:
    """Chooses among a language's phrasings, and notes the features of what it has said."""

    def __init__(self, language: str, chance: Random) -> None:
        self.language, self.chance = language, chance
        self.tables = wording(language)
        self.features: set[str] = set()
        self.spelled: list[str] = []

    def say(self, table: str, form: str, **slots: object) -> str:
        template: str = self.chance.choice(self.tables[table][form])
        return template.format(**slots)

    def word(self, table: str, form: str, **slots: object) -> Word:
        entry = self.tables[table][form]
        chosen = self.chance.choice(entry) if isinstance(entry, list) else entry
        forms = chosen if isinstance(chosen, dict) else {"plain": chosen}
        return Word({name: text.format(**slots) for name, text in forms.items()})

    def number(self, value: Fraction) -> Word:
        plain = digits = show(value).replace(".", self.tables["decimal_mark"])
        if value.denominator == 1 and value < 1000 and self.chance.random() < _SHARE_IN_WORDS:
            plain = self.in_words(int(value))
        forms = {name: text.format(n=plain) for name, text in self.tables["number"].items()}
        return Word({"plain": plain, "digits": digits} | forms)

    def in_words(self, number: int) -> str:
        self.spelled.append(spell(number, self.language))
        return self.spelled[-1]

    def amount(self, step: Step) -> Word:
        if step.operation == "fraction":
            self.features.add("fraction")
            return self.word("fractions", str(step.amount))
        number = self.number(step.amount)
        if step.operation not in PERCENT_OPERATIONS:
            return number
        self.features.add("percent")
        style = "digits" if f"{number}".isdecimal() else "words"
        return Word({"plain": self.tables["percent"][style].format(n=number)})

    def step(self, step: Step, position: str = "first") -> str:
        return self.say("step", step.operation, b=self.amount(step), it=self.word("it", position))

    def steps(self, first: Step, second: Step) -> str:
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
