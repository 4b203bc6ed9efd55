"""Work on each row of a user's file, under a progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from core.batch.workers import Workers
from core.common.errors import InputError
from core.files.rows import BadRow, Layout, Row, noting_repeats, read_rows
from core.files.text import STANDARD_INPUT, display_name
from core.terminal import progress, warn

T = TypeVar("T")
R = TypeVar("R")

_MOST_COUNTED_BYTES = 2**30  # about a second's reading


@contextmanager
def map_rows(
    work: Callable[[T | BadRow], R],
    file: Path,
    convert: Callable[[Row], T],
    layout: Layout,
    workers: Workers,
    label: str,
) -> Iterator[Iterator[R]]:
    """Yield the result of each row, in order. Raise `InputError` if the file has no rows."""
    is_typed = str(file) == STANDARD_INPUT and sys.stdin is not None and sys.stdin.isatty()
    with workers.map(work, _rows(file, convert, layout)) as results:
        if is_typed or not sys.stderr.isatty():
            yield results
            return
        with progress(label, _expected_rows(file)) as advance:
            yield _counted(results, advance)


def _rows(file: Path, convert: Callable[[Row], T], layout: Layout) -> Iterator[T | BadRow]:
    is_empty = True
    for row in read_rows(file, noting_repeats(convert, file, warn), layout):
        is_empty = False
        yield row
    if is_empty:
        raise InputError(f"{display_name(file)} is empty: it holds no rows")


def _expected_rows(file: Path) -> int | None:
    """Only JSON Lines can be counted much faster than it can be read."""
    with suppress(OSError):  # the reader will report it
        is_lines = file.suffix.lower() in (".jsonl", ".ndjson") and file.is_file()
        if is_lines and file.stat().st_size <= _MOST_COUNTED_BYTES:
            with file.open("rb") as lines:
                return sum(not line.isspace() for line in lines)
    return None


def _counted(results: Iterable[R], advance: Callable[[], None]) -> Iterator[R]:
    for result in results:
        advance()
        yield result
