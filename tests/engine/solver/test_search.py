from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from core.common.errors import RefusalError
from core.engine.solver import OpenError, prove
from core.engine.verifier import find_fault

TRUE_RELATIONS = [
    ("add a b -> c", {"a": "7", "b": "5", "c": "12"}),
    ("add a b c -> d", {"a": "1 feet", "b": "6 inches", "c": "2 yards", "d": "90 inches"}),
    ("subtract a b -> c", {"a": "7", "b": "5", "c": "2"}),
    ("transfer a b c -> d e", {"a": "9", "b": "1", "c": "3", "d": "6", "e": "4"}),
    ("multiply a b -> c", {"a": "2 feet", "b": "18 inches", "c": "3 square feet"}),
    ("divide a b -> c", {"a": "7", "b": "2", "c": "7/2"}),
    ("apply_rate a b -> c", {"a": "90 minutes", "b": "40 miles per hour", "c": "60 miles"}),
    ("compare_additive a b -> c", {"a": "1 dollars", "b": "5 cents", "c": "21 nickels"}),
    ("compare_multiplicative a b -> c", {"a": "8 pens", "b": "1/2", "c": "4 pens"}),
    ("equal a -> b", {"a": "2 hours", "b": "120 minutes"}),
    ("square a -> b", {"a": "3/2 feet", "b": "324 square inches"}),
    ("cube a -> b", {"a": "3/2 feet", "b": "5832 cubic inches"}),
]


@pytest.fixture(scope="module")
def answer(graph_of, units):
    """Return a graph's verified answer, or the code of its refusal."""

    def solve(*relations, **quantities):
        try:
            proof = prove(graph_of(*relations, **quantities), units)
        except RefusalError as error:
            return error.refusal.code
        assert find_fault(proof, units) is None
        return proof.answer

    return solve


@pytest.mark.parametrize(
    ("relation", "amounts", "hidden"),
    [(relation, amounts, name) for relation, amounts in TRUE_RELATIONS for name in amounts],
)
def test_each_operation_is_solved_in_each_direction(answer, relation, amounts, hidden):
    value, _, unit = amounts[hidden].partition(" ")
    assert answer(relation, ask=hidden, **amounts | {hidden: f"? {unit}"}) == Fraction(value)


@pytest.mark.parametrize(
    ("kind", "a", "b", "expected"),
    [
        ("divide_down", "17", "5", 3),
        ("divide_down", "15", "5", 3),
        ("divide_up", "17", "5", 4),
        ("divide_up", "15", "5", 3),
        ("divide_down", "2 feet", "5 inches", 4),
        ("remainder", "17", "5", 2),
        ("remainder", "15", "5", 0),
        ("distance", "3", "8", 5),
        ("distance", "8", "3", 5),
    ],
)
def test_operations_that_lose_information_run_forwards_only(answer, kind, a, b, expected):
    relation = f"{kind} a b -> c"
    assert answer(relation, ask="c", a=a, b=b) == expected
    assert answer(relation, ask="a", b=b, c=str(expected)) == "underdetermined"


@pytest.mark.parametrize("kind", ["divide", "divide_down", "divide_up", "remainder"])
def test_division_by_zero_is_impossible(answer, kind):
    assert answer(f"{kind} a b -> c", ask="c", a="0", b="0") == "impossible"


@pytest.mark.parametrize(
    ("relations", "given", "code"),
    [
        (["subtract a b -> x"], {"a": "3", "b": "7"}, "impossible"),
        (["divide a b -> x"], {"a": "9", "b": "2", "whole": "x"}, "impossible"),
        (["divide a x -> b"], {"a": "0", "b": "2"}, "impossible"),
        (["square x -> a"], {"a": "-4", "signed": "a"}, "impossible"),
        (["add x y a -> b"], {"a": "5", "b": "3"}, "impossible"),
        (["subtract a b -> y", "equal a -> x"], {"a": "3", "b": "7"}, "impossible"),
        (["add x a -> b", "equal x -> a"], {"a": "2", "b": "5"}, "contradictory"),
        (["add x y -> a", "add x y -> b"], {"a": "2", "b": "5"}, "contradictory"),
        (["multiply x a -> b"], {"a": "0", "b": "5"}, "contradictory"),
        (["remainder a b -> b", "equal a -> x"], {"a": "7", "b": "5"}, "contradictory"),
        (["add x y -> a"], {"a": "5"}, "underdetermined"),
        (["multiply x a -> a"], {"a": "0"}, "underdetermined"),
        (["multiply x y -> a", "add x y -> b"], {"a": "6", "b": "5"}, "underdetermined"),
        (["square x -> a"], {"a": "2"}, "underdetermined"),
        (["cube x -> a"], {"a": "9"}, "underdetermined"),
        (["square x -> a"], {"a": "4", "signed": "x"}, "underdetermined"),
        (["square a -> b", "square b -> x"], {"a": "9" * 1000}, "too_large"),
    ],
)
def test_refusals(answer, relations, given, code):
    assert answer(*relations, ask="x", **given) == code


def test_a_total_can_be_forced_when_its_parts_are_not(answer):
    relations = ["add a b -> before", "transfer a b c -> d e", "add d e -> after"]
    assert answer(*relations, ask="after", before="10") == 10


def test_three_unknowns(answer):
    relations = ["add x y -> a", "add y z -> b", "add x z -> c"]
    found = [answer(*relations, ask=name, a="5", b="9", c="8") for name in "xyz"]
    assert found == [2, 3, 6]


@given(st.lists(st.integers(0, 30), min_size=6, max_size=6))
def test_two_equations_give_back_the_values_they_were_made_from(answer, numbers):
    a, b, c, d, x, y = numbers
    assume(a * d != b * c)
    relations = [f"multiply {k} {v} -> {k}{v}" for k, v in ("ax", "by", "cx", "dy")]
    relations += ["add ax by -> e", "add cx dy -> f"]
    stated = dict(zip("abcdef", map(str, (a, b, c, d, a * x + b * y, c * x + d * y)), strict=True))
    assert [answer(*relations, ask=name, **stated) for name in "xy"] == [x, y]


def test_an_open_graph_says_which_values_are_known(graph_of, units):
    graph = graph_of("add start gain -> end", ask="end", gain="2")
    with pytest.raises(OpenError) as caught:
        prove(graph, units)
    assert [graph.quantities[number].label for number in caught.value.known] == ["gain"]
