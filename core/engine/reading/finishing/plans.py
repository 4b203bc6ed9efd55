"""Says whether what is planned, or still to come, is done by the time of the question."""

from core.common.errors import ambiguous
from core.engine.model.forms import Mode
from core.engine.reading.draft import Draft
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.story import Story

_BY_NOW = "this may or may not have been done by now"


def as_means(story: Story) -> None:
    """Let "how many must she sell so that 20 are left?" ask for the change that leads to that."""
    asked, told = story.asked, story.told
    if len(asked) != 1 or not told[1:] or any(lot.mode is not Mode.ACTUAL for lot in told):
        return
    lot, aim = asked[0], told[-1]
    is_aim = aim.is_count and aim.is_numbered and not aim.marked(Mark.TRAILING, Mark.PAST)
    is_means = lot.mode is Mode.REQUIRED and lot.does("gains", "loses", "carries")
    is_further = lot.is_more or all(t.frame != lot.frame for t in told)
    if is_aim and is_means and is_further and aim.span.start > lot.span.start:
        lot.mode, lot.whole, lot.further = Mode.ACTUAL, False, True
        aim.marks |= {Mark.FUTURE}


def adopt_plan(story: Story, lot: Draft) -> None:
    """Take a plan as done if the question is about the future, and otherwise as not done."""
    cues = story.cues
    if cues.marked(*AHEAD):
        if _may_be_done_by_then(story, lot):
            raise ambiguous("this may or may not have been done by then", lot.span)
        if lot.mode is Mode.PLANNED and lot.is_numbered:
            lot.mode = Mode.ACTUAL
    elif _is_to_come(story, lot):
        looks_back = cues.marked(Mark.PERFECT, Mark.PAST) and not lot.marked(Mark.PERFECT, Mark.IF)
        is_plain = cues.verb == "have" and not cues.marked(Mark.LEFT, Mark.TOTAL)
        if looks_back or cues.marked(Mark.NOW) and lot.is_change:
            lot.mode = Mode.PLANNED
        elif is_plain and lot.is_change and not lot.does("share"):
            raise ambiguous(_BY_NOW, lot.span)
    if cues.verb == "have" and cues.marked(Mark.PRESENT) and _was_meant(lot):
        raise ambiguous(_BY_NOW, lot.span)


def _was_meant(lot: Draft) -> bool:
    """Say whether so many were once to be gained or lost."""
    is_meant = lot.mode in (Mode.PLANNED, Mode.REQUIRED) and lot.marked(Mark.PAST)
    return is_meant and lot.is_numbered and lot.does("gains", "loses")


def _may_be_done_by_then(story: Story, lot: Draft) -> bool:
    """Say whether a duty, or a plan with no number of its own, may bear on what there will be."""
    cues = story.cues
    is_stocked = cues.marked(Mark.LEFT) or cues.verb == "have" and lot.does("gains", "loses")
    if lot.mode is Mode.REQUIRED:
        return is_stocked and (lot.is_numbered or lot.does("pay"))
    if lot.mode is not Mode.PLANNED or lot.marked(Mark.RATE):
        return False
    is_of_some = lot.marked(Mark.DEFINITE) and not lot.is_numbered and lot.does("loses")
    is_compared = lot.marked(Mark.IMPLIED) and lot.whole and not lot.does("share")
    asks_need = cues.marked(Mark.MUST) or cues.verb == "need"
    return is_of_some and is_stocked or is_compared and not asks_need


def _is_to_come(story: Story, lot: Draft) -> bool:
    """Say whether an event will happen, and no count tells what there will then be."""
    is_event = lot.marked(Mark.FUTURE) and lot.mode is Mode.ACTUAL and not lot.is_count
    return is_event and not any(told.is_count and told.marked(Mark.FUTURE) for told in story.told)
