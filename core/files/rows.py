"""The one reader of users' tables. It streams, and every row comes out, readable or not."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from core.common import limits
from core.files.cells import Notation, spoiled
from core.files.columns import TOO_WIDE, Choice, Layout, Unusable, rivalry
from core.files.exact_json import parse_json
from core.files.formats import read_records
from core.files.text import display_name

__all__ = ["BadRow", "Layout", "Row", "RowError", "RowId", "read_rows"]

T = TypeVar("T")

RowId = str | int

_ANY_LAYOUT = Layout()
_ABSENT = object()  # what a path that leads nowhere gives
_INDEX = re.compile(r"-?[0-9]{1,9}")
_MOST_REPEATS_TOLD = 5  # a file of several samples repeats every id
_MOST_IDS_KEPT = 100_000  # so that memory does not grow with the file
_MOST_COUNTED_BYTES = 2**30  # about a second's reading
_RETURN = re.compile("_x000[dD]_\n?")  # a workbook's escape, which tools pass on to other formats
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,99}(?:\.[0-9]{1,99})?")
_WHOLE = re.compile(r"^([0-9]+)\.0$")  # a data frame writes grade 3 as 3.0
_BRACKETED_UNIT = re.compile(r"([-+]?[0-9][0-9.,/]*) ?\(([A-Za-z][^0-9()]*)\)")  # 9 (apples)


class RowError(ValueError):
    """A row lacks something that its reader needs. The message names the field."""


@dataclass(frozen=True)
class Row:
    """A row, whose fields are asked for by our names for them or by dotted paths.

    >>> row = Row(1, 1, {"Question": "Halve 8.", "doc": {"keys": [4]}})
    >>> row.text("problem"), row.gold("doc.keys.0")
    ('Halve 8.', '4')
    """

    id: RowId  # its place among the rows, from 1, if the row has no id of its own
    line: int
    fields: Mapping[str, Any]  # as the file names them; numbers are `int` or `Decimal`
    layout: Layout = _ANY_LAYOUT
    notation: Notation = Notation()

    def has(self, name: str) -> bool:
        """Say whether the row has a field, even an empty one."""
        return bool(self._choices(name))

    def value(self, name: str) -> Any:
        """Return a field as it is stored, but for a response that is a number."""
        value = self._stored(name)
        may_be_number = name == "response" and self.notation.in_formulas and isinstance(value, str)
        return self._rewritten(name, value, self.notation.plain) if may_be_number else value

    def response(self) -> str | int | Decimal | None:
        """Return the response. A null is content: a model may have said nothing."""
        value = self.value("response")
        if isinstance(value, bool) or not isinstance(value, str | int | Decimal | None):
            raise RowError("the field 'response' must be text or a number")
        return value

    def gold(self, name: str) -> str | None:
        """Return a gold answer as text. It may be any mathematics, such as the list 3,5."""
        text = self._answer(name)
        return text and self._rewritten(name, text, self.notation.formula)

    def key(self, name: str) -> str | None:
        """Return a key as text, from GSM8K's "... #### 72" and ASDiv's "9 (apples)" too."""
        number, unit = _split_key(self._answer(name) or "")
        return f"{self._rewritten(name, number, self.notation.plain)} {unit}".strip() or None

    def lacks(self, name: str) -> RowError:
        """Return the error for a missing field, which lists those that the row has."""
        paths = (
            f"{column}.{key}" if key else column
            for column, value in self.fields.items()
            for key in (value if value and isinstance(value, dict) else [""])
        )
        return RowError(self.layout.lacking(name, paths, "field", "row"))

    def name(self, *fields: str) -> RowId | None:
        """Return the first of these fields that the row has, as an id."""
        for field in fields:
            if is_null(value := self._agreed(field, self._choices(field))):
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
        """Return a field that must be text. A problem may be the last of a user's chat messages."""
        value = self._stored(name)
        if name == "problem" and isinstance(value, list):
            value = _user_message(value)
        if not isinstance(value, str):
            raise RowError(f"the field {name!r} {'is empty' if is_null(value) else 'must be text'}")
        return value

    def optional_text(self, name: str) -> str | None:
        """Return a field that must be text, or None if it is missing or empty."""
        return self.text(name) if self.has(name) and self._stored(name) not in (None, "") else None

    def _answer(self, name: str) -> str | None:
        """Return an answer as text. The items of a list are its parts, and are joined by commas."""
        if is_null(value := self._stored(name)):
            return None
        items = value if isinstance(value, list) else [value]
        for item in items or [None]:
            if type(item) not in (str, int, float, Decimal) or is_null(item):
                raise RowError(f"the field {name!r} must be text or a number, or a list of them")
            if isinstance(item, str) and (cause := spoiled(item.strip())):
                raise RowError(f"the {name} {cause}")
        return ", ".join(map(str, items))

    def _rewritten(self, name: str, text: str, rewrite: Callable[[str], str]) -> str:
        try:
            return rewrite(text)
        except ValueError as error:
            raise RowError(f"the {name} {error}") from None

    def _choices(self, name: str) -> Sequence[Choice]:
        choices = self.layout.find(name, self.fields)
        if not choices or (len(choices) == 1 and all(map(self.fields.__contains__, choices[0]))):
            return choices  # the usual cases, which have no path to follow
        return [paths for paths in choices if all(self._at(p) is not _ABSENT for p in paths)]

    def _at(self, path: str) -> Any:
        """Return the column of this name, or else follow it as a dotted path."""
        if path in self.fields:
            return self.fields[path]
        return reduce(_step, path.split("."), self.fields)

    def _stored(self, name: str) -> Any:
        if not (choices := self._choices(name)):
            raise self.lacks(name)
        return self._agreed(name, choices)

    def _agreed(self, name: str, choices: Sequence[Choice]) -> Any:
        """Return the value that rival columns share, or None if there is no column."""
        if len(choices) < 2:
            return self._joined(choices[0]) if choices else None
        values = [self._joined(choice) for choice in choices]
        filled = [value for value in values if not is_null(value)] or values
        if any(_gist(value) != _gist(filled[0]) for value in filled[1:]):
            raise RowError(rivalry(name, choices))
        return filled[0]

    def _joined(self, columns: tuple[str, ...]) -> Any:
        if len(columns) == 1:
            return self._cell(columns[0])
        texts = [str(value).strip() for value in map(self._cell, columns) if not is_null(value)]
        return " ".join(texts).strip() or None

    def _cell(self, column: str) -> Any:
        """Return a value without what exports leave in text: escaped line ends, and padding."""
        value = self._at(column)
        if isinstance(value, Unusable):
            raise RowError(f"the field {column!r} {value.reason}")
        if not isinstance(value, str):
            return Decimal(repr(value)) if isinstance(value, float) else value
        return (_RETURN.sub("\n", value) if "_x" in value else value).rstrip("\0")


@dataclass(frozen=True)
class BadRow:
    """A row that cannot be read, in the place of its result."""

    id: RowId
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "status": "error", "line": self.line, "error": self.message}


def is_null(value: object) -> bool:
    """Say whether a value is None, or the NaN that a data frame writes where it has none."""
    return value is None or (isinstance(value, (Decimal, float)) and value != value)


def short_name(field: str, name: T) -> T:
    """Return a name, such as an id or a level, or raise `RowError` if it is too long to print."""
    if len(str(name)) > limits.NAME_CHARACTERS:
        raise RowError(f"the field {field!r} is longer than {limits.NAME_CHARACTERS} characters")
    return name


def _step(value: Any, key: str) -> Any:
    """Take one step of a path. A table holds a nested value as the text of its JSON."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError):
            value = parse_json(value)
    if isinstance(value, list) and _INDEX.fullmatch(key) and -len(value) <= int(key) < len(value):
        return value[int(key)]
    return value.get(key, _ABSENT) if isinstance(value, Mapping) else _ABSENT


def _user_message(messages: list[Any]) -> Any:
    """Return the text of a chat's last message from the user, or the list if there is none."""
    for message in reversed(messages):
        if _step(message, "role") == "user":
            content = _step(message, "content")
            if not isinstance(content, list):
                return content
            parts = [_step(part, "text") for part in content]  # an image has none
            return "\n".join(parts) if all(isinstance(part, str) for part in parts) else content
    return messages


def _split_key(text: str) -> tuple[str, str]:
    text = text.rpartition("####")[2].strip()
    labelled = _BRACKETED_UNIT.fullmatch(text)
    return (labelled[1], labelled[2]) if labelled else (text, "")


def _gist(value: object) -> object:
    """Return what two rival columns must share, so that 72, "72.0" and "... #### 72" agree."""
    if isinstance(value, list):
        value = ", ".join(map(str, value))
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
