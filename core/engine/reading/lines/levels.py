"""A story of a level that may go below zero: a temperature, an elevation, a balance or a debt."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from core.common.errors import RefusalError, Span, ambiguous
from core.engine.model.forms import DURATIONS, NUMBER, Amount, Measure
from core.engine.model.statements import Number, Phrase
from core.engine.reading.lines.line import OBJECT, SUBJECT, Line, Remark
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import has_mark, is_asked
from core.engine.reading.reference.naming import AND
from core.engine.reading.story import Story

_DAY = 24  # hours
_MOST_OF_A_DAY = 20  # times that are further apart than this may as well be the other way round
_SLOTS = {"from": "before", "than": "before", "to": "value", "at": "value", "per": "per"}
_NAMED_TIMES = {"midnight": "0", "noon": "720", "midday": "720"}
_LASTING = ("for", "in", "after", "later", "over")
_NAMING = (SUBJECT, OBJECT, "adverb", "on", "during", "through", "when", "into", "unit", "by")


@dataclass(eq=False)
class _Readout:
    """A clause about a level: where it was, how it moved, and where it came to."""

    span: Span
    marks: frozenset[str] = frozenset()
    words: set[str] = field(default_factory=set)  # all of them, with the verb
    holders: set[str] = field(default_factory=set)  # whose it is, or where
    times: set[str] = field(default_factory=set)
    is_period: bool = False  # its time is one during which it moves
    standard: set[str] | None = None  # the words after "than"
    count: Number | None = None  # of "the two temperatures"
    way: int = 0  # 1 if it rises or is higher, and -1 if it falls or is lower
    # Its amounts: the level "before", the "change" ("per" some time, for a "length" of time),
    # the level's "value", and what is "asked".
    amounts: dict[str, Phrase] = field(default_factory=dict)


@dataclass(eq=False)
class _Point:
    """The level at one moment."""

    amount: Amount
    told: _Readout
    holders: set[str]
    times: set[str]
    is_stated: bool = False


def _unclear(span: Span) -> RefusalError:
    return ambiguous("the text does not say which level this is", span)


def _compares(amount: Phrase) -> bool:
    """Say whether an amount is like "5 degrees colder"."""
    return bool(amount.attribute) and has_mark(amount, Mark.MORE, Mark.FEWER)


def _are_of_one(points: Sequence[_Point]) -> bool:
    return len({frozenset(point.holders) for point in points}) == 1


class Levels(Line):
    """Answers for a level after some changes or before them, and for the gap between two."""

    measures = ("degree", "length", "money", *DURATIONS)

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        words = set(story.text.lower().replace("?", " ").replace(".", " ").split())
        sorts = (sort for sort in ("debt", "balance") if words & self.listed(f"of_a_{sort}"))
        self.sort, self.unit = next(sorts, "level"), ""
        self.points: list[_Point] = []

    def amount(self, asked: Remark) -> Amount:
        *story, question = map(self._readout, (*self.told, asked))
        amounts = question.amounts
        if amounts.keys() & {"value", "change"}:
            story.append(question)
        elif "length" in amounts:  # "after 6 hours"
            if not story or "length" in story[-1].amounts:
                raise self.misfit(asked.span)
            story[-1].amounts["length"] = amounts["length"]
        phrases = [p for told in (*story, question) for p in told.amounts.values()]
        levels = [p for p in phrases if p.number and self.measure(p) not in DURATIONS]
        scales = {word for phrase in phrases for word in phrase.modifiers}
        scales |= question.words & self.listed("temperature_scale")
        is_ahead = any("change" in t.amounts and not t.marks.isdisjoint(AHEAD) for t in story)
        is_plain = len(scales) < 2 and scales <= self.listed("temperature_scale")
        if not (levels and is_plain) or is_ahead and asked.marks.isdisjoint(AHEAD):
            raise self.misfit(asked.span)
        self.unit = self.units.plural(levels[0].noun)
        for told in story:
            self._follow(told)
        if question.count:
            self.story.tally(question.count, [point.amount for point in self.points])
        return self._asked(question)

    def _readout(self, remark: Remark) -> _Readout:
        """Sort the words and the amounts of a clause."""
        found, subjects = _Readout(remark.span, remark.marks, {*remark.verbs}), list[Phrase]()
        found.times |= remark.marks & {"now"}
        for role, phrase in remark.names:
            self._label(found, role, phrase)
            subjects += [phrase] * (role == SUBJECT and Mark.WHAT in remark.marks)  # "the rise"
        named = remark.verbs | self.words(subjects)
        sides = ((1, f"raising_a_{self.sort}"), (-1, f"lowering_a_{self.sort}"))
        ways = [way for way, name in sides if named & self.listed(name)]
        is_read = len(ways) == 1 or not ways and remark.verbs & self.listed("telling_a_level")
        is_paid_for = self.sort == "debt" and ways and any(r == "for" for r, _ in remark.names)
        if not is_read or is_paid_for or remark.marks & {Mark.MUST, Mark.PLAN, Mark.CAN}:
            raise self.misfit(remark.span)
        found.way = sum(ways)
        for role, phrase in remark.amounts:
            self._place(found, role, phrase)
        for role, other in remark.others:
            if role not in ("than", "among", "between") or other.amounts:
                raise self.misfit(remark.span)
            side = _Readout(remark.span) if role == "than" else found
            for name, phrase in other.names:
                self._label(side, name, phrase)
            found.standard = side.holders | side.times if role == "than" else None
        return found

    def _place(self, found: _Readout, role: str, phrase: Phrase) -> None:
        """Put an amount in its slot."""
        if _compares(phrase):
            is_up = (Mark.MORE in phrase.marks) != (phrase.attribute == "depth")
            found.way = found.way or (1 if is_up else -1)
        is_first = "before" not in found.amounts
        slots = _SLOTS | dict.fromkeys((SUBJECT, OBJECT, "by"), "change" if found.way else "value")
        slots |= dict.fromkeys(("among", "between"), "before" if is_first else "value")
        slots |= {"at": "before"} if found.way else {}  # "a diver at -5 m rises"
        if self.measure(phrase) in DURATIONS:
            slots = dict.fromkeys(_LASTING, "length") | {"per": "per"}
        slot = "asked" if is_asked(phrase) else slots.get(role)
        is_rate = self.measure(phrase) in DURATIONS and not (phrase.number or phrase.modifiers)
        if slot is None or slot in found.amounts or slot == "per" and not is_rate:
            raise self.misfit(phrase.span)
        found.amounts[slot] = phrase

    def _label(self, found: _Readout, role: str, phrase: Phrase) -> None:
        """Read a phrase that says whose level it is, or when."""
        light, words = self.listed("light_in_a_level"), self.words([phrase])
        found.words |= words
        if phrase.number and self.measure(phrase) == "clock":  # it is named by its minutes
            words = {str(phrase.number.value)}
        elif phrase.noun in _NAMED_TIMES:
            words = {_NAMED_TIMES[phrase.noun]}
        elif phrase.number and phrase.determiner == "the":
            found.count = phrase.number
        if role not in (*_NAMING, *_SLOTS, *_LASTING):
            raise self.misfit(phrase.span)
        words -= {AND, *light, *self.units.by_word.keys() - {"day"}}
        words -= {"last"} if phrase.noun in light else set()
        times = {word for word in words if word.isdigit() or self.lexicon.fits(word, "time")}
        times |= words & self.listed("dating_a_level")
        found.times |= times
        found.is_period |= bool(times) and role not in ("at", "by", "on", SUBJECT, OBJECT)
        if self.sort == "balance" and role != SUBJECT and phrase.noun != "account":
            words = self.words(filter(None, [phrase.owner]))  # what is bought does not say whose
        is_debtor = self.sort == "debt" and role == SUBJECT
        found.holders |= {f"{word} owes" if is_debtor else word for word in words - times}

    def _follow(self, told: _Readout) -> None:
        """Add the points that a clause tells of."""
        before, change, value, per = map(told.amounts.get, ("before", "change", "value", "per"))
        if bool(per) != ("length" in told.amounts) or not (change or value and not per):
            raise self.misfit(told.span)
        if before:
            self.points.append(_Point(self._level(before, told), told, told.holders, set(), True))
        if change:
            self._move(told, change)
        elif value:
            self._state(told, self._level(value, told))

    def _state(self, told: _Readout, level: Amount) -> None:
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

    def _move(self, told: _Readout, change: Phrase) -> None:
        """Add the point to which a rise or a fall leads."""
        story, span, start = self.story, told.span, self._start(told)
        is_plain = {*change.marks} <= {Mark.MORE, Mark.FEWER, Mark.ANOTHER}
        if not (is_plain and change.number and change.number.value >= 0):
            raise self.misfit(change.span)
        per, length, value = map(told.amounts.get, ("per", "length", "value"))
        unit = self.units.plural(change.noun) + (f" per {per.noun}" if per else "")
        size = story.number(change.number, unit)
        if length:
            if not length.number:
                raise self.misfit(length.span)
            time = story.number(length.number, self.units.plural(length.noun))
            size = story.result("product", span, self.unit, left=time, right=size)
            story.name(size, "the change")
        level = self._signed(told.way, start.amount, size, span)
        story.name(level, "the higher level" if told.way > 0 else "the lower level")
        if value:
            story.equate(level, self._level(value, told), span)
        holders = (told.holders if _compares(change) else None) or start.holders
        self.points.append(_Point(level, told, holders, told.times, bool(value)))

    def _start(self, told: _Readout) -> _Point:
        """Return the point from which a change starts, or with which a level is compared."""
        if told.standard:
            return self._named(told.standard, self.points, told.span)
        if not self.points:
            level = self.story.unknown(told.span, self.unit, signed=True)
            self.story.name(level, "the level at first")
            self.points.append(_Point(level, _Readout(told.span), told.holders, set()))
        last = self.points[-1]
        is_present = last.is_stated and Mark.PAST not in last.told.marks or "now" in last.times
        is_earlier = Mark.ANTERIOR in told.marks and (told.is_period or not told.times)
        is_earlier |= is_present and Mark.PAST in told.marks or Mark.EARLIER in told.marks
        is_its = told.holders <= last.holders and (told.holders or _are_of_one(self.points))
        is_rival = len(self.points) == 1 and _compares(told.amounts["change"])
        if is_earlier or not (is_its or is_rival):
            raise ambiguous("the text does not say from which level this starts", told.span)
        return last

    def _signed(self, way: int, start: Amount, size: Amount, span: Span) -> Amount:
        name, number = "plus" if way > 0 else "excess", Measure(NUMBER, self.unit)
        return self.story.relate(name, span, number, signed=True, left=start, right=size)

    def _way_from_zero(self, phrase: Phrase | None, told: _Readout) -> int:
        """Return -1 if an amount is counted downwards, 1 if upwards, and 0 if it has its sign."""
        marks = phrase.marks if phrase else ()
        is_down = phrase and phrase.attribute == "depth" or told.words & self.listed("below_zero")
        return 1 if Mark.ABOVE in marks else -1 if Mark.BELOW in marks or is_down else 0

    def _level(self, phrase: Phrase, told: _Readout) -> Amount:
        """Return a level, which is negative if it is below zero, a depth or a debt."""
        story, unit = self.story, self.units.plural(phrase.noun)
        way = self._way_from_zero(phrase, told)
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

    def _asked(self, asked: _Readout) -> Amount:
        """Return the level, the change or the difference that a question asks for."""
        story, span, points = self.story, asked.span, self.points
        if "change" in asked.amounts:  # "what is 5 degrees colder than -2?"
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
        point, way = self._point(asked), self._way_from_zero(asked.amounts.get("asked"), asked)
        if not way:
            return point.amount
        zero = replace(point, amount=story.constant(0, span, self.unit))
        return self._gap(point, zero, way, span)

    def _compared(self, asked: _Readout, standard: set[str]) -> Amount:
        """Return how much higher or lower one level is than another. One may go unnamed."""
        sides, rest, found = (asked.holders | asked.times, standard), list(self.points), {}
        for side in sorted((0, 1), key=lambda side: not sides[side]):
            found[side] = self._named(sides[side], rest, asked.span)
            rest.remove(found[side])
        if not asked.way:
            raise self.misfit(asked.span)
        return self._gap(found[0], found[1], asked.way, asked.span)

    def _both(self, asked: _Readout) -> Sequence[_Point]:
        """Return the story's two points, if a question names nothing besides."""
        known = {word for point in self.points for word in point.holders | point.times}
        is_dated = all(point.times for point in self.points) and not asked.is_period
        if len(self.points) != 2 or asked.holders - known or is_dated and asked.times - known:
            raise _unclear(asked.span)
        return self.points

    def _point(self, asked: _Readout) -> _Point:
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
