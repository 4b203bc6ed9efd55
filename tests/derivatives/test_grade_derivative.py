"""Verdicts on responses, the points that they give, and the slips that they find."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

import core


def labelled_responses():
    for line in Path(__file__).with_name("responses.txt").read_text("utf-8").splitlines():
        if line.startswith("@ "):
            problem = line[2:].split(" ;; ")
        elif not line.startswith("#"):
            verdict, _, response = line.partition(" ")
            yield *problem, response.replace("⏎", "\n"), verdict


@pytest.mark.parametrize(("function", "variable", "response", "verdict"), [*labelled_responses()])
def test_verdict(function, variable, response, verdict):
    grade = core.grade_derivative(function, variable, response)
    assert grade.verdict == verdict, grade
    assert (grade.point is not None) == (verdict == "incorrect")


def test_a_difference_too_small_to_show_is_stated():
    grade = core.grade_derivative("x**2", "x", "2*x + 2**-1900")
    assert grade.reason.endswith("e-572")  # 1900 log 2 is 571.96


@pytest.mark.parametrize(
    "extra",
    [
        "(|x - 9| + x - 9) e^{-1000}",
        "(|x - 9| + x - 9) e^{-100000}",
        r"(\sqrt{x^2 - 180x + 8100} + x - 90) 10^{-400}",
        "|x - 10^{40}| + x - 10^{40}",
        "|x - 10^{400}| + x - 10^{400}",
        r"|\ln(x^2) - 1000| + \ln(x^2) - 1000",
        "|a - 10^9| + a - 10^9",
    ],
)
def test_a_term_that_is_zero_only_nearby_is_never_accepted(extra):
    response = rf"\boxed{{2x + {extra}}}"
    assert core.grade_derivative("x^2", "x", response).verdict in ("incorrect", "undecided")
    assert core.grade("2x", response).verdict in ("incorrect", "undecided")


def test_a_tiny_branch_of_the_function_itself_counts():
    grade = core.grade_derivative("x^2 + e^{-1000} |x - 9|", "x", "2x - e^{-1000}")
    assert grade.verdict in ("incorrect", "undecided")


def test_a_branch_where_the_function_itself_is_vast_is_no_reason_to_refuse():
    answer = r"e^{x^2} (2x \ln|x - 500| + 1/(x - 500))"
    assert core.grade_derivative(r"e^{x^2} \ln|x - 500|", "x", answer).verdict == "correct"


def test_the_point_is_one_where_the_two_differ():
    grade = core.grade_derivative("|x - 5000|", "x", "-1")
    assert grade.point["x"] > 5000
    assert grade.reason.endswith("the derivative is 1, but the answer is -1")
    assert Fraction(grade.to_json()["point"]["x"]) == grade.point["x"]


@pytest.mark.parametrize(
    ("function", "response", "slip"),
    [
        ("(2x+1)^3", "y' = 3(2x+1)^2 * 2 = 6(2x+1)^2 = 24x^2 + 6", ("6(2x+1)^2", "24x^2 + 6")),
        ("(2x+1)^3", "y' = 3(2x+1)^2 = 12x^2 + 3", ("y'", "3(2x+1)^2")),
        ("(2x+1)^3", "y' = 6(2x+1)^2\ny' = 24x^2 + 6", ("6(2x+1)^2", "24x^2 + 6")),
        ("(2x+1)^3", r"$$y' = 6(2x+1)^2$$ $$= \boxed{24x^2 + 6}$$", ("6(2x+1)^2", "24x^2 + 6")),
        ("(2x+1)^3", "$y' = 6(2x+1)^2$, which simplifies to $6x$.", ("6(2x+1)^2", "6x")),
        ("(2x+1)^3", r"3(2x+1)^2 \cdot 2 = 5(2x+1)^2", (r"3(2x+1)^2 \cdot 2", "5(2x+1)^2")),
        (
            r"x^2\cos x",
            r"\begin{align} y' &= (x^2)'\cos x + x^2(\cos x)' \\"
            r" &= 2x\cos x + x^2\sin x \end{align}",
            (r"(x^2)'\cos x + x^2(\cos x)'", r"2x\cos x + x^2\sin x"),
        ),
        (
            r"x^2\cos x",
            r"$u = x^2$, $v = \cos x$, $u' = 2x$, $v' = \sin x$. So \boxed{2x\cos x + x^2\sin x}",
            ("v'", r"\sin x"),
        ),
        (
            r"x^2\cos x",
            r"y' = u'v + uv' = 2x\cos x - x^2\sin x = x\cos x",
            (r"2x\cos x - x^2\sin x", r"x\cos x"),
        ),
        (
            r"x^2\cos x",
            r"Let $f(x) = x^2$, so $f'(x) = 2x$. $y' = 2x\cos x - x^2\sin x = \boxed{x}$",
            (r"2x\cos x - x^2\sin x", "x"),
        ),
        (
            "(x+1)^3 + x",
            r"\frac{d}{dx}(x+1)^3 + x = \frac{d}{dx}(x+1)^3 + 1 = 3(x+1)^2 + 1 = \boxed{3x^2 + 4}",
            ("3(x+1)^2 + 1", "3x^2 + 4"),
        ),
        (
            r"\frac{1+16x^2}{(4x)^3}",
            r"$y = \frac{1+16x^2}{(4x)^3} = \frac{1+16x^2}{4x^3}$, so \boxed{-\frac{3}{4x^4}}",
            (r"\frac{1+16x^2}{(4x)^3}", r"\frac{1+16x^2}{4x^3}"),
        ),
        ("(2x+1)^3", r"\boxed{y' = 3(2x+1)^2}", None),
        ("(2x+1)^3", r"$y' = 6(2x+1)^2 = \clubsuit = \boxed{6x}$", None),
        ("(2x+1)^3", r"It vanishes when $2x + 1 = 0$. \boxed{6x}", None),
        ("(2x+1)^3", r"Cube, then multiply by what is inside. \boxed{6x}", None),
    ],
)
def test_the_first_slip_or_nothing(function, response, slip):
    grade = core.grade_derivative(function, "x", response)
    assert grade.verdict == "incorrect"
    assert (grade.slip and (grade.slip.left, grade.slip.right)) == slip


@pytest.mark.parametrize(
    "response",
    [None, b"2x", "\0\ud800", "(" * 50_000, r"\boxed{" * 20_000, "y' = " * 2_000, r"\(" * 50_000],
    ids=range(7),
)
def test_bad_content_gets_a_verdict(response):
    verdict = core.grade_derivative("x^2", "x", response).verdict
    assert verdict in ("no_answer", "unreadable", "undecided")


def test_threads_agree():
    cases = [*labelled_responses()][:16]
    with ThreadPoolExecutor(4) as pool:
        verdicts = pool.map(lambda case: core.grade_derivative(*case[:3]).verdict, cases)
    assert list(verdicts) == [case[3] for case in cases]
