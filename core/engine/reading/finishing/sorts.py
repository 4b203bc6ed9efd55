"""Doubts about which things, or which sort of them, a lot is of."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from core.engine.model.forms import COUNT, MONEY, Thing
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story


def more_of_another_sort(story: Story, lots: list[Draft]) -> Iterator[tuple[Draft, str]]:
    """Yield "4 red beads and 2 more blue beads": further beads, or more than the red ones?"""
    kinds: set[Thing | None] = set()
    for earlier, lot in pairwise(story.told):
        kinds.add(earlier.what)
        is_sort = earlier.what and lot.what and earlier.what.modifiers and lot.what.modifiers
        is_new = is_sort and lot.noun == earlier.noun and lot.what not in kinds
        is_more = lot.is_numbered and lot.marks >= {Mark.COMPARATIVE, Mark.LISTED}
        if all(t.does("buy", "pay") for t in (earlier, lot)) and not lot.is_numbered_in(COUNT):
            goods = lot.slots.get("for", lot.what)  # "$4 on pens and $2 more on ink"
            is_new = goods not in {*kinds, MONEY} or lot.who != earlier.who
            is_more = lot.is_numbered and lot.marked(Mark.COMPARATIVE)
        if is_new and is_more and not lot.marked(Mark.LATER):
            yield lot, "these may be further ones, or so many more than the last"


def other_sorts(story: Story, lots: list[Draft]) -> Iterator[tuple[Draft, str]]:
    """Yield each bare noun that was taken for the only sort, if another is counted later."""
    sorts = defaultdict[str, set[Thing]](set)
    for lot in story.told:
        if lot.is_count and lot.what and lot.what.modifiers:
            sorts[lot.noun].add(lot.what)
    for lot in story.told:
        if lot.marked(Mark.NARROWED) and sorts[lot.noun] - {lot.what}:
            yield lot, "the text does not say of which sort these are"


def late_nouns(story: Story, lots: list[Draft]) -> Iterator[tuple[Draft, str]]:
    """Yield the 7 of "found 9 figs after she had found 7", whose noun is read only later."""
    for lot, later in pairwise(story.told):
        is_ahead = later.sentence == lot.sentence and later.span.start < lot.span.start
        if (
            lot.marked(Mark.OMITTED)
            and not later.marked(Mark.CONTENTS)
            and is_ahead
            and lot.word == later.word
            and lot.what != later.what
        ):
            yield lot, "the text does not say what these are"


def vague_losses(story: Story, lots: list[Draft]) -> Iterator[tuple[Draft, str]]:
    """Yield a question's "if some are lost", where that was taken to be of other things."""
    asked = [lot.what for lot in story.drafts if lot.asked and lot.word]
    for lot in story.told:
        is_vague = lot.is_change and lot.marks >= {Mark.IF, Mark.OMITTED} and not lot.is_numbered
        is_vague = is_vague and not lot.marked(Mark.CONTENTS)
        if is_vague and asked and all(story.overlaps.apart(lot.what, kind) for kind in asked):
            yield lot, "the text does not say what these are"
