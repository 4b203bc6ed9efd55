"""Finds the words by which a story picks out some of its things: "the cows in the barn"."""

from collections.abc import Iterable, Iterator

from core.common.errors import ambiguous
from core.engine.model.forms import Sort, Thing
from core.engine.model.statements import Fact, Phrase, Role
from core.engine.reading.draft import Draft
from core.engine.reading.phrases import is_definite, is_each, phrases_in
from core.engine.reading.story import Story

_PICKING = ("in", "on", "at", "from", "for", "when")  # the roles that may tell which are meant


def check_unpicked(story: Story, noun: str, told: Iterable[Draft]) -> None:
    """Refuse to take some lots of a noun together, if the text may mean only some, or others."""
    stocks = [lot for lot in told if lot.of is None and not lot.does("loses")]
    for fact, phrase in _mentions(story, noun) if stocks and noun else ():
        if _may_pick(story, fact, phrase, stocks) or _may_be_elsewhere(story, fact, phrase, stocks):
            raise ambiguous("these may not be all of the ones that were counted", phrase.span)


def _mentions(story: Story, noun: str) -> Iterator[tuple[Fact, Phrase]]:
    """Yield each phrase in which a noun refers back, with its clause."""
    story.budget.spend(len(story.survey.facts))
    for fact in (*story.survey.facts, *story.questions):
        for phrase in phrases_in(fact):
            is_old = (is_definite(phrase) or is_each(phrase)) and not phrase.number
            if is_old and _noun(story, phrase) == noun:
                yield fact, phrase


def _may_pick(story: Story, fact: Fact, phrase: Phrase, stocks: list[Draft]) -> bool:
    """Say whether a phrase's owner, or a place or a time of its clause, is that of only some."""
    if phrase.owner and phrase.owner.pronoun in ("he", "she", "i"):
        return len({lot.who for lot in stocks if lot.who and lot.who.sort is Sort.PERSON}) > 1
    roles = [*fact.roles, *(found for inner in phrases_in(fact) for found in inner.roles)]
    return any(
        len({_names(story, found, lot) for lot in stocks}) > 1
        for found in (*filter(None, [phrase.owner]), *_places(roles))
    )


def _may_be_elsewhere(story: Story, fact: Fact, phrase: Phrase, stocks: list[Draft]) -> bool:
    """Say whether a subject has its own place, which is not the one where its things were told."""
    subject = fact.subject or Phrase()
    roles = (*phrase.roles, *subject.roles) if phrase in (subject, subject.of) else ()
    are_placed = all("where" in t.slots or t.who and t.who.sort is not Sort.PERSON for t in stocks)
    return are_placed and any(
        not any(_names(story, place, lot) for lot in stocks)
        for place in _places(found for found in roles if found.name in ("in", "on"))
        if not (place.pronoun or story.is_of_the_scene(Thing(noun=_noun(story, place))))
    )


def _places(roles: Iterable[Role]) -> Iterator[Phrase]:
    return (found.phrase for found in roles if found.phrase and found.name in _PICKING)


def _noun(story: Story, phrase: Phrase) -> str:
    return story.lexicon.nouns.canonical.get(phrase.noun, phrase.noun)


def _names(story: Story, phrase: Phrase, lot: Draft) -> bool:
    """Say whether a phrase names who has a lot's things, or their place, time or purpose."""
    values = [value for slot, value in lot.slots.items() if slot != "what"]
    if phrase.name:
        return any(value.name == phrase.name for value in values)
    noun = _noun(story, phrase)
    alike = [value for value in values if noun and value.noun.endswith(noun)]  # "the (lunch)room"
    return any({*phrase.modifiers} <= {*value.modifiers} for value in alike)
