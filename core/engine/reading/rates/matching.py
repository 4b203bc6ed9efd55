"""Says whether a rate, and the amount that is put to it, are of all that a question names."""

from collections.abc import Iterable, Sequence

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import COUNT, DURATIONS, Measure, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.lots.senses import may_describe
from core.engine.reading.marks import Mark
from core.engine.reading.rates.extents import PAID_BY_TIME
from core.engine.reading.rates.table import Rate, RateTable
from core.engine.reading.reference.naming import members_of
from core.engine.reading.reference.pronouns import SEVERAL


def _words(things: Iterable[Thing | None]) -> set[str]:
    """Return the nouns, names and modifiers of some things."""
    found = set[str]()
    for thing in filter(None, things):
        found |= {thing.noun, thing.name, *thing.modifiers}
        found |= _words((*thing.members, thing.owner if thing.sort is Sort.KIND else None))
    return found - {"", SEVERAL}


class RateMatcher(Component):
    """Decides whether a rate may answer a question."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.rates = rates

    def side(self, rate: Rate, lot: Draft, measure: str) -> str:
        """Return the measure of a rate that a measure of another lot is, if it is either."""
        return next((s for s in (rate.top, rate.per) if self._is_side(rate, s, lot, measure)), "")

    def _is_side(self, rate: Rate, side: str, lot: Draft, measure: str) -> bool:
        """Say whether a measure of a lot counts the same thing as one side of a rate."""
        scope = rate.lot
        if side in self.lexicon.measures or measure in self.lexicon.measures:
            is_stuff = side == rate.top == lot.main == scope.main != "money"
            return side == measure and not (is_stuff and self.apart(lot.what, scope.what))
        ours = lot.what if measure == COUNT else Thing(noun=measure)
        theirs = scope.what if side == COUNT else Thing(noun=side)
        if ours is None or theirs is None or self.apart(ours, theirs):
            return False
        return self._are_nested(Thing(noun=ours.noun), Thing(noun=theirs.noun))

    def _are_nested(self, first: Thing, second: Thing) -> bool:
        return self.within(first, second) or self.within(second, first)

    def linking(self, lot: Draft, given: Measure) -> list[Rate]:
        """Return the rates that lead from a measure of a lot to the one that is asked for."""
        return [rate for rate in self.rates.told if self.links(rate, lot, given)]

    def links(self, rate: Rate, lot: Draft, given: Measure) -> bool:
        """Say whether one rate leads from a measure of a lot to the one that is asked for."""
        sides = {self.side(rate, lot, lot.main), self.side(rate, lot, given.name)}
        return sides == {rate.top, rate.per} and self.is_about(lot, rate)

    def is_about(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question is of the doer and the doing that a rate was told of."""
        scope, sides = rate.lot, {rate.top, rate.per}
        if self.fits(scope.word, "all_at_once") and COUNT in sides and sides & {*DURATIONS}:
            return False
        if rate.only_while not in ("", lot.word, noun_in(lot, "doing")):
            return False
        is_filling = self._is_filling(lot, rate)
        is_same = lot.frame == scope.frame and (
            lot.verb in ("", scope.verb) or not scope.verb or self.story.has_general_verb(lot)
        )
        return (
            (is_filling or is_same or self._goes_with(lot, rate))
            and not self._is_only_possible(lot, scope)
            and self._is_doer(lot, scope, is_same and not is_filling)
            and self._has_circumstances(lot, rate)
        )

    def _is_filling(self, lot: Draft, rate: Rate) -> bool:
        """Say whether a question asks how many groups there are, or what they need."""
        is_needed = lot.does("need") and rate.lot.does("loses", "need", "carries")
        is_of_groups = not rate.lot.frame or self.side(rate, lot, lot.main) == rate.per
        return (self.fits(lot.word, "filling") or lot.does("state", "make")) and (
            is_of_groups or is_needed
        )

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
            lot.word == "work" and rate.per in DURATIONS and scope.does(*PAID_BY_TIME),
            {lot.frame, scope.frame} == {"need", "use"},
            may_describe(lot, scope, self.lexicon),
            is_driven and self.fits(noun_in(scope, "who"), "vehicle"),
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
        if ours is None:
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
        if is_habit and "when" in theirs.keys() - ours and self.fits(theirs["when"].noun, "time"):
            return False
        if "for" in ours and "for" in theirs and not self._are_nested(ours["for"], theirs["for"]):
            return False
        return not self.apart(ours.get("doing"), theirs.get("doing")) and all(
            self._is_inside(ours.get(slot), theirs.get(slot)) for slot in ("when", "where", "to")
        )

    def check(self, asked: Draft, rate: Rate, supply: Sequence[Draft]) -> None:
        """Refuse a question with a word that neither the rate, its supply nor the setting has."""
        story, scope = self.story, rate.lot
        scenes = [t for t in story.told if t.frame and not (t.is_numbered or t in supply)]
        scenes = [t for t in scenes if not t.marked(Mark.RATE, Mark.IMPLIED)]
        things = [*scope.slots.values(), rate.per_kind, *story.settings, *story.shops]
        things += [value for lot in scenes for value in lot.slots.values()]
        known = _words(things) | {scope.word, rate.top, rate.per, *(lot.word for lot in scenes)}
        known |= {*asked.measures, *self.units.by_word}
        known |= story.scene - _words(lot.what for lot in story.told if lot.has_amount)
        if supply:
            known |= set.intersection(*(_words(lot.slots.values()) for lot in supply))
        told = _words(value for lot in story.told for value in lot.slots.values())
        for slot, value in asked.slots.items():
            self._check_covered(slot, value, scope)
            for word in sorted(self._picking(slot, value, rate, told) - known):
                is_wider = any(self.within(thing, Thing(noun=word)) for thing in things)
                is_occasion = word not in told and (
                    self.fits(word, "outing") or self.fits(word, "event")
                )
                is_wider = is_wider or self.fits(word, "own_stock")
                if not (is_wider or is_occasion or self.fits(word, "filled")):
                    message = f"what {word!r} adds to a rate that was told without it"
                    raise unsupported(message, asked.span)
        for lot in scenes if rate.per in DURATIONS else ():
            if self._is_dated(lot, scope):
                raise ambiguous("the rate may hold only at these times", lot.span)

    def _picking(self, slot: str, value: Thing, rate: Rate, told: set[str]) -> set[str]:
        """Return the words of a question's slot that may pick out only some of a rate's scope."""
        if slot == "who" and (value.members or value.sort is not Sort.GROUP):
            # Whose the rate is was settled when it was chosen, but not of which sort it is.
            is_rated = value.noun in (rate.per, noun_in(rate.lot, "who"))
            return set(value.modifiers) if is_rated else set()
        words = _words([value]) - {value.noun if slot in ("what", "doing") else ""}
        is_group = rate.per_kind and rate.per == value.noun or rate.lot.word == "cost"
        # A rate holds for a group of any sort, but a red ring may take only the red beads.
        return words & told if slot == "what" and is_group and not rate.is_narrow else words

    def _check_covered(self, slot: str, value: Thing, scope: Draft) -> None:
        """Refuse a question about all the folders, if the rate is only of the thin ones."""
        if slot == "what" or value.sort is not Sort.KIND or not self.within(scope.what, value):
            return
        for lot in self.story.told:
            if (
                lot.is_numbered
                and self.within(lot.what, value)
                and not self.within(lot.what, scope.what)
            ):
                raise ambiguous("the rate may not hold for these", lot.span)

    def _is_dated(self, lot: Draft, scope: Draft) -> bool:
        """Say whether a lot names days on which a rate's doer does or does not keep to it."""
        time = lot.slots.get("when") or lot.slots.get("every")
        if time is None or lot.who != scope.who:
            return False
        is_workday = lot.does("work") and self.fits((members_of(time))[0].noun, "day")
        is_habit = "every" in lot.slots and "every" not in scope.slots  # "on Mondays he bakes"
        return is_workday or is_habit or lot.id > scope.id
