"""Outputs of lm-evaluation-harness and EvalScope, and our requests beside EvalScope's."""

import json
import shutil
from pathlib import Path

import pytest

from core import InputError
from core.evals import evaluate

HERE = Path(__file__).with_name("harnesses")
STORIES, MATHS = HERE / "stories/test.jsonl", HERE / "maths/test.jsonl"
(ONCE,) = HERE.glob("lm-eval/tiny/samples_stories_2*")
(TWICE,) = HERE.glob("lm-eval/tiny/samples_stories_twice*")
REPEATS = HERE / "evalscope-repeats"


def column(report, name):
    return [row[name] for row in report["per_case"]]


@pytest.mark.parametrize(
    "lane",
    [
        ["gsm8k/v1", "--data", STORIES],
        ["word_problems/v1", "--data", STORIES],
        ["math_answers/v1"],
        ["math_answers/v1", "--data", ONCE],
        ["math_answers/v1", "--data", ONCE, "--column", "gold=target"],
        ["math_answers/v1", "--data", ONCE, "--column", "problem=doc.question"],
    ],
)
def test_lm_eval_has_a_row_for_each_filter_and_each_problem_counts_once(run, lane):
    _, report = run(*lane, "--responses", ONCE)
    assert column(report, "verdict") == ["correct", "correct", "wrong"]
    assert "samples" not in report["metrics"] and report["unreadable"] == []


@pytest.mark.parametrize("data", [[], ["--data", STORIES]])
@pytest.mark.parametrize(
    "saved", [TWICE, REPEATS, *sorted(REPEATS.glob("*/tiny/*.jsonl"))], ids=range(4)
)
def test_repeats_are_samples(run, saved, data):
    """The server gets the first problem right, the second every other time, and the third never."""
    status, report = run("math_answers/v1", *data, "--responses", saved)
    assert (status, column(report, "score")) == (0, ["1", "1/2", "0"])
    assert report["metrics"]["pass_at"] == {"1": 0.5, "2": 0.6667}


def test_evalscope_numbers_each_level_from_0_so_its_rows_are_paired_by_text(run):
    status, report = run(
        "competition_math/v1", "--data", MATHS, "--responses", HERE / "evalscope-math"
    )
    assert column(report, "verdict") == ["truncated", "correct", "wrong", "correct"]
    assert (status, report["answered_by"]["model"]) == (0, "tiny")
    assert report["usage"] == {"prompt_tokens": 80, "completion_tokens": 40}


def test_an_example_in_the_prompt_is_not_taken_for_the_problem(run, write_rows):
    example = {"problem": "Find $6 + 9$.", "answer": 15}
    data = write_rows("d.jsonl", [example, *map(json.loads, MATHS.read_text().splitlines())])
    _, report = run("math_answers/v1", "--data", data, "--responses", HERE / "evalscope-math")
    assert column(report, "verdict") == ["missing", "truncated", "correct", "wrong", "correct"]


def test_a_changed_problem_gets_no_response(run, capsys):
    Path("d.jsonl").write_text(STORIES.read_text().replace("14 cars", "15 cars"))
    status, report = run("gsm8k/v1", "--data", "d.jsonl", "--responses", ONCE)
    assert (status, column(report, "verdict")) == (1, ["missing", "correct", "wrong"])
    assert "not in the data: 1" in capsys.readouterr().err


def test_two_runs_in_one_folder_are_not_taken_for_samples(tmp_path):
    with pytest.raises(InputError, match="answer the same problem"):
        evaluate("gsm8k/v1", data=STORIES, responses=HERE / "lm-eval", out=tmp_path)
    with pytest.raises(InputError, match="several runs"):
        evaluate("gsm8k/v1", data=STORIES, responses=HERE, out=tmp_path)


def test_lm_eval_names_its_model_in_the_results_beside_the_samples(run):
    shutil.copy(ONCE, ".")
    results = ONCE.name.replace("samples_stories", "results").removesuffix("l")
    Path(results).write_text('{"model_name": "tiny"}')
    assert run("math_answers/v1", "--responses", ONCE.name)[1]["answered_by"]["model"] == "tiny"


def test_predictions_alone_hold_no_golds(run, capsys):
    shutil.copy(next(REPEATS.glob("predictions/tiny/*")), "p.jsonl")
    assert run("math_answers/v1", "--responses", "p.jsonl") == (2, None)
    assert "hold no golds" in capsys.readouterr().err
    assert run("gsm8k/v1", "--data", STORIES, "--responses", "p.jsonl")[0] == 0


def test_a_response_may_be_at_a_dotted_path(run, write_rows):
    saved = write_rows(
        "r.jsonl", [{"meta": {"n": n}, "out": [{"text": "#### 27"}]} for n in range(3)]
    )
    data = write_rows(
        "d.jsonl", [{"meta": {"n": n}, "problem": "?", "answer": 26 + n} for n in range(3)]
    )
    columns = "--column", "id=meta.n", "--column", "response=out.0.text"
    _, report = run("math_answers/v1", "--data", data, "--responses", saved, *columns)
    assert column(report, "verdict") == ["wrong", "correct", "wrong"]


def test_at_temperature_0_our_requests_are_evalscopes(run, server):
    model = "--model", "tiny", "--api-url", server.url, "--temperature", 0
    run("competition_math/v1", "--data", MATHS, "--shots", 2, *model)
    theirs = map(json.loads, (HERE / "evalscope-requests.jsonl").read_text().splitlines())
    ours = ([request.path, request.body] for request in server.requests)
    assert sorted(ours, key=lambda r: str(r[1]["messages"])) == sorted(
        theirs, key=lambda r: str(r[1]["messages"])
    )


def test_without_shots_our_gsm8k_prompt_is_evalscopes(run, server):
    run("gsm8k/v1", "--data", STORIES, "--model", "tiny", "--api-url", server.url)
    rows = map(json.loads, next(REPEATS.glob("predictions/tiny/*")).read_text().splitlines())
    assert {r.prompt for r in server.requests} == {row["messages"][0]["content"] for row in rows}
