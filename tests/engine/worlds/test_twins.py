"""Twin worlds: a text that fits two worlds with different answers must be refused.

`[vague|one|other]` marks where the tellings part. The vague text is true of both worlds, and each
of the other two is true of one, whose answer follows it.
"""

import re

import pytest

import core

TWINS = {
    "an amount": (
        "Ann had 9 figs. She ate [some|2|3] figs. How many figs does she have left?",
        (7, 6),
    ),
    "a bound": (
        "Ann had 9 figs. She ate [at least 2|2|3] figs. How many figs does she have left?",
        (7, 6),
    ),
    "the start": (
        "Ann [|had 4 figs. She|had 5 figs. She] found 3 more figs. How many figs does she have?",
        (7, 8),
    ),
    "an omitted noun": (
        "Ann had 9 figs and 4 pears. She ate 2 [|figs|pears]. How many figs does she have left?",
        (7, 9),
    ),
    "a wider noun": (
        "Ann had 9 figs and 4 pears. She ate 2 [fruits|figs|pears]. How many figs does she have?",
        (7, 9),
    ),
    "the colour of a loss": (
        "Ann had 9 red pens and 4 blue pens. She lost 2 [|red|blue] pens. "
        "How many red pens does she have?",
        (7, 9),
    ),
    "the colour of a gain": (
        "Ann had 9 red pens. She found 2 [more|red|blue] pens. How many red pens does she have?",
        (11, 9),
    ),
    "a sub-kind": (
        "Ann got 4 roses. She got 3 [flowers|more roses|tulips]. How many roses did she get?",
        (7, 4),
    ),
    "the container": (
        "There are 9 figs in the box. There are 5 figs in the bag. Ann takes 1 fig from the box. "
        "Then she takes 2 figs [|from the box|from the bag]. How many figs are in the box now?",
        (6, 8),
    ),
    "the eater's source": (
        "Ann had 9 figs. Tom had 5 figs. [Someone ate 2 figs|Ann ate 2 figs|Tom ate 2 figs]. "
        "How many figs does Ann have now?",
        (7, 9),
    ),
    "a pronoun": (
        "Ann and Lucy have 9 figs each. [She|Ann|Lucy] eats 2 figs. How many figs does Ann have?",
        (7, 9),
    ),
    "the day": (
        "Ann read 4 pages on Monday. Tom read 2 pages on Tuesday. "
        "Ann [also read 3 pages|read 3 more pages on Monday|read 3 pages on Friday]. "
        "How many pages did Ann read on Monday?",
        (7, 4),
    ),
    "the receiver": (
        "Ann gave 4 figs to Tom. She gave 3 [more figs away|more figs to Tom|figs to Ben]. "
        "How many figs did Ann give to Tom?",
        (7, 4),
    ),
    "a general verb": (
        "Ann found 4 pens. She [got some|found 3|found 2] more pens. How many pens did she find?",
        (7, 6),
    ),
    "a general verb of another frame": (
        "Ann picked 4 figs. She [got some|picked 3|picked 2] more figs. How many did she pick?",
        (7, 6),
    ),
    "the direction of a trade": (
        "Ann had 9 cards. She [traded|sold|bought] 2 cards. How many cards does she have now?",
        (7, 11),
    ),
    "the scope of a gift": (
        "Ann had 9 figs. She gave [Tom and Ben 2 figs|2 figs to Tom and 2 figs to Ben|"
        "1 fig to Tom and 1 fig to Ben]. How many figs does she have left?",
        (5, 7),
    ),
    "the shares of a pair": (
        "[Ann and Tom ate 6 figs together|Ann ate 2 figs and Tom ate 4 figs|"
        "Ann and Tom each ate 3 figs]. How many figs did Ann eat?",
        (2, 3),
    ),
    "times more": (
        "Ann has 4 figs. Tom has [3 times more figs than|3 times as many figs as|"
        "12 more figs than] Ann. How many figs does Tom have?",
        (12, 16),
    ),
    "the size of a pack": (
        "Ann bought 3 packs of [|4|6] pens. How many pens did she buy?",
        (12, 18),
    ),
    "the size of the other boxes": (
        "Ann has 2 red boxes [and 3 blue boxes. Each red box holds 4 pens|"
        "and 3 blue boxes. Each box holds 4 pens|of 4 pens and 3 blue boxes of 5 pens]. "
        "How many pens does she have?",
        (20, 23),
    ),
    "a price": (
        "Ann had $20. She bought a pen for $2. She bought a hat [|for $5|for $6]. "
        "How much money does she have left?",
        (13, 12),
    ),
    "what a payment was for": (
        "Ann had $40. She bought 2 pens[. She paid $10|for $10|for $10]. "
        "Then she bought 3 hats [|for $6|for $9]. How much money does she have left?",
        (24, 21),
    ),
    "the hours of a second job": (
        "Tom earned $40. Then he earned [$3 an hour for some hours|$6|$9]. "
        "How much money did he earn in all?",
        (46, 49),
    ),
    "the rest of a recount": (
        "Ann had 9 apples. She ate some apples. "
        "Now she has [3 red apples|3 apples|5 apples]. How many apples did she eat?",
        (6, 4),
    ),
    "the days of a month": (
        "Ann reads 2 pages a day. How many pages does she read in [a month|30 days|31 days]?",
        (60, 62),
    ),
}
each_twin = pytest.mark.parametrize(("pattern", "answers"), TWINS.values(), ids=TWINS)


def telling(pattern, choice):
    text = re.sub(r"\[(.*?)\]", lambda part: " " + part[1].split("|")[choice], pattern)
    return " ".join(text.split()).replace(" .", ".")


@each_twin
def test_the_text_that_fits_both_worlds_is_refused(pattern, answers):
    result = core.solve(telling(pattern, 0))
    assert result.status == "refused", f"it may be {answers[0]} or {answers[1]}"


@each_twin
def test_each_world_gets_its_own_answer_when_it_is_told_in_full(pattern, answers):
    assert tuple(core.solve(telling(pattern, world)).value for world in (1, 2)) == answers
