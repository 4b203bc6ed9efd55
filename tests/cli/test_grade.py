"""`core grade`."""

import gzip
import json

import pytest

from core.cli import main


@pytest.fixture
def run(capfd):
    def grade(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["grade", *map(str, arguments)])
        return ended.value.code, *capfd.readouterr()

    return grade


def test_one_pair(run):
    status, out, _ = run("--gold", "-1/2", "--response", r"So $\boxed{-0.5}$.")
    assert (status, out) == (0, "correct: the answer equals the gold\nAnswer: -0.5\n")


@pytest.mark.parametrize(
    ("options", "status", "verdict"),
    [((), 1, "incorrect"), (("--tolerance", "1e-2"), 0, "correct")],
)
def test_json_and_the_tolerance(run, options, status, verdict):
    code, out, _ = run("--gold", "1/3", "--response", "0.333", "--json", *options)
    found = json.loads(out)
    assert (code, found["verdict"], found["extracted"]) == (status, verdict, "0.333")


def test_a_file_gives_a_line_for_each_row_whatever_its_verdict(run, tmp_path):
    rows = [
        '{"id": "a", "gold": 0.10000000000000000001, "response": "0.1"}',
        '{"id": 7, "gold": "12", "response": 12}',
        '{"gold": "1", "response": null}',
        r'{"id": "d", "gold": "1", "response": "\\boxed{\ud800}"}',
    ]
    (tmp_path / "pairs.jsonl").write_text("\r\n".join(rows), "utf-8-sig")
    status, out, err = run("--file", tmp_path / "pairs.jsonl", "--json")
    verdicts = [(row["id"], row["verdict"]) for row in map(json.loads, out.splitlines())]
    assert verdicts == [("a", "incorrect"), (7, "correct"), (3, "no_answer"), ("d", "unreadable")]
    assert status == 0
    assert err.startswith("1 correct, 1 incorrect, 1 no_answer, 1 unreadable")


def test_a_bad_row_is_named_and_the_rest_are_graded(run, tmp_path):
    rows = ['{"gold": "1"}', '{"gold": {}, "response": "1"}', '{"gold": "1", "response": "1"}']
    (tmp_path / "pairs.jsonl").write_text("\n".join(rows))
    status, out, err = run("--file", tmp_path / "pairs.jsonl")
    assert (status, out.splitlines()[2]) == (2, "3: correct")
    assert "pairs.jsonl:1: the field 'response' is missing" in err
    assert "pairs.jsonl:2: the field 'gold' must be text or a number" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--gold", "1"], "both --gold and --response"),
        (["--gold", "1", "--file", "x"], "both --gold and --response"),
        (["--gold", "-", "--response", "-"], "only one"),
        (["--file", "missing.jsonl"], "cannot read missing.jsonl"),
        (["--gold", "1", "--response", "1", "--tolerance", "5%"], "relative error"),
    ],
)
def test_a_wrong_call(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize("jobs", [1, 2])
def test_rows_before_the_damage_in_a_file_are_still_graded(run, tmp_path, jobs):
    whole = gzip.compress(b'{"gold": "1", "response": "1"}\n' * 300)
    (tmp_path / "pairs.gz").write_bytes(whole + whole[:12])
    status, out, err = run("--file", tmp_path / "pairs.gz", "--jobs", jobs)
    assert (status, out.splitlines()[:200]) == (2, [f"{n}: correct" for n in range(1, 201)])
    assert "pairs.gz" in err
