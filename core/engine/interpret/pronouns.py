"""Whom a pronoun stands for.

The policy for "he" and "she": gender first; then the pronoun of the clause before; then its only
subject. Anything less certain is refused.
"""

from core.engine.interpret.cast import GENDERS, Cast
from core.engine.interpret.concepts import Concept, Group
from core.engine.model.statements import Phrase
from core.model.errors import Code, RefusalError, ambiguous

_SPEAKERS = {"i": "I", "you": "you", "we": "we"}


def antecedent(cast: Cast, phrase: Phrase, position: str) -> Group:
    if phrase.pronoun == "we" and (ours := _we(cast, phrase)):
        return ours
    if phrase.pronoun in _SPEAKERS:
        return (cast.note(Concept(_SPEAKERS[phrase.pronoun], named=True)),)
    if phrase.pronoun in GENDERS:
        return (_he_or_she(cast, phrase, position),)
    if phrase.pronoun in ("it", "that"):
        return _it(cast, phrase, position)
    return _they(cast, phrase, position)


def _we(cast: Cast, phrase: Phrase) -> Group:
    """After "my class" or "my sister and I", "we" are those, and nobody new."""
    parties = tuple(cast.participants)
    speakers = [c for c in parties if (c.owner or c).noun in ("I", "we")]
    if all(c.noun == "we" for c in speakers):
        return ()
    are_several = len(parties) > 1 or cast.is_institution(parties[0])
    is_joint = any(set(group) == set(parties) for group in cast.subjects)
    if not (are_several and (len(speakers) == len(parties) or is_joint)):
        raise ambiguous("it is not clear who 'we' are", phrase.span)
    return parties


def _he_or_she(cast: Cast, phrase: Phrase, position: str) -> Concept:
    pronoun, turn = phrase.pronoun, cast.turns[-1]
    if "someone else" in phrase.marks and turn.subjects:  # "her sister has 3 more than she has"
        others = [c for c in _of_gender(cast, GENDERS[pronoun]) if c not in turn.subjects[-1]]
        if len(others) == 1:
            return others[0]
    repeated = turn.said.get(pronoun) if position == "subject" else None
    concept = repeated or _singular(cast, phrase, position)
    cast.genders.setdefault(concept, GENDERS[pronoun])
    if position == "subject":
        turn.said[pronoun] = concept
    elif position == "object":
        turn.pronouns[pronoun] = concept
    elif position == "owner":
        turn.possessors.append(concept)
    return concept


def _singular(cast: Cast, phrase: Phrase, position: str) -> Concept:
    fitting = _of_gender(cast, GENDERS[phrase.pronoun])
    if position.startswith("owner"):
        fitting = [concept for concept in fitting if concept.noun != cast.possessed] or fitting
        if len(cast.subject) == 1 and cast.subject[0] in fitting:
            return _subject_or_holder(cast, fitting, phrase.pronoun, position)
        if len(fitting) > 1:
            # "His" and "his dad's" are set against each other, so "his" is not the dad.
            fitting = [c for c in fitting if c.owner not in fitting or (c,) in cast.subjects]
    elif position == "object" and len(fitting) > 1:
        fitting = [concept for concept in fitting if concept not in cast.subject]
    if not fitting:
        return _stranger(cast, phrase)
    if sum(cast.is_animate(c) and not c.plural for c in cast.known) > len(fitting):
        cast.builder.assume("gender", phrase.span)
    if len(fitting) == 1:
        return fitting[0]
    chosen = _salient(cast, fitting, phrase.pronoun)
    if chosen is None:
        rivals = (f"{phrase.pronoun} is {concept.noun}" for concept in fitting)
        raise ambiguous(f"{phrase.pronoun!r} could be more than one person", phrase.span, *rivals)
    cast.builder.assume("last_subject", phrase.span)
    return chosen


def _of_gender(cast: Cast, gender: str) -> list[Concept]:
    """Return the people who may have a gender or, if there are none, the animals and names."""
    single = [c for c in cast.known if not c.plural and c.noun not in _SPEAKERS.values()]
    fitting = [c for c in single if cast.is_animate(c) and cast.gender(c) in ("", gender)]
    return [concept for concept in fitting if _is_surely_person(cast, concept)] or fitting


def _is_surely_person(cast: Cast, concept: Concept) -> bool:
    if cast.gender(concept) or concept.noun.lower() in cast.lexicon.genders:
        return True
    has_acted = any(concept in group for group in cast.subjects)
    return cast.nouns.is_person(concept.noun) or (concept.named and has_acted)


def _subject_or_holder(cast: Cast, fitting: list[Concept], pronoun: str, position: str) -> Concept:
    """A newcomer who takes "some of her pens" takes those of the person who has pens."""
    holders = [concept for concept in fitting if concept in cast.participants]
    if position == "owner" or cast.subject[0] in holders or len(holders) != 1:
        return cast.subject[0]
    cast.turns[-1].pronouns[pronoun] = holders[0]
    return holders[0]


def _stranger(cast: Cast, phrase: Phrase) -> Concept:
    """A story may call someone only "she", provided that it has nobody else."""
    has_names = any(c.named and cast.gender(c) for c in cast.known)
    individuals = (c for c in cast.participants if not (c.named and c.plural))
    if has_names or not all(map(cast.is_institution, individuals)):
        message = f"nobody so far can be {phrase.pronoun!r}"
        raise RefusalError(Code.UNDEFINED_ENTITY, message, phrase.span)
    return cast.note(Concept(phrase.pronoun, named=True))


def _salient(cast: Cast, fitting: list[Concept], pronoun: str) -> Concept | None:
    for turn in reversed(cast.turns):
        if turn.pronouns.get(pronoun) in fitting:
            return turn.pronouns[pronoun]
        if subjects := [c for group in turn.subjects for c in group if c in fitting]:
            rivals = {*subjects, *(c for c in (*turn.others, *turn.possessors) if c in fitting)}
            return subjects[0] if len(rivals) == 1 else None
    return None


def _it(cast: Cast, phrase: Phrase, position: str) -> Group:
    def fits(concept: Concept) -> bool:
        first = concept.noun.split()[0].lower() if concept.named else None
        if concept.plural or first in (*cast.lexicon.genders, *_SPEAKERS, *GENDERS):
            return False
        return not (cast.nouns.is_person(concept.noun) or cast.nouns.is_a(concept.noun, "time"))

    if position != "subject" and len(cast.subject) == 1 and fits(cast.subject[0]):
        return cast.subject
    latest = cast.turns[-1].subjects or cast.turns[-2:][0].subjects
    recent = [c for group in latest for c in group if fits(c)]
    acting = [c for c in cast.participants if fits(c)] if position == "subject" else []
    fitting = list(dict.fromkeys(recent or acting or filter(fits, cast.known)))
    if not fitting and len(cast.known) == 1:  # "a runner" can be a rug
        fitting = [concept for concept in cast.known if not (concept.named or concept.plural)]
    if len(fitting) != 1:
        raise ambiguous("it is not clear what 'it' is", phrase.span, *(c.noun for c in fitting))
    return (fitting[0],)


def _they(cast: Cast, phrase: Phrase, position: str) -> Group:
    if position.startswith("owner") and cast.subject:
        return cast.subject
    everyone = tuple(cast.participants)
    many = [g for g in cast.subjects if len(g) > 1 or g[0].plural or cast.is_institution(g[0])]
    many = [group for group in many if position == "subject" or group != cast.subject]
    joint = next((group for group in reversed(many) if len(group) > 1), everyone)
    if cast.asking and len(everyone) > 1 and set(joint) >= set(everyone):
        givers = tuple(c for c in everyone if any(c in group for group in cast.subjects))
        if len(givers) == 1 and cast.lexicon.is_open and many[-1:] == [givers]:
            return many[-1]
        cast.builder.assume("they_are_all", phrase.span)
        return joint
    if acting := [group for group in many if set(group) & set(everyone)] or many:
        if len(set(acting)) == 1 or acting[-1] == cast.subjects[-1]:
            return acting[-1]
        raise ambiguous("it is not clear who 'they' are", phrase.span)
    if everyone and (cast.asking or len(everyone) > 1):
        cast.builder.assume("they_are_all", phrase.span)
        return everyone
    bodies = [concept for concept in cast.known if cast.is_institution(concept)]
    return (cast.note(bodies[-1] if bodies else Concept("they", named=True, plural=True)),)
