"""Whole problems, worked out by hand."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import core
from core.engine import pipeline

both_grammars = pytest.mark.parametrize("grammar", ["v1", "english"])


def table(rows):
    """Read cases written as a text, then an indented outcome."""
    lines = rows.strip().replace("\n  ", "\t").splitlines()
    return [tuple(line.split("\t")) for line in lines]


SOLVED = table("""
Ann has 4 feet of rope. Ann buys 24 inches. How many feet does Ann have?
  6 feet
Ann has 6 books. Ann buys 2 books. Each book costs $3. How much does Ann spend?
  6 dollars
Ann has 0.1 dollars. Ann earns 0.2 dollars. How many dollars does Ann have?
  3/10 dollars
Ann has 9,007,199,254,740,993 beads. Ann finds 2 beads. How many beads does Ann have?
  9007199254740995 beads
Ann has 8 marbles. Bo has half as many marbles as Ann. How many marbles does Bo have?
  4 marbles
Ann has 5 pens. Ann gives 2 pens to Bo. How many pens does Ann have left?
  3 pens
Ann has 3 pears. Ann eats 3 pears. How many pears does Ann have?
  0 pears
Ann has 1 pound of rice. Ann uses 100 grams of rice. How many grams does Ann have?
  35359237/100000 grams
Ann has 9 feet of rope. Ann has 2 cups of milk. Ann uses 1 yard. How many feet does Ann have?
  6 feet
Ann has 12 cards. Ann has 3 times as many cards as Bo. How many cards does Bo have?
  4 cards
""")

# The words at fault stand in brackets.
REFUSED = table("""
Ann has 3 pears. [Ann eats 7 pears]. How many pears does Ann have?
  impossible
Ann has 5 pens. Ann gives 2 pens to Bo. [How many pens does Bo have]?
  underdetermined
Ann has 9 marbles. [Bo has half as many marbles as Ann]. How many marbles does Bo have?
  impossible
Ann [possesses] 5 apples. How many apples does Ann have?
  unknown_word
Ann has 5 [gizmos]. How many gizmos does Ann have?
  unknown_unit
Ann has 5 apples. [If] Ann eats 2 apples, how many apples does Ann have?
  out_of_grammar
Ann has 5 apples [and] Bo has 2 apples. How many apples do they have?
  out_of_grammar
Ann has 5 apples. [She] eats 2 apples. How many apples does Ann have?
  out_of_grammar
Ann [had] 5 apples. How many apples does Ann have?
  out_of_grammar
Ann has [thirteen] apples. How many apples does Ann have?
  out_of_grammar
Ann has 2 cards. Bo has 3 times [more] cards than Ann. How many cards does Bo have?
  out_of_grammar
Ann has 2 pens. Bo has 3 more [than] twice as many pens as Ann. How many pens does Bo have?
  out_of_grammar
Ann has 2 pears. How many pears does [Bo] have?
  undefined_entity
Ann has 2 pears. [Bo] eats 1 pear. How many pears does Ann have?
  undefined_entity
Bo has 9 cards. [Bo has 3 more cards than Bo]. How many cards does Bo have?
  contradictory
Bo has 6 pens. [Bo splits them evenly into 0 groups and keeps one group]. How many pens are there?
  impossible
Bo has 4 feet of rope. Bo has 2 feet of wire. [Bo uses 1 foot]. How many feet of rope does Bo have?
  ambiguous
Ann has 4 feet of rope. [How many pounds does Ann have]?
  unit_mismatch
""")


@both_grammars
@pytest.mark.parametrize(("text", "answer"), SOLVED)
def test_solves_exactly(text, answer, grammar):
    value, unit = answer.split()
    result = core.solve(text, grammar)
    assert (result.value, result.unit) == (Fraction(value), unit), result.refusal
    assert core.verify(result.proof) is None


@pytest.mark.parametrize(("marked", "code"), REFUSED)
def test_v1_refuses_and_points_at_the_fault(marked, code):
    result = core.solve(marked.replace("[", "").replace("]", ""), "v1")
    assert (result.status, result.value) == ("refused", None)
    assert result.refusal.code == code
    start, end = result.refusal.span
    assert marked.index("[") <= start < end < marked.index("]")


@pytest.mark.parametrize(("marked", "code"), REFUSED[:3])
def test_english_refuses_what_has_no_answer(marked, code):
    result = core.solve(marked.replace("[", "").replace("]", ""), "english")
    assert result.status == "refused"
    assert result.refusal.code == code


@pytest.mark.parametrize(
    ("text", "hint"),
    [("Ann has 5 aples.", "'apples'"), ("Ann has 5 apples. Ann recieves 2 apples.", "'receives'")],
)
def test_a_slip_gets_the_nearest_word(text, hint):
    assert hint in core.solve(f"{text} How many apples does Ann have?", "v1").refusal.hint


@both_grammars
@pytest.mark.parametrize(
    "text",
    [
        f"Ann has {'9' * 5000} pens. How many pens does Ann have?",
        "Ann has 1 pen. " * 10_000,
        "Ann has 1 pen. " * 3_000,
        "Ann has 9 pens. "
        + "".join(
            f"{a} has {'9' * 900} times as many pens as {b}. "
            for a, b in zip(
                ["Bo", "Eve", "Tom", "Sam", "Joe"], ["Ann", "Bo", "Eve", "Tom", "Sam"], strict=True
            )
        )
        + "How many pens does Joe have?",
    ],
    ids=["number", "text", "sentences", "result"],
)
def test_what_is_too_large_is_refused(text, grammar):
    assert core.solve(text, grammar).refusal.code == "too_large"


@both_grammars
@pytest.mark.parametrize(
    "amount",
    [
        "1e999999999",
        "2E3",
        "5k",
        "3x4",
        "2π",
        "9^{9^{9^9}}",
        "(10^9)!",
        "3\0",
        "3\ud800",
        "3 trillion",
    ],
    ids=ascii,
)
def test_a_number_is_read_whole_or_not_at_all(amount, grammar):
    text = f"Ann has {amount} pens. Ann loses 1 pen. How many pens does Ann have?"
    assert core.solve(text, grammar).refusal.code in (
        "unknown_word",
        "unknown_unit",
        "out_of_grammar",
    )


@pytest.mark.parametrize("problem", [None, float("nan"), 7, b"Ann has 3 pens."], ids=repr)
def test_what_is_not_text_is_refused(problem):
    assert "a problem is text" in core.solve(problem).refusal.message
    assert core.check(problem, "3").verdict == "refused"


def test_a_unit_may_touch_its_number():
    assert core.solve("Ann has 5kg of rice. She uses 1kg. How much rice does she have?").value == 4


@pytest.mark.parametrize(
    "text",
    [
        "Bo has 8 nuts. That is as many as Cy has. How many nuts does Cy have?",
        "Ann is putting 45 lilies into 5 vases. She puts the same How many lilies go in each vase?",
    ],
)
def test_a_missing_part_is_no_fault_of_the_engine(text):
    refusal = core.solve(text).refusal
    assert refusal is None or refusal.code != "verification_failed"


def test_threads_get_their_own_answers():
    def answer(n):
        text = f"Ann has {n} pens. Ann buys {n} pens. How many pens does Ann have?"
        return core.solve(text, "v1" if n % 2 else "english").value

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answer, range(2, 50))) == list(range(4, 100, 2))


@pytest.mark.parametrize("bug", [ValueError, KeyError, StopIteration])
def test_a_bug_in_a_stage_is_a_refusal_that_says_so(monkeypatch, bug):
    def broken(*_):
        raise bug

    monkeypatch.setattr(pipeline, "check_relevance", broken)
    refusal = pipeline.solve("Ann has 5 figs. She eats 2. How many figs does she have?").refusal
    assert refusal.code == "verification_failed"
    assert f"{pipeline.ENGINE_FAULT} ({bug.__name__})" in refusal.message
