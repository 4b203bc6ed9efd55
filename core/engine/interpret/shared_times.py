"""A time at the end of a sentence may cover both of its verbs."""

from itertools import pairwise

from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.statements import revised


def share_times(story: Story) -> None:
    """Date the running in "ran 6 miles and biked 9 on Monday", if other runs are dated too."""
    for first, second in list(pairwise(story.records)):
        if second.roles and _may_share(story, first, second) and _is_dated_elsewhere(story, first):
            story.builder.assume("shared_time", first.span)
            times = tuple(role for role in second.roles if role.name == "time")
            story.replace(first, revised(first, roles=(*first.roles, *times)))


def _may_share(story: Story, first: Record, second: Record) -> bool:
    between = story.builder.text[first.span.end : second.span.start]
    are_parallel = all(r.is_stated and "event" in r.frame for r in (first, second))
    is_undated = not first.role("time") and not second.has("later", "partitive", "elided", "more")
    return between.strip() == "and" and are_parallel and is_undated and bool(second.role("time"))


def _is_dated_elsewhere(story: Story, record: Record) -> bool:
    return any(
        other.index > record.index + 1
        and (other.subject, other.sense) == (record.subject, record.sense)
        and other.role("time")
        for other in story.about(record.kinds)
    )
