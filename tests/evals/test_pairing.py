"""Responses are paired by id, and a pairing is never guessed."""

from pathlib import Path

import pytest

LANES = ["word_problems/v1", "competition_math/v1", "gsm8k/v1"]
SIZE = 5

each_lane = pytest.mark.parametrize("lane", LANES)


@pytest.fixture
def grade(run, write_rows):
    """Grade perfect responses. `ids` gives a row's id fields, and `name` its response's."""

    def grade(lane, ids, name, rows=range(SIZE), *more):
        data = [
            {"question": f"Qwerty {n}?", "answer": f"So\n#### {n + 50}"} | ids(n)
            for n in range(SIZE)
        ]
        saved = [{"response": f"\\boxed{{{n + 50}}}"} | name(n) for n in rows]
        files = "--data", write_rows("d.jsonl", data), "--responses", write_rows("r.jsonl", saved)
        _, report = run(lane, *files, *more)
        return report and [row["verdict"] for row in report["per_case"]]

    return grade


def no_id(_n):
    return {}


def idx(n):
    return {"idx": n}


@each_lane
@pytest.mark.parametrize(
    ("ids", "name"),
    [
        (idx, idx),
        (idx, lambda n: {"id": n}),
        (no_id, idx),
        (no_id, lambda n: {"id": n + 1}),
        (lambda n: {"id": n + 1, "idx": n}, idx),
        (lambda n: {"idx": n, "unique_id": f"u{n}"}, lambda n: {"id": f"u{n}"}),
    ],
)
def test_perfect_responses_score_in_full(grade, lane, ids, name):
    assert grade(lane, ids, name) == ["correct"] * SIZE


@each_lane
def test_without_response_0_the_rest_keep_their_problems(grade, lane, capsys):
    expected = ["missing"] + ["correct"] * (SIZE - 1)
    assert grade(lane, idx, idx, range(1, SIZE)) == expected
    assert grade(lane, no_id, idx, range(1, SIZE)) is None
    assert "counted from 0 or from 1" in capsys.readouterr().err
    assert grade(lane, no_id, idx, range(1, SIZE), "--first-id", 0) == expected


@each_lane
@pytest.mark.parametrize("limit", [[], ["--limit", 2]])
@pytest.mark.parametrize(("data_from", "responses_from"), [(0, 1), (1, 0)])
def test_numbers_that_are_out_of_step_stop_the_run(
    grade, lane, data_from, responses_from, limit, capsys
):
    ids, name = (lambda n: {"idx": n + data_from}), (lambda n: {"id": n + responses_from})
    assert grade(lane, ids, name, range(SIZE), *limit) is None
    assert "ids do not fit" in capsys.readouterr().err


@each_lane
def test_responses_to_just_the_limit_or_to_more_than_the_data_are_paired(grade, lane):
    assert grade(lane, no_id, lambda n: {"id": n + 1}, range(2), "--limit", 2) == ["correct"] * 2
    assert grade(lane, idx, idx, range(SIZE + 3)) == ["correct"] * SIZE


@each_lane
def test_regrading_against_a_changed_problem_stops_but_a_mended_gold_is_welcome(
    run, server, write_rows, capsys, lane
):
    rows = [{"id": n, "problem": f"Qwerty {n}?", "answer": 2} for n in range(2)]
    model = (
        "--model",
        "m",
        "--api-url",
        server.url,
        "--shots",
        1,
        "--train",
        write_rows("t.jsonl", [rows[0] | {"problem": "Uiop?"}]),
    )
    run(lane, "--data", write_rows("d.jsonl", rows), *model, out="asked")
    Path("t.jsonl").unlink()
    write_rows("d.jsonl", [rows[0], rows[1] | {"answer": 1}])
    assert run(lane, "--data", "d.jsonl", "--responses", "asked")[1]["metrics"]["correct"] == 1
    write_rows("d.jsonl", [rows[0], rows[1] | {"problem": "Qwerty 7?"}])
    assert run(lane, "--data", "d.jsonl", "--responses", "asked/responses.jsonl") == (2, None)
    assert "another prompt for the id 1" in capsys.readouterr().err
