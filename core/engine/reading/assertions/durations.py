"""Restates a clause about the time that something takes: "it takes Al 5 minutes to wash a car"."""

from collections.abc import Iterable

from core.common.errors import unsupported
from core.engine.model.forms import DURATIONS, MONEY
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    is_animate,
    is_asked,
    is_each,
    nested,
    phrase_in,
    role,
    role_phrases,
    without,
)
from core.engine.reading.rates.table import RateTable
from core.engine.reading.syntax.scope import scoped


class Durations(Component):
    """Makes the doing the main verb of a clause that tells, or asks, how long it takes."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates = rates
        self.is_spending = False  # the story tells of time as something that is spent

    def plain(self, fact: Fact) -> Iterable[Fact]:
        """Return the plain statements that say what a clause says."""
        time = fact.thing
        if fact.verb == "last":
            return [self._how_long(fact)]
        if not (time and self._is_time(time) and fact.verb in ("take", "spend", "need")):
            return [fact]
        if fact.verb == "spend" and self._is_spent(fact):
            return [self._on_doings(fact)]
        if fact.verb == "take" and is_asked(time) and not role(fact, "doing"):
            fact = self._with_told_doing(fact)
        if (doing := phrase_in(fact, "doing")) is None:
            return [fact]
        done = self._doing(fact, doing, time)
        has_pace = role(done, "at") and role(done, "per") and not done.per
        return scoped(done, False, self.lexicon) if has_pace else [done]

    def _is_time(self, phrase: Phrase) -> bool:
        return self.measure(phrase) in DURATIONS or phrase.attribute == "length" and not phrase.noun

    def _how_long(self, fact: Fact) -> Fact:
        """Leave out the subject of "how long will it last?", unless the story says what lasts."""
        time = next(filter(is_asked, (fact.thing, *role_phrases(fact))), None)
        is_told = any(lot.word == "last" and lot.has_amount for lot in self.story.told)
        if self.measure(fact.subject) == "money" and not self.rates.references.mentions(
            MONEY, "money"
        ):
            raise unsupported("how long money lasts, where none is counted", fact.span)
        if is_told or not (time and fact.subject and Mark.QUESTION in fact.marks):
            return fact
        if self.fits(fact.subject.noun, "time"):
            self.cite(fact.subject.noun)
        return revised(fact, subject=None, thing=time, roles=())

    def _is_spent(self, fact: Fact) -> bool:
        """Say whether time is spent as a stock is: the question asks so, and has no rate."""
        questions = self.story.questions
        phrases = [p for f in (fact, *questions) for p in role_phrases(f)]
        is_rate = any(p.number or is_each(p) for outer in phrases for p in nested(outer))
        if Mark.QUESTION not in fact.marks:
            self.is_spending = any(q.verb == "spend" for q in questions) and not is_rate
        return self.is_spending

    def _on_doings(self, fact: Fact) -> Fact:
        """Put each doing of a clause as a noun. To work on something is to spend time on it."""
        roles = []
        for found in fact.roles:
            doing = found.phrase
            if found.name == "doing" and doing and Mark.DOING in doing.marks:
                forms = self.lexicon.verbs.forms(doing.noun.split()[0])
                gerunds = [w for w, form in forms if form == "GERUND" and w in self.story.text]
                self.cite(doing.noun)
                if doing.noun == "work" and len(doing.roles) == 1 and not doing.of:
                    found = doing.roles[0]
                elif doing.noun == "do" and doing.of and not doing.roles:
                    found = Role("on", doing.of)
                elif gerunds:
                    found = Role("on", revised(doing, noun=gerunds[0], marks=(), determiner="the"))
            clauses = [self._on_doings(c) if found.name == "than" else c for c in found.clauses]
            roles.append(revised(found, clauses=tuple(clauses)) if clauses else found)
        return revised(fact, roles=tuple(roles))

    def _with_told_doing(self, fact: Fact) -> Fact:
        """Give "how long does the journey take?" or "did it take?" the doing that was told."""
        subject, told = fact.subject or Phrase(), self.story.told
        trips = [lot for lot in told if lot.does("travel")]
        last = [t for t in told[-1:] if t.does("event") and (t.is_numbered or t.marked(Mark.RATE))]
        if self.fits(subject.noun, "route") and not subject.modifiers and len(trips) == 1:
            self.cite(subject.noun)
            fact, verb = revised(fact, subject=None), trips[0].word
        elif subject.pronoun == "it" and last:
            verb = last[0].word
        else:
            return fact
        doing = Phrase(fact.span, verb, marks=(Mark.ACTIVITY,))
        return revised(fact, roles=(*fact.roles, Role("doing", doing)))

    def _doing(self, fact: Fact, doing: Phrase, time: Phrase) -> Fact:
        """Return the clause of a doing, with the time that it takes."""
        rest, doing = dropping(fact, doing, "agent"), self._innermost(doing)
        fors = [found.phrase for found in rest.roles if found.name == "for"]
        whom = next((phrase for phrase in fors if phrase and not phrase.number), None)
        adverbs = [found for found in doing.roles if not (found.phrase or found.clauses)]
        roles = (*dropping(rest, whom).roles, *dropping(doing, *adverbs).roles, Role("for", time))
        done = self._with_parties(fact, doing, phrase_in(fact, "agent") or whom)
        marks = without(fact.marks, Mark.MUST, Mark.PASSIVE, Mark.BE)
        is_one_event = Mark.PAST in marks and not (done.thing and done.thing.determiner == "a")
        if not (is_one_event or Mark.QUESTION in marks):
            marks = (*marks, Mark.CAN)  # it tells how fast this is done, and not that it was
        return revised(done, roles=roles, marks=(*marks, *(found.name for found in adverbs)))

    def _innermost(self, doing: Phrase) -> Phrase:
        """Return the reading of "to finish reading"."""
        if doing.noun == "be":
            raise unsupported("this length of time", doing.span)
        inner = phrase_in(doing, "doing")
        is_phase = self.fits(doing.noun, "before_a_gerund") and not doing.of
        return self._innermost(inner) if inner and is_phase else doing

    def _with_parties(self, fact: Fact, doing: Phrase, agent: Phrase | None) -> Fact:
        """Return a doing as a clause of who does it, and what it is done to."""
        own = fact.subject if fact.subject and fact.subject.pronoun != "it" else None
        subject, done, per = agent or own, doing.of, fact.per
        is_undergone = per or Mark.PASSIVE in doing.marks
        if subject and not done and (is_undergone or not is_animate(subject, self.lexicon)):
            done, subject, per = subject, None, None  # "each pie takes 5 minutes to bake"
        if done and is_each(done):
            kind = None if done.noun else self.rates.per(done)[0].kind
            done = revised(done, determiner="a", marks=())
            done = revised(done, noun=kind.noun, of=None) if kind else done
        return Fact(fact.span, subject, doing.noun, done, per=per)
