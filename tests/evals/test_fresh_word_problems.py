"""The lane `fresh_word_problems/v1`."""

LANE = "fresh_word_problems/v1"
SOUND = {"problem": "Ann had 3 feet of rope. She used 1 foot. How many feet are left?"}
SOUND |= {"answer": "2", "unit": "feet", "kinds": ["change"], "step_count": 1}
LACKING = {"problem": "Ann had 9 figs. She ate some. How many are left?", "answer": None}
DECLINES = [
    r"\boxed{\text{cannot be determined}}",
    "It can't be determined.",
    "There is not enough information to answer.",
    "We don't have enough information.",
    "There is no way to know how many are left.",
    "It is impossible to tell.",
    r"\boxed{\text{Undetermined}}",
    r"\boxed{\text{unknown}}",
    "The answer is indeterminate.",
    "She started with 9. More information is needed.",
]


def verdicts(report):
    return [row["verdict"] for row in report["per_case"]]


def test_the_seed_chooses_the_cases(run):
    (status, first), (_, again), (_, other) = (
        run(LANE, "--limit", 2, "--seed", seed) for seed in (3, 3, 4)
    )
    assert (status, first["metrics"]["correct"]) == (0, 2)
    assert first == again
    assert first["digests"]["cases"] != other["digests"]["cases"]


def test_the_gate_fails_unless_the_engine_agrees(run, write_rows):
    rows = [
        SOUND,
        LACKING,
        SOUND | {"answer": "3", "schema_version": "1", "step_count": 1.0},
        SOUND | {"unit": "inches"},
        SOUND | {"answer": None},
        LACKING | {"answer": "4"},
    ]
    status, report = run(LANE, "--data", write_rows("mine.jsonl", rows))
    assert (status, verdicts(report)) == (1, ["correct"] * 2 + ["wrong"] * 3 + ["refused"])
    assert report["by_steps"]["1"]["cases_total"] == 4


def test_declining_is_right_only_where_a_fact_is_lacking(run, write_rows):
    table = [
        *((LACKING, reply, "correct") for reply in DECLINES),
        *((SOUND, reply, "wrong") for reply in DECLINES),
        (SOUND, r"\boxed{2}", "correct"),
        (SOUND, r"\boxed{24 \text{ inches}}", "correct"),
        (SOUND, r"We need no more information: \boxed{2}", "correct"),
        (SOUND, r"\boxed{4}", "wrong"),
        (LACKING, r"It is impossible to tell, so I guess \boxed{5}", "wrong"),
        (LACKING, r"\boxed{0}", "wrong"),
        (LACKING, "", "no_answer"),
    ]
    data = write_rows("mine.jsonl", [row[0] | {"id": n} for n, row in enumerate(table)])
    said = write_rows("said.jsonl", [{"id": n, "response": row[1]} for n, row in enumerate(table)])
    status, report = run(LANE, "--data", data, "--responses", said)
    found = zip(table, verdicts(report), strict=True)
    assert (status, [(row[1:], verdict) for row, verdict in found if verdict != row[2]]) == (0, [])


def test_a_model_that_always_declines_gets_just_the_unanswerable(run, server):
    server.behave = lambda _request: server.says(DECLINES[0])
    _, report = run(LANE, "--limit", 8, "--model", "m", "--api-url", server.url, "--api-key", "k")
    groups = report["by_answerable"]
    assert (groups["no"]["correct_rate"], groups["yes"]["correct_rate"]) == (1, 0)
    assert all("cannot be determined" in request.prompt for request in server.requests)


def test_a_later_format_is_refused_and_a_seed_with_a_file_is_idle(run, write_rows, capfd):
    data = write_rows("mine.jsonl", [SOUND | {"schema_version": 2}])
    assert run(LANE, "--data", data) == (2, None)
    assert "schema_version 1, not 2" in capfd.readouterr().err
    assert run(LANE, "--data", data, "--seed", 1) == (2, None)
    assert "--seed changes nothing" in capfd.readouterr().err
