"""Refuses a question that says more, or less, than the rates which answer it cover."""

from collections.abc import Iterable, Sequence

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import DURATIONS, Measure, Mode, Sort, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.marks import Mark
from core.engine.reading.rates.bearing import Bearing
from core.engine.reading.rates.table import Rate, RateTable
from core.engine.reading.reference.naming import is_quality, members_of
from core.engine.reading.reference.pronouns import SEVERAL


def _words(things: Iterable[Thing | None]) -> set[str]:
    """Return the nouns, names and modifiers of some things."""
    found = set[str]()
    for thing in filter(None, things):
        found |= {thing.noun, thing.name, *thing.modifiers}
        found |= _words((*thing.members, thing.owner if thing.sort is Sort.KIND else None))
    return found - {"", SEVERAL}


class Coverage(Component):
    """Checks each word of a question against the rates, their supply and the setting."""

    def __init__(self, rates: RateTable) -> None:
        super().__init__(rates.lots)
        self.bearing = Bearing(rates)

    def check(self, asked: Draft, rates: Sequence[Rate], supply: Sequence[Draft]) -> None:
        """Refuse a question with a word that is not of the rates, their supply or the setting."""
        story, rate, scope = self.story, rates[0], rates[0].lot
        scenes = [t for t in story.told if t.frame and not (t.is_numbered or t in supply)]
        scenes = [t for t in scenes if not t.marked(Mark.RATE, Mark.IMPLIED)]
        things = self._things(rates, scenes)
        known = _words(things) | self._known(rates, scenes, supply) | {*asked.measures}
        told = _words(value for lot in story.told for value in lot.slots.values())
        sorting = self._sorting(asked)
        for slot, value in asked.slots.items():
            self._check_covered(slot, value, scope)
            for word in sorted(self._picking(slot, value, rate, told | sorting) - known):
                is_unit = word in self.units.by_word and slot != "where"  # "on foot" has none
                if not (is_unit or self._is_wide(word, things, told)):
                    message = f"what {word!r} adds to a rate that was told without it"
                    raise unsupported(message, asked.span)
        self._check_manner(asked, scope)
        self._check_joint(asked, [*(r.lot for r in rates), *supply])
        for lot in scenes if any(r.per in DURATIONS for r in rates) else ():
            if any(self._is_dated(lot, r.lot) for r in rates):
                raise ambiguous("the rate may hold only at these times", lot.span)
            if any(self._cuts_into(lot, r.lot) for r in rates):
                raise ambiguous("this may shorten or lengthen the rate's run", lot.span)

    def _things(self, rates: Sequence[Rate], scenes: list[Draft]) -> list[Thing | None]:
        """Return what some rates and their setting are of."""
        story = self.story
        things = [value for r in rates for value in (*r.lot.slots.values(), r.per_kind)]
        things += [*story.settings, *story.shops]
        if "one_seat_each" in story.assumptions:
            things += [Thing(noun=party.noun) for party, *_ in self.lots.sizes]
        return things + [value for lot in scenes for value in lot.slots.values()]

    def _known(
        self, rates: Sequence[Rate], scenes: list[Draft], supply: Sequence[Draft]
    ) -> set[str]:
        """Return the verbs and measures of some rates, and the words that all their supply has."""
        known = {word for r in rates for word in (r.lot.word, r.top, r.per, r.verb)}
        known |= {lot.word for lot in (*scenes, *supply)}
        known |= self.story.scene - _words(lot.what for lot in self.story.told if lot.has_amount)
        shared = [_words(lot.slots.values()) for lot in supply]
        return known | (set.intersection(*shared) if shared else set())

    def _is_wide(self, word: str, things: list[Thing | None], told: set[str]) -> bool:
        """Say whether a word leaves nothing out: it is a wider kind, or the story's occasion."""
        is_occasion = word not in told and (self.fits(word, "outing") or self.fits(word, "event"))
        is_wider = any(self.within(thing, Thing(noun=word)) for thing in things)
        return is_occasion or is_wider or self.fits(word, "own_stock") or self.fits(word, "filled")

    def _check_manner(self, asked: Draft, scope: Draft) -> None:
        """Refuse a question about walking, if the rate was told of "riding his bike"."""
        for told in self.story.told:
            if told.marked(Mark.WHILE) and (told.id + 1, told.who) == (scope.id, scope.who):
                means = _words(asked.slots.get(slot) for slot in ("doing", "with"))
                means |= {asked.verb} if asked.does("travel") else set()
                if means - {"", told.word, scope.word, *_words([told.what])}:
                    raise ambiguous("the rate may hold only while this is done", told.span)

    def _check_joint(self, asked: Draft, told: Sequence[Draft]) -> None:
        """Refuse one doer's share of what several do. Only a way or a time is the same for all."""
        for lot in told if asked.main not in ("length", *DURATIONS) else ():
            if lot.who and asked.who in lot.who.members and not lot.marked(Mark.EACH):
                raise ambiguous("the text does not say how much of this is each one's", lot.span)

    def check_week(self, time: Measure, rates: Iterable[Rate]) -> None:
        """Refuse to go between the days and weeks of work or school, which has days off."""
        story = self.story
        for rate in rates if time.name == "days" and time.unit else ():
            unit, is_in_days = story.unit_of(rate.number), time.unit == "days"
            is_always = "every" in rate.lot.span.of(story.text).lower()
            is_other = unit.endswith(" per week" if is_in_days else " per day")
            is_work = self.bearing.is_in(rate.lot, "on_workdays") or any(
                self.fits(value.noun, "on_workdays") for value in rate.lot.slots.values()
            )
            if is_other and is_work and not is_always:
                raise ambiguous("the text does not say on how many days a week", rate.lot.span)

    def _sorting(self, asked: Draft) -> set[str]:
        """Return the words by which a question picks among the groups that there are.

        One may need red bags, or fill them. But nothing says that those one has are red.
        """
        words, opposed = _words([asked.what]) - {asked.noun}, self.lexicon.nouns.opposed
        if any(t.is_numbered and t.noun == asked.noun for t in self.story.told):
            return words  # the "extra bags" are besides those that are counted
        is_stock = asked.is_count and asked.mode is Mode.ACTUAL
        flaws = {word for word in words if self.fits(word, "not_full") or opposed("good", word)}
        return flaws | {word for word in words if is_stock and is_quality(word, self.lexicon)}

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

    def _cuts_into(self, lot: Draft, scope: Draft) -> bool:
        """Say whether a lot tells of a pause, or of a head start such as "is on page 10"."""
        if lot.marked(Mark.ALREADY) and lot.marked(Mark.SOME):
            return True
        words = (lot.word, lot.noun)
        is_pause = lot.main == "days" or any(self.fits(word, "pausing") for word in words)
        place = lot.slots.get("where", Thing())
        is_begun = place.noun == scope.noun and bool(place.modifiers)
        return lot.who == scope.who and (is_pause and lot.id > scope.id or is_begun)

    def _is_dated(self, lot: Draft, scope: Draft) -> bool:
        """Say whether a lot names days on which a rate's doer does or does not keep to it."""
        time = lot.slots.get("when") or lot.slots.get("every")
        if time is None or lot.who != scope.who:
            return False
        is_workday = lot.does("work") and self.fits((members_of(time))[0].noun, "day")
        is_habit = "every" in lot.slots and "every" not in scope.slots  # "on Mondays he bakes"
        return is_workday or is_habit or lot.id > scope.id
