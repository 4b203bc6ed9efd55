"""What getting, giving and losing do to stocks."""

from collections.abc import Iterator

from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.effects import (
    UNKNOWN_EFFECT,
    Change,
    Site,
)
from core.engine.interpret.reach import Reach
from core.engine.interpret.records import Record
from core.engine.interpret.sequels import may_be_handling
from core.model.errors import Code, RefusalError


def gain(reach: Reach) -> Iterator[Change]:
    record = reach.record
    for site in reach.sites_of("from"):
        is_their_place = site[0] in record.subject and len(site) > 1
        if is_their_place and reach.is_held(site) and site in reach.sites.observed():
            yield reach.at(site, -1, internal=True)  # "picked 4 from her tree"
            return
    own = _own_counts(reach)
    if own and (sign := _effect_on_own(reach, own)) is not None:
        yield from reach.subjects(sign)
        return
    yield from reach.subjects(1)
    for party in record.role("for", "to"):
        is_other = party not in record.subject and reach.story.recorder.entities.is_animate(party)
        if is_other and reach.holds(party):
            yield reach.of(party, UNKNOWN_EFFECT)  # "bought her 3 pens" may not hand them over
    sources = _sources(record)
    for source in sources:
        # Bo may find or carve 3 of her pumpkins, and leave them hers.
        may_stay = source in record.owner and ("make" in record.frame or record.verb == "find")
        change = reach.of(source, -1 if len(sources) == 1 and not may_stay else UNKNOWN_EFFECT)
        if reach.is_held(change.site) and change.site[0] not in record.subject:
            yield change
    if not sources and not own:
        yield from _from_unnamed_source(reach)


def _sources(record: Record) -> list[Concept]:
    named = record.role("from")
    return [s for s in (*named, *record.owner) if s not in record.subject or s in named]


def _is_drawn(record: Record) -> bool:
    """Say whether the things are some of those already known: "4 of them"."""
    return record.has("partitive") or (record.has("definite") and record.has("passive"))


def _own_counts(reach: Reach) -> list[Record]:
    """Return the counts so far of what the subject has of these things."""
    record, sites = reach.record, reach.sites
    counts = sites.holdings(record.kinds).by_holder
    return [r for party in record.subject for r in counts.get(party, ()) if r.index <= record.index]


def _effect_on_own(reach: Reach, own: list[Record]) -> int | None:
    """Return the sign of a seeming gain of things that the subject may have had already."""
    story, record = reach.story, reach.record
    further = record.has("more", "another")
    in_a_place = any(len(site) > 1 for r in own for site in reach.sites.placed[r])
    harvested = "harvest" in record.frame and not further and in_a_place
    anothers = record.owner and _sources(record)
    if not anothers and (_is_drawn(record) or harvested):
        takes = "harvest" in record.frame or record.verb == "plant"
        return -1 if takes and story.asks("left", "still") else UNKNOWN_EFFECT
    carried = record.verb == "bring" and (record.role("to", "place") or record.has("elsewhere"))
    fetched = "get" in record.frame and any(
        len(site) > 1 and site[0] in record.subject for site in reach.sites_of("from")
    )
    if not story.lexicon.nouns.members("marking").isdisjoint(record.kinds[0].modifiers):
        return UNKNOWN_EFFECT
    is_used_up = "add" in record.frame and story.asks("left") and story.reads_hints
    is_a_gift = "buy" in record.frame and any(party.named for party in record.role("for"))
    is_handled = record.verb == "plant" or may_be_handling(story, record) or carried or fetched
    return UNKNOWN_EFFECT if (not further and (is_handled or is_used_up)) or is_a_gift else None


def _from_unnamed_source(reach: Reach) -> Iterator[Change]:
    """What someone gets from nowhere in particular may come out of another's stock."""
    record, observed = reach.record, reach.sites.observed()
    if not record.has("partitive"):
        doubts = reach.everywhere(record.subject)
        in_places = [change for change in doubts if len(change.site) > 1]
        if record.verb == "steal":
            yield from doubts if reach.sites.observations else in_places
            return
        if "harvest" in record.frame and any(len(site) > 1 for site in observed):
            yield from in_places
    others = [site for site in reach.opened_but(record.subject) if site in observed]
    yield from _effect_on_others(reach, others)


def _effect_on_others(reach: Reach, others: list[Site]) -> list[Change]:
    story, record = reach.story, reach.record
    takes = record.frame.name in ("harvest", "buy", "get") and not record.has("more", "another")
    if "make" in record.frame and not record.subject and not record.has("more"):
        used_up = any(role.preposition == "into" for role in record.roles)  # "made into pies"
        return reach.only_stock(-1 if used_up else UNKNOWN_EFFECT)
    if takes and (_is_drawn(record) or (record.verb == "adopt" and not record.subject)):
        return reach.only_stock(-1, record.subject)
    if (
        record.subject
        and "add" not in record.frame
        and not any(map(reach.sites.is_unowned, others))
    ):
        return []
    if not story.builder.allows("only_stock"):
        return _without_convention(reach)
    if _replenishes(record) and (not record.subject or reach.are_unowned(others)):
        return reach.only_stock(1, record.subject)
    if (
        takes
        and (reach.tells_what_is_left or story.asks("still"))
        and record.sense.name in story.lexicon.nouns.members("taking")
    ):
        return reach.only_stock(-1, record.subject)
    return reach.everywhere(record.subject)


def _replenishes(record: Record) -> bool:
    made_more = "make" in record.frame and record.has("more")
    brought_more = record.verb == "bring in" and record.has("more", "another")
    return "add" in record.frame or made_more or brought_more


def loss(reach: Reach) -> Iterator[Change]:
    record = reach.record
    receivers = record.role("to") if "gives" in record.frame else ()
    if record.sense.name == "give back" and not record.roles:
        receivers = givers if len(givers := _givers(reach)) == 1 else receivers
    if receivers and set(receivers) <= set(record.subject):
        raise RefusalError(Code.IMPOSSIBLE, "nobody can give something to themselves", record.span)
    for receiver in receivers:
        is_clear = len(receivers) == 1 and reach.site(receiver)[0] not in record.subject
        yield reach.of(receiver, 1 if is_clear else UNKNOWN_EFFECT)
    if record.verb == "share":
        yield from (reach.of(party, UNKNOWN_EFFECT) for party in record.role("with"))
    sources = [s for s in (*record.role("from"), *record.owner) if reach.holds(s)] or record.owner
    if len(sources) == 1:
        yield reach.of(sources[0], -1)
        return
    own = any(map(reach.holds, record.subject))
    if own and len(record.subject) > 1 and len(reach.opened_but(receivers)) == 1:
        yield from reach.only_stock(-1)
        return
    yield from reach.subjects(-1)
    if own or not reach.opened_but(receivers):
        return
    introduced = any(site[0] in record.subject for site in reach.sites.observed())
    feeds_a_stock = any(map(reach.holds, receivers))
    brings_their_own = (introduced or feeds_a_stock) and not record.has("partitive")
    if not (brings_their_own or _givers(reach)):
        yield from _strangers_loss(reach, receivers)


def _gives_likewise(reach: Reach) -> bool:
    """After "Mia donates 5", the 4 that her brother donates may be his own."""
    record = reach.record
    if "gives" not in record.frame or not record.subject or record.has("partitive"):
        return False
    asked = {query.subject for query in reach.story.asked} - {(), record.subject}
    return any(
        r.verb == record.verb and r.subject in asked for r in reach.story.about(record.kinds)
    )


def _has_taken(reach: Reach) -> bool:
    """Whoever has taken some of the things may use those, and leave the stock alone."""
    record = reach.record
    takings = reach.story.having(_is_taking, record.subject) if record.subject else ()
    return any(
        r.index < record.index and reach.story.kinds.meet(r.kinds, record.kinds) for r in takings
    )


def _is_taking(record: Record, subject: Group) -> bool:
    takes = record.frame.name in ("get", "harvest", "buy", "remove") or record.verb == "take"
    return takes and record.subject == subject and record.amount is not None


def _givers(reach: Reach) -> Group:
    """Return whoever has given the subject some of these things so far."""
    record = reach.record
    gifts = (
        r
        for r in reach.story.about(record.kinds)
        if "gives" in r.frame and r.index < record.index and set(r.role("to")) & set(record.subject)
    )
    return tuple(dict.fromkeys(party for gift in gifts for party in gift.subject))


def _strangers_loss(reach: Reach, receivers: Group) -> list[Change]:
    """Someone who is not known to have any may use up what is another's."""
    story, record, entities = reach.story, reach.record, reach.story.recorder.entities
    if not story.builder.allows("only_stock"):
        return _without_convention(reach)
    nobody_or_animals = all(story.lexicon.nouns.is_a(p.noun, "animal") for p in record.subject)
    from_stock = (
        nobody_or_animals
        or record.has("partitive", "definite")
        or reach.are_unowned(reach.opened_but(receivers))
    )
    named = any(
        party.named and entities.is_animate(party) and not entities.is_institution(party)
        for party in record.subject
    )
    may_help_themselves = not named and "pay" not in record.frame
    whoever = may_help_themselves or not any(query.subject for query in story.asked)
    sent = "give" in record.frame and record.sense.name in story.lexicon.nouns.members("sending")
    # Both "6 were delivered" and "a teacher donated 6 more" may bring things in.
    is_outward = record.has("partitive") or (
        record.subject and (receivers or reach.tells_what_is_left)
    )
    may_arrive = ("give" in record.frame and record.has("more") and not receivers) or (
        sent and not is_outward
    )
    is_from_stock = from_stock or (reach.tells_what_is_left and whoever)
    if is_from_stock and not (may_arrive or _has_taken(reach) or _gives_likewise(reach)):
        return reach.only_stock(-1, receivers)
    return reach.everywhere(receivers)


def _without_convention(reach: Reach) -> list[Change]:
    """Without the convention of the only stock, a stranger's loss has no known source."""
    story, record = reach.story, reach.record
    if "loses" in record.frame and record.kinds[0].measure != "money":
        name = story.wording.entities(record.subject)
        raise RefusalError(
            Code.UNDEFINED_ENTITY,
            f"the story has not said what {name} has",
            story.locate(record.subject[0], record.span),
        )
    return reach.everywhere(record.subject)
