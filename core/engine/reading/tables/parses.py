"""Parses a problem as one about a table, for each table that all its sentences can be about."""

from collections.abc import Iterator
from dataclasses import is_dataclass

from core.common.budget import Budget
from core.common.errors import MisreadingError, Span
from core.engine.lexicon import Lexicon
from core.engine.lexicon.tables import Table
from core.engine.model.statements import Clause, Instruction, Number, Topic
from core.engine.parse.grammar import Grammar
from core.engine.parse.parser import meanings
from core.engine.parse.tokens import Token
from core.engine.reading.marks import Mark
from core.engine.reading.scenes import is_scene
from core.engine.reading.tables.cells import cells_in
from core.engine.reading.tables.rows import Rows

Records = tuple[object, ...]  # what the rules of one parse built


def table_parses(
    sentences: list[list[Token]], grammar: Grammar, budget: Budget
) -> Iterator[tuple[Table, list[list[Records]]]]:
    """Yield each table with the parses of every sentence. A scene that has none is skimmed."""
    lexicon = grammar.lexicon
    parsed: dict[str, list[list[Records]]] = {name: [] for name in lexicon.tables}
    for tokens in reversed(sentences):  # the question rules most problems out
        parses = _distinct(
            meanings(grammar.vocabulary.adopted(tokens), grammar.chart, budget)[0], lexicon
        )
        talk = Clause(Span(tokens[0].start, tokens[-1].end), marks=(Mark.TALK,))
        skimmed: list[Records] = [(talk,)] if is_scene(tokens, sentences) else []
        for name in list(parsed):
            if found := [p for p in parses if _tables_of(p) <= {name}] or skimmed:
                parsed[name].insert(0, found)
            else:
                del parsed[name]
        if not parsed:
            return
    yield from ((lexicon.tables[name], found) for name, found in parsed.items())


def _tables_of(records: Records) -> set[str]:
    return {record.name for record in records if isinstance(record, Topic) and record.of is None}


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
