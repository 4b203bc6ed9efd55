"""The row reader gives the same rows however a file was saved, and loses none."""

from decimal import Decimal

import pytest

from core.common.errors import InputError
from core.files.rows import BadRow, Layout, read_rows
from core.files.text import Encoding

CLEAN = '{"id": "a", "problem": "Zoë’s €5"}\n{"id": "b", "problem": "two"}\n'


@pytest.fixture
def read(tmp_path):
    def read(content, convert=lambda row: (row.id, row.text("problem")), encoding="utf-8"):
        path = tmp_path / "rows.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_rows(path, convert, Layout(encoding=Encoding(encoding, "--encoding"))))

    return read


SAVED = {
    "utf-8": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "no-last-newline": CLEAN.rstrip().encode(),
    "blank-lines": ("\n" + CLEAN.replace("\n", "\n \t\n")).encode(),
    "joined-files": b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(True)),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_way_a_file_was_saved_changes_nothing(read, form):
    assert read(SAVED[form]) == [("a", "Zoë’s €5"), ("b", "two")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_another_encoding_is_read_only_if_it_is_named(read, encoding):
    content = CLEAN.replace("\n", "\r\n").encode(encoding)
    assert read(content, encoding=encoding) == [("a", "Zoë’s €5"), ("b", "two")]
    with pytest.raises(InputError, match=r"rows.jsonl: .*not utf-8 text.*--encoding"):
        read(content)


def test_a_byte_that_does_not_decode_has_its_line(read):
    content = b'{"problem": "x"}\n' * 2_000 + '{"problem": "8 ÷ 2"}\n'.encode("cp850")
    with pytest.raises(InputError, match="line 2001 is not utf-8"):
        read(content)
    assert read(content, encoding="cp850")[-1] == (2001, "8 ÷ 2")


@pytest.mark.parametrize("separator", ["\u2028", "\u2029", "\x85", "\x0c", "\t"])
def test_only_a_line_ending_ends_a_row(read, separator):
    assert read(f'{{"problem": "a{separator}b"}}\n') == [(1, f"a{separator}b")]


def test_numbers_are_exact(read):
    rows = read('{"x": 0.1}\n{"x": 18446744073709551617}\n', lambda row: row.value("x"))
    assert rows == [Decimal("0.1"), 2**64 + 1]


def test_a_missing_id_is_the_place_among_the_rows(read):
    rows = read('\n{"problem": "x"}\n{"id": null, "problem": "y"}\n{"id": 0, "problem": "z"}')
    assert rows == [(1, "x"), (2, "y"), (0, "z")]


BAD = {
    '{"problem": "cut off': "not valid JSON",
    "Ann has 5 pears.": "one JSON object a line",
    '[{"problem": "x"}]': "not an object",
    '{"task": "x"}': "'problem' is missing; the row's fields are 'task'",
    '{"problem": 5}': "must be text",
    '{"problem": "x", "problem": "y"}': "two values",
    '{"id": [1], "problem": "x"}': "'id' must be",
    '{"problem": 1e99999999999999999999}': "too large",
    "[" * 100_000: "nested too deeply",
}


@pytest.mark.parametrize("text", BAD, ids=list(BAD.values()))
def test_a_bad_row_keeps_its_place_and_stops_nothing(read, text):
    first, bad, last = read(f'{{"problem": "a"}}\n{text}\n{{"problem": "b"}}\n')
    assert (first, last) == ((1, "a"), (3, "b"))
    assert isinstance(bad, BadRow)
    assert BAD[text] in bad.message
    assert "rows.jsonl:2: " in str(bad)


def test_a_bad_row_keeps_its_id(read):
    assert read('{"id": "a"}')[0].id == "a"


@pytest.mark.parametrize("name", ["absent.jsonl", "."])
def test_an_unreadable_file_is_an_input_error(tmp_path, name):
    with pytest.raises(InputError, match="cannot read"):
        list(read_rows(tmp_path / name, lambda row: row))


@pytest.mark.parametrize(
    "text",
    [
        '[{"problem": "a"}, {"problem": "b"}]',
        '\n[\n  {\n    "problem": "a"\n  },\n  {"problem": "b"},\n]\n',
        '[{"problem": "a", "answer": NaN}, {"problem": "b"}]',
        '{\n  "problem": "a"\n}\n{\n  "problem": "b"\n}\n',
    ],
)
def test_json_is_read_like_json_lines_and_a_missing_id_is_the_place(read, text):
    assert read(text) == [(1, "a"), (2, "b")]


@pytest.mark.parametrize(
    ("ending", "message"),
    [("5]", "not an object"), ('{"prob', "nothing after it"), (" ", "never closed")],
)
def test_a_fault_in_a_list_has_its_line_and_spares_the_rows_before_it(read, ending, message):
    first, bad = read('[\n{"problem": "a"},\n' + ending)
    assert (first, bad.line) == ((1, "a"), 3)
    assert message in bad.message
