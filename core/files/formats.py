"""Tells a file's format from its content, with its name as a hint, and reads its records."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from core.files.archives import gunzipped, seekable
from core.files.columns import Layout
from core.files.delimited import SEPARATORS, find_separator, split_rows
from core.files.json_records import json_records
from core.files.lines import first_line, first_lines, lines_of, without_lines
from core.files.parquet import parquet_records
from core.files.plain_text import text_records
from core.files.records import FormatError, Record
from core.files.tables import no_header, table_records
from core.files.text import decoded_blocks, opened
from core.files.workbook import workbook_records
from core.files.xml_records import xml_records

_SAMPLE = 200  # lines in which a header, or the layout of plain text, must show
_JSON = re.compile(r"\s*(\{|\[\s*([\[\]{\"]|$))")
_FENCE = r"[^\S\n]*```[a-z]*[^\S\n]*"
_XML = re.compile(r"\s*<[?!A-Za-z]")
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    b"%PDF": "a PDF; save its problems as text or CSV",
    b"{\\rtf": "rich text; save it as plain text",
}


def read_records(path: Path, layout: Layout) -> Iterator[Record]:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    with opened(path) as stream:
        yield from _records(stream, suffix, layout)


def _records(stream: io.BufferedReader, suffix: str, layout: Layout) -> Iterator[Record]:
    if stream.peek().startswith(b"\x1f\x8b"):
        stream = gunzipped(stream)
    start = stream.peek()
    if start.startswith(b"PK\x03\x04"):
        return workbook_records(seekable(stream), layout)
    if layout.sheet is not None:
        raise FormatError("--sheet is for an xlsx workbook, and this is not one")
    if start.startswith(b"PAR1"):
        return parquet_records(seekable(stream))
    for mark, what in _NOT_READ.items():
        if start.startswith(mark):
            raise FormatError(f"this is {what}")
    return _text_records(decoded_blocks(stream, layout.encoding), suffix, layout)


def _text_records(blocks: Iterator[str], suffix: str, layout: Layout) -> Iterator[Record]:
    # JSON Lines is known by its first line, so that a pipe gets each answer at once.
    first, blocks = first_line(blocks)
    if re.fullmatch(_FENCE, first):  # pasted from a chat
        first, blocks = first_line(without_lines(_FENCE, blocks))
    if not first:
        return iter(())
    if first.count("\0") > 1:  # a stray one spoils only its row
        cause = f"this is not {layout.encoding.name} text, xlsx or Parquet"
        raise FormatError(f"{cause}; {layout.encoding.advice}")
    if _JSON.match(first):
        return json_records(blocks, layout)
    if _XML.match(first):
        return xml_records(blocks, layout)
    start, blocks = first_lines(blocks, _SAMPLE)
    if found := find_separator(start, layout):
        separator, header = found
        rows = split_rows(lines_of(blocks), separator)
        return table_records(rows, header, layout, separator)
    if suffix in (".json", ".jsonl", ".ndjson") or any(t.startswith('{"') for t in start):
        return json_records(blocks, layout)
    cells = max((_first_row(start, separator) for separator in SEPARATORS), key=len)
    is_table = suffix in (".csv", ".tsv") and len(cells) > 1
    if is_table or layout.columns or layout.needs not in ((), ("problem",)):
        raise no_header(cells, layout)
    return text_records(lines_of(blocks), start)


def _first_row(lines: list[str], separator: str) -> list[str]:
    return next((row.texts for row in split_rows(lines, separator) if not row.is_empty), [])
