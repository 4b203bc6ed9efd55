"""A grammar's pages cannot drift from its parser: every example in them runs."""

import pytest

from core.engine.examples import examples, outcome
from core.engine.loader import load_grammar
from core.engine.parse.grammar import BUILT_IN

EXAMPLES = [
    pytest.param(name, example, id=f"{name}: {example.text}")
    for name in BUILT_IN
    for example in examples(load_grammar(name))
]


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_example(name, example):
    assert outcome(example, load_grammar(name)) == example.expected, example.line.where
