"""Percent off or on a price, and questions that ask for a share."""

from core.engine.interpret.effects import is_observation
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story, View
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing


def repricings(story: Story) -> View:
    return story.having(_is_repricing)


def _is_repricing(record: Record) -> bool:
    return "reprice" in record.frame


def new_price(story: Story, query: Record) -> Quantity:
    """Apply the story's one rise or reduction to its one price."""
    changes = repricings(story)
    prices = story.where(lambda r: r.is_stated and r not in changes)
    asks_new = (
        "cost" in query.frame
        and query.has("now")
        and not (query.roles or query.mentions or query.per)
    )
    if len(changes) != 1 or len(prices) != 1 or "cost" not in prices[0].frame or not asks_new:
        raise ambiguous("it is not clear which price is meant, or what changes it", query.span)
    (change,), (price,) = changes, prices
    goods = price.per.kinds if price.per else price.subject
    named = (*change.subject, *query.subject)
    if (
        price.has("now")
        or price.index > change.index
        or (price.per and price.per.size)
        or any(c.noun != goods[0].noun for c in named)
    ):
        raise missing("the price before the change", change.span)
    builder = story.builder
    old = revised(price.value, unit=price.value.unit.partition(" per ")[0])
    difference = builder.result(
        Op.MULTIPLY, [old, change.value], old, "the change in price", change.span
    )
    kind = Op.SUBTRACT if "down" in change.frame else Op.ADD
    return builder.result(kind, [old, difference], old, "the new price", change.span)


def share_of_whole(story: Story, query: Record, part: Quantity) -> Quantity:
    """Answer "what fraction of the fish are orange?", given how many are."""
    kinds = query.source.kinds if query.source else query.kinds
    first, *later = story.about(kinds) or [query]
    sorts = (first, *later)
    if later and all(is_observation(r) and r.is_stated and r.has("listed") for r in sorts):
        are_one_heap = len({(r.subject, r.roles) for r in sorts}) == 1
        if are_one_heap and all(story.kinds.within(r.kinds, kinds) for r in sorts):
            return _share(story, query, part, story.total(list(sorts), revised(first, kinds=kinds)))
    supplied = is_observation(first) or "gains" in first.frame
    if (
        not supplied
        or not first.is_stated
        or first.kinds != kinds
        or any(is_observation(r) or "gains" in r.frame for r in later)
    ):
        raise missing("the one whole that this is a share of", query.span)
    return _share(story, query, part, first.value)


def _share(story: Story, query: Record, part: Quantity, whole: Quantity) -> Quantity:
    share = story.builder.unknown(
        "the share", "percent" if query.has("percent") else "", query.span
    )
    story.builder.relate(Op.DIVIDE, [part, whole], [share], query.span)
    return share
