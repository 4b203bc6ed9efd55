"""Settles a clause's verb: its particle, the verbs that govern it, and a question's gap."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Phrase, Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.homographs import check_word_classes
from core.engine.parse.unfold.shapes import (
    can_be,
    find_role,
    first_complement,
    has_amount,
    has_number,
    is_adverb,
    is_each,
    marked,
    members,
    unmarked,
    without,
)
from core.engine.parse.unfold.units import check_units
from core.model.errors import MisreadingError, unsupported

_MOODS = {
    "must": "must",
    "plan": "planned",
    "decide": "decided",
    "fail": "not",
    "manage": "managed",
}
_SINGULAR = frozenset({"he", "she", "it"})


def settle_verb(clause: Clause, lexicon: Lexicon) -> Clause:
    clause = _with_preposition(_with_particle(clause, lexicon), lexicon)
    _check_agreement(clause)
    check_word_classes(clause, lexicon)
    check_units(clause, lexicon)
    dependent = next(
        (r for r in clause.roles if r.name in ("purpose", "doing") and not r.fronted), None
    )
    if (
        dependent
        and len(dependent.clauses) == 1
        and (inner := _governed(clause, dependent, lexicon))
    ):
        return settle_verb(inner, lexicon)
    unit = find_role(clause.asked.roles, "unit") if clause.asked else None
    if clause.asked and unit:
        clause = revised(
            clause,
            asked=revised(clause.asked, roles=without(clause.asked.roles, unit)),
            roles=(unit, *clause.roles),
        )
    if clause.asked:
        clause = _fill_gap(clause)
    return clause


def _with_particle(clause: Clause, lexicon: Lexicon) -> Clause:
    if not clause.particle:
        return clause
    verb = f"{clause.verb} {clause.particle}"
    if (
        not clause.objects
        and clause.roles
        and f"{verb} {clause.roles[-1].name}" in lexicon.verbs.senses
    ):
        return revised(clause, verb=verb, particle="")  # "ended up with"
    senses = lexicon.verbs.senses.get(verb, ())
    transitive = [sense for sense in senses if "intransitive" not in sense.frame]
    if (
        "stranded" in clause.marks
        and transitive
        and (" " in clause.particle or transitive[0].frame.name in ("have", "need", "see"))
    ):
        return revised(clause, verb=verb, particle="")
    if not senses or "stranded" in clause.marks or (clause.objects and not transitive):
        raise MisreadingError(f"{verb.strip()!r} is not a known verb here", clause.span)
    if _particle_is_preposition(clause, len(transitive) < len(senses), lexicon):
        raise MisreadingError(f"{clause.particle!r} is a preposition here", clause.span)
    return revised(clause, verb=verb, particle="")


def _particle_is_preposition(clause: Clause, may_be_intransitive: bool, lexicon: Lexicon) -> bool:
    """The verbs of "put 3 in each box" and "5 went up the hill" have no particle."""
    particle, following = clause.particle, first_complement(clause)
    if particle in ("in", "on") and following and following.phrase:
        per_thing = following.name == "per" and following.phrase.noun not in lexicon.units.by_word
        if per_thing or (following.name in ("per", "when") and following.phrase.determiner):
            return True
    if not clause.objects:
        return False
    thing = clause.objects[-1]
    if particle in ("up", "down"):
        return may_be_intransitive and has_amount(clause.subject) and not has_amount(thing)
    if particle in ("in", "on", "off") and can_be(particle, "PREPOSITION", lexicon):
        movable = has_amount(thing) or thing.pronoun or thing.determiner == "a"
        return bool(clause.asked) or not movable
    return False


def _with_preposition(clause: Clause, lexicon: Lexicon) -> Clause:
    """In "calls for 3 eggs" and "played with 4 friends", the preposition belongs to the verb."""
    if "passive" in clause.marks and clause.verb == "price":
        clause = unmarked(clause, "passive", "be")
    counted = any(map(has_amount, (*clause.objects, clause.subject)))
    if counted or clause.asked or "passive" in clause.marks:
        return clause
    for role in clause.roles:
        verb, phrase = f"{clause.verb} {role.name}", role.phrase
        if not phrase or (verb == "sell for" and clause.objects):
            continue
        if role.name == "from" and phrase.number:  # "off" is read as "from"
            verb = f"{clause.verb} off"
        transitive = lexicon.verbs.can(verb, "event") and not lexicon.verbs.can(
            verb, "intransitive"
        )
        is_particle = role.name in ("up", "down", "over", "through", "from")
        if is_particle and transitive and not clause.objects:
            raise MisreadingError(f"{role.name!r} belongs to the verb", phrase.span)
        if verb == "fill with" and phrase.number and _has_single_object(clause):
            roles = (Role("in", clause.objects[0]), *without(clause.roles, role))
            is_new = clause.objects[0].determiner == "a"
            filling = revised(clause, verb="put", objects=(phrase,), roles=roles)
            return marked(filling, "into empty") if is_new else filling
        frames = [
            s.frame
            for s in lexicon.verbs.senses.get(verb, ())
            if s.frame.name in ("have", "need", "see", "cost")
        ]
        if frames and not role.fronted and (has_amount(phrase) or "see" not in frames[0]):
            return _promote(revised(clause, verb=verb), role, phrase)
    return clause


def _has_single_object(clause: Clause) -> bool:
    return len(clause.objects) == 1 and not (clause.objects[0].plural or is_each(clause.objects[0]))


def _promote(clause: Clause, role: Role, phrase: Phrase) -> Clause:
    """Make a role's phrase the object of its clause."""
    first, *others = members(phrase) if all(map(has_amount, phrase.others)) else (phrase,)
    if others and (clause.remnants or clause.roles[-1] is not role):
        raise MisreadingError("this is a list of clauses", phrase.span)
    remnants = (*(Clause(other.span, objects=(other,)) for other in others), *clause.remnants)
    kept = (*(Role("object", thing) for thing in clause.objects), *without(clause.roles, role))
    return revised(clause, objects=(first,), roles=kept, remnants=remnants)


def _check_agreement(clause: Clause) -> None:
    subject = clause.subject
    if "plural" not in clause.marks or subject is None or subject.others:
        return
    named = subject.name and not subject.determiner
    single = (
        subject.noun and not subject.plural and not has_amount(subject) and not is_each(subject)
    )
    if named or subject.pronoun in _SINGULAR or single:
        raise MisreadingError("the verb does not agree with its subject", clause.span)


def _governed(clause: Clause, dependent: Role, lexicon: Lexicon) -> Clause | None:
    """Fold "wants to buy" into one clause about buying, with a mark for its mood."""
    inner: Clause = dependent.clauses[0]
    others = without(clause.roles, dependent)
    passive, infinitive = "passive" in clause.marks, dependent.name == "purpose"
    takes_infinitive = lexicon.verbs.can(clause.verb, "plan") or clause.verb in ("have", "need")
    if infinitive and "gap" in clause.marks and not clause.objects and not takes_infinitive:
        raise MisreadingError("this infinitive belongs to the main clause", inner.span)
    mood = _mood(clause, dependent, lexicon)
    if mood is None:
        return None
    if inner.verb in ("start", "begin") and not inner.objects:
        raise MisreadingError("'to start with' is an adverb", clause.span)
    if clause.asked and inner.objects and not _takes_two(inner, lexicon):
        return None  # "how many eggs does she need to bake a cake?"
    if passive or (mood != "managed" and any(not (is_adverb(r) or r.fronted) for r in others)):
        return None
    kept = tuple(mark for mark in clause.marks if mark not in ("be", "plural"))
    if infinitive and clause.verb in ("go", "come", "stop"):
        if has_amount(clause.subject):
            return None  # "2 birds went to eat": the going is what counts
        mood = "planned"
    return revised(
        inner,
        span=clause.span,
        subject=clause.subject,
        asked=clause.asked,
        roles=(*others, *inner.roles),
        marks=(*kept, *(mark for mark in inner.marks if mark != "gerund"), mood),
    )


def _mood(clause: Clause, dependent: Role, lexicon: Lexicon) -> str | None:
    """Return the mood that a verb gives its dependent, if it governs it."""
    if clause.objects or ("passive" in clause.marks and clause.verb not in ("need", "require")):
        return None
    if dependent.name == "doing" and clause.verb not in lexicon.nouns.members("before_a_gerund"):
        if lexicon.verbs.can(clause.verb, "scene") and has_number(dependent):
            raise unsupported("what may not be done, as in 'avoids losing 3'", clause.span)
        return None
    if "be" in clause.marks and not clause.verb and dependent.name == "purpose":
        return None if find_role(clause.roles, "there") else "must"
    senses = lexicon.verbs.senses.get(clause.verb, ())
    return next((_MOODS[s.frame.name] for s in senses if "control" in s.frame), None)


def _takes_two(clause: Clause, lexicon: Lexicon) -> bool:
    return (
        len(clause.objects) == 1
        and lexicon.verbs.can(clause.verb, "gives")
        and not has_amount(clause.objects[0])
    )


def _fill_gap(clause: Clause) -> Clause:
    asked = clause.asked
    assert asked
    if any(has_amount(thing) for thing in clause.objects) and not (asked.attribute or asked.noun):
        raise MisreadingError("the question leaves no gap for what it asks", clause.span)
    if "stranded" in clause.marks and clause.objects:  # "how many kids did she play tag with?"
        clause = revised(
            clause, objects=(), roles=(Role("object", clause.objects[0]), *clause.roles)
        )
    if len(clause.objects) > 1:
        raise unsupported("a question about a clause with two objects", clause.span)
    return marked(revised(clause, asked=None, objects=(*clause.objects, asked)), "inverted")
