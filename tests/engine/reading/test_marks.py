"""The reader and the grammar pages agree on their marks, and an unknown mark is never ignored."""

import re

from core.common.data import data_folder
from core.engine.loader import load_grammar
from core.engine.model.work import budget_for
from core.engine.reading import readings
from core.engine.reading.marks import MARKS
from tests.engine.reading.forms import lot_of


def test_every_mark_that_a_built_in_page_writes_is_listed():
    pages = " ".join(page.read_text("utf-8") for page in data_folder("grammar").glob("*/*.md"))
    values = " ".join(re.findall(r'marks=("[^"]*"|\[[^\]]*\])', pages))
    written = set(re.findall(r'"([^"]*)"', values))
    assert "past" in written
    assert written - MARKS == set()


def test_a_mark_that_no_clause_understands_becomes_a_slot(tmp_path):
    (tmp_path / "grammar.md").write_text(
        "```grammar\nformat: 1\nextends: v1\n```\n```lark\n"
        'sentence: person "nearly" "eats" amount'
        ' => Fact(subject=person, verb="eat", thing=amount, marks="roughly")\n```\n'
    )
    text = "Ann has 9 apples. Ann nearly eats 3 apples. How many apples does Ann have?"
    (reading,) = readings(text, load_grammar(tmp_path), budget_for(text))
    assert "roughly" in lot_of(reading.forms, "eat").slots
