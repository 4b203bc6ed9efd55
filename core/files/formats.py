"""Tells a file's format from its content, with its name as a hint, and reads its records."""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import IO

from core.common import limits
from core.common.errors import InputError, missing_extra
from core.files.columns import TEST_SPLIT, TOO_LONG, Layout, Record, listed
from core.files.exact_json import json_records
from core.files.tables import SEPARATORS, find_separator, no_header, split_rows, table_records
from core.files.text import FormatError, Gunzipped, decoded_blocks, lines_of, opened
from core.files.xml_records import xml_records

_SAMPLE_LINES = 200  # in which a header, or the layout of plain text, must show
_SAMPLE_CHARACTERS = 2**20  # after which only the start of each line is looked at
_JSON = re.compile(r"\s*(\{|\[\s*([\[\]{\"]|$))")  # but not "[5 marks] Ann has"
_XML = re.compile(r"\s*<[?!A-Za-z]")
_FENCE = re.compile(r"\s*```[a-z]*\s*\n")  # round a file that was pasted from a chat
_LIST_MARK = re.compile(r"^(?:\(?[0-9]{1,6}[.)]|[-*•])\s+(?=[A-Z])")  # "1. " or "- "
_SHARD = re.compile(r"-[0-9]{5}(?:-of-([0-9]{5}))?(?:-.*)?$")  # in test-00000-of-00002
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as xlsx or CSV",
    b"%PDF": "a PDF; save its problems as text or CSV",
    b"{\\rtf": "rich text; save it as plain text",
}


def read_records(path: Path, layout: Layout) -> Iterator[Record]:
    """Stream the records of a file in any format, or of a folder of Parquet splits."""
    if files := parquet_files(path):
        records = (r for file in _split(path, files, layout.split) for r in _read(file, layout))
        return (record._replace(line=place) for place, record in enumerate(records, 1))
    return _read(path, layout)


def parquet_files(folder: Path) -> list[Path]:
    """Return the Parquet files at any depth in a folder, in order, leaving out hidden ones."""
    try:
        found = [
            file.relative_to(folder) for file in folder.rglob("*.parquet") if not file.is_dir()
        ]
    except OSError:  # opening the path will report it
        return []
    return [folder / file for file in sorted(found) if all(p[0] != "." for p in file.parts)]


def _split(folder: Path, files: Sequence[Path], wanted: str) -> list[Path]:
    """Choose one split's files. Hugging Face has test-00000-of-00002 or test/0000 as names."""
    splits: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        splits[file.parent.name if file.stem.isdigit() else _SHARD.sub("", file.stem)].append(file)
    name = min(splits) if len(splits) == 1 and wanted == TEST_SPLIT else wanted
    if name not in splits:
        fix = "give one's file, or a folder with only its files"
        raise InputError(f"{folder} has no split {wanted!r}, only {listed(splits)}; {fix}")
    chosen = splits[name]
    if len(subsets := sorted({str(file.parent) for file in chosen})) > 1:
        raise InputError(f"{folder} has several subsets; give one of {', '.join(subsets)}")
    shard = _SHARD.search(chosen[0].stem)
    if shard and shard[1] and int(shard[1]) != len(chosen):
        counts = f"should have {int(shard[1])} files, but has {len(chosen)}"
        raise InputError(f"{folder}: the split {name!r} {counts}")
    if len(splits) > 1:
        logging.getLogger(__name__).warning(f"{folder}: reading {name!r}, of {listed(splits)}")
    return chosen


def _read(path: Path, layout: Layout) -> Iterator[Record]:
    """Read one file. openpyxl and pyarrow are slow to import, so they are loaded on demand."""
    with opened(path) as stream:
        if stream.peek().startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(Gunzipped(stream))
        start = stream.peek()
        for mark, what in _NOT_READ.items():
            if start.startswith(mark):
                raise FormatError(f"this is {what}")
        if start.startswith(b"PK\x03\x04"):
            from core.files.workbook import workbook_records

            yield from workbook_records(_seekable(stream), layout)
        elif layout.sheet is not None:
            raise FormatError("--sheet is for an xlsx workbook, and this is not one")
        elif start.startswith(b"PAR1"):
            try:
                from core.files.parquet import parquet_records
            except ImportError:
                raise missing_extra("parquet", "reading Parquet") from None
            yield from parquet_records(_seekable(stream))
        else:
            suffix = Path(path.name.lower().removesuffix(".gz")).suffix
            yield from _text_records(decoded_blocks(stream, layout.encoding), suffix, layout)


def _seekable(stream: io.BufferedReader) -> IO[bytes]:
    """Hold a pipe's content in memory, since xlsx and Parquet keep their index at the end."""
    if stream.seekable():
        return stream
    if len(content := stream.read(limits.ARCHIVE_BYTES + 1)) > limits.ARCHIVE_BYTES:
        most = f"{limits.ARCHIVE_BYTES:,} bytes"
        raise FormatError(f"piped or gzipped, this may have {most}; give it as a plain file")
    return io.BytesIO(content)


def _text_records(blocks: Iterator[str], suffix: str, layout: Layout) -> Iterator[Record]:
    # JSON Lines is known by its first line, so that a pipe gets each answer at once.
    first, blocks = _peek(blocks)
    if _FENCE.fullmatch(first):
        first, blocks = _peek("\n" if _FENCE.fullmatch(block) else block for block in blocks)
    if first.count("\0") > 1:  # a stray one spoils only its row
        cause = f"this is not {layout.encoding.name} text, xlsx or Parquet"
        raise FormatError(f"{cause}; {layout.encoding.advice}")
    if not first or _JSON.match(first):
        return json_records(blocks, layout)
    if _XML.match(first):
        return xml_records(blocks, layout)
    start, lines = _sample(lines_of(blocks))
    if found := find_separator(start, layout):
        separator, header = found
        return table_records(split_rows(lines, separator), header, layout, separator)
    if suffix in (".json", ".jsonl", ".ndjson") or any(t.startswith('{"') for t in start):
        return json_records((f"{line}\n" for line in lines), layout)
    cells = max((_first_row(start, separator) for separator in SEPARATORS), key=len)
    is_table = suffix in (".csv", ".tsv") and len(cells) > 1
    if is_table or layout.columns or layout.needs not in ((), ("problem",)):
        raise no_header(cells, layout)
    return _plain_records(lines, _has_paragraphs(start))


def _peek(blocks: Iterator[str]) -> tuple[str, Iterator[str]]:
    """Return the first block that is not blank, and the blocks to read afresh."""
    blank = 0
    for block in blocks:
        if not block.isspace():
            return block, chain("\n" * blank, [block], blocks)
        blank += block.endswith("\n")
    return "", blocks


def _sample(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """Return the starts of the first lines, and the lines to read afresh."""
    ahead, starts, filled, size = [], [], 0, 0
    for line in lines:
        ahead.append(line)
        starts.append(line[: max(_SAMPLE_CHARACTERS - size, 1_000)])
        filled, size = filled + bool(filled or line), size + len(line)
        if filled == _SAMPLE_LINES or size > 2 * limits.ROW_CHARACTERS:
            break
    return starts, chain(ahead, lines)


def _first_row(lines: list[str], separator: str) -> list[str]:
    return next((row.texts for row in split_rows(lines, separator) if not row.is_empty), [])


def _has_paragraphs(lines: Sequence[str]) -> bool:
    """Say whether blank lines part the problems, which they do unless some run asks twice."""
    runs = [list(run) for filled, run in groupby(lines, lambda t: bool(t.strip())) if filled]
    return len(runs) > 1 and all(sum("?" in line for line in run) <= 1 for run in runs)


def _plain_records(lines: Iterable[str], in_paragraphs: bool) -> Iterator[Record]:
    """Yield a problem for each paragraph, or for each line with those that it wraps onto."""
    problem, first, size, last = io.StringIO(), 0, 0, ""
    for number, written in enumerate(chain(lines, [""]), 1):
        is_whole = len(written) <= limits.ROW_CHARACTERS
        line = written.strip() if is_whole else written
        is_wrapped = line[:1].islower() and re.match(r"[\w,]", last[-1:])
        if size and not (line and (in_paragraphs or is_wrapped)):
            text = _LIST_MARK.sub("", problem.getvalue()[1:])
            yield Record(first, TOO_LONG if size > limits.ROW_CHARACTERS + 1 else {"problem": text})
            problem, size = io.StringIO(), 0
        if line:
            first, size = first if size else number, size + len(line) + 1
            if size <= limits.ROW_CHARACTERS + 1:
                problem.write(f" {line}")
        last = line if is_whole else ""
