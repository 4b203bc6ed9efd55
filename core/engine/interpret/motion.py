"""What putting, removing, coming and going do to stocks."""

from collections.abc import Iterator

from core.engine.interpret.effects import (
    THERE,
    UNKNOWN_EFFECT,
    Change,
    Site,
    overlap,
)
from core.engine.interpret.reach import Reach


def placing(reach: Reach) -> Iterator[Change]:
    record = reach.record
    further = record.has("more", "another")
    sign = -1 if "removes" in record.frame else 1
    roles = [r for r in record.roles if r.name in (("from",) if sign < 0 else ("place", "to"))]
    named = [c for role in roles[:1] for c in role.value if c.noun not in ("it", "them")]
    targets = [reach.site(place) for place in named] or reach.opened
    adds = "add" in record.frame or further
    if sign > 0 and not named and not adds and _may_go_elsewhere(reach, targets):
        sign = UNKNOWN_EFFECT
    origins = reach.sites_of("from") if sign > 0 else []
    for site in targets:
        theirs = site[0] in record.subject and not reach.sites.is_unowned(site)
        internal = theirs and not further and bool(named)
        if origins and len(site) > 1 and all(origin[0] == site[0] for origin in origins):
            yield from (reach.at(origin, -1) for origin in origins if origin not in reach.opened)
            internal = False
        yield reach.at(site, sign if len(targets) == 1 else UNKNOWN_EFFECT, internal=internal)
    is_from_someone = (
        sign < 0 and named and all(map(reach.story.recorder.entities.is_animate, named))
    )
    if is_from_someone and record.verb == "take" and not set(named) & set(record.subject):
        yield from reach.subjects(1)
        return
    for site in reach.opened:
        if origins and all(end[:1] == site for end in reach.sites_of("from", "to")):
            continue  # from one of their places to another
        if site in origins:
            yield reach.at(site, -1)
        elif _may_supply(reach, site, targets):
            is_spent = (
                sign > 0 and named and not further and _is_put_out_of_reach(reach, site, targets)
            )
            yield reach.at(site, -1 if is_spent else UNKNOWN_EFFECT)


def _may_go_elsewhere(reach: Reach, targets: list[Site]) -> bool:
    """Both "packs 2 shirts" and "puts 2 by the box" put them somewhere unstated."""
    record = reach.record
    beside = reach.sites_of(*(r.name for r in record.roles if r.name != "time"))
    is_theirs = any(site[0] in record.subject for site in targets) or not reach.are_unowned(targets)
    return is_theirs or bool(record.owner) or any(site in beside for site in targets)


def _is_put_out_of_reach(reach: Reach, site: Site, targets: list[Site]) -> bool:
    """What she has "left" after gluing 3 on a mask is what she did not glue."""
    asks_own = reach.tells_what_is_left and all(
        q.subject == site and not q.roles for q in reach.story.asked
    )
    is_hers = reach.record.subject == site and len(reach.opened) == 1
    return asks_own and is_hers and not any(overlap(site, target) for target in targets)


def _may_supply(reach: Reach, site: Site, targets: list[Site]) -> bool:
    """Say whether things that are moved may affect a stock that the text does not name."""
    theirs = site[0] in reach.record.subject
    if any(overlap(site, target) for target in targets):
        return theirs and len(site) == 1 and site not in targets
    return (
        theirs or reach.record.has("partitive", "definite") or not any(map(reach.is_held, targets))
    )


def movement(reach: Reach) -> list[Change]:
    """Return the changes that counted things make by acting: "3 birds flew away"."""
    record, frame = reach.record, reach.record.frame
    if "do" in frame:
        ongoing = record.has("progressive") and not reach.story.asks("left", "still")
        return [] if ongoing or record.verb == "have" else reach.everywhere()
    if "entity" in record.marks:
        return reach.everywhere(record.subject)

    def held(*roles: str) -> list[Site]:
        return list(filter(reach.is_held, reach.sites_of(*roles)))

    leaving = held("from") + (held("object", "place") if "departs" in frame else [])
    toward = held("to") + (held("object", "place") if "arrives" in frame else [])
    if "moves" in frame and any(role.preposition == "into" for role in record.roles):
        toward += held("place")
    if not leaving and not toward:
        sign = _unplaced_sign(reach)
        return reach.everywhere() if sign == UNKNOWN_EFFECT else reach.only_stock(sign)
    changes = [reach.at(site, -1) for site in dict.fromkeys(leaving)]
    changes += [reach.at(site, 1) for site in dict.fromkeys(toward)]
    if record.has("partitive") and not leaving:
        changes += [change for change in reach.everywhere() if change.site not in toward]
    return changes


def _unplaced_sign(reach: Reach) -> int:
    """Return the sign of a movement that names no known site."""
    record, frame, opened = reach.record, reach.record.frame, reach.opened
    if "departs" in frame and record.has("more") and not _has_earlier_loss(reach):
        return UNKNOWN_EFFECT
    further = record.has("more", "another")
    outside = any(r.has("elsewhere") for r in reach.sites.observations)
    joins = further or (
        record.sense.name in reach.story.lexicon.nouns.members("joining") and not outside
    )
    if record.verb == "come" and record.role("by", "from") and not (further or record.has("past")):
        return UNKNOWN_EFFECT  # "5 come by bus" describes some of them
    if "arrives" in frame and joins and (opened == [THERE] or not _names_other_place(reach)):
        return 1
    placeless = opened == [THERE] or not any(map(reach.sites.is_unowned, opened))
    departs = "departs" in frame and (placeless or not record.role("from", "object"))
    moves_away = "moves" in frame and record.has("elsewhere") and not further
    goes_on = (
        "moves" in frame and record.role("to") and not further and record.has("partitive", "elided")
    )
    asks_stayers = reach.story.asks("still") or any(q.verb == "stay" for q in reach.story.asked)
    departs = departs or bool(goes_on and (reach.tells_what_is_left or asks_stayers))
    return -1 if departs or (moves_away and reach.are_unowned(opened)) else UNKNOWN_EFFECT


def _has_earlier_loss(reach: Reach) -> bool:
    """Say whether "3 more left" has another departure or loss to add to."""
    return any(
        "loses" in r.frame or ("departs" in r.frame and r.index < reach.record.index)
        for r in reach.story.about(reach.record.kinds)
    )


def _names_other_place(reach: Reach) -> bool:
    record = reach.record
    return any(
        c.noun not in ("it", "them", "they") and not reach.story.kinds.meet((c,), record.kinds)
        for role in record.roles
        if role.name in ("to", "from", "object") or role.preposition in ("on", "in", "into")
        for c in role.value
    )
