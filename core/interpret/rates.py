"""What a rate is, and when it holds."""

from core.interpret.concepts import Group
from core.interpret.pools import sources
from core.interpret.records import Per, Record
from core.interpret.story import Story
from core.model.errors import missing, unsupported
from core.model.statements import revised


def all_rates(story: Story) -> list[Record]:
    rates = story.where(lambda r: r.per is not None and r.amount is not None and not r.has("not"))
    for record in story.where(lambda r: r.has("not") and not r.is_stated and bool(rates)):
        raise unsupported("a denial that may limit a rate", record.span)
    for rate in rates:
        limited = (
            any(time.plural for time in rate.role("time"))
            or (rate.has("later") and "cost" in rate.frame)
            or rate.has("left")
        )
        if limited:
            raise unsupported("a rate that holds only at some times", rate.span)
    return rates


def per_of(rate: Record) -> Per:
    assert rate.per
    return rate.per


def add_generic_rates(story: Story) -> None:
    """Make "60 calories in a candy bar" a rate once the story counts several candy bars."""
    asked_mentions = (m for query in story.asked for m in query.mentions)
    told = (*story.records, *story.mentions, *story.asked, *asked_mentions)
    plurals = [r for r in told if r.kinds and r.kinds[0].plural]
    for record in story.where(
        lambda r: r.is_stated and r.per is None and "state" in r.frame and r.has("of any")
    ):
        holder = tuple(
            revised(c, modifiers=frozenset(w for w in c.modifiers if w[0] != "#"))
            for c in record.subject or record.role("place")
        )
        if any(r is not record and story.kinds.within(holder, _bare(r.kinds)) for r in plurals):
            story.kinds.separate(holder, record.kinds)
            per = Per(holder, story.lexicon.units.plural(holder[0].noun), "subject")
            story.replace(record, revised(record, per=per, subject=(), roles=()))


def _bare(kinds: Group) -> Group:
    return tuple(revised(kind, of=None, modifiers=frozenset()) for kind in kinds)


def is_personal(story: Story, rate: Record) -> bool:
    """What each son has, or each cat catches, is theirs and not their keeper's."""
    per = per_of(rate)
    return per.slot == "subject" and (
        any(map(story.recorder.entities.is_animate, per.kinds)) or "travel" in rate.frame
    )


def check_activity(story: Story, rate: Record) -> None:
    """A rate per hour holds only while its own subject is doing its own verb."""
    kinds = per_of(rate).kinds
    if kinds[0].measure != "time" or "cost" in rate.frame:
        return
    for record in sources(story, kinds):
        someone_else = record.subject and rate.subject and record.subject != rate.subject
        if someone_else or not _is_same_activity(rate, record):
            raise missing(f"the rate that holds for the {story.wording.label(record)}", record.span)


def _is_same_activity(rate: Record, record: Record) -> bool:
    both_travel = record.frame == rate.frame and "travel" in rate.frame
    return (
        rate.has("alongside")
        or record.sense.name in (rate.sense.name, "work", "do", "spend", "need", "mention")
        or (both_travel and (record.sense.general or rate.sense.general))
    )


def is_containment(rate: Record) -> bool:
    """Tell what is inside ("each box holds 6", "put 6 in each") from what happens ("6 a day")."""
    per = per_of(rate)
    inside = "state" in rate.frame or ("put" in rate.frame and per.slot in ("in", "on", "into"))
    return (
        inside
        and per.count is None
        and not rate.has("attribute")
        and not per.members
        and not per.kinds[0].measure
    )
