"""Doubts about "more", which may tell of further things, or compare two amounts."""

from collections.abc import Iterator
from itertools import pairwise

from core.engine.model.forms import COUNT, MONEY, Mode, Sort, Thing
from core.engine.reading.draft import Doubts, Draft, predicate
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story

_EITHER = "these may be further ones, or so many more than the last"
_UNCOMPARED = "the text does not say what this is compared with"


def bare_comparatives(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each count with "more" that has nothing of its kind to be added to."""
    kinds = {told.what for told in story.told if not told.marked(Mark.COMPARATIVE)}
    for lot in lots:
        if lot.is_count and lot.marked(Mark.COMPARATIVE) and not lot.marked(Mark.LEFT):
            is_new = lot.is_numbered and all(story.overlaps.apart(k, lot.what) for k in kinds)
            if lot.asked or is_new:
                yield lot, _UNCOMPARED


def more_of_another_sort(story: Story, lots: list[Draft]) -> Doubts:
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
            yield lot, _EITHER


def more_of_a_newcomer(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "Bo picked 3 more" after "Ann picked 5": further ones, or more than she did?"""
    comparing = {t.sentence for t in story.told if t.whole and t.marked(Mark.IMPLIED)}
    asked = {lot.who or lot.slots.get("holder") for lot in lots if lot.asked}
    for lot, rival in _with_rivals(story):
        who = lot.who or lot.slots.get("holder")
        is_rival = _has_a_subject(lot) and rival.sentence < lot.sentence
        is_rival = is_rival or lot.is_count and lot.sentence in comparing
        if who and (who.sort is Sort.PERSON or is_rival) and (lot.is_count or who in asked):
            earlier = (t for t in story.told if t.id < lot.id and t.has_amount)
            if all(who not in told.slots.values() for told in earlier):
                yield lot, _EITHER


def more_at_another_time(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "ran 2 miles more on Friday", after so many on Monday."""
    for lot, rival in _with_rivals(story):
        is_size = lot.main != COUNT and lot.span.of(story.text).endswith(" more")
        times = {t.slots["when"] for t in (lot, rival) if "when" in t.slots}
        if is_size and len(times) == 2 and not story.cues.asks_start:
            yield lot, _EITHER


def uncompared(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "how many more did she get?", if what she is told to get is not called more."""
    for gap in lots:
        if gap.asked and gap.whole and gap.mode is Mode.ACTUAL and gap.marked(Mark.MORE):
            own = (t for t in story.told if t.frame == gap.frame and gap.who in (None, t.who))
            amounts = (t for t in own if t.is_numbered or t.marked(Mark.RATE))
            if not all(t.is_count or t.is_more for t in amounts):
                yield gap, _UNCOMPARED


def _has_a_subject(lot: Draft) -> bool:
    is_own = bool(lot.who) or lot.frame in ("have", "hold")
    return lot.is_numbered and is_own and not lot.marked(Mark.THERE)


def _with_rivals(story: Story) -> Iterator[tuple[Draft, Draft]]:
    """Yield each lot of so many more, with the last one of its verb if that is of such things."""
    last: dict[tuple[str, str], Draft] = {}
    for lot in story.told:
        rival = last.get(predicate(lot))
        is_more = lot.marked(Mark.MORE) and not lot.marked(Mark.SOME)
        if rival and is_more and not story.overlaps.apart(rival.what, lot.what):
            yield lot, rival
        if lot.has_amount:
            last[predicate(lot)] = lot
