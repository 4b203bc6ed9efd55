"""The tape does each operation once, and forward-mode slopes on it match difference quotients."""

import cmath
import math
from fractions import Fraction

import pytest

import core
from core.expr.dual import estimate
from core.expr.evaluate import evaluate
from core.expr.reader import read
from core.expr.tape import record


def test_a_repeated_part_is_recorded_once():
    names = [operation.name for operation in record(read("tan(x + 1) sin(x + 1)"))]
    assert (names.count("add"), names.count("sin")) == (1, 1)


@pytest.mark.parametrize("name", ["asin", "acos", "asinh", "acosh", "atanh", "sinh", "tanh"])
def test_defined_functions_have_their_principal_values(name):
    for point, written in ((-0.5 + 2j, "-1/2 + 2i"), (3 - 1j, "3 - i")):
        value = complex(evaluate(read(f"{name}({written})")))
        assert value == pytest.approx(getattr(cmath, name)(point))


@pytest.mark.parametrize("text", ["x^x", "cbrt(x - 2)^2", "asec(x) / |1 - 2x|", "log(3, x) cos(x)"])
def test_slopes_match_difference_quotients(text):
    tree, x, step = read(text), Fraction(13, 10), Fraction(1, 10**8)
    low, high = (evaluate(tree, {"x": x + side}, real=True) for side in (-step, step))
    assert estimate(record(tree), {"x": 1.3}, "x")[1] == pytest.approx(float(high - low) / 2e-8)


@pytest.mark.parametrize(("text", "x"), [("|x|", 0.0), ("sqrt(x)", -1.0), ("e^x", math.exp(9))])
def test_there_is_no_estimate_at_a_corner_outside_the_domain_or_past_floats(text, x):
    assert estimate(record(read(text)), {"x": x}, "x") is None


def test_a_difference_that_takes_many_bits_to_confirm_is_not_forgotten():
    grade = core.grade_derivative("x^2", "x", "2x + 10^{500} (|x - 9| + x - 9)")
    assert grade.verdict == "incorrect" and grade.point["x"] > 9
