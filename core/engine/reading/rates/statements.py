"""Reads a statement that has an "each" or a "per"."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from core.common.errors import NOWHERE, ambiguous, unsupported
from core.engine.model.forms import COUNT, DURATIONS, Sort, Thing
from core.engine.model.statements import Fact, Number, Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    each_of,
    has_mark,
    is_asked,
    is_definite,
    nested,
    phrases_in,
    without,
)
from core.engine.reading.rates.containers import Containers
from core.engine.reading.rates.events import EventRates
from core.engine.reading.rates.table import Rate, RateTable, is_rest, measure_name, own_words
from core.engine.reading.reference.goods import Goods
from core.engine.reading.reference.naming import with_modifiers


def _exact(amount: Phrase) -> Phrase:
    return revised(amount, attribute="", marks=without(amount.marks, Mark.WORTH))


def _is_a_share(amount: Phrase | None) -> bool:
    """Say whether an amount is "a third of the figs"."""
    if not (amount and amount.number and amount.of):
        return False
    return is_definite(amount.of) and (amount.number.value < 1 or amount.noun == "percent")


def _of_all(each: Phrase) -> Phrase:
    """Return "each of the pens" for "each of the remaining pens"."""
    marks, words = without(each.marks, Mark.REST), without(each.modifiers, "other", "remaining")
    return revised(each, marks=marks, modifiers=words, of=each.of and _of_all(each.of))


def _goods_of(lot: Draft) -> Goods:
    return Goods(
        lot.what, lot.main, lot.measures[lot.main].unit if lot.main in lot.measures else ""
    )


def _is_being_packed(lot: Draft) -> bool:
    return lot.marked(Mark.PROGRESSIVE) and lot.does("put", "share")


class RateReader(Component):
    """Reads a statement of a rate into the table of rates."""

    def __init__(self, rates: RateTable, facts: Sequence[Fact]) -> None:
        super().__init__(rates.lots)
        self.rates, self.containers = rates, Containers(rates)
        self.events = EventRates(rates, facts)

    def read(self, fact: Fact) -> None:
        """Read a price, a size or an event, for each of something."""
        traits, fact = self.traits(fact), self._plain(fact)
        each, thing = fact.per, fact.thing
        assert each
        is_of_rest = "event" in traits and any(map(is_rest, nested(each)))
        per, phrase = self._per(fact, _of_all(each) if is_of_rest else each)
        for found in each.roles if Mark.SUBJECT in each.marks else ():
            place = found.phrase if found.name in ("in", "at", "on", "around") else None
            if place and not place.number:
                self.story.add_setting(self.lots.label(place))  # "each table in the hall"
        if "attribute" in traits or fact.verb == "be" and thing:
            self._valued(fact, each, per, phrase)
        elif "state" in traits and thing and self._is_content(fact, thing, per):
            self._contents(fact, per, phrase)
        else:
            self.events.read(fact, per, phrase, is_rest=is_of_rest)

    def _per(self, fact: Fact, each: Phrase) -> tuple[Goods, Phrase]:
        """Return what a rate is for. The 12 of "figs cost $3 per 12" counts the subject."""
        is_bare = each.number and not (each.noun or each.of) and fact.subject
        if is_bare and fact.subject and fact.subject.plural and Mark.SUBJECT not in each.marks:
            each = revised(each, noun=fact.subject.noun, modifiers=fact.subject.modifiers)
        return self.rates.per(each)

    def _plain(self, fact: Fact) -> Fact:
        """Restate "6 sit at each table" as what is there, and read any size inside the amount."""
        assert fact.per
        if _is_a_share(fact.thing):
            raise unsupported("a share of some amount for each", fact.span)
        is_staying = "stay" in self.traits(fact) and not fact.thing
        if is_staying and fact.subject and Mark.SUBJECT not in fact.per.marks:
            self.cite(fact.verb)
            fact = revised(fact, subject=None, thing=fact.subject, verb="have")
        inner = fact.thing and self._sized(fact.thing)  # "each layer has 3 rows of 5 figs"
        return self._by_number(revised(fact, thing=inner or fact.thing))

    def _by_number(self, fact: Fact) -> Fact:
        """Read "per dozen" as for every 1 dozen of the things."""
        each = fact.per
        if not (each and each.noun == "dozen") or each.number:
            return fact
        self.cite(each.noun)
        one = Number(Fraction(1), NOWHERE)
        return revised(fact, per=Phrase(each.span, number=one, marks=(Mark.DOZEN,)))

    def _is_content(self, fact: Fact, thing: Phrase, per: Goods) -> bool:
        """Say whether what each "has" is in it, and is not owned, as a person's things are."""
        nouns = self.lexicon.nouns
        if per.kind is None:
            return False
        is_room = self.lots.sense(fact).frame.name == "hold" or self.fits(thing.noun, "seating")
        is_vehicle = is_room and self.fits(per.noun, "carriage")
        if per.measure == COUNT and (not nouns.is_animate(per.noun) or is_vehicle):
            return True
        if self.fits(thing.noun, "offspring") and self._is_asked_about(per.kind):
            raise ambiguous("the young may or may not be counted with their kind", fact.span)
        if nouns.is_person(thing.noun):
            raise ambiguous("each may have the same ones, or others", fact.span)
        return False

    def _sized(self, packs: Phrase) -> Phrase | None:
        """Read the size in "3 boxes of 8 figs" as that of any such box. Return the plain phrase."""
        size = packs.of
        if not (size and size.number and size.noun and packs.noun) or is_definite(size):
            return None
        if not any(self.fits(packs.noun, name) for name in ("packaging", "portion")):
            return None
        each = each_of(packs, of=None, plural=False)
        self.read(Fact(packs.span, each, "hold", size, (), each))
        return revised(packs, of=None)

    def _valued(self, fact: Fact, each: Phrase, per: Goods, phrase: Phrase) -> None:
        """Read "each pen costs $2", "apples are $3 a pound" or "each piece is 3 feet long"."""
        is_of_several = each.number and Mark.SUBJECT in each.marks
        if fact.thing is None or not fact.thing.number or is_of_several or phrase.others:
            raise unsupported("this rate", fact.span)
        if Mark.SUBJECT not in each.marks and fact.subject and not fact.subject.pronoun:
            per = self._of_goods(per, fact.subject)
        self.rates.check_unconditional(fact)
        self.cite(fact.verb)
        top = self.kinds.goods(thing := _exact(fact.thing))
        is_net = top.measure == "mass" and per.content and self._asks_weight_of(per.content)
        if is_net or top.measure == COUNT or top.kind and top.measure != "money" and thing.of:
            rate = self._contents(revised(fact, verb="have", thing=thing), per, phrase)
            rate.is_price = fact.verb == "cost"
            self.kinds.rated.update(filter(None, [per.kind] * rate.is_price))
        elif per.kind:
            if not each.number:
                self.rates.add_presupposed_count(phrase)
            self.rates.quote(per, top.given(thing), each, fact.span)
        else:
            raise unsupported("a rate of nothing in particular", fact.span)

    def _of_goods(self, per: Goods, subject: Phrase) -> Goods:
        """Return the pounds of figs in "figs are $3 a pound", or their boxes in "$3 a box"."""
        subject = subject.of if self.is_attribute(subject.noun) and subject.of else subject
        goods = self.kinds.goods(revised(subject, determiner="the", number=None, roles=()))
        if per.measure != COUNT:
            return per._replace(kind=goods.kind)
        if per.kind and goods.kind and self.apart(goods.kind, per.kind):
            words = with_modifiers(goods.kind, [goods.noun]).modifiers
            return per._replace(kind=per.kind._replace(modifiers=words))
        return per

    def _is_asked_about(self, kind: Thing) -> bool:
        asked = [p for question in self.story.questions for p in (question.thing, question.subject)]
        return any(p.noun == kind.noun for outer in asked if is_asked(outer) for p in nested(outer))

    def _asks_weight_of(self, content: Thing) -> bool:
        """Say whether the question is of "pounds of figs", which is then what a bag weighs."""
        asked = [question.thing for question in self.story.questions if question.thing]
        return any(
            self.measure(p) == "mass" and p.of and self.kinds.kind(p.of) == content for p in asked
        )

    def _is_unnamed(self, thing: Phrase) -> bool:
        """Say whether an amount leaves out what it is of: "6", "6 pieces"."""
        return not thing.noun or self.fits(thing.noun, "counter") and not thing.of

    def _contents(self, fact: Fact, per: Goods, phrase: Phrase) -> Rate:
        """Read "each box has 6 pens", which is true of the pens in any lot of boxes."""
        assert fact.thing and fact.per
        if (container := per.kind) is None:
            raise unsupported("a rate of nothing in particular", fact.span)
        bearer = None
        if fact.subject and Mark.SUBJECT not in fact.per.marks:
            self.story.cite(bearer := self.entities.subject(fact.subject))
        self.cite(fact.verb, container)
        self.rates.check_unconditional(fact)
        if not fact.per.number:
            self.rates.add_presupposed_count(phrase)
        thing = revised(fact.thing, marks=without(fact.thing.marks, Mark.AT_MOST))
        top = self._held(thing, container, per.content)
        if top.kind == container:
            raise unsupported("a thing that holds itself", fact.span)
        if top.kind:
            self.story.contrast(top.kind.noun, container.noun)
        scope = self.rates.scope(top.kind, "hold", fact.span)
        scope.content, scope.main = top.content, top.measure
        number = self.rates.ratio(top.given(thing), per, fact.per, fact.span)
        stuff = per.content if self.fits(top.noun, "helping_of_stuff") else None
        is_narrow = self._has_rivals(container, own_words(container, top.kind, stuff))
        rate = self.rates.add(
            scope, top.measure, container.noun, number, fact.span, is_open=not is_narrow
        )
        rate.per_kind, rate.stuff, rate.is_narrow, rate.is_open = container, stuff, is_narrow, True
        rate.bearer = bearer
        is_able = has_mark(fact, Mark.CAN, Mark.ABLE, Mark.CAPACITY, Mark.MUST)
        rate.is_capacity = bool(is_able) or Mark.AT_MOST in fact.thing.marks
        self.kinds.known |= {top: scope} if top.kind else {}
        self.kinds.rated.update(filter(None, [top.kind]))
        return rate

    def _has_rivals(self, container: Thing, words: tuple[str, ...]) -> bool:
        """Say whether the problem names such containers without the words of their sort."""
        named = [
            p for fact in self.events.facts for p in phrases_in(fact) if p.noun == container.noun
        ]
        return bool(words) and not (named and all({*words} <= {*p.modifiers} for p in named))

    def _held(self, thing: Phrase, container: Thing, content: Thing | None) -> Goods:
        """Return what a container holds. Without a noun, it is what such containers are of."""
        alike = [g for g in self.kinds.known if g.kind and g.kind.noun == container.noun]
        told = {g.content._replace(modifiers=()) for g in alike if g.content}
        stuff = content or (told.pop() if len(told) == 1 else None)
        if stuff and self._is_unnamed(thing):
            return Goods(stuff, COUNT, self.units.counted(thing.noun or stuff.noun))
        top = self.kinds.goods(thing)
        if top.kind == container and top.content and thing.of:  # the chalk, and not its boxes
            return top._replace(kind=top.content, content=None)
        if stuff and not thing.of:
            top = self._as_portions(top, stuff)
        return top if top.measure == COUNT or thing.of else top._replace(kind=content or top.kind)

    def _as_portions(self, held: Goods, stuff: Thing) -> Goods:
        """Take the sticks in a pack of gum for sticks of gum."""
        if held.kind and held.noun != stuff.noun and self.fits(held.noun, "helping_of_stuff"):
            return held._replace(kind=with_modifiers(held.kind, [stuff.noun]))
        return held

    def own(self, fact: Fact, host: Draft) -> None:
        """Read a rate of one lot alone: "3 pens for $2 each", "4 bags with 5 figs in each"."""
        fact = self._by_number(fact)
        assert fact.thing and fact.per
        thing = _exact(fact.thing)
        top = self._own_top(thing, host)
        is_same = top.measure == host.main and (not top.kind or self.within(host.what, top.kind))
        per = self._own_per(fact.per, host, is_same)
        is_hosts = bool(host.what and per.kind and per.noun == host.noun)
        is_uncounted = not host.is_numbered and host.noun
        if is_hosts and host.whole and is_uncounted and top.measure == COUNT:
            self._size_of_any(fact, Goods(Thing(noun=host.noun), content=host.content), host)
        elif self._is_offer(host) and top.measure == "money" and (is_hosts or per.measure != COUNT):
            self.rates.quote(per._replace(kind=host.what), top.given(thing), fact.per, fact.span)
            self.story.reframe(host, "see", host.verb).whole = False
            self.story.pending.append(partial(self._check_customers, host))
        elif _is_being_packed(host) and is_same and per.kind and is_uncounted:
            held = revised(thing, noun=thing.noun or host.noun, plural=True)
            self._size_of_any(revised(fact, thing=held, verb="hold"), per, host)
        else:
            self._tie(revised(fact, thing=thing), host, top, per, is_same)

    def _own_top(self, thing: Phrase, host: Draft) -> Goods:
        """Return what a lot's own rate gives. Without a noun, it is its things or contents."""
        if not self._is_unnamed(thing):
            top = self.kinds.goods(thing)
        elif self.fits(host.noun, "coin"):
            top = _goods_of(host)
        else:
            top = Goods(host.content or host.what)
        if host.content and top.kind == Thing(noun=host.content.noun):
            top = top._replace(kind=host.content)  # "rows of plum trees, with 9 trees in each"
        elif host.content and not thing.of:
            top = self._as_portions(top, host.content)
        return top._replace(unit=top.unit or self.story.usual_unit(COUNT, top.kind))

    def _own_per(self, each: Phrase, host: Draft, gives_its_things: bool) -> Goods:
        """Return what a lot's own rate is for. A bare "each" is of its things or their place."""
        if each.noun or each.of:
            return self.rates.per(each)[0]
        place = host.slots.get("to") or host.slots.get("where")
        return Goods(Thing(noun=place.noun)) if gives_its_things and place else _goods_of(host)

    def _is_offer(self, host: Draft) -> bool:
        """Say whether "figs are sold at $3 a pound" gives a price, and tells of no sale."""
        is_shop = host.who is None or self.fits(host.who.noun, "institution")
        is_bought = any(self.fits(question.verb, "of_a_buyer") for question in self.story.questions)
        return host.does("sell") and host.whole and not host.has_amount and (is_shop or is_bought)

    def _check_customers(self, offer: Draft) -> None:
        """Refuse a purchase by the very one whose price was told."""
        asked = [q.subject for q in self.story.questions if q.verb != "cost" and q.subject]
        buyers = [lot.who for lot in self.story.told if lot.does("buy", "pay")]
        buyers += [self.entities.subject(who) for who in asked if who.name or who.pronoun]
        if offer.who and offer.who.sort is Sort.PERSON and offer.who in buyers:
            raise ambiguous("the price is that at which they sell", offer.span)

    def _size_of_any(self, fact: Fact, containers: Goods, host: Draft) -> None:
        """Read "was making bags with 9 in each" as the size of any bag."""
        each = Phrase(fact.span, containers.noun, determiner="each", marks=(Mark.SUBJECT,))
        general = revised(fact, per=each, subject=each, marks=())
        self._contents(general, containers, each).is_capacity = False
        self.story.reframe(host, "see", host.verb)

    def _tie(self, fact: Fact, host: Draft, top: Goods, per: Goods, is_same: bool) -> None:
        """Tie two measures of a lot, or the lot and what its things hold, by a rate."""
        assert fact.thing and fact.per
        span, is_hosts = fact.span, per.measure == COUNT and per.noun == host.noun != ""
        name = COUNT if is_hosts else measure_name(per)
        number = self.rates.ratio(top.given(fact.thing), per, fact.per, span)
        if is_hosts and (top.measure == COUNT or fact.thing.of) and not is_same:
            inside = self.containers.fill(host, top, is_sized=False)
            self.story.relate("each", span, top=inside.amount(), per=host.amount(COUNT), by=number)
            self.rates.told.append(Rate(inside, top.measure, host.noun, number, False, per.kind))
            return
        if is_speed := host.what is None and name in DURATIONS and name not in host.measures:
            host.whole, host.further, host.main = True, False, top.measure
        self.rates.add(host, top.measure, name, number, span, is_open=is_speed).per_kind = per.kind
