"""What the three `core generate` commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from core.batch import Workers
from core.files.text import replacing
from core.terminal import progress, say

T = TypeVar("T")


def write_lines(
    path: Path, make: Callable[[T], bytes], items: Iterable[T], count: int, workers: Workers
) -> None:
    with (
        workers.map(make, items) as lines,
        replacing(path) as stream,
        progress("generating", count) as advance,
    ):
        for line in lines:
            stream.write(line)
            advance()


def announce(count: int, noun: str, *paths: Path) -> None:
    say(f"wrote {count:,} {noun}{'' if count == 1 else 's'} to {' and '.join(map(str, paths))}")
