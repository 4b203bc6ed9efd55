"""Tells what sort of statement a clause is, and sends it to the reader of that sort."""

from collections.abc import Sequence

from core.common.errors import unsupported
from core.engine.model.statements import (
    Fact,
    Phrase,
    Role,
    revised,
)
from core.engine.reading.assertions.changes import ChangeReader
from core.engine.reading.assertions.events import EventReader, JourneyReader
from core.engine.reading.assertions.properties import PropertyReader
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    has_number,
    is_each,
    listed,
    phrases_in,
    without,
)
from core.engine.reading.questions.dispatch import QuestionReader
from core.engine.reading.rates.generics import GenericReader


class StatementReader(Component):
    """Reads a clause that is no question: an equation, a comparison, a rate or one lot."""

    def __init__(self, questions: QuestionReader, facts: Sequence[Fact]) -> None:
        super().__init__(questions.lots)
        self.comparisons, self.terms = questions.comparisons, questions.terms
        self.parts, self.references = questions.parts, questions.references
        self.rate_reader, self.rates = questions.rate_reader, questions.rate_reader.rates
        self.events, self.journeys = EventReader(questions), JourneyReader(self.lots)
        self.generics = GenericReader(self.rate_reader, facts)
        self.payments = questions.payments
        self.properties = PropertyReader(questions.amounts)
        self.changes = ChangeReader(self.comparisons, self.properties)

    def read(self, fact: Fact) -> None:
        """Read a statement that is no question."""
        subject, thing = fact.subject, fact.thing
        if self._only_describes(fact):
            self.cite(fact.verb, *(self.lots.label(r.phrase) for r in fact.roles if r.phrase))
            return
        self.events.host = None
        if self.journeys.read(fact):
            return
        is_equation = fact.verb in ("be", "equal") and not fact.per
        if is_equation and subject and thing and self.terms.is_term(subject):
            self.comparisons.equation(fact, subject, thing)
        elif thing and Mark.RATIO in thing.marks:
            self.comparisons.ratio(fact, thing)
        elif self._for_members(fact):
            return
        elif phrase := self.comparisons.comparatives.compared(fact):
            self.comparisons.read_clause(fact, phrase)
        elif fact.per:
            self._rate(fact, fact.per)
        else:
            self._single(fact)
        self.comparisons.last = fact

    def _only_describes(self, fact: Fact) -> bool:
        """Say whether a clause only says how things are kept: "24 oranges stored in boxes"."""
        if (
            Mark.DESCRIPTIVE not in fact.marks
            or fact.per
            or self.lexicon.verbs.can(fact.verb, "share")
        ):
            return False
        has_amount = any(has_number(found.phrase) for found in fact.roles if found.phrase)
        return not (has_amount or self.traits(fact) & {"loses", "unknown"})

    def _for_members(self, fact: Fact) -> bool:
        """Read "Al and Bo each have 7" once for each of them. Say whether the clause is so."""
        if fact.per and fact.per.of and Mark.SUBJECT in fact.per.marks:
            group, rest = fact.per.of, revised(fact, per=None)
        elif Mark.EACH in fact.marks and fact.subject:
            group, rest = fact.subject, revised(fact, marks=without(fact.marks, Mark.EACH))
        else:
            return False
        members = listed(group) if group.others else []
        if not members and group.pronoun == "they" and len(self.entities.people) > 1:
            members = [
                Phrase(group.span, name=who.name) for who in self.entities.resolve(group).members
            ]
            members = members if all(member.name for member in members) else []
        if not members and group.pronoun in ("they", "them") and "event" in self.traits(fact):
            members = self.entities.last_listed()
        for member in members:
            per = rest.per or fact.per and revised(fact.per, of=member)
            # Each of "her 2 brothers" has so many.
            self.read(
                revised(fact, subject=member, per=per)
                if member.plural
                else revised(rest, subject=member)
            )
        if members:
            self.entities.subject(group)
        return bool(members)

    def _is_equal_share(self, phrase: Phrase) -> bool:
        is_amount = self.fits(phrase.noun, "amount") or self.fits(phrase.noun, "evened")
        return is_amount and bool({"same", "equal"} & {*phrase.modifiers})

    def _changes_what_is_asked(self, fact: Fact) -> bool:
        """Say whether a clause adds or takes things, and the question is of what is then held."""
        held = [q for q in self.story.questions if not q.per and q.verb in ("have", "be", "remain")]
        return bool(held and self.traits(fact) & {"gains", "loses"})

    def _rate(self, fact: Fact, per: Phrase) -> None:
        """Read a statement with a `per`: a ratio, a remark that shares are equal, or a rate."""
        thing = fact.thing or fact.subject  # "the same number go in each"
        is_counted = per.number and not (self.measure(per) or is_each(per))
        if is_counted and fact.verb == "have" and thing and thing.number:
            self.comparisons.for_every(fact, thing, per)
        elif thing and self._is_equal_share(thing) and self._changes_what_is_asked(fact):
            if not (thing.of and per.of and per.of.number and "gives" in self.traits(fact)):
                raise unsupported("what this leaves", fact.span)
            self.cite(fact.verb, self.lots.label(revised(thing, of=None)))
            goods, roles = revised(thing.of, determiner="the"), (*fact.roles, Role("among", per.of))
            self.read(revised(fact, verb="share", thing=goods, per=None, roles=roles))
        elif thing and self._is_equal_share(thing):
            # "Each has the same number" only says what an equal share takes for granted.
            self.story.assume("all_shared", fact.span)
            if per.of and per.of.number and not self.references.is_told(self.kinds.kind(per.of)):
                self.rates.add_presupposed_count(per.of)
            self.story.sharers.add(self.kinds.kind(per.of or per).noun)
            self.cite(
                fact.verb, *(self.lots.label(p) for p in (per, thing, fact.subject) if p and p.noun)
            )
        elif self._is_a_habit(fact, per):
            self.story.cite(self.lots.label(per))
            self._single(revised(fact, per=None))
        else:
            self.rate_reader.read(self.generics.of_any(fact))

    def _is_a_habit(self, fact: Fact, per: Phrase) -> bool:
        """Say whether a story opens with what is done "every day", and gives no amount of it."""
        is_bare = fact.thing is None or not self.traits(fact).isdisjoint(("idle", "unclear"))
        is_bare = is_bare and not any(map(self.lots.is_counted, phrases_in(fact)))
        is_opening = not any(lot.has_amount for lot in self.story.told)
        return is_bare and is_opening and self.fits(per.noun, "time")

    def _single(self, fact: Fact) -> None:
        """Read a statement that tells of one lot, or of a part or a property of one."""
        thing, traits = fact.thing, self.traits(fact)
        if (
            thing
            and thing.of
            and self._is_equal_share(thing)
            and self.lexicon.verbs.can(fact.verb, "gives")
        ):
            self.cite(fact.verb)
            for inner in listed(thing.of):
                self.read(revised(fact, verb="share", thing=revised(inner, determiner="the")))
            return
        subject = (fact := self._counted_first(fact)).subject
        if Mark.CAUSING in fact.marks and "idle" in traits and subject:
            self.cite(fact.verb, self.entities.subject(subject))  # "saw 3 bugs eat"
        elif "resizes" in traits and self.changes.is_only_growth(fact):
            self.events.read(fact)
        elif traits & {"scale", "reprice", "resizes"} or thing and Mark.OFF in thing.marks:
            self.changes.read(fact, traits)
        elif self.parts.read(fact) or self.generics.read(fact) or self.payments.read_change(fact):
            return
        elif subject and thing and ("attribute" in traits or fact.verb == "be"):
            self.properties.read(fact, subject, thing)
        elif subject and thing and thing.of and "state" in traits and self.is_attribute(thing.noun):
            named = revised(thing, of=subject, determiner="the")  # "has a width of 3 feet"
            self.comparisons.equation(revised(fact, subject=named, thing=thing.of), named, thing.of)
        else:
            self.events.read(fact)

    def _counted_first(self, fact: Fact) -> Fact:
        """Tell the count that "20% of the 50 pupils" takes for granted, unless it was told."""
        part = fact.subject
        if not (part and part.of and part.of.number and part.noun in ("", "percent")):
            return fact
        if not self.parts.qualities.of(fact) or self.references.is_told(self.kinds.kind(part.of)):
            return fact
        self.rates.add_presupposed_count(part.of, part.roles)
        whole = revised(part.of, number=None, determiner="the")
        return revised(fact, subject=revised(part, roles=(), of=whole))
