"""The one reader of users' tables. It streams, and every row comes out, readable or not."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from core.files.exact_json import parse_json
from core.files.text import display_name, read_lines

T = TypeVar("T")

RowId = str | int

_JSON_LINES = 'write one JSON object a line, such as {"id": "a", "problem": "..."}'


class RowError(ValueError):
    """A row lacks something that its reader needs. The message names the field."""


@dataclass(frozen=True)
class Row:
    id: RowId  # the line number, if the row has no id of its own
    line: int
    fields: Mapping[str, Any]  # numbers are `int` or `Decimal`, exactly as written

    def value(self, name: str) -> Any:
        if name not in self.fields:
            present = ", ".join(map(repr, self.fields)) or "none"
            raise RowError(f"the field {name!r} is missing; the row's fields are {present:.200}")
        return self.fields[name]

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


def read_rows(path: Path, convert: Callable[[Row], T]) -> Iterator[T | BadRow]:
    """Yield `convert(row)` for each row of a JSON Lines file, or a `BadRow` in its place.

    `convert` rejects a row by raising `RowError`. A file that cannot be read raises `InputError`.
    """
    for line, text in enumerate(read_lines(path), 1):
        if not text.strip():
            continue
        row_id: RowId = line
        try:
            fields = _fields(text)
            row_id = _id(fields.get("id"), line)
            yield convert(Row(row_id, line, fields))
        except RowError as error:
            yield BadRow(row_id, display_name(path), line, str(error))


def _fields(text: str) -> dict[str, Any]:
    text = text.rstrip()
    try:
        value = parse_json(text)
    except ValueError as error:
        whole = text.lstrip().startswith("{") and text.endswith("}")
        raise RowError(str(error) if whole else f"{error}; {_JSON_LINES}") from None
    if not isinstance(value, dict):
        raise RowError(f"this is not an object; {_JSON_LINES}")
    return value


def _id(value: object, line: int) -> RowId:
    if value is None:
        return line
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
        raise RowError("the field 'id' must be text or a number")
    return str(value) if isinstance(value, Decimal) else value
