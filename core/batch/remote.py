"""What a cluster's worker runs: a check that its core is ours, and then a chunk."""

import hashlib
import pickle
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from core.batch.chunks import Chunk, work_through
from core.common.data import data_folder

_SOURCES = (".py", ".md", ".lark", ".toml", ".txt")


class Task:
    """Runs as it is unpickled, so Dask is handed only `pickle.loads` and some bytes.

    The scheduler then needs no core, and a worker without one fails with a plain ImportError.
    """

    def __init__(self, work: bytes, chunk: Chunk) -> None:
        self._arguments = fingerprint(), work, chunk

    def __reduce__(self) -> tuple[Any, ...]:
        return _run, self._arguments


@cache
def fingerprint() -> str:
    """A digest of our code and data. A version number would miss an edited checkout."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for folder in (package, *map(data_folder, ("grammar", "units", "evals"))):
        found = {path.relative_to(folder).parts: path for path in folder.rglob("[!.]*")}
        for parts, path in sorted(found.items()):
            if path.suffix in _SOURCES and parts[0] != "_data":
                digest.update("/".join(parts).encode() + path.read_bytes().replace(b"\r", b""))
    return digest.hexdigest()


def _run(expected: str, work: bytes, chunk: Chunk) -> bytes:
    if fingerprint() != expected:
        raise ImportError("its code or data differs")
    return work_through(_loaded(work), chunk)


_loaded = lru_cache(maxsize=4)(pickle.loads)
