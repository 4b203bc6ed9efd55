"""What things cost: the prices that a story states, and which of them applies."""

from core.engine.interpret.concepts import Group
from core.engine.interpret.pools import is_vacuous
from core.engine.interpret.products import applied
from core.engine.interpret.records import Per, Record
from core.engine.interpret.story import Story
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised
from core.model.errors import Span, ambiguous, missing


def is_money(record: Record) -> bool:
    return bool(record.kinds) and record.kinds[0].measure == "money"


def add_offers(story: Story) -> None:
    """Read "you can buy 2 bags for $6" and "charges $6 for 2 bags" as a price, not a trade."""
    for record in story.where(lambda r: r.is_stated and r.per is None and len(r.mentions) == 1):
        (other,) = record.mentions
        money, goods = (record, other) if is_money(record) else (other, record)
        offered = record.verb == "charge" or (
            money is other and ("state" in record.frame or record.has("can"))
        )
        if offered and other.has("for") and is_money(money) and not is_money(goods):
            per = Per(goods.kinds, goods.unit, "per", size=goods.value)
            cost = story.lexicon.verbs.senses["cost"][0]
            price = Record(
                record.index,
                record.span,
                cost,
                "cost",
                (),
                money.kinds,
                money.unit,
                money.value,
                per=per,
            )
            story.replace(record, price)


def is_payment(record: Record) -> bool:
    return "pay" in record.frame and is_money(record)


def is_price(record: Record) -> bool:
    return "cost" in record.frame and is_money(record)


def is_trade(record: Record) -> bool:
    return "trade" in record.frame


def unit_price(story: Story, trade: Record) -> Record | None:
    """Return the one price per thing that holds for a purchase or a sale."""
    prices = [price for price in story.having(is_price) if _covers(story, price, trade)]
    if any(_is_elsewhere(p, trade) or _is_for_other_side(story, p, trade) for p in prices):
        raise missing(f"the price of the {story.wording.label(trade)}", trade.span)
    if len(prices) == 1 and _is_of_later_trade(story, prices[0], trade):
        raise missing(f"the price of the {story.wording.label(trade)}", trade.span)
    if len(prices) < 2:
        return prices[0] if prices else None
    beside = [
        p
        for p in prices
        if abs(p.index - trade.index) == 1
        and trade.span.start <= p.span.start
        and p.span.end <= trade.span.end
    ]
    if len(beside) != 1:
        raise ambiguous("more than one price applies to this", trade.span)
    return beside[0]


def _covers(story: Story, price: Record, trade: Record) -> bool:
    if price.per is None or not story.kinds.meet(price.per.kinds, trade.kinds):
        return False
    return story.kinds.within(trade.kinds, price.per.kinds) or _is_only_kind(story, trade, price)


def _is_elsewhere(price: Record, trade: Record) -> bool:
    return bool(price.role("place") and trade.has("elsewhere")) or any(
        price.role(name) and trade.role(name) and price.role(name) != trade.role(name)
        for name in ("time", "place")
    )


def _is_of_later_trade(story: Story, price: Record, trade: Record) -> bool:
    """In "sold 14, and then sold the rest for $3 each", the 14 have no price."""
    return any(
        other.index > trade.index
        and not (other.has("listed") and trade.has("listed") and not other.has("rest"))
        and not is_vacuous(other)
        for other in story.having(_is_trade_around, price.span)
    )


def _is_trade_around(record: Record, span: Span) -> bool:
    return is_trade(record) and record.amount is not None and record.span.holds(span)


def _is_for_other_side(story: Story, price: Record, trade: Record) -> bool:
    """What she bought them at is not what she sells them at."""
    return price.has("to buy" if "sell" in trade.frame else "to sell") and any(
        r is not trade
        and "trade" in r.frame
        and r.subject == trade.subject
        and abs(r.index - price.index) <= 1
        for r in story.records
    )


def _is_only_kind(story: Story, trade: Record, price: Record) -> bool:
    """With no other price, "3 tickets" are the "concert ticket" that was priced before."""
    assert price.per
    rivals = story.where(
        lambda r: "cost" in r.frame and r is not price and story.kinds.meet(_priced(r), trade.kinds)
    )
    return (
        not rivals
        and story.kinds.within(price.per.kinds, trade.kinds)
        and price.per.kinds[0].noun == trade.kinds[0].noun
        and price.index < trade.index
    )


def lot_price(story: Story, trade: Record) -> Record | None:
    """Return the "the pens cost $6" that prices the one purchase of pens."""
    kinds = story.kinds
    prices = [
        r
        for r in story.having(is_price)
        if r.per is None and r.amount is not None and kinds.meet(_unowned(r), trade.kinds)
    ]
    if len(prices) != 1:
        return None
    goods = _unowned(prices[0])
    trades = story.where(
        lambda r: "trade" in r.frame and r.amount is not None and kinds.meet(r.kinds, goods)
    )
    whole_lot = trade.value.value == 1 or any(kind.plural for kind in goods) or not trade.is_stated
    return (
        prices[0] if len(trades) == 1 and whole_lot and kinds.within(trade.kinds, goods) else None
    )


def _unowned(price: Record) -> Group:
    return tuple(revised(kind, owner=None) for kind in price.subject)


def _priced(price: Record) -> Group:
    return price.per.kinds if price.per else _unowned(price)


def cost_at(story: Story, trade: Record, price: Record, label: str) -> Quantity:
    convention = "bought_at_price" if story.builder.allows("bought_at_price") else "uniform_rate"
    return applied(story, price, trade.value, label, trade.span, convention)


def price_of(story: Story, query: Record) -> Quantity:
    """Return what one thing, or one lot, costs. With nothing said of it, that is a new unknown."""
    kinds, goods = story.kinds, _unowned(query)
    if len(goods) > 1:
        parts = [price_of(story, revised(query, subject=(one,))) for one in goods]
        return story.builder.total(parts, story.wording.label(query), query.span)
    stated = story.where(
        lambda r: is_price(r) and r.amount is not None and kinds.meet(_priced(r), goods)
    )
    if len(stated) == 1 and kinds.within(goods, _priced(price := stated[0])):
        if price.per is None:
            return price.value
        if price.per.size is None and not goods[0].plural:
            one = story.builder.one(
                story.wording.kinds(goods, plural=False), price.per.unit, query.span
            )
            return applied(story, price, one, story.wording.label(query), query.span)
    paid = story.where(
        lambda r: is_payment(r) and r.amount is not None and kinds.meet(r.role("goods"), goods)
    )
    if paid and all(kinds.within(payment.role("goods"), goods) for payment in paid):
        bought = story.where(
            lambda r: "buy" in r.frame and r.amount is not None and kinds.meet(r.kinds, goods)
        )
        just_one = len(paid) == 1 and all(r.value.value == 1 or not r.is_stated for r in bought)
        if goods[0].plural or just_one:
            return story.total(paid, query)
    if stated or paid or not goods or query.has("question"):
        raise missing(f"the price of {story.wording.entities(goods)}", query.span)
    return story.declare(revised(query, subject=goods)).value
