"""Things that a story counts one after another, in the same way, are different things."""

from collections import defaultdict
from itertools import combinations

from core.engine.model.forms import COUNT, Mode, Sort, Thing
from core.engine.reading.story import SEPARATE_HOLDERS, Draft, Story

_SLOTS = ("what", "where", "for", "doing", "when", "from", "to")


def set_side_by_side(story: Story) -> None:
    """Note the contrasts between the values that fill one slot of like lots."""
    rows: dict[object, dict[Thing, Draft]] = defaultdict(dict)
    for lot in story.told:
        if lot.does("attribute") or not (lot.has_amount or lot.mode is Mode.SUPPOSED):
            continue
        for slot in _SLOTS:
            if slot in lot.slots and not (slot == "what" and lot.is_more):
                row = rows[slot, lot.is_count or lot.frame, lot.marked("part")]
                _add_to_row(story, row, lot, slot)
    for lot in story.told:
        if lot.what and len(lot.what.modifiers) > 1:  # some things are both
            story.contrasts.difference_update(combinations(lot.what.modifiers, 2))
    story.overlaps.forget()
    clauses: dict[tuple[int, str], list[Draft]] = defaultdict(list)
    for lot in story.told:
        siblings = clauses[lot.sentence, lot.frame]
        if lot.marked("listed") and not lot.is_more:
            lot.further &= not any(_may_take_in(story, other, lot) for other in siblings)
        siblings.append(lot)


def _add_to_row(story: Story, row: dict[Thing, Draft], lot: Draft, slot: str) -> None:
    value = lot.slots[slot]
    if value not in row or row[value].sentence != lot.sentence:
        story.budget.spend(len(row))
        for other, told in row.items():
            if slot != "where" or not _may_lie_in(story, lot, told):
                is_near, always = told.sentence == lot.sentence, _are_purchases(story, lot, told)
                story.set_side_by_side(other, value, in_one_sentence=is_near, always=always)
    if value.sort is not Sort.PERSON:
        row[value] = lot


def _may_lie_in(story: Story, lot: Draft, earlier: Draft) -> bool:
    """Say whether a count may be of a spot within the place of an earlier one."""
    outer, inner = (story.lexicon.nouns.is_site(t.slots["where"].noun) for t in (earlier, lot))
    is_recount = lot.is_count and earlier.sentence != lot.sentence and not lot.marked("more")
    return is_recount and outer and not inner and not story.allows(SEPARATE_HOLDERS)


def _are_purchases(story: Story, first: Draft, second: Draft) -> bool:
    """Say whether both buy so many: "a gift" is one purchase, and no heading for the others."""
    nouns = story.lexicon.nouns
    for lot in (first, second):
        count = lot.measures.get(COUNT) if lot.does("buy") else None
        is_wide = lot.noun in nouns.general or lot.noun in nouns.members("vague")
        if not (count and count.value) or count.value > 1 and is_wide:
            return False
    return first.noun != second.noun


def _may_take_in(story: Story, first: Draft, second: Draft) -> bool:
    """Say whether two members of a list differ only in kinds that may overlap: fruit and figs."""
    is_alike = first.slots | {"what": Thing()} == second.slots | {"what": Thing()}
    is_other = first.what != second.what and None not in (first.what, second.what)
    return is_alike and is_other and not story.overlaps.apart(first.what, second.what)
