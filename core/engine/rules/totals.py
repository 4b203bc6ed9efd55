"""Closes totals: the one step that rests on what a text does not say.

Every fact gets a verdict. It is *in* a total, *apart* from it, already *counted*, or in *doubt*.
One doubt means that the total gives no equation.
"""

from collections.abc import Callable
from functools import partial

from core.common.budget import Budget
from core.engine.lexicon import Lexicon
from core.engine.lexicon.overlap import APART, SAME, Overlaps
from core.engine.model.forms import Forms, Lot, Mode
from core.engine.model.grounds import Judgement, Reason, Ruling, TotalKind, View
from core.engine.rules.events import EventTotals
from core.engine.rules.index import COUNTED, DOUBT, IN, Rulings, ViewIndex
from core.engine.rules.stocks import StockTotals
from core.engine.rules.views import Views

_RULING_STEPS = 5  # a ruling compares a few slots


class Totals(ViewIndex):
    """Judges the facts of one story for each total that is asked of it."""

    def __init__(
        self, forms: Forms, views: Views, lexicon: Lexicon, overlaps: Overlaps, budget: Budget
    ) -> None:
        super().__init__(forms, views, overlaps)
        self.budget = budget
        self.judgements: dict[tuple[TotalKind, int], Judgement] = {}
        events = EventTotals(self, budget, partial(self.judge, TotalKind.PARTS))
        self._judges: dict[TotalKind, Callable[[Lot], tuple[Rulings, tuple[str, ...]]]] = {
            TotalKind.PARTS: events.judge,
            TotalKind.STOCK: StockTotals(events, lexicon.conventions).judge,
            TotalKind.RATE: self._rate,
        }

    def judge(self, question: TotalKind, lot: int) -> Judgement:
        """Return each fact's verdict for the parts of a whole, for a stock or for a rate."""
        if (question, lot) not in self.judgements:
            # Until it is judged, a total that leads back to itself is in doubt.
            pending = Ruling(self.told[lot].id, DOUBT, Reason.OVERLAP)
            self.judgements[question, lot] = Judgement(question, lot, (pending,))
            rulings, assumptions = self._judges[question](self.lots[lot])
            self.budget.spend(_RULING_STEPS * len(rulings))
            found = tuple([Ruling(view, *ruling) for view, ruling in rulings.items()])
            self.judgements[question, lot] = Judgement(question, lot, found, assumptions)
        return self.judgements[question, lot]

    def members(self, judgement: Judgement) -> list[View]:
        """Return the members in story order, or none at all if any fact is in doubt."""
        if any(ruling.verdict is DOUBT for ruling in judgement.rulings):
            return []
        found = [self.views[ruling.view] for ruling in judgement.rulings if ruling.verdict is IN]
        return sorted(found, key=self.moment)

    def _rate(self, scope: Lot) -> tuple[Rulings, tuple[str, ...]]:
        """Judge what may unsettle a rate: an event that no rule reads, or a rival rate."""
        rulings: Rulings = {view.id: (DOUBT, Reason.UNREAD) for view in self.unread}
        description, names = self.told[scope.id], {measure.name for measure in scope.measures}
        for bucket in self.of(scope.frame, scope.slots.get("who")):
            for view in bucket:
                lot = self.lots[view.lot]
                is_scope = (lot.whole or lot.mode is Mode.SUPPOSED) and not (lot.asked or view.rule)
                if is_scope and lot is not scope and names == {m.name for m in lot.measures}:
                    fit = self.fit(view, description)
                    if fit is not APART:
                        rulings[view.id] = (
                            (COUNTED, Reason.RECOUNT) if fit is SAME else (DOUBT, Reason.OVERLAP)
                        )
        return rulings, ()
