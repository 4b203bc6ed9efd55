"""Runs of release 0.1.0 regrade, resume and rank, though prompts, limits and ids have changed."""

import json
import re
import shutil
from pathlib import Path

import pytest

from core.evals import rank_runs

STORED = Path(__file__).parents[1] / "stored/0.1.0"
MATH = "competition_math/v1", "--data", "math-run/data.jsonl"
WORDS = "word_problems/v1", "--data", "idx-run/data.jsonl"


@pytest.fixture(autouse=True)
def copies(run, server):
    for name in ("math-run", "idx-run"):
        journal = shutil.copytree(STORED / name, Path(name)) / "responses.jsonl"
        journal.write_text(re.sub('http://[^"]+', server.url, journal.read_text()))


def stored(name):
    return json.loads((STORED / name / "report.json").read_bytes())


def drop_last_response(name):
    journal = Path(name, "responses.jsonl")
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:-1]))


def test_math_regrades_to_the_same_report_and_shares_its_board(run):
    _, report = run(*MATH, "--limit", 2, "--responses", "math-run/responses.jsonl")
    assert report == stored("math-run")
    (board,) = rank_runs(["math-run", "out"])["boards"]
    assert [row["score"] for row in board["ranked"]] == [0.5, 0.5]


def test_math_resumes_with_the_prompt_and_the_cases_that_it_began_with(run, server):
    drop_last_response("math-run")
    model = "--model", "old", "--api-url", f"{server.url}?api-version=1"
    _, report = run(*MATH, "--limit", 2, *model, out="math-run")
    (request,) = server.requests
    assert request.prompt.endswith(
        "Find $2^{9}$.\n\nPlease reason step by step, and put your final answer within \\boxed{}."
    )
    assert report["answered_by"] == stored("math-run")["answered_by"]
    assert run(*MATH, "--limit", 2, "--responses", "math-run")[1] == report
    other = "--model", "old", "--api-url", f"{server.url}?api-version=2"
    assert run(*MATH, "--limit", 2, *other, out="math-run") == (2, None)


def test_force_starts_another_model_on_todays_prompt(run, server):
    run(*MATH, "--limit", 2, "--model", "new", "--api-url", server.url, "--force", out="math-run")
    assert [request.prompt[-2:] for request in server.requests] == [".\n", ".\n"]


def test_row_numbers_stay_with_their_problems_where_the_data_has_an_idx(run, server):
    _, report = run(*WORDS, "--responses", "idx-run/responses.jsonl")
    verdicts = [(row["id"], row["verdict"]) for row in report["per_case"]]
    assert verdicts == [(0, "correct"), (1, "wrong"), (2, "wrong")]
    assert len(rank_runs(["idx-run", "out"])["boards"]) == 1
    drop_last_response("idx-run")
    server.behave = lambda _request: server.says("\\boxed{1250}")
    for _ in range(2):
        _, report = run(*WORDS, "--model", "old", "--api-url", server.url, out="idx-run")
        assert [row["verdict"] for row in report["per_case"]] == ["correct", "wrong", "correct"]
    assert ["printer" in request.prompt for request in server.requests] == [True]


@pytest.mark.parametrize(("lane", "old"), [(MATH, "7x = 91"), (WORDS, "14 cars on")])
def test_a_changed_problem_is_noticed_by_the_prompts_digest(run, capsys, lane, old):
    data = Path(lane[2])
    data.write_text(data.read_text().replace(old, old.replace("1", "8")))
    assert run(*lane, "--responses", data.parent) == (2, None)
    assert "the problems have changed" in capsys.readouterr().err
