"""Puts lots in the order in which things happen. Where the text leaves that open, it has two readings."""

from core.engine.model.forms import Measure, Mode, Thing
from core.engine.reading.story import END, MONEY, START, Draft, Moment, Story
from core.model.errors import ambiguous

_AFTERWARDS = frozenset({"now", "left", "still", "later", "over", "future", "would", "after"})
_CONTINUING = frozenset(
    {
        "later",
        "more",
        "another",
        "again",
        "also",
        "if",
        "when",
        "after",
        "joined",
        "future",
        "would",
        "definite",
    }
)


def arrange(story: Story, lots: list[Draft], question: frozenset[str]) -> None:
    """Move each count, and each question, to its moment."""
    if any(word.startswith(("start", "begin")) for word in question):
        question |= {"start"}
    _adopt_plans(story, question)
    events = [lot for lot in story.told if lot.is_change and (lot.is_numbered or not lot.whole)]
    for lot in [lot for lot in story.told if lot.is_count and lot.of is None]:
        _place_count(story, lot, events, question)
    for lot in events:
        if not lot.marks.isdisjoint(("start", "earlier", "anterior")):
            _place_earlier(story, lot)
    counts = [lot for lot in story.told if lot.is_count]
    for lot in story.told if len(counts) > 1 else ():
        if (
            "summary" in lot.marks
            and lot.is_change
            and lot.at < counts[0].at
            and not any(t.frame == lot.frame for t in events)
        ):
            lot.at = story.before(max(counts, key=lambda count: count.at))  # it goes on all along
    for lot in lots:
        if lot.asked and lot.at[0] == END and ("reference" not in lot.marks):
            _place_question(story, lot, events)
    _after_their_parts(story)
    for lot in story.told:
        if lot.of and ("contents" in lot.marks or "part" in lot.marks):
            lot.at = (
                lot.of.at
                if "contents" in lot.marks
                else (lot.of.at[0], lot.of.at[1], lot.id + 10**6)
            )


def _adopt_plans(story: Story, question: frozenset[str]) -> None:
    """A question about what will be takes what is planned as done, and one about now does not."""
    is_later = not question.isdisjoint(("future", "would"))
    for lot in story.told:
        if lot.mode is Mode.PLANNED and is_later and lot.is_numbered:
            lot.mode = Mode.ACTUAL
        elif (
            lot.mode is Mode.REQUIRED
            and is_later
            and "left" in question
            and (lot.is_numbered or "pay" in lot.traits)
        ):
            raise ambiguous("this may or may not have been done by then", lot.span)
        elif (
            lot.mode in (Mode.PLANNED, Mode.REQUIRED)
            and lot.is_numbered
            and "past" in lot.marks
            and not lot.traits.isdisjoint(("gains", "loses"))
            and {"have", "present"} <= question
        ):
            raise ambiguous("this may or may not have been done by now", lot.span)
        elif (
            "future" in lot.marks
            and not is_later
            and lot.mode is Mode.ACTUAL
            and not lot.is_count
            and not any(t.is_count and "future" in t.marks for t in story.told)
        ):
            if (
                question & {"perfect", "past"}
                and "perfect" not in lot.marks
                and "if" not in lot.marks
                or "now" in question
                and lot.is_change
            ):
                lot.mode = Mode.PLANNED
            elif lot.is_change and "have" in question and not question & {"left", "total"}:
                raise ambiguous("this may or may not have been done by now", lot.span)


def _bears_on(story: Story, event: Draft, count: Draft) -> bool:
    parties = {
        p for s, value in event.slots.items() if s != "what" for p in (value, *value.members)
    }
    is_involved = (
        count.who is None
        or event.who is None
        or count.who in parties
        or count.who.members
        or event.who.members
    )
    is_paid = count.what == MONEY and "trade" in event.traits
    return bool(is_involved) and (is_paid or not story.overlaps.apart(event.what, count.what))


def _place_count(story: Story, count: Draft, events: list[Draft], question: frozenset[str]) -> None:
    marks = count.marks
    if "start" in marks or count.word.startswith(("start", "begin")):
        changes = (
            [
                t
                for t in story.told[: story.told.index(count)]
                if not t.is_count
                and (
                    t.is_numbered
                    or "some" in t.marks
                    or t.marks.isdisjoint(("progressive",))
                    and t.is_change
                    and "past" in t.marks
                )
            ]
            if len(story.told) < 60
            else events
        )
        counts = [
            t
            for t in story.told[:60]
            if t.is_count and t.at < count.at and not t.marks.isdisjoint(("now", "left", "still"))
        ]
        first = min((*changes[:1], *counts[:1]), key=lambda lot: lot.at, default=None)
        if first and first.at < count.at:
            count.at = (first.at[0], -4, count.id)
        count.marks |= {"start"}
        return
    told = (
        [event for event in events[-20:] if event.at < count.at and _bears_on(story, event, count)]
        if marks & {"earlier", "already", "anterior"}
        else []
    )
    if told and ("earlier" in marks or "past" in marks or told[-1].sentence == count.sentence):
        count.at = (told[0].at[0], -2, count.id)
        return
    if "bygone" in marks:  # "as many as Al had" may be before any of his changes
        changes = [e for e in events if e.at < count.at and _bears_on(story, e, count)]
        moments = [count.at, *map(story.before, changes[:1])]
        count.at = story.choose(
            moments, count.span, lambda at: "as it is now" if at == moments[0] else "as it was"
        )
        return
    if (
        not events
        or count.whole
        and "implied" in marks
        or len(events) > 40
        and not marks & {"now"}
        and "when" not in count.slots
        and "past" not in marks
        and not any("past" in e.marks for e in events[-1:])
    ):
        return
    story.effort.spend(len(events))
    near = [event for event in events if _bears_on(story, event, count)]
    before = [event for event in near if event.at < count.at]
    after = [event for event in near if event.at > count.at]
    is_present = "past" not in marks and marks.isdisjoint(("future", "would"))
    is_closing = "left" in marks or count.word.startswith(("end", "finish"))
    if (
        is_closing
        and not is_present
        and after
        and not before
        and after[0].marks.isdisjoint(_CONTINUING)
    ):
        last = (after[-1].at[0], 1, count.id)
        count.at = (
            last
            if question & {"start", "earlier"}
            else story.choose(
                [count.at, last],
                count.span,
                lambda at: "after the later events" if at == last else "before the later events",
            )
        )
    elif after and (
        is_present and after[0].marks & {"past", "perfect"} or _may_precede(story, after[0], count)
    ):
        is_sequel = not after[0].marks.isdisjoint(
            _CONTINUING - {"definite", "if"}
        ) and not _may_precede(story, after[0], count)
        is_last = (
            not marks.isdisjoint(("now", "left"))
            and not is_sequel
            and "if" not in after[0].marks
            and is_present
        )
        is_opening = is_sequel or (
            not marks & {"now", "left"}
            and not _may_precede(story, after[0], count)
            and not question.isdisjoint(
                ("left", "now", "still", "total", "future", "would", "over", "remain")
            )
        )
        is_sum = (
            all("gains" in e.traits for e in after)
            and sum(e.measures.get(e.main, Measure("", "")).value or 0 for e in after)
            == count.measures.get(count.main, Measure("", "")).value
        )
        is_opening = is_opening or not (
            is_sum
            or marks & {"now", "left"}
            or question & {"start", "earlier"}
            or _may_precede(story, after[0], count)
        )
        last = (after[-1].at[0], 1, count.id)
        if is_last and not before and question & {"start", "earlier"}:
            count.at = last
        elif not is_opening:
            count.at = story.choose(
                [count.at, last],
                count.span,
                lambda at: "after the later events" if at == last else "before the later events",
            )
    elif (
        before
        and "past" in marks
        and marks.isdisjoint(_AFTERWARDS | {"total"})
        and (before[-1].sentence != count.sentence or "joined" in marks)
        and not count.word.startswith(("end", "finish"))
        and not _follows(story, count, before[-1])
    ):
        first = (before[0].at[0], -2, count.id)
        count.at = story.choose(
            [count.at, first],
            count.span,
            lambda at: "before the earlier events" if at == first else "after the earlier events",
        )


def _run(story: Story, first: Thing | None, second: Thing | None) -> int:
    """Say how two named times lie: -1 or 1 if the first is earlier or later, and 0 if unknown."""
    for one, other in ((first, second), (first and first.owner, second and second.owner)):
        if one is None or other is None:
            continue
        for run in story.lexicon.nouns.members("in_order"):
            words = run.split()
            places = [
                next((words.index(w) for w in (*t.modifiers, t.noun) if w in words), None)
                for t in (one, other)
            ]
            if places[0] is not None and places[1] is not None and places[0] != places[1]:
                return -1 if places[0] < places[1] else 1
    return 0


def _follows(story: Story, count: Draft, event: Draft) -> bool:
    return (
        _run(story, count.slots.get("when"), event.slots.get("when")) > 0
        or "after" in event.marks
        or "if" in count.marks
        and "if" in event.marks
    )


def _may_precede(story: Story, event: Draft, count: Draft) -> bool:
    """Say whether an event's own time may put it before a count that was told first."""
    ours, theirs = event.slots.get("when"), count.slots.get("when")
    if ours is None or not event.marks.isdisjoint(("later", "future", "if")):
        return False
    if theirs is None:
        return (
            "past" not in count.marks
            and "past" in event.marks
            and story.lexicon.fits(ours.noun, "time")
            and ours.noun != "today"
        )
    order = _run(story, ours, theirs)
    return order < 0 or (order == 0 and ours != theirs and theirs.noun in ("today", "tonight"))


def _place_earlier(story: Story, event: Draft) -> None:
    """ "Earlier she gave away 4" comes before the count that was told just before it."""
    counts = [
        lot
        for lot in story.told
        if lot.is_count
        and lot.at < event.at
        and "start" not in lot.marks
        and _bears_on(story, event, lot)
    ]
    if counts and "anterior" in event.marks and "start" not in event.marks:
        if (
            "if" not in event.marks
            and "after" not in event.marks
            and "doing" not in counts[-1].slots
        ):
            event.at = story.choose(
                [event.at, story.before(counts[-1])],
                event.span,
                lambda at: "after the count" if at == event.at else "before the count",
            )
    elif counts and "earlier" in event.marks:
        event.at = story.before(counts[-1])
    elif counts:
        event.at = story.choose(
            [event.at, story.before(counts[0])],
            event.span,
            lambda at: "after the count" if at == event.at else "before the count",
        )


def _place_question(story: Story, lot: Draft, events: list[Draft]) -> None:
    marks = lot.marks
    if lot.is_change:  # an event that was not told comes just before the last count
        counts = [
            t
            for t in story.told
            if t.is_count
            and not story.overlaps.apart(t.what, lot.what)
            or t.is_count
            and t.main == "money"
        ]
        if counts:
            lot.at = story.before(max(counts, key=lambda count: count.at))
        for made in (
            events if "use" in lot.traits and not any("use" in e.traits for e in events) else ()
        ):
            if "make" in made.traits and made.who == lot.who:
                made.of = lot  # what the making took is what is asked for
        return
    if not lot.is_count:
        return
    if (when := lot.slots.get("when")) is not None:
        dated = [t for t in story.told if t.is_count and t.slots.get("when") == when]
        told = [t for t in story.told if "when" in t.slots]
        since = [e for e in events if dated and e.at > dated[-1].at and _bears_on(story, e, lot)]
        if (
            since
            and (
                marks & _AFTERWARDS
                or "past" not in marks
                and not any("when" in e.slots for e in since)
            )
            and not any(story.overlaps.apart(e.slots.get("when"), when) for e in since)
        ):
            if any(e.slots.get("when") not in (None, when) for e in since):
                lot.mode = Mode.SUPPOSED
        elif dated:
            lot.at = story.moment(dated[-1].at[0], 1)
        elif not (
            told
            and all(t.slots["when"] == when for t in told)
            and story.allows("same_setting")
            and ("past" not in marks or not marks.isdisjoint(_AFTERWARDS))
        ):
            lot.mode = Mode.SUPPOSED
        return
    if lot.landmark and _place_by_landmark(story, lot, lot.landmark, events):
        return
    start = _start(story, events)
    supposed = [e for e in events if e.marks & {"if", "future"}]
    counts = [t for t in story.told if t.is_count and not story.overlaps.apart(t.what, lot.what)]
    is_echo = bool(counts) and any("loses" in e.traits and e.at < counts[0].at for e in events)
    if story.asked_before:
        lot.at = story.before(story.asked_before)
        return
    if not marks.isdisjoint(("start", "earlier")) or lot.word.startswith(("start", "begin")):
        lot.at = start
        if "earlier" in marks and len(events) > 1:
            last = story.before(events[-1])
            lot.at = story.choose(
                [start, last],
                lot.span,
                lambda at: "at the start" if at == start else "before the last event",
            )
        lot.marks |= {"presupposed"}
    elif (
        ("now" in marks or "past" not in marks)
        and supposed
        and "future" not in marks
        and "would" not in marks
        and any(t.is_count and not t.marks.isdisjoint(("future", "would")) for t in story.told)
    ):
        lot.at = story.before(supposed[0])
    elif (
        "past" in marks
        and marks.isdisjoint(_AFTERWARDS | {"compared", "perfect"})
        and ("total" not in marks or is_echo)
        and not lot.word.startswith(("end", "finish"))
        and events
        and not any("trailing" in e.marks or "if" in e.marks for e in events[-1:])
    ):
        if any(_bears_on(story, event, lot) for event in events) and any(
            t.is_count and not story.overlaps.apart(t.what, lot.what) for t in story.told
        ):
            end = lot.at
            lot.at = story.choose(
                [end, start], lot.span, lambda at: "at the end" if at == end else "at the start"
            )


def _place_by_landmark(story: Story, lot: Draft, landmark: Thing, events: list[Draft]) -> bool:
    """Put "after lunch" behind the events of lunch. Say whether any event is of that time."""
    within, side = story.overlaps.within, 1 if "now" in lot.marks else -1
    named = [
        e for e in events if any(within(v, landmark) for s, v in e.slots.items() if s != "what")
    ]
    if named:
        lot.at = story.moment(named[-1].at[0], 1) if side > 0 else story.before(named[0])
    for event in events:
        if event not in named and (when := event.slots.get("when")):
            order = _run(story, when, landmark)
            told = (-1 if event.at < lot.at else 1) if named else -side
            is_time = any(story.lexicon.fits(landmark.noun, c) for c in ("time", "event"))
            is_vague = "edge" in lot.marks or not is_time and len(events) == 1
            may_span = is_vague and not named and when.noun != landmark.noun
            if order != told and (order or not may_span):
                raise ambiguous(
                    "this may be before or after the time that is asked about", event.span
                )
    return bool(named)


def _start(story: Story, events: list[Draft]) -> Moment:
    """The start is after the opening counts, and before anything has changed."""
    opening = min((t.at for t in story.told if t.is_count), default=(START, 0, 0))
    later = [
        t
        for t in story.told
        if t.is_count
        and (
            not t.marks.isdisjoint(("now", "left", "still")) or t.word.startswith(("end", "finish"))
        )
    ]
    doings = [
        t
        for t in story.told
        if not t.is_count and "idle" not in t.traits and t.mode is Mode.ACTUAL and t.at > opening
    ]
    first = min((*events, *later, *doings), key=lambda lot: lot.at, default=None)
    return story.moment(first.at[0], -3) if first else story.moment(END)


def _after_their_parts(story: Story) -> None:
    """A total that is told first comes after the counts or events that then tell its parts."""
    told = sorted(story.told, key=lambda lot: lot.at)
    runs: dict[int, Draft] = {}
    last = None
    for lot in reversed(told):
        is_opening = lot.is_count and lot.marks.isdisjoint(("now", "left", "later"))
        last = (last or lot) if is_opening else None
        if last:
            runs[lot.id] = last
    for position, lot in enumerate(told):
        if (
            lot.is_count
            and (lot.whole or not lot.is_numbered and "implied" not in lot.marks)
            and lot.id in runs
            and lot.of is None
        ):
            if runs[lot.id] is not lot:
                lot.at, lot.whole = (runs[lot.id].at[0], 2 + (not lot.is_numbered), lot.id), True
            lot.whole = lot.whole or "individual" not in lot.marks
        elif lot.whole and not lot.is_count and lot.mode is not Mode.SUPPOSED:
            story.effort.spend(1)
            _cover_later_parts(
                story,
                lot,
                told[position + 1 : position + 12] if len(told) > 40 else told[position + 1 :],
            )


def _cover_later_parts(story: Story, whole: Draft, later: list[Draft]) -> None:
    overlaps = story.overlaps
    parts = [
        lot
        for lot in later
        if lot.frame == whole.frame
        and not lot.whole
        and (lot.verb == whole.verb or not whole.verb)
        and all(overlaps.within(lot.slots.get(slot), value) for slot, value in whole.slots.items())
    ]
    if parts and (not parts[0].further or not whole.is_numbered and "implied" not in whole.marks):
        whole.at = (parts[-1].at[0], 2, whole.id)
