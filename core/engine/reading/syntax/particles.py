"""Finds the words that make one verb: "gives away", "calls for", "gets ready"."""

from core.common.errors import MisreadingError
from core.engine.lexicon import Lexicon
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Clause, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_definite,
    is_each,
    measure_of,
    without,
)
from core.engine.reading.syntax.premises import other_roles


def with_verb(clause: Clause, lexicon: Lexicon) -> Clause:
    """Join a verb to its particle, to the noun of "get ready", or to the "for" of "calls for"."""
    if clause.particle:
        clause = _with_particle(clause, lexicon)
    _check_paid(clause, lexicon)
    thing = clause.objects[0] if len(clause.objects) == 1 else None
    is_bare = thing and not (has_number(thing) or thing.determiner)
    if thing and is_bare:
        idiom = " ".join((clause.verb, *thing.modifiers, thing.noun)).strip()
        if not clause.verb and "PARTICIPLE" in lexicon.terminals(idiom):
            raise MisreadingError("this is the verb, and no noun", thing.span)  # "are split"
        if clause.verb and idiom in lexicon.verbs.senses and idiom != clause.verb:
            return revised(clause, verb=idiom, objects=())
    first = next((found for found in clause.roles if found.phrase and not found.fronted), None)
    if first is None or first.phrase is None:
        return clause
    if not (clause.objects or Mark.PASSIVE in clause.marks):
        return _with_object_after(first, first.phrase, clause, lexicon)
    if thing and is_bare and not thing.plural and _is_company(first, first.phrase, lexicon):
        objects = (_shifted(first.phrase, thing),)
        return revised(clause, objects=objects, roles=other_roles(clause, first))
    return clause


def _is_company(role: Role, phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a role is like that of "played tag with 3 kids"."""
    is_counted = has_number(phrase) or phrase.determiner == "some"
    return role.name == "with" and is_counted and bool(is_animate(phrase, lexicon) or phrase.of)


def _with_object_after(role: Role, inner: Phrase, clause: Clause, lexicon: Lexicon) -> Clause:
    """Make a preposition's phrase the object that a verb lacks: "calls for 2", "goes at 80 km"."""
    joined, others = f"{clause.verb} {role.name}", other_roles(clause, role)
    is_vague = role.name == "with" and not (inner.number or is_definite(inner))
    is_spread = role.name in ("in", "on") and is_each(inner)  # "go on each shelf"
    if (not clause.asked or is_vague) and is_transitive(joined, lexicon) and not is_spread:
        return revised(clause, verb=joined, objects=(inner,), roles=others)
    if not inner.number:
        return clause
    is_far = measure_of(inner, lexicon) == "length"
    is_cut = role.name == "from" and is_transitive(f"{clause.verb} off", lexicon)
    if is_cut and (is_far or inner.of and measure_of(inner.of, lexicon) == "length"):
        raise MisreadingError("the particle belongs to the verb", clause.span)  # "cut off 2 feet"
    is_speed = role.name == "at" and any(found.name == "per" for found in others)
    if is_far and is_speed and lexicon.verbs.can(clause.verb, "travel"):
        return revised(clause, objects=(inner,), roles=others)
    return clause


def _check_paid(clause: Clause, lexicon: Lexicon) -> None:
    """Rule out "is paid $9" as a passive. The grammar also parses it as earning."""
    who = clause.subject
    is_someone = who and (who.name or who.pronoun in ("he", "she"))
    is_someone = is_someone or who and lexicon.nouns.is_person(who.noun)
    is_paid = clause.verb == "pay" and Mark.PASSIVE in clause.marks and is_someone
    if is_paid and (clause.objects or clause.asked) and all(r.name != "by" for r in clause.roles):
        raise MisreadingError("to be paid is to earn", clause.span)


def _with_particle(clause: Clause, lexicon: Lexicon) -> Clause:
    """Join a particle to its verb, or else to the phrase that a question asks for."""
    joined, is_stranded = f"{clause.verb} {clause.particle}".strip(), Mark.STRANDED in clause.marks
    _check_unit(clause, lexicon)
    is_total = clause.particle == "in" and (
        any(found.name == "total" for found in clause.roles)
        or any(last.noun == "total" for last in clause.objects[-1:])
    )
    is_verb = is_transitive(joined, lexicon) if is_stranded else joined in lexicon.verbs.senses
    asked = clause.asked
    is_uncounted = asked and (measure_of(asked, lexicon) or lexicon.verbs.can(joined, "scene"))
    if clause.verb and is_verb and not (is_total and (clause.objects or is_uncounted)):
        return revised(clause, verb=joined, particle="", marks=without(clause.marks, Mark.STRANDED))
    if clause.verb and not is_stranded and lexicon.fits(clause.particle, "directional"):
        return revised(clause, verb=joined, particle="")  # a verb that no page lists
    if is_total or not (is_stranded and asked):
        raise MisreadingError(f"{joined!r} is not a verb of the grammar", clause.span)
    return _unstranded(clause, asked, lexicon)


def _check_unit(clause: Clause, lexicon: Lexicon) -> None:
    """Rule out a particle that is the "in" of "in 3 hours", or of a question's "in feet"."""
    for last in clause.objects[-1:] if clause.particle in ("in", "on", "over") else ():
        measure = measure_of(last, lexicon)
        if measure in DURATIONS or measure and clause.asked and not last.number:
            raise MisreadingError("the preposition belongs to the unit", clause.span)


def _unstranded(clause: Clause, asked: Phrase, lexicon: Lexicon) -> Clause:
    """Put what is asked after the preposition that ends a question: "... did she play with?"."""
    is_lasting = clause.particle == "for" and (
        asked.attribute or measure_of(asked, lexicon) in DURATIONS
    )
    if clause.verb and not (clause.objects or is_lasting):
        raise MisreadingError("this preposition has no phrase", clause.span)
    bare = revised(clause, particle="", asked=None)
    if clause.objects and clause.particle == "with" and not has_number(clause.objects[0]):
        return revised(bare, objects=(_shifted(asked, clause.objects[0]),))
    return revised(bare, roles=(*clause.roles, Role(clause.particle, asked)))


def _shifted(counted: Phrase, game: Phrase) -> Phrase:
    """Make the kids of "played tag with 3 kids" the object, since they are what is counted."""
    return revised(counted, roles=(Role("with", game),), marks=(*counted.marks, Mark.SHIFTED))


def is_transitive(verb: str, lexicon: Lexicon) -> bool:
    """Say whether some sense of a verb takes an object."""
    return any("intransitive" not in sense.frame for sense in lexicon.verbs.senses.get(verb, ()))
