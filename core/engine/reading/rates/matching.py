"""Says whether a rate, and the amount that is put to it, are of all that a question names."""

from collections.abc import Sequence

from core.engine.model.forms import CIRCUMSTANCES, COUNT, DURATIONS, Measure, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.lots.senses import may_describe
from core.engine.reading.marks import Mark
from core.engine.reading.rates.bearing import Bearing
from core.engine.reading.rates.table import Quantity, Rate, RateTable
from core.engine.reading.reference.naming import members_of

MATCHED = frozenset({"who", "what", *CIRCUMSTANCES})  # the slots that a rate is matched by
_PLAIN = frozenset({"who", "what", "for", "doing"})  # any other slot may narrow a rate
_PLACES = ("where", "from", "to")  # all that a rate gives is what it gives there
_PAID_BY_TIME = frozenset({"earn", "make", "act"})  # what goes on while someone works


class RateMatcher(Component):
    """Decides whether a rate may answer a question."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.bearing = rates, Bearing(rates)

    def agree(self, ours: Quantity, theirs: Quantity) -> bool:
        """Say whether two quantities are of one measure, and may be of the same things."""
        if ours.measure != theirs.measure or self.apart(ours.kind, theirs.kind):
            return False
        if ours.measure != COUNT:
            return True
        nouns = Thing(noun=ours.noun), Thing(noun=theirs.noun)
        return bool(ours.noun and theirs.noun) and self.are_nested(*nouns)

    def are_nested(self, first: Thing, second: Thing) -> bool:
        return self.within(first, second) or self.within(second, first)

    def side(self, rate: Rate, lot: Draft, measure: str) -> str:
        """Return the measure of a rate that a measure of another lot is, if it is either."""
        ours, sides = self.rates.quantity(lot, measure), (rate.top, rate.per)
        return next((s for s in sides if self.agree(ours, self.rates.side(rate, s))), "")

    def links(self, rate: Rate, lot: Draft, given: Measure) -> bool:
        """Say whether one rate leads from a measure of a lot to the one that is asked for."""
        sides = {self.side(rate, lot, lot.main), self.side(rate, lot, given.name)}
        return sides == {rate.top, rate.per} and self.is_about(lot, rate)

    def may_tell(self, told: Draft, measure: str, asked: Quantity) -> bool:
        """Say whether a lot has an amount of a quantity, be that known or not."""
        if measure == "money" and told.does("trade"):
            return True
        return measure in told.measures and self.agree(self.rates.quantity(told, measure), asked)

    def is_part(self, told: Draft, lot: Draft) -> bool:
        """Say whether a lot is plainly among those that a question's total takes in."""
        if lot.is_count:
            is_placed = lot.who or "where" in lot.slots
            is_held = (
                told.is_count
                or told.is_change
                and lot.frame != "hold"
                and (is_placed or told.does("put"))
            )
            return bool(is_held) and lot.mode is Mode.ACTUAL and not self.names_host(lot, told)
        if lot.main == "money" and told.does("trade"):
            return True
        if lot.does("get") and (told.does("acquires", "earn") or "to" in told.slots):
            return True
        is_doer = lot.who is None or told.who is None or self.within(told.who, lot.who)
        return self.bearing.is_same(lot, told) and is_doer and told.mode is lot.mode

    def names_host(self, lot: Draft, told: Draft) -> bool:
        """Say whether a question asks what is in the very containers that some things are in."""
        return told.of is not None and noun_in(lot, "where") == told.of.noun

    def names(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question names the things that a rate is for."""
        kind = self.rates.side(rate, rate.per).kind
        named = [v for slot, v in lot.slots.items() if slot != "what" and v.sort is not Sort.PERSON]
        kinds = [Thing(noun=value.noun, modifiers=value.modifiers) for value in named if value.noun]
        return kind is not None and any(self.are_nested(found, kind) for found in kinds)

    def are_parts(self, first: Rate, second: Rate, lot: Draft) -> bool:
        """Say whether two rates give separate parts of an amount."""
        rates, scopes = (first, second), (first.lot, second.lot)
        ours, theirs = (self.rates.side(rate, rate.per).kind for rate in rates)
        if ours and theirs and not self.are_nested(ours, theirs):
            return first.per != "days" and not any(m.span for m in lot.measures.values())
        if any(rate.is_size and other.lot.noun == rate.per for rate, other in (rates, rates[::-1])):
            return False  # what a pack weighs takes in what it holds
        are_inside = lot.main != COUNT or all(self.within(s.what, lot.what) for s in scopes)
        is_passed_on = first.top != lot.main or self.apart(first.lot.what, lot.what)
        return (are_inside or is_passed_on) and self._differ(rates, lot)

    def _differ(self, rates: Sequence[Rate], lot: Draft) -> bool:
        """Say whether two rates are of other things, or are one doer's habits at other times."""
        is_timed = all(rate.per in DURATIONS and rate.lot.who == lot.who for rate in rates)
        slots = {"what", *({"for", "when"} - lot.slots.keys() if is_timed else ())}
        return any(self.apart(*(rate.lot.slots.get(slot) for rate in rates)) for slot in slots)

    def feeds(self, source: Rate, rate: Rate, asked: Draft, hosts: Sequence[Draft]) -> bool:
        """Say whether all that one rate gives may be put to the next."""
        doers = {
            t.who for t in (source.lot, rate.lot, asked) if t.who and t.who.sort is Sort.PERSON
        }
        if len(doers) > 1 or not (self._is_plain(source, *_PLACES) and self._is_plain(rate)):
            return False
        if source.top == rate.top == "money" and not (source.is_doing or rate.is_doing):
            return bool(hosts) and all(host.does("sell") for host in hosts)  # or there is no money
        return not (source.is_doing and rate.is_doing) or self._leads_to(source, rate, hosts)

    def _leads_to(self, source: Rate, rate: Rate, hosts: Sequence[Draft]) -> bool:
        """Say whether the doing of one rate is that for which the next one holds."""
        first, second = source.lot, rate.lot
        if source.top in DURATIONS and rate.per == source.top:
            doings = hosts if source.is_their_own else [first]
            return bool(doings) and all(self.spends_time_on(doing, rate) for doing in doings)
        if rate.verb and rate.per not in DURATIONS:
            return self.is_done_by(first, rate.verb)
        is_gone = first.does("loses") and first.verb != second.verb and not first.does("sell")
        return not (is_gone and second.does("earn", "sell"))

    def _is_plain(self, rate: Rate, *besides: str) -> bool:
        """Say whether a rate holds on any day and in any place, leaving some slots aside."""
        slots = {slot for slot, value in rate.lot.slots.items() if value.noun != rate.per}
        slots -= {*besides, "when"} if self._is_daily(rate) else {*besides}
        is_limited = rate.verb and rate.per in DURATIONS or rate.lot.mode is Mode.DENIED
        return slots <= _PLAIN and not is_limited

    def _is_daily(self, rate: Rate) -> bool:
        """Say whether a rate's time is one that comes every day, as the morning does."""
        time = rate.lot.slots.get("when", Thing())
        is_bare = self.fits(time.noun, "daytime") and not (time.modifiers or time.owner)
        return is_bare and rate.per == "days"

    def is_done_by(self, lot: Draft, verb: str) -> bool:
        """Say whether a lot is told by a verb, or by a synonym of it."""
        senses = self.lexicon.verbs.senses.get(verb, ())
        is_synonym = lot.verb in ("", *(sense.name for sense in senses))
        is_named = lot.word == verb or self.fits(lot.word, f"a_way_to_{verb.replace(' ', '_')}")
        return is_named or is_synonym and any(lot.frame == s.frame.name for s in senses)

    def spends_time_on(self, told: Draft, rate: Rate) -> bool:
        """Say whether the time of a lot is spent on the doing that a rate is of."""
        scope, forms = rate.lot, self.lexicon.verbs.forms
        doing = scope.slots.get("doing") or scope.slots.get("for") or Thing()
        words = {scope.word, rate.verb, doing.noun, *doing.modifiers} - {""}
        is_paid = scope.does("earn") and len(words) < 2 and self.fits(told.word, "labour")
        if is_paid or self._is_at_work(told, scope):
            return True
        if scope.does("pay") and self.fits(told.word, "on_hire"):
            return told.marked(Mark.INDIVIDUAL) or bool(told.what) and self.within(told.what, doing)
        if rate.per not in DURATIONS and scope.does("put"):
            return self.bearing.is_in(told, "filling_hosts")  # the cups that are filled
        if told.what and not told.verb and any(told.noun in dict(forms(word)) for word in words):
            return True  # "did 50 minutes of babysitting"
        return not words.isdisjoint({*dict(forms(told.word)), noun_in(told, "doing")})

    def _is_at_work(self, told: Draft, scope: Draft) -> bool:
        """Say whether a machine runs, or someone works at what goes on by the hour."""
        is_work = told.word == "work" and told.does("work") and not told.what
        if told.who and told.who.sort is Sort.PLACE and not told.what:
            return is_work or self.fits(told.word, "operating")
        return is_work and scope.does(*_PAID_BY_TIME)

    def is_about(self, lot: Draft, rate: Rate, hosts: Sequence[Draft] = ()) -> bool:
        """Say whether a question is of the doer and the doing that a rate was told of.

        `hosts` tell what is done with the things that the rate is put to, if the story says so.
        """
        scope, is_groups = rate.lot, self.side(rate, lot, lot.main) == rate.per
        if not (self._may_hold(lot, rate, hosts) and self._has_circumstances(lot, rate)):
            return False
        bearing, is_same = self.bearing, self.bearing.is_same(lot, scope)
        is_fit = bearing.may_supply(lot, rate, hosts) if is_groups else bearing.is_real(lot, hosts)
        if hosts and (not is_fit or self._is_borne(lot, rate, hosts, is_groups)):
            return is_fit
        if hosts and not is_groups and (not rate.is_doing or rate.is_their_own):
            return is_same and self._is_inside(lot.who, scope.who)
        is_filling = self._counts_groups(lot, rate) if is_groups else self._is_filling(lot, rate)
        return (is_filling or is_same or self._goes_with(lot, rate)) and self._is_doer(
            lot, scope, is_same and not is_filling
        )

    def _may_hold(self, lot: Draft, rate: Rate, hosts: Sequence[Draft]) -> bool:
        """Say whether a rate grows with its things, is real, and is for all that is asked."""
        scope, sides = rate.lot, {rate.top, rate.per}
        if self.fits(scope.word, "all_at_once") and COUNT in sides and sides & {*DURATIONS}:
            return False
        if rate.per in DURATIONS and rate.verb not in ("", lot.word, noun_in(lot, "doing")):
            return False
        if scope.word == "cost" and self._is_a_service(lot.slots.get("doing"), scope):
            return False
        if scope.mode is Mode.DENIED and lot.mode is not Mode.DENIED:
            return False
        if self._has_another_bearer(lot, rate) or any(self._holds_other(t, rate) for t in hosts):
            return False
        is_input = hosts and rate.is_their_own and scope.does("need")
        is_shared = any(t.who and lot.who in t.who.members for t in hosts)  # hers is only a part
        return not (is_shared or self._is_only_possible(lot, scope) and not is_input)

    def _is_a_service(self, doing: Thing | None, goods: Draft) -> bool:
        """Say whether a doing is to mend, make or hire some goods, which has its own price."""
        if doing is None or goods.noun not in doing.modifiers:
            return False
        is_work = self.fits(doing.noun, "labour") or self.lexicon.verbs.can(doing.noun, "make")
        return is_work or self.fits(doing.noun, "renting")

    def _has_another_bearer(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question is of Ann or of a van, and the load is Bo's or a truck's."""
        ours, theirs = lot.who, rate.bearer
        if not (ours and theirs and ours.sort is theirs.sort) or ours.noun == rate.per:
            return False
        if ours.sort is Sort.PERSON:
            return ours != theirs
        kinds = (Thing(noun=one.noun, modifiers=one.modifiers) for one in (ours, theirs))
        return not self.are_nested(*kinds)

    def _holds_other(self, host: Draft, rate: Rate) -> bool:
        """Say whether some boxes are of pens, and the size is that of a box of figs."""
        if not rate.is_size or host.noun != rate.per or host.content in (None, rate.stuff):
            return False
        held, content = rate.lot.what or Thing(), host.content or Thing()
        is_helping = not rate.stuff and self.fits(held.noun, "helping_of_stuff")
        return not (is_helping or content.noun in held.modifiers) and self.apart(content, held)

    def _is_borne(self, lot: Draft, rate: Rate, hosts: Sequence[Draft], is_groups: bool) -> bool:
        """Say whether a question's verb follows from what is done with a rate's things."""
        if not self.bearing.is_the_hosts(lot, rate, hosts):
            return False
        if is_groups:
            return not rate.is_doing and self.bearing.is_as_told(lot, hosts)
        return self.bearing.follows(lot, rate, hosts)

    def _is_filling(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question asks what some groups hold or need."""
        scope = rate.lot
        if not (self.fits(lot.word, "filling") or lot.does("state", "make")):
            return False
        is_needed = lot.does("need") and scope.does("loses", "need", "carries")
        return is_needed or not scope.frame or scope.is_count and lot.is_count

    def _counts_groups(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question's verb is one for the things or the time that a supply is for."""
        scope = rate.lot
        if self.fits(lot.word, "filling") or lot.does("state", "make"):
            return True
        if lot.main != COUNT or rate.verb:
            return lot.main == COUNT and self.is_done_by(lot, rate.verb)
        if self.fits(scope.noun, "score"):
            return self.bearing.is_in(lot, "score_hosts")
        if rate.is_price or scope.word == "cost" or self.fits(scope.noun, "tender"):
            return self.bearing.is_in(lot, "cost_hosts")
        is_spent = scope.does("need", "use", "put", "pay") or scope.word == "last"
        hosts = "time_hosts" if rate.top in DURATIONS else "input_hosts"
        return is_spent and "doing" not in scope.slots and self.bearing.is_in(lot, hosts)

    def _goes_with(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question's verb goes with that of a rate, as selling does with earning."""
        scope = rate.lot
        is_driven = lot.does("travel") and rate.top == "length" and self._may_ride(lot)
        reasons = (
            scope.word and noun_in(lot, "doing") == scope.word,
            noun_in(scope, "doing") == lot.word,
            scope.does("earn") and lot.does("sell"),
            scope.does("earn")
            and any(t.does("earn") and noun_in(t, "doing") == lot.word for t in self.story.told),
            lot.word == "work" and rate.per in DURATIONS and scope.does(*_PAID_BY_TIME),
            {lot.frame, scope.frame} == {"need", "use"},
            may_describe(lot, scope, self.lexicon),
            is_driven and self.fits(noun_in(scope, "who"), "vehicle"),
            scope.word == "last"
            and lot.noun == rate.per
            and self.bearing.is_in(lot, "sitting_through"),
        )
        if any(reasons) or scope.frame:
            return any(reasons)
        is_trade = rate.top == "money" and lot.does("trade", "pay", "earn")
        return is_trade or any(
            predicate(t) == predicate(lot) and self.within(t.what, scope.what)
            for t in self.story.told
        )

    def _may_ride(self, lot: Draft) -> bool:
        return not lot.does("travel") or not lot.verb or self.fits(lot.verb, "riding")

    def _is_only_possible(self, lot: Draft, scope: Draft) -> bool:
        """Say whether the question is of what was done, and the story of what can or must be."""
        is_done = lot.mode is Mode.ACTUAL and lot.marks & {Mark.PAST, Mark.FUTURE, Mark.WOULD} == {
            Mark.PAST
        }
        is_due = scope.mode is Mode.REQUIRED and not scope.marked(Mark.PAST)
        if not (is_done and scope.frame and (is_due or scope.mode is Mode.POSSIBLE)):
            return False
        told = [t for t in self.story.told if t.frame in (lot.frame, scope.frame)]
        return not any(t.mode is Mode.ACTUAL and t.is_numbered for t in told)

    def _is_doer(self, lot: Draft, scope: Draft, is_same_verb: bool) -> bool:
        """Say whether the subject of a question is one for whom a rate holds."""
        ours, theirs = lot.who, scope.who
        is_holder = ours and ours.noun in scope.measures and lot.mode is Mode.POSSIBLE
        if ours is None or theirs is None and is_holder:
            return True
        if theirs and theirs.sort is Sort.PLACE and theirs.owner == ours:
            return self._may_ride(lot)  # one drives as far as one's car does
        if is_same_verb or theirs and theirs.sort is ours.sort:
            return self._is_inside(ours, theirs)
        is_named = ours.sort is not Sort.GROUP or any(ours == t.who for t in self.story.told)
        return is_named or self.rates.references.is_told(Thing(noun=ours.noun))

    def _is_inside(self, ours: Thing | None, theirs: Thing | None) -> bool:
        if ours is None or theirs is None:
            return True
        ours = ours._replace(serial=theirs.serial) if ours.sort is Sort.GROUP else ours
        return self.within(ours, theirs) or ours.sort is Sort.PLACE and ours.noun == theirs.noun

    def _has_circumstances(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question keeps to the time, the place and the purpose of a rate."""
        ours, theirs = lot.slots, rate.lot.slots
        if "every" in theirs and theirs["every"] != ours.get("every"):
            return False  # "on weekdays" is not on every day
        is_habit = rate.per in DURATIONS and not rate.lot.marked(Mark.PAST)
        dates = [theirs[slot] for slot in {"when", "from"} & theirs.keys() - ours.keys()]
        is_dated = any(self.fits(members_of(date)[0].noun, "time") for date in dates)
        if is_habit and is_dated and not self._is_daily(rate):
            return False
        if "for" in ours and "for" in theirs and not self.are_nested(ours["for"], theirs["for"]):
            return False
        return not self.apart(ours.get("doing"), theirs.get("doing")) and all(
            self._is_inside(ours.get(slot), theirs.get(slot)) for slot in ("when", "where", "to")
        )
