"""Whatever the text, the result is a verified answer or a refusal, and can be written out."""

import re

import orjson
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import core
from core.common.canonical import json_line
from core.engine.examples import examples
from core.engine.loader import load_grammar
from core.engine.parse.grammar import BUILT_IN
from core.engine.pipeline import ENGINE_FAULT

TEXTS = [found.text for name in BUILT_IN for found in examples(load_grammar(name))]
SPLIT = [re.findall(r"[\w$']+|\S", text) for text in TEXTS]
ODD = ["\0", "\ud800", "9" * 999, "9" * 5000, "1e1000000", "0", "-1", "1/0", "½", "٣", "²", "İ"]
WORDS = st.sampled_from(sorted({word for words in SPLIT for word in words})) | st.sampled_from(ODD)

both_grammars = pytest.mark.parametrize("grammar", BUILT_IN)


def check(text, grammar):
    result = core.solve(text, grammar)
    assert result.status == "solved" or ENGINE_FAULT not in result.refusal.message
    assert orjson.loads(json_line(result.to_json()))["status"] == result.status
    if result.status == "solved":
        assert core.verify(orjson.loads(json_line(result.proof))) is None
    else:
        assert 0 <= result.refusal.span.start <= result.refusal.span.end <= len(text)
        assert result.refusal.message


@st.composite
def damaged_examples(draw):
    """Nearly right text gets past the parser, and so tries the later stages."""
    words = list(draw(st.sampled_from(SPLIT)))
    if draw(st.booleans()):
        words = draw(st.sampled_from(TEXTS)).partition(". ")[0].split() + ["."] + words
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(words)))
        words[at : at + draw(st.integers(0, 1))] = draw(st.lists(WORDS, max_size=1))
    return " ".join(words)


@both_grammars
@settings(max_examples=50)
@given(text=st.text(st.characters(exclude_categories=())))
@example(text="")
@example(text="?")
@example(text="Ann has 3 \udfff pears.\0 How many pears does Ann have?")
def test_any_characters(text, grammar):
    check(text, grammar)


@both_grammars
@settings(max_examples=50)
@given(words=st.lists(WORDS, max_size=15))
def test_word_salad(words, grammar):
    check(" ".join(words), grammar)


@both_grammars
@settings(max_examples=80)
@given(text=damaged_examples())
def test_damaged_examples(text, grammar):
    check(text, grammar)
