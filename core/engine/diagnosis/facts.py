"""Looks up facts, amounts and totals of one reading, for both kinds of diagnosis."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import networkx as nx

from core.engine.model.forms import PARTIES, Amount, Lot, Relation, Sort, Thing
from core.engine.model.graph import Quantity
from core.engine.model.grounds import HELD, TotalKind, View
from core.engine.reading import Reading
from core.engine.rules import Derivation

MONEY = "money"
CASH = Thing(noun=MONEY)
COMPARISONS = frozenset({"more", "times", "over"})
RATES = frozenset({"rate", "each"})


class FactIndex:
    """A derivation, indexed by fact."""

    def __init__(self, reading: Reading, derivation: Derivation) -> None:
        self.reading = reading
        self.forms, self.graph, self.totals = derivation.forms, derivation.graph, derivation.totals
        self.overlaps, self.lexicon = self.totals.overlaps, self.totals.overlaps.lexicon
        self.lots, self.uses = self.totals.lots, derivation.uses
        self.numbers = derivation.quantities
        self.amounts = {number: amount for amount, number in self.numbers.items()}
        self.relations: dict[int, list[Relation]] = defaultdict(list)  # that name each fact
        self.views: dict[int, list[View]] = defaultdict(list)
        for view in self.totals.views:
            self.views[view.lot].append(view)
        self.contents: dict[int, Lot] = {}  # the pens of "3 boxes of pens"
        for fact in self.forms.facts:
            if isinstance(fact, Relation):
                for named in dict.fromkeys(a.fact for slot in fact.slots.values() for a in slot):
                    self.relations[named].append(fact)
            elif fact.of is not None and self.forms.facts[fact.of].span == fact.span:
                self.contents[fact.of] = fact

    def quantity(self, amount: Amount) -> Quantity:
        """Return the quantity that stands for an amount."""
        return self.graph.quantities[self.numbers[amount]]

    @cached_property
    def stated(self) -> list[Amount]:
        """The amounts for which the text has a number."""
        quantities = ((amount, self.quantity(amount)) for amount in self.numbers)
        return [amount for amount, q in quantities if q.is_stated]

    @cached_property
    def changes(self) -> dict[int, list[View]]:
        """Each count that a later one starts from, with the changes that come between them."""
        found: dict[int, list[View]] = {}
        for number in self.totals.held:
            members = self.members(self.lots[number])
            if changes := [view for view in members if view.head != HELD]:
                found |= {view.lot: changes for view in members if view.head == HELD}
        return found

    def is_leaf(self, amount: Amount) -> bool:
        """Say whether an amount is the result of no operation."""
        return not self.graph.network.in_degree(self.numbers[amount])

    def is_rated(self, fact: int) -> bool:
        """Say whether a fact is the scope or the number of a rate that holds for many lots."""
        return any(relation.name == "rate" for relation in self.relations[fact])

    def joined(self, quantity: int) -> set[int]:
        """Return the quantities that some chain of equations joins to one.

        That a part is at most its whole is a bound, and joins nothing.
        """
        network = self.graph.network.to_undirected(as_view=True)
        bounds = [
            operation
            for amount, number in self.numbers.items()
            if amount.fact not in self.lots and amount.fact not in self.reading.vague
            if network.degree(number) == 1 and self.graph.quantities[number].value is None
            if [relation.name for relation in self.relations[amount.fact]] == ["more"]
            for operation in network[number]
        ]
        return set(nx.node_connected_component(nx.restricted_view(network, bounds, ()), quantity))

    def subjects(self, amount: Amount) -> list[Lot]:
        """Return the lots that an amount is about: its own, or those that its relations tie."""
        fact = self.forms.facts[amount.fact]
        if isinstance(fact, Lot):
            return [fact]
        named = (
            other.fact
            for relation in (fact, *self.relations[fact.id])
            for slot in relation.slots.values()
            for other in slot
        )
        return [self.lots[number] for number in dict.fromkeys(named) if number in self.lots]

    def members(self, lot: Lot) -> list[View]:
        """Return what a total has found a count or a whole to be made of."""
        question = TotalKind.STOCK if lot.id in self.totals.held else TotalKind.PARTS
        judgement = self.totals.judgements.get((question, lot.id))
        return self.totals.members(judgement) if judgement else []

    def kind(self, lot: Lot) -> Thing | None:
        """Return what a lot is about: what its containers hold, or what its money is for."""
        what = self.contents.get(lot.id, lot).slots.get("what")
        goods = lot.slots.get("for")
        return goods if what and what.noun == MONEY and goods and goods.sort is Sort.KIND else what


def parties(lot: Lot) -> Iterator[Thing]:
    """Yield each who takes part in a lot."""
    for slot in PARTIES:
        if party := lot.slots.get(slot):
            yield from party.members or (party,)


def is_named(party: Thing) -> bool:
    """Say whether a party is one person with a name."""
    return party.sort is Sort.PERSON and party.name[:1].isupper()
