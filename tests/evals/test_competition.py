"""The lane competition_math/v1, on problems of our own."""

import hashlib
import json
import shutil
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

from core.evals import evaluate
from core.evals.intervals import wilson

ROOT = Path(__file__).parents[2]
LANE = "competition_math/v1"
REQUEST = "\n\nPlease reason step by step, and put your final answer within \\boxed{}.\n"
OPENING = "Here are some examples of how to solve similar problems:\n\n"
TOPICS = ("Algebra", "Counting & Probability")


def problem(n, text="Name"):
    """Levels go 1, 2, 3, 1, ..., topics alternate, and the answer is n + 100."""
    solution = f"It is $\\boxed{{{n + 100}}}$."
    level = f"Level {n % 3 + 1}"
    return {"problem": f"{text} {n}.", "level": level, "type": TOPICS[n % 2], "solution": solution}


PROBLEMS = [problem(n) for n in range(12)]
INDEXED = [row | {"idx": n} for n, row in enumerate(PROBLEMS)]


def answers(name=lambda n: n, count=12):
    return [{"id": name(n), "response": f"\\boxed{{{n + 100}}}"} for n in range(count)]


def ids(report):
    return [row["id"] for row in report["per_case"]]


@pytest.fixture
def data(write_rows):
    return write_rows("data.jsonl", INDEXED)


@pytest.fixture
def prompts(run, server):
    def prompts(*arguments):
        model = ("--model", "m", "--api-url", server.url, "--concurrency", 1)
        _, report = run(LANE, *model, "--limit", 1, *arguments)
        return [request.prompt for request in server.requests], report

    return prompts


def test_accuracy_is_given_overall_by_level_and_by_topic(run, data, write_rows):
    rows = answers()
    rows[0]["response"], rows[1]["response"] = "\\boxed{7}", "I give up."
    status, report = run(LANE, "--data", data, "--responses", write_rows("r.jsonl", rows))
    figures = [report["metrics"][k] for k in ("correct", "wrong", "no_answer", "correct_rate")]
    assert (status, figures) == (0, [10, 1, 1, 0.8333])
    assert [group["correct"] for group in report["by_level"].values()] == [3, 3, 4]
    assert report["by_topic"]["Algebra"]["correct_rate"] == 0.8333
    # With no miss, the lower bound is n / (n + 1.96²).
    assert report["by_level"]["Level 3"]["correct_rate_low"] == 0.5101


@pytest.mark.parametrize(("right", "total"), [(1, 29), (81, 263), (4999, 5000)])
def test_an_interval_ends_where_the_score_test_starts_to_reject(right, total):
    low, high = wilson(right, total)
    assert low < Fraction(right, total) < high
    for rate in (low, high):
        statistic = (right - total * rate) ** 2 / (total * rate * (1 - rate))
        assert float(statistic) == pytest.approx(3.841459)  # chi-squared at 95%


def test_an_interval_reaches_the_ends_exactly():
    assert (wilson(0, 7)[0], wilson(7, 7)[1], wilson(0, 0)) == (0, 1, (0, 1))


def test_the_engine_answers_by_default_and_must_not_be_wrong(run, write_rows):
    figs = {"problem": "Ann has 9 figs. Ann eats 2 figs. How many figs does Ann have?"}
    rows = [problem(0, "Qwerty"), figs | {"solution": "\\boxed{7}"}, figs | {"answer": 8}]
    status, report = run(LANE, "--data", write_rows("d.jsonl", rows))
    assert [row["verdict"] for row in report["per_case"]] == ["refused", "correct", "wrong"]
    assert status == 1


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        (["--limit", 2], [0, 1, 2, 3, 4, 5]),
        (["--subset", "Level 2"], [1, 4, 7, 10]),
        (["--subset", "1,level_3", "--limit", 1], [0, 2]),
        (["--subset", "1", "--subset", "2", "--topic", "algebra"], [0, 4, 6, 10]),
        (["--topic", "counting_and_probability", "--limit", 1], [1, 3, 5]),
    ],
)
def test_selection(run, data, selection, expected):
    assert ids(run(LANE, "--data", data, *selection)[1]) == expected


def test_a_topic_is_one_group_however_it_is_spelled(run, write_rows):
    rows = [problem(1), problem(3) | {"type": "counting_and_probability"}]
    assert list(run(LANE, "--data", write_rows("d.jsonl", rows))[1]["by_topic"]) == [TOPICS[1]]


def test_a_selection_that_cannot_be_met_is_explained(run, data, capsys):
    assert run(LANE, "--data", data, "--subset", "Level 9") == (2, None)
    assert "choose from Level 1, Level 2, Level 3" in capsys.readouterr().err
    assert run("word_problems/v1", "--data", data, "--topic", "Algebra") == (2, None)
    assert "takes no --topic" in capsys.readouterr().err


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_list_gives_the_same_report_as_json_lines(run, data, indent):
    Path("list.json").write_text(json.dumps(INDEXED, indent=indent), "utf-8-sig")
    assert run(LANE, "--data", "list.json") == run(LANE, "--data", data)


def authors_folder():
    for split, text in (("test", "Name"), ("train", "Learn")):
        folder = Path("MATH", split, "algebra")
        folder.mkdir(parents=True)
        (folder / "._0.json").write_bytes(b"\0\5\26\7")
        for n in range(12):
            (folder / f"{n}.json").write_text(json.dumps(problem(n, text), indent=4))


@pytest.mark.parametrize("folder", [".", "MATH", "MATH/test", "MATH/test/algebra"])
def test_the_authors_folder_is_read_in_numeric_order(run, folder):
    authors_folder()
    assert ids(run(LANE, "--data", folder)[1]) == [f"test/algebra/{n}.json" for n in range(12)]


def test_bad_rows_are_listed_and_the_rest_are_scored(run, write_rows, capsys):
    rows = [
        INDEXED[0],
        INDEXED[1] | {"solution": "No box."},
        INDEXED[2] | {"problem": 0},
        INDEXED[3],
    ]
    status, report = run(LANE, "--data", write_rows("d.jsonl", rows))
    assert (status, ids(report), [r["line"] for r in report["unreadable"]]) == (2, [0, 3], [2, 3])
    assert "d.jsonl:2: the solution has no boxed answer" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        (lambda n: {"idx": 50 - n}, lambda n: str(50 - n)),
        (lambda n: {"unique_id": f"u{n}"}, lambda n: f"u{n}"),
        (lambda n: {"idx": n, "unique_id": f"u{n}"}, lambda n: f"u{n}"),
        (lambda n: {"unique_id": f"u{n}"}, lambda n: n + 1),
        (lambda n: {}, lambda n: n + 1),
        (lambda n: {}, lambda n: n),
        (lambda n: {"idx": n}, float),
        (lambda n: {"idx": float(n), "answer": float("nan")}, int),
    ],
)
def test_a_response_names_its_problem_by_idx_unique_id_or_row(run, write_rows, fields, name):
    data = write_rows("d.jsonl", [row | fields(n) for n, row in enumerate(PROBLEMS)])
    responses = write_rows("r.jsonl", reversed(answers(name)))
    assert run(LANE, "--data", data, "--responses", responses)[1]["metrics"]["correct"] == 12


def test_rows_counted_from_0_keep_their_place_past_a_bad_row_and_the_end(run, write_rows):
    data = write_rows("d.jsonl", [PROBLEMS[0], {}, *PROBLEMS[2:5]])
    _, report = run(LANE, "--data", data, "--responses", write_rows("r.jsonl", answers()))
    assert (report["metrics"]["correct"], report["metrics"]["cases_total"]) == (4, 4)


def test_a_number_is_never_a_row_number_where_problems_have_their_own(run, write_rows, capsys):
    data = write_rows("d.jsonl", [row | {"idx": n + 50} for n, row in enumerate(PROBLEMS)])
    assert run(LANE, "--data", data, "--responses", write_rows("r.jsonl", answers())) == (2, None)
    assert "their ids are 0, 1, 2, ..., not 50, 51, 52, ..." in capsys.readouterr().err


def test_the_fields_of_math_500_are_read(run, write_rows):
    row = {"problem": "Name 5.", "answer": "5", "subject": "Geometry", "level": 4, "unique_id": "u"}
    data = write_rows("d.jsonl", [row])
    report = evaluate(LANE, data=data, subset=4, topic="Geometry", responses={"u": "\\boxed{5}"})
    assert report["by_level"]["Level 4"]["correct"] == 1


def test_the_prompt_without_examples(prompts, data):
    assert prompts("--data", data, "--shots", 0)[0][0] == "Problem:\nName 0." + REQUEST


def test_the_examples_are_the_first_training_problems_of_the_level(prompts, data, write_rows):
    train = write_rows("t.jsonl", [problem(n, "Learn") for n in range(12)])
    sent, report = prompts("--data", data, "--train", train, "--shots", 2)
    examples = "Problem:\nLearn 1.\nSolution:\n101\n\nProblem:\nLearn 4.\nSolution:\n104"
    assert sent[1] == f"{OPENING}{examples}\nProblem:\nName 1.{REQUEST}"
    assert "training" in report["answered_by"]["prompt"]["examples"]


@pytest.mark.parametrize("folder", ["MATH", "MATH/test"])
def test_training_problems_are_found_beside_the_test(prompts, folder):
    authors_folder()
    assert prompts("--data", folder)[0][2].count("Learn") == 4


def test_with_no_training_file_the_examples_are_ours_and_the_report_says_so(prompts, data):
    sent, report = prompts("--data", data)
    assert (sent[0].startswith(OPENING), sent[0].count("\nSolution:\n")) == (True, 4)
    assert "our own" in report["answered_by"]["prompt"]["examples"]


def test_our_examples_are_right():
    lines = (ROOT / "evals" / LANE / "examples.jsonl").read_text().splitlines()
    roots = [(11 + sign * 45**0.5) / 2 for sign in (1, -1)]
    alike = Fraction(sum(a == b for a, b in combinations("g" * 5 + "w" * 7, 2)), 66)
    assert [json.loads(line)["answer"] for line in lines] == [
        str(round(sum(root**2 for root in roots))),
        f"\\frac{{{alike.numerator}}}{{{alike.denominator}}}",
        f"{round(2 * (11**2 - 7**2) ** 0.5 / 2**0.5)}\\sqrt{{2}}",
        str(5**83 % 13),
    ]


@pytest.mark.parametrize("more", [[], ["--train", "data.jsonl"]])
def test_too_few_examples_stop_the_run(prompts, data, capsys, more):
    assert prompts("--data", data, "--shots", 5, *more) == ([], None)
    assert "--train" in capsys.readouterr().err


def lane_that_downloads(url, content):
    """Copy the lane, with a local address in place of the public one."""
    shutil.copytree(ROOT / "evals" / LANE, "copy")
    settings = Path("copy/lane.toml").read_text().partition("[download]")[0]
    digest = hashlib.sha256(content).hexdigest()
    download = f'download = {{ url = "{url}/test.jsonl", sha256 = "{digest}" }}'
    Path("copy/lane.toml").write_text(settings + download)
    return "copy"


def test_the_data_is_downloaded_once_and_again_if_the_copy_is_damaged(run, server, data):
    server.behave = lambda _request: (200, data.read_bytes(), {})
    lane = lane_that_downloads(server.url, data.read_bytes())
    assert run(lane) == run(lane) == run(LANE, "--data", data)
    assert len(server.requests) == 1
    (copy,) = Path("cache").rglob("*.jsonl")
    copy.write_bytes(b"{}")
    assert (len(ids(run(lane)[1])), len(server.requests)) == (12, 2)


@pytest.mark.parametrize(
    ("answer", "message"),
    [((200, b"other", {}), "has the SHA-256"), ((404, b"", {}), "Not Found"), (None, "cannot")],
)
def test_a_bad_download_is_not_kept(run, server, capsys, answer, message):
    server.behave = lambda _request: answer
    assert run(lane_that_downloads(server.url, b"expected")) == (2, None)
    assert message in capsys.readouterr().err
    assert not list(Path("cache").rglob("*.jsonl"))


def test_offline_the_message_says_which_file_to_pass(run, closed_port, capsys):
    assert run(lane_that_downloads(f"http://127.0.0.1:{closed_port}", b"")) == (2, None)
    assert "--data test.jsonl" in capsys.readouterr().err
