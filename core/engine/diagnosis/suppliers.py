"""Decides whether a stated number could be the very fact that a story seems to lack."""

from collections.abc import Iterator, Sequence

from core.engine.diagnosis.facts import CASH, MONEY, FactIndex, is_named, parties
from core.engine.diagnosis.omissions import MissingAmount, Omission
from core.engine.model.forms import CIRCUMSTANCES, Lot, Overlap, Sort, Thing
from core.engine.model.grounds import GAIN, LOSS


def suppliers(
    facts: FactIndex, gaps: Sequence[MissingAmount]
) -> Iterator[tuple[Lot, MissingAmount]]:
    """Yield each told lot that a person might take to supply a gap, with that gap."""
    joined = facts.joined(facts.graph.target)
    for amount in facts.stated:
        subjects = facts.subjects(amount)
        for gap in gaps:
            wanted = facts.subjects(gap.amount)
            for lot in subjects:
                if any(_may_spell_out(facts, lot, other, gap) for other in wanted) or not (
                    facts.numbers[amount] in joined
                    or all(_is_beside(facts, lot, other, gap.omission) for other in wanted)
                ):
                    yield lot, gap


def _is_beside(facts: FactIndex, lot: Lot, wanted: Lot, omission: Omission) -> bool:
    """Say whether a lot that no equation joins to the answer is plainly of something else.

    The less the text says of a gap, the likelier it is that another number was meant to fill it.
    """
    if lot is wanted:  # how many were bought says nothing of their price
        return omission in (Omission.UNPRICED, Omission.UNTIMED, Omission.UNRATED)
    if lot.id == wanted.of:  # nor does a whole say how many "some" of it are
        return wanted.id in facts.reading.vague or omission is Omission.UNCOUNTED
    if _is_anothers(lot, wanted, omission):
        return True
    kinds, held = (facts.kind(lot), facts.kind(wanted)), facts.totals.held
    is_apart = facts.overlaps.apart(*kinds) and not _are_namesakes(*kinds)
    if omission is Omission.UNPRICED:
        if kinds[0] == CASH:
            return lot.id in held
        return is_apart or not lot.measure(MONEY)
    if omission in (Omission.VAGUE, Omission.UNOPENED):
        is_added_later = wanted.id in held and lot.further and lot.at > wanted.at
        are_sums = lot.slots.get("what") == wanted.slots.get("what") == CASH
        return (is_apart and not are_sums) or (is_added_later and _only_gains(facts, lot))
    is_twin = (lot.frame, lot.verb) == (wanted.frame, wanted.verb) or not wanted.verb
    slots = lot.slots.keys() & wanted.slots.keys() & {"what", *CIRCUMSTANCES}
    if is_twin and any(_are_siblings(facts, lot.slots[s], wanted.slots[s]) for s in slots):
        return True
    return is_apart and omission is Omission.UNRATED


def _is_anothers(lot: Lot, wanted: Lot, omission: Omission) -> bool:
    """Say whether two lots are of different people. Only names keep a stranger surely apart."""
    ours, theirs = set(parties(lot)), set(parties(wanted))
    is_told = omission in (Omission.VAGUE, Omission.UNNUMBERED) and len(ours) == len(theirs) == 1
    return (
        bool(ours and theirs)
        and ours.isdisjoint(theirs)
        and all(is_named(p) or (is_told and p.sort is Sort.PERSON) for p in ours | theirs)
    )


def _are_namesakes(one: Thing | None, other: Thing | None) -> bool:
    """Say whether one thing's name has the other's noun in it, as "costume rent" has."""
    if one is None or other is None or one.noun == other.noun:
        return False
    words = [{*thing.noun.split(), *thing.modifiers} for thing in (one, other)]
    return one.noun in words[1] or other.noun in words[0]


def _only_gains(facts: FactIndex, lot: Lot) -> bool:
    return {view.head for view in facts.views[lot.id]} & {GAIN, LOSS} == {GAIN}


def _are_siblings(facts: FactIndex, one: Thing, other: Thing) -> bool:
    """Say whether things are different members of one family, as apples and pears are."""
    lineage = facts.lexicon.nouns.lineage
    return facts.overlaps.apart(one, other) and bool(lineage(one.noun) & lineage(other.noun))


def _may_spell_out(facts: FactIndex, lot: Lot, wanted: Lot, gap: MissingAmount) -> bool:
    """Say whether a lot may give a gap's number, as in "She ate some. She ate 3"."""
    if lot is wanted or lot.asked or lot.whole or not lot.measure(gap.amount.measure):
        return False
    if gap.omission is Omission.UNPRICED:
        if facts.kind(lot) != CASH:  # the price of other goods that may be the same
            return not facts.overlaps.apart(facts.kind(lot), facts.kind(wanted))
        is_bare = not any(
            party.sort is Sort.PERSON for party in set(parties(lot)) - set(parties(wanted))
        )
        return is_bare and not _moves(facts, lot).isdisjoint(_moves(facts, wanted))
    if gap.omission > Omission.UNNUMBERED or lot.further or lot.at < wanted.at:
        return False
    ours, theirs = (facts.totals.told[number] for number in (lot.id, wanted.id))
    return (
        ours.frame == theirs.frame
        and lot.id not in facts.totals.held
        and not wanted.whole
        and facts.totals.fit(ours, theirs) is not Overlap.APART
    )


def _moves(facts: FactIndex, lot: Lot) -> set[tuple[str, Thing | None]]:
    """Return whose money a lot adds to or takes from."""
    return {
        (view.head, view.slots.get("holder"))
        for view in facts.views[lot.id]
        if view.head in (GAIN, LOSS) and view.slots.get("what") == CASH
    }
