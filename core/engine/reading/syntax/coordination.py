"""Gives each member of a list a clause of its own: "picked 4 on Monday and 6 on Tuesday"."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from core.common.errors import MisreadingError, Span, ambiguous, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_each,
    is_portion,
    listed,
    measure_of,
    without,
)
from core.engine.reading.reference.naming import AND
from core.engine.reading.syntax.premises import other_roles

_PRICES = ("for", "at")
_MODALS = frozenset({*AHEAD, Mark.CAN, Mark.ABLE, Mark.MUST})


def with_shared_auxiliaries(parsed: Sequence[Any], lexicon: Lexicon) -> list[Any]:
    """Give the bare verb of "will buy 3 and sell 2" the "will", or the "wants to", before it."""
    found = list(parsed)
    for position, (first, second) in enumerate(pairwise(parsed), 1):
        are_clauses = isinstance(first, Clause) and isinstance(second, Clause)
        if are_clauses and first.subject is second.subject and Mark.TALK not in second.marks:
            found[position] = _governed(found[position - 1], second, lexicon)
    return found


def _governed(first: Clause, second: Clause, lexicon: Lexicon) -> Clause:
    """Return a clause with the mood of the one before it, if its verb has no tense of its own."""
    is_like_its_past = Mark.PAST in second.marks and "PAST" in lexicon.terminals(second.verb)
    if not (Mark.PLURAL in second.marks or is_like_its_past):
        return second
    if Mark.TALK in first.marks:
        raise MisreadingError("this verb may depend on the words before it", second.span)
    own = without(second.marks, Mark.PLURAL, Mark.PAST)
    outer = without(first.marks, Mark.FIRST, Mark.JOINED, Mark.BE, Mark.PASSIVE, Mark.PROGRESSIVE)
    aims = [role for role in first.roles if role.name == "purpose" and not role.fronted]
    if aims and not first.objects and lexicon.verbs.can(first.verb, "control"):
        fronts = tuple(role for role in second.roles if role.fronted)
        inner = revised(second, subject=None, marks=(), roles=other_roles(second, *fronts))
        roles = (*fronts, Role("purpose", clauses=(inner,)))
        return revised(first, span=second.span, roles=roles, marks=(*outer, *own), remnants=())
    if Mark.NOT in first.marks or _MODALS.isdisjoint(first.marks):
        return second
    return revised(second, marks=(*outer, *own))


def conjuncts(clause: Clause, lexicon: Lexicon) -> Iterator[Clause]:
    """Yield a clause for each member of its list of objects, or of counted subjects."""
    roles = [role for member in (clause, *clause.remnants) for role in member.roles]
    if any(role.name == Mark.RESPECTIVELY for role in roles):
        yield from _in_step(clause, [role for role in roles if role.name != Mark.RESPECTIVELY])
        return
    if any(remnant.subject for remnant in clause.remnants):
        _check_gapped(clause, lexicon)
    _check_attachment(clause)
    is_told = bool(clause.verb) or any(role.name == "there" for role in roles)
    for phrase in (*clause.objects, *(role.phrase for role in roles)):
        if phrase and phrase.others and is_told:
            _check_alike(phrase, lexicon)
    subject, last = clause.subject, clause.objects[-1] if clause.objects else None
    if last and last.others and has_number(last):
        raise MisreadingError("each amount of a list is an object of its own", clause.span)
    is_moving = any(lexicon.verbs.can(clause.verb, trait) for trait in ("arrives", "departs"))
    is_end = last and is_moving and not has_number(last)  # "3 boys and 4 girls joined the club"
    if (
        subject
        and subject.others
        and (is_end or not last)
        and all(map(_is_amount, (subject, *subject.others)))
    ):
        yield from _subjects(clause, subject)
    elif not clause.remnants:
        yield clause
    elif subject and subject.number and _lists_subjects(clause, last):
        yield from _gapped_subjects(clause, subject, lexicon)
    elif last and last.number and last.plural and _are_bare(clause):  # "69 cars and trucks"
        others = tuple(remnant.objects[0] for remnant in clause.remnants)
        objects = (
            *clause.objects[:-1],
            revised(last, others=others, marks=(*last.marks, Mark.JOINT)),
        )
        yield revised(clause, objects=objects, roles=tuple(roles), remnants=())
    elif last and last.determiner == "some":  # "some apps and files"
        yield from _objects(revised(clause, remnants=(*map(_as_vague, clause.remnants),)), lexicon)
    else:
        yield from _objects(clause, lexicon)


def members(phrase: Phrase) -> list[Phrase]:
    """Return the members of "Al and Bo", of "red and blue pens" or of "the ages of Al and Bo"."""
    if phrase.others:
        return listed(phrase)
    if phrase.modifiers.count(AND) == 1:
        at = phrase.modifiers.index(AND)
        sides = (phrase.modifiers[:at], phrase.modifiers[at + 1 :])
        return [revised(phrase, modifiers=side) for side in sides]
    if phrase.of and phrase.of.others:
        return [revised(phrase, of=member, plural=False) for member in listed(phrase.of)]
    return [phrase]


def _in_step(clause: Clause, roles: list[Role]) -> Iterator[Clause]:
    """Pair the amounts of "Al and Bo ate 2 and 3 figs, respectively" with the other lists."""
    *middle, last = clause.remnants or (clause,)
    things = [member.objects[-1] for member in (clause, *clause.remnants) if member.objects]
    is_plain = not any(member.roles or member.subject for member in middle)
    if len(things) < 2 or last.subject or not (is_plain and all(thing.number for thing in things)):
        raise MisreadingError("'respectively' needs a list of amounts", clause.span)
    phrases = [clause.subject, *(role.phrase for role in roles)]
    lists = {id(p): members(p) for p in phrases if p and len(members(p)) > 1}
    if {len(found) for found in lists.values()} != {len(things)}:
        raise MisreadingError("'respectively' needs two lists of one length", clause.span)

    def pick(phrase: Phrase | None, position: int) -> Phrase | None:
        return lists[id(phrase)][position] if id(phrase) in lists else phrase

    for position, thing in enumerate(things):
        own = [role for role in roles if not (position and role.clauses)]
        yield revised(
            clause,
            subject=pick(clause.subject, position),
            objects=(
                *clause.objects[:-1],
                thing if thing.noun else revised(things[-1], number=thing.number, span=thing.span),
            ),
            roles=tuple(revised(role, phrase=pick(role.phrase, position)) for role in own),
            marks=(*clause.marks, *[Mark.LISTED] * bool(position)),
            remnants=(),
        )


def _check_attachment(clause: Clause) -> None:
    """Rule out a list that goes on from the wrong verb: its next member is like the other's object.

    In "had a drive that held 4 music files and 9 video files", both are held.
    """
    last = clause.roles[-1] if clause.roles else Role("")
    inner = last.clauses[-1] if last.clauses and last.name != "than" and not last.fronted else None
    if inner is None or not (clause.objects and inner.objects):
        return
    for taker, rival in ((clause, inner), (inner, clause)):
        for member in taker.remnants[:1]:
            if has_number(rival.objects[-1]) and _likeness(member, rival) > _likeness(
                member, taker
            ):
                raise MisreadingError("this is an object of the other verb", member.span)


def _likeness(member: Clause, model: Clause) -> int:
    """Count what a member of a list shares with a clause: its noun, and what follows it."""
    names = [
        [role.name for role in c.roles if role.phrase or role.clauses] for c in (member, model)
    ]
    noun = member.objects[-1].noun
    return (noun != "" and noun == model.objects[-1].noun) + (names[0] == names[1] != [])


def _check_gapped(clause: Clause, lexicon: Lexicon) -> None:
    """Rule out what is not like "Al ate 2 figs and Bo 3", or "gave Al 2 figs and Bo 3"."""
    parties = [clause.subject, *(remnant.subject for remnant in clause.remnants)]
    things = [
        member.objects[-1] if member.objects else None for member in (clause, *clause.remnants)
    ]
    is_measured = lexicon.verbs.can(clause.verb, "attribute")  # "a pen costs $2 and a cap $3"
    is_contrast = all(
        Mark.PARTICULAR in remnant.marks for remnant in clause.remnants
    )  # "the other"
    are_goods = is_measured and all(p and lexicon.nouns.is_goods(p.noun) for p in parties)
    are_people = all(p and is_animate(p, lexicon) and not is_each(p) for p in parties)
    are_parties = (
        are_people or are_goods or is_contrast and all(p and not p.plural for p in parties)
    )
    is_verb = any(clause.verb in (p.noun, (p.of or p).noun) for p in parties if p and clause.verb)
    if is_verb or not (are_parties and all(thing and has_number(thing) for thing in things)):
        raise MisreadingError("this is no clause that lacks only its verb", clause.span)
    if any(role.name == "to" for role in clause.roles):
        raise ambiguous("this may be another giver, or another receiver", clause.remnants[0].span)


def _is_amount(phrase: Phrase) -> bool:
    return phrase.number is not None or phrase.determiner == "some"


def _are_bare(clause: Clause) -> bool:
    """Say whether a list goes on, straight after its first member, with plurals and no amounts."""
    things = [remnant.objects[0] for remnant in clause.remnants]
    is_next = not any(role.phrase and not role.fronted for role in clause.roles)
    return bool(things and is_next) and all(
        thing.plural and not (has_number(thing) or thing.determiner or thing.owner or thing.marks)
        for thing in things
    )


def _as_vague(remnant: Clause) -> Clause:
    (thing,) = remnant.objects
    is_bare = not (thing.determiner or thing.number or thing.owner or thing.name)
    return revised(remnant, objects=(revised(thing, determiner="some"),)) if is_bare else remnant


def _check_alike(phrase: Phrase, lexicon: Lexicon) -> None:
    """Rule out a list whose members are not of one type: people, amounts, times or things."""
    every, others = (phrase, *phrase.others), phrase.others
    if all(lexicon.fits(p.name.lower() or p.noun, "month") and not p.number for p in every):
        return  # some months are also names
    types = {
        (_is_amount(p), bool(p.number and measure_of(p, lexicon)), lexicon.fits(p.noun, "time"))
        for p in every
        if p.determiner != "a"
    }
    are_measures = [bool(measure_of(p, lexicon)) for p in others]
    clashes = (
        len(types) > 1,
        any(p.name for p in every) and not all(is_animate(p, lexicon) for p in every),
        any(p.determiner == "some" for p in others) and not _is_amount(phrase),
        any(p.of and lexicon.fits(p.noun, "part") for p in others),
        phrase.determiner == "a" and (any(are_measures) or not all(p.noun for p in others)),
        phrase.number and measure_of(phrase, lexicon) and not all(are_measures),
    )
    if any(clashes):
        raise MisreadingError("these do not make one list", phrase.span)


def _subjects(clause: Clause, subject: Phrase) -> Iterator[Clause]:
    """Yield a clause for each subject of "3 boys and 4 girls came"."""
    subjects = _with_nouns([revised(subject, others=(), roles=()), *subject.others])
    for position, phrase in enumerate(subjects):
        marks = (*clause.marks, *[Mark.LISTED] * bool(position))
        yield revised(clause, subject=revised(phrase, roles=subject.roles), marks=marks)


def _lists_subjects(clause: Clause, thing: Phrase | None) -> bool:
    """Say whether a list's later members are subjects: "4 fell today and 3 yesterday"."""
    if any(remnant.subject or not _is_amount(remnant.objects[0]) for remnant in clause.remnants):
        return False
    if thing:
        return not (clause.verb or has_number(thing) or thing.determiner)
    phrases = [role.phrase for role in clause.roles if role.phrase and not role.fronted]
    is_plain = bool(phrases) and not any(map(has_number, phrases))
    return is_plain and all(remnant.roles for remnant in clause.remnants)


def _gapped_subjects(clause: Clause, subject: Phrase, lexicon: Lexicon) -> Iterator[Clause]:
    """Yield a clause for each of "4 were picked by Al and 7 by Bo", or "8 are red and 9 blue"."""
    if not clause.objects:
        for member in _objects(revised(clause, subject=None, objects=(subject,)), lexicon):
            yield revised(member, subject=member.objects[-1], objects=())
        return
    yield revised(clause, remnants=())
    for remnant in clause.remnants:
        (said,) = remnant.objects
        if said.of or remnant.roles or not (said.noun or said.modifiers):
            raise MisreadingError("this is no clause that lacks only its verb", said.span)
        marks = () if said.noun else (Mark.ADJECTIVE,)
        yield revised(
            clause,
            span=remnant.span,
            subject=revised(subject, number=said.number, span=said.span),
            objects=(revised(said, number=None, marks=marks),),
            remnants=(),
        )


def _objects(clause: Clause, lexicon: Lexicon) -> Iterator[Clause]:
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
    things = _with_nouns([first.objects[-1], *(remnant.objects[0] for remnant in rest)])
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
    is_for_each = any(r.name in ("each", "per") for r in roles) and all(t.plural for t in things)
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


def _with_nouns(things: list[Phrase]) -> list[Phrase]:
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
