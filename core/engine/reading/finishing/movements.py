"""Says where those who come or go by themselves are from, and where they get to."""

from functools import cached_property

from core.engine.model.forms import OUTSIDE, SCENE, Sort, Thing
from core.engine.reading.draft import Draft
from core.engine.reading.finishing.holders import ANYONE, SOMEWHERE, Change, Ends, places_among
from core.engine.reading.marks import Mark


class _Movement(Change):
    @property
    def are_had(self) -> bool:
        """Whether those who move are counted only as someone's, and not as in a place."""
        return bool(self.known) and not places_among(self.known)


class Arrival(_Movement):
    """A coming, which is to the story's one place if none is named."""

    def ends(self) -> Ends:
        gone = self.gone
        if len(gone) == 1 and self.verb_is("homing") and not (self.source or self.goal):
            return gone[0].slots.get("goal", ANYONE), gone[0].slots["source"]
        if self._may_not_join():
            return ANYONE, ANYONE
        goal = self._reached()
        if any(holder.noun and holder.noun in goal.modifiers for holder in self.known):
            return ANYONE, ANYONE  # the front of the hall is in the hall
        if self._moves_on(goal):
            source = self.known[0] if self.known[1:] else self.only_stock()
            return (source, goal) if self._is_away(goal) else (ANYONE, ANYONE)
        if self.are_had and goal not in self.known:
            return SOMEWHERE, goal
        return self.source or self.elsewhere(goal), goal

    @cached_property
    def gone(self) -> list[Draft]:
        """The departures so far of such things."""
        told = [t for t in self.story.told if t.does("departs") and "source" in t.slots]
        return [t for t in told if self.story.overlaps.within(self.lot.what, t.what)]

    @property
    def _are_new(self) -> bool:
        return self.lot.asked or self.lot.is_new or self.lot.marked(Mark.SOME)

    def _may_not_join(self) -> bool:
        """Say whether those who come may be counted already, or come to something else."""
        lot = self.lot
        if self.are_had and self.fits(lot.noun, "kin"):
            return True
        may_leave = self.are_had or any(self.fits(h.noun, "waiting") for h in self.known)
        is_counted = (
            lot.marked(Mark.DEFINITE) and lot.is_numbered and not (self.gone or self.source)
        )
        is_aimless = "for" in lot.slots or is_counted or self.fits(lot.word, "emerging")
        is_aimless = is_aimless or may_leave and lot.verb != "join"
        return bool(self.known) and is_aimless and not (self._are_new or self.goal)

    def _reached(self) -> Thing:
        """Return where they get to. The story's setting, or a pond's water, is no other place."""
        lot, known, goal = self.lot, self.known, self.goal
        if goal is None and self.where and (self.where in known or not lot.marked(Mark.SETTING)):
            goal = self.where
        if goal is None:
            return self.only_stock(besides=self.source) if self._joins() else ANYONE
        is_setting = known == [SCENE] and self.holders.is_setting(goal)
        is_afloat = len(known) == 1 and goal.noun == "water" and self.fits(known[0].noun, "habitat")
        return known[0] if is_setting or is_afloat and lot.is_new else goal

    def _joins(self) -> bool:
        """Say whether those who come to no named place are added to the ones who are counted."""
        is_site = self.story.lexicon.nouns.is_site
        is_open = all(h == SCENE or is_site(h.noun) for h in places_among(self.known))
        is_exchange = any(t.sentence == self.lot.sentence and t.who is None for t in self.gone)
        return self._are_new or is_open or is_exchange or self.verb_is("joining")

    def _moves_on(self, goal: Thing) -> bool:
        """Say whether those who go to another place are some of the ones who were counted."""
        lot, known = self.lot, self.known
        if self.source or "to" not in lot.slots or lot.marked(Mark.MORE):
            return False
        alike = (t for t in self.story.told if t.word == lot.word and "to" in t.slots)
        reached = (
            set() if lot.marked(Mark.DEFINITE, Mark.LATER) else {t.slots.get("goal") for t in alike}
        )
        if not known or goal in (*known, ANYONE) or not reached.issuperset(known[1:]):
            return False
        is_going = self.story.lexicon.verbs.can(lot.word, "moves") and self.story.cues.marked(
            Mark.NOW
        )
        is_at_home = all(self.fits(place.noun, "habitat") for place in (*known, goal))
        is_going = is_going and not (is_at_home or self.holders.is_asked_about(goal))
        return self.leaves_a_rest or lot.marked(Mark.DEFINITE) or is_going

    def _is_away(self, goal: Thing) -> bool:
        """Say whether going somewhere is leaving. Those who go upstairs need not have left."""
        place, fits = self.known[0].noun, self.fits
        is_site = self.story.lexicon.nouns.is_site(goal.noun) or fits(goal.noun, "destination")
        is_off = fits(place, "perch") and fits(goal.noun, "off_a_perch")
        is_out = goal.noun in ("", "home", "inside", "outside") or is_off
        return self.are_had or not place or is_out or is_site and not fits(goal.noun, "indoors")


class Departure(_Movement):
    """A going, which is from the story's one place if none is named."""

    def ends(self) -> Ends:
        goal = self.goal
        if self._may_stay_had():
            return ANYONE, ANYONE
        if self.source is None and self.lot.owner:
            return self.holders.own(self.lot) or self.lot.owner, goal or OUTSIDE
        source = self._left()
        is_gone = self.leaves_a_rest or len(self.known) < 2 or source == SOMEWHERE
        return source, goal or (OUTSIDE if is_gone else self.elsewhere(source))

    def _may_stay_had(self) -> bool:
        """Say whether those who go may still be their owner's, as her cousins are."""
        source = self.source
        is_other = source and source not in self.known and source.owner not in self.known
        is_kept = is_other and not self.leaves_a_rest or self.fits(self.lot.noun, "kin")
        return self.are_had and is_kept

    def _left(self) -> Thing:
        """Return the stock that they leave."""
        lot, source, known = self.lot, self.source, self.known
        is_handed_on = self.holders.near(self.holders.received, lot.what)
        if source is None and lot.marked(Mark.DEFINITE) and is_handed_on:
            return SOMEWHERE  # "2 of those" may be of the ones that were handed on
        is_unplaced = len(known) == 1 and (known[0] == SCENE or known[0].sort is Sort.PERSON)
        if source is None or source not in known and is_unplaced:
            return self.only_stock(besides=self.goal)
        return source
