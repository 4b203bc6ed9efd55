"""Who and what a question means, given the story before it."""

import re

from core.engine.interpret.cast import UNNAMED
from core.engine.interpret.concepts import Concept
from core.engine.interpret.needs import is_requirement
from core.engine.interpret.records import Record
from core.engine.interpret.relations import Compared, Equated, descriptions
from core.engine.interpret.story import Story
from core.engine.model.statements import Fact, revised
from core.model.errors import Code, RefusalError, Span, missing


def as_left(story: Story, fact: Fact) -> Fact:
    """Once some are used up, the "extra" ones, and those that she "keeps", are those left."""
    thing, told = fact.thing, story.where(lambda r: r.amount is not None)
    if thing is None or fact.roles or not any("loses" in r.frame and r.is_actual for r in told):
        return fact
    is_spare = "extra" in (thing.noun, *thing.modifiers) and not any(map(is_requirement, told))
    is_kept = fact.verb == "keep" and all(r.verb != "keep" for r in told)
    is_held = fact.verb == "have" or story.lexicon.verbs.can(fact.verb, "gains")
    if not (is_kept or (is_spare and is_held)) or "must" in fact.marks:
        return fact
    words = tuple(word for word in thing.modifiers if word != "extra")
    plain = revised(thing, noun="" if thing.noun == "extra" else thing.noun, modifiers=words)
    return revised(fact, verb="have", thing=plain, marks=(*fact.marks, "left"))


def check_idle_words(story: Story, fact: Fact) -> None:
    """An idle word is dropped, so it must not be what picks out the things asked for."""
    thing, members = fact.thing, story.lexicon.nouns.members
    if thing is None:
        return
    for word in filter(members("idle").__contains__, thing.modifiers):
        before = story.builder.text[: fact.span.start].lower()
        is_told = re.search(rf"\b{word}\b", before) is not None
        alike = story.where(lambda r: r.is_stated and r.kinds[0].noun == thing.noun)
        is_set_against = any(r.kinds[0].modifiers.difference(thing.modifiers) for r in alike)
        if is_set_against if is_told else word not in members("always_idle"):
            raise missing(f"which of them are {word}", thing.span)


def check_parties(story: Story, query: Record, known: set[Concept], span: Span) -> None:
    """Refuse a question about someone who is new to the story: "Bo", or "her brother"."""
    if query.mentions and not story.recorder.entities.participants:
        return  # "Each bracelet takes 16 bands. How many does Kira need for 11?"
    for party in (*query.subject, *query.role("to", "from")):
        is_relative = party.owner and story.kinds.is_person(party) and party in query.subject
        if (party.named or is_relative) and party not in known and party.noun not in UNNAMED:
            message = f"the story never mentions {party.noun}"
            raise RefusalError(Code.UNDEFINED_ENTITY, message, story.locate(party, span))


def those_concerned(story: Story, relations: list[Compared | Equated], query: Record) -> Record:
    """Of three people, "they" are the two who have the things asked about."""
    related = [
        *story.about(query.kinds),
        *(side for r in relations for side in descriptions(r)),
    ]
    concerned = tuple(
        p
        for p in query.subject
        if any(p in (*r.subject, *r.role("to", "from", "for")) for r in related)
    )
    return revised(query, subject=concerned) if len(concerned) > 1 else query
