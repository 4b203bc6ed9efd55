"""A JSON Lines file that grows a line at a time, and survives the death of its writer."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.common.errors import InputError
from core.files.text import writing


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Create a folder, and keep other runs out of it. The lock dies with its process."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise PermissionError("Permission denied")
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with writing(folder):
        handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is writing to {folder}") from None
        except OSError:
            pass  # some network file systems have no locks
        yield
    finally:
        os.close(handle)


def append_line(path: Path, line: bytes) -> None:
    """Add the whole line, or on a full disk none of it."""
    with writing(path), path.open("ab", buffering=0) as stream:
        length = stream.tell()
        try:
            while line:
                line = line[stream.write(line) :]
            os.fsync(stream.fileno())
        except OSError:
            stream.truncate(length)
            raise
