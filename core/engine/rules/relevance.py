"""Checks that whatever the answer does not rest on has a stated reason to be left out.

A total has already judged each fact by its slots. This asks for more of the facts that no equation
joins to the answer, because a number that goes unused is the usual sign of a misreading.
"""

from collections.abc import Iterator

from core.engine.model.forms import COUNT, Lot, Measure, Mode, Relation, Sort, Thing
from core.engine.model.grounds import Verdict
from core.engine.model.proof import Proof, support
from core.engine.rules.equations import Derivation
from core.model.closure import reachable
from core.model.errors import Code, RefusalError

_MONEY = Thing(noun="money")
_PARTIES = ("who", "holder", "to", "from")


def check_relevance(derivation: Derivation, proof: Proof) -> None:
    """Refuse, pointing at the first fact that has no reason to be left out."""
    for fact in _Relevance(derivation, proof).unexcused():
        message = "cannot tell what this does to the answer"
        raise RefusalError(Code.OUT_OF_GRAMMAR, message, fact.span)


class _Relevance:
    def __init__(self, derivation: Derivation, proof: Proof) -> None:
        self.forms, self.totals = derivation.forms, derivation.totals
        self.overlaps, self.lexicon = self.totals.overlaps, self.totals.overlaps.lexicon
        self.derivation, self.unused = derivation, frozenset(proof.irrelevant)
        used = support(derivation.graph, proof.steps)
        self.used = {amount.fact for amount, n in derivation.quantities.items() if n in used}
        self.behind = [lot for lot in self.totals.lots.values() if lot.id in self.used]
        self.kinds = list(dict.fromkeys(lot.slots.get("what") for lot in self.behind))

    def unexcused(self) -> Iterator[Lot | Relation]:
        facts, totals = self.forms.facts, self.totals
        spans = [m.span for f in facts for m in _measures(f) if m.span]
        opening = min(spans, default=self.forms.question).start
        members = (
            {
                r.view
                for j in totals.judgements.values()
                for r in j.rulings
                if r.verdict is Verdict.IN
            }
            if totals.unread
            else set()
        )
        for view in totals.unread:
            lot = totals.lots[view.lot]
            if lot.span.end > opening and view.id not in members and not lot.asked:
                yield lot
        rest = [
            f
            for f in facts
            if f.span.end > opening
            and (f.id not in self.used or any(m.span in self.unused for m in _measures(f)))
        ]
        if not rest:
            return
        joined = self._joined()
        for fact in rest:
            is_unused = any(measure.span in self.unused for measure in _measures(fact))
            if is_unused and (not totals.judgements or (isinstance(fact, Lot) and fact.asked)):
                yield fact
            elif isinstance(fact, Relation):
                if fact.name in ("rate", "each") and not self._is_idle_rate(fact, joined):
                    yield fact
            elif not fact.asked and not self._is_excused(fact, fact.id in joined):
                yield fact

    def _joined(self) -> set[int]:
        """Return the facts that some chain of equations joins to the answer."""
        graph, links = self.derivation.graph, dict[int, list[int]]()
        for operation in graph.operations:
            for quantity in operation.quantities:
                links.setdefault(quantity, []).append(~operation.id)
        near = reachable(
            [graph.target],
            lambda n: links.get(n, ()) if n >= 0 else graph.operations[~n].quantities,
        )
        return {amount.fact for amount, n in self.derivation.quantities.items() if n in near}

    def _is_of_interest(self, kind: Thing | None) -> bool:
        """Say whether things of a kind may be, or be inside, things that the answer rests on."""
        return any(
            known is None
            and kind is None
            or (
                known is not None
                and kind is not None
                and (
                    not self.overlaps.apart(kind, known)
                    or kind.noun in known.modifiers
                    and self.lexicon.fits(known.noun, "packaging")
                )
            )
            for known in self.kinds
        )

    def _is_anothers(self, lot: Lot) -> bool:
        """Say whether a lot is of someone who has a name, and takes no part in the answer."""
        parties = [lot.slots[slot] for slot in _PARTIES if slot in lot.slots]
        known = {
            value
            for other in self.behind
            for s, value in other.slots.items()
            if s in ("who", "holder")
        }
        return bool(parties) and all(
            p.sort is Sort.PERSON and p.name and p not in known for p in parties
        )

    def _is_idle_rate(self, rate: Relation, joined: set[int]) -> bool:
        lot = self.forms.facts[rate.slots["top"][0].fact]
        number = self.forms.facts[rate.slots["by"][0].fact]
        if (
            not isinstance(lot, Lot)
            or number.id in joined
            or not any(m.span in self.unused for m in _measures(number))
        ):
            return True
        if rate.slots["top"][0].measure == "money" and not lot.frame:
            is_of_goods = any(other.frame in ("buy", "sell", "") for other in self.behind)
            return (
                is_of_goods
                and not self._is_of_interest(lot.slots.get("what"))
                or not self._is_of_interest(_MONEY)
                and not any(o.measure("money") for o in self.behind)
            )
        return not self._is_of_interest(lot.slots.get("what")) or self._is_parallel(lot)

    def _is_parallel(self, lot: Lot) -> bool:
        """Say whether a lot differs in a slot from each lot of its kind that the answer rests on."""
        what = lot.slots.get("what")
        return self._is_anothers(lot) or all(
            any(
                self.overlaps.apart(value, other.slots[s])
                for s, value in lot.slots.items()
                if s in other.slots and s not in ("source", "goal")
            )
            for other in self.behind[:50]
            if what == other.slots.get("what")
            or not self.overlaps.apart(what, other.slots.get("what"))
        )

    def _is_excused(self, lot: Lot, is_joined: bool) -> bool:
        what, units = lot.slots.get("what"), self.lexicon.measures
        stated = [measure for measure in lot.measures if measure.span]
        for measure in stated:
            is_size = measure.name != COUNT and measure.name not in units
            if (
                measure.span in self.unused
                and is_size
                and not is_joined
                and self._is_of_interest(Thing(noun=measure.name))
            ):
                return False
        if (
            is_joined
            or lot.id in self.used
            or not lot.frame
            or lot.of is not None
            and lot.of in self.used
        ):
            return True
        traits = self.lexicon.verbs.frames[lot.frame].traits
        if (
            lot.measure("money")
            and "trade" not in traits
            and what != _MONEY
            and self._is_of_interest(_MONEY)
        ):
            return False  # goods that are given by their worth
        is_near = what is None and not stated and "idle" not in traits or self._is_of_interest(what)
        if not is_near or self._is_anothers(lot):
            return True
        if lot.mode is not Mode.ACTUAL:
            is_plan = lot.mode in (Mode.PLANNED, Mode.REQUIRED) and isinstance(
                self.forms.facts[self.forms.target.fact], Lot
            )
            return (
                is_plan
                and (bool(stated) or what != _MONEY)
                and all(other.mode is Mode.ACTUAL for other in self.behind)
                or self._is_parallel(lot)
                and (bool(stated) or len(lot.measures) > 1)
            )
        supposed = [other for other in self.behind if other.mode is not Mode.ACTUAL and other.frame]
        if any(
            other.measure(m.name)
            and not any(
                self.overlaps.apart(lot.slots.get(s), other.slots[s])
                for s in ("what", "who")
                if s in other.slots
            )
            for other in supposed
            for m in stated
        ):
            return False  # it may be an exception to the rate
        return (
            bool(stated)
            or "idle" in traits
            or lot.whole
            and "state" not in traits
            or what is None
            or self._is_parallel(lot)
            or lot.of is not None
        )


def _measures(fact: Lot | Relation) -> tuple[Measure, ...]:
    return fact.measures if isinstance(fact, Lot) else (fact.number,) if fact.number else ()
