"""Says where the things come from that are got, bought, made or picked, and who then has them."""

from functools import cached_property

from core.engine.model.forms import ENDS, OUTSIDE, SCENE, Sort, Thing
from core.engine.reading.draft import predicate
from core.engine.reading.finishing.double_counts import is_of_what_is_held
from core.engine.reading.finishing.holders import ANYONE, SOMEWHERE, Change, Ends, places_among
from core.engine.reading.marks import LATEST, Mark


class Gain(Change):
    """A change by which its actor comes to have things."""

    def ends(self) -> Ends:
        lot, actor, within = self.lot, self.actor, self.story.overlaps.within
        if self.source is None and lot.owner not in (None, actor):
            self.source = self.holders.own(lot)
        if ends := self._of_own_things() or self._without_actor() or self._of_the_only_stock():
            return ends
        source, goal = self.source, self.goal
        if goal and not (source or self._is_created or within(goal, actor)) and self._had_some():
            return SOMEWHERE, goal  # what she brings to him may be her own
        if source is None and not lot.does("earn"):
            source = self._taken_from()
        goal = self._named_goal() or self._beneficiary() or self._gainer(source)
        if source and within(source, actor) and source not in self.known:
            source = source._replace(owner=None)  # what grew in her garden was not yet hers
        return source or OUTSIDE, goal

    @property
    def _is_created(self) -> bool:
        return self.lot.does("add", "make", "produce", "earn")

    @property
    def _is_taking(self) -> bool:
        return self.lot.does("harvest") or self.verb_is("taking")

    def _had_some(self) -> bool:
        earlier = (t for t in self.story.near(self.lot.what) if t.at < self.lot.at)
        return bool(self.stocks) and any(earlier)

    @cached_property
    def rivals(self) -> list[Thing]:
        """Those from whom the things may be taken. Nobody takes from one who got them likewise."""
        lot, apart = self.lot, self.story.overlaps.apart
        is_plain = self.stocks and "where" not in lot.slots and not self.verb_is("taking")
        is_new = self.actor and not (lot.marked(Mark.DEFINITE) or self.verb_is("borrowing"))
        unlike = (t for t in self.story.told if t.at < lot.at and predicate(t) != predicate(lot))
        is_alone = is_plain or is_new and all(apart(told.what, lot.what) for told in unlike)
        return [] if is_alone else self.others

    def _of_own_things(self) -> Ends | None:
        """Return the ends of picking one's own crop, or of a gain that may be from one's stock."""
        lot, source = self.lot, self.source
        growing = [stock for stock in self.stocks if self.fits(stock.noun, "growing")]
        if lot.does("harvest") and len(growing) == 1 and source in (None, growing[0]):
            return growing[0], OUTSIDE if self.leaves_a_rest else SOMEWHERE
        is_helping = self.holders.asks_left and self.verb_is("helping") and source is None
        if self.actor and self.stocks and (is_helping or is_of_what_is_held(self.story, lot)):
            is_from_stock = source and (lot.owner or source in self.known)
            return None if is_from_stock else (ANYONE, self.actor)  # "picks 2 of his shirts"
        return None

    def _without_actor(self) -> Ends | None:
        """Return the ends of "6 were picked", which may take from a stock or add to it."""
        lot = self.lot
        if self.actor or self.goal or not self.rivals or self._is_created or lot.asked:
            return None
        is_lent = not lot.does("harvest", "buy") and all(map(self.holders.is_lender, self.rivals))
        if self._is_taking and (self.leaves_a_rest or is_lent):
            return self.source or self.only_stock(), OUTSIDE
        is_open = self._is_taking or self.source or not (lot.is_new or self.verb_is("joining"))
        return (self.source or ANYONE, ANYONE) if is_open else None

    def _of_the_only_stock(self) -> Ends | None:
        """Return the ends of a purchase by customers, or of "more" by a school for its place."""
        lot, actor = self.lot, self.actor
        is_bare = lot.slots.keys().isdisjoint(("from", "to", "for", "where"))
        if not (actor and is_bare and lot.does("buy") and len(self.known) == 1) or self.stocks:
            return None
        stock, cues = self.known[0], self.story.cues
        if actor.sort is Sort.GROUP and self.fits(actor.noun, "custom") and not lot.asked:
            return self.only_stock(), actor if self.holders.is_asked_about(actor) else OUTSIDE
        is_its = self.fits(actor.noun, "institution") and not self.holders.is_outlet(stock)
        is_asked = cues.marked(Mark.NOW) and self.holders.is_asked_about(stock)
        is_stocked = is_its and is_asked and lot.is_more and stock.sort is Sort.PLACE
        return (OUTSIDE, self.only_stock()) if is_stocked else None

    def _taken_from(self) -> Thing | None:
        """Return the stock that a gain comes out of, if it may come out of any."""
        lot, places = self.lot, places_among(self.rivals)
        is_growing = any(self.fits(place.noun, "growing") for place in places)
        if not self.rivals or lot.does("harvest") and not is_growing and self._is_between_counts():
            return None
        if self._is_taking and (stock := self._taken(places)):
            return stock
        is_theirs = lot.marked(Mark.DEFINITE) and not self.stocks
        if is_theirs and self.actor and len(self.rivals) == len(places) == 1:
            return self.only_stock()  # "collected 6 of them"
        return SOMEWHERE if is_theirs or self.verb_is("seizing") else None

    def _taken(self, places: list[Thing]) -> Thing | None:
        """Return the stock from which things are picked, bought or borrowed."""
        lot, holders = self.lot, self.holders
        is_left = self.leaves_a_rest and (places or not lot.does("buy"))
        is_borrowed = self.verb_is("borrowing") and self.story.cues.asks_end
        is_lent = len(places) == 1 and holders.is_lender(places[0]) and not lot.does("harvest")
        is_drawn_on = lot.marked(Mark.DEFINITE) or is_left or is_borrowed
        if self.actor and not self.stocks and (is_drawn_on or is_lent and not self.where):
            return self.only_stock()
        if self.where in places:
            return self.where
        return SOMEWHERE if (places or self.leaves_a_rest) and not self.stocks else None

    def _named_goal(self) -> Thing | None:
        """Return where the text says that the things go, in this clause or in "put them in ...".

        What is brought to a place stays its bringer's, if the story counts only what people have.
        """
        lot, goal = self.lot, self.goal
        if goal and self.actor and lot.verb == "bring" and goal.sort is Sort.PLACE:
            counts = [t for t in self.story.drafts if t.is_count and (t.asked or t.at > lot.at)]
            if goal not in self.known and counts and all(count.who for count in counts):
                return self.actor
        for told in () if goal else (t for t in self.story.told if t.antecedent is lot):
            place = self.holders.place_in(told, "to")
            if told.does("places") and place in (self.stocks or self.known):
                told.slots |= dict.fromkeys(ENDS, OUTSIDE)  # they are not gained twice
                return place
        return goal

    def _beneficiary(self) -> Thing | None:
        """Return who has what is got for someone else. It may or may not have been handed over."""
        lot, whom = self.lot, self.lot.slots.get("for")
        if not whom or whom.sort not in (Sort.PERSON, Sort.GROUP) or whom == self.actor:
            return None
        if (lot.is_new or lot.verb == "bring") and not self.stocks and whom in self.rivals:
            return whom
        signs = (self.stocks, whom.sort is Sort.PERSON)
        is_gift = all(signs) if lot.does("make") else any(signs)
        return SOMEWHERE if is_gift or self.holders.stocks_of(whom, lot.what) else None

    def _gainer(self, source: Thing | None) -> Thing:
        """Return whose stock a gain enters, if the text does not say."""
        lot, actor, places = self.lot, self.actor, places_among(self.rivals)
        if actor and self.stocks:
            return self._own_place() or actor
        if actor and actor.owner and lot.does("produce") and self.fits(actor.noun, "animal"):
            is_hers = self.holders.stocks_of(actor.owner, lot.what)  # her hens' eggs
            acts = any(t.who == actor.owner for t in self.story.near(lot.what))
            return (
                actor.owner
                if is_hers or acts or self.holders.is_asked_about(actor.owner)
                else actor
            )
        if actor is None or lot.does("add") and self.rivals:
            is_sure = actor is None or places or lot.is_more
            return self.only_stock(besides=source) if is_sure else SOMEWHERE
        is_alike = all(place.noun == actor.noun != "" for place in places)
        return actor if is_alike or source in (*self.rivals, SOMEWHERE) else self._supplied(places)

    def _own_place(self) -> Thing | None:
        """Return the one place in which the actor keeps such things, if the gain goes there.

        It does if they are counted again with no holder. So do "more", if counted there.
        """
        lot, holders, (place, *others) = self.lot, self.holders, self.stocks
        later = [t for t in self.story.drafts if t.is_count and t.at > lot.at]
        is_unheld = any(t.slots.keys().isdisjoint(("who", "where")) for t in later if not t.asked)
        if lot.does("add") or is_unheld and self.stocks != [self.actor]:
            return holders.own(lot)
        if others or place == self.actor or not (lot.is_new and self.story.allows("one_place")):
            return None
        ends = (holders.place_in(t, end) for t in self.story.told for end in ("to", "from"))
        there = [t for t in later if place in (t.slots.get("holder"), holders.place_in(t, "where"))]
        if place in ends or not any(count.marked(*LATEST) for count in there):
            return None
        self.story.assume("one_place", lot.span)
        return place

    def _supplied(self, places: list[Thing]) -> Thing:
        """Return the story's one place, if someone with no stock gets things for that."""
        lot = self.lot
        is_cause = lot.marked(Mark.SOME) and self._is_between_counts()
        is_supply = places == [SCENE] or lot.does("make", "produce") or lot.verb == "bring"
        is_joint = is_supply and lot.is_new and self.story.allows("only_stock")
        return self.only_stock() if len(places) == 1 and (is_cause or is_joint) else SOMEWHERE

    def _is_between_counts(self) -> bool:
        """Say whether the gain is the one unknown between two counts, and so is why they differ."""
        told = sorted((t for t in self.story.near(self.lot.what) if not t.of), key=lambda t: t.at)
        counts = [lot for lot in told if lot.is_count]
        are_known = all(lot.is_numbered for lot in told if lot is not self.lot)
        return (
            are_known
            and counts == [told[0], told[-1]]
            and (len(told) == 3 or not self.lot.is_numbered)
        )
