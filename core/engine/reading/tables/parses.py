"""Parses a problem as one about a table, for each table that all its sentences can be about."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from itertools import zip_longest

from core.common.budget import Budget
from core.common.errors import MisreadingError, Span
from core.engine.lexicon import Lexicon
from core.engine.lexicon.tables import Table
from core.engine.model.statements import Clause, Cell, Instruction, Number, Topic
from core.engine.parse.grammar import Grammar
from core.engine.parse.parser import meanings
from core.engine.parse.tokens import Token
from core.engine.reading.marks import Mark
from core.engine.reading.scenes import is_scene
from core.engine.reading.tables.clauses import cells_in, is_opening
from core.engine.reading.tables.rows import Rows
from core.engine.reading.topics.parses import cued_topics
from core.engine.reading.reference.agreement import written

_NOUNS: tuple[str, ...] = ("NOUN", "NOUNS", "MODIFIER")
_VERBS = ("BASE", "PLURAL", "PRESENT", "PAST", "PARTICIPLE")
_BEFORE_A_UNIT, _ARTICLES = ("per", "/"), ("a", "an", "the")

Records = tuple[object, ...]  # what the rules of one parse built


def table_parses(
    sentences: list[list[Token]], grammar: Grammar, budget: Budget
) -> Iterator[tuple[Table, list[list[Records]]]]:
    """Yield each table with the parses of every sentence. A scene that has none is skimmed."""
    lexicon = grammar.lexicon
    uncued = lexicon.topics.keys() - cued_topics(sentences, lexicon)
    parsed: dict[str, list[list[Records]]] = {n: [] for n in lexicon.tables if n not in uncued}
    for tokens in reversed(sentences):  # the question rules most problems out
        adopted = [*_narrowed(grammar.vocabulary.adopted(tokens), lexicon)]
        parses = _distinct(meanings(adopted, grammar.chart, budget)[0], lexicon)
        talk = Clause(Span(tokens[0].start, tokens[-1].end), marks=(Mark.TALK,))
        skimmed: list[Records] = [(talk,)] if is_scene(tokens, sentences) else []
        for name in list(parsed):
            table = lexicon.tables[name]
            found = [records for records in parses if _suits(records, table, lexicon)]
            if found := found + skimmed if table.verbs else found or skimmed:
                parsed[name].insert(0, found)
            else:
                del parsed[name]
        if not parsed:
            return
    yield from ((lexicon.tables[name], found) for name, found in parsed.items())


def _narrowed(tokens: list[Token], lexicon: Lexicon) -> Iterator[Token]:
    """Yield the tokens, less the ways to take them that could only make a parse that falls.

    No thing is named by a word for an amount, nor by a unit after a number. A word after an article
    is no verb.
    """
    for before, token in zip_longest([None, *tokens[:-1]], tokens):
        is_counted = before and ("NUMBER" in before.values or before.word in _BEFORE_A_UNIT)
        words = token.values.get("NOUN", ()) + token.values.get("NOUNS", ()) or (token.word,)
        is_no_noun = all(lexicon.fits(str(word), "of_an_amount") for word in words)
        barred = _NOUNS if is_no_noun or is_counted and "UNIT" in token.values else ()
        if before and before.word in _ARTICLES:
            barred += _VERBS
        if token.word == "a" and token.text.islower():
            barred += ("LETTER",)
        yield token._replace(terminals=tuple(t for t in token.terminals if t not in barred))


def _suits(records: Records, table: Table, lexicon: Lexicon) -> bool:
    """Say whether a parse names no other table, no other column, and nothing in `not_TABLE`."""
    if any(map(is_opening, records)) and not table.verbs:
        return False
    for found in (inner for record in records for inner in cells_in(record)):
        if isinstance(found, Cell):
            is_barred = any(lexicon.fits(word, f"not_{table.name}") for word in written(found.of))
            if is_barred or found.name and found.name not in table.columns:
                return False
        elif found.of is None and found.name != table.name:
            return False
    return True


def _distinct(parses: list[Records], lexicon: Lexicon) -> list[Records]:
    """Return the parses that differ in more than their spans, and do not clash in themselves."""
    found: dict[object, Records] = {}
    for records in parses:
        if all(isinstance(record, Instruction) for record in records):
            return [records]
        rows = Rows(lexicon)
        try:
            for inner in (inner for record in records for inner in cells_in(record)):
                rows.check_alone(inner)
        except MisreadingError:
            continue
        found.setdefault(_shape(records), records)
    return list(found.values())


def _shape(record: object) -> object:
    """Return what a record says, without where it says it."""
    if isinstance(record, tuple):
        return tuple(map(_shape, record))
    if is_dataclass(record) and not isinstance(record, Number):
        return tuple((key, _shape(v)) for key, v in vars(record).items() if v and key != "span")
    return record
