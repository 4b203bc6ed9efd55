"""Decides whether a stated number could be the very fact that a story seems to lack."""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from core.engine.diagnosis.facts import MONEY, Facts, is_named, parties
from core.engine.model.forms import CIRCUMSTANCES, Amount, Lot, Overlap, Sort, Thing
from core.engine.model.grounds import GAIN, LOSS


class Lack(IntEnum):
    """Why the text leaves an amount open. The plainest reasons come first."""

    UNNUMBERED = auto()  # she ate some
    UNPRICED = auto()  # he bought a book
    UNOPENED = auto()  # she lost 3, of how many?
    UNCOUNTED = auto()  # 3 boxes of pens
    COMPARED = auto()  # 5 more than Bo
    UNMENTIONED = auto()  # how many pears, in a story of apples?


class Missing(NamedTuple):
    lack: Lack
    amount: Amount


def suppliers(facts: Facts, gaps: Sequence[Missing]) -> Iterator[tuple[Lot, Missing]]:
    """Yield each told lot that a person might take to supply a gap, with that gap."""
    joined = facts.joined(facts.graph.target)
    for amount in facts.stated():
        subjects = facts.subjects(amount)
        for gap in gaps:
            wanted = facts.subjects(gap.amount)
            for lot in subjects:
                if any(_may_spell_out(facts, lot, other, gap) for other in wanted) or not (
                    facts.numbers[amount] in joined
                    or all(_is_beside(facts, lot, other, gap.lack) for other in wanted)
                ):
                    yield lot, gap


def _is_beside(facts: Facts, lot: Lot, wanted: Lot, lack: Lack) -> bool:
    """Say whether a lot that no equation joins to the answer is plainly of something else."""
    if lot is wanted:  # how many were bought says nothing of their price
        return lack is Lack.UNPRICED or lack is Lack.UNMENTIONED and _has_twin_rate(facts, lot)
    ours, theirs = set(parties(lot)), set(parties(wanted))
    if ours and theirs and ours.isdisjoint(theirs) and all(map(is_named, ours | theirs)):
        return True
    kinds = facts.kind(lot), facts.kind(wanted)
    if lack is Lack.UNPRICED and kinds[0] == Thing(noun=MONEY):
        return lot.id in facts.totals.held
    if lack in (Lack.UNMENTIONED, Lack.COMPARED):
        is_twin = (lot.frame, lot.verb) == (wanted.frame, wanted.verb) or not wanted.verb
        slots = lot.slots.keys() & wanted.slots.keys() & {"what", *CIRCUMSTANCES}
        return (
            is_twin and any(_are_siblings(facts, lot.slots[s], wanted.slots[s]) for s in slots)
        ) or (facts.overlaps.apart(*kinds) and _has_twin_rate(facts, wanted))
    return facts.overlaps.apart(*kinds)


def _are_siblings(facts: Facts, one: Thing, other: Thing) -> bool:
    """Things of one family, as apples and pears are, are never made of or counted by each other."""
    lineage = facts.lexicon.nouns.lineage
    return facts.overlaps.apart(one, other) and bool(lineage(one.noun) & lineage(other.noun))


def _has_twin_rate(facts: Facts, wanted: Lot) -> bool:
    """Say whether the story gives, for other things, just the rate that a lot would need."""
    names = {measure.name for measure in wanted.measures}
    return any(
        (lot.word, lot.slots.get("who")) == (wanted.word, wanted.slots.get("who"))
        and names == {measure.name for measure in lot.measures}
        and facts.overlaps.apart(lot.slots.get("what"), wanted.slots.get("what"))
        and any(relation.name == "rate" for relation in facts.relations[lot.id])
        for lot in facts.lots.values()
    )


def _may_spell_out(facts: Facts, lot: Lot, wanted: Lot, gap: Missing) -> bool:
    """In "She ate some. She ate 3", or "He sold toys and got $2", the number may be the gap's."""
    if lot is wanted or lot.asked or lot.whole or not lot.measure(gap.amount.measure):
        return False
    if gap.lack is Lack.UNPRICED:
        is_bare = facts.kind(lot) == Thing(noun=MONEY) and not any(
            party.sort is Sort.PERSON for party in set(parties(lot)) - set(parties(wanted))
        )
        return is_bare and not _moves(facts, lot).isdisjoint(_moves(facts, wanted))
    if gap.lack is not Lack.UNNUMBERED or lot.further or lot.at < wanted.at:
        return False
    ours, theirs = (facts.totals.told[number] for number in (lot.id, wanted.id))
    return (
        ours.frame == theirs.frame
        and lot.id not in facts.totals.held
        and not wanted.whole
        and facts.totals.fit(ours, theirs) is not Overlap.APART
    )


def _moves(facts: Facts, lot: Lot) -> set[tuple[str, Thing | None]]:
    """Return whose money a lot adds to or takes from."""
    return {
        (view.head, view.slots.get("holder"))
        for view in facts.views[lot.id]
        if view.head in (GAIN, LOSS) and view.slots.get("what") == Thing(noun=MONEY)
    }
