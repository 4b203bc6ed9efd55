"""Patterns are looked up by name when first used, so nothing else checks the names."""

import re
from pathlib import Path

import pytest

from core.grading import vocabulary

SOURCE = "".join(
    path.read_text("utf-8")
    for path in Path(vocabulary.__file__).parents[1].rglob("*.py")
    if path.parent.name != "working"  # which has cues of its own
)


@pytest.mark.parametrize("table", ["CUES", "ENGLISH"])
def test_the_code_uses_exactly_the_patterns_of_the_pages(table):
    patterns, used = getattr(vocabulary, table), set(re.findall(rf"\b{table}\.(\w+)", SOURCE))
    assert used == set(patterns._sources)
    assert all(isinstance(getattr(patterns, name), re.Pattern) for name in used)
