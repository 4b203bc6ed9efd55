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
    measure_of,
    phrase_in,
    replaced,
    role_phrases,
    without,
)
from core.engine.reading.syntax.clashes import check_fact
from core.engine.reading.syntax.scope import scoped

_TAKE_A_RECEIVER = ("gives", "buy", "make", "cost", "need", "earn", "pay", "get", "act", "scene")
_FURTHER = dict.fromkeys(("additional", "extra", "further"), Mark.ANOTHER)
_ASK_PAST_A_RECEIVER = ("gives", "need", "cost", "pay", "earn")  # "how much did it cost Ann?"


def arguments(clause: Clause, lexicon: Lexicon) -> Iterator[Fact]:
    """Yield the fact that a clause states or asks, and then any rate that is folded into it."""
    clause = _with_asked(_with_duration(_with_verb(clause, lexicon), lexicon), lexicon)
    *receivers, thing = clause.objects or (None,)
    adverbs, roles = _split(clause.roles)
    if receivers and receivers[0] and thing:
        roles += (_receiver(clause, receivers[0], thing, lexicon),)
    marks = without((*clause.marks, *adverbs), Mark.LOOSE)
    fact = Fact(clause.span, clause.subject, clause.verb, thing, roles, None, marks)
    fact = _with_plain_measures(_as_had(fact, lexicon), lexicon)
    fact = _with_hoisted_roles(_with_plain_thing(_active(fact, lexicon), lexicon))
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


def _with_plain_thing(fact: Fact, lexicon: Lexicon) -> Fact:
    """Give the thing one form, however it was put: "half her pens", "0.6 of a pound"."""
    thing = fact.thing
    words = [word for word in (*thing.modifiers, thing.noun) if word] if thing else []
    is_bare = thing and not (fact.verb or thing.determiner or thing.number)
    if is_bare and words and all(lexicon.fits(word, "always_idle") for word in words):
        fact, thing = revised(fact, thing=None), None  # "were present"
    if Mark.THERE in fact.marks and not fact.verb and fact.subject and not thing:
        fact, thing = revised(fact, subject=None, thing=fact.subject), fact.subject
    if (part := fact.subject) and part.factor and part.factor.value < 1 and not part.marks:
        fact = revised(fact, subject=revised(part, number=part.factor, factor=None))
    if thing is None:
        return fact
    if (inner := thing.of) and thing.factor and thing.factor.value < 1 and not thing.marks:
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
    is_change = any(lexicon.verbs.can(fact.verb, t) for t in ("gains", "loses", "carries"))
    is_extent = thing.noun == "occasion" and is_change or measure_of(thing, lexicon) in DURATIONS
    if Mark.SHIFTED in thing.marks and is_extent:  # "watched TV for 2 hours and 3 hours"
        extent = revised(thing, roles=(), marks=without(thing.marks, Mark.SHIFTED))
        roles = (*fact.roles, Role(thing.roles[0].name, extent))
        return revised(fact, thing=thing.roles[0].phrase, roles=roles)
    if Mark.SHIFTED in thing.marks:  # "played tag with 3 kids"
        joined = f"{fact.verb} {thing.roles[0].name}"
        verb = joined if joined in lexicon.verbs.senses else fact.verb
        fact = revised(fact, verb=verb, roles=(*fact.roles, Role("for", thing.roles[0].phrase)))
        thing = revised(thing, roles=(), marks=without(thing.marks, Mark.SHIFTED))
    return fact if thing is fact.thing else revised(fact, thing=thing)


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


def _with_verb(clause: Clause, lexicon: Lexicon) -> Clause:
    """Join a verb to its particle, or to the preposition of "calls for" and "starts with"."""
    if clause.particle:
        clause = _with_particle(clause, lexicon)
    _check_paid(clause, lexicon)
    senses, thing = lexicon.verbs.senses, clause.objects[0] if len(clause.objects) == 1 else None
    if thing and not has_number(thing) and not thing.determiner:
        idiom = " ".join((clause.verb, *thing.modifiers, thing.noun)).strip()
        if not clause.verb and "PARTICIPLE" in lexicon.terminals(idiom):
            raise MisreadingError("this is the verb, and no noun", thing.span)  # "are split"
        if clause.verb and idiom in senses and idiom != clause.verb:
            return revised(clause, verb=idiom, objects=())  # "get ready"
    first = next((found for found in clause.roles if found.phrase and not found.fronted), None)
    if first is None or first.phrase is None:
        return clause
    inner, joined = first.phrase, f"{clause.verb} {first.name}"
    others = tuple(found for found in clause.roles if found is not first)
    is_open = not (clause.objects or Mark.PASSIVE in clause.marks)
    if (
        is_open
        and (not clause.asked or first.name == "with" and not (inner.number or is_definite(inner)))
        and is_transitive(joined, lexicon)
    ):
        return revised(clause, verb=joined, objects=(inner,), roles=others)
    is_far = is_open and inner.number and measure_of(inner, lexicon) == "length"
    is_part = is_open and inner.number and inner.of and measure_of(inner.of, lexicon) == "length"
    is_cut = first.name == "from" and is_transitive(f"{clause.verb} off", lexicon)
    if is_cut and (is_far or is_part):
        raise MisreadingError("the particle belongs to the verb", clause.span)  # "cut off 2 feet"
    is_speed = first.name == "at" and any(found.name == "per" for found in others)
    if is_far and is_speed and lexicon.verbs.can(clause.verb, "travel"):  # "at 80 km per hour"
        return revised(clause, objects=(inner,), roles=others)
    is_game = thing and not (has_number(thing) or thing.determiner or thing.plural)
    is_counted = has_number(inner) or inner.determiner == "some"
    if is_game and is_counted and first.name == "with" and (is_animate(inner, lexicon) or inner.of):
        return revised(clause, objects=(_shifted(inner, clause.objects[0]),), roles=others)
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
    last, asked = clause.objects[-1] if clause.objects else None, clause.asked
    measure = measure_of(last, lexicon) if last and clause.particle in ("in", "on", "over") else ""
    if measure in DURATIONS or measure and asked and last and not last.number:
        raise MisreadingError("the preposition belongs to the unit", clause.span)
    is_total = any(found.name == "total" for found in clause.roles) or last and last.noun == "total"
    is_total = is_total and clause.particle == "in"
    is_verb = is_transitive(joined, lexicon) if is_stranded else joined in lexicon.verbs.senses
    is_uncounted = asked and (measure_of(asked, lexicon) or lexicon.verbs.can(joined, "scene"))
    if clause.verb and is_verb and not (is_total and (last or is_uncounted)):
        return revised(clause, verb=joined, particle="", marks=without(clause.marks, Mark.STRANDED))
    if clause.verb and not is_stranded and lexicon.fits(clause.particle, "directional"):
        return revised(clause, verb=joined, particle="")  # a verb that no page lists
    if is_total or not (is_stranded and asked):
        raise MisreadingError(f"{joined!r} is not a verb of the grammar", clause.span)
    is_lasting = clause.particle == "for" and (
        asked.attribute or measure_of(asked, lexicon) in DURATIONS
    )
    if clause.verb and not (last or is_lasting):
        raise MisreadingError("this preposition has no phrase", clause.span)
    bare = revised(clause, particle="", asked=None)
    if last and clause.particle == "with" and not has_number(clause.objects[0]):
        return revised(bare, objects=(_shifted(asked, clause.objects[0]),))
    return revised(bare, roles=(*clause.roles, Role(clause.particle, asked)))


def _shifted(counted: Phrase, game: Phrase) -> Phrase:
    """Make the kids of "played tag with 3 kids" the object, since they are what is counted."""
    return revised(counted, roles=(Role("with", game),), marks=(*counted.marks, Mark.SHIFTED))


def is_transitive(verb: str, lexicon: Lexicon) -> bool:
    """Say whether some sense of a verb takes an object."""
    return any("intransitive" not in sense.frame for sense in lexicon.verbs.senses.get(verb, ()))


def _with_asked(clause: Clause, lexicon: Lexicon) -> Clause:
    """Put a question's fronted phrase where its answer would stand."""
    asked, subject = clause.asked, clause.subject
    if asked is None:
        if subject and is_asked(subject) and clause.objects and not clause.verb:
            _check_predicate(subject, clause.objects[0], clause)
        return clause
    as_role = revised(clause, asked=None, roles=(*clause.roles, Role("for", asked)))
    if not clause.objects:
        is_given = (
            subject and is_animate(subject, lexicon) and lexicon.verbs.can(clause.verb, "gives")
        )
        is_passive = Mark.PASSIVE in clause.marks and not is_given  # "how many was Bo given?"
        return as_role if is_passive else revised(clause, asked=None, objects=(asked,))
    last = clause.objects[-1]
    is_period = last.determiner == "a" and measure_of(last, lexicon) in DURATIONS
    if is_period and not (last.of or lexicon.verbs.can(clause.verb, "need")):
        raise MisreadingError("this is a rate, and no object", last.span)  # "earn a week"
    is_someone = len(clause.objects) == 1 and is_animate(last, lexicon) and not last.number
    takes_two = any(lexicon.verbs.can(clause.verb, trait) for trait in _ASK_PAST_A_RECEIVER)
    if takes_two and (is_someone or is_each(last)):
        return revised(clause, asked=None, objects=(last, asked))
    if asked.noun == "occasion" and len(clause.objects) == 1 and not has_number(last):
        counted = revised(asked, roles=(Role("for", last),), marks=(*asked.marks, Mark.SHIFTED))
        return revised(clause, asked=None, objects=(counted,))
    if clause.verb == "have" and not (asked.attribute or measure_of(asked, lexicon) in DURATIONS):
        raise MisreadingError("the verb has no place for what is asked", clause.span)
    is_measure = asked.attribute or measure_of(asked, lexicon) or asked.noun in ("", "occasion")
    if is_measure and clause.verb:
        return as_role
    raise MisreadingError("the verb has no place for what is asked", clause.span)


def _check_predicate(asked: Phrase, thing: Phrase, clause: Clause) -> None:
    """Rule out the parse of "how much is the hat?" in which the hat is the object."""
    is_definite = thing.determiner in ("the", "each") or thing.name or thing.owner or thing.pronoun
    if is_definite or asked.attribute or thing.determiner and not asked.noun:
        raise MisreadingError("what follows the verb is its subject", clause.span)


def _receiver(clause: Clause, receiver: Phrase, thing: Phrase, lexicon: Lexicon) -> Role:
    """Return the role of the first of two objects."""
    traits, measure = lexicon.verbs.traits.get(clause.verb, frozenset()), measure_of(thing, lexicon)
    is_ridden = (
        "travel" in traits and lexicon.fits(receiver.noun, "vehicle") and not receiver.number
    )
    if is_ridden and measure == "length" and thing.number:  # "rode the bus 3 miles"
        return Role("manner of", receiver)
    is_one_amount = (receiver.number and not thing.number) or (
        receiver.determiner == "some" and Mark.MORE in thing.marks
    )
    takes_two = not traits.isdisjoint(_TAKE_A_RECEIVER) or lexicon.fits(clause.verb, "owing")
    is_timed = "need" in traits and measure in DURATIONS and not measure_of(receiver, lexicon)
    is_doer = is_timed and receiver.determiner and clause.subject and clause.subject.pronoun == "it"
    is_doer = (
        is_doer or lexicon.fits(clause.verb, "handing") and receiver.determiner in ("each", "the")
    )
    if not takes_two or not (is_doer or is_animate(receiver, lexicon)) or is_one_amount:
        raise MisreadingError("this verb does not take these two objects", clause.span)
    if receiver.pronoun == "she" and thing.noun and not (thing.determiner or thing.number):
        raise MisreadingError("'her' is the owner", receiver.span)
    if not traits.isdisjoint(("need", "cost")) and "gives" not in traits:
        return Role("agent", receiver)
    return Role("for" if traits.isdisjoint(("gives", "pay")) else "to", receiver)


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
        clause = _with_verb(clause, lexicon)
    roles = [found for found in clause.roles if found.phrase]
    for inner in (inner for found in clause.roles for inner in found.clauses):
        goods, marks = next(iter(inner.objects), None), (Mark.ACTIVITY, Mark.DOING)
        roles.append(Role("doing", Phrase(inner.span, inner.verb, of=goods, marks=marks)))
    verb, thing = "" if clause.verb == "do" else clause.verb, next(iter(clause.objects), None)
    adverbs = _split(clause.roles)[0]
    return Fact(
        clause.span, clause.subject, verb, thing, (*roles,), None, (*clause.marks, *adverbs)
    )
