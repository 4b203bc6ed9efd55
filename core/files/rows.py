"""The one reader of users' tables. It streams, and every row comes out, readable or not."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from core.files.columns import Layout, rivalry
from core.files.decimal_marks import Notation
from core.files.formats import read_records
from core.files.records import TOO_WIDE, RowError, Unusable, short
from core.files.text import display_name
from core.model import limits

__all__ = ["BadRow", "Layout", "Row", "RowError", "RowId", "id_key", "is_null", "read_rows"]

T = TypeVar("T")

RowId = str | int

_ANY_LAYOUT = Layout()
_FORMULAS = ("gold", "response")
_BRACKETED_UNIT = re.compile(r"([-+]?[0-9][0-9.,/]*) ?\(([A-Za-z][^0-9()]*)\)")


@dataclass(frozen=True)
class Row:
    """A field is asked for by our name for it, and found under any of its names in the file."""

    id: RowId  # its place among the rows, from 1, if the row has no id of its own
    line: int
    fields: Mapping[str, Any]  # as the file names them; numbers are `int` or `Decimal`
    layout: Layout = _ANY_LAYOUT
    notation: Notation = Notation()

    def has(self, name: str) -> bool:
        return bool(self.layout.find(name, self.fields))

    def value(self, name: str) -> Any:
        value = self._stored(name)
        may_be_number = name in _FORMULAS and self.notation.in_formulas and isinstance(value, str)
        return self._plain(name, value) if may_be_number else value

    def key(self, name: str) -> str | None:
        """Return a key as text, from GSM8K's "... #### 72" and ASDiv's "9 (apples)" too."""
        value = self._stored(name)
        if isinstance(value, bool) or not isinstance(value, str | int | Decimal | None):
            raise RowError(f"the field {name!r} must be text or a number")
        if not isinstance(value, str):
            return None if is_null(value) else str(value)
        value = value.rpartition("####")[2].strip()
        labelled = _BRACKETED_UNIT.fullmatch(value)
        number, unit = labelled.groups() if labelled else (value, "")
        return f"{self._plain(name, number)} {unit}".strip() or None

    def lacks(self, name: str) -> RowError:
        return RowError(self.layout.lacking(name, self.fields, "field", "row"))

    def name(self, *fields: str) -> RowId | None:
        """Return the first of these fields that the row has, as an id."""
        for field in filter(self.has, fields):
            if is_null(value := self._stored(field)):
                continue
            if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
                raise RowError(f"the field {field!r} must be text or a number")
            return short(field, str(value) if isinstance(value, Decimal) else value)
        return None

    def text(self, name: str) -> str:
        value = self._stored(name)
        if not isinstance(value, str):
            raise RowError(f"the field {name!r} {'is empty' if is_null(value) else 'must be text'}")
        return value

    def optional_text(self, name: str) -> str | None:
        return self.text(name) if self.has(name) and self._stored(name) not in (None, "") else None

    def _plain(self, name: str, text: str) -> str:
        try:
            return self.notation.plain(text)
        except ValueError as error:
            raise RowError(f"the {name} {error}") from None

    def _stored(self, name: str) -> Any:
        if not (choices := self.layout.find(name, self.fields)):
            raise self.lacks(name)
        if len(choices) == 1:
            return self._joined(choices[0])
        values = [self._joined(choice) for choice in choices]
        filled = [value for value in values if not is_null(value)] or values
        if any(value != filled[0] for value in filled[1:] if not is_null(value)):
            raise RowError(rivalry(name, choices))
        return filled[0]

    def _joined(self, columns: tuple[str, ...]) -> Any:
        values = [self.fields[column] for column in columns]
        for value in values:
            if isinstance(value, Unusable):
                raise RowError(f"the field {columns[values.index(value)]!r} {value.reason}")
        if len(values) == 1:
            return values[0]
        return (
            " ".join(str(value).strip() for value in values if not is_null(value)).strip() or None
        )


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


def read_rows(
    path: Path, convert: Callable[[Row], T], layout: Layout = _ANY_LAYOUT
) -> Iterator[T | BadRow]:
    """Yield `convert(row)` for each row of a file in any format, or a `BadRow` in its place.

    `convert` rejects a row by raising `RowError`. A file that cannot be read raises `InputError`.
    """
    for place, (line, content, notation) in enumerate(read_records(path, layout), 1):
        row_id: RowId = place
        if layout.decimal_mark:
            notation = Notation(layout.decimal_mark, in_formulas=True)
        try:
            if isinstance(content, str):
                raise RowError(content)
            if len(content) > limits.COLUMNS:
                raise RowError(TOO_WIDE)
            row = Row(row_id, line, content, layout, notation)
            if "id" in layout.columns and not row.has("id"):
                raise row.lacks("id")
            if (name := row.name("id")) is not None:
                row_id = name
                row = Row(row_id, line, content, layout, notation)
            yield convert(row)
        except RowError as error:
            yield BadRow(row_id, display_name(path), line, str(error))
