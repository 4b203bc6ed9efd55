"""A story of a level that may go below zero: a temperature, an elevation, a balance or a debt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.common.errors import RefusalError, Span, ambiguous
from core.engine.model.forms import NUMBER, Amount, Measure
from core.engine.model.statements import Fact, Phrase
from core.engine.reading.lines.line import Line
from core.engine.reading.lines.readouts import MEASURES, Readout, readout
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import phrases_in
from core.engine.reading.story import Story

_DAY = 24  # hours
_MOST_OF_A_DAY = 20  # times that are further apart than this may as well be the other way round


@dataclass(eq=False)
class _Point:
    """The level at one moment."""

    amount: Amount
    told: Readout
    holders: set[str]
    times: set[str]
    is_stated: bool = False


def _unclear(span: Span) -> RefusalError:
    return ambiguous("the text does not say which level this is", span)


def _are_of_one(points: Sequence[_Point]) -> bool:
    return len({frozenset(point.holders) for point in points}) == 1


class Levels(Line[Readout]):
    """Answers for a level after some changes or before them, and for the gap between two."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        words = set(story.text.lower().replace("?", " ").replace(".", " ").split())
        sorts = (sort for sort in ("debt", "balance") if words & self.listed(f"of_a_{sort}"))
        self.sort, self.unit = next(sorts, "level"), ""
        self.points: list[_Point] = []

    def describe(self, fact: Fact) -> Readout:
        return readout(self, self.sort, fact)

    def answer(self, question: Fact) -> tuple[Amount, str]:
        asked = self.describe(question)
        story = [*self.told, *[asked] * bool(asked.value or asked.change)]
        amounts = [phrase for t in story for phrase in (t.before, t.change, t.value) if phrase]
        units = (phrase for phrase in phrases_in(question) if self.measure(phrase))
        scales = {word for phrase in (*amounts, *units) for word in phrase.modifiers}
        if not amounts or len(scales) > 1 or not scales <= self.listed("temperature_scale"):
            raise self.misfit(question.span)
        if asked.length and story[-1].per and not story[-1].length:  # "after 6 hours"
            story[-1].length, asked.length = asked.length, None
        is_ahead = any(told.change and not told.marks.isdisjoint(AHEAD) for told in story)
        if asked.length and not asked.per or is_ahead and asked.marks.isdisjoint(AHEAD):
            raise self.misfit(question.span)
        self.unit = self.units.plural(amounts[0].noun)
        for told in story:
            self._follow(told)
        if asked.count:
            self.story.tally(asked.count, [point.amount for point in self.points])
        return self._asked(asked), self.unit_asked(question, MEASURES) or self.unit

    def _follow(self, told: Readout) -> None:
        """Add the points that a clause tells of."""
        is_rated = bool(told.per) == bool(told.length) and (told.change or not told.per)
        if not (is_rated and (told.change or told.value)):
            raise self.misfit(told.span)
        if told.before:
            level = self._level(told.before, told)
            self.points.append(_Point(level, told, told.holders, set(), is_stated=True))
        if told.change:
            self._move(told, told.change)
        elif told.value:
            self._state(told, self._level(told.value, told))

    def _state(self, told: Readout, level: Amount) -> None:
        """Add a level that is told. The first one after some changes is where they led."""
        last = self.points[-1] if self.points else None
        is_open = not any(point.is_stated for point in self.points)
        if last and is_open and told.holders <= last.holders:
            self.story.equate(last.amount, level, told.span)
            last.is_stated, last.times = True, last.times | told.times
            return
        holders = told.holders or (last.holders if last else set())
        self.points.append(_Point(level, told, holders, told.times, is_stated=True))
        if told.way and last:  # "fell to -3" must be a fall
            self._gap(self.points[-1], last, told.way, told.span)

    def _move(self, told: Readout, change: Phrase) -> None:
        """Add the point to which a rise or a fall leads."""
        story, span, start = self.story, told.span, self._start(told)
        is_plain = {*change.marks} <= {Mark.MORE, Mark.FEWER, Mark.ANOTHER}
        if not (is_plain and change.number and change.number.value >= 0):
            raise self.misfit(change.span)
        unit = self.units.plural(change.noun) + f" per {told.per}" * bool(told.per)
        size = story.number(change.number, unit)
        if told.length and told.length.number:
            length = story.number(told.length.number, self.units.plural(told.length.noun))
            size = story.name(
                story.result("product", span, self.unit, left=length, right=size), "the change"
            )
        level = self._signed(told.way, start.amount, size, span)
        story.name(level, "the higher level" if told.way > 0 else "the lower level")
        if told.value:
            story.equate(level, self._level(told.value, told), span)
        holders = told.holders if told.standard and told.holders else start.holders
        self.points.append(_Point(level, told, holders, told.times, bool(told.value)))

    def _start(self, told: Readout) -> _Point:
        """Return the point from which a change starts, or with which a level is compared."""
        if told.standard:
            return self._named(told.standard, self.points, told.span)
        if not self.points:
            level = self.story.unknown(told.span, self.unit, signed=True)
            self.story.name(level, "the level at first")
            self.points.append(_Point(level, Readout(told.span), told.holders, set()))
        last = self.points[-1]
        is_present = last.is_stated and Mark.PAST not in last.told.marks or "now" in last.times
        is_earlier = Mark.ANTERIOR in told.marks and (told.is_period or not told.times)
        is_earlier |= is_present and Mark.PAST in told.marks or Mark.EARLIER in told.marks
        is_its = told.holders <= last.holders and (told.holders or _are_of_one(self.points))
        if is_earlier or not is_its:
            raise ambiguous("the text does not say from which level this starts", told.span)
        return last

    def _signed(self, way: int, start: Amount, size: Amount, span: Span) -> Amount:
        name, number = "plus" if way > 0 else "excess", Measure(NUMBER, self.unit)
        return self.story.relate(name, span, number, signed=True, left=start, right=size)

    def _way_from_zero(self, phrase: Phrase | None, told: Readout) -> int:
        """Return -1 if an amount is counted downwards, 1 if upwards, and 0 if it has its sign."""
        marks = phrase.marks if phrase else ()
        is_down = phrase and phrase.attribute == "depth" or told.words & self.listed("below_zero")
        return 1 if Mark.ABOVE in marks else -1 if Mark.BELOW in marks or is_down else 0

    def _level(self, phrase: Phrase, told: Readout) -> Amount:
        """Return a level, which is negative if it is below zero, a depth or a debt."""
        story, unit, way = (
            self.story,
            self.units.plural(phrase.noun),
            self._way_from_zero(phrase, told),
        )
        number, origin = phrase.number, phrase.size and phrase.size.number
        if not number or way and number.value < 0 or {*phrase.marks} - {Mark.BELOW, Mark.ABOVE}:
            raise self.misfit(phrase.span)
        size = story.number(number, unit, signed=True)
        if not (way < 0 or origin):
            return size
        zero = story.number(origin, unit) if origin else story.constant(0, phrase.span, unit)
        return story.name(self._signed(way, zero, size, phrase.span), "the level")

    def _named(self, words: set[str], points: Sequence[_Point], span: Span) -> _Point:
        found = [point for point in points if words <= point.holders | point.times]
        if len(found) != 1:
            raise _unclear(span)
        return found[0]

    def _gap(self, later: _Point, earlier: _Point, way: int, span: Span) -> Amount:
        high, low = (later, earlier) if way > 0 else (earlier, later)
        gap = self.story.result("excess", span, self.unit, left=high.amount, right=low.amount)
        return self.story.name(gap, "the difference")

    def _asked(self, asked: Readout) -> Amount:
        """Return the level, the change or the difference that a question asks for."""
        story, span, points = self.story, asked.span, self.points
        if asked.change:  # "what is 5 degrees colder than -2?"
            return points[-1].amount
        if asked.standard is not None:
            return self._compared(asked, asked.standard)
        if asked.words & self.listed("between_levels"):
            first, last = (point.amount for point in self._both(asked))
            gap = story.result("difference", span, self.unit, left=first, right=last)
            return story.name(gap, "the difference")
        if asked.way or asked.words & self.listed("changing_a_level"):
            if not _are_of_one(points):
                raise _unclear(span)
            earlier, later = self._both(asked)
            is_named = (
                asked.times and asked.times <= earlier.times and not asked.times <= later.times
            )
            if is_named:  # "how much warmer was it in the morning?"
                earlier, later = later, earlier
            return self._gap(later, earlier, asked.way or 1, span)
        point, way = self._point(asked), self._way_from_zero(asked.asked, asked)
        if not way:
            return point.amount
        zero = replace(point, amount=story.constant(0, span, self.unit))
        return self._gap(point, zero, way, span)

    def _compared(self, asked: Readout, standard: set[str]) -> Amount:
        """Return how much higher or lower one level is than another. One may go unnamed."""
        sides, rest, found = (asked.holders | asked.times, standard), list(self.points), {}
        for side in sorted((0, 1), key=lambda side: not sides[side]):
            found[side] = self._named(sides[side], rest, asked.span)
            rest.remove(found[side])
        if not asked.way:
            raise self.misfit(asked.span)
        return self._gap(found[0], found[1], asked.way, asked.span)

    def _both(self, asked: Readout) -> Sequence[_Point]:
        """Return the story's two points, if a question names nothing besides."""
        known = {word for point in self.points for word in point.holders | point.times}
        is_dated = all(point.times for point in self.points) and not asked.is_period
        if len(self.points) != 2 or asked.holders - known or is_dated and asked.times - known:
            raise _unclear(asked.span)
        return self.points

    def _point(self, asked: Readout) -> _Point:
        """Return the point that a question is about."""
        span, times = asked.span, asked.times - {"now"}
        own = [point for point in self.points if asked.holders <= point.holders]
        if not _are_of_one(own):
            raise _unclear(span)
        first, last = own[0], own[-1]
        is_start = asked.marks & {Mark.START, Mark.EARLIER} or asked.words & self.listed(
            "first_level"
        )
        if is_start and (times <= first.times or not first.times):
            return first
        if times and any(times <= point.times for point in own):
            return self._named(times, own, span)
        is_past = Mark.PAST in asked.marks and "now" not in asked.times
        if is_past and not first.is_stated:
            if times and last.times - {"now"} and not self._are_in_order([times, last.times]):
                raise _unclear(span)
            return first
        is_next = not last.times or last.told.is_period or "next" in times
        is_later = is_next and self._are_in_order([*(point.times for point in own), times])
        if not is_later and times or last.is_stated and (times or is_past):
            raise _unclear(span)
        self.story.assume("nothing_changes", span)
        return last

    def _are_in_order(self, times: list[set[str]]) -> bool:
        """Say whether some times follow one another within a day. The last must be known."""
        hours = [min(filter(None, map(self._hour, words)), default=None) for words in times]
        known = [hour for hour in hours if hour]
        is_near = sum((later - hour) % _DAY for hour, later in pairwise(known)) < _MOST_OF_A_DAY
        return "next" in times[-1] or bool(hours[-1]) and is_near

    def _hour(self, word: str) -> int | None:
        """Return about when in the day a time is, from 1 to 24."""
        if word.isdigit():
            return int(word) // 60 or _DAY
        entries = self.lexicon.look_up(word)
        return next((int(hour) for terminal, hour in entries if terminal == "HOUR_OF_DAY"), None)
