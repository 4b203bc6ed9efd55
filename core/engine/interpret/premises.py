"""A question takes things for granted: that someone is in the story, or that something was done.

Arithmetic can often reach a number without them. It then answers some other question.
"""

from collections.abc import Iterator

from core.engine.interpret.concepts import Concept
from core.engine.interpret.needs import asks_need, is_requirement
from core.engine.interpret.rates import is_containment, per_of
from core.engine.interpret.records import Record
from core.engine.interpret.usage import Usage
from core.engine.lexicon import Sense
from core.model.errors import missing

_CHANGES = frozenset({"loses", "trade", "arrives", "departs"})


def check_premises(usage: Usage) -> None:
    story = usage.story
    if not (story.reads_hints and usage.by_rate):
        return
    rates = [record for record in usage.used if record.per]
    for query in story.asked:
        if (
            _is_of_a_stranger(usage, query, rates)
            or _is_of_an_untold_change(usage, query, rates)
            or _is_of_an_untold_goal(usage, query, rates)
            or _runs_against(usage, query, rates)
            or _is_of_other_work(usage, query, rates)
        ):
            raise missing(story.wording.label(query), query.span)


def _named(usage: Usage) -> Iterator[Concept]:
    for record in (*usage.story.records, *usage.story.mentions):
        yield from (*record.concepts, *record.owner)


def _is_new(usage: Usage, party: Concept) -> bool:
    nouns = usage.story.lexicon.nouns
    if party.named or party.plural or nouns.in_class(party.noun, "with_members"):
        return False
    return not any(nouns.relate(c.noun, party.noun).within for c in _named(usage) if c.noun)


def _is_one_sex(usage: Usage, party: Concept) -> bool:
    """Recognise "the girls" in a story of 32 campers."""
    nouns, kinds = usage.story.lexicon.nouns, usage.story.kinds
    if not party.plural or not any(nouns.in_class(party.noun, sex) for sex in ("male", "female")):
        return False
    are_counted = any(kinds.is_person(c) for r in usage.counts for c in r.kinds)
    return are_counted and not any(nouns.relate(c.noun, party.noun).within for c in _named(usage))


def _is_of_a_stranger(usage: Usage, query: Record, rates: list[Record]) -> bool:
    """What each player scores says nothing of "the coach", or of "the other team"."""
    if any("other" in party.modifiers for party in query.subject):
        has_rest = any(record.has("rest") for record in usage.story.records)
        return not (has_rest or any("other" in c.modifiers for c in _named(usage)))
    parties = list(query.role("taker"))  # "how long will it take a train?"
    if "need" in query.frame and query.kinds[0].measure == "time":
        parties += query.subject
    if not all(rate.subject for rate in rates):
        parties = []
    if any(r.sense == query.sense and per_of(r).slot == "subject" for r in rates):
        parties += filter(usage.story.kinds.is_person, query.subject)
    if any(_is_one_sex(usage, party) for party in query.subject):
        return bool(rates)
    return bool(rates) and any(_is_new(usage, party) for party in parties)


def _is_of_an_untold_change(usage: Usage, query: Record, rates: list[Record]) -> bool:
    """That 24 beads fill 4 strings does not say that any were sold, or that any are left."""
    if not rates or not all(map(is_containment, rates)) or query.per:
        return False
    if query.has("can", "able", "must", "would", "future") or query.mentions:
        return False
    rest = [r for r in usage.used if r.has("rest")]  # only these are put in groups
    told = [r for r in rest or usage.story.records if r.frame.traits & _CHANGES]
    are_groups = any(usage.story.kinds.within(query.kinds, per_of(r).kinds) for r in rates)
    if "state" in query.frame:
        return are_groups and query.has("left") and not (told or rest)
    if query.has("doer") and "event" in query.frame:  # "how many of them passed?"
        places = [place.noun for place in query.role("place")]
        is_outing = not usage.story.lexicon.nouns.members("outing").isdisjoint(places)
        if is_outing or (query.has("progressive") and not query.roles):
            return False
        is_gone = "departs" in query.frame and not any(r.has("doer") for r in usage.story.records)
        return is_gone or all("state" in r.frame for r in usage.story.records)
    if query.frame.traits.isdisjoint(_CHANGES) or any(r.frame == query.frame for r in told):
        return False
    if query.verb == "use":  # to fill boxes is to use them, but to have them is to use nothing
        return not are_groups and all(r.verb in ("have", "buy") and r.subject for r in usage.counts)
    return True


def _is_of_an_untold_goal(usage: Usage, query: Record, rates: list[Record]) -> bool:
    """A product is not "how many more" are needed, nor is what was scored a need."""
    if not rates or not (asks_need(query) or query.has("more")):
        return False
    if any(is_requirement(r) or r.has("more", "rest") for r in usage.story.records):
        return False
    if query.has("more"):
        are_asked = all(usage.story.kinds.meet(r.kinds, query.kinds) for r in rates)
        has_some = any(usage.story.kinds.meet(r.kinds, query.kinds) for r in usage.counts)
        is_task = any(r.role("purpose") for r in usage.counts)  # "had 9 papers to grade"
        return are_asked and not (has_some or is_task or query.has("compared"))
    is_done = all(r.has("past") and r.frame.name == "get" for r in rates)
    return is_done and not (query.has("past", "would", "future") or query.mentions)


def _runs_against(usage: Usage, query: Record, rates: list[Record]) -> bool:
    """The rate at which he earns does not say how long he takes "to spend $20"."""
    if query.frame.name == "get" and query.subject and rates:  # nor does he get what he gives
        return all("gives" in r.frame and r.subject == query.subject for r in rates)
    if not rates or not all("gains" in rate.frame for rate in rates):
        return False
    verbs = usage.story.lexicon.verbs
    return any(
        verbs.can(aim.noun, "loses") and aim.noun != "pay" and mention.has(f"purpose {aim.noun}")
        for aim in query.role("purpose")
        for mention in query.mentions
        if usage.story.kinds.meet(mention.kinds, rates[0].kinds)
    )


def _is_of_other_work(usage: Usage, query: Record, rates: list[Record]) -> bool:
    """The rate at which she runs does not say how long she takes "to swim" as far."""
    if len(rates) != 1 or rates[0].kinds[0].measure == "money":
        return False
    told, asked = (_work(usage, record) for record in (rates[0], query))
    is_timed = "need" in rates[0].frame or "need" in query.frame
    is_timed = is_timed and any(r.kinds[0].measure == "time" for r in (rates[0], query))
    if not (is_timed and told and asked) or told.name == asked.name:
        return False
    return bool(query.mentions) or ("act" in told.frame and asked.frame.name in ("act", "make"))


def _work(usage: Usage, record: Record) -> Sense | None:
    """Return what is done, as in "washes" or "takes an hour to wash", if the verb is specific."""
    senses = usage.story.lexicon.verbs.senses
    aims = [
        sense
        for aim in record.role("purpose")
        for sense in senses.get(aim.noun, ())
        if not (sense.noun or sense.role)
    ]
    sense = aims[0] if aims and "need" in record.frame else record.sense
    is_specific = "event" in sense.frame and "need" not in sense.frame and not sense.general
    return sense if is_specific else None
