"""Writes files so that none is ever half there, and none of the user's is lost."""

import codecs
import csv
import os
import re
import stat
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from core.common.errors import InputError
from core.files.text import STANDARD_INPUT

_FORMULA = re.compile(
    r"""
    (?! -[0-9]+ (\.[0-9]+)? \Z )                        # not a plain number, such as -3.5
    ( [\t\r\n] | [\s\x00-\x1f\ufeff]* [-=+@＝＋－＠] )    # =1+1, @SUM(A1)
    """,
    re.VERBOSE,
)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into an `InputError` that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a draft that is renamed to `path` at the end, so a reader sees the old or the new."""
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
                _sync(stream)
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Replace a file with this content, or on a failure leave it as it was."""
    with replacing(path) as stream:
        stream.writelines([content] if isinstance(content, bytes) else content)


@contextmanager
def drafted(path: Path, content: bytes) -> Iterator[None]:
    """Write a file now, but put it in place only once the block has written its companion."""
    with replacing(path) as stream:
        stream.write(content)
        _sync(stream)
        yield


def append_line(path: Path, line: bytes) -> None:
    """Add a whole line to a file, or on a full disk none of it."""
    with writing(path), path.open("ab", buffering=0) as stream:
        length = stream.tell()
        try:
            while line:
                line = line[stream.write(line) :]
            _sync(stream)
        except OSError:
            stream.truncate(length)
            raise


def _sync(stream: IO[bytes]) -> None:
    """Flush a file to the disk, which may report only now that it is full."""
    stream.flush()
    if stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
        os.fsync(stream.fileno())


@contextmanager
def csv_writer(path: Path, header: Sequence[str]) -> Iterator[Callable[[Sequence[object]], None]]:
    """Yield the call that adds a row to a CSV, in which a spreadsheet will run no formula."""

    def as_text(cell: object) -> str:
        text = "" if cell is None else str(cell)
        return f"'{text}" if _FORMULA.match(text) else text

    with replacing(path) as stream:
        # Excel needs the byte order mark. Quotes keep a cell whole where ";" is the separator.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(stream, "replace"), quoting=csv.QUOTE_ALL)
        writer.writerow(header)
        yield lambda cells: writer.writerow(map(as_text, cells))


@dataclass(frozen=True)
class Guard:
    """Lets a command replace only its own earlier output of the same job.

    Args:
        force: Whether it may replace anything.
        inputs: The files that it reads, with None for any that it was not given.
    """

    force: bool = False
    inputs: Sequence[Path | None] = ()

    def check(
        self, path: Path, is_own: Callable[[Path], bool], other: str = "", option: str = "--out"
    ) -> None:
        """Raise `InputError` if writing to the path that an option names would lose something.

        `is_own` says whether a file is this job's earlier output, and `other` what else it may be.
        """
        if not self.protects(path):
            return
        if any(_is_same_file(path, source) for source in self.inputs if source):
            raise overwrite_error(path, "which this command reads", option)
        with writing(path):
            if not is_own(path):
                raise overwrite_error(path, other, option)

    def protects(self, path: Path) -> bool:
        """Say whether there is anything to lose. An empty file, a pipe or a device has nothing."""
        with suppress(OSError):  # the writer reports a path that cannot be used
            return not self.force and path.is_file() and path.stat().st_size > 0
        return False


def overwrite_error(path: Path, what: str = "", option: str = "--out") -> InputError:
    """Return the error for a file that is left as it is. `what` says what it holds."""
    what = what or "which is not this job's own earlier output"
    return InputError(f"{option} would overwrite {path}, {what}; name another, or give --force")


def mostly_within(old: Collection[object], new: Container[object]) -> bool:
    """Say whether at least half of the earlier rows come again, as when a bank is edited."""
    return 2 * sum(row in new for row in old) >= len(old)


def _is_same_file(path: Path, source: Path) -> bool:
    with suppress(OSError):
        theirs = os.fstat(0) if str(source) == STANDARD_INPUT else source.stat()
        return os.path.samestat(path.stat(), theirs)
    return False
