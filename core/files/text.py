"""Reads a text file, and writes one so that it is never half there."""

import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from core.common import limits
from core.common.errors import InputError
from core.files.decoding import UTF_8, Encoding, decoded_blocks
from core.files.records import FormatError

STANDARD_INPUT = "-"


def read_text(path: Path, encoding: Encoding = UTF_8) -> str:
    """Return all of a file, or of standard input, without its last line feed."""
    blocks, size = [], 0
    with opened(path) as stream:
        for block in decoded_blocks(stream, encoding):
            blocks.append(block)
            if (size := size + len(block)) > limits.DOCUMENT_CHARACTERS + 1:
                most = f"{limits.DOCUMENT_CHARACTERS:,} characters"
                raise InputError(f"{display_name(path)} has more than {most}")
    return "".join(blocks).removesuffix("\n")


def read_lines(path: Path) -> list[str]:
    return read_text(path).split("\n")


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


def display_name(path: Path) -> str:
    return "<stdin>" if str(path) == STANDARD_INPUT else str(path)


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
