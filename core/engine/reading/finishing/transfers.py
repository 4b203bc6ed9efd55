"""Says whose stock each change leaves and enters.

Where the text does not say, and more than one holder could be meant, the slot is filled with a
holder that may be anyone. Every total that it could touch is then in doubt.
"""

from core.common.errors import Code, MisreadingError
from core.engine.model.forms import ENDS, OUTSIDE, SCENE, Sort, Thing
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.finishing.double_counts import may_be_told, may_move_twice, twin_of
from core.engine.reading.finishing.gains import Gain
from core.engine.reading.finishing.holders import (
    ANYONE,
    SOMEWHERE,
    UNNAMED,
    Change,
    Ends,
    Holders,
    places_among,
)
from core.engine.reading.finishing.movements import Arrival, Departure
from core.engine.reading.finishing.scope import split
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story


def assign_holders(story: Story, lots: list[Draft]) -> None:
    """Give each count its holder, and each change its source and its goal."""
    holders = Holders(story)
    holders.hold_named([lot for lot in lots if lot.is_count and "holder" not in lot.slots])
    for lot in sorted(lots, key=lambda lot: lot.at):
        _assign(holders, lot)
    for lot in lots:
        if lot.is_count:
            story.cite(*[lot.slots.pop(s) for s in ("who", "where") if s in lot.slots], by=lot)


def _assign(holders: Holders, lot: Draft) -> None:
    """Fill in one lot's holder or ends. A part has those of its whole."""
    if lot.of and (lot.is_count or lot.of.at == lot.at):
        lot.slots |= {s: v for s, v in lot.of.slots.items() if s in ("holder", *ENDS)}
    if lot.is_count and "holder" not in lot.slots:
        holders.hold_unnamed(lot)
    elif lot.is_change and "source" not in lot.slots:
        is_size = lot.does("resizes") or lot.marked(Mark.RESIZES)
        ends = _ends_of_a_size(lot) if is_size else _ends(holders, lot)
        lot.slots |= {slot: end for slot, end in zip(ENDS, ends, strict=True) if end != ANYONE}
        if ends == (SOMEWHERE, OUTSIDE) and _is_from_the_pool(holders, lot):
            lot.further = True  # so that neither part takes in the other
            split(holders.story, lot, "source", holders.of(lot.what))
    if lot.of and (lot.is_count or lot.is_change):
        holder = lot.slots.get("holder") or lot.slots.get("goal", OUTSIDE)
        holders.note(lot.what, holder, is_counted=lot.is_count)


def _is_from_the_pool(holders: Holders, lot: Draft) -> bool:
    """Say whether "5 of the boats" are of several holders, of whom no one is asked about alone."""
    known, counts = holders.of(lot.what), [t for t in holders.story.asked if t.is_count]
    named = {t.who or t.slots.get("where") for t in counts}
    losses = [t for t in holders.story.near(lot.what) if t.does("loses", "departs")]
    is_plain = losses == [lot] and lot.is_numbered and lot.marked(Mark.DEFINITE) and not lot.who
    return is_plain and len(known) > 1 and holders.asks_left and named in ({None}, set(known))


def _ends_of_a_size(lot: Draft) -> Ends:
    holder = lot.slots.get("holder", ANYONE)
    if lot.does("resizes") and lot.who == holder:
        del lot.slots["who"]  # what grows holds its size, and is no doer
    return (OUTSIDE, holder) if lot.does("gains") else (holder, OUTSIDE)


def _ends(holders: Holders, lot: Draft) -> Ends:
    """Return a change's source and goal: by its verb, and then by what the story has told."""
    change = next((sort for trait, sort in _SORTS if lot.does(trait)), _Loss)(holders, lot)
    if _may_be_a_stranger(change):
        return ANYONE, ANYONE
    source, goal = _going_on(change, *change.ends())
    if change.verb_is("returning"):
        if lender := _lender(change):
            return lot.who or ANYONE, lender
        source, goal = _going_back(change, source, goal)
    twin = twin_of(holders.story, lot)
    if twin and twin.frame == lot.frame:
        lot.of, lot.further = twin, False  # "5 came and joined them" come only once
    if twin and twin.slots.get("goal") == goal:
        return OUTSIDE, OUTSIDE
    if (moved := twin or lot.antecedent) and _takes_on(lot, moved):
        if moved.slots.get("goal") != SOMEWHERE:  # they go on from where they have got to
            source = moved.slots.get("goal", ANYONE)
        if source == goal == OUTSIDE:
            return source, goal
    if may_be_told(holders, lot) or may_move_twice(holders.story, lot, source, goal):
        return ANYONE, ANYONE
    if lot.asked:
        return source, goal
    is_inside = source == lot.who and holders.story.overlaps.within(source, goal)  # "her bank"
    if (source == goal or is_inside and lot.does("gives")) and source not in (SOMEWHERE, ANYONE):
        _check_not_to_oneself(holders.story, lot, goal)
        source = SOMEWHERE
    holders.note_change(lot, source, goal)
    return source, goal


def _may_be_a_stranger(change: Change) -> bool:
    """Say whether a doer such as "her bestie", whose noun is unlisted, may be no place of hers."""
    who = change.actor
    if not (who and who.sort is Sort.PLACE and who.owner and who.owner in change.known):
        return False
    return not change.story.lexicon.nouns.is_listed(who.noun)


def _takes_on(lot: Draft, moved: Draft) -> bool:
    """Say whether a change takes further the things that an earlier one has taken from a stock."""
    is_gain = lot.does("gains") and not lot.does("arrives")
    return moved.does("carries", "loses", "departs") and not is_gain


def _going_on(change: Change, source: Thing, goal: Thing) -> Ends:
    """Doubt a first loss of "3 more", which goes on as before. So what is delivered comes in."""
    lot, lost = change.lot, change.holders.lost
    if not lot.does("loses", "departs", "removes"):
        return source, goal
    is_first = lot.noun not in lost
    lost.add(lot.noun)
    is_own = change.source or lot.who and change.story.overlaps.within(source, lot.who)
    is_handed = lot.does("gives") and lot.slots.get("to", SCENE).sort is Sort.PERSON
    if not (is_first and lot.is_more) or lot.asked or is_own or is_handed:
        return source, goal
    is_sent = change.verb_is("sending") and not change.goal
    return (OUTSIDE, change.only_stock()) if is_sent else (ANYONE, ANYONE)


def _lender(change: Change) -> Thing | None:
    """Return the one holder from whom someone had the things that they give or put back."""
    lot = change.lot
    if lot.does("gains") or change.source or change.goal or not lot.who:
        return None
    gains = [t for t in change.story.near(lot.what) if t.slots.get("goal") == lot.who]
    sources = {gain.slots.get("source", ANYONE) for gain in gains if gain is not lot}
    return sources.pop() if len(sources) == 1 and sources.isdisjoint(UNNAMED) else None


def _going_back(change: Change, source: Thing, goal: Thing) -> Ends:
    """Let what is given back, to nobody in particular, perhaps go to someone of the story."""
    doers = {told.who for told in change.story.near(change.lot.what)} - {None, change.actor}
    if change.source or change.goal or not (doers or change.others):
        return source, goal
    lenders = list(filter(change.holders.is_lender, change.known))
    is_lent = any(t.who == source and change.story.verb_is(t, "lending") for t in change.story.told)
    if lenders == [source] and is_lent and not change.actor:
        return OUTSIDE, source  # "a library lent 9 books, and 4 were returned"
    other = lenders[0] if len(lenders) == 1 and goal == OUTSIDE else SOMEWHERE
    return other if source == OUTSIDE else source, other if goal == OUTSIDE else goal


def _check_not_to_oneself(story: Story, lot: Draft, receiver: Thing) -> None:
    if lot.does("gives"):
        # Without the name, it is likelier that a pronoun was mistaken.
        is_named = receiver.name.istitle() and receiver.name in lot.span.of(story.text)
        code = Code.IMPOSSIBLE if is_named and lot.who == receiver else Code.OUT_OF_GRAMMAR
        raise MisreadingError("the giver is also the receiver", lot.span, code)


class _Loss(Change):
    """A change by which things are given, shared, used or lost."""

    def ends(self) -> Ends:
        lot, goal = self.lot, self.goal
        is_given = not (self.source or lot.who or lot.marked(Mark.DEFINITE))
        if is_given and goal and goal.sort is Sort.PERSON and self.known == [goal]:
            return OUTSIDE, goal  # what Al is given was not his
        source = self._named_loser(self.source) if self.source else self._loser()
        if lot.does("sell") and self.fits(source.noun, "institution") and lot.marked(Mark.AFTER):
            lot.slots.setdefault("who", source)  # "after selling some"
        if goal and goal.owner and goal.sort is Sort.PLACE and goal not in self.known:
            is_gone = lot.verb == "give" or self.leaves_a_rest  # it may be her church, or her house
            goal = goal._replace(owner=None) if is_gone else ANYONE
        is_spread = lot.does("share") and (goal is None or goal.sort is Sort.PLACE)
        return source, ANYONE if is_spread and not self.holders.asks_left else goal or OUTSIDE

    def _named_loser(self, source: Thing) -> Thing:
        """Return the stock that "from the box" means, which may be one that has no place."""
        if source.owner not in (None, self.actor) or source in self.known:
            return source
        if own := self.holders.own(self.lot):
            return own
        is_unplaced = self.known and all(h == SCENE or h.sort is not Sort.PLACE for h in self.known)
        return self.only_stock() if is_unplaced and source.sort is not Sort.PERSON else source

    def _loser(self) -> Thing:
        """Return whose things are lost: the actor's own, or else those that the story counts."""
        if own := self.holders.own(self.lot):
            return own
        if self.actor and (not self.known or self.has_got_some):
            return self.actor
        return self._drawn_on()

    def _drawn_on(self) -> Thing:
        """Return whose things are lost by someone who was never said to have any."""
        lot, known, actor = self.lot, self.known, self.actor
        is_definite = lot.marked(Mark.DEFINITE) or lot.does("share")
        is_part = lot.marks >= {Mark.OMITTED, Mark.PASSIVE}  # "3 are eaten by Bo"
        is_definite = is_definite or is_part and lot.slots.get("to") not in known
        is_theirs = actor is not None and not (is_definite or lot.does("use"))
        is_to_them = any(
            self.story.overlaps.within(holder, lot.slots.get("to")) for holder in known
        )
        if actor and is_theirs and (is_to_them or not places_among(known)):
            return SOMEWHERE if lot.slots.get("for") in known else actor  # "sold 5 for her"
        if not is_definite and (self._may_come_in() or self._may_be_the_actors()):
            return SOMEWHERE
        found = self.only_stock()
        is_container = found.sort is Sort.PLACE and not self.fits(found.noun, "institution")
        is_open = is_theirs and is_container and found != SCENE and not self.leaves_a_rest
        return SOMEWHERE if is_open else found

    def _may_come_in(self) -> bool:
        """Say whether what is paid, delivered or thrown away may enter the story's stock."""
        is_dump = any(h == SCENE or h.name or self.fits(h.noun, "receptacle") for h in self.known)
        is_paid_in = self.lot.main == "money" or is_dump and self.verb_is("disposing")
        return bool(self.actor and is_paid_in or self.verb_is("sending")) and not self.leaves_a_rest

    def _may_be_the_actors(self) -> bool:
        """Say whether someone may lose their own things, and not help themselves to another's."""
        actor = self.actor
        if not actor or actor.sort is not Sort.PERSON or places_among(self.known):
            return False
        is_open = not (actor.name and any(map(self.holders.is_asked_about, self.known)))
        helps_itself = self.leaves_a_rest and self.verb_is("consuming") and is_open
        return not helps_itself and self.story.allows("only_stock")


class _Removal(Change):
    """A change by which things are taken out of a place."""

    def ends(self) -> Ends:
        lot, actor, source, goal = self.lot, self.actor, self.source, self.goal
        is_stock = source and (source.sort is Sort.PERSON or source in self.known)
        own = None if is_stock else self.holders.own(lot)
        if source and own and source != actor:  # it need not be where her own things are
            if lot.marked(Mark.MORE) or source.owner not in (None, actor):
                return source, goal or actor or OUTSIDE
            is_site = source.owner is None and self.story.lexicon.nouns.is_site(source.noun)
            if is_site or not (self.leaves_a_rest or lot.asked):
                return ANYONE, ANYONE
        if not (own or source) and lot.marked(Mark.DEFINITE) and self.has_got_some:
            return SOMEWHERE, goal or OUTSIDE
        return self._out_of(own or source or self.only_stock())

    def _out_of(self, source: Thing) -> Ends:
        """Return the ends, given the source. What is taken from one's own place may be kept."""
        lot, actor = self.lot, self.actor
        is_got = lot.antecedent and lot.antecedent.does("gains")
        is_along = self.goal and self.goal.sort is Sort.PLACE and source == actor
        if is_along and (is_got or noun_in(lot, "to") == "home" and not self.leaves_a_rest):
            return ANYONE, ANYONE  # what she takes home may still be hers
        if self.goal or not (actor and self.story.overlaps.within(source, actor)):
            return source, self.goal or actor or OUTSIDE
        if source == actor:  # "takes 5 of his pens" may be of another's
            is_contested = lot.owner and lot.word == "take" and self.others
            return (ANYONE, ANYONE) if is_contested else (source, OUTSIDE)
        may_keep = not self.leaves_a_rest or self.source and self.holders.is_asked_about(actor)
        return source, SOMEWHERE if may_keep else OUTSIDE


class _Placing(Change):
    """A change by which things are put somewhere."""

    def ends(self) -> Ends:
        lot, own = self.lot, self.holders.own(self.lot)
        is_paid_in = self.verb_is("paying_in") and not (lot.marked(Mark.DEFINITE) or lot.owner)
        if not self.goal and own and own != self.actor and (lot.marked(Mark.MORE) or is_paid_in):
            return OUTSIDE, own  # "has 13 trees in his yard, and plants 12 more"
        goal = self.goal or self._filled(own)
        if self.source:
            return self.source, goal
        return self._from_own(own, goal) if own else (self._source(goal), goal)

    def _filled(self, own: Thing | None) -> Thing:
        """Return where things are put, if no place is named."""
        lot, others = self.lot, self.others
        is_put_in = lot.asked or self.fits(lot.word, "putting_in")
        if is_put_in and places_among(others) or others and lot.is_more:
            return self.only_stock(besides=own)
        is_gone = self.leaves_a_rest and (lot.marked(Mark.DEFINITE) or not others)
        return ANYONE if (others or own) and not is_gone else OUTSIDE

    def _source(self, goal: Thing) -> Thing:
        """Return where someone who has none gets the things."""
        lot = self.lot
        is_moved = self.verb_is("relocating") and not lot.is_more and set(self.known) - {goal}
        if is_moved or lot.marked(Mark.DEFINITE):
            return SOMEWHERE if self.has_got_some else self.only_stock(besides=goal)
        return OUTSIDE if self.actor and lot.what else self.elsewhere(goal)

    def _from_own(self, own: Thing, goal: Thing) -> Ends:
        """Return the ends for someone who has a stock. A place with no owner may be theirs."""
        may_be_hers = self.actor and goal.sort is Sort.PLACE and goal.owner is None
        if may_be_hers and not self.leaves_a_rest and goal not in self.known:
            return own, goal if self.holders.is_asked_about(goal) else ANYONE
        if goal in (own, self.actor):
            is_counted = self.lot.marked(Mark.DEFINITE) and goal != self.actor
            return SOMEWHERE if is_counted else OUTSIDE, goal
        return own, goal


# The sort of change that a verb's trait makes. Any other is a loss.
_SORTS: tuple[tuple[str, type[Change]], ...] = (
    ("arrives", Arrival),
    ("departs", Departure),
    ("gains", Gain),
    ("removes", _Removal),
    ("places", _Placing),
)
