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


def with_premises(clause: Clause, lexicon: Lexicon) -> tuple[list[Clause], Clause]:
    """Split off what "with 3 figs and 2 pears" says is had, or "with 4 in each box" is there."""
    is_question = Mark.QUESTION in clause.marks
    if (owner := clause.subject) and owner.noun and not (owner.plural or is_each(owner)):
        things = phrase_in(owner, "with")
        is_kept = lexicon.fits(owner.noun, "institution")  # "a shelter with 8 cats"
        is_goods = things and things.number and (is_kept or not is_animate(things, lexicon))
        if things and is_goods and is_animate(owner, lexicon) and len(owner.roles) == 1:
            owner = revised(owner, roles=())  # "a teacher with 35 pens"
            had = in_tense_of(clause, Clause(things.span, "", owner, "have", objects=(things,)))
            return [had], revised(clause, subject=owner)
    padded = (Role(""), *clause.roles, Role(""))
    for before, role, after in zip(padded, padded[1:], padded[2:], strict=False):
        if (
            role.phrase
            and Mark.START in role.phrase.marks
            and role.name in ("from", "besides", "to")
        ):
            return [_at_first(clause, role.phrase)], revised(
                clause, roles=other_roles(clause, role)
            )
        if role.name == "besides" and role.phrase and role.phrase.number and clause.objects:
            if any(other.name == "that" for other in clause.roles):
                raise MisreadingError("these are what was had already", role.phrase.span)
            if is_definite(role.phrase) or is_question or Mark.NOT in clause.marks:
                raise unsupported("what else there is, besides these", role.phrase.span)
            rest = revised(clause, roles=other_roles(clause, role))
            return [revised(rest, objects=(role.phrase,))], revised(
                rest, marks=(*rest.marks, Mark.LISTED)
            )
        things = role.phrase if role.name == "with" else None
        if not (things and things.number) or is_definite(things):
            continue
        first, *others = (Clause(p.span, objects=(p,)) for p in listed(things))
        had = revised(first, verb="have", remnants=tuple(others), marks=(Mark.PRESENT,))
        is_rate = role.fronted and after.fronted and (after.name == "per" or is_each(after.phrase))
        is_had = is_question and role.fronted or others and (is_question or role.fronted)
        is_had = (
            is_had
            or role.fronted
            and clause.verb == "have"
            and any(r.name == "than" for r in clause.roles)
        )
        place = before.phrase if before.fronted and before.name in ("in", "on", "at") else None
        if place and role.fronted and place.span.end + len(" with ") == things.span.start:
            had = revised(had, roles=(Role("there"), revised(before, fronted=False)))
            return [had], revised(clause, roles=other_roles(clause, role, before))
        later = [r for r in clause.roles[clause.roles.index(role) + 1 :] if r.name != Mark.ALREADY]
        spot = later[0] if role.fronted and later and later[0].fronted else Role("")
        if spot.name in ("in", "on") and spot.phrase and spot.phrase.noun and not is_rate:
            had = revised(had, roles=(Role("there"), revised(spot, fronted=False)))
            already = [r for r in clause.roles if r.name == Mark.ALREADY and r.fronted]
            return [in_tense_of(clause, revised(had, marks=()))], revised(
                clause, roles=other_roles(clause, role, spot, *already)
            )
        if is_rate:
            had = revised(had, roles=(Role("there"), revised(after, fronted=False)))
        elif is_had and role.fronted and any(r.name == "there" for r in clause.roles):
            had = revised(had, roles=(Role("there"),))
        elif is_had and not (is_animate(things, lexicon) or is_each(clause.subject)):
            owner = doer_of(clause, had, lexicon)
            had = revised(had, subject=owner, roles=() if owner else (Role("there"),))
        else:
            continue
        return [had], revised(clause, roles=other_roles(clause, role, *[after] * is_rate))
    return [], clause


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
