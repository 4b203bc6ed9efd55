"""Reads JSON without rounding its numbers, which orjson would do: whole, or as a stream of records.

ijson could stream a list too, but it stops at the NaN that Python writes, and gives no lines.
"""

import io
import json
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from itertools import accumulate, chain, dropwhile, islice
from pathlib import Path
from typing import Any

from core.common import limits
from core.common.canonical import brief
from core.common.errors import InputError
from core.files.columns import TOO_LONG, Layout, Record, last_record, listed
from core.files.text import BLOCK, UTF_8, Encoding, FormatError, display_name, lines_of, read_text

_NOT_BRACKETS = re.compile(r"[^\[\]{}]+")
_LEVELS = {"[": 1, "{": 1, "]": -1, "}": -1}
_BETWEEN = re.compile(r"[^\s,]|\Z")  # what ends the gap between two values
_COMMENT = re.compile(r"\s*(//|#).*\n")
_OPENS_DOCUMENT = re.compile(
    r"""
    \s* ( \[ \s* (\{.* | \]\s*)?    # a list of objects
        | \{ \s* )                  # an object that spreads over several lines
    """,
    re.VERBOSE | re.DOTALL,
)
_LONGEST_TOKEN = 16  # characters: a fault this near the end of a buffer may be only its end
_WRAPPED_SAMPLE = 1_000  # items of a wrapper's list, in which a row must show
_JSON_LINES = 'write one JSON object a line, such as {"id": "a", "problem": "..."}'
_WRAPPER = "; a wrapper counts as one row, so save its list alone"
_CAUSES: dict[type, str] = {
    InvalidOperation: "a number's exponent is too large: it may have 18 digits",
    RecursionError: f"the JSON is nested too deeply: more than {limits.NESTING} levels",
}


def parse_json(text: str, *, values: int | None = None) -> Any:
    """Return a value whose numbers are `int` or `Decimal`, or raise ValueError with the cause.

    `values` is the most that the text may hold, in place of the usual limit.

    >>> parse_json("[1, 0.1]")
    [1, Decimal('0.1')]
    """
    check_size(text, values)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise ValueError(_invalid(error, f"{line}column {error.colno}")) from None
    except InvalidOperation:
        raise ValueError(_CAUSES[InvalidOperation]) from None


def read_json(path: Path, encoding: Encoding = UTF_8, *, values: int | None = None) -> Any:
    """Return what `parse_json` makes of a file, or raise `InputError`."""
    try:
        return parse_json(read_text(path, encoding), values=values)
    except ValueError as error:
        raise InputError(f"{display_name(path)}: {error}") from None


def check_size(text: str, values: int | None = None) -> None:
    """Raise ValueError for JSON that is too large, or so deep that it could overflow a stack."""
    values = values or limits.JSON_VALUES
    if len(text) <= values and text.count("[") + text.count("{") <= limits.NESTING:
        return
    most_quotes = 4 * values  # round a name and its value
    pieces = text.replace("\\\\", "").replace('\\"', "").split('"', most_quotes + 1)
    bare = "".join(pieces[::2])  # what lies outside the strings
    opened = bare.count("[") + bare.count("{")
    if len(pieces) > most_quotes + 1 or opened + bare.count(",") > values:
        raise ValueError(f"the JSON has more than {values:,} values")
    brackets = _NOT_BRACKETS.sub("", bare, 2 * opened + 1)[: 2 * opened]
    if max(accumulate(_LEVELS[mark] for mark in brackets), default=0) > limits.NESTING:
        raise ValueError(_CAUSES[RecursionError])


def json_records(blocks: Iterator[str], layout: Layout) -> Iterator[Record]:
    """Stream JSON Lines, a list of objects, a run of indented objects, or a wrapper's list."""
    blocks = _without_comments(blocks)
    for skipped, first in dropwhile(lambda entry: entry[1].isspace(), enumerate(blocks)):
        read = _document if _OPENS_DOCUMENT.fullmatch(first) else _json_lines
        records = read(chain([first], blocks), skipped + 1)
        for record in islice(records, 1):
            yield from _unwrapped(record, layout)
        yield from records
        return


def _without_comments(blocks: Iterator[str]) -> Iterator[str]:
    begins_line = True
    for block in blocks:
        yield "\n" if begins_line and _COMMENT.match(block) else block
        begins_line = block.endswith("\n")


def _unwrapped(record: Record, layout: Layout) -> list[Record]:
    """Open a wrapper such as {"name": "Bank", "problems": [...]}."""
    if isinstance(record.content, str) or len(record.content) > limits.COLUMNS:
        return [record]
    lists = {
        name: value
        for name, value in record.content.items()
        if isinstance(value, list)
        and any(isinstance(i, dict) and layout.recognised(i) for i in value[:_WRAPPED_SAMPLE])
    }
    own = [name for name in record.content if name not in lists and name != "id"]
    has_path = any(path.partition(".")[0] in lists for path in layout.columns.values())
    if not lists or has_path or layout.recognised(own):
        return [record]
    if len(lists) > 1:
        raise FormatError(f"the lists {listed(lists)} each hold rows; keep one")
    return [Record(record.line, _fields(item)) for item in lists.popitem()[1]]


def _fields(value: Any, advice: str = "") -> dict[str, Any] | str:
    return value if isinstance(value, dict) else f"this is not an object{advice}"


def _json_lines(blocks: Iterator[str], first_line: int) -> Iterator[Record]:
    for line, text in enumerate(lines_of(blocks), first_line):
        if len(text) > limits.ROW_CHARACTERS:
            yield Record(line, TOO_LONG)
        elif text := text.rstrip():
            try:
                content = _fields(parse_json(text), f"; {_JSON_LINES}")
            except ValueError as error:
                is_whole = text.lstrip().startswith("{") and text.endswith("}")
                content = str(error) if is_whole else f"{error}; {_JSON_LINES}"
            yield Record(line, content)


def _document(blocks: Iterator[str], line: int) -> Iterator[Record]:
    """Decode one value at a time, so that each has its line and a fault spares those before it."""
    text, at, column = "", 0, 0  # `line` is that of text[at], and `column` is that of text[0]
    in_list, is_all_read = False, False
    while True:
        start = gap.start() if (gap := _BETWEEN.search(text, at)) else at
        line, at = line + text.count("\n", at, start), start
        if text.startswith("]" if in_list else "[", at):
            in_list, at = not in_list, at + 1
            continue
        if is_all_read and at == len(text):
            break
        advice = "" if in_list else _WRAPPER
        try:
            value, end = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            is_cut = error.pos > len(text) - _LONGEST_TOKEN or "Unterminated" in error.msg
            if is_all_read or not is_cut:
                row = line + text.count("\n", at, error.pos)
                place = f"line {row}, column {error.colno + (column if error.lineno == 1 else 0)}"
                yield last_record(line, _invalid(error, place))
                return
            if len(text) - at > 2 * limits.ROW_CHARACTERS:
                yield last_record(line, TOO_LONG + advice)
                return
            more = _take(blocks, max(len(text) - at, BLOCK))  # doubling keeps the retries linear
            line_start = text.rfind("\n", 0, at) + 1
            column = at - line_start + (0 if line_start else column)
            text, at, is_all_read = text[at:] + more, 0, not more
            continue
        except (ValueError, RecursionError, InvalidOperation) as error:
            yield last_record(line, _CAUSES.get(type(error), error))
            return
        yield Record(line, _element(value, text[at:end], advice))
        line, at = line + text.count("\n", at, end), end
    if in_list:
        yield Record(line - 1, "the list is never closed: the file is cut off")


def _take(blocks: Iterator[str], size: int) -> str:
    """Join blocks until there are at least `size` characters, or no more."""
    taken = io.StringIO()
    for block in blocks:
        if (size := size - taken.write(block)) <= 0:
            break
    return taken.getvalue()


def _element(value: Any, text: str, advice: str) -> dict[str, Any] | str:
    try:
        check_size(text)
    except ValueError as error:
        return f"{error}{advice}"
    return TOO_LONG + advice if len(text) > limits.ROW_CHARACTERS else _fields(value)


def _invalid(error: json.JSONDecodeError, place: str) -> str:
    return f"not valid JSON: {error.msg.removesuffix(' at')} at {place}"


def _integer(digits: str) -> int | Decimal:
    # Converting to an int is quadratic, and Python refuses it past 4,300 digits.
    return int(digits) if len(digits) <= limits.LITERAL_DIGITS else Decimal(digits)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for name, value in pairs:
            if found[name] is not value and found[name] != value:
                raise ValueError(f"the field {brief(name)} has two values")
    return found


_DECODER = json.JSONDecoder(
    parse_int=_integer,
    parse_float=Decimal,
    parse_constant=Decimal,
    object_pairs_hook=_object,
    strict=False,  # a raw tab inside a string has only one meaning
)
