"""Finds the place in a table, a row and a column, that each cell of a problem stands for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.common.errors import NOWHERE, MisreadingError
from core.engine.lexicon.tables import Table
from core.engine.model.statements import Cell, Question, Term, Topic, revised
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story
from core.engine.reading.tables.rows import Row, Rows


class Place(NamedTuple):
    """A row and a column, or else the whole and a constant."""

    row: Row
    column: str


class Formula(NamedTuple):
    """A relation, with the places that fill its slots."""

    relation: str
    slots: dict[str, list[Place]]

    @property
    def places(self) -> list[Place]:
        return [place for found in self.slots.values() for place in found]


class Mention(NamedTuple):
    """A cell of the text, with the places that it stands for."""

    cell: Cell
    sentence: int
    rows: list[Row]
    column: str  # empty if the cell only brings a row into focus, or has `others` to choose from


def cells_in(record: object) -> Iterator[Cell | Topic]:
    """Yield the cells and the topics of a statement, in the order in which they are read."""
    if isinstance(record, Cell):
        yield record
        for condition in record.conditions:
            yield from cells_in(condition)
    elif isinstance(record, Topic):
        yield record
    elif isinstance(record, Question):
        yield from cells_in(record.asked)
    elif isinstance(record, Term):
        operands = (operand for _, found in record.slots for operand in found)
        for operand in sorted(operands, key=lambda operand: operand.span.start):
            yield from cells_in(operand)


class Cells:
    """All the cells of one reading. It takes the whole problem to tell what some of them are."""

    def __init__(self, story: Story, table: Table, sentences: Sequence[Sequence[object]]) -> None:
        self.story, self.table, self.rows = story, table, Rows(story.lexicon)
        found = [(n, x) for n, told in enumerate(sentences) for s in told for x in cells_in(s)]
        for _, record in found:
            if isinstance(record, Topic):
                self.rows.agreement.check(record)
            elif record.of and Mark.TOTAL in record.marks:
                self.rows.describe_whole(record.of)
        stated = {id(statement) for told in sentences for statement in told}
        self.mentions = self._mentions([(n, x) for n, x in found if isinstance(x, Cell)], stated)
        self.spoken = {
            self._own(row, m.column) for m in self.mentions for row in m.rows if m.column
        }
        for position, mention in enumerate(self.mentions):
            if mention.cell.others and not mention.column:
                mention = mention._replace(column=self._chosen(mention, self.mentions[:position]))
                self.mentions[position] = mention
                self.spoken.add(self._own(mention.rows[0], mention.column))

    def place(self, row: Row, column: str) -> Place:
        """Return where a row's amount is kept: with the whole's, or with another column's."""
        if column not in self.table.columns:
            return Place(self.rows.whole, column)
        own, declared = self._own(row, column), self.table.columns[column]
        is_spoken = any(self._own(own.row, name) in self.spoken for name in declared.unless)
        return self.place(own.row, declared.default) if declared.default and not is_spoken else own

    def _own(self, row: Row, column: str) -> Place:
        if column not in self.table.columns:
            raise MisreadingError(f"the table {self.table.name} has no {column}", NOWHERE)
        return Place(self.rows.whole if self.table.columns[column].shared else row, column)

    def _mentions(self, cells: list[tuple[int, Cell]], stated: set[int]) -> list[Mention]:
        """Name the rows in order, and then settle the cells that range over them."""
        rows, picked = self.rows, list[list[Row | None]]()
        for sentence, cell in cells:
            rows.is_listed |= Mark.ALL in cell.marks
            if cell.of and cell.of.others:
                members = (revised(cell.of, others=()), *cell.of.others)
                picked.append([rows.pick(revised(cell, of=one), sentence) for one in members])
            elif {Mark.TOTAL, Mark.EACH, Mark.SOME}.isdisjoint(cell.marks):
                is_shared = getattr(self.table.columns.get(cell.name), "shared", False)
                picked.append([None if is_shared and not cell.of else rows.pick(cell, sentence)])
            else:
                picked.append([None])
                if cell.of and cell.of.pronoun and Mark.TOTAL in cell.marks:
                    rows.check_unrivalled(cell.of, sentence)
        if len(rows.rows) not in self.table.rows:
            raise MisreadingError("there are too many things, or too few", NOWHERE)
        mentions, column = list[Mention](), ""
        for (sentence, cell), found in zip(cells, picked, strict=True):
            is_stated = id(cell) in stated
            if is_stated and Mark.FIRST in cell.marks:
                column = cell.name
            name = cell.name or ("" if is_stated or cell.of is None else column)
            mentions.append(Mention(cell, sentence, self._rows_of(cell, found), name))
        return mentions

    def _rows_of(self, cell: Cell, picked: list[Row | None]) -> list[Row]:
        """Return the rows that a cell stands for. An only row is also the whole."""
        rows = self.rows
        if len(picked) > 1:
            rows.check_all(picked, cell.span)
            rows.is_listed = True
        if Mark.BOTH in cell.marks and len(rows.rows) != 2:
            raise MisreadingError("there are not just two things", cell.span)
        if Mark.EACH in cell.marks:
            return rows.rows
        row = picked[0] if len(picked) == 1 else None
        if cell.of and not cell.of.others and Mark.SOME in cell.marks:
            row = rows.one_or_all(cell.of)
            if (row is rows.whole) != (Mark.JOINT in cell.marks):
                raise MisreadingError("this is not of the things that it seems to be", cell.span)
        if len(rows.rows) == 1 and not any(c.adds for c in self.table.columns.values()):
            return rows.rows
        return [row or rows.whole]

    def _chosen(self, mention: Mention, earlier: list[Mention]) -> str:
        """Return which of its `others` a cell is: one that nothing else in the text stands for.

        The first is taken if the text has told of nothing that would set the rest apart from it.
        """
        cell, row = mention.cell, mention.rows[0]
        taken = {self.place(*spoken) for spoken in self.spoken}
        free: dict[Place, str] = {}
        for other in cell.others:
            if (place := self.place(row, other.name)) not in taken:
                free.setdefault(place, other.name)
        if not free:
            raise MisreadingError("every amount that this may be has been named", cell.span)
        before = {m.column for m in earlier}
        if Mark.PAST not in cell.marks:
            before |= {m.column for m in self.mentions if Mark.PAST in m.cell.marks}
        first, *rest = free.values()
        rivals = [
            name
            for name in rest
            if Mark.EITHER in cell.marks or not before.isdisjoint(self.table.columns[name].unless)
        ]
        return self.story.choose([first, *rivals], cell.span, lambda n: n.replace("_", " "))
