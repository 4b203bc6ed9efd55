"""Fetches a public file once, into the user's cache."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from core.common.errors import InputError
from core.files.output import write_atomically

_TIMEOUT = 30
_MOST_BYTES = 2**28


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str


def cached(download: Download, notify: Callable[[str], None]) -> Path:
    """Return the file, fetching it if the cache holds no copy with the right digest."""
    from platformdirs import user_cache_path

    path = user_cache_path("core-math") / f"{download.sha256}{Path(download.url).suffix}"
    try:
        if hashlib.sha256(path.read_bytes()).hexdigest() == download.sha256:
            return path
    except OSError:
        pass
    notify(f"downloading {download.url} to {path}")
    content = _fetch(download.url)
    if (found := hashlib.sha256(content).hexdigest()) != download.sha256:
        raise InputError(f"{download.url} has the SHA-256 {found}, not {download.sha256}")
    write_atomically(path, content)
    return path


def _fetch(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=_TIMEOUT) as response:
            return bytes(response.read(_MOST_BYTES))
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"cannot download {url}: {getattr(error, 'reason', error)}") from None
