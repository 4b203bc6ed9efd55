"""Reads and writes ChainMath's JSON: `{"answers": [{"id": 1, "answer": 12}]}`.

A model's answers have just that shape. In a key, each entry also needs its `difficulty`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeVar

import orjson

from core.common import limits
from core.common.canonical import brief, json_document, json_line
from core.common.decimals import show
from core.common.errors import InputError

T = TypeVar("T")

SCHEMA_VERSION = 1
# What a question of each difficulty counts for in the score.
WEIGHTS = {1: Fraction(1), 2: Fraction(3, 2), 3: Fraction(5, 2), 4: Fraction(4), 5: Fraction(6)}

_SHAPE = '{"answers": [{"id": 1, "answer": 12, "difficulty": 1}, ...]}'
_DIGITS = f"[0-9]{{1,{limits.CHAIN_ANSWER_DIGITS}}}+"
_NUMBER = re.compile(  # what `Fraction` may be given, since it would work out 1e999999999
    rf"""
    [-+]? (?: (?: {_DIGITS} (?: \. (?:{_DIGITS})? )? | \. {_DIGITS} )       # 12, 12.5 or .5
              (?: [eE] [-+]? [0-9]{{1,3}} )?                                # e-3
            | {_DIGITS} / (?= 0*+ [1-9] ) {_DIGITS} )                       # 25/2
    """,
    re.VERBOSE,
)
_LONGEST_BITS = 4 * limits.CHAIN_ANSWER_DIGITS  # a digit takes fewer than four bits


@dataclass(frozen=True)
class KeyEntry:
    """A question's entry in a key. The optional fields serve the analysis of errors."""

    id: int
    answer: Fraction
    difficulty: int
    question: str | None = None
    language: str | None = None
    depth: int | None = None
    chain: int | None = None
    depends_on: tuple[int, ...] | None = None
    features: tuple[str, ...] = ()


def read_key(stored: object) -> list[KeyEntry]:
    """Return the entries in the order of their ids, or raise `InputError`."""
    listed = stored.get("answers") if isinstance(stored, Mapping) else None
    if not isinstance(stored, Mapping) or not isinstance(listed, list) or not listed:
        raise InputError(f"this is not a key, which looks like {_SHAPE}")
    if (version := stored.get("schema_version", SCHEMA_VERSION)) != SCHEMA_VERSION:
        found = brief(version)
        raise InputError(f"this release reads keys of schema_version {SCHEMA_VERSION}, not {found}")
    if len(listed) > limits.CHAIN_QUESTIONS:
        raise InputError(f"the key has more than {limits.CHAIN_QUESTIONS:,} questions")
    entries: dict[int, KeyEntry] = {}
    for position, fields in enumerate(listed, 1):
        try:
            entry = _entry(fields)
        except ValueError as error:
            raise InputError(f"entry {position} of the key {error}") from None
        if entries.setdefault(entry.id, entry) is not entry:
            raise InputError(f"entry {position} of the key repeats the id {entry.id}")
    return [entries[number] for number in sorted(entries)]


def number_of(value: object) -> Fraction | None:
    """Read a JSON number or a numeric string."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    if isinstance(value, int) and value.bit_length() > _LONGEST_BITS:  # too long even to print
        return None
    text = str(value).strip()
    return Fraction(text) if _NUMBER.fullmatch(text) else None


def id_of(value: object) -> int | None:
    """Read a whole JSON number or numeric string."""
    number = number_of(value)
    return int(number) if number is not None and number.denominator == 1 else None


def json_number(value: Fraction) -> orjson.Fragment | str:
    """Write a JSON number, as ChainMath does; or "1/3" where no decimal is exact."""
    written = show(value)
    return written if "/" in written else orjson.Fragment(written)


def sheet_bytes(sheet: Mapping[str, Any]) -> bytes:
    """Write answers or a key as JSON, with one line for each entry."""
    lines = {
        name: [orjson.Fragment(json_line(entry).rstrip()) for entry in sheet[name]]
        for name in ("answers", "refused")
        if name in sheet
    }
    return json_document({**sheet, **lines})


def _entry(fields: object) -> KeyEntry:
    if not isinstance(fields, Mapping):
        raise ValueError("is not an object")
    number, answer = id_of(fields.get("id")), number_of(fields.get("answer"))
    difficulty = id_of(fields.get("difficulty"))
    if number is None:
        raise ValueError("needs a whole number as its id")
    if answer is None:
        size = f"{limits.CHAIN_ANSWER_DIGITS} digits and an exponent of at most 999"
        raise ValueError(f"needs a number as its answer, of at most {size}")
    if difficulty is None or difficulty not in WEIGHTS:
        raise ValueError("needs a difficulty from 1 to 5")
    return KeyEntry(
        number,
        answer,
        difficulty,
        question=_one(fields.get("question"), str),
        language=_one(fields.get("language"), str),
        depth=id_of(fields.get("depth")),
        chain=id_of(fields.get("chain")),
        depends_on=_several(fields.get("depends_on"), int),
        features=_several(fields.get("features"), str) or (),
    )


# Another program's key may use these names for something else, and must still be scored.
def _one(value: Any, kind: type[T]) -> T | None:
    return value if isinstance(value, kind) else None


def _several(value: Any, kind: type[T]) -> tuple[T, ...] | None:
    fits = isinstance(value, list) and all(isinstance(item, kind) for item in value)
    return tuple(value) if fits else None
