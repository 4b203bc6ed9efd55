"""Canonical JSON: sorted keys, and exact numbers as strings."""

import re
import reprlib
from fractions import Fraction
from typing import Any

import orjson

from core.common import limits

_EXACT = re.compile(r"(-?[0-9]++)(?:/([1-9][0-9]*+))?")
_SURROGATE = re.compile("[\ud800-\udfff]")


def json_line(value: Any) -> bytes:
    """Encode a value as one line of JSON."""
    return _dump(value, orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)


def json_document(value: Any) -> bytes:
    """Encode a value as indented JSON."""
    return _dump(value, orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE | orjson.OPT_INDENT_2)


def read_exact(text: object) -> Fraction:
    """Read a number as `str(Fraction)` writes it."""
    if not isinstance(text, str) or not (exact := _EXACT.fullmatch(text)):
        raise ValueError(f"{brief(text)} is not an exact number written as a string")
    top, bottom = exact.groups("1")
    if max(len(top.lstrip("-")), len(bottom)) > limits.LITERAL_DIGITS:
        raise ValueError(f"an exact number may have {limits.LITERAL_DIGITS:,} digits")
    return Fraction(int(top), int(bottom))


def brief(value: object) -> str:
    """Quote a value in a message, however large or deep it is."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python will not print an integer of over 4,300 digits
        return "a huge number"


def printable(text: str) -> str:
    """Replace lone surrogates, which no encoding can write, keeping every offset."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _dump(value: Any, options: int) -> bytes:
    try:
        return orjson.dumps(value, option=options)
    except TypeError:
        return orjson.dumps(_writable(value), option=options)


def _writable(value: Any) -> Any:
    """Mend the two things from users' files that orjson rejects: surrogates and long integers."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, int) and value.bit_length() > 63:
        return orjson.Fragment(str(value))
    if isinstance(value, dict):
        return {printable(key): _writable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_writable(item) for item in value]
    return value
