"""Everyday problems, changed in ways whose effect on the answer is known."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core


@dataclass(frozen=True)
class Problem:
    """Every fact is needed. {a} exceeds {b}, and {ab} is their product."""

    facts: tuple[str, ...]
    question: str
    answer: Callable[[int, int], int]
    ordered: bool = False

    def solve(self, facts=None, a=14, b=5, she="Mary", he="Tom"):
        text = " ".join([*(self.facts if facts is None else facts), self.question])
        return core.solve(text.format(a=a, b=b, ab=a * b, she=she, he=he), "english")


PROBLEMS = {
    "loss": Problem(
        ("{she} had {a} apples.", "{she} ate {b} apples."),
        "How many apples does she have left?",
        lambda a, b: a - b,
        ordered=True,
    ),
    "unknown start": Problem(
        ("{he} had some marbles. He found {b} more marbles.", "Now he has {a} marbles."),
        "How many marbles did {he} have at first?",
        lambda a, b: a - b,
        ordered=True,
    ),
    "total": Problem(
        ("{she} picked {a} pears.", "{he} picked {b} pears."),
        "How many pears did {she} and {he} pick in all?",
        lambda a, b: a + b,
    ),
    "difference": Problem(
        ("{she} has {a} stickers.", "{he} has {b} stickers."),
        "How many more stickers does {she} have than {he}?",
        lambda a, b: a - b,
    ),
    "reversed comparison": Problem(
        ("{she} has {a} shells.", "{she} has {b} fewer shells than {he}."),
        "How many shells does {he} have?",
        lambda a, b: a + b,
    ),
    "times as many": Problem(
        ("{he} has {a} cards.", "{she} has {b} times as many cards as {he}."),
        "How many cards does {she} have?",
        lambda a, b: a * b,
    ),
    "equal groups": Problem(
        ("{she} has {a} boxes.", "Each box holds {b} crayons."),
        "How many crayons does {she} have?",
        lambda a, b: a * b,
    ),
    "sharing": Problem(
        ("{he} has {ab} cookies.", "{he} shares the cookies equally among {b} friends."),
        "How many cookies does each friend get?",
        lambda a, b: a,
        ordered=True,
    ),
    "price": Problem(
        ("{she} bought {a} pens.", "Each pen costs ${b}."),
        "How much did {she} spend on the pens?",
        lambda a, b: a * b,
    ),
}
each_problem = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)


@each_problem
@settings(max_examples=12)
@given(b=st.integers(2, 999), gap=st.integers(2, 10**6))
def test_new_numbers(problem, b, gap):
    result = problem.solve(a=b + gap, b=b)
    assert result.value == problem.answer(b + gap, b), result.refusal


@each_problem
@pytest.mark.parametrize(("she", "he"), [("Rose", "Bill"), ("Priya", "Kofi"), ("Mrs. Lee", "Omar")])
def test_new_names(problem, she, he):
    result = problem.solve(she=she, he=he)
    assert result.value == problem.answer(14, 5), result.refusal


@each_problem
@pytest.mark.parametrize("fact", ["There are 37 ducks in the pond.", "The library has 37 chairs."])
@pytest.mark.parametrize("first", [True, False])
def test_an_irrelevant_fact_is_set_aside(problem, fact, first):
    result = problem.solve((fact, *problem.facts) if first else (*problem.facts, fact))
    assert result.value == problem.answer(14, 5), result.refusal
    assert result.explanation.unused == ("37",)


@pytest.mark.parametrize("name", [name for name in PROBLEMS if not PROBLEMS[name].ordered])
def test_independent_facts_come_in_any_order(name):
    problem = PROBLEMS[name]
    answers = {problem.solve(facts).value for facts in permutations(problem.facts)}
    assert answers == {problem.answer(14, 5)}


@pytest.mark.parametrize(
    ("name", "kept"),
    # With nothing eaten, all the apples are left: that story is still complete.
    [(name, kept) for name in PROBLEMS for kept in (0, 1) if (name, kept) != ("loss", 0)],
)
def test_a_missing_fact_is_refused(name, kept):
    problem = PROBLEMS[name]
    assert problem.solve([problem.facts[kept]]).status == "refused"
