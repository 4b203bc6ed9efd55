"""Ages at other times: each is the age now, plus the time that passes for everyone alike."""

from collections.abc import Sequence
from typing import NamedTuple

from core.common.errors import Span, unsupported
from core.engine.model.forms import Amount, Thing
from core.engine.model.statements import Fact, Role
from core.engine.reading.component import Component
from core.engine.reading.lots.references import References
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import has_mark


class _Time(NamedTuple):
    """A time other than now."""

    years: Amount
    is_past: bool
    sentence: int


class Ages(Component):
    """Finds someone's age at the time that a clause is about."""

    def __init__(self, references: References) -> None:
        super().__init__(references.lots)
        self.references = references
        self.last: _Time | None = None  # the last time that was so many years away
        self.occasions: dict[int, Span] = {}  # the "when" clause of each sentence that has one
        self.waits: dict[int, _Time] = {}  # how far off each of those is
        self.chosen: dict[Span, _Time | None] = {}

    def note(self, facts: Sequence[Fact]) -> None:
        """Note the "when" clause of the sentence that is about to be read."""
        if spans := [fact.span for fact in facts if has_mark(fact, Mark.WHEN)]:
            self.occasions[self.story.sentence] = spans[0]

    def is_shift(self, found: Role) -> bool:
        """Say whether a role is "in 3 years" or "3 years ago"."""
        years = found.phrase if found.name in ("in", "after", "later", "ago") else None
        is_counted = years and (years.number or years.determiner == "a") and not years.modifiers
        return bool(is_counted and years and not years.marks) and self.measure(years) == "calendar"

    def of(self, who: Thing, clause: Fact) -> Amount:
        """Return someone's age. Of the clause, only its marks and its times are read."""
        story, span, time = self.story, clause.span, self._time(clause)
        lot = self.lots.attribute(who, "age", span)
        lot.marks = frozenset(() if time else clause.marks)
        now = self.references.total_of(lot)
        if time is None:
            return now
        if time.is_past:
            return story.result("excess", span, "years", left=now, right=time.years)
        return story.result("sum", span, "years", left=[now, time.years])

    def _time(self, clause: Fact) -> _Time | None:
        """Return the time of a clause: its own, that of its "when", or the last one told of."""
        is_now, shifts = has_mark(clause, Mark.NOW), list(filter(self.is_shift, clause.roles))
        for found in (found for found in clause.roles if found not in shifts):
            if not (found.phrase and self.is_today(found)):
                raise unsupported("an age at this time or place", clause.span)
            self.cite(self.lots.label(found.phrase))
            is_now = True
        is_occasion = self.story.sentence in self.occasions
        if len(shifts) + (is_now or is_occasion and has_mark(clause, Mark.WHEN)) > 1:
            raise unsupported("an age at two times", clause.span)
        if shifts:
            return self._shifted(shifts[0], clause)
        if is_now:
            return None
        return self._on_the_occasion(clause) if is_occasion else self._by_tense(clause)

    def is_today(self, found: Role) -> bool:
        """Say whether a role is "today" or "this year"."""
        words = (*found.phrase.modifiers, found.phrase.noun) if found.phrase else ()
        return words in (("today",), ("this", "year"))

    def _shifted(self, shift: Role, clause: Fact) -> _Time:
        """Return the time that is so many years away. "Later" counts from the last such time."""
        story, years = self.story, shift.phrase
        assert years
        since = self.last if shift.name in ("later", "after") else None
        unit, is_past = self.unit(years), shift.name == "ago"
        many = (
            story.number(years.number, unit)
            if years.number
            else story.constant(1, years.span, unit)
        )
        if story.sentence in self.occasions or since and since.sentence < story.sentence:
            raise unsupported("the time from which these years are counted", clause.span)
        self.last = _Time(many, is_past, story.sentence)
        return self.last

    def _on_the_occasion(self, clause: Fact) -> _Time | None:
        """Return the unknown time of a sentence's "when", if the clause is about that time."""
        story, sentence = self.story, self.story.sentence
        if sentence not in self.waits:
            years = story.unknown(self.occasions[sentence], "years", signed=True)
            self.waits[sentence] = _Time(story.name(years, "the years until then"), False, sentence)
        is_beside = has_mark(clause, Mark.IF) or clause.span.start < self.occasions[sentence].start
        is_then = has_mark(clause, Mark.WHEN, Mark.QUESTION, Mark.PAST, *AHEAD) or not is_beside
        return self.waits[sentence] if is_then else self._either(self.waits[sentence], clause)

    def _by_tense(self, clause: Fact) -> _Time | None:
        """Return the last time told of, if the clause has its tense. A past may be the story's."""
        last, is_ahead = self.last, has_mark(clause, *AHEAD)
        if last and (has_mark(clause, Mark.PAST) if last.is_past else is_ahead):
            is_then = last.sentence == self.story.sentence or has_mark(clause, Mark.LATER)
            return last if is_then or is_ahead else self._either(last, clause)
        is_dated = any(t.marked(Mark.TRAILING) and not t.marked(Mark.IF) for t in self.story.told)
        if (
            has_mark(clause, Mark.FUTURE)
            or has_mark(clause, Mark.PAST)
            and (is_dated or self.waits)
        ):
            raise unsupported("an age at a time that is not so many years away", clause.span)
        return None

    def _either(self, time: _Time, clause: Fact) -> _Time | None:
        """Choose between a time and now, once for both sides of a comparison."""
        if (span := clause.span) not in self.chosen:
            self.chosen[span] = self.story.choose(
                [time, None], span, lambda t: "then" if t else "now"
            )
        return self.chosen[span]
