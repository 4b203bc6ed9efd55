"""Finds the changes whose things the story may have accounted for already."""

from fractions import Fraction
from itertools import takewhile

from core.engine.model.forms import OUTSIDE, Thing
from core.engine.reading.draft import Draft, noun_in
from core.engine.reading.finishing.holders import Holders
from core.engine.reading.marks import BESIDES, Mark
from core.engine.reading.story import Story


def may_be_told(holders: Holders, lot: Draft) -> bool:
    """Say whether what is saved or thrown away may be things that are accounted for already."""
    story, fits = holders.story, holders.lexicon.fits
    is_saving = fits(lot.verb, "keeping")
    if lot.is_more or lot.asked or not (is_saving or fits(lot.verb, "discarding")):
        return False
    is_discount = holders.lexicon.nouns.is_goods(place := noun_in(lot, "where")) and not fits(
        place, "container"
    )
    if is_saving and (lot.main != "money" or is_discount) and holders.own(lot):
        return True
    return any(
        is_saving and told.who == lot.who and told.verb != lot.verb or fits(told.word, "spoiling")
        for told in story.told
        if told.is_change and told.at < lot.at
        if not story.overlaps.apart(told.what, lot.what) or is_saving and told.does("trade")
    )


def twin_of(story: Story, lot: Draft) -> Draft | None:
    """Return the first change of "7 left and flew south", if a lot is the second."""
    if not (lot.marked(Mark.JOINED) and lot.is_numbered_in(lot.main)):
        return None
    told = (t for t in story.near(lot.what) if t.id < lot.id and t.word != lot.word)
    number = lot.measures[lot.main]
    return next((t for t in told if t.who == lot.who and number in t.measures.values()), None)


def may_move_twice(story: Story, lot: Draft, source: Thing, goal: Thing) -> bool:
    """Say whether a change may be of things that have already gone its way."""
    if not lot.is_numbered or lot.is_more:
        return False
    told = [t for t in story.near(lot.what) if t.id < lot.id]

    def goes_alike(other: Draft) -> bool:
        ends = (other.slots.get("source"), other.slots.get("goal"))
        return ends[0] == source != OUTSIDE or ends[1] == goal != OUTSIDE

    alike = list(takewhile(goes_alike, reversed(told[-3:])))  # the latest comes first
    if alike and (_may_be_those(lot, alike[0]) or _may_spell_out([lot, *alike])):
        return True
    return _may_have_moved(story, lot, source, goal)


def _may_be_those(lot: Draft, last: Draft) -> bool:
    """Say whether "the 5 figs" or "2 of them" may be those of the last change."""
    if not lot.marked(Mark.DEFINITE) or last.marked(Mark.DEFINITE):
        return False
    if not lot.marked(Mark.OMITTED):
        return _number(last) == _number(lot) != 0
    is_next = lot.further or last.frame == lot.frame or lot.who and lot.who == last.who
    return last.does("departs", "gives") and not is_next


def _may_spell_out(changes: list[Draft]) -> bool:
    """Say whether "3 went home and 2 went out" add up to the "5 left" that is told before them."""
    for at, whole in enumerate(changes[2:], 2):
        parts = changes[:at]
        is_plain = whole.slots.keys().isdisjoint(("when", "to", "from", "for"))
        is_apart = whole.sentence < parts[-1].sentence == parts[0].sentence
        is_besides = any(t.marked(Mark.LATER, *BESIDES) or "when" in t.slots for t in parts)
        if is_plain and is_apart and not is_besides and _number(whole) == sum(map(_number, parts)):
            return True
    return False


def _number(lot: Draft) -> Fraction:
    return lot.is_numbered_in(lot.main) and lot.measures[lot.main].value or Fraction()


def _may_have_moved(story: Story, lot: Draft, source: Thing, goal: Thing) -> bool:
    """Say whether "5 of them" may be of those that have just come or gone, and so move twice."""
    is_part = lot.marks >= {Mark.DEFINITE, Mark.OMITTED} or lot.marked(Mark.THOSE)
    if not is_part:
        return False
    for last in [t for t in story.near(lot.what) if t.id < lot.id][-1:]:
        ends = (last.slots.get("source"), last.slots.get("goal"))
        if lot.marked(Mark.THOSE) and ends[0] == source != OUTSIDE:
            return True
        is_same_way = ends == (source, OUTSIDE) or ends[1] == goal != OUTSIDE
        is_used_up = last.does("use") and not story.lexicon.fits(last.verb, "discarding")
        is_next = last.who == lot.who and (lot.who or lot.marked(Mark.LATER, Mark.JOINED))
        return is_same_way and not (
            is_used_up or is_next or last.marked(Mark.DEFINITE, Mark.OMITTED)
        )
    return False


def is_of_what_is_held(story: Story, gain: Draft) -> bool:
    """Say whether a gain may be a part of its gainer's own: "kept 5 of them", "5, and the rest"."""
    earlier = [t for t in story.near(gain.what) if t.id < gain.id]
    if earlier and story.verb_is(gain, f"undoing_{earlier[-1].verb}"):
        return False  # "lost 3, and found 1 of them"
    if gain.marked(Mark.DEFINITE):
        return gain.is_numbered and gain.marked(Mark.OMITTED) or not gain.does("make", "earn")
    later = [t for t in story.told if t.id > gain.id and t.sentence == gain.sentence]
    later = [t for t in later if not story.overlaps.apart(t.what, gain.what)]
    return not gain.is_more and any(t.marked(Mark.REST) and t.who == gain.who for t in later[:1])
