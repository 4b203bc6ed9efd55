"""The amount that a description names, be it in a question, a comparison or an equation."""

from collections.abc import Callable

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import COUNT, DURATIONS, Amount, Mode, Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.amounts.ages import Ages
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    has_mark,
    is_asked,
    is_definite,
    is_each,
    phrase_in,
    role,
    without,
)
from core.engine.reading.rates.costs import Costs
from core.engine.reading.rates.division import EqualShares
from core.engine.reading.rates.routes import Routes
from core.engine.reading.rates.table import RateTable
from core.engine.reading.reference.naming import together


class Amounts(Component):
    """Finds the amount that a clause describes: a total, an attribute, a cost or a share."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references = rates, rates.references
        self.total_of = self.references.total_of
        self.costs, self.routes = Costs(rates), Routes(rates)
        self.shares = EqualShares(self.routes, self.costs)
        self.ages = Ages(self.references)
        self.part: Callable[[Fact], Amount | None] = lambda _: None  # "how many are red"
        # A question reads a description in more ways than a statement does.
        self.described: Callable[[Fact], Amount] = lambda f: self.of_lot(self.lots.describe(f))

    def of(self, fact: Fact) -> Amount:
        """Return the amount of a fact that has none, as "Ann has ... pens" does."""
        subject, thing, traits = fact.subject, fact.thing, self.traits(fact)
        if is_asked(subject) and not fact.per and (part := self.part(fact)):
            return part
        if not (subject and thing and ("attribute" in traits or fact.verb == "be")):
            return self.shares.for_each(fact) if fact.per else self.described(fact)
        return self._predicated(fact, subject, thing)

    def _predicated(self, fact: Fact, subject: Phrase, thing: Phrase) -> Amount:
        """Return the price, the weight or the size that a clause gives to its subject."""
        traits = self.traits(fact)
        is_timed = role(fact, "doing") and self.measure(thing) in DURATIONS
        if fact.verb == "be" and (is_timed or is_asked(subject) and not is_asked(thing)):
            raise unsupported("a question about things of this sort", fact.span)
        name = thing.attribute or ("weight" if "weigh" in traits else "")
        if "cost" in traits or name == "cost" or not name and self.measure(thing) in ("", "money"):
            return self._valued(fact, subject, "money")
        if is_each(subject) or fact.per or name == "weight" and self._is_weighed(subject):
            return self._valued(fact, subject, self.lots.attribute(Thing(), name, fact.span).main)
        return self.attribute(subject, name or "length", fact)

    def of_lot(self, lot: Draft) -> Amount:
        """Return a described lot's amount: by a rate if the description supplies one measure."""
        is_asking = self.references.is_asking
        if is_asking and lot.is_numbered_in(lot.main):
            raise unsupported("a question that gives the amount that it asks for", lot.span)
        given = [m for m in lot.measures.values() if m.name != lot.main and m.value is not None]
        stated = [m for m in given if m.span or m.name in DURATIONS]
        if is_asking and (stated or given and self.routes.from_given(lot, given[0])):
            return self.routes.by_rate(lot, (stated or given)[0])
        lot.measures = {name: m for name, m in lot.measures.items() if m.span or m not in given}
        return self.total_of(lot)

    def measured(self) -> list[Thing]:
        """Return those of whom an attribute was told."""
        told = [lot for lot in self.story.told if lot.does("attribute")]
        return [lot.slots["holder"] for lot in told if "holder" in lot.slots]

    def attribute(self, phrase: Phrase, name: str, clause: Fact) -> Amount:
        """Return how tall, how old or how heavy someone is, at the time of a clause."""
        holder = self._all_measured(phrase) or self.entities.subject(phrase)
        if phrase.number and holder.members and not phrase.others:  # "the two towers"
            self.story.tally(phrase.number, [Amount(0, COUNT)] * len(holder.members))
        if holder.members and not phrase.others:
            self._check_all_measured(holder, phrase)
        return self.attribute_of(holder, name, clause)

    def _all_measured(self, phrase: Phrase) -> Thing | None:
        """Return the dog and the cat that were weighed, for "the two pets"."""
        holders, kind = [*dict.fromkeys(self.measured())], Thing(noun=phrase.noun)
        is_all = phrase.number and phrase.number.value == len(holders) > 1
        is_plain = is_definite(phrase) and phrase.noun and not (phrase.modifiers or phrase.of)
        nouns = [holder.noun for holder in holders]
        if not (is_all and is_plain and all(nouns)) or phrase.noun in nouns or phrase.owner:
            return None
        if not all(self.within(Thing(noun=noun), kind) for noun in nouns):
            return None
        self.story.assume("they_are_all", phrase.span)
        self.cite(kind)
        return together(holders)

    def _check_all_measured(self, holder: Thing, phrase: Phrase) -> None:
        """Refuse "the melons" for the two that were weighed, if the story counts three."""
        nouns = {phrase.noun, *(member.noun for member in holder.members)}
        is_person = self.lexicon.nouns.is_person
        counts = [
            lot.measures[COUNT].value
            for lot in self.story.told
            if COUNT in lot.measures and not lot.asked
            if lot.noun in nouns or is_person(phrase.noun) and is_person(lot.noun)
        ]
        if counts and sum(filter(None, counts)) not in (0, len(holder.members)):
            raise ambiguous("these may be more than the ones that were measured", phrase.span)

    def attribute_of(self, holder: Thing, name: str, clause: Fact) -> Amount:
        """Return an attribute of someone or something, or its total or its mean for several."""
        story, span = self.story, clause.span
        if holder.members:
            if not has_mark(clause, Mark.TOTAL, Mark.MEAN):
                raise ambiguous("this may be of each of them, or of them together", span)
            own = revised(clause, marks=without(clause.marks, Mark.MEAN))
            parts = [self.attribute_of(member, name, own) for member in holder.members]
            if has_mark(clause, Mark.MEAN):
                return story.result("mean", span, story.unit_of(parts[0]), of=parts)
            return story.result("sum", span, story.unit_of(parts[0]), left=parts)
        if has_mark(clause, Mark.MEAN):
            raise unsupported("the mean of things that are not told of one by one", span)
        if name == "age":
            return self.ages.of(holder, clause)
        for found in clause.roles:
            if found.phrase and not self._is_scene(found, found.phrase):
                raise unsupported("an attribute at another time or place", span)
            self.cite(self.lots.label(found.phrase) if found.phrase else None)
        lot = self.lots.attribute(holder, self._meant(name, holder), span)
        lot.marks = frozenset(clause.marks)
        return self.total_of(lot)

    def _meant(self, name: str, holder: Thing) -> str:
        """Return the attribute that "shorter" or "bigger" is of: one that the story measures."""
        told = {lot.noun for lot in self.story.told if lot.does("attribute")}
        if name == "shortness":
            is_height = "height" in told or holder.sort is Sort.PERSON and "length" not in told
            return "height" if is_height else "length"
        return told.pop() if name == "amount" and told in ({"area"}, {"weight"}) else name

    def _is_scene(self, found: Role, phrase: Phrase) -> bool:
        """Say whether a phrase only sets the scene for an attribute, or puts it at the end."""
        is_place = found.fronted and found.name in ("at", "in")
        is_place = is_place and not self.fits(phrase.noun, "time")
        return not phrase.number and (is_place or found.name == "after")

    def _is_weighed(self, subject: Phrase) -> bool:
        """Say whether a weight is of any things of a kind, and not of one thing of the story."""
        kind = self.kinds.kind(subject)
        sized = [holder for holder in self.measured() if holder.noun == kind.noun]
        is_each_told = subject.determiner == "the" and subject.plural and len({*sized}) > 1
        if is_each_told or self._all_measured(subject):
            return False
        return bool(subject.number) or any(
            (key.kind, key.top) == (kind, "mass") for key in self.rates.prices
        )

    def _valued(self, fact: Fact, subject: Phrase, measure: str) -> Amount:
        """Return what a subject costs, weighs or measures, for each or in all."""
        span, each = fact.span, fact.per
        if subject.pronoun == "it" and (inner := phrase_in(fact, "doing", "for")):
            fact, subject = dropping(fact, inner), self._bought(inner)
        self.rates.check_unconditional(revised(fact, roles=(*fact.roles, *subject.roles)))
        if each is None:
            return self._value_in_all(fact, subject, measure)
        goods = self.rates.per(each)[0]
        if Mark.SUBJECT not in each.marks:
            kind = goods.kind or self.kinds.goods(revised(subject, number=None)).kind
            return self.costs.of_one(goods._replace(kind=kind), measure, span)
        is_rated = any(key.top == measure for key in self.rates.prices) or any(
            lot.word == "cost" and lot.is_numbered_in(measure) for lot in self.story.told
        )
        if measure != "money" and goods.kind and not is_rated:
            lot = Draft(span, "measure", main=measure, traits=frozenset({"state"}))
            return self.shares.shared(lot, goods, is_subject=True)
        return self.costs.of(each, measure, span)

    def _value_in_all(self, fact: Fact, subject: Phrase, measure: str) -> Amount:
        """Return what some things cost or weigh together. A pronoun stands for those told of."""
        told, span = self.story.told, fact.span
        bought = [t for t in told if t.does("buy") and t.mode is Mode.ACTUAL and not t.of]
        if subject.pronoun == "it" and len(bought) == 1 and bought[0].marked(Mark.IF):
            return bought[0].amount(measure)  # "If you buy 6, how much will it cost?"
        is_both = Mark.BOTH in subject.marks and len(self.rates.prices) == 2
        is_summed = subject.pronoun == "they" and (is_both or Mark.TOTAL in fact.marks)
        total = self.costs.of_those_priced(measure, span) if is_summed else None
        return total or self.costs.of(subject, measure, span)

    def _bought(self, phrase: Phrase) -> Phrase:
        """Return the goods of "to buy 6 packs" or "for 6 packs"."""
        if Mark.ACTIVITY not in phrase.marks:
            return phrase
        is_got = any(self.lexicon.verbs.can(phrase.noun, t) for t in ("buys", "receives"))
        if phrase.of and is_got and not self.fits(phrase.noun, "renting"):
            self.cite(phrase.noun)
            return phrase.of
        raise unsupported("the cost of doing this", phrase.span)
