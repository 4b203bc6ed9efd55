"""Writes to standard output and standard error: in UTF-8, and around any progress bar."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import TYPE_CHECKING, TextIO

from core.common.errors import InputError

if TYPE_CHECKING:
    from core.terminal.bar import Bar

# Plain text, or text with its style, such as "bold red".
Piece = str | tuple[str, str]

_STYLES = {"bold": "1", "red": "31", "green": "32", "yellow": "33", "blue": "34", "cyan": "36"}
_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_BAR: ContextVar["Bar | None"] = ContextVar("bar", default=None)


class ClosedPipeError(Exception):
    """Nobody reads the output any more."""


def visible(text: str) -> str:
    """Disarm whatever a terminal would obey. Every character keeps its offset."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def width(text: str) -> int:
    """Count the columns that a visible text fills."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def in_colour(stream: TextIO) -> bool:
    is_wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return is_wanted and stream.isatty()


def line(*pieces: Piece, colour: bool) -> bytes:
    """Encode a line, which any process may do for the one that writes it."""
    parts = []
    for piece in pieces:
        text, style = (piece, "") if isinstance(piece, str) else piece
        codes = ";".join(_STYLES[name] for name in style.split()) if colour else ""
        parts.append(f"\x1b[{codes}m{visible(text)}\x1b[0m" if codes else visible(text))
    return f"{''.join(parts)}\n".encode()


def say(*pieces: Piece) -> None:
    """Write a line of results."""
    emit(line(*pieces, colour=in_colour(sys.stdout)))


def warn(*pieces: Piece) -> None:
    """Write a line to standard error."""
    _write(sys.stderr, line(*pieces, colour=in_colour(sys.stderr)))


def complain(message: str) -> None:
    warn(("error: ", "bold red"), message)


def emit(data: bytes) -> None:
    """Write results that are already encoded."""
    _write(sys.stdout, data)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write names at the left and figures at the right, whatever the terminal's width."""
    lines = [[visible(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(width, column)) for column in zip(*lines, strict=True)]
    for number, (name, *figures) in enumerate(lines):
        cells = (figure.rjust(room) for figure, room in zip(figures, widths[1:], strict=True))
        padded = name + " " * (widths[0] - width(name))
        say(("  ".join([padded, *cells]), "" if number else "bold"))


@contextmanager
def progress(label: str, total: int | None = None, done: int = 0) -> Iterator[Callable[[], None]]:
    """Show a bar on standard error, if that is a terminal. Yield the call that advances it.

    The bar has a thread, so fork any workers first.
    """
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from core.terminal.bar import Bar

    bar = Bar(visible(label), total, done, in_colour(sys.stderr))
    token = _BAR.set(bar)
    try:
        with bar.shown():
            yield bar.advance
    finally:
        _BAR.reset(token)


@contextmanager
def sending(stream: TextIO) -> Iterator[None]:
    """Turn a failure to write into a closed pipe, or into a message."""
    try:
        yield
    except OSError as error:
        abandon(stream)
        if isinstance(error, BrokenPipeError):
            raise ClosedPipeError from None
        raise InputError(f"cannot write the output: {error.strerror}") from None


def abandon(stream: TextIO) -> None:
    """Drop what is unwritten, or else Python would try it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _write(stream: TextIO, data: bytes) -> None:
    bar = _BAR.get()
    with sending(stream), bar.lifted() if bar and stream.isatty() else nullcontext():
        while data:  # an unbuffered stream may take only a part
            data = data[stream.buffer.write(data) :]
        stream.buffer.flush()
