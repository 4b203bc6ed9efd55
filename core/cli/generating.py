"""What the three `core generate` commands share."""

import io
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from core.batch import Workers
from core.files.overwriting import Guard, refusal
from core.files.text import replacing
from core.terminal import progress, say

T = TypeVar("T")


def write_lines(
    path: Path,
    make: Callable[[T], bytes],
    items: Iterable[T],
    count: int,
    workers: Workers,
    guard: Guard,
) -> None:
    """Write a line for each item. An earlier file is replaced only if they repeat all of it."""
    with (
        workers.map(make, items) as lines,
        replacing(path) as stream,
        path.open("rb") if guard.protects(path) else io.BytesIO() as earlier,
        progress("generating", count) as advance,
    ):
        for line in lines:
            if earlier.read(len(line)) not in (line, b""):
                raise refusal(path)
            stream.write(line)
            advance()
        if earlier.read(1):
            raise refusal(path, "which has more rows")


def announce(count: int, noun: str, *paths: Path) -> None:
    say(f"wrote {count:,} {noun}{'' if count == 1 else 's'} to {' and '.join(map(str, paths))}")
