"""The lane derivative/v1, and the commands that go with it."""

import json

import pytest

from core.cli import main
from core.evals import evaluate
from core.evals.lanes.derivative import Derivatives
from core.evals.manifest import load_manifest
from core.evals.options import Options

ROWS = [
    {"id": "right", "expression": "x**3", "tier": "easy"},
    {"id": "slip", "expression": "(2*t + 1)**3", "variable": "t", "tier": "easy"},
    {"id": "garbled", "expression": r"\sin x"},
    {"id": "silent", "expression": "x*exp(x)"},
]
RESPONSES = {
    "right": "Think. " * 50 + r"\boxed{3x^2}",
    "slip": r"$y' = 6(2t+1)^2 = \boxed{24t^2 + 6}$",
    "garbled": r"\boxed{\cos}",
    "silent": "I give up.",
}


def run(capfd, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code, capfd.readouterr().out


def test_a_model_s_report(tmp_path):
    data = tmp_path / "cases.jsonl"
    data.write_text("\n".join(map(json.dumps, ROWS)))
    report = evaluate("derivative/v1", data=data, responses=RESPONSES, out=tmp_path)
    counts = [report["metrics"][name] for name in ("correct", "wrong", "unreadable", "no_answer")]
    assert counts == [1, 1, 1, 1]
    easy = report["by_tier"]["easy"]
    assert easy["correct_rate_low"] < easy["correct_rate"] == 0.5 < easy["correct_rate_high"]
    assert report["by_rule"]["chain"]["wrong"] == report["by_rule"]["product"]["no_answer"] == 1
    assert report["by_depth"]["02"]["cases_total"] == 2
    assert report["by_size"]["000-007"]["cases_total"] == 4
    lengths = {band: found["correct_rate"] for band, found in report["by_length"].items()}
    assert lengths == {"0000000-0000255": 0, "0000256-0000511": 1}
    assert report["per_case"][1]["slip"]["right"] == "24t^2 + 6"


def test_a_generated_file_is_the_lane_of_its_seed(tmp_path, capfd):
    arguments = "--seed", 9, "--count", 4, "--tier", "1,2", "--out", tmp_path
    assert run(capfd, "generate", "derivatives", *arguments)[0] == 0
    data = tmp_path / "cases.jsonl"
    keys = {row["id"]: row["answer"] for row in map(json.loads, data.read_text().splitlines())}
    read = evaluate("derivative/v1", data=data, responses=keys, out=tmp_path)
    made = evaluate("derivative/v1", seed=9, limit=4, subset="1,2", out=tmp_path / "made")
    assert read["digests"] == made["digests"]
    assert read["metrics"]["correct"] == made["metrics"]["correct"] == 4


def test_the_prompt_asks_for_reasoning_and_a_box():
    (case,) = Derivatives(load_manifest("derivative/v1"), Options()).generate(None, 1)
    assert all(part in case.problem for part in (case.key.latex, "step by step", r"\boxed{}"))


def test_the_command(capfd):
    status, printed = run(capfd, "diff", "-theta**2", "--var", "theta", "--json")
    assert (status, json.loads(printed)["latex"]) == (0, r"-2 \theta")
    status, printed = run(capfd, "diff", "erf(x)")
    assert status == 1
    assert "'erf'" in printed
    assert run(capfd, "diff", "x^2", "--response", "2x")[0] == 0
    assert run(capfd, "diff", "x^2", "--response", "x")[0] == 1
    assert run(capfd, "diff", "--jsno")[0] == 2
