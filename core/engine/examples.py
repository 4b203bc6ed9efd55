"""Runs the examples and counter-examples that a grammar's pages carry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.common.errors import RefusalError
from core.engine.lexicon.pages import Line
from core.engine.model.work import budget_for
from core.engine.parse.grammar import Grammar
from core.engine.pipeline import solve_with
from core.engine.reading import readings
from core.engine.wording import read_back


@dataclass(frozen=True)
class Example:
    """A text and what it must give: an answer, a refusal code, or its last sentence's reading."""

    text: str
    expected: str
    refused: bool
    line: Line


def examples(grammar: Grammar) -> Iterator[Example]:
    for block in grammar.blocks:
        for line in block.lines if block.kind in ("examples", "refuses") else ():
            text, arrow, expected = line.text.rpartition("=>")
            if not arrow:
                raise line.error("write an example as `text => outcome`")
            yield Example(text.strip(), expected.strip(), block.kind == "refuses", line)


def outcome(example: Example, grammar: Grammar) -> str:
    """Return what an example gives, in the form in which its expectation is written."""
    result = solve_with(example.text, grammar)
    if result.status == "solved":
        return f"{result.value} {result.unit}".strip()
    if example.refused:
        return str(result.refusal.code)
    try:
        # Examples write a number in one way, whichever way their text does.
        meanings = {
            read_back(reading.forms, grammar.lexicon.units, keeps_fractions=False)[-1].meaning
            for reading in readings(example.text, grammar, budget_for(example.text), asks=False)
        }
    except RefusalError:
        meanings = set()
    if example.expected[:1].isdigit() and example.text.endswith("?") or not meanings:
        return f"{result.refusal.code}: {result.refusal.message}"
    found = " | ".join(sorted(meanings))
    return example.expected if _uninflected(found) == _uninflected(example.expected) else found


def _uninflected(reading: str) -> str:
    """Strip a reading of singular and plural, on which an example does not depend."""
    words = re.sub(r"\bthere (?:is|are) (?!\d|some)| there (?:is|are)$", "", reading)
    return re.sub(r"(?:s?'s?|s)(?= |$)", "", words.replace(" is ", " are ").replace("much", "many"))
