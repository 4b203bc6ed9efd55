"""Values and printing, against Python's own arithmetic."""

import math
import re
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.expr.equality import Comparer
from core.expr.errors import TooLargeError, UndecidedError, UndefinedError
from core.expr.evaluate import evaluate
from core.expr.printer import to_latex, to_text
from core.expr.reader import read
from core.expr.tree import Negation, Power, Product, Quotient, Sum, Symbol, number

POINT = {"x": Fraction(-7, 3), "f": Fraction(5, 11), "theta": Fraction(2)}

rational_trees = st.recursive(
    st.one_of(
        st.sampled_from([Symbol(name) for name in POINT]),
        st.fractions(-9, 9, max_denominator=4).map(number),
    ),
    lambda trees: st.one_of(
        st.builds(Negation, trees),
        st.builds(Quotient, trees, trees),
        st.builds(Power, trees, st.sampled_from([-2, -1, 2, 3]).map(number)),
        st.builds(Sum, st.tuples(trees, trees)),
        st.builds(Product, st.tuples(trees, trees, trees)),
    ),
    max_leaves=8,
)


@settings(max_examples=100)
@given(rational_trees)
def test_python_agrees_with_the_value_and_with_both_printings(tree):
    source = re.sub(r"\d+", r"F(\g<0>)", to_text(tree))
    try:
        expected = eval(source, {"F": Fraction, **POINT})
    except ZeroDivisionError:
        with pytest.raises(UndefinedError):
            evaluate(tree, POINT)
        return
    for same in (tree, read(to_text(tree)), read(to_latex(tree))):
        assert evaluate(same, POINT) == expected


X = 0.3
FUNCTIONS = {
    **{f"{name}(x)": getattr(math, name)(X) for name in ("sin", "cos", "tan", "exp", "sqrt")},
    **{f"{name}(x)": getattr(math, name)(X) for name in ("sinh", "cosh", "tanh", "log")},
    **{f"{name}(x)": getattr(math, name)(X) for name in ("asin", "acos", "atan", "asinh", "atanh")},
    "sec(x) + 2*csc(x) + 4*cot(x)": 1 / math.cos(X) + 2 / math.sin(X) + 4 / math.tan(X),
    "sech(x) + 2*csch(x) + 4*coth(x)": 1 / math.cosh(X) + 2 / math.sinh(X) + 4 / math.tanh(X),
    "asec(1/x) + 2*acsc(1/x)": math.acos(X) + 2 * math.asin(X),
    "acot(-x)": math.pi / 2 + math.atan(X),
    "acosh(1/x) + 2*asech(x)": 3 * math.acosh(1 / X),
    "acoth(1/x) + 2*acsch(x)": math.atanh(X) + 2 * math.asinh(1 / X),
    "log(x, 7) + lg(x)": math.log(X, 7) + math.log10(X),
    "cbrt(-x) + x**x": -(X ** (1 / 3)) + X**X,
    "floor(-x) + 10*ceil(x) + abs(-x) + 100*sign(-x)": -1 + 10 + X - 100,
    "binomial(x, 2) + binomial(6, 2) + 4! + 5!!": X * (X - 1) / 2 + 15 + 24 + 15,
    "gcd(12, 18) + lcm(4, 6) + min(x, 2) + max(x, 2, 1)": 6 + 12 + X + 2,
    "sin(30°) + 50%": 1,
}


@pytest.mark.parametrize("text", FUNCTIONS)
def test_functions_have_their_values_however_they_are_printed(text):
    tree = read(text)
    for same in (tree, read(to_text(tree)), read(to_latex(tree))):
        assert float(evaluate(same, {"x": Fraction(3, 10)})) == pytest.approx(FUNCTIONS[text])


def test_what_is_tiny_is_not_zero_and_what_cancels_is():
    assert float(evaluate(read("(1 + e^{-700}) - 1"))) == pytest.approx(math.exp(-700), abs=0)
    assert evaluate(read(r"\sqrt{2}\sqrt{3} - \sqrt{6}")) == 0


@pytest.mark.parametrize("text", ["1/0", "0^0", r"\ln 0", r"\tan(\pi/2)", "(-1)!", r"\infty", "x"])
def test_no_value(text):
    with pytest.raises(UndefinedError):
        evaluate(read(text))


def test_over_the_reals_a_complex_value_is_no_value():
    assert complex(evaluate(read(r"\sqrt{-4}"))) == 2j
    with pytest.raises(UndefinedError):
        evaluate(read(r"\sqrt{-4}"), real=True)


@pytest.mark.parametrize(
    "text", ["9^{9^{9^9}}", "(10^9)!", r"\binom{10^9}{10^8}", "e^{e^{e^{e^e}}}", r"\pi^{10^{30}}"]
)
def test_too_large(text):
    with pytest.raises(TooLargeError):
        evaluate(read(text))


def test_the_precision_of_other_users_of_mpmath_is_neither_used_nor_changed():
    with mpmath.workdps(3):
        assert evaluate(read(r"\pi - 3.14159265358979323846")) > 0
        assert mpmath.mp.dps == 3


def test_a_counterexample_is_a_point_at_which_the_two_differ():
    assert Comparer().counterexample(read(r"\sqrt{x^2}"), read("x"))["x"] < 0


def test_without_a_common_domain_nothing_is_decided():
    with pytest.raises(UndecidedError):
        Comparer().same(read(r"\sqrt{x - 1}"), read(r"\sqrt{-x}"))


def test_far_points_do_not_use_up_the_budget():
    first, second = (
        r"e^{2x} \arcsin^2 x + \ln|\tanh x - 9|",
        r"(e^x \arcsin x)^2 + \ln(9 - \tanh x)",
    )
    assert Comparer().same(read(first), read(second))
