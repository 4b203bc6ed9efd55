"""Reads JSON without rounding its numbers, which orjson would do."""

import json
import re
from decimal import Decimal, InvalidOperation
from itertools import accumulate
from pathlib import Path
from typing import Any

from core.common import limits
from core.common.canonical import brief
from core.common.errors import InputError
from core.files.text import UTF_8, Encoding, display_name, read_text

TOO_MANY_VALUES = f"the JSON has more than {limits.JSON_VALUES:,} values"

_NOT_BRACKETS = re.compile(r"[^\[\]{}]+")
_LEVELS = {"[": 1, "{": 1, "]": -1, "}": -1}


class JsonSizeError(ValueError):
    """The text may well be JSON, but it is past a limit."""


def parse_json(
    text: str, start: tuple[int, int] | None = None, *, values: int | None = None
) -> Any:
    """Return a value whose numbers are `int` or `Decimal`, or raise ValueError with the cause.

    `start` is the line and the column at which the text stands in its file. `values` is the most
    that it may hold, in place of the usual limit.
    """
    check_size(text, values)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line, column = start or (1, 1)
        place = f"column {error.colno + (column - 1 if error.lineno == 1 else 0)}"
        if start or "\n" in text:
            place = f"line {error.lineno + line - 1}, {place}"
        raise ValueError(f"not valid JSON: {error.msg.removesuffix(' at')} at {place}") from None
    except InvalidOperation:
        raise JsonSizeError("a number's exponent is too large: it may have 18 digits") from None


def read_json(path: Path, encoding: Encoding = UTF_8, *, values: int | None = None) -> Any:
    try:
        return parse_json(read_text(path, encoding), values=values)
    except ValueError as error:
        raise InputError(f"{display_name(path)}: {error}") from None


def check_size(text: str, values: int | None = None) -> None:
    """Look before decoding: the decoder recurses in C, where a small stack would overflow."""
    values = values or limits.JSON_VALUES
    if len(text) <= values and text.count("[") + text.count("{") <= limits.NESTING:
        return
    most_quotes = 4 * values  # round a name and its value
    pieces = text.replace("\\\\", "").replace('\\"', "").split('"', most_quotes + 1)
    bare = "".join(pieces[::2])  # what lies outside the strings
    opened = bare.count("[") + bare.count("{")
    if len(pieces) > most_quotes + 1 or opened + bare.count(",") > values:
        raise JsonSizeError(f"the JSON has more than {values:,} values")
    brackets = _NOT_BRACKETS.sub("", bare, 2 * opened + 1)[: 2 * opened]
    if max(accumulate(_LEVELS[mark] for mark in brackets), default=0) > limits.NESTING:
        raise JsonSizeError(f"the JSON is nested too deeply: more than {limits.NESTING} levels")


def _integer(digits: str) -> int | Decimal:
    # Converting to an int is quadratic, and Python refuses it past 4,300 digits.
    return int(digits) if len(digits) <= limits.LITERAL_DIGITS else Decimal(digits)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for name, value in pairs:
            if found[name] is not value and found[name] != value:
                raise ValueError(f"the field {brief(name)} has two values")
    return found


_DECODER = json.JSONDecoder(
    parse_int=_integer,
    parse_float=Decimal,
    parse_constant=Decimal,
    object_pairs_hook=_object,
    strict=False,  # a raw tab inside a string has only one meaning
)
