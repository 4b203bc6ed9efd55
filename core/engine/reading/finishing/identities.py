"""Doubts about two holders, or two kinds, that were taken to be apart, or to be one."""

from core.engine.model.forms import Sort, Thing
from core.engine.reading.draft import Doubts, Draft, asked_stocks
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story

_STEM = 3  # the letters that a name shares with its short form: Tim and Timmy


def second_names(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the gain of "the child" or "her sister", who may be the one that is asked about.

    Whoever has a count of their own, or deals with that one, is somebody else.
    """
    holders = {lot.slots["holder"] for lot in story.told if lot.is_count}
    for asked in asked_stocks(lots):
        holder = asked.slots["holder"]
        changes = [t for t in story.near(asked.what) if t.is_change and t.has_amount]
        known = holders.union(*(t.slots.values() for t in changes if holder in t.slots.values()))
        for lot in changes if holder in holders else ():
            ends = {lot.slots[end] for end in ("source", "goal") if end in lot.slots} - known
            if any(_may_be_one(story, end, holder) for end in ends):
                yield lot, "this may be another name for the one who is asked about"


def more_by_another_name(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the "2 more" of a new doer or a new kind, if all else is one amount that is asked for.

    "More" says that there were some before, so the new name is likely one for the old.
    """
    amounts = [lot for lot in story.told if lot.has_amount]
    if len(amounts) != 2 or not (amounts[1].is_more and amounts[1].does("event")):
        return
    first, more = amounts
    party = first.who or first.slots.get("holder")
    asked = {(t.who or t.slots.get("holder"), t.what) for t in lots if t.asked and t.word}
    if not (party and more.who) or asked != {(party, first.what)}:
        return
    if more.who == party:
        is_new = story.overlaps.apart(more.what, first.what)
    else:
        is_unnamed = not more.who.name or _may_be_one(story, more.who, party)
        is_new = is_unnamed and not story.overlaps.within(more.slots.get("goal"), party)
    if is_new:
        yield more, "this may be another name for what was told before"


def _may_be_one(story: Story, first: Thing, second: Thing) -> bool:
    """Say whether two people's names, kinship and genders let them be the same."""
    both, nouns = (first, second), story.lexicon.nouns
    if any(who.sort is not Sort.PERSON for who in both) or second in (first, first.owner):
        return False
    words = [who.name.lower() or who.noun for who in both]
    if first == second.owner or first.owner and second.owner or nouns.exclude(*words):
        return False
    if {_gender(story, word) for word in words} >= {"male", "female"}:
        return False
    if first.name and second.name:
        titles = {nouns.canonical.get(word, word) for word in words}
        return len(titles) == 1 or words[0][:_STEM] == words[1][:_STEM] and " " not in words[0]
    return first.noun != second.noun


def _gender(story: Story, word: str) -> str:
    listed = (gender for gender in ("male", "female") if story.lexicon.fits(word, gender))
    return next(listed, story.lexicon.genders.get(word, ""))


def outside_hoards(story: Story, lots: list[Draft]) -> Doubts:
    """Yield what shows that "her collection", which was taken for all that she has, is not."""
    hoards = [(at, t) for at, t in story.cited if story.lexicon.fits(t.noun, "own_stock")]
    sentences = {at for at, _ in hoards}
    for lot in story.told if hoards else ():
        near = [t for t in story.near(lot.what) if t is not lot and t.has_amount]
        if lot.is_count and lot.is_numbered and lot.sentence in sentences:
            holder = lot.slots["holder"]
            are_two = len({t.modifiers for _, t in hoards if t.modifiers}) > 1
            for other in (t for t in near if t.is_count and t.is_numbered and not t.of):
                place = other.slots["holder"]
                is_twin = are_two and (place, other.what) == (holder, lot.what)
                if is_twin or place.sort is Sort.PLACE and place.owner == holder:
                    yield other, "these may be among the others, or besides them"
        elif lot.is_change and lot.who == lot.slots.get("to") and _is_moved_in(lot, near):
            yield lot, "these may be new ones, or some that were had already"


def _is_moved_in(lot: Draft, near: list[Draft]) -> bool:
    """Say whether what is added to a hoard from outside may be some of its owner's things."""
    if not (lot.who and lot.slots.get("goal") == lot.who and lot.is_numbered) or lot.is_more:
        return False
    gains = (t for t in near if t.id < lot.id and t.is_change and "to" not in t.slots)
    return lot.marked(Mark.DEFINITE) or any(t.slots.get("goal") == lot.who for t in gains)
