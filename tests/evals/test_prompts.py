"""System prompts, templates, examples, choices, and the completions endpoint."""

from pathlib import Path

import pytest

from core.evals import Model, evaluate

LANE = "math_answers/v1"
REQUEST = "\nPlease reason step by step, and put your final answer within \\boxed{}."
ROW = {"problem": "Halve {2}.", "answer": 1}
TRAIN = [
    {"question": "Halve 8.", "answer": "8/2 = 4\n#### 4"},
    {"question": "Halve 6.", "answer": 3},
]


@pytest.fixture
def ask(run, server, write_rows):
    def ask(*more, row=ROW, lane=LANE):
        data = ("--data", write_rows("d.jsonl", [row])) if row else ("--limit", 1)
        return run(lane, *data, "--model", "m", "--api-url", server.url, *more)[1]

    write_rows("t.jsonl", TRAIN)
    return ask


def test_a_system_prompt_and_a_template_are_sent_and_recorded(ask, server, capsys):
    template = "Q: {problem}\nUse \\boxed{} and \\frac{a}{b^{2}}.\n"
    Path("p.txt").write_text(template, "utf-8-sig", newline="\r\n")
    report = ask("--system", "Be brief.", "--prompt", "p.txt")
    assert server.requests[0].body["messages"] == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Q: Halve {2}.\nUse \\boxed{} and \\frac{a}{b^{2}}.\n"},
    ]
    assert report["answered_by"]["prompt"] == {
        "shots": 0,
        "system": "Be brief.",
        "template": template,
    }
    assert ask("--system", "Be long.", "--prompt", "p.txt") is None
    assert 'system "Be brief.", not "Be long."' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"Solve it.", "must hold {problem}"), (b"", "must hold"), (b"\xff", "not utf-8")],
)
def test_an_unusable_template_is_explained(ask, server, capsys, content, message):
    Path("p.txt").write_bytes(content)
    assert (ask("--prompt", "p.txt"), server.requests) == (None, [])
    assert message in capsys.readouterr().err


def test_a_base_model_gets_examples_in_the_template_and_stops_at_the_next_problem(ask, server):
    server.behave = lambda _request: (
        200,
        {"choices": [{"text": " #### 1", "finish_reason": "stop"}]},
        {},
    )
    Path("p.txt").write_text("Sums.\n\n{examples}Q: {question}\nA:")
    report = ask("--completions", "--prompt", "p.txt", "--shots", 2, "--train", "t.jsonl")
    examples = "Q: Halve 8.\nA: 8/2 = 4\n#### 4\n\nQ: Halve 6.\nA: \\boxed{3}\n\n"
    settings = {"max_tokens": 2048, "stop": ["\nQ:", "\nProblem:", "\nQuestion:"]}
    (request,) = server.requests
    assert request.path == "/v1/completions"
    assert request.body == {
        "model": "m",
        "prompt": f"Sums.\n\n{examples}Q: Halve {{2}}.\nA:",
        **settings,
    }
    recorded = report["answered_by"]
    assert (recorded["settings"], report["metrics"]["correct"]) == (settings, 1)
    assert (recorded["prompt"]["completions"], recorded["prompt"]["shots"]) == (True, 2)


def test_python_takes_the_same_options(server, write_rows, tmp_path):
    model = Model("m", server.url, completions=True, stop="END", max_tokens=9)
    options = {"system": "Sums.", "prompt": "{problem}=", "samples": 2, "tolerance": 0.01}
    report = evaluate(LANE, data=write_rows("d.jsonl", [ROW]), model=model, out=tmp_path, **options)
    body = {"model": "m", "prompt": "Sums.\n\nHalve {2}.=", "stop": ["END"], "max_tokens": 9}
    assert [request.body for request in server.requests] == [body, body]
    assert report["tolerance"] == "1/100"


@pytest.mark.parametrize(
    ("lane", "row"),
    [
        ("gsm8k", ROW),
        ("word_problems", ROW),
        *(
            (lane, None)
            for lane in ("fresh_word_problems", "math_bounded_grammar", "derivative", "chainmath")
        ),
    ],
)
def test_every_lane_takes_shots_samples_and_a_system_prompt(ask, server, lane, row):
    report = ask("--shots", 1, "--samples", 2, "--system", "Go.", row=row, lane=f"{lane}/v1")
    system, user = server.requests[1].body["messages"]
    assert (system["content"], user["content"].count("\nSolution:\n")) == ("Go.", 1)
    assert (report["answered_by"]["prompt"]["shots"], report["metrics"]["samples"]) == (1, 2)


@pytest.mark.parametrize(
    "choices",
    [
        {"choices": ["x < 3", 7, "9"]},
        {"options": "A) x < 3\nB) 7\nC) 9"},
        {"options": ["(A) x < 3", "(B) 7", "(C) 9"]},
        {"choices": {"A": "x < 3", "B": 7, "C": 9}},
        {"choices": {"label": ["A", "B", "C"], "text": ["x < 3", "7", "9"]}},
        {"choices": '["x < 3", "7", "9"]'},
        {"choices": "['x < 3', '7', '9']"},
        {"A": "x < 3", "B": 7, "C": 9},
        {"Option A": "x < 3", "Option B": 7, "Option C": 9, "Option D": None},
        {"problem": "Which?\n\nA) x < 3\nB) 7\nC) 9", "choices": ["x < 3", "7", "9"]},
    ],
)
def test_the_choices_are_in_the_prompt_once(ask, server, choices):
    ask(row={"problem": "Which?", "answer": "B"} | choices)
    assert server.requests[0].prompt == "Which?\n\nA) x < 3\nB) 7\nC) 9" + REQUEST


@pytest.mark.parametrize(
    ("lane", "gold"),
    [(LANE, "B"), (LANE, 7), ("competition_math/v1", "B"), ("word_problems/v1", 7)],
)
def test_a_choice_is_given_by_its_letter_or_its_value(write_rows, tmp_path, lane, gold):
    data = write_rows(
        "d.jsonl", [{"id": 1, "problem": "Which?", "choices": [5, 7, 9], "answer": gold}]
    )
    answers = [f"\\boxed{{{answer}}}" for answer in ("B", "7", "\\text{(B)}", "C", "C", "5")]
    (row,) = evaluate(lane, data=data, responses={1: answers}, out=tmp_path)["per_case"]
    assert (row["right"], row["verdicts"], row["verdict"]) == (
        "111000",
        {"correct": 3, "wrong": 3},
        "correct",
    )


def test_a_gold_that_is_the_position_of_a_choice_is_not_guessed_at(ask, capsys):
    assert ask(row={"problem": "Which?", "choices": [5, 7, 9], "answer": 1}) is None
    assert "give the choice's letter" in capsys.readouterr().err
