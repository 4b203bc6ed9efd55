"""Refuses the stories that can be put together in a second way, which no form would show."""

from collections import defaultdict
from collections.abc import Iterator

from core.engine.model.forms import Mode, Sort
from core.engine.reading.story import Draft, Story
from core.model.errors import ambiguous

_NEW = frozenset({"more", "another"})
_SEQUELS = _NEW | {"later", "also", "again", "after"}


def check_retellings(story: Story, question: frozenset[str]) -> None:
    """Refuse an event that may be the last one of its verb, or a part of that, told again."""
    last: dict[tuple[str, str], Draft] = {}
    for lot in story.told:
        if (
            lot.is_numbered_in(lot.main)
            and "event" in lot.traits
            and "rate" not in lot.marks
            and not lot.of
        ):
            earlier, last[lot.frame, lot.verb] = last.get((lot.frame, lot.verb)), lot
            if (
                earlier
                and lot.mode is Mode.ACTUAL
                and _may_retell(story, earlier, lot, bool(question & {"future", "would"}))
            ):
                raise ambiguous("this may be among what was told before, or besides it", lot.span)


def _may_retell(story: Story, earlier: Draft, lot: Draft, is_ahead: bool) -> bool:
    apart = story.overlaps.apart
    if lot.marks & _NEW or lot.whole or earlier.whole or apart(earlier.what, lot.what):
        return False
    is_pointing = "definite" in lot.marks and "definite" not in earlier.marks
    if lot.frame == "see":  # seeing leaves the things there to be seen again
        return is_pointing or "again" in lot.marks
    if any(apart(value, earlier.slots.get(slot)) for slot, value in lot.slots.items()):
        return False
    if earlier.mode is Mode.PLANNED or earlier.mode is Mode.ACTUAL and _is_aim(earlier, lot):
        return earlier.mode is Mode.ACTUAL or is_ahead
    is_finer = earlier.slots.keys() < lot.slots.keys() and earlier.sentence < lot.sentence
    is_part = is_pointing or is_finer and lot.is_change
    return earlier.mode is Mode.ACTUAL and is_part and lot.marks.isdisjoint(_SEQUELS)


def _is_aim(earlier: Draft, lot: Draft) -> bool:
    """Say whether "is making 12" or "decided to make 12" is the task that a later event begins."""
    return bool((earlier.marks - lot.marks) & {"progressive", "decided"})


def check_untold_effects(story: Story, lots: list[Draft], question: frozenset[str]) -> None:
    """Refuse a lot that may change a count in a way that its slots do not show."""
    for check in (_comparatives, _narrowed, _conditions, _wholes_that_move, _claims, _harvests):
        for lot, message in check(story, lots):
            raise ambiguous(message, lot.span)
    for lot in story.told if "have" in question else ():
        if "lasting" in lot.marks and "loses" in lot.traits and lot.is_numbered_in(lot.main):
            raise ambiguous("the amount may be for each of these, or for all", lot.span)


Doubts = Iterator[tuple[Draft, str]]


def _comparatives(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each count with a "more" that has nothing of its kind to be added to."""
    kinds = dict.fromkeys(t.what for t in story.told if "comparative" not in t.marks)
    for lot in lots:
        if lot.is_count and "comparative" in lot.marks and "left" not in lot.marks:
            is_new = lot.is_numbered and all(story.overlaps.apart(k, lot.what) for k in kinds)
            if lot.asked or is_new:
                yield lot, "the text does not say what this is compared with"


def _narrowed(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each bare noun that was taken for the only sort of its kind, if another sort follows."""
    counted = dict.fromkeys(
        t.what for t in story.told if t.is_count and t.what and t.what.modifiers
    )
    for lot in story.told:
        if "narrowed" in lot.marks and lot.what:
            if any(kind and kind.noun == lot.what.noun and kind != lot.what for kind in counted):
                yield lot, "the text does not say of which sort these are"


def _conditions(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each clause with no amount that a change depends on, or that may call one off."""
    changes = [t for t in story.told if t.is_change and t.is_numbered and "rate" not in t.marks]
    sentences = {change.sentence for change in changes} - {story.sentence}
    for lot in story.told if changes else ():
        if lot.is_numbered or lot.marks & {"some", "rate"}:
            continue
        if "if" in lot.marks and "implied" not in lot.marks and lot.sentence in sentences:
            yield lot, "the text does not say whether this happens"
        if lot.mode is Mode.DENIED and "definite" in lot.marks and changes[0].id < lot.id:
            yield lot, "this may call off what was told before"


def _wholes_that_move(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each change of a container or a body of people, whose contents the story counts."""
    fits, is_person = story.lexicon.fits, story.lexicon.nouns.is_person
    counts = [t for t in story.told if t.is_count and t.what and "attribute" not in t.traits]
    holders = {t.slots["holder"].noun for t in counts if t.slots["holder"].sort is Sort.PLACE}
    cited = {thing.noun for _, thing in story.cited if fits(thing.noun, "container")}
    has_people = any(t.what and is_person(t.what.noun) for t in counts)
    filled = {t.of for t in story.told}
    for lot in story.told:
        if lot.is_change and lot.what and lot not in filled and "resizes" not in lot.marks:
            noun, is_that = lot.what.noun, "definite" in lot.marks and not lot.is_numbered
            if noun and (
                noun in holders
                and (is_that or "loses" in lot.traits)
                or noun in cited
                and is_that
                and noun not in story.counted
                or has_people
                and fits(noun, "with_members")
            ):
                yield lot, "the text does not say what comes or goes with this"


def _harvests(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each gain that may be of things that were grown, and so were counted already."""
    grown = [t for t in story.told if t.is_change and story.lexicon.fits(t.word, "before_getting")]
    asked = any(lot.asked and lot.is_count for lot in lots)
    for lot in story.told if grown and asked else ():
        if "harvest" in lot.traits and lot.slots.get("goal") == lot.who:
            if any(t.at < lot.at and not story.overlaps.apart(t.what, lot.what) for t in grown):
                yield lot, "these may be among the ones that were grown"


def _claims(story: Story, lots: list[Draft]) -> Doubts:
    """Yield each lot that may draw on what someone else was said to have."""
    owners = defaultdict(set)
    has_company = False
    for lot in story.told:
        if "share" in lot.traits and has_company and lot.who and lot.who.name == "they":
            yield lot, "the one who has them may or may not take a share"
        if lot.is_count and lot.what and lot.of is None and lot.slots["holder"].sort is Sort.PERSON:
            if "definite" in lot.marks and owners[lot.what] - {lot.slots["holder"], lot.owner}:
                yield lot, "these may be among the ones that someone else has"
            owners[lot.what].add(lot.slots["holder"])
            has_company = has_company or story.lexicon.nouns.is_person(lot.what.noun)
