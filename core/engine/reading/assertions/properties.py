"""What something is: "a pen costs $2", "Ann is 5 feet tall", "Ivan is a gardener"."""

from core.common.errors import MisreadingError, ambiguous, unsupported
from core.engine.model.forms import Sort, Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    ASKED,
    dropping,
    has_mark,
    has_number,
    is_animate,
    is_one,
    nested,
    phrase_in,
    without,
)


class PropertyReader(Component):
    """Reads what something is, costs, weighs or measures."""

    def __init__(self, amounts: Amounts) -> None:
        super().__init__(amounts.lots)
        self.amounts = amounts
        self.is_priced_now = False  # the last price was told in the present tense

    def read(self, fact: Fact, subject: Phrase, thing: Phrase) -> None:
        """Read a clause whose verb is "be", or measures its subject."""
        traits = self.traits(fact)
        if (by := phrase_in(fact, "by")) and by.number:
            raise MisreadingError("'by' joins the two measurements", by.span)
        is_any = subject.number or subject.determiner == "a" and subject.noun in self.story.counted
        if not (thing.number or thing.attribute or "attribute" in traits):
            self._identity(fact, subject, thing)
        elif thing.size and Mark.BY in thing.marks:
            self._sides(fact, subject, thing, thing.size)
        elif "cost" in traits or self.measure(thing) == "money" and not thing.attribute:
            self._priced(fact, subject, thing, "money")
        elif "weigh" in traits and is_any:
            self._priced(fact, subject, thing, "mass")
        else:
            self._attribute(fact, subject, thing, traits)

    def times(self, fact: Fact) -> list[Phrase]:
        """Return the phrases that name a clause's time."""
        named = [(r.name, r.phrase) for r in fact.roles if r.phrase and not r.phrase.number]
        return [
            phrase for name, phrase in named if name == "when" or self.fits(phrase.noun, "time")
        ]

    def _attribute(
        self, fact: Fact, subject: Phrase, thing: Phrase, traits: frozenset[str]
    ) -> None:
        """Give a value to the age, the weight or the size of a clause's subject."""
        measure = self.measure(thing)
        is_years = thing.noun in ("", "year") and not (thing.attribute or "attribute" in traits)
        if is_age := is_years and is_animate(subject, self.lexicon):
            name = "age"
        else:
            by_unit = measure if measure in ("length", "area") else ""
            name = thing.attribute or ("weight" if "weigh" in traits else by_unit)
        is_plain = (
            not thing.of
            and {*thing.marks} <= {Mark.OF_ONE, Mark.TOTAL}
            and Mark.NOT not in fact.marks
        )
        if not (name and thing.number and is_plain and (measure or is_age)):
            raise unsupported("this description", fact.span)
        times = [] if name == "age" else self.times(fact)
        asked = Phrase(thing.span, determiner=ASKED, attribute=name)
        marks = (*fact.marks, *thing.marks)
        amount = self.amounts.of(revised(dropping(fact, *times), thing=asked, marks=marks))
        if isinstance(lot := self.story.facts[amount.fact], Draft):
            for time in times:
                lot.slots["when"] = self.lots.label(time)
        self.story.set_value(amount, thing.number, self.unit(thing, "years"), fact.span)

    def _sides(self, fact: Fact, subject: Phrase, first: Phrase, second: Phrase) -> None:
        """Read "6 feet by 4 feet"."""
        self.cite(fact.verb)
        for name, side in (("length", first), ("width", second)):
            unit = self.unit(side if side.noun else second)
            if not (side.number and unit):
                raise unsupported("these measurements", fact.span)
            amount = self.amounts.attribute(subject, name, revised(fact, roles=()))
            self.story.set_value(amount, side.number, unit, fact.span)

    def _identity(self, fact: Fact, subject: Phrase, thing: Phrase) -> None:
        """Read what someone is, which changes nothing. What counted things are is left unread."""
        story, label = self.story, self.lots.label
        self._check_identity(fact, subject, thing)
        who = self.entities.subject(subject)
        slots = {"who": who, "what": label(thing)}
        for position, found in enumerate(fact.roles):
            slots[f"{found.name} {position}"] = label(found.phrase) if found.phrase else Thing()
        if thing.noun and thing.determiner or thing.owner:
            self.entities.alias(who, thing)
        words = [word for value in slots.values() for word in (value.noun, *value.modifiers)]
        is_idle = self._is_aside(fact, who, thing) or any(self.fits(w, "shape") for w in words)
        lot = Draft(fact.span, "be", slots=slots, marks=frozenset(fact.marks))
        if is_idle and not any(self.fits(word, "price_term") for word in words):
            story.add(story.reframe(lot, "see", "be"))
        else:
            story.add(story.reframe(lot, "unknown"))

    def _check_identity(self, fact: Fact, subject: Phrase, thing: Phrase) -> None:
        """Refuse a description that is denied, or that has an amount."""
        is_listed = {Mark.RELATIVE, Mark.LISTED} <= {*fact.marks}
        if is_listed and thing.determiner == "a" and self.story.told[-1].does("attribute"):
            raise MisreadingError("this is another thing, and no second size", thing.span)
        has_amount = any(p.number for found in fact.roles for p in nested(found.phrase))
        is_counted = has_amount or has_number(thing) or self.lots.is_counted(subject)
        if is_counted or Mark.NOT in fact.marks:
            raise unsupported("this description", fact.span)

    def _is_aside(self, fact: Fact, who: Thing, thing: Phrase) -> bool:
        """Say whether a clause only sets the scene, gives a reason, or tells a role or a mood."""
        told, is_person = self.story.told, self.lexicon.nouns.is_person
        if Mark.BECAUSE in fact.marks or not any(lot.is_numbered for lot in told):
            return True
        has_people = any(is_person(lot.noun) for lot in told if lot.has_amount)
        is_mood = not (has_people or fact.roles or thing.plural)
        return who.sort is Sort.PERSON and bool(thing.determiner or thing.owner or is_mood)

    def _priced(self, fact: Fact, subject: Phrase, price: Phrase, measure: str) -> None:
        """Read what some things cost or weigh."""
        story, span = self.story, fact.span
        if Mark.LISTED in fact.marks and not price.number:
            raise MisreadingError("this is not another price", price.span)
        if (
            not price.number
            or self.measure(price) != measure
            or {*price.marks} - {Mark.WORTH, Mark.TOTAL}
        ):
            raise unsupported("this price", span)
        self.cite(fact.verb)
        for host in story.told[-1:] if Mark.RELATIVE in fact.marks else ():
            is_whole = not (subject.plural and host.has_amount)
            if host.does("trade") and is_whole:  # "bought a hat that cost $7"
                story.set_value(host.amount("money"), price.number, self.unit(price), span)
                return
        if subject.pronoun == "it" and not self.kinds.known:
            subject = self.entities.last_object or subject
        self._check_goods(subject, fact)
        fact, subject = self._by_buyer(fact, subject)
        self.amounts.rates.check_unconditional(revised(fact, marks=without(fact.marks, Mark.USUAL)))
        if one := subject.number if is_one(subject) else None:
            subject = revised(subject, number=None, determiner="a")
        if subject.noun and not subject.plural:
            self.entities.subjects.append(Thing(Sort.PLACE, self.kinds.kind(subject).noun))
        amount = self.amounts.costs.of(subject, measure, span)
        self.is_priced_now = not has_mark(fact, Mark.PAST, Mark.USUAL)
        if one:
            story.tally(one, [amount])
        _, per, bottom = story.unit_of(amount).partition(" per ")
        story.set_value(amount, price.number, self.unit(price) + per + bottom, span)

    def _by_buyer(self, fact: Fact, goods: Phrase) -> tuple[Fact, Phrase]:
        """Read "tickets cost $8 for adults" as the price of an adult."""
        buyer = phrase_in(fact, "for")
        if not buyer or buyer.number or not self.lexicon.nouns.is_person(buyer.noun):
            return fact, goods
        self.cite(self.lots.label(goods))
        one = Phrase(goods.span, buyer.noun, determiner="a", modifiers=buyer.modifiers)
        return dropping(fact, buyer), one

    def _check_goods(self, goods: Phrase, fact: Fact) -> None:
        """Refuse a price of what is not plainly one thing for sale."""
        is_bare = goods.plural and not (goods.determiner or goods.number or goods.owner)
        is_again = self.story.text.lower().count(goods.noun) > 1
        if is_bare and is_again and self.fits(goods.noun, "paired"):
            raise ambiguous("the price may be of one, or of a pair", fact.span)
        is_someone = self.lexicon.nouns.is_person(goods.noun) or goods.name in self.entities.names
        if is_someone or self.fits(goods.noun, "price_term"):
            raise unsupported("a price of something that is not sold", fact.span)
        if goods.number and goods.of and not goods.noun:
            raise unsupported("the price of only some of them", goods.span)
