"""Nested rows, and folders of Parquet splits."""

import json
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from core.common.errors import InputError
from core.files.rows import Layout, Row, RowError, read_rows

FIGS = "Ann had 9 figs. She ate 2. How many figs are left?"
SAMPLE = {"doc_id": 0, "doc": {"id": "a", "question": FIGS, "key": 7}, "resps": [["7", "8"]]}
PATHS = "id=doc.id", "problem=doc.question", "answer=doc.key", "gold=doc.key", "response=resps.0.0"


def save(name, *rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), name)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("file", ["rows.jsonl", "rows.parquet", "rows.csv"])
@pytest.mark.parametrize(
    ("command", "shown"),
    [("solve --file", "a: 7 figs"), ("audit", "a: confirmed"), ("grade --file", "a: correct")],
)
def test_a_column_may_be_a_dotted_path(cli, file, command, shown):
    Path("rows.jsonl").write_text(json.dumps(SAMPLE))
    save("rows.parquet", SAMPLE)
    Path("rows.csv").write_text(f'doc.id,doc.question,doc.key,resps\na,{FIGS},7,"[[""7""]]"\n')
    status, out, _ = cli(*command.split(), file, *(f"--column={path}" for path in PATHS))
    assert (status, out.splitlines()[0]) == (0, shown)


def test_paths_may_count_from_the_end_and_be_joined():
    row = Row(1, 1, SAMPLE, Layout(columns={"problem": "doc.id+doc.question"}))
    assert (row.text("resps.0.-1"), row.text("problem")) == ("8", f"a {FIGS}")


def test_a_path_into_a_list_of_objects_does_not_open_it_as_a_wrapper():
    Path("rows.jsonl").write_text('{"choices": [{"text": "a"}, {"text": "b"}]}')
    layout = Layout(columns={"response": "choices.1.text"})
    assert list(read_rows(Path("rows.jsonl"), lambda row: row.text("response"), layout)) == ["b"]


@pytest.mark.parametrize("path", ["doc.task", "resps.1", "resps.x", "doc.key.0", "log.question"])
def test_a_path_that_leads_nowhere_is_a_missing_field(path):
    row = Row(1, 1, SAMPLE)
    assert not row.has(path)
    with pytest.raises(RowError, match=f"'{path}' is missing.*'doc.question'"):
        row.text(path)


@pytest.mark.parametrize("key", ["7", 7.0, ["7"]])
def test_verls_parquet_needs_no_options(cli, key):
    chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": FIGS}]
    reward = {"style": "rule", "ground_truth": key}
    save("verl.parquet", {"prompt": chat, "reward_model": reward, "extra_info": {"index": 40}})
    assert cli("audit", "verl.parquet").out.startswith("40: confirmed\n")


def test_a_message_may_be_in_parts_but_an_image_is_never_dropped():
    def problem(*parts):
        return Row(1, 1, {"prompt": [{"role": "user", "content": list(parts)}]}).text("problem")

    assert problem({"type": "text", "text": FIGS}) == FIGS
    with pytest.raises(RowError, match="must be text"):
        problem({"type": "text", "text": FIGS}, {"type": "image"})


def test_a_nested_float_is_read_as_it_was_written():
    kind = pyarrow.struct({"ground_truth": pyarrow.list_(pyarrow.float32())})
    table = pyarrow.table({"reward_model": pyarrow.array([{"ground_truth": [0.1]}], kind)})
    pyarrow.parquet.write_table(table, "rows.parquet")
    assert list(read_rows(Path("rows.parquet"), lambda row: row.gold("gold"))) == ["0.1"]


@pytest.mark.parametrize(("items", "gold"), [(["$x+1$"], "$x+1$"), ([1, "200"], "1, 200")])
def test_a_gold_may_be_a_list_of_its_parts(items, gold):
    assert Row(1, 1, {"final_answer": items}).gold("gold") == gold


@pytest.mark.parametrize("items", [[], [None], [[1]], [True]])
def test_any_other_list_is_no_gold(items):
    with pytest.raises(RowError, match="a list of them"):
        Row(1, 1, {"final_answer": items}).gold("gold")


def read_folder(*names):
    for name in names:
        save(f"set/{name}.parquet", {"problem": name})
    return list(read_rows(Path("set"), lambda row: (row.id, row.text("problem"))))


@pytest.mark.parametrize(
    ("taken", "others"),
    [
        (["data/test-00000-of-00002", "data/test-00001-of-00002"], ["data/train-00000-of-00001"]),
        (["default/test/0000", "default/test/0001"], ["default/train/0000"]),
        (["test"], ["train"]),
        (["train-00000-of-00001-9f3a"], []),
    ],
)
def test_a_folder_gives_its_test_split_or_its_only_one(caplog, taken, others):
    assert read_folder(*others, *reversed(taken), ".cache/test") == list(enumerate(taken, 1))
    assert ("reading 'test', of 'test', 'train'" in caplog.text) == bool(others)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["train", "validation"], "no split 'test', only 'train', 'validation'"),
        (["main/test", "socratic/test"], "give one of set/main, set/socratic"),
        (["test-00001-of-00002"], "should have 2 files, but has 1"),
    ],
)
def test_a_folder_is_never_guessed_at(names, message):
    with pytest.raises(InputError, match=message):
        read_folder(*names)
