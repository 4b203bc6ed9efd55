"""Everyday turns of speech, whose plain form depends on the sentence or on the question."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from core.engine.model.statements import Fact, Phrase, Statement, revised
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    has_mark,
    has_number,
    is_asked,
    phrase_in,
    role,
    role_phrases,
    with_marks,
    without,
)

_UNREAL = (Mark.NOT, Mark.PLAN, Mark.MUST, Mark.CAN, Mark.QUESTION)


class Turns(Component):
    """Restates what is kept, what is mixed, how far a place is, and "which is $5 less"."""

    def sentence(self, statements: Sequence[Statement]) -> Iterator[Statement]:
        """Yield the statements of a sentence, with each of those turns put plainly."""
        kept: Phrase | None = None
        last: Fact | None = None
        for fact, following in zip_longest(statements, statements[1:]):
            if isinstance(fact, Fact) and self._is_a_duty(fact):
                yield revised(fact, marks=without(fact.marks, Mark.HAD_TO))
            elif not isinstance(fact, Fact) or has_mark(fact, *_UNREAL):
                yield fact
            elif kept and fact.thing:  # "kept 6 and sold the rest" is "sold all but 6"
                rest = revised(kept, of=kept.of or fact.thing.of, marks=(Mark.EXCEPT,))
                kept = None
                yield revised(fact, thing=rest)
            elif self._is_keeping(fact) and _takes_the_rest(following, fact):
                self.cite(fact.verb)
                kept = fact.thing
            else:
                yield from self._mixed(self._kept(self._way(self._measured(fact, last) or fact)))
            last = fact if isinstance(fact, Fact) else None

    def _is_a_duty(self, fact: Fact) -> bool:
        """Say whether an opening "had to sell pens" tells only of a task, and not of its doing."""
        thing = fact.thing
        is_bare = thing and thing.plural and not (thing.determiner or has_number(thing))
        is_opening = not any(lot.has_amount for lot in self.story.told)
        return Mark.HAD_TO in fact.marks and bool(is_bare) and is_opening

    def _is_keeping(self, fact: Fact) -> bool:
        thing = fact.thing
        is_counted = thing and thing.number and thing.number.value >= 1 and not thing.marks
        return fact.verb == "keep" and bool(is_counted) and not (fact.roles or fact.per)

    def _kept(self, fact: Fact) -> Fact:
        """Read "gave some away and kept 15" as having 15 left, if keeping is not asked about."""
        is_asked_about = any(question.verb == "keep" for question in self.story.questions)
        has_lost = any(lot.does("loses") for lot in self.story.told[-1:])
        if not (self._is_keeping(fact) and has_lost) or is_asked_about:
            return fact
        self.cite(fact.verb)
        return with_marks(revised(fact, verb="have"), Mark.LEFT)

    def _mixed(self, fact: Fact) -> Iterator[Fact]:
        """Read "mixed 6 cups of oil with 4 cups of milk" as mixing each of them."""
        other = phrase_in(fact, "with")
        is_mixed = self.fits(fact.verb, "mixing") and fact.thing and has_number(fact.thing)
        if is_mixed and other and has_number(other) and not fact.per:
            yield dropping(fact, other)
            yield with_marks(revised(dropping(fact, other), thing=other), Mark.LISTED)
        else:
            yield fact

    def _measured(self, fact: Fact, last: Fact | None) -> Fact | None:
        """Read "which is $5 less than a hat" as said of what the clause before it measures."""
        thing = fact.thing
        if not (last and last.thing and last.thing.number and thing and role(fact, "than")):
            return None
        is_price = "attribute" in self.traits(last)
        is_far = thing.attribute == "distance" and "travel" in self.traits(last)
        if not (fact.verb == "be" and Mark.RELATIVE in fact.marks and (is_price or is_far)):
            return None
        return revised(last, span=fact.span, thing=thing, roles=(*last.roles, *fact.roles))

    def _way(self, fact: Fact) -> Fact:
        """Read "it is 9 miles to the lake" as a trip's length, if what is left of it is asked."""
        subject, far = fact.subject, fact.thing
        if not (subject and far and far.number and fact.verb == "be" and self._asks_way_left()):
            return fact
        ends = [found for holder in (subject, fact) for found in holder.roles]
        is_between = ends and all(found.name in ("to", "from", "among") for found in ends)
        is_way = self.measure(far) == "length" and far.attribute in ("", "distance")
        if not (is_way and (is_between or far.attribute and not ends)) or far.marks:
            return fact
        places = [subject, *role_phrases(subject), *role_phrases(fact)]
        self.cite(*(self.lots.label(revised(p, roles=())) for p in places if not p.pronoun))
        trip = Phrase(noun="trip", determiner="the")
        marks = without(fact.marks, Mark.RELATIVE)
        return Fact(fact.span, trip, "be", revised(far, attribute="length"), marks=marks)

    def _asks_way_left(self) -> bool:
        return any(
            (phrase.attribute == "distance" or self.measure(phrase) == "length")
            and (Mark.LEFT in question.marks or Mark.MUST in question.marks)
            for question in self.story.questions
            for phrase in (question.thing, question.subject)
            if phrase and is_asked(phrase)
        )


def _takes_the_rest(statement: Statement | None, keeping: Fact) -> bool:
    """Say whether whoever keeps some things goes on to do something with the rest."""
    if not (isinstance(statement, Fact) and statement.subject == keeping.subject):
        return False
    is_rest = statement.thing and statement.thing.marks == (Mark.REST,)
    return bool(is_rest) and not has_mark(statement, *_UNREAL)
