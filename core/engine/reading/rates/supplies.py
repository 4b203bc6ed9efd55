"""Finds the amount that a rate divides: what is packed, shared out or used up."""

from collections.abc import Callable

from core.common.errors import ambiguous
from core.engine.model.forms import COUNT, DURATIONS, Amount, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.marks import AHEAD, BESIDES, LATEST, Mark
from core.engine.reading.rates.table import Rate, RateTable
from core.engine.reading.reference.pronouns import SEVERAL

_USING = frozenset({"loses", "carries", "need", "unclear", "state"})  # these draw on a supply


def _is_spread(lot: Draft) -> bool:
    """Say whether things may go into groups, and not into one place such as "the big garden"."""
    place = lot.slots.get("to")
    return not (place and place.modifiers and place.sort is Sort.PLACE and place.name != SEVERAL)


def _is_put_into(lot: Draft, groups: str) -> bool:
    """Say whether a lot is of things that are shared out, packed, or used to make the groups."""
    is_used = lot.marked(Mark.IMPLIED) and lot.does("loses") and lot.slots.keys() & {"doing", "for"}
    is_for = any(groups in (value.noun, *value.modifiers) for value in lot.slots.values())
    return bool(lot.does("share", "put") and _is_spread(lot) or is_used and groups and is_for)


def _may_have(owner: Thing | None, told: list[Draft]) -> bool:
    """Say whether some things may be their asker's, or else are plainly another person's."""
    if not (owner and owner.sort is Sort.PERSON):
        return True
    return any(
        not (t.who and t.who.sort is Sort.PERSON) or owner in (t.who, t.slots.get("to"))
        for t in told
    )


def _is_stock(lot: Draft) -> bool:
    return lot.is_count or lot.is_change and lot.does("gains") and not lot.marked(Mark.RATE)


def _is_done(asked: Draft) -> bool:
    return asked.mode is Mode.ACTUAL and not asked.marked(*AHEAD)


class Supplies(Component):
    """Finds a rate's supply: the 24 eggs of "has 24 eggs. Each cake needs 3"."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references = rates, rates.references

    def of(
        self, rate: Rate, lot: Draft, kind: Thing | None, present: Callable[[Amount], Amount]
    ) -> Amount:
        """Return the supply of an open rate. `present` takes those who are absent from a stock."""
        if self._has_other_groups(rate, lot):
            raise ambiguous("groups of another kind may have some of these", lot.span)
        told = self.references.mentions(kind, rate.top, [rate.lot])
        self.references.check_no_subsets(told)
        if lot.does("acquires") and _is_done(lot) and any(self._is_used(t, rate) for t in told):
            return self._unknown(rate, kind, lot)  # more were bought than are left
        if (named := self._named(rate, lot, told)) is None:
            return self._stock(rate, lot, kind, told, present)
        if not named:
            return self._unknown(rate, kind, lot)
        if named == told[-1:] and _is_put_into(named[0], lot.noun):
            return named[0].amount(rate.top)
        return self.references.only(named, kind, rate.top, lot.span)

    def _is_used(self, lot: Draft, rate: Rate) -> bool:
        """Say whether some of what packs hold is gone from a stock."""
        return rate.is_size and lot.does("loses") and self._has_stock(lot)

    def _unknown(self, rate: Rate, kind: Thing | None, asked: Draft) -> Amount:
        return self.story.unknown(asked.span, self.story.usual_unit(rate.top, kind))

    def _named(self, rate: Rate, asked: Draft, told: list[Draft]) -> list[Draft] | None:
        """Return the events that are the supply: none if that is unclear, None if a stock is."""
        own = [found for found in told if self._is_of_rate(found, rate)]
        if (when := asked.slots.get("when")) and when not in self.story.settings:
            own = [found for found in own if not self.apart(found.slots.get("when"), when)]
            if not (own and all(self.within(found.slots.get("when"), when) for found in own)):
                return []
        is_output = rate.per in DURATIONS and not rate.lot.does("loses")
        if own and (is_output or len(own) == len(told)):
            if all(self._is_spelt_out(t, rate, asked) for t in own):
                rate.suppose()
            return own
        packed = [found for found in told if _is_put_into(found, asked.noun)]
        if packed and packed[-1] is told[-1] and (len(packed) == 1 or told[-1].marked(Mark.REST)):
            return packed[-1:]
        return self._gone(rate, asked, told)

    def _is_spelt_out(self, event: Draft, rate: Rate, asked: Draft) -> bool:
        """Say whether a rate only tells how an event went, and is no further one."""
        scope = rate.lot
        is_dealt = scope.slots.items() ^ event.slots.items() == {("to", scope.slots.get("to"))}
        return (
            is_dealt
            and not scope.marked(*BESIDES)
            or rate.is_their_own
            or noun_in(event, "doing") == asked.word
        )

    def _gone(self, rate: Rate, asked: Draft, told: list[Draft]) -> list[Draft] | None:
        """Return the losses from a stock that went to a rate's groups, if any may have."""
        if not (gone := [found for found in told if self._may_be_for(found, rate, asked)]):
            return None
        is_plain = all(_is_stock(found) or found in gone for found in told)
        if not (_is_done(asked) and is_plain and all(self._is_for(t, rate, asked) for t in gone)):
            return []
        self.story.assume("all_shared", asked.span)
        if rate.lot.frame:
            rate.suppose()
        return gone

    def _stock(
        self,
        rate: Rate,
        asked: Draft,
        kind: Thing | None,
        told: list[Draft],
        present: Callable[[Amount], Amount],
    ) -> Amount:
        """Return all that there is of a kind, if a rate draws on that."""
        scope = rate.lot
        is_goal = told and all(found.mode is not Mode.ACTUAL for found in told)
        is_dealt = scope.word == "get" and rate.is_their_own  # "each room gets 7"
        if scope.frame and not (is_goal or is_dealt or scope.does(*_USING)):
            return scope.amount(rate.top)
        is_past = scope.is_change and asked.marked(Mark.PAST) and _is_done(asked)
        is_stocked = any(found.id < scope.id for found in told)
        if is_past and is_stocked and any(t.is_change and t.id > scope.id for t in told):
            return self._unknown(rate, kind, asked)  # these may come after the groups are made
        self.story.assume("all_shared", asked.span)
        if scope.frame and self._is_recounted(kind, scope):
            return scope.amount(rate.top)
        if scope.frame:
            rate.suppose()
        for placed in (t for t in told if t.does("put") and t.is_change and not _is_spread(t)):
            self.story.reframe(placed, "use", placed.verb)  # they are no longer there to be grouped
        owner = asked.who if asked.who and asked.who.sort is not Sort.PLACE else scope.who
        if not _may_have(owner, told) or self._are_taken_from_a_task(told):
            return self._unknown(rate, kind, asked)
        return present(self.references.all_of(kind, rate.top, asked.span, None, owner, [scope]))

    def _are_taken_from_a_task(self, told: list[Draft]) -> bool:
        """Say whether the only real lots are some of those that are still to be dealt with."""
        tasks = [t for t in self.story.told if t.mode in (Mode.REQUIRED, Mode.PLANNED)]
        return any(
            found.marked(Mark.DEFINITE, Mark.OMITTED) and found.mode is Mode.ACTUAL
            for task in tasks
            for found in told[:1]
            if task.is_numbered and task.id < found.id and self.within(found.what, task.what)
        )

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
        return _is_done(asked) and (is_dealt or self._is_for(loss, rate, asked))

    def _has_stock(self, loss: Draft) -> bool:
        return any(_is_stock(t) and not self.apart(t.what, loss.what) for t in self.story.told)

    def _is_for(self, loss: Draft, rate: Rate, asked: Draft) -> bool:
        """Say whether what leaves a stock goes at a rate, or to its groups."""
        ends = {noun_in(loss, slot) for slot in ("to", "for", "doing") if slot in loss.slots}
        is_spent = self.fits(loss.verb, "expending") or loss.does("pay")
        is_input = rate.is_price or rate.lot.does("need", "use", "pay")
        is_named = loss.word.partition(" ")[0] in (asked.word, rate.lot.word)
        is_named |= predicate(loss) == predicate(asked)
        if ends:
            return ends == {rate.per} and _is_spread(loss)
        return is_named and not self.fits(asked.word, "expending") or is_spent and is_input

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
