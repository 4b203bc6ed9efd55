"""Settles what an event does to the things counted, where its verb alone leaves that open.

Washing, cooking or singing has no effect of its own. The rest of the story may show that it
brings the things in, uses them up, leaves them alone, or only says where they are.
"""

from itertools import pairwise, zip_longest

from core.engine.model.forms import (
    Mode,
    Thing,
)
from core.engine.reading.draft import END, Draft, noun_in, predicate
from core.engine.reading.lots.senses import may_describe
from core.engine.reading.marks import BESIDES, LATEST, Mark
from core.engine.reading.story import Story

_KNOWN = (Mark.DEFINITE, Mark.OMITTED, Mark.MORE, Mark.ANOTHER)  # such things were told of before


def settle_doings(story: Story) -> None:
    """Give each lot the frame that the rest of the story calls for."""
    _as_arrangements(story)
    _as_arrivals(story)
    _as_the_same_outing(story)
    _as_presence(story)
    _as_one_pouring(story)
    _as_accounted_for(story)
    _as_supplies(story)
    _as_used_up(story)
    _as_capacities(story)
    _as_harmless(story)


def _as_presence(story: Story) -> None:
    """Read "5 birds were singing" as a count of them, if others then come or go."""
    first = next((lot for lot in story.told if lot.has_amount), None)
    if not (first and first.frame in ("do", "move") and first.marked(Mark.PROGRESSIVE)):
        return
    near = [lot for lot in story.drafts if not story.overlaps.apart(lot.what, first.what)]
    doers = [lot for lot in near if lot.word == first.word and lot.marked(Mark.PROGRESSIVE)]
    others = [lot for lot in near if lot not in doers and lot.has_amount and not lot.asked]
    going = [t for t in others if t.word == "go" and t.marked(Mark.DEFINITE, Mark.OMITTED)]
    leaving = going if story.cues.asks_left else []  # "1 went for a swim"
    moves = [lot for lot in others if lot not in leaving]
    is_alike = all(_scope(lot).items() <= _scope(first).items() for lot in doers)
    are_in_it = doers == [first] or all(_comes_or_goes(lot, first) for lot in moves)
    if (
        others
        and is_alike
        and are_in_it
        and all(t.is_change and t.does("intransitive") for t in moves)
    ):
        for lot in leaving:
            story.reframe(lot, "depart", lot.verb)
        for lot in doers:
            story.reframe(lot, "stay", lot.verb).slots = {"what": lot.slots["what"]} | _scope(first)


def _scope(lot: Draft) -> dict[str, Thing]:
    return {slot: value for slot, value in lot.slots.items() if slot not in ("what", *LATEST)}


def _comes_or_goes(move: Draft, activity: Draft) -> bool:
    """Say whether those who move leave an activity or take it up. To come near is not to join."""
    is_going = move.does("departs") or move.word == "go" and "to" in move.slots
    return is_going or move.verb == "join" or noun_in(move, "doing") == activity.word


def _as_supplies(story: Story) -> None:
    """Let the things that "cooked 9 pies" brings into the story be its stock of them.

    They are, if they were never counted or gained, and some of them are then lost.
    """
    if not _asks_only_stocks(story):
        return
    for lot in story.told:
        is_open = lot.frame in ("act", "order", "see", "put", "arrive") and lot.mode is Mode.ACTUAL
        if not (is_open and lot.what and lot.has_amount) or lot.marked(*_KNOWN):
            continue
        near = [t for t in story.near(lot.what) if t.has_amount and t.of is None]
        later = [t for t in near if t.at > lot.at]
        losses = [t for t in later if t.does("loses", "departs")]
        is_first = not any(t.at < lot.at and predicate(t) != predicate(lot) for t in near)
        if is_first and later and _is_found_there(story, lot, later):
            story.assume("first_mention", lot.span)
            story.cite(*_moved(lot, "who", "").values(), by=lot)
            story.reframe(lot, "stay", "be").slots |= _moved(lot, "to", "where")
        elif is_first and losses and _supplies(story, lot, losses):
            story.assume("first_mention", lot.span)
            if lot.does("arrives"):
                story.reframe(lot, "stay", lot.verb).slots |= _moved(lot, "to", "where")
            else:
                story.cite(*_moved(lot, "to", "").values(), by=lot)
                story.reframe(lot, "produce", lot.verb)


def _is_found_there(story: Story, lot: Draft, later: list[Draft]) -> bool:
    """Say whether what is seen, or put in a place, is what others then join or are taken from."""
    if (
        story.cues.asks_start
        or any(t.asked and t.who for t in story.drafts)
        or lot.marked(*BESIDES)
    ):
        return False
    if lot.does("put"):
        is_drawn_on = all(t.is_change and t.marked(Mark.DEFINITE) for t in later)
        return is_drawn_on and "to" in lot.slots and lot.word != "add" and story.cues.asks_left
    is_seen = story.lexicon.fits(lot.word, "noticing") and not any("when" in t.slots for t in later)
    return is_seen and all(t.is_change and t.does("intransitive") for t in later)


def _moved(lot: Draft, slot: str, other: str) -> dict[str, Thing]:
    """Take a slot from a lot, and return it under another name."""
    return {other: lot.slots.pop(slot)} if slot in lot.slots else {}


def _supplies(story: Story, lot: Draft, losses: list[Draft]) -> bool:
    """Say whether some losses draw on a lot. What is made or stored is also its doer's to have."""
    fits, cues = story.lexicon.fits, story.cues
    if not all(story.overlaps.within(lot.what, loss.what) for loss in losses):
        return False
    if fits(lot.word, "a_way_to_make") or fits(lot.word, "storing"):
        return not lot.does("put") or cues.verb == "have"
    if lot.does("arrives"):
        return cues.asks_left and fits(lot.word, "first_coming") and lot is story.told[0]
    is_meant = fits(lot.word, "supplying") or any(loss.marked(Mark.DEFINITE) for loss in losses)
    is_theirs = cues.verb != "have" or all(loss.who == lot.who for loss in losses)
    is_placed = any(t.asked and "where" in t.slots for t in story.drafts)
    return is_meant and is_theirs and cues.asks_left and not is_placed


def _asks_only_stocks(story: Story) -> bool:
    return all(lot.is_count for lot in story.drafts if lot.asked and lot.word)


def _as_used_up(story: Story) -> None:
    """Let things that are cooked or done be gone from a stock, if the story tells what is left."""
    events = [lot for lot in story.drafts if lot.frame == "act" and lot.mode is Mode.ACTUAL]
    events = [lot for lot in events if lot.what]
    verbs = {lot.word for lot in events if not lot.asked and _uses_up(story, lot)}
    for lot in events:
        if lot.word in verbs:
            story.assume("used_up", lot.span)
            story.reframe(lot, "use", lot.verb)


def _uses_up(story: Story, lot: Draft) -> bool:
    """Say whether a doing is the last thing done with some of a stock, before what is "left"."""
    fits, near = story.lexicon.fits, story.near(lot.what)
    stocks = [t for t in near if t.is_count or t.does("gains")]
    goes_on = any(t.at > lot.at and t.word != lot.word and t not in stocks for t in near)
    is_own = lot.who is None or all(t.who in (None, lot.who) for t in stocks)
    if goes_on or not (lot.has_amount and is_own and any(t.at < lot.at for t in stocks)):
        return False
    is_told = any(t.at > lot.at and t.marked(Mark.LEFT, Mark.STILL) for t in stocks)
    is_task = any(noun_in(t, "doing") == lot.word for t in stocks)  # "had 9 shirts to iron"
    if is_task or fits(lot.verb or lot.word, "finishing"):
        return is_told
    return fits(lot.verb, "using_up") and (is_told or story.cues.marked(Mark.LEFT))


def _as_capacities(story: Story) -> None:
    """Let what a tank "holds" be what it can hold, if it is then said to have another amount."""
    for size, count in pairwise(story.told):
        is_pair = size.is_count and count.is_count and size.is_numbered and count.is_numbered
        is_alike = (size.who, size.what, size.main) == (count.who, count.what, count.main)
        is_plain = count.word == "have" and not count.marked(*BESIDES, *LATEST)
        if is_pair and is_alike and is_plain and story.lexicon.fits(size.word, "capacity"):
            size.mode = Mode.POSSIBLE


def _as_harmless(story: Story) -> None:
    """Let washing things leave their number alone, and "after he painted" only date a count."""
    asked = [lot for lot in story.drafts if lot.asked and lot.word]
    # Tending may change their sort: washing turns dirty shirts into clean ones.
    counted = {t.what for t in story.told if t.is_count and t.what and not t.what.modifiers}
    is_plain = all(t.is_count and t.what in counted and "doing" not in t.slots for t in asked)
    is_plain = is_plain and not any(t.is_count and "doing" in t.slots for t in story.told)
    is_plain = is_plain and not (story.cues.asks_left or story.cues.marked(Mark.NOW))
    asks_change = any(t.does("loses") and not t.marked(Mark.REFERENCE) for t in asked)
    for lot, following in zip_longest(story.told, story.told[1:]):
        is_tending = lot.frame == "act" and story.lexicon.fits(lot.verb, "tending")
        is_date = lot.marked(Mark.AFTER, Mark.WHEN) and following and following.is_count
        is_other = not (lot.has_amount or lot.noun in story.counted) and lot.does("unclear")
        is_date = is_date and is_other and not (lot.what and lot.noun == following.noun)
        if is_tending and is_plain or is_date and asks_change:
            story.reframe(lot, "see", lot.verb)


def as_the_same_doing(story: Story) -> None:
    """Let a question's "used" be the story's "put", if nothing else is done with the things."""
    for lot in story.drafts:
        if not (lot.asked and lot.does("event") and lot.what) or lot.marked(Mark.REFERENCE):
            continue
        near = [t for t in story.near(lot.what) if t.mode is lot.mode]
        events = [t for t in near if not t.is_count]
        is_handed = all(t.does("share") and "to" in t.slots and t.who == lot.who for t in events)
        if events and is_handed and lot.does("give") and story.has_general_verb(lot):
            story.reframe(lot, "share")
            continue
        near = [t for t in near if t.has_amount and t.mode is Mode.ACTUAL and t.of is None]
        if len(set(map(predicate, near))) != 1 or predicate(near[0]) == predicate(lot):
            continue
        if not near[0].is_count and may_describe(lot, near[0], story.lexicon):
            story.assume("same_doing", lot.span)
            story.cite(Thing(noun=lot.word), by=lot)
            story.reframe(lot, *predicate(near[0])).word = near[0].word


def _as_arrangements(story: Story) -> None:
    """Read "she was placing her pens in rows" as a count of the pens that she has."""
    for lot in story.told:
        is_hers = lot.owner and lot.owner == lot.who and not lot.is_numbered_in(lot.main)
        is_placing = lot.does("put") and lot.marked(Mark.PROGRESSIVE) and "to" in lot.slots
        if is_hers and is_placing and story.lexicon.fits(lot.slots["to"].noun, "formation"):
            story.cite(lot.slots.pop("to"), by=lot)
            story.reframe(lot, "have").whole = False
            lot.marks |= {Mark.IMPLIED}


def _as_arrivals(story: Story) -> None:
    """Read "then 2 figs grew on the tree" as a gain, and visitors by the day as those who came."""
    for lot in story.told[1:]:
        is_new = lot.is_new and not lot.is_more
        is_grown = story.lexicon.fits(lot.word, "before_getting") and lot.marked(*BESIDES)
        is_event = lot.frame == "stay" and lot.word != "be" and not lot.marked(Mark.PROGRESSIVE)
        if is_event and lot.is_count and lot.is_numbered and (is_new or is_grown):
            _arrive(story, lot).further = True
    passing = [lot for lot in story.drafts if story.lexicon.fits(lot.noun, "passing")]
    counts = [lot for lot in passing if lot.is_count]
    times = [lot.slots.get("when") for lot in passing if lot.is_numbered and not lot.whole]
    if (
        len(set(times)) < 2
        or None in times
        or not all(t.is_count or t.does("arrive") for t in passing)
    ):
        return
    places = {lot.who or lot.slots.get("where") or lot.slots.get("to") for lot in passing} - {None}
    if len(places) < 2 and not any(lot.marked(*LATEST, Mark.START) for lot in counts):
        for lot in passing if counts else ():
            story.cite(
                *[lot.slots.pop(s) for s in ("who", "where", "to") if s in lot.slots], by=lot
            )
            _arrive(story, lot)


def _arrive(story: Story, lot: Draft) -> Draft:
    lot.slots |= _moved(lot, "where", "to")
    return story.reframe(lot, "arrive")


def _as_the_same_outing(story: Story) -> None:
    """Let "4 went on Friday", after "9 went skating on Monday", be more who went skating."""
    for last, lot in pairwise(story.told):
        is_bare = lot.word == "go" and lot.slots.keys() == {"what", "when"} and "when" in last.slots
        is_bare = is_bare and lot.frame == last.frame == "move" and lot.what == last.what
        if is_bare and all(t.word in ("go", last.word) for t in story.told if t.has_amount):
            story.reframe(lot, "move", last.verb).word = last.word


def _as_one_pouring(story: Story) -> None:
    """Let "added 2 more" go where the last ones were put, and "add" ask about them all."""
    last: Draft | None = None
    for lot in story.drafts:
        if last and lot.frame == "add" and lot.word == "add" and lot.who == last.who:
            if story.overlaps.within(lot.what, last.what) and "to" in last.slots:
                story.reframe(lot, "put", last.verb).slots.setdefault("to", last.slots["to"])
        elif lot.does("put") and lot.is_numbered and lot.mode is Mode.ACTUAL:
            last = lot


def _as_accounted_for(story: Story) -> None:
    """Let making things use up what each needs, and no more of that stock."""
    stocks = [lot for lot in story.drafts if lot.asked and lot.is_count and lot.word]
    made = [lot for lot in story.told if lot.does("make") and lot.mode is Mode.ACTUAL]
    is_left = story.cues.asks_left or any(t.is_count and t.marked(Mark.LEFT) for t in story.told)
    for inside in story.told if is_left else ():
        is_held = any(t.is_count and t.what == inside.what and t.is_numbered for t in story.told)
        if inside.of in made and inside.of and inside.marked(Mark.CONTENTS) and is_held:
            inside.slots["for"], inside.of = Thing(noun=inside.of.noun), None
            story.reframe(inside, "use", "use")  # "made 5 rings with 4 beads each"
    for need in story.told if len(made) == 1 and story.cues.asks_left else ():
        is_its = need.who and need.who.noun == made[0].noun and need.marked(Mark.RATE)
        if is_its and need.does("need") and made[0].who and made[0].is_numbered:
            story.reframe(need, "use", "use").mode, need.at = Mode.ACTUAL, story.moment(END - 1)
            need.slots |= {"who": made[0].who, "for": Thing(noun=made[0].noun)}
    uses = [lot for lot in story.told if lot.does("use") and lot.mode is Mode.ACTUAL]
    for use in uses if stocks else ():
        aims = [t.what for t in made if t.id == use.id + 1 and t.marked(Mark.MEANS)]
        product_ = use.slots.get("for", *aims)
        if product_ and all(story.overlaps.within(lot.what, use.what) for lot in stocks):
            for lot in story.drafts:
                if lot.frame == "make" and story.overlaps.within(lot.what, product_):
                    story.reframe(lot, "produce", lot.verb)
