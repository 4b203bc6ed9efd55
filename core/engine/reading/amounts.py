"""The amount that a description names, be it in a question, a comparison or an equation."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from core.engine.model.forms import COUNT, Amount, Measure, Mode, Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.kinds import Goods
from core.engine.reading.lots import DURATIONS
from core.engine.reading.matching import unmatched
from core.engine.reading.phrases import (
    is_asked,
    is_definite,
    is_each,
    measure_of,
    role,
)
from core.engine.reading.rates import Rate, Rates
from core.engine.reading.story import END, MONEY, Draft
from core.model.errors import Span, ambiguous, unsupported

NEW = Thing(modifiers=("new",))  # the version of a price after it has changed


class Amounts:
    def __init__(self, rates: Rates) -> None:
        self.rates, self.references, self.lots = rates, rates.references, rates.lots
        self.story, self.lexicon, self.kinds = rates.story, rates.lexicon, rates.kinds
        self.cast = self.lots.cast
        self.is_asking = False
        self.described: Callable[[Fact], Amount] = lambda fact: self.of_lot(
            self.lots.describe(fact)
        )

    def posit(self, lot: Draft) -> Amount:
        """Add a lot that stands for everything of its description, and return its amount."""
        lot.whole, lot.further, lot.asked = True, False, self.is_asking
        lot.marks |= {"implied"}
        self.story.add(lot, self.story.moment(END) if self.is_asking else None)
        if not self.is_asking:
            self.kinds.note(lot)
        return lot.amount()

    def attribute(self, phrase: Phrase, name: str, marks: tuple[str, ...], span: Span) -> Amount:
        """Return how tall, how old or how heavy someone or something is."""
        holder = self.cast.subject(phrase)
        return self.attribute_of(holder, name, marks, span)

    def attribute_of(self, holder: Thing, name: str, marks: tuple[str, ...], span: Span) -> Amount:
        if holder.members:
            if "total" not in marks:
                raise ambiguous("this may be of each of them, or of them together", span)
            parts = [self.attribute_of(member, name, marks, span) for member in holder.members]
            return self.story.result("sum", span, self.story.unit_of(parts[0]), left=parts)
        if name == "shortness":
            told = [
                lot.what.noun for lot in self.story.told if "attribute" in lot.traits and lot.what
            ]
            name = (
                "height"
                if "height" in told or (holder.sort is Sort.PERSON and "length" not in told)
                else "length"
            )
        lot = self.lots.attribute(holder, name, span)
        lot.marks = frozenset(marks)
        return self.posit(lot)

    def is_shift(self, found: Role) -> bool:
        phrase = found.phrase
        return (
            found.name in ("in", "after", "later", "ago")
            and phrase is not None
            and phrase.number is not None
            and measure_of(phrase, self.lexicon) == "calendar"
        )

    def aged(
        self, phrase: Phrase, shifts: list[Role], marks: tuple[str, ...], span: Span
    ) -> Amount:
        """Return someone's age some years from now, or some years ago."""
        story, years = self.story, shifts[0].phrase
        holder = self.cast.subject(phrase)
        if (
            len(shifts) > 1
            or "now" in marks
            or years is None
            or years.number is None
            or (holder.members and "total" not in marks)
        ):
            raise unsupported("this age", span)
        people = holder.members or (holder,)
        now = [self.attribute_of(person, "age", (), span) for person in people]
        shift = [story.number(years.number, self.lexicon.units.by_word[years.noun].plural)] * len(
            people
        )
        if shifts[0].name == "ago":
            return story.result("excess", span, "years", left=now, right=shift)
        return story.result("sum", span, "years", left=[*now, *shift])

    def cost(self, phrase: Phrase, measure: str, span: Span) -> Amount:
        """Return what some things cost or weigh: one of them, so many, or those of the story."""
        story = self.story
        if any(found.name not in ("in", "at", "than", "per") for found in phrase.roles):
            raise unsupported("the cost of something so described", span)
        if phrase.others:
            parts = [
                self.cost(p, measure, span) for p in (revised(phrase, others=()), *phrase.others)
            ]
            return story.result("sum", span, story.usual_unit(measure, None), left=parts)
        is_new = any(self.lexicon.fits(word, "repriced") for word in phrase.modifiers) and NEW in {
            key[1] for key in self.rates.prices
        }
        if is_each(phrase):
            goods, _ = self.rates.per(phrase)
        else:
            goods = self.kinds.goods(
                revised(
                    phrase,
                    roles=(),
                    modifiers=() if is_new else phrase.modifiers,
                    determiner=phrase.determiner or "the",
                )
            )
        if goods.kind == MONEY or phrase.determiner == "some":
            raise unsupported("the cost of this", span)
        story.cite(goods.kind or Thing())
        for (kind, *_), rate in self.rates.prices.items() if is_definite(phrase) else ():
            if kind.noun == "pair" and phrase.noun in kind.modifiers and not phrase.number:
                if not self.references.mentions(kind, COUNT):
                    return rate.number  # "the shoes" are the pair whose price was told
        if phrase.determiner == "the" and phrase.noun and not phrase.plural:
            told = self.references.mentions(goods.kind, COUNT) if goods.measure == COUNT else []
            if any((lot.measures[COUNT].value or 1) > 1 for lot in told):
                raise ambiguous("this may be of one of them, or of them all", phrase.span)
        is_many = (
            phrase.plural
            or phrase.pronoun in ("they", "them")
            or (not phrase.noun and phrase.of is not None and not is_each(phrase))
        )
        if phrase.number and not (
            is_definite(phrase) and self.references.mentions(goods.kind, goods.measure)
        ):
            lot = Draft(
                span,
                "cost",
                slots={"what": goods.kind} if goods.kind else {},
                mode=Mode.SUPPOSED,
                main=goods.measure,
                content=goods.content,
                asked=self.is_asking,
            )
            lot.measures[goods.measure] = goods.given(phrase)
            story.add(lot, story.moment(0))
            self.kinds.note(lot)
            story.pending.append(lambda: self._ensure_price(goods, measure, span))
            return lot.amount(measure)
        is_many = (
            is_many or goods.measure != COUNT and phrase.noun not in self.lexicon.units.by_word
        )
        if is_each(phrase) or not is_many or not is_definite(phrase):
            return self.unit_price(goods, measure, span, NEW if is_new else None)
        traded = [
            lot
            for lot in story.told
            if "buy" in lot.traits and story.overlaps.within(lot.what, goods.kind)
        ]
        if phrase.number:
            story.relate(
                "equal",
                span,
                left=story.number(phrase.number, goods.unit),
                right=self.references.all_of(goods.kind, goods.measure, span),
            )
        if traded and measure == "money":
            lot = story.reframe(
                Draft(
                    span,
                    "pay",
                    slots={"what": Thing(noun="money"), "for": goods.kind or Thing()},
                    main="money",
                ),
                "pay",
            )
            return self.posit(lot)
        many = self.references.all_of(goods.kind, goods.measure, span)
        return story.result(
            "product",
            span,
            story.usual_unit(measure, None),
            left=many,
            right=self.unit_price(goods, measure, span),
        )

    def unit_price(
        self, goods: Goods, measure: str, span: Span, version: Thing | None = None
    ) -> Amount:
        prices, within = self.rates.prices, self.story.overlaps.within
        if (
            version is None
            and (goods.kind, NEW, measure, goods.measure) in prices
            and self.is_asking
        ):
            version = self.story.choose(
                [None, NEW], span, lambda v: "the new price" if v else "the old price"
            )
        if (goods.kind, version, measure, goods.measure) not in prices:
            wider = [
                key
                for key in prices
                if key[1:] == (version, measure, goods.measure) and within(goods.kind, key[0])
            ]
            if len(wider) == 1:
                return prices[wider[0]].number
        return self.rates.price(goods, measure, span, version=version).number

    def _ensure_price(self, goods: Goods, measure: str, span: Span) -> None:
        """ "3 pens cost $6" says what each costs, if they all cost the same."""
        within = self.story.overlaps.within
        inner = [
            rate
            for rate in self.rates.told
            if rate.top == measure and rate.per != COUNT and goods.content
        ]
        if not inner and not any(
            key[2:] == (measure, goods.measure) and within(goods.kind, key[0])
            for key in self.rates.prices
        ):
            self.rates.price(goods, measure, span)

    def of(self, fact: Fact) -> Amount:
        """Return the amount of a fact that has none, as "Ann has ... pens" does."""
        thing, subject, lexicon = fact.thing, fact.subject, self.lexicon
        traits = self.lots.sense(fact).frame.traits
        measure = measure_of(thing, lexicon) if thing else ""
        is_copula = fact.verb == "be" and thing is not None and subject is not None
        if (
            is_copula
            and subject
            and thing
            and (
                is_asked(subject)
                and not is_asked(thing)
                or role(fact, "doing")
                and measure in DURATIONS
            )
        ):
            raise unsupported("a question about things of this sort", fact.span)
        if subject and thing and ("attribute" in traits or is_copula):
            name = thing.attribute or ("weight" if "weigh" in traits else "")
            if subject.noun == "side" and name == "length":  # "how long is each side"
                owners = (
                    [self.cast.party(subject.of)]
                    if subject.of
                    else [t.slots["holder"] for t in self.story.told if "attribute" in t.traits][
                        -1:
                    ]
                )
                if owners:
                    return self.attribute_of(owners[0], "side", fact.marks, fact.span)
            is_priced = (
                "cost" in traits or name == "cost" or (not name and measure in ("", "money"))
            )
            if (
                is_priced
                or is_each(subject)
                or fact.per
                or (subject.number and name == "weight")
                or self._has_unit_value(subject, name)
            ):
                return self._valued(
                    fact,
                    "money" if is_priced else self.lots.attribute(Thing(), name, fact.span).main,
                )
            if shifts := [found for found in fact.roles if name == "age" and self.is_shift(found)]:
                if len(shifts) == len(fact.roles):
                    return self.aged(subject, shifts, fact.marks, fact.span)
            self.story.cite(
                *(
                    [
                        self.lots.label(r.phrase)
                        for r in fact.roles
                        if r.phrase and r.name == "after" and not r.phrase.number
                    ]
                )
            )
            scenes = [
                r
                for r in fact.roles
                if r.fronted
                and r.name in ("at", "in")
                and r.phrase
                and not r.phrase.number
                and not lexicon.fits(r.phrase.noun, "time")
            ]
            self.story.cite(*[self.lots.label(r.phrase) for r in scenes if r.phrase])
            if any(
                found.phrase
                and found not in scenes
                and (found.name != "after" or found.phrase.number or name == "age")
                for found in fact.roles
            ):
                raise unsupported("an attribute at another time or place", fact.span)
            return self.attribute(subject, name or "length", fact.marks, fact.span)
        if fact.per:
            return self.for_each(fact)
        return self.described(fact)

    def _has_unit_value(self, subject: Phrase, name: str) -> bool:
        kind = self.kinds.kind(subject)
        return name == "weight" and any(
            key[0] == kind and key[2] == "mass" for key in self.rates.prices
        )

    def _valued(self, fact: Fact, measure: str) -> Amount:
        assert fact.subject
        subject, doing = fact.subject, role(fact, "doing", "for")
        if (
            subject.pronoun == "it" and doing and doing.phrase
        ):  # "how much will it cost to buy 6 packs"
            inner = doing.phrase
            if "activity" in inner.marks and not (
                inner.of and self.lexicon.verbs.can(inner.noun, "gains")
            ):
                raise unsupported("the cost of doing this", inner.span)
            fact, subject = (
                revised(fact, roles=tuple(r for r in fact.roles if r is not doing)),
                inner.of if "activity" in inner.marks and inner.of else inner,
            )
        self.rates.check_plain(revised(fact, roles=(*fact.roles, *subject.roles)))
        bought = [
            t for t in self.story.told if "buy" in t.traits and t.mode is Mode.ACTUAL and not t.of
        ]
        if (
            subject.pronoun == "it"
            and len(bought) == 1
            and not fact.per
            and "if" in bought[0].marks
        ):
            return bought[0].amount(measure)  # "If you buy 6, how much will it cost?"
        if fact.per and "subject" not in fact.per.marks:
            goods = self.rates.per(fact.per)[0]
            kind = goods.kind or self.kinds.goods(revised(subject, number=None)).kind
            return self.unit_price(goods._replace(kind=kind), measure, fact.span)
        if fact.per and measure != "money":
            goods = self.rates.per(fact.per)[0]
            if goods.kind and not any(key[2] == measure for key in self.rates.prices):
                return self._shared(
                    Draft(fact.span, "measure", main=measure, traits=frozenset({"state"})),
                    goods,
                    fact,
                )
        return self.cost(fact.per or subject, measure, fact.span)

    def of_lot(self, lot: Draft) -> Amount:
        """Return a described lot's amount: by a rate if the description supplies one measure."""
        if self.is_asking and lot.is_numbered_in(lot.main):
            raise unsupported("a question that gives the amount that it asks for", lot.span)
        given = [m for m in lot.measures.values() if m.name != lot.main and m.value is not None]
        stated = [m for m in given if m.span or m.name in DURATIONS]
        if self.is_asking and (stated or given and self.linking(lot, given[0])):
            return self.by_rate(lot, (stated or given)[0])
        for measure in given:
            if not measure.span:
                del lot.measures[measure.name]
        return self.posit(lot)

    def name(self, lot: Draft, measure: str) -> str:
        return lot.what.noun if measure == COUNT and lot.what else measure

    def side(self, rate: Rate, lot: Draft, measure: str) -> str:
        """Return the measure of a rate that a measure of another lot is, if it is either."""
        name, relate = self.name(lot, measure), self.story.overlaps
        for side in (rate.top, rate.per):
            is_things = side == COUNT or side not in self.lexicon.measures
            if not is_things:
                is_stuff = (
                    side == rate.top == measure == lot.main
                    and lot.what
                    and rate.lot.what
                    and rate.lot.main == side
                    and side != "money"
                )
                if side == measure and not (is_stuff and relate.apart(lot.what, rate.lot.what)):
                    return side
                continue
            ours = lot.what if measure == COUNT else Thing(noun=name)
            theirs = rate.lot.what if side == COUNT else Thing(noun=side)
            if (
                ours
                and theirs
                and measure not in self.lexicon.measures
                and not relate.apart(ours, theirs)
            ):
                if relate.within(Thing(noun=ours.noun), Thing(noun=theirs.noun)) or relate.within(
                    Thing(noun=theirs.noun), Thing(noun=ours.noun)
                ):
                    return side
        return ""

    def linking(self, lot: Draft, given: Measure) -> list[Rate]:
        """Return the rates that lead from a measure of a lot to the one that is asked for."""
        return [
            rate
            for rate in self.rates.told
            if {self.side(rate, lot, lot.main), self.side(rate, lot, given.name)}
            == {rate.top, rate.per}
            and self.is_about(lot, rate)
        ]

    def is_about(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question is of the doer and the doing that a rate was told of."""
        scope, overlaps, lexicon = rate.lot, self.story.overlaps, self.lexicon
        doing = lot.slots.get("doing")
        if lexicon.fits(scope.word, "all_at_once") and {rate.top, rate.per} & {*DURATIONS}:
            if COUNT in (rate.top, rate.per):
                return False
        if rate.only_while not in ("", lot.word, doing and doing.noun):
            return False
        is_filling = (lexicon.fits(lot.word, "filling") or "state" in lot.traits) and (
            not scope.frame
            or self.side(rate, lot, lot.main) == rate.per
            or "need" in lot.traits
            and ("loses" in scope.traits or "need" in scope.traits or "carries" in scope.traits)
        )
        is_same = lot.frame == scope.frame and (
            lot.verb == scope.verb or not lot.verb or not scope.verb or self._is_general(lot)
        )
        is_trade = (
            not scope.frame
            and rate.top == "money"
            and not lot.traits.isdisjoint(("trade", "pay", "earn"))
        )
        is_for = (
            doing is not None
            and doing.noun == scope.word
            or (scope.slots.get("doing") or Thing()).noun == lot.word
        )
        is_paid = (
            "earn" in scope.traits
            and "sell" in lot.traits
            or lot.word == "work"
            and rate.per in DURATIONS
            and not scope.traits.isdisjoint(("earn", "make", "act"))
            or {"need", "use"} == {lot.frame, scope.frame}
        )
        is_paid = is_paid or (
            "travel" in lot.traits
            and rate.top == "length"
            and scope.who is not None
            and self.lexicon.fits(scope.who.noun, "vehicle")
        )
        is_told = not scope.frame and any(
            t.verb == lot.verb and t.frame == lot.frame and overlaps.within(t.what, scope.what)
            for t in self.story.told
        )
        if not (is_filling or is_same or is_trade or is_for or is_paid or is_told):
            return False
        is_fact = (
            lot.mode is Mode.ACTUAL
            and "past" in lot.marks
            and lot.marks.isdisjoint(("future", "would"))
        )
        if (
            is_fact
            and scope.frame
            and (
                scope.mode is Mode.POSSIBLE
                or scope.mode is Mode.REQUIRED
                and "past" not in scope.marks
            )
            and not any(
                t.frame in (lot.frame, scope.frame) and t.mode is Mode.ACTUAL and t.is_numbered
                for t in self.story.told
            )
        ):
            return False  # what can be done is not known to have been done
        for slot in ("who", "when", "where", "to", "for", "doing"):
            ours, theirs = lot.slots.get(slot), scope.slots.get(slot)
            if (
                slot == "who"
                and ours
                and theirs
                and theirs.sort is Sort.PLACE
                and theirs.owner == ours
            ):
                continue  # one drives as far as one's car does
            if (
                slot == "who"
                and (is_filling or not is_same)
                and ours
                and (theirs is None or theirs.sort is not ours.sort)
            ):
                is_known = (
                    ours.sort in (Sort.PERSON, Sort.BODY)
                    or any(ours == t.who for t in self.story.told)
                    or ours.name
                    or ours.sort is not Sort.GROUP
                    or self.references.is_told(Thing(noun=ours.noun))
                )
                if not is_known:
                    return False
            elif slot in ("for", "doing"):
                if (
                    ours
                    and theirs
                    and (
                        overlaps.apart(ours, theirs)
                        or slot == "for"
                        and not overlaps.within(ours, theirs)
                        and not overlaps.within(theirs, ours)
                    )
                ):
                    return False
            elif (
                ours
                and theirs
                and not (
                    overlaps.within(ours, theirs)
                    or ours.noun == theirs.noun
                    and ours.sort is Sort.PLACE
                )
                or slot == "when"
                and theirs
                and not ours
                and self.lexicon.fits(theirs.noun, "time")
                and rate.per in DURATIONS
                and "past" not in scope.marks
            ):
                return False
        return True

    def _is_general(self, lot: Draft) -> bool:
        return any(
            s.general and s.name == lot.verb for s in self.lexicon.verbs.senses.get(lot.word, ())
        )

    def by_rate(
        self,
        lot: Draft,
        given: Measure,
        supplied: Amount | None = None,
        supply: Sequence[Draft] = (),
    ) -> Amount:
        """Answer "how many pages in 7 days": suppose such a lot, and let a rate fill it in."""
        story = self.story
        others = [m for m in lot.measures.values() if m.span and m is not given]
        if lot.is_count and given.name in DURATIONS:
            return self._after(lot, given)
        if "with" in lot.slots and lot.slots["with"].noun == given.name:  # "with 37 eggs"
            story.cite(lot.slots.pop("with"))
        rates = self.linking(lot, given) or list(self.proportions(lot, given))
        if (
            others
            or not rates
            or lot.slots.keys()
            - {"who", "what", "when", "where", "to", "from", "for", "doing", "agent"}
        ):
            story.reframe(lot, "unknown").mode = Mode.SUPPOSED
            return self.posit(lot)
        supplied = supplied or story.relate(
            "number", given.span or lot.span, given._replace(name="number")
        )
        if len(rates) > 1 and not self._are_summed(lot, rates):
            rates = [
                story.choose(rates, lot.span, lambda rate: f'by "{rate.lot.span.of(story.text)}"')
            ]
        found = [
            self.apply(rate, self.side(rate, lot, given.name), supplied, lot, supply)
            for rate in rates
        ]
        return (
            found[0]
            if len(found) == 1
            else story.result("sum", lot.span, story.unit_of(found[0]), left=found)
        )

    def _are_summed(self, lot: Draft, rates: list[Rate]) -> bool:
        overlaps = self.story.overlaps
        return all(
            self.side(r, lot, lot.main) == r.top
            and (r.top != COUNT or overlaps.within(r.lot.what, lot.what))
            for r in rates
        ) and all(
            overlaps.apart(a.lot.what, b.lot.what) for n, a in enumerate(rates) for b in rates[:n]
        )

    def _after(self, lot: Draft, given: Measure) -> Amount:
        """ "How many will she have after 3 days?" says how long the story's one rate runs."""
        running = [
            r for r in self.rates.told if r.per == given.name and r.lot.whole and r.lot.is_change
        ]
        if not running or not given.span:
            raise unsupported("a count after a length of time", lot.span)
        span = self.story.relate("number", given.span, given._replace(name="number"))
        for rate in running:
            self.story.relate("equal", lot.span, left=rate.lot.amount(given.name), right=span)
            rate.lot.whole = False
        del lot.measures[given.name]
        lot.slots.pop("after", None)
        return self.posit(lot)

    def apply(
        self, rate: Rate, side: str, supplied: Amount, asked: Draft, supply: Sequence[Draft] = ()
    ) -> Amount:
        """Return one measure of a rate, given the other. A count of groups is rounded on a cue."""
        story, span = self.story, asked.span
        for word in unmatched(story, asked, rate, list(supply)):
            raise unsupported(f"what {word!r} adds to a rate that was told without it", span)
        if rate.per in DURATIONS and (dated := self._dated(rate)):
            raise ambiguous("the rate may hold only at these times", dated.span)
        wanted = rate.top if side == rate.per else rate.per
        unit = asked.measures[asked.main].unit or story.unit_of(Amount(rate.lot.id, wanted))
        story.cite(*([Thing(noun=asked.word), *asked.slots.values()]))
        words = asked.what.modifiers if asked.what else ()
        is_discrete = (
            wanted == rate.per
            and asked.main == COUNT
            and not (
                asked.what
                and self.lexicon.fits(asked.what.noun, "divisible")
                and asked.mode is Mode.ACTUAL
                and "make" not in asked.traits
            )
        )
        if is_discrete and (
            asked.mode is Mode.POSSIBLE
            or any(self.lexicon.fits(w, "filled") for w in words)
            or "most" in asked.marks
        ):
            return story.result("full", span, unit, top=supplied, by=rate.number)
        is_needed = (
            asked.mode is Mode.REQUIRED
            or rate.is_capacity
            and asked.word != "fill"
            and "fill" not in asked.word
        )
        is_used_up = (
            "make" in asked.traits
            and not rate.is_capacity
            or rate.is_price
            or rate.lot.word == "cost"
            or not rate.lot.traits.isdisjoint(("need", "use", "pay"))
        )
        if is_discrete and is_needed and not is_used_up:
            return story.result("enough", span, unit, top=supplied, by=rate.number)
        if rate.is_open and not rate.is_narrow:
            case = rate.lot.copy(
                span=span, mode=Mode.SUPPOSED, whole=False, asked=True, word=asked.word
            )
            if "when" in asked.slots and "when" not in case.slots and rate.lot.frame and supply:
                case.slots["when"] = asked.slots["when"]
            case.measures = {
                wanted: Measure(wanted, unit),
                side: Measure(side, story.unit_of(supplied)),
            }
            story.add(case, story.moment(END))
            story.relate("equal", span, left=case.amount(side), right=supplied)
            found = case.amount(wanted)
        else:
            story.assume("uniform_rate", span)
            found = story.unknown(span, unit)
            top, per = (supplied, found) if side == rate.top else (found, supplied)
            story.relate("each", span, top=top, per=per, by=rate.number)
        if (
            is_discrete
            and asked.what
            and ("make" in asked.traits or not self.lexicon.fits(asked.what.noun, "divisible"))
        ):
            whole = story.unknown(span, unit, whole=True)
            story.relate("equal", span, left=whole, right=found)
            return whole
        return found

    def _dated(self, rate: Rate) -> Draft | None:
        """Return a lot that names the days on which a rate's doer is at work: "on Monday"."""
        for lot in self.story.told:
            time = lot.slots.get("when") or lot.slots.get("every")
            is_doers = lot.who == rate.lot.who and not lot.is_numbered
            is_apart = (
                lot.id > rate.lot.id
                or time is not None
                and self.lexicon.fits((time.members or (time,))[0].noun, "day")
                and "work" in lot.traits
            )
            if time and is_doers and is_apart and "implied" not in lot.marks:
                return lot
        return None

    def proportions(self, lot: Draft, given: Measure) -> Iterator[Rate]:
        """A lot that was told with both measures sets the rate, if the same doer keeps to it."""
        story = self.story
        for told in list(story.told):
            names = [m.name for m in told.measures.values() if m.value is not None]
            if len(names) != 2 or told.mode is Mode.DENIED or told.is_count:
                continue
            if told.who and told.who.sort is Sort.GROUP and lot.who not in (None, told.who):
                continue  # what several do together is not the rate of one of them
            trial = Rate(told, names[0], names[1], Amount(0, ""), False)
            sides = [self.side(trial, lot, lot.main), self.side(trial, lot, given.name)]
            is_crew = any(
                self.lexicon.nouns.is_animate(name) or told.who and told.who.noun == name
                for name in names
            ) and any(name in DURATIONS for name in names)
            if (
                set(sides) == set(names)
                and not is_crew
                and self.is_about(lot, trial)
                and not told.slots.keys()
                - {"who", "what", "when", "where", "to", "from", "for", "doing"}
            ):
                top, per = (
                    sides
                    if sides[0] not in DURATIONS
                    and not (
                        lot.main == COUNT
                        and lot.mode in (Mode.POSSIBLE, Mode.REQUIRED)
                        and sides[1] not in DURATIONS
                        and told.main == sides[1]
                    )
                    else sides[::-1]
                )
                per_goods = Goods(
                    Thing(noun=trial.name(per)),
                    per if per in self.lexicon.measures else COUNT,
                    told.measures[per].unit,
                )
                number = self.rates.number(
                    Measure(top, told.measures[top].unit), per_goods, told.span
                )
                yield self.rates.add(told, top, per, number, told.span, is_open=False)

    def for_each(self, fact: Fact) -> Amount:
        """Return how many there are for each: in each box, for each friend, on each day."""
        assert fact.per
        if fact.per.number or role(fact, "per") or fact.thing and "more" in fact.thing.marks:
            raise unsupported("a question about a rate of this form", fact.span)
        per, phrase = self.rates.per(fact.per)
        is_subject = "subject" in fact.per.marks
        lot = self.lots.describe(
            revised(
                fact,
                per=None,
                subject=None if is_subject and fact.thing else fact.subject,
                marks=tuple(m for m in fact.marks if m != "average"),
            )
        )
        if per.kind and per.measure == COUNT:
            per = per._replace(kind=self.references.as_told(per.kind))
            if (
                lot.what == per.kind
                or lot.what
                and lot.what.noun == per.kind.noun
                and fact.thing
                and not fact.thing.noun
            ):
                others = [
                    g
                    for g in self.kinds.known
                    if g.kind and not self.story.overlaps.within(g.kind, per.kind)
                ]
                if len(others) != 1 or not others[0].kind:
                    raise unsupported("a question that does not say what is counted", fact.span)
                lot.slots["what"], lot.main = others[0].kind, others[0].measure
                lot.measures = {lot.main: Measure(lot.main, others[0].unit)}
        name = per.kind.noun if per.measure == COUNT and per.kind else per.measure
        one = Measure(name, per.unit, Fraction(1))
        if not phrase.number and (
            self.linking(lot, one) or (per.measure != COUNT and (list(self.proportions(lot, one))))
        ):
            return self.by_rate(lot, one)
        if lot.what == MONEY and "pay" in lot.traits and not is_subject and not phrase.number:
            bought = self.references.mentions(per.kind, per.measure)
            if per.kind and bought and all("buy" in told.traits for told in bought):
                self.story.cite(Thing(noun=lot.word), per.kind, *lot.slots.values())
                return self.unit_price(per, "money", fact.span)
        if phrase.number:
            self.rates.counted_in_passing(phrase)
        return self._shared(lot, per, fact)

    def _shared(self, lot: Draft, per: Goods, fact: Fact) -> Amount:
        """Divide an amount equally over some groups, each told of in its own way."""
        story, overlaps, span = self.story, self.story.overlaps, fact.span
        if lot.slots.keys() - {"who", "what", "to", "where", "from", "for"} or "left" in lot.marks:
            raise unsupported("a share at another time", span)
        if lot.what and lot.what.members or lot.main != COUNT and not per.unit and not per.kind:
            raise unsupported("a share of this", span)
        if per.measure != COUNT and per.unit not in self.lexicon.units.by_word:
            raise unsupported("a rate whose unit is not given", span)
        is_even = "all_shared" in story.assumptions
        story.assume("all_shared", span)
        if per.kind:
            self.references.check_undivided(self.references.mentions(per.kind, COUNT))
        story.cite(*([Thing(noun=lot.word), *lot.slots.values(), per.kind or Thing()]))
        is_receiving = (
            self.lexicon.fits(lot.word, "receiving")
            or "state" in lot.traits
            or "share" in lot.traits
            or "put" in lot.traits
        )
        told = [
            t
            for t in story.told
            if t.mode is not Mode.SUPPOSED
            and "summary" not in t.marks
            and not (t.whole and not t.is_numbered and "implied" not in t.marks)
            and (
                lot.what is None
                or overlaps.within(t.what, lot.what)
                or overlaps.within(lot.what, t.what)
                and "share" in t.traits
            )
            and (lot.main in t.measures or lot.what is None and "share" in t.traits)
        ]
        name = per.kind.noun if per.measure == COUNT and per.kind else per.measure
        spread = [
            t
            for t in told
            if not t.is_count
            and (
                not t.traits.isdisjoint(("share", "put", "gives"))
                and is_receiving
                or t.frame == lot.frame
                and t.verb == lot.verb
            )
            and self._reaches(t, per)
        ]
        same = [
            t
            for t in told
            if t.frame == lot.frame
            and (t.verb == lot.verb or not lot.verb)
            and not t.is_count
            and not (is_receiving and lot.who is None and t.who and t.who.sort is Sort.PERSON)
        ]
        is_kept = (  # what one person has is not what each of some others has
            "state" in lot.traits
            and per.kind is not None
            and self.lexicon.nouns.is_person(per.kind.noun)
            and "equal" not in lot.marks
            and any(t.is_count and t.who and t.who.name for t in told)
        )
        many = None
        if len(spread) > 1:
            raise ambiguous("more than one amount is shared out", span)
        if spread:
            top = spread[0].amount(lot.main if lot.what else spread[0].main)
            sizes = [
                m
                for m in spread[0].measures
                if m == name
                or per.kind
                and m not in self.lexicon.measures
                and m != COUNT
                and overlaps.within(Thing(noun=m), Thing(noun=per.kind.noun))
            ]
            many = spread[0].amount(sizes[0]) if len(sizes) == 1 else None
            if (
                many
                and per.kind
                and self.references._has_companion(per.kind, [Thing(noun=sizes[0])])
                and spread[0].slots.get("to", Thing()).noun != sizes[0]
            ):
                many = None
        elif same and (
            lot.who
            or not any(t.who and t.who.sort is Sort.PERSON for t in same)
            or "subject" not in (fact.per.marks if fact.per else ())
        ):
            top = self.posit(lot.copy(mode=same[0].mode, measures=lot.measures))
        elif is_receiving and not is_kept and not any("share" in t.traits for t in story.told):
            made = [
                t
                for t in story.told
                if "make" in t.traits and t.is_numbered and overlaps.within(t.what, per.kind)
            ]
            is_last = is_even and len(made) == 1 and all(t.at < made[0].at for t in told)
            top = self.references.all_of(
                lot.what, lot.main, span, story.before(made[0]) if is_last else None, lot.who
            )
        else:
            return self.posit(lot.copy(mode=Mode.SUPPOSED, measures=lot.measures))
        if many is None:
            many = self.references.all_of(
                per.kind if per.measure == COUNT else None, per.measure, span
            )
        given = lot.measures.get(lot.main)
        unit = given.unit if given and given.unit else story.unit_of(top)
        is_whole = (
            lot.main == COUNT
            and per.measure == COUNT
            and not (lot.what and self.lexicon.fits(lot.what.noun, "divisible"))
        )
        bottom = (
            f" per {self.lexicon.units.by_word[per.unit].singular}" if per.measure != COUNT else ""
        )
        number = story.unknown(span, unit + bottom, whole=is_whole)
        story.relate("each", span, top=top, per=many, by=number)
        return (
            story.result(
                "product", span, unit, left=story.constant(1, span, per.unit), right=number
            )
            if bottom
            else number
        )

    def _reaches(self, lot: Draft, per: Goods) -> bool:
        """Say whether a lot goes to the very groups that are asked about."""
        if per.kind is None:
            return per.measure in lot.measures
        ends = [lot.slots[slot] for slot in ("to", "where", "for", "who") if slot in lot.slots]
        kinds = [Thing(noun=end.noun) for end in ends if end.noun and end.sort is not Sort.PERSON]
        kinds += [
            Thing(noun=name)
            for name in lot.measures
            if name not in self.lexicon.measures and name != COUNT
        ]
        is_named = any(
            self.story.overlaps.within(kind, Thing(noun=per.kind.noun)) for kind in kinds
        )
        return is_named or ("share" in lot.traits and "to" not in lot.slots)
