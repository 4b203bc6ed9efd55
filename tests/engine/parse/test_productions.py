"""The expansion of rules into productions."""

import pytest

from core.engine.lexicon.pages import read_blocks
from core.engine.parse.productions import read_productions


def expansions(*rules):
    page = "\n".join(["```lark", *rules, "```"])
    productions = read_productions(list(read_blocks(page, "page")))
    return sorted(" ".join(production.symbols) for production in productions)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("A B C? D", ["A B C D", "A B D"]),
        ("A B ? C", ["A B C", "A C"]),
        ('A [B "Or" C] D', ['A B "or" C D', "A D"]),
        ("A (B | C D)? | E", ["A", "A B", "A C D", "E"]),
        ('"(" "?" "|"? A', ['"(" "?" "|" A', '"(" "?" A']),
        ("A? A", ["A", "A A"]),
        ("A? A? B", ["A A B", "A B", "B"]),
    ],
)
def test_each_choice_of_a_rule_is_one_production(body, expected):
    assert expansions(f"sentence: {body}") == expected


def test_rules_of_one_shape_keep_their_own_symbols():
    assert expansions("sentence: A [B]", "sentence: C D [E]") == ["A", "A B", "C D", "C D E"]


def test_a_rule_that_no_sentence_uses_is_left_out():
    assert expansions("sentence: _used", "_used: A", "unused: B") == ["A", "_used"]
