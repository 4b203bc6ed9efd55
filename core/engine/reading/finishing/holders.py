"""Says whose stock each count is of, and keeps track of who is known to hold what."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, partial

from core.common.errors import Code, RefusalError, Span, ambiguous
from core.engine.model.forms import OUTSIDE, SCENE, Sort, Thing
from core.engine.reading.draft import Draft
from core.engine.reading.finishing.scope import split
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.phrases import without
from core.engine.reading.story import Story
from core.engine.wording import named

SOMEWHERE = Thing(Sort.BODY, name="somewhere")  # any holder but the other end of the change
ANYONE = Thing(Sort.BODY, name="anyone")  # any holder at all; the slot is left empty
UNNAMED = (OUTSIDE, SOMEWHERE, ANYONE)


Ends = tuple[Thing, Thing]  # the source and the goal of a change
ByKind = dict[Thing | None, dict[Thing, bool]]


def places_among(holders: Iterable[Thing]) -> list[Thing]:
    """Return the holders that are not one person."""
    return [holder for holder in holders if holder.sort is not Sort.PERSON]


class Holders:
    """Knows who holds what so far, as the story is gone through in order of time."""

    def __init__(self, story: Story) -> None:
        self.story, self.lexicon, self.overlaps = story, story.lexicon, story.overlaps
        self.asks_left = story.cues.asks_left
        self.stocks: ByKind = defaultdict(dict)  # who holds it, and whether a count tells so
        self.received: ByKind = defaultdict(dict)  # who was only handed some
        self.taken: ByKind = defaultdict(dict)  # who only took some
        self.opened: set[Thing] = set()  # the places whose owners have taken some out
        self.lost: set[str] = set()  # the nouns of which some have been lost
        counts = (lot for lot in story.told if lot.is_count)
        self.rests = [t for t in counts if t.word == "stay" or t.marked(Mark.LEFT, Mark.STILL)]
        self._places: dict[Thing, set[Thing]] = defaultdict(set)  # a place, as it is someone's
        self._owned: dict[Thing, set[Thing]] = defaultdict(set)  # someone's places
        self._alike: dict[Thing | None, list[Thing | None]] = {}

    def note(self, kind: Thing | None, holder: Thing, *, is_counted: bool) -> None:
        """Remember that a holder has something of a kind."""
        if holder not in UNNAMED:
            if kind not in self.stocks:
                self._alike.clear()
            self.stocks[kind][holder] = self.stocks[kind].get(holder, False) or is_counted

    def note_change(self, lot: Draft, source: Thing, goal: Thing) -> None:
        """Remember that the goal of a change now has such things."""
        if lot.marked(Mark.INDIVIDUAL):
            return
        is_brought = lot.does("add", "arrives") or lot.does("places") and source == OUTSIDE
        if lot.does("removes"):
            self.taken[lot.what][goal] = False
            if "from" in lot.slots and not lot.who and not self.of(lot.what):
                self.note(lot.what, source, is_counted=False)  # "4 were taken from a jar"
            if "from" in lot.slots and "to" not in lot.slots and source.owner == lot.who:
                self.opened.add(source)
        elif is_brought or goal == lot.who or lot.does("produce"):
            self.note(lot.what, goal, is_counted=False)
        elif goal not in UNNAMED:
            self.received[lot.what][goal] = False

    def of(self, kind: Thing | None) -> list[Thing]:
        """Return those who are known to hold something of a kind."""
        kinds, within = self._kinds(kind), self.overlaps.within
        sure = [held for held in kinds if within(held, kind) or within(kind, held)]
        found = list(
            dict.fromkeys(holder for held in sure or kinds for holder in self.stocks[held])
        )
        self.story.budget.spend(len(found))
        return found

    def stocks_of(self, actor: Thing | None, kind: Thing | None) -> list[Thing]:
        """Return the actor, or the actor's places, where they hold something of a kind."""
        options = [actor, *sorted(self._owned[actor], key=named), *actor.members] if actor else []
        return [h for h in options if any(h in self.stocks[held] for held in self._kinds(kind))]

    def near(self, table: ByKind, kind: Thing | None) -> list[dict[Thing, bool]]:
        """Return the entries of a table for the kinds that may overlap one."""
        return [found for held, found in table.items() if not self.overlaps.apart(held, kind)]

    def _kinds(self, kind: Thing | None) -> list[Thing | None]:
        """Return the kinds that are held and may overlap one. New things go with the old."""
        if kind not in self._alike:
            self.story.budget.spend(len(self.stocks))
            plain = kind and kind._replace(modifiers=without(kind.modifiers, "new"))
            self._alike[kind] = [k for k in self.stocks if not self.overlaps.apart(k, plain)]
        return self._alike[kind]

    def _counted(self, kind: Thing | None, holders: list[Thing]) -> list[Thing]:
        """Return those of some holders whose things were counted, if any were."""
        tables = [self.stocks[held] for held in self._kinds(kind)]
        return [h for h in holders if any(table.get(h) for table in tables)] or holders

    def place(self, place: Thing) -> Thing:
        """Return a place with its owner: "the bin" is the store's bin, if that is the only one."""
        owned = self._places.get(place, ()) or self._as_one_of_theirs(place)
        if place.sort is Sort.PLACE and place.owner:
            self._owned[place.owner].add(place)
        return next(iter(owned)) if len(owned) == 1 else place

    def _as_one_of_theirs(self, place: Thing) -> set[Thing]:
        """Return "the first field" as the farmer's, if he is the one who has the fields."""
        is_one = place.sort is Sort.PLACE and not place.owner and place.modifiers
        told = [
            lot for lot in self.story.told if is_one and lot.noun == place.noun and lot.is_count
        ]
        return {place._replace(owner=t.who) for t in told if t.who and t.who.sort is Sort.PERSON}

    def place_in(self, lot: Draft, slot: str) -> Thing | None:
        """Return the place in a lot's slot, with its owner."""
        return self.place(lot.slots[slot]) if slot in lot.slots else None

    def is_setting(self, place: Thing) -> bool:
        """Say whether the story names a place other than as the end of a change."""
        scenes = (lot for lot in self.story.told if not lot.is_change)
        is_named = place in self.story.settings or self.story.is_of_the_scene(place)
        return is_named or any(place in lot.slots.values() for lot in scenes)

    def is_asked_about(self, holder: Thing) -> bool:
        """Say whether the question names a holder."""
        return any(lot.asked and holder in lot.slots.values() for lot in self.story.drafts)

    def is_outlet(self, place: Thing) -> bool:
        """Say whether a place is a shop's or a library's."""
        return any(t and self.lexicon.fits(t.noun, "outlet") for t in (place, place.owner))

    def is_lender(self, place: Thing) -> bool:
        """Say whether a place is an outlet, and the question asks about it."""
        names = (place, place._replace(owner=None))
        return self.is_outlet(place) and any(map(self.is_asked_about, names))

    def own(self, lot: Draft) -> Thing | None:
        """Return the actor's own stock, if any: the actor, or the one place that has it."""
        actor = lot.owner or lot.who
        stocks = self.stocks_of(actor, lot.what)
        if not stocks:
            return lot.owner
        is_kept = len(stocks) == 1 and stocks[0].sort is Sort.PLACE and stocks[0] != actor
        if is_kept and stocks[0] not in self.opened and self.story.allows("one_place"):
            is_there = self.place_in(lot, "where") in (None, stocks[0])
            if is_there or lot.marked(Mark.SETTING) or lot.does("pay"):
                self.story.assume("one_place", lot.span)
                return stocks[0]
        return actor

    def only_stock(self, lot: Draft, besides: Thing | None = None) -> Thing:
        """Return the one stock that something can come from or go to."""
        known = [holder for holder in self.of(lot.what) if holder != besides]
        where, actor = self.place_in(lot, "where"), lot.who
        if where and where in known:
            return where
        if not known:
            return actor or self._only_place(lot)
        if lot.is_new:  # they are besides those that were counted
            known = self._counted(lot.what, known)
        known = places_among(known) if actor and len(known) > 1 else known
        is_elsewhere = where and not (lot.marked(Mark.SETTING) or lot.does("intransitive"))
        if len(known) != 1 or is_elsewhere and known != [SCENE]:
            return SOMEWHERE
        if actor and not self.story.allows("only_stock"):
            return self._introduced(lot, actor)
        self.story.assume("only_stock" if actor else "only_kind", lot.span)
        return known[0]

    def _introduced(self, lot: Draft, actor: Thing) -> Thing:
        """Return an actor, who must be known to the story."""
        if lot.asked or any(actor in holders for holders in self.stocks.values()):
            return actor
        name = Span(lot.span.start, lot.span.start + len(named(actor)))
        raise RefusalError(Code.UNDEFINED_ENTITY, f"{named(actor)} was never introduced", name)

    def _only_place(self, lot: Draft) -> Thing:
        """Return where newcomers of another kind join the others, if that is one place."""
        places = {holder for holders in self.stocks.values() for holder in holders}
        if len(places) == 1 and lot.verb in ("join", "board") and places_among(places):
            self.story.assume("only_kind", lot.span)
            return places.pop()
        return SCENE

    def hold_named(self, counts: list[Draft]) -> None:
        """Give their holders to the counts that name a person, and then to those of a place."""
        for lot in counts:
            if lot.who and not lot.marked(Mark.INDIVIDUAL):
                self._hold(lot, self._of_someone(lot, lot.who))
        for lot in counts:
            if "holder" not in lot.slots and "where" in lot.slots and not lot.asked:
                self._hold(lot, self.place(lot.slots["where"]))

    def hold_unnamed(self, lot: Draft) -> None:
        """Find the holder of "there are 5 left" or "how many are there?"."""
        if where := lot.slots.get("where"):
            self._hold(lot, self._of_place(lot, where))
        elif len(known := self._candidates(lot)) <= 1:
            self._hold(lot, known[0] if known else SCENE)
        elif (
            lot.marked(Mark.LEFT)
            and not lot.marked(Mark.TOTAL, Mark.REFERENCE)
            and (only := self._drawn_on(lot, known))
        ):
            self._hold(lot, only)
        elif lot.whole:
            split(self.story, lot, "holder", known)
        else:
            raise ambiguous("the text does not say whose these are, or where", lot.span)

    def _drawn_on(self, lot: Draft, known: list[Thing]) -> Thing | None:
        """Return the one place of which something is "left", beside people who lose nothing."""
        sources = [t.slots.get("source", ANYONE) for t in self.story.near(lot.what) if t.is_change]
        drawn = [h for h in known if any(self.overlaps.within(source, h) for source in sources)]
        if drawn in ([], known):
            return None
        if drawn != places_among(known) or drawn[1:]:
            raise ambiguous("this may be what is left of one stock, or of them all", lot.span)
        return drawn[0]

    def _hold(self, lot: Draft, holder: Thing) -> None:
        lot.slots["holder"] = holder
        if not lot.asked and not lot.marked(Mark.INDIVIDUAL):
            self.note(lot.what, holder, is_counted=True)

    def _of_someone(self, lot: Draft, who: Thing) -> Thing:
        """Return the holder of a count that names someone: that one, or a place of theirs."""
        where = lot.slots.get("where")
        if who.sort is Sort.PLACE and who.owner:
            self._owned[who.owner].add(who)
        if where is None and (place := self._one_place(lot, who)):
            self.story.assume("one_place", lot.span)
            return place
        if where is None or where == who or not self._may_own(who, where):
            return self.place(who) if who.sort is Sort.PLACE else who
        if who.members or lot.marked(Mark.SETTING) and not lot.asked:
            return who
        place = where if where.owner else where._replace(owner=who)
        is_setting = lot.asked and who in self.of(lot.what) and self.is_setting(where)
        if place not in self._owned[who] and (is_setting or self._is_reached(where)):
            return who
        self._places[where].add(place)
        self._owned[who].add(place)
        return place

    def _is_reached(self, place: Thing) -> bool:
        """Say whether things are only ever brought to a place, and never put there."""
        there = [
            t for t in self.story.told if place in t.slots.values() and not (t.is_count and t.who)
        ]
        there = [lot for lot in there if lot.frame]
        is_brought = any(t.verb == "bring" for t in there)
        return is_brought and all(t.does("gains") and "from" not in t.slots for t in there)

    def _one_place(self, lot: Draft, who: Thing) -> Thing | None:
        """Return the one place in which someone keeps such things, if a count is of that.

        It is if the start is asked for, or if it tells what is left and the place is asked about.
        """
        stocks = self.stocks_of(who, lot.what) if lot.marked(Mark.START, Mark.LEFT) else []
        if len(stocks) != 1 or stocks[0].owner != who or not self.story.allows("one_place"):
            return None
        names = (stocks[0], stocks[0]._replace(owner=None))
        is_left = lot.marked(Mark.LEFT) and any(map(self.is_asked_about, names))
        return stocks[0] if is_left or lot.asked and lot.marked(Mark.START) else None

    def _may_own(self, who: Thing, where: Thing) -> bool:
        """Say whether a place is the holder's, as a shop's bin is, and its town is not."""
        is_big = [self.lexicon.fits(thing.noun, "institution") for thing in (who, where)]
        is_inside = is_big == [True, False] and where.sort is Sort.PLACE and not where.name
        return who.sort is Sort.PERSON or where.owner == who or is_inside

    def _of_place(self, lot: Draft, where: Thing) -> Thing:
        """Return the holder of a count in a place. A mere setting holds the story's one stock."""
        known, place = self.of(lot.what), self.place(where)
        if len(known) != 1 or self.overlaps.within(known[0], place):
            return place
        is_unplaced = known[0] == SCENE or known[0].sort is Sort.PERSON and self.asks_left
        changes = (told for told in self.story.told if told.is_change)
        if not (is_unplaced and self.is_setting(where)) or any(
            place in t.slots.values() for t in changes
        ):
            return place
        self.story.assume("same_setting", lot.span)
        return known[0]

    def _candidates(self, lot: Draft) -> list[Thing]:
        """Return the holders that a count with no person and no place may be of."""
        is_recount = lot.asked or lot.whole or lot.marked(*LATEST, Mark.START, Mark.LATER)
        known = self._widest(self._recounted(lot) if is_recount else self._sorted(lot))
        everyone = {holder for holders in self.stocks.values() for holder in holders}
        if known or lot.asked or len(everyone) != 1:
            return known
        if lot.marked(Mark.IMPLIED):
            return places_among(everyone)
        premises = [h for h in places_among(everyone) if self.lexicon.fits(h.noun, "premises")]
        if premises:  # "There are 5 roses in a garden. There are 4 tulips."
            self.story.assume("same_setting", lot.span)
        return premises

    def _recounted(self, lot: Draft) -> list[Thing]:
        """Return the holders that a count of known things may take in."""
        known = self.of(lot.what)
        if lot.marked(Mark.LEFT) and not lot.marked(Mark.TOTAL):
            return self._counted(lot.what, known)
        if lot.asked and not lot.marked(Mark.LEFT, Mark.STILL, Mark.OVER):
            known += [holder for found in self.near(self.received, lot.what) for holder in found]
        if lot.asked and lot.marked(Mark.TOTAL) and not self.lexicon.fits(lot.noun, "piece_of"):
            # The boys of one class may count with the pupils of another.
            known += [holder for found in self.near(self.stocks, lot.what) for holder in found]
        return list(dict.fromkeys(known))

    def _sorted(self, lot: Draft) -> list[Thing]:
        """Return the one place whose things a new count may be a sort of, or else the scene."""
        kinds = [kind for kind in self._kinds(lot.what) if self.overlaps.within(lot.what, kind)]
        places = places_among(dict.fromkeys(h for kind in kinds for h in self.stocks[kind]))
        return places if len(places) == 1 else [h for h in self.of(lot.what) if h == SCENE]

    def _widest(self, holders: list[Thing]) -> list[Thing]:
        """Return the holders that lie in no other."""
        places = places_among(holders)  # one person is never inside another
        return [
            holder
            for holder in holders
            for around in [places if holder.sort is Sort.PERSON else holders]
            if not any(holder != other and self.overlaps.within(holder, other) for other in around)
        ]


class Change(ABC):
    """One change, with the ends that its clause names and the stocks that it may touch."""

    def __init__(self, holders: Holders, lot: Draft) -> None:
        self.holders, self.story, self.fits = holders, holders.story, holders.lexicon.fits
        self.lot, self.actor, self.where = lot, lot.who, holders.place_in(lot, "where")
        self.source, self.goal = holders.place_in(lot, "from"), holders.place_in(lot, "to")
        self.stocks = holders.stocks_of(lot.who, lot.what)  # the actor's own
        self.verb_is = partial(self.story.verb_is, lot)
        self.only_stock = partial(holders.only_stock, lot)

    @abstractmethod
    def ends(self) -> Ends:
        """Return where the things come from, and where they go."""

    @cached_property
    def known(self) -> list[Thing]:
        """All who hold such things."""
        return self.holders.of(self.lot.what)

    @cached_property
    def others(self) -> list[Thing]:
        """Those of them besides the actor."""
        return [h for h in self.known if not self.story.overlaps.within(h, self.actor)]

    @cached_property
    def has_got_some(self) -> bool:
        """Whether the actor was handed such things, or took some."""
        tables = (self.holders.received, self.holders.taken)
        return any(self.actor in got for t in tables for got in self.holders.near(t, self.lot.what))

    @cached_property
    def leaves_a_rest(self) -> bool:
        """Whether the question, or a later count, is of what is left. Something has then gone."""
        later = (count.what for count in self.holders.rests if count.at > self.lot.at)
        apart = self.story.overlaps.apart
        return self.holders.asks_left or not all(apart(what, self.lot.what) for what in later)

    def elsewhere(self, end: Thing) -> Thing:
        """Return the unnamed other end of a move, which may be another place of the story."""
        others = [place for place in places_among(self.known) if place not in (end, self.actor)]
        return SOMEWHERE if others and not self.lot.marked(Mark.MORE) else OUTSIDE
