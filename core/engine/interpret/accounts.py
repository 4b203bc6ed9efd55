"""Accounts: how much of a kind is at a site, from the opening amount through each change."""

from dataclasses import dataclass, field

from core.engine.interpret.chronology import is_afterwards
from core.engine.interpret.concepts import Group
from core.engine.interpret.effects import THERE, Change, Site
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised

Cell = tuple[Site, Group]
Entry = tuple[float, Record | Change]  # a count or a change, and when it holds


@dataclass
class Account:
    opening: Quantity
    values: list[tuple[float, Quantity]] = field(default_factory=list)  # after each entry
    observations: list[Record] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    has_gap: bool = False

    def before(self, when: float) -> Quantity:
        return next((value for at, value in reversed(self.values) if at < when), self.opening)

    @property
    def records(self) -> list[Record]:
        return [*self.observations, *(change.record for change in self.changes)]


def starts_from_none(story: Story, account: Account, entries: list[Entry]) -> bool:
    """Say whether an account opens with a gain that nothing suggests was added to anything."""
    first = entries[0][1] if entries else None
    if not story.builder.allows("starts_from_none") or not isinstance(first, Change):
        return False
    record = first.record
    if first.sign > 0 and record.has("into empty"):  # "filled a pail with 2 gallons"
        return True
    if first.sign <= 0 or _implies_earlier_stock(story, record):
        return False
    if story.asks("left") and all("gains" in r.frame for r in story.records if r.amount):
        return False  # "wrote 10 letters; how many are left?" asks about some larger whole
    gained = tuple(kind for change in account.changes if change.sign > 0 for kind in change.kinds)
    if not all(story.kinds.meet(c.kinds, gained) or c.record.source for c in account.changes):
        return False  # the old ones that she throws out were there before the new ones
    spends = any(c.sign < 0 and c.site[0] in c.record.subject for c in account.changes)
    if first.site[0] not in record.subject and not (spends and story.asks("left")):
        return False
    is_known = (
        record.is_stated or record.has("contents", "from a rate", "declared") or record.source
    )
    if not (is_known or _is_recounted(story, account, record)):
        return False
    counted = [when for when, entry in entries if isinstance(entry, Record)]
    unknown = [
        when for when, entry in entries if isinstance(entry, Change) and not entry.record.is_stated
    ]
    return not counted or bool(unknown and unknown[0] < counted[0])


def _is_recounted(story: Story, account: Account, gain: Record) -> bool:
    """Recognise "bought some, ate 3, and has 5 left; how many did she buy?"."""
    others = [change for change in account.changes if change.record is not gain]
    only_spent = bool(others) and all(c.sign < 0 and c.record.is_stated for c in others)
    is_asked = all("gains" in query.frame for query in story.asked)
    return only_spent and is_asked and any(r.has("left") for r in account.observations)


def _implies_earlier_stock(story: Story, gain: Record) -> bool:
    adds = gain.frame.name in ("add", "put", "raise", "scale")
    if adds or gain.has("more", "another", "already", "also", "doer"):
        return True
    return story.asks("start", "earlier") or any(  # "Ann collects stamps"
        "state" in r.frame or (r.sense.name == "collect" and not r.has("past"))
        for r in story.records
        if r.has("topic", "not", "can")
        and r.index < gain.index
        and story.kinds.meet(r.kinds, gain.kinds)
    )


def has_lapsed(previous: Record, record: Record) -> bool:
    """Say whether two counts of one stock are from different times, so that they may differ."""
    if record.has("declared") and not is_afterwards(record):
        return False
    dated = previous.role("time") != record.role("time")
    return (
        dated
        or is_afterwards(record)
        or previous.has("start", "earlier")
        or previous.has("past") != record.has("past")
    )


def account_label(story: Story, record: Record, site: Site) -> str:
    wording = story.wording
    if "attribute" in record.marks:
        return wording.label(revised(record, roles=(), marks=frozenset({"attribute"}), per=None))
    things = wording.kinds(record.kinds, record.unit.partition(" per ")[0])
    if site == THERE:
        return things
    if story.recorder.entities.is_animate(site[0]) or site[0].plural:
        return f"{wording.entity(site[0])}'s {things}".replace(
            "s's ", "s' " if site[0].plural else "s's "
        )
    return f"{things} in {wording.entity(site[-1])}"
