"""Refuses the stories that can be put together in a second way, which no form would show.

Each check yields the lots in doubt, with what is open about them.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from core.common.errors import ambiguous
from core.engine.model.forms import COUNT, DURATIONS, MONEY, OUTSIDE, Mode, Sort, Thing
from core.engine.model.grounds import IDLE_FACTS
from core.engine.reading.draft import Draft
from core.engine.reading.finishing.coverage import lone_sorts, untold_members
from core.engine.reading.finishing.effects import (
    helpings,
    newcomers,
    nothing_between,
    open_doings,
    still_had,
    uncounted_ones,
)
from core.engine.reading.finishing.repeats import (
    dated_repeats,
    habits,
    listed_repeats,
    vague_recounts,
)
from core.engine.reading.finishing.sorts import (
    late_nouns,
    more_of_another_sort,
    other_sorts,
    vague_losses,
)
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story

Doubts = Iterator[tuple[Draft, str]]

_UNCOMPARED = "the text does not say what this is compared with"


def check_doubts(story: Story, lots: list[Draft]) -> None:
    """Refuse at the first lot that may bear on a count in a way that its slots do not show."""
    checks = (
        _nothing_lost,
        _nothing_gone,
        nothing_between,
        open_doings,
        _bare_comparatives,
        more_of_another_sort,
        other_sorts,
        lone_sorts,
        untold_members,
        _sought_stocks,
        _unpriced_outings,
        _refunds,
        _put_aside,
        _coins_or_shares,
        _days_off,
        habits,
        listed_repeats,
        late_nouns,
        dated_repeats,
        vague_losses,
        _conditions,
        _moved_containers,
        _rival_claims,
        _unowned_places,
        vague_recounts,
        _harvests,
        _double_senses,
        still_had,
        helpings,
        newcomers,
        uncounted_ones,
        _bare_mores,
        _still_to_come,
        _rival_times,
        _unknown_starts,
    )
    for doubts in checks:
        for lot, message in doubts(story, lots):
            raise ambiguous(message, lot.span)
    for lot in story.told if story.cues.verb == "have" else ():  # "ate 2 figs for 5 days"
        if lot.marked(Mark.LASTING) and lot.does("loses") and lot.is_numbered_in(lot.main):
            raise ambiguous("the amount may be for each of these, or for all", lot.span)


def _nothing_lost(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the gains of a stock that only grows, if the question asks what is left."""
    overlaps = story.overlaps
    kinds = {lot.what for lot in lots if lot.asked and lot.word and lot.is_count}
    if len(kinds) > 1 and any(t.what in kinds and t.does("loses", "departs") for t in story.told):
        return  # "left" is said of the other things
    for lot in lots if not story.allows(IDLE_FACTS) else ():
        is_question = lot.asked and lot.word and not lot.marked(Mark.REFERENCE)
        if not (is_question and lot.is_count and lot.marked(Mark.LEFT, Mark.STILL)):
            continue
        holder = lot.slots["holder"]
        changes = [t for t in story.told if t.is_change and not overlaps.apart(t.what, lot.what)]
        buyers = [told.who for told in story.told if told.does("buy")]
        is_paid = lot.what == MONEY and not all(overlaps.apart(who, holder) for who in buyers)
        if is_paid or not all(overlaps.apart(t.slots.get("source"), holder) for t in changes):
            continue
        for change in changes:
            may_be_taken = change.does("get") and "from" not in change.slots
            if may_be_taken or overlaps.within(change.slots.get("goal"), holder):
                yield change, "the question asks what is left, but this adds to it"


def _nothing_gone(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a question of what is left, if things are only ever counted or gathered."""
    told = [lot for lot in story.told if not (lot.does("idle") or lot.marked(Mark.INDIVIDUAL))]
    is_still = all(lot.is_count for lot in told) or all(lot.does("harvest") for lot in told)
    is_told = any(lot.marked(Mark.LEFT, Mark.STILL, Mark.PART) for lot in told)
    for lot in story.drafts if is_still and not (is_told or story.allows(IDLE_FACTS)) else ():
        if lot.asked and lot.word and lot.is_count and lot.marked(Mark.LEFT):
            yield lot, "the question asks what is left, but nothing is said to go"


def _bare_comparatives(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each count with "more" that has nothing of its kind to be added to."""
    kinds = {told.what for told in story.told if not told.marked(Mark.COMPARATIVE)}
    for lot in lots:
        if lot.is_count and lot.marked(Mark.COMPARATIVE) and not lot.marked(Mark.LEFT):
            is_new = lot.is_numbered and all(story.overlaps.apart(k, lot.what) for k in kinds)
            if lot.asked or is_new:
                yield lot, _UNCOMPARED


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


def _unpriced_outings(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a ride or a visit that is paid for, if money is counted and no payment follows."""
    has_money, outings = False, list[Draft]()
    for lot in story.told if any(t.asked and t.is_count and t.what == MONEY for t in lots) else ():
        nouns = [value.noun for slot, value in lot.slots.items() if slot in ("what", "to", "for")]
        if lot.does("pay", "buy") or lot.is_count and lot.what == MONEY:
            outings = []
        elif (
            has_money
            and not lot.has_amount
            and any(story.lexicon.fits(n, "paid_for") for n in nouns)
        ):
            outings.append(lot)
        has_money = has_money or lot.what == MONEY
    for lot in outings:
        yield lot, "the text does not say what this costs"


def _refunds(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the goods that are given back after a payment, if money is asked about."""
    has_paid = False
    for lot in story.told if any(t.asked and t.what == MONEY for t in lots) else ():
        is_returned = lot.is_change and story.lexicon.fits(lot.verb or lot.word, "returning")
        if has_paid and is_returned and "money" not in lot.measures:
            yield lot, "the text does not say whether any money is paid back"
        has_paid = has_paid or lot.does("pay", "buy")


def _put_aside(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what someone saves or stows and still has, if "the rest" or "left" may omit it."""
    within, asked = story.overlaps.within, [t for t in lots if t.asked and t.word and t.is_count]
    for rest in (t for t in lots if t.marked(Mark.REST) or t in asked and t.marked(Mark.LEFT)):
        told = [t for t in story.near(rest.what) if t.id < rest.id and t.has_amount and not t.of]
        holder = rest.slots.get("holder") or rest.slots.get("source")
        for lot in told[1:] if holder and holder.sort is Sort.PERSON else ():
            is_stowed = lot.does("places") or story.lexicon.fits(lot.verb, "keeping")
            is_new = lot.is_more or lot.marked(Mark.RATE) or lot.word == told[0].word
            is_kept = lot.who == holder and within(lot.slots.get("goal", OUTSIDE), holder)
            if is_kept and is_stowed and not is_new:
                yield lot, "these may or may not be among the ones that are left"


def _coins_or_shares(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "gave a quarter to Bo", which may be a share where no other coins are told of."""
    fits = story.lexicon.fits
    coins = [lot for lot in story.told if fits(lot.noun, "coin")]
    is_alone = all(not lot.does("gains", "state") for lot in coins)
    for lot in coins if is_alone and all(fits(t.noun, "also_a_share") for t in coins) else ():
        if lot is not story.told[0] and (lot.measures[lot.main].value or 0) < 4:
            yield lot, "this may be a coin, or a share"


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
        if lot.mode is Mode.DENIED and lot.marked(Mark.DEFINITE) and changes[0].id < lot.id:
            yield lot, "this may call off what was told before"


def _moved_containers(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each container or group that moves, and may take counted things with it."""
    fits = story.lexicon.fits
    counts = [t for t in story.told if t.is_count and t.what and not t.does("attribute")]
    holders = {t.slots["holder"].noun for t in counts if t.slots["holder"].sort is Sort.PLACE}
    containers = {thing.noun for _, thing in story.cited if fits(thing.noun, "container")}
    has_people = any(story.lexicon.nouns.is_person(count.noun) for count in counts)
    filled = {told.of for told in story.told}
    for lot in story.told:
        is_upset = lot.does("unclear") and fits(lot.word, "using_up") and not lot.has_amount
        if is_upset and fits(lot.noun, "container") and counts and counts[0].id < lot.id:
            yield lot, "the text does not say what is lost with this"
        if lot.is_change and lot.noun and lot not in filled and not lot.marked(Mark.RESIZES):
            is_that = lot.marked(Mark.DEFINITE) and not lot.is_numbered
            is_holder = lot.noun in holders and (is_that or lot.does("loses"))
            is_container = lot.noun in containers or fits(lot.noun, "collective")
            is_container = is_container and is_that and lot.noun not in story.counted
            if is_holder or is_container or has_people and fits(lot.noun, "with_members"):
                yield lot, "the text does not say what comes or goes with this"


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
        is_first = not any(lot.at < gain.at for lot in own if lot.is_count or not lot.asked)
        losses = [lot for lot in near if lot.slots.get("source") == holder]
        are_those = all(t.marked(Mark.DEFINITE) and t.what == gain.what for t in losses)
        counts = [lot for lot in own if lot.is_count and not lot.asked]
        is_rest = any(c.marked(Mark.LEFT) or are_those and c.marked(Mark.STILL) for c in counts)
        if is_first and losses and counts and not is_rest:
            yield gain, "the text does not say how many there were before this"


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


def _double_senses(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each lot that turns on a word's sense: own or have, can hold or holds."""
    fits, within = story.lexicon.fits, story.overlaps.within
    changes = [told for told in story.told if told.is_change]
    filled = {change.slots.get("goal") for change in changes if not change.marked(Mark.MORE)}
    filled -= {change.slots.get("source") for change in changes}
    for lot in lots:
        if lot.asked and fits(lot.word, "owning"):
            for change in changes:
                if fits(change.verb, "lending") or change.does("carries"):
                    yield change, "this changes who has them, and perhaps not who owns them"
        elif lot.is_count and lot.is_numbered and fits(lot.word, "capacity"):
            is_held = lot.marked(Mark.START, Mark.NOW) or lot.slots["holder"].sort is Sort.PERSON
            if lot.slots["holder"] in filled and not is_held:
                yield lot, "this may be what it can hold, or what is in it"
        elif lot.does("get") and fits(lot.word, "perhaps_buying") and lot.what != MONEY:
            if any(t.asked and t.word and t.what == MONEY for t in lots):
                yield lot, "the text does not say whether these are paid for"
        elif story.shops and lot.does("trade"):
            for place in filter(None, map(lot.slots.get, ("where", "from"))):
                if place.sort is not Sort.PERSON and not any(within(place, s) for s in story.shops):
                    yield lot, "the price was told of another place"


def _bare_mores(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "Bo picked 3 more" after "Ann picked 5": further ones, or more than she did?"""
    last: dict[tuple[str, str], Draft] = {}
    involved: set[Thing] = set()
    comparing = {t.sentence for t in story.told if t.whole and t.marked(Mark.IMPLIED)}
    asked = {lot.who or lot.slots.get("holder") for lot in lots if lot.asked}
    gaps = [lot for lot in lots if lot.asked and lot.mode is Mode.ACTUAL and lot.marked(Mark.MORE)]
    for lot in story.told:
        who, rival = lot.who or lot.slots.get("holder"), last.get((lot.frame, lot.verb))
        is_subject = lot.is_numbered and bool(lot.who or lot.frame in ("have", "hold"))
        is_subject = is_subject and not lot.marked(Mark.THERE)
        is_subject = is_subject and bool(rival and rival.sentence < lot.sentence)
        is_subject = is_subject or lot.is_count and lot.sentence in comparing
        is_newcomer = who and (who.sort is Sort.PERSON or is_subject) and who not in involved
        has_rival = rival and not story.overlaps.apart(rival.what, lot.what)
        is_more = lot.marked(Mark.MORE) and not lot.marked(Mark.SOME)
        if is_more and is_newcomer and has_rival and (lot.is_count or who in asked):
            yield lot, "these may be further ones, or so many more than the last"
        is_size = lot.main != COUNT and lot.span.of(story.text).endswith(" more")
        times = {t.slots.get("when") for t in (lot, rival) if t}
        if is_more and is_size and has_rival and len(times - {None}) == 2:
            yield lot, "these may be further ones, or so many more than the last"
        is_plain = (lot.is_numbered or lot.marked(Mark.RATE)) and not (lot.is_count or lot.is_more)
        if is_plain and any(gap.frame == lot.frame and gap.who in (None, lot.who) for gap in gaps):
            yield gaps[0], _UNCOMPARED
        if lot.has_amount:
            last[lot.frame, lot.verb] = lot
            involved.update(lot.slots.values())


def _still_to_come(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "how many will be sold?", if the story only tells of one sale that is past."""
    for lot in lots:
        is_ahead = lot.asked and lot.marked(Mark.FUTURE) and lot.mode is Mode.ACTUAL
        if is_ahead and lot.does("event") and not lot.marked(Mark.TOTAL, Mark.PERFECT):
            told = [t for t in story.told if t.frame == lot.frame and t.has_amount]
            is_over = len(told) == 1 and told[0].marked(Mark.PAST) and not told[0].marked(Mark.IF)
            if is_over and told[0].is_numbered_in(lot.main):
                yield lot, "this is still to come, and the text tells only of what is past"
