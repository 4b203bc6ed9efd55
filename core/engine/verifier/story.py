"""The grounds of a proof, with every reference checked, laid out for the other checks."""

from collections.abc import Iterable

from core.common.budget import Budget
from core.engine.model.forms import Amount, Relation
from core.engine.model.grounds import Grounds, View
from core.engine.model.proof import ProofError
from core.engine.model.rule import Rule, read_rule
from core.engine.model.work import comparison_cost
from core.engine.verifier.overlap import ThingComparer

_QUOTED = 60  # characters


class StoryIndex:
    """A proof's facts, views and rules by their ids. Making one checks every reference."""

    def __init__(self, grounds: Grounds, budget: Budget) -> None:
        self.grounds, self._budget = grounds, budget
        self._cost = comparison_cost(grounds)
        self.facts, self.views = grounds.forms.facts, grounds.views
        self.lots = {lot.id: lot for lot in grounds.forms.lots}
        self.told = {view.lot: view for view in self.views if not view.rule}
        self.rules = _read_rules(grounds.rules)
        frames = {lot.id: lot.frame for lot in self.lots.values()}
        self.things = ThingComparer(grounds.entries, grounds.forms.contrasts, frames, self.charge)
        self._check_facts()
        self._check_ids()

    def charge(self, comparisons: int = 1) -> None:
        """Spend the budget for some comparisons. How many are needed shows only while checking."""
        self._budget.spend(comparisons * self._cost)

    def at(self, view: View) -> int:
        """Return a view's place in story order."""
        return self.lots[view.lot].at

    def quote(self, fact: int) -> str:
        """Return the words that tell a fact, for a message."""
        return repr(self.facts[fact].span.of(self.grounds.forms.text)[:_QUOTED])

    def _check_facts(self) -> None:
        length = len(self.grounds.forms.text)
        for position, fact in enumerate(self.facts):
            if fact.id != position:
                raise ProofError(f"fact {fact.id} stands at position {position}")
            if not 0 <= fact.span.start <= fact.span.end <= length:
                raise ProofError(f"fact {fact.id} points outside the text")
            if isinstance(fact, Relation):
                for amounts in fact.slots.values():
                    self._check_amounts(amounts)
            elif fact.of is not None and (fact.of not in self.lots or fact.of == fact.id):
                raise ProofError(f"fact {fact.id} is part of no other lot")
            elif len({measure.name for measure in fact.measures}) < len(fact.measures):
                raise ProofError(f"fact {fact.id} has one measure twice")

    def _check_amounts(self, amounts: Iterable[Amount]) -> None:
        for amount in amounts:
            if not 0 <= amount.fact < len(self.facts):
                raise ProofError(f"there is no fact {amount.fact}")

    def _check_ids(self) -> None:
        self._check_amounts(amount for amount, _ in self.grounds.amounts)
        for position, view in enumerate(self.views):
            if view.id != position or view.lot not in self.lots:
                raise ProofError(f"view {view.id} is out of place, or is of no lot")
        for judgement in self.grounds.judgements:
            views = {ruling.view for ruling in judgement.rulings}
            exist = not views or (min(views) >= 0 and max(views) < len(self.views))
            if judgement.lot not in self.lots or not exist or len(views) < len(judgement.rulings):
                raise ProofError("a total names what is not in the forms, or judges a fact twice")


def _read_rules(sources: Iterable[str]) -> dict[str, Rule]:
    rules = {}
    for source in sources:
        try:
            rule = read_rule(source)
        except ValueError as error:
            raise ProofError(f"a cited rule is malformed: {error}") from None
        if rule.name in rules or not rule.patterns:
            raise ProofError(f"the rule {rule.name} is cited twice, or has no pattern")
        rules[rule.name] = rule
    return rules
