"""Noun phrases that name an attribute: "Ann's age", "the price of a hat"."""

from core.common.errors import Span, ambiguous, unsupported
from core.engine.model.forms import Amount, Sort
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.component import Component
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import ASKED, each_of, is_each, listed, phrase_in, role


def _journey(traveller: Phrase | None, span: Span, marks: tuple[str, ...]) -> Fact:
    """Return the clause "how far ... travels"."""
    far = Phrase(span, determiner=ASKED, attribute="distance")
    return Fact(span, traveller or Phrase(span, pronoun="it"), "travel", far, marks=marks)


class Attributes(Component):
    """Finds the amount that an attribute noun names: an age, a price, a speed or a size."""

    def __init__(self, amounts: Amounts) -> None:
        super().__init__(amounts.lots)
        self.amounts, self.costs = amounts, amounts.costs

    def name(self, phrase: Phrase) -> str:
        """Return the attribute that a noun names: "cost" for "price"."""
        entries = self.lexicon.look_up(phrase.noun)
        return next(str(value) for terminal, value in entries if terminal == "ATTRIBUTE")

    def of(self, phrase: Phrase, fact: Fact) -> Amount:
        """Return the amount that a phrase names. `fact` lends its tense and its other phrases."""
        name, span, fact = self.name(phrase), phrase.span, self.present(phrase) or fact
        target = role(phrase, "for") or role(fact, "for")
        inner = phrase.of or phrase.owner or (target.phrase if target else None)
        words = self.telling_words(phrase)
        is_mean = words == ["average"] and name not in ("speed", "cost")
        marks = (*fact.marks, *phrase.marks, *[Mark.TOTAL] * ("combined" in phrase.modifiers))
        roles = [found for found in (*phrase.roles, *fact.roles) if found is not target]
        roles = [found for found in roles if not self._is_idle(found, name)]
        if roles and name != "age":
            raise unsupported(f"the {name} at another time or place", span)
        clause = Fact(span, roles=tuple(roles), marks=(*marks, *[Mark.MEAN] * is_mean))
        if name == "cost":
            is_summed = Mark.TOTAL in marks and not (inner or words)
            total = self.costs.of_those_priced("money", span) if is_summed else None
            return total or self.price(inner, words, span)
        if words and (words != ["average"] or name == "distance"):
            raise unsupported(f"the {words[0]} {name}", span)
        self.cite(*words)
        if name not in ("speed", "distance"):
            return self._of_holder(name, inner, clause)
        travel = _journey(inner, span, marks)
        per = fact.per or phrase_in(phrase, "per")
        return self.speed(travel, per) if name == "speed" else self.amounts.of(travel)

    def present(self, phrase: Phrase) -> Fact | None:
        """Return a clause in the present for "his current age", whatever time its own is of."""
        is_now = phrase.noun == "age" and any(
            self.fits(word, "of_now") for word in phrase.modifiers
        )
        return Fact(phrase.span, marks=(Mark.PRESENT, Mark.NOW)) if is_now else None

    def time_of(self, phrase: Phrase, fact: Fact) -> Fact:
        """Return a clause that has only the tense and the time of an attribute's own."""
        ages, fact = self.amounts.ages, self.present(phrase) or fact
        times = [r for r in (*phrase.roles, *fact.roles) if ages.is_shift(r) or ages.is_today(r)]
        return Fact(phrase.span, roles=tuple(times), marks=fact.marks)

    def _is_idle(self, found: Role, name: str) -> bool:
        """Say whether a role only names the unit of an attribute, or what it is compared with."""
        phrase = found.phrase
        is_unit = found.name == "in" and phrase and not phrase.number and self.measure(phrase)
        return (
            bool(is_unit)
            or found.name in ("unit", "than")
            or (found.name, name) == ("per", "speed")
        )

    def _of_holder(self, name: str, holder: Phrase | None, clause: Fact) -> Amount:
        """Return an attribute of a holder, or of the story's only one if none is named."""
        span = clause.span
        if holder is None:
            last = [thing for thing in self.entities.subjects[-1:] if thing.sort is Sort.PLACE]
            holders = set(self.amounts.measured() or last or self.entities.last_thing())
            if len(holders) != 1:
                raise unsupported(f"whose {name} this is", span)
            self.story.assume("only_kind", span)
            return self.amounts.attribute_of(holders.pop(), name, clause)
        is_rated = holder.noun in (key.kind.noun for key in self.costs.prices if key.top == "mass")
        is_some = holder.number and holder.determiner != "the" or is_each(holder)
        is_of_all = Mark.MEAN not in clause.marks or not holder.plural
        if name == "weight" and is_of_all and (is_some or is_rated and holder.plural):
            return self.costs.of(holder, "mass", span)
        if not is_each(holder):
            return self.amounts.attribute(holder, name, clause)
        if name != "length":
            raise unsupported(f"the {name} of each", span)
        asked = Phrase(span, determiner=ASKED, attribute=name)
        return self.amounts.of(Fact(span, holder, "be", asked, (), each_of(holder), clause.marks))

    def speed(self, travel: Fact, per: Phrase | None) -> Amount:
        """Return the distance for each unit of time: the one named, or else the story's."""
        story, span = self.story, travel.span
        time = self.units.by_word.get(per.noun if per else story.first_unit("time") or "hour")
        if time is None or per and per.number:
            raise unsupported("a speed in this unit", span)
        each = Phrase(span, time.singular, roles=(Role("per"),))
        far, one = self.amounts.of(revised(travel, per=each)), story.constant(1, span, time.plural)
        unit = f"{story.unit_of(far)} per {time.singular}"
        return story.result("quotient", span, unit, left=far, right=one)

    def price(self, goods: Phrase | None, words: list[str], span: Span) -> Amount:
        """Return the price of some goods, or else of the story's. `words` are its modifiers."""
        prices = self.costs.prices
        if words and not (self.costs.has_changed and all(self.fits(w, "repriced") for w in words)):
            raise unsupported(f"the {words[0]} price", span)
        if not (goods or words) and any(lot.does("buy", "pay") for lot in self.story.told):
            return self.amounts.of(Fact(span, None, "pay", Phrase(span, "money", determiner=ASKED)))
        if goods is None or goods.pronoun == "it":
            kinds = {key.kind for key in prices if key.top == "money"}
            if len(kinds) != 1:
                raise unsupported("whose price this is", span)
            kind = kinds.pop()
            goods = Phrase(span, kind.noun, determiner="the", modifiers=kind.modifiers)
        are_told = prices and all(self.story.is_stated(rate.number) for rate in prices.values())
        if goods.others and not are_told and all(p.determiner == "a" for p in listed(goods)):
            raise ambiguous("this may ask for each price, or for their sum", span)
        return self.costs.of(revised(goods, modifiers=(*words, *goods.modifiers)), "money", span)
