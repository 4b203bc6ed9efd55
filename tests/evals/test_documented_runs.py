"""The model runs that the docs show, with our server for the model and a small file for MATH."""

import re
import shlex
from pathlib import Path

import pytest

from core.evals.run import main

ROOT = Path(__file__).parents[2]
ADDRESS = re.compile(r"\bURL\b|http://127\.0\.0\.1:8000/v1")


def shown(page, pattern, server, place=0):
    text = (ROOT / page).read_text("utf-8").replace("\\\n", "")
    example = re.findall(pattern, text, re.MULTILINE)[place]
    example, addresses = ADDRESS.subn(server.url, example)
    assert addresses == 1
    return example


@pytest.mark.parametrize(
    ("page", "place"), [("README.md", 0), ("docs/benchmarks.md", 0), ("docs/benchmarks.md", 1)]
)
def test_the_command(page, place, server, write_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    row = {"problem": "Halve 2.", "level": "Level 1", "solution": "\\boxed{1}"}
    data = write_rows("math.jsonl", [row])
    Path("runs").mkdir()
    command = shown(page, r"^python -m core\.evals\.run (.* --model .*)", server, place)
    with pytest.raises(SystemExit) as stop:
        main([*shlex.split(command), "--data", str(data)])
    assert (stop.value.code, len(server.requests)) == (0, 1)


def test_the_python(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(shown("docs/benchmarks.md", r"^```python\n([^`]+)", server), names)
    assert names["report"]["metrics"]["cases_total"] == 5
    assert [request.body["top_k"] for request in server.requests] == [20] * 5
