"""Ties payments to the goods that they are for, and the money in a purse to its owner."""

from collections import defaultdict
from itertools import product

from core.common.errors import ambiguous
from core.engine.model.forms import COUNT, MONEY, Amount, Measure, Mode, Sort, Thing
from core.engine.reading.draft import Doubts, Draft, noun_in
from core.engine.reading.marks import BESIDES, LATEST, Mark
from core.engine.reading.reference.naming import members_of
from core.engine.reading.story import Story


def as_trades(story: Story) -> None:
    """Read paying for goods as buying them, and a bare sum beside some trades as their total."""
    told: dict[str, list[Draft]] = defaultdict(list)
    for lot in story.told:
        if lot.mode is Mode.ACTUAL:
            told[lot.frame].append(lot)
    bought = defaultdict[Thing | None, set[Thing | None]](set)
    for lot in told["buy"]:
        bought[lot.who].add(lot.what)
    for lot in told["pay"]:
        _settle_payment(story, lot, told, bought[lot.who])
    _summed(story, told["earn"], told["sell"], "for", "doing", "from")
    for lot, sale in product(told["earn"], told["sell"]):  # "made $9 by selling 3 pies"
        if sale.marked(Mark.MEANS) and sale.id == lot.id + 1 and lot.slots.get("for") == sale.what:
            lot.whole, lot.further = True, False


def _settle_payment(
    story: Story, lot: Draft, told: dict[str, list[Draft]], bought: set[Thing | None]
) -> None:
    """Make a payment a purchase, or the total of its payer's purchases, if it is either."""
    if lot.is_numbered and "for" in lot.slots and len(told["pay"]) == 1 and not told["buy"]:
        lot.whole = lot.whole and lot.marked(Mark.RATE)  # "a total of $24" is the one payment
    if lot.main != "money" or lot.whole or lot.marked(Mark.RATE):
        return
    is_bare = "to" not in lot.slots and not lot.marked(*BESIDES)
    if goods := lot.slots.get("for"):
        _pay_for(story, lot, goods, bought)
    elif purchases := _summed(story, told["pay"], told["buy"], "to"):
        if len({purchase.sentence for purchase in purchases}) > 1:
            raise ambiguous("this may pay for one of the purchases, or for all", lot.span)
        lot.at = max(lot.at, (purchases[-1].at[0], 2, lot.id))
    elif is_bare and bought and story.allows("only_trade"):
        raise ambiguous("this may pay for a purchase, or for something else", lot.span)


def _summed(story: Story, sums: list[Draft], trades: list[Draft], *slots: str) -> list[Draft]:
    """Make the story's one sum of money the total of its doer's trades, and return those."""
    if len(sums) != 1 or not story.allows("only_trade"):
        return []
    (lot,) = sums
    is_bare = lot.slots.keys().isdisjoint(slots) and not lot.marked(Mark.RATE, *BESIDES)
    if own := [trade for trade in trades if is_bare and trade.who == lot.who]:
        story.assume("only_trade", lot.span)
        lot.whole, lot.further = True, False
    return own


def _pay_for(story: Story, lot: Draft, goods: Thing, bought: set[Thing | None]) -> None:
    """Make a payment for goods the total of their purchases, or else the purchase itself."""
    nouns, parts = story.lexicon.nouns, members_of(goods)
    is_bought = all(any(story.overlaps.within(kind, part) for kind in bought) for part in parts)
    is_sold = all(
        nouns.is_goods(part.noun) or nouns.is_animate(part.noun) and not nouns.is_person(part.noun)
        for part in parts
    )
    if is_bought and not lot.is_more:
        lot.whole, lot.further = True, False
    elif is_sold and goods.sort is Sort.KIND and lot.what == MONEY:
        story.reframe(lot, "buy").slots["what"] = lot.slots.pop("for")
        if "to" in lot.slots:
            lot.slots["from"] = lot.slots.pop("to")
        size = None if goods.members else lot.measures.pop(goods.noun, None)
        lot.measures[COUNT] = size._replace(name=COUNT) if size else Measure(COUNT, "")
        story.rename_measure(Amount(lot.id, goods.noun), COUNT)


def as_carried(story: Story) -> None:
    """Take the money in someone's wallet for their money, if the story puts it nowhere else."""
    sums = [lot for lot in story.drafts if lot.what == MONEY]
    purses = [
        lot for lot in sums if lot.is_count and story.lexicon.fits(noun_in(lot, "where"), "purse")
    ]
    if not (purses and story.allows("one_place") and _is_all_in_one(sums, purses)):
        return
    story.assume("one_place", purses[0].span)
    for lot in purses:
        story.cite(purse := lot.slots.pop("where"), by=lot)
        lot.slots["who"] = lot.who or purse.owner or purse
    for lot in sums:
        if lot.is_count and lot.slots.keys() == {"what"}:
            lot.slots["who"] = purses[0].slots["who"]


def _is_all_in_one(sums: list[Draft], purses: list[Draft]) -> bool:
    """Say whether all of someone's money is in their one purse, and nothing is added to it."""
    nouns = {noun_in(lot, "where") for lot in purses}
    counts = [lot for lot in sums if lot.is_count and lot.is_numbered and lot not in purses]
    is_filled = any(noun_in(lot, end) in nouns for lot in sums for end in ("to", "from"))
    if len(nouns) > 1 or is_filled or not all(lot.marked(*LATEST) for lot in counts):
        return False
    owners = [{lot.who, lot.slots["where"].owner} - {None} for lot in purses]
    return all(len(found) == 1 for found in owners) and not any(
        t.does("gains", "gives") for t in sums
    )


def unpriced_outings(story: Story, lots: list[Draft]) -> Doubts:
    """Yield a ride or a visit that is paid for, if money is counted and no payment follows."""
    has_money, outings = False, list[Draft]()
    for lot in story.told if any(t.asked and t.is_count and t.what == MONEY for t in lots) else ():
        nouns = [value.noun for slot, value in lot.slots.items() if slot in ("what", "to", "for")]
        if lot.does("pay", "buy") or lot.is_count and lot.what == MONEY:
            outings = []
        elif (
            has_money
            and not lot.has_amount
            and any(story.lexicon.fits(n, "paid_for") for n in nouns)
        ):
            outings.append(lot)
        has_money = has_money or lot.what == MONEY
    for lot in outings:
        yield lot, "the text does not say what this costs"


def refunds(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the goods that are given back after a payment, if money is asked about."""
    has_paid = False
    for lot in story.told if any(t.asked and t.what == MONEY for t in lots) else ():
        is_returned = lot.is_change and story.lexicon.fits(lot.verb or lot.word, "returning")
        if has_paid and is_returned and "money" not in lot.measures:
            yield lot, "the text does not say whether any money is paid back"
        has_paid = has_paid or lot.does("pay", "buy")


def coins_or_shares(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "gave a quarter to Bo", which may be a share where no other coins are told of."""
    fits = story.lexicon.fits
    coins = [lot for lot in story.told if fits(lot.noun, "coin")]
    is_alone = all(not lot.does("gains", "state") for lot in coins)
    for lot in coins if is_alone and all(fits(t.noun, "also_a_share") for t in coins) else ():
        if lot is not story.told[0] and (lot.measures[lot.main].value or 0) < 4:
            yield lot, "this may be a coin, or a share"


def unsure_trades(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what is "obtained" and perhaps paid for, or is traded where no price was told."""
    asks_money = any(lot.what == MONEY for lot in story.asked)
    for lot in lots:
        is_got = lot.does("get") and story.lexicon.fits(lot.word, "perhaps_buying")
        if asks_money and is_got and lot.what != MONEY:
            yield lot, "the text does not say whether these are paid for"
        for place in filter(None, map(lot.slots.get, ("where", "from"))):
            is_priced = any(story.overlaps.within(place, shop) for shop in story.shops)
            if (
                story.shops
                and lot.does("trade")
                and place.sort is not Sort.PERSON
                and not is_priced
            ):
                yield lot, "the price was told of another place"
