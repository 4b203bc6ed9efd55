"""What a question asks for: a total, a gap, what is still needed, or a number of groups."""

from core.engine.model.forms import COUNT, Amount, Mode, Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.cast import SEVERAL
from core.engine.reading.comparisons import Comparisons
from core.engine.reading.lots import DURATIONS
from core.engine.reading.parts import Parts
from core.engine.reading.phrases import has_number, is_asked, is_definite, measure_of, role, without
from core.engine.reading.rates import Rate
from core.engine.reading.story import END, MONEY, Draft
from core.model.errors import Span, ambiguous, unsupported


class Questions:
    def __init__(self, comparisons: Comparisons, parts: Parts) -> None:
        self.comparisons, self.parts, self.terms = comparisons, parts, comparisons.terms
        self.amounts, self.story, self.lexicon = parts.amounts, parts.story, parts.lexicon
        self.references, self.lots, self.rates = parts.references, parts.lots, parts.amounts.rates
        self.tenders: list[tuple[Thing | None, int, Amount]] = []  # who pays with a note, and when

    def read(self, fact: Fact) -> tuple[Amount, str]:
        """Return the amount that is asked for, and the unit in which it is wanted."""
        units = self.lexicon.units
        self.amounts.described = lambda side: self._of_lot(side, side.thing or Phrase())
        named = next(
            (
                r
                for r in fact.roles
                if r.name in ("unit", "in")
                and r.phrase
                and r.phrase.noun in units.by_word
                and not r.phrase.number
                and not r.phrase.determiner
            ),
            None,
        )
        fact = revised(fact, roles=tuple(r for r in fact.roles if r is not named))
        asked = next(
            (p for p in (fact.thing, fact.subject, *(r.phrase for r in fact.roles)) if is_asked(p)),
            None,
        )
        if asked and asked.size and asked.size.number:  # "how many 5 dollar games"
            bare = revised(asked, size=None)
            each = revised(bare, determiner="each", marks=("subject",))
            is_price = measure_of(asked.size, self.lexicon) == "money"
            self.rates.read(
                Fact(
                    asked.span, each, "cost" if is_price else "hold", asked.size, (), each, ("can",)
                )
            )
            fact, asked = self.comparisons.replaced(fact, asked, bare), bare
        amount = self._amount(fact, asked)
        if units.measure(self.story.unit_of(amount)) == "money":
            self._check_purchases()
        top = self.story.unit_of(amount)
        if top.partition(" per ")[2] not in units.by_word:
            top = top.partition(" per ")[0]  # each boat costs 7 dollars, and not 7 dollars a boat
        wanted = named.phrase if named else asked
        if asked and self._is_rounded_down(asked):
            unit = units.by_word[asked.noun].plural if asked.noun in units.by_word else top
            one = self.story.constant(1, fact.span, unit)
            many = self.story.result("full", fact.span, "", top=amount, by=one)
            amount = self.story.result("product", fact.span, unit, left=one, right=many)
        if wanted and "dozen" in wanted.marks:
            return amount, "dozen"
        if wanted and wanted.noun in units.by_word and "as" not in wanted.marks:
            top = units.by_word[wanted.noun].plural + "".join(top.partition(" per ")[1:])
        return amount, top

    def _is_rounded_down(self, asked: Phrase) -> bool:
        """Say whether only whole ones are asked for, of what may come in fractions."""
        fits = self.lexicon.fits
        is_divisible = asked.noun in self.lexicon.units.by_word or fits(asked.noun, "divisible")
        return is_divisible and any(fits(word, "filled") for word in asked.modifiers)

    def _amount(self, fact: Fact, asked: Phrase | None) -> Amount:
        if asked is None:
            if fact.subject is None or "what" not in fact.marks:
                raise unsupported("this question", fact.span)
            return self.terms.of(fact.subject, fact)
        if "roughly" in asked.marks:
            raise unsupported("an estimate", asked.span)
        if {"fraction", "percent"} & set(asked.marks):
            return self._share(fact, asked)
        if asked.attribute == "speed" and not asked.marks:
            far = revised(asked, attribute="distance")
            return self.terms.speed(
                revised(self.comparisons.replaced(fact, asked, far), per=None), fact.per
            )
        is_needed = "must" in fact.marks or "need" in self.lots.sense(fact).frame
        if self.comparisons.compared(fact) or (
            "more" in asked.marks
            and (asked.attribute or not is_needed and self._has_rival(fact, asked))
        ):
            return self.comparisons.asked(self.comparisons.of_clause(fact, asked))
        if (converted := self._conversion(fact, asked)) is not None:
            return converted
        if (
            fact.subject is asked
            and (quality := self.parts.quality(fact))
            and (parent := self.parts.parent(asked))
            and (fact.verb == "be" or parent in self.parts.pieces)
        ):
            self.story.cite(quality, *self.amounts.kinds.named_in(asked))
            return self.parts.amount(parent, quality, "not" in fact.marks, fact)
        if measure_of(asked, self.lexicon) == "area" and fact.subject and fact.verb == "cover":
            self.story.cite(Thing(noun=fact.verb))
            return self.amounts.attribute(fact.subject, "area", fact.marks, fact.span)
        if fact.subject is asked and (going := self._on_the_outing(fact, asked)):
            return going
        if (vessel := role(fact, "in", "on")) and vessel.phrase and not fact.per:
            is_any = vessel.phrase.determiner == "a" and not measure_of(vessel.phrase, self.lexicon)
            if is_any and vessel.phrase.noun in self.story.counted:  # "in a box" is in each one
                each = revised(vessel.phrase, determiner="each", roles=(Role(vessel.name),))
                roles = tuple(found for found in fact.roles if found is not vessel)
                return self.amounts.of(revised(fact, roles=roles, per=each))
        if fact.subject is asked and fact.thing and fact.verb != "be" and not fact.per:
            sense = self.lots.sense(fact)
            if (
                sense.frame.name == "hold" and is_definite(fact.thing) and not fact.thing.number
            ):  # "will hold his eggs"
                roles = (*fact.roles, Role("for", fact.thing))
                return self._of_lot(
                    Fact(fact.span, None, "need", asked, roles, None, without(fact.marks, "can")),
                    asked,
                )
            if "intransitive" not in sense.frame and not fact.thing.number:
                return self._doers(self.lots.describe(fact), self.amounts.kinds.kind(asked))
        if asked.noun == "change" and not fact.per:
            return self._change(fact)
        if (
            fact.per
            or fact.verb == "be"
            and fact.thing
            or "attribute" in self.lots.sense(fact).frame
        ):
            return self.amounts.of(fact)
        return self._of_lot(fact, asked)

    def _on_the_outing(self, fact: Fact, asked: Phrase) -> Amount | None:
        """Those who fill the vans of a story are the ones who go on its trip."""
        ends = [p for p in (fact.thing, *(r.phrase for r in fact.roles)) if p]
        if len(ends) != 1 or not self.lexicon.fits(ends[0].noun, "outing") or "not" in fact.marks:
            return None
        kind = self.amounts.kinds.kind(asked)
        told = self.references.mentions(kind, COUNT)
        if not (fact.verb.startswith("go") and told and all(t.of and t.is_count for t in told)):
            return None
        self.story.assume("same_setting", fact.span)
        self.story.cite(Thing(noun=fact.verb), self.lots.label(ends[0]))
        return self.references.all_of(kind, COUNT, fact.span)

    def _doers(self, lot: Draft, kind: Thing) -> Amount:
        """Those who went to a concert in 8 buses are as many as the buses hold."""
        within = self.story.overlaps.within
        told = [
            t for t in self.story.told if (t.word, t.mode, t.what) == (lot.word, lot.mode, lot.what)
        ]
        if (
            len(told) == 1
            and told[0].who
            and told[0].who.noun == kind.noun
            and lot.slots.keys() <= {"who", "what"}
        ):
            for rate in self.rates.told:
                is_size = rate.lot.word == "hold" and not (rate.is_capacity or rate.is_narrow)
                if is_size and within(rate.lot.what, kind) and told[0].is_numbered_in(rate.per):
                    self.story.assume("uniform_rate", lot.span)
                    self.story.cite(Thing(noun=lot.word), *lot.slots.values())
                    many = self.story.unknown(lot.span, self.story.usual_unit(COUNT, kind))
                    self.story.relate(
                        "each", lot.span, top=many, per=told[0].amount(rate.per), by=rate.number
                    )
                    return many
        raise unsupported("a question about how many do this", lot.span)

    def _has_rival(self, fact: Fact, asked: Phrase) -> bool:
        plain = revised(asked, marks=without(asked.marks, "more"))
        if "attribute" in self.lots.sense(fact).frame:
            return True
        return (
            not {"can", "able"} & set(fact.marks)
            and not fact.per
            and bool(
                self.comparisons.rivals(
                    self.lots.describe(self.comparisons.replaced(fact, asked, plain))
                )
            )
        )

    def _share(self, fact: Fact, asked: Phrase) -> Amount:
        """ "What percent of the fish are red?" """
        story, quality = self.story, self.parts.quality(fact)
        counted = revised(asked, marks=())
        parent = self.parts.parent(counted) if quality else None
        if quality is None or parent is None:
            raise unsupported("a share of this", fact.span)
        story.cite(quality, parent.what or Thing())
        part = self.parts.amount(parent, quality, "not" in fact.marks, fact)
        share = story.unknown(fact.span, "percent" * ("percent" in asked.marks))
        story.relate("times", fact.span, left=part, right=parent.amount(COUNT), by=share)
        return share

    def _conversion(self, fact: Fact, asked: Phrase) -> Amount | None:
        """ "How many inches are in 3 feet?" """
        given = [
            r.phrase
            for r in fact.roles
            if r.name == "in" and r.phrase and (r.phrase.number or r.phrase.determiner == "a")
        ]
        units = self.lexicon.units
        if (
            fact.verb not in ("be", "have")
            or len(given) != 1
            or len(fact.roles) != 1
            or self.story.told
            or given[0].of
            or given[0].modifiers
        ):
            return None
        if asked.noun not in units.by_word or given[0].noun not in units.by_word or asked.of:
            return None
        unit = units.by_word[given[0].noun].plural
        return (
            self.story.number(given[0].number, unit)
            if given[0].number
            else self.story.constant(1, fact.span, unit)
        )

    def _check_purchases(self) -> None:
        """Refuse a sum of money if goods are taken back, or someone else may pay for them."""
        story, apart = self.story, self.story.overlaps.apart
        bought = {(lot.who, lot.what) for lot in story.told if "buy" in lot.traits}
        first = next((lot.id for lot in story.told if "buy" in lot.traits), 0)
        buyers = {who for who, _ in bought}
        for lot in story.told if bought else ():
            is_returned = self.lexicon.fits(lot.verb, "returning") and lot.what != MONEY
            if is_returned and not all(apart(lot.what, what) for _, what in bought):
                raise unsupported("what is paid back for goods that are returned", lot.span)
            places = [lot.slots.get(slot) for slot in ("where", "when")]
            if (
                "buy" in lot.traits
                and self.rates.prices
                and any(p and p.noun == "sale" and not p.modifiers for p in places)
            ):
                raise ambiguous("the price in a sale may not be the one that was told", lot.span)
            is_handed = (
                "gives" in lot.traits
                and lot.what == MONEY
                and lot.slots.get("to") not in buyers
                and lot.id > first
            )
            is_others = (
                (lot.word == "pay" or is_handed)
                and not lot.asked
                and lot.who
                and lot.who not in buyers
            )
            if is_others and not all(apart(lot.slots.get("for"), what) for _, what in bought):
                raise ambiguous("this may pay for what someone else buys", lot.span)

    def _change(self, fact: Fact) -> Amount:
        """Change is what was handed over, less what was paid."""
        story, span = self.story, fact.span
        who = self.amounts.cast.subject(fact.subject) if fact.subject else None
        handed = [
            t
            for t in story.told
            if t.what == MONEY
            and t.is_numbered
            and t.who == who
            and t.traits & {"pay", "give"}
            and "for" not in t.slots
        ]
        tenders = [(at, note) for payer, at, note in self.tenders if payer in (who, None)]
        bought = [t for t in story.told if "buy" in t.traits and t.mode is Mode.ACTUAL]
        if not tenders and len(handed) == 1:
            tenders, handed[0].mode = [(handed[0].sentence, handed[0].amount())], Mode.SUPPOSED
        prices = list(self.rates.prices.values())
        is_lone = not bought and len(prices) == 1 and prices[0].per == COUNT
        if is_lone and not (tenders or self.tenders):
            tenders = [(t.sentence, t.amount()) for t in self.references.mentions(MONEY, "money")]
        is_got = self.lexicon.fits(fact.verb, "receiving") or fact.verb in ("have", "get back")
        if len(tenders) != 1 or not is_got or not (who or is_lone):
            raise unsupported("change, unless the text says what was handed over", span)
        story.cite(Thing(noun=fact.verb), who or Thing())
        at, tendered = tenders[0]
        wanted = [t for t in story.told if "buy" in t.traits and t.is_numbered_in("money")]
        if not (bought or prices) and len(wanted) == 1 and wanted[0].who == who:
            story.assume("only_trade", span)
            cost = wanted[0].amount("money")
        elif is_lone:
            cost = self._only_price(prices[0], span)
        else:
            times = {
                t.sentence
                for t in story.told
                if t.who == who and t.traits & {"buy", "pay"} and t not in handed
            }
            if any(time > at for time in times) or at in times and len(times) > 1:
                raise ambiguous("the money may be handed over for only some of the goods", span)
            paid = Draft(span, "pay", slots={"who": who, "what": MONEY}, main="money")
            cost = self.amounts.posit(story.reframe(paid, "pay"))
        unit = story.usual_unit("money", None)
        return story.result("excess", span, unit, left=tendered, right=cost)

    def _only_price(self, price: Rate, span: Span) -> Amount:
        """With one thing priced, and one sum of money, the thing is bought with that."""
        story, goods = self.story, price.lot.what
        is_plain = all(
            t.what == MONEY or "buy" in t.traits or t.id <= price.lot.id for t in story.told
        )
        if goods is None or goods.noun in story.counted or not is_plain:
            raise unsupported("change, unless the text says what was bought", span)
        story.assume("only_trade", span)
        return price.number

    def _of_lot(self, fact: Fact, asked: Phrase) -> Amount:
        goal = next(
            (
                r
                for r in fact.roles
                if r.name == "doing" and r.phrase and "purpose" in r.phrase.marks
            ),
            None,
        )
        is_needed = "must" in fact.marks or "need" in self.lots.sense(fact).frame
        if (
            goal
            and goal.phrase
            and is_needed
            and (
                found := self._to_reach(
                    revised(fact, roles=tuple(r for r in fact.roles if r is not goal)), goal.phrase
                )
            )
        ):
            return found
        means = next(
            (
                r
                for r in fact.roles
                if r.name == "with"
                and r.phrase
                and not has_number(r.phrase)
                and (measure_of(r.phrase, self.lexicon) == "money" or "rest" in r.phrase.marks)
            ),
            None,
        )
        if means:
            fact = revised(
                fact, roles=tuple(r for r in fact.roles if r is not means and r.name != "that")
            )
        is_kept = fact.verb == "keep" and not any(t.word == "keep" for t in self.story.told)
        if (
            is_kept
            or "extra" in asked.modifiers
            and "gains" in self.lots.sense(fact).frame
            and any("use" in t.traits for t in self.story.told)
        ):
            # Those that she kept, or the extra ones that she picked, are those that are left.
            self.story.cite(Thing(noun=fact.verb))
            fact = revised(
                fact,
                verb="have",
                thing=revised(asked, modifiers=without(asked.modifiers, "extra")),
                marks=(*fact.marks, "left"),
            )
        priced = [rate.per_kind for rate in self.rates.told if rate.is_price and rate.per_kind]
        if len(priced) == 1 and fact.verb == "buy" and fact.thing is asked and not asked.noun:
            asked = revised(asked, noun=priced[0].noun, modifiers=priced[0].modifiers, plural=True)
            fact = revised(fact, thing=asked)  # what is bought is the goods, and not their price
        lot = self.lots.describe(fact)
        where = lot.slots.get("where") or lot.who
        if (
            lot.is_count
            and where
            and where.name == SEVERAL
            and any(t.what and t.what.noun == where.noun for t in self.rates.filled)
        ):
            # What is on the shelves is what the story's shelves hold.
            self.story.cite(
                *[lot.slots.pop(slot) for slot in ("where", "who") if slot in lot.slots]
            )
            loose = [
                t
                for t in self.references.mentions(lot.what, lot.main)
                if not (t.of and t.of.what and t.of.what.noun == where.noun)
            ]
            if loose:
                raise ambiguous("these may or may not be in the containers", loose[0].span)
        self.story.cite(*([Thing(noun=lot.word), *lot.slots.values()]))
        if (
            fact.thing
            and fact.thing is not asked
            and lot.what
            and (is_definite(fact.thing) or self.parts.is_rest(fact.thing))
            and not fact.thing.number
        ):
            if (found := self._for_all(lot, fact.thing)) is not None:
                return found
        if goal and goal.phrase and lot.is_count and not goal.phrase.of:  # "left to read"
            return self._left_to_do(lot, goal.phrase.noun)
        if lot.mode is Mode.DENIED:
            return self._not_done(lot)
        if (found := self._still_needed(lot, "more" in asked.marks)) is not None:
            return found
        if (
            "more" in asked.marks
            and lot.mode is Mode.POSSIBLE
            and (found := self._room(lot)) is not None
        ):
            return found
        if "over" in lot.marks or "left" in lot.marks:
            if (found := self._left_over(lot)) is not None:
                return found
        told = self.references.mentions(lot.what, lot.main)
        is_anywhere = (
            lot.is_count
            and lot.slots.keys() <= {"what"}
            and lot.marks.isdisjoint(("left", "now", "still"))
            and len(lot.measures) == 1
        )
        if is_anywhere and told and not any(t.is_count or t.is_change for t in told):
            return self.references.all_of(lot.what, lot.main, lot.span)
        has_own = any(m.value is not None and m.name != lot.main for m in lot.measures.values())
        if not has_own and (found := self.parts.complement(lot) or self._groups(lot)) is not None:
            return found
        if "travel" in lot.traits:
            self._check_journeys(lot)
        return self.amounts.of_lot(lot)

    def _check_journeys(self, asked: Draft) -> None:
        """Refuse a total of travel if the traveller then goes somewhere, by an untold way."""
        has_set_out = False
        for lot in self.story.told:
            if asked.who is None or not self.story.overlaps.apart(lot.who, asked.who):
                is_move = "individual" in lot.marks and not lot.traits.isdisjoint(
                    ("moves", "carries")
                )
                if has_set_out and is_move:
                    raise unsupported("a journey whose length is not told", lot.span)
                has_set_out = has_set_out or "travel" in lot.traits and lot.is_numbered

    def _for_all(self, lot: Draft, phrase: Phrase) -> Amount | None:
        """ "How long will it take to cook the rest?" puts an amount of the story to a rate."""
        name = next((m for m in lot.measures if m != lot.main), None)
        if (
            name is None
            or lot.mode is Mode.ACTUAL
            and "past" in lot.marks
            and any(
                (t.frame, t.verb) == (lot.frame, lot.verb)
                and lot.main in t.measures
                and "rate" not in t.marks
                for t in self.story.told
            )
        ):
            return None
        given = lot.measures[name]
        if not (self.amounts.linking(lot, given) or list(self.amounts.proportions(lot, given))):
            return None
        counted = lot.copy(main=name, measures={name: given}, marks=lot.marks | {"still"})
        rates = [rate.lot for rate in self.rates.told]
        done = [
            t
            for t in self.references.mentions(lot.what, name, rates)
            if t.mode is Mode.ACTUAL and (t.frame, t.verb) == (lot.frame, lot.verb)
        ]
        if self.parts.is_rest(phrase) or "finish" in lot.span.of(self.story.text):
            counted.mode = Mode.REQUIRED
            supply = self._still_needed(counted, True) if self._required(counted) and done else None
            supply = supply or self._left_to_do(counted, lot.word)
        else:
            supply = self.references.all_of(lot.what, name, lot.span, besides=rates)
        for scope in rates:
            scope.mode, scope.whole = Mode.SUPPOSED, False
        return self.amounts.by_rate(
            lot, given, supply, self.references.mentions(lot.what, name, rates)
        )

    def _to_reach(self, fact: Fact, aim: Phrase) -> Amount | None:
        """ "How many more does he need to have 50?" and "... to buy the kite?" """
        story, span, traits = (
            self.story,
            fact.span,
            self.lexicon.verbs.traits.get(aim.noun, frozenset()),
        )
        lot = self.lots.describe(fact)
        if aim.of is None or not lot.traits & {"need", "gains"}:
            return None
        if "state" in traits and aim.of.number:
            goods = self.amounts.kinds.goods(aim.of, lot)
            if goods.measure != lot.main or not story.overlaps.within(goods.kind, lot.what):
                return None
            goal = story.number(aim.of.number, goods.unit)
        elif "buy" in traits and lot.main == "money" and not aim.roles:
            goal = self.amounts.cost(aim.of, "money", span)
            if not self.references.mentions(MONEY, "money"):
                return goal
            if "more" not in lot.marks and "still" not in lot.marks and "need" in lot.traits:
                raise ambiguous("this may be the whole price, or what is still lacking", span)
        else:
            return None
        story.cite(
            *(
                [
                    Thing(noun=lot.word),
                    Thing(noun=aim.noun),
                    *(
                        self.lots.label(r.phrase)
                        for r in aim.roles
                        if r.phrase and "activity" in r.phrase.marks and not has_number(r.phrase)
                    ),
                ]
            )
        )
        held = story.reframe(
            lot.copy(mode=Mode.ACTUAL, word="have", marks=frozenset({"now"})), "have"
        )
        held.slots = {slot: value for slot, value in lot.slots.items() if slot in ("who", "what")}
        have = self.amounts.posit(held)
        return story.result("excess", span, story.unit_of(have), left=goal, right=have)

    def _required(self, lot: Draft) -> list[Draft]:
        within = self.story.overlaps.within
        return [
            t
            for t in self.story.told
            if t.mode in (Mode.REQUIRED, Mode.PLANNED)
            and "implied" not in t.marks
            and t.is_numbered
            and lot.main in t.measures
            and t.measures[lot.main].span
            and (lot.what is None or within(t.what, lot.what))
        ]

    def _still_needed(self, lot: Draft, is_more: bool) -> Amount | None:
        """What is still needed is what is required, less what the same doer has done towards it."""
        story, span = self.story, lot.span
        if lot.mode is not Mode.REQUIRED:
            return None
        if any(m.span for m in lot.measures.values()):
            return None
        goals = self._required(lot)
        planned = [
            r.lot
            for r in self.rates.told
            if r.lot.mode is not Mode.SUPPOSED
            and r.top == lot.main
            and not r.lot.traits.isdisjoint(("loses", "need", "carries", "get"))
            and story.overlaps.within(r.lot.what, lot.what)
        ]
        is_only = len(planned) == 1 and self.references.mentions(lot.what, lot.main) == planned
        if (
            not goals
            and is_only
            and not is_more
            and "still" not in lot.marks
            and not lot.traits.isdisjoint(("need", "give"))
            and len(lot.measures) == 1
        ):
            story.assume(
                "what_is_needed", span
            )  # "wants to give each cousin 5. How many will she need?"
            return (
                planned[0].amount(lot.main)
                if lot.who is None
                or planned[0].who in (None, lot.who)
                or "get" in planned[0].traits
                and lot.who.sort is Sort.PERSON
                else None
            )
        done = [
            t
            for t in self.references.mentions(lot.what, lot.main, goals)
            if t.mode is Mode.ACTUAL and "rate" not in t.marks
        ]
        if not goals and (
            is_more
            or "still" in lot.marks
            or self.lexicon.fits(lot.slots.get("doing", Thing()).noun, "completing")
        ):
            for rate in self.rates.told:
                if rate.per_kind or rate.per == COUNT:
                    kind = rate.per_kind or rate.lot.what
                    lacking = self.story.reframe(
                        Draft(
                            span,
                            "need",
                            slots={"what": kind or Thing()} | ({"who": lot.who} if lot.who else {}),
                            mode=Mode.REQUIRED,
                        ),
                        "need",
                    )
                    if (
                        self.amounts.side(rate, lot, lot.main) == rate.top
                        and self.amounts.is_about(lot, rate)
                        and self._required(lacking)
                        and (many := self._still_needed(lacking, True))
                    ):
                        rate.lot.mode, rate.lot.whole = Mode.SUPPOSED, False
                        return self.amounts.apply(
                            rate, rate.per, many, lot, self._required(lacking)
                        )
        if not goals:
            is_task = any(
                "unclear" in t.traits and t.verb == lot.verb and t.frame == lot.frame for t in done
            ) and any(t.is_count for t in done)
            return (
                self._left_to_do(lot, lot.word)
                if is_task
                or "unclear" in lot.traits
                and any("doing" in t.slots and t.slots["doing"].noun == lot.word for t in done)
                else None
            )
        first = goals[0]
        if done and len({goal.what for goal in goals}) > 1:
            raise ambiguous("what is done towards one need may not count towards another", span)
        if first.what and lot.what and first.what != lot.what and done:
            lot = lot.copy(slots=lot.slots | {"what": first.what}, measures=lot.measures)
            done = [t for t in done if not story.overlaps.apart(t.what, first.what)]
        if not first.marks.isdisjoint(("more", "another", "still", "left")):
            done = [t for t in done if t.id > first.id]  # what was there is already allowed for
            if any(t.is_count for t in done) or len({(t.frame, t.verb) for t in done}) > 1:
                raise ambiguous("it is not clear what counts towards what is needed", span)
        if any((t.frame, t.verb, t.mode) != (first.frame, first.verb, first.mode) for t in goals):
            raise ambiguous("more than one thing is required", span)
        wanted = first.copy(
            span=span,
            slots={s: v for s, v in (("what", lot.what), ("who", first.who)) if v},
            marks=frozenset({"reference"}),
        )
        is_own = (
            lot.who is None
            or first.who is None
            or first.who.sort is not Sort.PERSON
            or lot.who == first.who
        )
        if not is_own or (
            "need" not in first.traits
            and "need" not in lot.traits
            and (first.frame, first.verb) != (lot.frame, lot.verb)
        ):
            return None
        wanted.whole = wanted.asked = True
        goal = story.add(wanted, story.moment(END)).amount()
        if not done:
            return None if is_more else goal
        if not (
            is_more
            or not lot.marks.isdisjoint(("still", "left", "now"))
            or "need" not in lot.traits
        ):
            raise ambiguous("this may be all that is needed, or what is still lacking", span)
        return story.result(
            "excess", span, story.unit_of(goal), left=goal, right=self._progress(first, lot, done)
        )

    def lacking(self, lot: Draft) -> bool:
        """Tie "she still needs 2 more" to what was required before, if anything was."""
        if not any(goal is not lot for goal in self._required(lot)):
            return False
        described, lot.mode = lot.copy(), Mode.SUPPOSED
        described.marks |= {"still"}
        if (found := self._still_needed(described, True)) is None:
            raise unsupported("a second need", lot.span)
        self.story.relate("equal", lot.span, left=lot.amount(), right=found)
        return True

    def _progress(self, goal: Draft, lot: Draft, done: list[Draft]) -> Amount:
        story = self.story
        is_towards = all(
            (
                "when" not in goal.slots
                or "when" not in t.slots
                or t.slots["when"] == goal.slots["when"]
            )
            and (t.who is None or lot.who is None or t.who == lot.who)
            and (
                (t.frame, t.verb) == (goal.frame, goal.verb)
                or "need" in goal.traits
                and (t.is_count or t.is_change or "unclear" in t.traits)
            )
            for t in done
        )
        if (
            "need" in goal.traits
            and all("loses" in t.traits and "use" not in t.traits for t in done)
            or not is_towards
        ):
            raise ambiguous("it is not clear what counts towards what is needed", lot.span)
        story.assume("what_is_needed", lot.span)
        return self.references.all_of(
            lot.what,
            lot.main,
            lot.span,
            owner=lot.who,
            besides=[t for t in story.told if t not in done],
        )

    def _left_to_do(self, lot: Draft, verb: str) -> Amount:
        """What is left to read is a stock, from which whatever is read is taken."""
        story = self.story
        senses = self.lexicon.verbs.senses.get(verb, ())
        lot.slots.pop("doing", None)
        if self._required(lot) and senses:
            story.reframe(lot, senses[0].frame.name, senses[0].name).mode = Mode.REQUIRED
            lot.verb = next((t.verb for t in self._required(lot) if t.word == verb), lot.verb)
            if (found := self._still_needed(lot, True)) is not None:
                return found
            raise unsupported("what is left to do here", lot.span)
        self._take_away(
            [t for t in story.told if t.word == verb or t.frame == "act" and not t.verb], lot
        )
        story.reframe(lot, "have").mode = Mode.ACTUAL
        lot.marks |= {"left"}
        lot.word = "have"
        if not any(
            t.is_count and t.who == lot.who for t in self.references.mentions(lot.what, lot.main)
        ):
            lot.slots.pop("who", None)
        return self.amounts.posit(lot)

    def _take_away(self, events: list[Draft], lot: Draft) -> None:
        for event in events:
            if (
                event.mode is Mode.ACTUAL
                and "loses" not in event.traits
                and event.what
                and (event.is_numbered or "implied" in event.marks)
            ):
                if event.content and not any(
                    t.is_count and event.content.noun in (v.noun for v in t.slots.values())
                    for t in self.story.told
                ):
                    raise ambiguous("these may be of something else", event.span)
                if lot.who and event.who and event.who != lot.who:
                    raise ambiguous("it is not clear whose doing counts here", event.span)
                self.story.reframe(event, "use", event.verb).marks |= {"definite", "done"}

    def _not_done(self, lot: Draft) -> Amount:
        """ "How many were not sold?" are those that there were, less those that were sold."""
        story = self.story
        told = self.references.mentions(lot.what, lot.main)
        same = [
            t
            for t in told
            if (t.frame, t.verb) == (lot.frame, lot.verb) or t.frame == lot.frame and not lot.verb
        ]
        sources = [t for t in told if t not in same]
        if (
            not same
            or not sources
            or any("loses" in t.traits or t.at > same[0].at for t in sources)
        ):
            raise unsupported("a question about what is not done", lot.span)
        lot.mode = Mode.ACTUAL
        there = self.references.all_of(
            lot.what, lot.main, lot.span, story.before(same[0]), lot.who, same
        )
        done = self.amounts.posit(lot)
        return story.result("excess", lot.span, story.unit_of(done), left=there, right=done)

    def _room(self, lot: Draft) -> Amount | None:
        """ "How many more can fit?" is a capacity, less what is there."""
        story = self.story
        told = [t for t in story.told if t.is_numbered and story.overlaps.within(t.what, lot.what)]
        limits = [t for t in told if t.frame == "hold" and t.word != "contain"]
        if len(limits) != 1 or len(told) < 2 or not lot.traits & {"state", "put"}:
            return None
        limits[0].mode = Mode.POSSIBLE
        held = story.reframe(
            lot.copy(mode=Mode.ACTUAL, slots={"what": lot.slots["what"]}, marks=frozenset({"now"})),
            "have",
        )
        held.slots["where"] = limits[0].slots.get("who") or limits[0].slots["where"]
        have = self.amounts.posit(held)
        return story.result(
            "excess", lot.span, story.unit_of(have), left=limits[0].amount(lot.main), right=have
        )

    def _left_over(self, lot: Draft) -> Amount | None:
        """What is left over, once as many as possible are shared out or packed."""
        story, span = self.story, lot.span
        if not lot.is_count:
            return None
        finished = [
            t
            for t in story.told
            if "unclear" in t.traits
            and self.lexicon.fits(t.verb or t.word, "finishing")
            and t.is_numbered
        ]
        self._take_away(finished, lot)
        if lot.what is None and lot.main == "length":
            return self._rest_of_route(lot)
        shared = [
            t
            for t in story.told
            if (
                "share" in t.traits
                or "gives" in t.traits
                and "equal" in t.marks
                and len(story.told) == 1
            )
            and story.overlaps.within(t.what, lot.what)
        ]
        sizes = [
            r
            for r in self.rates.told
            if r.top == lot.main
            and story.overlaps.within(r.lot.what, lot.what)
            and r.per not in self.lexicon.measures
            and (r.lot.frame in ("put", "share", ""))
            and r.per_kind
            and not self.references.is_told(r.per_kind)
        ]
        if len(shared) == 1 and not sizes:
            groups = [name for name in shared[0].measures if name != shared[0].main]
            receiver = shared[0].slots.get("to")
            many = (
                shared[0].amount(groups[0])
                if groups
                else self.references.all_of(Thing(noun=receiver.noun), COUNT, span)
                if receiver
                else None
            )
            if many and not any(t.is_change and t.at > shared[0].at for t in story.told):
                return story.result(
                    "over_full",
                    span,
                    story.unit_of(shared[0].amount()),
                    top=shared[0].amount(),
                    by=many,
                )
        if len(sizes) == 1 and not any(
            t.is_change and t.at > sizes[0].lot.at and sizes[0].lot.frame for t in story.told
        ):
            supply = self._supply(sizes[0], lot)
            return story.result(
                "over_full", span, story.unit_of(supply), top=supply, by=sizes[0].number
            )
        return None

    def _rest_of_route(self, lot: Draft) -> Amount | None:
        story = self.story
        routes = [
            t
            for t in story.told
            if "attribute" in t.traits
            and t.main == "length"
            and self.lexicon.fits(t.slots["holder"].noun, "route")
        ]
        movers = {t.who for t in story.told if "travel" in t.traits}
        if len(routes) != 1 or len(movers) != 1:
            return None
        gone = self.amounts.posit(story.reframe(Draft(lot.span, "travel", main="length"), "travel"))
        return story.result(
            "excess", lot.span, story.unit_of(gone), left=routes[0].amount(), right=gone
        )

    def _groups(self, lot: Draft) -> Amount | None:
        """ "How many boxes does she need?" divides an amount of the story by a rate."""
        story = self.story
        rates = [
            r
            for r in self.rates.told
            if self.amounts.side(r, lot, lot.main) == r.per and self.amounts.is_about(lot, r)
        ]
        rates = [r for r in rates if not (r.per in r.lot.measures and r.lot.measures[r.per].span)]
        if lot.main == COUNT:
            told = [
                t
                for t in self.references.mentions(lot.what, COUNT)
                if t.is_numbered or lot.mode is Mode.ACTUAL and t.frame == lot.frame
            ]
            told = [t for t in told if "contents" not in t.marks or t.is_numbered]
            if told and not (
                lot.mode in (Mode.POSSIBLE, Mode.REQUIRED)
                and all(t.frame != lot.frame for t in told)
                and "more" not in lot.marks
                and any(r.top == "money" for r in rates)
            ):
                return None
        elif any(
            (t.frame, t.verb) == (lot.frame, lot.verb) and lot.main in t.measures
            for t in story.told
            if "rate" not in t.marks and not t.whole
        ):
            return None
        if not rates or not lot.marks.isdisjoint(("more", "left")):
            return None
        is_price = rates[0].top == "money" and not rates[0].lot.frame
        if (
            is_price
            and lot.mode is Mode.ACTUAL
            and "future" not in lot.marks
            and "would" not in lot.marks
        ):
            return None  # what was bought follows from what was paid
        rate = story.choose(rates, lot.span, lambda r: f'by "{r.lot.span.of(story.text)}"')
        supply = self.references.mentions(self._supplied(rate, lot), rate.top, [rate.lot])
        supply = [
            t
            for t in supply
            if not story.overlaps.apart(t.slots.get("when"), lot.slots.get("when"))
        ]
        return self.amounts.apply(rate, rate.top, self._supply(rate, lot), lot, supply)

    def _supplied(self, rate: Rate, lot: Draft) -> Thing | None:
        """Return the kind of the supply. "For the red pens" and "do the boys need" narrow it."""
        kind = MONEY if rate.top == "money" else rate.lot.what
        for slot in ("who", "for", "with", "from"):
            if (
                kind
                and (value := lot.slots.get(slot))
                and value.noun
                and value.sort is not Sort.PERSON
            ):
                named = Thing(noun=value.noun, modifiers=value.modifiers)
                kind = named if self.story.overlaps.within(named, kind) else kind
        return kind

    def _supply(self, rate: Rate, lot: Draft) -> Amount:
        """Return the amount that is put into groups, or used up at a rate."""
        story, scope, span = self.story, rate.lot, lot.span
        if not rate.is_open:
            return scope.amount(rate.top)
        kind = self._supplied(rate, lot)
        told = self.references.mentions(kind, rate.top, [scope])
        self.references.check_undivided(told)
        own = [
            t
            for t in told
            if scope.frame
            and t.frame == scope.frame
            and (t.verb == scope.verb or not t.verb or not scope.verb)
            and (t.who == scope.who or not t.who or not scope.who)
        ]
        taken = [
            t
            for t in told
            if t.traits & {"share", "put"}
            or "implied" in t.marks
            and "loses" in t.traits
            and (t.slots.get("doing") or t.slots.get("for"))
            and any(lot.what and lot.what.noun in (v.noun, *v.modifiers) for v in t.slots.values())
        ]
        if "when" in lot.slots:
            own = [
                t for t in own if not story.overlaps.apart(t.slots.get("when"), lot.slots["when"])
            ]
            if not own or not all(
                story.overlaps.within(t.slots.get("when"), lot.slots["when"]) for t in own
            ):
                return story.unknown(span, story.usual_unit(rate.top, kind))
        if own and (len(own) == len(told) or rate.per in DURATIONS and "loses" not in scope.traits):
            return self.references.all_of(
                kind, rate.top, span, besides=[t for t in story.told if t not in own]
            )
        if len(taken) == 1 and told[-1] is taken[0]:
            return taken[0].amount(rate.top)
        is_used_up = not scope.frame or not scope.traits.isdisjoint(
            ("loses", "carries", "need", "unclear", "state")
        )
        if not is_used_up:
            goals = [t for t in told if t.mode is not Mode.ACTUAL]
            if len(goals) != len(told) or not goals:
                return scope.amount(rate.top)
        story.assume("all_shared", span)
        if scope.frame and any(
            t.is_count
            and t.id > scope.id
            and t.marks & {"left", "still", "now"}
            and story.overlaps.within(t.what, kind)
            for t in story.told
        ):
            return scope.amount(rate.top)
        if scope.frame:
            scope.mode, scope.whole = Mode.SUPPOSED, False
        owner = lot.who if lot.who and lot.who.sort is not Sort.PLACE else scope.who
        if (
            owner
            and owner.sort is Sort.PERSON
            and not any(
                t.who is None
                or t.who.sort is not Sort.PERSON
                or owner in (t.who, t.slots.get("to"))
                for t in told
            )
        ):
            return story.unknown(span, story.usual_unit(rate.top, kind))
        return self.references.all_of(kind, rate.top, span, owner=owner, besides=[scope])
