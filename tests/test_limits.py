"""The limits that the manual states are those of the code."""

import re
from pathlib import Path

from core.common import limits

DOCUMENTED = {
    "characters of a problem": limits.TEXT_CHARACTERS,
    "sentences of a problem": limits.TEXT_SENTENCES,
    "words and marks of a sentence": limits.SENTENCE_TOKENS,
    "characters of a response": limits.RESPONSE_CHARACTERS,
    "characters of an answer or an expression": limits.EXPRESSION_CHARACTERS,
    "levels of nesting in an expression": limits.EXPRESSION_DEPTH,
    "digits of a number in an expression": limits.LITERAL_DIGITS,
    "a number whose factors or digits are asked for": limits.FACTORED,
    "items of a list": limits.LIST_ITEMS,
    "questions of a ChainMath prompt": limits.CHAIN_QUESTIONS,
    "samples of a case": limits.SAMPLES,
    "characters of a row": limits.ROW_CHARACTERS,
    "characters of a proof or a key": limits.DOCUMENT_CHARACTERS,
}


def test_the_manual_and_the_code_agree():
    page = (Path(__file__).parent.parent / "docs/reference.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+) \| ([0-9,]+) \|$", page.partition("## Limits")[2], re.MULTILINE)
    assert {what: int(number.replace(",", "")) for what, number in rows} == DOCUMENTED
