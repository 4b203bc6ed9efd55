"""The rates and prices that a story has told."""

from dataclasses import dataclass
from typing import NamedTuple

from core.common.errors import Span, ambiguous, unsupported
from core.engine.model.forms import COUNT, DURATIONS, PEOPLE, Amount, Measure, Mode, Sort, Thing
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.lots.references import References
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_any, wording
from core.engine.reading.rates.admissions import Admissions
from core.engine.reading.reference.goods import Goods

NEW = Thing(modifiers=("new",))  # the version of a price after it has changed


class Quantity(NamedTuple):
    """What an amount is of: a count of some kind, or a measure, perhaps of some stuff."""

    measure: str
    kind: Thing | None = None

    @property
    def noun(self) -> str:
        return self.kind.noun if self.kind else ""


class Crew(NamedTuple):
    """The hens of "each hen lays 2 eggs a day", with the rate of one of them."""

    kind: Thing
    each: Amount


@dataclass(eq=False)
class Rate:
    """So much of one measure of a lot for each of another."""

    lot: Draft
    top: str
    per: str
    number: Amount
    is_open: bool  # it holds for every lot inside this one, and not for this one alone
    per_kind: Thing | None = None
    is_capacity: bool = False
    is_narrow: bool = False  # it is of one sort of container, as "each red box" is
    is_price: bool = False  # it is paid in things other than money, such as tickets
    is_their_own: bool = False  # the things are its subject: "each cake needs 3 eggs"
    bearer: Thing | None = None  # the porter of "the porter carries 4 bags a trip"
    step: Amount | None = None  # the 3 of "earns a star for every 3 books"
    crew: Crew | None = None  # those whose rates it is the sum of
    stuff: Thing | None = None  # the paper of "each ream of paper has 500 sheets"
    verb: str = ""  # that of "for each lawn that he mows", or of "on each day that he works"

    @property
    def is_size(self) -> bool:
        """Say whether it tells what each thing holds."""
        is_held = self.lot.word == "hold" and not (self.lot.frame or self.is_price)
        return is_held or self.lot.marked(Mark.CONTENTS)

    @property
    def is_doing(self) -> bool:
        """Say whether it tells of an event or a count, and not of a size or a price."""
        return bool(self.lot.frame) and not self.lot.marked(Mark.CONTENTS)

    def suppose(self) -> None:
        """Take the rate's lot for its scope alone, and not for something that happened."""
        self.lot.mode, self.lot.whole = Mode.SUPPOSED, False


class PriceKey(NamedTuple):
    """What a price or a weight for each is of."""

    kind: Thing
    top: str
    per: str
    version: Thing | None = None


def measure_name(per: Goods) -> str:
    """Return the measure that counts some goods in a lot of other things: "box" or "time"."""
    return per.kind.noun if per.measure == COUNT and per.kind else per.measure


def is_rest(phrase: Phrase) -> bool:
    """Say whether a phrase is "the rest", "the other pens" or "the remaining pens"."""
    return Mark.REST in phrase.marks or not {"other", "remaining"}.isdisjoint(phrase.modifiers)


def own_words(container: Thing, *insides: Thing | None) -> tuple[str, ...]:
    """Return the modifiers of a container that do not only name what is in it."""
    content = [word for inside in insides if inside for word in (inside.noun, *inside.modifiers)]
    return tuple(word for word in container.modifiers if word not in content)


class RateTable(Component):
    """Keeps the story's rates and prices, and adds the relation of each."""

    def __init__(self, references: References) -> None:
        super().__init__(references.lots)
        self.references, self.admissions = references, Admissions(references)
        self.told: list[Rate] = []
        self.prices: dict[PriceKey, Rate] = {}
        self.filled: set[Draft] = set()  # the lots of containers whose contents are lots too

    def per(self, phrase: Phrase) -> tuple[Goods, Phrase]:
        """Read "each box", "each of 4 friends" or "every 3 days". Also return its noun's phrase."""
        while not phrase.noun and phrase.of and phrase.determiner != "some":
            phrase = phrase.of
        self.story.cite(*self.kinds.named_in(phrase))
        if phrase.owner and phrase.owner.name:
            self.story.cite(self.entities.resolve(phrase.owner))
        if phrase.modifiers and (self.fits(phrase.noun, "time") or self.unit(phrase)):
            raise unsupported("a rate that holds only at some times", phrase.span)
        if phrase.determiner == "some" or is_rest(phrase):
            raise unsupported("a rate that holds only for some of them", phrase.span)
        if self.fits(phrase.noun, "daily") and phrase.noun not in self.story.counted:
            return Goods(None, "days", "days"), phrase
        if phrase.of and self._is_one_of_a_class(phrase.noun, phrase.of):
            self.cite(phrase.noun)
            return Goods(self.kinds.kind(phrase.of)), phrase
        bare = revised(phrase, marks=(), roles=(), determiner="the", number=None)
        if not phrase.noun:
            return self._meant(phrase) or self.kinds.goods(revised(bare, pronoun="them")), phrase
        goods = self.kinds.goods(bare)
        if goods.content and goods.content.noun == phrase.noun:
            goods = self.kinds.goods(revised(bare, plural=True))
        return goods, phrase

    def _meant(self, each: Phrase) -> Goods | None:
        """Return the groups or the people of which a bare "each" is said, if it is of such."""
        is_inside = any(found.name in ("in", "into", "on") for found in each.roles)
        if is_inside and len(self.lots.sizes) == 1:  # "how many go into each?"
            return Goods(self.lots.sizes[0][0])
        for last in self.story.told[-1:] if each.pronoun else ():
            is_some = last.does("arrives", "departs") and last.is_numbered
            if is_some and any(t.is_count for t in self.references.mentions(last.what, COUNT)):
                raise ambiguous("these may be the ones just told of, or them all", each.span)
        party = self._last_party()
        is_everyone = wording(each, self.story.text).startswith("every")
        if party and is_everyone and self.references.has_companion(PEOPLE, [party.noun]):
            raise ambiguous("this may or may not take in whoever is named", each.span)
        return party

    def _is_one_of_a_class(self, counter: str, whole: Phrase) -> bool:
        """Say whether "a piece of furniture" is one of the story's chairs and tables."""
        if not self.fits(counter, "counter") or counter in self.story.counted:
            return False
        told = self.references.mentions(self.kinds.kind(whole), COUNT)
        return bool(told) and all(lot.noun != whole.noun and lot.is_numbered for lot in told)

    def _last_party(self) -> Goods | None:
        """Return the people of whom a bare "each" is said, if it is said of people."""
        is_person, known = self.lexicon.nouns.is_person, self.kinds.known
        people = [goods.kind for goods in known if goods.kind and is_person(goods.kind.noun)]
        if not people and any(lot.who and lot.who.members for lot in self.story.told):
            people = [PEOPLE]  # "Al and Bo ... each of them"
        if self.lots.sizes:
            kind, host, _ = self.lots.sizes[-1]
            if host.who and any(member.sort is Sort.PERSON for member in host.who.members):
                kind = PEOPLE if noun_in(host, "to") != kind.noun else kind  # "Al and 2 friends"
            return Goods(kind) if not known or is_person(kind.noun) else None
        return Goods(people[0]) if len(people) == 1 else None

    def quantity(self, lot: Draft, measure: str) -> Quantity:
        """Return what one measure of a lot is of."""
        if self.is_container(measure):
            named = [v for v in lot.slots.values() if v.noun == measure and v.sort is Sort.KIND]
            return Quantity(COUNT, next(iter(named), Thing(noun=measure)))
        is_of_its_things = measure in (COUNT, lot.main) and measure not in ("money", *DURATIONS)
        return Quantity(measure, lot.what if is_of_its_things else None)

    def side(self, rate: Rate, measure: str) -> Quantity:
        """Return what one of a rate's two measures is of."""
        if measure != rate.per or measure in ("money", *DURATIONS):
            return self.quantity(rate.lot, measure)
        kind = rate.per_kind
        if self.is_container(measure):
            kind = kind or Thing(noun=measure)
            return Quantity(
                COUNT, kind._replace(modifiers=own_words(kind, rate.lot.what, rate.stuff))
            )
        is_of_its_things = rate.top == "money" or measure == COUNT
        return Quantity(measure, kind or (rate.lot.what if is_of_its_things else None))

    def scope(self, kind: Thing | None, word: str, span: Span) -> Draft:
        """Return a lot that stands for any lot of a kind, whatever is done with it."""
        lot = Draft(span, word, slots={"what": kind} if kind else {}, mode=Mode.SUPPOSED)
        return self.story.add(lot, self.story.moment(0))

    def add(
        self, lot: Draft, top: str, per: str, number: Amount, span: Span, *, is_open: bool
    ) -> Rate:
        """Tie two measures of a lot by a number."""
        name = "rate" if is_open else "each"
        self.story.relate(name, span, top=lot.amount(top), per=lot.amount(per), by=number)
        self.told.append(Rate(lot, top, per, number, is_open))
        return self.told[-1]

    def number(self, given: Measure, per: Goods, span: Span) -> Amount:
        """Add the number of a rate, in a unit such as "dollars per pen". It may be unknown."""
        by_word = self.units.by_word
        if per.measure == COUNT:
            bottom = per.kind.noun if per.kind and per.kind.noun not in by_word else ""
        elif per.unit in by_word:
            bottom = by_word[per.unit].singular
        else:
            raise unsupported("a rate whose unit is not given", span)
        unit = f"{given.unit} per {bottom}" if bottom and given.unit else given.unit
        if given.span and given.value is not None:
            return self.story.number(Number(given.value, given.span), unit)
        return self.story.constant(1, span, unit) if given.value else self.story.unknown(span, unit)

    def ratio(self, given: Measure, per: Goods, each: Phrase, span: Span) -> Amount:
        """Return a rate's number. That of "6 an hour" is 6, and of "6 every 2 hours" unknown."""
        if not each.number or Mark.SUBJECT in each.marks and each.determiner == "the":
            return self.number(given, per, span)
        top = self.number(given, Goods(None), span)
        number = self.number(Measure(given.name, given.unit), per, span)
        many = self.story.number(each.number, "dozen" if Mark.DOZEN in each.marks else per.unit)
        self.story.relate("each", span, top=top, per=many, by=number)
        return number

    def in_whole_steps(self, amount: Amount, step: Amount, span: Span) -> None:
        """Keep an amount to a whole number of steps."""
        many = self.story.unknown(span, "", whole=True)
        self.story.relate("times", span, left=amount, right=step, by=many)

    def quote(self, goods: Goods, given: Measure, each: Phrase, span: Span) -> None:
        """Add a price or a weight, be it for each one or for so many: "$3 per 100 grams"."""
        if each.number:
            one = self.price(goods, given.name, span, Measure(given.name, given.unit))
            self.story.equate(one.number, self.ratio(given, goods, each, span), span)
        else:
            self.price(goods, given.name, span, given)

    def price(
        self,
        goods: Goods,
        measure: str,
        span: Span,
        given: Measure | None = None,
        version: Thing | None = None,
    ) -> Rate:
        """Return what one of something costs or weighs. Telling it again makes the two equal."""
        key = PriceKey(goods.kind or Thing(), measure, goods.measure, version)
        if known := self.prices.get(key):
            if given:
                again = self.number(given, goods, span)
                self.story.equate(known.number, again, span)
            return known
        self.kinds.rated.add(key.kind)
        given = given or Measure(measure, self.story.usual_unit(measure, None))
        number = self.number(given, goods, span)
        scope = self.scope(goods.kind, "cost" if measure == "money" else "measure", span)
        scope.slots |= {"when": version} if version else {}
        self.prices[key] = self.add(scope, measure, goods.measure, number, span, is_open=True)
        return self.prices[key]

    def check_unconditional(self, fact: Fact) -> None:
        """Refuse a price or a size if its clause narrows it by more than a place."""
        for found in fact.roles:
            place = found.phrase
            if found.name == "manner of" and place:
                self.cite(place.noun)
                continue
            if found.name == "agent" or found.name in ("in", "on") and _is_itself(place):
                continue
            if not (place and found.name in ("at", "in") and self._is_a_place(place)):
                raise unsupported("a rate that holds only in some cases", fact.span)
            self.story.add_setting(self.lots.label(place))
            shop, shops = self.entities.resolve(place, is_place=True), self.story.shops
            if self.references.is_asking and shops and not any(self.within(shop, s) for s in shops):
                raise ambiguous("the price was told of another place", fact.span)
            shops.append(shop)
        if stray := {Mark.NOT, Mark.PLAN, Mark.ATTEMPT}.intersection(fact.marks):
            raise unsupported(f"a rate that is marked '{min(stray)}'", fact.span)

    def _is_a_place(self, phrase: Phrase) -> bool:
        """Say whether a phrase is no time, and none of several things, as "a row" may be."""
        is_each = is_any(phrase) and phrase.noun in self.story.counted
        return not (phrase.number or is_each or self.fits(phrase.noun, "time"))

    def add_presupposed_count(self, phrase: Phrase, roles: tuple[Role, ...] = ()) -> None:
        """Tell the count that "each of the 4 boxes" takes for granted."""
        if phrase.number:
            counted = revised(phrase, marks=(), roles=(), determiner="")
            lot = self.lots.describe(Fact(phrase.span, None, "have", counted, roles))
            if lot.owner:
                lot.slots["who"] = lot.owner
            self.kinds.note(self.story.add(lot))


def _is_itself(place: Phrase | None) -> bool:
    """Say whether a place is the container of the rate: "in it", "in each of them"."""
    return place is not None and bool(place.pronoun == "it" or place.of and place.of.pronoun)
