"""Prints a result for each row of a file. Workers encode them, so that little is left to us."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from core.batch import Workers
from core.batch.rows import map_rows
from core.common.canonical import json_line
from core.common.errors import InputError
from core.files.rows import BadRow, Layout, Row, RowId
from core.files.text import STANDARD_INPUT
from core.terminal import Piece, complain, emit, in_colour, line

if TYPE_CHECKING:
    from core.pages.cards import Card

T = TypeVar("T")

BAD_ROW = "bad_row"

_BUFFER_BYTES = 2**13


class Printed(NamedTuple):
    output: bytes
    counted_as: tuple[str, ...]
    error: str = ""
    card: "Card | None" = None  # for --html
    cells: tuple[object, ...] = ()  # for --csv


@dataclass(frozen=True)
class Style:
    """How rows are printed. A worker cannot see our terminal, so it is told."""

    as_json: bool
    colour: bool

    @classmethod
    def of(cls, as_json: bool) -> "Style":
        return cls(as_json, in_colour(sys.stdout))

    def row(self, row_id: RowId, *pieces: Piece) -> bytes:
        return line((f"{row_id}: ", "bold"), *pieces, colour=self.colour)

    def bad_row(self, row: BadRow, word: str, **fields: Any) -> Printed:
        shown = self.row(row.id, (f"{word} (line {row.line}): {row.message}", "red"))
        output = json_line(row.to_json() | fields) if self.as_json else shown
        return Printed(output, (BAD_ROW,), str(row))


def print_rows(
    work: Callable[[T | BadRow], Printed],
    file: Path,
    convert: Callable[[Row], T],
    layout: Layout,
    workers: Workers,
    label: str,
    keep: Callable[[Printed], None] | None = None,
) -> Counter[str]:
    """Return the totals of what the rows were counted as."""
    counts: Counter[str] = Counter()
    unwritten = bytearray()
    room = 0 if sys.stdout.isatty() or (workers == Workers() and _is_fed(file)) else _BUFFER_BYTES

    def flush() -> None:
        data = bytes(unwritten)
        unwritten.clear()
        emit(data)

    try:
        with map_rows(work, file, convert, layout, workers, label) as rows:
            for printed in rows:
                if printed.error:
                    flush()
                    complain(printed.error)
                unwritten.extend(printed.output)
                if len(unwritten) > room:
                    flush()
                for name in printed.counted_as:
                    counts[name] += 1
                if keep:
                    keep(printed)
    except InputError:
        flush()  # the rows before a fault still stand
        raise
    flush()
    return counts


def _is_fed(file: Path) -> bool:
    """Whoever writes to a pipe may wait for each answer before sending the next row."""
    return not os.path.isfile(0 if str(file) == STANDARD_INPUT else file)  # noqa: PTH113
