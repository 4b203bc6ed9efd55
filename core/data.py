"""Where the data folders live: inside the wheel, or beside the package in a checkout."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

Table = list[list[Any]]


def data_folder(name: str) -> Path:
    """Return the folder `grammar`, `units` or `evals`."""
    package = Path(__file__).resolve().parent
    packaged = package / "_data" / name
    return packaged if packaged.is_dir() else package.parent / name


@dataclass(frozen=True)
class Derived:
    """A table that is slow to work out, stored beside its source so that a command starts quickly.

    `scripts/derive.py` stores it. Once the source has changed, the stored copy is passed over.
    """

    path: Path | None
    source: str
    derive: Callable[[], Table]

    def rows(self) -> Table:
        stored = self.stored()
        return self.derive() if stored is None else stored

    def stored(self) -> Table | None:
        if self.path is None:
            return None
        try:
            digest, *rows = orjson.loads(self.path.read_bytes())
        except (OSError, ValueError):
            return None
        return rows if digest == self._digest() else None

    def store(self) -> None:
        assert self.path
        lines = map(orjson.dumps, (self._digest(), *self.derive()))
        self.path.write_bytes(b"[" + b",\n".join(lines) + b"]\n")

    def _digest(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()
