"""The one reader of users' tables. It streams, and every row comes out, readable or not."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from core.common import limits
from core.files.columns import Layout, rivalry
from core.files.decimal_marks import Notation
from core.files.formats import read_records
from core.files.records import TOO_WIDE, RowError, Unusable, short_name
from core.files.spoiled import spoiled
from core.files.text import display_name

__all__ = [
    "BadRow",
    "Layout",
    "Row",
    "RowError",
    "RowId",
    "id_key",
    "is_null",
    "noting_repeats",
    "read_rows",
    "short_name",
]

T = TypeVar("T")

RowId = str | int

_ANY_LAYOUT = Layout()
_MOST_REPEATS_TOLD = 5  # a file of several samples repeats every id
_MOST_IDS_KEPT = 100_000  # so that memory does not grow with the file
_MOST_COUNTED_BYTES = 2**30  # about a second's reading
_RETURN = re.compile("_x000[dD]_\n?")  # a workbook's escape, which tools pass on to other formats
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,99}(?:\.[0-9]{1,99})?")
_WHOLE = re.compile(r"^([0-9]+)\.0$")  # a data frame writes grade 3 as 3.0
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
        """Return a field as it is stored, but for a response that is a number."""
        value = self._stored(name)
        may_be_number = name == "response" and self.notation.in_formulas and isinstance(value, str)
        return self._rewritten(name, value, self.notation.plain) if may_be_number else value

    def gold(self, name: str) -> str | None:
        """Return a gold answer as text. It may be any mathematics, such as the list 3,5."""
        text = self._answer(name)
        return text and self._rewritten(name, text, self.notation.formula)

    def key(self, name: str) -> str | None:
        """Return a key as text, from GSM8K's "... #### 72" and ASDiv's "9 (apples)" too."""
        number, unit = _split_key(self._answer(name) or "")
        return f"{self._rewritten(name, number, self.notation.plain)} {unit}".strip() or None

    def lacks(self, name: str) -> RowError:
        return RowError(self.layout.lacking(name, self.fields, "field", "row"))

    def name(self, *fields: str) -> RowId | None:
        """Return the first of these fields that the row has, as an id."""
        for field in filter(self.has, fields):
            if is_null(value := self._stored(field)):
                continue
            if isinstance(value, bool) or not isinstance(value, str | int | Decimal):
                raise RowError(f"the field {field!r} must be text or a number")
            return short_name(field, str(value) if isinstance(value, Decimal) else value)
        return None

    def group(self, name: str) -> str | None:
        """Return a topic or a grade as short text, or None if the row has none that can be shown.

        It only labels the row, so whatever it holds, the row can still be read.
        """
        with suppress(RowError):
            value = self._stored(name)
            items = value if isinstance(value, list) else [value]
            names = (str(v) for v in items if isinstance(v, str | int | Decimal) and not is_null(v))
            text = ", ".join(_WHOLE.sub(r"\1", " ".join(item.split())) for item in names)
            return text[: limits.NAME_CHARACTERS] or None
        return None

    def text(self, name: str) -> str:
        value = self._stored(name)
        if not isinstance(value, str):
            raise RowError(f"the field {name!r} {'is empty' if is_null(value) else 'must be text'}")
        return value

    def optional_text(self, name: str) -> str | None:
        return self.text(name) if self.has(name) and self._stored(name) not in (None, "") else None

    def _answer(self, name: str) -> str | None:
        value = self._stored(name)
        if isinstance(value, bool) or not isinstance(value, str | int | Decimal | None):
            raise RowError(f"the field {name!r} must be text or a number")
        if isinstance(value, str) and (cause := spoiled(value.strip())):
            raise RowError(f"the {name} {cause}")
        return None if is_null(value) else str(value)

    def _rewritten(self, name: str, text: str, rewrite: Callable[[str], str]) -> str:
        try:
            return rewrite(text)
        except ValueError as error:
            raise RowError(f"the {name} {error}") from None

    def _stored(self, name: str) -> Any:
        if not (choices := self.layout.find(name, self.fields)):
            raise self.lacks(name)
        if len(choices) == 1:
            return self._joined(choices[0])
        values = [self._joined(choice) for choice in choices]
        filled = [value for value in values if not is_null(value)] or values
        if any(_gist(value) != _gist(filled[0]) for value in filled[1:]):
            raise RowError(rivalry(name, choices))
        return filled[0]

    def _joined(self, columns: tuple[str, ...]) -> Any:
        if len(columns) == 1:
            return self._cell(columns[0])
        values = map(self._cell, columns)
        return (
            " ".join(str(value).strip() for value in values if not is_null(value)).strip() or None
        )

    def _cell(self, column: str) -> Any:
        """Return a value without what exports leave in text: escaped line ends, and padding."""
        value = self.fields[column]
        if isinstance(value, Unusable):
            raise RowError(f"the field {column!r} {value.reason}")
        if not isinstance(value, str):
            return value
        return (_RETURN.sub("\n", value) if "_x" in value else value).rstrip("\0")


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


def _split_key(text: str) -> tuple[str, str]:
    text = text.rpartition("####")[2].strip()
    labelled = _BRACKETED_UNIT.fullmatch(text)
    return (labelled[1], labelled[2]) if labelled else (text, "")


def _gist(value: object) -> object:
    """Return what two rival columns must share, so that 72, "72.0" and "... #### 72" agree."""
    text = _split_key(str(value))[0] if not is_null(value) else ""
    return Decimal(text) if _PLAIN_NUMBER.fullmatch(text) else text


def id_key(name: RowId) -> str:
    """Return what ids are matched by between files, so that 7, 7.0, "7" and "７" are one."""
    text = unicodedata.normalize("NFKC", str(name))
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def noting_repeats(
    convert: Callable[[Row], T], path: Path, notify: Callable[[str], None]
) -> Callable[[Row], T]:
    """Return `convert`, made to tell of ids that repeat. Their rows are read like any others."""
    lines: dict[str, int] = {}
    repeats = count(1)

    def noting(row: Row) -> T:
        name = id_key(row.id)
        if name in lines and next(repeats) <= _MOST_REPEATS_TOLD:
            where = f"{display_name(path)}:{row.line}"
            notify(f"{where}: the id {row.id!r} is repeated, from line {lines[name]}")
        elif len(lines) < _MOST_IDS_KEPT:
            lines.setdefault(name, row.line)
        return convert(row)

    return noting


def count_rows(path: Path) -> int | None:
    """Return the number of rows if it is quick to find, as it is only in JSON Lines."""
    with suppress(OSError):  # the reader will report it
        is_lines = path.suffix.lower() in (".jsonl", ".ndjson") and path.is_file()
        if is_lines and path.stat().st_size <= _MOST_COUNTED_BYTES:
            with path.open("rb") as lines:
                return sum(not line.isspace() for line in lines)
    return None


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
