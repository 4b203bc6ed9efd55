"""For each side condition of an assumption, a story that only that condition keeps unanswered.

With that one condition disabled, and the verifier too, the engine answers the story.
"""

import pytest

import core

# A total is its named parts, if no fact is in doubt.
ALL_TOLD = {
    "one doubt means no equation": (
        "Ann ate 3 figs. She ate 2 more figs. She ate 4 fruits. How many figs did she eat?"
    ),
    "a missing slot may hold anything": (
        "Ann gave 4 figs to Tom. She gave 3 more figs away. How many figs did Ann give to Tom?"
    ),
    "a general verb is not apart": (
        "Ann had 9 pens. She got 3 pens. She found 4 pens in all. How many pens does she have?"
    ),
    "nor is one of a wider frame": (
        "Ann had 9 figs. She got 3 figs. She picked 4 figs in all. How many figs does she have?"
    ),
    "an unread event may be a part": (
        "Ann traded some figs. She gave away 3 figs. She gave away 2 more figs. "
        "How many figs did she give away?"
    ),
    "an unknown slot may change the meaning": (
        "Ann washed 3 cars. She washed 2 more cars with Tom. How many cars did she wash?"
    ),
    "a whole with a doubtful part is in doubt": (
        "Ann had 9 figs. She got 3 figs. Now she has 12 figs. How many figs did she find?"
    ),
    "a wider count may hold more": (
        "Ann has 20 fruits. She has 4 red figs and 3 green figs. How many figs does she have?"
    ),
    "a later count of a part may show a change": (
        "Ann had 9 figs. She ate 2 figs. Now she has 12 red figs. How many figs does she have?"
    ),
    "a count beside the last may add to it": (
        "Ann has 9 figs and 4 fruits. She eats 2 figs. How many figs does she have?"
    ),
    "the parts cover what was lost": (
        "Ann has 9 red figs. She has 4 green figs. She ate 2 yellow figs. "
        "How many figs does she have?"
    ),
    "packs may or may not be items": (
        "Ben had 15 stickers. Ben bought 2 packs of 5 pencils. How many items does Ben have now?"
    ),
    "holders are apart": (
        "There are 9 figs in the kitchen. There are 4 figs in the bowl. "
        "How many figs are there in all?"
    ),
}

# Members exclude each other, or one is told as more.
SEPARATE_THINGS = {
    "events exclude each other": ("Ann ate 5 figs. She ate 2 red figs. How many figs did she eat?"),
    "a plainer event may take in a fuller one": (
        "Ann read 10 pages. She read 4 pages on Monday. How many pages did she read?"
    ),
    "a sale may be the purchase": (
        "Emma sold 3 tulips to Ann. Ann bought 3 tulips from Emma. How many tulips did Ann buy?"
    ),
    "a transfer may be told from both ends": (
        "Ann had 9 figs. Tom gave Ann 2 figs. Ann got 2 figs from Tom. How many figs does Ann have?"
    ),
    "counts exclude each other": (
        "Ann has 9 red figs. She has 4 big figs. How many figs does she have?"
    ),
    "neither amount of a list is the stock": (
        "Ann had 15 figs. She ate some figs. Now she has 9 figs and some figs. "
        "How many figs did she eat?"
    ),
}

# Every event between two moments has an effect rule and a verdict.
NO_OTHER_CHANGE = {
    "an unread event may be a change": (
        "Ann had some cards. She traded some cards. She lost 2 cards. Now she has 5 cards. "
        "How many cards did she have at first?"
    ),
    "handling may be a change": (
        "Ann had 9 figs. She ate 1 fig. She cooked 2 figs. How many figs does she have?"
    ),
    "handling may change a thing's sort": (
        "Ann had 9 dirty shirts and 4 clean shirts. She bought 2 clean shirts. "
        "She washed 3 dirty shirts. How many clean shirts does she have?"
    ),
    "handling may change what a thing holds": (
        "There are 9 figs in the jar. Ann adds 2 figs to the jar. Tom drops the jar. "
        "How many figs are in the jar?"
    ),
    "a later count may or may not take a change in": (
        "Ann has 3 green figs. She found 2 figs. She has 4 red figs. How many figs does she have?"
    ),
    "an unknown slot blocks a rule": (
        "Ann has $9. She bought a pen for $2 with her dad's money. How much money does she have?"
    ),
    "another place may be within this one": (
        "There are 9 figs in the kitchen. Ann puts 2 figs in the kitchen. "
        "Tom takes 3 figs from the bowl. How many figs are in the kitchen?"
    ),
}

# The holder first appears gaining a told amount, and not more.
STARTS_FROM_NONE = {
    "the first event is a gain": ("Ann ate 2 figs. She found 9 figs. How many figs does she have?"),
    "it is not of more": ("Ann found 3 more figs. She ate 2 figs. How many figs does she have?"),
    "it is not what is asked for": ("Ann has 5 figs now. How many figs did she find?"),
    "the holder acts": ("Tom gave Ann 3 figs. Ben gave Ann 2 figs. How many figs does Ann have?"),
    "its amount is told": (
        "Ann found some figs. She ate 2 figs. Now she has 5 figs. How many figs did she find?"
    ),
    "one of untold amount is drawn on": (
        "Ann found some figs. Now she has 5 figs. How many figs did she find?"
    ),
}

# The lot is within the rate's scope, and nothing else bears on the rate.
UNIFORM_RATE = {
    "the kind is within the scope": (
        "Each red pen costs $2. Ann buys 3 pens. How much does she spend?"
    ),
    "so is the verb": (
        "Ann runs 4 miles an hour. She swims for 3 hours. How many miles does she swim?"
    ),
    "so is the frame": (
        "Ann makes 4 cakes an hour. She sells cakes for 3 hours. How many cakes does she sell?"
    ),
    "no rival rate may apply": (
        "Each big pen costs $2. Each red pen costs $3. Ann buys 4 big pens. Tom buys 2 red pens. "
        "How much do they spend in all?"
    ),
    "no unread event may change it": (
        "Ann traded her job. She earns $4 an hour. How much does she earn in 3 hours?"
    ),
    "what was done may be part of what is planned": (
        "Ann plans to read 4 pages a day for 3 days. She read 9 pages. "
        "How many pages does she plan to read?"
    ),
    "no lot may be an exception": (
        "Hiro reads 10 pages each day on weekdays. He also reads at weekends. "
        "How many pages does he read in 7 days?"
    ),
    "a rate about the same things is applied too": (
        "Ann had $20. She spent $5. A ticket costs $3. She has 2 tickets. "
        "How much money does she have?"
    ),
}

# Exactly one thing can fill an empty slot.
ONLY_CANDIDATE = {
    "an omitted noun": ("Ann has 9 figs. She has 4 pears. She ate 2. How many figs does Ann have?"),
    "a pronoun": ("Ann and Lucy have 9 figs each. She eats 2 figs. How many figs does Ann have?"),
    "a fuller phrase for a bare noun": (
        "Ann has 4 pears. She has 3 red fruits. How many fruits does she have?"
    ),
    "the stock that is drawn on": (
        "There are 9 figs in the box. There are 5 figs in the bag. Ann eats 2 figs. "
        "How many figs are in the box now?"
    ),
    "a stock that is elsewhere": (
        "There are 9 cookies in the jar. Ann eats 2 cookies at school. "
        "How many cookies are in the jar?"
    ),
    "the place of someone's things": (
        "Ann has 9 figs in her box. She has 5 figs in her bag. She eats 2 figs. "
        "How many figs are in her bag now?"
    ),
    "the purchase that is paid for": (
        "Jack has $75. He buys 3 pears. He buys 6 apples. Jack pays $12. "
        "How much money does he have now?"
    ),
}

# A number of several people is their sum, if its measure adds and nothing spreads it.
TOGETHER = {
    "never for recipients": (
        "Ann had 9 figs. She gave Tom and Ben 2 figs. How many figs does she have left?"
    ),
    "never for times": (
        "Ann read 6 pages on Monday and Tuesday. She read 2 pages on Friday. "
        "How many pages did she read?"
    ),
    "not with both": ("Both boxes have 6 pens. How many pens are there?"),
    "not with all": ("All the boys ate 3 figs. How many figs did the boys eat?"),
    "not for ages": ("Ann is 9 years old. Tom is 7 years old. How old are they?"),
}

# What the answer does not rest on needs a reason to be left out.
UNUSED = {
    "an unread event": (
        "A rectangle is 4 feet long and 3 feet wide. Ann swaps the rectangle. "
        "What is the area of the rectangle?"
    ),
    "a number in the question": (
        "Ann has 9 figs. She eats 2 figs. How many figs does she have if Tom eats 3 pears?"
    ),
    "a second number": (
        "Ann had $30. She spent $2 in 3 days. She traveled for 6 days. "
        "How much money does she have left?"
    ),
    "a number beside an answer that only repeats one": (
        "Ann has 9 pages to read. She reads 2 chapters. How many pages are left to read?"
    ),
    "goods that are told by their worth": (
        "Ann had $20. She spent $5. She got $3 of stamps. How much money does she have?"
    ),
    "what may yet happen": (
        "Ann had 9 figs. She ate 2 figs. She can give away 3 figs. "
        "How many figs will she have left?"
    ),
}

ASSUMPTIONS = {
    "all_told": ALL_TOLD,
    "separate_things": SEPARATE_THINGS,
    "no_other_change": NO_OTHER_CHANGE,
    "starts_from_none": STARTS_FROM_NONE,
    "uniform_rate": UNIFORM_RATE,
    "only_candidate": ONLY_CANDIDATE,
    "together": TOGETHER,
    "unused": UNUSED,
}
STORIES = {
    f"{assumption}: {condition}": text
    for assumption, conditions in ASSUMPTIONS.items()
    for condition, text in conditions.items()
}


@pytest.mark.parametrize("text", STORIES.values(), ids=STORIES)
def test_a_story_that_breaks_a_side_condition_is_refused(text):
    result = core.solve(text)
    assert result.status == "refused"
    # An unknown word or a failed proof would hide the loss of the condition.
    assert result.refusal.code not in ("unknown_word", "verification_failed")


def test_a_grammar_makes_only_the_assumptions_that_it_lists():
    text = "Ann buys 3 apples. How many apples does Ann have?"
    assert (core.solve(text, "english").value, core.solve(text, "v1").value) == (3, None)
