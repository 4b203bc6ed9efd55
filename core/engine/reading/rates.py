"""Rates: what each costs, holds or does, and the scope over which that holds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from core.engine.model.forms import COUNT, Amount, Measure, Mode, Sort, Thing
from core.engine.model.statements import Fact, Number, Phrase, Role, revised
from core.engine.reading.kinds import Goods
from core.engine.reading.lots import DURATIONS
from core.engine.reading.phrases import is_definite, role, without
from core.engine.reading.references import References
from core.engine.reading.story import Draft
from core.model.errors import Span, ambiguous, unsupported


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
    only_while: str = ""  # the verb of "on each day that he works"

    def name(self, measure: str) -> str:
        """Return what one of the two measures counts or measures: "pen", "box" or "time"."""
        return self.lot.what.noun if measure == COUNT and self.lot.what else measure


def _exact(amount: Phrase) -> Phrase:
    return revised(amount, attribute="", marks=without(amount.marks, "worth"))


def _own_words(vessel: Thing, inside: Thing | None) -> tuple[str, ...]:
    """Return the modifiers of a container that do not only name what is in it."""
    content = (inside.noun, *inside.modifiers) if inside else ()
    return tuple(word for word in vessel.modifiers if word not in content)


class Rates:
    def __init__(self, references: References) -> None:
        self.references, self.lots, self.story = references, references.lots, references.story
        self.kinds, self.lexicon = self.lots.kinds, self.lots.lexicon
        self.told: list[Rate] = []
        self.prices: dict[tuple[Thing, Thing | None, str, str], Rate] = {}
        self.filled: dict[Draft, list[Draft]] = {}  # a lot of containers, and the lots inside
        self.asked_for: set[str] = set()  # the measures that the question supplies or asks for

    def per(self, phrase: Phrase) -> tuple[Goods, Phrase]:
        """Read "each box", "each of 4 friends" or "every 3 days". Also return its noun's phrase."""
        while not phrase.noun and phrase.of:
            phrase = phrase.of
        self.story.cite(*self.kinds.named_in(phrase))
        if phrase.owner and phrase.owner.name:
            self.story.cite(self.lots.cast.party(phrase.owner))
        if phrase.modifiers and self.lexicon.fits(phrase.noun, "time"):
            raise unsupported("a rate that holds only at some times", phrase.span)
        is_rest = "rest" in phrase.marks or not {"other", "remaining"}.isdisjoint(phrase.modifiers)
        if phrase.determiner == "some" or is_rest and not phrase.number:
            raise unsupported("a rate that holds only for some of them", phrase.span)
        bare = revised(phrase, marks=(), roles=(), determiner="the", number=None)
        if self.lexicon.fits(phrase.noun, "daily"):
            return Goods(None, "days", "days"), phrase
        if not phrase.noun:
            sized = [kind for kind, _, _ in self.lots.sizes[-1:]]
            people = [
                g.kind
                for g in self.kinds.known
                if g.kind and self.lexicon.nouns.is_person(g.kind.noun)
            ]
            sized = sized or people[-1:] * (len(people) == 1)
            is_party = sized and (
                not self.kinds.known or self.lexicon.nouns.is_person(sized[0].noun)
            )
            return Goods(sized[0]) if is_party else self.kinds.goods(
                revised(bare, pronoun="them")
            ), phrase
        goods = self.kinds.goods(bare)
        is_inside = goods.content is not None and goods.content.noun == phrase.noun
        return self.kinds.goods(revised(bare, plural=True)) if is_inside else goods, phrase

    def scope(self, kind: Thing | None, span: Span) -> Draft:
        """Return a lot that stands for any lot of a kind, whatever is done with it."""
        slots = {"what": kind} if kind else {}
        return self.story.add(Draft(span, slots=slots, mode=Mode.SUPPOSED), self.story.moment(0))

    def add(
        self, lot: Draft, top: str, per: str, number: Amount, span: Span, *, is_open: bool
    ) -> Rate:
        self.story.relate(
            "rate" if is_open else "each", span, top=lot.amount(top), per=lot.amount(per), by=number
        )
        self.told.append(Rate(lot, top, per, number, is_open))
        return self.told[-1]

    def number(self, given: Measure, per: Goods, span: Span) -> Amount:
        """Add the number of a rate, in a unit such as "dollars per pen". It may be unknown."""
        if per.measure != COUNT and per.unit not in self.lexicon.units.by_word:
            raise unsupported("a rate whose unit is not given", span)
        bottom = per.kind.noun if per.kind else ""
        if per.measure != COUNT:
            bottom = self.lexicon.units.by_word[per.unit].singular
        unit = (
            f"{given.unit} per {bottom}"
            if bottom
            and given.unit
            and not (per.measure == COUNT and bottom in self.lexicon.units.by_word)
            else given.unit
        )
        if given.span and given.value is not None:
            return self.story.number(Number(given.value, given.span), unit)
        return self.story.constant(1, span, unit) if given.value else self.story.unknown(span, unit)

    def price(
        self,
        goods: Goods,
        measure: str,
        span: Span,
        given: Measure | None = None,
        version: Thing | None = None,
    ) -> Rate:
        """Return what one of something costs or weighs. Telling it again makes the two equal."""
        key = (goods.kind or Thing(), version, measure, goods.measure)
        known = self.prices.get(key)
        if known and given is None:
            return known
        given = given or Measure(measure, self.story.usual_unit(measure, None))
        number = self.number(given, goods, span)
        if known:
            self.story.relate("equal", span, left=known.number, right=number)
            return known
        scope = self.scope(goods.kind, span)
        scope.word = "cost" if measure == "money" else "measure"
        scope.slots |= {"when": version} if version else {}
        self.prices[key] = self.add(scope, measure, goods.measure, number, span, is_open=True)
        return self.prices[key]

    def read(self, fact: Fact) -> None:
        """Read a statement that has an "each" or a "per"."""
        assert fact.per
        traits = self.lots.sense(fact).frame.traits if fact.verb != "be" else frozenset({"state"})
        if fact.thing and fact.thing.of and fact.thing.number and is_definite(fact.thing.of):
            if fact.thing.number.value < 1 or fact.thing.noun == "percent":
                raise unsupported("a share of some amount for each", fact.thing.span)
        if (
            fact.thing is None
            and fact.verb == "be"
            and fact.subject
            and "subject" not in fact.per.marks
        ):
            fact = revised(fact, subject=None, thing=fact.subject, verb="have")
        if "attribute" in traits or (fact.verb == "be" and fact.thing):
            self._valued(fact)
            return
        per, phrase = self.per(fact.per)
        is_holder = (
            "state" in traits
            and per.measure == COUNT
            and per.kind
            and not self.lexicon.nouns.is_animate(per.kind.noun)
        )
        if (
            "state" in traits
            and not is_holder
            and fact.thing
            and per.kind
            and self.lexicon.nouns.is_person(fact.thing.noun)
        ):
            raise ambiguous("each may have the same ones, or others", fact.span)
        if fact.thing and is_holder:
            self.contents(fact, per, phrase)
        else:
            self._event(fact, per, phrase)

    def _valued(self, fact: Fact) -> None:
        """ "Each pen costs $2", "apples are $3 a pound", "each piece is 3 feet long"."""
        assert fact.per
        thing = fact.thing
        per, phrase = self.per(fact.per)
        if thing is None or not thing.number or fact.per.number or phrase.others:
            raise unsupported("this rate", fact.span)
        if "subject" not in fact.per.marks and fact.subject and not fact.subject.pronoun:
            subject = fact.subject
            if "ATTRIBUTE" in self.lexicon.terminals(subject.noun) and subject.of:
                subject = subject.of
            named = self.kinds.goods(revised(subject, determiner="the", number=None, roles=()))
            if per.measure != COUNT:
                per = per._replace(kind=named.kind)
            elif per.kind and named.kind and self.story.overlaps.apart(named.kind, per.kind):
                per = per._replace(
                    kind=per.kind._replace(
                        modifiers=tuple(sorted({*named.kind.modifiers, named.kind.noun}))
                    )
                )
        self.check_plain(fact)
        self.story.cite(Thing(noun=fact.verb))
        top = self.kinds.goods(thing := _exact(thing))
        if top.measure == COUNT or top.kind and top.measure != "money" and thing.of:
            rate = self.contents(revised(fact, verb="have", thing=thing), per, phrase)
            rate.is_price = fact.verb == "cost"
        elif per.kind:
            self.counted_in_passing(phrase)
            self.price(per, top.measure, fact.span, top.given(thing))
        else:
            raise unsupported("a rate of nothing in particular", fact.span)

    def check_plain(self, fact: Fact) -> None:
        """A price or a size holds everywhere, so nothing in its clause may narrow it."""
        for found in fact.roles:
            is_setting = (
                found.name in ("at", "in")
                and found.phrase
                and not self.lexicon.fits(found.phrase.noun, "time")
                and not found.phrase.number
            )
            is_inside = (
                found.name in ("in", "on")
                and found.phrase
                and (found.phrase.pronoun == "it" or found.phrase.of and found.phrase.of.pronoun)
            )
            if not (is_setting or is_inside or found.name == "agent"):
                raise unsupported("a rate that holds only in some cases", fact.span)
            if found.name == "agent" and found.phrase and not found.phrase.span.end:
                self.story.cite(Thing(noun=found.phrase.noun))
            if found.phrase and is_setting and not is_inside:
                self.story.set_in(self.lots.label(found.phrase))
                self.story.shops.append(self.lots.cast.party(found.phrase, is_place=True))
        if stray := {"not", "plan", "attempt", "average"}.intersection(fact.marks):
            raise unsupported(f"a rate that is marked {min(stray)!r}", fact.span)

    def counted_in_passing(self, phrase: Phrase, roles: tuple[Role, ...] = ()) -> None:
        """ "Each of the 4 boxes" also says that there are 4."""
        if phrase.number:
            counted = revised(phrase, marks=(), roles=(), determiner="")
            lot = self.lots.describe(Fact(phrase.span, None, "have", counted, roles))
            if lot.owner:
                lot.slots["who"] = lot.owner
            self.kinds.note(self.story.add(lot))

    def contents(self, fact: Fact, per: Goods, phrase: Phrase) -> Rate:
        """ "Each box has 6 pens" is true of the pens in any lot of boxes."""
        assert fact.thing and fact.per
        if per.kind is None:
            raise unsupported("a rate of nothing in particular", fact.span)
        if fact.subject and "subject" not in fact.per.marks:
            self.story.cite(self.lots.cast.subject(fact.subject))
        self.story.cite(Thing(noun=fact.verb))
        self.check_plain(fact)
        if not fact.per.number:
            self.counted_in_passing(phrase)
        thing = revised(fact.thing, marks=tuple(m for m in fact.thing.marks if m != "at most"))
        is_unnamed = not thing.noun or self.lexicon.fits(thing.noun, "counter") and not thing.of
        if is_unnamed and not per.content:
            inside = {
                g.content._replace(modifiers=())
                for g in self.kinds.known
                if g.content and g.kind and g.kind.noun == per.kind.noun
            }
            per = per._replace(content=inside.pop()) if len(inside) == 1 else per
        top = (
            Goods(per.content, COUNT, self.lexicon.units.counted(thing.noun or per.content.noun))
            if is_unnamed and per.content
            else self.kinds.goods(thing)
        )
        if top.kind == per.kind:
            raise unsupported("a thing that holds itself", fact.span)
        if top.measure != COUNT and not thing.of:
            top = top._replace(kind=per.content or top.kind)
        if top.kind:
            self.story.contrast(top.kind.noun, per.kind.noun)
        scope = self.scope(top.kind, fact.span)
        self.story.cite(per.kind)
        scope.word, scope.content, scope.main = "hold", top.content, top.measure
        number = self._ratio(top.given(thing), per, fact.per, fact.span)
        is_narrow = bool(_own_words(per.kind, top.kind))
        rate = self.add(scope, top.measure, per.kind.noun, number, fact.span, is_open=not is_narrow)
        rate.per_kind, rate.is_narrow, rate.is_open = per.kind, is_narrow, True
        rate.is_capacity = (
            not {"can", "able", "capacity", "must"}.isdisjoint(fact.marks)
            or thing != fact.thing
            and "at most" in fact.thing.marks
        )
        self.kinds.known[top] = scope
        return rate

    def _ratio(self, given: Measure, per: Goods, phrase: Phrase, span: Span) -> Amount:
        """The number of "6 an hour" is 6. That of "6 every 2 hours" is worked out."""
        if not phrase.number or "subject" in phrase.marks and phrase.determiner == "the":
            return self.number(given, per, span)
        top = self.number(given, Goods(None), span)
        number = self.number(Measure(given.name, given.unit), per, span)
        self.story.relate(
            "each", span, top=top, per=self.story.number(phrase.number, per.unit), by=number
        )
        return number

    def own(self, fact: Fact, host: Draft) -> None:
        """Read a rate of one lot alone: "3 pens for $2 each", "4 bags with 5 figs in each"."""
        assert fact.thing and fact.per
        is_bare = not (fact.per.noun or fact.per.of)
        thing = _exact(fact.thing)
        vessel = host.slots.get("to") or host.slots.get("where")
        is_unnamed = not thing.noun or self.lexicon.fits(thing.noun, "counter") and not thing.of
        top = Goods(host.content or host.what, COUNT, "") if is_unnamed else self.kinds.goods(thing)
        if is_unnamed and host.what and self.lexicon.fits(host.what.noun, "coin"):
            top = Goods(host.what, host.main, host.measures[host.main].unit)
        top = top._replace(unit=top.unit or self.story.usual_unit(COUNT, top.kind))
        is_same = top.measure == host.main and (
            top.kind is None or self.story.overlaps.within(host.what, top.kind)
        )
        if not is_bare:
            per = self.per(fact.per)[0]
        elif is_same and vessel:
            per = Goods(Thing(noun=vessel.noun))
        else:
            per = Goods(
                host.what,
                host.main,
                host.measures[host.main].unit if host.main in host.measures else "",
            )
        if (
            host.whole
            and not host.is_numbered
            and host.what
            and per.kind
            and per.kind.noun == host.what.noun
            and top.measure == COUNT
        ):
            # "Was making bags with 9 in each" gives the size of any bag.
            each = Phrase(fact.span, host.what.noun, determiner="each", marks=("subject",))
            self.contents(
                revised(fact, per=each, subject=each, marks=("can",)),
                Goods(Thing(noun=host.what.noun), content=host.content),
                each,
            ).is_capacity = False
            self.story.reframe(host, "see", host.verb)
            return
        is_hosts = (
            per.measure == COUNT and per.kind and host.what and per.kind.noun == host.what.noun
        )
        name = (
            per.measure
            if per.measure != COUNT
            else COUNT
            if is_hosts
            else per.kind.noun
            if per.kind
            else COUNT
        )
        number = self._ratio(top.given(thing), per, fact.per, fact.span)
        if is_hosts and host.what and (top.measure == COUNT or thing.of) and not is_same:
            inside = self.fill(host, top, is_sized=False)
            self.story.relate(
                "each", fact.span, top=inside.amount(), per=host.amount(COUNT), by=number
            )
            self.told.append(rate := Rate(inside, top.measure, host.what.noun, number, False))
        elif host.what is None and name in DURATIONS and name not in host.measures:
            host.whole, host.further, host.main = True, False, top.measure
            rate = self.add(host, top.measure, name, number, fact.span, is_open=True)
        else:
            rate = self.add(host, top.measure, name, number, fact.span, is_open=False)
        rate.per_kind = per.kind

    def fill(
        self, vessels: Draft, goods: Goods, size: Rate | None = None, *, is_sized: bool = True
    ) -> Draft:
        """Add the lot of what is in some containers. It takes part in whatever they do."""
        assert vessels.what
        inside = vessels.copy(
            of=vessels, main=goods.measure, content=goods.content, further=vessels.further
        )
        inside.slots["what"] = kind = goods.kind or Thing()
        if self.lexicon.fits(kind.noun, "section"):  # the slices of a pizza are slices of pizza
            inside.slots["what"] = kind._replace(
                modifiers=tuple(sorted({*kind.modifiers, vessels.what.noun}))
            )
        inside.measures[goods.measure] = Measure(goods.measure, goods.unit)
        inside.marks = vessels.marks | {"implied", "contents"}
        self.story.add(inside, vessels.at).sentence = vessels.sentence
        if size and size.is_narrow:
            self.story.assume("uniform_rate", vessels.span)
            top, per = inside.amount(), vessels.amount(COUNT)
            self.story.relate("each", vessels.span, top=top, per=per, by=size.number)
        elif is_sized:  # by the story's rate for any such container
            self.story.relate(
                "equal",
                vessels.span,
                left=Amount(inside.id, vessels.what.noun),
                right=vessels.amount(COUNT),
            )
        if "trade" in vessels.traits:
            self.story.relate(
                "equal",
                vessels.span,
                left=Amount(inside.id, "money"),
                right=Amount(vessels.id, "money"),
            )
        self.filled.setdefault(vessels, []).append(inside)
        self.kinds.note(inside)
        return inside

    def fill_containers(self, lots: list[Draft], shared_among: str = "") -> None:
        """Give each lot of containers its contents, by the rates whose scope it lies in.

        The containers among which the question shares something out are still empty.
        """
        sizes = [
            r
            for r in self.told
            if r.lot.word == "hold" and r.is_open and not (r.is_capacity or r.is_price)
        ]
        for vessels in lots:
            words = vessels.what.modifiers if vessels.what and sizes else ()
            if any(self.lexicon.fits(word, "not_full") for word in words):
                raise unsupported("a container that is not full", vessels.span)
            if vessels.what is None or not self._may_be_filled(vessels, bool(sizes)):
                continue
            found = dict(self._inside(vessels, vessels.what, sizes))
            is_packed = self.lexicon.fits(vessels.what.noun, "packaging")
            is_packed = is_packed and "contents" not in vessels.marks
            if not found and (vessels.content or is_packed and vessels.what.noun != shared_among):
                found = {Goods(vessels.content or Thing(), COUNT, ""): None}
            outer = vessels.of.what.noun if vessels.of and vessels.of.what else None
            for goods, size in found.items():
                is_new = goods.kind != vessels.what and not (
                    goods.kind and goods.kind.noun == outer
                )
                if is_new and len(lots) < 4 * len(self.story.told):
                    lots.append(self.fill(vessels, goods, size))

    def _may_be_filled(self, vessels: Draft, has_sizes: bool) -> bool:
        count = vessels.measures.get(COUNT)
        if count is None or vessels in self.filled or "individual" in vessels.marks:
            return False
        is_told = count.value is not None or not vessels.marks.isdisjoint(("some", "implied"))
        return (
            (is_told or not vessels.whole and bool(vessels.content or has_sizes))
            and vessels.mode is not Mode.SUPPOSED
            and (vessels.of not in self.filled or "contents" in vessels.marks)
            and self._depth(vessels) < 3
        )

    def _inside(
        self, vessels: Draft, what: Thing, sizes: list[Rate]
    ) -> Iterator[tuple[Goods, Rate | None]]:
        """Yield what each rate puts in some containers."""
        overlaps, content = self.story.overlaps, vessels.content
        for rate in sizes:
            kind, sort = rate.lot.what, rate.per_kind or Thing()
            is_sized = overlaps.within(what, sort._replace(modifiers=_own_words(sort, kind)))
            if not is_sized or content and overlaps.apart(content, kind):
                continue
            if rate.per != what.noun:
                raise unsupported("the size of a container of another name", vessels.span)
            kind = content if content and overlaps.within(content, kind) else kind
            unit = self.story.unit_of(rate.number).partition(" per ")[0]
            yield Goods(kind, rate.top, unit, rate.lot.content), rate

    def _depth(self, lot: Draft) -> int:
        return 1 + self._depth(lot.of) if lot.of else 0

    def _event(self, fact: Fact, per: Goods, phrase: Phrase) -> None:
        """ "Reads 5 pages a day", "gave 3 cards to each cousin", "each player scored 2 goals"."""
        assert fact.per
        story, is_subject = self.story, "subject" in fact.per.marks
        second = role(fact, "per")
        roles = [found for found in fact.roles if found is not second]
        party = revised(phrase, determiner="the", plural=True, marks=(), roles=(), number=None)
        if not phrase.noun and per.kind:
            party = Phrase(phrase.span, per.kind.noun, plural=True, determiner="the")
        preposition = fact.per.roles[-1].name if fact.per.roles and not is_subject else ""
        if (
            per.measure == COUNT
            and preposition in ("to", "in", "into", "on", "from")
            and phrase.noun
        ):
            roles.append(revised(fact.per.roles[-1], phrase=party))
        marks = tuple(mark for mark in fact.marks if mark not in ("usual", "average"))
        lot = self.lots.describe(
            revised(
                fact,
                subject=party if is_subject else fact.subject,
                roles=tuple(roles),
                per=None,
                marks=(*marks, "spread"),
            )
        )
        stated = [m.name for m in lot.measures.values() if m.span and m.name != per.measure]
        if stated and not lot.is_numbered_in(lot.main):
            lot.main = stated[0]  # "plays chess for 50 minutes a day"
        if (given := lot.measures.get(lot.main)) is None:
            raise unsupported("a rate with no amount", fact.span)
        if (
            per.kind
            and not is_subject
            and "to" not in lot.slots
            and "gives" not in lot.traits
            and preposition != "from"
        ):
            if not lot.traits.isdisjoint(("loses", "need", "unclear", "get", "earn")):
                lot.slots.setdefault("for", per.kind)
        name = per.kind.noun if per.measure == COUNT and per.kind else per.measure
        if name == lot.main or (lot.main == COUNT and lot.what and name == lot.what.noun):
            raise unsupported("a rate of a thing to itself", fact.span)
        lot.measures[lot.main] = Measure(lot.main, given.unit)
        lot.marks |= {"implied", "rate"}
        if phrase.number and not fact.per.number or phrase.number and is_subject:
            lot.measures[name] = Measure(name, per.unit, phrase.number.value, phrase.number.span)
            self.lots.sizes.append((per.kind or Thing(), lot, name))
        is_closed = name in lot.measures and (
            lot.measures[name].value is not None or name in DURATIONS
        )
        lot.whole, lot.further = not is_closed, lot.further and is_closed
        story.add(lot)
        self.kinds.note(lot)
        number = self._ratio(
            given,
            per,
            Phrase() if is_closed and not fact.per.number or is_subject else fact.per,
            fact.span,
        )
        if second and second.phrase:
            number, per, name, is_closed = self._chained(lot, number, per, name, second.phrase)
        rate = self.add(
            lot, lot.main, name, number, fact.span, is_open=not is_closed and not lot.is_count
        )
        rate.per_kind = per.kind
        if not is_closed:
            clause = role(phrase, "that") or role(fact, "that")
            lot.slots.pop("that", None)
            rate.only_while = clause.clauses[0].verb if clause and name in DURATIONS else ""
            story.pending.append(
                partial(self._link, rate, per, clause.clauses[0].verb if clause else "")
            )

    def _chained(
        self, lot: Draft, number: Amount, per: Goods, name: str, second: Phrase
    ) -> tuple[Amount, Goods, str, bool]:
        """ "Each horse eats 3 apples a day": the horses together eat so many a day."""
        story, (other, _) = self.story, self.per(second)
        if per.measure != COUNT:
            per, other, name = other, per, other.kind.noun if other.kind else other.measure
        if other.measure not in DURATIONS or per.kind is None or second.number:
            raise unsupported("a rate of a rate", lot.span)
        unit = (
            f"{lot.measures[lot.main].unit} per {self.lexicon.units.by_word[other.unit].singular}"
        )
        relation = story.facts[number.fact]
        assert not isinstance(relation, Draft) and relation.number
        story.facts[number.fact] = replace(relation, number=relation.number._replace(unit=unit))
        given = lot.measures.get(name)
        many = (
            lot.amount(name)
            if given and given.span
            else self.references.all_of(per.kind, COUNT, lot.span, besides=[lot])
        )
        is_closed = other.measure in lot.measures
        lot.whole = not is_closed
        return (
            story.result("product", lot.span, unit, left=many, right=number),
            other,
            other.measure,
            is_closed,
        )

    def _link(self, rate: Rate, per: Goods, verb: str) -> None:
        """Find how many there are of what the rate is for, if the story tells it elsewhere."""
        story, lot = self.story, rate.lot
        story.cite(Thing(noun=verb), by=lot)
        if per.measure == COUNT and per.kind:
            kind = self.references.as_told(per.kind)
            told = self.references.mentions(kind, COUNT, [lot])
            others = [
                t
                for t in told
                if t.who
                and lot.who
                and lot.who.sort is not Sort.GROUP
                and t.who.sort is lot.who.sort
                and story.overlaps.apart(t.who, lot.who)
            ]
            told = [found for found in told if found not in others]
            self.references.check_undivided(told)
            sense = self.lexicon.verbs.senses.get(verb, ())
            if verb and any(
                found.word != verb
                and (
                    found.verb not in ("", *(s.name for s in sense))
                    or found.frame not in {s.frame.name for s in sense}
                )
                for found in told
            ):
                self._all_but_denied(rate, kind, verb, told)
                return
            if not (told or self.references.sizes(kind)):
                return
            is_contested = any(
                other.per == rate.per and other.lot.who != lot.who and other.lot.frame == lot.frame
                for other in self.told
                if other.lot.what == lot.what and other.per_kind == rate.per_kind
            )
            if is_contested and len({found.who for found in told} - {lot.who}) > 1:
                return  # each of two doers may have only some of them
            self._for_the_others(lot, told)
            at = (
                story.before(lot)
                if any(found.at < lot.at for found in told)
                and not any(found.at > lot.at for found in told)
                else None
            )
            moves = [found for found in told if found.is_change]
            if "past" in lot.marks and any(t.is_count and t.at < lot.at for t in told):
                at = story.before(lot)
            if len(told) > 1 and all("when" in t.slots and not t.is_count for t in told):
                self._at_each_time(rate, told)
                return
            if (
                moves
                and any(found.is_count for found in told)
                and "past" not in lot.marks
                and at is None
            ):
                at = story.choose(
                    [story.before(lot), None],
                    lot.span,
                    lambda m: "of those at that time" if m else "of those at the end",
                )
            many = self.references.all_of(
                kind, COUNT, lot.span, at, lot.who if others else None, [lot, *others]
            )
        elif spent := self._spent(rate, verb):
            many = self.references.all_of(
                None,
                rate.per,
                lot.span,
                besides=[found for found in story.told if found not in spent],
            )
            for found in spent:
                found.of = lot
        else:
            return
        if per.measure != COUNT and lot.mode is Mode.POSSIBLE:
            lot.mode = Mode.ACTUAL  # it did work, at the rate that it can
        lot.whole, lot.further = False, True
        story.relate("equal", lot.span, left=lot.amount(rate.per), right=many)

    def _at_each_time(self, rate: Rate, told: list[Draft]) -> None:
        """What is earned for each lawn is earned when the lawn is mowed."""
        story, scope = self.story, rate.lot
        for found in told:
            case = scope.copy(whole=False, further=True, marks=scope.marks - {"rate"})
            case.slots["when"] = found.slots["when"]
            story.add(case, found.at).amount()
            story.relate("equal", scope.span, left=case.amount(rate.per), right=found.amount(COUNT))
        scope.mode, scope.whole = Mode.SUPPOSED, False

    def _for_the_others(self, lot: Draft, told: list[Draft]) -> None:
        """If hats take yarn, the scarves that are made with them may take some too."""
        story = self.story
        if "for" not in lot.slots or not told:
            return
        rated = [rate.per_kind for rate in self.told if rate.per_kind]
        for other in [
            t
            for t in story.told
            if t.is_numbered
            and t not in told
            and (t.frame, t.who) == (told[0].frame, told[0].who)
            and t.what
        ]:
            if (
                other.what
                and not any(story.overlaps.within(other.what, kind) for kind in rated)
                and story.overlaps.apart(other.what, lot.what)
            ):
                unknown = lot.copy(span=other.span, whole=False, further=True, marks=frozenset())
                unknown.slots["for"] = other.what
                story.add(unknown, lot.at).amount()

    def _all_but_denied(self, rate: Rate, kind: Thing, verb: str, told: list[Draft]) -> None:
        """If 2 of 5 members did not come, those that came are the other 3."""
        story, lot = self.story, rate.lot
        denied = [
            t
            for t in story.told
            if t.mode is Mode.DENIED
            and t.word == verb
            and t.is_numbered
            and story.overlaps.within(t.what, kind)
        ]
        if len(denied) == len(told) == 1 and told[0].is_count:
            lot.whole, lot.further = False, True
            story.relate(
                "more",
                lot.span,
                left=told[0].amount(COUNT),
                right=denied[0].amount(COUNT),
                by=lot.amount(rate.per),
            )

    def _spent(self, rate: Rate, verb: str) -> list[Draft]:
        """Return the lots that tell, by another verb, how long someone does what a rate is of."""
        lot = rate.lot
        doing = lot.slots.get("doing") or lot.slots.get("for")
        words = {verb, *((doing.noun, *doing.modifiers) if doing else ())}
        return [
            found
            for found in self.references.mentions(None, rate.per, [lot])
            if (
                found.who == lot.who
                or (found.who and lot.who and self.story.overlaps.within(found.who, lot.who))
            )
            and found.frame != lot.frame
            and all(
                self.story.overlaps.within(found.slots.get(s), lot.slots[s])
                or s not in found.slots
                and len(self.told) == 1
                for s in ("where", "when")
                if s in lot.slots
            )
            and (
                self._is_doing(found, words)
                or (
                    "work" in found.traits
                    and not found.what
                    and not lot.traits.isdisjoint(("earn", "make", "act"))
                    and (found.word == "work")
                )
            )
        ]

    def _is_doing(self, lot: Draft, words: set[str]) -> bool:
        forms = {spelling for spelling, _ in self.lexicon.verbs.forms(lot.word)}
        if lot.what and not lot.verb:  # "did 50 minutes of babysitting"
            return any(
                lot.what.noun in dict(self.lexicon.verbs.forms(word)) for word in words if word
            )
        return not words.isdisjoint(forms)
