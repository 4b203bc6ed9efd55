"""Finds a simple clause's verb, its subject and its thing."""

from collections.abc import Iterator, Sequence

from core.common.errors import MisreadingError
from core.engine.lexicon import Lexicon
from core.engine.model.forms import DURATIONS
from core.engine.model.statements import Clause, Fact, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    has_number,
    is_animate,
    is_asked,
    is_definite,
    is_each,
    is_one,
    measure_of,
    phrase_in,
    replaced,
    role_phrases,
    without,
)
from core.engine.reading.syntax.clashes import check_fact
from core.engine.reading.syntax.particles import with_verb
from core.engine.reading.syntax.scope import scoped

_TAKE_A_RECEIVER = ("gives", "buy", "make", "cost", "need", "earn", "pay", "get", "act", "scene")
_FURTHER = dict.fromkeys(("additional", "extra", "further"), Mark.ANOTHER)
_ASK_PAST_A_RECEIVER = ("gives", "need", "cost", "pay", "earn")  # "how much did it cost Ann?"


def arguments(clause: Clause, lexicon: Lexicon) -> Iterator[Fact]:
    """Yield the fact that a clause states or asks, and then any rate that is folded into it."""
    clause = _with_asked(_with_duration(with_verb(clause, lexicon), lexicon), lexicon)
    *receivers, thing = clause.objects or (None,)
    adverbs, roles = _split(clause.roles)
    if receivers and receivers[0] and thing:
        roles += (_receiver(clause, receivers[0], thing, lexicon),)
    marks = without((*clause.marks, *adverbs), Mark.LOOSE)
    fact = Fact(clause.span, clause.subject, clause.verb, thing, roles, None, marks)
    fact = _with_plain_measures(_as_had(fact, lexicon), lexicon)
    fact = _with_plain_subject(_active(fact, lexicon), lexicon)
    fact = _with_hoisted_roles(_with_plain_thing(fact, lexicon))
    verb = fact.verb or ("have" if Mark.THERE in fact.marks and not fact.subject else "be")
    fact = revised(fact, verb=verb, roles=tuple(_with_standard(r, lexicon) for r in fact.roles))
    check_fact(fact, lexicon)
    yield from scoped(fact, Role(Mark.EACH, fronted=True) in clause.roles, lexicon)


def _with_duration(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "plays the flute 25 minutes" as "plays the flute for 25 minutes"."""
    if len(clause.objects) != 2 or not lexicon.verbs.can(clause.verb, "event"):
        return clause
    thing, time = clause.objects
    is_taken = lexicon.verbs.can(clause.verb, "need") or is_animate(thing, lexicon)
    if (
        is_taken
        or has_number(thing)
        or not time.number
        or measure_of(time, lexicon) not in DURATIONS
    ):
        return clause
    return revised(clause, objects=(thing,), roles=(Role("for", time), *clause.roles))


def _split(roles: Sequence[Role]) -> tuple[tuple[str, ...], tuple[Role, ...]]:
    """Return the marks that adverbs leave, and the other roles."""
    adverbs = tuple([found.name for found in roles if not (found.phrase or found.clauses)])
    others = tuple([found for found in roles if found.phrase or found.clauses])
    return without(adverbs, Mark.LOOSE), others


def _active(fact: Fact, lexicon: Lexicon) -> Fact:
    """Turn "3 pens were sold" and "Ann was given 3 pens" round."""
    subject, thing = fact.subject, fact.thing
    if Mark.PASSIVE not in fact.marks or subject is None:
        return fact
    if thing and not (fact.verb and is_animate(subject, lexicon)):
        raise MisreadingError("a passive verb has no object", fact.span)
    agents = [
        r
        for r in fact.roles
        if r.name == "by" and r.phrase
        if thing or not r.phrase.number or r.phrase.determiner == "the"
    ]
    roles = tuple(found for found in fact.roles if found not in agents[:1])
    roles += (Role("to", subject),) if thing else ()
    agent = agents[0].phrase if agents else None
    return revised(fact, subject=agent, thing=thing or subject, roles=roles)


def _as_had(fact: Fact, lexicon: Lexicon) -> Fact:
    """Read "3 pens belong to Al", "remain with Al" and "are left with Al" as Al's having them."""
    things, holder, marks = fact.subject, fact.thing, fact.marks
    if things is None or things.name or things.noun and is_animate(things, lexicon):
        return fact
    if not (is_asked(things) or things.number):
        return fact
    if not (fact.verb == "have" and Mark.BE in marks and Mark.LEFT in marks):
        name = {"belong": "to", "remain": "with", "stay": "with", "": "with"}.get(fact.verb, "")
        holder = None if fact.thing else phrase_in(fact, name)
        marks = (*marks, *[Mark.LEFT] * (fact.verb in ("remain", "stay")))
    if holder is None or holder.number or not is_animate(holder, lexicon):
        return fact
    if holder.pronoun in ("it", "them"):
        return fact
    marks = without(marks, Mark.BE, Mark.PLURAL)
    return revised(dropping(fact, holder), subject=holder, verb="have", thing=things, marks=marks)


def _with_plain_measures(fact: Fact, lexicon: Lexicon) -> Fact:
    """Read "a distance of 8 miles" as "8 miles", unless something is said to have it."""
    for phrase in filter(None, (fact.subject, fact.thing, *role_phrases(fact))):
        inner, words = phrase.of, set(phrase.modifiers)
        if not (inner and inner.number and phrase.determiner == "a") or is_definite(inner):
            continue
        is_had = fact.verb == "have" and "ATTRIBUTE" in lexicon.terminals(phrase.noun)
        if (
            lexicon.fits(phrase.noun, "measure_noun")
            and not is_had
            and words <= {*_FURTHER, "combined"}
        ):
            marks = (*inner.marks, *(_FURTHER.get(word, Mark.TOTAL) for word in words))
            if phrase.noun == "score" and not inner.noun:
                inner = revised(inner, noun="point", plural=True)
            fact = replaced(fact, phrase, revised(inner, marks=marks, roles=phrase.roles))
    return fact


def _with_plain_subject(fact: Fact, lexicon: Lexicon) -> Fact:
    """Read "5 were present" as "5 were", "5 are there" as "there are 5", and "half" as a number."""
    thing = fact.thing or Phrase()
    words = [word for word in (*thing.modifiers, thing.noun) if word]
    is_bare = words and not (fact.verb or thing.determiner or thing.number)
    if is_bare and all(lexicon.fits(word, "always_idle") for word in words):
        fact = revised(fact, thing=None)
    if Mark.THERE in fact.marks and not (fact.verb or fact.thing):
        return revised(fact, subject=None, thing=fact.subject)
    if (part := fact.subject) and _is_a_fraction(part):
        return revised(fact, subject=revised(part, number=part.factor, factor=None))
    return fact


def _is_a_fraction(phrase: Phrase) -> bool:
    return phrase.factor is not None and phrase.factor.value < 1 and not phrase.marks


def _with_plain_thing(fact: Fact, lexicon: Lexicon) -> Fact:
    """Give the thing one form, however it was put: "half her pens", "0.6 of a pound"."""
    if (thing := fact.thing) is None:
        return fact
    if (inner := thing.of) and _is_a_fraction(thing):
        is_own = not inner.owner or inner.owner.pronoun
        if fact.verb and is_own and not lexicon.fits(inner.noun, "amount"):
            thing = revised(thing, number=thing.factor, factor=None)
    if _is_as_many(fact, thing, lexicon):
        thing = revised(inner or Phrase(), span=thing.span, marks=(Mark.AS,))
    is_share = thing.number and not thing.noun
    if inner and is_share and inner.determiner == "a" and measure_of(inner, lexicon):
        thing = revised(inner, number=thing.number, determiner="", marks=(Mark.OF_ONE,))
    if thing.noun == "occasion" and any(map(has_number, role_phrases(thing))):
        raise MisreadingError("the amount is the object, and is repeated", thing.span)
    if Mark.SHIFTED in thing.marks:
        return _unshifted(fact, thing, lexicon)
    return fact if thing is fact.thing else revised(fact, thing=thing)


def _unshifted(fact: Fact, thing: Phrase, lexicon: Lexicon) -> Fact:
    """Part a counted phrase from the object whose place it took: "played tag with 3 kids"."""
    old, counted = (
        thing.roles[0],
        revised(thing, roles=(), marks=without(thing.marks, Mark.SHIFTED)),
    )
    is_change = any(lexicon.verbs.can(fact.verb, t) for t in ("gains", "loses", "carries"))
    if thing.noun == "occasion" and is_change or measure_of(thing, lexicon) in DURATIONS:
        return revised(fact, thing=old.phrase, roles=(*fact.roles, Role(old.name, counted)))
    joined = f"{fact.verb} {old.name}"
    verb = joined if joined in lexicon.verbs.senses else fact.verb
    return revised(fact, verb=verb, thing=counted, roles=(*fact.roles, Role("for", old.phrase)))


def _is_as_many(fact: Fact, thing: Phrase, lexicon: Lexicon) -> bool:
    """Say whether "the same number" compares with another amount, and tells of no equal shares."""
    if not (
        lexicon.fits(thing.noun, "amount") and {"same", "equal", "identical"} & {*thing.modifiers}
    ):
        return False
    parties = [p for p in (fact.subject, *role_phrases(fact)) if p]
    is_shared = any(p.plural or p.others or is_each(p) or p.pronoun == "they" for p in parties)
    is_spread = Mark.EACH in fact.marks or any(role.name == "per" for role in fact.roles)
    return bool(fact.verb and fact.subject) and not (is_shared or is_spread)


def _with_hoisted_roles(fact: Fact) -> Fact:
    """Move what follows a counted phrase to its clause: "5 birds in a tree sang"."""
    subject = fact.subject
    is_sum = fact.verb in ("", "equal") and fact.thing and subject and not subject.noun
    is_counted = subject and (is_asked(subject) or subject.number and not is_sum)
    if subject and subject.factor and Mark.AS in subject.marks:  # "twice as many boys as girls"
        roles = tuple(revised(r, name="than") if r.name == "as" else r for r in subject.roles)
        subject, is_counted = revised(subject, roles=roles), True
    for name, phrase in (("subject", subject if is_counted else None), ("thing", fact.thing)):
        if phrase and phrase.roles:
            adverbs, roles = _split(phrase.roles)
            fact = revised(fact, roles=(*fact.roles, *roles), marks=(*fact.marks, *adverbs))
            fact = revised(fact, **{name: revised(phrase, roles=())})
    return fact


def _with_asked(clause: Clause, lexicon: Lexicon) -> Clause:
    """Put a question's fronted phrase where its answer would stand."""
    asked, subject = clause.asked, clause.subject
    if asked is None:
        if subject and is_asked(subject) and clause.objects and not clause.verb:
            _check_predicate(subject, clause.objects[0], clause)
        return clause
    if not clause.objects:
        is_given = (
            subject and is_animate(subject, lexicon) and lexicon.verbs.can(clause.verb, "gives")
        )
        is_passive = Mark.PASSIVE in clause.marks and not is_given  # "how many was Bo given?"
        return _as_measure(clause) if is_passive else revised(clause, asked=None, objects=(asked,))
    return _beside_an_object(clause, asked, lexicon)


def _as_measure(clause: Clause) -> Clause:
    return revised(clause, asked=None, roles=(*clause.roles, Role("for", clause.asked)))


def _beside_an_object(clause: Clause, asked: Phrase, lexicon: Lexicon) -> Clause:
    """Place what is asked in a clause that has an object: after a receiver, or as a measure."""
    last, is_alone = clause.objects[-1], len(clause.objects) == 1
    is_period = last.determiner == "a" and measure_of(last, lexicon) in DURATIONS
    if is_period and not (last.of or lexicon.verbs.can(clause.verb, "need")):
        raise MisreadingError("this is a rate, and no object", last.span)  # "earn a week"
    is_someone = is_alone and is_animate(last, lexicon) and not last.number
    takes_two = any(lexicon.verbs.can(clause.verb, trait) for trait in _ASK_PAST_A_RECEIVER)
    if takes_two and (is_someone or is_each(last)):
        return revised(clause, asked=None, objects=(last, asked))
    if asked.noun == "occasion" and is_alone and not has_number(last):
        counted = revised(asked, roles=(Role("for", last),), marks=(*asked.marks, Mark.SHIFTED))
        return revised(clause, asked=None, objects=(counted,))
    if not _may_measure(asked, clause.verb, lexicon):
        raise MisreadingError("the verb has no place for what is asked", clause.span)
    return _as_measure(clause)


def _may_measure(asked: Phrase, verb: str, lexicon: Lexicon) -> bool:
    """Say whether what is asked can be how long, how far or how often something is done."""
    if verb == "have":
        return bool(asked.attribute) or measure_of(asked, lexicon) in DURATIONS
    is_measure = asked.attribute or measure_of(asked, lexicon) or asked.noun in ("", "occasion")
    return bool(verb and is_measure)


def _check_predicate(asked: Phrase, thing: Phrase, clause: Clause) -> None:
    """Rule out the parse of "how much is the hat?" in which the hat is the object."""
    is_definite = thing.determiner in ("the", "each") or thing.name or thing.owner or thing.pronoun
    is_single = thing.determiner or is_one(thing) and thing.noun and not thing.attribute
    if is_definite or asked.attribute or is_single and not asked.noun:
        raise MisreadingError("what follows the verb is its subject", clause.span)


def _receiver(clause: Clause, receiver: Phrase, thing: Phrase, lexicon: Lexicon) -> Role:
    """Return the role of the first of two objects."""
    traits = lexicon.verbs.traits.get(clause.verb, frozenset())
    is_ridden = (
        "travel" in traits and lexicon.fits(receiver.noun, "vehicle") and not receiver.number
    )
    if is_ridden and measure_of(thing, lexicon) == "length" and thing.number:
        return Role("manner of", receiver)  # "rode the bus 3 miles"
    is_one_amount = (receiver.number and not thing.number) or (
        receiver.determiner == "some" and Mark.MORE in thing.marks
    )
    takes_two = not traits.isdisjoint(_TAKE_A_RECEIVER) or lexicon.fits(clause.verb, "owing")
    if is_one_amount or not (takes_two and _may_receive(clause, receiver, thing, lexicon)):
        raise MisreadingError("this verb does not take these two objects", clause.span)
    if receiver.pronoun == "she" and thing.noun and not (thing.determiner or thing.number):
        raise MisreadingError("'her' is the owner", receiver.span)
    if not traits.isdisjoint(("need", "cost")) and "gives" not in traits:
        return Role("agent", receiver)
    return Role("for" if traits.isdisjoint(("gives", "pay")) else "to", receiver)


def _may_receive(clause: Clause, receiver: Phrase, thing: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a first object is someone, or is like "takes the bus 2 hours"."""
    if lexicon.fits(clause.verb, "handing") and receiver.determiner in ("each", "the"):
        return True
    is_timed = lexicon.verbs.can(clause.verb, "need") and measure_of(thing, lexicon) in DURATIONS
    is_doer = receiver.determiner and not measure_of(receiver, lexicon)
    is_dummy = (clause.subject or Phrase()).pronoun == "it"
    return is_animate(receiver, lexicon) or bool(is_timed and is_doer and is_dummy)


def _with_standard(found: Role, lexicon: Lexicon) -> Role:
    """Unfold the clauses of a role, if it is "than"."""
    if found.name != "than":
        return found
    phrase = found.phrase and revised(
        found.phrase, roles=tuple(_with_standard(inner, lexicon) for inner in found.phrase.roles)
    )
    clauses = tuple(_standard(clause, lexicon) for clause in found.clauses)
    return revised(found, phrase=phrase, clauses=clauses)


def _standard(clause: Clause, lexicon: Lexicon) -> Fact:
    """Unfold what follows "than". Whatever it leaves out is as in the main clause."""
    is_bare = not (clause.subject or clause.marks or clause.particle)
    if is_bare and "NOUN" in lexicon.terminals(clause.verb):
        raise MisreadingError("this is a noun, and no verb", clause.span)  # "than chips"
    if clause.particle:
        clause = with_verb(clause, lexicon)
    roles = [found for found in clause.roles if found.phrase]
    for inner in (inner for found in clause.roles for inner in found.clauses):
        goods, marks = next(iter(inner.objects), None), (Mark.ACTIVITY, Mark.DOING)
        roles.append(Role("doing", Phrase(inner.span, inner.verb, of=goods, marks=marks)))
    verb, thing = "" if clause.verb == "do" else clause.verb, next(iter(clause.objects), None)
    adverbs = _split(clause.roles)[0]
    return Fact(
        clause.span, clause.subject, verb, thing, (*roles,), None, (*clause.marks, *adverbs)
    )
