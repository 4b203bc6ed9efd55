"""Settles what each description covers: widens it past the setting, or splits it by member."""

from collections.abc import Sequence
from itertools import combinations

from core.common.errors import ambiguous
from core.engine.model.forms import MONEY, Mode, Sort, Thing
from core.engine.model.grounds import IDLE_FACTS
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.reference.naming import together
from core.engine.reading.story import Story
from core.engine.wording import named

_SLOTS = ("when", "where", "from", "to", "for", "doing")  # those that a setting may fill
_START, _SEQUEL = Thing(noun="start"), Thing(noun="sequel")
_LISTED = ("what", "to", "from", "when", "for", "where")  # those in which a question may list


def widen_descriptions(story: Story) -> None:
    """Widen each lot that stands for all the events of its description."""
    for lot in story.drafts:
        if lot.asked and lot.whole and not lot.is_count:
            _list_times(story, lot)
        may_widen = lot.asked or "when" in lot.slots or not lot.is_numbered
        if lot.whole and may_widen and not (lot.is_count or lot.marked(Mark.SUMMARY)):
            _widen(story, lot)


def _list_times(story: Story, lot: Draft) -> None:
    """Put for "before Friday" the story's days that come before it."""
    sides = [side for side in ("before", "after") if side in lot.slots]
    events = [t for t in story.told if t.frame == lot.frame and t.has_amount]
    times = list(dict.fromkeys(t.slots.get("when", Thing()) for t in events))
    if len(sides) != 1 or "when" in lot.slots or (edge := lot.slots[sides[0]]) not in times:
        return
    turns = [_turn(story, time) for time in times]
    if (
        None in turns
        or turns != sorted(filter(None, turns))
        or len({t and t[0] for t in turns}) > 1
    ):
        return  # a story that goes from Friday to Monday is of two weeks, or goes back
    at = times.index(edge)
    if chosen := times[:at] if sides == ["before"] else times[at + 1 :]:
        story.cite(lot.slots.pop(sides[0]), by=lot)
        lot.slots["when"] = together(chosen)


def _turn(story: Story, time: Thing) -> tuple[str, str] | None:
    """Return the series that a time is of, and its place in that."""
    word = time.modifiers[0] if len(time.modifiers) == 1 else time.noun
    turn = dict(story.lexicon.look_up(word)).get("TURN")
    if turn is None or time.owner or time.modifiers[1:] or time.modifiers and "day" in word:
        return None
    return time.noun if time.modifiers else str(turn)[0], str(turn)


def _widen(story: Story, lot: Draft) -> None:
    """Drop a description's verb if that is general, and each slot that is only the setting."""
    if not lot.asked and lot.slots.keys().isdisjoint(_SLOTS):
        return
    near = [
        told
        for told in story.told
        if told is not lot and told.mode is lot.mode
        if lot.what in (None, MONEY) or not story.overlaps.apart(told.what, lot.what)
    ]
    if lot.asked and _is_any_verb(story, lot, near):
        lot.verb = ""
    is_wide = lot.frame in ("pay", "earn", "get")  # other frames have these as their effect
    same = [t for t in near if t.has_amount and (t.frame == lot.frame or is_wide and t.is_change)]
    _date_the_first(story, lot, [t for t in same if t.verb == lot.verb and not t.whole])
    for slot in _SLOTS if same and story.allows("same_setting") else ():
        if _is_unsettled(story, lot, slot, same) and _is_setting(story, lot, slot, same, near):
            story.assume("same_setting", lot.span)
            story.cite(lot.slots.pop(slot), by=lot)


def _is_any_verb(story: Story, lot: Draft, near: list[Draft]) -> bool:
    """Say whether a general verb stands for its frame. "Got some" would make it one event."""
    told = [t for t in near if t.frame == lot.frame and t.has_amount]
    if lot.does("get") and told and all(t.verb == "get" for t in told):
        return True  # the story only says "got", and the question says how
    if lot.does("use") and any(story.lexicon.fits(t.verb, "mishap") for t in told):
        return False  # what is lost is not used
    vague = {(t.frame, t.verb) for t in near if t.marked(Mark.SOME) and not t.is_numbered}
    return (
        story.has_general_verb(lot)
        and (lot.frame, lot.verb) not in vague
        and any(told.frame == lot.frame or told.does("gains", "gives") for told in near)
    )


def _date_the_first(story: Story, asked: Draft, told: list[Draft]) -> None:
    """Let "at first" pick out the first of some events, if "then" puts the others after it."""
    if asked.slots.get("when") != _START or len(told) < 2 or any("when" in t.slots for t in told):
        return
    if all(lot.marked(Mark.LATER) == (lot is not told[0]) for lot in told):
        story.contrast(_START.noun, _SEQUEL.noun)
        for lot in told:
            lot.slots["when"] = _START if lot is told[0] else _SEQUEL


def _is_unsettled(story: Story, lot: Draft, slot: str, same: list[Draft]) -> bool:
    """Say whether a slot leaves some of the events in doubt, and may be no part of the point."""
    value, overlaps = lot.slots.get(slot), story.overlaps
    if value is None or lot.is_numbered and slot != "when":
        return False
    told = [event.slots.get(slot) for event in same]
    frames = {event.frame for event in same}
    if slot == "for" and lot.frame in ("pay", "earn") and frames & {"buy", "sell"}:
        return False
    if slot in ("to", "from") and (value.sort is Sort.PERSON and any(told) or frames - {lot.frame}):
        return False
    if None in told:  # a setting is not told again and again
        return len({event.sentence for event in same if event.slots.get(slot) == value}) < 2
    return not all(overlaps.within(found, value) or overlaps.apart(found, value) for found in told)


def _is_setting(story: Story, lot: Draft, slot: str, same: list[Draft], near: list[Draft]) -> bool:
    """Say whether the story opens with a slot's value, and never leaves it."""
    value, fits, first = lot.slots[slot], story.lexicon.fits, same[0]
    is_opening = value in story.settings or any(
        told is not lot and _mentions(told, slot, value)
        for told in story.told
        if told.id <= first.id or told.sentence == first.sentence
    )
    is_opening = is_opening or story.is_of_the_scene(value)
    if not lot.asked and lot.sentence == story.told[0].sentence:
        is_opening |= all(told.slots.get(slot) in (None, value) for told in near)
    unit = story.lexicon.units.by_word.get(value.noun) if slot == "when" else None
    is_long = unit and any(m.unit == unit.plural and m.value == 1 for m in first.measures.values())
    if is_long and not value.modifiers and same == [first] and slot not in first.slots:
        return True  # "for a week" is "the week"
    is_shop = (lot.frame, slot) == ("pay", "where") and fits(value.noun, "institution")
    is_outing = slot == "when" and (fits(value.noun, "outing") or fits(value.noun, "gathering"))
    if (is_shop or is_outing) and same[1:] and not any(slot in told.slots for told in story.told):
        return True  # the story names no other, and its events need one
    if slot != "when":
        return is_opening and all(told.slots.get(slot) in (None, value) for told in same)
    is_alone = all(told.slots.get(slot) in (None, value) for told in near)
    others = [told.slots[slot] for told in near if told.slots.get(slot, value) != value]
    is_one_day = fits(value.noun, "day") and all(
        fits(time.noun.rpartition(" ")[2], "daytime") and time.owner in (None, value)
        for time in others
    )
    if fits(value.noun, "contest") and others and all(fits(t.noun, "period") for t in others):
        return not value.modifiers and not any(time.owner not in (None, value) for time in others)
    is_that_day = value.noun == "day" and set(value.modifiers) <= {"that"}
    is_then = value.modifiers == ("that",) and not any("when" in t.slots for t in near)
    is_kept = is_then or is_opening and is_alone or is_one_day and (is_opening or is_that_day)
    return is_kept or _is_current(story, value)


def _mentions(lot: Draft, slot: str, value: Thing) -> bool:
    return any(
        value in (found, found.owner) or value.noun == found.noun != "" and found.sort != value.sort
        for name, found in lot.slots.items()
        if name == slot or value.sort is not Sort.PERSON
    )


def _is_current(story: Story, time: Thing) -> bool:
    """Say whether a time is "today" or "this week", and every time of the story lies in it."""
    fits = story.lexicon.fits

    def is_inside(other: Thing) -> bool:
        is_plain = not (other.modifiers or other.owner)
        is_day = time.noun == "week" and fits(other.noun, "day") and is_plain
        is_hour = fits(other.noun, "daytime") and (is_plain or other.modifiers == ("this",))
        is_fixture = time.noun in ("season", "year") and fits(other.noun, "contest") and is_plain
        return other == time or is_day or is_hour or is_fixture

    return (time.modifiers == ("this",) or time.noun == "today") and all(
        is_inside(told.slots.get("when", time)) and not (told.whole and told.marked(Mark.RATE))
        for told in story.told
    )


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
        if slot != "what" or all(story.overlaps.apart(*pair) for pair in combinations(members, 2)):
            split(story, lot, slot, members)


def _is_asked_in_part(story: Story, lot: Draft, slot: str) -> bool:
    """Say whether a question names one of the sorts, or times, that a number is the total of."""
    members = lot.slots[slot].members
    return lot.is_numbered_in(lot.main) and any(
        other.asked and other.slots.get(slot) in members for other in story.drafts
    )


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
    lot.mode, lot.whole = Mode.SUPPOSED, False
    lot.frame, lot.verb, lot.traits = "", "", frozenset()
