"""What a relative clause is about."""

from core.common.errors import MisreadingError, ambiguous
from core.engine.lexicon import Lexicon
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_each,
    measure_of,
    without,
)
from core.engine.reading.reference.naming import is_quality
from core.engine.reading.syntax.premises import other_roles


def with_quality(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "has 5 pens that are red" as "has 5 red pens"."""
    thing = clause.objects[-1] if clause.objects else None
    role = next((r for r in clause.roles if r.name == "that" and r.clauses), None)
    if not (role and thing and thing.number and thing.noun) or after_verb(clause)[-1] is not thing:
        return clause
    inner = role.clauses[0]
    if inner.verb or inner.roles or Mark.NOT in inner.marks or len(inner.objects) != 1:
        return clause
    if any(has_number(p) and p.plural for remnant in inner.remnants for p in remnant.objects):
        raise MisreadingError("this is another object of the main verb", inner.span)
    if thing.of or inner.remnants or not (word := _quality(inner.objects[0], lexicon)):
        return clause
    thing = revised(thing, modifiers=(*thing.modifiers, word))
    return revised(clause, objects=(*clause.objects[:-1], thing), roles=other_roles(clause, role))


def _quality(said: Phrase, lexicon: Lexicon) -> str:
    """Return the one word of a phrase, if that is a quality."""
    words = [word for word in (*said.modifiers, said.noun) if word]
    is_bare = not (said.number or said.determiner or said.plural or said.of)
    return words[0] if is_bare and len(words) == 1 and is_quality(words[0], lexicon) else ""


def as_relative(host: Clause, role: Role, lexicon: Lexicon) -> Role:
    """Tell what an "-ing" clause with an amount is: "pens costing $4", or "by selling 9 pens"."""
    if role.name not in ("doing", "purpose") or len(role.clauses) != 1:
        return role
    is_set_off = Mark.COMMA in role.clauses[0].marks
    inner = revised(role.clauses[0], marks=without(role.clauses[0].marks, Mark.COMMA))
    role, can = revised(role, clauses=(inner,)), lexicon.verbs.can
    if not any(map(has_number, inner.objects)):
        return role
    if Mark.QUESTION in host.marks and _is_the_means(host, role, lexicon):
        return Role("while", clauses=(revised(inner, marks=(*inner.marks, Mark.MEANS)),))
    if role.name == "purpose" or role.fronted:
        return role
    named = after_verb(host)
    is_each_one = any(r.name in ("each", "per") or is_each(r.phrase) for r in inner.roles)
    if named and (_measures(inner, named[-1], lexicon) or is_each_one and can(inner.verb, "have")):
        return _as_measure(host, inner, named[-1], is_each_one)
    if is_set_off and is_each_one == any(map(has_number, named)):  # ", paying $2 for each"
        return Role("absolute", clauses=(revised(inner, subject=host.subject),))
    return role


def _measures(inner: Clause, thing: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a gerund may tell what a thing costs, weighs or holds."""
    is_thing = not (is_animate(thing, lexicon) or measure_of(thing, lexicon) in DURATIONS)
    return is_thing and any(lexicon.verbs.can(inner.verb, t) for t in ("attribute", "hold"))


def _as_measure(host: Clause, inner: Clause, things: Phrase, is_each_one: bool) -> Role:
    """Return "pens costing $4" as a relative clause, with the scope of its amount."""
    if any(other.name == "each" for other in host.roles):
        raise MisreadingError("'each' is the subject of this clause", inner.span)
    if not all(has_number(thing) for remnant in inner.remnants for thing in remnant.objects):
        raise MisreadingError("this is another object of the main verb", inner.span)
    if things.plural and not is_each_one:
        if things.number:
            raise ambiguous("the amount may be for each of them, or for all", inner.span)
        inner = revised(inner, roles=(*inner.roles, Role("each")))
    return Role("that", clauses=(revised(inner, marks=(Mark.PRESENT, Mark.REDUCED)),))


def _is_the_means(question: Clause, role: Role, lexicon: Lexicon) -> bool:
    """Say whether a question's own clause tells the story: "by selling 9 pens for $4 each"."""
    inner = role.clauses[0]
    if role.fronted:
        return role.name == "doing" or lexicon.verbs.can(inner.verb, "share")
    names = {found.name for member in (inner, *inner.remnants) for found in member.roles}
    return role.name == "doing" and not (after_verb(question) or names.isdisjoint(("each", "per")))


def picks_each(host: Clause, inner: Clause) -> bool:
    """Say whether a participle only says which ones a rate is for: "for each ticket sold"."""
    is_bare = Mark.REDUCED in inner.marks and not (inner.roles or inner.objects or inner.particle)
    return is_bare and any(map(is_each, after_verb(host)[-1:]))


def holder_before(host: Clause, inner: Clause, lexicon: Lexicon) -> Phrase | None:
    """Return the jar of "took 7 from a jar that held 27", which holds them before the event."""
    named, can = after_verb(host), lexicon.verbs.can
    is_end = any(
        r.phrase is named[-1] and r.name in ("from", "to", "into") for r in host.roles if named
    )
    is_held = can(inner.verb, "state") and not can(inner.verb, "attribute")
    is_plain = all(role.name in (Mark.START, Mark.ALREADY) for role in inner.roles)
    if not (is_end and is_held and is_plain) or named[-1].plural:
        return None
    if Mark.PAST in host.marks and {Mark.PAST, Mark.REDUCED}.isdisjoint(inner.marks):
        raise ambiguous("it may hold these before the event, or after it", inner.span)
    return named[-1]


def antecedent(host: Clause, inner: Clause, lexicon: Lexicon) -> Phrase:
    """Return what "which" stands for in "picked 12 figs, which she shared"."""
    thing = host.objects[-1] if host.objects else None
    if thing is None or not (thing.number or thing.determiner == "a"):
        raise MisreadingError("this clause describes no amount", inner.span)
    if has_rival(host, lexicon):
        raise ambiguous("the text does not say what 'which' stands for", inner.span)
    if Mark.LISTED in host.marks:
        return Phrase(thing.span, pronoun="them", marks=(Mark.ALL,))
    return Phrase(thing.span, pronoun="them") if thing.plural else referring_to(thing)


def has_rival(clause: Clause, lexicon: Lexicon) -> bool:
    """Say whether a clause ends with other things than its object: "9 figs in 3 boxes"."""
    last = clause.remnants[-1] if clause.remnants else clause
    phrases = [role.phrase for role in last.roles if role.phrase and not role.fronted]
    things = (p for p in phrases if p.plural and lexicon.units.measure(p.noun) != "money")
    return bool(last.objects) and any(things)


def referring_to(phrase: Phrase) -> Phrase:
    """Return the phrase that refers back to one: "the hats" for "3 hats"."""
    if phrase.name or phrase.pronoun:
        return phrase
    inner = revised(phrase.of, number=None) if phrase.of else None
    return revised(phrase, determiner="the", number=None, marks=(), size=None, of=inner)


def after_verb(host: Clause) -> list[Phrase]:
    """Return the phrases that follow a clause's verb."""
    return [*host.objects, *(r.phrase for r in host.roles if r.phrase and not r.fronted)]
