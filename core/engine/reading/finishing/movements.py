"""Says where those who come or go by themselves are from, and where they get to."""

from core.engine.model.forms import OUTSIDE, SCENE, Sort, Thing
from core.engine.reading.draft import Draft
from core.engine.reading.finishing.holders import ANYONE, SOMEWHERE, Holders, places_among
from core.engine.reading.marks import Mark

Ends = tuple[Thing, Thing]


def elsewhere(holders: Holders, lot: Draft, end: Thing) -> Thing:
    """Return the unnamed other end of a move, which may be another place of the story."""
    others = [place for place in places_among(holders.of(lot.what)) if place not in (end, lot.who)]
    return SOMEWHERE if others and not lot.marked(Mark.MORE) else OUTSIDE


def _are_had(known: list[Thing]) -> bool:
    """Say whether those who come or go are counted only as someone's, and not as in a place."""
    return bool(known) and not places_among(known)


def arriving(holders: Holders, lot: Draft, source: Thing | None, goal: Thing | None) -> Ends:
    """Return the ends of an arrival, which is at the story's one place if none is named."""
    lexicon, known, where = holders.lexicon, holders.of(lot.what), holders.place_in(lot, "where")
    gone = [t for t in holders.story.told if t.does("departs") and "source" in t.slots]
    gone = [t for t in gone if holders.overlaps.within(lot.what, t.what)]
    if len(gone) == 1 and lexicon.fits(lot.verb, "homing") and not (source or goal):
        return gone[0].slots.get("goal", ANYONE), gone[0].slots["source"]
    is_had = _are_had(known)
    is_new = lot.asked or lot.is_new or lot.marked(Mark.SOME)
    may_leave = is_had or any(lexicon.fits(holder.noun, "waiting") for holder in known)
    is_aimless = "for" in lot.slots and bool(known) or may_leave and lot.verb != "join"
    is_counted = lot.marked(Mark.DEFINITE) and lot.is_numbered and not (gone or source)
    is_aimless = is_aimless or bool(known) and (is_counted or lexicon.fits(lot.word, "emerging"))
    if is_had and lexicon.fits(lot.noun, "kin") or is_aimless and not (is_new or goal):
        return ANYONE, ANYONE
    if goal is None and where and (where in known or not lot.marked(Mark.SETTING)):
        goal = where
    if goal is None:
        is_open = all(h == SCENE or lexicon.nouns.is_site(h.noun) for h in places_among(known))
        is_open = is_open or any(t.sentence == lot.sentence and t.who is None for t in gone)
        joins = is_new or is_open or lexicon.fits(lot.word, "joining")
        goal = holders.only_stock(lot, source) if joins else ANYONE
    if any(holder.noun and holder.noun in goal.modifiers for holder in known):
        return ANYONE, ANYONE  # the front of the hall is in the hall
    if known == [SCENE] and goal != SCENE and holders.is_setting(goal):
        goal = SCENE
    goes_on = source is None and "to" in lot.slots and not lot.marked(Mark.MORE)
    reached = [
        t.slots.get("goal") for t in holders.story.told if t.word == lot.word and "to" in t.slots
    ]
    is_alongside = not lot.marked(Mark.DEFINITE, Mark.LATER) and set(known[1:]) <= {*reached}
    is_another = bool(known) and (is_alongside or not known[1:]) and goal not in (*known, ANYONE)
    is_going = lexicon.verbs.can(lot.word, "moves") and holders.story.cues.marked(Mark.NOW)
    is_going = is_going and not all(lexicon.fits(p.noun, "habitat") for p in (*known, goal))
    is_theirs = lot.marked(Mark.DEFINITE) or is_going and not holders.is_asked_about(goal)
    if goes_on and is_another and (holders.asks_left or is_theirs):
        is_site = lexicon.nouns.is_site(goal.noun) or lexicon.fits(goal.noun, "destination")
        is_away = is_site and not lexicon.fits(goal.noun, "indoors")
        is_away = is_away or goal.noun in ("", "home", "inside", "outside")
        is_inside = places_among(known) and known[0].noun and not is_away
        # Those who go to another site have left, but those who go upstairs need not have.
        source = known[0] if known[1:] else holders.only_stock(lot)
        return (ANYONE, ANYONE) if is_inside else (source, goal)
    if is_had and goal not in known:
        return SOMEWHERE, goal
    return source or elsewhere(holders, lot, goal), goal


def departing(holders: Holders, lot: Draft, source: Thing | None, goal: Thing | None) -> Ends:
    """Return the ends of a departure, which is from the story's one place if none is named."""
    known = holders.of(lot.what)
    is_uncounted = source is not None and source not in known
    may_stay_hers = source and is_uncounted and source.owner not in known and not holders.asks_left
    if _are_had(known) and (may_stay_hers or holders.lexicon.fits(lot.noun, "kin")):
        return ANYONE, ANYONE
    if source is None and lot.owner:
        return holders.own(lot) or lot.owner, goal or OUTSIDE
    if source is None and lot.marked(Mark.DEFINITE) and holders.near(holders.received, lot.what):
        return SOMEWHERE, goal or OUTSIDE  # "2 of those" may be of the ones that were handed on
    is_unplaced = len(known) == 1 and (known[0] == SCENE or known[0].sort is Sort.PERSON)
    if source is None or is_uncounted and is_unplaced:
        source = holders.only_stock(lot, goal)
    is_gone = holders.asks_left or len(known) < 2
    return source, goal or (OUTSIDE if is_gone else elsewhere(holders, lot, source))
