"""What is said of several people or things together is the sum of what is true of each."""

from collections.abc import Sequence
from itertools import combinations

from core.common.errors import ambiguous
from core.engine.model.forms import Mode, Sort, Thing
from core.engine.model.grounds import IDLE_FACTS
from core.engine.reading.story import Draft, Story
from core.engine.wording import named

_LISTED = ("what", "to", "from", "when", "for", "where")


def split_groups(story: Story) -> None:
    """Split each lot of several people whom the story also tells of apart, and each asked list."""
    lots = story.drafts
    singles = {lot.slots.get(slot) for lot in lots for slot in ("who", "to", "from")}
    groups = {lot.who for lot in lots if lot.who and lot.who.members}
    for lot in lots:
        if lot.marked("individual") or lot.mode is Mode.SUPPOSED:
            continue
        if not (lot.who and lot.who.members):
            _split_list(story, lot)
            continue
        if lot.is_numbered and not lot.marked("total"):
            story.assume("together", lot.span)
        is_told_apart = len(groups) > 1 or not singles.isdisjoint(lot.who.members)
        if is_told_apart and (lot.has_amount or lot.asked):
            split(story, lot, "who", _concerned(story, lot, lot.who.members))


def _split_list(story: Story, lot: Draft) -> None:
    slot = next((slot for slot in _LISTED if lot.slots.get(slot, Thing()).members), None)
    if lot.asked and lot.frame and slot:
        members = lot.slots[slot].members
        if slot != "what" or all(story.overlaps.apart(*pair) for pair in combinations(members, 2)):
            split(story, lot, slot, members)


def _concerned(story: Story, lot: Draft, members: Sequence[Thing]) -> Sequence[Thing]:
    """In a grammar that lets facts idle, the "they" of a question are those who have some."""
    if not (lot.asked and story.allows(IDLE_FACTS)):
        return members
    near = [told for told in story.told if not story.overlaps.apart(told.what, lot.what)]
    named_there = {value for told in near for value in told.slots.values()}
    return [member for member in members if member in named_there] or members


def split(story: Story, lot: Draft, slot: str, values: Sequence[Thing]) -> None:
    """Make a lot the sum of one lot for each value of a slot. The values must be apart."""
    for first in (value for value in values if value.sort is not Sort.PERSON):
        story.budget.spend(len(values))
        for other in values:
            if other is not first and not story.overlaps.apart(first, other):
                message = f"{named(first)} and {named(other)} may have things in common"
                raise ambiguous(message, lot.span)
    story.assume("mentioned_total", lot.span)
    parts = []
    for value in values:
        part = lot.copy(whole=lot.whole or not lot.further, further=lot.further)
        part.slots[slot], part.marks = value, lot.marks | {"implied"}
        story.add(part, story.moment(*lot.at[:2])).sentence = lot.sentence
        parts.append(part)
    for name in list(lot.measures):
        summed = [part.amount(name) for part in parts]
        story.relate("equal", lot.span, left=lot.amount(name), right=summed)
    lot.mode, lot.whole = Mode.SUPPOSED, False
    lot.frame, lot.verb, lot.traits = "", "", frozenset()
