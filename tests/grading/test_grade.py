"""The grader as a function: its verdicts, its options, its bounds and its callers."""

import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core.grading import gold_of
from core.grading.judge import judge, read_amount

CASES = [
    json.loads(row)
    for name in ("cases.jsonl", "faults.jsonl")
    for row in Path(__file__).with_name(name).read_text("utf-8").splitlines()
]


def boxed(answer):
    return rf"\boxed{{{answer}}}"


def test_the_usual_faults_of_graders_in_any_thread():
    with ThreadPoolExecutor(4) as pool:
        grades = list(pool.map(lambda case: core.grade(case["gold"], case["response"]), CASES))
    assert [grade.verdict == "correct" for grade in grades] == [case["equal"] for case in CASES]


@pytest.mark.parametrize(
    ("gold", "response", "verdict", "extracted", "reason"),
    [
        ("1/2", r"So \boxed{0.5}.", "correct", "0.5", "equals"),
        ("15 cm", "The answer is 15 km.", "incorrect", "15 km", "amounts differ"),
        ("|x|", boxed("x"), "incorrect", "x", "differ at x = -"),
        ("1", boxed("1/0"), "incorrect", "1/0", "divides by zero"),
        ("1", "<think>1", "no_answer", None, "thinking"),
        ("86", "\x1b[1mAnswer: <b>86</b>&nbsp;\x1b[0m", "correct", "86", "equals"),
        ("1", None, "no_answer", None, "empty"),
        ("1", boxed(r"1 \heart"), "unreadable", r"1 \heart", "heart"),
        ("1", boxed("9^{9^{9^9}}"), "undecided", "9^{9^{9^9}}", "limit"),
        ("", boxed("1"), "bad_gold", None, "empty"),
        (float("nan"), "nan", "bad_gold", None, "neither text nor a number"),
        (r"\frac{1}{", boxed("1"), "bad_gold", "1", "ends too soon"),
        ("N/A", boxed("1"), "bad_gold", "1", "missing value"),
        ("NaN", boxed("1"), "bad_gold", "1", "missing value"),
        ("1/0", boxed("1"), "bad_gold", "1", "divides by zero"),
        (r"a_n = \sum_k k", boxed(r"\sum_{k} k"), "correct", r"\sum_{k} k", "written as the gold"),
        (r"\sum 23", boxed(r"\sum 2 3"), "bad_gold", r"\sum 2 3", "cannot be read"),
    ],
)
def test_a_grade_says_what_was_taken_and_why(gold, response, verdict, extracted, reason):
    grade = core.grade(gold, response)
    assert (grade.verdict, grade.extracted) == (verdict, extracted)
    assert reason in grade.reason


@pytest.mark.parametrize(
    "gold",
    [
        *(2.5, Decimal("2.50"), Fraction(5, 2), "$2.5$", r"\(\frac52\)", r"So \boxed{2.5}."),
        *("1 + 1.5 = 2.5\n#### 2.5", "\frac{5}{2}", r"\\frac{5}{2}"),
    ],
)
def test_golds_as_data_sets_hold_them(gold):
    assert [core.grade(gold, boxed(x)).verdict for x in ("5/2", "2")] == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("gold", "answer", "within"),
    [
        (r"\frac{1}{3}", "0.3333", True),
        (r"\frac{1}{3}", "0.33", False),
        ("3.1416", r"\pi", True),
        (r"(\sqrt2, 1)", "(1.4142, 1)", True),
        (r"x \ge \sqrt2", r"[1.4142, \infty)", True),
        (r"\frac{x}{3}", "0.3333x", True),
        (r"\frac{1}{15}", r"6.667\%", True),
        ("100000", "100005", False),  # no decimal, so nothing was rounded
        (r"\pi", r"\frac{355}{113}", False),
        ("0", "0.0001", False),
    ],
)
def test_a_rounded_decimal_needs_a_tolerance(gold, answer, within):
    assert core.grade(gold, boxed(answer)).verdict == "incorrect"
    assert (core.grade(gold, boxed(answer), tolerance=1e-3).verdict == "correct") == within


@pytest.mark.parametrize(
    "tolerance", [-0.1, 1, "much", float("nan"), "1/0", "1e999999999", 2**20_000], ids=range(7)
)
def test_a_senseless_tolerance_is_an_error(tolerance):
    with pytest.raises(core.InputError, match="relative error"):
        core.grade("1", "1", tolerance=tolerance)


PIECES = r"""
\boxed{ { } ( ) [ ] \{ \} | , ; : = < + - \pm / ^ _ ! % $ \frac \sqrt \sin \text{ \cup \infty \\ &
0 1 2.5 1,000 x e i f A cm one or and is answer <think> ° ² . '
""".split()  # noqa: SIM905
scraps = st.lists(st.sampled_from([*PIECES, " ", "\n"]), max_size=9).map("".join)


@settings(max_examples=150)
@given(scraps, scraps)
def test_any_content_gets_a_verdict(gold, answer):
    assert core.grade(gold, boxed(answer)).verdict in core.Verdict.__members__.values()
    assert core.grade("123456", answer).verdict != "correct"


@given(st.fractions(), st.fractions())
def test_fractions_are_equal_only_if_they_are(a, b):
    def written(value, scale):
        return rf"\frac{{{value.numerator * scale}}}{{{value.denominator * scale}}}"

    assert core.grade(a, boxed(written(a, -3))).verdict == "correct"
    assert (core.grade(a, boxed(written(b, 2))).verdict == "correct") == (a == b)


@pytest.mark.parametrize(
    ("solution", "problem", "gold"),
    [
        ("It is 5.", "", None),
        (r"Here $\boxed{\frac{1}{2}}$, so $a + b = \boxed{3}$.", "", "3"),
        (r"So $\boxed{-2}$ and $\boxed{1}$.", "", "-2 and 1"),
        (r"If so, $b = \boxed{4}.$ Otherwise, $b = \boxed{7}.$", "", "b = 4, b = 7"),
        (r"One is $\boxed{4}$. The other is $\boxed{7}$.", "Find all roots.", "4, 7"),
        (r"It is $\boxed{-3}$. Note: $\boxed{3}$ is also accepted.", "", "-3"),
    ],
)
def test_the_gold_of_a_worked_solution(solution, problem, gold):
    assert gold_of(solution, problem) == gold


@pytest.mark.parametrize(
    ("problem", "gold", "copy", "answer"),
    [
        ("Factor $x^2+3x+2$.", "(x+1)(x+2)", "2 + 3x + x^2", "(x+2)(x+1)"),
        ("Expand (x+1)(x+2).", "x^2+3x+2", "y = (x+1)(x+2)", "(x+1)(x+2) = x^2+3x+2"),
        (r"Compute \(12 \times 34\).", "408", r"34 \cdot 12", "408"),
        ("What is 144/12?", "12", r"\frac{144}{12}", "12.0"),
        (r"Reduce $\frac{6}{8}$.", r"\frac34", "6/8", "0.75"),
        ("Write 0.75 as a fraction.", "3/4", "0.75", r"\frac{3}{4}"),
        ("Solve $2x + 3 > 7$.", "x > 2", "2x+3>7", r"(2, \infty)"),
        ("Solve 2x + 3 = 7 for x.", "x = 2", "2x+3=7", "2"),
        (r"Simplify \[\sqrt{8}.\]", r"2\sqrt2", r"\sqrt8", r"2\sqrt{2}"),
        ("How many metres are in 3 km?", "3000 m", "3 km", "3000"),
    ],
)
def test_a_copy_of_the_problem_does_not_answer_it(problem, gold, copy, answer):
    assert core.grade(gold, boxed(copy)).verdict == "correct"
    assert "copied" in core.grade(gold, boxed(copy), problem=problem).reason
    assert core.grade(gold, boxed(answer), problem=problem).verdict == "correct"


@pytest.mark.parametrize(
    ("problem", "gold", "answer"),
    [
        ("Which is larger, $2^{10}$ or $10^3$?", "2^{10}", "2^{ 10 }"),
        ("Ann eats 1/2 of a pie. How much is left?", "0.5", r"\frac12"),
        ("Factor x^2 + 1 over the reals.", "x^2+1", "1 + x^2"),
    ],
)
def test_what_is_given_may_also_be_the_answer(problem, gold, answer):
    assert core.grade(gold, boxed(answer), problem=problem).verdict == "correct"


def test_a_sentence_of_the_problem_is_no_conclusion():
    problem = "Tom has 5 apples. He gives none away. How many has he now?"
    assert core.grade("5", "Tom has 5 apples.", problem=problem).verdict == "no_answer"


def test_a_claim_on_a_word_problem_must_stand_and_be_more_than_a_copy():
    claims = [boxed(408), boxed(r"12 \times 34"), "12 * 34", boxed(408) + ". Scratch that."]
    verdicts = [judge("What is 12 * 34?", read_amount("408"), claim).verdict for claim in claims]
    assert verdicts == ["correct", "no_answer", "no_answer", "no_answer"]
