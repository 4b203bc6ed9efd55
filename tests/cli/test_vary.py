"""`core vary`."""

import json
from pathlib import Path

import pytest

BANK = """id,question,answer
figs,Ann has 12 figs. She eats 5 of them. How many figs does Ann have left?,7
sky,Why is the <b>sky</b> blue?,
pens,Mia buys 3 pens for $1.25 each. How much does she spend?,$3.75
"""


@pytest.fixture
def vary(cli):
    Path("bank.csv").write_text(BANK)
    return lambda *more: cli("vary", "bank.csv", "--seed", 1, "--count", 3, "--out", "out", *more)


def rows(name):
    return [json.loads(line) for line in Path("out", name).read_text().splitlines()]


def test_variants_are_written_and_the_rest_is_listed_with_the_reason(vary):
    status, out, _ = vary()
    assert status == 0 and "wrote 6 variants of 2 of 3 problems" in out
    assert [(r["id"], r["source"], r["original"]["answer"]) for r in rows("problems.jsonl")] == [
        (f"{source}-v{n}", source, answer)
        for source, answer in (("figs", "7"), ("pens", "15/4"))
        for n in (1, 2, 3)
    ]
    (skipped,) = rows("skipped.jsonl")
    assert (skipped["id"], skipped["line"], skipped["variants"]) == ("sky", 3, 0)
    assert skipped["reason"].startswith("the engine gives no answer") and skipped["reason"] in out


def test_the_bytes_do_not_depend_on_the_number_of_jobs(vary):
    options = "--unanswerable", 0.4, "--irrelevant", 1
    vary(*options)
    vary(*options, "--jobs", 2, "--out", "two")
    assert Path("two/problems.jsonl").read_bytes() == Path("out/problems.jsonl").read_bytes()
    assert {row["answer"] is None for row in rows("problems.jsonl")} == {True, False}


def test_only_a_run_that_makes_every_earlier_row_again_replaces_them(vary):
    assert [vary().status, vary().status, vary("--count", 4).status] == [0, 0, 0]
    before = rows("problems.jsonl")
    for other in (("--count", 2), ("--seed", 2)):
        status, _, err = vary(*other)
        assert status == 2 and "--force" in err and rows("problems.jsonl") == before
    assert vary("--seed", 2, "--force").status == 0 and rows("problems.jsonl") != before


@pytest.mark.parametrize("name", ["out/problems.jsonl", "out/skipped.jsonl", "sheets.html"])
def test_a_users_file_is_not_replaced(vary, name):
    Path("out").mkdir()
    Path(name).write_text('{"id": 1, "problem": "mine"}\n')
    assert vary("--html", "sheets.html").status == 2
    assert Path(name).read_text() == '{"id": 1, "problem": "mine"}\n'


def test_a_file_needs_no_keys_and_a_bad_row_or_a_repeated_id_loses_nothing(cli):
    row = {"id": 1, "problem": "Ann has 12 figs. She eats 5. How many figs are left?"}
    Path("bank.jsonl").write_text(f"{json.dumps(row)}\n{{broken\n{json.dumps(row)}\n")
    status, _, err = cli("vary", "bank.jsonl", "--seed", 1, "--count", 1, "--out", "out")
    assert status == 2 and "bank.jsonl:2" in err
    assert [(r["id"], r["source"]) for r in rows("problems.jsonl")] == [
        ("1-v1", 1),
        ("1-line3-v1", 1),
    ]
    assert rows("skipped.jsonl")[0]["reason"].startswith("unreadable")


@pytest.mark.parametrize(
    "option",
    [("--count", 0), ("--unanswerable", 20), ("--unanswerable", "nan"), ("--irrelevant", 4)],
)
def test_an_option_out_of_range_is_named(vary, option):
    status, _, err = vary(*option)
    assert status == 2 and option[0] in err and not Path("out").exists()


def test_the_page_has_a_sheet_and_a_key_for_each_version(vary):
    assert vary("--html", "sheets.html").status == vary("--html", "sheets.html").status == 0
    sheets, keys = Path("sheets.html").read_text().split("<h1>Answer keys</h1>")
    for row in rows("problems.jsonl"):
        version = int(row["id"][-1])
        assert row["problem"] in sheets.split("<h3>Version")[version]
        assert f"<b>{row['display']}</b>" in keys.split("<h3>Version")[version]
    assert sheets.count("Why is the &lt;b&gt;sky") == keys.count("not varied") == 3
