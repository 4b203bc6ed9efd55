"""`core generate word-problems`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.cli import main


@pytest.fixture
def run(capfd, tmp_path):
    def generate(*arguments, out=tmp_path / "out"):
        with pytest.raises(SystemExit) as ended:
            main(["generate", "word-problems", "--seed", "7", "--out", str(out), *arguments])
        path = out / "problems.jsonl"
        return ended.value.code, capfd.readouterr().err, path.is_file() and path.read_bytes()

    return generate


def test_rows_and_settings_are_written(run, tmp_path):
    status, _, written = run("--count", "5", "--steps", "2", "--operations", "Subtract, add")
    rows = [json.loads(line) for line in written.splitlines()]
    assert status == 0
    assert [(r["schema_version"], r["id"], len(r["steps"]), type(r["answer"])) for r in rows] == [
        (1, f"7-{index}", 2, str) for index in range(5)
    ]
    recipe = json.loads((tmp_path / "out/settings.json").read_bytes())
    assert (recipe["seed"], recipe["settings"]["operations"]) == (7, ["add", "subtract"])


def test_a_longer_run_in_another_process_starts_with_the_same_bytes(run, tmp_path):
    options = ["--irrelevant", "0-2", "--unanswerable", "0.3"]
    command = ["generate", "word-problems", "--seed", "7", "--count", "40", "--out", tmp_path]
    subprocess.run(
        [sys.executable, "-m", "core", *command, *options],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "99", "LC_ALL": "C"},
        check=True,
    )
    assert (tmp_path / "problems.jsonl").read_bytes().startswith(run("--count", "30", *options)[2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--steps", "9"], "--steps must lie from 1 to 8"),
        (["--steps", "3-2"], "the smaller first"),
        (["--irrelevant", "many"], "--irrelevant takes a number or a range"),
        (["--operations", "add,power"], "not 'power'"),
        (["--units", ","], "--units takes counts"),
        (["--unanswerable", "20"], "a share from 0 to 1"),
        (["--unanswerable", "nan"], "a share from 0 to 1"),
        (["--kinds", "price", "--units", "metric"], "found no story"),
    ],
)
def test_unusable_settings_are_explained_and_nothing_is_written(run, arguments, message):
    status, error, written = run(*arguments)
    assert (status, written) == (2, False)
    assert message in error


def test_a_file_in_place_of_the_folder(run, tmp_path):
    (tmp_path / "taken").write_text("mine")
    status, error, _ = run("--count", "1", out=tmp_path / "taken")
    assert (status, (tmp_path / "taken").read_text()) == (2, "mine")
    assert "cannot write" in error


def test_a_pool_writes_the_same_bytes(run):
    assert run("--count", "30", "--jobs", "2") == run("--count", "30")
