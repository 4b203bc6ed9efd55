"""Reads a statement that has an "each" or a "per"."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from core.common.errors import MisreadingError, Span, ambiguous, unsupported
from core.engine.model.forms import COUNT, DURATIONS, Amount, Measure, Relation, Thing
from core.engine.model.statements import Fact, Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    each_of,
    has_mark,
    is_asked,
    is_definite,
    nested,
    phrase_in,
    phrases_in,
    role,
    without,
)
from core.engine.reading.rates.containers import Containers
from core.engine.reading.rates.extents import Extents
from core.engine.reading.rates.table import Rate, RateTable, measure_name, own_words
from core.engine.reading.reference.goods import Goods
from core.engine.reading.reference.naming import with_modifiers

_ENDS = ("to", "in", "into", "on", "from")  # before "each", these fill a slot of the event
_REPEATS, _DAYS_A_WEEK = "repeats", "weekly"  # the roles that say how often
_FOR_EACH = frozenset({"loses", "need", "unclear", "get", "earn"})  # these are done for a thing


def _exact(amount: Phrase) -> Phrase:
    return revised(amount, attribute="", marks=without(amount.marks, Mark.WORTH))


class RateReader(Component):
    """Reads a statement of a rate into the table of rates."""

    def __init__(self, rates: RateTable, facts: Sequence[Fact]) -> None:
        super().__init__(rates.lots)
        self.facts = facts  # those of the whole problem
        self.rates, self.containers, self.extents = rates, Containers(rates), Extents(rates)

    def read(self, fact: Fact) -> None:
        """Read a price, a size or an event, for each of something."""
        each, thing = fact.per, fact.thing
        assert each
        traits = self.traits(fact)
        is_share = thing and thing.number and (thing.number.value < 1 or thing.noun == "percent")
        if is_share and thing and thing.of and is_definite(thing.of):
            raise unsupported("a share of some amount for each", thing.span)
        if "stay" in traits and not thing and fact.subject and Mark.SUBJECT not in each.marks:
            self.cite(fact.verb)
            fact = revised(fact, subject=None, thing=(thing := fact.subject), verb="have")
        if thing and (inner := self._sized(thing)):  # "each layer has 3 rows of 5 figs"
            fact = revised(fact, thing=(thing := inner))
        per, phrase = self.rates.per(each)
        for found in each.roles if Mark.SUBJECT in each.marks else ():
            if (
                found.phrase
                and found.name in ("in", "at", "on", "around")
                and not found.phrase.number
            ):
                self.story.add_setting(self.lots.label(found.phrase))  # "each table in the hall"
        nouns = self.lexicon.nouns
        is_vehicle = self.lots.sense(fact).frame.name == "hold" and self.fits(each.noun, "carriage")
        if "attribute" in traits or fact.verb == "be" and thing:
            self._valued(fact, each, per, phrase)
        elif "state" not in traits or not (thing and per.kind):
            self._event(fact, each, per, phrase)
        elif per.measure == COUNT and (not nouns.is_animate(per.kind.noun) or is_vehicle):
            self._contents(fact, per, phrase)
        elif self.fits(thing.noun, "offspring") and self._is_asked_about(per.kind):
            raise ambiguous("the young may or may not be counted with their kind", fact.span)
        elif nouns.is_person(thing.noun):
            raise ambiguous("each may have the same ones, or others", fact.span)
        else:
            self._event(fact, each, per, phrase)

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
        subject = fact.subject
        if fact.thing is None or not fact.thing.number or each.number or phrase.others:
            raise unsupported("this rate", fact.span)
        if Mark.SUBJECT not in each.marks and subject and not subject.pronoun:
            subject = subject.of if self.is_attribute(subject.noun) and subject.of else subject
            named = self.kinds.goods(revised(subject, determiner="the", number=None, roles=())).kind
            if per.measure != COUNT:
                per = per._replace(kind=named)
            elif per.kind and named and self.apart(named, per.kind):
                words = with_modifiers(named, [named.noun]).modifiers
                per = per._replace(kind=per.kind._replace(modifiers=words))
        self.rates.check_unconditional(fact)
        self.cite(fact.verb)
        top = self.kinds.goods(thing := _exact(fact.thing))
        is_net = top.measure == "mass" and per.content and self._asks_weight_of(per.content)
        if is_net or top.measure == COUNT or top.kind and top.measure != "money" and thing.of:
            rate = self._contents(revised(fact, verb="have", thing=thing), per, phrase)
            rate.is_price = fact.verb == "cost"
            self.kinds.rated.update(filter(None, [per.kind] * rate.is_price))
        elif per.kind:
            self.rates.add_presupposed_count(phrase)
            self.rates.price(per, top.measure, fact.span, top.given(thing))
        else:
            raise unsupported("a rate of nothing in particular", fact.span)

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
        if fact.subject and Mark.SUBJECT not in fact.per.marks:
            self.story.cite(self.entities.subject(fact.subject))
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
        number = self._ratio(top.given(thing), per, fact.per, fact.span)
        is_narrow = bool(own_words(container, top.kind))
        rate = self.rates.add(
            scope, top.measure, container.noun, number, fact.span, is_open=not is_narrow
        )
        rate.per_kind, rate.is_narrow, rate.is_open = container, is_narrow, True
        is_able = has_mark(fact, Mark.CAN, Mark.ABLE, Mark.CAPACITY, Mark.MUST)
        rate.is_capacity = bool(is_able) or Mark.AT_MOST in fact.thing.marks
        self.kinds.known[top] = scope
        self.kinds.rated.update(filter(None, [top.kind]))
        return rate

    def _held(self, thing: Phrase, container: Thing, content: Thing | None) -> Goods:
        """Return what a container holds. Without a noun, it is what such containers are of."""
        if self._is_unnamed(thing):
            alike = [g for g in self.kinds.known if g.kind and g.kind.noun == container.noun]
            told = {g.content._replace(modifiers=()) for g in alike if g.content}
            if content := content or (told.pop() if len(told) == 1 else None):
                return Goods(content, COUNT, self.units.counted(thing.noun or content.noun))
        top = self.kinds.goods(thing)
        if top.kind == container and top.content and thing.of:  # the chalk, and not its boxes
            return top._replace(kind=top.content, content=None)
        return top if top.measure == COUNT or thing.of else top._replace(kind=content or top.kind)

    def _ratio(self, given: Measure, per: Goods, each: Phrase, span: Span) -> Amount:
        """Return a rate's number. That of "6 an hour" is 6, and of "6 every 2 hours" unknown."""
        if not each.number or Mark.SUBJECT in each.marks and each.determiner == "the":
            return self.rates.number(given, per, span)
        top = self.rates.number(given, Goods(None), span)
        number = self.rates.number(Measure(given.name, given.unit), per, span)
        self.story.relate(
            "each", span, top=top, per=self.story.number(each.number, per.unit), by=number
        )
        return number

    def own(self, fact: Fact, host: Draft) -> None:
        """Read a rate of one lot alone: "3 pens for $2 each", "4 bags with 5 figs in each"."""
        assert fact.thing and fact.per
        thing, span, noun = _exact(fact.thing), fact.span, host.noun
        unit = host.measures[host.main].unit if host.main in host.measures else ""
        if not self._is_unnamed(thing):
            top = self.kinds.goods(thing)
        elif self.fits(noun, "coin"):
            top = Goods(host.what, host.main, unit)
        else:
            top = Goods(host.content or host.what)
        if host.content and top.kind == Thing(noun=host.content.noun):
            top = top._replace(kind=host.content)  # "rows of plum trees, with 9 trees in each"
        elif host.content and top.kind and not thing.of and self.fits(top.kind.noun, "portion"):
            top = top._replace(kind=with_modifiers(top.kind, [host.content.noun]))  # sticks of gum
        top = top._replace(unit=top.unit or self.story.usual_unit(COUNT, top.kind))
        is_same = top.measure == host.main and (not top.kind or self.within(host.what, top.kind))
        container = host.slots.get("to") or host.slots.get("where")
        if fact.per.noun or fact.per.of:
            per = self.rates.per(fact.per)[0]
        elif is_same and container:
            per = Goods(Thing(noun=container.noun))
        else:
            per = Goods(host.what, host.main, unit)
        is_hosts = bool(host.what and per.kind and per.kind.noun == noun)
        if is_hosts and host.whole and not host.is_numbered and top.measure == COUNT:
            self._size_of_any(fact, host)
            return
        is_seller = host.who is None or self.fits(host.who.noun, "institution")
        is_offer = host.does("sell") and host.whole and not host.has_amount and is_seller
        if is_offer and top.measure == "money" and (is_hosts or per.measure != COUNT):
            goods = per._replace(kind=host.what)  # "figs are sold at $3 a pound"
            self.rates.price(goods, "money", span, top.given(thing))
            self.story.reframe(host, "see", host.verb).whole = False
            return
        is_under_way = host.marked(Mark.PROGRESSIVE) and host.does("put", "share")
        if is_under_way and is_same and per.kind and not host.is_numbered and noun:
            each = Phrase(span, per.kind.noun, determiner="each", marks=(Mark.SUBJECT,))
            held = revised(thing, noun=thing.noun or noun, plural=True)  # "with 3 on each page"
            self._contents(Fact(span, each, "hold", held, (), each), per, each)
            self.story.reframe(host, "see", host.verb)
            return
        is_hosts = is_hosts and per.measure == COUNT
        name = COUNT if is_hosts else measure_name(per)
        number = self._ratio(top.given(thing), per, fact.per, span)
        if is_hosts and (top.measure == COUNT or thing.of) and not is_same:
            inside = self.containers.fill(host, top, is_sized=False)
            self.story.relate("each", span, top=inside.amount(), per=host.amount(COUNT), by=number)
            self.rates.told.append(Rate(inside, top.measure, noun, number, False, per.kind))
            return
        if is_speed := host.what is None and name in DURATIONS and name not in host.measures:
            host.whole, host.further, host.main = True, False, top.measure
        self.rates.add(host, top.measure, name, number, span, is_open=is_speed).per_kind = per.kind

    def _size_of_any(self, fact: Fact, host: Draft) -> None:
        """Read "was making bags with 9 in each" as the size of any bag."""
        noun = host.noun
        each = Phrase(fact.span, noun, determiner="each", marks=(Mark.SUBJECT,))
        general = revised(fact, per=each, subject=each, marks=())
        containers = Goods(Thing(noun=noun), content=host.content)
        self._contents(general, containers, each).is_capacity = False
        self.story.reframe(host, "see", host.verb)

    def _event(self, fact: Fact, each: Phrase, per: Goods, phrase: Phrase) -> None:
        """Read "reads 5 pages a day", "gave 3 cards to each cousin" or "each player scored 2"."""
        is_subject, name = Mark.SUBJECT in each.marks, measure_name(per)
        lot = self._spread(dropping(fact, _REPEATS, _DAYS_A_WEEK), each, per, phrase)
        if (given := lot.measures.get(lot.main)) is None:
            raise MisreadingError("this rate has no amount", fact.span)
        if name == lot.main or lot.main == COUNT and name == lot.noun:
            raise unsupported("a rate of a thing to itself", fact.span)
        lot.measures[lot.main] = Measure(lot.main, given.unit)
        lot.marks |= {Mark.IMPLIED, Mark.RATE}
        if phrase.number and (is_subject or not each.number):
            lot.measures[name] = Measure(name, per.unit, phrase.number.value, phrase.number.span)
            self.lots.sizes.append((per.kind or Thing(), lot, name))
        extent = lot.measures.get(name)
        is_closed = extent is not None and (extent.value is not None or name in DURATIONS)
        lot.whole, lot.further = not is_closed, lot.further and is_closed
        self.kinds.note(self.story.add(lot))
        number = self._ratio(given, per, Phrase() if is_subject else each, fact.span)
        doers = None
        if (second := phrase_in(fact, "per")) and second.noun != each.noun:
            doers = per.kind if is_subject else None
            number, per = self._chained(lot, number, per, second)
            name, is_closed = per.measure, not lot.whole
        number = self._as_often(fact, number)
        is_open = not (is_closed or lot.is_count)
        rate = self.rates.add(lot, lot.main, name, number, fact.span, is_open=is_open)
        rate.per_kind, rate.is_their_own, rate.doers = per.kind, is_subject, doers
        self.kinds.rated.update(filter(None, [per.kind]))
        if not is_closed:
            clause = role(phrase, "that") or role(fact, "that")
            rate.verb = clause.clauses[0].verb if clause else ""
            lot.slots.pop("that", None)
            self.story.pending.append(partial(self.extents.find, rate, per))

    def _as_often(self, fact: Fact, number: Amount) -> Amount:
        """Multiply a rate's number by its "twice a day", or its "5 days a week"."""
        story, often = self.story, role(fact, _REPEATS, _DAYS_A_WEEK)
        if not (often and often.phrase and often.phrase.number):
            return number
        unit, own = story.unit_of(number), ""
        if often.name == _DAYS_A_WEEK:
            days = [p for told in (*self.facts, *story.questions) for p in phrases_in(told)]
            days = [p for p in days if p.noun == "day" and p.span != often.phrase.span]
            is_daily = any(q.per and q.per.noun == "day" for q in story.questions)
            if is_daily or any(p.plural or p.number for p in days) or not unit.endswith(" per day"):
                raise unsupported("some days of a rate that is for only part of a week", fact.span)
            unit, own = unit.removesuffix("day") + "week", "days per week"
        many = story.number(often.phrase.number, own)
        return story.result("product", fact.span, unit, left=number, right=many)

    def _spread(self, fact: Fact, each: Phrase, per: Goods, phrase: Phrase) -> Draft:
        """Return the lot of an event for each of some things, with all of them in a slot."""
        is_subject, rest = Mark.SUBJECT in each.marks, dropping(fact, role(fact, "per"))
        party = revised(phrase, determiner="the", plural=True, marks=(), roles=(), number=None)
        if not phrase.noun and per.kind:
            party = Phrase(phrase.span, per.kind.noun, plural=True, determiner="the")
        preposition = each.roles[-1].name if each.roles and not is_subject else ""
        is_goods = per.kind and not self.lexicon.nouns.is_animate(per.kind.noun)
        if is_goods and preposition in ("from", "on") and "earn" in self.traits(fact):
            preposition = "for"  # "makes $5 off each cap"
        if per.measure == COUNT and preposition in _ENDS and phrase.noun:
            rest = revised(rest, roles=(*rest.roles, revised(each.roles[-1], phrase=party)))
        marks = (*without(fact.marks, Mark.USUAL, Mark.AVERAGE), Mark.SPREAD)
        subject = party if is_subject else fact.subject
        lot = self.lots.describe(revised(rest, subject=subject, per=None, marks=marks))
        stated = [m.name for m in lot.measures.values() if m.span and m.name != per.measure]
        if stated and not lot.is_numbered_in(lot.main):
            lot.main = stated[0]  # "plays chess for 50 minutes a day"
        is_party = is_subject or "to" in lot.slots or lot.does("gives") or preposition == "from"
        if per.kind and not is_party and lot.does(*_FOR_EACH):
            lot.slots.setdefault("for", per.kind)
        return lot

    def _chained(
        self, lot: Draft, number: Amount, per: Goods, second: Phrase
    ) -> tuple[Amount, Goods]:
        """Read "each horse eats 3 apples a day" as so many a day for the horses together."""
        story, (time, _) = self.story, self.rates.per(second)
        if per.measure != COUNT:
            per, time = time, per
        if time.measure not in DURATIONS or per.kind is None or second.number:
            raise unsupported("a rate of a rate", lot.span)
        unit = f"{lot.measures[lot.main].unit} per {self.units.by_word[time.unit].singular}"
        relation = story.facts[number.fact]
        assert isinstance(relation, Relation) and relation.number
        story.facts[number.fact] = replace(relation, number=relation.number._replace(unit=unit))
        if lot.is_numbered_in(per.kind.noun):
            many = lot.amount(per.kind.noun)
        else:
            many = self.rates.references.all_of(per.kind, COUNT, lot.span, besides=[lot])
        lot.whole = time.measure not in lot.measures
        return story.result("product", lot.span, unit, left=many, right=number), time
