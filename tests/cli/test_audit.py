"""`core audit` and `core check`."""

import csv
import json
from pathlib import Path

import pytest

from core.audit import Tally
from core.cli import main
from core.cli.pages import BankPage
from core.pages.cards import Card
from core.pages.document import listing

FIGS = "Ann had 9 figs. She ate 2. How many figs are left?"
BANK = f"""Question;Key
{FIGS};7
{FIGS};=8
A car goes 10 miles in 3 hours. What is its speed in miles per hour?;3,33
Ann had 3 figs. She ate 7. How many figs are left?;4
How many legs have 2 spiders?;16
"""
FINDINGS = ["confirmed", "wrong_key", "confirmed", "ill_posed", "not_checked"]


@pytest.fixture
def run(capfd):
    def command(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        return ended.value.code, *capfd.readouterr()

    return command


@pytest.fixture
def bank(tmp_path):
    (tmp_path / "bank.csv").write_text(BANK)
    return tmp_path / "bank.csv"


@pytest.mark.parametrize(("options", "expected"), [((), 0), (("--strict",), 1)])
def test_each_row_has_a_finding_and_only_strict_fails(run, bank, options, expected):
    status, out, err = run("audit", bank, "--json", *options)
    rows = [json.loads(line) for line in out.splitlines()]
    assert (status, [row["finding"] for row in rows]) == (expected, FINDINGS)
    assert [row["id"] for row in rows if row["rounded"]] == [3]
    assert "5 rows: 2 confirmed (1 rounded), 1 wrong_key, 1 ill_posed, 1 not_checked" in err


def test_what_was_not_checked_does_not_fail_a_strict_audit(run, bank):
    bank.write_text("problem,answer\nHow many legs have 2 spiders?,16\n")
    assert run("audit", bank, "--strict")[0] == 0


def test_the_csv_has_every_row_and_no_formula(run, bank, tmp_path):
    bank.write_text(BANK + ";5\n")
    status, _, err = run("audit", bank, "--csv", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert (status, "bank.csv:7: " in err) == (2, True)
    assert [row["finding"] for row in rows] == [*FINDINGS, "not_checked"]
    assert (rows[1]["key"], rows[1]["solved"]) == ("'=8", "7 figs")


def test_the_csv_never_replaces_the_bank(run, bank):
    assert (run("audit", bank, "--csv", bank)[0], bank.read_text()) == (2, BANK)


def test_an_empty_bank_passes_nothing_and_writes_nothing(run, bank, tmp_path):
    bank.write_text("problem,answer\n")
    assert run("audit", bank, "--csv", tmp_path / "out.csv")[0] == 2
    assert list(tmp_path.iterdir()) == [bank]


@pytest.mark.parametrize(
    ("text", "claim", "status", "shown"),
    [
        (FIGS, "7", 0, "confirmed: the answer is 7 figs"),
        (FIGS, "-7", 1, "9 figs − 2 figs = 7 figs"),
        ("Why?", "7", 1, "refused: "),
    ],
)
def test_check(run, text, claim, status, shown):
    code, out, _ = run("check", text, "--answer", claim)
    assert (code, shown in out) == (status, True)


def test_the_summary_of_one_row_counts_in_numbers(run, tmp_path):
    (tmp_path / "one.csv").write_text(f"problem,answer\n{FIGS},7\n")
    assert "1 row: 1 confirmed (0 rounded)" in run("audit", tmp_path / "one.csv", "--json")[2]


def test_a_page_counts_every_row_but_keeps_only_what_it_could_list(monkeypatch):
    monkeypatch.setattr("core.cli.pages.MOST_CASES", 2)
    kept = BankPage("audit", Path("bank.csv"))
    for number, verdict in enumerate(["confirmed"] * 5 + ["wrong key"] * 4):
        kept.add(Card(str(number), verdict))
    assert [card.id for card in kept.cards] == ["0", "1", "5", "6"]
    shown = listing(kept.cards, counts=kept.verdicts)
    assert (shown.left_out, dict(shown.verdicts)) == (5, {"confirmed": 5, "wrong key": 4})


GROUPED = f"""Grade,3
Question,Key,Strand,Year Group
{FIGS},7,Fruit,10
{FIGS},8, fruit ,9.0
Why?,8,=Sums,9
{FIGS},7,,9
"""


def table(text):
    return [line.split() for line in text.splitlines()]


def test_findings_are_counted_by_topic_and_grade(run, bank):
    bank.write_text(GROUPED)
    heading = "rows confirmed wrong_key ill_posed not_checked"
    assert table(run("audit", bank)[1])[-10:-2] == table(
        f"""topic {heading}
        =Sums 1 0 0 0 1
        Fruit 2 1 1 0 0
        (none) 1 1 0 0 0

        grade {heading}
        9 3 1 1 0 1
        10 1 1 0 0 0"""
    )


def test_json_and_csv_rows_carry_their_topic_and_grade(run, bank, tmp_path):
    bank.write_text(GROUPED)
    _, out, err = run("audit", bank, "--json", "--csv", tmp_path / "out.csv")
    groups = [(row["topic"], row["grade"]) for row in map(json.loads, out.splitlines())]
    assert groups == [("Fruit", "10"), ("fruit", "9"), ("=Sums", "9"), (None, "9")]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert [row["topic"] for row in csv.DictReader(stream)] == ["Fruit", "fruit", "'=Sums", ""]
    assert ["Fruit", *"21100"] in table(err)
    assert run("audit", bank, "--csv", tmp_path / "out.csv")[0] == 0


def test_any_column_can_be_named_as_the_topic(run, bank):
    bank.write_text(f"problem,answer,Week\n{FIGS},7,first\n")
    assert "topic" not in run("audit", bank)[1]
    assert ["first", *"11000"] in table(run("audit", bank, "--column", "topic=week")[1])
    status, _, err = run("audit", bank, "--column", "topic=Term")
    assert (status, "'Term' is missing" in err) == (2, True)


def test_an_odd_topic_does_not_spoil_its_row(run, tmp_path):
    topics = [["sums", 2], {"a": 1}, "x" * 9_000]
    rows = [json.dumps({"problem": FIGS, "answer": 7, "topic": topic}) for topic in topics]
    (tmp_path / "bank.jsonl").write_text("\n".join(rows))
    status, out, err = run("audit", tmp_path / "bank.jsonl", "--json", "--column", "grade=Form")
    found = [json.loads(line)["topic"] for line in out.splitlines()]
    assert (status, found) == (0, ["sums, 2", None, "x" * 500])
    assert "no row has a grade in the column 'Form'" in err


def test_a_column_of_endless_values_is_counted_in_bounded_memory():
    tally = Tally()
    for number in range(1_000):
        tally.add("confirmed", {"topic": str(number)})
    topics = tally.breakdown()["topic"]
    assert (len(topics), topics["(others)"].total()) == (201, 800)


def test_one_topic_typed_in_several_ways_is_one_group():
    tally = Tally()
    for topic in ("Café", "CAFÉ", "Cafe\u0301", "Ｃafé", "Café."):
        tally.add("confirmed", {"topic": topic})
    assert tally.breakdown() == {"topic": {"Café": {"confirmed": 5}}}
