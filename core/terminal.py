"""What every command shares: safe output, and a clean end whatever stops it."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import TextIO

import typer
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from core.model.errors import InputError

# Plain text, or text with its Rich style. Neither is ever read as markup.
Piece = str | tuple[str, str]

_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    UNUSABLE = 2
    CLOSED_PIPE = 141  # what a shell reports for SIGPIPE


def application(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )


def launch(app: typer.Typer, name: str, arguments: Sequence[str] | None) -> None:
    """Run a command line, and exit. Typer itself ends on Ctrl-C, with status 130."""
    try:
        app(arguments, prog_name=name)
    except InputError as error:
        for line in str(error).split("\n"):
            warn(("error: ", "bold red"), line)
        sys.exit(Exit.UNUSABLE)


def visible(text: str) -> str:
    """Disarm whatever a terminal would obey. Every character keeps its offset."""
    return _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def say(*pieces: Piece) -> None:
    """Write a line of results."""
    _write(sys.stdout, _rendered(pieces, sys.stdout))


def warn(*pieces: Piece) -> None:
    """Write a line to standard error."""
    _write(sys.stderr, _rendered(pieces, sys.stderr))


def emit(data: bytes) -> None:
    """Write results that a program will read."""
    _write(sys.stdout, data)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write names at the left and figures at the right, whatever the terminal's width."""
    lines = [[visible(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, (name, *figures) in enumerate(lines):
        cells = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=True))
        padded = name + " " * (widths[0] - cell_len(name))
        say(("  ".join([padded, *cells]), "" if number else "bold"))


@contextmanager
def progress(
    label: str, total: int, done: int = 0, transient: bool = False
) -> Iterator[Callable[[], None]]:
    """Show a bar on standard error, if that is a terminal. Yield the call that advances it."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich import progress as bars

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(
        *columns,
        console=Console(file=sys.stderr),
        transient=transient,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task(visible(label), total=total, completed=done)
        yield lambda: bar.advance(task)


def _rendered(pieces: Sequence[Piece], stream: TextIO) -> bytes:
    parts = [(visible(p), "") if isinstance(p, str) else (visible(p[0]), p[1]) for p in pieces]
    if os.environ.get("NO_COLOR") or not stream.isatty():
        return ("".join(text for text, _ in parts) + "\n").encode()
    console = Console(file=stream, soft_wrap=True)
    with console.capture() as captured:
        console.print(Text.assemble(*parts))
    return captured.get().encode()


def _write(stream: TextIO, data: bytes) -> None:
    """Write bytes, so that the output is UTF-8 in any locale."""
    try:
        stream.buffer.write(data)
        stream.buffer.flush()
    except OSError as error:
        # Python flushes again as it exits, and would report the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(Exit.CLOSED_PIPE)
        raise InputError(f"cannot write the output: {error.strerror}") from None
