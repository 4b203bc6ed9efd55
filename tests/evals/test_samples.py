"""Several samples of each case: the mean, pass@k and the vote, against enumeration."""

import json
import re
import tracemalloc
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import mean

import pytest

from core.chainmath.generator import generate_chainmath
from core.evals import evaluate, rank_runs

LANE = "math_answers/v1"
# Each value with ways to write it. The gold is 1/2.
WAYS = {
    "half": [r"\frac{1}{2}", "0.5", "2/4", r"\dfrac{3}{6}"],
    "root": [r"\sqrt{8}", r"2\sqrt{2}"],
    "three": ["3", "3.0", r"\frac{6}{2}"],
    None: [None],
}


@pytest.fixture
def grade(write_rows, tmp_path):
    def grade(answers, lane=LANE, gold="1/2", out="out", **options):
        rows = [{"id": n, "problem": "Qwerty?", "answer": gold} for n in range(len(answers))]
        responses = {
            n: [rf"\boxed{{{answer}}}" if answer else "I give up." for answer in given]
            for n, given in enumerate(answers)
        }
        data = write_rows("d.jsonl", rows)
        return evaluate(lane, data=data, responses=responses, out=tmp_path / out, **options)

    return grade


@pytest.mark.parametrize("samples", [2, 6, 8])
def test_the_figures_agree_with_enumeration(grade, samples):
    random = Random(samples)
    values = [random.choices(list(WAYS), k=samples) for _ in range(12)]
    metrics = grade([[random.choice(WAYS[v]) for v in row] for row in values])["metrics"]

    def passes(row, k):
        return mean(Fraction("half" in chosen) for chosen in combinations(row, k))

    def wins(row):
        votes = Counter(filter(None, row))
        best = [value for value in votes if votes[value] == max(votes.values())]
        return Fraction("half" in best, len(best) or 1)

    def rate(shares):
        return float(round(mean(shares), 4))

    sizes = {2: [1, 2], 6: [1, 2, 4, 6], 8: [1, 2, 4, 8]}[samples]
    assert metrics["pass_at"] == {str(k): rate(passes(row, k) for row in values) for k in sizes}
    assert metrics["correct_rate"] == metrics["pass_at"]["1"]
    assert metrics["majority_rate"] == rate(map(wins, values))
    assert (metrics["cases_total"], metrics["samples"]) == (12, samples)


def test_equal_wrong_answers_outvote_the_commonest_spelling(grade):
    (row,) = grade([["0.5", "0.5", "3", "3.0", "6/2"]])["per_case"]
    assert (row["verdict"], row["score"], row["right"]) == ("wrong", "2/5", "11000")
    assert row["verdicts"] == {"correct": 2, "wrong": 3}


def test_saying_that_there_is_no_answer_is_one_vote_however_it_is_worded(grade):
    answers = [[r"\text{cannot be determined}", r"\text{unknown}", "4"]]
    assert grade(answers, "word_problems/v1", None)["metrics"]["majority_rate"] == 1


def test_more_samples_of_the_same_problems_are_no_more_evidence(grade, tmp_path):
    ahead = grade([["0.5"] * 16] * 3 + [["3"] * 16], out="runs/a")["metrics"]
    grade([["3"] * 16] * 4, out="runs/b")
    assert ahead["correct_rate_low"] < 0.3006  # Wilson's bound for 3 of 4
    (board,) = rank_runs(tmp_path / "runs")["boards"]
    assert board["ranked"][0]["score_low"] == ahead["correct_rate_low"]
    assert board["pairs"][0]["p_value"] == 2 / 2**3


def test_a_missing_sample_fails_the_gate_unless_fewer_are_asked_for(grade, tmp_path):
    answers = [["0.5", "0.5", "3"], ["0.5", "3"]]
    report = grade(answers)
    assert (report["metrics"]["missing"], report["exit_criterion"]["passed"]) == (1, False)
    assert rank_runs(tmp_path / "out")["boards"][0]["ranked"] == []
    assert grade(answers, samples=2)["metrics"]["correct_rate"] == 0.75


@pytest.mark.parametrize(
    ("numbers", "message"),
    [([1, 2], "the sample 0"), ([0, 10**9], "from 0 to 9,999"), ([None, None], "field 'sample'")],
)
def test_badly_numbered_samples_are_explained(run, write_rows, capsys, numbers, message):
    data = write_rows("d.jsonl", [{"id": "a", "problem": "Qwerty?", "answer": 1}])
    rows = [{"id": "a", "sample": n, "response": str(at)} for at, n in enumerate(numbers)]
    assert run(LANE, "--data", data, "--responses", write_rows("r.jsonl", rows))[0] == 2
    assert message in capsys.readouterr().err


def test_one_file_may_hold_the_problems_and_their_samples(run, write_rows):
    row = {"id": "a", "problem": "Qwerty?", "answer": 1}
    both = write_rows("b.jsonl", [row | {"sample": n, "response": f"#### {n}"} for n in range(2)])
    assert run(LANE, "--data", both, "--responses", both)[1]["per_case"][0]["right"] == "01"


def test_a_resumed_run_asks_only_for_the_missing_samples(run, server, write_rows, capsys):
    data = write_rows("d.jsonl", [{"id": n, "problem": f"Say {n}.", "answer": 1} for n in range(3)])
    ask = LANE, "--data", data, "--model", "m", "--api-url", server.url, "--samples"
    run(*ask, 2)
    journal = Path("out/responses.jsonl")
    rows = list(map(json.loads, journal.read_text().splitlines()))
    write_rows(journal, [row for row in rows if (row["id"], row["sample"]) != (1, 0)])
    server.requests.clear()
    _, report = run(*ask, 3)
    assert sorted(re.search(r"\d", request.prompt)[0] for request in server.requests) == list(
        "0112"
    )
    stored = sorted(
        (r["id"], r["sample"]) for r in map(json.loads, journal.read_text().splitlines())
    )
    assert stored == [(n, sample) for n in range(3) for sample in range(3)]
    assert "pass@3 100.00%, maj@3 100.00%" in capsys.readouterr().out
    assert "maj@3" in Path("out/report.html").read_text()
    assert run(LANE, "--data", data, "--responses", journal, "--jobs", 2, out="again")[1] == report


def test_a_run_of_samples_stops_early(run, server, write_rows):
    data = write_rows("d.jsonl", [{"id": n, "problem": f"Say {n}.", "answer": 2} for n in range(9)])
    evaluate(LANE, data=data, responses=dict.fromkeys(range(9), "#### 2"), out="rival")
    model = "--model", "m", "--api-url", server.url, "--concurrency", 1, "--samples", 3
    _, report = run(LANE, "--data", data, *model, "--early-stop", "rival", "--top", 1)
    assert (report["early_stop"]["asked"], len(server.requests)) == (1, 3)


def test_partial_credit_is_averaged_over_samples(tmp_path):
    entries = generate_chainmath(1).key["answers"]
    sheet = json.dumps({"answers": [{"id": e["id"], "answer": e["answer"]} for e in entries]})
    report = evaluate("chainmath/v1", limit=1, responses={1: [sheet, "No."]}, out=tmp_path)
    names = "final_score", "accuracy", "majority_rate"
    assert [report["metrics"][name] for name in names] == [50, 0.5, 1]


def test_memory_does_not_grow_with_the_samples(write_rows, tmp_path):
    data = write_rows("d.jsonl", [{"id": n, "problem": "Qwerty?", "answer": 1} for n in range(40)])
    row, peaks = {"response": "\\boxed{1}", "reasoning": "x" * 10_000}, []
    for samples in (1, 1, 10):  # the first run loads the grader
        rows = (row | {"id": n, "sample": at} for at in range(samples) for n in range(40))
        saved = write_rows("r.jsonl", rows)
        if peaks:
            tracemalloc.start()
        evaluate(LANE, data=data, responses=saved, out=tmp_path, force=True)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 1_000_000  # the further samples hold 3.6 million characters
