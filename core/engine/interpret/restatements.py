"""A number in the question that only repeats the story: "on the 3 days", "the two girls"."""

from core.engine.interpret.concepts import Concept
from core.engine.interpret.events import Events
from core.engine.interpret.pools import sources
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.model.errors import missing


def check_restated(story: Story, events: Events, query: Record, count: Record) -> None:
    """Make sure that the story tells of just that many."""
    is_event = "event" in query.frame and not count.has("among", "before")
    fitting = events.fits(query) if is_event else story.about(query.kinds)
    told = [r for r in fitting if (r.is_stated or r.has("declared")) and "cost" not in r.frame]
    sizes = {len(told), len(query.subject) if count.has("subject") else 0}
    if is_event:
        sizes.add(
            len({c for r in told for c in r.role("time", "place") if _is_one_of(story, c, count)})
        )
    stated = {source.value.value for source in sources(story, count.kinds)}
    if count.value.value not in (
        sizes if is_event and _are_one_by_one(told, count) else sizes | stated
    ):
        raise missing(story.wording.label(query), count.span)


def _is_one_of(story: Story, occasion: Concept, count: Record) -> bool:
    unit = story.lexicon.units.by_word.get(count.unit)
    return story.lexicon.nouns.is_a(occasion.noun, unit.singular if unit else count.kinds[0].noun)


def _are_one_by_one(events: list[Record], count: Record) -> bool:
    """Harvests "from one field" and "from another" do not cover "all 3 fields"."""
    are_single = all(any(not c.plural for c in r.role("from", "place")) for r in events)
    is_of_places = count.has("from", "in", "on", "at") and not count.kinds[0].measure
    return len(events) > 1 and are_single and is_of_places
