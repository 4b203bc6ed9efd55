"""Supplies what schools take for granted, such as the legs of a spider or the days of June."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from core.common.errors import NOWHERE
from core.engine.model.forms import Amount
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import each_of, is_asked, listed, phrases_in


class Knowledge(Component):
    """Looks up the grammar's facts. One is used only if the text is silent on its subject."""

    def sizes(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        """Yield "each spider has 8 legs" for each kind that a problem counts, if it counts legs."""
        spans = {(p.span, p.noun): p for fact in facts for p in phrases_in(fact) if p.noun}
        phrases = list(spans.values())  # each member of a list repeats the rest of its clause
        known, canonical = self.lexicon.facts, self.lexicon.nouns.canonical
        for part in dict.fromkeys(p.noun for p in phrases if p.noun in known and not self.unit(p)):
            contents = [p.of for p in phrases if p.noun in known[part]]  # "pairs of socks"
            parts = [p for p in phrases if p.noun == part and all(p is not c for c in contents)]
            others = [p for p in phrases if p.noun != part and self._may_have(p, part)]
            if len(parts) != 1 or parts[0].modifiers or not others:
                continue
            if any(self._tells(fact, parts[0], others) for fact in facts):
                continue
            counts = [known[part].get(canonical.get(p.noun, p.noun)) for p in others]
            is_plain = all(self.fits(word, "plain_sort") for p in others for word in p.modifiers)
            if not (is_plain and all(counts)):
                continue
            for whole in {phrase.noun: phrase for phrase in others}.values():
                each = each_of(Phrase(whole.span, whole.noun))
                size = self._amount(canonical.get(whole.noun, whole.noun), part, whole)
                if whole.determiner == "a" and sum(p.noun == whole.noun for p in others) == 1:
                    yield Fact(
                        whole.span, Phrase(whole.span, whole.noun, determiner="the"), "have", size
                    )
                else:
                    yield Fact(whole.span, each, "have", size, (), each)

    def _may_have(self, phrase: Phrase, part: str) -> bool:
        """Say whether a phrase counts things that may have a part, be it known how many or not."""
        noun = self.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)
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
        phrases = [question.subject, question.thing, *(role.phrase for role in question.roles)]
        asked = next((phrase for phrase in phrases if is_asked(phrase)), None)
        others = [p for phrase in phrases if phrase and phrase is not asked for p in listed(phrase)]
        is_bare = question.verb in ("be", "have") and not (self.story.told or question.per)
        if not (is_bare and asked and others and not (asked.modifiers or asked.marks or asked.of)):
            return None
        periods = [self._period(phrase, asked.noun) for phrase in others]
        if not all(periods) or any(role.name != "in" for role in question.roles):
            return None
        self.cite(*(word for period in periods for word in period.split()))
        sizes = (self._amount(period, asked.noun, asked).number for period in periods)
        parts = [self.story.number(size, self.unit(asked)) for size in sizes if size]
        return self.story.result("sum", question.span, self.unit(asked), left=parts)
