"""Finds the moment that a question is about."""

from core.common.errors import ambiguous
from core.engine.model.forms import Mode, Thing
from core.engine.reading.draft import END, START, Draft, Moment, noun_in
from core.engine.reading.finishing.occasions import is_late
from core.engine.reading.finishing.timeline import (
    AFTERWARDS,
    ChangeIndex,
    choose_moment,
    compare_times,
    is_final,
    is_first,
)
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.story import Story

_SETTINGS = ("where", "when", "for")  # the slots that may name a step of the story


def place_questions(index: ChangeIndex, lots: list[Draft]) -> None:
    """Move each lot that is asked about from the end of the story to its own moment."""
    for lot in lots:
        if not lot.asked or lot.at[0] != END or lot.marked(Mark.REFERENCE):
            continue
        if lot.is_change:
            _place_change(index, lot)
        elif lot.is_count and "when" in lot.slots:
            _place_dated(index, lot, lot.slots["when"])
        elif lot.is_count and not (lot.landmark and _place_by_landmark(index, lot, lot.landmark)):
            _place_by_tense(index, lot)


def _place_change(index: ChangeIndex, lot: Draft) -> None:
    """Put an event that is only asked about just before the last count."""
    story = index.story
    counts = [told for told in story.told if told.is_count]
    near = [t for t in counts if t.main == "money" or not story.overlaps.apart(t.what, lot.what)]
    near = [count for count in near if count.who in (lot.who, None)] or near
    if near and _is_its_doing(story, lot):
        lot.at = story.before(max(near, key=lambda count: count.at))
    if lot.does("use") and not any(event.does("use") for event in index.all):
        for made in index.all:
            if made.does("make") and made.who == lot.who:
                made.of = lot  # what the making took is what is asked for


def _is_its_doing(story: Story, lot: Draft) -> bool:
    """Say whether the doing of "earn by washing cars" is the only one told of its doer."""
    doings = [t for t in story.told if t.who and not (t.is_count or t.has_amount)]
    words = {t.word for t in doings if story.overlaps.within(lot.who, t.who)}
    return "doing" not in lot.slots or words <= {lot.slots["doing"].noun}


def _place_dated(index: ChangeIndex, lot: Draft, when: Thing) -> None:
    """Place "on Monday" by Monday's count. A count that cannot be placed is only supposed."""
    story, is_latest = index.story, lot.marked(*AFTERWARDS)
    dated = [told for told in story.told if told.is_count and told.slots.get("when") == when]
    if not dated:
        times = {told.slots["when"] for told in story.told if "when" in told.slots}
        is_setting = times == {when} and story.allows("same_setting")
        if not is_setting or lot.marked(Mark.PAST) and not is_latest:
            lot.mode = Mode.SUPPOSED
        return
    doings = [t for t in story.near(lot.what) if t.has_amount and t.does("unclear")]
    events = (*index.bearing_on(lot), *doings)
    since = {event.slots.get("when") for event in events if event.at > dated[-1].at}
    goes_on = is_latest and since or since == {None} and not lot.marked(Mark.PAST)
    if not goes_on or any(story.overlaps.apart(time, when) for time in since):
        lot.at = story.moment(dated[-1].at[0], 1)
    elif since - {None, when}:
        lot.mode = Mode.SUPPOSED


def _place_by_landmark(index: ChangeIndex, lot: Draft, landmark: Thing) -> bool:
    """Put "after lunch" behind the events of lunch. Say whether any event is of that time."""
    story, is_after = index.story, lot.marked(Mark.NOW)
    named = [
        event
        for event in index.all
        if any(story.overlaps.within(v, landmark) for s, v in event.slots.items() if s != "what")
    ]
    if named:
        lot.at = story.moment(named[-1].at[0], 1) if is_after else story.before(named[0])
    else:
        _check_not_midway(index, lot, landmark)
    _check_sides(index, lot, landmark, named)
    return bool(named)


def _check_not_midway(index: ChangeIndex, lot: Draft, landmark: Thing) -> None:
    """Refuse "after the second sale", which may name any one of several changes."""
    story = index.story
    is_one_of = any(event.what == landmark for event in index.all[:-1]) or any(
        "ORDINAL" in story.lexicon.terminals(word) for word in landmark.modifiers
    )
    is_mixed = len({event.frame for event in index.all}) > 1
    verbs = {value for _, value in story.lexicon.look_up(landmark.noun)}  # a sale is a selling
    alike = [event for event in index.all if not verbs.isdisjoint((event.word, event.frame))]
    if lot.marked(Mark.NOW) and alike:
        is_one_of = is_one_of or alike != index.all[-len(alike) :]
    else:
        is_one_of = is_one_of or is_mixed and story.lexicon.fits(landmark.noun, "one_change")
    if is_one_of and len(index.all) > 1 and "last" not in landmark.modifiers:
        raise ambiguous("the text does not say which events come before this", lot.span)


def _check_sides(index: ChangeIndex, lot: Draft, landmark: Thing, named: list[Draft]) -> None:
    """Refuse a dated change that is not known to be on its side of the time that is asked of."""
    story, is_after = index.story, lot.marked(Mark.NOW)
    # "The end of the day" may take in any time, and "the delivery" may name the only event.
    is_time = any(story.lexicon.fits(landmark.noun, kind) for kind in ("time", "event"))
    is_wide = not named and (lot.marked(Mark.EDGE) or not is_time and len(index.all) == 1)
    for event in index.all:
        if (when := event.slots.get("when")) and event not in named:
            found = compare_times(story, when, landmark)
            is_earlier = event.at < lot.at if named else is_after
            is_inside = is_wide and not found and when.noun != landmark.noun
            if found != (-1 if is_earlier else 1) and not is_inside:
                message = "this may be before or after the time that is asked about"
                raise ambiguous(message, event.span)


def _place_by_tense(index: ChangeIndex, lot: Draft) -> None:
    """Place a count that is asked about by its tense and its adverbs."""
    story, changes = index.story, index.all
    _check_at_the_end(index, lot)
    supposed = [event for event in changes if event.marked(Mark.IF, Mark.FUTURE)]
    is_present = not lot.marked(*AHEAD) and (lot.marked(Mark.NOW) or not lot.marked(Mark.PAST))
    is_foretold = supposed and any(told.is_count and told.marked(*AHEAD) for told in story.told)
    if story.asked_before:
        lot.at = story.before(story.asked_before)
    elif lot.marked(Mark.START, Mark.EARLIER) or is_first(lot):
        lot.at, lot.marks = _start(index, lot), lot.marks | {Mark.PRESUPPOSED}
        if lot.marked(Mark.EARLIER) and _are_several_steps(changes):
            last = story.before(changes[-1])
            choose_moment(story, lot, at_the_start=lot.at, before_the_last_event=last)
    elif is_present and is_foretold:
        lot.at = story.before(supposed[0])
    elif _may_be_the_start(index, lot):
        choose_moment(story, lot, at_the_end=lot.at, at_the_start=_start(index, lot))


def _are_several_steps(changes: list[Draft]) -> bool:
    """Say whether some changes are not all of one occasion, as those at one bus stop are."""
    is_ordered = bool(changes[1:]) and any(t.marked(Mark.AFTER, Mark.BEFORE) for t in changes)
    return is_ordered or any(
        t.sentence != changes[0].sentence or t.marked(Mark.LATER) for t in changes[1:]
    )


def _check_at_the_end(index: ChangeIndex, lot: Draft) -> None:
    """Refuse "when he left the shop" or "left for the zoo", if the story goes on past that."""
    steps = [change for change in index.all if change.has_amount]
    clauses = [t for t in index.story.told if t.marked(Mark.TRAILING) and not t.has_amount]
    settings = [{_named(v) for s, v in t.slots.items() if s in _SETTINGS} for t in steps]
    named = {_named(value) for clause in clauses for value in clause.slots.values()}
    if (doing := lot.slots.get("doing")) and lot.marked(Mark.PAST):  # "on leaving the shop"
        named |= {Thing(noun=word) for word in doing.modifiers}
    passed = set[Thing]().union(*settings).difference(*settings[-1:])
    is_passed = any(setting in named or Thing(noun=setting.noun) in named for setting in passed)
    reached = {v.noun for t in clauses if not t.does("departs") for v in t.slots.values()} - {""}
    is_ahead = any(noun_in(step, "where") in reached for step in steps[1:])
    is_ahead |= "for" in lot.slots and any(_named(lot.slots["for"]) in s for s in settings[1:])
    if is_passed or is_ahead:
        raise ambiguous("this may ask about a moment in the middle of the story", lot.span)


def _named(thing: Thing) -> Thing:
    """Return just the words of "the first stop", be it taken for a place or for a time."""
    return Thing(noun=thing.noun, modifiers=thing.modifiers)


def _may_be_the_start(index: ChangeIndex, lot: Draft) -> bool:
    """Say whether a plain "how many did she have?" may be about the time before the changes."""
    story, changes = index.story, index.all
    if not lot.marked(Mark.PAST) or lot.marked(Mark.PERFECT, *AFTERWARDS) or is_final(lot):
        return False
    counts = [t for t in story.told if t.is_count and not story.overlaps.apart(t.what, lot.what)]
    if not (counts and index.bearing_on(lot)) or changes[-1].marked(Mark.TRAILING, Mark.IF):
        return False
    closing = counts[-1] if counts[-1].is_numbered and not counts[0].is_numbered else counts[0]
    is_end_told = any(event.does("loses") and event.at < closing.at for event in changes)
    has_moved_on = changes[-1].marks >= {Mark.LATER, Mark.PAST} and counts[-1].at < changes[0].at
    return is_end_told or not (lot.marked(Mark.TOTAL) or has_moved_on and counts[0].is_numbered)


def _is_a_supply(lot: Draft) -> bool:
    return lot.does("gains") and lot.marked(Mark.SOME) and not (lot.is_more or lot.further)


def _start(index: ChangeIndex, asked: Draft) -> Moment:
    """Return the moment after the opening counts, and before anything has changed."""
    story = index.story
    counts = [told for told in story.told if told.is_count]
    opening = min((count.at for count in counts), default=(START, 0, 0))
    later = [t for t in counts if t.marked(*LATEST) or is_final(t) or is_late(story, t)]
    doings = [
        told
        for told in story.told
        if told.mode is Mode.ACTUAL and told.at > opening and not told.does("state", "idle")
    ]
    steps = sorted((*index.all, *later, *doings), key=lambda lot: lot.at)
    is_supplied = (
        steps and _is_a_supply(steps[0]) and not story.overlaps.apart(steps[0].what, asked.what)
    )
    if steps[1:] and is_supplied and steps[1].does("loses") and steps[0].at < opening:
        del steps[0]  # "She caught some. She let 4 go." She started with those that she caught.
    first = steps[0].at if steps else None
    return story.moment(first[0], -3) if first else story.moment(END)
