"""Says whose stock each change leaves and enters.

Where the text does not say, and more than one holder could be meant, the slot is filled with a
holder that may be anyone. Every total that it could touch is then in doubt.
"""

from core.common.errors import Code, MisreadingError
from core.engine.model.forms import ENDS, OUTSIDE, SCENE, Sort, Thing
from core.engine.reading.draft import Draft, predicate
from core.engine.reading.finishing.double_counts import (
    is_of_what_is_held,
    may_be_told,
    may_have_moved,
)
from core.engine.reading.finishing.holders import ANYONE, SOMEWHERE, UNNAMED, Holders, places_among
from core.engine.reading.finishing.movements import Ends, arriving, departing, elsewhere
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story

_LOSING = ("loses", "departs", "removes")


def assign_holders(story: Story, lots: list[Draft]) -> None:
    """Give each count its holder, and each change its source and its goal."""
    holders = Holders(story)
    holders.hold_named([lot for lot in lots if lot.is_count and "holder" not in lot.slots])
    lost: set[str] = set()  # the nouns of which some have been lost so far
    for lot in sorted(lots, key=lambda lot: lot.at):
        if lot.of and (lot.is_count or lot.of.at == lot.at):
            lot.slots |= {s: v for s, v in lot.of.slots.items() if s in ("holder", *ENDS)}
        if lot.is_count and "holder" not in lot.slots:
            holders.hold_unnamed(lot)
        elif lot.is_change and "source" not in lot.slots:
            ends = zip(ENDS, _ends(holders, lot, lot.noun in lost), strict=True)
            lot.slots |= {slot: end for slot, end in ends if end != ANYONE}
            if lot.does(*_LOSING):
                lost.add(lot.noun)
        if lot.of and (lot.is_count or lot.is_change):
            holder = lot.slots.get("holder") or lot.slots.get("goal", OUTSIDE)
            holders.note(lot.what, holder, is_counted=lot.is_count)
    for lot in lots:
        if lot.is_count:
            story.cite(*[lot.slots.pop(s) for s in ("who", "where") if s in lot.slots], by=lot)


def _ends(holders: Holders, lot: Draft, follows_a_loss: bool) -> Ends:
    """Return a change's source and goal: by its verb, and then by what the story has told."""
    story = holders.story
    if lot.does("resizes") or lot.marked(Mark.RESIZES):
        holder = lot.slots.get("holder", ANYONE)
        if lot.does("resizes") and lot.who == holder:
            del lot.slots["who"]  # what grows holds its size, and is no doer
        return (OUTSIDE, holder) if lot.does("gains") else (holder, OUTSIDE)
    source, goal = _ends_by_verb(holders, lot)
    is_sure = "from" in lot.slots or lot.who and story.overlaps.within(source, lot.who)
    is_sure = is_sure or lot.does("gives") and lot.slots.get("to", SCENE).sort is Sort.PERSON
    if lot.does(*_LOSING) and lot.is_more and not (lot.asked or follows_a_loss or is_sure):
        # "3 more" goes on as before, and nothing was lost before. So what is delivered comes in.
        is_sent = holders.lexicon.fits(lot.verb, "sending") and "to" not in lot.slots
        source, goal = (OUTSIDE, holders.only_stock(lot)) if is_sent else (ANYONE, ANYONE)
    if lender := _lender(holders, lot):
        return lot.who or ANYONE, lender
    if OUTSIDE in (source, goal) and _may_go_back(holders, lot):
        lenders = [h for h in holders.of(lot.what) if _is_a_lender(holders, h)]
        other = lenders[0] if len(lenders) == 1 and goal == OUTSIDE else SOMEWHERE
        source, goal = (other if end == OUTSIDE else end for end in (source, goal))
    if (moved := lot.antecedent) and moved.does("carries") and not lot.does("gains"):
        if moved.slots.get("goal") != SOMEWHERE:  # they go on from where they were put
            source = moved.slots.get("goal", ANYONE)
        if source == goal == OUTSIDE:
            return source, goal
    if may_be_told(holders, lot) or may_have_moved(story, lot, source, goal):
        source = goal = ANYONE
    if source == goal and source not in (SOMEWHERE, ANYONE) and not lot.asked:
        if lot.does("gives"):
            # Without the name, it is likelier that a pronoun was mistaken.
            is_named = goal.name.istitle() and goal.name in lot.span.of(story.text)
            code = Code.IMPOSSIBLE if is_named else Code.OUT_OF_GRAMMAR
            raise MisreadingError("the giver is also the receiver", lot.span, code)
        source = SOMEWHERE
    if not lot.asked and not lot.marked(Mark.INDIVIDUAL):
        _note_goal(holders, lot, source, goal)
    return source, goal


def _note_goal(holders: Holders, lot: Draft, source: Thing, goal: Thing) -> None:
    """Remember that the goal of a change now has such things."""
    is_brought = lot.does("add", "arrives") or lot.does("places") and source == OUTSIDE
    if lot.does("removes"):
        holders.taken[lot.what][goal] = False
        if "from" in lot.slots and "to" not in lot.slots and source.owner == lot.who:
            holders.opened.add(source)
    elif is_brought or goal == lot.who:
        holders.note(lot.what, goal, is_counted=False)
    elif goal not in UNNAMED:
        holders.received[lot.what][goal] = False


def _lender(holders: Holders, lot: Draft) -> Thing | None:
    """Return the one holder from whom someone had the things that they give or put back."""
    is_returned = holders.lexicon.fits(lot.word, "returning") or holders.lexicon.fits(
        lot.verb, "returning"
    )
    if not is_returned or lot.does("gains") or {"to", "from"} & lot.slots.keys():
        return None
    gains = [t for t in holders.story.near(lot.what) if t.slots.get("goal") == lot.who is not None]
    sources = {gain.slots.get("source", ANYONE) for gain in gains if gain is not lot}
    return sources.pop() if len(sources) == 1 and sources.isdisjoint(UNNAMED) else None


def _may_go_back(holders: Holders, lot: Draft) -> bool:
    """Say whether what is given back, to nobody in particular, may go to someone of the story."""
    is_returned = holders.lexicon.fits(lot.verb or lot.word, "returning")
    if not (is_returned and lot.slots.keys().isdisjoint(("to", "from"))):
        return False
    doers = {told.who for told in holders.story.near(lot.what)}
    return bool(doers - {None, lot.who} or holders.others(lot))


def _ends_by_verb(holders: Holders, lot: Draft) -> Ends:
    """Return where the things of a change come from, and where they go."""
    source, goal = holders.place_in(lot, "from"), holders.place_in(lot, "to")
    if lot.does("intransitive"):
        return (arriving if lot.does("arrives") else departing)(holders, lot, source, goal)
    if lot.does("gains"):
        is_anothers = source is None and lot.owner not in (None, lot.who)
        return _gaining(holders, lot, holders.own(lot) if is_anothers else source, goal)
    if lot.does("removes"):
        return _removing(holders, lot, source, goal)
    if lot.does("places"):
        return _placing(holders, lot, source, goal)
    is_given = not (source or lot.who or lot.marked(Mark.DEFINITE))
    if is_given and goal and goal.sort is Sort.PERSON and holders.of(lot.what) == [goal]:
        return OUTSIDE, goal  # what Al is given was not his
    source = _loser(holders, lot, source)
    is_shop = lot.does("sell") and holders.lexicon.fits(source.noun, "institution")
    if is_shop and lot.marked(Mark.AFTER):  # "after selling some"
        lot.slots.setdefault("who", source)
    is_spread = lot.does("share") and (goal is None or goal.sort is Sort.PLACE)
    return source, ANYONE if is_spread and not holders.asks_left else goal or OUTSIDE


def _is_taking(holders: Holders, lot: Draft) -> bool:
    return lot.does("harvest") or holders.lexicon.fits(lot.verb or lot.word, "taking")


def _loser(holders: Holders, lot: Draft, source: Thing | None) -> Thing:
    """Return whose things are given, used or lost."""
    if source and source.owner not in (None, lot.who):
        return source
    own = holders.own(lot) if source is None or source not in holders.of(lot.what) else None
    if own:
        return own
    known, actor = holders.of(lot.what), lot.who
    if source:
        is_unplaced = known and all(h == SCENE or h.sort is not Sort.PLACE for h in known)
        is_same = is_unplaced and source not in known and source.sort is not Sort.PERSON
        return holders.only_stock(lot) if is_same else source
    got = [*holders.near(holders.received, lot.what), *holders.near(holders.taken, lot.what)]
    if actor and (not known or any(actor in found for found in got)):
        return actor
    return _drawn_on(holders, lot, known)


def _drawn_on(holders: Holders, lot: Draft, known: list[Thing]) -> Thing:
    """Return whose things are lost by someone who was never said to have any."""
    actor, fits, asks_left = lot.who, holders.lexicon.fits, holders.asks_left
    is_definite = lot.marked(Mark.DEFINITE) or lot.does("share")
    is_definite = is_definite or lot.marks >= {Mark.OMITTED, Mark.PASSIVE}  # "3 are eaten by Bo"
    is_theirs = actor is not None and not (is_definite or lot.does("use"))
    is_personal = not places_among(known)
    is_to_them = any(holders.overlaps.within(holder, lot.slots.get("to")) for holder in known)
    if actor and is_theirs and (is_personal or is_to_them):
        return SOMEWHERE if lot.slots.get("for") in known else actor  # "sold 5 for her"
    if not is_definite:
        is_dumped = any(h == SCENE or h.name or fits(h.noun, "receptacle") for h in known)
        is_paid_in = actor and (lot.main == "money" or is_dumped and fits(lot.verb, "disposing"))
        if (is_paid_in or fits(lot.verb, "sending")) and not asks_left:
            return SOMEWHERE  # what is paid, delivered or donated may be coming in
        if actor and actor.sort is Sort.PERSON and is_personal:
            is_open = not (actor.name and any(map(holders.is_asked_about, known)))
            helps_itself = asks_left and fits(lot.verb, "consuming") and is_open
            if not helps_itself and holders.story.allows("only_stock"):
                return SOMEWHERE
    found = holders.only_stock(lot)
    is_container = (
        found.sort is Sort.PLACE and found != SCENE and not fits(found.noun, "institution")
    )
    return SOMEWHERE if is_theirs and is_container and not asks_left else found


def _gaining(holders: Holders, lot: Draft, source: Thing | None, goal: Thing | None) -> Ends:
    """Return the ends of getting, buying, making or picking."""
    actor, fits, within = lot.who, holders.lexicon.fits, holders.overlaps.within
    stocks = holders.stocks_of(actor, lot.what)
    growing = [stock for stock in stocks if fits(stock.noun, "growing")]
    if lot.does("harvest") and len(growing) == 1 and source in (None, growing[0]):
        return growing[0], OUTSIDE if holders.asks_left else SOMEWHERE
    is_helping = holders.asks_left and fits(lot.word, "a_way_to_take") and source is None
    if actor and stocks and (is_helping or is_of_what_is_held(holders.story, lot)):
        is_from_stock = source and (lot.owner or source in holders.of(lot.what))
        if not is_from_stock:
            return ANYONE, actor  # "picks 2 of his shirts"
    is_plain = stocks and "where" not in lot.slots and not fits(lot.verb or lot.word, "taking")
    others = [] if is_plain or _is_alongside(holders.story, lot) else holders.others(lot)
    is_created = lot.does("add", "make", "produce", "earn")
    if actor is None and goal is None and others and not (is_created or lot.asked):
        is_lent = not lot.does("harvest") and all(_is_a_lender(holders, h) for h in others)
        is_lent = is_lent and not lot.does("buy")
        if _is_taking(holders, lot) and (holders.asks_left or is_lent):  # "6 were picked"
            return source or holders.only_stock(lot), OUTSIDE
        if _is_taking(holders, lot) or source or not lot.is_new:
            return source or ANYONE, ANYONE
    if stocks and goal and not (source or is_created or within(goal, actor)):
        return SOMEWHERE, goal  # what she brings to him may be her own
    if source is None and not lot.does("earn"):
        source = _taken_from(holders, lot, others, bool(stocks))
    if goal and actor and _is_taken_along(holders, lot, goal):
        goal = actor
    goal = goal or _stored_in(holders, lot)
    goal = goal or _gainer(holders, lot, source, others, stocks)
    if source and actor and within(source, actor) and source not in holders.of(lot.what):
        source = source._replace(owner=None)  # what grew in her garden was not yet hers to count
    return source or OUTSIDE, goal


def _stored_in(holders: Holders, lot: Draft) -> Thing | None:
    """Return the jar of "caught 4 and put them in her jar", where her others are."""
    for told in (t for t in holders.story.told if t.antecedent is lot):
        place = holders.place_in(told, "to")
        if place and told.does("places") and place in holders.stocks_of(lot.who, lot.what):
            told.slots |= dict.fromkeys(ENDS, OUTSIDE)  # they are not gained twice
            return place
    return None


def _is_alongside(story: Story, lot: Draft) -> bool:
    """Say whether all the others got theirs in the same way, so that none are taken from them."""
    is_new = lot.who is not None and not lot.marked(Mark.DEFINITE)
    is_new = is_new and not story.lexicon.fits(lot.verb, "borrowing")
    others = (t for t in story.told if t.at < lot.at and predicate(t) != predicate(lot))
    return is_new and all(story.overlaps.apart(told.what, lot.what) for told in others)


def _is_taken_along(holders: Holders, lot: Draft, place: Thing) -> bool:
    """Say whether what is brought to a place stays its bringer's, as the question takes it."""
    is_ground = place.sort is Sort.PLACE and place not in holders.of(lot.what)
    asked = [t for t in holders.story.drafts if t.asked and t.is_count]
    return is_ground and lot.verb == "bring" and bool(asked) and all(t.who for t in asked)


def _taken_from(holders: Holders, lot: Draft, others: list[Thing], has_own: bool) -> Thing | None:
    """Return the stock that a gain comes out of, if it may come out of any."""
    places, is_definite = places_among(others), lot.marked(Mark.DEFINITE)
    is_growing = any(holders.lexicon.fits(place.noun, "growing") for place in places)
    if lot.does("harvest") and not is_growing and _is_between_counts(holders.story, lot):
        return None
    if others and _is_taking(holders, lot):
        is_drawn_on = is_definite or holders.asks_left and (places or not lot.does("buy"))
        is_borrowed = holders.lexicon.fits(lot.verb, "borrowing") and holders.story.cues.asks_end
        is_lent = len(places) == 1 and _is_a_lender(holders, places[0]) and not lot.does("harvest")
        if (
            lot.who
            and (is_drawn_on or is_borrowed or is_lent and "where" not in lot.slots)
            and not has_own
        ):
            return holders.only_stock(lot)
        if (where := holders.place_in(lot, "where")) in places:
            return where
        if (places or holders.asks_left) and not has_own:
            return SOMEWHERE
    if is_definite and lot.who and not has_own and len(others) == len(places) == 1:
        return holders.only_stock(lot)  # "collected 6 of them"
    is_seized = is_definite and not has_own or holders.lexicon.fits(lot.verb, "seizing")
    return SOMEWHERE if others and is_seized else None


def _is_a_lender(holders: Holders, place: Thing) -> bool:
    """Say whether a place is a shop's or a library's, and the question asks about it."""
    is_public = any(t and holders.lexicon.fits(t.noun, "outlet") for t in (place, place.owner))
    return is_public and any(map(holders.is_asked_about, (place, place._replace(owner=None))))


def _gainer(
    holders: Holders, lot: Draft, source: Thing | None, others: list[Thing], stocks: list[Thing]
) -> Thing:
    """Return whose stock a gain enters. `stocks` are those of its actor."""
    actor, places, whom = lot.who, places_among(others), lot.slots.get("for")
    if whom and whom.sort in (Sort.PERSON, Sort.GROUP) and whom != actor:
        if (lot.is_new or lot.verb == "bring") and not stocks and whom in others:
            return whom
        is_gift = not lot.does("make") and (stocks or whom.sort is Sort.PERSON)
        if is_gift or holders.stocks_of(whom, lot.what):
            return SOMEWHERE
    if actor and stocks:
        is_kept = lot.does("add") or stocks != [actor] and _is_recounted(holders, lot)
        return is_kept and holders.own(lot) or actor
    if actor and actor.owner and lot.does("produce") and holders.lexicon.fits(actor.noun, "animal"):
        is_hers = holders.stocks_of(actor.owner, lot.what) or holders.is_asked_about(actor.owner)
        return actor.owner if is_hers else actor  # her hens' eggs
    if actor is None or lot.does("add") and (places or others and lot.is_more):
        return holders.only_stock(lot, source)
    if lot.does("add") and others:
        return SOMEWHERE  # what is added is added to someone's
    if all(place.noun == actor.noun != "" for place in places) or source in (*others, SOMEWHERE):
        return actor
    if len(places) == 1 and lot.marked(Mark.SOME) and _is_between_counts(holders.story, lot):
        return holders.only_stock(lot)
    is_supplied = lot.does("make", "produce") or lot.verb == "bring"
    is_joint = len(places) == 1 and (places[0] == SCENE or is_supplied)
    if is_joint and lot.is_new and holders.story.allows("only_stock"):
        return holders.only_stock(lot)
    return SOMEWHERE


def _is_between_counts(story: Story, lot: Draft) -> bool:
    """Say whether a gain is all that is told between two counts, and so is why they differ."""
    told = [t for t in story.told if not story.overlaps.apart(t.what, lot.what) and t.of is None]
    told.sort(key=lambda found: found.at)
    return (
        len(told) == 3 and told[1] is lot and all(t.is_count and t.is_numbered for t in told[::2])
    )


def _is_recounted(holders: Holders, lot: Draft) -> bool:
    """Say whether a later count names no holder, and so is of the place that was counted."""
    later = (told for told in holders.story.told if told.is_count and told.at > lot.at)
    return any(count.slots.keys().isdisjoint(("who", "where")) for count in later)


def _removing(holders: Holders, lot: Draft, source: Thing | None, goal: Thing | None) -> Ends:
    """Return the ends of taking things out of a place."""
    actor = lot.who
    is_stock = source and (source.sort is Sort.PERSON or source in holders.of(lot.what))
    own = None if is_stock else holders.own(lot)
    if source and own and source != actor:  # it need not be where her own things are
        if lot.marked(Mark.MORE) or source.owner not in (None, actor):
            return source, goal or actor or OUTSIDE
        is_site = source.owner is None and holders.lexicon.nouns.is_site(source.noun)
        if is_site or not (holders.asks_left or lot.asked):
            return ANYONE, ANYONE
    source = own or source or holders.only_stock(lot)
    if goal or not (actor and holders.overlaps.within(source, actor)):
        return source, goal or actor or OUTSIDE
    if source == actor:  # "takes 5 of his pens" may be of another's
        is_contested = lot.owner and lot.word == "take" and holders.others(lot)
        return (ANYONE, ANYONE) if is_contested else (source, OUTSIDE)
    may_keep = not holders.asks_left or "from" in lot.slots and holders.is_asked_about(actor)
    return source, SOMEWHERE if may_keep else OUTSIDE


def _placing(holders: Holders, lot: Draft, source: Thing | None, goal: Thing | None) -> Ends:
    """Return the ends of putting things somewhere."""
    actor, own, is_definite = lot.who, holders.own(lot), lot.marked(Mark.DEFINITE)
    is_paid_in = holders.lexicon.fits(lot.word, "paying_in") and not (is_definite or lot.owner)
    if goal is None and own and own != actor and (lot.marked(Mark.MORE) or is_paid_in):
        return OUTSIDE, own  # "has 13 trees in his yard, and plants 12 more"
    goal = goal or _place_filled(holders, lot, own)
    if source:
        return source, goal
    if own is None:
        is_moved = holders.lexicon.fits(lot.word, "relocating") and not lot.is_more
        if is_definite or is_moved and set(holders.of(lot.what)) - {goal}:
            return holders.only_stock(lot, goal), goal
        return OUTSIDE if actor and lot.what else elsewhere(holders, lot, goal), goal
    may_be_hers = actor and goal.sort is Sort.PLACE and goal.owner is None and not holders.asks_left
    if may_be_hers and goal not in holders.of(lot.what):
        return own, goal if holders.is_asked_about(goal) else ANYONE
    if goal in (own, actor):
        return SOMEWHERE if is_definite and goal != actor else OUTSIDE, goal
    return own, goal


def _place_filled(holders: Holders, lot: Draft, own: Thing | None) -> Thing:
    """Return where things are put, if no place is named."""
    others = holders.others(lot)
    is_put_in = lot.asked or holders.lexicon.fits(lot.word, "putting_in")
    if is_put_in and places_among(others) or others and lot.is_more:
        return holders.only_stock(lot, own)
    is_gone = holders.asks_left and (lot.marked(Mark.DEFINITE) or not others)
    return ANYONE if (others or own) and not is_gone else OUTSIDE
