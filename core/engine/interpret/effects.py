"""The terms in which stocks are described: observations, sites and changes."""

from dataclasses import dataclass

from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.records import Record

# A holder, a place, or a holder and then a place of theirs. A longer site lies inside its prefix.
Site = tuple[Concept, ...]

THERE: Site = (Concept("there", named=True),)
UNKNOWN_EFFECT = 0


@dataclass(frozen=True)
class Change:
    record: Record
    site: Site
    sign: int  # 1, -1 or UNKNOWN_EFFECT
    kinds: Group
    internal: bool = False  # the holder moved their own things, and may still have them
    convention: str = ""
    joint: bool = False  # one member's unknown share of what a group did


def is_observation(record: Record) -> bool:
    return (
        "state" in record.frame
        and record.amount is not None
        and record.per is None
        and not record.has("topic", "not", "can", "must", "planned", "entity")
    )


def contains(outer: Site, inner: Site) -> bool:
    return inner[: len(outer)] == outer


def overlap(site: Site, other: Site) -> bool:
    return contains(site, other) or contains(other, site)
