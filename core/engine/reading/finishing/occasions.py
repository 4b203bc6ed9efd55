"""Relates lots to occasions: a count that closes one, and an event that comes before one."""

from core.engine.model.forms import Thing
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story


def is_late(story: Story, count: Draft) -> bool:
    """Say whether a count's own words put it past the start: "when she got home, she had 5"."""
    is_brought = count.word == "come with" and count.marked(Mark.ELSEWHERE)
    if (
        is_brought
        or count.marked(Mark.LATER, Mark.STILL)
        or count.landmark
        and count.marked(Mark.NOW)
    ):
        return True
    return any(not _is_an_outset(story, clause) for clause in _dating(story, count))


def may_sum_up(story: Story, count: Draft, event: Draft) -> bool:
    """Say whether a past event that is told after a late count may have led to it."""
    if not (event.marked(Mark.PAST) and event.sentence > count.sentence and is_late(story, count)):
        return False
    reached = {noun_in(t, "to") or t.noun for t in _dating(story, count)} - {""}
    is_set = not event.slots.keys() <= {"who", "what", "to"}
    is_open = story.cues.asks_start or story.cues.verb not in ("have", "be")
    return noun_in(event, "where") not in reached and (is_set or is_open)


def during(count: Draft, events: list[Draft]) -> list[Draft]:
    """Return the events of the game, for a count that is made "after the game"."""
    occasion = count.landmark.noun if count.landmark and count.marked(Mark.NOW) else None
    return [e for e in events if occasion in (noun_in(e, "when"), noun_in(e, "where"))]


def _dating(story: Story, count: Draft) -> list[Draft]:
    """Return the clauses with no amount that say when a count is made."""
    return [
        lot
        for lot in story.told
        if lot.sentence == count.sentence and lot.marked(Mark.WHEN, Mark.AFTER)
        if not (lot.has_amount or lot.is_count)
    ]


def _is_an_outset(story: Story, clause: Draft) -> bool:
    is_from_home = clause.does("departs") and "home" in (
        noun_in(clause, s) for s in ("from", "where")
    )
    is_opening = story.lexicon.fits(clause.word, "setting_out") and noun_in(clause, "to") != "home"
    return clause.marked(Mark.WHEN) and (is_from_home and clause.word == "leave" or is_opening)


def as_sides(story: Story) -> None:
    """Let "before May" date an event, if the only other one is in May and no time is asked."""
    events = [lot for lot in story.told if lot.does("event") and lot.has_amount and not lot.of]
    is_timed = any(t.is_count or {"when", "before", "after"} & t.slots.keys() for t in story.asked)
    if len(events) != 2 or is_timed:
        return
    for lot, other in (events, events[::-1]):
        edge = lot.slots.get("before")
        if edge and edge == other.slots.get("when") and "when" not in lot.slots:
            lot.slots["when"] = Thing(noun=f"before {edge.noun}")
            story.cite(lot.slots.pop("before"), by=lot)
            story.contrast(f"before {edge.noun}", edge.noun)
