"""Commands read a user's file as it was saved, and never destroy one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from core.common.errors import InputError
from core.evals import evaluate

FIGS = "Zoë had 9 figs. She ate 2. How many figs are left?"
PEARS = "Bo had 5 pears. He ate 2. How many pears are left?"
BANK = f"id,problem,answer,response\na,{FIGS},7,7\nb,{PEARS},3,3\n"
LANE = "word_problems/v1"
ROW_COMMANDS = [("audit",), ("solve", "--file"), ("grade", "--file"), ("grammar", "coverage")]


@pytest.fixture(autouse=True)
def bank(cli):
    Path("bank.csv").write_text(BANK, "utf-8")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", ROW_COMMANDS)
def test_a_file_in_another_encoding_needs_the_option(cli, command):
    Path("old.csv").write_text(BANK, "cp850")
    status, out, err = cli(*command, "old.csv")
    assert (status, out, "old.csv: line 2" in err, "--encoding" in err) == (2, "", True, True)
    assert cli(*command, "old.csv", "--encoding", "cp850") == cli(*command, "bank.csv")


@pytest.mark.parametrize("name", ["klingon", "hex", ""])
def test_an_unknown_encoding_is_explained(cli, name):
    status, _, err = cli("audit", "bank.csv", "--encoding", name)
    assert (status, "is no encoding" in err) == (2, True)


def test_a_lanes_data_and_responses_may_differ_in_encoding():
    Path("old.csv").write_text(BANK, "cp1252")
    Path("saved.csv").write_text("id,response\na,Zoë: \\boxed{7}\nb,3\n", "utf-16")
    given = {"data": "old.csv", "responses": "saved.csv", "encoding": "cp1252"}
    assert evaluate(LANE, **given, responses_encoding="utf-16")["metrics"]["correct"] == 2


@pytest.mark.parametrize("command", ROW_COMMANDS)
@pytest.mark.parametrize("text", ["", "\ufeff\n\n", "[]", "id,problem,answer,response\n"])
def test_an_empty_file_is_an_error(cli, command, text):
    Path("empty").write_text(text, "utf-8")
    status, _, err = cli(*command, "empty")
    assert (status, "empty is empty" in err) == (2, True)


@pytest.mark.parametrize("command", ROW_COMMANDS)
def test_a_repeated_id_is_named_and_its_row_is_still_read(cli, command):
    Path("twice.csv").write_text(BANK.replace("\nb,", "\na,"), "utf-8")
    status, out, err = cli(*command, "twice.csv")
    assert (status, "twice.csv:3: the id 'a' is repeated, from line 2" in err) == (0, True)
    assert out == cli(*command, "bank.csv").out.replace("b: ", "a: ")


def test_a_gold_that_matters_as_a_decimal_is_not_silently_a_list(cli):
    Path("pairs.csv").write_text('gold,response\n"3,5",3.5\n"3,5","5, 3"\n"3,5",4\n')
    rows = map(json.loads, cli("grade", "--file", "pairs.csv", "--json").out.splitlines())
    assert [row["verdict"] for row in rows] == ["undecided", "correct", "incorrect"]


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [(0.1 + 0.2, "0.3", "0.3000001"), (1 / 3, "1/3", "0.333"), (4.35 * 100, "435", "434.99")],
)
def test_a_float_gold_is_the_number_that_it_stands_for(cli, gold, right, wrong):
    Path("pairs.csv").write_text(f"gold,response\n{gold},{right}\n{gold},{gold}\n{gold},{wrong}\n")
    rows = map(json.loads, cli("grade", "--file", "pairs.csv", "--json").out.splitlines())
    assert [row["verdict"] for row in rows] == ["correct", "correct", "incorrect"]


# A job, a file that it writes, and another job that would write the same file.
JOBS = [
    (("generate", "word-problems", "--count", 3, "--out", ".", "--seed"), "problems.jsonl", 1, 2),
    (("generate", "word-problems", "--seed", 1, "--out", ".", "--count"), "settings.json", 3, 2),
    (("generate", "derivatives", "--count", 2, "--out", ".", "--seed"), "cases.jsonl", 1, 2),
    (("generate", "chainmath", "--seed", 1, "--out", ".", "--count"), "benchmark_1.json", 9, 8),
    (("generate", "chainmath", "--seed", 1, "--out", ".", "--count"), "benchmark_1.txt", 9, 8),
    (("solve", "--proof", "out"), "out", FIGS, PEARS),
    (("solve", "--html", "out"), "out", f"{FIGS} " * 3, PEARS),
    (("solve", "--html", "out", "--file"), "out", "bank.csv", "other.csv"),
    (("audit", "--html", "out"), "out", "bank.csv", "other.csv"),
    (("audit", "--csv", "out"), "out", "bank.csv", "other.csv"),
]


@pytest.mark.parametrize(("command", "name", "ours", "other"), JOBS)
def test_only_the_same_job_replaces_a_file(cli, command, name, ours, other):
    def is_refused(*arguments):
        before, (status, _, err) = contents(), cli(*command, *arguments)
        return status == 2 and "--force" in err and contents() == before

    Path("other.csv").write_text(BANK.replace("2.", "1."), "utf-8")
    Path(name).write_text('{"id": 1, "problem": "my own"}\n')
    assert is_refused(ours)
    assert cli(*command, ours, "--force").status < 2
    written = contents()
    assert cli(*command, ours).status < 2 and contents() == written
    assert is_refused(other)
    assert cli(*command, other, "--force").status < 2 and contents() != written


def test_a_generated_set_may_grow_but_an_edited_one_is_kept(cli):
    generate = "generate", "word-problems", "--seed", 1, "--out", ".", "--count"
    assert [cli(*generate, count).status for count in (2, 3)] == [0, 0]
    Path("problems.jsonl").write_bytes(Path("problems.jsonl").read_bytes().replace(b"1-0", b"1-x"))
    assert cli(*generate, 3).status == 2


def test_a_bank_may_be_mended_and_audited_again(cli):
    cli("audit", "bank.csv", "--csv", "findings.csv")
    Path("bank.csv").write_text(BANK.replace("5 pears", "6 pears"), "utf-8")
    assert cli("audit", "bank.csv", "--csv", "findings.csv").status == 0
    assert "wrong_key" in Path("findings.csv").read_text("utf-8")


def test_standard_input_is_never_replaced(cli):
    cli("audit", "bank.csv", "--csv", "findings.csv")  # which can be read as a bank itself
    before = contents()
    for name in ("bank.csv", "findings.csv"):
        with Path(name).open() as source:
            command = [sys.executable, "-m", "core", "audit", "-", "--csv", name]
            command += ["--grammar", "v1"]  # which loads soonest
            done = subprocess.run(command, stdin=source, capture_output=True, text=True)
        assert (done.returncode, "this command reads" in done.stderr) == (2, True)
    assert contents() == before


@pytest.mark.parametrize("name", ["report.json", "report.html"])
def test_a_lane_replaces_neither_its_data_nor_someones_file(name):
    Path(name).write_text(BANK, "utf-8")
    before = contents()
    for data in (name, "bank.csv"):
        with pytest.raises(InputError, match="--force"):
            evaluate(LANE, data=data, out=".")
    assert contents() == before


@pytest.mark.parametrize("has_digest", [True, False])
def test_a_report_is_replaced_only_by_one_of_the_same_answerer(has_digest):
    def run(responses, **options):
        report = evaluate(LANE, data="bank.csv", responses=responses, out=".", **options)
        if not has_digest:  # as the first release wrote it
            report.pop("responses_sha256", None)
            Path("report.json").write_text(json.dumps(report))
        return report["metrics"]["correct"]

    first, second = {"a": "7", "b": "3"}, {"a": "7", "b": r"5 - 3 = \boxed{2}"}
    assert run(first) == run(first) == 2
    for other in (second, None):
        with pytest.raises(InputError, match="report of another run.*--force"):
            run(other)
    assert run(second, force=True) == 1


def test_a_report_is_replaced_by_one_of_more_cases_but_not_of_others():
    assert evaluate(LANE, data="bank.csv", limit=1, out=".")["metrics"]["cases_total"] == 1
    assert evaluate(LANE, data="bank.csv", out=".")["metrics"]["cases_total"] == 2
    Path("other.csv").write_text(BANK.replace("2.", "1."), "utf-8")
    with pytest.raises(InputError, match="--force"):
        evaluate(LANE, data="other.csv", out=".")
