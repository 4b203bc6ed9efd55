"""Reads CSV and TSV, with whichever separator makes a header appear."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from core.files.columns import Layout
from core.files.tables import Cells, Header, find_header

SEPARATORS = ",;\t|"
_UNDIVIDED = "\x1f"  # a separator that no text holds
_CELL_CHARACTERS = 2**23  # a model's response is far past the module's own limit


def find_separator(start: Sequence[str], layout: Layout) -> tuple[str, Cells] | None:
    """Return the separator and the header, given the first lines of a file."""
    found: list[tuple[str, Header]] = []
    for separator in SEPARATORS:
        if header := find_header(split_rows(start, separator), layout):
            found.append((separator, header))
    if not found:
        return None
    separator, header = max(found, key=lambda entry: (entry[1].fields, len(entry[1].row.cells)))
    # Under a header of one column, a comma is only a comma.
    return separator if len(header.row.cells) > 1 else _UNDIVIDED, header.row


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Cells]:
    """A stray quote spoils its own line alone: the lines that it swallowed are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), _CELL_CHARACTERS))
    fresh = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while entry := (again.popleft() if again else next(fresh, None)):
            taken.append(entry)
            yield entry[1].replace("\r", " ") + "\n"

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield Cells(taken[0][0], cells)
                taken.clear()
            return
        except csv.Error:
            yield _loosely(*taken[0], separator)
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _loosely(line: int, text: str, separator: str) -> Cells:
    """Read a line whose quotes pair up, though something follows a closing one."""
    if len(text) > _CELL_CHARACTERS:
        return Cells(line, (), f"the row is longer than {_CELL_CHARACTERS:,} characters")
    if text.count('"') % 2:
        return Cells(line, (), "a quote opens a cell, and is never closed")
    text = text.replace("\r", " ")
    return Cells(line, next(csv.reader([text], delimiter=separator, skipinitialspace=True)))
