"""Refuses the stories that can be put together in a second way, which no form would show.

Each check yields the lots in doubt, with what is open about them.
"""

from collections import defaultdict
from itertools import pairwise

from core.common.errors import ambiguous
from core.engine.model.forms import COUNT, DURATIONS, MONEY, OUTSIDE, Mode, Sort, Thing
from core.engine.model.grounds import IDLE_FACTS
from core.engine.reading.draft import Doubts, Draft, asked_stocks
from core.engine.reading.finishing.coverage import lone_sorts, untold_members
from core.engine.reading.finishing.effects import (
    helpings,
    newcomers,
    nothing_between,
    open_doings,
    standing_rules,
    still_had,
    uncounted_ones,
)
from core.engine.reading.finishing.identities import (
    more_by_another_name,
    outside_hoards,
    second_names,
)
from core.engine.reading.finishing.mores import (
    bare_comparatives,
    more_at_another_time,
    more_of_a_newcomer,
    more_of_another_sort,
    uncompared,
)
from core.engine.reading.finishing.repeats import (
    dated_repeats,
    habits,
    listed_repeats,
    shares_of_itself,
    vague_recounts,
)
from core.engine.reading.finishing.sorts import late_nouns, other_sorts, vague_losses
from core.engine.reading.finishing.trades import (
    coins_or_shares,
    refunds,
    unpriced_outings,
    unsure_trades,
)
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import phrases_in
from core.engine.reading.story import Story


def check_doubts(story: Story, lots: list[Draft]) -> None:
    """Refuse at the first lot that may bear on a count in a way that its slots do not show."""
    for doubts in _CHECKS:
        for lot, message in doubts(story, lots):
            raise ambiguous(message, lot.span)


def _nothing_lost(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the gains of a stock that only grows, if the question asks what is left."""
    counts = asked_stocks(lots)
    kinds = {lot.what for lot in counts}
    if len(kinds) > 1 and any(t.what in kinds and t.does("loses", "departs") for t in story.told):
        return  # "left" is said of the other things
    for lot in counts if not story.allows(IDLE_FACTS) else ():
        if lot.marked(Mark.LEFT, Mark.STILL) and not lot.marked(Mark.REFERENCE):
            for gain in _only_gains(story, lot):
                yield gain, "the question asks what is left, but this adds to it"


def _only_gains(story: Story, count: Draft) -> list[Draft]:
    """Return what may add to a stock, unless something may take from it."""
    apart, holder = story.overlaps.apart, count.slots["holder"]
    changes = [t for t in story.near(count.what) if t.is_change]
    buyers = [told.who for told in story.told if told.does("buy") and count.what == MONEY]
    if not all(apart(end, holder) for end in (*buyers, *(t.slots.get("source") for t in changes))):
        return []
    taken = [t for t in changes if t.does("get") and "from" not in t.slots]
    return [t for t in changes if t in taken or story.overlaps.within(t.slots.get("goal"), holder)]


def _nothing_gone(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a question of what is left, if things are only ever counted or gathered."""
    told = [lot for lot in story.told if not (lot.does("idle") or lot.marked(Mark.INDIVIDUAL))]
    is_still = all(lot.is_count for lot in told) or all(lot.does("harvest") for lot in told)
    is_told = any(lot.marked(Mark.LEFT, Mark.STILL, Mark.PART) for lot in told)
    for lot in story.drafts if is_still and not (is_told or story.allows(IDLE_FACTS)) else ():
        if lot.asked and lot.word and lot.is_count and lot.marked(Mark.LEFT):
            yield lot, "the question asks what is left, but nothing is said to go"


def _sought_stocks(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each coming for counted things, since whoever comes for them may take some."""
    asked = {lot.noun for lot in lots if lot.asked and lot.is_count} - {""}
    counted: set[str] = set()
    for lot in story.told:
        aims = {lot.slots[slot].noun for slot in ("for", "to") if slot in lot.slots}
        if lot.does("arrives") and aims & asked & counted - {lot.noun}:
            yield lot, "the text does not say whether any are taken"
        if lot.is_numbered:
            counted.add(lot.noun)


def _put_aside(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what someone saves or stows and still has, if "the rest" or "left" may omit it."""
    asked = [t for t in story.asked if t.is_count]
    for rest in (t for t in lots if t.marked(Mark.REST) or t in asked and t.marked(Mark.LEFT)):
        told = [t for t in story.near(rest.what) if t.id < rest.id and t.has_amount and not t.of]
        holder = rest.slots.get("holder") or rest.slots.get("source")
        for lot in told[1:] if holder and holder.sort is Sort.PERSON else ():
            if _is_stowed(story, lot, holder) and lot.word != told[0].word:
                yield lot, "these may or may not be among the ones that are left"


def _is_stowed(story: Story, lot: Draft, holder: Thing | None) -> bool:
    """Say whether someone puts away, or saves, things that stay theirs."""
    is_kept = lot.who == holder and story.overlaps.within(lot.slots.get("goal", OUTSIDE), holder)
    is_new = lot.is_more or lot.marked(Mark.RATE)
    return is_kept and not is_new and (lot.does("places") or story.verb_is(lot, "keeping"))


def _days_off(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "she rests on some days", since her daily rate may not hold on those."""
    rates = [lot for lot in story.told if lot.marked(Mark.RATE) and lot.who]
    for lot in story.told:
        if lot.does("idle") and lot.mode is Mode.ACTUAL and not (lot.has_amount or lot.whole):
            times = lot.measures.keys() & DURATIONS
            if any(rate.who == lot.who and times & rate.measures.keys() for rate in rates):
                yield lot, "the rate may not hold at these times"


def _conditions(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each clause with no amount on which a change may depend, or that may cancel it."""
    changes = [t for t in story.told if t.is_change and t.is_numbered and not t.marked(Mark.RATE)]
    sentences = {change.sentence for change in changes} - {story.sentence}
    for lot in story.told if changes else ():
        if lot.is_numbered or lot.marked(Mark.SOME, Mark.RATE):
            continue
        if lot.marked(Mark.IF) and not lot.marked(Mark.IMPLIED) and lot.sentence in sentences:
            yield lot, "the text does not say whether this happens"
        is_denial = lot.mode is Mode.DENIED and lot.marked(Mark.DEFINITE) and changes[0].id < lot.id
        if is_denial and not _was_only_wanted(story, lot):
            yield lot, "this may call off what was told before"


def _was_only_wanted(story: Story, denial: Draft) -> bool:
    """Say whether "did not buy it" follows no more than a wish or a look, in its own sentence."""
    earlier = [t for t in story.told if t.sentence == denial.sentence and t.id < denial.id]
    return bool(earlier) and all(t.mode is not Mode.ACTUAL or t.does("idle") for t in earlier)


def _upset_containers(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each container that is dropped or emptied after things were counted."""
    is_counted = False
    for lot in story.told:
        is_upset = lot.does("unclear") and story.verb_is(lot, "using_up") and not lot.has_amount
        if is_upset and is_counted and story.lexicon.fits(lot.noun, "container"):
            yield lot, "the text does not say what is lost with this"
        is_counted = is_counted or lot.is_count and not lot.does("attribute")


def _moved_containers(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each container or group that moves, and may take counted things with it."""
    counts = [t for t in story.told if t.is_count and t.what and not t.does("attribute")]
    holders = {t.slots["holder"].noun for t in counts if t.slots["holder"].sort is Sort.PLACE}
    has_people = any(story.lexicon.nouns.is_person(count.noun) for count in counts)
    filled = {told.of for told in story.told}
    for lot in story.told:
        if lot.is_change and lot.noun and lot not in filled and not lot.marked(Mark.RESIZES):
            is_group = has_people and story.lexicon.fits(lot.noun, "with_members")
            if is_group or _may_hold_them(story, lot, holders):
                yield lot, "the text does not say what comes or goes with this"


def _emptied_containers(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a loss of what is in some boxes, if the question asks how many boxes there are."""
    asked = {lot.noun for lot in story.asked if lot.is_count and lot.main == COUNT}
    inside = {t.noun for t in story.told if t.of and t.of.noun in asked and t.marked(Mark.CONTENTS)}
    for lot in story.told:
        if lot.noun in inside - asked and lot.does("loses") and not lot.of:
            yield lot, "the text does not say whether what these were in goes too"


def _may_hold_them(story: Story, lot: Draft, holders: set[str]) -> bool:
    """Say whether a lot is of one of some holders, or of a container that the story has named."""
    fits, is_that = story.lexicon.fits, lot.marked(Mark.DEFINITE) and not lot.is_numbered
    if lot.noun in holders and (is_that or lot.does("loses")):
        return True
    is_known = lot.does("loses") or any(t.noun == lot.noun for _, t in story.cited)
    is_named = is_known and (fits(lot.noun, "container") or fits(lot.noun, "purse"))
    return is_that and lot.noun not in story.counted and (is_named or fits(lot.noun, "collective"))


def _rival_claims(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each lot by which someone may have, or share, what another was said to have."""
    owners = defaultdict[Thing, set[Thing]](set)
    has_company = False
    for lot in story.told:
        if lot.does("share") and has_company and lot.who and lot.who.name == "they":
            yield lot, "the one who has them may or may not take a share"
        if lot.is_count and lot.what and lot.of is None and lot.slots["holder"].sort is Sort.PERSON:
            if lot.marked(Mark.DEFINITE) and owners[lot.what] - {lot.slots["holder"], lot.owner}:
                yield lot, "these may be among the ones that someone else has"
            owners[lot.what].add(lot.slots["holder"])
            has_company = has_company or story.lexicon.nouns.is_person(lot.noun)


def _rival_times(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the time in which a second doer does one job, if it is asked how long that takes."""
    for asked in (lot for lot in lots if lot.asked and lot.whole and not lot.marked(Mark.PAST)):
        if asked.main not in DURATIONS:
            continue
        timed = [t for t in story.told if (t.word, t.what) == (asked.word, asked.what)]
        timed = [t for t in timed if t.is_numbered_in(asked.main)]
        is_one_job = any(COUNT in t.measures and t.measures[COUNT].value == 1 for t in timed)
        for lot in timed[1:] if is_one_job else ():
            if lot.who != timed[0].who:
                yield lot, "this may be another time for the same job, and no further time"


def _unknown_starts(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the untold gain that opens a stock, unless a later count is of what is left of it."""
    for gain in story.told:
        is_open = not (gain.is_numbered or gain.whole or gain.of or len(gain.measures) > 1)
        holder = gain.slots.get("goal")
        if not (gain.is_change and is_open and holder) or gain.marked(Mark.IMPLIED, Mark.RATE):
            continue
        story.budget.spend(len(lots))
        near = [lot for lot in lots if not story.overlaps.apart(lot.what, gain.what)]
        own = [lot for lot in near if holder in (lot.slots.get("holder"), lot.slots.get("goal"))]
        if not any(lot.at < gain.at for lot in own if lot.is_count or not lot.asked):
            losses = [lot for lot in near if lot.slots.get("source") == holder]
            if losses and not _leaves_the_counts(gain, losses, own):
                yield gain, "the text does not say how many there were before this"


def _leaves_the_counts(gain: Draft, losses: list[Draft], own: list[Draft]) -> bool:
    """Say whether a holder's counts, if there are any, are of what some losses leave of a gain."""
    counts = [lot for lot in own if lot.is_count and not lot.asked]
    are_those = all(t.marked(Mark.DEFINITE) or gain.does("make") for t in losses)
    are_those = are_those and all(t.what == gain.what for t in (*losses, *counts))
    are_those = are_those and not any("from" in count.slots for count in counts)
    return are_those or not counts or any(count.marked(Mark.LEFT) for count in counts)


def _unowned_places(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "there are also 7 in the drawer", which may be among what someone has in all."""
    holders = [lot.slots["holder"] for lot in lots if lot.asked and lot.is_count]
    if not any(holder.sort is Sort.PERSON for holder in holders):
        return
    for earlier, lot in pairwise(told for told in story.told if told.is_count):
        place = lot.slots["holder"]
        is_besides = lot.marked(Mark.ALSO) or story.cues.marked(Mark.TOTAL)
        if place.sort is not Sort.PLACE or place.owner or not is_besides:
            continue
        is_alike = any(t.is_count and t.what == lot.what for t in story.told if t.id <= earlier.id)
        is_touched = any(t.is_change and place in t.slots.values() for t in story.told)
        if is_alike and not is_touched:
            yield lot, "the text does not say whose these are"


def _harvests(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what is picked, if it may be what was grown and so be counted already."""
    grown: set[Thing | None] = set()
    for lot in story.told if any(lot.asked and lot.is_count for lot in lots) else ():
        is_kept = lot.does("harvest") and lot.slots.get("goal") == lot.who
        if is_kept and not all(story.overlaps.apart(kind, lot.what) for kind in grown):
            yield lot, "these may be among the ones that were grown"
        if lot.is_change and story.lexicon.fits(lot.word, "before_getting"):
            grown.add(lot.what)


def _loans(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what is lent or moved, if the question asks how many are owned."""
    words = [lot.word for lot in lots if lot.asked]
    words += [word for q in story.questions for p in phrases_in(q) for word in p.modifiers]
    asks_owned = any(story.lexicon.fits(word, "owning") for word in words)
    for lot in story.told if asks_owned else ():
        if lot.is_change and (story.verb_is(lot, "lending") or lot.does("carries")):
            yield lot, "this changes who has them, and perhaps not who owns them"


def _capacities(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what a jar "holds", if it is then only filled."""
    changes = [told for told in story.told if told.is_change]
    filled = {change.slots.get("goal") for change in changes if not change.marked(Mark.MORE)}
    filled -= {change.slots.get("source") for change in changes}
    for lot in lots:
        if lot.is_count and lot.is_numbered and story.lexicon.fits(lot.word, "capacity"):
            is_held = lot.marked(Mark.START, Mark.NOW) or lot.slots["holder"].sort is Sort.PERSON
            if lot.slots["holder"] in filled and not is_held:
                yield lot, "this may be what it can hold, or what is in it"


def _lasting_losses(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "ate 2 figs for 5 days", if what is had is asked for."""
    for lot in story.told if story.cues.verb == "have" else ():
        if lot.marked(Mark.LASTING) and lot.does("loses") and lot.is_numbered_in(lot.main):
            yield lot, "the amount may be for each of these, or for all"


def _still_to_come(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "how many will be sold?", if the story only tells of one sale that is past."""
    for lot in lots:
        is_ahead = lot.asked and lot.marked(Mark.FUTURE) and lot.mode is Mode.ACTUAL
        if is_ahead and lot.does("event"):
            told = [t for t in story.told if t.frame == lot.frame and t.has_amount]
            is_over = len(told) == 1 and told[0].marked(Mark.PAST) and not told[0].marked(Mark.IF)
            if is_over and told[0].is_numbered_in(lot.main):
                yield lot, "this is still to come, and the text tells only of what is past"


_CHECKS = (
    _nothing_lost,
    _nothing_gone,
    nothing_between,
    open_doings,
    standing_rules,
    bare_comparatives,
    more_of_another_sort,
    other_sorts,
    lone_sorts,
    untold_members,
    _sought_stocks,
    unpriced_outings,
    refunds,
    _put_aside,
    coins_or_shares,
    _days_off,
    habits,
    listed_repeats,
    late_nouns,
    dated_repeats,
    vague_losses,
    _conditions,
    _upset_containers,
    _moved_containers,
    _emptied_containers,
    _rival_claims,
    _unowned_places,
    vague_recounts,
    shares_of_itself,
    second_names,
    more_by_another_name,
    outside_hoards,
    _harvests,
    _loans,
    _capacities,
    unsure_trades,
    still_had,
    helpings,
    newcomers,
    uncounted_ones,
    more_of_a_newcomer,
    more_at_another_time,
    uncompared,
    _still_to_come,
    _rival_times,
    _unknown_starts,
    _lasting_losses,
)
