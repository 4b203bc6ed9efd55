"""The counts that a question takes for granted: "how many vans for 9 boys and 6 girls?"."""

from collections.abc import Iterator

from core.common.errors import ambiguous
from core.engine.model.forms import Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    is_animate,
    is_asked,
    is_definite,
    listed,
    phrase_in,
    replaced,
    role_phrases,
)
from core.engine.reading.rates.table import RateTable

_SUPPLYING = ("doing", "for", "from", "with", "in", "on")


class Premises(Component):
    """Tells the things that a question counts, where the story has only their rate."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates = rates

    def plain(self, fact: Fact) -> list[Fact]:
        """Return what a question takes for granted, and then the question."""
        if Mark.QUESTION not in fact.marks:
            return [fact]
        events = [lot for lot in self.story.told if lot.is_numbered and not lot.is_count]
        are_means = {lot.marks >= {Mark.MEANS, Mark.TRAILING} for lot in events}
        if len(are_means) > 1 and "state" not in self.traits(fact):
            raise ambiguous("this may be asked of one doing, or of them all", fact.span)
        for phrase in role_phrases(fact):
            fact = replaced(fact, phrase, self._given(phrase))
        is_clear = not fact.thing or fact.thing.noun or "pay" in self.traits(fact)
        for found in fact.roles if is_clear else ():
            if found.phrase and found.name in _SUPPLYING and self._is_the_supply(found.phrase):
                return [*self._told(fact, found.phrase), dropping(fact, found)]
        return [fact]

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

    def _is_the_supply(self, phrase: Phrase) -> bool:
        """Say whether a phrase lists counts of what the story's one rate is about, and no more."""
        things = phrase.of if Mark.ACTIVITY in phrase.marks else phrase
        is_counted = any(lot.is_numbered for lot in self.story.told)
        if is_counted or not (things and things.others) or len(self.rates.told) != 1:
            return False
        (rate,) = self.rates.told
        sides = [kind for kind in (rate.lot.what, rate.per_kind) if kind]
        kinds = [self.kinds.kind(p if p.noun else things) for p in listed(things)]
        is_rated = any(all(self.within(kind, side) for kind in kinds) for side in sides)
        return is_rated and all(member.number for member in listed(things))

    def _told(self, question: Fact, phrase: Phrase) -> Iterator[Fact]:
        """Yield a statement for each member of a question's list, with the roles that follow it."""
        doers = (phrase_in(question, "agent"), question.subject)
        who = next(
            (p for p in doers if p and is_animate(p, self.lexicon) and not is_asked(p)), None
        )
        marks = [Mark.PAST] * (Mark.PAST in question.marks)
        if phrase.of and Mark.ACTIVITY in phrase.marks:
            verb, things, roles = phrase.noun, phrase.of, phrase.roles
            marks += [Mark.MUST] * (
                Mark.PURPOSE in phrase.marks and self.lexicon.verbs.can(verb, "act")
            )
        else:
            verb, things, roles = "buy" if "pay" in self.traits(question) else "have", phrase, ()
            marks += [Mark.THERE] * (who is None)
        members = listed(things)
        for member, after in zip(members, [*members[1:], None], strict=True):
            own = tuple(found for found in roles if _stands_between(member, found, after))
            yield Fact(member.span, who, verb, member, own, None, tuple(marks))
            marks.append(Mark.LISTED)


def _stands_between(first: Phrase, found: Role, second: Phrase | None) -> bool:
    """Say whether a role comes after one phrase, and before any next one."""
    start = (found.phrase or first).span.start
    return first.span.start <= start and (second is None or start < second.span.start)
