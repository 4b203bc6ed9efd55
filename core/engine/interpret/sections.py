"""A share of a thing that consists of counted sections."""

from core.engine.interpret.effects import is_observation
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.statements import Fact, Phrase, revised


def share_of_sections(story: Story, fact: Fact, index: int) -> Record | None:
    """If a book has 120 pages, "a quarter of the book" is a quarter of those."""
    thing = fact.thing
    holder = thing.of if thing and thing.noun in ("", "percent") and not thing.roles else None
    if not (thing and holder and thing.number):
        return None
    told = story.where(lambda r: r.is_stated and not r.whole)
    if not (told and is_observation(first := told[0])):
        return None
    is_share = thing.noun == "percent" or thing.number.value < 1
    is_named = (
        holder.determiner == "the"
        or holder.owner
        or (holder.pronoun == "it" and not first.kinds[0].measure)
    )
    nouns = [
        c.noun
        for c in first.subject
        if story.lexicon.nouns.in_class(first.kinds[0].noun, "section")
    ]
    is_it = (
        len(nouns) == 1
        and (holder.pronoun or holder.noun in nouns)
        and not (holder.plural or holder.modifiers)
    )
    if not (is_share and is_named and is_it) or first.has("listed", "attribute"):
        return None
    contents = Phrase(holder.span, noun=first.kinds[0].noun, plural=True, determiner="the")
    record = story.recorder.stated(revised(fact, thing=revised(thing, of=contents)), index)
    return revised(record, whole=first.value)
