"""When each record holds. Stories run in the order told, unless their words say otherwise."""

from itertools import combinations

from core.engine.interpret.effects import is_observation
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.model.errors import ambiguous

START = -1.0
END = float("inf")

_AFTERWARDS = ("now", "later", "left", "still", "future", "would")


def moment(story: Story, record: Record) -> float:
    """Return a number by which records sort. A whole number is the position of a statement."""
    if is_observation(record):
        return _observed(story, record)
    ahead = record.has("later", "future", "would", "hypothetical", "must")
    if ahead or not record.has("past", "earlier"):
        return record.index
    seen = [r for r in _counts_before(story, record) if _concerns(record, r)]
    if not seen:
        return record.index
    last = seen[-1]
    if _is_flashback(record, last):
        return last.index - 0.5
    dated = record.has("already") or any(role.preposition == "by" for role in record.roles)
    changes_stock = "gains" in record.frame or "loses" in record.frame
    is_lately = not last.has("past") and any(
        c.modifiers == {"this"} and c.noun in ("month", "year") for c in record.role("time")
    )
    may_precede = record.has("anterior") or is_lately or _is_dated_earlier(story, record, last)
    if may_precede and not dated and last.is_stated and changes_stock:
        raise ambiguous(
            "this may have happened before the amount was counted, or after", record.span
        )
    return record.index


def _counts_before(story: Story, record: Record) -> list[Record]:
    meet, counts = story.kinds.meet, story.having(is_observation)
    return [r for r in counts if r.index < record.index and meet(r.kinds, record.kinds)]


def _concerns(event: Record, count: Record) -> bool:
    return not event.subject or count.subject in ((), event.subject, event.role("to"))


def _is_flashback(event: Record, count: Record) -> bool:
    """Say whether an event precedes a count told before it: "has 5 left. She ate 3"."""
    present = not count.has("past")
    dated = any(
        c.modifiers & {"last", "previous"} or (c.noun == "morning" and c.modifiers == {"this"})
        for c in event.role("time")
    )
    is_outcome = count.has("now", "left") and (present or event.has("anterior"))
    explains = count.has("left") and event.has("premise") and not count.has("premise")
    return event.has("earlier") or is_outcome or (present and dated) or explains


def _is_dated_earlier(story: Story, event: Record, count: Record) -> bool:
    """Recognise "had 9 in June. He lost 2 in May", and "has 9 today. He lost 2"."""
    if count.has("start", "earlier"):
        return False
    mine, theirs = (
        [word for c in record.role("time") for word in (c.noun, *c.modifiers)]
        for record in (event, count)
    )
    is_latest = count.has("still") or "end" in theirs or ("this" in theirs and mine != theirs)
    if event.has("start") or (is_latest and not count.has("past")):
        return True
    runs = map(str.split, story.lexicon.nouns.members("in_order")) if mine and theirs else ()
    return any(a in mine and b in theirs for run in runs for a, b in combinations(run, 2))


def _observed(story: Story, record: Record) -> float:
    if record.has("start"):
        return START
    before = not record.has("left") and (
        record.has("earlier", "already") or any(c.noun == "before" for c in record.role("time"))
    )
    if not before and (not record.has("past") or is_afterwards(record)):
        return record.index
    earlier = [r for r in story.about(record.kinds) if r.index < record.index and r.per is None]
    story.kinds.effort.spend(len(earlier))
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
    seen = [r for r in earlier if r.subject == record.subject and is_observation(r)]
    if before:
        if len(changes) > 1 and not record.has("already"):
            raise ambiguous("it is not clear which change this comes before", record.span)
        if record.has("already") and seen:
            return record.index
        return changes[-1].index - 0.5 if changes and seen else START
    if seen and not seen[-1].has("past") and not record.has("premise"):
        return START - 1
    if (
        changes
        and not seen
        and record.has("premise")
        and all(r.has("same amount") for r in changes)
    ):
        return START  # "gave equal numbers to 4 friends. If he had 36, ..."
    if changes and not seen and not record.has("total", "declared"):
        raise ambiguous("this may be the amount before the change, or after it", record.span)
    return record.index


def is_afterwards(record: Record) -> bool:
    return record.has(*_AFTERWARDS) or any(c.noun in ("after", "end") for c in record.role("time"))
