"""Gives each object of a list what it borrows: "on Monday Al ate 4 figs and 6 plums at home"."""

from collections.abc import Iterator

from core.common.errors import MisreadingError, Span, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_each,
    is_portion,
    measure_of,
)

_PRICES = ("for", "at")


def each_object(clause: Clause, lexicon: Lexicon) -> Iterator[Clause]:
    """Yield a clause for each object of a list, with the roles that belong to it."""
    clause = _with_late_roles(clause)
    first = _with_object(revised(clause, remnants=()), lexicon)
    if not first.objects:
        raise MisreadingError("this list has no first member", clause.span)
    things = _things(first, clause.remnants, lexicon)
    _check_gerunds(first, clause.remnants, lexicon)
    # An opening phrase belongs to every member, and so does one that follows the last alone.
    own = [role for role in first.roles if _is_own(role, things[0], lexicon)]
    shared = _shared(first, own)
    closing = [
        r for r in _closing(clause, own, things, lexicon) if not _displaces(r, shared, lexicon)
    ]
    span = Span(clause.span.start, max(things[0].span.end, *(_end(role) for role in own), 0))
    yield revised(
        first,
        span=clause.span if closing else span,
        objects=(*first.objects[:-1], things[0]),
        roles=(*first.roles, *closing),
    )
    for remnant, thing in zip(clause.remnants, things[1:], strict=True):
        kept = [r for r in shared if not any(_displaces(n, [r], lexicon) for n in remnant.roles)]
        roles = (*kept, *remnant.roles, *(role for role in closing if role not in remnant.roles))
        roles = tuple(_with_noun_of(role, own) for role in roles)
        if any(role.name == "there" for role in shared) and not any(r.phrase for r in roles):
            roles = (*roles, *own)  # "there are 2 pupils in the class, and 18 pens"
        yield _later_member(first, revised(remnant, objects=(thing,), roles=roles), lexicon)


def _with_late_roles(clause: Clause) -> Clause:
    """Give a closing ", with 8 in each" to the last member of a list."""
    *middle, last = clause.remnants
    late = [role for role in clause.roles if role.phrase and _start(role) > last.span.start]
    roles = tuple(role for role in clause.roles if role not in late)
    last = revised(last, roles=(*last.roles, *late))
    return revised(clause, roles=roles, remnants=(*middle, last))


def _things(first: Clause, rest: tuple[Clause, ...], lexicon: Lexicon) -> list[Phrase]:
    """Return the object of each member, with what it borrows. Raise if they make no list."""
    head, *others = with_nouns([first.objects[-1], *(remnant.objects[0] for remnant in rest)])
    if Mark.SHIFTED in head.marks:
        others = [
            t if t.roles else revised(t, roles=head.roles, marks=(*t.marks, Mark.SHIFTED))
            for t in others
        ]
    others = [_as_much(head, thing, lexicon) for thing in others]
    for thing in others:
        _check_parallel(head, thing, first, lexicon)
    for member, thing in zip(rest, others[1:], strict=False):
        if member.roles[-1:] and member.roles[-1].name == "than":
            _check_parallel(member.objects[0], thing, member, lexicon)  # "as cats and dogs"
    if any(r.link == "but" and not (r.roles or r.objects[0].noun) for r in rest):
        raise unsupported("an exception", rest[0].span)
    return [head, *others]


def _check_gerunds(first: Clause, rest: tuple[Clause, ...], lexicon: Lexicon) -> None:
    """Take the gerund of "and 7 playing darts" for a verb, if the first member has it too."""
    verbs = [inner.verb for role in first.roles if role.name == "doing" for inner in role.clauses]
    for member in rest:
        entries = lexicon.look_up("".join(member.objects[0].modifiers[-1:]))
        if any(("GERUND", verb) in entries for verb in verbs):
            raise MisreadingError("this is a verb, as in the first member", member.span)


def _shared(first: Clause, own: list[Role]) -> list[Role]:
    """Return the roles of a list's first member that belong to the others too."""
    shared = [r for r in first.roles if not (r in own or r.name in ("that", "each") or r.clauses)]
    aims = [r for r in first.roles if r.name == "purpose" and r.fronted]  # "to make it, she used"
    spread = [r for r in first.roles if r.name == "each" and r.fronted]  # "each hold 2 and 3"
    if spread and first.subject and first.subject.pronoun:
        # Each member would look for the pronoun's things anew, and find those of the member before.
        raise unsupported("a list that is told of each of them", first.span)
    is_plain = not any(has_number(p) for r in aims for c in r.clauses for p in c.objects)
    return shared + aims * is_plain + spread


def _later_member(first: Clause, remnant: Clause, lexicon: Lexicon) -> Clause:
    """Return a later member as a clause. Someone whom it names is its receiver, or its subject."""
    is_sent = any(role.name == "to" for role in remnant.roles)
    receiver, subject = () if is_sent else first.objects[:-1], remnant.subject or first.subject
    if remnant.subject and receiver and is_animate(remnant.subject, lexicon):
        receiver, subject = (remnant.subject,), first.subject
    return revised(
        first,
        span=remnant.span,
        subject=subject,
        objects=(*receiver, *remnant.objects),
        roles=remnant.roles,
        marks=(*first.marks, *remnant.marks, Mark.LISTED),
    )


def _as_much(first: Phrase, thing: Phrase, lexicon: Lexicon) -> Phrase:
    """Give "the same amount of red figs" the number and the unit of the list's first member."""
    is_same = lexicon.fits(thing.noun, "amount") and {*thing.modifiers} & {
        "same",
        "equal",
        "identical",
    }
    if not (is_same and thing.of and first.number) or first.marks:
        return thing
    if measure_of(first, lexicon) and first.of:
        return revised(first, span=thing.span, of=thing.of)
    return thing if first.of else revised(thing.of, span=thing.span, number=first.number)


def _displaces(role: Role, opening: list[Role], lexicon: Lexicon) -> bool:
    """Say whether a later member's "on Friday" stands in place of an opening "on Monday"."""
    ours = role.phrase
    return ours is not None and any(
        lexicon.nouns.exclude(ours.noun, other.phrase.noun)
        or (ours.noun == other.phrase.noun and ours.modifiers != other.phrase.modifiers)
        or (role.fronted and role.name == other.name)
        for other in opening
        if other.fronted and other.phrase
    )


def _with_noun_of(role: Role, earlier: list[Role]) -> Role:
    """Restore the noun of "the second" in "4 on the first level and 3 on the second"."""
    phrase = role.phrase
    models = [other.phrase for other in earlier if other.name == role.name and other.phrase]
    if phrase and phrase.modifiers and not (phrase.noun or phrase.of) and len(models) == 1:
        return revised(role, phrase=revised(phrase, noun=models[0].noun))
    return role


def _is_own(role: Role, thing: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a role follows the first member of a list, and so is of that one alone."""
    follows = (role.phrase or role.clauses) and role.name != "that"
    follows = follows and _start(role) > thing.span.start
    return not role.fronted and bool(follows or "ELSEWHERE" in lexicon.terminals(role.name))


def _closing(clause: Clause, own: list[Role], things: list[Phrase], lexicon: Lexicon) -> list[Role]:
    """Return the roles after the last member that belong to every member."""
    *middle, last = clause.remnants
    _check_size(clause, own)
    is_compared = things[0].factor or {Mark.MORE, Mark.FEWER, Mark.AS} & {*things[0].marks}
    roles = [r for r in last.roles if not (r.fronted or _describes(r, lexicon))]
    roles = [role for role in roles if is_compared or role.name != "than"]
    if own or any(remnant.roles for remnant in middle):
        return [role for role in roles if _closes(role, own)]
    is_for_each = any(r.name in ("each", "per") for r in roles) and all(
        t.plural or t.determiner == "a" for t in things
    )
    if any(_is_price(role, lexicon) for role in roles) and not is_for_each:
        raise unsupported("one price for a list of things", clause.span)
    return roles


def _check_size(clause: Clause, own: list[Role]) -> None:
    """Rule out a list of objects in "3 boxes with 4 pens and 2 caps in each"."""
    is_sized = any(role.name == "with" and role.phrase and has_number(role.phrase) for role in own)
    is_spread = any(r.name in ("in", "on") and is_each(r.phrase) for r in clause.remnants[-1].roles)
    if is_sized and is_spread and not any(is_each(role.phrase) for role in own):
        raise MisreadingError("this amount belongs after 'with'", clause.span)


def _describes(role: Role, lexicon: Lexicon) -> bool:
    """Say whether a role tells only of the phrase before it: "that cost $2", "holding 5"."""
    is_held = any(
        lexicon.verbs.can(inner.verb, "state") and inner.objects for inner in role.clauses
    )
    return role.name in ("that", "which", "absolute") or role.name == "doing" and is_held


def _with_object(clause: Clause, lexicon: Lexicon) -> Clause:
    """Make a list's first member the object, if it follows a preposition: "calls for 2"."""
    roles = [role for role in clause.roles if role.phrase and not role.fronted]
    if clause.objects and has_number(clause.objects[-1]) or not roles:
        return clause
    first = next((role for role in roles if role.phrase and has_number(role.phrase)), None)
    if first and first.phrase and measure_of(first.phrase, lexicon) == "money" and clause.objects:
        return clause
    is_some = any(thing.determiner == "some" for thing in clause.objects)
    if first is None or first.phrase is None or is_some:
        return clause  # "some trays from one table and 8 from another"
    others = tuple(role for role in clause.roles if role is not first)
    is_duration = measure_of(first.phrase, lexicon) in ("time", "days") and first.name == "for"
    if clause.objects and first.name not in ("with", "for", "to"):
        return clause
    if clause.objects:
        inner = revised(first.phrase, roles=(Role(first.name, clause.objects[-1]),))
        return revised(
            clause, objects=(revised(inner, marks=(*inner.marks, Mark.SHIFTED)),), roles=others
        )
    if is_duration or f"{clause.verb} {first.name}" in lexicon.verbs.senses:
        return revised(
            clause, objects=(first.phrase,), roles=others, particle=first.name * (not is_duration)
        )
    return clause


def with_nouns(things: list[Phrase]) -> list[Phrase]:
    """Give each member of "8 red, 5 blue and 4 white beads" the noun of the last."""
    last = things[-1]
    if not (last.noun and last.modifiers and last.plural and last.number):
        return things
    for position, thing in enumerate(things[:-1]):
        is_quality = (
            not thing.plural
            and (thing.number and thing.number.value != 1 or thing.determiner == "some")
            and not thing.of
        )
        if is_quality:
            words = (*thing.modifiers, *[thing.noun] * bool(thing.noun))
            things[position] = revised(
                thing, noun=last.noun, plural=True, modifiers=words, marks=()
            )
    return things


def _is_a_quality(phrase: Phrase) -> bool:
    """Say whether a phrase is the "50 red" of "50 red and green figs"."""
    counted = phrase.number and phrase.number.value > 1
    return bool(counted and (phrase.noun or phrase.modifiers) and not (phrase.plural or phrase.of))


def _check_parallel(first: Phrase, other: Phrase, clause: Clause, lexicon: Lexicon) -> None:
    """Rule out a parse that takes something else for a further object of the verb."""
    is_part = is_portion(other, lexicon)
    is_vague = other.determiner in ("some", "another") or Mark.REST in other.marks
    is_amount = has_number(other) or is_vague or is_part
    is_paid = lexicon.verbs.can(clause.verb, "pay") or lexicon.verbs.can(clause.verb, "earn")
    is_paid = is_paid and measure_of(first, lexicon) == "money" != measure_of(other, lexicon)
    is_unlike = other.name and not first.name or is_paid and other.noun and not is_part
    if is_unlike or not is_amount and _is_part_of_another(first, other, clause, lexicon):
        raise MisreadingError("this is not another object of the verb", other.span)


def _is_part_of_another(first: Phrase, other: Phrase, clause: Clause, lexicon: Lexicon) -> bool:
    """Say whether a member with no amount goes on from an inner phrase, or is a time or a verb."""
    if lexicon.fits(other.noun, "time") and not lexicon.fits(first.noun, "time"):
        return True
    follows_role = any(role.phrase and not role.fronted for role in clause.roles)
    if has_number(first) and follows_role and other.determiner != "a":
        return True
    is_verb = other.noun in lexicon.verbs.senses and not lexicon.nouns.is_goods(other.noun)
    is_joined = _is_a_quality(first) if other.modifiers else is_verb and not other.determiner
    return other.plural and bool(is_joined or first.of and lexicon.fits(first.noun, "amount"))


def _closes(role: Role, own: list[Role]) -> bool:
    """Say whether a last role is of every member: "9 at lunch and 6 at dinner today"."""
    if role.phrase is None:
        return role.name in ("total", "left", "now")
    return role.name == "when" and all(other.name != "when" for other in own)


def _is_price(role: Role, lexicon: Lexicon) -> bool:
    phrase = role.phrase
    return role.name in _PRICES and phrase is not None and measure_of(phrase, lexicon) == "money"


def _start(role: Role) -> int:
    return role.phrase.span.start if role.phrase else role.clauses[0].span.start


def _end(role: Role) -> int:
    return role.phrase.span.end if role.phrase else role.clauses[-1].span.end if role.clauses else 0
