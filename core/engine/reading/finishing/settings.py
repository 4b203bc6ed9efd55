"""The setting: a time, a place or a purpose that is told once, and holds for the story.

A question may repeat the setting, so a description does not pick any events out by it.
"""

from itertools import pairwise, permutations

from core.common.errors import ambiguous
from core.engine.model.forms import MONEY, Mode, Sort, Thing
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.marks import Mark
from core.engine.reading.reference.naming import together, words_of
from core.engine.reading.story import Story

_SLOTS = ("when", "where", "from", "to", "for", "doing")  # those that a setting may fill
_START, _SEQUEL = Thing(noun="start"), Thing(noun="sequel")
# An event with one of these has a time of its own.
_DATING = frozenset(
    {Mark.LATER, Mark.EARLIER, Mark.START, Mark.NOW, Mark.ALREADY, Mark.AFTER, Mark.BEFORE}
    | {Mark.TOTAL, Mark.RATE, Mark.TRAILING}
)


def as_simultaneous(story: Story) -> None:
    """Give both events of "got 4 and sent 2 on Monday" the time that is told once, at one end."""
    pairs = [
        (first, second)
        for first, second in pairwise(story.told)
        if first.sentence == second.sentence and not (first.is_count or second.is_count)
        if first.has_amount and second.has_amount or second.marked(Mark.MEANS)
        if first.marks.isdisjoint(_DATING) and second.marks.isdisjoint(_DATING)
        if first.marked(Mark.PAST) == second.marked(Mark.PAST)
    ]
    dated: set[Draft] = set()
    for first, second in pairs:
        is_standard = first in dated and first.span == second.span  # what follows its "than"
        is_shared = is_standard or first.marked(Mark.DATED) or second.marked(Mark.MEANS)
        if "when" in first.slots and "when" not in second.slots and is_shared:
            second.slots["when"] = first.slots["when"]
            dated.add(second)
    for first, second in reversed(pairs):
        is_other = first.verb != second.verb or first.who != second.who or first.what != second.what
        if "when" in second.slots and is_other and not second.marked(Mark.DATED, Mark.MORE):
            first.slots.setdefault("when", second.slots["when"])


def as_dated(story: Story) -> None:
    """Let "by noon" only date an event, if no other one of its sort could take it in."""
    is_asked = any({"by", "when"} & lot.slots.keys() for lot in story.drafts if lot.asked)
    for lot in story.told:
        time = lot.slots.get("by")
        if (
            time
            and lot.is_count
            and story.lexicon.fits(time.noun, "time")
            and "when" not in lot.slots
        ):
            lot.slots["when"], lot.marks = lot.slots.pop("by"), lot.marks | {Mark.LATER}
        if not (time and lot.does("event") and lot.mode is Mode.ACTUAL) or lot.of:
            continue
        is_time = story.lexicon.fits(time.noun, "time") or time.noun == "end"
        alike = [t for t in story.told if (t.frame, t.mode, t.of) == (lot.frame, lot.mode, None)]
        if not (is_time and time.sort is Sort.KIND and alike == [lot]):
            continue
        for part in (t for t in story.told if lot in (t, t.of)):
            if not is_asked:
                story.cite(part.slots.pop("by"), by=part)
                part.marks -= {Mark.ANTERIOR}
            elif "when" not in part.slots:
                part.slots["when"] = part.slots.pop("by")


def name_days(story: Story) -> None:
    """Let "the next day", after Monday, be Tuesday. A question may say either."""
    nouns, last = story.lexicon.nouns, Thing()
    after = {a: b for run in nouns.members("week_order") for a, b in pairwise(run.split())}
    _date_the_hours(story, {*after, *after.values()})
    named = {lot.slots.get("when") for lot in story.told}
    days: dict[Thing, dict[int, Thing]] = {}  # what each such phrase means, in each sentence
    for lot in (lot for lot in story.drafts if "when" in lot.slots):
        time = lot.slots["when"]
        if time.noun == "day" and set(time.modifiers) & nouns.members("sequel") and not time.owner:
            meant = days.setdefault(time, {})
            if not lot.asked and last.noun in after and not (last.modifiers or last.owner):
                meant.setdefault(lot.sentence, Thing(noun=after[last.noun]))
            if day := meant.get(min(meant) if lot.asked and len(meant) == 1 else lot.sentence):
                if day in named:
                    raise ambiguous("this day may be told of twice", lot.span)
                story.cite(time, by=lot)
                lot.slots["when"] = day
        last = lot.slots["when"]


def _date_the_hours(story: Story, days: set[str]) -> None:
    """Let "Monday night" be a part of Monday, if the story speaks of whole days too."""
    times = {lot: lot.slots["when"] for lot in story.drafts if "when" in lot.slots}
    for lot, time in times.items() if any(t.noun in days for t in times.values()) else ():
        is_hour = story.lexicon.fits(time.noun, "daytime") and not time.owner
        if is_hour and len(time.modifiers) == 1 and time.modifiers[0] in days:
            lot.slots["when"] = time._replace(modifiers=(), owner=Thing(noun=time.modifiers[0]))


def as_one_occasion(story: Story) -> None:
    """Let "at the party" be the setting of all the counts, if nothing changes."""
    times = {lot.slots.get("when") for lot in story.drafts}
    if len(times) != 2 or None not in times or not all(lot.is_count for lot in story.told):
        return
    for lot in story.drafts if story.allows("same_setting") else ():
        if story.lexicon.fits(noun_in(lot, "when"), "gathering") and "when" in story.told[0].slots:
            story.assume("same_setting", lot.span)
            story.cite(lot.slots["when"], by=lot)
            if lot is not story.told[0]:
                del lot.slots["when"]


def as_whole_times(story: Story) -> None:
    """Let "52 at the weekend" sum up "30 on Saturday and some on Sunday"."""
    events = [lot for lot in story.told if lot.has_amount and lot.does("event") and lot.of is None]
    times = [lot.slots["when"] for lot in events if "when" in lot.slots]
    are_alike = len({(predicate(lot), lot.who, lot.what, lot.mode) for lot in events}) == 1
    if not (are_alike and len(events) == len(set(times)) > 2) or all(t.is_numbered for t in events):
        return
    for lot, whole in ((events[0], times[0]), (events[-1], times[-1])):
        parts = [time for time in times if time != whole]
        if not lot.is_more and all(
            story.overlaps.within(t, whole) or _is_part_of(story, t, whole) for t in parts
        ):
            story.add_setting(lot.slots.pop("when"), lot)
            lot.whole, lot.further, lot.marks = True, False, lot.marks | {Mark.TOTAL}


def widen_descriptions(story: Story) -> None:
    """Widen each lot that stands for all the events of its description."""
    wholes = pairwise(t for t in story.drafts if t.whole and not t.is_count)
    sides = [(a, b) for a, b in wholes if a.span == b.span and (a.slots != b.slots or not a.asked)]
    for lot in story.drafts:
        if lot.asked and lot.whole and not lot.is_count:
            _list_times(story, lot)
        if lot.whole and not (lot.is_count or lot.marked(Mark.SUMMARY)):
            _widen(story, lot)
    for left, right in sides:
        if (predicate(left), left.mode, left.slots) == (predicate(right), right.mode, right.slots):
            raise ambiguous("the text does not say which events are on each side", left.span)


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
    near = story.near(None if lot.what == MONEY else lot.what)
    near = [told for told in near if told is not lot and told.mode is lot.mode]
    if lot.asked and _is_any_verb(story, lot, near):
        lot.verb = ""
    same = _events_of(lot, near)
    _drop_all_aims(story, lot, same)
    _as_the_same_aim(story, lot, same)
    _date_the_steps(story, lot, [t for t in same if lot.verb in ("", t.verb) and not t.whole])
    for slot in _SLOTS if same and story.allows("same_setting") else ():
        if _is_unsettled(story, lot, slot, same) and _is_setting(story, lot, slot, same, near):
            story.assume("same_setting", lot.span)
            story.add_setting(lot.slots.pop(slot), lot)


def _events_of(lot: Draft, near: list[Draft]) -> list[Draft]:
    """Return the events with amounts that may be of a description's frame."""
    is_wide = lot.frame in ("pay", "earn", "get")  # other frames have these as their effect
    same = [t for t in near if t.has_amount and (t.frame == lot.frame or is_wide and t.is_change)]
    if lot.frame == "pay":  # what the payer gets is no payment
        return [t for t in same if t.does("trade") or not (t.does("gains") and t.who == lot.who)]
    return same


def _drop_all_aims(story: Story, asked: Draft, told: list[Draft]) -> None:
    """Let "to build the wall and the step" pick nothing out, if the events are for just those."""

    def words(aim: Thing | None) -> set[str]:
        return set(words_of(aim or Thing())) - story.lexicon.nouns.members("aiming")

    if "doing" not in asked.slots:
        return
    goods = [t.what if t.does("buy") else t.slots.get("for") or t.slots.get("doing") for t in told]
    aims = [words(aim) for aim in goods]
    are_distinct = len(aims) > 1 and all(one - other for one, other in permutations(aims, 2))
    if are_distinct and words(asked.slots["doing"]) == set().union(*aims):
        story.cite(asked.slots.pop("doing"), by=asked)


def _is_any_verb(story: Story, lot: Draft, near: list[Draft]) -> bool:
    """Say whether a general verb stands for its frame. "Got some" would make it one event."""
    told = [t for t in near if t.frame == lot.frame and t.has_amount]
    if lot.does("use") and any(story.lexicon.fits(t.verb, "mishap") for t in told):
        return False  # what is lost is not used
    vague = {(t.frame, t.verb) for t in near if t.marked(Mark.SOME) and not t.is_numbered}
    return (
        story.has_general_verb(lot)
        and (lot.frame, lot.verb) not in vague
        and any(told.frame == lot.frame or told.does("gains", "gives") for told in near)
    )


def _as_the_same_aim(story: Story, asked: Draft, told: list[Draft]) -> None:
    """Let a question's "for the tower" be the story's "to build a tower", or the reverse."""
    for ours, theirs in (("for", "doing"), ("doing", "for")):
        aims = {lot.slots.get(theirs) for lot in told}
        if ours not in asked.slots or None in aims or any(ours in lot.slots for lot in told):
            continue
        words = set(words_of(asked.slots[ours]))
        for aim in filter(None, aims if theirs not in asked.slots else ()):
            short, long = sorted((words, set(words_of(aim))), key=len)
            doing = aim if theirs == "doing" else asked.slots[ours]
            if long - short == {doing.noun} and story.lexicon.fits(doing.noun, "aiming"):
                story.cite(asked.slots.pop(ours), by=asked)
                asked.slots[theirs] = aim
                return


def _date_the_steps(story: Story, asked: Draft, told: list[Draft]) -> None:
    """Let "at first" pick out the first of some events, and "later" those that come after it."""
    is_later = Mark.LATER in asked.slots and "when" not in asked.slots
    if not (is_later or asked.slots.get("when") == _START and told[1:]):
        return
    times = [_SEQUEL if lot.marked(Mark.LATER, Mark.MORE) else _START for lot in told]
    is_in_order = times.count(_SEQUEL) == 1 if is_later else times[0] == _START
    if is_in_order and _START not in times[1:] and all("when" not in t.slots for t in told):
        story.contrast(_START.noun, _SEQUEL.noun)
        for lot, time in zip(told, times, strict=True):
            lot.slots["when"] = time
        if is_later:
            del asked.slots[Mark.LATER]
            asked.slots["when"] = _SEQUEL


def _is_unsettled(story: Story, lot: Draft, slot: str, same: list[Draft]) -> bool:
    """Say whether a slot leaves some of the events in doubt, and may be no part of the point."""
    value, overlaps = lot.slots.get(slot), story.overlaps
    if value is None:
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
    """Say whether a slot's value is given as the setting, and no event of the story leaves it."""
    value = lot.slots[slot]
    if slot != "when":
        return _stays(story, slot, value, same) and _is_given(story, lot, slot, same, near)
    if _is_current(story, value):
        return True
    aftermath = Thing(noun=f"after {value.noun}")  # what dies after a frost dies in it
    if story.lexicon.fits(value.noun, "upheaval") and all(
        t.slots.get(slot) == aftermath for t in same
    ):
        return True
    others = [told.slots[slot] for told in near if told.slots.get(slot, value) != value]
    is_whole = bool(others) and not value.modifiers and not story.lexicon.fits(value.noun, "day")
    is_kept = all(_is_part_of(story, time, value) for time in others)
    is_that_day = value.noun == "day" and set(value.modifiers) <= {"that"}
    return is_kept and (is_whole or is_that_day or _is_given(story, lot, slot, same, near))


def _stays(story: Story, slot: str, value: Thing, same: list[Draft]) -> bool:
    """Say whether no event has another place or purpose than one."""
    places = {t.slots.get("from" if t.does("departs") and slot == "where" else slot) for t in same}
    is_kept = all(t.slots.get(slot) in (None, value) for t in same) and len(places - {None}) < 2
    return is_kept and not _moves_on(story, slot, same)


def _moves_on(story: Story, slot: str, same: list[Draft]) -> bool:
    """Say whether the story goes to another place or a later day, between some of its events."""
    fits, first = story.lexicon.fits, same[0]
    between = story.told[story.told.index(first) : story.told.index(same[-1])]
    is_elsewhere = any(
        t.verb == "attend" or t.marked(Mark.INDIVIDUAL) and t.is_change for t in between
    )
    is_later = any(fits(noun_in(t, "when"), "time") and t.marked(Mark.LATER) for t in same)
    is_told = same[-1].slots.get(slot) is not None
    return (
        slot in ("where", "from")
        and not is_told
        and (is_elsewhere or is_later and "when" not in first.slots)
    )


def _is_part_of(story: Story, time: Thing, whole: Thing) -> bool:
    """Say whether a time is such as lies within another: a morning in a day, a round in a game."""
    fits, noun = story.lexicon.fits, time.noun.rpartition(" ")[2]
    days = {word for word in (*time.modifiers, *time.noun.split()) if fits(word, "day")}
    is_hour = fits(whole.noun, "day") and fits(noun, "daytime") and days <= {whole.noun, noun}
    is_period = fits(whole.noun, "contest") and fits(noun, "period")
    return (is_hour or is_period) and time.owner in (None, whole)


def _is_given(story: Story, lot: Draft, slot: str, same: list[Draft], near: list[Draft]) -> bool:
    """Say whether the story names a value before its events, or they must have had some such."""
    value, first = lot.slots[slot], same[0]
    opening = [t for t in story.told if t.id <= first.id or t.sentence == first.sentence]
    if any(told is not lot and _mentions(told, slot, value) for told in opening):
        return True
    if value in story.settings or story.is_of_the_scene(value):
        return True
    told = {event.slots.get(slot) for event in (near if slot == "when" else same)} - {None}
    if told - {value}:
        return False
    if not lot.asked and lot.sentence == story.told[0].sentence:
        return True
    if told:
        return False
    if slot == "when" and same == [first] and _is_its_time(story, first, value, near):
        return True
    is_worked_out = bool(same[1:]) or not first.is_numbered_in(first.main)
    is_that = slot == "when" and value.modifiers == ("that",)
    return is_that or is_worked_out and _must_have(story, lot, slot)


def _is_its_time(story: Story, event: Draft, time: Thing, near: list[Draft]) -> bool:
    """Say whether the only event is of a time: "for a week" is "the week"."""
    unit = story.lexicon.units.by_word.get(time.noun) if not time.modifiers else None
    is_long = unit and any(m.unit == unit.plural and m.value == 1 for m in event.measures.values())
    return bool(is_long) or time == _START and event is near[0]


def _must_have(story: Story, lot: Draft, slot: str) -> bool:
    """Say whether the events must have had some such shop or occasion, and none is told."""
    fits, noun = story.lexicon.fits, noun_in(lot, slot)
    others = [noun_in(t, slot) for t in story.told if slot in t.slots]
    if (lot.frame, slot) == ("pay", "where"):
        return fits(noun, "institution") and not any(fits(n, "institution") for n in others)
    is_outing = any(fits(noun, name) for name in ("outing", "gathering", "stop"))
    return slot == "when" and is_outing and not others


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
