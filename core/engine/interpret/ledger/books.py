"""The accounts of a plain story, and the operations that carry each through its changes."""

from typing import NamedTuple

from core.engine.interpret.builder import Builder
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.model.errors import Span


class NotPlainError(Exception):
    """The story is one for the interpreter."""


class Holder(NamedTuple):
    name: str  # "Ann", "the girls", "the pond", or none for a bare "there are"
    is_plural: bool = False
    is_place: bool = False


class Goods(NamedTuple):
    noun: str  # what is counted, or the substance that is measured
    measure: str  # the family of its units, if it has any


class Entry(NamedTuple):
    position: int  # of its statement
    operation: Op
    amount: Quantity
    span: Span


class Account:
    def __init__(self, holder: Holder, opening: Quantity, things: str) -> None:
        self.holder = holder
        self.opening = opening
        self.things = things  # as its opening names them
        self.entries: list[Entry] = []
        self.balances: list[Quantity] = []  # at first and after each entry, once it is posted


class Books:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.accounts: dict[tuple[Holder, Goods], Account] = {}
        self.sides: dict[int, list[tuple[Entry, Quantity, Quantity]]] = {}  # of each move

    def open(self, holder: Holder, goods: Goods, opening: Quantity, things: str) -> Account:
        if (holder, goods) in self.accounts:
            raise NotPlainError
        account = self.accounts[holder, goods] = Account(holder, opening, things)
        return account

    def of(self, holder: Holder, goods: Goods) -> Account:
        if account := self.accounts.get((holder, goods)):
            return account
        raise NotPlainError

    def post(self, account: Account, things: str) -> list[Quantity]:
        """Return an account's balances. Whoever asks first gives them their name."""
        if not account.balances:
            builder, balance = self.builder, account.opening
            account.balances.append(balance)
            for entry in account.entries:
                label = f"{possessive(account.holder)} {things} after that"
                before, balance = balance, builder.like(balance, label, entry.span)
                account.balances.append(balance)
                if entry.operation in (Op.MULTIPLY, Op.DIVIDE):
                    builder.relate(entry.operation, [before, entry.amount], [balance], entry.span)
                else:
                    self.sides.setdefault(entry.position, []).append((entry, before, balance))
        return account.balances

    def close(self) -> None:
        """Post every account, to catch an impossible story, and relate the gains and losses."""
        for account in self.accounts.values():
            self.post(account, account.things)
        for sides in self.sides.values():
            entry, before, after = sides[0]
            if len(sides) == 1:
                self.builder.relate(entry.operation, [before, entry.amount], [after], entry.span)
                continue
            giver, taker = sides if entry.operation is Op.SUBTRACT else reversed(sides)
            inputs, outputs = [giver[1], taker[1], entry.amount], [giver[2], taker[2]]
            self.builder.relate(Op.TRANSFER, inputs, outputs, entry.span)


def possessive(holder: Holder) -> str:
    return f"{holder.name}'" if holder.is_plural and holder.name[-1] == "s" else f"{holder.name}'s"
