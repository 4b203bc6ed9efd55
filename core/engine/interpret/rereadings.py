"""Stories that work out as told, though a reader may well put their parts together otherwise."""

from core.engine.interpret.concepts import APART, Concept
from core.engine.interpret.effects import is_observation
from core.engine.interpret.rates import is_containment, per_of
from core.engine.interpret.records import Record
from core.engine.interpret.usage import Usage
from core.model.errors import ambiguous

_WHEN = "this may have happened before the amount was counted, or after"
_MOVING = frozenset({"moves", "arrives", "departs"})


def check_rereadings(usage: Usage) -> None:
    if not usage.story.reads_hints:
        return
    _check_fillings(usage)
    counts = [record for record in usage.stated if is_observation(record)]
    if not counts or not all("state" in query.frame for query in usage.story.asked):
        return
    events = [record for record in usage.stated if "event" in record.frame and not record.per]
    owners = {party for r in usage.story.having(is_observation) for party in r.subject}
    owners.update(c for r in usage.used for c in (r.subject if "gains" in r.frame else ()))
    takers = {party for r in usage.used for party in r.role("to")}
    for event in events:
        if event.has("usual"):
            raise ambiguous("what usually happens may not have happened this time", event.span)
        if takers.isdisjoint(event.subject) and _is_anothers_loss(usage, event, owners):
            raise ambiguous("these may have been lost from another stock", event.span)
        if event.has("must") and "sell" in event.frame:
            raise ambiguous("what has to be sold may not have been sold", event.span)
    _check_packs(usage, counts)
    _check_moves(usage, counts, events)
    if len(counts) == 1 and not counts[0].has("past"):
        _check_order(usage, counts[0], events)


def _is_anothers_loss(usage: Usage, event: Record, owners: set[Concept]) -> bool:
    """Her sister may eat Ann's figs, but the cards that she loses are her own."""
    is_parted_with = event.sense.name == "lose" or "gives" in event.frame
    if not is_parted_with or event.owner or event.has("partitive", "definite", "pronoun"):
        return False
    if not owners.isdisjoint(event.role("to")):
        return False
    parties, is_person = (*owners, *event.subject), usage.story.kinds.is_person
    are_people = all(is_person(party) and not party.plural for party in parties)
    is_someone = any(party.named or party.owner for party in event.subject)
    return bool(owners) and is_someone and are_people and owners.isdisjoint(event.subject)


def _check_packs(usage: Usage, counts: list[Record]) -> None:
    """After "she has 30 cards", the packs that she has "too" may hold more."""
    nouns = usage.story.lexicon.nouns
    for record in usage.story.having(is_observation):
        kind = record.kinds[0]
        is_pack = not kind.of and kind.noun in nouns.members("packaging")
        if is_pack and record.has("also"):
            is_beside = any(count.subject == record.subject for count in counts)
            if is_beside and record not in usage.used:
                raise ambiguous("these may hold more of what is asked for", record.span)


def _check_moves(usage: Usage, counts: list[Record], events: list[Record]) -> None:
    """With frogs on a log and in a pond, those that jump in may be the ones from the log."""
    places = {place for count in counts for place in count.role("place")}
    for event in events if len(places) == 1 else ():
        goal = event.role("place") if event.verb == "arrive" else ()
        if goal and all(
            usage.story.lexicon.nouns.relate(c.noun, p.noun) is APART for c in goal for p in places
        ):
            raise ambiguous("these may have come to some other place", event.span)
    if len(places) < 2 or any(query.roles for query in usage.story.asked):
        return
    for event in events:
        ends = places.intersection(event.role("place", "to", "from"))
        is_new = event.has("more", "another") or any("new" in c.modifiers for c in event.kinds)
        is_gone = "departs" in event.frame and " away" in event.verb
        if len(ends) == 1 and event.frame.traits & _MOVING and not (is_new or is_gone):
            raise ambiguous("these may only move from one of the places to another", event.span)


def _check_order(usage: Usage, count: Record, events: list[Record]) -> None:
    """What someone "has" may already take in what the story goes on to say that they "got"."""
    story = usage.story
    gains = [
        r
        for r in story.about(count.kinds)
        if r.index > count.index and r.is_stated and r.has("past") and _brings(r, count)
    ]
    if not gains:
        return
    is_itemised = len(gains) > 1 and count.value.value == sum(r.value.value or 0 for r in gains)
    is_itemised = is_itemised and not any(r.has("more", "later", "another") for r in gains)
    is_between = count.has("left") and gains[0] in events and events[0].index < count.index
    is_untimed = usage.is_echo and story.asks("earlier")
    if (is_itemised and gains[0] in events) or is_untimed:
        raise ambiguous(_WHEN, gains[0].span)
    if is_between and not gains[0].has("later", "earlier", "anterior", "premise"):
        raise ambiguous(_WHEN, gains[0].span)


def _brings(event: Record, count: Record) -> bool:
    taker = event.subject if "gains" in event.frame else event.role("to")
    return bool(taker) and taker == count.subject and not event.per


def _check_fillings(usage: Usage) -> None:
    """After "Al has 4 bags with 5 figs in each", Bo's bags may hold anything."""
    story = usage.story
    rates = [r for r in usage.used if r.per and r.has("listed") and is_containment(r)]
    if len(rates) != 1:
        return
    holders = [r for r in story.about(per_of(rates[0]).kinds) if r.is_stated and not r.per]
    if not holders or holders[0].index + 1 != rates[0].index:
        return
    own, *others = holders
    for other in others:
        is_anothers = other.verb == own.verb and other.subject != own.subject
        contents = {r.kinds[0].of for r in (own, other)}
        if other in usage.used and (is_anothers or len(contents - {None}) > 1):
            raise ambiguous("it is not clear what each of these holds", other.span)
