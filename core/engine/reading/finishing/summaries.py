"""Tells a lot that sums others up from one that is besides them."""

from collections import defaultdict
from itertools import pairwise

from core.engine.model.forms import (
    CIRCUMSTANCES,
    MONEY,
    Mode,
    Overlap,
    Thing,
)
from core.engine.reading.draft import Draft, predicate
from core.engine.reading.marks import BESIDES, Mark
from core.engine.reading.story import Story


def as_summaries(story: Story) -> None:
    """Let "she was selling pies at the fair" sum up what follows, with the fair as its setting."""
    counted: set[str] = set()
    last_more = {lot.frame: lot.id for lot in story.told if lot.is_more}
    parents = {lot.of for lot in story.told}
    for position, lot in enumerate(story.told):
        if lot.is_numbered:
            counted.add(lot.frame)
        if lot.is_count or lot.marked(Mark.IMPLIED):
            continue
        if lot.frame in counted and not lot.marked(Mark.TOTAL):
            lot.whole = False  # it is told after the amounts, and so goes on from them
        if lot.is_numbered or lot.mode is not Mode.ACTUAL:
            continue
        is_heading = not counted and _is_heading(story, lot)
        if is_heading or _is_spelled_out(story, lot, story.told[position + 1 : position + 3]):
            lot.whole, lot.further = True, False
        if lot.whole:
            is_opening = not counted and last_more.get(lot.frame, lot.id) <= lot.id
            _sum_up(story, lot, is_scene=is_opening and lot not in parents)


def _sum_up(story: Story, lot: Draft, *, is_scene: bool) -> None:
    """Make a lot a summary, and its circumstances the setting of the story."""
    lot.marks |= {Mark.SUMMARY}
    if is_scene and len(lot.measures) < 2 and lot.frame != "unknown":
        story.reframe(lot, "see", "set the scene").whole = False
    for slot in CIRCUMSTANCES:
        if slot in lot.slots and not story.lexicon.fits(lot.slots[slot].noun, "time"):
            story.add_setting(lot.slots.pop(slot), lot)


def _is_heading(story: Story, lot: Draft) -> bool:
    """Say whether the first event with an amount is that of "she picked plums", told in full."""
    told = [t for t in story.told if t.has_amount and t.of is None]
    events = [t for t in told if t.does("event")]
    if lot.who and lot.who.members and lot.does("gains") and not events:
        is_earlier = any(t.marked(Mark.EARLIER, Mark.ALREADY, Mark.START) for t in told)
        events = [] if is_earlier else told  # "Al and Bo picked plums. Al had 4."
    is_one = any(measure.value for measure in lot.measures.values())
    if not (events and lot.what) or lot.has_amount or is_one:
        return False
    first = events[0]
    is_alike = (
        predicate(first) == predicate(lot) or lot.does("gains") and first.does("gains", "state")
    )
    is_retold = first.sentence > lot.sentence and not first.marked(Mark.AGAIN, *BESIDES)
    is_there = all(
        slot not in first.slots or story.overlaps.within(first.slots[slot], lot.slots.get(slot))
        for slot in ("who", "when", "from")
    ) and (len(events) > 1 or first.slots.get("where") in (None, lot.slots.get("where")))
    is_paid = lot.does("trade") and not first.does("trade")
    return (
        is_alike
        and is_retold
        and is_there
        and not is_paid
        and (story.overlaps.within(first.what, lot.what) or _covers_all(story, lot, events))
    )


def _covers_all(story: Story, lot: Draft, events: list[Draft]) -> bool:
    """Say whether "they bought presents" is spelled out by what each of them then buys."""
    is_vague = lot.noun in story.lexicon.nouns.members("bought_for")
    return is_vague and lot.who is not None and {*lot.who.members} == {t.who for t in events}


def _is_spelled_out(story: Story, lot: Draft, pair: list[Draft]) -> bool:
    """Say whether the next two lots tell of which sorts "she bought some toys" were."""

    def is_sort(other: Draft) -> bool:
        goods = other.slots.get("for", other.what) if other.frame == "pay" else other.what
        is_apart = other.sentence > lot.sentence and not other.marked(
            Mark.LATER, Mark.ALSO, Mark.MORE
        )
        is_hers = other.who == lot.who
        return is_hers and is_apart and story.overlaps(goods, lot.what) is Overlap.INSIDE

    is_alike = len(pair) == 2 and pair[0].frame == lot.frame
    return is_alike and lot.marked(Mark.SOME) and all(map(is_sort, pair))


def as_firsts(story: Story) -> None:
    """Let the figs of "baked 9 pies, and then picked 4 figs" be the first figs, and no further."""
    apart, earlier = story.overlaps.apart, set[tuple[Thing | None, Thing | None]]()
    for last, lot in pairwise([None, *story.told]):
        assert lot
        is_next = lot.further and lot.marked(Mark.LISTED, Mark.JOINED, Mark.LATER, Mark.ALSO)
        is_new = not (lot.is_more or lot.marked(Mark.AGAIN))
        if is_next and is_new and (lot.is_change or not lot.marked(Mark.LATER, Mark.ALSO)):
            story.budget.spend(len(earlier))
            is_shared = lot.does("loses") and any(t.is_count for t in story.told)  # one stock
            who = None if lot.marked(Mark.LATER, Mark.ALSO) or is_shared else lot.who
            lot.further = not all(
                apart(kind, lot.what) or apart(doer, who) for kind, doer in earlier
            )
        is_standard = last and last.span == lot.span and lot.whole and last.whole
        if is_standard and not lot.is_count:
            continue  # "more than Bo picked" only looks ahead to what he picked
        if lot.has_amount or lot.is_count or lot.is_change:
            earlier.add((lot.what, None if lot.does("gives") else lot.who))


def as_additions(story: Story) -> None:
    """Let "she has 3 more" and "she also has 7" add to what she was said to have."""
    held = defaultdict[tuple[Thing | None, Thing | None], set[Thing | None]](set)
    asks_money = any(lot.asked and lot.what == MONEY for lot in story.drafts)
    for lot in sorted(story.told, key=lambda lot: lot.at):
        if not lot.is_count or lot.whole or lot.does("attribute"):
            continue
        is_individual = lot.marked(Mark.INDIVIDUAL)
        kinds = held[None if is_individual else lot.who, lot.slots.get("where")]
        sums = {MONEY, lot.what} if lot.main == "money" and lot.marked(Mark.LISTED) else set()
        if asks_money and kinds and len(sums | kinds) > 1 and MONEY in {lot.what, *kinds} & sums:
            lot.marks |= {Mark.ANOTHER}  # the dimes of "2 dollars and 3 dimes" are more money
        may_add = (lot.is_more or lot.marked(Mark.ALSO)) and (
            lot.of is None or lot.marked(Mark.CONTENTS)
        )
        if not may_add or all(story.overlaps.apart(kind, lot.what) for kind in kinds):
            kinds.add(lot.what)
        elif lot.is_more or is_individual or lot.what in (*kinds, Thing()):
            story.reframe(lot, "add", "have").further = True
            if "where" in lot.slots and (lot.who is None or is_individual):
                lot.slots["to"] = lot.slots.pop("where")
            lot.at = (lot.at[0], 1, lot.id)
    for lot in story.told:  # what is in a container goes with it
        if lot.of and lot.marked(Mark.CONTENTS) and lot.frame not in (lot.of.frame, "add"):
            story.reframe(lot, lot.of.frame, lot.of.verb).further = lot.of.further
            lot.slots = lot.of.slots | {"what": lot.slots["what"]}
