"""Everyday problems, changed in ways whose effect on the answer is known."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core


@dataclass(frozen=True)
class Problem:
    """Every fact is needed. {a} exceeds {b}, and {ab} is their product.

    `change` tells of an event that alters the answer, without saying by how much.
    """

    facts: tuple[str, ...]
    question: str
    answer: Callable[[int, int], int]
    things: str
    change: str
    ordered: bool = False

    def solve(self, facts=None, a=14, b=5, she="Mary", he="Tom"):
        text = " ".join([*(self.facts if facts is None else facts), self.question])
        return core.solve(text.format(a=a, b=b, ab=a * b, she=she, he=he), "english")

    def adding(self, fact):
        """Tell one more fact, where it bears on the answer: before a last count or sharing."""
        *first, last = self.facts
        return self.solve((*first, fact, last) if self.ordered else (*self.facts, fact))


PROBLEMS = {
    "loss": Problem(
        ("{she} had {a} apples.", "{she} ate {b} apples."),
        "How many apples does she have left?",
        lambda a, b: a - b,
        "apples",
        "{she} lost some apples.",
        ordered=True,
    ),
    "unknown start": Problem(
        ("{he} had some marbles. He found {b} more marbles.", "Now he has {a} marbles."),
        "How many marbles did {he} have at first?",
        lambda a, b: a - b,
        "marbles",
        "{he} lost some marbles.",
        ordered=True,
    ),
    "total": Problem(
        ("{she} picked {a} pears.", "{he} picked {b} pears."),
        "How many pears did {she} and {he} pick in all?",
        lambda a, b: a + b,
        "pears",
        "{she} picked some more pears.",
    ),
    "difference": Problem(
        ("{she} has {a} stickers.", "{he} has {b} stickers."),
        "How many more stickers does {she} have than {he}?",
        lambda a, b: a - b,
        "stickers",
        "{he} finds some more stickers.",
    ),
    "reversed comparison": Problem(
        ("{she} has {a} shells.", "{she} has {b} fewer shells than {he}."),
        "How many shells does {he} have?",
        lambda a, b: a + b,
        "shells",
        "Then {he} loses some shells.",
    ),
    "times as many": Problem(
        ("{he} has {a} cards.", "{she} has {b} times as many cards as {he}."),
        "How many cards does {she} have?",
        lambda a, b: a * b,
        "cards",
        "Then {she} gives some cards to {he}.",
    ),
    "equal groups": Problem(
        ("{she} has {a} boxes.", "Each box holds {b} crayons."),
        "How many crayons does {she} have?",
        lambda a, b: a * b,
        "crayons",
        "Then {she} loses a few crayons.",
    ),
    "sharing": Problem(
        ("{he} has {ab} cookies.", "{he} shares the cookies equally among {b} friends."),
        "How many cookies does each friend get?",
        lambda a, b: a,
        "cookies",
        "{he} eats some cookies.",
        ordered=True,
    ),
    "price": Problem(
        ("{she} bought {a} pens.", "Each pen costs ${b}."),
        "How much did {she} spend on the pens?",
        lambda a, b: a * b,
        "pens",
        "Then {she} bought some more pens.",
    ),
    "change from a purchase": Problem(
        ("{she} had ${ab}.", "{she} bought a kite for ${b}."),
        "How much money does she have left?",
        lambda a, b: a * b - b,
        "dollars",
        "{she} paid the rent.",
        ordered=True,
    ),
    "wage": Problem(
        ("{he} earns ${a} an hour.", "{he} works for {b} hours."),
        "How much money does {he} earn?",
        lambda a, b: a * b,
        "dollars",
        "Then {he} works for some more hours.",
    ),
}
each_problem = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)


@each_problem
@settings(max_examples=5)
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
    [
        (name, kept)
        for name in PROBLEMS
        for kept in (0, 1)
        if (name, kept) not in (("loss", 0), ("change from a purchase", 0))
    ],
)
def test_a_missing_fact_is_refused(name, kept):
    problem = PROBLEMS[name]
    assert problem.solve([problem.facts[kept]]).status == "refused"


HEDGES = ["up to", "at least", "at most", "about", "over", "under", "nearly", "more than", "around"]
NUMBER = re.compile(r"\$?\{(a|b|ab)\}")


def blurred(problem, blur):
    """Yield the problem's facts with each number in turn made vague."""
    for n, fact in enumerate(problem.facts):
        for number in NUMBER.finditer(fact):
            vague = fact[: number.start()] + blur(number[0]) + fact[number.end() :]
            yield (*problem.facts[:n], vague, *problem.facts[n + 1 :])


def answered(problem, variants):
    return [facts for facts in variants if problem.solve(facts).status != "refused"]


@each_problem
@pytest.mark.parametrize("word", ["some", "several", "a few", "many"])
def test_a_number_that_is_left_out_is_refused(problem, word):
    variants = list(blurred(problem, lambda number: word + " dollars" * number.startswith("$")))
    assert len(variants) == 2
    assert answered(problem, variants) == []


@each_problem
def test_a_hedged_number_is_refused(problem):
    variants = [facts for hedge in HEDGES for facts in blurred(problem, f"{hedge} {{}}".format)]
    assert len(variants) == 2 * len(HEDGES)
    assert answered(problem, variants) == []


@each_problem
def test_a_change_of_unknown_size_is_refused(problem):
    assert problem.adding(problem.change).status == "refused"


@each_problem
@pytest.mark.parametrize("clause", ["swapped 2", "traded some", "snaffled 2", "zorbed the"])
def test_an_unknown_verb_about_the_things_counted_is_refused(problem, clause):
    who = "{she}" if "{she}" in problem.question else problem.facts[0].split()[0]
    assert problem.adding(f"{who} {clause} {problem.things}.").status == "refused"


@pytest.mark.parametrize(
    "purchase",
    [
        "{she} bought a hat.",
        "{she} also bought 3 pens.",
        "{she} bought some apples.",
        "{she} ordered a pizza.",
        "{she} rented a bike.",
        "{she} paid for lunch.",
        "{he} sold her a hat.",
        "{she} sold 2 dolls.",
    ],
)
@pytest.mark.parametrize("first", [True, False])
def test_an_unpriced_trade_is_refused(purchase, first):
    problem = PROBLEMS["change from a purchase"]
    had, bought = problem.facts
    facts = (had, purchase, bought) if first else (had, bought, purchase)
    assert problem.solve(facts).status == "refused"
