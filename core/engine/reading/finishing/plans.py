"""Says whether what is planned, or still to come, is done by the time of the question."""

from core.common.errors import ambiguous
from core.engine.model.forms import Mode
from core.engine.reading.draft import Draft
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.story import Story


def adopt_plan(story: Story, lot: Draft) -> None:
    """Take a plan as done if the question is about the future, and otherwise as not done."""
    cues = story.cues
    if cues.marked(*AHEAD):
        is_duty = lot.mode is Mode.REQUIRED and (lot.is_numbered or lot.does("pay"))
        is_compared = lot.marked(Mark.IMPLIED) and lot.whole and not lot.marked(Mark.RATE)
        is_vague = lot.mode is Mode.PLANNED and is_compared and not cues.marked(Mark.MUST)
        is_stocked = cues.marked(Mark.LEFT) or cues.verb == "have" and lot.does("gains", "loses")
        is_of_some = lot.mode is Mode.PLANNED and lot.marked(Mark.DEFINITE) and not lot.is_numbered
        is_duty = is_duty or is_of_some and lot.does("loses") and not lot.marked(Mark.RATE)
        if is_duty and is_stocked or is_vague and cues.verb != "need" and not lot.does("share"):
            raise ambiguous("this may or may not have been done by then", lot.span)
        if lot.mode is Mode.PLANNED and lot.is_numbered:
            lot.mode = Mode.ACTUAL
            return
    is_meant = (
        lot.mode in (Mode.PLANNED, Mode.REQUIRED) and lot.marked(Mark.PAST) and lot.is_numbered
    )
    asks_stock = cues.verb == "have"
    is_open = is_meant and lot.does("gains", "loses") and asks_stock and cues.marked(Mark.PRESENT)
    if _is_to_come(story, lot) and not cues.marked(*AHEAD):
        looks_back = cues.marked(Mark.PERFECT, Mark.PAST) and not lot.marked(Mark.PERFECT, Mark.IF)
        if looks_back or cues.marked(Mark.NOW) and lot.is_change:
            lot.mode = Mode.PLANNED
        else:
            is_moved = lot.is_change and not lot.does("share")
            is_open = is_moved and asks_stock and not cues.marked(Mark.LEFT, Mark.TOTAL)
    if is_open:
        raise ambiguous("this may or may not have been done by now", lot.span)


def _is_to_come(story: Story, lot: Draft) -> bool:
    """Say whether an event will happen, and no count tells what there will then be."""
    is_event = lot.marked(Mark.FUTURE) and lot.mode is Mode.ACTUAL and not lot.is_count
    return is_event and not any(told.is_count and told.marked(Mark.FUTURE) for told in story.told)
