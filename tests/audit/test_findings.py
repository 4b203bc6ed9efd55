"""The audit accuses a story only with evidence."""

from pathlib import Path

import pytest

import core
from core.audit.findings import Entry, audit_entry
from core.engine.portable import Engine


def stories(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def audit(problem, key="1.5", grammar="english"):
    return audit_entry(Engine(grammar), Entry("a", 1, problem, key))


@pytest.mark.parametrize("problem", stories("ill_posed.txt"))
def test_a_flaw_in_a_plain_story_is_found(problem):
    found = audit(problem)
    assert (found.finding, bool(found.evidence)) == ("ill_posed", True)


@pytest.mark.parametrize("problem", stories("innocent.txt"))
def test_a_limit_of_ours_is_no_accusation(problem):
    assert audit(problem).finding != "ill_posed"


def test_a_missing_fact_is_shown_by_two_ways_to_complete_the_story():
    first, second = audit("Ann had 9 figs. She ate some. How many figs are left?").evidence
    assert first.endswith("= 2 figs, the story holds and the answer is 7 figs")
    assert second.endswith("= 3 figs, the story holds and the answer is 6 figs")


def test_an_open_amount_that_can_have_only_one_value_is_no_gap():
    problem = "Ann had 1 fig. She ate some figs. How many figs are left?"
    assert audit(problem, "0").finding != "ill_posed"


def test_a_conflict_quotes_only_the_words_that_make_it():
    problem = "Ann had 3 figs. Bo had 6 pens. Ann ate 7 figs. How many figs does Ann have?"
    assert audit(problem).evidence == ('this cannot be true: "Ann had 3 figs", "Ann ate 7 figs"',)


@pytest.mark.parametrize(
    ("key", "finding"),
    [
        ("4.5", "ill_posed"),
        ("4", "not_checked"),
        ("4.0", "not_checked"),
        ("4.05", "ill_posed"),
        pytest.param("9" * 100_000, "not_checked", id="long"),
    ],
)
def test_a_whole_key_to_an_uneven_share_means_a_remainder(key, finding):
    problem = (
        "There are 9 pupils in the class. The teacher divided them into 2 equal groups. "
        "How many pupils are there in each group?"
    )
    assert audit(problem, key).finding == finding


@pytest.mark.parametrize("key", [None, "n/a", "see page 4 or 5", "inf"])
def test_a_key_that_is_no_amount_is_not_called_wrong(key):
    assert audit("Ann has 5 figs. How many figs does Ann have?", key).finding == "not_checked"


@pytest.mark.parametrize("grammar", ["english", "v1"])
def test_a_wrong_key_carries_a_proof_that_holds(grammar):
    row = audit("Ann has 5 apples. Ann buys 2 apples. How many apples does Ann have?", "8", grammar)
    found = row.to_json()
    assert (found["finding"], found["answer"], found["key"]) == ("wrong_key", "7", "8")
    assert core.verify(found["proof"]) is None


@pytest.mark.parametrize("ending", ["Then she ate 700 figs.", "Then she ate some figs."])
def test_a_flaw_is_found_at_the_end_of_a_long_story(ending):
    story = f"Ann had 3 figs. {'Then she picked 2 figs. ' * 100}{ending} How many figs are left?"
    assert audit(story).finding == "ill_posed"
