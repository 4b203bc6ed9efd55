"""Fetches a public file once, into the user's cache."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from platformdirs import user_cache_path

from core.common.errors import InputError
from core.files.output import write_atomically

_TIMEOUT = 30  # seconds of silence
_MOST_BYTES = 2**28  # far more than any data set of problems


@dataclass(frozen=True)
class Download:
    """Where a file is published, and the digest that it must have."""

    url: str
    sha256: str


def cached(download: Download, notify: Callable[[str], None]) -> Path:
    """Return the file, fetching it if the cache holds no copy with the right digest."""
    path = user_cache_path("core-math") / f"{download.sha256}{Path(download.url).suffix}"
    with suppress(OSError):
        if hashlib.sha256(path.read_bytes()).hexdigest() == download.sha256:
            return path
    notify(f"downloading {download.url} to {path}")
    content = _fetch(download.url)
    if (found := hashlib.sha256(content).hexdigest()) != download.sha256:
        raise InputError(f"{download.url} has the SHA-256 {found}, not {download.sha256}")
    write_atomically(path, content)
    return path


def _fetch(url: str) -> bytes:
    try:
        with urlopen(url, timeout=_TIMEOUT) as response:
            return bytes(response.read(_MOST_BYTES))
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"cannot download {url}: {getattr(error, 'reason', error)}") from None
