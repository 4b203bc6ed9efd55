"""Small questions about phrases and clauses, and small edits to them."""

from collections.abc import Iterable
from typing import Any, TypeVar

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.parse.clause import Clause

Marked = TypeVar("Marked", Phrase, Clause, Fact)


def has_amount(phrase: Phrase | None) -> bool:
    """Say whether a phrase gives an amount, stands for one, or asks for one."""
    if phrase is None:
        return False
    return bool(
        (phrase.number and "label" not in phrase.marks)
        or phrase.factor
        or phrase.determiner in ("some", "how many")
        or "rest" in phrase.marks
        or "remaining" in phrase.modifiers
        or "same" in phrase.modifiers
        or "equal" in phrase.modifiers
    )


def is_each(phrase: Phrase | None) -> bool:
    return phrase is not None and phrase.determiner in ("each", "everyone")


def is_counted(phrase: Phrase) -> bool:
    return has_amount(phrase) or phrase.determiner in ("a", "another") or is_each(phrase)


def starts_multiple(phrase: Phrase) -> bool:
    """Say whether a phrase is the "3 times" or the "half" that "as many" would follow."""
    number = phrase.number
    is_fraction = (
        number is not None and number.value.denominator > 1 and not (phrase.noun or phrase.of)
    )
    return is_fraction or (number is not None and phrase.noun == "occasion")


def members(phrase: Phrase) -> tuple[Phrase, ...]:
    return (revised(phrase, others=()), *phrase.others) if phrase.others else (phrase,)


def phrases_in(holder: Phrase | Role | Clause | Fact) -> list[Phrase]:
    """Return every phrase inside a clause, a fact, a role or a phrase, the outer ones first."""
    found, waiting = [], list[Any]([holder])
    while waiting:
        part = waiting.pop()
        form = type(part)
        if form is Phrase:
            found.append(part)
            if part.of or part.roles or part.owner or part.others or part.size or part.per:
                inner = (part.owner, part.of, part.size, part.per, *part.others, *part.roles)
                waiting += inner[::-1]
        elif form is Role:
            waiting += (*part.clauses[::-1], part.phrase)
        elif form is Clause:
            waiting += (part.subject, *part.objects, *part.roles, part.asked, *part.remnants)[::-1]
        elif form is Fact:
            waiting += (part.subject, part.thing, *part.roles, part.per)[::-1]
    return found


def has_number(holder: Any) -> bool:
    return any(phrase.number or phrase.factor for phrase in phrases_in(holder))


def marked(record: Marked, *marks: str) -> Marked:
    return revised(record, marks=(*record.marks, *marks))


def unmarked(record: Marked, *marks: str) -> Marked:
    return revised(record, marks=tuple(mark for mark in record.marks if mark not in marks))


def find_role(roles: Iterable[Role], *names: str) -> Role | None:
    for role in roles:
        if role.name in names:
            return role
    return None


def without(roles: Iterable[Role], *dropped: Role | None) -> tuple[Role, ...]:
    gone = set(map(id, dropped))
    return tuple([role for role in roles if id(role) not in gone])


def is_adverb(role: Role) -> bool:
    return role.phrase is None and not role.clauses


def first_complement(clause: Clause) -> Role | None:
    """Return the first role after the verb that is more than an adverb."""
    return next((role for role in clause.roles if not role.fronted and not is_adverb(role)), None)


def can_be(word: str, terminal: str, lexicon: Lexicon) -> bool:
    return terminal in lexicon.terminals(word)
