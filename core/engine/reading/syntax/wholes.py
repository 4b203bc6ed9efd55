"""Joins a number to the whole that it is out of: "of the 12 pies that she baked, she sold 5"."""

from collections.abc import Iterator

from core.common.errors import MisreadingError
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    is_asked,
    is_definite,
    is_each,
    measure_of,
    without,
)
from core.engine.reading.syntax.premises import other_roles


def with_whole(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "3 out of 9 figs" and "of 9 figs, 3" as "3 of the 9 figs"."""
    clause = revised(clause, roles=tuple(_uncollected(r, clause, lexicon) for r in clause.roles))
    if sum(role.name == "of" for role in clause.roles) > 1:
        raise MisreadingError("the second 'of' belongs to the noun before it", clause.span)
    for role in clause.roles:
        if role.phrase is None or role.name not in ("of", "out of", "from"):
            continue
        parts = [p for p in (*clause.objects[-1:], clause.asked, clause.subject) if p]
        part = next((p for p in parts if _is_part(p, role, role.phrase, clause, lexicon)), None)
        if part:
            return _drawn(revised(clause, roles=other_roles(clause, role)), part, role.phrase)
        is_named = role.phrase.pronoun and any(thing.number for thing in clause.objects)
        if role.name == "of" and not (is_named or Mark.JOINED in clause.marks):
            raise MisreadingError("nothing is taken out of these", role.phrase.span)
    kept = [revised(r, name="from") if r.name == "out of" else r for r in clause.roles]
    return revised(clause, roles=tuple(role for role in kept if role.name != "of"))


def _drawn(clause: Clause, part: Phrase, source: Phrase) -> Clause:
    """Make one of a clause's amounts a part of some things."""
    whole = source.of if source.of and not source.noun else source
    whole = whole if is_definite(whole) else revised(whole, determiner="the")
    whole = revised(whole, marks=without(whole.marks, Mark.TOTAL, Mark.START))
    if not whole.noun and whole.number:  # "8 sheets out of 16"
        whole = revised(part, number=whole.number, determiner="the", span=whole.span)
    if not whole.number and part is not clause.subject and any(r.clauses for r in whole.roles):
        raise MisreadingError("this does not say which of the things these are", whole.span)
    drawn = part if part.noun == "percent" else revised(part, noun="", plural=False)
    roles = (*part.roles, *whole.roles)
    drawn = revised(drawn, modifiers=(), of=revised(whole, roles=()), roles=roles)
    return _replaced(clause, part, drawn)


def _uncollected(role: Role, clause: Clause, lexicon: Lexicon) -> Role:
    """Read "of her collection of 9 figs" as "of her 9 figs", and so in a question's "from"."""
    group = role.phrase
    is_drawn_on = (
        role.name == "of" or role.name in ("from", "out of") and Mark.QUESTION in clause.marks
    )
    if not (is_drawn_on and group and group.of and group.of.number):
        return role
    if group.number or group.plural or group.modifiers or not lexicon.fits(group.noun, "gathered"):
        return role
    owner = group.owner if role.name == "of" else None
    return revised(role, phrase=revised(group.of, owner=owner, roles=group.roles))


def _is_part(part: Phrase, role: Role, whole: Phrase, clause: Clause, lexicon: Lexicon) -> bool:
    """Say whether an amount is of the very things that follow "out of"."""
    is_bare = not (part.noun or part.modifiers) or part.noun == "percent"
    is_same = (part.noun, part.of) == (whole.noun, whole.of) and part.modifiers in (
        (),
        whole.modifiers,
    )
    is_counted = part.number or role.name == "of" and (part.determiner == "some" or is_asked(part))
    if not is_counted or part.marks or part.others or whole.others or is_definite(part):
        return False
    if role.name == "of":
        return not part.of and (is_bare or is_same)
    if (
        not whole.number
        or Mark.ANOTHER in whole.marks
        or part is clause.subject
        and not role.fronted
    ):
        return False  # "3 out of 4 boys like figs" may be a ratio
    if measure_of(part, lexicon) or measure_of(whole, lexicon):
        return False
    if part.noun and part.noun != "percent":
        return is_same or not whole.noun
    is_made = lexicon.verbs.can(clause.verb, "make")  # "made 3 out of 12 beads"
    is_drawn = role.name == "out of" or Mark.START in whole.marks or role.fronted and whole.owner
    return bool(is_bare and is_drawn and not (part.of or is_made))


def _replaced(clause: Clause, old: Phrase, new: Phrase) -> Clause:
    return revised(
        clause,
        subject=new if clause.subject is old else clause.subject,
        asked=new if clause.asked is old else clause.asked,
        objects=tuple(new if phrase is old else phrase for phrase in clause.objects),
        roles=tuple(revised(r, phrase=new) if r.phrase is old else r for r in clause.roles),
    )


def presupposed(clause: Clause, lexicon: Lexicon) -> Iterator[Clause]:
    """Yield what a clause takes for granted, and then the clause without it.

    "Al ate 3 of the 9 figs that Bo picked" tells first that Bo picked the 9 figs.
    """
    ends = [role.phrase for role in clause.roles if role.phrase and not role.fronted][-1:]
    for part in filter(None, (*ends, *clause.objects[-1:], clause.asked, clause.subject)):
        whole = part.of if part.of and part.noun in ("", "percent") else part
        if Mark.START in whole.marks and whole is not part:  # "3 of her original 10 pens"
            whole = revised(whole, marks=without(whole.marks, Mark.START))
            clause = _replaced(clause, part, part := revised(part, of=whole))
        if not (whole.number and whole.noun and is_definite(whole)):
            continue
        is_last = part is not clause.subject and part is not clause.asked
        roles = (*part.roles, *(clause.roles if is_last else ()))
        roles = tuple(r for r in roles if not r.phrase or r.phrase.span.start > whole.span.start)
        role = next((r for r in roles if not r.fronted and (r.phrase or r.clauses)), None)
        if role and (told := _told(clause, part, revised(whole, roles=()), role, lexicon)):
            yield told
            own = tuple(r for r in part.roles if r is not role)
            known = revised(whole, number=None, roles=())
            rest = (
                revised(known, roles=own) if whole is part else revised(part, of=known, roles=own)
            )
            clause = revised(clause, roles=tuple(r for r in clause.roles if r is not role))
            yield _replaced(clause, part, rest)
            return
    yield clause


def _told(host: Clause, part: Phrase, whole: Phrase, role: Role, lexicon: Lexicon) -> Clause | None:
    """Return the clause in which the role after a counted whole tells of it."""
    inner: Clause | None = role.clauses[0] if role.name == "that" and role.clauses else None
    if inner and Mark.GAP in inner.marks and Mark.STRANDED not in inner.marks:
        return revised(inner, objects=(whole,), marks=without(inner.marks, Mark.GAP))
    if inner and Mark.REDUCED in inner.marks:
        return revised(inner, subject=whole, marks=(*without(inner.marks, Mark.REDUCED), Mark.PAST))
    is_its = role in part.roles or lexicon.verbs.is_of(host.verb, "eat") and role.name == "in"
    is_place = role.name in ("in", "on", "at") and is_its and not is_each(role.phrase)
    if is_place and part.of and part.number and host.verb and not measure_of(whole, lexicon):
        tense = Mark.PAST if Mark.PAST in host.marks else Mark.PRESENT
        return Clause(whole.span, subject=whole, roles=(Role("there"), role), marks=(tense,))
    return None
