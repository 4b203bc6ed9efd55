"""Turns rows of cells into records, by finding the header among whatever stands above it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple

from core.common import limits
from core.files.columns import Layout, folded, listed
from core.files.decimal_marks import notation_of
from core.files.records import TOO_LONG, TOO_WIDE, FormatError, Record, Unusable

HEADER_REACH = 50  # rows that are not empty
_SAMPLE = 1_000  # rows that are read ahead, to see how numbers are written
_SAMPLE_CHARACTERS = 2**25
_PROBLEM = re.compile(r"[^0-9]*+[0-9].{20,}\?", re.DOTALL)

Cell = str | Decimal | Unusable


class Cells(NamedTuple):
    line: int
    cells: Sequence[Cell]
    fault: str = ""
    is_aligned: bool = False  # whether its cells are sure to stand under their headers

    @property
    def texts(self) -> list[str]:
        return [str(cell).strip() for cell in self.cells]

    @property
    def is_empty(self) -> bool:
        return not self.fault and not any(str(cell).strip() for cell in self.cells)

    @property
    def size(self) -> int:
        return sum(len(cell) + 1 for cell in self.cells if isinstance(cell, str))


def bounded(line: int, cells: Sequence[Cell], is_aligned: bool = False) -> Cells:
    """Make a row, or its fault. Empty cells past the last column allowed count for nothing."""
    if len(cells) > limits.COLUMNS and any(islice(cells, limits.COLUMNS, None)):
        return Cells(line, (), TOO_WIDE)
    row = Cells(line, cells[: limits.COLUMNS], "", is_aligned)
    return Cells(line, (), TOO_LONG) if row.size > limits.ROW_CHARACTERS + 1 else row


class Header(NamedTuple):
    fields: int  # how many it names
    row: Cells


def find_header(rows: Iterable[Cells], layout: Layout) -> Header | None:
    """Take the row that names the most fields. No problem is ever passed over as a title."""
    found: list[Header] = []
    for row in islice((row for row in rows if not row.is_empty), HEADER_REACH):
        texts = [text[:1_000] for text in row.texts if text]
        if fields := layout.recognised(texts):
            found.append(Header(fields, row))
        if any(_PROBLEM.match(text) for text in texts):
            break
    return max(found, key=lambda header: header.fields, default=None)


def no_header(first: Sequence[str], layout: Layout) -> FormatError:
    wanted = [layout.columns.get(name, name) for name in layout.needs or ("problem",)]
    return FormatError(
        f"no header names the column {' or '.join(map(repr, wanted))}; the first row is "
        f"{listed(first)}; add a header, or give --column FIELD=NAME"
    )


def table_records(
    rows: Iterable[Cells], header: Cells, layout: Layout, separator: str | None = None
) -> Iterator[Record]:
    """Yield a record for each row below the header, unless it is empty or is the header again."""
    names = header.texts
    for name in (*layout.needs, *layout.columns):
        if not layout.find(name, names):
            cause = layout.lacking(name, filter(None, names), "column", "header")
            raise FormatError(f"line {header.line}: {cause}")
    spelled = list(map(folded, names))
    below = (row for row in rows if row.line > header.line and not row.is_empty)
    body = (row for row in below if not _is_header(row, spelled))
    ahead = _sample(body)
    contents = (row.fault or _fields(names, row) for row in ahead)
    sample = [fields for fields in contents if isinstance(fields, dict)]

    def cells(*wanted: str) -> list[object]:
        choices = (choice for name in wanted for choice in layout.find(name, names))
        return [fields[column] for choice in choices for column in choice for fields in sample]

    notation = notation_of(cells("answer", "gold", "response"), cells("answer", "gold"), separator)
    for row in chain(ahead, body):
        yield Record(row.line, row.fault or _fields(names, row), notation)


def _sample(rows: Iterator[Cells]) -> list[Cells]:
    taken, size = [], 0
    for row in islice(rows, _SAMPLE):
        taken.append(row)
        if (size := size + row.size) > _SAMPLE_CHARACTERS:
            break
    return taken


def _is_header(row: Cells, spelled: Sequence[str]) -> bool:
    return len(row.cells) == len(spelled) and all(
        folded(text) == name for text, name in zip(row.texts, spelled, strict=True)
    )


def _fields(names: Sequence[str], row: Cells) -> dict[str, Any] | str:
    values = [cell.strip() or None if isinstance(cell, str) else cell for cell in row.cells]
    if any(values[len(names) :]) and not row.is_aligned:
        return (
            f"the row has {len(values)} cells, and the header {len(names)}; "
            "put quotes round any cell that holds the separator"
        )
    fields: dict[str, Any] = {}
    for name, value in zip(names, chain(values, [None] * len(names)), strict=False):
        if name and fields.setdefault(name, value) != value:
            fields[name] = Unusable("is the name of two columns, which differ here")
    return fields
