"""The amounts that a proof may leave unused."""

from core.engine.interpret.concepts import Concept
from core.engine.interpret.effects import is_observation
from core.engine.interpret.needs import asks_need, is_requirement
from core.engine.interpret.parts import drawn_from
from core.engine.interpret.prices import is_money
from core.engine.interpret.rates import per_of
from core.engine.interpret.records import MENTION, PART, Record
from core.engine.interpret.story import Story
from core.engine.interpret.usage import Usage
from core.engine.model.statements import revised


def is_idle_amount(usage: Usage, record: Record) -> bool:
    sized = record.has("sized") and (usage.about_money or usage.by_rate)
    is_loose = sized or record.unit == "percent" or record.sense is MENTION
    if is_loose or _may_be_asked(usage.story, record) or _repeats_another(usage.story, record):
        return False
    if _counts_groups(usage, record):
        return True
    if _makes_echo_doubtful(usage, record) or _counts_terms(usage, record):
        return False
    if usage.is_apart(record.kinds):
        return not _may_feed_rate(usage, record)
    if usage.by_rate:
        return _is_set_apart(usage, record)
    return _is_other_money(usage, record) if is_money(record) else _is_other_amount(usage, record)


def _may_be_asked(story: Story, record: Record) -> bool:
    """Say whether the question may cover a record under another description."""
    places = {place.noun for query in story.asked for place in query.role("place") if place.plural}
    if any(c.noun in places for c in (*record.subject, *record.role("place"))):
        return True
    if is_requirement(record) and any(map(asks_need, story.asked)) and not record.has("listed"):
        return True
    if record.has("attribute") and not record.kinds[0].modifiers:  # "is 5 feet 3 inches tall"
        alike = (q for q in story.asked if q.has("attribute") and q.subject == record.subject)
        if any(story.kinds.meet(record.kinds, query.kinds) for query in alike):
            return True
    kind = record.kinds[0]
    is_bare = record.has("listed") and kind.measure not in ("", "money") and not kind.of
    if is_bare and any(k.of and k.measure == kind.measure for q in story.asked for k in q.kinds):
        return True  # "2 feet and 3 inches of rope"
    subjects = [c for query in story.asked for c in query.subject]
    groups = [c for c in record.subject if c.plural and c not in subjects]
    return any(c.noun == s.noun and c.owner != s.owner for c in groups for s in subjects)


def _repeats_another(story: Story, record: Record) -> bool:
    """To do it "2 more times" is to repeat something that was counted otherwise."""
    repeats = record.kinds[0].noun == "occasion" or record.has("more", "another")
    return repeats and not any(r.index < record.index for r in story.about(record.kinds))


def _counts_groups(usage: Usage, record: Record) -> bool:
    """The number of baskets has no bearing on what the story says is in each."""
    asked = [query.per.kinds for query in usage.story.asked if query.per]
    only_rates = all(r.per and r.per.kinds == record.kinds for r in usage.used)
    return bool(usage.used) and only_rates and record.kinds in asked and is_observation(record)


def _makes_echo_doubtful(usage: Usage, record: Record) -> bool:
    """An answer that only repeats a number leaves out nothing that its own clause names."""
    if not usage.is_echo:
        return False
    stated = usage.stated
    named = [c for r in stated for role in r.roles for c in role.value]
    beside = tuple(revised(k, owner=None) for c in named for k in (c, c.of) if k and not k.named)
    is_of_part = record.sense is PART and usage.story.kinds.meet(drawn_from(record), usage.kinds)
    is_whole_asked = all(r.kinds == q.kinds for r in stated for q in usage.story.asked)
    return usage.story.kinds.within(record.kinds, beside) or (is_of_part and not is_whole_asked)


def _may_feed_rate(usage: Usage, record: Record) -> bool:
    """Things of another kind may still be measured by a rate, or paid for."""
    is_measured = usage.by_rate and record.kinds[0].measure and any(k.measure for k in usage.kinds)
    is_work = usage.by_rate and "act" in record.frame and usage.is_of_asked_party(record)
    is_narrowed = any(query.role("doing") for query in usage.story.asked)
    may_be_paid = (is_work and not is_narrowed) or record.has("must", "planned", "doer")
    return bool(is_measured) or (usage.about_money and may_be_paid)


def _counts_terms(usage: Usage, record: Record) -> bool:
    """What is said of "a cow", "for a cake" or "for the first hour" may recur with each one."""
    terms: list[Concept] = []
    for used in usage.used:
        is_general = used.has("for any", "in any")
        terms += used.subject if used.has("of any") else ()
        for role in used.roles:
            is_priced = usage.about_money and role.preposition == "for"
            terms += role.value if is_general or is_priced else ()
    return any(usage.story.lexicon.units.plural(term.noun) == record.unit for term in terms)


def _is_set_apart(usage: Usage, record: Record) -> bool:
    """Under a rate, little is idle: another's amount, another day's, or the stock given from."""
    asked, rates = usage.story.asked, [r for r in usage.used if r.per]
    is_counted_out = bool(rates) and all(per_of(r).count and "gives" in r.frame for r in rates)
    if is_counted_out and is_observation(record) and record.index < rates[0].index:
        return all(query.sense == rates[0].sense and not query.per for query in asked)
    alike = [r for r in usage.used if r.sense == record.sense and r.kinds == record.kinds]
    other_day = any(query.role("time") for query in asked) and bool(record.role("time"))
    named = all(party.named for party in record.subject) and not usage.is_of_asked_party(record)
    return bool(alike) and (named or other_day)


def _is_other_money(usage: Usage, record: Record) -> bool:
    story = usage.story
    asks_cost = any("cost" in query.frame for query in story.asked)
    if not usage.is_of_asked_party(record):
        people = all(map(story.kinds.is_person, record.subject))
        kept = "state" in record.frame or not record.has("past")
        named = all(party.named for party in record.subject)
        return (people and kept) or named or ("cost" in record.frame and asks_cost)
    if "cost" in record.frame:
        return asks_cost
    if any("state" in query.frame for query in story.asked):
        return record.has("future", "planned") or usage.asks_other_time
    if "state" in record.frame:
        return True
    if "need" in record.frame and len(usage.used) > 1:
        return all("earn" in q.frame and not q.has("must", "more") for q in story.asked)
    directions = {"gains" in query.frame for query in story.asked}
    narrowed = any(query.roles for query in story.asked)
    return (
        bool(record.frame.traits & {"gains", "loses"})
        and "buy" not in record.frame
        and (narrowed or ("gains" in record.frame) not in directions or not record.has("past"))
    )


def _is_other_amount(usage: Usage, record: Record) -> bool:
    """Say whether an amount of the very kind that is asked for is still beside the point."""
    story = usage.story
    if len(usage.stated) == 1 and "need" in record.frame:
        return False
    if record.sense is PART:
        return _is_idle_part(usage, record)
    required = record.has("must") and story.asks("must") and not story.asks("compared")
    is_asked_verb = any(q.sense == record.sense and not q.has("past") for q in story.asked)
    if required or record.has("not") or (is_asked_verb and record.has("planned", "future")):
        return False
    asks_stock = story.asks("now", "left", "still") or any("state" in q.frame for q in story.asked)
    is_deed = "event" in record.frame or "scene" in record.frame  # "achieved 3 points"
    happens = is_deed and not record.has("planned", "future", "hypothetical", "can")
    return not (asks_stock and happens) or _misses_stock(usage, record)


def _is_idle_part(usage: Usage, part: Record) -> bool:
    """Those that are absent or broken may no longer count, but red ones and roses do."""
    story, used = usage.story, usage.used
    qualities = (
        part.kinds[0].modifiers - drawn_from(part)[0].modifiers
        if part.source
        else part.kinds[0].modifiers
    )
    may_be_gone = not all(story.lexicon.nouns.in_class(word, "colour") for word in qualities)
    if may_be_gone and (story.asks("doer", "now", "left", "still") or usage.asks_other_time):
        return False
    held = any(r.frame.name in ("have", "stay") for r in used)
    return not held or len(used) > 1 or used[0].sense is not PART


def _misses_stock(usage: Usage, event: Record) -> bool:
    """Say whether an event concerns another person, time or place than the asked stock."""
    story = usage.story
    parties = (*event.subject, *(c for query in story.asked for c in query.subject))
    are_animate = all(map(story.recorder.entities.is_animate, parties))
    # If nothing else has happened, "how many has he now?" suggests that this did touch his stock.
    is_hinted = usage.is_echo and story.asks("now", "left") and "gains" in event.frame
    is_hinted = is_hinted and story.reads_hints
    anothers = are_animate and not usage.is_of_asked_party(event) and not is_hinted
    superseded = usage.last_count > event.index
    elsewhere = bool(event.role("place", "from")) and all(q.role("place") for q in story.asked)
    elsewhere = elsewhere and not _may_reach_asked_place(story, event)
    return anothers or superseded or elsewhere or usage.asks_other_time


def _may_reach_asked_place(story: Story, event: Record) -> bool:
    """Geese that land in the pond are among its birds, and what is "brought" comes here."""
    places = {place for query in story.asked for place in query.role("place")}
    is_asked_for = all(story.kinds.within(event.kinds, query.kinds) for query in story.asked)
    is_brought = event.verb == "bring" and not event.role("place", "to")
    is_there = is_brought or not places.isdisjoint(event.role("place", "from"))
    return is_asked_for and is_there and story.reads_hints
