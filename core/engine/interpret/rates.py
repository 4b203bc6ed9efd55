"""What a rate is, and when it holds."""

from core.engine.interpret.pools import sources
from core.engine.interpret.records import Per, Record
from core.engine.interpret.story import Story, View
from core.model.errors import missing, unsupported


def all_rates(story: Story) -> View:
    rates = story.having(_is_rate)
    for record in story.having(_is_denial) if rates else ():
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


def _is_rate(record: Record) -> bool:
    return record.per is not None and record.amount is not None and not record.has("not")


def _is_denial(record: Record) -> bool:
    return record.has("not") and not record.is_stated


def per_of(rate: Record) -> Per:
    assert rate.per
    return rate.per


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
        times = rate.role("time"), record.role("time")
        some_other_time = bool(times[0]) and times[0] != times[1]
        places = rate.role("place"), record.role("place")
        some_other_place = all(places) and places[0] != places[1]
        if (
            someone_else
            or some_other_time
            or some_other_place
            or not is_same_activity(rate, record)
        ):
            raise missing(f"the rate that holds for the {story.wording.label(record)}", record.span)


def is_same_activity(rate: Record, record: Record) -> bool:
    both_travel = record.frame == rate.frame and "travel" in rate.frame
    return (
        rate.has("alongside")
        or record.sense.name in (rate.sense.name, "do", "spend", "need", "mention")
        or (record.sense.name == "work" and "travel" not in rate.frame)
        or (both_travel and (record.sense.general or rate.sense.general))
    )


def is_time_taken(story: Story, mention: Record) -> bool:
    """The "in 4 weeks" of "made 58 in 4 weeks" multiplies nothing, if nothing else is of time."""
    kinds = [
        k
        for r in story.told
        if not (r in story.mentions and r.has("in"))
        for k in (*r.kinds, *(r.per.kinds if r.per else ()))
    ]
    times = ("time", "calendar")
    is_dated = any(query.role("time") or query.has("same rate") for query in story.asked)
    is_alone = not is_dated and not any(kind.measure in times for kind in kinds)
    return mention.has("in") and mention.kinds[0].measure in times and is_alone


def is_containment(rate: Record) -> bool:
    """Tell what is inside ("each box holds 6", "put 6 in each") from what happens ("6 a day")."""
    per = per_of(rate)
    inside = "state" in rate.frame or ("put" in rate.frame and per.slot in ("in", "on", "into"))
    return (
        inside
        and per.count is None
        and not (per.size and per.slot == "per")  # "2 boys for every 3 girls"
        and not rate.has("attribute")
        and not per.members
        and not per.kinds[0].measure
    )
