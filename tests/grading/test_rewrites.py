"""Each rewrite does what its example shows, alone and among the others."""

import re
import tomllib

import pytest

from core.expr.notation import read_data
from core.grading.judge.amounts import expand_shorthand
from core.grading.read.tidying import tidy

PAGE = tomllib.loads(read_data("rewrites.toml"))


@pytest.mark.parametrize("rule", PAGE["rewrite"], ids=lambda rule: rule["example"][1])
def test_example(rule):
    before, after = rule["example"]
    assert re.sub(rule["from"], rule["to"], before).strip() == after == tidy(before).text


@pytest.mark.parametrize("rule", PAGE["shorthand"], ids=lambda rule: rule["example"][1])
def test_shorthand(rule):
    before, after = rule["example"]
    alone = re.sub(rule["from"], rule["to"], before)
    assert alone.split() == after.split() == expand_shorthand(before).split()
