"""Every format, saved in any way, gives the rows of a clean file."""

import csv
import datetime
import gzip
import tracemalloc
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from core.common.errors import InputError
from core.files.output import csv_writer
from core.files.rows import BadRow, Layout, read_rows

NEEDS = ("problem", "answer")
FIRST, SECOND = "Zoë has 5, or so. How many?", "Bo has 2. How many?"
ROWS = [("a", FIRST, "3.5"), ("b", SECOND, "1200")]
CSV = f'id,problem,answer\na,"{FIRST}",3.5\nb,{SECOND},1200\n'


@pytest.fixture
def read(tmp_path):
    def read(content, name="bank.csv", columns=(), sheet=None, mark=None, needs=NEEDS):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

        def field(row, name):
            return row.key(name) if name == "answer" else row.gold(name)

        def convert(row):
            return row.id, row.text("problem"), *(str(field(row, name)) for name in needs[1:])

        return list(read_rows(path, convert, Layout.of(needs, columns, sheet, mark)))

    return read


@pytest.fixture
def save_workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "bank.xlsx")

    return save


SAVED = {
    "csv": CSV,
    "crlf": CSV.replace("\n", "\r\n"),
    "gzip": gzip.compress(CSV.encode("utf-8-sig"), mtime=0),
    "tsv": f"ID\tInput\tTarget\na\t{FIRST}\t3.5\nb\t{SECOND}\t1,200\n",
    "semicolons": f"sep=;\nId;Question;Key\na;{FIRST};3,5\nb;{SECOND};1.200\n",
    "title": "Problems\nTerm 1, week 2\n,,\n" + CSV.replace("\nb", "\n,,\n\nb"),
    "joined": CSV.replace("\nb", "\nid,problem,answer\nb"),
    "fenced": f"```csv\n{CSV}```",
    "padded with NULs": CSV.replace("1200", "1200\0\0"),
    "commented": f'// Week 2\n[\n{{"id": "a", "problem": "{FIRST}", "answer": 3.5}},\n'
    f'{{"id": "b", "problem": "{SECOND}", "answer": 1200}}]',
    "padded": f' Answer Key: , PROBLEM ,id,\n3.5, "{FIRST}", a,\n1200, {SECOND} ,b\n',
    "body": 'ID,Body,Question,Answer\na,"Zoë has 5, or so.",How many?,3.5\n'
    "b,Bo has 2.,How many?,1200",
    "wrapped": f'{{"title": "Bank", "data": [{{"ID": "a", "Input": "{FIRST}", "target": 3.5}},'
    f'{{"id": "b", "question": "{SECOND}", "answer": "2 + 2 = 4\\n#### 1,200"}}]}}',
    "xml": f'<?xml version="1.0"?>\n<Set><Problem ID="a"><Body>Zoë has <b>5</b>, or so.</Body>'
    "<Question>How many?</Question><Answer>3.5</Answer></Problem>\n"
    f'<Problem ID="b"><Question>{SECOND}</Question><Answer>1200</Answer></Problem></Set>',
}


@pytest.mark.parametrize("form", SAVED)
def test_the_content_decides_the_format(read, form):
    assert read(SAVED[form], "bank") == ROWS


def test_a_workbook(read, save_workbook):
    table = [["Week 2"], [], [None, "ID", "Problem", "Answer"], [None, "a", FIRST, 0.1 * 35]]
    save_workbook(notes=[["Read me"]], bank=[*table, [], [None, "b", SECOND, 1200, "a note"]])
    assert read(None, "bank.xlsx") == ROWS


def test_a_workbook_of_two_tables_needs_a_choice(read, save_workbook):
    save_workbook(one=[NEEDS, (FIRST, 1)], two=[NEEDS, (SECOND, 0)])
    with pytest.raises(InputError, match="'one', 'two' each hold a table"):
        read(None, "bank.xlsx")
    assert read(None, "bank.xlsx", sheet="Two") == [(1, SECOND, "0")]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [(datetime.date(2024, 3, 4), "date"), ("=1+2", "no saved value"), ("#DIV/0!", "#DIV/0!")],
)
def test_a_cell_that_the_spreadsheet_spoiled_is_a_bad_row(read, save_workbook, cell, cause):
    save_workbook(bank=[NEEDS, (FIRST, cell)])
    (bad,) = read(None, "bank.xlsx")
    assert (bad.line, cause in bad.message) == (2, True)


def resave(path, old, new):
    """Change the XML of a workbook, as another program would have written it."""
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as book:
        for name, part in parts.items():
            book.writestr(name, part.replace(old, new))


def test_a_formula_saved_as_0_is_a_key_only_if_it_was_calculated(read, save_workbook, tmp_path):
    save_workbook(bank=[NEEDS, (FIRST, "=3-3")])
    resave(tmp_path / "bank.xlsx", b"</f><v />", b"</f><v>0</v>")
    assert "recalculate" in read(None, "bank.xlsx")[0].message
    resave(tmp_path / "bank.xlsx", b'fullCalcOnLoad="1"', b"")
    assert read(None, "bank.xlsx") == [(1, FIRST, "0")]


@pytest.mark.parametrize(
    ("value", "shown_as", "key"),
    [
        (1 / 3, "# ?/?", "1/3"),
        (-22 / 7, "# ??/??", "-22/7"),
        (5 / 16, "# ?/?", "5/16"),  # shown as 1/3
        (2, "?/8", "2"),
        (0.25, "0%", "25%"),
    ],
)
def test_a_number_in_a_workbook_keeps_its_form(read, tmp_path, value, shown_as, key):
    book = openpyxl.Workbook()
    book.active.append(NEEDS)
    book.active.append((FIRST, value))
    book.active["B2"].number_format = shown_as
    book.save(tmp_path / "bank.xlsx")
    assert read(None, "bank.xlsx") == [(1, FIRST, key)]


def test_a_workbooks_escapes_are_undone_in_any_format(read, save_workbook):
    save_workbook(bank=[("problem_x000D_", "answer"), ("One._x000D_\nTwo._x0009_", "7_x000D_")])
    assert read(None, "bank.xlsx") == [(1, "One.\nTwo.", "7")]
    assert read('problem,answer\n"One._x000D_\nTwo.",7\n') == [(1, "One.\nTwo.", "7")]


@pytest.mark.parametrize("field", ["answer", "gold"])
@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        *((date, "date") for date in ("3/4/2026", "2026-03-04", "04.03.26", "4-Mar", "Mar-45")),
        ("2026-03-04 00:00:00", "date"),
        ("#N/A", "error"),
        ("########", "error"),
        ("1.23457E+11", "digits"),
    ],
)
def test_a_key_that_a_spreadsheet_spoiled_in_a_csv_is_a_bad_row(read, field, cell, cause):
    bad, good = read(f"problem,{field}\nx,{cell}\ny,3/4\n", needs=("problem", field))
    assert (cause in bad.message, good) == (True, (2, "y", "3/4"))


@pytest.mark.parametrize("field", ["answer", "gold"])
def test_an_answer_and_a_correct_answer_must_agree(read, field):
    text = "problem,answer,Correct answer\nx,7,7.0\nx,3 + 4 #### 7,7\nx,,7\nx,6,7\n"
    *same, different = read(text, needs=("problem", field))
    assert [row[2][-1] for row in same] == ["7"] * 3
    assert "'answer' or 'Correct answer'" in different.message
    assert read(text, columns=[f"{field}=correct answer"], needs=("problem", field))[3][2] == "7"


def test_a_parquet_column_that_python_cannot_hold_matters_only_if_it_is_used(read, tmp_path):
    times = pyarrow.array([1_700_000_000_000_000_001], pyarrow.timestamp("ns"))
    table = pyarrow.table({"problem": [FIRST], "answer": [7], "saved": times})
    pyarrow.parquet.write_table(table, tmp_path / "bank.parquet")
    assert read(None, "bank.parquet") == [(1, FIRST, "7")]
    assert isinstance(read(None, "bank.parquet", columns=["answer=saved"])[0], BadRow)


def test_parquet_floats_are_read_as_they_were_written(read, tmp_path):
    answers = pyarrow.array([0.1, 1200], pyarrow.float32())
    table = pyarrow.table({"Question": [FIRST, SECOND], "answer": answers})
    pyarrow.parquet.write_table(table, tmp_path / "bank.parquet")
    assert read(None, "bank.parquet") == [(1, FIRST, "0.1"), (2, SECOND, "1200")]


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n{SECOND}\n",
        f"1. {FIRST}\n\n\n2) {SECOND}",
        "Zoë has 5, or so.\nHow many?\n\nBo has 2.\nHow many?\n",
        f"Zoë has 5,\nor so. How many?\n{SECOND}",
        f"Problem\n{FIRST}\n{SECOND}\n",
    ],
)
def test_plain_text(read, text):
    assert read(text, "bank.txt", needs=("problem",)) == [(1, FIRST), (2, SECOND)]


def test_a_stray_nul_does_not_make_text_binary(read):
    assert read(f"x\0\n{SECOND}", "bank.txt", needs=("problem",))[1] == (2, SECOND)


def test_flags_name_other_columns(read):
    text = "No,Story text,Ask,Right,answer\n7,Bo has 2.,How many?,2,9\n"
    columns = ["id=no", "problem=Story text+Ask", "answer=Right"]
    assert read(text, columns=columns) == [("7", SECOND, "2")]


def test_a_number_with_two_values_is_never_guessed(read):
    text = f"problem;answer\n{SECOND};1,250\n"
    assert "1,250 may be 1.250 or 1250" in read(text)[0].message
    assert [read(text, mark=mark)[0][2] for mark in ",."] == ["1.250", "1250"]


def test_a_gold_with_a_comma_is_a_list_among_commas_and_a_decimal_among_semicolons(read):
    needs = ("problem", "gold")
    assert read('problem,gold\nx,"3,5"\n', needs=needs) == [(1, "x", "3,5")]
    golds = [row[2] for row in read("problem;gold\nx;3,5\nx;1,5E-03\nx;2,5 m^2", needs=needs)]
    assert golds == ["3.5", "1.5E-03", "2.5 m^2"]


def test_elsewhere_a_gold_with_a_comma_is_never_guessed(read, save_workbook):
    needs, text = ("problem", "gold"), "problem\tgold\nx\t3,5\n"
    save_workbook(bank=[needs, ("x", "3,5")])
    for (bad,) in (read(text, needs=needs), read(None, "bank.xlsx", needs=needs)):
        assert "3,5 may be 3.5 or a list" in bad.message
    assert [read(text, needs=needs, mark=mark)[0][2] for mark in ",."] == ["3.5", "3,5"]
    assert read(text + "y\t2.5\n", needs=needs)[0] == (1, "x", "3,5")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("x,Ann has 1, Bo has 2,3", "4 cells"),
        ('x,"Ann has 1,3', "never closed"),
        ("x,,3", "'problem' is empty"),
    ],
)
def test_a_bad_row_has_its_line_and_hides_no_other(read, line, cause):
    bad, *rest = read(CSV.replace("\na,", f"\n\n{line}\na,"))
    assert isinstance(bad, BadRow)
    assert (bad.line, cause in bad.message, rest) == (3, True, ROWS)


@pytest.mark.parametrize("header", ["question,input,answer", "problem,problem,answer"])
def test_rival_columns_spoil_a_row_only_where_they_differ(read, header):
    same, different = read(f"{header}\nx,x,1\nx,y,1\n")
    assert (same, different.line) == ((1, "x", "1"), 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,problem,result\na,x,1\n", "line 1: the column 'answer' is missing"),
        ("a,x,1\n", "no header names"),
        (b"\xd0\xcf\x11\xe0", "save it as xlsx"),
        (b"PK\x03\x04junk", "not a sound xlsx"),
        (b"\x89PNG\0\0\0\0\0\0", "not utf-8 text"),
        (b"PAR1junk", "not a sound Parquet"),
        (gzip.compress(CSV.encode(), mtime=0)[:-12], "ended before"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_long_cell_over_many_lines(read):
    long = "word\n" * 40_000 + "end"
    assert read(f'problem,answer\n"{long}",1\n') == [(1, long, "1")]


@pytest.mark.parametrize(
    ("head", "line", "tail"),
    [("", '{"id": %d}\n', ""), ("[", '{"id": %d},', "]"), ("id\n", "%d\n", "")],
)
def test_memory_does_not_grow_with_the_file(tmp_path, head, line, tail):
    def peak(count):
        (tmp_path / "rows").write_text(
            head + "".join(line % (10**200 + n) for n in range(count)) + tail
        )
        tracemalloc.start()
        assert sum(1 for _ in read_rows(tmp_path / "rows", lambda row: row.id)) == count
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(1_100) * 1.5 > peak(3_300)


def test_written_text_never_becomes_a_formula(tmp_path):
    cells = ["=1+1", " +1", "-1+2", "@a", "\t=1", "a;=1", Decimal("-3.5"), "Zoë", None]
    with csv_writer(tmp_path / "out.csv", ["h"]) as write:
        write(cells)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        written = list(csv.reader(stream))[1]
    assert written == ["'=1+1", "' +1", "'-1+2", "'@a", "'\t=1", "a;=1", "-3.5", "Zoë", ""]
