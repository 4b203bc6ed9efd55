"""Ties payments to the goods that they are for, and the money in a purse to its owner."""

from collections import defaultdict
from itertools import product

from core.common.errors import ambiguous
from core.engine.model.forms import (
    COUNT,
    MONEY,
    Amount,
    Measure,
    Mode,
    Sort,
    Thing,
)
from core.engine.reading.draft import Draft, noun_in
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
        if lot.is_numbered and "for" in lot.slots and len(told["pay"]) == 1 and not told["buy"]:
            lot.whole = lot.whole and lot.marked(Mark.RATE)  # "a total of $24" is the one payment
        if lot.main != "money" or lot.whole or lot.marked(Mark.RATE):
            continue
        is_bare = "to" not in lot.slots and not lot.marked(*BESIDES)
        if goods := lot.slots.get("for"):
            _pay_for(story, lot, goods, bought[lot.who])
        elif purchases := _summed(story, told["pay"], told["buy"], "to"):
            if len({purchase.sentence for purchase in purchases}) > 1:
                raise ambiguous("this may pay for one of the purchases, or for all", lot.span)
            lot.at = max(lot.at, (purchases[-1].at[0], 2, lot.id))
        elif is_bare and bought[lot.who] and story.allows("only_trade"):
            raise ambiguous("this may pay for a purchase, or for something else", lot.span)
    _summed(story, told["earn"], told["sell"], "for", "doing", "from")
    for lot, sale in product(told["earn"], told["sell"]):  # "made $9 by selling 3 pies"
        if sale.marked(Mark.MEANS) and sale.id == lot.id + 1 and lot.slots.get("for") == sale.what:
            lot.whole, lot.further = True, False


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
    is_elsewhere = any(
        lot.is_count and lot.is_numbered and not lot.marked(*LATEST)
        for lot in sums
        if lot not in purses
    )
    if (
        len({noun_in(lot, "where") for lot in purses}) != 1
        or is_elsewhere
        or not story.allows("one_place")
    ):
        return
    is_filled = any(
        noun_in(lot, end) == noun_in(purses[0], "where") for lot in sums for end in ("to", "from")
    )
    is_gained = any(lot.does("gains", "gives") for lot in sums)
    is_anothers = any(t.who and t.slots["where"].owner not in (None, t.who) for t in purses)
    if (
        is_anothers
        or is_filled
        or is_gained
        or not all(lot.who or lot.slots["where"].owner for lot in purses)
    ):
        return
    story.assume("one_place", purses[0].span)
    for lot in purses:
        story.cite(purse := lot.slots.pop("where"), by=lot)
        lot.slots["who"] = lot.who or purse.owner or purse
    for lot in sums:
        if lot.is_count and lot.slots.keys() == {"what"}:
            lot.slots["who"] = purses[0].slots["who"]
