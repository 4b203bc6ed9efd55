"""Gives each member of a list a clause of its own: "picked 4 on Monday and 6 on Tuesday"."""

from collections.abc import Iterator

from core.common.errors import MisreadingError, ambiguous
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_each,
    listed,
    measure_of,
)
from core.engine.reading.reference.naming import AND
from core.engine.reading.syntax.gapping import each_object, with_nouns
from core.engine.reading.syntax.relatives import referring_to


def conjuncts(clause: Clause, lexicon: Lexicon) -> Iterator[Clause]:
    """Yield a clause for each member of its list of objects, or of counted subjects."""
    roles = [role for member in (clause, *clause.remnants) for role in member.roles]
    if any(role.name == Mark.RESPECTIVELY for role in roles):
        yield from _in_step(clause, [role for role in roles if role.name != Mark.RESPECTIVELY])
        return
    _check_lists(clause, roles, lexicon)
    subject, last = clause.subject, clause.objects[-1] if clause.objects else None
    if subject and subject.others and _are_each_counted(clause, subject, lexicon):
        yield from _subjects(clause, subject)
    elif not clause.remnants:
        yield clause
    elif subject and subject.number and _lists_subjects(clause, last):
        yield from _gapped_subjects(clause, subject, lexicon)
    else:
        yield from _objects(clause, last or Phrase(), roles, lexicon)


def _check_lists(clause: Clause, roles: list[Role], lexicon: Lexicon) -> None:
    """Rule out a parse in which "and" joins things of different types."""
    if any(remnant.subject for remnant in clause.remnants):
        _check_gapped(clause, lexicon)
    _check_attachment(clause)
    _check_each_of(clause)
    is_told = bool(clause.verb) or any(role.name == "there" for role in roles)
    for phrase in (*clause.objects, *(role.phrase for role in roles)):
        if phrase and phrase.others and is_told:
            _check_alike(phrase, lexicon)
    if (subject := clause.subject) and subject.number and any(p.name for p in subject.others):
        _check_alike(subject, lexicon)  # "found 15 shells, and Bo found 4"
    if any(last.others and has_number(last) for last in clause.objects[-1:]):
        raise MisreadingError("each amount of a list is an object of its own", clause.span)


def _are_each_counted(clause: Clause, subject: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a list of subjects is what a clause counts: "3 boys and 4 girls joined it"."""
    for last in clause.objects[-1:]:
        is_moving = any(lexicon.verbs.can(clause.verb, trait) for trait in ("arrives", "departs"))
        if has_number(last) or not (is_moving or last.noun == "home" and not last.determiner):
            return False
    vague = [phrase for phrase in listed(subject) if not _is_amount(phrase)]
    return len(vague) <= len(subject.others) and all(
        p.determiner in ("a", "another") for p in vague
    )


def _objects(clause: Clause, head: Phrase, roles: list[Role], lexicon: Lexicon) -> Iterator[Clause]:
    """Yield the clauses of a list of objects, of which `head` is the first."""
    if head.number and head.plural and _are_bare(clause):  # "69 cars and trucks"
        others = tuple(remnant.objects[0] for remnant in clause.remnants)
        joint = revised(head, others=others, marks=(*head.marks, Mark.JOINT))
        yield revised(clause, objects=(*clause.objects[:-1], joint), roles=(*roles,), remnants=())
    elif head.determiner == "some":  # "some apps and files"
        vague = tuple(map(_as_vague, clause.remnants))
        yield from each_object(revised(clause, remnants=vague), lexicon)
    elif payment := _one_payment(clause, lexicon):
        yield from each_object(payment[0], lexicon)
        yield payment[1]
    else:
        yield from each_object(clause, lexicon)


def _one_payment(clause: Clause, lexicon: Lexicon) -> tuple[Clause, Clause] | None:
    """Split "bought a cap and a pen for $9" into the buying, and the paying for them all."""
    *middle, last = clause.remnants
    role = last.roles[0] if len(last.roles) == 1 else Role("")
    price, goods = role.phrase, [c.objects[-1] for c in (clause, *middle, last) if c.objects]
    is_bare = (
        all(r.fronted for c in (clause, *middle) for r in c.roles) and len(clause.objects) == 1
    )
    if not (price and role.name == "for" and is_bare and lexicon.verbs.can(clause.verb, "trade")):
        return None
    is_for_all = Mark.TOTAL in price.marks or all(thing.determiner == "a" for thing in goods)
    if measure_of(price, lexicon) != "money" or not is_for_all:
        return None
    first, *others = map(referring_to, goods)
    paid_for = Role("for", revised(first, others=tuple(others)))
    verb = "earn" if lexicon.verbs.can(clause.verb, "sell") else "pay"
    paying = revised(clause, verb=verb, objects=(price,), roles=(paid_for,), remnants=())
    return revised(clause, remnants=(*middle, revised(last, roles=()))), paying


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


def _check_each_of(clause: Clause) -> None:
    """Refuse the 2 girls of "3 figs to each of 4 boys and 2 girls" as a second object."""
    roles = [role for role in clause.roles if role.phrase and not role.fronted]
    last = roles[-1].phrase if roles else None
    if not (last and is_each(last) and last.of and last.of.number and clause.objects):
        return
    for member in clause.remnants[:1]:
        is_bare = member.objects and not (member.roles or member.subject)
        if is_bare and member.objects[-1].noun != clause.objects[-1].noun:
            raise ambiguous("the amount may be for each of these too", member.span)


def _likeness(member: Clause, model: Clause) -> int:
    """Count what a member of a list shares with a clause: its noun, and what follows it."""
    names = [
        [role.name for role in c.roles if role.phrase or role.clauses] for c in (member, model)
    ]
    noun = member.objects[-1].noun
    return (noun != "" and noun == model.objects[-1].noun) + (names[0] == names[1] != [])


def _check_gapped(clause: Clause, lexicon: Lexicon) -> None:
    """Rule out what is not like "Al ate 2 figs and Bo 3", or "gave Al 2 figs and Bo 3"."""
    every = (clause, *clause.remnants)
    parties = [member.subject for member in every if member.subject]
    are_counted = all(member.objects and has_number(member.objects[-1]) for member in every)
    is_verb = clause.verb and any(clause.verb in (p.noun, (p.of or p).noun) for p in parties)
    are_parties = len(parties) == len(every) and _are_peers(clause, parties, lexicon)
    if is_verb or not (are_parties and are_counted):
        raise MisreadingError("this is no clause that lacks only its verb", clause.span)
    if any(role.name == "to" for role in clause.roles):
        raise ambiguous("this may be another giver, or another receiver", clause.remnants[0].span)


def _are_peers(clause: Clause, parties: list[Phrase], lexicon: Lexicon) -> bool:
    """Say whether some subjects are people, goods with prices, or one thing and "the other"."""
    is_measured = lexicon.verbs.can(clause.verb, "attribute")  # "a pen costs $2 and a cap $3"
    is_contrast = all(Mark.PARTICULAR in remnant.marks for remnant in clause.remnants)
    return (
        all(is_animate(p, lexicon) and not is_each(p) for p in parties)
        or (is_measured and all(lexicon.nouns.is_goods(p.noun) for p in parties))
        or (is_contrast and not any(p.plural for p in parties))
    )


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
    subjects = with_nouns([revised(subject, others=(), roles=()), *subject.others])
    for position, phrase in enumerate(subjects):
        marks = (*clause.marks, *[Mark.LISTED] * bool(position))
        yield revised(clause, subject=revised(phrase, roles=subject.roles), marks=marks)


def _lists_subjects(clause: Clause, thing: Phrase | None) -> bool:
    """Say whether a list's later members are subjects: "4 fell today and 3 yesterday"."""
    for remnant in clause.remnants:
        is_rest = Mark.REST in remnant.objects[0].marks and not thing
        if remnant.subject or not (is_rest or _is_amount(remnant.objects[0])):
            return False
    if thing:
        return not (clause.verb or has_number(thing) or thing.determiner)
    phrases = [role.phrase for role in clause.roles if role.phrase and not role.fronted]
    is_plain = bool(phrases) and not any(map(has_number, phrases))
    return is_plain and all(remnant.roles for remnant in clause.remnants)


def _gapped_subjects(clause: Clause, subject: Phrase, lexicon: Lexicon) -> Iterator[Clause]:
    """Yield a clause for each of "4 were picked by Al and 7 by Bo", or "8 are red and 9 blue"."""
    if not clause.objects:
        for member in each_object(revised(clause, subject=None, objects=(subject,)), lexicon):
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
