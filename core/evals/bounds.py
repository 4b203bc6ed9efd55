"""Bounds on what a report repeats from users' files, so that it can be written and shown."""

import json
from typing import Any, TypeVar

from core.common import limits
from core.files.rows import RowError

T = TypeVar("T")


def modest(what: str, settings: T) -> T:
    """Pass on a JSON value of any shape, such as the record of how a model was asked."""
    level: list[Any] = [settings]
    for _ in range(limits.NESTING):
        if not (level := [item for value in level for item in _items(value)]):
            break
    else:
        raise RowError(f"{what} is nested too deeply: more than {limits.NESTING} levels")
    if len(json.dumps(settings, default=str)) > limits.SETTINGS_CHARACTERS:
        raise RowError(f"{what} is longer than {limits.SETTINGS_CHARACTERS:,} characters")
    return settings


def _items(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []
