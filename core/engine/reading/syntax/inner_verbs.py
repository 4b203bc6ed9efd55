"""Reads an infinitive or a gerund: as the main verb of "wants to buy", or else as an activity."""

from core.common.errors import MisreadingError, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    has_number,
    is_any,
    is_each,
    measure_of,
    without,
)
from core.engine.reading.syntax.clashes import Clashes, is_adverb, raise_first
from core.engine.reading.syntax.premises import other_roles

# The mark that each trait of an outer verb leaves on the inner one.
_MOODS = {
    "plan": Mark.PLAN,
    "must": Mark.MUST,
    "fail": Mark.NOT,
    "attempt": Mark.ATTEMPT,
    "decide": Mark.DECIDED,
}


def raised(clause: Clause, lexicon: Lexicon) -> Clause:
    """Make the inner verb of "wants to buy" or "kept picking" the main one."""
    inner_verbs = (r for r in clause.roles if r.clauses and r.name in ("purpose", "doing"))
    if (role := next((r for r in inner_verbs if not r.fronted), None)) is None:
        return clause
    inner, others = role.clauses[0], other_roles(clause, role)
    manner = Role("manner of", Phrase(noun=inner.verb))
    is_spread = _is_spread(clause, inner)
    if (is_spread or not clause.verb) and role.name == "doing" and _is_a_posture(inner, lexicon):
        return revised(clause, roles=(*others, *inner.roles, manner))
    if is_spread:
        raise unsupported("an amount that may be for each of these", inner.span)
    if clause.objects or len(role.clauses) > 1:
        return clause
    moods_of = _moods_of_a_gerund if role.name == "doing" else _moods_of_an_infinitive
    if (
        _tells_the_time(clause, inner, lexicon)
        or (moods := moods_of(clause, role, lexicon)) is None
    ):
        return clause
    is_arrival = Mark.ARRIVED in moods
    tense = [Mark.PRESENT if mark == Mark.PLURAL else mark for mark in clause.marks]
    marks = (*moods, *inner.marks)
    merged = revised(
        clause,
        verb=clause.verb if is_arrival else inner.verb,
        particle=inner.particle,
        objects=inner.objects,
        remnants=(*inner.remnants, *clause.remnants),
        roles=(*others, *inner.roles, *[manner] * is_arrival),
        marks=(*tense, *without(marks, Mark.GERUND, Mark.COMPOUND, Mark.COMMA, Mark.ARRIVED)),
    )
    return raised(merged, lexicon)


def _is_spread(clause: Clause, inner: Clause) -> bool:
    """Say whether an inner "each" may bear on the main amount: "saw 6 owls living in each tree"."""
    is_counted = any(map(has_number, clause.objects)) and not any(map(has_number, inner.objects))
    is_even = inner.verb == clause.verb and any(
        "same" in (p.noun, *p.modifiers) for p in inner.objects
    )
    has_own = inner.remnants or is_even  # "scored 9, scoring the same in each game"
    return is_counted and not has_own and any(is_each(r.phrase) for r in inner.roles)


def _is_a_posture(inner: Clause, lexicon: Lexicon) -> bool:
    """Say whether a gerund only says where things are: "there are 5 sitting on the bus"."""
    is_bare = not (inner.objects or inner.particle)
    return is_bare and bool(inner.roles) and lexicon.verbs.can(inner.verb, "stay")


def _tells_the_time(clause: Clause, inner: Clause, lexicon: Lexicon) -> bool:
    """Say whether a clause is like "started reading at 3:00", which tells when it started."""
    phrases = (found.phrase for found in (*clause.roles, *inner.roles) if found.phrase)
    is_timed = any(measure_of(phrase, lexicon) == "clock" for phrase in phrases)
    return is_timed and lexicon.fits(_verb_of(clause), "before_a_gerund")


def _moods_of_a_gerund(clause: Clause, role: Role, lexicon: Lexicon) -> list[str] | None:
    """Return the marks that an outer verb leaves on a gerund, or None if it stays a verb."""
    verb, inner = _verb_of(clause), role.clauses[0]
    if not verb and role is next(r for r in clause.roles if r.name != Mark.STILL):
        raise MisreadingError("a gerund after 'be' is its verb", clause.span)
    if verb == "go" and Mark.COMPOUND in inner.marks:
        return [Mark.PROGRESSIVE]  # "went apple picking" sums up what follows
    if verb == "plan":
        return [Mark.PLAN]  # "plans on reading"
    is_begun = verb in ("start", "begin") and any(map(has_number, inner.objects))
    return [Mark.ATTEMPT] * is_begun if lexicon.fits(verb, "before_a_gerund") else None


def _moods_of_an_infinitive(clause: Clause, role: Role, lexicon: Lexicon) -> list[str] | None:
    """Return the marks that an outer verb leaves on an infinitive, or None if it stays a verb."""
    verb, inner = _verb_of(clause), role.clauses[0]
    traits = lexicon.verbs.traits.get(verb, frozenset())
    if "moves" in traits and lexicon.fits(inner.verb, "destination") and not inner.objects:
        raise MisreadingError("this is a place, and no verb", inner.span)
    if verb == "go" and Mark.PROGRESSIVE in clause.marks and role is clause.roles[0]:
        raise MisreadingError("'going to' tells of the future", clause.span)
    if "arrives" in traits and not (clause.asked or any(map(has_number, inner.objects))):
        is_there = lexicon.verbs.can(inner.verb, "stay") and inner.roles  # "came to live here"
        return [Mark.ARRIVED] if is_there else [] if inner.verb == "join" else None
    if (
        "control" not in traits
        or Mark.PASSIVE in clause.marks
        or _asks_means(clause, inner, traits)
    ):
        return None
    moods = [mood for trait, mood in _MOODS.items() if trait in traits]
    return moods + [Mark.HAD_TO] * (verb == "have" and Mark.PAST in clause.marks)


def _asks_means(clause: Clause, inner: Clause, traits: frozenset[str]) -> bool:
    """Say whether a question asks what is needed or had for a purpose: "need to bake a pie"."""
    is_needed = "need" in traits and (inner.objects or not inner.verb)
    return bool(clause.asked and (is_needed or _verb_of(clause) == "have" and inner.objects))


def _verb_of(clause: Clause) -> str:
    return f"{clause.verb} {clause.particle}".strip()


def activity(inner: Clause, name: str, lexicon: Lexicon) -> Phrase:
    """Name what is done, as a phrase: the verb is its noun, and the object follows "of"."""
    verb, members = _verb_of(inner) or "be", (inner, *inner.remnants)
    objects = [thing for member in members for thing in member.objects]
    roles = [role for member in members for role in member.roles]
    raise_first(_of_objects(inner, objects, lexicon))
    raise_first(_of_roles(inner, objects, roles, lexicon))
    if any(role.name == "each" for role in roles):
        raise unsupported("an amount for each, in this clause", inner.span)
    roles = [
        Role("doing", activity(role.clauses[0], role.name, lexicon)) if role.clauses else role
        for role in roles
    ]
    phrases = (*objects, *(role.phrase for role in roles if role.phrase))
    if any(not has_number(p) and any(map(has_number, p.others)) for p in phrases):
        raise MisreadingError("these do not make one list", inner.span)
    goods = revised(objects[0], others=(*objects[0].others, *objects[1:])) if objects else None
    marks = (Mark.ACTIVITY, name, *[Mark.PASSIVE] * (Mark.PASSIVE in inner.marks))
    return Phrase(inner.span, verb, of=goods, roles=tuple(roles), marks=marks)


def _of_objects(inner: Clause, objects: list[Phrase], lexicon: Lexicon) -> Clashes:
    """Yield the clashes between an inner verb and its objects."""
    verb, is_counted = _verb_of(inner), any(map(has_number, inner.objects))
    has_amounts = any(has_number(p) or Mark.MORE in p.marks for p in objects[len(inner.objects) :])
    is_bought = lexicon.verbs.can(inner.verb, "buy") and all(map(is_any, inner.objects))
    if has_amounts and not (is_bought or is_counted):
        yield "this amount is not an object of the inner verb", inner.span
    sources = (role.phrase for role in inner.roles if role.phrase and role.name == "from")
    if is_counted and any(any(map(has_number, source.others)) for source in sources):
        yield "this amount is another object of the inner verb", inner.span
    if inner.particle and verb not in lexicon.verbs.senses:
        yield f"{verb!r} is not a verb of the grammar", inner.span
    if any(is_adverb(phrase, verb, lexicon) for phrase in objects):
        yield "this phrase is an adverb", inner.span


def _of_roles(inner: Clause, objects: list[Phrase], roles: list[Role], lexicon: Lexicon) -> Clashes:
    """Yield the clashes of an inner verb that has taken words from the main one."""
    verb, names = _verb_of(inner), [role.name for role in roles]
    if not objects and names[:1] == ["per"] and not lexicon.verbs.can(verb or "be", "intransitive"):
        yield "'each' begins the verb's object", inner.span
    if "than" in names and not any(p.marks or p.factor for p in objects):
        yield "this comparison belongs to the main verb", inner.span
    phrases = (*objects, *(role.phrase for role in roles if role.phrase))
    if "per" in names and not any(map(has_number, phrases)):
        yield "this rate belongs to the main verb", inner.span
    if "absolute" in names:
        yield "this clause belongs to the main verb", inner.span
    if len(inner.objects) > 1 and inner.objects[0].pronoun == "she" and verb != "give":
        yield "'her' is the owner", inner.span
