"""Refuses, as it is read, a record that would otherwise be passed over although it may matter."""

from core.interpret.records import PART, Record
from core.interpret.story import Story
from core.model.errors import ambiguous, unsupported

_EFFECTS = frozenset({"gains", "loses", "places", "removes"})


def screen(story: Story, record: Record) -> None:
    """`record` is about to join the story."""
    if any(concept.noun == "change" for role in record.roles for concept in role.value):
        raise unsupported("change that is handed back within the story", record.span)
    if record.is_stated:
        if record.value.value == 1 and len(record.role("to")) > 1:
            raise ambiguous("this may be one for each of them, or one for all", record.span)
        if record.has("more") and _may_compare(story, record):
            message = "'more' may add to a total, or compare with something else"
            raise ambiguous(
                message, record.span, "that many besides", "that many more than the other"
            )
        return
    counted = story.where(lambda r: r.is_stated)
    if (
        counted
        and record.share is None
        and not record.has("rest")
        and (what := _may_matter(story, record, counted))
    ):
        raise unsupported(what, record.span)


def _may_compare(story: Story, record: Record) -> bool:
    if "cost" in record.frame or record.has("attribute"):
        return True
    if "need" in record.frame or record.has("must", "doer") or not record.subject:
        return False
    earlier = story.about(record.kinds)
    alike = any(r.sense.name == record.sense.name for r in earlier)
    own = any(r.subject == record.subject for r in earlier)
    return "state" in record.frame or (
        alike and not own and not record.frame.traits & {"gives", "places"}
    )


def _may_matter(story: Story, record: Record, counted: list[Record]) -> str | None:
    """Say why a sentence with no number, once the counting has begun, cannot be passed over."""
    if record.has("not"):
        return "a denial without an amount"
    if record.verb == "do" and not record.kinds:
        return "an elided verb, as in 'did too'"
    if (
        record.kinds
        and record.kinds[0].noun in ("cost", "bill", "price", "check")
        and record.verb != "be"
    ):
        return "something done to a cost"
    if (
        "share" in record.frame
        and not record.mentions
        and not story.kinds.meet(record.kinds, tuple(k for r in counted for k in r.kinds))
    ):
        return "sharing something that is not counted"
    if record.amount and not record.has("entity"):
        return None  # it enters the story as an unknown
    if record.has("entity") and not record.has("doer") and record.frame.traits & _EFFECTS:
        return "a transfer without an amount"
    rates = [r for r in counted if r.per]
    if not record.has("progressive", "gerund") and any(
        record.verb == rate.verb != "have"
        or (
            rate.per
            and rate.per.kinds[0].measure
            and record.role("time")
            and not record.kinds[:1] == rate.kinds[:1]
            and not record.has("past")
        )
        for rate in rates
    ):
        return "a habit without an amount"
    actors = record.subject or (record.kinds if record.has("doer") else ())
    described = record.source.kinds if record.source else actors
    things = tuple(kind for r in counted if not r.has("attribute") for kind in r.kinds)
    if record.verb == "be":
        places = {
            c
            for r in counted
            for c in (*r.subject, *r.role("place"))
            if not story.recorder.entities.is_animate(c)
        }
        changed = record.role("as") or record.sense is PART or record.has("quality")
        return (
            "a quality of what is counted"
            if changed and (places & set(described) or story.kinds.meet(described, things))
            else None
        )
    if "state" in record.frame or "see" in record.frame:
        return None
    people = any(map(story.kinds.is_person, things))
    comes_or_goes = record.frame.traits & {"arrives", "departs"}
    if (comes_or_goes and (people or any(c.noun == "they" for c in actors))) and not any(
        set(actors) <= set(r.subject) for r in counted
    ):
        return "someone coming or going without a count"
    unnamed = tuple(
        actor
        for actor in actors
        if not actor.named and not any(actor in r.subject for r in counted)
    )
    if story.kinds.meet(unnamed, things) and not record.has("progressive") and not record.per:
        return "something that those counted do, without a count"
    return None
