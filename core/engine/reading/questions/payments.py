"""Change, and the events that leave a sum of money in doubt."""

from typing import NamedTuple

from core.common.errors import Span, ambiguous, unsupported
from core.engine.model.forms import COUNT, MONEY, Amount, Measure, Mode, Thing
from core.engine.model.statements import Fact
from core.engine.reading.amounts.descriptions import Amounts
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import has_mark, phrase_in


class Tender(NamedTuple):
    """Money that is handed over, of which some may come back as change."""

    payer: Thing | None
    sentence: int
    worth: Amount


class Payments(Component):
    """Answers "how much change?", and checks that goods are paid for at their price."""

    def __init__(self, amounts: Amounts) -> None:
        super().__init__(amounts.lots)
        self.costs, self.prices = amounts.costs, amounts.rates.prices
        self.references, self.admissions = amounts.references, amounts.rates.admissions
        self.tenders: list[Tender] = []

    def check(self) -> None:
        """Refuse a sum of money if goods may not be paid for by their buyer, at their price."""
        bought = [lot for lot in self.story.told if lot.does("buy")]
        self._check_prices(bought)
        self._check_sales()
        self._check_payers(bought)

    def _check_prices(self, bought: list[Draft]) -> None:
        """Refuse a total that leaves out people's tickets, or is of hired or reduced goods."""
        is_total = any(lot.asked and lot.whole and lot.does("pay") for lot in self.story.drafts)
        for key, price in self.prices.items() if is_total else ():
            is_bought = any(lot.noun == key.kind.noun for lot in bought)
            if self.admissions.are_implied(key.kind) and not is_bought:
                raise ambiguous("each of the people may pay this too", price.lot.span)
        for lot in bought if self.prices else ():
            places = [lot.slots[slot] for slot in ("where", "when") if slot in lot.slots]
            is_reduced = any(place.noun == "sale" and not place.modifiers for place in places)
            if is_reduced or self.fits(lot.word, "renting") and "money" not in lot.measures:
                raise ambiguous("the price of this may not be the one that was told", lot.span)

    def _check_sales(self) -> None:
        """Refuse a payment from a sale's buyer to its seller, if the sale has a price too."""
        priced = [t for t in self.story.told if t.does("sell") and t.is_numbered_in("money")]
        sales = {(lot.slots.get("to"), lot.who) for lot in priced}
        for lot in self.story.told if sales else ():
            if lot.does("pay") and (lot.who, lot.slots.get("to")) in sales:
                raise ambiguous("this may be the payment for the sale, or another", lot.span)

    def _check_payers(self, bought: list[Draft]) -> None:
        """Refuse goods that are returned, or that someone else may pay for."""
        buyers, kinds = {lot.who for lot in bought}, {lot.what for lot in bought}
        for lot in self.story.told if bought else ():
            is_returned = self.fits(lot.verb, "returning") and lot.what != MONEY
            if is_returned and not all(self.apart(lot.what, kind) for kind in kinds):
                raise unsupported("what is paid back for goods that are returned", lot.span)
            is_handed = lot.does("gives") and lot.what == MONEY and lot.id > bought[0].id
            is_paid = lot.word == "pay" or is_handed and lot.slots.get("to") not in buyers
            is_others = is_paid and lot.who and lot.who not in buyers
            if is_others and not all(self.apart(lot.slots.get("for"), kind) for kind in kinds):
                raise ambiguous("this may pay for what someone else buys", lot.span)

    def change(self, fact: Fact) -> Amount:
        """Return what was handed over, less what was paid."""
        story, span = self.story, fact.span
        who = self.entities.subject(fact.subject) if fact.subject else None
        is_bought = any(lot.does("buy") and lot.mode is Mode.ACTUAL for lot in story.told)
        is_lone = not is_bought and [key.per for key in self.prices] == [COUNT]
        source = phrase_in(fact, "from")
        note = source.size if source and self.fits(source.noun, "banknote") else source
        if note and note.number and self.measure(note) == "money":  # "change from a $10 bill"
            worth = story.number(note.number, self.unit(note))
            self.tenders.append(Tender(who, story.sentence, worth))
        tenders = self._tendered(who, is_lone)
        is_got = self.fits(fact.verb, "receiving") or fact.verb in ("have", "get back")
        if len(tenders) != 1 or not is_got:
            raise unsupported("change, unless the text says what was handed over", span)
        self.cite(fact.verb, who)
        if price := None if is_bought else self._only_price(who, is_lone):
            story.assume("only_trade", span)
        cost = price or self._spent(who, tenders[0], span)
        unit = story.usual_unit("money", None)
        return story.result("excess", span, unit, left=tenders[0].worth, right=cost)

    def read_change(self, fact: Fact) -> bool:
        """Read "gets $3 in change" as what was handed over, less what was paid."""
        sum_, change = fact.thing, phrase_in(fact, "in")
        is_change = change and change.noun == "change" and len(fact.roles) == 1 and self.tenders
        is_real = not has_mark(fact, Mark.NOT, Mark.PLAN, Mark.MUST, Mark.CAN)
        if not (is_change and is_real and sum_ and sum_.number and self.measure(sum_) == "money"):
            return False
        self.cite("change")
        told = self.story.number(sum_.number, self.unit(sum_))
        self.story.equate(told, self.change(fact), fact.span)
        return True

    def profit(self, fact: Fact) -> Amount:
        """Return what someone earns less what they pay, if none of what they buy stays unsold."""
        story, span = self.story, fact.span
        who = self.entities.subject(fact.subject) if fact.subject else None
        own = [lot for lot in story.told if lot.who == who and lot.is_change]
        sales, outlays = ([t for t in own if t.does(*ways)] for ways in (["sell"], ["buy", "pay"]))
        if not (who and sales) or fact.roles or len(own) > len(sales) + len(outlays):
            raise unsupported("a profit, unless it is that of all the story's trade", span)
        for outlay in outlays:
            resold = [t.antecedent is outlay for t in sales if not self.apart(t.what, outlay.what)]
            if not all(resold or [len(outlays) == 1]):
                raise unsupported("how much of this counts against the profit", outlay.span)
            is_several = (outlay.measures.get(COUNT, Measure(COUNT, "")).value or 0) > 1
            if resold and is_several and any(t.is_numbered_in("money") for t in sales):
                raise unsupported("whether this is for each of them, or for all", sales[0].span)
        self.cite(fact.verb, "profit")
        earned = Draft(span, "earn", slots={"what": MONEY, "who": who}, main="money")
        income = self.references.total_of(story.reframe(earned, "earn"))
        paid = self.costs.paid({"who": who}, span)
        return story.result("excess", span, story.unit_of(paid), left=income, right=paid)

    def _tendered(self, who: Thing | None, is_lone: bool) -> list[Tender]:
        """Return what someone may have paid with: a note, a bare payment, or all that there is."""
        if notes := [tender for tender in self.tenders if tender.payer in (who, None)]:
            return notes
        sums = [lot for lot in self.story.told if lot.who == who and _is_handed(lot)]
        if len(sums) == 1:
            sums[0].mode = Mode.SUPPOSED
        elif is_lone and not self.tenders:
            sums = self.costs.references.mentions(MONEY, "money")
        elif not (sums or self.tenders) and (held := self._all_held(who)):
            return [Tender(who, self.story.sentence, held.amount())]
        return [Tender(who, lot.sentence, lot.amount()) for lot in sums]

    def _all_held(self, who: Thing | None) -> Draft | None:
        """Return the money that someone starts with, if all that follows is their buying."""
        lots = [lot for lot in self.story.told if lot.frame and not lot.does("idle")]
        first = next((lot for lot in lots if lot.is_count and lot.what == MONEY), None)
        others = [lot for lot in lots if lot is not first]
        if not (first and others and (first is lots[0] or first.marked(Mark.IF))):
            return None
        if first.marked(*LATEST):
            return None
        if not all(lot.who == who == first.who and lot.does("buy", "pay") for lot in others):
            return None
        self.story.assume("pays_with_all", first.span)
        return first

    def _only_price(self, who: Thing | None, is_lone: bool) -> Amount | None:
        """Return the price of the one thing that a story without a purchase is about."""
        told = self.story.told
        if not is_lone:
            wanted = [lot for lot in told if lot.does("buy") and lot.is_numbered_in("money")]
            is_only = not self.prices and [lot.who for lot in wanted] == [who]
            return wanted[0].amount("money") if is_only else None
        ((key, price),) = self.prices.items()
        is_plain = all(t.what == MONEY or t.does("buy") or t.id <= price.lot.id for t in told)
        return price.number if is_plain and key.kind.noun not in self.story.counted else None

    def _spent(self, who: Thing | None, tender: Tender, span: Span) -> Amount:
        """Return what someone spends, if the money was handed over for all of it."""
        if who is None:
            raise unsupported("change, unless the text says who gets it", span)
        own = [lot for lot in self.story.told if lot.who == who and not _is_handed(lot)]
        times = {lot.sentence for lot in own if lot.does("buy", "pay")}
        is_spread = len({lot.slots.get("when") for lot in own if lot.does("buy", "pay")}) > 1
        if is_spread or any(time > tender.sentence for time in times) or times > {tender.sentence}:
            raise ambiguous("the money may be handed over for only some of the goods", span)
        return self.costs.paid({"who": who}, span)


def _is_handed(lot: Draft) -> bool:
    """Say whether a lot is a sum of money that is handed over, for nothing in particular."""
    is_sum = lot.what == MONEY and lot.is_numbered and "for" not in lot.slots
    return is_sum and lot.does("pay", "give")
