"""Checks that each operation is part of a cited rule's equation, on facts that match the rule."""

from collections.abc import Sequence

from core.engine.model.forms import ASIDE, TALLY, Amount, Lot, Relation
from core.engine.model.graph import MathProblemGraph
from core.engine.model.graph import OperationKind as Op
from core.engine.model.grounds import GAIN, HELD, LOSS, TotalKind, Use, View
from core.engine.model.proof import ProofError
from core.engine.model.rule import (
    HOW_MANY,
    INSIDE,
    LIST_FUNCTIONS,
    Call,
    Expression,
    Rule,
    RuleTerm,
    Total,
)
from core.engine.verifier.normal_form import Algebra, Sum
from core.engine.verifier.stocks import Stock
from core.engine.verifier.story import StoryIndex
from core.engine.verifier.totals import Totals, check_parts, check_rate
from core.engine.verifier.views import matched

_WHOLE = "whole"
_HEADS = {"opening": HELD, "gains": GAIN, "losses": LOSS}


def check_equations(graph: MathProblemGraph, story: StoryIndex, unread: list[View]) -> None:
    """Check each total, and then compare each use of a rule with its operations."""
    grounds, totals = story.grounds, Totals(story, unread)
    stocks = _check_totals(totals)
    quantities = dict(grounds.amounts)
    algebra = Algebra(graph, quantities.values())
    spelled = [number for use in grounds.uses for number in use.operations]
    if sorted(spelled) != list(range(len(graph.operations) - 1)):
        raise ProofError("not every operation belongs to one use of a rule")
    last = graph.operations[-1] if graph.operations else None
    asked = (Op.EQUAL, (quantities.get(grounds.forms.target),), (graph.target,))
    if not last or (last.kind, last.inputs, last.outputs) != asked:
        raise ProofError("the target is not the amount that the question asks for")
    for use in grounds.uses:
        instance = _Instance(use, totals, stocks, quantities, algebra)
        left, right = instance.rule.equations[use.equation]
        wanted = algebra.apply("-", [instance.value(right), instance.value(left)])
        found = algebra.equation([graph.operations[number] for number in use.operations])
        if found != wanted and found != algebra.apply("-", [{}, wanted]):
            raise instance.fault(f"does not give operation {use.operations[-1]}")
    _check_applied(story)


def _check_totals(totals: Totals) -> dict[int, Stock]:
    """Check every judgement that has no doubt. One with a doubt supports no equation."""
    counts = {view.lot: view for view in totals.story.views if view.head == HELD}
    stocks = {}
    for (question, lot), judgement in totals.settled.items():
        if question is TotalKind.PARTS:
            check_parts(judgement, totals)
        elif question is TotalKind.RATE:
            check_rate(judgement, totals)
        elif lot in counts:
            stocks[lot] = Stock(judgement, counts[lot], totals)
            stocks[lot].check()
        else:
            raise totals.fault(judgement, "is of no stock")
    return stocks


def _check_applied(story: StoryIndex) -> None:
    """Check that each relation but a rate gave an equation, so that no contradiction is hidden."""
    applied = {use.facts[0] for use in story.grounds.uses}
    for fact in story.facts:
        if isinstance(fact, Relation) and fact.slots and fact.id not in applied:
            is_rate = "top" in fact.slots and "per" in fact.slots
            if fact.name not in (TALLY, ASIDE) and not is_rate:
                raise ProofError(f"no rule is applied to {story.quote(fact.id)}")


class _Instance:
    """A use of a rule, whose facts are checked against its patterns as its names are bound."""

    def __init__(
        self,
        use: Use,
        totals: Totals,
        stocks: dict[int, Stock],
        quantities: dict[Amount, int],
        algebra: Algebra,
    ) -> None:
        self.use, self.totals, self.story = use, totals, totals.story
        self.quantities, self.algebra = quantities, algebra
        self.rule = rule = self._rule()
        self.facts = {p.fact: fact for p, fact in zip(rule.patterns, use.facts, strict=True)}
        self.slots: dict[RuleTerm, Sequence[Amount]] = {}
        self.measures: dict[str, str] = {}
        self.members: dict[str, list[View]] = {}
        first = self.story.facts[use.facts[0]]
        if isinstance(first, Relation):
            self._bind_relation(first)
        else:
            self._bind_lot(first, stocks)
        for pattern, fact in zip(rule.patterns[1:], use.facts[1:], strict=True):
            if pattern.head != INSIDE or not self._is_inside(fact, pattern.argument):
                raise self.fault(f"does not cover {self.story.quote(fact)}")
        if rule.assumption and rule.assumption not in self.story.grounds.entries.conventions:
            raise self.fault(f"assumes {rule.assumption}, which is not a cited convention")

    def fault(self, complaint: str) -> ProofError:
        about = self.story.quote(self.use.facts[0])
        return ProofError(f"the rule {self.rule.name}, used on {about}, {complaint}")

    def value(self, expression: Expression) -> Sum:
        """Return the normal form of one side of the rule's equation."""
        self.story.charge()
        match expression:
            case int():
                return self.algebra.constant(expression)
            case Call(name, (RuleTerm() as slot,)) if name in LIST_FUNCTIONS and slot in self.slots:
                members = [self._sum([amount]) for amount in self.slots[slot]]
                if name == HOW_MANY:
                    return self.algebra.constant(len(members))
                return self.algebra.apply(name, members)
            case Call():
                operands = [self.value(operand) for operand in expression.operands]
                return self.algebra.apply(expression.operator, operands)
            case Total() if expression.of in self.members:
                measure = self._measure(expression.measure)
                return self._sum([Amount(v.lot, measure) for v in self.members[expression.of]])
            case RuleTerm() if expression in self.slots:
                return self._sum(self.slots[expression])
            case RuleTerm() if expression.name in self.facts:
                measure = self._measure(expression.measure)
                return self._sum([Amount(self.facts[expression.name], measure)])
        raise self.fault("names something that its facts do not have")

    def _sum(self, amounts: Sequence[Amount]) -> Sum:
        self.story.charge(len(amounts))
        try:
            return self.algebra.total([self.quantities[amount] for amount in amounts])
        except KeyError:
            raise self.fault("needs an amount that the graph lacks") from None

    def _measure(self, name: str) -> str:
        return self.measures.get(name, self.use.measure) if name[:1].isupper() else name

    def _rule(self) -> Rule:
        use, rule = self.use, self.story.rules.get(self.use.rule)
        if (
            rule is None
            or not 0 <= use.equation < len(rule.equations)
            or len(use.facts) != len(rule.patterns)
            or not all(0 <= fact < len(self.story.facts) for fact in use.facts)
            or not use.operations
        ):
            raise ProofError(f"a use of {use.rule[:50]!r} fits no cited rule")
        return rule

    def _bind_relation(self, relation: Relation) -> None:
        pattern = self.rule.patterns[0]
        if relation.name != pattern.head or relation.slots.keys() != dict(pattern.slots).keys():
            raise self.fault("does not match it")
        for slot, term in pattern.slots:
            amounts = relation.slots[slot]
            is_consistent = self.slots.setdefault(term, amounts) == amounts
            if term.measure and is_consistent and len(amounts) == 1:  # `T[U]` binds both names
                fact, measure = amounts[0]
                is_consistent = self.facts.setdefault(term.name, fact) == fact
                is_consistent &= self.measures.setdefault(term.measure, measure) == measure
            if not is_consistent:
                raise self.fault("does not match it")

    def _bind_lot(self, lot: Lot, stocks: dict[int, Stock]) -> None:
        pattern, view = self.rule.patterns[0], self.story.told[lot.id]
        if pattern.head not in (HELD, _WHOLE):
            if pattern.head != lot.frame or matched(pattern, view, self.story) is None:
                raise self.fault("does not match it")
            return
        question = TotalKind.STOCK if pattern.head == HELD else TotalKind.PARTS
        members = self.totals.members.get((question, lot.id))
        if not members or not (pattern.head == HELD or lot.whole):
            raise self.fault("needs a total that has a member and no doubt")
        if pattern.head == HELD:
            stocks[lot.id].check_assumptions()
            self.members = {of: [v for v in members if v.head == _HEADS[of]] for of in _HEADS}
        else:
            self.members = {"parts": members}

    def _is_inside(self, lot: int, name: str) -> bool:
        """Say whether a lot lies within a rate's scope, which nothing unsettles."""
        told, scope = self.story.told, self.facts.get(name, -1)
        if lot not in told or (TotalKind.RATE, scope) not in self.totals.settled:
            return False
        is_of_frame = told[scope].frame in ("", told[lot].frame)
        return is_of_frame and self.story.things.fits(told[lot], told[scope])
