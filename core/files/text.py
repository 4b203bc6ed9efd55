"""Opens a text file however it was saved, and writes one so that it is never half there."""

import codecs
import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from core.model.errors import InputError

STANDARD_INPUT = "-"

_MARKED = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    return "\n".join(read_lines(path))


def read_lines(path: Path) -> Iterator[str]:
    with opened(path) as stream:
        yield from decoded_lines(stream)


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file or standard input. A failure, now or in reading, gets the file's name."""
    try:
        with open(0, "rb", closefd=False) if str(path) == STANDARD_INPUT else path.open("rb") as f:
            yield f
    except OSError as error:
        raise InputError(f"cannot read {display_name(path)}: {error.strerror or error}") from None


def decoded_lines(stream: io.BufferedReader) -> Iterator[str]:
    """Stream a file's lines. It may be UTF-8, UTF-16 or Windows-1252, with any line ending."""
    start = stream.peek()
    encoding = _wide_encoding(start[:4])
    # Latin-1 passes each byte through, so that every line can choose its own encoding.
    with io.TextIOWrapper(stream, encoding or "latin-1", "replace", _ending(start)) as lines:
        for line in lines:
            text = line if encoding or line.isascii() else _narrow(line.encode("latin-1"))
            # Old Windows tools end a file with Ctrl-Z.
            yield text.rstrip("\r\n\x1a").removeprefix("\ufeff")


def display_name(path: Path) -> str:
    return "<stdin>" if str(path) == STANDARD_INPUT else str(path)


def _ending(start: bytes) -> str:
    """Only a line feed ends a line, unless the file has carriage returns in their place."""
    return "\r" if b"\n" not in start and b"\r" in start.rstrip(b"\r\0") else "\n"


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKED:
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero byte beside each ASCII character.
    zeros = "".join("x" if byte else "0" for byte in start)
    return {"x0x0": "utf-16-le", "0x0x": "utf-16-be"}.get(zeros)


def _narrow(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    with replacing(path) as stream:
        stream.writelines([content] if isinstance(content, bytes) else content)


@contextmanager
def drafted(path: Path, content: bytes) -> Iterator[None]:
    """Write a file now, but put it in place only once the block has written its companion."""
    with replacing(path) as stream:
        stream.write(content)
        _settle(stream)
        yield


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside the target and then rename, so that a reader sees the old file or the new."""
    with writing(path):
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            with path.open("wb") as stream:
                yield stream
            return
        path = Path(os.path.realpath(path))
        # A missing folder is made last, so that a failure leaves nothing at all.
        nearest = next(folder for folder in path.parents if folder.exists())
        draft = nearest / f".writing-{os.urandom(8).hex()}"
        try:
            with draft.open("xb") as stream:
                yield stream
                _settle(stream)
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _settle(stream: IO[bytes]) -> None:
    """A disk may report that it is full only now."""
    stream.flush()
    if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
        os.fsync(stream.fileno())


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
