"""Refuses an event that may be an earlier one told again, in whole or in part."""

from itertools import pairwise

from core.common.errors import ambiguous
from core.engine.model.forms import COUNT, DURATIONS, MONEY, Mode, Thing
from core.engine.reading.draft import Doubts, Draft, predicate
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.story import Story

_SEQUELS = (Mark.LATER, Mark.ALSO, Mark.AGAIN, Mark.AFTER)  # these make an event a new one
_AIMS = frozenset({Mark.PROGRESSIVE, Mark.DECIDED})  # "is making 12" may be a task not yet done
_RETOLD = "this may be among what was told before, or besides it"


def as_running_totals(story: Story) -> None:
    """Let "now she has read 20" sum up her reading, if some of that has no number."""
    for lot in story.told:
        is_bare = lot.slots.keys() <= {"who", "what"} and not (lot.further or lot.whole or lot.of)
        if lot.marked(Mark.PERFECT) and lot.is_numbered and lot.does("event") and is_bare:
            told = [t for t in story.near(lot.what) if t.has_amount and t.sentence < lot.sentence]
            own = [
                t
                for t in told
                if (predicate(t), t.who, t.mode) == (predicate(lot), lot.who, lot.mode)
            ]
            if steps := [step for step in own if not step.whole]:
                if all(step.is_numbered for step in steps) or not lot.marked(Mark.NOW, Mark.ASIDE):
                    raise ambiguous(_RETOLD, lot.span)
                lot.whole, lot.marks = True, lot.marks | {Mark.TOTAL}


def check_repeats(story: Story) -> None:
    """Refuse a numbered event that may retell the last one of its verb."""
    last: dict[tuple[str, str], Draft] = {}
    adopts_plans = story.cues.marked(*AHEAD)
    _check_payments(story)
    _check_counterfactuals(story)
    for lot in story.told:
        if (
            not lot.is_numbered_in(lot.main)
            or not lot.does("event")
            or lot.marked(Mark.RATE)
            or lot.of
        ):
            continue
        earlier, last[lot.frame, lot.verb] = last.get((lot.frame, lot.verb)), lot
        for other in last.values() if lot.whole and not earlier else ():
            if other is not lot and _may_be_summed_up(story, other, lot):
                raise ambiguous(_RETOLD, lot.span)
        if earlier and lot.mode is Mode.ACTUAL and _may_retell(story, earlier, lot, adopts_plans):
            raise ambiguous(_RETOLD, lot.span)


def habits(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the $2 of "earns $9 a day and spends $2", which may be spent once or on each day."""
    timed: set[str] = set()  # the durations that the story has given so far
    for rate, lot in pairwise(story.told if any(t.asked and t.is_count for t in lots) else ()):
        timed.update(name for name in DURATIONS if rate.is_numbered_in(name))
        is_open = rate.marked(Mark.RATE) and (rate.measures.keys() - timed) & {*DURATIONS}
        is_plain = lot.is_change and lot.is_numbered and lot.measures.keys().isdisjoint(DURATIONS)
        is_alike = lot.marked(Mark.PAST) == rate.marked(Mark.PAST) and "when" not in lot.slots
        if is_open and rate.is_change and is_plain and is_alike and not lot.marked(*_SEQUELS):
            yield lot, "this may happen once, or each time"


def listed_repeats(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "ate a fig on Monday and Friday" and "gave a fig to Al and Bo", which may be two."""
    for lot in story.told:
        is_listed = any(lot.slots[slot].members for slot in ("when", "to") if slot in lot.slots)
        is_one = COUNT in lot.measures and lot.measures[COUNT].value == 1
        if is_listed and is_one and lot.is_change and not lot.does("share", "put"):
            yield lot, "this may be one in all, or one for each"


def _may_be_summed_up(story: Story, earlier: Draft, total: Draft) -> bool:
    """Say whether "found 8 in all" may take in what was got in another way, and so retell it."""
    is_alike = (earlier.frame, earlier.who) == (total.frame, total.who) and total.does("gains")
    return is_alike and not story.overlaps.apart(earlier.what, total.what)


def _check_counterfactuals(story: Story) -> None:
    """Refuse "what would be left if she had used 8?", which may stand in for the 6 that she did."""
    for lot in story.told if story.cues.marked(Mark.WOULD) else ():
        is_supposed = lot.marks >= {Mark.IF, Mark.PAST} and lot.does("event")
        is_further = lot.is_more and lot.is_numbered or lot.marked(Mark.ALSO)
        if is_supposed and not is_further:
            facts = (t for t in story.near(lot.what) if t.id < lot.id and not t.marked(Mark.IF))
            if any((predicate(t), t.who) == (predicate(lot), lot.who) for t in facts):
                raise ambiguous("this may be instead of what was told, or besides it", lot.span)


def _check_payments(story: Story) -> None:
    """Refuse a sum that passes between the two sides of a trade, since it may be the price."""
    trades: dict[Thing, Draft] = {}  # the last trade in which someone is the other side
    for lot in story.told:
        others = [lot.slots[slot] for slot in ("to", "from") if slot in lot.slots]
        if lot.does("trade"):
            trades |= dict.fromkeys(others, lot)
        elif lot.what == MONEY and lot.is_change and not lot.marked(Mark.MORE, *_SEQUELS):
            is_other_side = lot.who in trades and set(others) <= {trades[lot.who].who}
            priced = [
                trades[p] for p in others if p in trades and trades[p].is_numbered_in("money")
            ]
            if is_other_side or any(trade.who == lot.who and lot.does("pay") for trade in priced):
                raise ambiguous("this may be the price of what was traded, or besides it", lot.span)


def _may_retell(story: Story, earlier: Draft, lot: Draft, adopts_plans: bool) -> bool:
    """Say whether an event may be all or part of an earlier one, told again."""
    apart = story.overlaps.apart
    if lot.whole and lot.marked(Mark.LATER):  # "then they found 11 in all"
        return not (apart(earlier.what, lot.what) or apart(earlier.who, lot.who))
    if lot.is_more or lot.whole or earlier.whole or apart(earlier.what, lot.what):
        return False
    points_back = lot.marked(Mark.DEFINITE) and not earlier.marked(Mark.DEFINITE)
    if lot.frame == "see":  # seeing leaves the things there to be seen again
        return points_back or lot.marked(Mark.AGAIN)
    if any(apart(value, earlier.slots.get(slot)) for slot, value in lot.slots.items()):
        return False
    if earlier.mode is not Mode.ACTUAL:
        return earlier.mode is Mode.PLANNED and adopts_plans
    return _is_part(earlier, lot, points_back) or not _AIMS.isdisjoint(earlier.marks - lot.marks)


def _is_part(earlier: Draft, lot: Draft, points_back: bool) -> bool:
    """Say whether an event may be part of one that was told with less detail."""
    is_finer = earlier.slots.keys() < lot.slots.keys() and earlier.sentence < lot.sentence
    return (points_back or is_finer and lot.is_change) and not lot.marked(*_SEQUELS)


def dated_repeats(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a dated event that may be part of an earlier "then she found twice as many"."""
    steps: dict[tuple[str, str, Thing | None], Draft] = {}
    for lot in story.told:
        step = steps.get(key := (lot.frame, lot.verb, lot.who))
        if step and not (lot.whole or lot.further) and lot.slots.keys() - step.slots.keys():
            yield lot, _RETOLD
        if lot.is_change and lot.whole and lot.marked(Mark.LATER) and not lot.marked(Mark.RATE):
            steps[key] = lot


def shares_of_itself(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "read half of them", after "read 30 pages", if there are no other pages."""
    for lot in story.told:
        is_share = lot.marks >= {Mark.IMPLIED, Mark.DEFINITE} and lot.further and not lot.of
        near = story.near(lot.what) if is_share and not lot.marked(Mark.REST) else []
        told = [t for t in near if t.id < lot.id and t.has_amount]
        if told and all((t.word, t.who) == (lot.word, lot.who) and t.is_numbered for t in told):
            yield lot, _RETOLD


def vague_recounts(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "she had some" after "she had 4 in her bag": those, or others too?"""
    for lot in story.told:
        if lot.is_count and lot.marked(Mark.SOME) and not (lot.is_numbered or lot.of):
            told = [t for t in story.near(lot.what) if t.is_count and t.id < lot.id]
            if any(t.slots["holder"].owner == lot.slots["holder"] for t in told):
                yield lot, "these may be the ones that were counted, or more"
