"""Reads a key. Each entry needs only `id`, `answer` and `difficulty`."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from core.chainmath.answer_sheet import SCHEMA_VERSION
from core.chainmath.answers import id_of, number_of
from core.common import limits
from core.common.canonical import brief
from core.common.errors import InputError

T = TypeVar("T")

WEIGHTS = {1: Fraction(1), 2: Fraction(3, 2), 3: Fraction(5, 2), 4: Fraction(4), 5: Fraction(6)}

_SHAPE = '{"answers": [{"id": 1, "answer": 12, "difficulty": 1}, ...]}'
_DIGITS = f"{limits.CHAIN_ANSWER_DIGITS} digits and an exponent of at most 999"


@dataclass(frozen=True)
class KeyEntry:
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


def _entry(fields: object) -> KeyEntry:
    if not isinstance(fields, Mapping):
        raise ValueError("is not an object")
    number, answer = id_of(fields.get("id")), number_of(fields.get("answer"))
    difficulty = id_of(fields.get("difficulty"))
    if number is None:
        raise ValueError("needs a whole number as its id")
    if answer is None:
        raise ValueError(f"needs a number as its answer, of at most {_DIGITS}")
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
