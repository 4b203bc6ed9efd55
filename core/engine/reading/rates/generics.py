"""Statements that give a rate without an "each": "a van holds 6", "buns come in bags of 8"."""

from collections.abc import Sequence

from core.common.errors import ambiguous
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    each_of,
    is_any,
    is_asked,
    is_one,
    phrase_in,
    phrases_in,
    role_phrases,
)
from core.engine.reading.rates.statements import RateReader


class GenericReader(Component):
    """Rewrites a statement that is true of any such thing as a rate."""

    def __init__(self, rate_reader: RateReader, facts: Sequence[Fact]) -> None:
        super().__init__(rate_reader.lots)
        self.rate_reader, self.rates = rate_reader, rate_reader.rates
        self.facts = facts  # those of the whole problem

    def read(self, fact: Fact) -> bool:
        """Read a statement as a rate, if it is true of any such thing. Say whether it is."""
        rate = self._of_subject(fact) or self._in_any(fact) or self._pace(fact)
        if not (rate := rate or self._packed(fact) or self._reward(fact)):
            return False
        self.rate_reader.read(rate)
        for one in (fact.subject, *(inner for p in role_phrases(fact) for inner in (p, p.of))):
            if one and one.number and is_one(one):
                self.story.tally(one.number, [self.rates.told[-1].number])
        return True

    def of_any(self, rate: Fact) -> Fact:
        """Read "a hen eats 7 worms a day" as of each hen, if the problem counts hens."""
        subject, time = rate.subject, rate.per
        if not (subject and time and subject.determiner == "a" and self.measure(time) in DURATIONS):
            return rate
        if subject.noun not in self.story.counted or subject.plural:
            return rate
        each, roles = each_of(subject), (*rate.roles, Role("per", revised(time, roles=())))
        return revised(rate, subject=each, per=each, roles=roles)

    def _of_subject(self, fact: Fact) -> Fact | None:
        """Read "a van holds 6" or "a cake needs 3 eggs" as of any, if the problem counts them."""
        subject, thing = fact.subject, fact.thing
        if not (subject and is_any(subject) and thing and thing.number) or subject.size:
            return None
        is_told = self.rates.references.is_told(self.kinds.kind(subject))
        if subject.number and fact.verb == "have" and is_told:
            raise ambiguous("this may be true of each of them, or of one alone", subject.span)
        if not (self._is_general(fact, subject, is_told) and self._is_one_of_many(subject)):
            return None
        return revised(fact, subject=(each := each_of(subject)), per=each)

    def _is_general(self, fact: Fact, subject: Phrase, is_told: bool) -> bool:
        """Say whether a verb tells what any such thing is like, and not what one of them did."""
        thing, traits = fact.thing or Phrase(), self.traits(fact)
        if fact.verb == "be" or "attribute" in traits:  # a price or a weight is of any already
            return self.measure(thing) == "length" and thing.attribute in ("", "length")
        if traits & {"state", "need"} or fact.verb == "last":
            return True
        is_usual = not (self.lexicon.nouns.is_person(subject.noun) or Mark.PAST in fact.marks)
        return (is_usual or Mark.CAN in fact.marks) and not (is_told or fact.roles)

    def _is_one_of_many(self, one: Phrase) -> bool:
        """Say whether the problem counts such things, or asks of "the van that is not full"."""
        alike = (p for fact in self.facts for p in phrases_in(fact) if p.noun == one.noun)
        if next((p for p in alike if p.plural), one).marks in ((Mark.MORE,), (Mark.ANOTHER,)):
            return False  # "3 more ropes" are besides this one
        return one.noun in self.story.counted or any(
            phrase.noun == one.noun and self.fits(word, "part_filled")
            for question in self.story.questions
            for phrase in role_phrases(question)
            for word in phrase.modifiers
        )

    def _in_any(self, fact: Fact) -> Fact | None:
        """Read "there are 3 in a bag" or "he packs 3 in a bag" as of any, if bags are counted."""
        place = next((r for r in fact.roles if r.name in ("in", "on", "into") and r.phrase), None)
        if fact.verb == "fit" and not fact.thing:  # "4 boys fit in a tent"
            fact = revised(fact, subject=None, thing=fact.subject)
        one, thing = place and place.phrase, fact.thing
        if not (place and one and is_any(one) and one.noun in self.story.counted):
            return None
        if not (thing and thing.number) or self.measure(one) in DURATIONS:
            return None
        rest, is_room = dropping(fact, place), fact.verb == "fit"
        if is_room or fact.verb == "have" and not fact.subject:
            self.cite(fact.verb)
            return revised(rest, verb="hold" if is_room else "have", per=each_of(one))
        each = revised(one, determiner="each", number=None, roles=(Role(place.name),))
        return revised(rest, per=each) if self._is_usual_packing(fact, one) else None

    def _is_usual_packing(self, fact: Fact, box: Phrase) -> bool:
        """Say whether what is put in "a box" is put in each, since no boxes were counted."""
        asked = [p.noun for q in self.story.questions for p in phrases_in(q) if is_asked(p)]
        is_usual = box.noun in asked or Mark.PAST not in fact.marks
        is_told = self.rates.references.is_told(self.kinds.kind(box))
        return is_usual and "put" in self.traits(fact) and not is_told

    def _pace(self, fact: Fact) -> Fact | None:
        """Read "can read 12 pages in an hour" as so many for each hour."""
        time = phrase_in(fact, "in")
        is_able = Mark.CAN in fact.marks and fact.thing and fact.thing.number
        if is_able and time and time.determiner == "a" and self.measure(time) in DURATIONS:
            return revised(
                dropping(fact, time), per=revised(time, determiner="", roles=(Role("per"),))
            )
        return None

    def _packed(self, fact: Fact) -> Fact | None:
        """Read "buns come in bags of 8" as "each bag holds 8 buns"."""
        goods, place = fact.subject or fact.thing, phrase_in(fact, "in")
        packs = fact.thing if fact.verb == "come in" else place
        if not (goods and packs and packs.plural and packs.of and packs.of.number):
            return None
        if goods.pronoun in ("they", "them") and (kind := self.kinds.goods(goods).kind):
            goods = Phrase(goods.span, kind.noun, plural=True, modifiers=kind.modifiers)
        is_general = goods.plural and not (goods.number or packs.number)
        is_sold = fact.verb.startswith("come") or {Mark.PASSIVE, Mark.PRESENT} <= {*fact.marks}
        if not (is_general and is_sold) or dropping(fact, place).roles:
            return None
        self.cite(fact.verb, self.lots.label(goods))
        size = packs.of if packs.of.noun else revised(goods, determiner="", number=packs.of.number)
        each = each_of(packs, of=None)
        return Fact(fact.span, each, "hold", size, (), each)

    def _reward(self, fact: Fact) -> Fact | None:
        """Read "get 3 points for a win" and "use 2 eggs to make a cake" as of each one."""
        occasion, traits = phrase_in(fact, "for", "doing"), self.traits(fact)
        one = occasion.of if occasion and Mark.ACTIVITY in occasion.marks else occasion
        if not (occasion and one and is_any(one) and fact.thing and fact.thing.number):
            return None
        is_counted, is_past = one.noun in self.story.counted, Mark.PAST in fact.marks
        is_input = is_counted and ("need" in traits or "use" in traits and not is_past)
        if not (is_input or traits & {"get", "earn"} and (is_counted or not is_past)):
            return None
        roles: tuple[Role, ...] = (Role("for"),)
        if occasion is not one and is_input:
            self.cite(occasion.noun)
        elif occasion is not one:
            roles = (Role("that", clauses=(Fact(verb=occasion.noun),)), *roles)
        return revised(
            dropping(fact, occasion), per=revised(one, determiner="each", number=None, roles=roles)
        )
