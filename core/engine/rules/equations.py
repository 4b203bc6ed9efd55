"""Finds the instances of the rules that make equations, by forward chaining.

Every fact is first matched against the rules for its frame or relation. Then totals and rates are
added in turn, each only once an equation needs its amounts, until nothing more is needed.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from core.common.budget import Budget
from core.engine.lexicon import Lexicon
from core.engine.lexicon.overlap import Overlaps
from core.engine.lexicon.rulebook import Rulebook
from core.engine.model.forms import TALLY, WITHIN, Amount, Forms, Lot, Relation, Thing
from core.engine.model.graph import MathProblemGraph
from core.engine.model.grounds import (
    GAIN,
    HELD,
    LOSS,
    STARTS_FROM_NONE,
    UNSTATED_CHANGE,
    Judgement,
    TotalKind,
    Use,
    Verdict,
    View,
)
from core.engine.model.rule import WHOLE, Rule, RuleTerm, leaves
from core.engine.rules.graph_builder import GraphBuilder, Instance
from core.engine.rules.totals import Totals
from core.engine.rules.views import derive_views, match

_TOTAL_OF = {HELD: "opening", GAIN: "gains", LOSS: "losses"}


@dataclass(frozen=True)
class Derivation:
    """A graph, with the views, verdicts and uses of rules from which it follows."""

    forms: Forms
    graph: MathProblemGraph
    totals: Totals
    uses: tuple[Use, ...]
    quantities: Mapping[Amount, int]


class _PendingRate(NamedTuple):
    """A rate and a lot inside its scope. The equation waits until its amounts are wanted."""

    instance: Instance
    lot: Lot
    amounts: list[Amount]
    scope: int


def derive(forms: Forms, rulebook: Rulebook, lexicon: Lexicon, budget: Budget) -> Derivation:
    """Run the rules on the forms, and return the graph of the equations that follow."""
    return _Matcher(forms, rulebook, lexicon, budget).run()


class _Matcher:
    """The state of one run of the rules: the amounts to total, and the rates that still wait."""

    def __init__(self, forms: Forms, rulebook: Rulebook, lexicon: Lexicon, budget: Budget) -> None:
        self.forms, self.rulebook, self.lexicon, self.budget = forms, rulebook, lexicon, budget
        self.overlaps = Overlaps(lexicon, frozenset(forms.contrasts))
        views = derive_views(forms, rulebook, lexicon, self.overlaps)
        self.totals = Totals(forms, views, lexicon, self.overlaps, budget)
        self.builder = GraphBuilder(forms, lexicon)
        self.waiting: list[_PendingRate] = []
        self.to_total: deque[Amount] = deque()
        self.totalled: set[Amount] = set()
        self.by_kind: dict[Thing | None, list[View]] = defaultdict(list)
        for view in self.totals.told.values():
            self.by_kind[view.slots.get("what")].append(view)

    def run(self) -> Derivation:
        """Apply the rules until none has more to add."""
        for fact in self.forms.facts:
            if isinstance(fact, Relation):
                self._match_relation(fact)
            else:
                self._match_lot(fact)
        while self.to_total or self._apply_rates():
            while self.to_total:
                self._total(self.to_total.popleft())
        graph = self.builder.finish()
        return Derivation(
            self.forms, graph, self.totals, tuple(self.builder.uses), self.builder.amounts
        )

    def _match_lot(self, lot: Lot) -> None:
        """Give each measure of a lot its quantity, and apply the rules for the lot's frame."""
        for measure in lot.measures:
            self.builder.quantity(amount := Amount(lot.id, measure.name))
            self.to_total.append(amount)
        for rule in self.rulebook.relations.get(lot.frame, ()):
            if match(rule.patterns[0], self.totals.told[lot.id], self.overlaps) is not None:
                self.builder.add(Instance(rule, (lot.id,)))

    def _match_relation(self, relation: Relation) -> None:
        """Apply the rules for a relation. One with a second pattern is a rate, and has to wait."""
        if relation.number and relation.name != TALLY:
            self.builder.quantity(Amount(relation.id, relation.number.name))
        for rule in self.rulebook.relations.get(relation.name, ()):
            pattern = rule.patterns[0]
            if {slot for slot, _ in pattern.slots} != relation.slots.keys():
                continue
            if len(rule.patterns) == 1:
                self.builder.add(Instance(rule, (relation.id,)))
            else:
                self.waiting += self._inside(rule, relation)

    def _inside(self, rule: Rule, relation: Relation) -> Iterator[_PendingRate]:
        """Find the lots inside the scope that the rule's second pattern names."""
        name = rule.patterns[1].argument
        scope = next(relation.slots[s][0].fact for s, t in rule.patterns[0].slots if t.name == name)
        description = self.totals.told[scope]
        wanted = description.slots.get("what")
        self.budget.spend(len(self.by_kind))
        for kind, views in self.by_kind.items():
            for view in views if wanted is None or self.overlaps.within(kind, wanted) else ():
                is_of_verb = description.frame in ("", view.frame)
                is_read = view.frame != "unknown" or view.lot == scope
                if is_of_verb and is_read and self.totals.fit(view, description) in WITHIN:
                    instance = Instance(rule, (relation.id, view.lot))
                    amounts = [
                        amount
                        for side in rule.equations[0]
                        for leaf in leaves(side)
                        if isinstance(leaf, RuleTerm) and leaf.name == rule.patterns[1].fact
                        for amount in self.builder.amounts_of(leaf, instance)
                    ]
                    yield _PendingRate(instance, self.forms.lot(view.lot), amounts, scope)

    def _apply_rates(self) -> bool:
        """Add the equation of each rate whose amounts are wanted. Say whether there was any."""
        known, still = self.builder.amounts, list[_PendingRate]()
        for waiting in self.waiting:
            wanted = [amount for amount in waiting.amounts if amount in known]
            is_needed = len(wanted) == len(waiting.amounts) or (
                not waiting.lot.whole and any(map(self.builder.is_unknown, wanted))
            )
            if not is_needed:
                still.append(waiting)
            elif _is_settled(self.totals.judge(TotalKind.RATE, waiting.scope)):
                self.builder.add(waiting.instance)
        progress, self.waiting = len(still) < len(self.waiting), still
        return progress

    def _total(self, amount: Amount) -> None:
        """Tie a count to what came before it, or a whole to its parts."""
        lot, totals = self.forms.lot(amount.fact), self.totals
        is_count = lot.id in totals.held
        rule = self.rulebook.totals.get(HELD if is_count else WHOLE)
        if amount in self.totalled or rule is None or not (is_count or lot.whole):
            return
        self.totalled.add(amount)
        judgement = totals.judge(TotalKind.STOCK if is_count else TotalKind.PARTS, lot.id)
        members = totals.members(judgement)
        terms = [Amount(view.lot, amount.measure) for view in members]
        if not members or (is_count and not self._has_start(judgement, members, [amount, *terms])):
            return
        is_stated = any(measure.span for measure in lot.measures) and not lot.whole
        if is_stated and all(view.head == HELD for view in members):
            count = totals.told[lot.id]
            if any(view.slots.get("what") != count.slots.get("what") for view in members):
                return  # "has 24 ducks" does not say that they are all the 48 birds
        sums: dict[str, list[Amount]] = defaultdict(list)
        for view, term in zip(members, terms, strict=True):
            sums[_TOTAL_OF[view.head] if is_count else "parts"].append(term)
        self.builder.add(Instance(rule, (lot.id,), amount.measure, sums))
        self.to_total += terms

    def _has_start(self, judgement: Judgement, members: list[View], amounts: list[Amount]) -> bool:
        """Say whether a stock has a count to start from, or may and must start from none."""
        conventions = self.lexicon.conventions
        if UNSTATED_CHANGE in judgement.assumptions and UNSTATED_CHANGE not in conventions:
            return False
        if STARTS_FROM_NONE in judgement.assumptions:
            return any(map(self.builder.is_unknown, amounts))
        return any(view.head == HELD for view in members)


def _is_settled(judgement: Judgement) -> bool:
    """Say whether a judgement leaves no fact in doubt."""
    return all(ruling.verdict is not Verdict.DOUBT for ruling in judgement.rulings)
