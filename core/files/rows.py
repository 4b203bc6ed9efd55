"""The one reader of users' tables. It streams, and every row comes out, readable or not."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from core.files.json_records import json_records
from core.files.text import display_name, read_lines

T = TypeVar("T")

RowId = str | int


class RowError(ValueError):
    """A row lacks something that its reader needs. The message names the field."""


@dataclass(frozen=True)
class Row:
    id: RowId  # its line, or its place in a JSON list, if the row has no id of its own
    line: int
    fields: Mapping[str, Any]  # numbers are `int` or `Decimal`, exactly as written

    def value(self, name: str) -> Any:
        if name not in self.fields:
            raise self.lacks(name)
        return self.fields[name]

    def lacks(self, name: str) -> RowError:
        present = ", ".join(map(repr, self.fields)) or "none"
        return RowError(f"the field {name!r} is missing; the row's fields are {present:.200}")

    def name(self, *fields: str) -> RowId | None:
        """Return the first of these fields that the row has, as an id."""
        for field in fields:
            if is_null(value := self.fields.get(field)):
                continue
            if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
                raise RowError(f"the field {field!r} must be text or a number")
            return str(value) if isinstance(value, Decimal) else value
        return None

    def text(self, name: str) -> str:
        value = self.value(name)
        if not isinstance(value, str):
            raise RowError(f"the field {name!r} must be text")
        return value

    def optional_text(self, name: str) -> str | None:
        return None if self.fields.get(name) in (None, "") else self.text(name)


@dataclass(frozen=True)
class BadRow:
    id: RowId
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "status": "error", "line": self.line, "error": self.message}


def is_null(value: object) -> bool:
    """A data frame writes NaN where it has no value."""
    return value is None or (isinstance(value, Decimal) and value.is_nan())


def id_key(name: RowId) -> str:
    """Return what ids are matched by between files, so that 7, 7.0 and "7" are one."""
    return re.sub(r"^(\d+)\.0$", r"\1", str(name))


def read_rows(path: Path, convert: Callable[[Row], T]) -> Iterator[T | BadRow]:
    """Yield `convert(row)` for each row of a JSON Lines or JSON file, or a `BadRow` in its place.

    `convert` rejects a row by raising `RowError`. A file that cannot be read raises `InputError`.
    """
    for record in json_records(read_lines(path)):
        row_id: RowId = record.number
        try:
            if isinstance(record.content, str):
                raise RowError(record.content)
            row = Row(row_id, record.line, record.content)
            if (name := row.name("id")) is not None:
                row_id = name
            yield convert(Row(row_id, row.line, row.fields))
        except RowError as error:
            yield BadRow(row_id, display_name(path), record.line, str(error))
