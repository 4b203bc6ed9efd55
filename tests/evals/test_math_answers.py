"""math_answers/v1 and the named lanes, on problems of our own in each published format."""

import hashlib
import shutil
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.evals import evaluate, rank_runs

EVALS = Path(__file__).parents[2] / "evals"
LANE = "math_answers/v1"
ASKED = {"problem": "Qwerty?", "question": "Qwerty?"}
PUBLISHED = {
    "gsm8k": (
        {"question": "Qwerty?", "answer": "So 5*250=<<5*250=1250>>1250. " * 900 + "\n#### 1,250"},
        "1250",
    ),
    "aime24": (ASKED | {"id": 60, "solution": "Perhaps \\boxed{9}.", "answer": "025"}, "25"),
    "amc23": (ASKED | {"id": 0, "answer": 36.0}, "36"),
    "minerva_math": (
        {"problem": "Qwerty?", "solution": "\\boxed{4.5e3} m", "type": "Optics", "idx": 0},
        "4500",
    ),
    "olympiadbench": (
        {
            "id": 1606,
            "subfield": "Algebra",
            "context": None,
            "question": "Qwerty?",
            "solution": ["So."],
        }
        | {
            "final_answer": ["$-2,\\frac{1}{4}$"],
            "is_multiple_answer": True,
            "unit": None,
            "error": None,
        },
        "0.25, -2",
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_named_lane_is_only_a_manifest_and_downloads_or_takes_its_file(
    run, server, write_rows, name
):
    row, answer = PUBLISHED[name]
    content = write_rows("published.jsonl", [row]).read_bytes()
    (manifest,) = shutil.copytree(EVALS / name / "v1", Path("copy")).iterdir()
    digest = hashlib.sha256(content).hexdigest()
    download = f'[download]\nurl = "{server.url}/a.jsonl"\nsha256 = "{digest}"'
    manifest.write_text(manifest.read_text().partition("[download]")[0] + download)
    said = server.says(f"\\boxed{{{answer}}}")
    server.behave = lambda request: said if request.body else (200, content, {})
    model = "--model", "m", "--api-url", server.url
    status, report = run("copy", *model)
    assert (status, report["metrics"]["correct"], report["lane"]) == (0, 1, name)
    assert server.requests[1].prompt.startswith("Qwerty?\nPlease reason step by step")
    assert run(f"{name}/v1", "--data", "published.jsonl", *model, out="given")[1] == report


def write_parquet(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), path)


def test_verls_parquet_is_asked_as_it_stands(run, server):
    chat = [
        {"role": "system", "content": "Think."},
        {"role": "user", "content": "Halve 2. Use ####."},
    ]
    row = {"prompt": chat, "reward_model": {"style": "rule", "ground_truth": "1"}}
    write_parquet(Path("sums/test.parquet"), [row | {"extra_info": {"index": 7, "answer": "So"}}])
    _, report = run(LANE, "--data", "sums/test.parquet", "--model", "m", "--api-url", server.url)
    assert server.requests[0].body["messages"] == chat
    assert (report["per_case"][0]["id"], report["metrics"]["correct"], report["dataset"]) == (
        7,
        1,
        "sums",
    )


@pytest.mark.parametrize("shard", ["{}.parquet", "main/{}-00000-of-00001.parquet"])
def test_a_folder_of_splits_gives_the_cases_and_the_examples(run, server, shard):
    for split, answer in (("test", "#### 1"), ("train", "2 + 3\n#### 5")):
        write_parquet(
            Path("set", shard.format(split)), [{"question": f"{split}?", "answer": answer}]
        )
    _, report = run(LANE, "--data", "set", "--shots", 1, "--model", "m", "--api-url", server.url)
    assert "Problem:\ntrain?\nSolution:\n2 + 3\n#### 5\n\ntest?\n" in server.requests[0].prompt
    assert (report["metrics"]["cases_total"], report["metrics"]["correct"]) == (1, 1)


@pytest.mark.parametrize("lane", [LANE, "minerva_math/v1", "word_problems/v1"])
def test_a_tolerance_admits_near_decimals_and_gives_a_board_of_its_own(write_rows, tmp_path, lane):
    data = write_rows("d.jsonl", [{"id": n, "problem": "Qwerty?", "answer": "2.51"} for n in "ab"])
    given = {"data": data, "responses": {"a": "\\boxed{2.53}", "b": "\\boxed{2.55}"}}
    assert evaluate(lane, **given, out=tmp_path / "exact")["metrics"]["correct"] == 0
    assert (
        evaluate(lane, **given, tolerance="0.01", out=tmp_path / "near")["metrics"]["correct"] == 1
    )
    assert rank_runs(tmp_path)["boards"][1]["differs"][0].startswith("tolerance ")


@pytest.fixture
def by_topic(write_rows):
    topics = ["Algebra"] * 12 + ["Geometry"] * 6 + ["Precalculus"] * 2
    rows = [{"idx": n, "problem": "Qwerty?", "answer": 1, "type": t} for n, t in enumerate(topics)]
    return write_rows("d.jsonl", rows)


@pytest.mark.parametrize("lane", [LANE, "competition_math/v1"])
def test_a_limit_spreads_over_the_topics_and_a_larger_one_only_extends_it(run, by_topic, lane):
    def sample(limit):
        return {
            row["id"]: row["topic"]
            for row in run(lane, "--data", by_topic, "--limit", limit)[1]["per_case"]
        }

    few, more, half = sample(3), sample(6), sample(10)
    assert Counter(few.values()) == {"Algebra": 1, "Geometry": 1, "Precalculus": 1}
    assert Counter(half.values()) == {"Algebra": 6, "Geometry": 3, "Precalculus": 1}
    assert few.keys() < more.keys() < half.keys()


def test_responses_to_the_first_cases_are_still_graded_under_their_limit(by_topic, tmp_path):
    responses = dict.fromkeys(range(3), "\\boxed{1}")
    report = evaluate(
        "competition_math/v1", data=by_topic, responses=responses, limit=3, out=tmp_path
    )
    assert report["metrics"]["correct"] == 3


def test_the_engine_answers_too(run, write_rows):
    figs = "Ann has 9 figs. Ann eats 2 figs. How many figs does Ann have?"
    status, report = run(
        "gsm8k/v1", "--data", write_rows("d.jsonl", [{"question": figs, "answer": "9-2\n#### 7"}])
    )
    assert (status, report["per_case"][0]["gold"], report["metrics"]["correct"]) == (0, "7", 1)
