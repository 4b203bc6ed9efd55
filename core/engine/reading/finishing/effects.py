"""Finds the doings whose effect on a stock the text leaves open."""

from itertools import pairwise

from core.engine.model.forms import Mode, Thing
from core.engine.reading.draft import Doubts, Draft, asked_stocks
from core.engine.reading.finishing.timeline import is_first
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.story import Story


def nothing_between(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a question of the start, or of now, if all that is told is a count of the other."""
    counts = story.told if all(lot.is_count and lot.is_numbered for lot in story.told) else []
    is_present = not any(lot.marked(Mark.PAST, Mark.START) or is_first(lot) for lot in counts)
    is_opening = all(lot.marks >= {Mark.PAST, Mark.START} for lot in counts)
    for lot in lots if counts else ():
        is_other = is_present and lot.marked(Mark.START) or is_opening and lot.marked(Mark.NOW)
        if lot.asked and lot.is_count and is_other:
            yield lot, "the text does not say what has happened since the start"


def open_doings(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a doing with no amount that may change a stock which was counted before it.

    Either its verb can do so, as in "she kept eating", or "now" is asked and nothing else happens.
    """
    asked = asked_stocks(lots)
    amounts = [lot for lot in story.told if lot.has_amount]
    is_only = story.cues.marked(Mark.NOW) and len(amounts) == 1
    for lot in story.told if asked and amounts else ():
        if lot.id > amounts[0].id and lot.mode is Mode.ACTUAL and not lot.has_amount:
            is_told = lot.is_change and not all(
                story.overlaps.apart(lot.what, t.what) for t in asked
            )
            is_open = _can_change(story, lot, asked) or is_only and not lot.does("idle", "state")
            if is_open and not is_told:
                yield lot, "the text does not say whether this changes the amount"
    yield from _untold_stints(story, amounts)


def _untold_stints(story: Story, amounts: list[Draft]) -> Doubts:
    """Yield "she finished on Sunday", if a total is asked and only other days have amounts."""
    times = {lot.slots.get("when") for lot in amounts}
    doers = {t.who for t in story.asked if t.does("event") and "when" not in t.slots}
    for lot in story.told if None not in times else ():
        is_other = "when" in lot.slots and lot.slots["when"] not in times and lot.who in doers
        if is_other and lot.mode is Mode.ACTUAL and story.lexicon.fits(lot.word, "carrying_on"):
            yield lot, "the text does not say how much is done at this time"


def standing_rules(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "when she goes out, she swims 9 laps", if it is told how many times she goes."""
    present = [t for t in story.told if not t.marked(Mark.PAST, Mark.RATE)]
    causes = [t for t in present if t.marked(Mark.WHEN, Mark.IF) and _is_repeated(story, t)]
    for lot in present if causes else ():
        is_ruled = any(cause.sentence == lot.sentence and cause is not lot for cause in causes)
        if is_ruled and lot.is_numbered and lot.does("event"):
            yield lot, "this may happen once, or each time"


def _is_repeated(story: Story, cause: Draft) -> bool:
    """Say whether a story counts occasions, or the pies of "when she bakes a pie"."""
    others = [t for t in story.told if t.sentence != cause.sentence and t.is_numbered]
    if not cause.has_amount and any("occasion" in (t.noun, *t.measures) for t in others):
        return True
    is_one = cause.marked(Mark.WHEN) and all(m.value in (None, 1) for m in cause.measures.values())
    return is_one and any((t.word, t.noun) == (cause.word, cause.noun) for t in others)


def _can_change(story: Story, lot: Draft, counts: list[Draft]) -> bool:
    """Say whether a doing may use up counted things, or take counted creatures away."""
    ways = ("loses", "gains") if lot.marked(Mark.FIRST) else ("loses",)  # "baked and ate 5"
    is_bare = lot.does("do") and any(story.lexicon.verbs.can(lot.word, way) for way in ways)
    is_again = lot.marked(Mark.AGAIN) and lot.word in {t.word for t in story.told if t.is_change}
    is_going = lot.does("travel") and any(_may_be_among(story, lot.who, t) for t in counts)
    return is_bare or is_again or is_going


def still_had(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what is broken or is taken along, if the question asks plainly how many are had."""
    fits, is_plain = story.lexicon.fits, not story.cues.marked(*LATEST, *AHEAD, Mark.OVER)
    for lot in story.told if story.cues.verb == "have" and not story.cues.asks_left else ():
        is_spoilt = lot.marks >= {Mark.PASSIVE, Mark.PRESENT} and fits(lot.word, "spoiling")
        is_along = fits(lot.word, "taking_along") and lot.slots.get("source") == lot.who
        if lot.is_change and (is_spoilt or is_plain and lot.who and is_along):
            yield lot, "these may still be among the ones that are had"


def helpings(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the "had 2 more" of someone who has just been eating such things."""
    for last, lot in pairwise(story.told):
        is_eating = story.lexicon.fits(last.verb, "consuming") and last.who == lot.who
        if is_eating and lot.word == "have" and lot.does("gains") and lot.what == last.what:
            yield lot, "to have more may be to take more, or to be given more"


def _may_be_among(story: Story, who: Thing | None, count: Draft) -> bool:
    """Say whether "the birds" or "they" may be the creatures of a count."""
    is_alive = story.lexicon.nouns.is_animate(count.noun)
    return who is not None and is_alive and (who.noun == count.noun or who.name == "they")


def newcomers(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what comes after a loss, if the question asks how many stayed or were kept."""
    is_lost, holders = False, {lot.slots.get("holder") for lot in lots if lot.asked and lot.word}
    for lot in story.told if story.cues.verb in ("stay", "keep") else ():
        is_anothers = all(story.overlaps.apart(lot.slots.get("goal"), holder) for holder in holders)
        if is_lost and lot.is_change and lot.does("gains", "arrives") and not is_anothers:
            yield lot, "these may or may not count among the ones that stay"
        is_lost = is_lost or lot.is_change and lot.does("loses", "departs")


def uncounted_ones(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "her cat", if her pets are asked for and no cat is counted."""
    within = story.overlaps.within
    for asked in asked_stocks(lots):
        for lot in story.told:
            who = lot.who
            is_hers = who and who.owner == asked.slots.get("holder")
            is_new = who and is_hers and who.noun not in story.counted
            if who and is_new and asked.what and within(Thing(noun=who.noun), asked.what):
                yield lot, "this one may be besides those that are counted"
