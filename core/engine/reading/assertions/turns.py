"""Turns of speech that no alternation can put, since they go by the order or the very words."""

from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_asked, role_phrases, without


class Turns(Component):
    """Restates how an answer turned out, who is present, and how far a place is."""

    def plain(self, fact: Fact) -> Fact:
        """Return a clause with each of those turns put plainly."""
        return self._turned_out(fact) or self._present(fact) or self._way(fact)

    def _turned_out(self, fact: Fact) -> Fact | None:
        """Read "got 6 wrong" as "answered 6 wrong ones"."""
        words = [mark for mark in fact.marks if "OUTCOME" in self.lexicon.terminals(mark)]
        if not (words and fact.thing and self.fits(fact.verb, "answering")):
            return None
        self.cite(fact.verb, *words)
        word = words[-1 if Mark.LISTED in fact.marks else 0]
        thing = revised(fact.thing, modifiers=(*fact.thing.modifiers, word))
        verb = "answer" if fact.verb in ("get", "score") else fact.verb
        return revised(fact, verb=verb, thing=thing, marks=without(fact.marks, *words))

    def _present(self, fact: Fact) -> Fact | None:
        """Let "are present" pick some out, where others are absent."""
        is_bare = (
            fact.verb == "be" and not fact.thing and "present" in fact.span.of(self.story.text)
        )
        if not (is_bare and any(t.what and "absent" in t.what.modifiers for t in self.story.told)):
            return None
        return revised(fact, thing=Phrase(fact.span, modifiers=("here",), marks=(Mark.ADJECTIVE,)))

    def _way(self, fact: Fact) -> Fact:
        """Read "it is 9 miles to the lake" as a trip's length, if what is left of it is asked."""
        subject, far = fact.subject, fact.thing
        is_told = fact.verb == "be" and Mark.NOT not in fact.marks
        if not (subject and far and far.number and is_told and self._asks_way_left()):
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
