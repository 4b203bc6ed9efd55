"""Opens a user's file, unpacks it, and decodes it in the encoding that the user names."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from core.common import limits
from core.common.errors import InputError

STANDARD_INPUT = "-"
BLOCK = 2**16  # characters: a block is a line, or this much of a longer one


class FormatError(ValueError):
    """A whole file cannot be read. The message names the cause, and `opened` adds the file."""


@dataclass(frozen=True)
class Encoding:
    """An encoding, and the option by which the user could name another, if there is one."""

    name: str = "utf-8"
    option: str | None = field(default=None, compare=False)

    @property
    def advice(self) -> str:
        """Say what to do about a file that is not in this encoding."""
        other = f", or name its encoding with {self.option}, such as cp1252 or utf-16"
        return f"save it as UTF-8{other if self.option else ''}"


UTF_8 = Encoding()


def display_name(path: Path) -> str:
    """Return what a message calls a file."""
    return "<stdin>" if str(path) == STANDARD_INPUT else str(path)


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file or standard input. A failure, now or in reading, gets the file's name."""
    try:
        with open(0, "rb", closefd=False) if str(path) == STANDARD_INPUT else path.open("rb") as f:
            yield f
    except OSError as error:
        raise InputError(f"cannot read {display_name(path)}: {error.strerror or error}") from None
    except FormatError as error:
        raise InputError(f"{display_name(path)}: {error}") from None


def read_text(path: Path, encoding: Encoding = UTF_8) -> str:
    """Return all of a file, or of standard input, without its last line feed."""
    blocks, size = [], 0
    with opened(path) as stream:
        for block in decoded_blocks(stream, encoding):
            blocks.append(block)
            if (size := size + len(block)) > limits.DOCUMENT_CHARACTERS + 1:
                raise FormatError(f"this has more than {limits.DOCUMENT_CHARACTERS:,} characters")
    return "".join(blocks).removesuffix("\n")


def decoded_blocks(stream: io.BufferedReader, encoding: Encoding) -> Iterator[str]:
    """Stream a text in blocks. Every line, the last too, ends with a line feed."""
    line, is_ended = 1, True
    try:
        with io.TextIOWrapper(stream, encoding.name) as text:
            while block := text.readline(BLOCK):
                if len(block) < BLOCK and not block.endswith("\n"):
                    block = block.removesuffix("\x1a") + "\n"  # old Windows tools end a file so
                # Files that were joined each keep their byte order mark.
                block = block.removeprefix("\ufeff") if is_ended else block
                line += (is_ended := block.endswith("\n"))
                yield block
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise FormatError(f"line {line} is not {encoding.name} text; {encoding.advice}") from None
    except LookupError:
        raise FormatError(f"{encoding.name!r} is not an encoding; {encoding.advice}") from None
    if not is_ended:
        yield "\n"


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """Join blocks into lines. A line longer than a row may be is cut, just past that limit."""
    parts, size, number = [], 0, 1
    for block in blocks:
        if size <= limits.ROW_CHARACTERS:
            parts.append(block)
        if (size := size + len(block)) > limits.SKIPPED_CHARACTERS:
            most = f"{limits.SKIPPED_CHARACTERS:,} characters"
            raise FormatError(f"line {number}: a row has more than {most}")
        if block.endswith("\n"):
            yield "".join(parts).removesuffix("\n")
            parts, size, number = [], 0, number + 1


def check_expansion(packed: int, unpacked: int, items: int = 0) -> None:
    """Refuse a small file that unpacks to a vast one, in bytes or in items such as lines."""
    is_large = unpacked > limits.FREELY_UNPACKED_BYTES or items > limits.FREELY_UNPACKED_ITEMS
    if is_large and unpacked > limits.EXPANSION * packed:
        raise FormatError(f"this unpacks to more than {limits.EXPANSION} times its size")


class Gunzipped(io.RawIOBase):
    """The content of a gzip stream, which counts what goes in and out to check the expansion."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self._packed, self._unpacked, self._lines = stream, 0, 0, 0
        self._content = gzip.open(SimpleNamespace(read=self._read_packed))  # noqa: SIM115

    def _read_packed(self, size: int) -> bytes:
        self._packed += len(data := self._stream.read(min(size, io.DEFAULT_BUFFER_SIZE)))
        return data

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._content.read1(len(buffer))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise FormatError(f"this is not a sound gzip file ({error})") from None
        self._unpacked, self._lines = self._unpacked + len(data), self._lines + data.count(b"\n")
        check_expansion(self._packed, self._unpacked, self._lines)
        buffer[: len(data)] = data
        return len(data)
