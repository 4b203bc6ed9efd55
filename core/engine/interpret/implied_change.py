"""The event that a question asks about and the story left out."""

from core.engine.interpret.effects import is_observation
from core.engine.interpret.events import Events
from core.engine.interpret.pools import MOVES
from core.engine.interpret.records import Circumstance, Record
from core.engine.interpret.story import Story
from core.engine.model.graph import Sign
from core.engine.model.statements import revised


def name_the_change(story: Story, events: Events, query: Record) -> None:
    """Declare the eating in "had 9, has 4 left; how many did she eat?"."""
    if (
        not query.frame.traits & MOVES
        or query.per
        or query.has("can", "must", "not", "future", "would")
    ):
        return
    if events.fits(query) or not story.builder.allows("unstated_change"):
        return
    if any(
        "event" in r.frame and r.value.sign is Sign.POSITIVE and r.has("anterior")
        for r in story.about(query.kinds)
    ):
        return  # "some had left" is another change, of unknown size and time
    later = _later_counts(story, query)
    if (
        len(later) != 1
        or query.mentions
        or not all(_is_background(story, role) for role in query.roles)
    ):
        return
    (count,) = later
    story.builder.assume("unstated_change", query.span)
    kinds = count.kinds if query.kinds[0].measure and not count.has("attribute") else query.kinds
    event = revised(
        query, kinds=kinds, index=count.index - 1, marks=query.marks - {"total", "compared"}
    )
    story.declare(event, "later", sign=Sign.POSITIVE)


def _later_counts(story: Story, query: Record) -> list[Record]:
    counts = story.where(lambda r: is_observation(r) and _is_count_of(story, r, query))
    anyone = not query.subject or len({c.subject for c in counts}) == 1

    def is_later(record: Record) -> bool:
        recounted = record is not counts[0] and any(
            c.subject == record.subject and c.index < record.index for c in counts
        )
        return (recounted or record.has("now", "left", "still", "later")) and not record.has(
            "start"
        )

    return [r for r in counts if is_later(r) and (anyone or r.subject in ((), query.subject))]


def _is_count_of(story: Story, record: Record, query: Record) -> bool:
    measure = query.kinds[0].measure
    return (
        story.kinds.within(query.kinds, record.kinds)
        or (bool(measure) and story.kinds.within(record.kinds, query.kinds))
        or (record.has("attribute") and record.kinds[0].measure == measure)
    )


def _is_background(story: Story, role: Circumstance) -> bool:
    known = story.recorder.entities.known
    told = [concept for record in story.records for concept in record.concepts]
    verbs = {r.sense.name for r in story.records}
    return all(
        c in told
        or c.noun in verbs
        or (c in known and role.name == "to")
        or c.noun == "day"
        or any(t.of == c for t in told)
        for c in role.value
    )
