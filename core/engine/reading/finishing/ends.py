"""Says whose stock each change leaves and enters.

Where the text does not say, and more than one holder could be meant, the slot is filled with a
holder that may be anyone. Every total that it could touch is then in doubt.
"""

from core.common.errors import Code, MisreadingError
from core.engine.model.forms import ENDS, OUTSIDE, Thing
from core.engine.reading.finishing import transfers
from core.engine.reading.finishing.holders import ANYONE, SOMEWHERE, UNNAMED, Holders
from core.engine.reading.story import Draft, Story

_LOSING = ("loses", "departs", "removes")


def fill_holders(story: Story, lots: list[Draft], question: frozenset[str]) -> None:
    """Give each count its holder, and each change its source and its goal."""
    holders = Holders(story, question)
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


def _ends(holders: Holders, lot: Draft, follows_a_loss: bool) -> transfers.Ends:
    story = holders.story
    if lot.does("resizes") or lot.marked("resizes"):
        holder = lot.slots.get("holder", ANYONE)
        return (OUTSIDE, holder) if lot.does("gains") else (holder, OUTSIDE)
    source, goal = transfers.ends(holders, lot)
    is_sure = "from" in lot.slots or lot.who and story.overlaps.within(source, lot.who)
    if lot.does(*_LOSING) and lot.is_more and not (lot.asked or follows_a_loss or is_sure):
        source = goal = ANYONE  # "3 more" goes on as before, and nothing was lost before
    if OUTSIDE in (source, goal) and _may_go_back(story, lot):
        source, goal = (SOMEWHERE if end == OUTSIDE else end for end in (source, goal))
    if (moved := lot.antecedent) and moved.does("carries") and not lot.does("gains"):
        if moved.slots.get("goal") != SOMEWHERE:  # they go on from where they were put
            source = moved.slots.get("goal", ANYONE)
        if source == goal == OUTSIDE:
            return source, goal
    if _may_be_told(holders, lot):
        source = goal = ANYONE
    if source == goal and source not in (SOMEWHERE, ANYONE) and not lot.asked:
        if lot.does("gives"):
            # Without the name, it is likelier that a pronoun was mistaken.
            is_named = goal.name.istitle() and goal.name in lot.span.of(story.text)
            code = Code.IMPOSSIBLE if is_named else Code.OUT_OF_GRAMMAR
            raise MisreadingError("the giver is also the receiver", lot.span, code)
        source = SOMEWHERE
    if not lot.asked and not lot.marked("individual"):
        _note_goal(holders, lot, source, goal)
    return source, goal


def _note_goal(holders: Holders, lot: Draft, source: Thing, goal: Thing) -> None:
    is_brought = lot.does("add", "arrives") or lot.does("places") and source == OUTSIDE
    if lot.does("removes"):
        holders.taken[lot.what][goal] = False
        if "from" in lot.slots and "to" not in lot.slots and source.owner == lot.who:
            holders.opened.add(source)
    elif is_brought or goal == lot.who:
        holders.note(lot.what, goal, is_counted=False)
    elif goal not in UNNAMED:
        holders.received[lot.what][goal] = False


def _may_go_back(story: Story, lot: Draft) -> bool:
    """Say whether what is given back, to nobody in particular, may go to someone of the story."""
    is_returned = story.lexicon.fits(lot.verb or lot.word, "returning")
    return (
        is_returned
        and lot.slots.keys().isdisjoint(("to", "from"))
        and any(
            told.who not in (None, lot.who) and not story.overlaps.apart(told.what, lot.what)
            for told in story.told
        )
    )


def _may_be_told(holders: Holders, lot: Draft) -> bool:
    """Say whether what is saved or thrown away may be things that are accounted for already."""
    story, fits = holders.story, holders.lexicon.fits
    is_saving = fits(lot.verb, "keeping")
    if lot.is_more or lot.asked or not (is_saving or fits(lot.verb, "discarding")):
        return False
    if is_saving and lot.main != "money" and holders.own(lot):
        return True
    return any(
        is_saving and told.who == lot.who and told.verb != lot.verb or fits(told.word, "spoiling")
        for told in story.told
        if told.is_change and told.at < lot.at
        if not story.overlaps.apart(told.what, lot.what) or is_saving and told.does("trade")
    )
