"""Finds the words by which a story picks out some of its things: "the cows in the barn"."""

from collections.abc import Iterable, Iterator

from core.common.errors import ambiguous
from core.engine.model.forms import Thing
from core.engine.model.statements import Phrase
from core.engine.reading.draft import Draft
from core.engine.reading.phrases import is_definite, is_each, phrases_in
from core.engine.reading.reference.naming import kind_of
from core.engine.reading.story import Story

_PICKING = ("in", "on", "at", "from", "for", "when")  # the roles that may tell which are meant


def check_unpicked(story: Story, noun: str, told: Iterable[Draft]) -> None:
    """Refuse to take some lots of a noun together, if the text may mean only some of them."""
    stocks = [lot for lot in told if lot.of is None and not lot.does("loses")]
    for phrase in _qualifiers(story, noun) if stocks[1:] and noun else ():
        kind = kind_of(phrase, story.lexicon)
        if len({_is_named(lot, phrase.name, kind) for lot in stocks}) > 1:
            raise ambiguous("this may pick out only some of the things", phrase.span)


def _qualifiers(story: Story, noun: str) -> Iterator[Phrase]:
    """Yield the owners, places and times that stand beside a noun where it refers back."""
    story.budget.spend(len(story.survey.facts))
    for fact in (*story.survey.facts, *story.questions):
        phrases = [*phrases_in(fact)]
        roles = [*fact.roles, *(found for phrase in phrases for found in phrase.roles)]
        for phrase in phrases:
            is_old = (is_definite(phrase) or is_each(phrase)) and not phrase.number
            if is_old and kind_of(phrase, story.lexicon).noun == noun:
                yield from filter(None, [phrase.owner])
                yield from (r.phrase for r in roles if r.phrase and r.name in _PICKING)


def _is_named(lot: Draft, name: str, kind: Thing) -> bool:
    """Say whether a name or a kind is of who has a lot's things, or of their place or time."""
    values = [value for slot, value in lot.slots.items() if slot != "what"]
    if name:
        return any(value.name == name for value in values)
    return any(v.noun == kind.noun != "" and {*kind.modifiers} <= {*v.modifiers} for v in values)
