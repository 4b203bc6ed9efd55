"""Writes to standard output and standard error: in UTF-8, and above any progress bar.

Results are styled by Click and written as bytes, so that workers can prepare them and no terminal's
width changes them. Rich draws the bar.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TextIO

import click
from rich.cells import cell_len

from core.common.errors import InputError

Piece = str | tuple[str, str]  # plain text, or text with its style, such as "bold red"

_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]")
# Control characters, overrides of the text's direction, and lone surrogates.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_print_above_bar: ContextVar[Callable[[str], None] | None] = ContextVar("bar", default=None)


class ClosedPipeError(Exception):
    """Nobody reads the output any more."""


def visible(text: str) -> str:
    r"""Replace each character that a terminal would obey, keeping every offset.

    >>> visible("a\tb")
    'a b'
    """
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def in_colour(stream: TextIO) -> bool:
    """Say whether a stream is a terminal whose user wants colour."""
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and stream.isatty()


def line(*pieces: Piece, colour: bool) -> bytes:
    r"""Encode a line of output, with its styles if `colour` is set.

    >>> line(("Answer: ", "bold"), "7", colour=False)
    b'Answer: 7\n'
    """
    parts = []
    for piece in pieces:
        text, style = (piece, "") if isinstance(piece, str) else piece
        text = visible(text)
        if colour and style:
            hue = style.removeprefix("bold").strip()
            text = click.style(text, hue or None, bold="bold" in style)
        parts.append(text)
    return f"{''.join(parts)}\n".encode()


def say(*pieces: Piece) -> None:
    """Write a line to standard output."""
    emit(line(*pieces, colour=in_colour(sys.stdout)))


def warn(*pieces: Piece) -> None:
    """Write a line to standard error."""
    _write(sys.stderr, line(*pieces, colour=in_colour(sys.stderr)))


def complain(message: str) -> None:
    """Write an error message to standard error."""
    warn(("error: ", "bold red"), message)


def emit(data: bytes) -> None:
    """Write lines that are already encoded to standard output."""
    _write(sys.stdout, data)


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], show: Callable[..., None] = say
) -> None:
    """Write a table, with its first column aligned left and the others right."""
    lines = [[visible(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, (name, *figures) in enumerate(lines):
        cells = (figure.rjust(room) for figure, room in zip(figures, widths[1:], strict=True))
        padded = name + " " * (widths[0] - cell_len(name))
        show(("  ".join([padded, *cells]), "" if number else "bold"))


@contextmanager
def progress(label: str, total: int | None = None, done: int = 0) -> Iterator[Callable[[], None]]:
    """Show a bar on standard error, if that is a terminal, and yield the call that advances it.

    The bar has a thread, so fork any workers first.
    """
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich import console, progress  # slower to import than most commands are to run

    count = "{task.completed:,}/{task.total:,}" if total else "{task.completed:,}"
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn(count),
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task(visible(label), total=total, completed=done)
    token = _print_above_bar.set(partial(bar.console.out, end="", highlight=False))
    try:
        with bar:
            yield partial(bar.advance, task)
    finally:
        _print_above_bar.reset(token)


def discard(stream: TextIO) -> None:
    """Drop a stream's unwritten output, which Python would otherwise try again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _write(stream: TextIO, data: bytes) -> None:
    """Write and flush. Raise `ClosedPipeError`, or `InputError` for any other failure."""
    try:
        if (print_above := _print_above_bar.get()) and stream.isatty():
            print_above(data.decode())
            return
        while data:  # an unbuffered stream may take only a part
            data = data[stream.buffer.write(data) :]
        stream.buffer.flush()
    except OSError as error:
        discard(stream)
        if isinstance(error, BrokenPipeError):
            raise ClosedPipeError from None
        raise InputError(f"cannot write the output: {error.strerror}") from None
