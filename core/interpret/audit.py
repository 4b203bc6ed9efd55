"""The last guard: every number was given a meaning, and none that matters was left aside."""

import re
from collections.abc import Sequence

from core.interpret.percentages import repricings
from core.interpret.story import Story
from core.interpret.trade import is_tender
from core.model.errors import Span, ambiguous, unsupported
from core.model.graph import Quantity


def check_numbers(story: Story, numbers: Sequence[Span], target: Quantity) -> None:
    builder = story.builder
    for span in numbers:
        if span not in builder.stated and not any(label.holds(span) for label in builder.labels):
            raise unsupported("the part that this number plays", span)
    if (
        any(kind.measure == "money" for query in story.asked for kind in query.kinds)
        and story.where(lambda r: "trade" in r.frame or "cost" in r.frame)
        and not repricings(story)
    ):
        shop_names = {
            word
            for r in story.records
            if r.has("topic")
            for party in r.subject
            for word in party.modifiers
        }
        for word in re.finditer(r"[a-z]+", builder.text.lower()):
            if (
                word[0] in story.lexicon.nouns.classes.get("price_term", ())
                and word[0] not in shop_names
            ):
                raise unsupported(f"how {word[0]!r} changes what is paid", Span(*word.span()))
    linked = _linked(story, target)
    for query in story.asked:
        for mention in query.mentions:
            if mention.value.id not in linked and not mention.has("definite"):
                raise unsupported("the part that this number plays", mention.span)
    for record in story.records:
        if record.amount is None or record.value.id not in linked:
            continue
        for mention in record.mentions:
            # "Gave 3 friends 4 pens" and "worked 3 hours for 6 days" may mean each, or in all.
            if mention.value.id not in linked and not (
                mention.has("definite")
                or is_tender(story, mention)
                or record.has("total")
                or _is_collective(story, record.index)
            ):
                raise ambiguous(
                    "the amount may be for each of these, or for all together", mention.span
                )
    for record in story.must_use:
        if record.value.id not in linked:
            raise unsupported("the part that this number plays", record.span)
    asked = tuple(kind for query in story.asked for kind in query.kinds)
    for mention in story.mentions:
        if (
            mention.value.id not in linked
            and not is_tender(story, mention)
            and (
                story.kinds.meet(mention.kinds, asked)
                or mention.kinds[0].noun in {k.noun or None for k in asked}
            )
        ):
            raise unsupported("the part that this number plays", mention.span)
    spare = [
        r
        for r in story.records
        if r.is_stated
        and r.value.id not in linked
        and r.has("doer")
        and story.kinds.meet(r.kinds, asked)
    ]
    if (
        story.asks("left", "still")
        and len(linked) <= 2
        and (
            spare
            or story.mentions
            or story.where(
                lambda r: (
                    r.has("equal")
                    or r.per is not None
                    or (r.amount is not None and "make" in r.frame and r.value.id not in linked)
                )
            )
        )
    ):
        raise unsupported("what has been taken away", target.span)
    for record in story.records:
        inanimate = not any(map(story.recorder.entities.is_animate, record.subject))
        if (
            story.asks("total")
            and "state" in record.frame
            and record.is_stated
            and record.value.id not in linked
        ):
            if inanimate and story.kinds.within(record.kinds, asked):
                raise ambiguous("this may or may not be part of the total", record.span)


def _is_collective(story: Story, index: int) -> bool:
    return any(
        record.index == index and ("share" in record.frame or record.has("equal"))
        for record in story.records
    )


def _linked(story: Story, target: Quantity) -> set[int]:
    """Return the quantities that some chain of operations joins to the target."""
    neighbours: dict[int, list[int]] = {}
    for operation in story.builder.operations:
        for quantity in operation.quantities:
            neighbours.setdefault(quantity, []).extend(operation.quantities)
    found, frontier = {target.id}, [target.id]
    while frontier:
        new = set(neighbours.get(frontier.pop(), ())) - found
        found |= new
        frontier.extend(new)
    return found
