"""Enters each statement of a plain story in its books, and finds what the question asks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from core.engine.interpret.builder import Builder
from core.engine.interpret.ledger.books import (
    Account,
    Books,
    Entry,
    Goods,
    Holder,
    NotPlainError,
    possessive,
)
from core.engine.interpret.ledger.naming import MONEY, Named, Names, doing
from core.engine.lexicon import Lexicon
from core.engine.model.graph import MathProblemGraph, Quantity, Reading, Sign
from core.engine.model.graph import OperationKind as Op
from core.engine.model.statements import Comparison, Fact, Question, Scaling, Statement
from core.model.decimals import show
from core.model.errors import Span

_TIMING = {(): "", ("now",): " now", ("left",): " left", ("total",): " in all"}


class PlainReading(NamedTuple):
    graph: MathProblemGraph
    idle: set[Span]  # the numbers that a proof may leave unused


class _Trade(NamedTuple):
    holder: Holder
    noun: str
    things: str  # as its sentence names them
    amount: Quantity
    is_sale: bool
    span: Span


def read_plainly(
    text: str, statements: Sequence[Statement], labels: Iterable[Span], lexicon: Lexicon
) -> PlainReading:
    """Raise `NotPlainError` for a story that is not plain."""
    if not statements or not isinstance(question := statements[-1], Question):
        raise NotPlainError
    reader = _Reader(text, lexicon)
    meanings = [reader.read(position, told) for position, told in enumerate(statements[:-1])]
    found, unit, meaning = reader.answer(question)
    builder = reader.builder
    builder.labels.update(labels)
    target = builder.unknown("the answer", unit, question.span, sign=Sign.ANY)
    builder.equate(found, target, question.span)
    readings = map(Reading, [statement.span for statement in statements], [*meanings, meaning])
    return PlainReading(builder.graph(target, question.span, list(readings)), reader.idle)


class _Reader:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.senses = lexicon.verbs.senses
        self.builder = Builder(text, lexicon)
        self.books = Books(self.builder)
        self.names = Names(lexicon)
        self.idle: set[Span] = set()
        self.changes: list[tuple[Holder, Named, Span]] = []  # each with its number
        self.comparisons: list[tuple[int, Comparison, Account, Account, Named]] = []
        self.trades: list[_Trade] = []
        self.prices: dict[str, Quantity] = {}
        self.is_unopened = False  # something happened to an account that has no opening

    def read(self, position: int, statement: Statement) -> str:
        """Enter a statement, and say what it means."""
        if isinstance(statement, Comparison):
            return self._comparison(position, statement)
        if isinstance(statement, Scaling):
            return self._scaling(position, statement)
        if not isinstance(statement, Fact):
            raise NotPlainError
        if statement.per:
            return self._price(statement)
        if statement.verb == "have":
            return self._holding(statement)
        return self._change(position, statement)

    def _given(self, fact: Fact, named: Named, label: str) -> tuple[Quantity, str]:
        assert fact.thing and fact.thing.number
        number, more = fact.thing.number, "more " if fact.thing.marks else ""
        amount = self.builder.given(number, named.unit, label, whole=not named.goods.measure)
        return amount, named.counted(number.value, more)

    def _holding(self, fact: Fact) -> str:
        named = self.names.things(fact.thing)
        if fact.subject:
            holder = self.names.holder(fact.subject)
            has = doing(holder, "have")
            amount, counted = self._given(fact, named, f"{named.many} that {has}")
            meaning = f"{has} {counted}"
        else:
            holder = self.names.place(fact.roles[0].phrase if fact.roles else None)
            where = holder.name and f" in {holder.name}"
            amount, counted = self._given(fact, named, named.many + where)
            meaning = f"there are {counted}{where}"
        if self.is_unopened:
            raise NotPlainError
        self.books.open(holder, named.goods, amount, named.many)
        self.idle.add(amount.span)
        return meaning

    def _change(self, position: int, fact: Fact) -> str:
        holder, named = self.names.holder(fact.subject), self.names.things(fact.thing)
        traits = self.senses[fact.verb][0].frame.traits
        is_trade, is_of_money = "trade" in traits, "pay" in traits or "earn" in traits
        if (is_trade and named.may_be_money) or (is_of_money and named.goods is not MONEY):
            raise NotPlainError
        taker = self.names.holder(fact.roles[0].phrase) if fact.roles else None
        does, to = doing(holder, fact.verb), f" to {taker.name}" if taker else ""
        amount, counted = self._given(fact, named, f"{named.many} that {does}{to}")
        if is_trade:
            things = named.many if fact.thing and fact.thing.plural else named.one
            trade = _Trade(holder, named.one, things, amount, "loses" in traits, fact.span)
            self.trades.append(trade)
        accounts = self.books.accounts
        if is_trade and "gains" in traits and (holder, named.goods) not in accounts:
            self.is_unopened = True
        else:
            own = self.books.of(holder, named.goods)
            if taker == holder or (own.opening.value is None and fact.thing and fact.thing.marks):
                raise NotPlainError
            operation = Op.ADD if "gains" in traits else Op.SUBTRACT
            own.entries.append(Entry(position, operation, amount, fact.span))
            self.changes.append((holder, named, amount.span))
        if taker and (theirs := accounts.get((taker, named.goods))):
            theirs.entries.append(Entry(position, Op.ADD, amount, fact.span))
        elif taker:
            self.is_unopened = True
        return f"{does} {counted}{to}"

    def _price(self, fact: Fact) -> str:
        assert fact.thing and fact.thing.number
        each, money = self.names.things(fact.per), self.names.things(fact.thing)
        if each.goods.measure or money.goods is not MONEY or each.one in self.prices:
            raise NotPlainError
        number, unit = fact.thing.number, f"{money.unit} per {each.one}"
        self.prices[each.one] = self.builder.given(number, unit, f"price for each {each.one}")
        return f"each {each.one} costs {money.counted(number.value)}"

    def _scaling(self, position: int, scaling: Scaling) -> str:
        holder, named = (
            self.names.holder(scaling.fact.subject),
            self.names.things(scaling.fact.thing),
        )
        if scaling.factor:
            operation, verb, number = Op.MULTIPLY, "multiplied", scaling.factor
            amount = self.builder.given(number, "", "the factor")
        else:
            assert scaling.divisor
            operation, verb, number = Op.DIVIDE, "divided", scaling.divisor
            amount = self.builder.given(number, "", "the number of groups", whole=True)
        entry = Entry(position, operation, amount, scaling.span)
        self.books.of(holder, named.goods).entries.append(entry)
        return f"{holder.name}'s {named.many} are {verb} by {show(number.value)}"

    def _comparison(self, position: int, compared: Comparison) -> str:
        """One side must have an account. The comparison opens the other's."""
        assert compared.right
        holders = [self.names.holder(side.subject) for side in (compared.left, compared.right)]
        named, accounts = self.names.things(compared.left.thing), self.books.accounts
        new = [holder for holder in holders if (holder, named.goods) not in accounts]
        if len(new) != 1 or self.is_unopened or named.goods.measure not in ("", "money"):
            raise NotPlainError
        label, whole = f"{named.many} that {doing(new[0], 'have')}", not named.goods.measure
        opening = self.builder.unknown(label, named.unit, compared.span, whole=whole)
        self.books.open(new[0], named.goods, opening, named.many)
        left, right = (accounts[holder, named.goods] for holder in holders)
        self.comparisons.append((position, compared, left, right, named))
        has, standard = (doing(holder, "have") for holder in holders)
        if compared.factor:
            return f"{has} {show(compared.factor.value)} times as many {named.many} as {standard}"
        assert compared.gap and compared.gap.number
        gap = show(compared.gap.number.value)
        return f"{has} {gap} {named.many} {compared.direction} than {standard}"

    def answer(self, question: Question) -> tuple[Quantity, str, str]:
        """Relate all that was entered. Return what is asked for, its unit and its description."""
        assert isinstance(question.asked, Fact)
        for comparison in self.comparisons:
            self._relate(*comparison)
        find = self._stock if question.asked.verb == "have" else self._payment
        found = find(question.asked, question.span)
        self.books.close()
        return found

    def _relate(
        self, position: int, compared: Comparison, left: Account, right: Account, named: Named
    ) -> None:
        builder, span = self.builder, compared.span
        own, standard = (
            self.books.post(side, named.many)[sum(e.position < position for e in side.entries)]
            for side in (left, right)
        )
        if compared.factor:
            factor = builder.given(compared.factor, "", "the multiple")
            builder.relate(Op.COMPARE_MULTIPLICATIVE, [standard, factor], [own], span)
            return
        assert compared.gap and compared.gap.number
        whole = not named.goods.measure
        gap = builder.given(compared.gap.number, named.unit, "the difference", whole=whole)
        smaller, larger = (standard, own) if compared.direction == "more" else (own, standard)
        builder.relate(Op.COMPARE_ADDITIVE, [smaller, gap], [larger], span)

    def _stock(self, asked: Fact, span: Span) -> tuple[Quantity, str, str]:
        assert asked.thing
        named = self.names.things(asked.thing)
        if self.prices or (named.goods is MONEY and (self.trades or not asked.subject)):
            raise NotPlainError
        holders, whose = self._asked_of(asked, named.goods, span)
        accounts = [self.books.of(holder, named.goods) for holder in holders]
        things, timing = named.many, _TIMING[asked.marks]
        if named.goods.measure and named.goods.noun and not asked.thing.of:
            things = named.unit
            self._take_for_the_only_substance(accounts, things, span)
        self.idle.update(
            number
            for holder, changed, number in self.changes
            if changed.goods != named.goods or holder not in holders
        )
        label = f"{things} that {whose}{timing}" if asked.subject else things + whose
        balances = [self.books.post(account, things)[-1] for account in accounts]
        meaning = f"how many {things} {whose}{timing}" if asked.subject else f"how many {label}"
        return self.builder.total(balances, label, span, named.unit), named.unit, meaning

    def _asked_of(self, asked: Fact, goods: Goods, span: Span) -> tuple[list[Holder], str]:
        everyone = list(self.names.holders)
        if asked.roles:
            place = self.names.place(asked.roles[0].phrase)
            if Holder("", is_place=True) in everyone:
                raise NotPlainError
            return [place], f" in {place.name}"
        if not asked.subject:
            if not everyone or not all(
                p.is_place and (p.name or len(everyone) == 1) for p in everyone
            ):
                raise NotPlainError
            holders = [holder for holder, kept in self.books.accounts if kept == goods]
            if len(holders) < len(everyone):
                raise NotPlainError
            return holders, ""
        if not asked.subject.pronoun:
            holder = self.names.holder(asked.subject)
            return [holder], doing(holder, "have")
        if len(everyone) < 2 or everyone[0].is_plural or everyone[0].is_place:
            raise NotPlainError
        self.builder.assume("they_are_all", span)
        return everyone, f"{' and '.join(holder.name for holder in everyone)} have"

    def _take_for_the_only_substance(self, accounts: list[Account], unit: str, span: Span) -> None:
        """Read "how many feet" as the feet of rope, and say that this was assumed."""
        if (
            len(self.books.accounts) > 1
            or len(self.names.holders) > 1
            or accounts[0].holder.is_place
        ):
            raise NotPlainError
        (account,) = accounts
        label = f"{possessive(account.holder)} {unit} at first"
        stated = account.opening
        account.opening = self.builder.like(stated, label, span)
        self.builder.equate(stated, account.opening, span, "only_kind")

    def _payment(self, asked: Fact, span: Span) -> tuple[Quantity, str, str]:
        holder, is_sale = self.names.holder(asked.subject), asked.verb == "earn"
        handles_money = any(goods is MONEY for _, goods in self.books.accounts)
        if len(self.trades) != 1 or len(self.prices) != 1 or handles_money or self.comparisons:
            raise NotPlainError
        (trade,), does = self.trades, doing(holder, asked.verb)
        price = self.prices.get(trade.noun)
        if not price or (trade.holder, trade.is_sale) != (holder, is_sale):
            raise NotPlainError
        label = f"money that {does} {'from' if is_sale else 'on'} the {trade.things}"
        paid = self.builder.unknown(label, price.unit.partition(" per ")[0], trade.span)
        self.builder.relate(
            Op.APPLY_RATE, [trade.amount, price], [paid], trade.span, "uniform_rate"
        )
        return paid, paid.unit, f"how much money {does}"
