"""Reads tables: finds the header among whatever stands above it, and splits CSV and TSV into cells.

The separator is whichever makes a header appear. `csv.Sniffer` is misled by a title, and by prose.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

from core.common import limits
from core.files.cells import notation_of
from core.files.columns import TOO_LONG, TOO_WIDE, Layout, Record, Unusable, folded, listed
from core.files.text import FormatError

SEPARATORS = ",;\t|"
_UNDIVIDED = "\x1f"  # a separator that no text holds
_UNCLOSED = (
    "a quote opens a cell, and is never closed, or not within "
    f"{limits.ROW_CHARACTERS:,} characters and {limits.ROW_LINES:,} lines"
)
_HEADER_REACH = 50  # rows that are not empty, in which the header must stand
_SAMPLE = 1_000  # rows that are read ahead, to see how numbers are written
_SAMPLE_CHARACTERS = 2**25
_PROBLEM = re.compile(r"[^0-9]*+[0-9].{20,}\?", re.DOTALL)  # has a number, and then asks

Cell = str | Decimal | Unusable


class Cells(NamedTuple):
    """A row of a table, or the fault that keeps it from being read."""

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
    """A row that may be the header."""

    fields: int  # how many it names
    row: Cells


def find_header(rows: Iterable[Cells], layout: Layout) -> Header | None:
    """Take the row that names the most fields. No problem is ever passed over as a title."""
    found: list[Header] = []
    for row in islice((row for row in rows if not row.is_empty), _HEADER_REACH):
        texts = [text[:1_000] for text in row.texts if text]
        if fields := layout.recognised(texts):
            found.append(Header(fields, row))
        if any(_PROBLEM.match(text) for text in texts):
            break
    return max(found, key=lambda header: header.fields, default=None)


def no_header(first: Sequence[str], layout: Layout) -> FormatError:
    """Return the error for a table that has no header, given its first row."""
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
        return [fields.get(column) for choice in choices for column in choice for fields in sample]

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


def find_separator(start: Sequence[str], layout: Layout) -> tuple[str, Cells] | None:
    """Return the separator and the header, given the first lines of a file."""
    found = {
        separator: header
        for separator in SEPARATORS
        if (header := find_header(split_rows(start, separator), layout))
    }
    if not found:
        return None
    # A quoted cell may hold a table of its own, such as one in a model's response.
    topmost = min(found, key=lambda name: (found[name].row.line, -len(found[name].row.cells)))
    below = (row for row in split_rows(start, topmost) if row.line >= found[topmost].row.line)
    row_starts = {row.line for row in takewhile(lambda row: not row.fault, below)}
    separator, header = max(
        (entry for entry in found.items() if entry[1].row.line in row_starts),
        key=lambda entry: _merit(entry[1]),
    )
    # Under a header of one column, a comma is only a comma.
    return separator if len(header.row.cells) > 1 else _UNDIVIDED, header.row


def _merit(header: Header) -> tuple[bool, int, int, int]:
    """Rank a header. A title may name one field by chance, but the first to name two wins."""
    is_sure = header.fields > 1
    return is_sure, -header.row.line if is_sure else 0, header.fields, len(header.row.cells)


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Cells]:
    """Split lines into cells. The lines that a stray quote swallowed are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_CHARACTERS))
    fresh = enumerate(lines, 1)
    taken: list[tuple[int, str]] = []  # the lines of the row that is being read

    def feed(again: list[tuple[int, str]]) -> Iterator[str]:
        size = 0
        for entry in chain(again, fresh):
            size = len(entry[1]) + (size + 1 if taken else 0)
            taken.append(entry)
            if size > limits.ROW_CHARACTERS or len(taken) > limits.ROW_LINES:
                raise csv.Error
            yield entry[1] + "\n"

    again: list[tuple[int, str]] = []
    while True:
        try:
            for cells in _reader(feed(again), separator, strict=True):
                yield bounded(taken[0][0], cells)
                taken.clear()
            return
        except csv.Error:
            # A line before the last that opens a quote would only fail at the same place again.
            again = [taken.pop()] if len(taken) > 1 else []
            yield from (_alone(*entry, separator) for entry in taken)
            taken.clear()


def _alone(line: int, text: str, separator: str) -> Cells:
    """Read one line as a row. If its quotes pair up, something may follow a closing one."""
    if len(text) > limits.ROW_CHARACTERS:
        return Cells(line, (), TOO_LONG)
    try:
        return bounded(line, next(_reader([text], separator, strict=text.count('"') % 2 == 1)))
    except csv.Error:
        return Cells(line, (), _UNCLOSED)


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
