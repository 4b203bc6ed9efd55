"""Writes a CSV that a spreadsheet opens as it was meant: in UTF-8, and with no formulas."""

import codecs
import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from core.files.text import replacing

_FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


@contextmanager
def csv_writer(path: Path, header: Sequence[str]) -> Iterator[Callable[[Sequence[object]], None]]:
    """Yield the call that adds a row. The file appears only once it is whole."""
    with replacing(path) as stream:
        # Excel needs the byte order mark. Quotes keep a cell whole where ";" is the separator.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(stream, "replace"), quoting=csv.QUOTE_ALL)
        writer.writerow(header)
        yield lambda cells: writer.writerow(map(_inert, cells))


def first_line_of(header: Sequence[str]) -> bytes:
    """Return how a file with this header of plain names begins."""
    return (",".join(f'"{name}"' for name in header) + "\r\n").encode("utf-8-sig")


def _inert(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
