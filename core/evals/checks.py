"""Checks settings and stored files against their types, with msgspec, and words the faults."""

import hashlib
import json
from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

import msgspec

from core.common import limits
from core.files.rows import RowError

T = TypeVar("T")

Positive = Annotated[int, msgspec.Meta(ge=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]

_PLAINLY = {
    "Object contains unknown field": "unknown setting",
    "Object missing required field": "it lacks the field",
    "Expected": "expected",
    ">=": "of at least",
    "<=": "of at most",
    "`": "'",
}


def converted(value: object, kind: type[T]) -> T:
    """Return plain data as the given type, or raise `RowError` with the field that is at fault."""
    try:
        return msgspec.convert(value, kind, dec_hook=lambda custom, given: custom(given))
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$.")
        for jargon, plain in _PLAINLY.items():
            cause = cause.replace(jargon, plain)
        raise RowError(f"{where[:-1]}: {cause:.200}" if where else f"{cause:.200}") from None


def check_version(found: object, known: int) -> None:
    """Raise `RowError` unless a stored file's `schema_version` is the one that we read."""
    if found != known:
        raise RowError(f"this release reads schema_version {known}, not {found!s:.40}")


def bounded(what: str, settings: T) -> T:
    """Return free-form JSON settings, or raise `RowError` if a report could not repeat them."""
    level: list[Any] = [settings]
    for _ in range(limits.NESTING):
        if not (level := [item for value in level for item in _items(value)]):
            break
    else:
        raise RowError(f"{what} is nested too deeply: more than {limits.NESTING} levels")
    if len(json.dumps(settings, default=str)) > limits.SETTINGS_CHARACTERS:
        raise RowError(f"{what} is longer than {limits.SETTINGS_CHARACTERS:,} characters")
    return settings


def digest(pieces: Iterable[bytes]) -> str:
    """Return the SHA-256 of the pieces, joined."""
    found = hashlib.sha256()
    for piece in pieces:
        found.update(piece)
    return found.hexdigest()


def _items(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []
