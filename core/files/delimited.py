"""Reads CSV and TSV, with whichever separator makes a header appear."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, takewhile

from core.common import limits
from core.files.columns import Layout
from core.files.records import TOO_LONG
from core.files.tables import Cells, Header, bounded, find_header

SEPARATORS = ",;\t|"
_UNDIVIDED = "\x1f"  # a separator that no text holds
_UNCLOSED = (
    "a quote opens a cell, and is never closed, or not within "
    f"{limits.ROW_CHARACTERS:,} characters and {limits.ROW_LINES:,} lines"
)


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
    """A title may name one field by chance, but the first line that names two is the header."""
    is_sure = header.fields > 1
    return is_sure, -header.row.line if is_sure else 0, header.fields, len(header.row.cells)


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Cells]:
    """A stray quote spoils its own line alone: the lines that it swallowed are read again."""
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
