"""The reasons for which the number of a comparison or of a rate may go unused."""

from core.engine.model.forms import TALLY, Lot, Mode, Overlap, Relation
from core.engine.rules.support import Support, is_named, members


class IdleRelations(Support):
    """Judges the relations that an answer does not rest on."""

    def is_idle_relation(self, relation: Relation, joined: set[int]) -> bool:
        """Say whether a relation's number may go unused.

        It may in a recount, in a comparison of two lots, and in a rate of other things.
        """
        sides = [self.forms.facts[n] for n in members(relation)]
        lots = [side for side in sides if isinstance(side, Lot)]
        if relation.name == TALLY:
            return True
        if relation.name == "equal" and not lots and joined.isdisjoint(members(relation)):
            rates = [rate for rate in self.rates if rate.slots["by"][0].fact in members(relation)]
            return bool(rates) and all(self.is_idle_relation(rate, joined) for rate in rates)
        if relation.name in ("rate", "each"):
            return bool(lots) and self._is_idle_rate(relation, lots[0], joined)
        if relation.name in ("more", "times", "over") and len(lots) == 2:
            parties = [lot.slots.get("holder") or lot.slots.get("who") for lot in lots]
            is_plain = all(party and is_named(party) for party in parties) and all(
                lot.frame == lots[0].frame != "measure" for lot in lots
            )
            return is_plain or relation.name == "more" and not self.is_echo
        return relation.name in ("equal", "product") and not joined.isdisjoint(members(relation))

    def _is_idle_rate(self, rate: Relation, lot: Lot, joined: set[int]) -> bool:
        """Say whether a rate of a lot may go unused, as may the price of what nobody buys."""
        what = lot.slots.get("what")
        if rate.slots["top"][0].measure == "money" and not lot.frame:
            if not any(other.measure("money") for other in self.behind):
                return not self.is_echo or len(self.unused) == 1
            if not (what and self.lexicon.nouns.is_goods(what.noun)):
                return False  # a delivery or an admission is paid for without being bought
            is_stock = any(other.id in self.totals.held for other in self.behind)
            is_told = any(
                other.frame and self.overlaps.within(other.slots.get("what"), what)
                for other in self.totals.lots.values()
            )
            is_bought = any(
                self.overlaps(what, known) not in (Overlap.APART, Overlap.UNKNOWN)
                or self.packs(known, what)
                for known in filter(None, self.kinds)
            )
            return not (self.is_echo or is_bought or is_stock and is_told)
        if self.is_echo:
            return False
        if rate.slots["by"][0].fact in joined and lot.id not in self.used:
            return all(other.mode is not Mode.SUPPOSED or not other.frame for other in self.behind)
        return not self.is_of_interest(what) or bool(lot.frame) and self.is_parallel(lot)
