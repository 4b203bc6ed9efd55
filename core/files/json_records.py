"""Splits JSON Lines, a JSON list, or a run of indented objects into records."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from core.common import limits
from core.files.columns import Layout, listed
from core.files.exact_json import JsonSizeError, parse_json
from core.files.json_cursor import Cursor
from core.files.lines import first_line, is_blank, lines_of, without_lines
from core.files.records import TOO_LONG, FormatError, Record, fatal

_JSON_LINES = 'write one JSON object a line, such as {"id": "a", "problem": "..."}'
_WRAPPER = "; a wrapper counts as one row, so save its list alone"

# The first line of a list of objects, or of an object that spreads over several lines.
_OPENS_DOCUMENT = re.compile(r"\s*(\[\s*(\{.*|\]\s*)?|\{\s*)", re.DOTALL)
_REACH = 1_000  # items of a list, in which a row must show
_COMMENT = r"[^\S\n]*(?://|#).*"


def json_records(blocks: Iterator[str], layout: Layout) -> Iterator[Record]:
    records = _records(blocks)
    for first in islice(records, 1):
        yield from _unwrapped(first, layout)
    yield from records


def _unwrapped(record: Record, layout: Layout) -> list[Record]:
    """Open a wrapper such as {"name": "Bank", "problems": [...]}."""
    if isinstance(record.content, str) or len(record.content) > limits.COLUMNS:
        return [record]
    lists = {
        name: value
        for name, value in record.content.items()
        if isinstance(value, list)
        and any(isinstance(item, dict) and layout.recognised(item) for item in value[:_REACH])
    }
    own = [name for name in record.content if name not in lists and name != "id"]
    if not lists or layout.recognised(own):
        return [record]
    if len(lists) > 1:
        raise FormatError(f"the lists {listed(lists)} each hold rows; keep one")
    return [Record(record.line, _fields(item)) for item in lists.popitem()[1]]


def _fields(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else "this is not an object"


def _records(blocks: Iterator[str]) -> Iterator[Record]:
    opening, blocks = first_line(without_lines(_COMMENT, blocks))
    if _OPENS_DOCUMENT.fullmatch(opening):
        return _document(blocks)
    numbered = enumerate(lines_of(blocks), 1)
    return (Record(number, _line(text)) for number, text in numbered if not is_blank(text))


def _line(text: str) -> dict[str, Any] | str:
    if len(text) > limits.ROW_CHARACTERS:
        return TOO_LONG
    text = text.rstrip()
    try:
        value = parse_json(text)
    except ValueError as error:
        whole = text.lstrip().startswith("{") and text.endswith("}")
        return str(error) if whole else f"{error}; {_JSON_LINES}"
    return value if isinstance(value, dict) else f"this is not an object; {_JSON_LINES}"


def _document(blocks: Iterator[str]) -> Iterator[Record]:
    """Take one value at a time, so that each has its line and a fault spares those before it."""
    cursor, in_list = Cursor(blocks), False
    while mark := cursor.next_mark():
        if mark == ("]" if in_list else "["):
            in_list = not in_list
            cursor.step()
            continue
        line, column = cursor.position()
        try:
            text = cursor.take_value()
            yield Record(line, _element(text, line, column, in_list))
        except ValueError as error:
            yield Record(line, fatal(error))
            return
    if in_list:
        yield Record(cursor.position()[0] - 1, "the list is never closed: the file is cut off")


def _element(text: str | None, line: int, column: int, in_list: bool) -> dict[str, Any] | str:
    """Raise ValueError for bad syntax, after which the end of the value is in doubt."""
    advice = "" if in_list else _WRAPPER
    try:
        return TOO_LONG + advice if text is None else _fields(parse_json(text, (line, column)))
    except JsonSizeError as error:
        return f"{error}{advice}"
