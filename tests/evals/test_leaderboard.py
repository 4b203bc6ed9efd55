"""Ranking runs, and stopping one early."""

import json
import re
import threading
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from core import InputError
from core.cli import main
from core.evals import Model, evaluate, lanes, rank_runs
from core.evals.lanes.math_answers import CompetitionMath
from core.evals.verdicts import Mark, Verdict

LANE = "competition_math/v1"
SIZE = 40


@pytest.fixture(autouse=True)
def data(write_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"idx": n, "problem": f"Say {n}.", "level": 1, "answer": "1"} for n in range(SIZE)]
    write_rows("data.jsonl", rows)


def saved(name, right, without=(), **options):
    responses = {n: f"\\boxed{{{int(n in right)}}}" for n in range(SIZE) if n not in without}
    return evaluate(LANE, data="data.jsonl", responses=responses, out=f"runs/{name}", **options)


def amend(name, **fields):
    path = Path("runs", name, "report.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def board(**options):
    (only,) = rank_runs("runs", **options)["boards"]
    return only


def places(found):
    return [(r["name"], r["rank"], r["best_rank"], r["worst_rank"]) for r in found["ranked"]]


def number(request):
    return int(re.search(r"Say (\d+)", request.prompt)[1])


@pytest.fixture
def command(capfd):
    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["leaderboard", *arguments])
        return stop.value.code, *capfd.readouterr()

    return command


def test_ranks_intervals_and_what_cannot_be_separated(command):
    report = saved("a", range(30))
    saved("b", range(28)), saved("c", range(2, 30)), saved("d", range(10))
    found = board()
    assert places(found) == [("a", 1, 1, 3), ("b", 2, 1, 3), ("c", 2, 1, 3), ("d", 4, 4, 4)]
    first = found["ranked"][0]
    assert (first["score"], first["not_separated_from"]) == (0.75, ["b", "c"])
    assert (first["score_low"], first["score_high"]) == (0.5981, 0.8581)
    assert first["score_low"] == report["metrics"]["correct_rate_low"]
    status, out, _ = command("runs")
    assert status == 0
    assert re.search(r"^a +~1 +1 to 3 +75.00% +59.81% to 85.81%$", out, re.MULTILINE)
    assert re.search(r"^d +4 +4 +25.00%", out, re.MULTILINE)
    out = command("runs/d", "runs/c/report.json", "runs/b", "runs/a", "runs/d", "--json")[1]
    assert json.loads(out) == rank_runs("runs")


def test_pairing_separates_overlapping_intervals_until_more_runs_are_compared():
    saved("a", range(26)), saved("b", range(20))
    found = board()
    assert found["ranked"][0]["score_low"] < found["ranked"][1]["score_high"]
    assert [(p["lead"], p["p_value"], p["separated"]) for p in found["pairs"]] == [
        (0.15, 2 / 2**6, True)
    ]
    saved("c", range(23))
    assert not any(pair["separated"] for pair in board()["pairs"])


@pytest.mark.parametrize(
    ("fields", "difference"),
    [
        ({"version": "v2"}, "the lane competition_math/v2, not competition_math/v1"),
        ({"digests": {"cases": "0"}}, "other cases"),
        ({"answered_by": {"prompt": {"shots": 0}}}, "another prompt (shots 0, not 4)"),
    ],
)
def test_unlike_runs_get_boards_of_their_own(command, fields, difference):
    for name in "abc":
        saved(name, range(9))
        amend(name, answered_by={"prompt": {"shots": 4}})
    amend("a", **fields)
    first, second = rank_runs("runs")["boards"]
    assert [[run["name"] for run in b["ranked"]] for b in (first, second)] == [["b", "c"], ["a"]]
    assert (first["differs"], second["differs"]) == ([], [difference])
    assert difference in command("runs")[1]


def test_another_selection_or_other_errata_are_named():
    digests = saved("a", range(9))["digests"]
    saved("b", range(9), limit=10)
    amend("b", digests=digests | {"cases": "0", "errata": "1"})
    assert rank_runs("runs")["boards"][1]["differs"] == ["10 cases, not 40", "other errata"]


def test_the_engine_other_settings_and_unknown_prompts_share_a_board():
    evaluate(LANE, data="data.jsonl", out="runs/e")
    for name, heat in (("a", 0), ("b", 1)):
        saved(name, range(9))
        amend(name, answered_by={"model": "m", "prompt": {}, "settings": {"temperature": heat}})
    saved("c", range(8))
    found = board()
    assert [run["name"] for run in found["ranked"]] == ["m (runs/a)", "m (runs/b)", "c", "engine"]
    assert found["notes"] == [
        "the prompt is not recorded, and may differ, for c",
        "m (runs/b) has other settings than m (runs/a): temperature 1, not 0",
    ]


def test_a_run_with_gaps_is_ranked_only_on_request():
    saved("a", range(SIZE), without={3, 4})
    assert board()["ranked"] == []
    assert board()["unranked"][0]["reason"] == "no response to 2 of 40 cases"
    assert board(missing_as_wrong=True)["ranked"][0]["score"] == 0.95


def test_an_answer_that_agrees_with_an_erratum_is_right():
    rows = saved("a", ())["per_case"]
    amend("a", per_case=[{"verdict": "disputed"}, *rows[1:]])
    assert board()["ranked"][0]["score"] == 1 / SIZE


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"schema_version": 2}, "reads schema_version 1, not 2"),
        ({"digests": {}}, "lacks the field 'cases'"),
        ({"per_case": []}, "per_case has 0 rows"),
        ({"per_case": [7] * SIZE}, "per_case[0]: expected 'object', got 'int'"),
        ({"per_case": [{"verdict": "wrong", "score": "3/2"}] * SIZE}, "from 0 to 1"),
        ({"per_case": [{"verdict": "correct"}] * SIZE}, "40 correct, but metrics has 0"),
        ({"answered_by": "me"}, "answered_by: expected 'object | null'"),
        ({"answered_by": {"model": "m" * 501}}, "'model' is longer than 500"),
        ({"lane": "a" * 501}, "'lane' is longer than 500"),
    ],
)
def test_a_damaged_report_is_named_with_its_fault(command, fields, cause):
    saved("a", ())
    amend("a", **fields)
    status, out, error = command("runs")
    assert (status, out) == (2, "") and "runs/a/report.json" in error and cause in error


def test_what_is_not_a_run(command):
    Path("empty").mkdir()
    for given, cause in (
        ("empty", "no report.json"),
        ("x", "cannot read"),
        ("data.jsonl", "not a"),
    ):
        status, _, error = command(given)
        assert status == 2 and cause in error


class Marked(CompetitionMath):
    """A reply is its own mark, out of 100."""

    def judge(self, case, response):
        return replace(super().judge(case, response), credit=Fraction(response) / 100)


def test_a_lane_with_partial_credit_ranks_and_stops(monkeypatch):
    monkeypatch.setitem(lanes.SCORINGS, "competition_math", Marked)

    def marked(name, marks, **options):
        responses = dict(enumerate(map(str, marks)))
        options |= {"limit": len(marks), "out": f"runs/{name}", "force": True}
        return evaluate(LANE, data="data.jsonl", responses=responses, **options)

    assert marked("a", [84.5, 90, 95.5])["per_case"][0]["score"] == "169/200"
    marked("b", [10, 20, 30])
    found = board()
    assert [run["score"] for run in found["ranked"]] == [0.9, 0.2]
    assert places(found) == [("a", 1, 1, 2), ("b", 2, 1, 2)]
    assert "it takes at least 6 cases to separate any of 2 runs" in found["notes"]
    assert marked("c", [50, 50, 50], early_stop="runs", top=1)["early_stop"]["asked"] == 1
    marked("a", range(80, 86)), marked("b", range(70, 82, 2)), marked("c", range(6))
    assert places(rank_runs(["runs/a", "runs/b"])["boards"][0]) == [("a", 1, 1, 1), ("b", 2, 2, 2)]
    with pytest.raises(ValueError, match="from 0 to 1"):
        Mark(Verdict.WRONG, credit=Fraction(84))


@pytest.fixture
def ask(server):
    """Ask a model that gets one case in five, against a rival that gets three in four."""
    saved("rival", range(30))
    server.behave = lambda request: server.says(f"\\boxed{{{int(number(request) % 5 == 0)}}}")

    def ask(out, concurrency=1, **options):
        model = Model("weak", server.url, concurrency=concurrency, retries=0)
        options = {"early_stop": "runs/rival", "top": 1} | options
        return evaluate(LANE, data="data.jsonl", model=model, out=out, **options)

    return ask


def test_a_stopped_run_says_so_is_not_ranked_and_can_be_finished(ask, server):
    report = ask("runs/weak", early_stop="runs")
    asked = [number(request) for request in server.requests]
    assert len(asked) < SIZE / 2 and asked != sorted(asked)
    assert [row["id"] for row in report["per_case"]] == sorted(asked)
    assert report["early_stop"] == {
        "asked": len(asked),
        "cases": SIZE,
        "top": 1,
        "rivals": 1,
        "score_to_reach": 0.75,
        "false_stop_rate": 0.05,
    }
    assert not report["exit_criterion"]["passed"]
    found = board(missing_as_wrong=True)
    assert [run["name"] for run in found["ranked"]] == ["rival"]
    assert [(run["name"], run["status"]) for run in found["unranked"]] == [
        ("weak", "stopped_early")
    ]
    assert ask("runs/weak", early_stop="runs") == report and len(server.requests) == len(asked)
    finished = ask("runs/weak", early_stop=(), top=None)
    assert sorted(map(number, server.requests)) == list(range(SIZE))
    assert "early_stop" not in finished and finished["metrics"]["correct"] == 8
    assert places(board()) == [("rival", 1, 1, 1), ("weak", 2, 2, 2)]


def test_the_report_ignores_concurrency_and_the_order_of_arrival(ask, server):
    ask("one")
    first, answer = number(server.requests[0]), server.behave
    ahead = len(server.requests) + 32  # two at a time may run this far past the first case
    full = threading.Event()

    def first_comes_last(request):
        if len(server.requests) >= ahead:
            full.set()
        if number(request) == first:
            full.wait(60)
            time.sleep(0.05)
        return answer(request)

    server.behave = first_comes_last
    ask("two", concurrency=2)
    assert len(server.requests) == ahead
    server.behave = answer
    ask("many", concurrency=SIZE)
    options = {"early_stop": "runs/rival", "top": 1}
    evaluate(LANE, data="data.jsonl", responses="two/responses.jsonl", out="regraded", **options)
    folders = ("one", "two", "many", "regraded")
    assert len({Path(folder, "report.json").read_bytes() for folder in folders}) == 1


def test_failed_requests_never_count_against_a_run(ask, server, monkeypatch):
    monkeypatch.setattr("core.evals.models.asking._MOST_FAILURES_IN_A_ROW", 15)
    answer, server.behave = server.behave, lambda _request: server.fails(500)
    report = ask("out")
    assert "early_stop" not in report and report["metrics"]["failed"] == 15
    assert ask("out")["metrics"]["failed"] == 30  # failing again, they do not block the rest
    server.behave = answer
    assert ask("out") == ask("fresh")


def test_a_run_with_hope_gives_the_ordinary_report():
    saved("rival", range(20))
    assert saved("a", range(35), early_stop="runs/rival", top=1) == saved("b", range(35))


def test_only_complete_runs_of_the_same_task_are_rivals(caplog):
    for name in "abcd":
        saved(name, range(SIZE))
    saved("short", range(SIZE), limit=10), saved("gaps", range(SIZE), without={0})
    assert "early_stop" not in saved("weak", (), early_stop="runs")
    assert "rivals number 4" in caplog.text and "10 cases, not 40" in caplog.text
    saved("e", range(SIZE))
    assert saved("weak", (), early_stop="runs")["early_stop"]["rivals"] == 5
    with pytest.raises(InputError, match="cannot be compared with this run: it has 10 cases"):
        saved("weak", (), early_stop="runs/short")


def test_the_command_stops_early_and_checks_its_options(run, server, capfd):
    saved("rival", range(SIZE))
    server.behave = lambda _request: server.says("\\boxed{0}")
    lane, model = (LANE, "--data", "data.jsonl"), ("--model", "m", "--api-url", server.url)
    assert run(*lane, *model, "--top", 1) == (2, None)
    assert run(*lane, *model, "--early-stop", "nowhere") == (2, None)
    assert run(*lane, "--early-stop", "runs") == (2, None)
    assert not server.requests
    assert run(*lane, *model, "--early-stop", "runs", "--top", 1)[0] == 1
    assert "stopped early, after 1 of 40 cases" in capfd.readouterr().out
