"""Finds the totals of which the story's own words show that it tells only a part."""

from collections import defaultdict

from core.engine.model.forms import COUNT, Overlap, Sort, Thing
from core.engine.reading.draft import Doubts, Draft
from core.engine.reading.marks import Mark
from core.engine.reading.reference.naming import is_quality
from core.engine.reading.reference.pronouns import SEVERAL
from core.engine.reading.story import Story

_SOME_ONLY = "the text tells of only some of these"


def lone_sorts(story: Story, lots: list[Draft]) -> Doubts:
    """Yield the black cats, if the cats are compared and no others are told of.

    To name a sort is to suggest that there are others. So too the boys are not all the children.
    """
    lexicon, kinds = story.lexicon, {lot.what for lot in story.told}
    asked = [lot for lot in lots if lot.asked and lot.word]
    for whole in lots:
        if not (whole.whole and whole.what and whole.marked(Mark.IMPLIED, Mark.REFERENCE)):
            continue
        if whole.is_numbered or whole.marked(Mark.RATE) or whole.of:
            continue
        if all(story.overlaps(kind, whole.what) is not Overlap.INSIDE for kind in kinds):
            continue
        parts = _parts(story, whole)
        sort = parts[0].what if len({part.what for part in parts}) == 1 else None
        if not sort or story.overlaps(sort, whole.what) is not Overlap.INSIDE:
            continue
        if (
            whole.marked(Mark.REFERENCE)
            and parts[0].slots.get("holder", sort).sort is not Sort.BODY
        ):
            continue  # only a class or a club is sure to have members besides those counted
        words = set(sort.modifiers).difference(whole.what.modifiers)
        is_narrow = any(is_quality(word, lexicon) for word in words)
        is_picked = not whole.asked and (is_narrow or lexicon.fits(whole.noun, "universal"))
        is_sexed = any(lexicon.fits(sort.noun, sex) for sex in ("male", "female"))
        is_one_of_two = sort.noun != whole.noun and (
            is_sexed or sort.noun in lexicon.nouns.opposites
        )
        is_renamed = whole.asked and sort.noun in lexicon.nouns.members("all_young")  # "people"
        is_compared = asked == [whole] and parts[0].whole and parts[0].marked(Mark.IMPLIED)
        has_others = is_compared and any(  # Bo may have dogs, as Ann has
            story.overlaps.within(kind, whole.what) and story.overlaps.apart(kind, sort)
            for kind in kinds
        )
        if is_picked or has_others or is_one_of_two and not is_renamed:
            yield parts[0], "the text does not say whether there are others besides these"


def untold_members(story: Story, lots: list[Draft]) -> Doubts:
    """Yield "3 boxes", if a total is asked and only the first box and the second are told of."""
    asked = [lot for lot in story.drafts if lot.asked and lot.word]
    if not asked or any(lot.span != asked[0].span for lot in asked):
        return
    question = asked[0]  # any others are what it was split into
    wholes = [whole for whole in asked if whole.whole]
    has_members = any(_one_of(story, thing) for lot in story.told for thing in lot.slots.values())
    parts = [part for whole in wholes for part in _parts(story, whole)] if has_members else []
    parts = [part for part in parts if story.overlaps.within(part.what, question.what)]
    members = defaultdict[str, set[Thing]](set)
    for part in parts:
        for slot, value in part.slots.items():
            if slot != "what" and (noun := _one_of(story, value)) and noun not in part.measures:
                members[noun].add(value)
    for value in question.slots.values():
        for one in value.members or (value,):
            members.pop(_one_of(story, one), None)
    for noun, told in members.items():
        if any(told.isdisjoint(part.slots.values()) for part in parts):
            continue  # that part may be of the others
        for lot in story.told:
            name = COUNT if lot.noun == noun else "days" if noun == "day" else noun
            if lot.what != question.what and _exceeds(lot, name, len(told)):
                yield lot, _SOME_ONLY
    if question.who and question.who.members and "they_are_all" in story.assumptions:
        for lot in story.told[:1]:  # "3 boys went fishing"
            are_doers = lot.does("intransitive") and story.lexicon.nouns.is_person(lot.noun)
            is_larger = _exceeds(lot, COUNT, len(question.who.members))
            if are_doers and is_larger and lot.what != question.what:
                yield lot, _SOME_ONLY


def _one_of(story: Story, thing: Thing) -> str:
    """Return the noun of which a thing is a particular one: "the red box", "Box A", "Monday"."""
    if thing.name == SEVERAL or thing.sort is Sort.PERSON and not thing.name:
        return ""
    if story.lexicon.fits(thing.noun, "day") and (thing.noun != "day" or thing.modifiers):
        return "day"
    return thing.noun if thing.modifiers else thing.name.lower().rpartition(" ")[0]


def _exceeds(lot: Draft, measure: str, many: int) -> bool:
    return lot.is_numbered_in(measure) and (lot.measures[measure].value or 0) > many


def _parts(story: Story, whole: Draft) -> list[Draft]:
    """Return the told amounts that may add up to a total."""
    apart = story.overlaps.apart
    story.budget.spend(len(story.told))

    def may_add(lot: Draft) -> bool:
        if not whole.is_count:
            return lot.frame == whole.frame and not apart(lot.who, whole.who)
        holder = lot.slots.get("holder") or lot.slots.get("goal")
        return holder is not None and not apart(holder, whole.slots.get("holder"))

    return [
        lot
        for lot in story.told
        if lot is not whole and lot.has_amount and not apart(lot.what, whole.what)
        if may_add(lot)
    ]
