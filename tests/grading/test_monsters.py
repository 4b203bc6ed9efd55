"""Monstrous input gets a result that names its limit, and very long real input is graded.

Were a bound missing, most of these would take minutes, or raise.
"""

import inspect
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import core
from core.derivatives.comparison import quick_difference
from core.derivatives.reading import read_function
from core.expr.errors import TooLargeError, retry_on_new_stack
from core.expr.reader import read

PROBLEM = "Hana had 4 feet of rope. She used 12 inches. How many feet does she have now?"


def boxed(answer):
    return rf"\boxed{{{answer}}}"


def nested(opening, closing, levels):
    return opening * levels + "x" + closing * levels


PAST_A_LIMIT = {
    "ten megabytes": ("x" * 10**7, "2,000,000 characters"),
    "brackets": (nested("(", ")", 50_000), "characters"),
    "fractions": (nested(r"\frac{1}{", "}", 500), "100 deep"),
    "digits": ("9" * 5_000, "4,000 digits"),
    "an exponent": ("1e999999999", "4,000 digits"),
    "a tower": ("9^{9^{9^9}}", "bits"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_the_limit_is_named_whichever_argument_passes_it(name):
    text, limit = PAST_A_LIMIT[name]
    for grade in (
        core.grade(text, boxed(1)),
        core.grade("1", boxed(text)),
        core.grade_derivative(text + "x", "x", boxed(1)),
        core.grade_derivative("x", "x", boxed(text)),
    ):
        assert grade.verdict == "undecided" and limit in grade.reason
    check, refusal = core.check(PROBLEM, boxed(text)), core.differentiate(text + "x").refusal
    assert check.verdict == "refused" and limit in check.reason
    assert refusal.code == "too_large" and limit in refusal.message
    assert core.differentiate("x", text).status == "refused"
    assert core.compute_score("math", boxed(text), "1") == 0.0


RESPONSES = {
    "unclosed boxes": (r"\boxed{" * 200_000, "no_answer", "inside its last box"),
    "a factorial": (boxed("(10^9)!"), "undecided", "200,000 bits"),
    "a vast integer": (1 << 10**7, "undecided", "200,000 bits"),
    "many large values": (boxed("3^{60000}/7^{30000}+" * 400 + "1"), "undecided", "400,000 steps"),
    "many signs": (boxed(r"\pm1" * 40), "undecided", "6 signs"),
    "signs in a long sum": (boxed(r"\pm1" * 6 + "+x" * 500), "undecided", "30,000 symbols"),
    "a long chain": (boxed("1=" * 300 + "1"), "undecided", "200 parts"),
    "nested equations": (boxed(nested("(x=", ")", 90)), "undecided", "400,000 steps"),
    "long announcements": (
        "answer is " * 20 + "very " * 1_000,
        "undecided",
        "10,000 characters",
    ),
    "a run of words": (boxed("one " * 2_400 + "1"), "unreadable", "'one'"),
    "NUL": (boxed("1\0"), "unreadable", "not expected"),
    "a lone surrogate": (boxed("1\ud800"), "unreadable", "not expected"),
}


@pytest.mark.parametrize("name", RESPONSES)
def test_monstrous_responses(name):
    response, verdict, reason = RESPONSES[name]
    grade = core.grade("1", response)
    assert grade.verdict == verdict and reason in grade.reason


@pytest.mark.parametrize(
    ("expression", "limit"),
    [
        (nested(r"\log_{", "}x", 30), "2,000,000 steps"),  # each level doubles the work
        (nested("x^{", "}", 58), "100,000 symbols"),
        ("+".join(rf"\ln({n}e900 x)" for n in range(1, 300)), "2,000,000 steps"),
    ],
    ids=range(3),
)
def test_short_functions_with_vast_derivatives(expression, limit):
    assert limit in core.differentiate(expression).refusal.message


def test_a_vast_factor_does_not_spend_the_budget_on_a_search_for_modest_points():
    function = read_function(r"10^{300} \sqrt{ab/x}", "x")
    assert quick_difference(function, read(r"-10^{300} \sqrt{ab/x} / (2x)")) is None
    assert function.budget.left > 0.9 * function.budget.steps


def test_a_long_claim_gets_a_verdict():
    assert "4,000 digits" in core.check(PROBLEM, boxed("1" + ",000" * 1_500 + ".5")).reason
    assert core.check(PROBLEM, boxed("1+" * 600 + "0.5")).verdict == "contradicted"


WORKING = (
    r"Let $u = 3x$, so $u' = 3$. The derivative of $x^5$ is $5x^4$, which gives $\boxed{7}$. "
    "Wait, maybe the answer is 9? Let me check.\n"
    r"\[ \frac{d}{dx}\left(\sin 2x\right) = 2\cos 2x \]"
    "\n"
) * 6_000


@pytest.mark.parametrize(
    ("working", "ending"),
    [
        (WORKING, r"So it is $\boxed{3}$."),
        (WORKING + "That took a while. " * 200, "The answer is 3."),
        (WORKING.replace(r"\boxed", "") + "That took a while. ", "The answer is 3."),
        (f"<think>{WORKING}</think>", "So it is 3."),
    ],
    ids=["a last box", "boxes left behind", "no box", "thinking"],
)
def test_a_megabyte_of_working_is_graded(working, ending):
    response = working + ending
    assert len(response) > 10**6
    assert [core.grade(gold, response).verdict for gold in "37"] == ["correct", "incorrect"]
    assert core.check(PROBLEM, response).verdict == "confirmed"
    assert core.grade_derivative("3x", "x", response).verdict == "correct"


def from_the_end_of_the_stack(work):
    def descend(levels):
        return descend(levels - 1) if levels else work()

    return descend(sys.getrecursionlimit() - len(inspect.stack(0)) - 60)


def test_a_small_and_nearly_full_stack_changes_no_result():
    ladder, sines = nested(r"\frac{1}{1+", "}", 45), nested(r"\sin(", ")", 25)

    def results():
        derivative = core.differentiate(sines).to_json()
        return [
            core.grade(ladder, boxed(ladder + "+0")).verdict,
            core.check(PROBLEM, boxed("-" * 90 + "3")).verdict,
            core.grade_derivative(sines, "x", boxed(derivative["latex"])).verdict,
        ]

    core.solve(PROBLEM)  # loads the grammar
    usual = threading.stack_size(512 * 1024)
    try:
        with ThreadPoolExecutor(1) as pool:
            found = pool.submit(from_the_end_of_the_stack, results).result()
    finally:
        threading.stack_size(usual)
    assert found == ["correct", "confirmed", "correct"]


def test_work_that_no_stack_can_hold_is_too_large():
    def endless():
        return endless()

    with pytest.raises(TooLargeError, match="stack"):
        retry_on_new_stack(endless)
