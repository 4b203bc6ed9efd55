"""Finds the amounts of the story that a rate is put to: its things, its time or its supply."""

from collections.abc import Iterator, Sequence

from core.engine.model.forms import COUNT, DURATIONS, MONEY, Amount, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, Moment, noun_in
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.rates.matching import RateMatcher
from core.engine.reading.rates.table import Rate, RateTable
from core.engine.reading.reference.kinds import Goods

_USING = frozenset({"loses", "carries", "need", "unclear", "state"})  # these draw on a supply


def _is_put_into(lot: Draft, groups: str) -> bool:
    """Say whether a lot is of things that are shared out, packed, or used to make the groups."""
    is_used = lot.marked(Mark.IMPLIED) and lot.does("loses") and lot.slots.keys() & {"doing", "for"}
    is_for = any(groups in (value.noun, *value.modifiers) for value in lot.slots.values())
    return bool(lot.does("share", "put") or is_used and groups and is_for)


def _may_have(owner: Thing, lot: Draft) -> bool:
    return not (lot.who and lot.who.sort is Sort.PERSON) or owner in (lot.who, lot.slots.get("to"))


class Extents(Component):
    """Finds a rate's extent: the 4 lawns of "earns $5 a lawn. He mows 4 lawns"."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references = rates, rates.references
        self.matcher = RateMatcher(rates)

    def hosts(self, rate: Rate, side: str, asked: Draft) -> list[Draft]:
        """Return the lots that tell of one side of a rate, and that a question may be of."""
        scope, measure = rate.lot, self.rates.side(rate, side).measure
        if side == rate.per and self._is_own(rate):
            return [scope.of or scope]
        if side == rate.per and side in DURATIONS:
            return self._spent(rate)
        told = self.references.mentions(self._kind(rate, side, asked), measure, [scope])
        return [t for t in told if not self.apart(t.slots.get("when"), asked.slots.get("when"))]

    def _is_own(self, rate: Rate) -> bool:
        """Say whether a rate is of one lot, which has an amount."""
        return not rate.is_open and rate.lot.has_amount

    def is_told(self, rate: Rate, side: str, asked: Draft) -> bool:
        """Say whether the story tells an amount of one side of a rate, other than by open rates."""
        scopes = [other.lot for other in self.rates.told if other.is_open and other is not rate]
        told = [t for t in self.hosts(rate, side, asked) if t not in scopes and t.has_amount]
        if any(not t.marked(Mark.CONTENTS) or self._is_sized(t) for t in told):
            return True
        kind = self._kind(rate, side, asked)
        return side == rate.per and kind is not None and bool(self.references.sizes(kind))

    def _is_sized(self, contents: Draft) -> bool:
        """Say whether the story tells how much some containers hold."""
        sizes = [rate for rate in self.rates.told if rate.is_size and not rate.is_capacity]
        return any(
            r.top == contents.main and r.per == noun_in(contents.of or contents, "what")
            for r in sizes
        )

    def amount(self, rate: Rate, side: str, asked: Draft) -> Amount:
        """Return the story's amount of one side of a rate, as far as a question is of it."""
        scope, (measure, whole) = rate.lot, self.rates.side(rate, side)
        if side == rate.top:
            return self.supply(rate, asked)
        if self._is_own(rate):
            return scope.of.amount(COUNT) if scope.of else scope.amount(side)
        kind, hosts = self._kind(rate, side, asked), self.hosts(rate, side, asked)
        every = self.references.mentions(whole and self.references.as_told(whole), measure, [scope])
        if rate.is_open and rate.is_doing and (hosts == every or side in DURATIONS):
            return scope.amount(side)  # which `find` ties to the story
        self.references.check_no_subsets(hosts)
        if rate.is_doing:
            rate.suppose()
        others = [scope, *(told for told in every if told not in hosts)]
        return self.references.all_of(kind, measure, asked.span, None, asked.who, others)

    def _kind(self, rate: Rate, side: str, asked: Draft) -> Thing | None:
        """Return the things of one side. "For the red pens" and "do the boys need" narrow them."""
        kind = MONEY if side == "money" else self.rates.side(rate, side).kind
        kind = (
            rate.lot.what if side == rate.top != "money" else kind and self.references.as_told(kind)
        )
        is_seats = side == rate.top and kind and self.fits(kind.noun, "seating")
        if kind and is_seats and not self.references.is_told(kind):
            kind = Thing(noun="person")
        for slot in ("who", "for", "with", "from", "where"):
            if (value := asked.slots.get(slot)) and value.noun and value.sort is not Sort.PERSON:
                named = Thing(noun=value.noun, modifiers=value.modifiers)
                kind = named if kind and self.within(named, kind) else kind
        return kind

    def supply(self, rate: Rate, lot: Draft) -> Amount:
        """Return the amount that is put into groups, or used up at a rate."""
        story, scope, span = self.story, rate.lot, lot.span
        if not rate.is_open:
            return scope.amount(rate.top)
        kind = self._kind(rate, rate.top, lot)
        if self.fits(scope.noun, "seating") and kind and not self.fits(kind.noun, "seating"):
            story.assume("one_seat_each", span)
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
        return self.references.all_of(kind, rate.top, span, owner=owner, besides=[scope])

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

    def unrated(self, hosts: Sequence[Draft], top: Thing | None) -> Iterator[Draft]:
        """Yield the lots told beside some hosts that have no rate, and so may add to its top."""
        doings = {(host.frame, host.who) for host in hosts}
        for other in self.story.told:
            is_beside = (other.frame, other.who) in doings and other not in hosts
            if (
                is_beside
                and other.is_numbered
                and other.what
                and self.apart(other.what, top or MONEY)
            ):
                if other.what != MONEY and not any(t.of is other or other.of is t for t in hosts):
                    yield other

    def find(self, rate: Rate, per: Goods) -> None:
        """Tie a rate to its extent."""
        lot, verb = rate.lot, rate.verb
        self.story.cite(Thing(noun=verb), by=lot)
        if per.measure == COUNT and per.kind:
            many = self._things(rate, self.references.as_told(per.kind), verb)
        else:
            many = self._time(rate)
        if many:
            if per.measure != COUNT and lot.mode is Mode.POSSIBLE:
                lot.mode = Mode.ACTUAL  # it did work, at the rate that it can
            lot.whole, lot.further = False, True
            self.story.equate(lot.amount(rate.per), many, lot.span)

    def _things(self, rate: Rate, kind: Thing, verb: str) -> Amount | None:
        """Return how many things a rate is for, unless that is unknown or is settled here."""
        lot = rate.lot
        told = self.references.mentions(kind, COUNT, [lot])
        others = [found for found in told if self._is_anothers(found, lot)]
        told = [found for found in told if found not in others]
        self.references.check_no_subsets(told)
        if verb and not all(self.matcher.is_done_by(found, verb) for found in told):
            self._all_but_denied(rate, kind, verb, told)
            return None
        if not (told or self.references.sizes(kind)) or self._is_contested(rate, told):
            return None
        if self._are_its_sales(lot, told):
            for sale in told:
                takings, many = sale.amount("money"), sale.amount(COUNT)
                self.story.relate("each", lot.span, top=takings, per=many, by=rate.number)
            rate.suppose()
            return None
        self._for_the_others(lot, told)
        is_dated = all("when" in found.slots and not found.is_count for found in told)
        if is_dated and (len(told) > 1 or told and "when" not in lot.slots):
            self._at_each_time(rate, told, COUNT)
            return None
        at, owner = self._moment(lot, told), lot.who if others else None
        return self.references.all_of(kind, COUNT, lot.span, at, owner, [lot, *others])

    def _are_its_sales(self, lot: Draft, told: list[Draft]) -> bool:
        """Say whether what is earned for each thing is all that selling it is said to bring in."""
        asked = [found for found in self.story.drafts if found.asked and found.word]
        is_priced = self.rates.prices or any(t.is_numbered_in("money") for t in self.story.told)
        are_sales = told and all(t.does("sell") and t.who in (None, lot.who) for t in told)
        is_asked = asked and all(found.does("earn") for found in asked)
        return bool(lot.does("earn") and are_sales and is_asked and not is_priced)

    def _is_anothers(self, found: Draft, lot: Draft) -> bool:
        if not (found.who and lot.who) or lot.who.sort is Sort.GROUP:
            return False
        return found.who.sort is lot.who.sort and self.apart(found.who, lot.who)

    def _is_contested(self, rate: Rate, told: list[Draft]) -> bool:
        """Say whether two doers have a rate for the things, so that each may have only some."""
        lot = rate.lot
        return len({found.who for found in told} - {lot.who}) > 1 and any(
            (other.per, other.per_kind, other.lot.frame, other.lot.what)
            == (rate.per, rate.per_kind, lot.frame, lot.what)
            for other in self.rates.told
            if other.lot.who != lot.who
        )

    def _moment(self, lot: Draft, told: list[Draft]) -> Moment | None:
        """Return when the things are counted: just before the rate's event, or at the end."""
        earlier = [found for found in told if found.at < lot.at]
        is_past, before = lot.marked(Mark.PAST), self.story.before(lot)
        is_all_earlier = earlier and not any(found.at > lot.at for found in told)
        if is_all_earlier or is_past and any(found.is_count for found in earlier):
            return before
        if is_past or not (any(t.is_change for t in told) and any(t.is_count for t in told)):
            return None
        return self.story.choose(
            [before, None],
            lot.span,
            lambda at: "of those at that time" if at else "of those at the end",
        )

    def _at_each_time(self, rate: Rate, told: list[Draft], measure: str) -> None:
        """Add an event for each time: what is earned for a lawn is earned when it is mowed."""
        story, scope = self.story, rate.lot
        for found in told:
            case = scope.copy(
                whole=False, further=found is not told[0], marks=scope.marks - {Mark.RATE}
            )
            case.slots["when"] = found.slots["when"]
            story.add(case, found.at).amount()
            story.equate(case.amount(rate.per), found.amount(measure), scope.span)
        rate.suppose()

    def _for_the_others(self, lot: Draft, told: list[Draft]) -> None:
        """Add an unknown amount for things with no rate: if hats take yarn, scarves may too."""
        if "for" not in lot.slots or not told:
            return
        rated = [rate.per_kind for rate in self.rates.told if rate.per_kind]
        alike = [t for t in self.story.told if (t.frame, t.who) == (told[0].frame, told[0].who)]
        for other in alike:
            if not (other.is_numbered and other.what) or other in told:
                continue
            if self.apart(other.what, lot.what) and not any(
                self.within(other.what, k) for k in rated
            ):
                unknown = lot.copy(span=other.span, whole=False, further=True, marks=frozenset())
                unknown.slots["for"] = other.what
                self.story.add(unknown, lot.at).amount()

    def _all_but_denied(self, rate: Rate, kind: Thing, verb: str, told: list[Draft]) -> None:
        """Tie a rate to the other 3 members, if 2 of 5 did not come."""
        lot = rate.lot
        denied = [t for t in self.story.told if t.mode is Mode.DENIED and t.word == verb]
        denied = [t for t in denied if t.is_numbered and self.within(t.what, kind)]
        if len(denied) == len(told) == 1 and told[0].is_count:
            lot.whole, lot.further = False, True
            every, absent = told[0].amount(COUNT), denied[0].amount(COUNT)
            self.story.relate("more", lot.span, left=every, right=absent, by=lot.amount(rate.per))

    def _spent(self, rate: Rate) -> list[Draft]:
        """Return the lots that tell how long someone does, by another verb, what a rate is of."""
        lot = rate.lot
        told = self.references.mentions(None, rate.per, [lot])
        told = [t for t in told if t.is_numbered_in(rate.per) or t.main == rate.per]
        spent = [
            t for t in told if self._is_beside(t, lot) and self.matcher.spends_time_on(t, rate)
        ]
        is_daily = rate.per == "days" and len(told) == 1 and not rate.verb
        is_daily = is_daily and told[0].sentence in (lot.sentence, lot.sentence - 1)
        if is_daily and told[0].is_numbered and not spent and self.within(told[0].who, lot.who):
            is_stay = (
                told[0].sentence == lot.sentence
                or not told[0].what
                and told[0].marked(Mark.PAST)
                and lot.marked(Mark.PAST)
            )
            return told if is_stay else []  # "was at camp for 5 days and swam 3 laps every day"
        return spent

    def _time(self, rate: Rate) -> Amount | None:
        """Return how long a rate runs."""
        lot, spent = rate.lot, self._spent(rate)
        if len(spent) > 1 and all("when" in found.slots for found in spent) and self._is_dated():
            if lot.mode is Mode.POSSIBLE:
                lot.mode = Mode.ACTUAL
            self._at_each_time(rate, spent, rate.per)
            return None
        for found in spent:
            found.of = lot
        return self.references.only(spent, None, rate.per, lot.span) if spent else None

    def _is_dated(self) -> bool:
        """Say whether the question is of some one time."""
        return any(lot.asked and "when" in lot.slots for lot in self.story.drafts)

    def _is_beside(self, found: Draft, lot: Draft) -> bool:
        """Say whether a lot of another verb has the doer, the place and the time of a rate's."""
        is_only = len(self.rates.told) == 1
        return (
            found.frame != lot.frame
            and self.within(found.who, lot.who)
            and all(
                self.within(found.slots[slot], lot.slots[slot]) if slot in found.slots else is_only
                for slot in ("where", "when")
                if slot in lot.slots
            )
        )
