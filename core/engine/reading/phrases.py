"""Helpers that inspect, or rewrite, a phrase or a statement as it was parsed."""

from collections.abc import Iterator
from typing import Any, TypeVar

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.marks import Mark

ASKED = "how many"  # the determiner of the phrase whose amount is wanted

Holder = TypeVar("Holder", Fact, Phrase)


def without(marks: tuple[str, ...], *dropped: str) -> tuple[str, ...]:
    """Return some marks or modifiers, less a few."""
    return tuple([mark for mark in marks if mark not in dropped])


def has_number(phrase: Phrase) -> bool:
    """Say whether a phrase gives an amount of its own, or of what follows its "of"."""
    return bool(phrase.number or phrase.factor or (phrase.of and has_number(phrase.of)))


def is_asked(phrase: Phrase | None) -> bool:
    """Say whether a phrase is "how many" or "how much"."""
    return phrase is not None and phrase.determiner in (ASKED, "how much")


def wording(phrase: Phrase, text: str) -> str:
    """Return a phrase's words, which tell "much" from "many"."""
    if is_asked(phrase) and phrase.plural and not phrase.noun:
        return ASKED  # "the greatest number"
    return "how much" if Mark.MASS in phrase.marks else phrase.span.of(text).lower()


def is_each(phrase: Phrase | None) -> bool:
    """Say whether a phrase is "each ..." or "everyone"."""
    return phrase is not None and phrase.determiner in ("each", "everyone")


def is_definite(phrase: Phrase) -> bool:
    """Say whether a phrase points at known things: "the pens", "her pens", "them"."""
    return bool(phrase.determiner in ("the", "all") or phrase.owner or phrase.pronoun)


def measure_of(phrase: Phrase, lexicon: Lexicon) -> str:
    """Return what a phrase's noun measures if it is a unit, and otherwise nothing."""
    if phrase.noun in lexicon.units.by_word:
        return lexicon.units.measure(phrase.noun)
    return "money" if lexicon.fits(phrase.noun, "money") else ""


def is_animate(phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a phrase can name someone who acts or receives."""
    if phrase.name or phrase.pronoun or phrase.determiner == "everyone":
        return True
    if not phrase.noun:
        return is_each(phrase) or (phrase.of is not None and is_animate(phrase.of, lexicon))
    return lexicon.nouns.is_animate(phrase.noun) or lexicon.fits(phrase.noun, "institution")


def is_portion(phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a phrase is an untold part of something: "a portion of the figs"."""
    return phrase.of is not None and lexicon.fits(phrase.noun, "part")


def has_mark(holder: Fact | Phrase, *marks: str) -> bool:
    """Say whether a clause or a phrase has any of some marks."""
    return any(mark in holder.marks for mark in marks)


def role_phrases(holder: Fact | Phrase) -> list[Phrase]:
    """Return the phrases after the prepositions of a clause or a phrase."""
    return [found.phrase for found in holder.roles if found.phrase]


def role(fact: Fact | Phrase, *names: str) -> Role | None:
    """Return the first role that has one of some names."""
    return next((found for found in fact.roles if found.name in names), None)


def nested(phrase: Phrase | None) -> Iterator[Phrase]:
    """Yield a phrase, and every phrase inside it."""
    if phrase is not None:
        yield phrase
        for inner in (phrase.of, phrase.owner, phrase.size, *phrase.others):
            yield from nested(inner)
        for inside in phrase.roles:
            yield from nested(inside.phrase)


def phrases_in(fact: Fact) -> Iterator[Phrase]:
    """Yield every phrase of a clause."""
    for phrase in (fact.subject, fact.thing, fact.per, *role_phrases(fact)):
        yield from nested(phrase)


def phrase_in(holder: Fact | Phrase, *names: str) -> Phrase | None:
    """Return the phrase after the first of some prepositions."""
    found = role(holder, *names)
    return found.phrase if found else None


def dropping(holder: Holder, *dropped: Role | Phrase | str | None) -> Holder:
    """Leave out some roles, each given as itself, by its phrase or by its name."""
    gone = {id(part) for part in dropped if part}
    kept = [r for r in holder.roles if gone.isdisjoint((id(r), id(r.phrase)))]
    return revised(holder, roles=tuple(r for r in kept if r.name not in dropped))


def replaced(fact: Fact, old: Phrase, new: Phrase) -> Fact:
    """Put one phrase in the place of another."""
    return revised(
        fact,
        subject=new if fact.subject is old else fact.subject,
        thing=new if fact.thing is old else fact.thing,
        roles=tuple(revised(r, phrase=new) if r.phrase is old else r for r in fact.roles),
    )


def with_marks(fact: Fact, *marks: str) -> Fact:
    """Return a statement with more marks."""
    return revised(fact, marks=(*fact.marks, *marks))


def asking(phrase: Phrase, **changes: Any) -> Phrase:
    """Turn "pens" into "how many pens"."""
    return revised(phrase, determiner=ASKED, **changes)


def each_of(phrase: Phrase, **changes: Any) -> Phrase:
    """Turn "a box" into the subject "each box"."""
    return revised(phrase, determiner="each", number=None, marks=(Mark.SUBJECT,), **changes)


def listed(phrase: Phrase) -> list[Phrase]:
    """Return the members of "Al and Bo"."""
    return [revised(phrase, others=()), *phrase.others]


def is_one(phrase: Phrase) -> bool:
    """Say whether a phrase has the number 1."""
    return phrase.number is not None and phrase.number.value == 1


def is_any(phrase: Phrase) -> bool:
    """Say whether a phrase is "a box" or "one box"."""
    return phrase.determiner == "a" or is_one(phrase)
