"""Adds a fact to a story, if the engine then proves that the answer does not rest on it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from core.common.errors import Span
from core.engine.model.forms import COUNT, Lot, Sort
from core.engine.model.proof import Proof
from core.engine.pipeline import Solved, solve_with
from core.engine.wording import named
from core.stories.variants.english import english, has
from core.stories.variants.names import Renamer
from core.stories.variants.template import Template, edited

_TRIES = 3  # for each kind of sentence
_NUMBERS = range(3, 20)  # plausible as an age, and as a count of anything
_SENTENCE_END = re.compile(r"[.!?]\s+\Z")


def add_irrelevant_fact(template: Template, random: Random) -> tuple[Proof, str] | None:
    """Return the proof of the text with one more sentence, and that sentence, if one will do."""
    old = template.proof
    for position, sentence in _proposals(template, random):
        text = edited(template.text, [(Span(position, position), f"{sentence} ")])
        result = solve_with(text, template.grammar)
        if isinstance(result, Solved) and (result.value, result.unit) == (old.answer, old.unit):
            added, idle = Span(position, position + len(sentence)), result.typed_proof.irrelevant
            if len(idle) == len(old.irrelevant) + 1 and any(map(added.holds, idle)):
                return result.typed_proof, sentence
    return None


def _proposals(template: Template, random: Random) -> Iterator[tuple[int, str]]:
    """Yield sentences, each with a place for it. Those most likely to be taken up come first."""
    tables, text, renamer = english().irrelevant, template.text, Renamer(template)
    # No pronoun of the story may be taken for a new person. If both kinds occur, the person is
    # brought in first, so that everyone else is nearer.
    pronouns, places = english().pronouns, _places(template)
    free = [gender for gender, pronoun in pronouns.items() if not has(pronoun, text)]
    names = [name for gender in free or pronouns for name in renamer.unused(gender)]
    others = [noun for noun in tables.others if noun[:-1] not in text.lower()]
    numbers = [n for n in _NUMBERS if n not in template.values.values()] or _NUMBERS
    things, person = _things_asked(template), _sole_owner(template)
    inner = places if free else []
    kinds = [
        (tables.alike, (inner or [0]) if things else []),
        (tables.theirs, [place for place in places if person and person in text[:place]]),
        (tables.unlike, inner),
        (tables.unlike, [0]),
    ]
    for wordings, positions in kinds if names and others else ():
        for _ in range(_TRIES if positions else 0):
            sentence = random.choice(wordings).format(
                name=random.choice(names),
                number=random.choice(numbers),
                others=random.choice(others),
                things=things,
                person=person,
            )
            yield random.choice(positions), sentence


def _places(template: Template) -> list[int]:
    """Return the starts of the later sentences, up to the question, that stand on their own."""
    text, words = template.text, template.grounds.forms.words
    starts = [
        word.span.start
        for before, word in pairwise(words)
        if _SENTENCE_END.search(text[before.span.end : word.span.start])
    ]
    return [
        sentence.start
        for sentence in map(Span, starts, [*starts[1:], len(text)])
        if sentence.start <= template.graph.question.start
        if not has(english().irrelevant.leans_back, sentence.of(text))
    ]


def _sole_owner(template: Template) -> str:
    """Return the name of the story's only person, if the story starts with what that person has."""
    lots = template.grounds.forms.lots
    people = {thing for lot in lots for thing in lot.slots.values() if thing.sort is Sort.PERSON}
    holder = lots[0].slots.get("holder") if lots and lots[0].frame == "have" else None
    is_named = holder and people == {holder} and f"{holder.name} has" in template.text
    return holder.name if holder and is_named else ""


def _things_asked(template: Template) -> str:
    """Return the things of one person that the question counts, or "" if it asks anything else."""
    forms, nouns = template.grounds.forms, template.grammar.lexicon.nouns
    lot = forms.facts[forms.target.fact]
    if not isinstance(lot, Lot) or forms.target.measure != COUNT or not nouns.is_goods(lot.noun):
        return ""
    holder, things = lot.slots.get("holder"), named(lot.slots["what"], template.units)
    is_personal = holder and holder.sort is Sort.PERSON and not holder.members
    is_plain = things in template.text and not has(english().irrelevant.collective, template.text)
    return things if is_personal and is_plain else ""
