"""Finds how many things, or how long, a rate is for, if the story tells that elsewhere."""

from core.engine.model.forms import COUNT, Amount, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, Moment
from core.engine.reading.marks import Mark
from core.engine.reading.rates.table import Rate, RateTable
from core.engine.reading.reference.kinds import Goods

PAID_BY_TIME = frozenset({"earn", "make", "act"})  # what goes on while someone works


class Extents(Component):
    """Finds a rate's extent: the 4 lawns of "earns $5 a lawn. He mows 4 lawns"."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates, self.references = rates, rates.references

    def find(self, rate: Rate, per: Goods, verb: str) -> None:
        """Tie a rate to its extent. `verb` is that of "for each lawn that he mows"."""
        lot = rate.lot
        self.story.cite(Thing(noun=verb), by=lot)
        if per.measure == COUNT and per.kind:
            many = self._things(rate, self.references.as_told(per.kind), verb)
        else:
            many = self._time(rate, verb)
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
        if verb and not all(self._is_done_by(found, verb) for found in told):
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

    def _is_done_by(self, lot: Draft, verb: str) -> bool:
        senses = self.lexicon.verbs.senses.get(verb, ())
        is_synonym = lot.verb in ("", *(sense.name for sense in senses))
        return lot.word == verb or is_synonym and any(lot.frame == s.frame.name for s in senses)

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

    def _time(self, rate: Rate, verb: str) -> Amount | None:
        """Return how long someone is said, by another verb, to do what a rate is of."""
        lot = rate.lot
        doing = lot.slots.get("doing") or lot.slots.get("for") or Thing()
        words = {verb, doing.noun, *doing.modifiers} - {""}
        told = self.references.mentions(None, rate.per, [lot])
        spent = [t for t in told if self._is_beside(t, lot) and self._is_doing(t, lot, words)]
        is_daily = rate.per == "days" and len(told) == 1 and told[0].sentence == lot.sentence
        if is_daily and told[0].is_numbered and not spent and self.within(told[0].who, lot.who):
            spent = told  # "was at camp for 5 days and swam 3 laps every day"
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

    def _is_doing(self, found: Draft, lot: Draft, words: set[str]) -> bool:
        """Say whether a lot tells of the doing that some words of a rate name, or of paid work."""
        forms = self.lexicon.verbs.forms
        if (
            found.word == "work"
            and found.does("work")
            and not found.what
            and lot.does(*PAID_BY_TIME)
        ):
            return True
        if found.what and not found.verb:  # "did 50 minutes of babysitting"
            return any(found.what.noun in dict(forms(word)) for word in words)
        return not words.isdisjoint(dict(forms(found.word)))
