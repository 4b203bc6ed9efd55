"""Keeps a command from destroying a file: it replaces only its own job's earlier output."""

import os
import stat
from collections.abc import Callable, Collection, Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.common.errors import InputError
from core.files.text import STANDARD_INPUT, writing


@dataclass(frozen=True)
class Guard:
    """What a command may replace. `inputs` are the files that it reads, where it was given any."""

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
            raise refusal(path, "which this command reads", option)
        with writing(path):
            if not is_own(path):
                raise refusal(path, other, option)

    def protects(self, path: Path) -> bool:
        """Whether there is anything to lose. An empty file, a pipe and a device hold nothing."""
        with suppress(OSError):  # the writer reports a path that cannot be used
            status = path.stat()
            return not self.force and stat.S_ISREG(status.st_mode) and status.st_size > 0
        return False


def refusal(path: Path, what: str = "", option: str = "--out") -> InputError:
    """Return the error for a file that is left as it is. `what` says what it holds."""
    what = what or "which is not this job's own earlier output"
    return InputError(f"{option} would overwrite {path}, {what}; name another, or give --force")


def begins_with(start: bytes) -> Callable[[Path], bool]:
    """Return a test of whether a file starts with these bytes."""

    def test(path: Path) -> bool:
        with path.open("rb") as stream:
            return stream.read(len(start)) == start

    return test


def holds(content: bytes) -> Callable[[Path], bool]:
    """Return a test of whether a file holds just these bytes."""
    return lambda path: path.stat().st_size == len(content) and path.read_bytes() == content


def mostly_within(old: Collection[object], new: Container[object]) -> bool:
    """Whether at least half of the earlier rows come again, as they do when a bank is edited."""
    return 2 * sum(row in new for row in old) >= len(old)


def _is_same_file(path: Path, source: Path) -> bool:
    with suppress(OSError):
        theirs = os.fstat(0) if str(source) == STANDARD_INPUT else source.stat()
        return os.path.samestat(path.stat(), theirs)
    return False
