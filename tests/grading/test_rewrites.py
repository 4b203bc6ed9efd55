"""Each rewrite does what its example shows, alone and among the others."""

import re
import tomllib

import pytest

from core.expr.notation import read_data
from core.grading.read.tidying import tidy

RULES = tomllib.loads(read_data("rewrites.toml"))["rewrite"]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule["example"][1])
def test_example(rule):
    before, after = rule["example"]
    assert re.sub(rule["from"], rule["to"], before).strip() == after == tidy(before).text
