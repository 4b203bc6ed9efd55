"""Money: what purchases cost, what sales earn, and the change from a payment."""

from core.interpret.concepts import MONEY, Group
from core.interpret.products import applied
from core.interpret.records import EARNING, PAYING, Circumstance, Per, Record
from core.interpret.story import Story
from core.model.errors import ambiguous, missing, unsupported
from core.model.graph import OperationKind as Op
from core.model.graph import Quantity, Sign
from core.model.statements import revised


def is_money(record: Record) -> bool:
    return bool(record.kinds) and record.kinds[0].measure == "money"


def is_tender(story: Story, mention: Record) -> bool:
    """The bill handed over has no bearing on what was spent."""
    spent = all(query.sense.name == "spend" and query.verb != "pay" for query in story.asked)
    return (
        spent
        and is_money(mention)
        and mention.has("with")
        and any(mention in r.mentions and "pay" in r.frame for r in story.records)
    )


def add_offers(story: Story) -> None:
    """ "You can buy 2 bags for $6" and "a shop charges $6 for 2 bags" state a price, not a trade."""
    for record in story.where(
        lambda r: (
            r.is_stated and r.per is None and len(r.mentions) == 1 and r.mentions[0].has("for")
        )
    ):
        (other,) = record.mentions
        money, goods = (record, other) if is_money(record) else (other, record)
        offered = record.verb == "charge" or (
            money is other and ("state" in record.frame or record.has("can"))
        )
        if offered and is_money(money) and not is_money(goods):
            per = Per(goods.kinds, goods.unit, "per", size=goods.value)
            story.replace(
                record,
                Record(
                    record.index,
                    record.span,
                    story.lexicon.verbs.senses["cost"][0],
                    "cost",
                    (),
                    money.kinds,
                    money.unit,
                    money.value,
                    per=per,
                ),
            )


def add_unstated_sale(story: Story) -> None:
    """ "Had 9 roses at $7 each, and has 4 left; how much did she earn?" implies that 5 were sold."""
    prices = story.where(lambda r: "cost" in r.frame and is_money(r) and r.per is not None)
    if (
        len(prices) != 1
        or not prices[0].per
        or not all("earn" in query.frame for query in story.asked)
        or not story.asked
    ):
        return
    counts = story.about(prices[0].per.kinds)
    if (
        len(counts) == 2
        and all("state" in r.frame and r.subject == story.asked[0].subject for r in counts)
        and counts[1].has("left")
    ):
        story.builder.assume("unstated_change", story.asked[0].span)
        sale = revised(
            counts[0],
            sense=story.lexicon.verbs.senses["sell"][0],
            verb="sell",
            roles=(),
            marks=frozenset({"past"}),
            index=counts[1].index - 1,
        )
        story.declare(sale, "later", sign=Sign.POSITIVE)


def add_payments(story: Story) -> None:
    """Give each purchase and each sale the payment that goes with it, known or not."""
    for record in story.where(
        lambda r: r.amount is not None and r.per is None and not r.has("not", "can")
    ):
        priced = [m for m in record.mentions if is_money(m) and m.has("for", "at")]
        if "pay" in record.frame and is_money(record):
            _add_goods(story, record)
        elif not is_money(record) and (
            "trade" in record.frame or (priced and record.sense.name in ("get", "order"))
        ):
            _add_payment(story, record, priced)


def _add_goods(story: Story, payment: Record) -> None:
    """ "Paid $6 for 2 pens" also says that 2 pens were bought."""
    for goods in (
        m
        for m in payment.mentions
        if m.has("for", "on", "doing buy", "purpose buy") and not is_money(m)
    ):
        if goods.has("partitive"):
            raise unsupported("paying for some of what was bought", goods.span)
        buying = story.lexicon.verbs.senses["buy"][0]
        bought = revised(
            payment,
            sense=buying,
            verb="buy",
            kinds=goods.kinds,
            unit=goods.unit,
            amount=goods.amount,
            mentions=(),
            roles=(),
            source=payment,
        )
        story.add(bought)
        story.replace(
            payment,
            payment := revised(
                payment, mentions=tuple(m for m in payment.mentions if m is not goods)
            ),
        )
        if unit_price := _unit_price(story, bought):
            story.builder.equate(
                _cost(story, bought, unit_price, payment.value.label), payment.value, payment.span
            )


def _add_payment(story: Story, trade: Record, priced: list[Record]) -> None:
    selling = "sell" in trade.frame
    roles = (
        *(r for r in trade.roles if r.name not in ("to", "from")),
        Circumstance("goods", trade.kinds, "from" if selling else "on"),
    )
    if selling:
        roles += (
            Circumstance(
                "doing",
                tuple(revised(MONEY, measure="", noun="sell", of=kind) for kind in trade.kinds),
                "as they",
            ),
        )
    payment = revised(
        trade,
        sense=EARNING if selling else PAYING,
        verb="earn" if selling else "spend",
        kinds=(MONEY,),
        unit="",
        roles=roles,
        mentions=(),
        owner=(),
        share=None,
        whole=None,
        source=trade,
        marks=trade.marks - {"partitive", "definite", "rest", "elided", "total", "pronoun"},
    )
    label = story.wording.label(revised(payment, roles=roles[: -1 if selling else None]))
    price = _unit_price(story, trade)
    if len(priced) > 1:
        raise unsupported("two prices for one thing", trade.span)
    if priced:
        amount = priced[0].value
        if priced[0].has("at") and trade.value.value != 1:
            raise ambiguous("this may be the price of each, or of all", priced[0].span)
        story.replace(
            trade, revised(trade, mentions=tuple(m for m in trade.mentions if m is not priced[0]))
        )
        if price:
            story.builder.equate(_cost(story, trade, price, label), amount, trade.span)
    elif price:
        amount = _cost(story, trade, price, label)
    elif lot := _lot_price(story, trade):
        amount = lot.value
    else:
        amount = story.builder.unknown(
            f"the price of the {story.wording.label(trade)}", story.unit_of(payment), trade.span
        )
    added = story.add(revised(payment, amount=amount, unit=amount.unit))
    for party in trade.role("to" if selling else "from"):
        converse = revised(
            added,
            sense=PAYING if selling else EARNING,
            verb="spend" if selling else "earn",
            subject=(party,),
            roles=roles[-1 - selling :][:1],
        )
        if story.recorder.entities.is_animate(party) or story.where(
            lambda r, party=party: is_money(r) and party in r.subject
        ):  # type: ignore[misc]
            story.add(converse)


def _unit_price(story: Story, trade: Record) -> Record | None:
    prices = story.where(
        lambda r: (
            "cost" in r.frame
            and is_money(r)
            and r.per is not None
            and story.kinds.meet(r.per.kinds, trade.kinds)
        )
    )
    prices = [
        p
        for p in prices
        if p.per
        and (story.kinds.within(trade.kinds, p.per.kinds) or _is_only_kind(story, trade, p))
    ]
    side = "to buy" if "sell" in trade.frame else "to sell"
    for price in prices:
        elsewhere = any(
            price.role(name) and trade.role(name) and price.role(name) != trade.role(name)
            for name in ("time", "place")
        )
        both_ways = price.has(side) and any(
            r.subject == trade.subject
            and abs(r.index - price.index) <= 1
            and r is not trade
            and "trade" in r.frame
            for r in story.records
        )
        if elsewhere or both_ways:
            raise missing(f"the price of the {story.wording.label(trade)}", trade.span)
    beside = [
        price
        for price in prices
        if abs(price.index - trade.index) == 1
        and price.span.start >= trade.span.start
        and price.span.end <= trade.span.end
    ]
    if len(prices) > 1 and len(beside) != 1:
        raise ambiguous("more than one price applies to this", trade.span)
    return (beside or prices or [None])[0]


def _is_only_kind(story: Story, trade: Record, price: Record) -> bool:
    """ "Each ticket" and "3 concert tickets" aside, "3 tickets" may be the story's "concert ticket"."""
    assert price.per
    rivals = story.where(lambda r: "cost" in r.frame and r is not price)
    return (
        not rivals
        and story.kinds.within(price.per.kinds, trade.kinds)
        and price.per.kinds[0].noun == trade.kinds[0].noun
        and price.index < trade.index
    )


def _lot_price(story: Story, trade: Record) -> Record | None:
    """ "The pens cost $6" prices the one purchase of pens."""
    prices = story.where(
        lambda r: (
            "cost" in r.frame
            and is_money(r)
            and r.per is None
            and r.amount is not None
            and story.kinds.meet(_unowned(r), trade.kinds)
        )
    )
    rivals = story.where(
        lambda r: (
            "trade" in r.frame
            and r.amount is not None
            and bool(prices)
            and story.kinds.meet(r.kinds, _unowned(prices[0]))
        )
    )
    single = (
        trade.value.value == 1
        or any(kind.plural for price in prices for kind in price.subject)
        or not trade.is_stated
    )
    return (
        prices[0]
        if len(prices) == 1
        and len(rivals) == 1
        and single
        and story.kinds.within(trade.kinds, _unowned(prices[0]))
        else None
    )


def _unowned(price: Record) -> Group:
    return tuple(revised(kind, owner=None) for kind in price.subject)


def _cost(story: Story, trade: Record, price: Record, label: str) -> Quantity:
    return applied(
        story,
        price,
        trade.value,
        label,
        trade.span,
        "bought_at_price" if story.builder.allows("bought_at_price") else "uniform_rate",
    )


def price_of(story: Story, query: Record) -> Quantity:
    """Return what one thing, or one lot, costs. With nothing said of it, that is a new unknown."""
    kinds, goods = story.kinds, _unowned(query)
    if len(goods) > 1:
        parts = [price_of(story, revised(query, subject=(one,))) for one in goods]
        return story.builder.total(parts, story.wording.label(query), query.span)
    stated = story.where(
        lambda r: (
            "cost" in r.frame
            and is_money(r)
            and r.amount is not None
            and kinds.meet(r.per.kinds if r.per else _unowned(r), goods)
        )
    )
    paid = story.where(
        lambda r: (
            r.amount is not None
            and "pay" in r.frame
            and is_money(r)
            and kinds.meet(r.role("goods"), goods)
        )
    )
    single = [r for r in stated if r.per is None or (r.per.size is None and not goods[0].plural)]
    if len(single) == 1 == len(stated) and kinds.within(
        goods, single[0].per.kinds if single[0].per else _unowned(single[0])
    ):
        if single[0].per is None:
            return single[0].value
        one = story.builder.one(
            story.wording.kinds(goods, plural=False), single[0].per.unit, query.span
        )
        return applied(story, single[0], one, story.wording.label(query), query.span)
    if paid and all(kinds.within(payment.role("goods"), goods) for payment in paid):
        bought = story.where(
            lambda r: "buy" in r.frame and r.amount is not None and kinds.meet(r.kinds, goods)
        )
        if goods[0].plural or (
            len(paid) == 1 and all(r.value.value == 1 or not r.is_stated for r in bought)
        ):
            return story.total(paid, query)
    if stated or paid or not goods or query.has("question"):
        raise missing(f"the price of {story.wording.entities(goods)}", query.span)
    return story.declare(revised(query, subject=goods)).value


def _is_one_thing(story: Story, kinds: Group) -> bool:
    """Say whether the story speaks of buying just one of these: "wants to buy a watch"."""
    wanted = [
        c
        for r in story.records
        for c in (
            *(r.kinds if "buy" in r.frame else ()),
            *(p.of for p in r.role("purpose") if p.noun == "buy"),
        )
        if c and story.kinds.meet((c,), kinds)
    ]
    return len(wanted) == 1 and not wanted[0].plural


def change_due(story: Story, query: Record) -> Quantity:
    """Return what was handed over, less what the goods cost."""
    tendered = [m for m in story.mentions if is_money(m) and m.has("with")]
    handed = story.where(
        lambda r: (
            r.is_stated
            and is_money(r)
            and "give" in r.frame
            and any(c.noun in ("cashier", "clerk", "shopkeeper") for c in r.role("to"))
        )
    )
    held = story.where(lambda r: r.is_stated and is_money(r) and "state" in r.frame)
    costs = story.where(
        lambda r: (
            r.amount is not None and is_money(r) and "pay" in r.frame and bool(r.role("goods"))
        )
    )
    costs = costs or story.where(
        lambda r: r.is_stated and is_money(r) and "cost" in r.frame and r.per is None
    )
    costs = costs or story.where(
        lambda r: (
            r.is_stated
            and "cost" in r.frame
            and r.per is not None
            and _is_one_thing(story, r.per.kinds)
        )
    )
    paid = story.where(
        lambda r: r.is_stated and is_money(r) and "pay" in r.frame and not r.role("goods")
    )
    sources = list({r.value.id: r for r in tendered or handed or paid or held}.values())
    others = [
        r
        for r in story.about((MONEY,))
        if r.is_stated and r not in (*sources, *costs, *held) and "cost" not in r.frame
    ]
    if len(sources) != 1 or not costs or others or len({r.subject for r in costs}) > 1:
        raise missing("what was handed over, or what it paid for", query.span)
    spent = story.total(costs, revised(query, sense=PAYING, verb="spend"))
    spent = revised(spent, unit=spent.unit.partition(" per ")[0])
    return story.builder.result(
        Op.SUBTRACT, [sources[0].value, spent], spent, "the change", query.span
    )
