"""The arithmetic of times of day: the time between two, and one that is later than another."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from core.common.errors import MisreadingError, Span, ambiguous
from core.engine.model.forms import DURATIONS, NUMBER, Amount, Measure, Thing
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import dropping, measure_of, phrase_in, phrases_in
from core.engine.reading.story import Story
from core.engine.units import AFTER_MIDNIGHT

_HOUR, _HALF_DAY = 60, 720  # minutes
# An end that seems to come before its start may be a slip, so the clock is taken to have come
# round only for spans as short as a night or a working day.
_LONGEST_NIGHT, _LONGEST_DAY = 14 * _HOUR, 11 * _HOUR - 1


class Elapsed(NamedTuple):
    """A length of time that two times of day give."""

    amount: Amount
    value: Fraction
    unit: str


def elapsed(story: Story, start: Phrase, end: Phrase, span: Span, *, is_overnight: bool) -> Elapsed:
    """Return the time from one time of day to another: in hours if they are whole."""
    units, (first, last) = story.lexicon.units, map(_number, (start, end))
    are_known = [units.plural(time.noun) == AFTER_MIDNIGHT for time in (start, end)]
    period = _HALF_DAY * (1 + all(are_known))
    length, is_past = (
        (last.value - first.value) % period,
        last.value % period < first.value % period,
    )
    if all(are_known):
        is_settled = (
            is_overnight or first.value >= _HALF_DAY >= last.value and length <= _LONGEST_NIGHT
        )
    else:
        is_settled = length <= _LONGEST_DAY
    if not length or not (is_settled if is_past else not is_overnight):
        raise ambiguous("the text does not settle on which days these times are", span)
    if is_past or not all(are_known):
        story.assume("same_day" if all(are_known) else "twelve_hours", span)
    unit = "minutes" if length % _HOUR else "hours"
    ends = {"start": time_of_day(story, start), "end": time_of_day(story, end)}
    if all(are_known) and not is_past or not (any(are_known) or is_past):
        amount = story.result("elapsed", span, unit, **ends)
    else:
        name = "elapsed_overnight" if all(are_known) else "elapsed_on_the_dial"
        amount = story.result(name, span, unit, **ends, day=story.constant(1, span, "days"))
    value = length if length % _HOUR else length / _HOUR
    return Elapsed(story.name(amount, "the time that passes"), value, unit)


def moved(story: Story, time: Amount, way: int, lengths: Sequence[Amount], span: Span) -> Amount:
    """Return the time of day that is some lengths of time later (1) or earlier (-1) than one."""
    unit, name = story.unit_of(time), "the later time" if way > 0 else "the earlier time"
    sign, number = "plus" if way > 0 else "excess", Measure(NUMBER, unit)
    count = story.relate(sign, span, number, signed=True, left=time, right=lengths)
    face = "on_the_clock" if unit == AFTER_MIDNIGHT else "on_the_dial"
    day = story.constant(1, span, "days")
    return story.name(story.result(face, span, unit, of=story.name(count, name), day=day), name)


def with_interval(story: Story, fact: Fact, facts: Sequence[Fact]) -> Fact:
    """Put "for 2 hours" for "from 9:00 to 11:00". Drop a time of day that only dates a clause."""
    times = [phrase for phrase in phrases_in(fact) if measure_of(phrase, story.lexicon) == "clock"]
    if not times:
        return fact
    start, end = phrase_in(fact, "from"), phrase_in(fact, "to", "until")
    dated = [r for r in fact.roles if r.name == "at" and r.phrase in times]
    if len(dated) == len(times) == 1 and times[0].number and _only_date(story, facts):
        story.cite(Thing(noun=str(times[0].number.value)))
        return dropping(fact, *dated)
    if not (start and end and start.number and end.number) or times != [start, end]:
        raise MisreadingError("cannot model this time of day", times[0].span)
    span = Span(start.span.start, end.span.end)
    story.derived[span], value, unit = elapsed(story, start, end, span, is_overnight=False)
    length = Phrase(span, unit.removesuffix("s"), plural=True, number=Number(value, span))
    fact = dropping(fact, start, end)
    return revised(fact, roles=(*fact.roles, Role("for", length)))


def _only_date(story: Story, facts: Sequence[Fact]) -> bool:
    """Say whether a story's times of day only follow the order of its telling.

    They do if they rise, and if nothing else in the problem tells or asks about time.
    """
    lexicon, times = story.lexicon, list[Phrase]()
    for fact in facts:
        for phrase in phrases_in(fact):
            measure = measure_of(phrase, lexicon)
            if measure == "clock" and phrase.number and Mark.QUESTION not in fact.marks:
                times.append(phrase)
            elif (
                measure in ("clock", *DURATIONS)
                or phrase.attribute
                or lexicon.fits(phrase.noun, "time")
            ):
                return False
    minutes = [_number(time).value for time in times]
    return minutes == sorted(minutes) and len({time.noun for time in times}) == 1


def time_of_day(story: Story, time: Phrase) -> Amount:
    """Add a time of day of the text to the story."""
    return story.number(_number(time), story.lexicon.units.plural(time.noun))


def _number(time: Phrase) -> Number:
    assert time.number
    return time.number
