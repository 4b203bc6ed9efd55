"""Spreads a list over its verb: "picked 4 on Monday and 6 on Tuesday" is two clauses."""

from core.engine.model.statements import Phrase, Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    find_role,
    has_amount,
    has_number,
    is_adverb,
    is_counted,
    is_each,
    marked,
    members,
    unmarked,
    without,
)
from core.model.errors import MisreadingError, ambiguous, unsupported


def spread(clause: Clause) -> list[Clause]:
    clause = _with_duration_as_object(clause)
    subject = clause.subject
    are_amounts = subject and subject.others and all(map(has_amount, (subject, *subject.others)))
    if subject and are_amounts and not ("question" in clause.marks and "inverted" in clause.marks):
        parts = [revised(member, roles=subject.roles) for member in members(subject)]
        return [
            one for part in parts for one in spread(marked(revised(clause, subject=part), "listed"))
        ]
    each = find_role(clause.roles, "each")
    if subject and subject.others and each and find_role(clause.roles, "per"):  # "each eat 3 a day"
        plain = revised(clause, roles=without(clause.roles, each))
        if not any(member.plural for member in members(subject)):
            return [
                one
                for member in members(subject)
                for one in spread(
                    marked(unmarked(revised(plain, subject=member), "plural"), "listed")
                )
            ]
    return _spread_remnants(clause) if clause.remnants else _spread_object(clause)


def _with_duration_as_object(clause: Clause) -> Clause:
    """In "watched TV for 6 hours on Saturday and 3 hours on Sunday", the hours are listed."""
    duration = find_role(clause.roles, "for")
    time = duration.phrase if duration else None
    if not (clause.remnants and time and has_amount(time)) or any(map(has_amount, clause.objects)):
        return clause
    if any(remnant.objects[0].noun != time.noun for remnant in clause.remnants):
        return clause
    objects = tuple(Role("object", thing) for thing in clause.objects)
    return revised(clause, objects=(time,), roles=(*objects, *without(clause.roles, duration)))


def _spread_object(clause: Clause) -> list[Clause]:
    last = clause.objects[-1] if clause.objects else None
    if not last or not last.others:
        return [clause]
    single = all(member.determiner == "the" and not member.plural for member in members(last))
    if last.determiner == "some":  # "some apps and files"
        options = [(*clause.objects[:-1], revised(m, determiner="some")) for m in members(last)]
    elif clause.verb == "buy" and single and not clause.roles:  # "the hat and the belt"
        options = [(revised(member, determiner="a"),) for member in members(last)]
    else:
        return [clause]
    return [marked(revised(clause, objects=objects), "listed") for objects in options]


def _spread_remnants(clause: Clause) -> list[Clause]:
    _check_parallel(clause)
    first, last = revised(clause, remnants=()), clause.remnants[-1]
    shared = [r for r in first.roles if r.fronted or is_adverb(r) or r.name == "object"]
    inherited = tuple(role for role in shared if not (role.clauses or has_number(role)))

    def objects(listed: Phrase) -> tuple[Phrase, ...]:
        return (*first.objects[:-1], _with_noun(listed, last.objects[0]))

    roles = first.roles + _borrowed(first, last)
    found = [revised(first, objects=objects(first.objects[-1]), roles=roles)]
    for remnant in clause.remnants:
        roles = inherited + remnant.roles + (() if remnant is last else _borrowed(remnant, last))
        found.append(
            revised(first, span=remnant.span, objects=objects(remnant.objects[0]), roles=roles)
        )
    return [marked(one, "listed") for one in found]


def _with_noun(phrase: Phrase, last: Phrase) -> Phrase:
    """In "7 male and 9 female salmon", the first member borrows the last one's noun."""
    is_several = phrase.number.value > 1 if phrase.number else phrase.determiner == "some"
    if not (last.modifiers and last.noun and last.plural and is_several):
        return phrase
    if "ones" in phrase.marks and phrase.modifiers:
        return revised(phrase, noun=last.noun, plural=True, marks=())
    if phrase.noun and not (phrase.plural or phrase.modifiers or phrase.of):
        return revised(phrase, noun=last.noun, plural=True, modifiers=(phrase.noun,))
    return phrase


def _borrowed(member: Clause, last: Clause) -> tuple[Role, ...]:
    """Roles beyond those that each member has for itself belong to the whole list."""
    own = [r for r in member.roles if not r.fronted and not is_adverb(r) and r.name != "object"]
    theirs = [role for role in last.roles if not is_adverb(role)]
    adverbs = tuple(
        role
        for role in last.roles
        if is_adverb(role) and role.name in ("left", "over", "each", "now", "start")
    )
    extra = tuple(theirs[len(own) :])
    if not last.objects[0].noun and any(role.name == "doing" for role in extra):
        raise MisreadingError("this gerund modifies the noun after it", last.span)
    if own and not all(role.name in ("when", "per", "than", "in", "at") for role in extra):
        return ()
    for role in extra:
        if role.name in ("for", "at") and role.phrase and role.phrase.number:
            raise ambiguous(
                "this amount may cover the whole list, or only its last member", role.phrase.span
            )
    return (
        *(role for role in extra if role.name not in ("that", "absolute")),
        *(() if own else adverbs),
    )


def _check_parallel(clause: Clause) -> None:
    if not clause.objects:
        raise MisreadingError("this list has no first member", clause.span)
    listed = [clause.objects[-1], *(remnant.objects[0] for remnant in clause.remnants)]
    counted = [is_counted(phrase) for phrase in listed]
    if any(is_each(phrase) for phrase in listed) and not is_each(listed[0]):
        raise MisreadingError("this is a rate, and not a member of the list", clause.span)
    monetary = [phrase.noun in ("dollar", "cent") for phrase in listed]
    if len({bool(phrase.attribute) for phrase in listed}) > 1 or (
        clause.verb in ("cost", "")
        and len(set(monetary)) > 1
        and not find_role(clause.roles, "there")
    ):
        raise MisreadingError("the members of this list are not alike", clause.remnants[0].span)
    with_roles = all(
        any(role.phrase and role.phrase.number for role in c.roles)
        for c in (clause, *clause.remnants)
    )
    if not all(counted) and not with_roles:
        raise MisreadingError("the members of this list are not alike", clause.remnants[0].span)
    for earlier, remnant in zip((clause, *clause.remnants), clause.remnants, strict=False):
        if remnant.link == "but" and not (remnant.roles or remnant.objects[0].noun):
            raise unsupported("an exception", remnant.span)
        if remnant.link != "none":
            continue
        followed = remnant is not clause.remnants[-1]
        named = earlier.objects[-1].noun or earlier.roles
        if not (followed and named and remnant.objects[0].number):
            raise MisreadingError("a list needs a comma or 'and' here", remnant.span)
