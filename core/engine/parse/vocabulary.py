"""What a word can be to one grammar, as far as that does not depend on the text around it."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from core.engine.lexicon.lexicon import REMEMBERED_WORDS, Lexicon
from core.engine.model.statements import Number
from core.engine.parse.numerals import may_start_numeral
from core.engine.parse.rules import Rules

Value = str | Number
Entry = tuple[str, Value]  # a terminal, and a word's value as that terminal

NONE_WORDS = ("no", "none")


class Lexeme(NamedTuple):
    values: Mapping[str, tuple[Value, ...]]  # as each terminal that it can be
    terminals: tuple[str, ...]  # those of them that some rule uses: all that the parser sees


class Vocabulary:
    def __init__(self, lexicon: Lexicon, rules: Rules) -> None:
        self.lexicon = lexicon
        self.literals = rules.literals
        self.symbols = {symbol for rule in rules.productions for symbol in rule.symbols}
        self.unit_openings = {unit.split()[0] for unit in lexicon.units.by_word if " " in unit}
        self.settled = lru_cache(REMEMBERED_WORDS)(self._settled)

    def lexeme(self, entries: Iterable[Entry], word: str = "") -> Lexeme:
        """Gather some entries. If the grammar quotes `word`, it can be that literal too."""
        values: dict[str, tuple[Value, ...]] = {}
        for terminal, value in entries:
            values[terminal] = (*values[terminal], value) if terminal in values else (value,)
        if word in self.literals and "PERSON" not in values:
            values[f'"{word}"'] = ("",)
        return Lexeme(values, tuple(filter(self.symbols.__contains__, values)))

    def _settled(self, word: str) -> Lexeme | None:
        """Return the lexeme of a word that is not a name, or None if its neighbours matter."""
        lexicon, entries = self.lexicon, self.lexicon.look_up(word)
        if entries:
            is_doubtful = is_only_a_verb(entries) or any(t[:6] == "SCALE_" for t, _ in entries)
        else:
            is_doubtful = lexicon.is_open and word not in lexicon.reserved
        if is_doubtful or may_start_numeral(word) or word in self.unit_openings:
            return None
        return None if word in NONE_WORDS else self.lexeme(entries, word)


def is_only_a_verb(entries: Iterable[Entry]) -> bool:
    return all(terminal.endswith(("BASE", "PLURAL")) for terminal, _ in entries)
