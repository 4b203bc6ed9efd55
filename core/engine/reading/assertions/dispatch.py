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
        self._check_average(fact)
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

    def _check_average(self, fact: Fact) -> None:
        """Refuse "4 dogs weigh 10 kg on average", whose amount is not that of the 4 together."""
        several = fact.subject or fact.per
        is_several = several and several.number and several.plural and not self.measure(several)
        if Mark.AVERAGE in fact.marks and is_several and fact.thing and fact.thing.number:
            raise unsupported("the mean of things that are not told of one by one", fact.span)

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
        members = self._members(group, fact)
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

    def _members(self, group: Phrase, fact: Fact) -> list[Phrase]:
        """Return those whom a list or a "they" names one by one, if it does."""
        if group.others:
            return listed(group)
        if group.pronoun == "they" and len(self.entities.people) > 1:
            names = [who.name for who in self.entities.resolve(group).members]
            if names and all(names):
                return [Phrase(group.span, name=name) for name in names]
        is_listed = group.pronoun in ("they", "them") and "event" in self.traits(fact)
        return self.entities.last_listed() if is_listed else []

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
        elif thing and self._is_equal_share(thing):
            self._equal_shares(fact, thing, per)
        elif self._is_a_habit(fact, per):
            self.story.cite(self.lots.label(per))
            self._single(revised(fact, per=None))
        else:
            self.rate_reader.read(self.generics.of_any(self._with_same_each(fact, per)))

    def _with_same_each(self, fact: Fact, per: Phrase) -> Fact:
        """Keep the "each" of "each has 6 hens and 2 ducks" from ever meaning the hens."""
        is_bare = not per.noun and (per.of is None or per.of.pronoun == "them")
        kind = self.rates.told[-1].per_kind if self.rates.told else None
        if not (kind and is_bare and Mark.LISTED in fact.marks and Mark.SUBJECT in per.marks):
            return fact
        each = revised(
            per, noun=kind.noun, modifiers=kind.modifiers, of=None, marks=(Mark.SUBJECT,)
        )
        return revised(fact, subject=each, per=each)

    def _equal_shares(self, fact: Fact, share: Phrase, per: Phrase) -> None:
        """Read "each has the same number", which only says what a sharing takes for granted."""
        counted = per.of if per.of and per.of.number else None
        if self._changes_what_is_asked(fact):
            if not (share.of and counted and "gives" in self.traits(fact)):
                raise unsupported("what this leaves", fact.span)
            self.cite(fact.verb, self.lots.label(revised(share, of=None)))
            goods, roles = (
                revised(share.of, determiner="the"),
                (*fact.roles, Role("among", counted)),
            )
            self.read(revised(fact, verb="share", thing=goods, per=None, roles=roles))
            return
        self.story.assume("all_shared", fact.span)
        if counted and not self.references.is_told(self.kinds.kind(counted)):
            self.rates.add_presupposed_count(counted)
        self.story.sharers.add(self.kinds.kind(per.of or per).noun)
        named = [phrase for phrase in (per, share, fact.subject) if phrase and phrase.noun]
        self.cite(fact.verb, *map(self.lots.label, named))

    def _is_a_habit(self, fact: Fact, per: Phrase) -> bool:
        """Say whether a story opens with what is done "every day", and gives no amount of it."""
        is_bare = fact.thing is None or not self.traits(fact).isdisjoint(("idle", "unclear"))
        is_bare = is_bare and not any(map(self.lots.is_counted, phrases_in(fact)))
        is_opening = not any(lot.has_amount for lot in self.story.told)
        return is_bare and is_opening and self.fits(per.noun, "time")

    def _single(self, fact: Fact) -> None:
        """Read a statement that tells of one lot, or of a part or a property of one."""
        thing, traits = fact.thing, self.traits(fact)
        subject = (fact := self._counted_first(fact)).subject
        if Mark.CAUSING in fact.marks and "idle" in traits and subject:
            self.cite(fact.verb, self.entities.subject(subject))  # "saw 3 bugs eat"
        elif "resizes" in traits and self.changes.is_only_growth(fact):
            self.events.read(fact)
        elif traits & {"scale", "reprice", "resizes"} or thing and Mark.OFF in thing.marks:
            self.changes.read(fact, traits)
        elif self.parts.read(fact) or self.generics.read(fact) or self.payments.read_change(fact):
            return
        elif not (subject and thing and self._property(fact, subject, thing)):
            self.events.read(fact)

    def _property(self, fact: Fact, subject: Phrase, thing: Phrase) -> bool:
        """Read "is 3 feet wide" or "has a width of 3 feet". Say whether the clause is so."""
        traits = self.traits(fact)
        if "attribute" in traits or fact.verb == "be":
            self.properties.read(fact, subject, thing)
        elif thing.of and "state" in traits and self.is_attribute(thing.noun):
            named = revised(thing, of=subject, determiner="the")
            self.comparisons.equation(revised(fact, subject=named, thing=thing.of), named, thing.of)
        else:
            return False
        return True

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
