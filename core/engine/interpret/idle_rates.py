"""The rates and prices that a proof may leave unused."""

from core.engine.interpret.concepts import MONEY
from core.engine.interpret.prices import is_money, is_price
from core.engine.interpret.rates import is_containment, per_of
from core.engine.interpret.records import Record
from core.engine.interpret.usage import Usage


def is_idle_rate(usage: Usage, rate: Record) -> bool:
    story, per = usage.story, per_of(rate).kinds
    if "cost" in rate.frame:
        return _is_idle_price(usage, rate)
    alike = [r for r in usage.used if r.per and r.sense == rate.sense]
    if any(r.kinds == rate.kinds and r.has("listed") for r in alike):
        # "$5 off each hat and $3 off each cap", when only the hats are asked about
        roles = [role for query in story.asked for role in query.roles]
        asked = [query.kinds for query in story.asked]
        asked += [tuple(c.of for c in role.value if c.of) for role in roles]
        return bool(roles) and not any(story.kinds.meet(kinds, per) for kinds in asked)
    reasons = (_is_anothers, _is_other_activity, _leads_nowhere, _fills_counted_boxes)
    if any(reason(usage, rate) for reason in reasons):
        return True
    nouns = [kind.noun for kind in per]  # a "row of tulips" stands beside a plain "row"
    beside = any([kind.noun for kind in per_of(r).kinds] == nouns for r in alike)
    return usage.is_apart(rate.kinds) and (
        beside or (usage.is_apart(per) and not usage.about_money)
    )


def _is_anothers(usage: Usage, rate: Record) -> bool:
    """What the rabbit eats each day has no bearing on what its keeper eats."""
    askers = {party for query in usage.story.asked for party in query.subject}
    alike = [r for r in usage.used if r.per and r.sense == rate.sense]
    return (
        bool(alike and rate.subject and askers)
        and askers.isdisjoint(rate.subject)
        and all(r.subject and set(r.subject) <= askers for r in alike)
        and all(query.sense == rate.sense for query in usage.story.asked)
    )


def _is_other_activity(usage: Usage, rate: Record) -> bool:
    """How far she walks each day has no bearing on how far she runs."""
    return rate.frame.name in ("travel", "act") and all(
        query.frame == rate.frame
        and not (query.sense.general or query.sense == rate.sense)
        and any(r.per and r.sense == query.sense for r in usage.used)
        for query in usage.story.asked
    )


def _leads_nowhere(usage: Usage, rate: Record) -> bool:
    """What each box weighs has no bearing, if the story never comes back to weights."""
    story, measure = usage.story, rate.kinds[0].measure
    is_of_contents = "state" in rate.frame or "need" in rate.frame
    if not is_of_contents or measure not in ("", "mass") or usage.about_money:
        return False
    named = tuple(c for r in story.told if rate not in (r, r.source) for c in r.concepts)
    recurs = story.kinds.meet(rate.kinds, named) or any(c.measure == measure != "" for c in named)
    return not recurs and len(usage.used) > 1


def _fills_counted_boxes(usage: Usage, rate: Record) -> bool:
    """What each box holds has no bearing on "how many boxes?", if the boxes were counted."""
    story, per = usage.story, per_of(rate).kinds
    only_boxes = all(kind.noun == per[0].noun for kind in usage.kinds)
    loose = [r for r in story.about(rate.kinds) if not r.per and r.kinds[0].noun != per[0].noun]
    return is_containment(rate) and only_boxes and not (loose or usage.by_rate)


def _is_idle_price(usage: Usage, price: Record) -> bool:
    story, goods = usage.story, per_of(price).kinds
    asks_bill = any(
        "cost" in q.frame and not q.per and (not q.subject or q.roles) for q in story.asked
    )
    asks_goods = any(
        story.kinds.meet(q.kinds, goods) and not q.frame.traits & {"state", "event"}
        for q in story.asked
    )
    if asks_bill or asks_goods or price.has("sized"):
        return False
    if usage.about_money or not usage.by_rate:
        return True
    money = (*story.about((MONEY,)), *filter(is_money, story.mentions))
    has_no_budget = is_money(price) and all("cost" in r.frame or not r.is_stated for r in money)
    is_unwanted = not story.kinds.meet(goods, tuple(k for r in story.told for k in r.kinds))
    has_rival = any(is_price(r) and r.per for r in usage.used)
    return has_no_budget or (is_unwanted and has_rival and not story.asks("left", "total"))
