"""Derivatives agree with SymPy, look as a person's would, and are given only once checked."""

from itertools import islice
from pathlib import Path

import pytest
import sympy

import core
from benchmarks.derivatives import agreements, as_written, trials
from core.derivatives import differentiator
from core.derivatives.generator import TIERS, problems
from core.expr.reader import read

TEXTBOOK = [
    (*line.split(" ;; "), "x")[:3]
    for line in Path(__file__).with_name("textbook.txt").read_text("utf-8").splitlines()[1:]
]


def agrees_with_sympy(meant, result):
    function, ours = sympy.sympify(meant), as_written(result.text)
    variable = sympy.Symbol(result.variable)
    found = list(agreements(function, variable, function.diff(variable), ours))
    return bool(found) and all(found)


@pytest.mark.parametrize(("written", "meant", "variable"), TEXTBOOK)
def test_textbook_expressions(written, meant, variable):
    result = core.differentiate(written, variable)
    assert result.refusal is None
    assert agrees_with_sympy(meant, result)
    assert core.grade_derivative(written, variable, result.latex).verdict == "correct"


@pytest.mark.parametrize(("tier", "count"), [*zip(TIERS, (40, 10, 3), strict=False)])
def test_generated_derivatives(tier, count):
    for problem in islice(problems(2, [tier]), count):
        result = core.differentiate(problem.latex, problem.variable)
        assert agrees_with_sympy(problem.expression, result)


def test_rewritings_are_accepted_and_mutants_are_not():
    found = [trial for problem in islice(problems(3, TIERS[:2]), 8) for trial in trials(problem)]
    assert len({name for name, _, _ in found}) == 7
    assert [(name, what) for name, passed, what in found if not passed] == []


@pytest.mark.parametrize(
    ("function", "tidy"),
    [
        ("(1 + sqrt(x))**3", "3*(1 + sqrt(x))**2/(2*sqrt(x))"),
        ("(1 + 16*t**2)/(4*t)**3", "-(16*t**2 + 3)/(64*t**4)"),
        ("x**3 + 3*x**2 - 5*x + 1", "3*x**2 + 6*x - 5"),
        ("x**x", "x**x*(log(x) + 1)"),
        ("a*x**n", "a*n*x**(n - 1)"),
        ("x/(1 + x**2)", "(1 - x**2)/(1 + x**2)**2"),
        ("(a*x + b)/(c*x + d)", "(a*d - b*c)/(c*x + d)**2"),
        ("x*log(x) - x", "log(x)"),
        ("log(cos(x))", "-tan(x)"),
        ("log(abs(x))", "1/x"),
        ("log(x + sqrt(x**2 + 1))", "1/sqrt(x**2 + 1)"),
        ("sin(x)/(1 + cos(x))", "1/(1 + cos(x))"),
        ("sqrt(x**2)", "x/sqrt(x**2)"),
        ("x**10000", "10000*x**9999"),
        ("e*x", "exp(1)"),
        ("pi**2", "0"),
    ],
)
def test_results_are_tidy(function, tidy):
    assert core.differentiate(function).text == tidy


def test_each_step_names_its_rule():
    steps = core.differentiate(r"x^2 \sin 3x").steps
    assert [step.rule for step in steps] == [
        "power rule",
        "constant multiple rule",
        "trigonometric and chain rules",
        "product rule",
    ]
    assert steps[2].text == "d/dx [sin(3*x)] = 3*cos(3*x)"
    assert steps[2].latex == r"\frac{d}{dx}\left[\sin(3 x)\right] = 3 \cos(3 x)"


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("erf(x)", "erf"),
        ("2*foo(x + 1)", "foo"),
        ("x*xyz(2*x)", "xyz"),
        ("expit(x)", "expit"),
        ("f(x)**2", "f"),
        ("x u(x)", "u"),
        ("g(2*x)", "g"),
        ("x*g(x + 1)", "g"),
        ("sh(2x + 1)", "sh"),
        ("Si(2*x)", "Si"),
        ("gamma(x + 1)", "gamma"),
        (r"\Gamma(x + 1)", "Gamma"),
        ("J_0(2x)", "J_0"),
        (r"\operatorname{sn} x", "sn"),
        (r"\erf x", "erf"),
        ("sinc(x)", "sinc"),
        ("atan2(x, 1)", "atan2"),
        ("log1p(x)", "log1p"),
        (r"\lfloor x \rfloor", "floor"),
        ("x!", "factorial"),
    ],
)
def test_an_unknown_function_is_refused_by_name(written, name):
    result = core.differentiate(written, "x")
    assert (result.status, result.refusal.code, result.text) == ("refused", "unknown_word", None)
    assert repr(name) in result.refusal.message


@pytest.mark.parametrize(
    ("written", "variable", "code"),
    [
        ("", "x", "out_of_grammar"),
        (None, "x", "out_of_grammar"),
        ("x^2 + y^2 = 1", "x", "out_of_grammar"),
        ("y = xy + 1", "x", "out_of_grammar"),
        ("xy = 1", "x", "out_of_grammar"),
        ("x = 5", "x", "out_of_grammar"),
        ("a*t", None, "out_of_grammar"),
        ("x^2", "2", "out_of_grammar"),
        (r"\frac{d^2}{dx^2} x^3", "x", "out_of_grammar"),
        (r"\frac{dy}{dx} + x", "x", "out_of_grammar"),
        ("x/0", "x", "impossible"),
        ("sqrt(-1 - x**2)", "x", "impossible"),
        ("9^{9^{9^9}} x", "x", "too_large"),
        ("sin(" * 70 + "x" + ")" * 70, "x", "too_large"),
        ("".join(f"(x+{n})" for n in range(900)), "x", "too_large"),
    ],
    ids=range(15),
)
def test_other_refusals(written, variable, code):
    assert core.differentiate(written, variable).refusal.code == code


@pytest.mark.parametrize("wrong", ["3*cos(x)", "3*abs(cos(3*x))", "3*cos(3*x) + 10**-60"])
def test_the_check_stops_a_wrong_result(monkeypatch, wrong):
    monkeypatch.setattr(differentiator, "derive", lambda *_: (read(wrong), ()))
    assert core.differentiate("sin(3*x)").refusal.code == "verification_failed"
