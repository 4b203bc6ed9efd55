"""Puts each total behind its parts in time, wherever the story tells it."""

from collections import Counter
from itertools import groupby

from core.engine.model.forms import Mode, Overlap
from core.engine.reading.draft import Draft
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.story import Story

# A count with one of these follows whatever was told before it.
AFTERWARDS = (*LATEST, Mark.LATER, Mark.OVER, Mark.AFTER, *AHEAD)

# An event with one of these follows whatever was told before it.
_AFTER_THE_WHOLE = 10**6  # a tie-break that puts a part behind all else at its whole's moment


def order_totals(story: Story) -> None:
    """Put each total behind its parts, and each part or content at the moment of its lot."""
    told = sorted(story.told, key=lambda lot: lot.at)
    _put_total_counts_last(story, told)
    _put_total_events_last(story, told)
    for lot in story.told:
        if lot.of and lot.marked(Mark.CONTENTS):
            lot.at = lot.of.at
        elif lot.of and lot.marked(Mark.PART):
            lot.at = (*lot.of.at[:2], lot.id + _AFTER_THE_WHOLE)


def _put_total_counts_last(story: Story, told: list[Draft]) -> None:
    """Move a total that is told first behind the run of counts that then tell its parts."""
    moments = Counter(lot.at for lot in told if lot.is_numbered or lot.marked(Mark.SOME))
    runs = groupby(told, lambda t: t.is_count and not t.marked(Mark.NOW, Mark.LEFT, Mark.LATER))
    for run in [list(lots) for are_counts, lots in runs if are_counts]:
        # The figs of "some large figs and 5 small ones" are listed, and are no total.
        totals = [t for t in run if not t.of and (t.whole or _is_blank(t) and moments[t.at] < 2)]
        kinds, turn = {lot.what for lot in totals}, run[-1].at[0]
        for lot in totals:
            is_wide = any(story.overlaps(kind, lot.what) is Overlap.INSIDE for kind in kinds)
            if lot is not run[-1] or is_wide:
                lot.at = turn, 2 + (not lot.is_numbered), lot.id + _AFTER_THE_WHOLE * is_wide
            lot.whole |= lot is not run[-1] or not lot.marked(Mark.INDIVIDUAL)


def _put_total_events_last(story: Story, told: list[Draft]) -> None:
    """Move a total that is told first behind the events that then tell its parts."""
    for rank, lot in enumerate(told):
        if lot.whole and not lot.is_count and lot.mode is not Mode.SUPPOSED:
            story.budget.spend(len(told) - rank)
            later = (event for event in told[rank:] if event.frame == lot.frame and not event.whole)
            parts = [event for event in later if _is_part(story, event, lot)]
            if parts and (_is_blank(lot) or not parts[0].further):
                lot.at = (parts[-1].at[0], 2, lot.id)


def _is_blank(lot: Draft) -> bool:
    return not (lot.is_numbered or lot.marked(Mark.IMPLIED))


def _is_part(story: Story, event: Draft, whole: Draft) -> bool:
    return whole.verb in ("", event.verb) and all(
        story.overlaps.within(event.slots.get(slot), value) for slot, value in whole.slots.items()
    )
