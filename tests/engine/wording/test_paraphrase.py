import pytest

from core.engine.examples import Example, outcome
from core.engine.loader import load_grammar


def read(text, grammar, expected=""):
    return outcome(Example(text, expected, False, None), load_grammar(grammar))


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Ann gave her 4 dogs 8 biscuits in total.", "Ann gives 8 biscuits to her 4 dogs in all"),
        ("There were 7 swans on a lake.", "there are 7 swans on the lake"),
        ("Bo read 8 pages on Monday.", "Bo reads 8 pages on Monday"),
        ("Bo has 3 red boxes of pens.", "Bo has 3 red boxes of pens"),
        ("Ann bought 3 pens for $6.", "Ann buys 3 pens for 6 dollars"),
        ("6 cookies were eaten.", "6 cookies are eaten"),
        ("The shop had 40 melons.", "the shop has 40 melons"),
        ("Lucy wants to buy 4 books.", "Lucy plans to buy 4 books"),
        ("Bo has 3 fewer cards than Ann.", "Bo has 3 cards fewer than Ann has"),
    ],
)
def test_a_sentence_is_read_back_from_its_forms(text, reading):
    assert read(text, "english") == reading


@pytest.mark.parametrize(
    ("text", "expected", "passes"),
    [
        ("There is 1 bird.", "there are 1 bird", True),
        ("The boys triple their cards.", "the boys's cards are multiplied by 3", True),
        ("Bo has twice as much rice as Ann.", "Bo has 2 times as many rices as Ann has", True),
        ("Ann has 2 figs. How many birds are there?", "how many birds", True),
        ("There is 1 bird.", "there are 2 birds", False),
        ("Ann eats 2 pears.", "Ann has 2 pears", False),
    ],
)
def test_an_example_may_differ_from_its_reading_in_singular_and_plural(text, expected, passes):
    assert (read(text, "v1", expected) == expected) is passes
