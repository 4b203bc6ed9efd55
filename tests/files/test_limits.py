"""Past a limit there is a message that names it. Most limits are lowered, to keep this quick."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from core.common import limits
from core.common.errors import InputError
from core.files import exact_json, tables
from core.files import text as decoding
from core.files.rows import BadRow, Layout, read_rows
from core.files.text import read_text

GOOD = '{"problem": "Ok"}'


@pytest.fixture
def lower(monkeypatch):
    def lower(block=None, **values):
        monkeypatch.setattr(decoding, "BLOCK", block or decoding.BLOCK)
        monkeypatch.setattr(exact_json, "BLOCK", decoding.BLOCK)
        for name, value in values.items():
            monkeypatch.setattr(limits, name, value)

    return lower


@pytest.fixture
def read(tmp_path):
    """Give each row's problem, or a bad row's line and message."""

    def read(content):
        (tmp_path / "rows").write_bytes(content if isinstance(content, bytes) else content.encode())
        rows = read_rows(tmp_path / "rows", lambda row: row.text("problem"), Layout(("problem",)))
        return [f"{row.line}: {row.message}" if isinstance(row, BadRow) else row for row in rows]

    return read


def workbook(*problems, extra=""):
    """`extra` is XML that follows the rows."""
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for text in ("problem", *problems):
        book.active.append([text])
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetD", f"{extra}</sheetD".encode()))
    return changed.getvalue()


def parquet(*problems):
    saved = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"problem": problems}), saved, compression="zstd")
    return saved.getvalue()


FORMS = {
    "json lines": (1, lambda text: f'{{"problem": "{text}"}}\n{GOOD}'),
    "json": (2, lambda text: f'[\n{{"problem": "{text}"}}, {GOOD}]'),
    "csv": (2, lambda text: f'id,problem\n1,"{text}"\n2,Ok'),
    "tsv": (2, lambda text: f"id\tproblem\n1\t{text}\n2\tOk"),
    "text": (1, lambda text: f"{text}\nOk"),
    "xml": (2, lambda text: f"<s>\n<p><problem>{text}</problem></p><p problem='Ok'/></s>"),
    "gzip": (1, lambda text: gzip.compress(f'{{"problem": "{text}"}}\n{GOOD}'.encode())),
    "xlsx": (2, lambda text: workbook(text, "Ok")),
    "parquet": (1, lambda text: parquet(text, "Ok")),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_oversized_row_has_its_line_and_hides_no_other(read, lower, form):
    line, save = FORMS[form]
    lower(block=64, ROW_CHARACTERS=1_000)
    assert read(save("é" * 980)) == ["é" * 980, "Ok"]
    bad, good = read(save("é" * 1_500))
    assert bad.startswith(f"{line}: the row has more than")
    assert good == "Ok"


def test_a_row_holds_the_longest_response_with_every_character_escaped(read):
    response = "€" * limits.RESPONSE_CHARACTERS
    assert read(json.dumps({"problem": response})) == [response]


@pytest.mark.parametrize("block", range(4, 12))
def test_a_list_reads_alike_wherever_its_blocks_end(read, lower, block):
    problems = ['a "b" \\', "]}, {[\\\\", "Zoë’s 😀" * 5, "x" * 40 + '\\"' * 9]
    lower(block=block)
    assert read(json.dumps([{"problem": p} for p in problems], ensure_ascii=False)) == problems


def test_a_fault_in_a_list_has_its_place_in_the_file(read):
    assert "at line 2, column 32" in read(f'[\n{GOOD}, {{"problem": ?}}]')[1]


BAD_ROWS = {
    "500,000 values": '{"a": [' + "0," * 500_000 + f"0]}}\n{GOOD}",
    "100 levels": '[{"a": ' + "[" * 200 + "]" * 200 + f"}}, {GOOD}]",
    "5,000 columns": "id,problem\n" + "a," * 5_001 + "\n2,Ok",
    "more than 5,000 columns": json.dumps(dict.fromkeys(range(5_001))) + f"\n{GOOD}",
}


@pytest.mark.parametrize("limit", BAD_ROWS)
def test_a_row_that_is_too_deep_or_too_wide(read, limit):
    bad, good = read(BAD_ROWS[limit])
    assert (limit in bad, good) == (True, "Ok")


def test_brackets_in_a_string_are_not_nesting(read):
    problem = '\\"' + "{[" * 200
    assert read(json.dumps({"a": "\\", "problem": problem})) == [problem]


def test_a_paragraph_that_is_too_long(read, lower):
    lower(ROW_CHARACTERS=20)
    bad, good = read("A\n" * 11 + "\nOk")
    assert (bad.startswith("1: the row has more than"), good) == (True, "Ok")


def test_an_unclosed_quote_is_given_up_at_the_limit(read, lower):
    lower(ROW_LINES=10)
    bad, *rest = read('id,problem\n1,"x\n' + "2,Ok\n" * 30 + '3,Ok"\n')
    assert (bad.startswith("2: a quote opens"), rest) == (True, [*["Ok"] * 30, 'Ok"'])


def test_lines_that_each_open_a_quote_are_not_read_again_and_again(read, monkeypatch):
    """Each line closes the quote of the last and opens its own, so no row ever ends."""
    fed, reader = [], tables._reader
    monkeypatch.setattr(
        tables,
        "_reader",
        lambda lines, *a, **k: reader((fed.append(t) or t for t in lines), *a, **k),
    )
    assert len(read("id,problem\n" + 'a","b\n' * 1_000)) == 1_000
    assert len(fed) < 10_000


@pytest.mark.parametrize("length", [1, 300])
def test_a_table_inside_a_cell_is_not_the_header(read, length):
    problem = "See:\n| id | question | answer |" + "\n| 1 | x | 2 |" * length
    assert read("\n" * length + f'id,problem\n1,"{problem}"\n') == [problem]


def test_a_first_row_that_looks_like_a_header_is_a_row(read):
    problem = "Fill in;id;question;key;more"
    assert read(f'id,problem\n1,"{problem}"\n') == [problem]


def test_joined_and_padded_gzip_files(read):
    packed = gzip.compress(f"{GOOD}\n".encode())
    assert read(packed + packed + bytes(9)) == ["Ok", "Ok"]


@pytest.mark.parametrize(
    ("limit", "save"),
    [
        ("400 times", lambda: gzip.compress(GOOD.encode() + b"\n" * 10**6)),
        ("400 times", lambda: workbook(extra="<row/>" * 200_000)),
        ("400 times", lambda: parquet("a" * 2 * 10**6)),
        ("1,048,576 rows", lambda: workbook(extra='<row r="2000000000"/>')),
        ("line 2: a row has more than", lambda: f"{GOOD}\n" + "a" * 400_000),
        ("as a plain file", lambda: gzip.compress(b"PAR1" + bytes(range(256)) * 6_000)),
    ],
)
def test_a_file_that_is_given_up(read, lower, limit, save):
    lower(FREELY_UNPACKED_BYTES=1_900_000, ARCHIVE_BYTES=1_500_000, SKIPPED_CHARACTERS=300_000)
    with pytest.raises(InputError, match=limit):
        read(save())


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("100 levels", "<a>" * 200),
        ("1,000 tags", "<s>" + "<a/>" * 600),
        ("the row has", '[{"a": "' + "a" * 9_000),
    ],
    ids=["deep", "many", "endless"],
)
def test_a_row_that_cannot_be_read_past(read, lower, limit, content):
    lower(XML_TAGS=1_000, ROW_CHARACTERS=3_000, SKIPPED_CHARACTERS=5_000)
    (bad,) = read(content)
    assert limit in bad and bad.endswith("nothing after it can be read")


def test_a_file_that_is_read_whole(tmp_path, lower):
    lower(DOCUMENT_CHARACTERS=1_000)
    (tmp_path / "text").write_text("a" * 1_000)
    assert read_text(tmp_path / "text") == "a" * 1_000
    (tmp_path / "text").write_text("a" * 1_001)
    with pytest.raises(InputError, match="more than 1,000 characters"):
        read_text(tmp_path / "text")


SMALL_STACK = """
import threading
from core.chainmath.answers import read_sheet
from core.files.exact_json import parse_json

def work():
    print(read_sheet('{"answer": {"a": ' + "[" * 50_000 + "}}").entries)
    try:
        parse_json("[" * 50_000)
    except ValueError as error:
        print(error)

threading.stack_size(2**17)
threading.Thread(target=work).start()
"""


def test_deep_json_in_a_thread_with_a_small_stack():
    """In a process of its own, since an overflow would kill it."""
    done = subprocess.run([sys.executable, "-c", SMALL_STACK], capture_output=True, text=True)
    assert done.stdout == "()\nthe JSON is nested too deeply: more than 100 levels\n"


def test_damage_to_parquet_metadata_is_never_fatal(read):
    """pyarrow aborts the process if asked about a column that does not fit its schema."""
    sound = parquet("x", None)
    optional = sound.rindex(b"\x25\x02\x18\x07problem") + 1
    with pytest.raises(InputError):
        read(sound[:optional] + b"\x00" + sound[optional + 1 :])
