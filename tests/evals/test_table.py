"""The table of models by benchmarks."""

import re
from pathlib import Path

import pytest

from core.evals import evaluate, rank_runs

SIZES = {"algebra": 4, "geometry": 2, "puzzles": 5}


@pytest.fixture
def sit(write_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def sit(out, name, right, lane="math_answers/v1", **options):
        rows = [{"id": n, "problem": f"{name}?", "answer": 1} for n in range(SIZES[name])]
        responses = {n: f"\\boxed{{{int(n < right)}}}" for n in range(SIZES[name])}
        data = write_rows(f"{name}.jsonl", rows)
        evaluate(lane, data=data, responses=responses, out=f"runs/{out}", **options)

    return sit


@pytest.mark.parametrize("folder", ["{model}/{name}", "{name}/{model}", "{model}-{name}"])
def test_each_model_has_a_row_and_an_average_of_the_benchmarks(sit, cli, folder):
    for model, rights in {"small": (1, 1, 0), "large": (3, 2, 1), "new": (4,)}.items():
        for name, right in zip(SIZES, rights, strict=False):
            sit(folder.format(model=model, name=name), name, right)
    lines = cli("leaderboard", "runs", "--html", "board.html").out.splitlines()
    assert [line.split() for line in lines[:4]] == [
        ["model", "algebra", "geometry", "puzzles", "average"],
        ["large", "75.00%", "100.00%", "20.00%", "65.00%"],
        ["small", "25.00%", "50.00%", "0.00%", "25.00%"],
        ["new", "100.00%", "-", "-", "-"],
    ]
    assert lines[5].startswith("algebra (math_answers/v1), 4 cases")
    page = Path("board.html").read_text("utf-8")
    assert "<td>large</td><td>75.0%</td><td>100.0%</td><td>20.0%</td><td>65.0%</td>" in page
    assert sorted(re.findall("<h1>(.*)</h1>", page)[1:]) == list(SIZES)


def test_names_may_be_given_and_no_two_columns_or_runs_are_merged(sit):
    sit("1", "algebra", 4, "gsm8k/v1", model_name="m")
    sit("2", "algebra", 1, "gsm8k/v1", model_name="m", limit=2)
    sit("3", "geometry", 1, dataset="shapes", model_name="m")
    table = rank_runs("runs")["table"]
    cells = zip(table["benchmarks"], table["models"][0]["scores"], strict=True)
    assert {column["name"]: score for column, score in cells} == {
        "gsm8k (2 cases)": 0.5,
        "gsm8k (4 cases)": 1,
        "shapes": 0.5,
    }
    sit("4", "geometry", 2, model_name="m")
    assert len(rank_runs("runs")["table"]["models"]) == 4
