"""Finds the amounts of the story that a rate is put to: its things, its time or its supply."""

from collections.abc import Iterator, Sequence

from core.common.errors import Span, unsupported
from core.engine.model.forms import COUNT, DURATIONS, MONEY, PEOPLE, Amount, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, Moment, noun_in
from core.engine.reading.marks import Mark
from core.engine.reading.rates.matching import RateMatcher
from core.engine.reading.rates.supplies import Supplies
from core.engine.reading.rates.table import Rate, RateTable
from core.engine.reading.reference.goods import Goods


def _is_taken_from(lot: Draft, whole: Draft) -> bool:
    """Say whether a lot tells of some of a whole's things, and not of further ones."""
    is_added = (
        lot.is_more or lot.is_change and lot.does("gains", "arrives") and lot.what == whole.what
    )
    return lot.of is whole or not (is_added or lot.is_count)


class Extents(Component):
    """Finds a rate's extent: the 4 lawns of "earns $5 a lawn. He mows 4 lawns"."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references = rates, rates.references
        self.matcher, self.supplies = RateMatcher(rates), Supplies(rates)

    def hosts(self, rate: Rate, side: str, asked: Draft) -> list[Draft]:
        """Return the lots that tell of one side of a rate, and that a question may be of."""
        scope, measure = rate.lot, self.rates.side(rate, side).measure
        if side == rate.per and self._is_own(rate):
            return [scope.of or scope]
        if side == rate.per and side in DURATIONS:
            return self._spent(rate)
        told = self.references.mentions(self._kind(rate, side, asked), measure, [scope])
        if side == rate.per and not rate.is_doing or rate.is_their_own:
            told = [found for found in told if not self._is_anothers(found, asked)] or told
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
        told = self.references.mentions(whole and self.references.as_told(whole), measure, [scope])
        is_of_all = hosts == told or not hosts or side in DURATIONS
        if rate.is_open and rate.is_doing and is_of_all:
            return scope.amount(side)  # which `find` ties to the story
        self.references.check_no_subsets(hosts)
        if rate.is_doing:
            rate.suppose()
        others = [scope, *(found for found in told if found not in hosts)]
        every = self.references.all_of(kind, measure, asked.span, None, asked.who, others)
        return self._present(rate, kind, every)

    def _kind(self, rate: Rate, side: str, asked: Draft) -> Thing | None:
        """Return the things of one side. "For the red pens" and "do the boys need" narrow them."""
        references, kind = self.references, self.rates.side(rate, side).kind
        if side == rate.top:
            kind = MONEY if side == "money" else rate.lot.what
        if kind and not references.is_told(kind := references.as_told(kind)):
            kind = self._standing_for(kind, rate, asked.span)
        for slot in ("who", "for", "with", "from", "where"):
            if (value := asked.slots.get(slot)) and value.noun and value.sort is not Sort.PERSON:
                named = Thing(noun=value.noun, modifiers=value.modifiers)
                kind = named if kind and self.within(named, kind) else kind
        return kind

    def _standing_for(self, kind: Thing, rate: Rate, span: Span) -> Thing:
        """Return "times" for uncounted rides. Uncounted seats get a lot of their own."""
        if kind == rate.lot.what and rate.top == COUNT or rate.top == "money":
            self.rates.admissions.add(kind, span)
        times = Thing(noun="occasion")
        doings = self.references.mentions(times, COUNT)
        return times if doings and all(told.word == kind.noun for told in doings) else kind

    def supply(self, rate: Rate, lot: Draft) -> Amount:
        """Return the amount that is put into groups, or used up at a rate."""
        if not rate.is_open:
            return rate.lot.amount(rate.top)
        kind = self._kind(rate, rate.top, lot)
        return self.supplies.of(rate, lot, kind, lambda all_: self._present(rate, kind, all_))

    def rest(self, per: Goods, lot: Draft) -> Amount:
        """Return how many "the remaining guests" are: the first ones, less those told of since."""
        kind = self.references.as_told(per.kind or Thing())
        told = [t for t in self.story.told if self.within(t.what, kind) or kind.noun in t.measures]
        told = [t for t in told if t is not lot and t.has_amount and t.mode is not Mode.SUPPOSED]
        first, *others = told or [lot]
        is_stock = first.what and first.does("state", "gains", "arrives", "idle")
        are_gone = all(t.is_change and t.does("departs", "loses") for t in others)
        is_part = len(others) == 1 and _is_taken_from(others[0], first)
        if not (is_stock and others and (are_gone or is_part)):
            raise unsupported("a rate that holds only for some of them", lot.span)
        parts = [t.amount(kind.noun if kind.noun in t.measures else COUNT) for t in others]
        whole = first.amount(COUNT)
        return self.story.result(
            "excess", lot.span, self.story.unit_of(whole), left=whole, right=parts
        )

    def unrated(self, hosts: Sequence[Draft], top: Thing | None) -> Iterator[Draft]:
        """Yield the lots told beside some hosts that have no rate, and so may add to its top."""
        doings = {(host.frame, host.who) for host in hosts}
        rated = [top or MONEY, *(host.what for host in hosts)]
        near = {*hosts, *(host.of for host in hosts)}
        for other in self.story.told:
            is_beside = (other.frame, other.who) in doings and not near & {other, other.of or other}
            is_vague = other.whole or other.marked(Mark.INDIVIDUAL, Mark.CONTENTS)
            is_goods = is_beside and COUNT in other.measures and not is_vague
            if is_goods and all(self.apart(other.what, kind) for kind in rated):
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
            beside = [t for t in self.story.told if t.id < lot.id or t.frame == lot.frame]
            lot.whole = False
            lot.further = any(t is not lot and self._overlaps(t, lot) for t in beside)
            self.story.equate(lot.amount(rate.per), many, lot.span)
            if rate.step:
                self.rates.in_whole_steps(many, rate.step, lot.span)

    def _overlaps(self, told: Draft, lot: Draft) -> bool:
        """Say whether a lot may tell of the things or the measure of another."""
        is_measured = lot.main in told.measures or told.does("trade") or not told.measures
        return is_measured and not self.apart(told.what, lot.what)

    def _things(self, rate: Rate, kind: Thing, verb: str) -> Amount | None:
        """Return how many things a rate is for, unless that is unknown or is settled here."""
        lot = rate.lot
        told = self.references.mentions(kind, COUNT, [lot])
        others = [found for found in told if self._is_anothers(found, lot)]
        told = [found for found in told if found not in others]
        self.references.check_no_subsets(told)
        done = [found for found in told if not verb or self.matcher.is_done_by(found, verb)]
        if self._price_trades(rate, [found for found in told if not found.is_count], done):
            return None
        if not verb and (drawn := self._drawn(rate, told)):
            if not all(self._is_paid_for(found, lot, told) for found in drawn):
                return None  # it may be for these, or for the rest
            done = drawn
        is_listed = all(found in done or found.is_count for found in told)
        if done and done != told and is_listed:  # there are 9, and he defeats 4 of them
            return self.references.only(done, kind, COUNT, lot.span)
        if done != told and not (len(told) == 1 and self._absent(rate, kind)):
            return None
        return self._all(rate, kind, told, others)

    def _all(
        self, rate: Rate, kind: Thing, told: list[Draft], others: list[Draft]
    ) -> Amount | None:
        """Return the things of some lots. The `others` are someone else's."""
        lot = rate.lot
        are_named = kind == PEOPLE and any(t.who and t.who.members for t in self.story.told)
        if not (told or are_named or self.references.sizes(kind)) or self._is_contested(rate, told):
            return None
        self._for_the_others(lot, told)
        is_dated = all("when" in found.slots and not found.is_count for found in told)
        if is_dated and (len(told) > 1 or told and "when" not in lot.slots):
            self._at_each_time(rate, told, COUNT)
            return None
        at, owner = self._moment(lot, told), lot.who if others else None
        every = self.references.all_of(kind, COUNT, lot.span, at, owner, [lot, *others])
        return self._present(rate, kind, every)

    def _price_trades(self, rate: Rate, trades: list[Draft], done: list[Draft]) -> bool:
        """Make a rate the price of some trades, if it is that. Say whether it is."""
        if not ({*trades} <= {*done} and self._are_its_trades(rate.lot, trades)):
            return False
        for trade in trades:
            money, many = trade.amount("money"), trade.amount(COUNT)
            self.story.relate("each", rate.lot.span, top=money, per=many, by=rate.number)
        rate.suppose()
        return True

    def _drawn(self, rate: Rate, told: list[Draft]) -> list[Draft]:
        """Return the lots in which someone deals with a part of a stock that a rate may be for."""
        lot = rate.lot
        own = [t for t in told if t.who and not t.is_count]
        own = [t for t in own if t.who == lot.who or rate.is_their_own and lot.does("need")]
        own = [t for t in own if not self._only_adds(t, rate)]
        is_paid = lot.does("earn", "get", "pay")
        is_stocked = any(found.is_count for found in told)
        kept = [t for t in own if not t.does("loses") or self.fits(t.verb, "sending")]
        return (own if is_paid else kept) if is_stocked else []

    def _only_adds(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a lot adds to a stock, by a doing that has no bearing on a rate."""
        is_new = lot.is_more or lot.does("gains") and not lot.marked(Mark.DEFINITE, Mark.OMITTED)
        is_earned = self.fits(lot.word, "achieving") and rate.lot.does("earn", "get")
        return is_new and not (is_earned or lot.does("make") and not rate.is_their_own)

    def _is_paid_for(self, doing: Draft, lot: Draft, told: list[Draft]) -> bool:
        """Say whether a doing is one for which a rate's amount is earned or paid."""
        is_in = self.matcher.bearing.is_in
        if lot.does("pay"):
            is_own = any(found.is_count and found.who == lot.who for found in told)
            return not is_own and is_in(doing, f"{'cost' if lot.main == 'money' else 'time'}_hosts")
        return lot.does("earn", "get") and is_in(doing, "rewarded")

    def _are_its_trades(self, lot: Draft, told: list[Draft]) -> bool:
        """Say whether what is earned or paid for each thing is the price at which it is traded."""
        asked = [found for found in self.story.drafts if found.asked and found.word]
        is_priced = self.rates.prices or any(t.is_numbered_in("money") for t in self.story.told)
        trade, ways = ("buy", ["pay"]) if lot.does("pay") else ("sell", ["earn", "get"])
        are_trades = told and all(t.does(trade) and t.who in (None, lot.who) for t in told)
        is_asked = asked and all(found.does(*ways) for found in (lot, *asked))
        return bool(lot.main == "money" and are_trades and is_asked and not is_priced)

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
        gone = [found for found in earlier if found.does("departs") and lot.does("pay")]
        if is_past and gone:  # a fare may be paid on getting on
            return self.story.choose(
                [before, self.story.before(gone[0])],
                lot.span,
                lambda at: "of those who stay" if at == before else "of those who left too",
            )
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

    def _absent(self, rate: Rate, kind: Thing | None) -> list[Draft]:
        """Return the lots of things that do not come, or to which a rate's verb is not done."""
        denied = [t for t in self.story.told if t.mode is Mode.DENIED and t.is_numbered_in(COUNT)]
        is_past, is_sent = rate.lot.marked(Mark.PAST), self.fits(rate.lot.verb, "sending")
        if not rate.verb:  # what was done before they stayed away may have been for them all
            denied = [t for t in denied if not (is_sent or is_past and t.id > rate.lot.id)]
        tasks = {noun_in(t, "doing") for t in self.story.told if t.is_count and t.what == kind}
        paid_for = tasks if rate.lot.does("earn") and not rate.verb else {rate.verb}
        kinds = self.rates.admissions.takers_of(kind) or [kind]
        denied = [t for t in denied if any(self.within(t.what, one) for one in kinds)]
        undone = [t for t in denied if t.word in paid_for and not self._is_anothers(t, rate.lot)]
        return [t for t in denied if t in undone or self.matcher.bearing.is_in(t, "turning_up")]

    def _present(self, rate: Rate, kind: Thing | None, every: Amount) -> Amount:
        """Return the 3 of "5 were invited, but 2 did not come"."""
        if not (absent := self._absent(rate, kind)):
            return every
        story, parts = self.story, [told.amount(COUNT) for told in absent]
        return story.result("excess", absent[0].span, story.unit_of(every), left=every, right=parts)

    def _spent(self, rate: Rate) -> list[Draft]:
        """Return the lots that tell how long someone does, by another verb, what a rate is of."""
        lot = rate.lot
        told = self.references.mentions(None, rate.per, [lot])
        told = [t for t in told if t.is_numbered_in(rate.per) or t.main == rate.per]
        spent = [
            t for t in told if self._is_beside(t, lot) and self.matcher.spends_time_on(t, rate)
        ]
        if spent or rate.verb or len(told) != 1:
            return spent
        return told if self._goes_with(told[0], rate) else []

    def _goes_with(self, only: Draft, rate: Rate) -> bool:
        """Say whether a rate runs for the story's one stay, or for its one amount of fuel."""
        lot = rate.lot
        is_owner = lot.does("travel") and lot.who and only.who == lot.who.owner
        if not (is_owner or self.within(only.who, lot.who)):
            return False
        if rate.per != "days":
            return self.fits(only.verb, "burning") and lot.does("travel")
        is_next = only.sentence + 1 == lot.sentence and not only.what and only.frame != lot.frame
        is_next = is_next and only.marked(Mark.PAST) and lot.marked(Mark.PAST)
        return only.is_numbered and (only.sentence == lot.sentence or is_next)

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
