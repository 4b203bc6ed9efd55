"""The generator of functions to differentiate."""

from itertools import islice

import pytest

from core.common.errors import InputError
from core.derivatives.generator import TIERS, problems, tagged, tiers_named
from core.expr.reader import read
from core.expr.tree import Call, walk


def test_a_seed_fixes_the_problems_however_many_are_taken():
    first = list(islice(problems(4), 7))
    assert list(islice(problems(4), 4)) == first[:4]
    assert {p.expression for p in first}.isdisjoint(p.expression for p in islice(problems(5), 7))


def test_the_easiest_tier_does_not_repeat_itself():
    assert len({problem.expression for problem in islice(problems(0, TIERS[:1]), 300)}) == 300


def test_tiers_grow():
    found = list(islice(problems(6), 10))
    sizes = [sum(p.size for p in found if p.tier == tier.name) for tier in TIERS]
    assert sizes == sorted(sizes)
    assert sizes[-1] > 2 * 60
    assert sum(isinstance(node, Call) for node in walk(read(found[-1].latex))) > 5


def test_tags():
    problem = tagged("a", "any", read("x*sin(x**2)"), "x")
    assert (problem.depth, problem.size) == (4, 6)
    assert problem.rules == ("chain", "power", "product", "trigonometric")


def test_tiers_go_by_number_or_word():
    assert tiers_named(["5, Exam"]) == [TIERS[1], TIERS[4]]
    with pytest.raises(InputError, match="choose from 1-textbook"):
        tiers_named(["6"])
