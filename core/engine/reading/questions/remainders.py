"""What remains: what was not sold, the room that is left, and what is left over from sharing."""

from core.common.errors import Span, ambiguous, unsupported
from core.engine.model.forms import COUNT, Amount, Mode, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.marks import LATEST, Mark
from core.engine.reading.rates.routes import Routes
from core.engine.reading.rates.table import Rate
from core.engine.reading.story import Story


def less(story: Story, whole: Amount, part: Amount, span: Span) -> Amount:
    """Return one amount less another, in the unit of the second."""
    return story.result("excess", span, story.unit_of(part), left=whole, right=part)


def _is_inside(lot: Draft) -> bool:
    """Say whether things that are given no place are in the story's container."""
    is_plain = lot.mode is Mode.ACTUAL and lot.slots.keys() <= {"what", "who"}
    return is_plain and (lot.does("put") or lot.is_count and lot.who is None)


class Remainders(Component):
    """Answers a question about what is not done, is left over, or still fits."""

    def __init__(self, routes: Routes) -> None:
        super().__init__(routes.lots)
        self.routes, self.rates, self.references = routes, routes.rates, routes.references

    def not_done(self, lot: Draft) -> Amount:
        """Answer "how many were not sold?": those that there were, less those that were sold."""
        if rest := self._outside(lot):
            return rest
        told = self.references.mentions(lot.what, lot.main)
        same = [
            found for found in told if found.frame == lot.frame and lot.verb in ("", found.verb)
        ]
        sources = [found for found in told if found not in same]
        if not (same and sources) or any(t.does("loses") or t.at > same[0].at for t in sources):
            raise unsupported("a question about what is not done", lot.span)
        for slot in lot.slots.keys() & {"when", "where", "from"}:
            names = ("when",) if slot == "when" else ("where", "to", "from")
            is_spread = len({tuple(map(t.slots.get, names)) for t in sources}) > 1
            if is_spread or self.apart(same[0].slots.get(slot), lot.slots[slot]):
                raise ambiguous("the text does not say of which ones this is asked", lot.span)
        lot.mode, at = Mode.ACTUAL, self.story.before(same[0])
        there = self.references.all_of(lot.what, lot.main, lot.span, at, lot.who, same)
        return less(self.story, there, self.references.total_of(lot), lot.span)

    def _outside(self, lot: Draft) -> Amount | None:
        """Answer "how many are not in a team?" as what is left over from filling teams."""
        groups = noun_in(lot, "where") or noun_in(lot, "to")
        is_placed = lot.does("state", "put") and lot.slots.keys() <= {"who", "what", "where", "to"}
        if not (is_placed and any(rate.per == groups for rate in self.rates.told)):
            return None
        left = lot.copy(mode=Mode.ACTUAL, marks=frozenset({Mark.OVER}), measures=lot.measures)
        return self.left_over(self.story.reframe(left, "have"))

    def room(self, lot: Draft) -> Amount | None:
        """Answer "how many more can fit?": a capacity, less what is there."""
        if lot.mode is not Mode.POSSIBLE or not lot.does("state", "put", "arrives"):
            return None
        told = [t for t in self.story.told if t.is_numbered and self.within(t.what, lot.what)]
        limits = [found for found in told if found.frame == "hold" and found.word != "contain"]
        inside = [found for found in told if found not in limits]
        is_plain = len(inside) == 1 and _is_inside(inside[0])
        if not limits:
            whole = self._capacity(lot) if is_plain else None
            return whole and self._less_its_stock(whole, inside[0], lot)
        place = limits[0].who or limits[0].slots.get("where")
        if limits[1:] or not (place and lot.what and inside):
            return None
        self._check_place(lot, place)
        limits[0].mode, whole = Mode.POSSIBLE, limits[0].amount(lot.main)
        if is_plain:
            return self._less_its_stock(whole, inside[0], lot)
        slots = {"what": lot.what, "where": place}
        held = lot.copy(mode=Mode.ACTUAL, slots=slots, marks=frozenset({Mark.NOW}))
        have = self.references.total_of(self.story.reframe(held, "have"))
        return less(self.story, whole, have, lot.span)

    def _capacity(self, lot: Draft) -> Amount | None:
        """Return what the story's containers can hold together."""
        links = self.routes.from_story(lot, start := self.routes.in_story(lot))
        is_room = len(links) == 1 and links[0].is_forward and links[0].rate.is_capacity
        return self.routes.follow(links, lot, start) if is_room else None

    def _less_its_stock(self, capacity: Amount, stock: Draft, lot: Draft) -> Amount:
        self.story.assume("only_stock", lot.span)
        self.cite(lot.word, *lot.slots.values())
        return less(self.story, capacity, stock.amount(), lot.span)

    def _check_place(self, lot: Draft, place: Thing) -> None:
        """Refuse a question about the room in another place than the one that has a size."""
        named = lot.slots.get("where") or lot.slots.get("to") or lot.does("state") and lot.who
        nouns = [Thing(noun=thing.noun) for thing in (place, named) if thing and thing.noun]
        if nouns[1:] and not self.within(*nouns):
            raise unsupported("the room in a place whose size is not told", lot.span)

    def take_away(self, events: list[Draft], lot: Draft) -> None:
        """Read some doings as losses from the stock of what is left to do."""
        for event in events:
            is_told = event.what and (event.is_numbered or event.marked(Mark.IMPLIED))
            if is_told and event.mode is Mode.ACTUAL and not event.does("loses"):
                self._check_of_stock(event, lot)
                self.story.reframe(event, "use", event.verb).marks |= {Mark.DEFINITE}
                for count in self.story.told:  # a book has its pages from the start
                    is_size = count.is_count and self.fits(count.noun, "section")
                    if is_size and count.at > event.at and not count.marked(*LATEST):
                        count.at = self.story.before(event)

    def _check_of_stock(self, event: Draft, lot: Draft) -> None:
        """Refuse a doing that may be of other things, or someone else's."""
        places = {v.noun for t in self.story.told if t.is_count for v in t.slots.values()}
        if event.content and event.content.noun not in places:
            raise ambiguous("these may be of something else", event.span)
        is_filled = any(t.of is event for t in self.story.told)
        if lot.what and event.noun in lot.what.modifiers and not is_filled:
            raise ambiguous("the text does not say how many go with these", event.span)
        if lot.who and event.who not in (None, lot.who):
            raise ambiguous("it is not clear whose doing counts here", event.span)

    def left_over(self, lot: Draft) -> Amount | None:
        """Return what is left of a route, or once as many as possible are shared out or packed."""
        if lot.does("travel") and lot.mode is Mode.REQUIRED and lot.marked(Mark.MORE, Mark.STILL):
            return self.rest_of_route(lot)
        if not (lot.is_count and lot.marked(Mark.OVER, Mark.LEFT)):
            return None
        doings = [found for found in self.story.told if found.does("unclear") and found.is_numbered]
        self.take_away([t for t in doings if self.fits(t.verb or t.word, "finishing")], lot)
        if lot.what is None and lot.main == "length":
            return self.rest_of_route(lot)
        return self._undivided(lot)

    def _undivided(self, lot: Draft) -> Amount | None:
        """Return the remainder of the story's one sharing, or of filling groups of its one size."""
        told = self.story.told
        shared = [t for t in told if self._is_shared(t) and self.within(t.what, lot.what)]
        sizes = [rate for rate in self.rates.told if self._is_size(rate, lot)]
        if len(shared) == 1 and not sizes and self._is_last(shared[0]):
            top, by = shared[0].amount(), self._among(shared[0], lot.span)
        elif len(sizes) == 1 and (not sizes[0].lot.frame or self._is_last(sizes[0].lot)):
            self._check_alone(sizes[0])
            for groups in self._utmost():
                groups.mode = Mode.SUPPOSED
            top, by = self.routes.extents.supply(sizes[0], lot), sizes[0].number
        elif not sizes and lot.marked(Mark.OVER) and any(map(self._is_packed, told)):
            raise ambiguous("the text does not say how many go into each", lot.span)
        else:
            return None
        return by and self.story.result(
            "over_full", lot.span, self.story.unit_of(top), top=top, by=by
        )

    def _check_alone(self, size: Rate) -> None:
        """Refuse what is left of one stock if the groups, or another stock, may end first."""
        is_theirs = any(v.noun == size.per and v.owner for v in size.lot.slots.values())
        if is_theirs and not self._utmost():  # "to each of her friends"
            raise ambiguous("the text does not say how many of these there are", size.lot.span)
        for rate in self.rates.told:
            is_beside = rate is not size and (rate.per, rate.lot.frame) == (
                size.per,
                size.lot.frame,
            )
            if is_beside and self.references.mentions(rate.lot.what, rate.top, [rate.lot]):
                raise unsupported("groups that are made from two stocks", rate.lot.span)

    def _is_shared(self, lot: Draft) -> bool:
        """Say whether a lot is shared out. What is given equally is, unless there was a stock."""
        is_given = lot.does("gives") and lot.marked(Mark.EQUAL) and self.story.told == [lot]
        return is_given or lot.does("share")

    def _is_packed(self, lot: Draft) -> bool:
        """Say whether a lot packs "them" or deals them out, and gives no number."""
        is_spread = lot.does("put") or lot.does("gives") and lot.marked(Mark.EQUAL)
        return is_spread and lot.marked(Mark.DEFINITE) and not lot.is_numbered

    def _is_size(self, rate: Rate, lot: Draft) -> bool:
        """Say whether a rate takes a lot's things for groups that are not counted."""
        measure, groups = self.rates.side(rate, rate.per)
        if not (groups and measure == COUNT) or self.references.is_told(groups):
            return False
        is_of_them = rate.top == lot.main and (
            rate.top == "money" or self.within(rate.lot.what, lot.what)
        )
        is_packing = rate.lot.frame in ("put", "share", "") and rate.top != "money"
        is_most = any(self.within(told.what, groups) for told in self._utmost())
        is_spent = rate.lot.does("need", "use", "give") and lot.marked(Mark.OVER)
        return is_of_them and (is_packing or is_spent or is_most)

    def _utmost(self) -> list[Draft]:
        """Return the lots of "as many as possible"."""
        return [told for told in self.story.told if told.marked(Mark.MOST) and told.main == COUNT]

    def _is_last(self, event: Draft) -> bool:
        later = [lot for lot in self.story.told if lot.is_change and lot.at > event.at]
        return all(lot.marked(Mark.MOST) or lot.of is event for lot in later)

    def _among(self, shared: Draft, span: Span) -> Amount | None:
        """Return the number of those among whom a lot is shared."""
        if "with" in shared.slots and self.fits(noun_in(shared, "with"), "person"):
            raise ambiguous("the one who has them may or may not take a share", shared.span)
        if shared.who and shared.who.members and "to" not in shared.slots:
            raise unsupported("what is left among several who share", shared.span)
        if groups := [name for name in shared.measures if name != shared.main]:
            return shared.amount(groups[0])
        if "to" not in shared.slots:
            return None
        return self.references.all_of(Thing(noun=noun_in(shared, "to")), COUNT, span)

    def rest_of_route(self, lot: Draft) -> Amount | None:
        """Return the length of the story's one route, less what its one traveller has gone."""
        story = self.story
        routes = [
            found
            for found in story.told
            if found.is_numbered_in("length") and not found.does("travel")
            if found.noun == "distance"
            or any(self.fits(v.noun, "route") for v in found.slots.values())
        ]
        if len(routes) != 1 or len({t.who for t in story.told if t.does("travel")}) != 1:
            return None
        gone = story.reframe(Draft(lot.span, "travel", main="length"), "travel")
        return less(story, routes[0].amount("length"), self.references.total_of(gone), lot.span)
