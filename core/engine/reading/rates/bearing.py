"""Says whether what a rate tells of each thing bears on their hosts, as a question has it.

A host is a lot that tells what is done with the things. If each cake needs 3 eggs, whoever makes
cakes uses eggs, and whoever buys cakes does not. The pages list, for each role that a rate's
amount may play, the verbs of the hosts and those of the question.
"""

from collections.abc import Sequence

from core.engine.model.forms import DURATIONS, Mode
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.lots.senses import may_describe
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.rates.table import Rate, RateTable

_HOSTED_AS = {"fare": "cost", "dealt": "demand", "riders": "demand"}  # roles that share hosts


def _is_past(lot: Draft) -> bool:
    """Say whether a question is of what has happened."""
    return lot.mode is Mode.ACTUAL and lot.marked(Mark.PAST) and not lot.marked(*AHEAD)


class Bearing(Component):
    """Compares a question with a rate and with the hosts of its things."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates = rates

    def is_same(self, lot: Draft, told: Draft) -> bool:
        """Say whether a question's verb is that of a lot, or a general one for it."""
        is_named = lot.verb in ("", told.verb) or not told.verb or self.story.has_general_verb(lot)
        return lot.frame == told.frame and is_named

    def is_as_told(self, lot: Draft, hosts: Sequence[Draft]) -> bool:
        """Say whether a question has the verb of each host."""
        return all(self.is_same(lot, t) or may_describe(lot, t, self.lexicon) for t in hosts)

    def is_real(self, lot: Draft, hosts: Sequence[Draft]) -> bool:
        """Say whether the hosts have happened, if the question says that its lot has."""
        modes = {Mode.ACTUAL} if _is_past(lot) else {*Mode} - {Mode.DENIED}
        return all(host.mode in modes or host.does("need") for host in hosts)

    def is_the_hosts(self, lot: Draft, rate: Rate, hosts: Sequence[Draft]) -> bool:
        """Say whether a question is of whoever has or handles the things, or of the things."""
        who = lot.who
        doers = [t for t in (*hosts, rate.lot) if t.who and not self._is_spread_over_doers(t)]
        if not who or who.noun == rate.per:
            return True
        is_entered = any(t.does("arrives") and t.slots.get("to") == who for t in self.story.told)
        is_known = doers or not who.modifiers or is_entered or self.story.is_of_the_scene(who)
        return bool(is_known) and all(self.within(told.who, who) for told in doers)

    def _is_spread_over_doers(self, lot: Draft) -> bool:
        return any(rate.lot is lot and rate.is_their_own for rate in self.rates.told)

    def follows(self, lot: Draft, rate: Rate, hosts: Sequence[Draft]) -> bool:
        """Say whether a question's verb tells what becomes of a rate's amount."""
        roles = self._of_doing(rate, lot) if rate.is_doing else self._of_value(rate, lot)
        if "measure" in roles and self.is_as_told(lot, hosts):
            return True  # whoever reads books reads their pages, for as long as they take
        if self._is_of_members(rate, lot):
            return all(host.is_count for host in hosts)
        if "contents" in roles and (is_held := self._is_held(lot, rate, hosts)) is not None:
            return is_held
        if "input" in roles and lot.is_count:
            roles = ["stock"] * (lot.marked(Mark.PAST) and rate.lot.does("need", "put"))
        return any(
            self.is_in(lot, f"{role}_asked") and all(self._hosts(t, role, rate) for t in hosts)
            for role in roles
        )

    def _is_of_members(self, rate: Rate, lot: Draft) -> bool:
        """Say whether a question asks of a class what each of its pupils does."""
        scope = rate.lot
        is_summed = scope.is_change or scope.does("need") or self.fits(scope.verb, "finishing")
        is_body = self.fits(noun_in(lot, "who"), "institution")
        return rate.is_their_own and is_summed and is_body and self.is_same(lot, scope)

    def _is_held(self, lot: Draft, rate: Rate, hosts: Sequence[Draft]) -> bool | None:
        """Say whether some containers hold what is asked for. None if nothing is asked of that."""
        if lot.mode is Mode.POSSIBLE or lot.frame == "hold":
            return self.is_in(lot, "room_asked")
        if not (lot.is_count and (lot.who is None or lot.who.noun == rate.per)):
            return None
        is_gone = any(host.does("loses") for host in hosts) and not lot.marked(Mark.THAT)
        return not (is_gone or rate.is_capacity)

    def _hosts(self, host: Draft, role: str, rate: Rate) -> bool:
        """Say whether a host's doing gives a rate's amount some role."""
        is_told = rate.is_doing and not rate.is_their_own  # the rate tells its doer's own doing
        if role in ("input", "time", "stock") and (is_told or "doing" in host.slots):
            return True
        if role == "time" and self.is_in(host, "in_batches"):
            return False
        return self.is_in(host, f"{_HOSTED_AS.get(role, role)}_hosts")

    def is_in(self, lot: Draft, name: str) -> bool:
        """Say whether a class has a lot's verb, or has "any" and one of its traits."""
        members = self.lexicon.nouns.members
        words = {lot.word, lot.verb, *(f"any {trait}" for trait in lot.traits)}
        return any(not words.isdisjoint(members(found)) for found in (name, *members(name)))

    def may_supply(self, lot: Draft, rate: Rate, hosts: Sequence[Draft]) -> bool:
        """Say whether some lots leave their things there for the groups that are asked about."""
        if self.is_as_told(lot, hosts) or self.is_as_told(rate.lot, hosts):
            return True
        are_own = all(t.who == lot.who and self.is_in(t, "not_at_hand") for t in hosts)
        if are_own and lot.mode is Mode.POSSIBLE:
            return False
        is_priced = rate.is_price or rate.lot.word == "cost"
        if is_priced and lot.does("sell"):
            return not all(host.is_count or host.does("pay") for host in hosts)
        is_bought = is_priced or rate.lot.does("need")
        if (
            is_bought
            and _is_past(lot)
            and all(t.is_count and not t.marked(Mark.PAST) for t in hosts)
        ):
            return False  # what she has now was not spent
        is_sold = rate.top == "money" or lot.does("need", "use", "act") and rate.is_size
        return not all(self.is_in(t, "parting") and not (is_sold and t.does("sell")) for t in hosts)

    def _of_value(self, rate: Rate, lot: Draft) -> list[str]:
        """Return the roles that a price, a size or a weight may play."""
        scope = rate.lot
        if rate.top == "money" and not scope.frame:
            is_past = lot.marked(Mark.PAST) and not lot.marked(*AHEAD)
            return ["cost"] if is_past else ["cost", "income"]
        if rate.is_price:
            return ["fare", "demand"]
        if not rate.is_size:
            return ["measure"]
        if self.fits(scope.noun, "score"):
            return ["measure", "score"]
        further = {
            "measure": not rate.is_capacity,
            "makings": not self.fits(scope.noun, "section"),
            "riders": self.fits(rate.per, "vehicle") and not rate.is_capacity,
        }
        return ["contents", "filling", *filter(further.get, further)]

    def _of_doing(self, rate: Rate, lot: Draft) -> list[str]:
        """Return the roles that the amount of an event for each thing may play."""
        scope, is_own = rate.lot, rate.is_their_own
        is_people = is_own and self.lexicon.nouns.is_person(rate.per)
        if rate.top in DURATIONS and (is_own or scope.does("pay")) and not is_people:
            return ["measure", "time", "demand"]
        if scope.does("sell"):
            return ["income"]
        if scope.does("need", "put") or self.fits(scope.verb, "expending"):
            return [] if is_people else ["input", "demand"]
        if scope.does("get") and is_own:
            return ["demand"] + ["dealt"] * (lot.who is None or lot.mode is Mode.REQUIRED)
        if self.fits(scope.verb, "consuming") or scope.does("loses", "carries") and not is_own:
            return ["demand"]
        is_kept = is_own and scope.slots.get("to") in (None, lot.who) and "for" not in scope.slots
        is_yield = scope.does("give", "produce", "make", "earn") and not is_people
        return ["yield"] * is_yield + ["fees"] * scope.does("pay") if is_kept else []
