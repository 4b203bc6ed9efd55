"""Supplies what schools take for granted, such as the legs of a spider or the days of June."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from core.common.errors import NOWHERE
from core.engine.model.forms import Amount
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import each_of, is_asked, listed, phrases_in, role_phrases


class Knowledge(Component):
    """Looks up the grammar's facts. One is used only if the text is silent on its subject."""

    def sizes(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        """Yield "each spider has 8 legs" for each kind that a problem counts, if it counts legs."""
        spans = {(p.span, p.noun): p for fact in facts for p in phrases_in(fact) if p.noun}
        phrases = list(spans.values())  # each member of a list repeats the rest of its clause
        parts = (p.noun for p in phrases if p.noun in self.lexicon.facts and not self.unit(p))
        for part in dict.fromkeys(parts):
            wholes = self._wholes(part, phrases, facts)
            for whole in {phrase.noun: phrase for phrase in wholes}.values():
                size = self._amount(self._standard(whole), part, whole)
                bare = Phrase(whole.span, whole.noun)
                if whole.determiner == "a" and sum(p.noun == whole.noun for p in wholes) == 1:
                    yield Fact(whole.span, revised(bare, determiner="the"), "have", size)
                else:
                    yield Fact(whole.span, each := each_of(bare), "have", size, (), each)

    def _wholes(self, part: str, phrases: list[Phrase], facts: Sequence[Fact]) -> list[Phrase]:
        """Return the things that have a part, if the text is silent on it and all are known."""
        known = self.lexicon.facts[part]
        contents = [p.of for p in phrases if p.noun in known]  # "pairs of socks"
        parts = [p for p in phrases if p.noun == part and all(p is not c for c in contents)]
        wholes = [p for p in phrases if p.noun != part and self._may_have(p, part)]
        if len(parts) != 1 or parts[0].modifiers:
            return []
        is_told = any(self._tells(fact, parts[0], wholes) for fact in facts)
        return wholes if not is_told and all(self._is_known(p, part) for p in wholes) else []

    def _is_known(self, whole: Phrase, part: str) -> bool:
        is_plain = all(self.fits(word, "plain_sort") for word in whole.modifiers)
        return is_plain and self._standard(whole) in self.lexicon.facts[part]

    def _standard(self, phrase: Phrase) -> str:
        return self.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)

    def _may_have(self, phrase: Phrase, part: str) -> bool:
        """Say whether a phrase counts things that may have a part, be it known how many or not."""
        noun = self._standard(phrase)
        is_any = phrase.determiner == "a" and noun in self.lexicon.facts[part]
        is_all = noun in self.lexicon.nouns.members("any_sort") and not phrase.number
        is_counted = phrase.number or phrase.plural or is_asked(phrase)
        return not is_all and bool(is_any and not self.lexicon.nouns.is_person(noun) or is_counted)

    def _tells(self, fact: Fact, part: Phrase, wholes: list[Phrase]) -> bool:
        """Say whether a clause may give the size itself, or change it: "a dog has 3 legs"."""
        phrases = list(phrases_in(fact))
        if is_asked(part) or all(phrase is not part for phrase in phrases):
            return False
        is_of_one = any(p in wholes and not p.plural for p in phrases) or fact.per
        return bool(is_of_one or not self.traits(fact) & {"state", "see"} or not part.number)

    def _amount(self, whole: str, part: str, source: Phrase) -> Phrase:
        """Return a fact's number as a phrase, and note that it is assumed."""
        self.story.assume(f"{whole} {part}", source.span)
        number = Number(Fraction(self.lexicon.facts[part][whole]), NOWHERE)
        return Phrase(source.span, part, plural=True, number=number)

    def _period(self, phrase: Phrase, unit: str) -> str:
        """Return the month or the year that a phrase names, if its days or weeks are known."""
        name = " ".join([*phrase.modifiers, phrase.name.lower() or phrase.noun])
        is_one = phrase.determiner == ("a" if self.unit(phrase) else "") and not phrase.number
        is_plain = is_one and not (phrase.of or phrase.roles or phrase.marks)
        return name if is_plain and name in self.lexicon.facts.get(unit, ()) else ""

    def with_period(self, fact: Fact, facts: Sequence[Fact]) -> Fact:
        """Put "for 30 days" for "in June", if the story has a daily rate and no other period."""
        units = {told.per.noun for told in facts if told.per and self.unit(told.per)}
        if len(units) != 1 or not (fact.per or Mark.QUESTION in fact.marks):
            return fact
        (unit,) = units
        phrases = [(told, p) for told in facts for p in phrases_in(told) if p is not told.per]
        dated = [(t, p) for t, p in phrases if self.fits(p.name.lower() or p.noun, "time")]
        periods = {self._period(phrase, unit) for _, phrase in dated}
        is_plain = all(told.per or Mark.QUESTION in told.marks for told, _ in dated)
        if len(periods) != 1 or "" in periods or not is_plain:
            return fact
        roles = list(fact.roles)
        for at, role in enumerate(roles):
            if (
                role.phrase
                and role.name in ("in", "for", "during")
                and self._period(role.phrase, unit)
            ):
                self.cite(*next(iter(periods)).split())
                roles[at] = Role("for", self._amount(next(iter(periods)), unit, role.phrase))
        return revised(fact, roles=tuple(roles))

    def length_of(self, question: Fact) -> Amount | None:
        """Answer "how many days are there in March and April?"."""
        if question.verb not in ("be", "have") or self.story.told or question.per:
            return None
        phrases = [p for p in (question.subject, question.thing, *role_phrases(question)) if p]
        asked = next(filter(is_asked, phrases), None)
        if not asked or asked.modifiers or asked.marks or asked.of:
            return None
        others = (p for phrase in phrases if phrase is not asked for p in listed(phrase))
        periods = [self._period(phrase, asked.noun) for phrase in others]
        if not (periods and all(periods)) or {role.name for role in question.roles} - {"in"}:
            return None
        self.cite(*(word for period in periods for word in period.split()))
        sizes = (self._amount(period, asked.noun, asked).number for period in periods)
        parts = [self.story.number(size, self.unit(asked)) for size in sizes if size]
        return self.story.result("sum", question.span, self.unit(asked), left=parts)
