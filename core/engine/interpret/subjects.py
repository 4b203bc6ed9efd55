"""Who or what a fact is about."""

from core.engine.interpret.context import Context
from core.engine.interpret.phrases import is_quantified, role_phrase
from core.engine.interpret.things import describe
from core.engine.model.statements import Fact, Phrase


def is_about_entity(context: Context, fact: Fact) -> bool:
    """The doer of "Ann left" is an entity; those of "3 birds left" are counted."""
    phrase = fact.thing
    if phrase is None or "doer" not in fact.marks:
        return False
    return not is_quantified(phrase) and not _is_among_counted(context, phrase)


def real_subject(fact: Fact) -> Phrase | None:
    """In "it takes Ann 5 minutes", the subject is Ann."""
    is_it = fact.subject is not None and fact.subject.pronoun == "it"
    if fact.verb == "take":
        taker = role_phrase(fact, "taker")
        return taker if is_it or taker else fact.subject
    return None if is_it and _is_impersonal(fact) else fact.subject


def is_of_any(fact: Fact) -> bool:
    """What is said of "a box" may hold of any box, and what "tickets cost" of any ticket."""
    holders = [fact.subject] if fact.subject else [role.phrase for role in fact.roles]
    holder = holders[0] if len(holders) == 1 else None
    if holder is None or "again" in holder.marks:
        return False
    is_sort = holder.plural and not (
        holder.determiner or holder.owner or holder.number or holder.others
    )
    return holder.determiner == "a" or (is_sort and fact.verb in ("cost", "measure"))


def is_of_one(fact: Fact) -> bool:
    """What is said of "one box" may hold of any box, or may set it against another."""
    subject = fact.subject
    return bool(subject and subject.noun and subject.number and subject.number.value == 1)


def is_in_any(fact: Fact) -> bool:
    """What is put "in a box" may be put in every box."""
    if len(fact.roles) != 1 or fact.roles[0].name not in ("in", "on"):
        return False
    place = fact.roles[0].phrase
    return place is not None and place.determiner == "a"


def is_for_any(fact: Fact) -> bool:
    """What is got "for a win" may be got for every win."""
    reason = role_phrase(fact, "for")
    return reason is not None and reason.determiner == "a"


def _is_impersonal(fact: Fact) -> bool:
    """The "it" of "it rained" or "it costs $3 to ride" stands for nothing."""
    if fact.verb in ("rain", "snow") or (fact.verb == "cost" and "would" in fact.marks):
        return True
    return fact.verb in ("cost", "measure") and any(
        role.name in ("purpose", "from", "to", "for", "taker") for role in fact.roles
    )


def _is_among_counted(context: Context, phrase: Phrase) -> bool:
    """Say whether a subject such as "a bird" or "they" is drawn from what the story counts."""
    counted, entities, within = context.things.counted, context.entities, context.kinds.within
    if not counted or phrase.name or phrase.others:
        return False
    if phrase.pronoun:
        animate = any(entities.is_animate(kind) for thing in counted for kind in thing.kinds)
        rival = any(len(g) > 1 or entities.is_institution(g[0]) for g in entities.subjects)
        return phrase.pronoun == "they" and (animate or not entities.subjects) and not rival
    kinds = describe(phrase, context.lexicon, context.builder)
    return not phrase.noun or any(within(kinds, t.kinds) or within(t.kinds, kinds) for t in counted)
