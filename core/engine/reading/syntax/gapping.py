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
    *middle, last = clause.remnants
    if late := [role for role in clause.roles if role.phrase and _start(role) > last.span.start]:
        roles = tuple(role for role in clause.roles if role not in late)  # "..., with 8 in each"
        last = revised(last, roles=(*last.roles, *late))
        clause = revised(clause, roles=roles, remnants=(*middle, last))
    first = _with_object(revised(clause, remnants=()), lexicon)
    if not first.objects:
        raise MisreadingError("this list has no first member", clause.span)
    rest = clause.remnants
    things = with_nouns([first.objects[-1], *(remnant.objects[0] for remnant in rest)])
    if Mark.SHIFTED in things[0].marks:
        things[1:] = [
            t if t.roles else revised(t, roles=things[0].roles, marks=(*t.marks, Mark.SHIFTED))
            for t in things[1:]
        ]
    things = [_as_much(things[0], thing, lexicon) for thing in things]
    for thing in things[1:]:
        _check_parallel(things[0], thing, first, lexicon)
    for member, thing in zip(rest, things[2:], strict=False):
        if member.roles[-1:] and member.roles[-1].name == "than":
            _check_parallel(member.objects[0], thing, member, lexicon)  # "as cats and dogs"
    if any(r.link == "but" and not (r.roles or r.objects[0].noun) for r in rest):
        raise unsupported("an exception", rest[0].span)
    # An opening phrase belongs to every member, and so does one that follows the last alone.
    own = [role for role in first.roles if _is_own(role, things[0], lexicon)]
    shared = [r for r in first.roles if not (r in own or r.name in ("that", "each") or r.clauses)]
    spread = [r for r in first.roles if r.name == "each" and r.fronted]  # "each hold 2 and 3"
    if spread and first.subject and first.subject.pronoun:
        # Each member would look for the pronoun's things anew, and find those of the member before.
        raise unsupported("a list that is told of each of them", first.span)
    shared += spread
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
    for remnant, thing in zip(rest, things[1:], strict=True):
        kept = [r for r in shared if not any(_displaces(n, [r], lexicon) for n in remnant.roles)]
        roles = (*kept, *remnant.roles, *(role for role in closing if role not in remnant.roles))
        roles = tuple(_with_noun_of(role, own) for role in roles)
        if any(role.name == "there" for role in shared) and not any(r.phrase for r in roles):
            roles = (*roles, *own)  # "there are 2 pupils in the class, and 18 pens"
        receiver = () if any(role.name == "to" for role in roles) else first.objects[:-1]
        subject = first.subject
        if remnant.subject and receiver and is_animate(remnant.subject, lexicon):
            receiver = (remnant.subject,)
        else:
            subject = remnant.subject or subject
        marks = (*first.marks, *remnant.marks, Mark.LISTED)
        yield revised(
            first,
            span=remnant.span,
            subject=subject,
            objects=(*receiver, thing),
            roles=roles,
            marks=marks,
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
    is_sized = any(role.name == "with" and role.phrase and has_number(role.phrase) for role in own)
    is_spread = any(role.name in ("in", "on") and is_each(role.phrase) for role in last.roles)
    if is_sized and is_spread and not any(is_each(role.phrase) for role in own):
        raise MisreadingError("this amount belongs after 'with'", clause.span)
    roles = [role for role in last.roles if role.name not in ("that", "which", "absolute")]
    roles = [
        r
        for r in roles
        if not any(
            lexicon.verbs.can(c.verb, "state") and c.objects for c in r.clauses if r.name == "doing"
        )
    ]
    is_compared = things[0].factor or {Mark.MORE, Mark.FEWER, Mark.AS} & {*things[0].marks}
    roles = [role for role in roles if not role.fronted and (is_compared or role.name != "than")]
    if own or any(remnant.roles for remnant in middle):
        return [role for role in roles if _closes(role, own)]
    is_for_each = any(r.name in ("each", "per") for r in roles) and all(
        t.plural or t.determiner == "a" for t in things
    )
    if any(_is_price(role, lexicon) for role in roles) and not is_for_each:
        raise unsupported("one price for a list of things", clause.span)
    return roles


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
    is_money = [measure_of(phrase, lexicon) == "money" for phrase in (first, other)]
    is_part = is_portion(other, lexicon)
    is_amount = (
        has_number(other)
        or other.determiner in ("some", "another")
        or Mark.REST in other.marks
        or is_part
    )
    follows_role = any(role.phrase and not role.fronted for role in clause.roles)
    is_verb = other.noun in lexicon.verbs.senses and not lexicon.nouns.is_goods(other.noun)
    is_paid = lexicon.verbs.can(clause.verb, "pay") or lexicon.verbs.can(clause.verb, "earn")
    if (
        (other.name and not first.name)
        or (_is_a_quality(first) and other.plural and other.modifiers and not is_amount)
        or (is_verb and other.plural and not (is_amount or other.determiner or other.modifiers))
        or (
            lexicon.fits(other.noun, "time") and not (is_amount or lexicon.fits(first.noun, "time"))
        )
        or (first.of and lexicon.fits(first.noun, "amount") and other.plural and not is_amount)
        or (is_paid and is_money[0] and other.noun and not is_money[1] and not is_part)
        or (has_number(first) and not is_amount and follows_role and other.determiner != "a")
    ):
        raise MisreadingError("this is not another object of the verb", other.span)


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
