"""Fuzzes the file reader. An input is a file's content, after one byte that says how to use it."""

import csv
import gzip
import io
import json
import re
import tempfile
import zipfile
from decimal import Decimal
from functools import cache
from pathlib import Path

import harness
import openpyxl
import pyarrow
import pyarrow.parquet

with harness.instrumented():
    from core.common.canonical import json_line
    from core.common.errors import InputError
    from core.files import exact_json
    from core.files import text as decoding
    from core.files.rows import BadRow, Layout, Row, read_rows

_FILE = Path(tempfile.mkdtemp(prefix="core-fuzz-input-")) / "rows"
_LAYOUTS = (Layout(("problem",)), Layout(("problem", "answer")))
_UNDONE = re.compile("[\r\x1a\ufeff\0]|_x000[dD]_")  # what the reader tidies away
_SHEET = "xl/worksheets/sheet1.xml"
_USES = (_AS_IT_IS, _AS_A_BANK, _AS_A_SHEET, _AS_CELLS) = range(4)
_TABLE = [["ID", "Question", "Answer"], ["a", "Zoë has 5, or so. How many?", 3.5], [2, "x", "=1"]]


def check(data: bytes) -> None:
    use, content = data[0] % len(_USES) if data else 0, data[1:]
    if use == _AS_CELLS:
        check_round_trip(content.decode("utf-8", "replace").split("|"))
    elif use == _AS_A_SHEET:  # a change to a packed workbook would only break its checksum
        read(workbook(content), _LAYOUTS[1])
    else:
        check_content(content, _LAYOUTS[use])


def read(content: bytes, layout: Layout) -> list[object] | str:
    """Only `InputError` may be raised, and it must not be a fault of ours in disguise."""
    _FILE.write_bytes(content)
    try:
        rows = list(read_rows(_FILE, _fields, layout))
    except InputError as error:
        _check_origin(error)
        return str(error)
    lines = [row.line if isinstance(row, BadRow) else row[0] for row in rows]
    assert lines == sorted(lines) and all(line > 0 for line in lines), lines
    json_line([row.to_json() if isinstance(row, BadRow) else row for row in rows])
    return rows


def _fields(row: Row) -> tuple[object, ...]:
    return row.line, row.id, row.text("problem"), *map(str, map(row.key, row.layout.needs[1:]))


def _check_origin(error: BaseException) -> None:
    while error.__context__:
        error = error.__context__
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    is_ours = trace and trace.tb_frame.f_globals["__name__"].startswith("core.")
    assert not (is_ours and isinstance(error, TypeError | LookupError | AttributeError)), error


def check_content(content: bytes, layout: Layout) -> None:
    """Where the blocks are cut changes nothing, once every line is shorter than a block."""
    rows, usual = read(content, layout), decoding.BLOCK
    if content.isascii() and b"\0" not in content:
        decoding.BLOCK = max(map(len, content.split(b"\n"))) + 1
        try:
            assert read(content, layout) == rows
        finally:
            decoding.BLOCK = usual


def check_round_trip(cells: list[str]) -> None:
    """What the standard library writes is read back, even in blocks of a few characters."""
    texts = [text for cell in cells if (text := cell.strip()) and not _UNDONE.search(text)]
    rows = [{"id": f"r{n}", "problem": text, "answer": n} for n, text in enumerate(texts)]
    table = io.StringIO()
    writer = csv.DictWriter(table, ["id", "problem", "answer"])
    writer.writeheader()
    writer.writerows(rows)
    forms = (
        "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows),
        json.dumps(rows, ensure_ascii=False),
        json.dumps(rows, indent=1),
        table.getvalue(),
    )
    usual, decoding.BLOCK = decoding.BLOCK, 4 + len(texts)
    exact_json.BLOCK = decoding.BLOCK
    try:
        for form in forms:
            found = read(form.encode(), _LAYOUTS[1])
            expected = [(row["id"], row["problem"], str(row["answer"])) for row in rows]
            assert [isinstance(row, tuple) and row[1:] for row in found] == expected, (form, found)
    finally:
        exact_json.BLOCK = decoding.BLOCK = usual


def workbook(sheet: bytes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in (_workbook_parts() | {_SHEET: sheet}).items():
            archive.writestr(name, part)
    return packed.getvalue()


@cache
def _workbook_parts() -> dict[str, bytes]:
    book, packed = openpyxl.Workbook(), io.BytesIO()
    for row in _TABLE:
        book.active.append(row)
    book.save(packed)
    with zipfile.ZipFile(packed) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "theme" not in name}


def examples() -> list[bytes]:
    parquet = io.BytesIO()
    columns = {"problem": ["x", None], "answer": [0.5, 2], "id": [Decimal(1), 2], "t": [[1], []]}
    pyarrow.parquet.write_table(pyarrow.table(columns), parquet, store_schema=False)
    table = 'Week 2\nid;Question;Key\na;"Zoë has ""5"";\nor so. How many?";3,5\nb;x;1.200\n'
    files = [
        b'{"id": 1, "problem": "a\\u00e9", "answer": 1e3}\n// n\n{"Input": "b", "key": "#### 2"}',
        b'[\n {"body": "a", "question": "b", "answer": "9 (apples)"},\n 5, "c"\n]',
        b'```json\n{\n"data": [{"problem": "a", "answer": NaN}]}\n```',
        b'<?xml version="1.0"?>\n<S><P ID="a"><Question>a <b>5</b></Question><Answer/></P></S>',
        b"1. Ann has 5,\nor so. How many?\n\n2) Bo has 2.\nHow many?\n",
        b"problem\tanswer\ra\t1,250\r",
        *(table.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        gzip.compress(table.encode()),
        parquet.getvalue(),
        workbook(_workbook_parts()[_SHEET]),
    ]
    return [
        *(bytes([use]) + file for file in files for use in (_AS_IT_IS, _AS_A_BANK)),
        bytes([_AS_A_SHEET]) + _workbook_parts()[_SHEET],
        bytes([_AS_CELLS]) + 'a "b"\n[c], {d}|\\|Zoë €5'.encode(),
    ]


WORDS = (
    "problem",
    "answer",
    "id",
    "1e999999999",
    "\\ud800",
    "[" * 101,
    "9" * 99,
    "<![CDATA[",
    "]]>",
)

if __name__ == "__main__":
    harness.run(check, examples(), words=WORDS, longest=6_000)
