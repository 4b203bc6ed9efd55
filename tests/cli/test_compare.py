"""`core grammar compare`."""

import json
from pathlib import Path

import pytest

PAGE = """
```grammar
extends: v1
```
```withdraw words
eat, donate
```
```verbs get
eat, nab
```
"""


def story(verb):
    return f"Ann has 5 pears. Ann {verb} 2 pears. How many pears does Ann have?"


@pytest.fixture
def compare(cli):
    def run(rows, *options):
        Path("mine").mkdir(exist_ok=True)
        Path("mine/grammar.md").write_text(PAGE, "utf-8")
        Path("bank.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
        return cli("grammar", "compare", "v1", "mine", "bank.jsonl", *options)

    return run


@pytest.mark.parametrize("jobs", [1, 2])
def test_answers_gained_lost_and_changed_are_listed_with_their_keys(compare, jobs):
    keys = {"nabs": 7, "donates": 3, "eats": 3, "gets": 7}
    rows = [{"id": verb, "problem": story(verb), "answer": key} for verb, key in keys.items()]
    status, out, err = compare(rows, "--json", "--jobs", jobs)
    found = [json.loads(line) for line in out.splitlines()]
    assert [(r["id"], r["change"], r["old"]["verdict"], r["new"]["verdict"]) for r in found] == [
        ("nabs", "gained", None, "right"),
        ("donates", "lost", "right", None),
        ("eats", "changed", "right", "wrong"),
    ]
    assert (found[2]["old"]["answer"], found[2]["new"]["answer"]) == ("3", "7")
    assert (status, err.strip()) == (1, "1 gained, 1 lost, 1 changed, 1 same; 2 harmful")


@pytest.mark.parametrize(
    ("verb", "key", "status"),
    [
        ("nabs", {}, 0),
        ("nabs", {"answer": ""}, 0),
        ("nabs", {"answer": None}, 1),
        ("nabs", {"answer": "3"}, 1),
        ("eats", {}, 1),
        ("eats", {"answer": "7"}, 0),
        ("donates", {"answer": None}, 0),
    ],
)
def test_only_harm_fails(compare, verb, key, status):
    ended = compare([{"id": 1, "problem": story(verb), **key}])
    assert ended.status == status
    assert story(verb) in ended.out


def test_an_unreadable_row_is_reported_and_the_others_are_compared(compare):
    status, out, _ = compare([{"id": 1, "problem": None}, {"id": 2, "problem": story("nabs")}])
    assert status == 2
    assert "1 gained, 0 lost, 0 changed, 0 same, 1 unreadable" in out


def test_an_empty_cell_does_not_say_that_a_problem_has_no_answer(compare, cli):
    compare([{"id": 1, "problem": story("nabs")}])
    Path("bank.csv").write_text(f"id,problem,answer\n1,{story('nabs')},\n", "utf-8")
    assert cli("grammar", "compare", "v1", "mine", "bank.csv").status == 0
