"""Puts counts and changes in order of time, by their tenses, adverbs and named times."""

from collections import defaultdict

from core.common.errors import ambiguous
from core.engine.model.forms import MONEY, Mode, Thing
from core.engine.reading.draft import Draft, Moment
from core.engine.reading.finishing.occasions import during, may_sum_up
from core.engine.reading.finishing.plans import adopt_plan
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.story import Story

# A count with one of these follows whatever was told before it.
AFTERWARDS = (*LATEST, Mark.LATER, Mark.OVER, Mark.AFTER, *AHEAD)

# An event with one of these follows whatever was told before it.
_SEQUELS = (
    Mark.LATER,
    Mark.MORE,
    Mark.ANOTHER,
    Mark.AGAIN,
    Mark.ALSO,
    Mark.WHEN,
    Mark.AFTER,
    Mark.JOINED,
    *AHEAD,
)
_BACKWARDS = (Mark.EARLIER, Mark.ALREADY, Mark.ANTERIOR)
_RECENT = ("yesterday", "today", "tonight")  # most other named times come before these


def is_first(lot: Draft) -> bool:
    """Say whether a count is of what someone "started with"."""
    return lot.word.startswith(("start", "begin"))


def is_final(lot: Draft) -> bool:
    """Say whether a count is of what someone "ended up with"."""
    return lot.word.startswith(("end", "finish"))


def _behind(event: Draft, count: Draft) -> Moment:
    return event.at[0], 1, count.id


def _looks_back(count: Draft, last: Draft) -> bool:
    """Say whether a count's own words put it before the changes that were told first."""
    is_beside = last.sentence == count.sentence
    is_described = count.does("attribute") and count.marks >= {Mark.RELATIVE, Mark.PAST}
    if count.marked(*_BACKWARDS):
        return is_beside or count.marked(Mark.EARLIER, Mark.PAST)
    return is_beside and is_described and last.does("loses")  # "off a plank that was 2 feet long"


def choose_moment(story: Story, lot: Draft, **moments: Moment) -> None:
    """Give a lot one of some moments. Each is a reading, which its keyword names."""
    options = [(name.replace("_", " "), at) for name, at in moments.items()]
    lot.at = story.choose(options, lot.span, lambda option: option[0])[1]


def compare_times(story: Story, first: Thing | None, second: Thing | None) -> int:
    """Say how two named times lie: -1 or 1 if the first is earlier or later, and 0 if unknown."""
    if first is None or second is None:
        return 0
    years = [int(w) for t in (first, second) for w in t.modifiers[:1] if w.isdecimal()]
    if first.noun == second.noun and len(set(years)) == 2:
        return -1 if years[0] < years[1] else 1
    for run in map(str.split, sorted(story.lexicon.nouns.members("in_order"))):
        ours, theirs = (
            [run.index(word) for word in (*time.modifiers, time.noun) if word in run]
            for time in (first, second)
        )
        if ours and theirs and ours[0] != theirs[0]:
            return -1 if ours[0] < theirs[0] else 1
    return compare_times(story, first.owner, second.owner)


class ChangeIndex:
    """The changes in the order told, indexed by who takes part so that a long story is linear."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.all = [t for t in story.told if t.is_change and (t.is_numbered or not t.whole)]
        self._of: dict[Thing | None, list[Draft]] = defaultdict(list)
        for event in self.all:
            for party in _parties(event) if _is_personal(event) else [None]:
                self._of[party].append(event)

    def bearing_on(self, count: Draft) -> list[Draft]:
        """Return the changes that may be to the things of a count."""
        found = self.all
        if _is_personal(count):
            found = sorted(self._of[count.who] + self._of[None], key=lambda event: event.id)
        self.story.budget.spend(len(found))
        return [event for event in found if self._is_of_kind(event, count)]

    def bears_on(self, event: Draft, count: Draft) -> bool:
        """Say whether a change may be to the things of a count."""
        is_stranger = (
            _is_personal(event) and _is_personal(count) and count.who not in _parties(event)
        )
        return not is_stranger and self._is_of_kind(event, count)

    def _is_of_kind(self, event: Draft, count: Draft) -> bool:
        is_paid = count.what == MONEY and event.does("trade")
        return is_paid or not self.story.overlaps.apart(event.what, count.what)


def _is_personal(lot: Draft) -> bool:
    return lot.who is not None and not lot.who.members


def _parties(event: Draft) -> set[Thing]:
    values = [value for slot, value in event.slots.items() if slot != "what"]
    return {party for value in values for party in (value, *value.members)}


def order_counts(story: Story) -> ChangeIndex:
    """Move each count, and each question, to its moment."""
    for lot in story.told:
        adopt_plan(story, lot)
    timeline = _Timeline(story)
    counts = [lot for lot in story.told if lot.is_count]
    for count in counts:
        if count.of is None:
            timeline.place_count(count)
    for event in timeline.index.all:
        if event.marked(Mark.START, Mark.EARLIER, Mark.ANTERIOR):
            timeline.place_earlier(event, counts)
    frames = {event.frame for event in timeline.index.all}
    for lot in story.told if len(counts) > 1 else ():
        is_only = lot.marked(Mark.SUMMARY) and lot.is_change and lot.frame not in frames
        if is_only and lot.at < counts[0].at:  # it goes on all along
            lot.at = story.before(max(counts, key=lambda count: count.at))
    return timeline.index


class _Timeline:
    """Moves counts and events that are not told in the order in which they happen."""

    def __init__(self, story: Story) -> None:
        self.story, self.cues, self.index = story, story.cues, ChangeIndex(story)
        self.is_in_order = not any(
            event.marked(Mark.PAST, Mark.PERFECT) or "when" in event.slots
            for event in self.index.all
        )
        self.first_step = next(filter(_is_a_step, story.told), None)

    def place_count(self, count: Draft) -> None:
        """Move a count past the changes that its tense or its adverbs put on its other side."""
        if count.marked(Mark.START) or is_first(count):
            if self.first_step and self.first_step.at < count.at:
                count.at = (self.first_step.at[0], -4, count.id)
            count.marks |= {Mark.START}
            return
        is_dated = count.marked(Mark.PAST) and "when" in count.slots
        is_standard = count.marked(Mark.EARLIER) and count.marked(Mark.IMPLIED)  # "than before"
        if (is_dated or is_standard) and self._put_before_now(count):
            return
        if not self.is_in_order or count.marked(Mark.PAST, Mark.BYGONE, *_BACKWARDS):
            near = self.index.bearing_on(count)
            before = [event for event in near if event.at < count.at]
            self._place_among(count, before, [event for event in near if event.at > count.at])

    def _place_among(self, count: Draft, before: list[Draft], after: list[Draft]) -> None:
        """Place a count, given the changes to it that are told before it and after it."""
        if before and _looks_back(count, before[-1]):
            count.at = (before[0].at[0], -2, count.id)
        elif count.marked(Mark.BYGONE):  # "as many as Al had" may be before any of his changes
            if before:
                then = self.story.before(before[0])
                choose_moment(self.story, count, as_it_is_now=count.at, as_it_was=then)
        elif count.whole and count.marked(Mark.IMPLIED):
            later = (t for t in self.story.told if t.id > count.id and t.is_numbered)
            is_retold = any(t.is_count and t.marked(Mark.PAST) for t in later)
            if is_retold and after and after[0].marked(Mark.PAST) and not count.marked(Mark.PAST):
                raise ambiguous("this may be before or after what is told next", count.span)
        elif not (after and self._put_after(count, before, after)) and before:
            self._put_before(count, before)

    def _put_before_now(self, count: Draft) -> bool:
        """Put "last year she had 9" before "she has 12", if no change is told. Say if it is."""
        for told in () if self.index.all else self.story.told[: count.id]:
            stocks = [(t.who, t.what, t.slots.get("holder")) for t in (told, count)]
            is_now = told.is_count and not told.marked(Mark.PAST, *AHEAD) and told.at < count.at
            if is_now and stocks[0] == stocks[1]:
                count.at = (told.at[0], -2, count.id)
                return True
        return False

    def _put_after(self, count: Draft, before: list[Draft], after: list[Draft]) -> bool:
        """Place a count that the changes told after it may precede. Say whether they may."""
        first, is_present = after[0], not count.marked(Mark.PAST, *AHEAD)
        is_loose = not first.marked(Mark.IF, Mark.DEFINITE, *_SEQUELS)
        is_closing = (count.marked(Mark.LEFT) or is_final(count)) and not (is_present or before)
        if is_loose and (inside := during(count, after)):
            count.at = _behind(inside[-1], count)
        elif is_loose and (is_closing or not is_present and may_sum_up(self.story, count, first)):
            self._put_last(count, after, is_sure=is_closing and self.cues.asks_start)
        elif is_present and is_loose and self._is_cause(first, count):
            count.at = _behind(first, count)
        elif is_present and not before and self._is_beside_the_point(count, after):
            count.at = _behind(after[-1], count)
        else:
            return self._put_after_the_past(count, before, after)
        return True

    def _put_after_the_past(self, count: Draft, before: list[Draft], after: list[Draft]) -> bool:
        """Place a count by the tense or the date of the next change. Say whether that is past."""
        first, is_present = after[0], not count.marked(Mark.PAST, *AHEAD)
        is_dated = self._may_precede(first, count) or self._is_on_the_way(first, count)
        if not (is_dated or is_present and first.marked(Mark.PAST, Mark.PERFECT)):
            return False
        if self._is_sequel(first, count, is_dated):
            return True
        is_dated = is_dated and ("when" in count.slots or not self.cues.asks_left)
        is_done = first.marked(Mark.ALREADY) and not (
            self.cues.asks_left or self.cues.marked(Mark.MUST)
        )
        is_why = first.marked(Mark.AS) and first.sentence == count.sentence
        is_latest = is_dated or is_done or is_why or count.marked(Mark.NOW, Mark.LEFT, Mark.STILL)
        if is_latest or not self._is_opening(count, after):
            is_last = is_latest and is_present and not (before or first.marked(Mark.IF))
            is_meant = self.cues.asks_start or is_dated and count.marked(Mark.NOW)
            self._put_last(count, after, is_sure=is_last and is_meant)
        return True

    def _put_last(self, count: Draft, after: list[Draft], *, is_sure: bool) -> None:
        """Put a count behind the changes told after it: surely, or in a second reading."""
        told, count.at = count.at, _behind(after[-1], count)
        if not is_sure:
            choose_moment(
                self.story, count, before_the_later_events=told, after_the_later_events=count.at
            )

    def _is_sequel(self, event: Draft, count: Draft, is_dated: bool) -> bool:
        """Say whether an event's own words put it after a count: "then", "more", "of them"."""
        is_undated = "when" not in event.slots and not event.marked(Mark.ANTERIOR, Mark.EARLIER)
        if event.marked(Mark.IF) and is_undated and self.cues.asks_left:
            return True
        if is_dated:
            return event.is_more and "when" not in count.slots
        is_drawn = event.marked(Mark.DEFINITE) and event.does("loses") and event.is_numbered
        return event.marked(*_SEQUELS) or is_drawn and not self.cues.asks_start

    def _is_cause(self, event: Draft, count: Draft) -> bool:
        """Say whether an event tells why a count has changed: "has 4, as she lost some"."""
        is_vague = event.marks >= {Mark.PAST, Mark.SOME} and event.sentence == count.sentence
        earlier = self.story.told[: count.id]
        return is_vague and any(told.is_count and told.marked(Mark.PAST) for told in earlier)

    def _is_on_the_way(self, event: Draft, count: Draft) -> bool:
        """Say whether an event is "on the way", and the count may be made at the way's end."""
        is_timed = any(
            t.sentence == count.sentence and t.marked(Mark.WHEN, Mark.AFTER)
            for t in self.story.told
        )
        return is_timed and any(value.noun == "way" for value in event.slots.values())

    def _is_beside_the_point(self, count: Draft, after: list[Draft]) -> bool:
        """Say whether "has $4" may as well follow what he bought, as only that is asked about."""
        story = self.story
        is_only = [t for t in story.drafts if t.is_count or t.mode is Mode.REQUIRED] == [count]
        is_told = all(
            t.marked(Mark.PAST) and t.is_numbered and t.mode is Mode.ACTUAL for t in after
        )
        is_new = not any(t.marked(Mark.DEFINITE, Mark.IMPLIED) or t.whole or t.of for t in after)
        frames = {"pay", *(event.frame for event in after)}
        is_asked = all(t.frame in frames or not t.does("loses", "carries") for t in story.asked)
        return is_only and is_told and is_new and is_asked and self.cues.marked(Mark.PAST)

    def _is_opening(self, count: Draft, after: list[Draft]) -> bool:
        """Say whether "has 9" opens the story. It may close it if the gains add up to it."""
        if self.cues.asks_end:
            return True
        total, *gains = (
            lot.measures[lot.main].value if lot.main in lot.measures else None
            for lot in (count, *after)
        )
        is_sum = all(event.does("gains") for event in after) and sum(filter(None, gains)) == total
        return not (is_sum or self.cues.asks_start)

    def _put_before(self, count: Draft, before: list[Draft]) -> None:
        """Give a plain "had 9" a second reading, in which it precedes the changes told first."""
        last = before[-1]
        is_beside = last.sentence == count.sentence and not count.marked(Mark.JOINED)
        is_later = compare_times(self.story, count.slots.get("when"), last.slots.get("when")) > 0
        is_supposed = count.marked(Mark.IF) and last.marked(Mark.IF)
        is_marked = (
            count.marked(Mark.TOTAL, *AFTERWARDS) or is_final(count) or last.marked(Mark.AFTER)
        )
        follows = is_marked or is_beside or is_later or is_supposed
        first = (before[0].at[0], -2, count.id)
        is_all_shared = (
            before == [last] and last.does("share") and not last.is_numbered_in(last.main)
        )
        if is_all_shared and count.marked(Mark.PAST) and not count.marked(*AFTERWARDS):
            count.at = first  # nothing is left to count after all are shared out
        elif count.marked(Mark.PAST) and not (follows or self._is_recount(count, before[0])):
            choose_moment(
                self.story,
                count,
                after_the_earlier_events=count.at,
                before_the_earlier_events=first,
            )

    def _is_recount(self, count: Draft, first: Draft) -> bool:
        """Say whether the same stock was counted before a first change. It has just one start."""
        earlier = (t for t in self.story.told[: count.id] if t.is_count and t.at < first.at)
        return any(told.is_numbered and told.slots == count.slots for told in earlier)

    def _may_precede(self, event: Draft, count: Draft) -> bool:
        """Say whether an event's own time may put it before a count that was told first."""
        ours, theirs = event.slots.get("when"), count.slots.get("when")
        if ours is None or event.marked(Mark.LATER, Mark.FUTURE, Mark.IF):
            return False
        if theirs is None:
            is_dated = self.story.lexicon.fits(ours.noun, "time") and ours.noun != "today"
            is_dated = is_dated and not (
                self.story.lexicon.fits(ours.noun, "meal") and not ours.owner
            )
            return is_dated and event.marked(Mark.PAST) and not count.marked(Mark.PAST)
        found = compare_times(self.story, ours, theirs)
        return found < 0 or found == 0 and ours != theirs and theirs.noun in _RECENT

    def place_earlier(self, event: Draft, counts: list[Draft]) -> None:
        """Put "earlier she gave away 4" before the count that was told just before it."""
        story = self.story
        counts = [
            count
            for count in counts
            if count.at < event.at and not count.marked(Mark.START)
            if self.index.bears_on(event, count)
        ]
        if not counts:
            self._put_first(event)
            return
        is_anterior = event.marked(Mark.ANTERIOR) and not event.marked(Mark.START)
        if is_anterior and (
            event.marked(Mark.IF, Mark.AFTER, Mark.MORE) or "doing" in counts[-1].slots
        ):
            return
        changes = self.index.bearing_on(counts[-1])
        is_next = not any(counts[-1].at < change.at < event.at for change in changes)
        if event.marked(Mark.EARLIER) and is_next and not is_anterior:
            event.at = story.before(counts[-1])
        else:
            then = story.before(counts[0] if event.marked(Mark.START) else counts[-1])
            choose_moment(story, event, after_the_count=event.at, before_the_count=then)

    def _put_first(self, event: Draft) -> None:
        """Put the making of "sold 4. He had made 9." before the changes that it supplies."""
        changes = [t for t in self.story.near(event.what) if t.is_change and t.at < event.at]
        is_supply = event.does("gains") and not (event.is_more and event.marked(*_SEQUELS))
        if (
            changes
            and is_supply
            and not any(t.who == event.who and t.does("gains") for t in changes)
        ):
            event.further, event.at = event.is_more, self.story.before(changes[0])


def _is_a_step(lot: Draft) -> bool:
    """Say whether a lot shows that the story has got past its start."""
    if lot.is_count:
        return lot.marked(*LATEST)
    is_done = lot.is_change and lot.marked(Mark.PAST) and not lot.marked(Mark.PROGRESSIVE)
    return is_done or lot.has_amount
