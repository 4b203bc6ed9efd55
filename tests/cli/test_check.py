"""The slips that `core check` shows, for one response and for a file."""

import json

import pytest

FIGS = "Ann had 9 figs. She ate 2. How many figs are left?"
ROWS = (
    f"id,question,completion\na,{FIGS},9 - 2 = 6. The answer is 6.\nb,{FIGS},7\nc,Why?,2 x 3 = 5\n"
)


@pytest.mark.parametrize("problem", [FIGS, "Why?"])
def test_slips_are_shown_whether_or_not_the_problem_is_solved(cli, problem):
    code, out, _ = cli("check", problem, "--answer", "9 - 2 = 6. The answer is 6.")
    assert code == 1 and "9 - 2 = 6 (it comes to 7)" in out
    assert ("6, where the proof has 7" in out) == (problem == FIGS)


def test_a_file_is_checked_row_by_row(cli, tmp_path):
    (path := tmp_path / "replies.csv").write_text(ROWS)
    code, out, err = cli("check", "--file", path, "--json")
    rows = [json.loads(line) for line in out.splitlines()]
    assert [(row["id"], row["verdict"], [s["value"] for s in row["slips"]]) for row in rows] == [
        ("a", "contradicted", ["7"]),
        ("b", "confirmed", []),
        ("c", "refused", ["6"]),
    ]
    assert code == 0 and "1 confirmed, 1 contradicted, 1 refused, 0 unreadable; 2 with slips" in err
    assert "c: slip: 2 x 3 = 5 (it comes to 6)" in cli("check", "--file", path)[1]


def test_a_bad_row_is_reported_and_the_rest_are_checked(cli, tmp_path):
    rows = [{"problem": FIGS, "response": response} for response in (True, 7, None)]
    (path := tmp_path / "replies.jsonl").write_text("\n".join(map(json.dumps, rows)))
    code, _, err = cli("check", "--file", path)
    assert code == 2 and "1 confirmed, 0 contradicted, 1 refused, 1 unreadable" in err


@pytest.mark.parametrize("call", [[], [FIGS], [FIGS, "--answer", "7", "--file", "rows.csv"]])
def test_a_text_and_an_answer_or_else_a_file(cli, call):
    code, _, err = cli("check", *call)
    assert code == 2 and "give either" in err
