"""Says whose stock each count is of, and whose stock each change leaves and enters.

Where the text does not say, and more than one holder could be meant, the slot is filled with a
holder that may be anyone. Every total that it could touch is then in doubt.
"""

from collections import defaultdict

from core.engine.model.forms import OUTSIDE, SCENE, Mode, Sort, Thing
from core.engine.reading.story import Draft, Story
from core.engine.wording import named
from core.model.errors import Code, MisreadingError, RefusalError, Span, ambiguous

SOMEWHERE = Thing(Sort.BODY, name="somewhere")  # any holder but the other end of the change
ANYONE = Thing(Sort.BODY, name="anyone")  # any holder at all; the slot is left empty


class Holders:
    def __init__(self, story: Story, question: frozenset[str]) -> None:
        self.story, self.lexicon, self.overlaps = story, story.lexicon, story.overlaps
        self.asks_left = not question.isdisjoint(("left", "still", "over")) or "remain" in question
        # For each kind, who holds it. The value says whether a count tells so.
        self.stocks: dict[Thing | None, dict[Thing, bool]] = defaultdict(dict)
        self.places: dict[Thing, set[Thing]] = defaultdict(set)  # a place, as it is someone's
        self.owned: dict[Thing, set[Thing]] = defaultdict(set)  # someone's places
        self.received: dict[Thing | None, dict[Thing, None]] = defaultdict(dict)
        self.taken: dict[Thing | None, dict[Thing, None]] = defaultdict(dict)
        self.directions: set[tuple[str | None, bool]] = set()  # the nouns that have been lost
        self._alike: dict[Thing | None, list[Thing | None]] = {}

    def fill(self, lots: list[Draft]) -> None:
        counts = [lot for lot in lots if lot.is_count and "holder" not in lot.slots]
        for lot in counts:
            if lot.who and "individual" not in lot.marks:
                self._hold(lot, self._of_someone(lot))
        for lot in counts:
            if "holder" not in lot.slots and "where" in lot.slots and not lot.asked:
                self._hold(lot, self._place(lot.slots["where"]))
        for lot in sorted(lots, key=lambda lot: lot.at):
            if lot.of and lot.of.at == lot.at or lot.of and lot.is_count:
                lot.slots |= {
                    s: v for s, v in lot.of.slots.items() if s in ("holder", "source", "goal")
                }
            if lot.is_count and "holder" not in lot.slots:
                self._unplaced(lot)
            elif lot.is_change and "source" not in lot.slots:
                ends = zip(("source", "goal"), self._ends(lot), strict=True)
                lot.slots |= {slot: end for slot, end in ends if end != ANYONE}
                self.directions.add(
                    (
                        lot.what and lot.what.noun,
                        lot.traits & {"loses", "departs", "removes"} != set(),
                    )
                )
            if lot.is_count and lot.of and "holder" in lot.slots or lot.is_change and lot.of:
                self._note(
                    lot.what,
                    lot.slots.get("holder") or lot.slots.get("goal", OUTSIDE),
                    lot.is_count,
                )
        for lot in lots:
            if lot.is_count:
                self.story.cite(
                    *[lot.slots.pop(s) for s in ("who", "where") if s in lot.slots], by=lot
                )

    def _note(self, kind: Thing | None, holder: Thing, is_counted: bool) -> None:
        if holder not in (OUTSIDE, SOMEWHERE, ANYONE):
            if kind not in self.stocks:
                self._alike.clear()
            self.stocks[kind][holder] = self.stocks[kind].get(holder, False) or is_counted

    def _hold(self, lot: Draft, holder: Thing) -> None:
        lot.slots["holder"] = holder
        if not lot.asked and "individual" not in lot.marks:
            self._note(lot.what, holder, True)

    def _kinds(self, kind: Thing | None) -> list[Thing | None]:
        if kind not in self._alike:
            self.story.effort.spend(len(self.stocks))
            self._alike[kind] = [
                held for held in self.stocks if not self.overlaps.apart(held, kind)
            ]
        return self._alike[kind]

    def holders(self, kind: Thing | None) -> list[Thing]:
        """Return those who are known to hold something of a kind."""
        kinds = self._kinds(kind)
        sure = [
            held
            for held in kinds
            if self.overlaps.within(held, kind) or self.overlaps.within(kind, held)
        ]
        found = list(
            dict.fromkeys(holder for held in sure or kinds for holder in self.stocks[held])
        )
        self.story.effort.spend(len(found))
        return found

    def _stock_of(self, actor: Thing | None, kind: Thing | None) -> list[Thing]:
        """Return the actor, or the actor's places, where they hold something of a kind."""
        options = [actor, *sorted(self.owned[actor], key=named), *actor.members] if actor else []
        return [
            holder
            for holder in options
            if any(holder in self.stocks[held] for held in self._kinds(kind))
        ]

    def _of_someone(self, lot: Draft) -> Thing:
        who, where = lot.slots["who"], lot.slots.get("where")
        is_institution = self.lexicon.fits(who.noun, "institution")
        if who.sort is Sort.PLACE and who.owner:
            self.owned[who.owner].add(who)
        stocks = self._stock_of(who, lot.what) if where is None and "left" in lot.marks else []
        if (
            len(stocks) == 1
            and stocks[0].owner == who
            and (
                self._is_asked_about(stocks[0])
                or self._is_asked_about(stocks[0]._replace(owner=None))
            )
            and self.story.allows("one_place")
        ):
            self.story.assume("one_place", lot.span)
            return stocks[0]
        if (
            where is None
            or where == who
            or (who.sort is not Sort.PERSON and not self._is_inside(where, who, is_institution))
        ):
            return self._place(who) if who.sort is Sort.PLACE else who
        if who.members or "setting" in lot.marks and not lot.asked:
            return who
        place = where if where.owner else where._replace(owner=who)
        if (
            lot.asked
            and place not in self.owned[who]
            and who in self.holders(lot.what)
            and self._is_setting(where)
        ):
            return who
        self.places[where].add(place)
        self.owned[who].add(place)
        return place

    def _is_setting(self, place: Thing) -> bool:
        return (
            any(place in lot.slots.values() for lot in self.story.told if not lot.is_change)
            or place in self.story.settings
        )

    def _is_inside(self, where: Thing, who: Thing, is_institution: bool) -> bool:
        return where.owner == who or (
            is_institution
            and not self.lexicon.fits(where.noun, "institution")
            and where.sort is Sort.PLACE
            and not where.name
        )

    def _place(self, place: Thing) -> Thing:
        """ "The bin" is the store's bin, if that is the only one."""
        owned = self.places.get(place, ())
        if place.sort is Sort.PLACE and place.owner:
            self.owned[place.owner].add(place)
        return next(iter(owned)) if len(owned) == 1 else place

    def _unplaced(self, lot: Draft) -> None:
        """Find the holder of "there are 5 left" or "how many are there?"."""
        story, where = self.story, lot.slots.get("where")
        known = self.holders(lot.what)
        if where:
            place = self._place(where)
            is_lone = (
                len(known) == 1
                and place not in known
                and not any(self.overlaps.within(h, place) for h in known)
            )
            if (
                is_lone
                and (known[0] == SCENE or known[0].sort is Sort.PERSON and self.asks_left)
                and self._is_setting(where)
                and not any(place in t.slots.values() for t in story.told if t.is_change)
            ):
                story.assume("same_setting", lot.span)
                place = known[0]
            self._hold(lot, place)
            return
        is_recount = (
            lot.asked
            or lot.whole
            or not lot.marks.isdisjoint(("left", "now", "still", "start", "later"))
        )
        if not is_recount:
            places = [holder for holder in self.stocks[lot.what] if holder.sort is not Sort.PERSON]
            known = places if len(places) == 1 else [holder for holder in known if holder == SCENE]
        if "left" in lot.marks and "total" not in lot.marks and len(known) > 1:
            counted = {h for k in self._kinds(lot.what) for h, c in self.stocks[k].items() if c}
            known = [holder for holder in known if holder in counted] or known
        if lot.marks.isdisjoint(("left", "still", "over")) and lot.asked:
            known += [
                h
                for kind in list(self.received)
                if not self.overlaps.apart(kind, lot.what)
                for h in self.received[kind]
                if h not in known
            ]
        known = (
            [
                h
                for h in known
                if not any(h != other and self.overlaps.within(h, other) for other in known)
            ]
            if len(known) < 50
            else known
        )
        if not known and "implied" in lot.marks and not lot.asked:
            known = list({holder: None for stocks in self.stocks.values() for holder in stocks})
            known = known if len(known) == 1 and known[0].sort is not Sort.PERSON else []
        if len(known) <= 1:
            self._hold(lot, known[0] if known else SCENE)
            return
        if not lot.whole:
            raise ambiguous("the text does not say whose these are, or where", lot.span)
        self.split(lot, "holder", known)

    def split(self, lot: Draft, slot: str, values: list[Thing]) -> list[Draft]:
        """Make a lot the sum of one lot for each of some holders, who must be apart."""
        story = self.story
        unnamed = [value for value in values if value.sort is not Sort.PERSON]
        for first in unnamed:
            story.effort.spend(len(values))
            if other := next(
                (v for v in values if v is not first and not self.overlaps.apart(first, v)), None
            ):
                raise ambiguous(
                    f"{named(first)} and {named(other)} may have things in common", lot.span
                )
        story.assume("mentioned_total", lot.span)
        parts = [
            lot.copy(
                whole=lot.whole or not lot.further,
                further=lot.further,
                marks=lot.marks | {"implied"},
            )
            for _ in values
        ]
        for part, value in zip(parts, values, strict=True):
            part.slots[slot] = value
            story.add(part, (lot.at[0], lot.at[1], len(story.facts))).sentence = lot.sentence
        for name in list(lot.measures):
            story.relate(
                "equal",
                lot.span,
                left=lot.amount(name),
                right=[part.amount(name) for part in parts],
            )
        lot.mode, lot.whole, lot.frame, lot.verb, lot.traits = (
            Mode.SUPPOSED,
            False,
            "",
            "",
            frozenset(),
        )
        return parts

    def _only_stock(self, lot: Draft, besides: Thing | None = None) -> Thing:
        """Return the one stock that something can come from or go to."""
        known = [holder for holder in self.holders(lot.what) if holder != besides]
        where = lot.slots.get("where")
        if where and (place := self._place(where)) in known:
            return place
        if len(known) > 1 and lot.who:
            known = [holder for holder in known if holder.sort is not Sort.PERSON] or known
        is_elsewhere = (
            where is not None
            and "setting" not in lot.marks
            and known != [SCENE]
            and "intransitive" not in lot.traits
        )
        if len(known) != 1 or is_elsewhere:
            return SOMEWHERE if known else SCENE if lot.who is None else lot.who
        if lot.who and not self.story.allows("only_stock"):
            if lot.asked or any(lot.who in holders for holders in self.stocks.values()):
                return lot.who
            name = Span(lot.span.start, lot.span.start + len(named(lot.who)))
            raise RefusalError(
                Code.UNDEFINED_ENTITY, f"{named(lot.who)} was never introduced", name
            )
        self.story.assume("only_stock" if lot.who else "only_kind", lot.span)
        return known[0]

    def _own(self, lot: Draft) -> Thing | None:
        """Return the actor's own stock, if there is one: the actor, or the one place that has it."""
        actor = lot.owner or lot.who
        stocks = self._stock_of(actor, lot.what)
        if not stocks or actor is None:
            return lot.owner
        if (
            len(stocks) == 1
            and stocks[0].sort is Sort.PLACE
            and stocks[0] != actor
            and self.story.allows("one_place")
        ):
            where = lot.slots.get("where")
            if (
                where is None
                or self._place(where) == stocks[0]
                or "setting" in lot.marks
                or "pay" in lot.traits
            ):
                self.story.assume("one_place", lot.span)
                return stocks[0]
        return actor

    def _elsewhere(self, lot: Draft, end: Thing) -> Thing:
        """What enters one place may have left another of the story, and the other way round."""
        others = [
            h
            for h in self.holders(lot.what)
            if h != end and h.sort is not Sort.PERSON and h != lot.who
        ]
        return SOMEWHERE if others and "more" not in lot.marks else OUTSIDE

    def _ends(self, lot: Draft) -> tuple[Thing, Thing]:
        source, goal = (
            self._place(lot.slots[slot]) if slot in lot.slots else None for slot in ("from", "to")
        )
        traits, actor = lot.traits, lot.who
        if "resizes" in traits or "resizes" in lot.marks:
            holder = lot.slots.get("holder", ANYONE)
            return (OUTSIDE, holder) if "gains" in traits else (holder, OUTSIDE)
        if "intransitive" in traits:
            source, goal = self._of_movers(lot, source, goal)
        elif "gains" in traits:
            source, goal = self._of_gain(
                lot, source or (self._own(lot) if lot.owner not in (None, actor) else None), goal
            )
        elif "removes" in traits and source and self._is_uncounted_source(lot, source):
            if "more" in lot.marks or source.owner not in (None, actor):
                goal = goal or actor or OUTSIDE
            else:
                source = goal = ANYONE
        elif "removes" in traits:
            source = (
                source
                if source
                and (source.sort is Sort.PERSON or not self._own(lot))
                or source in self.holders(lot.what)
                else self._own(lot) or self._only_stock(lot)
            )
            is_own = actor is not None and self.overlaps.within(source, actor)
            is_kept = "from" in lot.slots and actor and self._is_asked_about(actor)
            goal = goal or (
                OUTSIDE
                if is_own and (source == actor or self.asks_left and not is_kept)
                else SOMEWHERE
                if is_own
                else actor or OUTSIDE
            )
        elif "places" in traits:
            source, goal = self._of_placing(lot, source, goal)
        else:
            source = self._of_loss(lot, source)
            if (
                actor is None
                and "sell" in traits
                and "after" in lot.marks
                and self.lexicon.fits(source.noun, "institution")
            ):
                lot.slots["who"] = source  # "after selling some"
            if "share" in traits and (goal is None or goal.sort is Sort.PLACE):
                goal = ANYONE if not self.asks_left else goal or OUTSIDE
            goal = goal or OUTSIDE
        is_loss = not traits.isdisjoint(("loses", "departs", "removes"))
        if (
            is_loss
            and not lot.marks.isdisjoint(("more", "another"))
            and not lot.asked
            and (lot.what and lot.what.noun, True) not in self.directions
            and not self._is_sure(lot, source)
        ):
            source = goal = ANYONE  # "3 more" goes on as before, and nothing was lost before
        if (
            self.lexicon.fits(lot.verb or lot.word, "returning")
            and OUTSIDE in (source, goal)
            and "to" not in lot.slots
            and "from" not in lot.slots
            and any(
                t.who not in (None, actor) and not self.overlaps.apart(t.what, lot.what)
                for t in self.story.told
            )
        ):
            source, goal = (SOMEWHERE if end == OUTSIDE else end for end in (source, goal))
        if lot.antecedent and "carries" in lot.antecedent.traits and "gains" not in traits:
            if lot.antecedent.slots.get("goal") != SOMEWHERE:
                source = lot.antecedent.slots.get("goal", ANYONE)
            if source == goal == OUTSIDE:
                return source, goal
        if self._may_be_told(lot):
            source = goal = ANYONE
        if source == goal and source not in (SOMEWHERE, ANYONE) and not lot.asked:
            if "gives" in traits:
                # Without the name, it is likelier that a pronoun was mistaken.
                is_named = goal.name.istitle() and goal.name in lot.span.of(self.story.text)
                code = Code.IMPOSSIBLE if is_named else Code.OUT_OF_GRAMMAR
                raise MisreadingError("the giver is also the receiver", lot.span, code)
            source = SOMEWHERE
        if not lot.asked and "individual" not in lot.marks:
            if "removes" in traits:
                self.taken[lot.what][goal] = None
            elif (
                goal == actor
                or "intransitive" in traits
                and "arrives" in traits
                or "add" in traits
                or "places" in traits
                and source == OUTSIDE
            ):
                self._note(lot.what, goal, False)
            elif goal not in (OUTSIDE, SOMEWHERE, ANYONE):
                self.received[lot.what][goal] = None
        return source, goal

    def _is_uncounted_source(self, lot: Draft, source: Thing) -> bool:
        """Say whether things are taken from a place that need not be where the actor's are."""
        if source.sort is Sort.PERSON or source in self.holders(lot.what) or not self._own(lot):
            return False
        is_foreign = source.owner not in (None, lot.who) or "more" in lot.marks
        is_site = source.owner is None and self.lexicon.nouns.is_site(source.noun)
        return source != lot.who and (is_foreign or is_site or not self.asks_left and not lot.asked)

    def _may_be_told(self, lot: Draft) -> bool:
        """Say whether a change may be of things that an earlier one has moved already."""
        fits, is_new = self.lexicon.fits, not lot.marks.isdisjoint(("more", "another"))
        is_saving, is_waste = fits(lot.verb, "keeping"), fits(lot.verb, "discarding")
        if is_new or lot.asked or not (is_saving or is_waste):
            return False
        if is_saving and lot.main != "money" and self._own(lot):
            return True
        return any(
            is_saving and t.who == lot.who and t.verb != lot.verb or fits(t.word, "spoiling")
            for t in self.story.told
            if t.is_change and t.at < lot.at
            if not self.overlaps.apart(t.what, lot.what) or is_saving and "trade" in t.traits
        )

    def _is_sure(self, lot: Draft, source: Thing) -> bool:
        return "from" in lot.slots or (
            lot.who is not None and self.overlaps.within(source, lot.who)
        )

    def _has_received(self, lot: Draft) -> bool:
        return any(
            lot.who in got[kind]
            for got in (self.received, self.taken)
            for kind in list(got)
            if not self.overlaps.apart(kind, lot.what)
        )

    def _of_loss(self, lot: Draft, source: Thing | None) -> Thing:
        known = self.holders(lot.what) if source or not self._own(lot) else []
        if source and source.owner not in (None, lot.who):
            return source
        if source and (source in known or not self._own(lot)):
            is_unplaced = known and all(h == SCENE or h.sort is not Sort.PLACE for h in known)
            is_same = is_unplaced and source not in known and source.sort is not Sort.PERSON
            return self._only_stock(lot) if is_same else source
        if own := self._own(lot):
            return own
        actor = lot.who
        if actor and (not known or self._has_received(lot)):
            return actor
        is_theirs = (
            "use" not in lot.traits and "share" not in lot.traits and "definite" not in lot.marks
        )
        if (
            actor
            and is_theirs
            and (all(h.sort is Sort.PERSON for h in known) or lot.slots.get("to") in known)
        ):
            return actor
        is_stranger = (
            actor is not None
            and actor.sort is Sort.PERSON
            and all(h.sort is Sort.PERSON for h in known)
        )
        is_shared = (
            "definite" in lot.marks
            or "share" in lot.traits
            or self.asks_left
            and self.lexicon.fits(lot.verb, "consuming")
            and not (actor and actor.name)
        )
        may_come_in = self.lexicon.fits(lot.verb, "sending") or actor and lot.main == "money"
        may_come_in = may_come_in or actor and self.lexicon.fits(lot.verb, "disposing")
        if may_come_in and not (is_shared or self.asks_left):
            return SOMEWHERE  # what is delivered or donated may be coming in
        if is_stranger and not is_shared and self.story.allows("only_stock"):
            return SOMEWHERE
        found = self._only_stock(lot)
        if (
            actor
            and found.sort is Sort.PLACE
            and found != SCENE
            and is_theirs
            and not self.asks_left
            and not self.lexicon.fits(found.noun, "institution")
        ):
            return SOMEWHERE
        return found

    def _of_gain(self, lot: Draft, source: Thing | None, goal: Thing | None) -> tuple[Thing, Thing]:
        actor, lexicon = lot.who, self.lexicon
        where = self._place(lot.slots["where"]) if "where" in lot.slots else None
        is_own = bool(self._stock_of(actor, lot.what))
        others = (
            []
            if is_own and not lexicon.fits(lot.verb or lot.word, "taking") and not where
            else [
                h for h in self.holders(lot.what) if not (actor and self.overlaps.within(h, actor))
            ]
        )
        places = [holder for holder in others if holder.sort is not Sort.PERSON]
        growing = [h for h in self._stock_of(actor, lot.what) if lexicon.fits(h.noun, "growing")]
        if "harvest" in lot.traits and len(growing) == 1 and source in (None, growing[0]):
            return growing[0], OUTSIDE if self.asks_left else SOMEWHERE
        if (
            is_own
            and (source is None or not lot.owner and source not in self.holders(lot.what))
            and "definite" in lot.marks
            and "make" not in lot.traits
            and "earn" not in lot.traits
        ):
            return ANYONE, actor or ANYONE  # "picks 2 of his shirts"
        is_added = not lot.traits.isdisjoint(("add", "make", "produce", "earn"))
        if actor is None and goal is None and others and not (is_added or lot.asked):
            is_taken = lexicon.fits(lot.verb or lot.word, "taking") or "harvest" in lot.traits
            if is_taken and self.asks_left:
                return source or self._only_stock(lot), OUTSIDE
            if is_taken or source or lot.marks.isdisjoint(("more", "another")):
                return source or ANYONE, ANYONE
        if (
            is_own
            and goal
            and not source
            and not is_added
            and not self.overlaps.within(goal, actor)
        ):
            return SOMEWHERE, goal  # what she brings to him may be her own
        if source is None and "earn" not in lot.traits:
            is_taking = lexicon.fits(lot.verb or lot.word, "taking") or "harvest" in lot.traits
            if (
                is_taking
                and others
                and not is_own
                and (
                    "definite" in lot.marks
                    or self.asks_left
                    and (places or "buy" not in lot.traits)
                )
                and actor
            ):
                source = self._only_stock(lot)
            elif is_taking and where in places:
                source = where
            elif (is_taking and (places or others and self.asks_left) and not is_own) or (
                others
                and ("definite" in lot.marks and not is_own or lexicon.fits(lot.verb, "seizing"))
            ):
                source = SOMEWHERE
        if (
            goal is None
            and "for" in lot.slots
            and lot.slots["for"].sort in (Sort.PERSON, Sort.GROUP)
            and lot.slots["for"] != actor
        ):
            is_gift = "make" not in lot.traits or bool(self._stock_of(lot.slots["for"], lot.what))
            goal = (
                SOMEWHERE
                if is_gift
                and (
                    is_own
                    or self._stock_of(lot.slots["for"], lot.what)
                    or lot.slots["for"].sort is Sort.PERSON
                )
                else None
            )
        if goal is None and is_own and ("add" in lot.traits or self._is_recounted(lot)):
            goal = self._own(lot)
        if goal is None and (actor is None or "add" in lot.traits and not is_own and places):
            goal = self._only_stock(lot, source)
        if goal is None and "add" in lot.traits and others and not is_own:
            goal = SOMEWHERE  # what is added is added to someone's
        if goal is None and places and not is_own and source not in (*others, SOMEWHERE):
            is_joint = (
                len(places) == 1
                and lot.further
                and ("more" in lot.marks or "another" in lot.marks)
                and self.story.allows("only_stock")
                and (places[0] == SCENE or "make" in lot.traits or "produce" in lot.traits)
            )
            goal = self._only_stock(lot) if is_joint else SOMEWHERE
        if (
            source
            and actor
            and self.overlaps.within(source, actor)
            and source not in self.holders(lot.what)
        ):
            source = source._replace(
                owner=None
            )  # what is picked from her garden was not yet hers to count
        return source or OUTSIDE, goal or actor or SOMEWHERE

    def _is_recounted(self, lot: Draft) -> bool:
        """Say whether a later count is of the one place in which the actor keeps such things."""
        stocks = self._stock_of(lot.who, lot.what)
        return stocks != [lot.who] and any(
            told.at > lot.at and told.is_count and "where" not in told.slots and not told.who
            for told in self.story.told
        )

    def _of_placing(
        self, lot: Draft, source: Thing | None, goal: Thing | None
    ) -> tuple[Thing, Thing]:
        actor, own = lot.who, self._own(lot)
        if goal is None and own and own != actor and "more" in lot.marks:
            return OUTSIDE, own  # "has 13 trees in his yard, and plants 12 more"
        if goal is None:
            others = [
                h for h in self.holders(lot.what) if not (actor and self.overlaps.within(h, actor))
            ]
            goal = (
                self._only_stock(lot, own)
                if any(h.sort is not Sort.PERSON for h in others)
                and (lot.asked or self.lexicon.fits(lot.word, "putting_in"))
                or others
                and not lot.marks.isdisjoint(("more", "another"))
                else ANYONE
                if others or own and not self.asks_left
                else OUTSIDE
            )
        if (
            own
            and actor
            and goal.sort is Sort.PLACE
            and goal.owner is None
            and goal not in self.holders(lot.what)
            and not self.asks_left
            and source is None
        ):
            return own, goal if self._is_asked_about(goal) else ANYONE
        if source is None and own and (goal == own or goal == actor):
            source = OUTSIDE if "definite" not in lot.marks or goal == actor else SOMEWHERE
        elif source is None and "definite" in lot.marks and not own:
            source = self._only_stock(lot, goal)
        is_brought = actor is not None and lot.is_numbered and "definite" not in lot.marks
        return source or own or (OUTSIDE if is_brought else self._elsewhere(lot, goal)), goal

    def _is_asked_about(self, place: Thing) -> bool:
        return any(
            isinstance(f, Draft) and f.asked and place in f.slots.values() for f in self.story.facts
        )

    def _of_movers(
        self, lot: Draft, source: Thing | None, goal: Thing | None
    ) -> tuple[Thing, Thing]:
        """Those who arrive join the story's one place, unless another is named."""
        where = self._place(lot.slots["where"]) if "where" in lot.slots else None
        known = self.holders(lot.what)
        is_new = lot.asked or not lot.marks.isdisjoint(("more", "another", "some"))
        is_new = is_new or "new" in (lot.what.modifiers if lot.what else ())
        is_had = bool(known) and all(holder.sort is Sort.PERSON for holder in known)
        if is_had and lot.what and self.lexicon.fits(lot.what.noun, "kin"):
            return ANYONE, ANYONE
        if is_had and "departs" in lot.traits and source and source not in known:
            if not self.asks_left and source.owner not in known:
                return ANYONE, ANYONE
        if "departs" in lot.traits and source is None and lot.owner:
            return self._own(lot) or lot.owner, goal or OUTSIDE
        if "departs" in lot.traits and source is None and "definite" in lot.marks:
            if any(not self.overlaps.apart(kind, lot.what) for kind in self.received):
                return SOMEWHERE, goal or OUTSIDE
        if "arrives" in lot.traits and not is_new and goal is None:
            is_waiting = any(self.lexicon.fits(holder.noun, "waiting") for holder in known)
            if "for" in lot.slots or (is_had or is_waiting) and lot.verb != "join":
                return ANYONE, ANYONE
        if "arrives" in lot.traits:
            if goal is None and where and (where in known or "setting" not in lot.marks):
                goal = where
            is_joining = (
                lot.asked
                or not lot.marks.isdisjoint(("more", "another", "some"))
                or self.lexicon.fits(lot.word, "joining")
                or "new" in (lot.what.modifiers if lot.what else ())
            )
            goal = goal or (
                self._only_stock(lot, source)
                if is_joining
                or all(
                    h == SCENE or self.lexicon.nouns.is_site(h.noun) or h.sort is Sort.PERSON
                    for h in known
                )
                else ANYONE
            )
            if any(holder.noun and holder.noun in goal.modifiers for holder in known):
                return ANYONE, ANYONE  # the front of the hall is in the hall
            if known == [SCENE] and goal != SCENE and self._is_setting(goal):
                goal = SCENE
            if (
                source is None
                and len(known) == 1
                and goal not in (known[0], ANYONE)
                and (self.asks_left or "definite" in lot.marks)
                and "to" in lot.slots
                and "more" not in lot.marks
            ):
                return self._only_stock(lot), goal  # those who go elsewhere have left
            return source or self._elsewhere(lot, goal) if not (
                known and all(h.sort is Sort.PERSON for h in known) and goal not in known
            ) else SOMEWHERE, goal
        if source is None or (
            source not in known
            and len(known) == 1
            and (known[0] == SCENE or known[0].sort is Sort.PERSON)
        ):
            source = self._only_stock(lot, goal)
        return source, goal or (
            OUTSIDE if self.asks_left or len(known) < 2 else self._elsewhere(lot, source)
        )
