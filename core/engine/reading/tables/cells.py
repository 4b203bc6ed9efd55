"""Finds the place in a table, a row and a column, that each cell of a problem stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from core.common.errors import NOWHERE, MisreadingError
from core.engine.lexicon.tables import Table
from core.engine.model.statements import Cell, Topic
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story
from core.engine.reading.tables.clauses import cells_in, is_opening
from core.engine.reading.tables.placing import place_amounts
from core.engine.reading.tables.rows import Mention, Row, Rows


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


class Cells:
    """All the cells of one reading. It takes the whole problem to tell what some of them are."""

    def __init__(self, story: Story, table: Table, sentences: Sequence[Sequence[object]]) -> None:
        self.story, self.table, self.rows = story, table, Rows(story.lexicon)
        found = [(n, x) for n, told in enumerate(sentences) for s in told for x in cells_in(s)]
        is_general = any(is_opening(record) for _, record in found)
        for _, record in found:
            if isinstance(record, Topic):
                self.rows.agreement.check(record)
            elif record.of and Mark.TOTAL in record.marks:
                self.rows.describe_whole(record.of, is_of_part=Mark.LOOSE in record.marks)
        self.mentions = (
            place_amounts(story, table, self.rows, sentences)
            if is_general
            else self._mentions([(n, x) for n, x in found if isinstance(x, Cell)])
        )
        told = (m for m in self.mentions if m.column and Mark.IMPLIED not in m.cell.marks)
        self.spoken = {self._own(row, m.column) for m in told for row in m.rows}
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
        within = [own.row, *self.rows.rows] if row is self.rows.whole else [own.row]
        is_spoken = any(self._own(r, n) in self.spoken for r in within for n in declared.unless)
        return self.place(own.row, declared.default) if declared.default and not is_spoken else own

    def _own(self, row: Row, column: str) -> Place:
        if column not in self.table.columns:
            raise MisreadingError(f"the table {self.table.name} has no {column}", NOWHERE)
        return Place(self.rows.whole if self.table.columns[column].shared else row, column)

    def _mentions(self, cells: list[tuple[int, Cell]]) -> list[Mention]:
        """Name the rows in order, and then settle the cells that range over them."""
        rows, picked = self.rows, list[Row | None]()
        for sentence, cell in cells:
            rows.is_listed |= Mark.ALL in cell.marks
            is_shared = self.table.column(cell.name).shared and not cell.of
            is_of_one = {Mark.TOTAL, Mark.EACH}.isdisjoint(cell.marks) and not is_shared
            picked.append(rows.pick(cell, sentence) if is_of_one else None)
            if cell.of and cell.of.pronoun and Mark.TOTAL in cell.marks:
                rows.check_unrivalled(cell.of, sentence)
        if len(rows.rows) not in self.table.rows:
            raise MisreadingError("there are too many things, or too few", NOWHERE)
        is_whole = len(rows.rows) == 1 and not any(c.adds for c in self.table.columns.values())
        return [
            Mention(cell, sentence, rows.rows if is_all else [row or rows.whole], cell.name)
            for (sentence, cell), row in zip(cells, picked, strict=True)
            for is_all in [is_whole or Mark.EACH in cell.marks]
        ]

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
