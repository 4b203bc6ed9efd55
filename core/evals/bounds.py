"""Bounds on what a report repeats from users' files, so that it can be written and shown."""

import json
from typing import Any, TypeVar

from core.files.records import RowError

T = TypeVar("T")

_NAME_CHARACTERS = 500
_SETTINGS_CHARACTERS = 1_000_000  # room for a schema, or a table of token biases
_SETTINGS_DEPTH = 100


def short(field: str, name: T) -> T:
    """Pass on a name, such as a level's, that will head a row of every table and chart."""
    if len(str(name)) > _NAME_CHARACTERS:
        raise RowError(f"the field {field!r} is longer than {_NAME_CHARACTERS} characters")
    return name


def modest(what: str, settings: T) -> T:
    """Pass on a JSON value of any shape, such as the record of how a model was asked."""
    level: list[Any] = [settings]
    for _ in range(_SETTINGS_DEPTH):
        if not (level := [item for value in level for item in _items(value)]):
            break
    else:
        raise RowError(f"{what} is nested more than {_SETTINGS_DEPTH} deep")
    if len(json.dumps(settings, default=str)) > _SETTINGS_CHARACTERS:
        raise RowError(f"{what} is longer than {_SETTINGS_CHARACTERS:,} characters")
    return settings


def _items(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []
