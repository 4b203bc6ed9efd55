"""Reads the files of a lane's own folder, in which every row must be sound."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from core.files.rows import BadRow, Row, RowError, read_rows
from core.model.errors import InputError

T = TypeVar("T")

_MOST_ERRORS = 20


def read_cases(path: Path, convert: Callable[[Row], T], id_field: str) -> list[T]:
    """Raise `InputError`, with file and line, for each row that is malformed or repeats an id."""
    lines: dict[str, int] = {}

    def convert_once(row: Row) -> T:
        case, name = convert(row), str(row.fields.get(id_field, row.id))
        if (first := lines.setdefault(name, row.line)) != row.line:
            raise RowError(f"the {id_field} {name!r} is already used on line {first}")
        return case

    rows = list(read_rows(path, convert_once))
    if errors := [str(row) for row in rows if isinstance(row, BadRow)]:
        rest = [f"and {len(errors) - _MOST_ERRORS} more"] if len(errors) > _MOST_ERRORS else []
        raise InputError("\n".join(errors[:_MOST_ERRORS] + rest))
    return [row for row in rows if not isinstance(row, BadRow)]


def digest(lines: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(lines)).hexdigest()
