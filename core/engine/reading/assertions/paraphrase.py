"""Restates a clause in the plainer form that the reader knows."""

from collections.abc import Iterator, Sequence

from core.common.errors import unsupported
from core.engine.model.forms import DURATIONS, Thing
from core.engine.model.statements import Fact, Phrase, Role, Statement, revised
from core.engine.reading.assertions.alternations import Alternations
from core.engine.reading.assertions.ellipses import EllipsisResolver
from core.engine.reading.assertions.periods import Periods
from core.engine.reading.assertions.sizes import SizesInPassing
from core.engine.reading.assertions.synonyms import renamed, renamings
from core.engine.reading.assertions.turns import Turns
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    each_of,
    has_mark,
    is_animate,
    is_any,
    is_asked,
    is_definite,
    is_each,
    is_one,
    nested,
    phrase_in,
    phrases_in,
    replaced,
    role,
    role_phrases,
    without,
)
from core.engine.reading.rates.table import RateTable


class Paraphraser(Component):
    """Rewrites idioms as plain statements, before anything else reads them."""

    def __init__(self, rates: RateTable, facts: Sequence[Fact]) -> None:
        super().__init__(rates.lots)
        self.rates, self.facts = rates, facts  # those of the whole problem
        self.ellipses, self.turns = EllipsisResolver(rates.lots), Turns(rates.lots)
        self.sizes, self.alternations = SizesInPassing(rates.lots), Alternations(rates.lots, facts)
        self.periods = Periods(rates.lots, facts)
        self.names = renamings(facts, self.lexicon) if self.story.allows("same_thing") else {}
        self.earlier: list[Fact] = []  # the clauses that have been read, as they were told
        self.is_spending = False  # the story tells of time as something that is spent

    def sentence(self, statements: Sequence[Statement]) -> Iterator[Statement]:
        """Yield the statements of a sentence, with each idiom put plainly."""
        end = max((told.span.end for told in statements), default=0)
        later = [fact for fact in (*self.facts, *self.story.questions) if fact.span.start >= end]
        for position, fact in enumerate(statements, 1):
            if not isinstance(fact, Fact):
                yield fact
                continue
            following = [told for told in statements[position:] if isinstance(told, Fact)] + later
            dated = self.periods.plain(self._with_one_name(fact))
            for sized in self.sizes.plain(self.turns.plain(dated)):
                for plain in self.alternations.plain(sized, (self.earlier, following)):
                    yield from map(self._plain, self.ellipses.restored(plain))
            self.earlier.append(fact)

    def _with_one_name(self, fact: Fact) -> Fact:
        """Put the problem's particular nouns for the general ones that stand for them."""
        if general := self.names and [p.noun for p in phrases_in(fact) if p.noun in self.names]:
            self.story.assume("same_thing", fact.span)
            self.cite(*general)
        return renamed(fact, self.names) if general else fact

    def _plain(self, fact: Fact) -> Fact:
        fact, thing = self._sliced(fact), fact.thing
        is_timed = fact.verb == "spend" or fact.verb in ("take", "need") and role(fact, "doing")
        if is_timed and thing and thing.noun == "time" and is_asked(thing) and not thing.marks:
            self.cite("time")
            fact = revised(fact, thing=revised(thing, noun="", attribute="length"))
        for phrase in role_phrases(fact) if Mark.QUESTION in fact.marks else ():
            fact = replaced(fact, phrase, self._given(phrase))
        lasting = (lot.word == "last" and lot.has_amount for lot in self.story.told)
        asks_how_long = fact.verb == "last" and Mark.QUESTION in fact.marks
        if asks_how_long and fact.subject and not any(lasting):
            time = next(filter(is_asked, (fact.thing, *role_phrases(fact))), None)
            if time and self.fits(fact.subject.noun, "time"):
                self.cite(fact.subject.noun)
            return revised(fact, subject=None, thing=time, roles=()) if time else fact
        if spent := self._spent_on(fact):
            return spent
        return self._timed(fact) if fact.verb in ("take", "spend", "need") else fact

    def _given(self, phrase: Phrase) -> Phrase:
        """Read a question's "the 12 guests" as "12 guests", if nothing else counts them.

        The same goes for "her 12 guests", and for "her collection of 12 books".
        """
        is_one = not (phrase.number or phrase.plural or phrase.modifiers)
        if is_one and phrase.of and phrase.of.number and self.fits(phrase.noun, "gathered"):
            self.cite(phrase.noun)
            phrase = revised(phrase.of, owner=phrase.owner, roles=phrase.roles)
        if Mark.ACTIVITY in phrase.marks:
            return revised(phrase, of=phrase.of and self._given(phrase.of))
        if not (phrase.number and phrase.plural and is_definite(phrase)) or self.unit(phrase):
            return phrase
        kind = Thing(noun=self.kinds.kind(phrase).noun)
        if kind.noun in self.entities.described or self.rates.references.is_told(kind):
            return phrase
        if not any(self.within(kind, Thing(noun=rate.lot.noun)) for rate in self.rates.told):
            return phrase
        self.cite(self.entities.resolve(phrase.owner) if phrase.owner else None)
        return revised(phrase, determiner="", owner=None)

    def _spent_on(self, fact: Fact) -> Fact | None:
        """Read "spent an hour reading" as "on reading", if the question is of what was spent."""
        if fact.verb != "spend" or not (fact.thing and self._is_time(fact.thing)):
            return None
        phrases = [p for f in (fact, *self.story.questions) for p in role_phrases(f)]
        is_rate = any(p.number or is_each(p) for outer in phrases for p in nested(outer))
        if Mark.QUESTION not in fact.marks:
            self.is_spending = any(q.verb == "spend" for q in self.story.questions) and not is_rate
        return self._on_doings(fact) if self.is_spending else None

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

    def _sliced(self, fact: Fact) -> Fact:
        """Read "each pie is cut into 8 slices" as what a pie has."""
        is_state = Mark.BE in fact.marks and not (fact.thing or Mark.PROGRESSIVE in fact.marks)
        thing, slices = fact.subject if is_state else fact.thing, phrase_in(fact, "into")
        if not (thing and slices and slices.number and self.fits(fact.verb, "slicing")):
            return fact
        is_each_one = (
            is_each(thing) or fact.per or is_any(thing) and thing.noun in self.story.counted
        )
        is_generic = (is_state or not fact.subject) and len(fact.roles) == 1
        if not (
            is_each_one and self.fits(slices.noun, "section") and (is_generic or is_each(thing))
        ):
            return fact
        if fact.per and fact.per.noun or has_mark(fact, Mark.NOT, Mark.PLAN) or is_one(thing):
            return fact
        self.cite(
            fact.verb,
            None if is_generic or not fact.subject else self.entities.subject(fact.subject),
        )
        each = each_of(thing, plural=False)
        held = revised(slices, modifiers=without(slices.modifiers, "equal"))
        return Fact(fact.span, each, "have", held, dropping(fact, slices).roles, each)

    def _is_time(self, phrase: Phrase) -> bool:
        return self.measure(phrase) in DURATIONS or phrase.attribute == "length" and not phrase.noun

    def _timed(self, fact: Fact) -> Fact:
        """Make the doing the main verb of "takes 5 minutes to wash" or "spent an hour reading"."""
        thing, doing, is_taken = fact.thing, phrase_in(fact, "doing"), fact.verb == "take"
        if thing is None:
            return fact
        is_rest = doing and (doing.noun == "finish" or doing.of and Mark.REST in doing.of.marks)
        if is_rest and is_asked(thing) and not role(fact, "than"):  # "how much longer to finish?"
            fact = replaced(
                fact, thing, thing := revised(thing, marks=without(thing.marks, Mark.MORE))
            )
        is_time, is_it = self._is_time(thing), fact.subject and fact.subject.pronoun == "it"
        asked = next((r.phrase for r in fact.roles if r.name == "for" and is_asked(r.phrase)), None)
        if is_taken and doing and asked and not (is_time or thing.number):  # "take a train to"
            roles = (Role("agent", thing), *dropping(fact, asked).roles)
            return self._timed(revised(fact, thing=asked, roles=roles))
        if is_taken and is_it and doing and not is_time:  # "it takes 3 eggs to make a cake"
            return revised(dropping(fact, "agent"), subject=phrase_in(fact, "agent"))
        trips = [lot for lot in self.story.told if lot.does("travel")]
        is_trip = (
            fact.subject and self.fits(fact.subject.noun, "route") and not fact.subject.modifiers
        )
        if (
            is_taken
            and is_trip
            and fact.subject
            and is_asked(thing)
            and len(trips) == 1
            and not doing
        ):
            self.cite(fact.subject.noun)  # "how long does the journey take?"
            fact = revised(fact, subject=None)
            doing = Phrase(fact.span, trips[0].word, marks=(Mark.ACTIVITY,))
        for last in self.story.told[-1:] if is_taken and is_it and is_asked(thing) else ():
            is_told = last.is_numbered or last.marked(Mark.RATE)
            if is_told and last.does("event"):  # "how long did it take her?"
                doing = doing or Phrase(fact.span, last.word, marks=(Mark.ACTIVITY,))
        return self._doing(fact, doing, thing) if is_time and doing else fact

    def _doing(self, fact: Fact, doing: Phrase, time: Phrase) -> Fact:
        """Return the clause of a doing, with the time that it takes."""
        rest = dropping(fact, doing, "agent")
        while (
            self.fits(doing.noun, "before_a_gerund")
            and not doing.of
            and (inner := phrase_in(doing, "doing"))
        ):
            doing = inner
        if doing.noun == "be":
            raise unsupported("this length of time", fact.span)
        whom = next(
            (r.phrase for r in rest.roles if r.name == "for" and r.phrase and not r.phrase.number),
            None,
        )
        own = fact.subject if fact.subject and fact.subject.pronoun != "it" else None
        subject, done, per = phrase_in(fact, "agent") or whom or own, doing.of, fact.per
        if (
            subject
            and not done
            and (per or Mark.PASSIVE in doing.marks or not is_animate(subject, self.lexicon))
        ):
            done, subject, per = subject, None, None  # "each pie takes 5 minutes to bake"
        if done and is_each(done):
            kind = None if done.noun else self.rates.per(done)[0].kind
            done = revised(done, determiner="a", marks=())
            done = revised(done, noun=kind.noun, of=None) if kind else done
        marks = without(fact.marks, Mark.MUST, Mark.PASSIVE, Mark.BE)
        if Mark.QUESTION not in marks and (
            Mark.PAST not in marks or done and done.determiner == "a"
        ):
            marks = (*marks, Mark.CAN)  # it tells how fast this is done, and not that it was
        adverbs = [found for found in doing.roles if not (found.phrase or found.clauses)]
        marks = (*marks, *(found.name for found in adverbs))
        own_roles = [found for found in doing.roles if found not in adverbs]
        roles = (*dropping(rest, whom).roles, *own_roles, Role("for", time))
        return Fact(fact.span, subject, doing.noun, done, roles, per, marks)
