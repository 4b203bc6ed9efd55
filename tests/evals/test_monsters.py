"""Monstrous rows and reports get a clear result, and never a traceback."""

import json
from pathlib import Path

import pytest

from core import InputError
from core.evals import Model, evaluate, rank_runs

ROW = {"id": 1, "problem": "How many?", "answer": 7, "expression": "x**2"}
DEEP = json.loads("[" * 300 + "]" * 300)
LONG = "9" * 100_000


@pytest.mark.parametrize(
    ("lane", "field"),
    [
        ("word_problems", "kind"),
        ("fresh_word_problems", "kinds"),
        ("competition_math", "level"),
        ("competition_math", "type"),
        ("derivative", "tier"),
    ],
)
def test_a_long_name_of_a_group_spoils_only_its_row(run, write_rows, lane, field):
    rows = [ROW | {field: "a" * 500}, ROW | {"id": 2, field: LONG}]
    status, report = run(f"{lane}/v1", "--data", write_rows("d.jsonl", rows))
    assert (status, report["metrics"]["cases_total"]) == (2, 1)
    assert report["unreadable"][0]["error"] == f"the field {field!r} is longer than 500 characters"


@pytest.mark.parametrize(
    ("response", "verdict"),
    [
        ("word " * 500_000, "undecided"),
        (f"\\boxed{{{LONG}}}", "undecided"),
        ("\\boxed{1e999999999}", "undecided"),
        ("\0\ud800 \\boxed{7}", "correct"),
    ],
    ids=["text", "digits", "exponent", "unprintable"],
)
def test_a_monstrous_response_has_a_verdict(write_rows, tmp_path, response, verdict):
    data = write_rows("d.jsonl", [ROW])
    report = evaluate("word_problems/v1", data=data, responses={1: response}, out=tmp_path)
    assert report["per_case"][0]["verdict"] == verdict
    assert (tmp_path / "report.html").stat().st_size < 100_000


@pytest.mark.parametrize(
    ("setting", "cause"),
    [(DEEP, "more than 100 levels"), (LONG * 11, "longer than 1,000,000 characters")],
    ids=["deep", "long"],
)
def test_monstrous_settings_are_named_wherever_they_enter(
    run, write_rows, server, capsys, setting, cause
):
    data, settings = write_rows("d.jsonl", [ROW]), {"settings": {"a": setting}}
    with pytest.raises(InputError, match=cause):
        evaluate("word_problems/v1", data=data, model=Model("m", server.url, extra_body=settings))
    saved = write_rows(
        "r.jsonl", [{"id": 1, "response": "7", "schema_version": 1, "run": settings}]
    )
    assert run("word_problems/v1", "--data", data, "--responses", saved) == (2, None)
    assert cause in capsys.readouterr().err
    _, report = run("word_problems/v1", "--data", data)
    Path("out/report.json").write_text(json.dumps(report | {"answered_by": settings}))
    with pytest.raises(InputError, match=cause):
        rank_runs("out")
