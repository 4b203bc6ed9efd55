"""Doubts about which things, or which sort of them, a lot is of."""

from collections import defaultdict
from itertools import pairwise

from core.engine.model.forms import Thing
from core.engine.reading.draft import Doubts, Draft
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story


def other_sorts(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each bare noun that was taken for the only sort, if another is counted later."""
    sorts = defaultdict[str, set[Thing]](set)
    for lot in story.told:
        if lot.is_count and lot.what and lot.what.modifiers:
            sorts[lot.noun].add(lot.what)
    for lot in story.told:
        if lot.marked(Mark.NARROWED) and sorts[lot.noun] - {lot.what}:
            yield lot, "the text does not say of which sort these are"


def late_nouns(story: Story, lots: list[Draft]) -> Doubts:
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


def vague_losses(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a question's "if some are lost", where that was taken to be of other things."""
    asked = [lot.what for lot in story.drafts if lot.asked and lot.word]
    for lot in story.told:
        is_vague = lot.is_change and lot.marks >= {Mark.IF, Mark.OMITTED} and not lot.is_numbered
        is_vague = is_vague and not lot.marked(Mark.CONTENTS)
        if is_vague and asked and all(story.overlaps.apart(lot.what, kind) for kind in asked):
            yield lot, "the text does not say what these are"
