"""Money that changes hands: for purchases, from sales, and as change."""

from core.engine.interpret.concepts import MONEY, Concept, Group
from core.engine.interpret.prices import (
    cost_at,
    is_money,
    is_payment,
    is_price,
    is_trade,
    lot_price,
    unit_price,
)
from core.engine.interpret.records import EARNING, PAYING, SEPARATE, Circumstance, Record
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity, Sign
from core.engine.model.statements import revised
from core.model.errors import ambiguous, missing, unsupported


def is_tender(story: Story, mention: Record) -> bool:
    """The bill handed over has no bearing on what was spent."""
    spent = all(query.sense.name == "spend" and query.verb != "pay" for query in story.asked)
    return (
        spent
        and is_money(mention)
        and mention.has("with")
        and any(mention in r.mentions and "pay" in r.frame for r in story.records)
    )


def add_unstated_sale(story: Story) -> None:
    """Sell 5 in "had 9 roses at $7 each, and has 4 left; how much did she earn?"."""
    priced = [r.per.kinds for r in story.records if r.per and is_price(r)]
    asks_earnings = story.asked and all("earn" in query.frame for query in story.asked)
    if len(priced) != 1 or not asks_earnings:
        return
    counts, query = story.about(priced[0]), story.asked[0]
    own = all("state" in r.frame and r.subject == query.subject for r in counts)
    if len(counts) == 2 and own and counts[1].has("left"):
        story.builder.assume("unstated_change", query.span)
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
        if is_payment(record):
            _add_goods(story, record)
        elif not is_money(record) and (
            "trade" in record.frame or (priced and record.sense.name in ("get", "order"))
        ):
            _add_payment(story, record, priced)


def _add_goods(story: Story, payment: Record) -> None:
    """Add the purchase of 2 pens that "paid $6 for 2 pens" implies."""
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
        payment = _drop_mention(story, payment, goods)
        if price := unit_price(story, bought):
            cost = cost_at(story, bought, price, payment.value.label)
            story.builder.equate(cost, payment.value, payment.span)


def _add_payment(story: Story, trade: Record, priced: list[Record]) -> None:
    selling = "sell" in trade.frame
    goods = Circumstance("goods", trade.kinds, "from" if selling else "on")
    roles = (*(r for r in trade.roles if r.name not in ("to", "from")), goods)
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
    label = story.wording.label(payment)
    if selling:
        sales = tuple(revised(MONEY, measure="", noun="sell", of=kind) for kind in trade.kinds)
        payment = revised(payment, roles=(*roles, Circumstance("doing", sales, "as they")))
    amount = _amount_paid(story, trade, priced, label)
    if (
        not priced
        and (told := _told_payment(story, trade, payment))
        and not (amount and trade.is_stated)
    ):
        story.remove(told)
        story.builder.assume("only_trade", told.span)
        story.builder.equate(amount or told.value, told.value, told.span)
        amount = told.value
    amount = amount or story.builder.unknown(
        f"the price of the {story.wording.label(trade)}", story.unit_of(payment), trade.span
    )
    added = story.add(revised(payment, amount=amount, unit=amount.unit))
    sense, verb = (PAYING, "spend") if selling else (EARNING, "earn")
    for party in trade.role("to" if selling else "from"):
        if _handles_money(story, party):
            story.add(revised(added, sense=sense, verb=verb, subject=(party,), roles=(goods,)))


def _told_payment(story: Story, trade: Record, payment: Record) -> Record | None:
    """Find the "he spent $42" that follows "he bought 6 boats"."""
    if not story.builder.allows("only_trade") or len(story.having(is_trade)) != 1:
        return None
    told = story.where(lambda r: r.frame.name == payment.frame.name and is_money(r))
    if len(told) != 1:
        return None
    (money,) = told
    is_plain = money.is_stated and money.is_actual and not (money.roles or money.mentions)
    follows = money.index == trade.index + 1 and money.subject == trade.subject
    is_past = money.has("past") and trade.has("past") and not money.has(*SEPARATE)
    is_handed_over = money.verb == "pay" and (
        story.asks("change") or "change" in story.builder.text
    )
    return money if is_plain and follows and is_past and not is_handed_over else None


def _amount_paid(story: Story, trade: Record, priced: list[Record], label: str) -> Quantity | None:
    """`priced` holds the "for $6" beside the trade, which any price per thing must agree with."""
    price = unit_price(story, trade)
    if len(priced) > 1:
        raise unsupported("two prices for one thing", trade.span)
    if priced:
        (stated,) = priced
        if stated.has("at") and trade.value.value != 1:
            raise ambiguous("this may be the price of each, or of all", stated.span)
        _drop_mention(story, trade, stated)
        if price:
            story.builder.equate(cost_at(story, trade, price, label), stated.value, trade.span)
        return stated.value
    if price:
        return cost_at(story, trade, price, label)
    lot = lot_price(story, trade)
    return lot.value if lot else None


def _drop_mention(story: Story, record: Record, mention: Record) -> Record:
    rest = revised(record, mentions=tuple(m for m in record.mentions if m is not mention))
    story.replace(record, rest)
    return rest


def _handles_money(story: Story, party: Concept) -> bool:
    return story.recorder.entities.is_animate(party) or any(
        is_money(r) and party in r.subject for r in story.records
    )


def change_due(story: Story, query: Record) -> Quantity:
    """Return what was handed over, less what the goods cost."""
    money = story.where(lambda r: r.is_stated and is_money(r))
    tendered = [m for m in story.mentions if is_money(m) and m.has("with")]
    handed = [
        r
        for r in money
        if "give" in r.frame
        and any(c.noun in ("cashier", "clerk", "shopkeeper") for c in r.role("to"))
    ]
    paid = [r for r in money if "pay" in r.frame and not r.role("goods")]
    held = [r for r in money if "state" in r.frame]
    offered = list({r.value.id: r for r in tendered or handed or paid or held}.values())
    costs = _costs(story)
    others = [
        r
        for r in story.about((MONEY,))
        if r.is_stated and r not in (*offered, *costs, *held) and "cost" not in r.frame
    ]
    is_anothers = query.subject and any(
        r.subject and r.subject != query.subject for r in costs if is_payment(r)
    )
    if is_anothers or len(offered) != 1 or others or len({r.subject for r in costs}) != 1:
        raise missing("what was handed over, or what it paid for", query.span)
    spent = story.total(costs, revised(query, sense=PAYING, verb="spend"))
    spent = revised(spent, unit=spent.unit.partition(" per ")[0])
    return story.builder.result(
        Op.SUBTRACT, [offered[0].value, spent], spent, "the change", query.span
    )


def _costs(story: Story) -> list[Record]:
    """Return the payments for goods or, failing those, the prices of what is bought."""
    stated = story.where(lambda r: r.is_stated and "cost" in r.frame)
    return (
        story.where(lambda r: is_payment(r) and r.amount is not None and bool(r.role("goods")))
        or [r for r in stated if is_money(r) and r.per is None]
        or [r for r in stated if r.per and _is_one_thing(story, r.per.kinds)]
    )


def _is_one_thing(story: Story, kinds: Group) -> bool:
    """Say whether the story speaks of buying just one of these: "wants to buy a watch"."""
    wanted = [
        c
        for r in story.records
        for c in (
            *(r.kinds if "buy" in r.frame else ()),
            *(r.role("goods") if "pay" in r.frame and r.has("topic") else ()),
            *(p.of for p in r.role("purpose") if p.noun == "buy"),
        )
        if c and story.kinds.meet((c,), kinds)
    ]
    return len(wanted) == 1 and not wanted[0].plural
