"""Rates that the story gives only as a pair of amounts: "drove 55 miles in 2 hours"."""

from core.engine.interpret.concepts import SAME
from core.engine.interpret.records import Per, Record
from core.engine.interpret.story import Story
from core.engine.model.statements import revised


def take_proportion(story: Story, query: Record, count: Record) -> Record | None:
    """Remove from the story the amounts that imply the rate asked about, and return that rate."""
    return _take_price(story, query, count) or _take_pair(story, query, count)


def _take_price(story: Story, query: Record, count: Record) -> Record | None:
    paid = story.where(
        lambda r: (
            r.is_stated
            and r.source is not None
            and "pay" in r.frame
            and story.kinds.within(count.kinds, r.role("goods"))
        )
    )
    bought = paid[0].source if len(paid) == 1 else None
    if "cost" not in query.frame or bought is None or not bought.is_stated:
        return None
    story.remove(paid[0])
    per = Per(bought.kinds, bought.unit, "per", size=bought.value)
    return revised(
        paid[0], sense=query.sense, verb="cost", subject=(), roles=(), source=None, per=per
    )


def _take_pair(story: Story, query: Record, count: Record) -> Record | None:
    """A pair is a rate in a recipe, in an ability, or when the same rate is said to hold."""
    pairs = [
        (r, m)
        for r in story.records
        if r.is_stated
        for m in r.mentions
        if m.has("in", "for", "purpose")
    ]
    if len(pairs) != 1:
        return None
    record, base = pairs[0]
    recipe = record.frame.name in ("use", "need") and base.has("purpose", "for")
    if record.kinds[0].measure == "time" and base.has("for") and record.role("purpose"):
        return None  # "4 hours for 2 pipes to fill it": more of them take less time
    steady = any(r.has("same rate") for r in (query, *story.records))
    ability = record.has("can") and base.has("in")
    if not (recipe or ((steady or ability) and base.kinds[0].measure == "time")):
        return None
    if not all(story.kinds.meet(r.kinds, (*query.kinds, *count.kinds)) for r in (record, base)):
        return None
    if story.kinds.relate_groups(record.kinds, base.kinds) is SAME or len(story.mentions) > 1:
        return None
    story.remove(record)
    per = Per(base.kinds, base.unit, "per", size=base.value)
    return revised(record, per=per, mentions=(), roles=())
