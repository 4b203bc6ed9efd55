"""When each record holds. Stories run in the order told, except where their words say otherwise."""

from core.interpret.effects import is_observation
from core.interpret.records import Record
from core.interpret.story import Story
from core.model.errors import ambiguous

START = -1.0
END = float("inf")

_AFTERWARDS = ("now", "later", "left", "still", "future", "would")


def moment(story: Story, record: Record) -> float:
    """Return a number by which records sort. A whole number is the position of a statement."""
    earlier = [r for r in story.about(record.kinds) if r.index < record.index and r.per is None]
    if is_observation(record):
        return _observed(record, earlier)
    seen = [
        r
        for r in earlier
        if is_observation(r)
        and (
            r.subject == record.subject
            or not r.subject
            or not record.subject
            or r.subject == record.role("to")
        )
    ]
    if (
        not seen
        or record.has("later", "future", "would", "hypothetical", "must")
        or not record.has("past", "earlier")
    ):
        return record.index
    last = seen[-1]
    present = not last.has("past")
    dated = any(
        c.modifiers & {"last", "previous"} or (c.noun, c.modifiers) == ("morning", {"this"})
        for c in record.role("time")
    )
    if (
        record.has("earlier")
        or (last.has("now", "left") and (present or record.has("anterior")))
        or (present and dated)
    ):
        return last.index - 0.5
    if last.has("left") and record.has("premise") and not last.has("premise"):
        return last.index - 0.5
    if (
        record.has("anterior")
        and not record.has("already")
        and not any(r.preposition == "by" for r in record.roles)
        and last.is_stated
        and ("gains" in record.frame or "loses" in record.frame)
    ):
        raise ambiguous(
            "this may have happened before the amount was counted, or after", record.span
        )
    return record.index


def _observed(record: Record, earlier: list[Record]) -> float:
    if record.has("start"):
        return START
    changes = [
        r
        for r in earlier
        if "event" in r.frame
        and r.frame.name not in ("see", "need")
        and (
            not r.subject
            or not record.subject
            or set(record.subject) & {*r.subject, *r.role("to", "from")}
        )
    ]
    seen = [r for r in earlier if is_observation(r) and r.subject == record.subject]
    before = record.has("earlier", "already") or any(
        c.noun == "before" for c in record.role("time")
    )
    if before and not record.has("left"):
        if len(changes) > 1 and not record.has("already"):
            raise ambiguous("it is not clear which change this comes before", record.span)
        if record.has("already") and seen:
            return record.index
        return changes[-1].index - 0.5 if changes and seen else START
    afterwards = (
        record.has(*_AFTERWARDS)
        or record.role("time")
        and any(c.noun in ("after", "end") for c in record.role("time"))
    )
    if (
        record.has("past")
        and seen
        and not seen[-1].has("past")
        and not afterwards
        and not record.has("premise")
    ):
        return START - 1
    if (
        changes
        and not seen
        and record.has("past")
        and not afterwards
        and not record.has("total", "declared")
    ):
        raise ambiguous("this may be the amount before the change, or after it", record.span)
    return record.index


def is_afterwards(record: Record) -> bool:
    return record.has(*_AFTERWARDS) or any(c.noun in ("after", "end") for c in record.role("time"))
