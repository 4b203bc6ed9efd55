"""The moment in an account that a question asks about."""

from collections.abc import Callable

from core.engine.interpret.accounts import Account
from core.engine.interpret.chronology import END, START, is_afterwards
from core.engine.interpret.records import Circumstance, Record
from core.engine.interpret.sites import Sites
from core.engine.interpret.story import Story, View
from core.engine.model.statements import revised
from core.model.errors import Code, RefusalError, ambiguous

TIME_ROLES = ("time", "before event", "after event")
When = Callable[[Record], float]


def supposed(sites: Sites) -> View:
    """Return what a story supposes, if it gives the outcome: "if she gets 9, she will have 31"."""
    ahead = sites.story.having(_is_supposed)
    return ahead if any(record in sites.placed for record in ahead) else ()


def _is_supposed(record: Record) -> bool:
    return record.amount is not None and record.has("hypothetical", "future", "would")


def asked_moment(sites: Sites, query: Record, account: Account, when: When) -> float:
    if query.role(*TIME_ROLES):
        return _dated(sites.story, query, account, when)
    if query.has("start"):
        return START - 2
    if query.has("earlier"):
        if len(account.changes) > 1 and not all(c.record.has("listed") for c in account.changes):
            raise ambiguous("it is not clear which change is meant by 'before'", query.span)
        return START - 2
    if not query.has("question"):
        if _looks_back(query, account):
            raise ambiguous("this may be the amount before the change, or after it", query.span)
        return query.index + 0.25
    if (ahead := supposed(sites)) and not query.has("future", "would"):
        return ahead[0].index - 0.25
    if account.has_gap and query.has("total"):
        raise ambiguous(
            "the amounts at different times may be one stock, or may add up", query.span
        )
    spent = any(r.has("left") for r in account.observations) and not query.has("left", "now")
    if spent and query.has("past") and query.has("total"):
        raise ambiguous("this may ask for the amount at first, or at the end", query.span)
    settled = query.has("now", "left", "still", "later", "total", "future", "would")
    counted_last = (
        len(account.values) > 1
        and account.observations
        and account.values[-1][1] is account.observations[-1].value
    )
    is_told_as_present = account.changes and not any(r.has("past") for r in account.records)
    if query.has("past") and not settled and (counted_last or is_told_as_present):
        raise ambiguous("this may ask for the amount at first, or at the end", query.span)
    return END


def _looks_back(query: Record, account: Account) -> bool:
    """Recognise "as many as Al had", in a story of what he has and loses."""
    if not (query.has("past") and query.has("compared")) or is_afterwards(query):
        return False
    return any(c.record.index < query.index and not c.record.has("past") for c in account.changes)


def _dated(story: Story, query: Record, account: Account, when: When) -> float:
    role = next(r for r in query.roles if r.name in TIME_ROLES)
    if _is_the_end(story, role, account):
        return END
    found, side = _anchors(story, role, account)
    if len(role.value) > 1 or not found:
        raise RefusalError(
            Code.UNDERDETERMINED, "the text does not tie this time to the story", query.span
        )
    moments = [when(record) for record in found]
    if role.name == "after event" and any(
        when(r) > max(moments) and not is_afterwards(r) for r in account.observations
    ):
        raise ambiguous("the amount may have been counted before this, or after", query.span)
    return min(moments) if side == "before" else max(moments) + 0.25


def _is_the_end(story: Story, role: Circumstance, account: Account) -> bool:
    """Say whether "today" or "at the end of the day" comes after all that is told."""
    time, records = role.value[0], account.records
    today = role.name == "time" and time.noun == "day" and time.modifiers == {"this"}
    if time.noun != "end" and (not today or any(r.has("future") for r in records)):
        return False
    return not any(
        time.of and story.lexicon.nouns.exclude(c.noun, time.of.noun)
        for r in records
        for c in r.role("time")
    )


def _anchors(story: Story, role: Circumstance, account: Account) -> tuple[list[Record], str]:
    """Return the records that a time refers to, and the side of them on which it falls."""
    time = role.value[0]
    if role.name != "time":
        side = role.name.split()[0]
        found = [
            r
            for r in account.records
            if r.sense.name == time.noun
            or (side == "before" and any(c.noun == time.noun for c in r.role("purpose")))
        ]
        return found or story.where(lambda r: time.noun in (r.sense.name, r.verb)), side
    counted_then = [r for r in account.observations if time in r.role("time")]
    if time.noun not in ("before", "after") or not time.of:
        return counted_then, time.noun
    found = [
        r
        for r in account.records
        if any(revised(c, owner=None) == time.of for other in r.roles for c in other.value)
    ]
    return (found, time.noun) if found else (counted_then, "after")
