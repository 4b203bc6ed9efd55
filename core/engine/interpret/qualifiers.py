"""A question may narrow what it asks only by something that the story tells of."""

from core.engine.interpret.concepts import Concept
from core.engine.interpret.records import MENTION, Record
from core.engine.interpret.story import Story
from core.engine.interpret.usage import Usage
from core.model.errors import missing

_FREE_ROLES = frozenset({"purpose", "doing", "taker", "before event", "after event"})


def check_qualifiers(usage: Usage) -> None:
    story = usage.story
    told = [c for r in (*story.records, *story.aside) for c in (*r.concepts, *r.owner)]
    told += [c for r in story.told if r.sense is MENTION for c in r.kinds]
    told += [inner for c in told for inner in (c.of, c.owner) if inner]
    for query in story.asked:
        for role in query.roles:
            if role.name not in _FREE_ROLES and not all(
                _is_told(story, c, role.name, told) for c in role.value
            ):
                raise missing(story.wording.label(query), query.span)
        if usage.divides and not _has_known_sort(story, query, told):
            raise missing(story.wording.label(query), query.span)


def _is_told(story: Story, concept: Concept, role: str, told: list[Concept]) -> bool:
    nouns = story.lexicon.nouns
    if role == "time":  # "that day" may be the whole story's, but Monday needs a mention
        is_named = concept.noun in nouns.exclusive and not concept.plural
        return not is_named or any(c.noun == concept.noun for c in told)
    if concept.named:
        return concept in told
    if (
        concept.noun in nouns.members("general")
        or concept.measure
        or nouns.in_class(concept.noun, "route")
    ):
        return True
    return any(
        concept.noun in (c.noun, *c.modifiers)
        or nouns.relate(c.noun, concept.noun).within
        or nouns.relate(concept.noun, c.noun).within
        for c in told
        if c.noun
    )


def _has_known_sort(story: Story, query: Record, told: list[Concept]) -> bool:
    """Dividing by what "each box" holds counts boxes, but not red ones."""
    words = {word for c in told for word in (c.noun, *c.modifiers)}
    sorts = {word for kind in query.kinds for word in kind.modifiers}
    return (sorts - words).isdisjoint(story.lexicon.nouns.exclusive)
