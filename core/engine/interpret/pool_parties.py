"""How many people share, when some of them are named."""

from core.engine.interpret.concepts import Group
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.graph import Quantity
from core.model.errors import Span, ambiguous


def named_party(story: Story, kinds: Group, records: list[Record], span: Span) -> Quantity | None:
    """Count people who are named: "Ann, Bo and their 3 cousins share it"."""
    sharers = [
        r for r in story.records if len(r.subject) > 1 and ("share" in r.frame or r.has("total"))
    ]
    if any(
        r.role("with") or any(m.has("with") for m in r.mentions)
        for r in story.records
        if "share" in r.frame
    ):
        raise ambiguous("whoever shares may or may not take a share", span)
    among = [
        r.role("among") for r in story.records if "share" in r.frame and len(r.role("among")) > 1
    ]
    if not sharers and not among:
        if any(r.has("among others") for r in records):
            raise ambiguous("it is not clear who is counted", span)
        return None
    group = among[0] if among else sharers[-1].subject
    counted = [r for r in records if r.has("among others", "among")]
    if (
        len(counted) != len([c for c in group if c.plural])
        or len(counted) != len(records)
        or any(k.noun not in ("person", "child", "friend", "boy", "girl") for k in kinds)
        or (counted and kinds[0].noun != "person")
    ):
        raise ambiguous("it is not clear who is counted", span)
    ones = [
        story.builder.one(story.wording.entity(c), "people", span) for c in group if not c.plural
    ]
    return story.builder.total(
        [*ones, *(r.value for r in counted)], "the number of people", span, "people"
    )
