"""Reads JSON without rounding its numbers, which orjson would do."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from core.files.text import display_name, read_text
from core.model.errors import InputError


def parse_json(text: str) -> Any:
    """Return a value whose numbers are `int` or `Decimal`, or raise ValueError with the cause."""
    with _explained(text):
        return _decoder().decode(text)


def parse_json_at(text: str, start: int) -> tuple[Any, int]:
    """Do likewise for the value that begins at `start`, and also return where it ends."""
    with _explained(text):
        return _decoder().raw_decode(text, start)


def read_json(path: Path) -> Any:
    try:
        return parse_json(read_text(path))
    except ValueError as error:
        raise InputError(f"{display_name(path)}: {error}") from None


def _decoder() -> json.JSONDecoder:
    return json.JSONDecoder(
        parse_int=_integer,
        parse_float=Decimal,
        parse_constant=Decimal,
        object_pairs_hook=_object,
        strict=False,  # a raw tab inside a string has only one meaning
    )


@contextmanager
def _explained(text: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        cause = error.msg.removesuffix(" at")
        raise ValueError(f"not valid JSON: {cause} at {line}column {error.colno}") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    except InvalidOperation:
        raise ValueError("a number's exponent is too large") from None


def _integer(digits: str) -> int | Decimal:
    # Python refuses to convert more than 4,300 digits to an int.
    return int(digits) if len(digits) <= 4000 else Decimal(digits)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if found.setdefault(name, value) is not value and found[name] != value:
            raise ValueError(f"the field {name!r} has two values")
    return found
