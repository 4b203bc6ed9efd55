"""Splits a lot of several people, kinds or times into one lot for each."""

from collections.abc import Sequence
from itertools import combinations

from core.common.errors import ambiguous
from core.engine.model.forms import Mode, Overlap, Sort, Thing
from core.engine.model.grounds import IDLE_FACTS
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import without
from core.engine.reading.reference.contrasts import oppose
from core.engine.reading.reference.naming import with_modifiers
from core.engine.reading.story import Story
from core.engine.wording import named

_LISTED = ("what", "to", "from", "when", "for", "where")  # those in which a question may list


def split_groups(story: Story) -> None:
    """Split each lot of several people whom the story also tells of apart, and each asked list."""
    lots = story.drafts
    singles = {lot.slots.get(slot) for lot in lots for slot in ("who", "to", "from")}
    groups = {lot.who for lot in lots if lot.who and lot.who.members}
    for lot in lots:
        if lot.marked(Mark.INDIVIDUAL) or lot.mode is Mode.SUPPOSED:
            continue
        if not (lot.who and lot.who.members):
            _split_list(story, lot)
            continue
        if lot.is_numbered and not lot.marked(Mark.TOTAL):
            story.assume("together", lot.span)
        is_told_apart = len(groups) > 1 or not singles.isdisjoint(lot.who.members)
        if is_told_apart and (lot.has_amount or lot.asked):
            split(story, lot, "who", _concerned(story, lot, lot.who.members))


def _split_list(story: Story, lot: Draft) -> None:
    """Split "figs and pears" into one lot for each, if they or some of them are asked about."""
    slot = next((slot for slot in _LISTED if lot.slots.get(slot, Thing()).members), None)
    if lot.frame and slot and (lot.asked or _is_asked_in_part(story, lot, slot)):
        members = lot.slots[slot].members
        pairs = list(combinations(members, 2))
        for pair in pairs if not lot.asked else ():  # the story itself sets them side by side
            oppose(story, *pair)
        if slot not in ("what", "for") or all(story.overlaps.apart(*pair) for pair in pairs):
            split(story, lot, slot, members)


def split_vague_losses(story: Story) -> None:
    """Split "sold some flowers" into the lilies and the roses that were counted before it."""
    for lot in [t for t in story.told if t.is_change and t.marked(Mark.SOME)]:
        if lot.does("loses", "departs") and not (lot.is_numbered or lot.of or lot.is_more):
            counts = (t for t in story.near(lot.what) if t.is_count and t.id < lot.id)
            sorts = list(dict.fromkeys(filter(None, (count.what for count in counts))))
            are_sorts = all(story.overlaps(sort, lot.what) is Overlap.INSIDE for sort in sorts)
            are_apart = all(story.overlaps.apart(*pair) for pair in combinations(sorts, 2))
            if sorts[1:] and are_sorts and are_apart and not lot.marked(Mark.IMPLIED):
                split(story, lot, "what", sorts)


def _is_asked_in_part(story: Story, lot: Draft, slot: str) -> bool:
    """Say whether a question names one of the sorts, or times, that a number is the total of."""
    members = lot.slots[slot].members
    asked = [(other, other.slots.get(slot)) for other in story.drafts if other.asked]
    is_left = lot.is_change and any(t.is_count and value == lot.slots[slot] for t, value in asked)
    return lot.is_numbered_in(lot.main) and (is_left or any(v in members for _, v in asked))


def _concerned(story: Story, lot: Draft, members: Sequence[Thing]) -> Sequence[Thing]:
    """Return those whom a question's "they" means: not those who have only another sort."""
    if not lot.asked:
        return members
    near = [told for told in story.told if not story.overlaps.apart(told.what, lot.what)]
    named_there = {value for told in near for value in told.slots.values()}
    if not story.allows(IDLE_FACTS):
        others = {t.who for t in story.told if t.noun == lot.noun and t.is_count and t.is_numbered}
        named_there |= set(members) - others
    return [member for member in members if member in named_there] or members


def split(story: Story, lot: Draft, slot: str, values: Sequence[Thing]) -> None:
    """Make a lot the sum of one lot for each value of a slot. The values must be apart."""
    for first in (value for value in values if value.sort is not Sort.PERSON):
        story.budget.spend(len(values))
        for other in values:
            if other is not first and not story.overlaps.apart(first, other):
                message = f"{named(first)} and {named(other)} may have things in common"
                raise ambiguous(message, lot.span)
    if slot == "what" and lot.is_change and lot.is_numbered and lot.marked(Mark.OMITTED):
        for later in (t for t in story.told if t.id > lot.id and t.is_numbered):
            if later.frame == lot.frame:
                raise ambiguous("these may be some of the last ones, or others", later.span)
    story.assume("mentioned_total", lot.span)
    parts = []
    for value in values:
        part = lot.copy(whole=lot.whole or not lot.further, further=lot.further)
        part.slots[slot], part.marks = value, lot.marks | {Mark.IMPLIED}
        story.add(part, story.moment(*lot.at[:2])).sentence = lot.sentence
        parts.append(part)
    for name in list(lot.measures):
        summed = [part.amount(name) for part in parts]
        story.equate(lot.amount(name), summed, lot.span)
    lot.set_aside()


def as_sorts(story: Story) -> None:
    """Make the stamps from Peru a sort of stamp, if the question counts them."""
    counts = [lot for lot in story.drafts if lot.is_count and lot.what and "from" in lot.slots]
    if {lot.asked for lot in counts} != {True, False}:
        return
    origins = {lot.slots["from"]: named(lot.slots["from"]) for lot in counts}
    for first, second in combinations(origins, 2):
        if story.overlaps.apart(first, second):
            story.contrast(origins[first], origins[second])
    for lot in counts:
        story.cite(origin := lot.slots.pop("from"), by=lot)
        lot.slots["what"] = with_modifiers(lot.slots["what"], [origins[origin]])
    story.overlaps.forget()


def as_new(story: Story) -> None:
    """Let a question's "new" or "extra" things be those that were gained as "more"."""
    for lot in story.asked:
        words = story.lexicon.nouns.members("added")
        if not (lot.does("gains", "arrives") and lot.what) or words.isdisjoint(lot.what.modifiers):
            continue
        plain = lot.what._replace(modifiers=without(lot.what.modifiers, *words))
        near = story.near(lot.what)
        gains = [t for t in near if t.does("gains", "arrives")]
        are_plain = all(t.what == plain and t.mode is Mode.ACTUAL for t in near)
        if gains and are_plain and all(t.is_more for t in gains[1:] or gains):
            story.cite(lot.what, by=lot)
            lot.slots |= {"what": plain} | ({} if gains[0].is_more else {Mark.LATER: Thing()})
