"""Does an event fall under a description? The answer is yes, no, or that the text does not say."""

from collections.abc import Sequence
from enum import IntEnum

from core.engine.interpret.concepts import APART, INSIDE, SAME, Concept, Group
from core.engine.interpret.records import Circumstance, Record
from core.engine.interpret.story import Story
from core.engine.model.statements import revised

_FAMILIES = (
    {"get", "harvest", "buy", "earn"},
    {"put", "add"},
    {"move", "arrive"},
    {"move", "depart"},
)
_COVERING = frozenset({"travel", "make", "do", "go", "come", "leave", "give", "put"})
_PERIODS = ("daytime", "day", "weekend", "week", "month", "season", "year")
_PARTIES = ("to", "from")
_NARROWING = ("manner", "usual", "later", "also")  # adverbs that pick out some of the events


class Fit(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2


def fit(story: Story, record: Record, query: Record, peers: Sequence[Record]) -> Fit:
    """`peers` are the events of the same verb, which show what the story tells apart."""
    verb, seen = verb_fit(story, record, query)
    if not verb:
        return Fit.NO
    overlap = story.kinds.relate_groups(record.kinds, query.kinds)
    kind = Fit.YES if overlap.within else Fit.NO if overlap is APART else Fit.MAYBE
    roles = (_role_fit(story, seen, query, role, peers) for role in query.roles)
    adverbs = _adverb_fit(story, record, query)
    return min(verb, adverbs, kind, _subject_fit(story, seen, query), *roles)


def _adverb_fit(story: Story, record: Record, query: Record) -> Fit:
    """What was bought "online" is not all that was bought."""
    places = story.lexicon.nouns.members("elsewhere")
    wanted = query.marks & {*_NARROWING, *places}
    is_in_two_places = wanted & places and record.marks & places - wanted
    asks_present = query.has("now") and not query.has("past", "total")
    is_bygone = asks_present and record.has("past") and story.having(_is_now, record.sense.name)
    is_doubtful = is_in_two_places or is_bygone
    return Fit.YES if wanted <= record.marks and not is_doubtful else Fit.MAYBE


def _is_now(record: Record, verb: str) -> bool:
    return record.sense.name == verb and record.has("now")


def verb_fit(story: Story, record: Record, query: Record) -> tuple[Fit, Record]:
    """Also return the record as the query's verb sees it: Ann's giving is Bo's getting."""
    mine, wanted = record.sense, query.sense
    if ("doer" in record.marks) != ("doer" in query.marks):
        return Fit.NO, record
    if mine.name == wanted.name and (mine.frame == wanted.frame or "doer" in record.marks):
        return Fit.YES, record
    if wanted.name == "get" and "gives" in mine.frame and record.role("to"):
        return Fit.YES, _turned(record, "to", "from")
    if wanted.name in ("give", "sell") and "gains" in mine.frame and record.role("from"):
        matches = mine.name == ("buy" if wanted.name == "sell" else "get")
        return (Fit.YES if matches else Fit.MAYBE), _turned(record, "from", "to")
    if wanted.name == "buy" and "sell" in mine.frame and record.role("to"):
        return Fit.YES, _turned(record, "to", "from")
    return _kinship(story, record, query), record


def _kinship(story: Story, record: Record, query: Record) -> Fit:
    """Say whether one verb falls under another, as picking does under getting."""
    mine, wanted = record.sense, query.sense
    frames, names = {mine.frame.name, wanted.frame.name}, {mine.name, wanted.name}
    is_counted_out = record.source and record.source.per and record.source.per.count
    if (wanted.name, mine.frame.name) == ("use", "put") and is_counted_out:
        events = [r for r in story.about(query.kinds) if "event" in r.frame]
        return Fit.YES if all("put" in r.frame for r in events) else Fit.MAYBE
    if len(frames) > 1 and not any(frames <= family for family in _FAMILIES):
        if wanted.name == "do" and "event" in mine.frame and "doer" not in record.marks:
            return Fit.MAYBE if mine.frame.name in ("travel", "make") else Fit.NO
        return Fit.MAYBE if frames == {"make", "act"} and "make" in names else Fit.NO
    if wanted.general:
        told = any(r.sense.name == wanted.name for r in story.about(query.kinds))
        doubtful_use = wanted.name == "use" and mine.name not in ("eat", "drink", "burn")
        covering = len(frames) == 1 and wanted.name in _COVERING
        only_reading = not told and not doubtful_use and "move" not in frames
        earned = wanted.name in ("get", "collect") and "earn" in frames
        return Fit.YES if covering or only_reading or earned else Fit.MAYBE
    if frames == {"put", "add"}:
        return Fit.YES if names & {"add", "put"} else Fit.MAYBE
    may_earn = frames == {"get", "earn"} and mine.name in ("collect", "get", "save", "raise")
    return Fit.MAYBE if mine.general or may_earn else Fit.NO


def _turned(record: Record, party: str, other: str) -> Record:
    roles = tuple(role for role in record.roles if role.name != party)
    giver = (Circumstance(other, record.subject, other),) if record.subject else ()
    return revised(record, subject=record.role(party), roles=(*roles, *giver))


def _subject_fit(story: Story, record: Record, query: Record) -> Fit:
    if not query.subject:
        return Fit.YES
    if not record.subject:
        return (
            Fit.YES
            if set(story.recorder.entities.participants) <= set(query.subject)
            else Fit.MAYBE
        )
    inside = [party in query.subject for party in record.subject]
    if all(inside):
        return Fit.YES
    vague = any(
        party.plural
        and story.kinds.is_person(party)
        and not party.owner
        and not any(party in r.subject for r in story.records)
        for party in query.subject
    )
    named = any(party.named for party in record.subject)
    return Fit.MAYBE if any(inside) or (vague and named) else Fit.NO


def _role_fit(
    story: Story, record: Record, query: Record, wanted: Circumstance, peers: Sequence[Record]
) -> Fit:
    relate = _time_fit if wanted.name == "time" else _value_fit
    for role in record.roles:
        crossed = role.name != wanted.name and not _are_opposed({role.name, wanted.name})
        if (
            crossed
            and "time" not in (role.name, wanted.name)
            and _value_fit(story, role.value, wanted.value) is Fit.YES
        ):
            return Fit.YES
    own = [role for role in record.roles if role.name == wanted.name]
    fits = [relate(story, role.value, wanted.value) for role in own]
    if wanted.name == "time" and Fit.NO in fits:
        return Fit.MAYBE if wanted.preposition == "by" else Fit.NO  # "by Tuesday" covers Monday
    if Fit.YES in fits:
        return Fit.YES
    if fits and max(fits) is Fit.NO and wanted.name != "place":
        return Fit.NO
    values = (role.value for peer in peers for role in peer.roles)
    told_apart = any(_value_fit(story, value, wanted.value) is Fit.YES for value in values)
    if fits:
        contrasts = told_apart and wanted.name not in ("time", "goods") and len(fits) == 1
        if max(fits) is Fit.NO or (
            contrasts and not story.kinds.within(wanted.value, own[0].value)
        ):
            return Fit.NO if told_apart or wanted.name != "place" else Fit.MAYBE
        return Fit.MAYBE
    if told_apart and "listed" in record.marks and record.roles:
        return Fit.NO
    shared = _is_shared(story, record, query, wanted, peers)
    if shared or (not told_apart and _is_setting(story, wanted, peers)):
        story.builder.assume("same_setting", record.span)
        return Fit.YES
    return Fit.MAYBE


def _are_opposed(roles: set[str]) -> bool:
    """What is bought for Bo, or without him, is not bought from him."""
    is_turned = "from" in roles and not roles.isdisjoint(("to", "for", "with"))
    return is_turned or not roles.isdisjoint(("without", "against"))


def _is_shared(
    story: Story, record: Record, query: Record, wanted: Circumstance, peers: Sequence[Record]
) -> bool:
    """A stated comparison lends its circumstance to the one event that it can be about."""
    if not query.has("compared") or query.has("question"):
        return False
    rivalled = any(
        p.amount is not record.amount
        and p.subject == record.subject
        and story.kinds.meet(p.kinds, record.kinds)
        for p in peers
    )
    agreed = all(peer.role(wanted.name) in ((), wanted.value) for peer in peers)
    return agreed and not rivalled


def _is_setting(story: Story, wanted: Circumstance, peers: Sequence[Record]) -> bool:
    """A time or a place that no event states, but that the story gave as its background."""
    is_party = wanted.name in _PARTIES and not all(peer.has("doer") for peer in peers)
    if is_party or wanted.name == "goods" or any(peer.role(wanted.name) for peer in peers):
        return False
    if wanted.name == "time" and all(c == Concept("day") for c in wanted.value):
        return True
    background = [
        c
        for r in story.records
        if r.has("topic") or "state" in r.frame
        for c in (*r.kinds, *r.subject, *(c for role in r.roles for c in role.value))
    ]
    activities = {r.sense.name for r in story.records if r.has("topic")}
    return all(c in background or c.noun in activities for c in wanted.value)


def _value_fit(story: Story, value: Group, wanted: Group) -> Fit:
    overlap = story.kinds.relate_groups(value, wanted)
    if overlap.within:
        return Fit.YES
    distinct = not set(value) & set(wanted) and all(c.named or c.owner for c in (*value, *wanted))
    return Fit.NO if overlap is APART or distinct else Fit.MAYBE


def _time_fit(story: Story, value: Group, wanted: Group) -> Fit:
    fits = [max(_moment_fit(story, moment, period) for period in wanted) for moment in value]
    return fits[0] if len(set(fits)) == 1 else Fit.MAYBE


def _moment_fit(story: Story, moment: Concept, period: Concept) -> Fit:
    nouns = story.lexicon.nouns
    overlap = story.kinds.relate(moment, period)
    if overlap is SAME or (
        overlap is INSIDE
        and not period.modifiers - moment.modifiers
        and moment.noun == period.noun
        and not moment.modifiers & {"next", "previous", "other", "last"}
    ):
        return Fit.YES
    if period.plural and not period.modifiers and nouns.is_a(moment.noun, period.noun):
        # Monday is one of "both days", but those who "sing on both days" sing twice.
        return Fit.MAYBE if story.asks("doer") and not story.asks("total") else Fit.YES
    if {moment.noun, period.noun} == {"after", "before"}:
        return Fit.NO if moment.of == period.of else Fit.MAYBE
    inner, outer = (
        next((i for i, name in enumerate(_PERIODS) if nouns.is_a(c.noun, name)), None)
        for c in (moment, period)
    )
    if inner is None or outer is None:
        timelike = any(nouns.is_a(c.noun, "time") for c in (moment, period))
        return Fit.NO if overlap is APART and not timelike else Fit.MAYBE
    return _period_fit(story, moment, period, (inner, outer))


def _period_fit(story: Story, moment: Concept, period: Concept, ranks: tuple[int, int]) -> Fit:
    """`ranks` are the positions of the two in `_PERIODS`, which runs from short to long."""
    nouns = story.lexicon.nouns
    shifted = any(nouns.exclude(a, b) for a in moment.modifiers for b in period.modifiers)
    if period.noun == "weekend" and not (period.modifiers or moment.modifiers) and ranks[0] == 1:
        return Fit.YES if nouns.in_class(moment.noun, "weekend") else Fit.MAYBE
    if ranks[0] == ranks[1]:
        relative = any(c.modifiers & {"next", "previous", "other"} for c in (moment, period))
        stepped = relative and moment.modifiers != period.modifiers
        apart = shifted or stepped or nouns.exclude(moment.noun, period.noun)
        return Fit.NO if apart else Fit.MAYBE
    if ranks == (0, 1) and shifted and "last" not in moment.modifiers:
        return Fit.NO
    if ranks == (1, 0) and "last" in moment.modifiers and "this" in period.modifiers:
        return Fit.NO
    general = period.noun in ("day", "week") and period.modifiers <= {"this", "that"}
    if ranks[0] < ranks[1] and general and moment.modifiers <= {"this", "that"}:
        rivals = {
            c
            for r in story.records
            for c in r.role("time")
            if nouns.is_a(c.noun, period.noun) and c != period
        }
        return Fit.MAYBE if rivals and "this" not in moment.modifiers else Fit.YES
    return Fit.MAYBE
