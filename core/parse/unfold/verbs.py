"""Settles a clause's verb: its particle, the verbs that govern it, and where a question's gap is."""

from core.lexicon import Lexicon
from core.model.errors import MisreadingError, unsupported
from core.model.statements import Phrase, Role, revised
from core.parse.clause import Clause
from core.parse.unfold.shapes import (
    find_role,
    has_amount,
    is_adverb,
    is_each,
    marked,
    members,
    without,
)

_MOODS = {
    "must": "must",
    "plan": "planned",
    "decide": "decided",
    "fail": "not",
    "manage": "managed",
}
_WITH_GERUND = frozenset({"end up", "start", "begin", "continue", "finish", "keep", "go", "help"})
_SINGULAR = frozenset({"he", "she", "it"})


def settle_verb(clause: Clause, lexicon: Lexicon) -> Clause:
    clause = _with_preposition(_with_particle(clause, lexicon), lexicon)
    _check_agreement(clause)
    _check_noun_is_not_verb(clause, lexicon)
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
    prepositional = any(t == "PREPOSITION" for t, _ in lexicon.look_up(clause.particle))
    following = next(
        (role for role in clause.roles if not role.fronted and not is_adverb(role)), None
    )
    if (
        clause.particle in ("in", "on")
        and following
        and following.name in ("per", "when")
        and following.phrase
        and (
            following.name == "per"
            and following.phrase.noun not in lexicon.units.by_word
            or following.phrase.determiner
        )
    ):
        raise MisreadingError(f"{clause.particle!r} is a preposition here", clause.span)
    if (
        clause.objects
        and clause.particle in ("up", "down")
        and has_amount(clause.subject)
        and not has_amount(clause.objects[-1])
        and len(transitive) < len(senses)
    ):
        raise MisreadingError(f"{clause.particle!r} is a preposition here", clause.span)
    if clause.objects and prepositional and clause.particle in ("in", "on", "off"):
        thing = clause.objects[-1]
        if clause.asked or not (has_amount(thing) or thing.pronoun or thing.determiner == "a"):
            raise MisreadingError(f"{clause.particle!r} is a preposition here", clause.span)
    return revised(clause, verb=verb, particle="")


def _with_preposition(clause: Clause, lexicon: Lexicon) -> Clause:
    """In "calls for 3 eggs" and "played with 4 friends", the preposition belongs to the verb."""
    if "passive" in clause.marks and clause.verb == "price":
        clause = revised(
            clause, marks=tuple(mark for mark in clause.marks if mark not in ("passive", "be"))
        )
    if (
        clause.asked
        or "passive" in clause.marks
        or any(map(has_amount, (*clause.objects, clause.subject)))
    ):
        return clause
    for role in clause.roles:
        verb = f"{clause.verb} {role.name}"
        if (
            role.name in ("up", "down", "over", "through")
            and role.phrase
            and not clause.objects
            and lexicon.verbs.can(verb, "event")
            and not lexicon.verbs.can(verb, "intransitive")
        ):
            raise MisreadingError(f"{role.name!r} belongs to the verb", role.phrase.span)
        if verb == "sell for" and clause.objects:
            continue
        if (
            verb == "fill with"
            and role.phrase
            and role.phrase.number
            and len(clause.objects) == 1
            and not clause.objects[0].plural
            and not is_each(clause.objects[0])
        ):
            roles = (Role("in", clause.objects[0]), *without(clause.roles, role))
            return revised(clause, verb="put", objects=(role.phrase,), roles=roles)
        senses = [
            s
            for s in lexicon.verbs.senses.get(verb, ())
            if s.frame.name in ("have", "need", "see", "cost")
        ]
        if (
            senses
            and not role.fronted
            and role.phrase
            and (has_amount(role.phrase) or "see" not in senses[0].frame)
        ):
            first, *others = (
                members(role.phrase) if all(map(has_amount, role.phrase.others)) else (role.phrase,)
            )
            remnants = (
                *(Clause(other.span, objects=(other,)) for other in others),
                *clause.remnants,
            )
            if others and (clause.remnants or clause.roles[-1] is not role):
                raise MisreadingError("this is a list of clauses", role.phrase.span)
            kept = (
                *(Role("object", thing) for thing in clause.objects),
                *without(clause.roles, role),
            )
            return revised(clause, verb=verb, objects=(first,), roles=kept, remnants=remnants)
    return clause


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


def _check_noun_is_not_verb(clause: Clause, lexicon: Lexicon) -> None:
    """Many words are both. Each case here has a plainer parse in which the word is the other."""
    subject, last = clause.subject, clause.objects[-1] if clause.objects else None
    present = not {"past", "be", "future", "would", "can", "present", "gerund"} & set(clause.marks)
    bare = not clause.objects and not any(not role.fronted for role in clause.roles)
    nounlike = any(terminal == "NOUN" for terminal, _ in lexicon.look_up(clause.verb))
    faults = [
        # "on her flash drive", "8 pop albums"
        present and subject and subject.roles and bare and (nounlike or clause.verb == "live"),
        present
        and nounlike
        and subject
        and subject.number
        and not subject.noun
        and not subject.of
        and last
        and not (last.determiner or last.number),
        # "how many does each student get?"
        clause.verb == "do"
        and not clause.asked
        and "question" in clause.marks
        and last
        and (
            _ends_in_verb(last, lexicon)
            or last.name
            or last.pronoun
            or any(r.name == "that" for r in clause.roles)
        ),
        clause.verb == "do" and not clause.asked and "question" in clause.marks and not last,
        # "how long was Ann jogging?", "how many were blue?", "how much taller is Ann?"
        not clause.verb
        and not clause.objects
        and "what" not in clause.marks
        and find_role(clause.roles, "doing")
        and not find_role(clause.roles, "there"),
        clause.asked
        and subject
        and subject.noun
        and not (subject.plural or subject.determiner or subject.owner or subject.number)
        and (not clause.verb or subject.noun in ("total", "left")),
        "question" in clause.marks
        and not clause.asked
        and subject
        and subject.attribute
        and subject.determiner == "how many",
        clause.asked
        and not clause.verb
        and subject
        and subject.modifiers
        and any(t == "GERUND" for t, _ in lexicon.look_up(subject.noun))
        and not subject.plural,
        # "went rowing", "34 coloring books"
        clause.verb in ("go", "")
        and last
        and last.noun.endswith("ing")
        and not (last.determiner or last.number or last.plural),
        last
        and last.number
        and not (last.noun or last.of or last.marks)
        and clause.roles
        and _starts_with_bare_gerund(clause),
        subject
        and subject.noun == "can"
        and subject.modifiers
        and clause.verb
        and not subject.of
        and "past" not in clause.marks
        and "plural" in clause.marks,
        not clause.verb
        and subject
        and clause.objects
        and find_role(clause.roles, "there")
        and "question" not in clause.marks,
        clause.verb == "leave" and subject and not last and _is_inanimate(subject, lexicon),
        clause.verb == "keep" and last and last.noun == "group" and last.number,
        subject
        and is_each(subject)
        and not (subject.noun or subject.of)
        and "plural" in clause.marks,
        subject
        and subject.number
        and any(r.fronted and _ends_in_relative(r) for r in clause.roles),
        not clause.verb
        and last
        and last.modifiers
        and last.modifiers[-1].endswith("ing")
        and not (last.determiner or last.number or last.owner)
        and not find_role(clause.roles, "there"),
        last
        and has_amount(last)
        and last.noun
        and not last.plural
        and _starts_with_bare_gerund(clause)
        and any(
            t == "MODIFIER"
            for r in clause.roles
            if r.name == "doing"
            for t, _ in lexicon.look_up(r.clauses[0].verb.removesuffix("e") + "ing")
        ),
        "causing" in clause.marks and clause.verb not in ("help", "see", "watch"),
        "compound" in clause.marks and not lexicon.verbs.can(clause.verb, "event"),
    ]
    if any(faults):
        raise MisreadingError("a noun is read as a verb here, or a verb as a noun", clause.span)


def _ends_in_relative(role: Role) -> bool:
    """In "after lunch she had 3 left", "she had" does not describe the lunch."""
    return any(
        r.name == "that" and "gap" in r.clauses[0].marks
        for inner in role.clauses
        for r in inner.roles
    )


def _is_inanimate(phrase: Phrase, lexicon: Lexicon) -> bool:
    noun = phrase.noun
    mobile = lexicon.nouns.is_person(noun) or any(
        lexicon.nouns.is_a(noun, kind) for kind in ("animal", "vehicle")
    )
    return bool(noun) and not mobile and not lexicon.nouns.in_class(noun, "institution")


def _ends_in_verb(phrase: Phrase, lexicon: Lexicon) -> bool:
    last = phrase.of or phrase
    return (
        not last.plural
        and last.noun in lexicon.verbs.senses
        and bool(last.modifiers or last.owner or last.determiner)
    )


def _starts_with_bare_gerund(clause: Clause) -> bool:
    role = next((role for role in clause.roles if not role.fronted and not is_adverb(role)), None)
    inner = role.clauses[0] if role and role.name == "doing" else None
    return bool(
        inner
        and inner.objects
        and not (inner.objects[0].determiner or inner.objects[0].number or inner.objects[0].owner)
    )


def _governed(clause: Clause, dependent: Role, lexicon: Lexicon) -> Clause | None:
    """Fold "wants to buy" into one clause about buying, with a mark for its mood."""
    inner: Clause = dependent.clauses[0]
    others = without(clause.roles, dependent)
    if (
        "gap" in clause.marks
        and not clause.objects
        and dependent.name == "purpose"
        and not lexicon.verbs.can(clause.verb, "plan")
        and clause.verb not in ("have", "need")
    ):
        raise MisreadingError("this infinitive belongs to the main clause", inner.span)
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
    if (
        (clause.asked or "passive" in clause.marks)
        and inner.objects
        and not _takes_two(inner, lexicon)
    ):
        return None  # "how many eggs does she need to bake a cake?"
    if (
        "passive" in clause.marks
        or any(not (is_adverb(r) or r.fronted) for r in others)
        and mood != "managed"
    ):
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
