"""Parses a problem as one about a table, for each table that all its sentences can be about."""

from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass
from typing import Any

from core.common.budget import Budget
from core.engine.lexicon import Lexicon
from core.engine.lexicon.tables import Table, class_of
from core.engine.model.statements import Cell, Instruction, Number, Topic
from core.engine.parse.grammar import Grammar
from core.engine.parse.parser import is_sentence, meanings
from core.engine.parse.productions import TABLE_START
from core.engine.parse.tokens import Token
from core.engine.reading.marks import Mark
from core.engine.reading.reference.agreement import written
from core.engine.reading.tables.clauses import cells_in, is_opening
from core.engine.reading.tables.columns import is_rate
from core.engine.reading.tables.scenes import scenes_of, skimmed
from core.engine.reading.tables.words import table_tokens
from core.engine.reading.topics.parses import cued_topics

_OF_A_RULE = {Mark.PARTICULAR, Mark.ALIAS, Mark.ASIDE}  # the marks of phrases that a rule words
_FEW = 12  # meanings of a stretch

Records = tuple[object, ...]  # what the rules of one parse built


def table_parses(
    sentences: list[list[Token]], grammar: Grammar, budget: Budget
) -> Iterator[tuple[Table, list[list[Records]]]]:
    """Yield each table with the parses of every sentence. A scene may be skimmed instead."""
    lexicon = grammar.lexicon
    uncued = lexicon.topics.keys() - cued_topics(sentences, lexicon)
    parsed: dict[str, list[list[Records]]] = {n: [] for n in lexicon.tables if n not in uncued}
    scenes, narrowed = scenes_of(sentences, lexicon), []
    for tokens in reversed(sentences):  # most problems have a sentence that no rule can take
        narrowed.append(own := [*table_tokens(tokens, grammar.vocabulary)])
        if not (parsed and (tokens in scenes or is_sentence(own, grammar.chart, budget))):
            return
    for tokens, own in zip(reversed(sentences), narrowed, strict=True):
        sieve = _Sieve(lexicon, [lexicon.tables[name] for name in parsed])
        parses = meanings(own, grammar.chart, budget, sieve.possible)[0]
        for table in sieve.tables:
            found = _most_particular([p for p in parses if table.name in sieve.tables_of(p)])
            if tokens in scenes and (table.verbs or not found):
                found += skimmed(tokens, table, lexicon)
            if found:
                parsed[table.name].insert(0, found)
            else:
                del parsed[table.name]
        if not parsed:
            return
    yield from ((lexicon.tables[name], found) for name, found in parsed.items())


class _Sieve:
    """Finds the tables that some records can be about, so that the parser may drop the others."""

    def __init__(self, lexicon: Lexicon, tables: list[Table]) -> None:
        self.lexicon, self.tables, self.fits = lexicon, tables, lexicon.fits
        self.known: dict[int, tuple[object, set[str]]] = {}  # it keeps each record, and so its id

    def possible(self, rule: str, values: Sequence[Any]) -> Sequence[Any]:
        """Return those meanings of a stretch that some table can use, each once."""
        if len(values) < 2:
            return values
        kept = [value for value in values if self.tables_of(value) and _agrees(value)]
        is_due = rule == TABLE_START or len(kept) > _FEW  # comparing them is slow
        return [*{_shape(value): value for value in kept}.values()] if is_due else kept

    def tables_of(self, value: object) -> set[str]:
        """Return the names of the tables that a record, or each of some, can be about."""
        if isinstance(value, tuple):
            return {table.name for table in self.tables}.intersection(*map(self.tables_of, value))
        if id(value) not in self.known:
            cells = [*cells_in(value)]
            tables = self.tables if all(map(self._is_plain, cells)) else []
            names = {table.name for table in tables if all(self._suits(c, table) for c in cells)}
            self.known[id(value)] = value, names
        return self.known[id(value)][1]

    def _is_plain(self, record: Cell | Topic) -> bool:
        """Say whether a phrase only names a thing. `only_T` and `not_T` limit the topic T's."""
        if record.of is None or Mark.PARTICULAR in record.of.marks:
            return True
        name, words = record.name if isinstance(record, Topic) else "row", [*written(record.of)]
        if self.lexicon.nouns.members(f"only_{name}"):
            return all(self.fits(word, f"only_{name}") for word in words)
        barred = ("opaque", "naming_an_amount", f"not_{name}")
        return not any(self.fits(word, each) for word in words for each in barred)

    def _suits(self, record: Cell | Topic, table: Table) -> bool:
        """Say whether a record names no other table, no other column, and no stray verb."""
        if isinstance(record, Topic):
            return record.of is not None or record.name == table.name
        if record.name and record.name not in table.columns:
            return False
        words = (*written(record.of), record.attribute)
        if any(self.fits(word, f"not_{table.name}") for word in words):
            return False
        return self._suits_clauses(record, table) if table.verbs else not is_opening(record)

    def _suits_clauses(self, record: Cell, table: Table) -> bool:
        """Say whether a cell of a general clause may be one of a table's verbs or amounts."""
        if Mark.VERB in record.marks and not table.is_open:
            classes = ("being_verb", "measuring_verb", *map(class_of, table.verbs))
            return any(self.fits(record.attribute, name) for name in classes)
        if is_rate(record) and not table.rates:
            return False
        if record.factor and record.factor.value not in table.rows and not record.name:
            return False
        is_count = record.number and Mark.COUNT in record.marks and not (record.noun or record.name)
        if is_count and all(c.unit or c.per for c in table.columns.values() if c.called):
            return False
        noun = record.of.noun if record.of and record.of.plural else ""
        is_unit = noun in self.lexicon.units.by_word and Mark.COUNT in record.marks
        return not is_unit


def _agrees(value: object) -> bool:
    """Say whether general clauses take one course, and not both "parting" and "chase"."""
    records = value if isinstance(value, tuple) else ()
    topics = {(r.name, r.of.noun) for r in records if isinstance(r, Topic) and r.of and r.of.noun}
    return len(topics) == len(dict(topics)) or not any(map(is_opening, records))


def _most_particular(parses: list[Records]) -> list[Records]:
    """Drop each parse that takes for a mere noun or verb what another has a rule for."""
    if instructions := [p for p in parses if all(isinstance(r, Instruction) for r in p)]:
        return instructions[:1]
    words = [_open_words(records) for records in parses]
    pairs = zip(parses, words, strict=True)
    return [records for records, own in pairs if not any(other < own for other in words)]


def _open_words(records: Records) -> set[str]:
    """Return the words that a general clause's phrases and verbs hold."""
    found = [cell for record in records for cell in cells_in(record) if isinstance(cell, Cell)]
    if not any(map(is_opening, found)):
        return set()
    phrases = [c.of for c in found if c.of and _OF_A_RULE.isdisjoint(c.of.marks)]
    verbs = {cell.attribute for cell in found if Mark.VERB in cell.marks} - {"is", "was", "will"}
    is_it = {"it"} & {phrase.pronoun for phrase in phrases}
    loose = {Mark.LOOSE} & {mark for cell in found for mark in cell.marks}
    return {word for phrase in phrases for word in written(phrase)} | verbs | is_it | loose


def _shape(record: object) -> object:
    """Return what a record says, without where it says it."""
    if isinstance(record, tuple):
        return tuple(map(_shape, record))
    if is_dataclass(record) and not isinstance(record, Number):
        return tuple((key, _shape(v)) for key, v in vars(record).items() if v and key != "span")
    return record
