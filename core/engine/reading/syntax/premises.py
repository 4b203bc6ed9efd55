"""What a clause tells in passing, with no tense or subject of its own."""

from core.common.errors import MisreadingError, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import (
    is_animate,
    is_asked,
    is_definite,
    is_each,
    listed,
    phrase_in,
    without,
)

Split = tuple[list[Clause], Clause]  # what a clause takes for granted, and the rest of it


def with_premises(clause: Clause, lexicon: Lexicon) -> Split:
    """Split off what "with 3 figs and 2 pears" says is had, or "with 4 in each box" is there."""
    if split := _had_by_the_subject(clause, lexicon):
        return split
    for at, role in enumerate(clause.roles):
        if (things := role.phrase) is None:
            continue
        rest = revised(clause, roles=other_roles(clause, role))
        if Mark.START in things.marks and role.name in ("from", "besides", "to"):
            return [_at_first(clause, things)], rest
        if role.name == "besides" and things.number and clause.objects:
            return _besides(rest, things)
        is_counted = role.name == "with" and things.number and not is_definite(things)
        if is_counted and (
            split := _placed(clause, at, things) or _had(clause, role, things, lexicon)
        ):
            return split
    return [], clause


def _had_by_the_subject(clause: Clause, lexicon: Lexicon) -> Split | None:
    """Split "a teacher with 35 pens shares them"."""
    owner = clause.subject
    if not (owner and owner.noun and len(owner.roles) == 1) or owner.plural or is_each(owner):
        return None
    things = phrase_in(owner, "with")
    if not (things and things.number and is_animate(owner, lexicon)):
        return None
    if is_animate(things, lexicon) and not lexicon.fits(owner.noun, "institution"):
        return None  # but "a shelter with 8 cats" has them
    owner = revised(owner, roles=())
    had = in_tense_of(clause, Clause(things.span, "", owner, "have", objects=(things,)))
    return [had], revised(clause, subject=owner)


def _besides(clause: Clause, things: Phrase) -> Split:
    """Split "besides 3 goats, he has 5 sheep", of which the clause has lost its "besides"."""
    if any(other.name == "that" for other in clause.roles):
        raise MisreadingError("these are what was had already", things.span)
    if is_definite(things) or Mark.QUESTION in clause.marks or Mark.NOT in clause.marks:
        raise unsupported("what else there is, besides these", things.span)
    return [revised(clause, objects=(things,))], revised(clause, marks=(*clause.marks, Mark.LISTED))


def _placed(clause: Clause, at: int, things: Phrase) -> Split | None:
    """Split off an opening "in a park with 33 oaks", or "with 41 pens (already) in the drawer"."""
    before, role, after, *later = (Role(""), *clause.roles, Role(""))[at:]
    if not role.fronted:
        return None
    is_place = before.fronted and before.name in ("in", "on", "at")
    if is_place and before.phrase and before.phrase.span.end + len(" with ") == things.span.start:
        return [_there(things, before)], revised(clause, roles=other_roles(clause, role, before))
    if after.fronted and (after.name == "per" or is_each(after.phrase)):
        return [_there(things, after)], revised(clause, roles=other_roles(clause, role, after))
    spot = next(found for found in (after, *later) if found.name != Mark.ALREADY)
    if not (spot.fronted and spot.name in ("in", "on") and spot.phrase and spot.phrase.noun):
        return None
    already = [found for found in clause.roles if found.name == Mark.ALREADY and found.fronted]
    had = in_tense_of(clause, revised(_there(things, spot), marks=()))
    return [had], revised(clause, roles=other_roles(clause, role, spot, *already))


def _had(clause: Clause, role: Role, things: Phrase, lexicon: Lexicon) -> Split | None:
    """Split "with 10 figs and 8 plums, how many bags can she fill?"."""
    is_question, names = Mark.QUESTION in clause.marks, {found.name for found in clause.roles}
    is_compared = clause.verb == "have" and "than" in names
    is_opening = role.fronted and (is_question or is_compared)
    if not (is_opening or things.others and (is_question or role.fronted)):
        return None
    had, rest = _there(things), revised(clause, roles=other_roles(clause, role))
    if role.fronted and "there" in names:
        return [had], rest
    if is_animate(things, lexicon) or is_each(clause.subject):
        return None
    owner = doer_of(clause, had, lexicon)
    return [revised(had, subject=owner, roles=()) if owner else had], rest


def _there(things: Phrase, *places: Role) -> Clause:
    """Return the clause that says that some things are there."""
    first, *others = (Clause(phrase.span, objects=(phrase,)) for phrase in listed(things))
    roles = (Role("there"), *(revised(place, fronted=False) for place in places))
    return revised(first, verb="have", remnants=tuple(others), roles=roles, marks=(Mark.PRESENT,))


def _at_first(host: Clause, things: Phrase) -> Clause:
    """Return "there were 9 figs at first", for a clause with "from the original 9 figs"."""
    models = [p for p in (things, *host.objects, host.asked, host.subject) if p and p.plural]
    noun = models[0] if models else things
    counted = revised(noun, number=things.number, determiner="", owner=None, marks=(), roles=())
    places = [role for role in host.roles if role.name in ("in", "on") and not role.fronted]
    holder = things.owner or (host.subject if host.verb == "have" else None)
    places = places if holder is None else []
    roles = (Role(Mark.START), *places, *[Role("there")] * (holder is None))
    return Clause(things.span, "", holder, "have", "", (counted,), roles, (Mark.PAST,))


def doer_of(host: Clause, inner: Clause, lexicon: Lexicon) -> Phrase | None:
    """Return the subject of a participle. In "after eating 2, how many are left?" it has none."""
    if host.subject and host.subject.pronoun == "it" and host.asked:  # "will it take Al"
        return next(iter(host.objects), None)
    is_dangling = is_asked(host.subject) or any(role.name == "there" for role in host.roles)
    if host.subject and Mark.PASSIVE in host.marks and not (host.objects or host.asked):
        is_dangling = is_dangling or not is_animate(host.subject, lexicon)
    is_dangling = is_dangling or is_each(host.subject) and lexicon.verbs.can(inner.verb, "share")
    return None if is_dangling and inner.objects else host.subject


def in_tense_of(host: Clause, inner: Clause, *marks: str) -> Clause:
    """Give a clause that has no tense the tense of its host."""
    tense = [mark for mark in host.marks if mark in (Mark.PAST, *AHEAD)]
    return revised(inner, marks=(*without(inner.marks, Mark.GERUND), *tense, *marks))


def other_roles(clause: Clause, *dropped: Role) -> tuple[Role, ...]:
    """Return a clause's roles without these."""
    return tuple(role for role in clause.roles if not any(role is other for other in dropped))
