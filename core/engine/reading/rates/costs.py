"""What some things cost or weigh: one of them, so many, or those of the story."""

from functools import partial

from core.common.errors import Span, ambiguous, unsupported
from core.engine.model.forms import COUNT, MONEY, Amount, Mode, Relation, Thing
from core.engine.model.statements import Phrase, revised
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import is_definite, is_each, listed
from core.engine.reading.rates.table import NEW, PriceKey, RateTable
from core.engine.reading.reference.goods import Goods
from core.engine.reading.reference.naming import REMAINING, with_modifiers


class Costs(Component):
    """Finds the cost or the weight of what a phrase names, from the table of prices."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references, self.prices = rates, rates.references, rates.prices

    @property
    def has_changed(self) -> bool:
        """Say whether any price has been raised or lowered."""
        return any(key.version for key in self.prices)

    def of(self, phrase: Phrase, measure: str, span: Span) -> Amount:
        """Return the cost or the weight of what a phrase names."""
        story, mentions = self.story, self.references.mentions
        if any(found.name not in ("in", "at", "than", "per") for found in phrase.roles):
            raise unsupported("the cost of something so described", span)
        if phrase.others:
            if phrase.determiner and not phrase.plural and any(map(self._is_bare, phrase.others)):
                raise ambiguous("the text does not say how many of these there are", span)
            parts = [self.of(member, measure, span) for member in listed(phrase)]
            return story.result("sum", span, story.usual_unit(measure, None), left=parts)
        if self._names_those_priced(phrase) and (total := self.of_those_priced(measure, span)):
            story.cite(self.kinds.kind(phrase))
            if phrase.number:
                story.tally(phrase.number, [price.number for price in self.prices.values()])
            return total
        is_new = self.has_changed and any(self.fits(word, "repriced") for word in phrase.modifiers)
        goods = self._goods(revised(phrase, modifiers=()) if is_new else phrase, span)
        if is_definite(phrase) and not phrase.number and (pair := self._pair(phrase.noun)):
            return pair
        is_those = phrase.determiner == "the" and not story.survey.is_one_of_several(phrase)
        if is_those and measure == "money" and (lot := self._uncounted(goods)):
            return lot.amount(measure)
        self._check_which(phrase, goods, measure)
        if phrase.number and not (is_definite(phrase) and mentions(goods.kind, goods.measure)):
            return self._of_so_many(phrase, goods, measure, span)
        if self._is_of_all(phrase, goods):
            return self._of_all(phrase, goods, measure, span)
        return self.of_one(goods, measure, span, NEW if is_new else None)

    def _check_which(self, phrase: Phrase, goods: Goods, measure: str) -> None:
        """Refuse "the pen" among several pens, and "an item" among purchases of several kinds."""
        is_rest = Mark.REST in phrase.marks or phrase.plural and {*REMAINING} & {*phrase.modifiers}
        if is_rest and self.references.is_asking:
            raise ambiguous("the text does not say which ones these are", phrase.span)
        is_single = phrase.determiner == "the" and phrase.noun and not phrase.plural
        told = self.references.mentions(goods.kind, COUNT) if is_single else ()
        if goods.measure == COUNT and any((t.measures[COUNT].value or 1) > 1 for t in told):
            raise ambiguous("this may be of one of them, or of them all", phrase.span)
        if self._is_some_purchase(phrase, goods) and not self._covering(goods, measure):
            raise ambiguous("this may be any of the things that were bought", phrase.span)

    def _is_bare(self, phrase: Phrase) -> bool:
        """Say whether a phrase is the uncounted "chairs" of "a table and chairs", and no pair."""
        is_counted = phrase.number or is_definite(phrase) or self.fits(phrase.noun, "paired")
        return phrase.plural and not is_counted

    def _is_of_all(self, phrase: Phrase, goods: Goods) -> bool:
        """Say whether a phrase is "the pens", "they" or "the rope"."""
        is_plural = phrase.plural or phrase.pronoun in ("they", "them")
        is_stuff = goods.measure != COUNT and not self.unit(phrase)
        is_many = is_plural or is_stuff or phrase.of and not phrase.noun
        return bool(is_many) and is_definite(phrase) and not is_each(phrase)

    def _uncounted(self, goods: Goods) -> Draft | None:
        """Return the one purchase of "buys forks and plates" that "the forks" cost so much in."""
        bought = [lot for lot in self.story.told if lot.does("buy") and lot.mode is Mode.ACTUAL]
        own = [
            lot for lot in bought if not self.apart(lot.what, goods.kind) and lot.noun == goods.noun
        ]
        if len(own) != 1 or any(m.value for m in own[0].measures.values() if m.name != "money"):
            return None
        for lot in (lot for lot in bought if lot.sentence == own[0].sentence):
            lot.marks, lot.whole = lot.marks | {Mark.IMPLIED}, False
        return own[0]

    def _is_some_purchase(self, phrase: Phrase, goods: Goods) -> bool:
        """Say whether "2 items" surely covers some of the things paid for, and only may others."""
        paid = [lot for lot in self.story.told if lot.does("buy") or lot.does("pay")]
        things = {lot.slots.get("for", lot.what) for lot in paid} - {MONEY, goods.kind}
        is_split = len({self.within(thing, goods.kind) for thing in things}) > 1
        return (
            is_split
            and self.fits(phrase.noun, "vague")
            and bool(phrase.number or not phrase.plural)
        )

    def _names_those_priced(self, phrase: Phrase) -> bool:
        """Say whether "both items" or "the three toys" are the things that have a price."""
        many = phrase.number.value if phrase.number else 2 * (Mark.BOTH in phrase.marks)
        is_theirs = phrase.plural and phrase.owner and phrase.owner.pronoun == "they"
        many = many or len(self.prices) * bool(is_theirs)
        is_plain = is_definite(phrase) and not phrase.modifiers
        kind, kinds = Thing(noun=phrase.noun), [key.kind for key in self.prices]
        if not (is_plain and phrase.noun and many == len(kinds) > 1) or kind in kinds:
            return False
        return self.fits(phrase.noun, "vague") or all(self.within(k, kind) for k in kinds)

    def of_those_priced(self, measure: str, span: Span) -> Amount | None:
        """Return what "they" cost together, in a story that only prices some single things."""
        story, prices = self.story, self.prices
        are_single = all(
            (key.top, key.per, key.version) == (measure, COUNT, None)
            and key.kind.noun not in story.counted
            and not key.kind.members
            for key in prices
        )
        # After "A bat costs $5. A hat costs $2 and a cap $3", they may be only the last two.
        sentences = {price.lot.sentence for price in prices.values()}
        owned = {word for key in prices for word in key.kind.modifiers}
        are_owners = all(f"{who.name}'s" in owned for who in self.entities.people)
        is_plain = len(sentences) in (1, len(prices)) and are_owners
        is_plain = is_plain and {t.id for t in story.told} <= {p.lot.id for p in prices.values()}
        is_grouped = any(isinstance(f, Relation) and f.name == "sum" for f in story.facts)
        if is_grouped or not (len(prices) > 1 and are_single and is_plain):
            return None
        parts = [price.number for price in prices.values()]
        return story.result("sum", span, story.usual_unit(measure, None), left=parts)

    def _goods(self, phrase: Phrase, span: Span) -> Goods:
        if is_each(phrase):
            goods = self.rates.per(phrase)[0]
        else:
            goods = self.kinds.goods(
                revised(phrase, roles=(), determiner=phrase.determiner or "the")
            )
        if goods.kind == MONEY or phrase.determiner == "some":
            raise unsupported("the cost of this", span)
        if phrase.noun and phrase.owner and phrase.owner.name and not (phrase.plural or phrase.of):
            self.story.cite(self.entities.resolve(phrase.owner))
            owners = f"{phrase.owner.name}'s"  # Al's bike has a price of its own
            goods = goods._replace(kind=with_modifiers(self.kinds.kind(phrase), [owners]))
        self.story.cite(goods.kind or Thing())
        return self._as_priced(goods)

    def _as_priced(self, goods: Goods) -> Goods:
        """Take a question's "packs" for "packs of gum", if the story has no other packs."""
        kind, named = goods.kind, {lot.what for lot in self.story.told} - {MONEY}
        if kind is None and self.references.is_asking and len(named) == 1:
            return goods._replace(kind=named.pop())  # "4 kg of figs cost $8. And 7 kg?"
        if not (self.references.is_asking and kind and self.fits(kind.noun, "packaging")):
            return goods
        told = {lot.what for lot in self.story.told if lot.noun == kind.noun}
        told |= {key.kind for key in self.prices if key.kind.noun == kind.noun}
        is_only = len(told) == 1 and not (kind.modifiers or goods.content)
        return goods._replace(kind=told.pop()) if is_only else goods

    def _pair(self, noun: str) -> Amount | None:
        """Return the price of "the shoes", if they are the one pair whose price was told."""
        for key, rate in self.prices.items():
            is_theirs = key.kind.noun == "pair" and noun in key.kind.modifiers
            if is_theirs and not self.references.mentions(key.kind, COUNT):
                return rate.number
        return None

    def of_one(
        self, goods: Goods, measure: str, span: Span, version: Thing | None = None
    ) -> Amount:
        """Return the price of one. That of a wider kind holds if it has none of its own."""
        key = PriceKey(goods.kind or Thing(), measure, goods.measure, NEW)
        if version is None and key in self.prices and self.references.is_asking:
            version = self.story.choose(
                [None, NEW], span, lambda v: "the new price" if v else "the old price"
            )
        wider = [found for found in self._covering(goods, measure) if found.version == version]
        if key._replace(version=version) not in self.prices and len(wider) == 1:
            return self.prices[wider[0]].number
        return self.rates.price(goods, measure, span, version=version).number

    def _covering(self, goods: Goods, measure: str) -> list[PriceKey]:
        """Return the prices that hold for some goods: their own, and those of wider kinds."""
        alike = [key for key in self.prices if (key.top, key.per) == (measure, goods.measure)]
        return [key for key in alike if self.within(goods.kind, key.kind)]

    def _of_so_many(self, phrase: Phrase, goods: Goods, measure: str, span: Span) -> Amount:
        """Return the cost of "3 pens", which are taken to cost the same as each other."""
        if goods.kind and measure == "money":
            goods = goods._replace(kind=self.rates.admissions.for_people(goods.kind, span))
        lot = Draft(span, "cost", mode=Mode.SUPPOSED, main=goods.measure, content=goods.content)
        lot.slots |= {"what": goods.kind} if goods.kind else {}
        lot.measures[goods.measure], lot.asked = goods.given(phrase), self.references.is_asking
        self.kinds.note(self.story.add(lot, self.story.moment(0)))

        def ensure_price() -> None:
            is_by_content = goods.content and any(
                r.top == measure and r.per != COUNT for r in self.rates.told
            )
            if not (is_by_content or self._covering(goods, measure)):
                self.rates.price(goods, measure, span)

        self.story.pending.append(ensure_price)
        return lot.amount(measure)

    def _of_all(self, phrase: Phrase, goods: Goods, measure: str, span: Span) -> Amount:
        """Return the cost of "the pens": what was paid, or else their number times their price."""
        story, all_of = self.story, self.references.all_of
        if phrase.number:
            stated = story.number(phrase.number, goods.unit)
            story.equate(stated, all_of(goods.kind, goods.measure, span), span)
        is_bought = any(t.does("buy") and self.within(t.what, goods.kind) for t in story.told)
        if is_bought and measure == "money":
            return self.paid({"for": goods.kind or Thing()}, span)
        if measure == "money" and not (phrase.number or self.references.is_asking):
            story.pending.append(partial(self._check_unbought, goods, span))
        self.rates.admissions.add(goods.kind or Thing(), span)
        many, each = all_of(goods.kind, goods.measure, span), self.of_one(goods, measure, span)
        return story.result("product", span, story.usual_unit(measure, None), left=many, right=each)

    def _check_unbought(self, goods: Goods, span: Span) -> None:
        """Refuse "the pens cost $8" before some are bought, since that may be the price of each."""
        if any(lot.does("buy") for lot in self.references.mentions(goods.kind, COUNT)):
            raise ambiguous("this may be of each of them, or of them all", span)

    def paid(self, slots: dict[str, Thing], span: Span) -> Amount:
        """Return the total of the payments that have some slots."""
        lot = Draft(span, "pay", slots={"what": MONEY, **slots}, main="money")
        return self.references.total_of(self.story.reframe(lot, "pay"))
