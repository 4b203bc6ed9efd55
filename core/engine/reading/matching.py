"""Says whether a rate, and the amount that is put to it, are of all that a question names."""

from collections.abc import Iterable, Iterator

from core.engine.model.forms import Sort, Thing
from core.engine.reading.rates import Rate
from core.engine.reading.story import Draft, Story


def words_of(things: Iterable[Thing | None]) -> set[str]:
    """Return the nouns, names and modifiers of some things, and of their members and owners."""
    found = set[str]()
    for thing in filter(None, things):
        found |= {thing.noun, *thing.modifiers, thing.name * (thing.name != "several")}
        found |= words_of((*thing.members, thing.owner if thing.sort is Sort.KIND else None))
    return found - {""}


def unmatched(story: Story, asked: Draft, rate: Rate, supply: list[Draft]) -> Iterator[str]:
    """Yield the words of a question that neither the rate, its supply nor the setting has."""
    scope, fits = rate.lot, story.lexicon.fits
    scenes = [lot for lot in story.told if not lot.is_numbered and lot not in supply]
    scenes = [lot for lot in scenes if lot.marks.isdisjoint(("rate", "implied")) and lot.frame]
    things = [*scope.slots.values(), rate.per_kind, *story.settings, *story.shops]
    things += [value for lot in scenes for value in lot.slots.values()]
    known = words_of(things) | {scope.word, rate.top, rate.per, *(lot.word for lot in scenes)}
    if supply:
        known |= set.intersection(*(words_of(lot.slots.values()) for lot in supply))
    told = [value for lot in story.told for value in lot.slots.values()]
    for slot, value in asked.slots.items():
        words = words_of([value])
        if slot == "who" and (value.members or value.sort is not Sort.GROUP):
            continue  # whose the rate and the supply are is settled when they are chosen
        if slot in ("what", "doing"):
            words.discard(value.noun)
        if (
            slot == "what"
            and rate.per_kind
            and rate.per == value.noun
            or slot == "what"
            and scope.word == "cost"
        ):
            words &= words_of(
                told
            )  # the rate holds for any such group, but may draw on fewer things
        for word in sorted(words - known - {*asked.measures, *story.lexicon.units.by_word}):
            is_wider = any(story.overlaps.within(t, Thing(noun=word)) for t in things)
            is_occasion = fits(word, "outing") or fits(word, "event")
            if not (is_wider or fits(word, "filled") or is_occasion and word not in words_of(told)):
                yield word
