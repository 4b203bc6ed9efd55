"""Opens a text file however it was saved, and writes one so that it is never half there."""

import codecs
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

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
    """Stream a file's lines. It may be UTF-8, UTF-16 or Windows-1252, with any line ending."""
    with _opened(path) as stream:
        encoding = _wide_encoding(stream.peek(4)[:4])
        # Latin-1 passes each byte through, so that every line can choose its own narrow encoding.
        lines = io.TextIOWrapper(stream, encoding or "latin-1", errors="replace")
        for line in lines:
            text = line if encoding or line.isascii() else _narrow(line.encode("latin-1"))
            yield text.removesuffix("\n").removeprefix("\ufeff")


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with ExitStack() as stack:
            piped = str(path) == STANDARD_INPUT
            raw: BinaryIO = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
            yield io.BufferedReader(raw)  # type: ignore[type-var]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKED:
        if start.startswith(mark):
            return encoding
    pattern = tuple(byte == 0 for byte in start)
    unmarked = {(False, True, False, True): "utf-16-le", (True, False, True, False): "utf-16-be"}
    return unmarked.get(pattern)  # type: ignore[arg-type]


def _narrow(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def write_atomically(path: Path, content: bytes) -> None:
    """Write beside the target and then rename, so that a reader sees the old file or the new."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            path.write_bytes(content)
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            draft = Path(folder) / path.name
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
