"""Small changes to a statement or a phrase."""

from typing import Any, TypeVar

from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.phrases import ASKED, role

Holder = TypeVar("Holder", Fact, Phrase)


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


def marked(fact: Fact, *marks: str) -> Fact:
    return revised(fact, marks=(*fact.marks, *marks))


def asking(phrase: Phrase, **changes: Any) -> Phrase:
    """Turn "pens" into "how many pens"."""
    return revised(phrase, determiner=ASKED, **changes)


def each_of(phrase: Phrase, **changes: Any) -> Phrase:
    """Turn "a box" into the subject "each box"."""
    return revised(phrase, determiner="each", number=None, marks=("subject",), **changes)


def listed(phrase: Phrase) -> list[Phrase]:
    """Return the members of "Al and Bo"."""
    return [revised(phrase, others=()), *phrase.others]


def is_one(phrase: Phrase) -> bool:
    return phrase.number is not None and phrase.number.value == 1


def is_any(phrase: Phrase) -> bool:
    """Say whether a phrase is "a box" or "one box"."""
    return phrase.determiner == "a" or is_one(phrase)
