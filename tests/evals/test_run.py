"""The runner: gates, reports, and lanes that should turn red."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from core.engine import pipeline
from core.evals.lanes.expected import SHAPES

ROOT = Path(__file__).parents[2]
BOUNDED = "math_bounded_grammar/v1"
ROPE = "Ann has 7 feet of rope. Ann uses 42 inches. How many feet does Ann have?"
CASE = {
    "case_id": "a",
    "problem": ROPE,
    "expected": "solved_correct",
    "expected_answer": 3.5,
    "expected_unit": "feet",
    "shape_category": "substance_qualifier",
}


def save(path, *rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def copy_of(lane, *cases):
    shutil.copytree(ROOT / "evals" / lane, "copy")
    if cases:
        save("copy/cases.jsonl", *cases)
    return "copy"


def edit(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(old, new))


def test_the_bounded_lane_passes_and_matches_its_committed_report(run):
    status, report = run(BOUNDED, "--check")
    figures = {"cases_total": 50, "correct": 50, "wrong": 0, "refused": 10, "correct_rate": 1}
    assert report["metrics"] == figures
    assert (status, report["exit_criterion"]["passed"]) == (0, True)


def test_the_bounded_lane_covers_every_shape_and_operation():
    report = json.loads((ROOT / "evals" / BOUNDED / "report.json").read_bytes())
    expected = Counter(row["expected"] for row in report["per_case"])
    assert expected == {"solved_correct": 35, "solved_wrong": 5, "refused": 10}
    assert set(report["by_shape"]) == set(SHAPES)
    assert set(report["by_operation"]) >= {
        *("add", "subtract", "transfer", "multiply", "divide", "apply_rate"),
        *("compare_additive", "compare_multiplicative"),
    }


def test_reports_are_byte_equal_across_seeds_locales_folders_and_workers(run, tmp_path):
    lanes = [[BOUNDED], ["everyday_english/v1", "--limit", "20"]]
    script = f"""
from contextlib import suppress
from core.evals.run import main
for lane in {lanes}:
    with suppress(SystemExit):
        main([*lane, "--jobs", "2"])
"""
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    settings = {"PYTHONHASHSEED": seed, "PYTHONPATH": str(ROOT)}
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    there = tmp_path / "elsewhere"
    there.mkdir()
    environment = os.environ | settings | ascii_locale
    subprocess.run([sys.executable, "-c", script], cwd=there, env=environment, check=True)
    for lane in lanes:
        run(*lane)
        for name in ("report.json", "report.html"):
            assert (there / "runs" / lane[0] / name).read_bytes() == Path("out", name).read_bytes()


@pytest.mark.parametrize("verified", [True, False])
def test_a_broken_solver_turns_the_lane_red(run, monkeypatch, verified):
    prove = pipeline.prove

    def off_by_one(*arguments):
        proof = prove(*arguments)
        return replace(proof, answer=proof.answer + 1)

    monkeypatch.setattr(pipeline, "prove", off_by_one)
    if not verified:
        monkeypatch.setattr(pipeline, "find_fault", lambda _proof, _units: None)
    status, report = run(BOUNDED)
    assert (status, report["exit_criterion"]["passed"]) == (1, False)
    assert report["metrics"]["wrong"] >= 35
    assert report["per_case"][0].get("refusal") == ("verification_failed" if verified else None)


@pytest.mark.parametrize(
    ("changes", "passes"),
    [
        ({}, True),
        ({"expected_answer": "7/2", "expected_unit": "foot"}, True),
        ({"expected_unit": "FT"}, True),
        ({"expected_unit": None}, True),
        ({"expected_unit": "yards"}, False),
        ({"expected_answer": 4}, False),
        ({"expected": "solved_wrong", "expected_answer": 4}, True),
        ({"expected": "solved_wrong"}, False),
        ({"expected": "refused"}, False),
        ({"problem": "Ann possesses it."}, False),
        ({"problem": "Ann possesses it.", "expected": "solved_wrong"}, False),
        ({"problem": "Ann possesses it.", "expected": "refused"}, True),
        ({"problem": "Ann xyzs.", "expected": "refused", "expected_refusal": "ambiguous"}, False),
    ],
)
def test_any_outcome_but_the_expected_one_is_wrong(run, changes, passes):
    status, report = run(copy_of(BOUNDED, CASE | changes))
    assert (status, report["metrics"]["wrong"]) == ((0, 0) if passes else (1, 1))


@pytest.mark.parametrize(
    "changes",
    [
        {"expected": "solved"},
        {"expected_answer": None},
        {"expected_answer": "many"},
        {"expected_refusal": "nonsense"},
        {"shape_category": "other"},
        {"problem": None},
        {"case_id": "a"},
    ],
)
def test_a_malformed_case_stops_the_run_with_its_file_and_line(run, capsys, changes):
    assert run(copy_of(BOUNDED, CASE, CASE | {"case_id": "b"} | changes)) == (2, None)
    assert "cases.jsonl:2: " in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("schema_version = 1", "schema_version = 2", "reads schema_version 1"),
        ("schema_version = 1", "schema_version", "line 1"),
        ("exit_criteria", "exit_criterion", "unknown setting"),
        ("wrong == 0", "wrong is 0", "cannot read"),
        ("wrong == 0", "wron == 0", "no metric 'wron'"),
        ('"expected_outcome"', '"other"', "scoring must be"),
        ('version = "v1"', 'version = "../v1"', "version must be"),
    ],
)
def test_a_faulty_manifest_is_explained(run, capsys, old, new, message):
    edit(f"{copy_of(BOUNDED)}/lane.toml", old, new)
    assert run("copy") == (2, None)
    assert message in capsys.readouterr().err


def test_a_lane_that_names_no_grammar_reads_english(run):
    lane = copy_of(BOUNDED, CASE | {"problem": ROPE.replace("Ann uses", "Then she used")})
    assert run(lane)[0] == 1
    edit("copy/lane.toml", 'grammar = "v1"', "")
    assert run(lane)[0] == 0


def test_check_notices_an_edited_case_but_not_a_resaved_file(run, capsys):
    run(copy_of(BOUNDED, CASE))
    shutil.copy("out/report.json", "copy")
    for path in Path("copy").iterdir():
        path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert run("copy", "--check")[0] == 0
    save("copy/cases.jsonl", CASE | {"problem": ROPE.replace("Ann", "Bo")})
    status, report = run("copy", "--check")
    assert (status, report["exit_criterion"]["passed"]) == (1, True)
    assert "differs from the committed one" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent/v1"], BOUNDED),
        (["word_problems/v1"], "--data"),
        (["word_problems/v1", "--data", os.devnull], "no cases"),
    ],
)
def test_a_run_with_nothing_to_score_does_not_pass(run, capsys, arguments, message):
    assert run(*arguments) == (2, None)
    assert message in capsys.readouterr().err


def test_labelled_verdicts_are_counted_apart(run):
    lane = copy_of("word_problems/v1")
    save("copy/errata.jsonl", {"id": "mislabelled", "answer": "7/2", "why": "7 - 3.5"})
    data = save(
        "data.jsonl",
        {"id": "right", "problem": ROPE, "answer": 3.5},
        {"id": "mislabelled", "problem": ROPE, "answer": 35},
        {"id": "unread", "problem": "Qwerty uiop?", "answer": 1},
        {"id": "unanswerable", "problem": "How many pears does Ann have?", "answer": None},
        {"id": "trap", "problem": ROPE, "answer": None},
    )
    status, report = run(lane, "--data", data)
    verdicts = [row["verdict"] for row in report["per_case"]]
    assert (status, verdicts) == (1, ["correct", "disputed", "refused", "refused", "wrong"])
    assert (report["metrics"]["answerable"], report["metrics"]["answered_rate"]) == (3, 0.6667)
    assert run(lane, "--data", data, "--limit", "4")[0] == 0


def test_the_kind_is_found_in_any_case_of_letters(run):
    rows = (
        {"problem": ROPE, "answer": 3.5} | more for more in ({"KIND": "rope"}, {"kinds": ["a"]})
    )
    _, report = run("word_problems/v1", "--data", save("data.jsonl", *rows))
    assert (list(report["by_kind"]), report["metrics"]["correct"]) == (["rope"], 2)


def test_refusing_everything_fails_the_floor(run):
    status, report = run(copy_of("everyday_english/v1", {"problem": "Qwerty?", "answer": 1}))
    assert (status, report["metrics"]["wrong"]) == (1, 0)


def test_a_bad_row_of_data_is_listed_and_the_rest_are_scored(run, capsys):
    data = save("data.jsonl", {"problem": ROPE}, {"problem": ROPE, "answer": "7/2"})
    status, report = run("word_problems/v1", "--data", data)
    assert (status, report["exit_criterion"]["passed"]) == (2, False)
    assert (report["metrics"]["correct"], report["unreadable"][0]["line"]) == (1, 1)
    assert "data.jsonl:1: the field 'answer' is missing" in capsys.readouterr().err
