"""Finds the amount that a rate divides: what is packed, shared out or used up."""

from collections.abc import Callable

from core.common.errors import ambiguous
from core.engine.model.forms import COUNT, DURATIONS, Amount, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.marks import AHEAD, LATEST, Mark
from core.engine.reading.rates.table import Rate, RateTable

_USING = frozenset({"loses", "carries", "need", "unclear", "state"})  # these draw on a supply


def _is_put_into(lot: Draft, groups: str) -> bool:
    """Say whether a lot is of things that are shared out, packed, or used to make the groups."""
    is_used = lot.marked(Mark.IMPLIED) and lot.does("loses") and lot.slots.keys() & {"doing", "for"}
    is_for = any(groups in (value.noun, *value.modifiers) for value in lot.slots.values())
    return bool(lot.does("share", "put") or is_used and groups and is_for)


def _may_have(owner: Thing, lot: Draft) -> bool:
    return not (lot.who and lot.who.sort is Sort.PERSON) or owner in (lot.who, lot.slots.get("to"))


class Supplies(Component):
    """Finds a rate's supply: the 24 eggs of "has 24 eggs. Each cake needs 3"."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references = rates, rates.references

    def of(
        self, rate: Rate, lot: Draft, kind: Thing | None, present: Callable[[Amount], Amount]
    ) -> Amount:
        """Return the supply of an open rate. `present` takes those who are absent from a stock."""
        story, scope, span = self.story, rate.lot, lot.span
        if self._has_other_groups(rate, lot):
            raise ambiguous("groups of another kind may have some of these", span)
        told = self.references.mentions(kind, rate.top, [scope])
        self.references.check_no_subsets(told)
        own = [found for found in told if self._is_of_rate(found, rate)]
        if when := lot.slots.get("when"):
            own = [found for found in own if not self.apart(found.slots.get("when"), when)]
            if not (own and all(self.within(found.slots.get("when"), when) for found in own)):
                return story.unknown(span, story.usual_unit(rate.top, kind))
        is_output = rate.per in DURATIONS and not scope.does("loses")
        if own and (is_output or len(own) == len(told)):
            if all(noun_in(t, "doing") == lot.word or rate.is_their_own for t in own):
                rate.suppose()
            return self.references.only(own, kind, rate.top, span)
        if told and [t for t in told if _is_put_into(t, lot.noun)] == told[-1:]:
            return told[-1].amount(rate.top)
        if gone := [found for found in told if self._may_be_for(found, rate, lot)]:
            is_done = lot.mode is Mode.ACTUAL and not lot.marked(*AHEAD)
            is_plain = all(found.is_count or found in gone for found in told)
            if not (is_done and is_plain and all(self._is_for(t, rate, lot) for t in gone)):
                return story.unknown(span, story.usual_unit(rate.top, kind))
            story.assume("all_shared", span)
            if scope.frame:
                rate.suppose()
            return self.references.only(gone, kind, rate.top, span)
        is_goal = told and all(found.mode is not Mode.ACTUAL for found in told)
        is_dealt = scope.word == "get" and rate.is_their_own  # "each room gets 7"
        if scope.frame and not (is_goal or is_dealt or scope.does(*_USING)):
            return scope.amount(rate.top)
        story.assume("all_shared", span)
        if scope.frame and self._is_recounted(kind, scope):
            return scope.amount(rate.top)
        if scope.frame:
            rate.suppose()
        owner = lot.who if lot.who and lot.who.sort is not Sort.PLACE else scope.who
        if owner and owner.sort is Sort.PERSON and not any(_may_have(owner, t) for t in told):
            return story.unknown(span, story.usual_unit(rate.top, kind))
        every = self.references.all_of(kind, rate.top, span, owner=owner, besides=[scope])
        return present(every)

    def _has_other_groups(self, rate: Rate, asked: Draft) -> bool:
        """Say whether the groups that are asked about stand beside others, as vans do by cars."""
        if asked.mode is not Mode.ACTUAL or asked.main != COUNT:
            return False
        side, top = self.rates.side, self.rates.side(rate, rate.top)
        kinds = [told.what for told in self.story.told if told.what]
        is_listed = any(self.within(one, asked.what) for kind in kinds for one in kind.members)
        rivals = (r for r in self.rates.told if r.per_kind and r.per != rate.per)
        is_rivalled = any(side(rival, rival.top) == top for rival in rivals)
        others = {kind.noun for kind in kinds} - {top.noun, rate.per}
        is_shared = top.noun in self.lexicon.facts and bool(others)  # stools, too, have legs
        return is_listed or asked.is_count and (is_rivalled or is_shared)

    def _may_be_for(self, loss: Draft, rate: Rate, asked: Draft) -> bool:
        """Say whether what leaves a stock may be the supply, in place of what remains."""
        if not loss.is_change or loss.does("gains", "arrives") or not self._has_stock(loss):
            return False
        if loss.does("departs") and self.fits(rate.per, "vehicle"):
            return True
        is_dealt = loss.does("gives") and "to" not in loss.slots and rate.lot.does("get")
        is_done = asked.mode is Mode.ACTUAL and not asked.marked(*AHEAD)
        return is_done and (is_dealt or self._is_for(loss, rate, asked))

    def _has_stock(self, loss: Draft) -> bool:
        return any(t.is_count and not self.apart(t.what, loss.what) for t in self.story.told)

    def _is_for(self, loss: Draft, rate: Rate, asked: Draft) -> bool:
        """Say whether what leaves a stock goes at a rate, or to its groups."""
        ends = {noun_in(loss, slot) for slot in ("to", "for", "doing") if slot in loss.slots}
        is_spent = loss.verb == "use" or loss.does("pay")
        is_input = rate.is_price or rate.lot.does("need", "use", "pay")
        verb = loss.word.partition(" ")[0]
        is_named = verb in (asked.word, rate.lot.word) and asked.word != "use"
        return ends == {rate.per} or not ends and (is_named or is_spent and is_input)

    def _is_of_rate(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a lot tells of the doing of a rate, by its doer or by their team."""
        scope = rate.lot
        is_verb = lot.verb == scope.verb or not (lot.verb and scope.verb)
        is_team = rate.is_their_own and lot.who and lot.who.sort is Sort.BODY
        is_doer = lot.who == scope.who or not (lot.who and scope.who) or is_team
        return bool(scope.frame and lot.frame == scope.frame and is_verb and is_doer)

    def _is_recounted(self, kind: Thing | None, scope: Draft) -> bool:
        """Say whether the story tells what is left after the event of a rate."""
        later = [lot for lot in self.story.told if lot.is_count and lot.id > scope.id]
        return any(t.marked(*LATEST) and self.within(t.what, kind) for t in later)
