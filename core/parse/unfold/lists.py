"""Spreads a list over its verb: "picked 4 on Monday and 6 on Tuesday" is two clauses."""

from core.lexicon import Lexicon
from core.model.errors import NOWHERE, MisreadingError, ambiguous
from core.model.statements import Phrase, Role, revised
from core.parse.clause import Clause
from core.parse.unfold.shapes import (
    find_role,
    has_amount,
    has_number,
    is_adverb,
    is_each,
    marked,
    members,
    phrases_in,
)

_IDIOMS = frozenset({"rate", "speed", "pace", "end", "start", "beginning", "moment"})


def spread(clause: Clause) -> list[Clause]:
    duration = find_role(clause.roles, "for")
    if (
        clause.remnants
        and duration
        and has_amount(duration.phrase)
        and not any(map(has_amount, clause.objects))
    ):
        # "watched TV for 6 hours on Saturday and 3 hours on Sunday"
        roles = tuple(role for role in clause.roles if role is not duration)
        if all(
            r.objects[0].noun == duration.phrase.noun for r in clause.remnants if duration.phrase
        ):
            objects = tuple(Role("object", thing) for thing in clause.objects)
            clause = revised(clause, objects=(duration.phrase,), roles=(*objects, *roles))
    subject = clause.subject
    if subject and subject.others and has_amount(subject) and all(map(has_amount, subject.others)):
        shared = subject.roles
        parts = [revised(member, roles=shared) for member in members(subject)]
        return [
            one for part in parts for one in spread(marked(revised(clause, subject=part), "listed"))
        ]
    if not clause.remnants:
        last = clause.objects[-1] if clause.objects else None
        if last and last.others and last.determiner == "some":  # "some apps and files"
            parts = [revised(member, determiner="some") for member in members(last)]
            return [
                marked(revised(clause, objects=(*clause.objects[:-1], part)), "listed")
                for part in parts
            ]
        if (
            last
            and last.others
            and clause.verb == "buy"
            and not clause.roles
            and all(m.determiner == "the" and not m.plural for m in members(last))
        ):
            parts = [
                revised(member, determiner="a") for member in members(last)
            ]  # "the hat and the belt"
            return [marked(revised(clause, objects=(part,)), "listed") for part in parts]
        return [clause]
    _check_parallel(clause)
    first = revised(clause, remnants=())
    last = clause.remnants[-1]
    fronted = tuple(
        role for role in first.roles if role.fronted or is_adverb(role) or role.name == "object"
    )
    once = tuple(r for r in fronted if r.clauses or has_number(r))
    spread_out = [revised(first, roles=first.roles + _borrowed(first, last))]
    for remnant in clause.remnants:
        inherited = tuple(r for r in fronted if r not in once)
        own = remnant.roles if remnant is last else remnant.roles + _borrowed(remnant, last)
        objects = (*first.objects[:-1], _with_noun(remnant.objects[0], last.objects[0]))
        spread_out.append(revised(first, span=remnant.span, objects=objects, roles=inherited + own))
    noun = _with_noun(first.objects[-1], last.objects[0])
    spread_out[0] = revised(spread_out[0], objects=(*first.objects[:-1], noun))
    return [marked(one, "listed") for one in spread_out]


def _with_noun(phrase: Phrase, last: Phrase) -> Phrase:
    """In "7 male and 9 female salmon", the first member borrows the last one's noun."""
    if not (
        last.modifiers and last.noun and last.plural and phrase.number and phrase.number.value > 1
    ):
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
        if is_adverb(role) and role.name in ("left", "each", "now", "start")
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
    counted = [_is_counted(phrase) for phrase in listed]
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
        if remnant.link != "none":
            continue
        followed = remnant is not clause.remnants[-1]
        named = earlier.objects[-1].noun or earlier.roles
        if not (followed and named and remnant.objects[0].number):
            raise MisreadingError("a list needs a comma or 'and' here", remnant.span)


def _is_counted(phrase: Phrase) -> bool:
    return has_amount(phrase) or phrase.determiner in ("a", "another") or is_each(phrase)


def check_coordination(clause: Clause, lexicon: Lexicon) -> None:
    """Drop a parse that joins unlike phrases, or that joins what should be a list of clauses."""
    for phrase in clause.objects:
        if phrase.others and any(map(_is_counted, phrase.others)):
            raise MisreadingError("amounts in a list are separate objects", phrase.span)
    subject = clause.subject
    if subject and subject.noun and any(role.fronted for role in clause.roles):
        after_gerund = any(role.fronted and role.clauses for role in clause.roles)
        if not (
            (subject.plural and not after_gerund)
            or subject.determiner
            or subject.owner
            or subject.number
        ):
            raise MisreadingError("this noun belongs to the phrase before it", subject.span)
    for phrase in phrases_in(clause):
        inner = phrase.of
        if (
            inner
            and phrase.number
            and not phrase.noun
            and inner.determiner == "a"
            and inner.noun != "number"
        ):
            raise MisreadingError("this is a fraction of one thing", phrase.span)
        if phrase.others and "operator" not in phrase.marks:
            _check_alike(phrase, lexicon)
        if phrase.noun == "lot" and phrase.of and not phrase.modifiers:
            raise MisreadingError("'a lot of' means some", phrase.span)
        if "comma" in phrase.marks and not (phrase.number or phrase.determiner):
            raise MisreadingError("a comma cannot stand here", phrase.span)
    for position, role in enumerate(clause.roles):
        _check_infinitive(role, lexicon)
        for inner in (role, *(r for c in role.clauses if role.name == "than" for r in c.roles)):
            _check_idiom(inner, lexicon)
        repeated = find_role(clause.roles[position + 1 :], role.name)
        if role.phrase and role.phrase.others and repeated and _is_counted(role.phrase.others[-1]):
            if repeated.phrase and not is_each(repeated.phrase) and not role.fronted:
                raise MisreadingError("this is a list of clauses", role.phrase.span)
        if role.phrase and role.phrase.others and clause.objects:
            _check_not_a_member(role, clause.roles[position + 1 :])


def _check_idiom(role: Role, lexicon: Lexicon) -> None:
    """ "At that rate" and "in the end" are adverbs, not places."""
    phrase = role.phrase
    if role.fronted and role.name == "left":
        raise MisreadingError("'left' is a verb here", NOWHERE)
    if (
        phrase
        and phrase.number
        and "more" in phrase.marks
        and role.name in ("in", "on", "up", "down")
    ):
        raise MisreadingError(f"{role.name!r} belongs to the verb", phrase.span)
    if (
        phrase
        and phrase.number
        and role.name in ("after", "before")
        and any(lexicon.nouns.is_a(phrase.noun, k) for k in ("person", "animal"))
    ):
        raise MisreadingError("this is the subject of a clause", phrase.span)
    plain = phrase and not phrase.of and not phrase.number and set(phrase.modifiers) <= {"same"}
    if (
        phrase
        and plain
        and role.name in ("at", "in")
        and (phrase.noun in _IDIOMS or (phrase.noun, phrase.determiner) == ("time", "a"))
        and phrase.determiner
    ):
        raise MisreadingError("this phrase is an adverb", phrase.span)


def _check_infinitive(role: Role, lexicon: Lexicon) -> None:
    """ "To grade" is a verb and "to camp" a place, though each word can be both."""
    places = lexicon.nouns.classes.get("destination", ())
    phrase = role.phrase
    if (
        role.name == "to"
        and phrase
        and not (phrase.determiner or phrase.owner or phrase.number or phrase.name)
    ):
        first = phrase.modifiers[-1] if phrase.modifiers else "" if phrase.plural else phrase.noun
        if first in lexicon.verbs.senses and first not in places:
            raise MisreadingError("this is a verb, not a noun", phrase.span)
    if role.name == "purpose" and role.clauses[0].verb in places and not role.clauses[0].objects:
        raise MisreadingError("this is a noun, not a verb", role.clauses[0].span)


def _check_not_a_member(role: Role, later: tuple[Role, ...]) -> None:
    """In "a hat at the mall and a scarf for $5", "a scarf" starts a new member."""
    assert role.phrase
    last = role.phrase.others[-1]
    if last.determiner == "a" and role.phrase.determiner != "a" and role.name != "with":
        raise MisreadingError("this is a list of clauses", last.span)


def _check_alike(phrase: Phrase, lexicon: Lexicon) -> None:
    def is_measure(member: Phrase) -> bool:
        return bool(member.number) and member.noun in lexicon.units.by_word

    first, *others = members(phrase)
    for other in others:
        if (
            "number" in (first.noun, other.noun, first.of and first.of.noun)
            or first.factor
            or other.factor
        ):
            continue  # "the sum of a number and 15"
        if bool(first.number) != bool(other.number) and first.determiner != "how many":
            spare = other if first.number else first
            if spare.determiner not in ("a", "some") and not (first.name or first.pronoun):
                raise MisreadingError("these phrases are not alike", phrase.span)
            if (first.name or first.pronoun) and not other.owner:
                raise MisreadingError("these phrases are not alike", phrase.span)
            if spare is first and not other.noun:
                raise MisreadingError("these phrases are not alike", phrase.span)
        if (
            first.noun
            and not (first.plural or first.of or first.owner)
            and other.plural
            and other.modifiers
            and not other.determiner
            and first.determiner in ("", "how many", "some")
        ):
            raise MisreadingError("'and' joins two modifiers here", phrase.span)
        if is_measure(first) != is_measure(other):
            raise MisreadingError("these phrases are not alike", phrase.span)
        bare = not (other.determiner or other.number or other.owner or other.name or other.of)
        if bare and first.of and not (first.of.determiner or first.of.owner or first.of.pronoun):
            raise MisreadingError("'and' joins the nearest nouns", phrase.span)
