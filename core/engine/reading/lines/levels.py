"""A story of a level that may go below zero: a temperature, an elevation, a balance or a debt."""

from dataclasses import dataclass, field
from itertools import pairwise

from core.common.errors import Span, ambiguous
from core.engine.model.forms import DURATIONS, NUMBER, Amount, Measure, Thing
from core.engine.model.statements import Fact, Number, Phrase, revised
from core.engine.reading.lines.line import Line
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import is_asked, listed, nested, phrases_in
from core.engine.reading.reference.naming import AND

_MEASURES = ("degree", "length", "money")
_CIRCUMSTANCES = ("at", "in", "on", "during", "over", "through", "when", "by", "to", "from")
_CIRCUMSTANCES += ("into", "for", "among", "outside", "unit", "later", "after")
_DAY = 24  # hours


@dataclass(eq=False)
class Level:
    """What a clause tells of a level: where it was, how it moved, and where it came to."""

    span: Span
    marks: frozenset[str]
    words: set[str]  # all of them, with the verb
    holders: set[str] = field(default_factory=set)  # whose it is, or where
    times: set[str] = field(default_factory=set)
    standard: set[str] | None = None  # the words after "than"
    way: int = 0  # 1 if it rises or is higher, and -1 if it falls or is lower
    is_period: bool = False  # its time is one during which it moves
    before: Phrase | None = None
    change: Phrase | None = None
    value: Phrase | None = None
    asked: Phrase | None = None
    count: Number | None = None  # of "the two temperatures"
    per: str = ""  # the unit of time for each of which it changes
    length: Phrase | None = None  # how long it goes on changing


@dataclass(eq=False)
class _Point:
    """The level at one moment."""

    amount: Amount
    told: Level
    holders: set[str]
    times: set[str]


class Levels(Line[Level]):
    """Answers for a level after some changes or before them, and for the gap between two."""

    def describe(self, fact: Fact) -> Level:
        is_timed = fact.per and self._measure(fact.per) in DURATIONS
        per = (
            fact.per.noun
            if is_timed and fact.per and not (fact.per.number or fact.per.modifiers)
            else ""
        )
        self.story.cite(Thing(noun=per))
        self.admit(fact := revised(fact, per=None) if per else fact)
        words = {fact.verb, *self.words(phrases_in(fact)), *fact.marks}
        found = Level(fact.span, frozenset(fact.marks), words, per=per)
        verbs = {fact.verb, *(f"{fact.verb} {role.name}" for role in fact.roles)}
        nouns = self.words([fact.subject]) if Mark.WHAT in fact.marks or fact.verb == "have" else ()
        moves = [way for way, name in self._ways() if self.listed(name) & {*verbs, *nouns}]
        if len(moves) > 1 or not (moves or verbs & self.listed("telling_a_level")):
            raise self.misfit(fact.span)
        found.way = sum(moves)
        found.times |= {"now"} & found.marks
        found.holders |= {m for m in fact.marks if "ELSEWHERE" in self.lexicon.terminals(m)}
        for name, phrase in (("subject", fact.subject), ("", fact.thing)):
            if phrase:
                self._sort(found, name, phrase)
        for role in fact.roles:
            self._role(found, role.name, role.phrase, role.clauses)
        return found

    def _ways(self) -> list[tuple[int, str]]:
        """Return the classes of the words that move this sort of level."""
        text = self.story.text.lower()
        sort = "debt" if " owe" in text else "balance" if self._is_money() else "level"
        return [(1, f"raising_a_{sort}"), (-1, f"lowering_a_{sort}")]

    def _is_money(self) -> bool:
        return any(word in self.story.text.lower() for word in self.listed("of_a_balance"))

    def _role(
        self, found: Level, name: str, phrase: Phrase | None, clauses: tuple[Fact, ...]
    ) -> None:
        if name == "than":
            inner = [p for clause in clauses for p in phrases_in(clause)]
            self.story.cite(*(Thing(noun=word) for word in self._labels([phrase, *inner])))
            for clause in clauses:
                self.story.cite(
                    *(Thing(noun=w) for p in phrases_in(clause) for w in (p.noun, p.name.lower()))
                )
            found.standard = self._labels([phrase, *inner])
        elif phrase is None or clauses or name not in _CIRCUMSTANCES:
            raise self.misfit(found.span)
        else:
            self._sort(found, name, phrase)

    def _labels(self, phrases: list[Phrase | None]) -> set[str]:
        """Return the words that tell one point from another. A time of day is its number."""
        parts = [part for phrase in phrases for part in nested(phrase)]
        times = {str(p.number.value) for p in parts if p.number and self._measure(p) == "clock"}
        self.story.cite(*(Thing(noun=time) for time in times))
        light = self.listed("light_in_a_level")
        words = self.words(phrases) - light - {AND}
        words -= {"last" for part in parts if part.noun in light}  # "the final temperature"
        words = {
            "720" if word in ("noon", "midday") else "0" if word == "midnight" else word
            for word in words
        }
        return {word for word in words if word not in self.units.by_word or word == "day"} | times

    def _measure(self, phrase: Phrase) -> str:
        return self.units.measure(phrase.noun) if phrase.noun in self.units.by_word else ""

    def _sort(self, found: Level, name: str, phrase: Phrase) -> None:
        """Read one phrase as an amount, or as words that say whose level it is and when."""
        is_amount = self._measure(phrase) in _MEASURES and (phrase.number or is_asked(phrase))
        if phrase.attribute and Mark.MORE in phrase.marks or Mark.FEWER in phrase.marks:
            sign = -1 if phrase.attribute == "depth" else 1
            found.way = found.way or sign * (1 if Mark.MORE in phrase.marks else -1)
            found.words.add("compared")
        if is_asked(phrase):
            found.asked = phrase
        elif (
            self._measure(phrase) in DURATIONS
            and phrase.number
            and name in ("for", "in", "after", "later", "over")
        ):
            if found.length or phrase.modifiers or phrase.marks:
                raise self.misfit(phrase.span)
            found.length = phrase
        elif is_amount:
            slot = {"from": "before", "to": "value", "at": "value"}.get(name)
            slot = slot or ("change" if found.way else "value")
            if (
                getattr(found, slot)
                or phrase.others
                or name not in ("", "by", "from", "to", "at", "subject")
            ):
                raise self.misfit(phrase.span)
            setattr(found, slot, phrase)
        elif phrase.of and phrase.of.number and self._measure(phrase.of) in _MEASURES:
            if not self.words([Phrase(noun=phrase.noun)]) <= self.listed("light_in_a_level"):
                raise self.misfit(phrase.span)  # it is no "temperature of 5 degrees"
            found.words |= {"depth"} & {phrase.noun}
            self._sort(found, "at" if name == "at" else "", phrase.of)
        else:
            self._label(found, name, phrase)
        for role in phrase.roles:
            self._role(found, role.name, role.phrase, role.clauses)

    def _label(self, found: Level, name: str, phrase: Phrase) -> None:
        for member in listed(phrase):
            bare = revised(member, roles=())
            if bare.number and bare.determiner == "the":
                found.count, bare = bare.number, revised(bare, number=None)
            if any(p.number and self._measure(p) != "clock" for p in nested(bare)):
                raise self.misfit(phrase.span)
            words = self._labels([bare])
            timed = {
                w for w in words if w.isdigit() or self.lexicon.fits(w, "time") or self._hour(w)
            }
            timed |= words & self.listed("dating_a_level")
            found.times |= timed
            found.is_period |= bool(timed) and name not in ("at", "by", "subject", "on")
            # What money is spent on does not say whose it is.
            found.holders |= (
                words - timed if name == "subject" or not self._is_account(found) else set()
            )

    def _is_account(self, found: Level) -> bool:
        return bool(found.way) and self._ways()[0][1].endswith("balance")

    def _hour(self, word: str) -> float | None:
        """Return about when in the day a time is."""
        hours = [
            int(str(v)) for terminal, v in self.lexicon.look_up(word) if terminal == "HOUR_OF_DAY"
        ]
        return int(word) / 60 if word.isdigit() else next(iter(hours), None)

    def answer(self, question: Fact) -> tuple[Amount, str]:
        asked = self.describe(question)
        first = next((at for at, t in enumerate(self.told) if t.value or t.change), len(self.told))
        story = [*self.told[first:], *[asked] * bool(asked.value or asked.change)]
        amounts = [p for t in story for p in (t.before, t.change, t.value) if p]
        scales = {word for p in phrases_in(question) for word in p.modifiers if p.noun == "degree"}
        scales.update(word for phrase in amounts for word in phrase.modifiers)
        if not amounts or len(scales) > 1 or not scales <= self.listed("temperature_scale"):
            raise self.misfit(question.span)
        self.unit = self.units.plural(amounts[0].noun)
        rates = [told for told in story if told.per]
        if asked.length and len(rates) == 1 and rates[0] is story[-1] and not rates[0].length:
            rates[0].length, asked.length = asked.length, None
        if any(bool(t.per) != bool(t.length) or t.per and not t.change for t in (*story, asked)):
            raise self.misfit(question.span)
        points: list[_Point] = []
        for told in story:
            self._follow(told, points)
        if asked.count:
            self.story.tally(asked.count, [point.amount for point in points])
        amount = self._asked(asked, points)
        return amount, self.unit_asked(question, _MEASURES) or self.unit

    def _follow(self, told: Level, points: list[_Point]) -> None:
        """Add the points that a clause tells of."""
        story, span = self.story, told.span
        if not (told.change or told.value) or told.before and not told.way:
            raise self.misfit(span)
        if told.before:
            points.append(_Point(self._signed(told.before, told), told, told.holders, set()))
        if not told.change:
            last = points[-1] if points else None
            value = self._signed(told.value, told) if told.value else None
            assert value
            is_open = (
                last and last.told.change and not last.told.value and self._is_floating(points)
            )
            if last and is_open and told.holders <= last.holders:
                story.equate(last.amount, value, span)
                last.told.value, last.times = told.value, last.times | told.times
                return
            holders = told.holders or (last.holders if last else set())
            points.append(_Point(value, told, holders, told.times))
            if told.way and last:  # "fell to -3" must be a fall
                self._gap(points[-1], last, told.way, span)
            return
        start = self._start(told, points)
        name = "plus" if told.way > 0 else "excess"
        number = Measure(NUMBER, self.unit)
        change = self._size(told.change, told.per)
        if told.length and told.length.number:
            length = story.number(told.length.number, self.units.plural(told.length.noun))
            change = story.result("product", span, self.unit, left=length, right=change)
        moved = story.relate(name, span, number, signed=True, left=start.amount, right=change)
        story.name(moved, "the higher level" if told.way > 0 else "the lower level")
        if told.value:
            story.equate(moved, self._signed(told.value, told), span)
        is_other = told.standard is not None and told.holders
        points.append(_Point(moved, told, told.holders if is_other else start.holders, told.times))

    def _is_floating(self, points: list[_Point]) -> bool:
        """Say whether changes have been told, and no level yet."""
        return not any(point.told.value or point.told.before for point in points)

    def _start(self, told: Level, points: list[_Point]) -> _Point:
        """Return the point from which a change starts, or with which a level is compared."""
        if told.standard:
            return self._named(told.standard, points, told.span)
        if not points:
            unknown = self.story.unknown(told.span, self.unit, signed=True)
            blank = Level(told.span, frozenset(), set())
            points.append(
                _Point(self.story.name(unknown, "the level at first"), blank, told.holders, set())
            )
        last = points[-1]
        is_present = not last.told.marks & {Mark.PAST} and last.told.value or "now" in last.times
        is_earlier = Mark.ANTERIOR in told.marks and (told.is_period or not told.times)
        is_earlier = (
            is_earlier or is_present and Mark.PAST in told.marks or Mark.EARLIER in told.marks
        )
        is_one = len({frozenset(point.holders) for point in points}) == 1
        is_its = told.holders <= last.holders and (is_one or told.holders)
        if is_earlier or not (
            is_its or is_one and not last.holders and "compared" not in told.words
        ):
            raise ambiguous("the text does not say from which level this starts", told.span)
        return last

    def _size(self, phrase: Phrase, per: str) -> Amount:
        if (
            phrase.number is None
            or phrase.number.value < 0
            or phrase.size
            or "below" in phrase.marks
        ):
            raise self.misfit(phrase.span)
        if not {*phrase.marks} <= {Mark.MORE, Mark.FEWER, Mark.ANOTHER} or phrase.of:
            raise self.misfit(phrase.span)
        return self.story.number(
            phrase.number, self.units.plural(phrase.noun) + f" per {per}" * bool(per)
        )

    def _signed(self, phrase: Phrase, told: Level) -> Amount:
        """Return a level, which is negative if it is below zero, a depth or a debt."""
        story, unit, number = self.story, self.units.plural(phrase.noun), phrase.number
        is_below = Mark.BELOW in phrase.marks or phrase.attribute == "depth"
        is_below = (
            is_below
            or bool(told.words & self.listed("below_zero"))
            and Mark.ABOVE not in phrase.marks
        )
        if number is None or is_below and number.value < 0 or phrase.of:
            raise self.misfit(phrase.span)
        if not {*phrase.marks} <= {Mark.BELOW, Mark.ABOVE}:
            raise self.misfit(phrase.span)
        size, zero = story.number(number, unit, signed=True), phrase.size and phrase.size.number
        if not (is_below or zero):
            return size
        origin = story.number(zero, unit) if zero else story.constant(0, phrase.span, unit)
        name = "excess" if is_below else "plus"
        level = story.relate(
            name, phrase.span, Measure(NUMBER, unit), signed=True, left=origin, right=size
        )
        return story.name(level, "the level")

    def _named(self, words: set[str], points: list[_Point], span: Span) -> _Point:
        found = [point for point in points if words <= point.holders | point.times]
        if len(found) != 1:
            raise ambiguous("the text does not say which level this is", span)
        return found[0]

    def _gap(self, later: _Point, earlier: _Point, way: int, span: Span) -> Amount:
        high, low = (later, earlier) if way > 0 else (earlier, later)
        gap = self.story.result("excess", span, self.unit, left=high.amount, right=low.amount)
        return self.story.name(gap, "the difference")

    def _asked(self, asked: Level, points: list[_Point]) -> Amount:
        """Return the level, the change or the difference that a question asks for."""
        story, span, labels = self.story, asked.span, asked.holders | asked.times
        known = {word for point in points for word in point.holders | point.times}
        is_apart = asked.words & self.listed("between_levels")
        is_change = asked.way and not asked.change or asked.words & self.listed("changing_a_level")
        if asked.standard is not None:
            other = self._named(asked.standard, points, span)
            rest = [point for point in points if point is not other]
            return self._gap(self._named(labels, rest, span), other, asked.way, span)
        if is_apart or is_change:
            is_one = len({frozenset(point.holders) for point in points}) == 1
            if (
                len(points) != 2
                or not labels <= known
                and asked.holders - known
                or not (is_apart or is_one)
            ):
                raise self.misfit(span)
            if asked.times - known and all(point.times for point in points) and not asked.is_period:
                raise self.misfit(span)
            if is_apart:
                gap = story.result(
                    "difference", span, self.unit, left=points[0].amount, right=points[1].amount
                )
                return story.name(gap, "the difference")
            return self._gap(points[1], points[0], asked.way or 1, span)
        level = self._point(asked, points).amount
        marks = asked.asked.marks if asked.asked else ()
        is_below = Mark.BELOW in marks or asked.words & self.listed("below_zero")
        is_below = is_below or asked.asked and asked.asked.attribute == "depth"
        if not (is_below or Mark.ABOVE in marks):
            return level
        zero = story.constant(0, span, self.unit)
        ends = {"left": zero, "right": level} if is_below else {"left": level, "right": zero}
        return story.name(story.result("excess", span, self.unit, **ends), "the amount asked for")

    def _point(self, asked: Level, points: list[_Point]) -> _Point:
        """Return the point that a question is about."""
        own = [point for point in points if asked.holders <= point.holders]
        if not own and not any(point.holders for point in points) and len(points) > 1:
            self.story.assume("same_setting", asked.span)
            own = points
        if len({frozenset(point.holders) for point in own}) != 1:
            raise ambiguous("the text does not say which level this is", asked.span)
        times, first, last = asked.times - {"now"}, own[0], own[-1]
        is_start = asked.marks & {Mark.START, Mark.EARLIER} or asked.words & self.listed(
            "first_level"
        )
        is_unknown = not (first.told.value or first.told.before or first.told.change)
        if is_start and not (times and first.times and not times <= first.times):
            return first
        if times and (dated := [point for point in own if times <= point.times]):
            return self._named(times, dated, asked.span)
        if is_unknown and Mark.PAST in asked.marks and "now" not in asked.times:
            if last.times and times and not self._is_in_order([times, last.times]):
                raise ambiguous("the text does not say which level this is", asked.span)
            return first
        if times:
            is_next = not last.times or last.told.is_period or "next" in times
            if not (is_next and self._is_in_order([*(point.times for point in own), times])):
                raise ambiguous("the text does not tell the level at this time", asked.span)
            self.story.assume("nothing_changes", asked.span)
        elif Mark.PAST in asked.marks and not asked.marks & {*AHEAD} and last.told.value:
            raise ambiguous("the text does not say which level this is", asked.span)
        return last

    def _is_in_order(self, times: list[set[str]]) -> bool:
        """Say whether some times follow one another within a day. The last must be known."""
        hours = [
            min((h for w in words if (h := self._hour(w)) is not None), default=None)
            for words in times
        ]
        known = [hour for hour in hours if hour is not None]
        is_next = "next" in times[-1]
        if hours[-1] is None:
            return is_next
        return is_next or sum((b - a) % _DAY for a, b in pairwise(known)) < _DAY - 4
