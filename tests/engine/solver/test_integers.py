"""The solver and the verifier on functions of whole numbers, against their plain definitions."""

from fractions import Fraction

import pytest

from core.common.errors import NOWHERE, RefusalError
from core.engine.model.graph import Operation
from core.engine.model.graph import OperationKind as Op
from core.engine.solver.integers import integer_function
from core.engine.verifier.integers import integer_function_holds


def factors(n):
    return [k for k in range(1, n + 1) if n % k == 0]


def primes(n):
    return [k for k in factors(n) if len(factors(k)) == 2]


DEFINITIONS = {
    Op.FACTOR_COUNT: lambda n: len(factors(n)),
    Op.FACTOR_SUM: lambda n: sum(factors(n)),
    Op.PRIME_FACTOR_SUM: lambda n: sum(primes(n)),
    Op.GREATEST_PRIME_FACTOR: lambda n: max(primes(n)),
    Op.DIGIT_SUM: lambda n: sum(map(int, str(n))),
}


def value(kind, *inputs):
    return integer_function(Operation(0, kind, (), (), NOWHERE), list(inputs))


def check(kind, inputs, expected):
    assert value(kind, *inputs) == expected
    assert integer_function_holds(kind, inputs[0], inputs[-1], expected)
    assert not integer_function_holds(kind, inputs[0], inputs[-1], expected + 1)


@pytest.mark.parametrize("kind", DEFINITIONS)
def test_a_function_of_one_number_follows_its_definition(kind):
    for n in range(2, 260):
        check(kind, [n], DEFINITIONS[kind](n))


@pytest.mark.parametrize(
    ("kind", "inputs", "expected"),
    [
        (Op.POWER, [-2, 5], -32),
        (Op.POWER, [7, 0], 1),
        (Op.POWER, [Fraction(2, 3), -2], Fraction(9, 4)),
        (Op.PLACE_VALUE, [30521, 5], 500),
        (Op.PLACE_VALUE, [30521, 0], 0),
    ],
)
def test_a_function_of_two_numbers(kind, inputs, expected):
    check(kind, inputs, expected)


@pytest.mark.parametrize(
    ("kind", "inputs", "claimed"),
    [
        (Op.POWER, [0, 0], 1),
        (Op.POWER, [4, Fraction(1, 2)], 2),
        (Op.POWER, [3, 10**9], 1),
        (Op.FACTOR_COUNT, [0], 0),
        (Op.FACTOR_COUNT, [10**30], 961),
        (Op.GREATEST_PRIME_FACTOR, [1], 1),
        (Op.PLACE_VALUE, [505, 5], 5),
    ],
)
def test_neither_gives_a_value_outside_the_domain(kind, inputs, claimed):
    with pytest.raises(RefusalError):
        value(kind, *inputs)
    assert not integer_function_holds(kind, inputs[0], inputs[-1], claimed)
