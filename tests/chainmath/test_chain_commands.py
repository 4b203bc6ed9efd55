"""The three commands, as a user runs them."""

import json
from pathlib import Path

import pytest

from core.cli import main


@pytest.fixture
def core(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def core(command):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        return stop.value.code, *capsys.readouterr()

    return core


def test_generate_solve_and_score(core):
    status, _, warning = core("generate chainmath --seed 9 --out d --count 20 --depth 14")
    assert status == 0 and "a depth of only 11" in warning  # 1 + 1 + 4 + 3 + 2
    Path("prompt").write_text(
        Path("d/benchmark_9.txt").read_text("utf-8"), "utf-16", newline="\r\n"
    )
    status, answers, _ = core("chain solve prompt --encoding utf-16")
    assert status == 0
    Path("answers").write_text(answers)
    assert "Final score: 100.00" in core("chain score answers d/benchmark_9.json")[1]
    status, report, _ = core("chain score answers d/benchmark_9.json --json --invalid-first-try")
    assert (status, json.loads(report)["final_score"]) == (0, 90)


def test_a_refusal_is_status_1(core):
    Path("p").write_text("1. Divide 1 by 3.\n2. Divide 1 by 4.\n3. Divide 1 by 0.\n")
    status, printed, warning = core("chain solve p")
    sheet = json.loads(printed)
    assert sheet["answers"] == [{"id": 1, "answer": "1/3"}, {"id": 2, "answer": 0.25}]
    assert (status, sheet["refused"][0]["refusal"]["code"]) == (1, "impossible")
    assert "question 3 is refused" in warning


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("chain solve absent", "cannot read absent"),
        ("chain solve file", "file: there is no question"),
        ("chain score file file", "file: this is not a key"),
        ("generate chainmath --seed 1 --out file --count 2", "cannot write"),
    ],
)
def test_unusable_input_is_status_2(core, command, message):
    Path("file").write_text("{}")
    status, printed, error = core(command)
    assert (status, printed) == (2, "") and message in error
