"""Settles a clause's verb: its particle, the verbs that govern it, and where a question's gap is."""

from core.lexicon import Lexicon
from core.model.errors import MisreadingError, unsupported
from core.model.statements import Role, revised
from core.parse.clause import Clause
from core.parse.unfold.shapes import find_role, has_amount, is_adverb, is_each, marked, without

_MOODS = {"must": "must", "plan": "planned", "decide": "decided", "fail": "not", "manage": "managed"}
_WITH_GERUND = frozenset({"end up", "start", "begin", "continue", "finish", "keep", "go", "help"})
_SINGULAR = frozenset({"he", "she", "it"})


def settle_verb(clause: Clause, lexicon: Lexicon) -> Clause:
    clause = _with_particle(clause, lexicon)
    _check_agreement(clause)
    dependent = next((r for r in clause.roles if r.name in ("purpose", "doing") and not r.fronted), None)
    if dependent and len(dependent.clauses) == 1 and (inner := _governed(clause, dependent, lexicon)):
        return settle_verb(inner, lexicon)
    if clause.asked:
        clause = _fill_gap(clause)
    return clause


def _with_particle(clause: Clause, lexicon: Lexicon) -> Clause:
    if not clause.particle:
        return clause
    verb = f"{clause.verb} {clause.particle}"
    senses = lexicon.verbs.senses.get(verb, ())
    transitive = [sense for sense in senses if "intransitive" not in sense.frame]
    if not senses or (clause.objects and not transitive):
        raise MisreadingError(f"{verb.strip()!r} is not a known verb here", clause.span)
    prepositional = any(t == "PREPOSITION" for t, _ in lexicon.look_up(clause.particle))
    if clause.objects and prepositional and clause.particle in ("in", "on", "off"):
        thing = clause.objects[-1]
        if clause.asked or not (has_amount(thing) or thing.pronoun or thing.determiner == "a"):
            raise MisreadingError(f"{clause.particle!r} is a preposition here", clause.span)
    return revised(clause, verb=verb, particle="")


def _check_agreement(clause: Clause) -> None:
    subject = clause.subject
    if "plural" not in clause.marks or subject is None or subject.others:
        return
    named = subject.name and not subject.determiner
    single = subject.noun and not subject.plural and not has_amount(subject) and not is_each(subject)
    if named or subject.pronoun in _SINGULAR or single:
        raise MisreadingError("the verb does not agree with its subject", clause.span)


def _governed(clause: Clause, dependent: Role, lexicon: Lexicon) -> Clause | None:
    """Fold "wants to buy" into one clause about buying, with a mark for its mood."""
    inner: Clause = dependent.clauses[0]
    others = without(clause.roles, dependent)
    if clause.objects or "passive" in clause.marks and clause.verb not in ("need", "require"):
        return None
    senses = lexicon.verbs.senses.get(clause.verb, ())
    mood = next((_MOODS[s.frame.name] for s in senses if "control" in s.frame), None)
    if "be" in clause.marks and not clause.verb and dependent.name == "purpose":
        mood = None if find_role(others, "there") else "must"
    if mood is None or (dependent.name == "doing" and clause.verb not in _WITH_GERUND):
        return None
    if inner.verb in ("start", "begin") and not inner.objects:
        raise MisreadingError("'to start with' is an adverb", clause.span)
    if (clause.asked or "passive" in clause.marks) and inner.objects and not _takes_two(inner, lexicon):
        return None  # "how many eggs does she need to bake a cake?"
    if "passive" in clause.marks or any(not (is_adverb(r) or r.fronted) for r in others) and mood != "managed":
        return None
    kept = tuple(mark for mark in clause.marks if mark not in ("be", "plural"))
    if dependent.name == "purpose" and clause.verb in ("go", "come", "stop"):
        if clause.subject and has_amount(clause.subject):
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


def _takes_two(clause: Clause, lexicon: Lexicon) -> bool:
    return len(clause.objects) == 1 and lexicon.verbs.can(clause.verb, "gives") and not has_amount(clause.objects[0])


def _fill_gap(clause: Clause) -> Clause:
    asked = clause.asked
    assert asked
    if any(has_amount(thing) for thing in clause.objects) and not (asked.attribute or asked.noun):
        raise MisreadingError("the question leaves no gap for what it asks", clause.span)
    if find_role(clause.roles, "with whom"):
        roles = without(clause.roles, find_role(clause.roles, "with whom"))
        return revised(clause, asked=None, roles=(*roles, Role("with", asked)))
    if len(clause.objects) > 1:
        raise unsupported("a question about a clause with two objects", clause.span)
    return marked(revised(clause, asked=None, objects=(*clause.objects, asked)), "inverted")
