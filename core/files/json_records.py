"""Splits JSON Lines, a JSON list, or a run of indented objects into records."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import Any

from core.files.columns import Layout
from core.files.exact_json import parse_json, parse_json_at
from core.files.records import FormatError, Record

_JSON_LINES = 'write one JSON object a line, such as {"id": "a", "problem": "..."}'

# The first line of a list of objects, or of an object that spreads over several lines.
_OPENS_DOCUMENT = re.compile(r"\s*(\[\s*(\{.*|\]\s*)?|\{\s*)", re.DOTALL)
_BETWEEN = re.compile(r"[\s,]*")


def json_records(lines: Iterable[str], layout: Layout) -> Iterator[Record]:
    records = _records("" if line.lstrip().startswith(("//", "#")) else line for line in lines)
    for first in islice(records, 1):
        yield from _unwrapped(first, layout)
    yield from records


def _unwrapped(record: Record, layout: Layout) -> list[Record]:
    """Open a wrapper such as {"name": "Bank", "problems": [...]}."""
    if isinstance(record.content, str):
        return [record]
    lists = {
        name: value
        for name, value in record.content.items()
        if isinstance(value, list)
        and any(isinstance(item, dict) and layout.recognised(list(item)) for item in value)
    }
    own = [name for name in record.content if name not in lists and name != "id"]
    if not lists or layout.recognised(own):
        return [record]
    if len(lists) > 1:
        raise FormatError(f"the lists {', '.join(map(repr, lists))} each hold rows; keep one")
    return [Record(record.line, _fields(item)) for item in lists.popitem()[1]]


def _fields(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else "this is not an object"


def _records(lines: Iterable[str]) -> Iterator[Record]:
    """JSON Lines is streamed. The other forms are read whole."""
    numbered = dropwhile(lambda entry: not entry[1].strip(), enumerate(lines, 1))
    if (first := next(numbered, None)) is None:
        return
    start, opening = first
    numbered_lines = chain([first], numbered)
    if _OPENS_DOCUMENT.fullmatch(opening):
        yield from _document("\n" * (start - 1) + "\n".join(text for _, text in numbered_lines))
    else:
        yield from (Record(n, _line(text)) for n, text in numbered_lines if text.strip())


def _line(text: str) -> dict[str, Any] | str:
    text = text.rstrip()
    try:
        value = parse_json(text)
    except ValueError as error:
        whole = text.lstrip().startswith("{") and text.endswith("}")
        return str(error) if whole else f"{error}; {_JSON_LINES}"
    return value if isinstance(value, dict) else f"this is not an object; {_JSON_LINES}"


def _document(text: str) -> Iterator[Record]:
    """Take one value at a time, so that each has its line and a fault spares those before it."""
    line, counted, in_list = 1, 0, False
    at = _next_value(text, 0)
    while at < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if text[at] == ("]" if in_list else "["):
            in_list, end = not in_list, at + 1
        else:
            try:
                value, end = parse_json_at(text, at)
            except ValueError as error:
                yield Record(line, f"{error}; nothing after it can be read")
                return
            yield Record(line, _fields(value))
        at = _next_value(text, end)
    if in_list:
        yield Record(text.count("\n") + 1, "the list is never closed: the file is cut off")


def _next_value(text: str, start: int) -> int:
    gap = _BETWEEN.match(text, start)
    return gap.end() if gap else start
