"""Settles what an event does to the things counted, where its verb alone leaves that open.

Washing, cooking or singing has no effect of its own. The rest of the story may show that it
brings the things in, uses them up, leaves them alone, or only says where they are.
"""

from itertools import pairwise

from core.engine.model.forms import Mode, Thing
from core.engine.reading.draft import Draft, noun_in, predicate
from core.engine.reading.finishing.makings import account_for_makings
from core.engine.reading.lots.senses import may_describe
from core.engine.reading.marks import BESIDES, LATEST, Mark
from core.engine.reading.story import Story

_KNOWN = (Mark.DEFINITE, Mark.OMITTED)  # such things were told of before
_OPEN = ("act", "order", "see", "put", "arrive", "move", "do")  # these may introduce a stock


def settle_doings(story: Story) -> None:
    """Give each lot the frame that the rest of the story calls for."""
    _as_arrangements(story)
    _as_newcomers(story)
    _as_visits(story)
    _as_the_same_outing(story)
    _as_presence(story)
    _as_one_loss(story)
    _as_one_pouring(story)
    _as_recounts(story)
    account_for_makings(story)
    _as_supplies(story)
    _as_used_up(story)
    _as_capacities(story)
    _as_tending(story)
    _as_dates(story)


def _as_presence(story: Story) -> None:
    """Read "5 birds were singing" as a count of them, if others then come or go."""
    first = next((lot for lot in story.told if lot.has_amount), None)
    if not (first and first.frame in ("do", "move") and first.marked(Mark.PROGRESSIVE)):
        return
    doers = [t for t in story.drafts if t.word == first.word and t.marked(Mark.PROGRESSIVE)]
    near = {lot for doer in doers for lot in story.near(doer.what) if lot.has_amount}
    others = [lot for lot in story.told if lot in near and lot not in doers]
    going = [t for t in others if t.word == "go" and t.marked(*_KNOWN) and story.cues.asks_left]
    if others and _is_a_stock(doers, [lot for lot in others if lot not in going]):
        for lot in going:  # "1 went for a swim"
            story.reframe(lot, "depart", lot.verb)
        for lot in doers:
            story.reframe(lot, "stay", lot.verb).slots = {"what": lot.slots["what"]} | _scope(first)


def _is_a_stock(doers: list[Draft], moves: list[Draft]) -> bool:
    """Say whether some doers are at one activity, and the moves are of those who are at it."""
    first = next(lot for lot in doers if lot.has_amount)
    is_alike = all(lot.what and _scope(lot).items() <= _scope(first).items() for lot in doers)
    is_told_once = all(lot.sentence == first.sentence for lot in doers)
    are_in_it = is_told_once or all(_comes_or_goes(lot, first) for lot in moves)
    return is_alike and are_in_it and all(t.is_change and t.does("intransitive") for t in moves)


def _scope(lot: Draft) -> dict[str, Thing]:
    return {slot: value for slot, value in lot.slots.items() if slot not in ("what", *LATEST)}


def _comes_or_goes(move: Draft, activity: Draft) -> bool:
    """Say whether those who move leave an activity or take it up. To come near is not to join."""
    is_going = move.does("departs") or move.word == "go" and "to" in move.slots
    return is_going or move.verb == "join" or noun_in(move, "doing") == activity.word


def _as_one_loss(story: Story) -> None:
    """Let the falling of "3 jars fell and broke" only lead up to the loss that is told with it."""
    asked = {lot.word for lot in story.asked} | {lot.noun for lot in story.asked}
    for cause, loss in pairwise(story.told[1:]):
        numbers = [{m.span for m in lot.measures.values()} - {None} for lot in (cause, loss)]
        is_upset = story.verb_is(cause, "using_up") and not story.verb_is(cause, "a_way_to_make")
        is_bare = is_upset and cause.slots == {"who": loss.who}
        is_shared = numbers[0] == numbers[1] or is_bare and not numbers[0]
        is_loss = loss.is_change and loss.does("use", "departs") and loss.marked(Mark.JOINED)
        is_idle = asked.isdisjoint((cause.word, "money")) and not cause.does(
            "gains", "arrives", "trade"
        )
        if is_shared and is_loss and is_idle and numbers[1] and cause.mode is Mode.ACTUAL:
            story.reframe(cause, "see", cause.word)


def _as_recounts(story: Story) -> None:
    """Read "then he counted 9" as a count of his stock, if that has changed by an untold amount."""
    for lot in story.told:
        if lot.word == "count" and lot.is_numbered and not lot.marked(Mark.DEFINITE, *BESIDES[1:]):
            first, *since = [t for t in story.near(lot.what) if t.id <= lot.id]
            is_own = first.is_count and (first.who, first.what) == (lot.who, lot.what)
            if is_own and any(t.is_change and t.marked(Mark.SOME) for t in since):
                story.reframe(lot, "have").marks |= {Mark.NOW}


def _as_supplies(story: Story) -> None:
    """Let the things that "cooked 9 pies" brings into the story be its stock of them.

    They are, if they were never counted or gained, and some of them are then lost.
    """
    mentions = [lot for lot in story.told if _is_first_mention(story, lot)]
    for lot in mentions:
        later = [t for t in story.near(lot.what) if t.has_amount and not t.of and t.at > lot.at]
        losses = [t for t in later if t.does("loses", "departs")]
        if not lot.marked(*_KNOWN) and later and _is_found_there(story, lot, later):
            story.assume("first_mention", lot.span)
            story.cite(*_moved(lot, "who", "").values(), by=lot)
            story.reframe(lot, "stay", "be").slots |= _moved(lot, "to", "where")
        elif not (lot.marked(*_KNOWN) or lot.is_more) and losses and _supplies(story, lot, losses):
            story.assume("first_mention", lot.span)
            alike = [t for t in story.told if (t.frame, t.word) == (lot.frame, lot.word)]
            for supply in (t for t in alike if t in mentions or t.is_more and t.who == lot.who):
                _supply(story, supply)


def _is_first_mention(story: Story, lot: Draft) -> bool:
    """Say whether nothing else is done with a lot's things before it, and it is not asked for."""
    is_unlisted = lot.frame == "unknown" and lot.word not in story.lexicon.verbs.senses
    is_open = (lot.frame in _OPEN or is_unlisted) and lot.mode is Mode.ACTUAL
    if not (is_open and lot.what and lot.has_amount) or lot.marked(Mark.DEFINITE):
        return False
    events = [t for t in story.asked if not t.is_count]
    is_asked = any(
        not t.does("loses", "departs") or may_describe(t, lot, story.lexicon) for t in events
    )
    near = [t for t in story.near(lot.what) if t.has_amount and t.of is None]
    return not (is_asked or any(t.at < lot.at and predicate(t) != predicate(lot) for t in near))


def _supply(story: Story, lot: Draft) -> None:
    """Make a lot a count of those who do it, or else its doer's gain."""
    if lot.does("intransitive"):
        story.reframe(lot, "stay", lot.verb).slots |= _moved(lot, "to", "where")
    else:
        story.cite(*_moved(lot, "to", "").values(), by=lot)
        story.reframe(lot, "produce", lot.verb)


def _is_found_there(story: Story, lot: Draft, later: list[Draft]) -> bool:
    """Say whether what is seen, or put in a place, is what others then join or are taken from."""
    is_owned = any(t.who or not t.is_count for t in story.asked)
    if story.cues.asks_start or is_owned or lot.marked(*BESIDES):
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
    asks_whose = story.cues.verb == "have"
    if not all(story.overlaps.within(lot.what, loss.what) for loss in losses):
        return False
    if story.lexicon.fits(lot.word, "a_way_to_make") or story.lexicon.fits(lot.word, "storing"):
        return not lot.does("put") or asks_whose
    if not _goes_on_to_the_rest(story, lot):
        return False
    are_those = any(loss.marked(Mark.DEFINITE) for loss in losses)
    if lot.does("intransitive"):
        is_come = story.verb_is(lot, "first_coming") if lot.does("arrives") else are_those
        return is_come and lot is next(t for t in story.told if t.has_amount)
    is_kept = story.verb_is(lot, "supplying")
    if lot.frame == "unknown" and asks_whose:
        return False
    is_theirs = not asks_whose or all(t.who == lot.who or is_kept and t.does("use") for t in losses)
    return (is_kept or are_those) and is_theirs and all("where" not in t.slots for t in story.asked)


def _goes_on_to_the_rest(story: Story, lot: Draft) -> bool:
    """Say whether the question, or a count after a lot, is of what is left."""
    later = (t for t in story.near(lot.what) if t.is_count and t.at > lot.at)
    return story.cues.asks_left or any(t.marked(Mark.LEFT, Mark.STILL) for t in later)


def _as_used_up(story: Story) -> None:
    """Let things that are cooked or done be gone from a stock, if the story tells what is left."""
    events = [t for t in story.drafts if t.frame == "act" and t.mode is Mode.ACTUAL and t.what]
    verbs = {t.word for t in events if (_is_the_difference if t.asked else _uses_up)(story, t)}
    for lot in events:
        if lot.word in verbs:
            story.assume("used_up", lot.span)
            story.reframe(lot, "use", lot.verb)


def _is_the_difference(story: Story, asked: Draft) -> bool:
    """Say whether a question asks how many were cooked, and only two counts of them are told."""
    told = story.near(asked.what)
    are_counts = len(told) == 2 and all(t.is_count and t.who in (None, asked.who) for t in told)
    return are_counts and story.lexicon.fits(asked.verb, "using_up")


def _uses_up(story: Story, lot: Draft) -> bool:
    """Say whether a doing is the last thing done with some of a stock, before what is "left"."""
    near = story.near(lot.what)
    stocks = [t for t in near if t.is_count or t.does("gains")]
    if not (lot.has_amount and _is_last_use(lot, stocks, near)):
        return False
    is_told = any(t.at > lot.at and t.marked(Mark.LEFT, Mark.STILL) for t in stocks)
    is_task = any(noun_in(t, "doing") == lot.word for t in stocks)  # "had 9 shirts to iron"
    if is_task or story.verb_is(lot, "finishing"):
        return is_told
    return story.verb_is(lot, "using_up") and (is_told or story.cues.marked(Mark.LEFT, Mark.STILL))


def _is_last_use(lot: Draft, stocks: list[Draft], near: list[Draft]) -> bool:
    """Say whether a doing is of its doer's stock, and nothing later may be of the same things."""
    later = [t for t in near if t.at > lot.at and t.word != lot.word and t not in stocks]
    goes_on = any(lot.word != "use" or t.marked(Mark.DEFINITE) for t in later)
    is_own = not lot.who or all(not t.who or lot.who in (t.who, t.who.owner) for t in stocks)
    return is_own and not goes_on and any(t.at < lot.at for t in stocks)


def _as_capacities(story: Story) -> None:
    """Let what a tank "holds" be what it can hold, if it is then said to have another amount."""
    for size, count in pairwise(story.told):
        is_pair = size.is_count and count.is_count and size.is_numbered and count.is_numbered
        is_alike = (size.who, size.what, size.main) == (count.who, count.what, count.main)
        is_plain = count.word == "have" and not count.marked(*BESIDES, *LATEST)
        if is_pair and is_alike and is_plain and story.lexicon.fits(size.word, "capacity"):
            size.mode = Mode.POSSIBLE


def _as_tending(story: Story) -> None:
    """Let washing things leave their number alone, if that is plainly asked for.

    Tending may change their sort: washing turns dirty shirts into clean ones.
    """
    counts = [t for t in story.told if t.is_count]
    plain = {t.what for t in counts if t.what and not t.what.modifiers}
    is_task = any("doing" in t.slots for t in (*counts, *story.asked))
    if is_task or story.cues.asks_left or story.cues.marked(Mark.NOW):
        return
    for lot in story.told if all(t.is_count and t.what in plain for t in story.asked) else ():
        if lot.frame == "act" and story.lexicon.fits(lot.verb, "tending"):
            story.reframe(lot, "see", lot.verb)


def _as_dates(story: Story) -> None:
    """Let "after he painted" only date a count, if the question names the loss."""
    asks_loss = any(t.does("loses") and not t.marked(Mark.REFERENCE) for t in story.asked)
    for lot, count in pairwise(story.told if asks_loss else ()):
        is_that_loss = lot.does("do") and any(t.word == lot.word for t in story.asked)
        is_open = lot.does("unclear") or is_that_loss
        is_date = lot.marked(Mark.AFTER, Mark.WHEN) and count.is_count and is_open
        is_of_them = lot.has_amount or lot.noun in story.counted or lot.noun == count.noun != ""
        if is_date and not is_of_them:
            story.reframe(lot, "see", lot.verb)


def _as_arrangements(story: Story) -> None:
    """Read "she was placing her pens in rows" as a count of the pens that she has."""
    for lot in story.told:
        is_hers = lot.owner and lot.owner == lot.who and not lot.is_numbered_in(lot.main)
        is_placing = lot.does("put") and lot.marked(Mark.PROGRESSIVE) and "to" in lot.slots
        if is_hers and is_placing and story.lexicon.fits(lot.slots["to"].noun, "formation"):
            story.cite(lot.slots.pop("to"), by=lot)
            story.reframe(lot, "have").whole = False
            lot.marks |= {Mark.IMPLIED}


def _as_newcomers(story: Story) -> None:
    """Read "then 2 figs grew on the tree" as a gain."""
    for lot in story.told[1:]:
        is_new = lot.is_new and not lot.is_more
        is_grown = story.lexicon.fits(lot.word, "before_getting") and lot.marked(*BESIDES)
        is_event = lot.frame == "stay" and lot.word != "be" and not lot.marked(Mark.PROGRESSIVE)
        if is_event and lot.is_count and lot.is_numbered and (is_new or is_grown):
            _arrive(story, lot).further = True


def _as_visits(story: Story) -> None:
    """Read the visitors that a place has on each of some days as those who came."""
    passing = [lot for lot in story.drafts if story.lexicon.fits(lot.noun, "passing")]
    counts = [lot for lot in passing if lot.is_count]
    times = {lot.slots.get("when") for lot in passing if lot.is_numbered and not lot.whole}
    if len(times) < 2 or None in times or not all(t in counts or t.does("arrive") for t in passing):
        return
    ends = ("who", "where", "to")
    places = {next(filter(None, map(lot.slots.get, ends)), None) for lot in passing} - {None}
    if counts and len(places) < 2 and not any(lot.marked(*LATEST, Mark.START) for lot in counts):
        for lot in passing:
            story.cite(*filter(None, [lot.slots.pop(end, None) for end in ends]), by=lot)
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
            if "to" in last.slots and not any(t.is_count and t.who for t in story.near(lot.what)):
                story.reframe(lot, "put", last.verb).slots.setdefault("to", last.slots["to"])
        elif lot.does("put") and lot.is_numbered and lot.mode is Mode.ACTUAL:
            last = lot
