"""Lets what is cut off a thing, or added to it, change the size that was told of it."""

from core.common.errors import ambiguous
from core.engine.model.forms import COUNT, Amount, Sort, Thing
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.reference.pronouns import SEVERAL
from core.engine.reading.story import Story

_WHICH_SIZE = "the text does not say what this does to the thing that was measured"


def as_resizing(story: Story) -> None:
    """Let what is cut off a rope of some length, or lost by someone of some weight, change that."""
    measured = {
        (lot.slots["holder"], lot.what, lot.main): lot
        for lot in story.told
        if lot.does("attribute") and "holder" in lot.slots
    }
    for lot in story.drafts if measured else ():
        is_sized = lot.does("attribute") or lot.does("resizes") and "holder" in lot.slots
        is_scene = not (lot.has_amount or lot.asked) and all(
            lot.id < size.id and lot.sentence < size.sentence for size in measured.values()
        )
        if is_sized or is_scene and lot.does("put") or not (lot.is_change or lot.is_count):
            continue
        fitting = _fitting(story, lot, list(measured.values()))
        is_number = lot.is_count and not lot.asked and lot.main == COUNT
        is_new = lot.does("buy", "sell", "make")
        if fitting and (lot.main == fitting[0].main or not (is_number or is_new)):
            _direct(story, lot, fitting[0].slots["holder"])
            _resize(story, lot, fitting[0])
        elif lot.is_change and any(_fills(lot, size) for size in measured.values()):
            raise ambiguous(_WHICH_SIZE, lot.span)


def _fitting(story: Story, lot: Draft, sizes: list[Draft]) -> list[Draft]:
    """Return the one size that a lot may be of, if there is any. Refuse if it may be of others."""
    if lot.main not in story.lexicon.measures and lot.does("buy", "sell", "make", "get", "produce"):
        return []  # it is another such thing
    fitting = [size for size in sizes if _is_of(lot, size)]
    is_unnamed = lot.main == "length" and lot.what is None and "from" not in lot.slots
    things = {size.slots["holder"].noun for size in fitting}
    held = {t.noun for t in story.told if t.is_count and t.who == lot.who and t.main == COUNT}
    if len(fitting) > 1 or fitting and is_unnamed and lot.who and held - things:
        raise ambiguous("the text does not say which of the things measured this is of", lot.span)
    return fitting


def _direct(story: Story, lot: Draft, holder: Thing) -> None:
    """Make what is put into a thing a gain of it. Refuse a change that may go either way."""
    source, goal = lot.slots.get("from"), lot.slots.get("to")
    named = source or goal
    is_own = named and _is_part_of(story, named, holder)
    if lot.is_change and lot.who == holder and not story.lexicon.fits(lot.word, "changing_size"):
        raise ambiguous(_WHICH_SIZE, lot.span)
    if lot.does("places") and is_own and not source:
        story.reframe(lot, "add")
    is_another = named and not (is_own or lot.noun or named.sort is Sort.PERSON)
    is_got = lot.does("gains") and (source or not lot.does("add") and lot.who not in (None, holder))
    if is_another or is_got or lot.does("places") and not source:
        raise ambiguous(_WHICH_SIZE, lot.span)


def _is_part_of(story: Story, place: Thing, holder: Thing) -> bool:
    """Say whether a place is a measured thing itself, or its end or its top."""
    ends = story.lexicon.nouns.members("extremity") if place.name != SEVERAL else ()
    is_named = {place.noun, *place.modifiers} <= {holder.noun, *holder.modifiers, *ends}
    return is_named and (place.noun != holder.noun or place.serial == holder.serial)


def _fills(lot: Draft, size: Draft) -> bool:
    """Say whether something goes into or out of a thing, and so may change its weight."""
    ends = (lot.slots[slot].noun for slot in ("from", "to") if slot in lot.slots)
    return size.main == "mass" and size.slots["holder"].noun in filter(None, ends)


def _is_of(lot: Draft, size: Draft) -> bool:
    """Say whether a lot may be of the thing whose size was told."""
    holder, is_alike = size.slots["holder"], size.main == lot.main
    is_thing = holder.sort is Sort.PLACE and holder.name != SEVERAL
    if lot.noun == size.noun and holder == lot.who:
        return True  # "how much weight did he lose?"
    if not lot.noun and is_alike and (is_thing or holder == lot.who):
        return True
    is_open = not lot.is_numbered and (lot.is_change or lot.asked)
    return is_thing and lot.noun in (holder.noun, *holder.modifiers) and (is_alike or is_open)


def _resize(story: Story, lot: Draft, size: Draft) -> None:
    """Make a lot a count or a change of a size that was told."""
    if lot.what:
        story.cite(lot.what, by=lot)
    if lot.main != size.main:
        old = lot.measures.pop(lot.main)
        lot.measures[size.main] = old._replace(name=size.main, unit="", value=None)
        story.rename_measure(Amount(lot.id, lot.main), size.main)
        lot.main = size.main
    lot.slots |= size.slots
    lot.marks |= {Mark.RESIZES}
