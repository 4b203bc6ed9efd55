"""Rebuilds what a comparison leaves out: "3 more than Bo" means "3 more than Bo has"."""

from collections.abc import Callable

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Comparison, Fact, Number, Phrase, Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    find_role,
    has_amount,
    is_adverb,
    marked,
    starts_multiple,
    unmarked,
    without,
)
from core.model.errors import MisreadingError, ambiguous, unsupported

_COMPARING = ("more", "fewer", "as", "that")
_TIMING = ("now", "start", "earlier", "left", "still", "later")
_OFFSETS = ("in", "ago", "later")
_PLACES = frozenset({"in", "on", "at", "when", "during"})


def to_comparison(
    fact: Fact, lexicon: Lexicon, simple: Callable[[Clause], Fact]
) -> Comparison | None:
    """Return the comparison that a fact makes, if it makes one. `simple` reads a than-clause."""
    thing = fact.thing
    than = find_role(fact.roles, "than") or (
        find_role(thing.roles, "than", "as") if thing else None
    )
    marks = thing.marks if thing else ()
    if "times more" in marks:
        raise ambiguous(
            "'N times more' is used for both N times and N + 1 times",
            fact.span,
            "N times as many",
            "as many, and N times as many again",
        )
    if thing is None or not _compares(fact, thing, than):
        if than:
            raise MisreadingError("'than' needs a comparative", fact.span)
        return None
    left, than, gap, factor = _take_apart(fact, thing, than)
    if gap is None and factor is None and not (than and "as" in marks):
        raise unsupported("a comparison that gives no amount", fact.span)
    if thing.attribute and _is_unlike_gap(fact, thing, lexicon):
        raise unsupported("a difference in one measure that is given in another", fact.span)
    asks_factor = thing.determiner == "how many" and "as" in marks
    direction = "times" if asks_factor else "fewer" if "fewer" in marks else "more"
    if than and than.phrase and than.clauses and not any(r.phrase for r in left.roles):
        trailing = than.clauses[0].roles  # "fewer girls than boys in the club" covers both sides
        left = revised(
            left, roles=(*left.roles, *(role for role in trailing if not is_adverb(role)))
        )
    if than and than.phrase and than.clauses and find_role(than.clauses[0].roles, "start"):
        is_untimed = "past" in left.marks and set(_TIMING).isdisjoint(left.marks)
        left = marked(left, "start") if is_untimed else left  # "than Bo at first" covers both
    right = _standard(left, than, lexicon, simple) if than else None
    if gap and "by percent" in gap.marks:
        gap = revised(gap, noun="percent")
    gap = revised(unmarked(gap, *_COMPARING), roles=()) if gap else None
    return Comparison(fact.span, left, right, gap, direction, factor)


def _is_unlike_gap(fact: Fact, thing: Phrase, lexicon: Lexicon) -> bool:
    """To run "5 seconds faster" is not to run longer, nor is to swim "deeper" to swim farther."""
    if thing.attribute == "speed":
        is_rate = fact.per is not None or find_role((*fact.roles, *thing.roles), "per") is not None
        return thing.noun in lexicon.units.by_word and not is_rate
    return thing.attribute in ("depth", "width") and lexicon.verbs.can(fact.verb, "travel")


def _is_multiple(thing: Phrase, than: Role | None) -> bool:
    return bool(thing.factor and thing.of and than)


def _compares(fact: Fact, thing: Phrase, than: Role | None) -> bool:
    """Neither "got 3 more" nor "how many more must she read?" compares."""
    if "more" not in thing.marks:
        return any(mark in thing.marks for mark in _COMPARING) or _is_multiple(thing, than)
    if than:
        return True
    if thing.determiner == "how many":
        return not {"must", "can"} & set(fact.marks)
    return bool(thing.attribute)


def _take_apart(
    fact: Fact, thing: Phrase, than: Role | None
) -> tuple[Fact, Role | None, Phrase | None, Number | None]:
    """Return a comparison's left side, its than-role, its gap and its factor."""
    gap = thing if thing.number or thing.determiner in ("how many", "some") else None
    counted = thing.of.of if _is_multiple(thing, than) and thing.of and thing.of.of else thing
    plain = revised(
        unmarked(counted, *_COMPARING, "by percent"),
        number=None,
        factor=None,
        determiner="",
        roles=without(thing.roles, than),
    )
    factor = thing.factor
    if than and than.phrase and than.phrase.factor and "as" in than.phrase.marks:
        factor, inner = than.phrase.factor, than.phrase  # "3 more than twice as many pens as Bo"
        if not plain.noun:
            plain = revised(
                plain, noun=inner.noun, plural=inner.plural, modifiers=inner.modifiers, of=inner.of
            )
        fact = revised(fact, roles=without(fact.roles, than))
        than = find_role(inner.roles, "than")
    elif gap and gap.factor:
        factor = None
    return revised(fact, thing=plain, roles=without(fact.roles, than)), than, gap, factor


def _standard(
    left: Fact, than: Role, lexicon: Lexicon, simple: Callable[[Clause], Fact]
) -> Fact | None:
    base = revised(left, marks=tuple(mark for mark in left.marks if mark != "question"))
    clause: Clause | None = than.clauses[0] if than.clauses else None
    if than.phrase is None:
        assert clause
        return _from_clause(base, clause, simple)
    if than.phrase.pronoun == "that":
        return None
    if starts_multiple(than.phrase):
        raise MisreadingError("this is the start of a multiple", than.phrase.span)
    if than.phrase.number:
        raise unsupported("a bound such as 'more than 5'", than.phrase.span)
    right = _from_phrase(base, than.phrase, lexicon)
    return _with_roles(right, clause.roles, add=True) if clause else right


def _from_phrase(left: Fact, phrase: Phrase, lexicon: Lexicon) -> Fact:
    thing, subject = left.thing, left.subject
    assert thing
    if lexicon.nouns.is_a(phrase.noun, "time"):
        return _with_roles(left, (Role("when", phrase),))
    if "ones" in phrase.marks and phrase.owner and subject:
        return revised(left, subject=revised(subject, owner=phrase.owner, span=phrase.span))
    bare = not (phrase.name or phrase.pronoun or phrase.owner or phrase.determiner)
    is_unlike = not thing.noun or (thing.plural and not thing.of and subject is not None)
    if bare and not phrase.plural and is_unlike and phrase.noun in lexicon.verbs.senses:
        raise MisreadingError("this is a verb, not a noun", phrase.span)
    if rival := _contrasting_role(left, phrase, lexicon):
        return revised(
            left, roles=tuple(revised(r, phrase=phrase) if r is rival else r for r in left.roles)
        )
    attribute = thing.attribute or lexicon.verbs.can(left.verb, "attribute")
    if (
        not attribute
        and "previous" not in left.marks
        and (bare or (subject is None and not phrase.name))
    ):
        if subject is None and not bare and not phrase.plural and left.roles:
            return _swap_role(left, phrase)
        if (
            thing.of
            and not phrase.of
            and phrase.noun != thing.noun
            and not (phrase.plural and not thing.of.plural)
        ):
            phrase = revised(thing, of=phrase, span=phrase.span)  # "more cups of flour than sugar"
        return revised(left, thing=phrase)
    if subject is None and "previous" not in left.marks:
        raise unsupported("this comparison", phrase.span)
    if any(
        role.name in ("to", "from", "with") and role.phrase and role.phrase.name
        for role in left.roles
    ):
        raise ambiguous(
            "this may be compared with the subject, or with the other person", phrase.span
        )
    kept = tuple(
        r for r in left.roles if not (r.phrase and r.phrase.owner and r.phrase.owner.pronoun)
    )
    return revised(left, subject=phrase, roles=kept)


def _contrasting_role(left: Fact, phrase: Phrase, lexicon: Lexicon) -> Role | None:
    """In "uses more for the bridge than the house", the house is no user of anything."""
    named = [role for role in left.roles if role.phrase and not role.phrase.pronoun]
    if len(named) != 1 or not left.thing or left.thing.attribute or phrase.noun == left.thing.noun:
        return None
    other, subject, nouns = named[0].phrase, left.subject, lexicon.nouns
    assert other
    if subject is None:  # "more wore boots than sneakers", "more in Room A than Room B"
        is_creature = nouns.is_person(phrase.noun) or nouns.is_a(phrase.noun, "animal")
        is_object = named[0].name == "object" and not (is_creature or phrase.name)
        return named[0] if is_object or (phrase.name and other.name) else None
    is_agent = (
        nouns.is_person(phrase.noun)
        or nouns.is_a(phrase.noun, "animal")
        or nouns.in_class(phrase.noun, "institution")
    )
    is_someone = (
        subject.name
        or subject.pronoun in ("he", "she", "i", "you")
        or nouns.is_person(subject.noun)
    )
    is_thing = phrase.determiner == "the" and phrase.noun and not is_agent and is_someone
    is_alike = phrase.noun and phrase.noun == other.noun and subject.noun != phrase.noun
    return named[0] if is_alike or (is_thing and not nouns.is_a(other.noun, "time")) else None


def _swap_role(left: Fact, phrase: Phrase) -> Fact:
    last = left.roles[-1]
    return revised(left, roles=(*left.roles[:-1], revised(last, phrase=phrase)))


def _from_clause(left: Fact, clause: Clause, simple: Callable[[Clause], Fact]) -> Fact:
    copular = "be" in clause.marks and not clause.verb
    if clause.subject and clause.subject.pronoun == "that" and clause.verb:
        raise MisreadingError("'that' starts a relative clause here", clause.subject.span)
    if clause.objects and clause.objects[0].attribute and left.thing:  # "longer than it is wide"
        if not copular:
            raise MisreadingError("this word belongs to the verb", clause.span)
        return revised(left, thing=revised(left.thing, attribute=clause.objects[0].attribute))
    if clause.subject and left.subject and clause.subject.pronoun and not left.subject.pronoun:
        is_echo = clause.verb in ("", "do", left.verb) and not (clause.roles or clause.particle)
        if is_echo and ("past" in clause.marks) == ("past" in left.marks):
            clause = revised(clause, subject=marked(clause.subject, "someone else"))
    if not clause.verb:
        base = revised(left, subject=clause.subject or left.subject)
        if clause.subject and left.subject is None and not copular:
            base = revised(left, thing=clause.subject)
        return _with_roles(base, clause.roles)
    thing, subject = left.thing, clause.subject
    assert thing
    doer = "doer" in left.marks or left.subject is None
    if subject and not (subject.name or subject.pronoun or subject.owner or subject.determiner):
        thing, subject = subject, None  # "than girls came"
    counted = revised(thing, determiner="some", roles=())
    marks = tuple(mark for mark in clause.marks if mark != "plural")
    if doer and subject is None:
        right = simple(revised(clause, subject=counted, marks=marks))
    else:
        right = simple(
            revised(clause, subject=subject or left.subject, objects=(counted,), marks=marks)
        )
    if clause.verb == "do" and left.verb != "do":
        return _with_roles(revised(left, subject=subject or left.subject), clause.roles)
    if not right.roles and right.verb == left.verb and not set(_TIMING) & set(right.marks):
        right = revised(right, roles=tuple(r for r in left.roles if r.name in ("when", "during")))
    return revised(right, thing=revised(thing, roles=()))


def _with_roles(fact: Fact, roles: tuple[Role, ...], *, add: bool = False) -> Fact:
    """Put each new circumstance in the place of the one that it contrasts with."""
    for role in roles:
        if is_adverb(role):
            timing = role.name in _TIMING and not add
            fact = unmarked(fact, *_TIMING) if timing else fact
            dated = [
                r
                for r in fact.roles
                if timing and r.name in ("before", "after", "before event", "after event")
            ]
            if timing and role.name == "now":  # "in 3 years she will be as old as Bo is now"
                dated += [r for r in fact.roles if r.name in _OFFSETS and has_amount(r.phrase)]
            fact = revised(fact, marks=(*fact.marks, role.name), roles=without(fact.roles, *dated))
            continue
        same = [r for r in fact.roles if r.name == role.name] or [
            r for r in fact.roles if {r.name, role.name} <= _PLACES
        ]
        if not same and not add and not has_amount(role.phrase):
            fact = unmarked(fact, *_TIMING)
        fact = revised(fact, roles=(*without(fact.roles, *same[-1:]), role))
    return fact
