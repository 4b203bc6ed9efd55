"""A refusal blames the story only where the story is at fault. The cases are model-written."""

import pytest

import core

OF_THE_STORY = ("underdetermined", "impossible", "contradictory")


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ("Sam had 15 pens. He lost a few pens. How many pens does he have now?", "pens Sam loses"),
        ("A jar has red beads and 14 blue beads. How many beads are in the jar?", "red beads"),
        ("Ivy had $30. She bought a scarf. How much money does she have left?", "cost scarf"),
        ("Ivy spent $12 on a book. How much money does she have left?", "Ivy's money first"),
        ("Leo has 3 boxes of crayons. How many crayons does he have?", "crayons"),
        ("A rectangle is 8 meters long. What is its area?", "width"),
        ("Tessa earns $12 an hour. How much does she earn?", "time"),
        ("Will caught 6 fish on Monday. How many fish did he catch on Friday?", "fish Friday"),
        ("Uma had 30 nuts. She gave 4 nuts to each of her friends. How many are left?", "friends"),
        ("Bo has 8 hats. Al had some pens and lost 2. How many pens does Al have?", "Al's pens"),
        ("Ivo makes 9 mugs a day. How many bowls would he make in 6 days?", "bowls"),
    ],
)
def test_an_open_story_is_told_what_it_lacks(problem, words):
    refusal = core.solve(problem).refusal
    assert refusal.code == "underdetermined"
    assert set(words.split()) <= set(refusal.message.split())


@pytest.mark.parametrize(
    ("problem", "code", "words"),
    [
        ("Tom had 3 figs. He ate 5 figs. How many figs are left?", "impossible", "ate 5 figs"),
        ("Tom has 3 figs. He ate 5 figs. How many figs are left?", "impossible", "ate 5 figs"),
        ("Al has 5 figs. Al has 7 figs. How many figs does Al have?", "contradictory", "7 figs"),
        ("There are 10 cars. 12 of them are red. How many are not red?", "impossible", "red"),
    ],
)
def test_an_untrue_story_is_shown_the_words_at_fault(problem, code, words):
    refusal = core.solve(problem).refusal
    assert (refusal.code, words in refusal.span.of(problem)) == (code, True)


@pytest.mark.parametrize(
    "problem",
    [
        "Tessa earns $12 an hour babysitting. She babysat for 6 hours. How much did she earn?",
        "Tessa earns $12 an hour. She looked after a baby for 6 hours. How much did she earn?",
        "Tessa earns $12 an hour. She works all week. How much does she earn in a week?",
        "I see 9 dogs. How many legs do I see?",
        "Lee has 2 pairs of gloves. He loses 1 glove. How many gloves does he have?",
        "Max had 9 hats. He had 4 hats left. Each hat was $2. How much money did he earn?",
        "Ira is 12. Jem is 5. How old will Ira be when Jem is 12?",
        "Pat has 2 bikes. He sold 5 bikes. How many bikes does he have?",
        "Una needs 12 eggs. She has 15 eggs. How many more eggs does she need?",
        "A prize of $90 is shared equally among 6 winners. How much does each winner get?",
        "Jo sold 4 pies. She had baked 9 pies. How many pies does she have left?",
        "A club has 50 children. The ratio of boys to girls is 3:2. How many boys are there?",
    ],
)
def test_a_story_that_a_person_can_follow_is_not_blamed(problem):
    refusal = core.solve(problem).refusal
    assert refusal is None or refusal.code not in OF_THE_STORY


@pytest.mark.parametrize(
    ("problem", "first", "second"),
    [
        ("Bo earns $10 per hour. He sleeps for 8 hours. How much does he earn?", "8 hours", "earn"),
        ("Tom has 3 carts. How many wheels does Tom have?", "3 carts", "wheels"),
        ("Pat has 2 bikes. He sold 5 bikes. How many bikes does he have?", "sold 5", "has 2"),
    ],
)
def test_facts_that_cannot_be_linked_are_both_pointed_at(problem, first, second):
    refusal = core.solve(problem).refusal
    assert (refusal.code, first in refusal.span.of(problem)) == ("out_of_grammar", True)
    assert (first in refusal.rivals[0], second in refusal.rivals[1]) == (True, True)
