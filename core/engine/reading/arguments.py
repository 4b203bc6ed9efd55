"""Finds a simple clause's verb, subject and thing, and writes down the scope of each "each"."""

from collections.abc import Callable, Iterator

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, Role, Statement, revised
from core.engine.parse.clause import Clause
from core.engine.reading.phrases import (
    has_number,
    is_animate,
    is_asked,
    is_each,
    measure_of,
    role,
    without,
)
from core.model.errors import MisreadingError

Unfold = Callable[[Clause, Lexicon], Iterator[Statement]]

OWN = "own"  # marks a rate that is of the lot just told, and of no other

_TAKE_A_RECEIVER = ("gives", "buy", "make", "cost", "need", "earn", "pay", "get", "act", "scene")
_AGENTIVE = {
    "event",
    "put",
    "places",
    "carries",
    "covering",
    "give",
    "gives",
    "loses",
    "buy",
    "sell",
    "trade",
    "gains",
    "acquires",
    "uniform",
}
_SHARING = ("in", "on", "into", "to", "for", "from", "at", "during", "with", "by")


def arguments(clause: Clause, lexicon: Lexicon, unfold: Unfold) -> Iterator[Statement]:
    """Yield the fact that a clause states or asks, and then any rate that is folded into it."""
    clause = _with_asked(_with_verb(clause, lexicon), lexicon)
    marks = [*clause.marks, *(r.name for r in clause.roles if not (r.phrase or r.clauses))]
    roles = [role for role in clause.roles if role.phrase or role.clauses]
    subject, (*receiver, thing) = clause.subject, clause.objects or (None,)
    if receiver and receiver[0] and thing:
        roles.append(_receiver(clause, receiver[0], thing, lexicon))
    if (
        "passive" in marks
        and subject
        and not (thing and clause.verb and is_animate(subject, lexicon))
    ):
        if thing:
            raise MisreadingError("a passive verb has no object", clause.span)
        agent = next(
            (r for r in roles if r.name == "by" and r.phrase and not r.phrase.number), None
        )
        subject, thing = agent.phrase if agent else None, subject
        roles = [role for role in roles if role is not agent]
    elif "passive" in marks and subject:  # "Ann was given 3 pens"
        agent = next((role for role in roles if role.name == "by"), None)
        roles = [*(role for role in roles if role is not agent), Role("to", subject)]
        subject = agent.phrase if agent else None
    if (
        not clause.verb
        and thing
        and not thing.determiner
        and not thing.number
        and all(lexicon.fits(w, "always_idle") for w in (*thing.modifiers, thing.noun) if w)
        and (thing.noun or thing.modifiers)
    ):
        thing = None  # "were present"
    if "there" in marks and not clause.verb and subject and not thing:
        subject, thing = None, subject
    if (
        thing
        and thing.factor
        and thing.factor.value < 1
        and thing.of
        and not thing.marks
        and clause.verb
        and not lexicon.fits(thing.of.noun, "amount")
        and (not thing.of.owner or thing.of.owner.pronoun)
    ):
        thing = revised(thing, number=thing.factor, factor=None)  # "half her daisies"
    if thing and thing.number and thing.of and not thing.noun and thing.of.determiner == "a":
        if measure_of(thing.of, lexicon):  # "0.6 of a pound"
            thing = revised(thing.of, number=thing.number, determiner="", marks=("of one",))
    if thing and "shifted" in thing.marks:  # "played tag with 3 kids"
        roles.append(Role("for", thing.roles[0].phrase))
        if f"{clause.verb} {thing.roles[0].name}" in lexicon.verbs.senses:
            clause = revised(clause, verb=f"{clause.verb} {thing.roles[0].name}")
        thing = revised(thing, roles=(), marks=without(thing.marks, "shifted"))
    for phrase in (subject, thing):
        is_sum = (
            phrase is subject
            and clause.verb in ("", "equal")
            and thing is not None
            and phrase is not None
            and not phrase.noun
            and not is_asked(phrase)
        )
        if (
            phrase
            and phrase.roles
            and (is_asked(phrase) or phrase is thing or phrase.number)
            and not is_sum
        ):
            marks += [role.name for role in phrase.roles if not (role.phrase or role.clauses)]
            roles += [role for role in phrase.roles if role.phrase or role.clauses]
            bare = revised(phrase, roles=())
            subject, thing = (bare, thing) if phrase is subject else (subject, bare)
    roles = [_with_standard(role, lexicon) for role in roles]
    verb = clause.verb or ("have" if "there" in marks and not subject else "be")
    fact = Fact(clause.span, subject, verb, thing, tuple(roles), None, tuple(marks))
    _check_types(fact, lexicon)
    yield from _scoped(fact, lexicon)


def _with_verb(clause: Clause, lexicon: Lexicon) -> Clause:
    """Join a verb to its particle, or to the preposition of "calls for" and "starts with"."""
    senses, verb = lexicon.verbs.senses, clause.verb
    joined = f"{verb} {clause.particle}".strip()
    is_stranded = "stranded" in clause.marks and bool(clause.particle)
    is_timed = (
        clause.particle in ("in", "on")
        and bool(clause.objects)
        and measure_of(clause.objects[-1], lexicon) in ("time", "days", "calendar")
    )
    if is_timed:
        raise MisreadingError("the preposition belongs to the time", clause.span)
    if (
        clause.particle
        and verb
        and joined in senses
        and (not is_stranded or _takes_it(joined, lexicon))
    ):
        clause = revised(clause, verb=joined, particle="", marks=without(clause.marks, "stranded"))
    elif is_stranded and clause.asked and not _is_dangling(clause):
        asked = clause.asked
        if not clause.objects and clause.verb:
            raise MisreadingError("this preposition has no phrase", clause.span)
        if clause.objects and not has_number(clause.objects[0]) and clause.particle == "with":
            shifted = revised(
                asked, roles=(Role("with", clause.objects[0]),), marks=(*asked.marks, "shifted")
            )
            return revised(clause, particle="", asked=None, objects=(shifted,))
        return revised(
            clause, particle="", asked=None, roles=(*clause.roles, Role(clause.particle, asked))
        )
    elif clause.particle:
        raise MisreadingError(f"{joined!r} is not a verb of the grammar", clause.span)
    if (
        len(clause.objects) == 1
        and not has_number(last := clause.objects[0])
        and not last.determiner
    ):
        if (
            idiom := " ".join((clause.verb, *last.modifiers, last.noun)).strip()
        ) in senses and idiom != clause.verb:
            return revised(clause, verb=idiom, objects=())  # "get ready"
    roles = [role for role in clause.roles if role.phrase and not role.fronted]
    if roles and not clause.objects and not (clause.asked and roles[0].name != "with"):
        first, joined = roles[0], f"{clause.verb} {roles[0].name}"
        if (
            joined in senses
            and first.phrase
            and _takes_it(joined, lexicon)
            and "passive" not in clause.marks
        ):
            others = tuple(role for role in clause.roles if role is not first)
            return revised(clause, verb=joined, objects=(first.phrase,), roles=others)
    if roles and len(clause.objects) == 1 and roles[0].name == "with" and roles[0].phrase:
        thing, inner = clause.objects[0], roles[0].phrase
        is_counted = has_number(inner) or inner.determiner == "some"
        if (
            is_counted
            and not (has_number(thing) or thing.determiner or thing.plural)
            and is_animate(inner, lexicon) | bool(inner.of)
        ):
            shifted = revised(inner, roles=(Role("with", thing),), marks=(*inner.marks, "shifted"))
            return revised(
                clause,
                objects=(shifted,),
                roles=tuple(r for r in clause.roles if r is not roles[0]),
            )
    return clause


def _is_dangling(clause: Clause) -> bool:
    """In "have in total", the preposition is not left over from the question's phrase."""
    return clause.particle == "in" and any(role.name == "total" for role in clause.roles)


def _takes_it(verb: str, lexicon: Lexicon) -> bool:
    return any("intransitive" not in sense.frame for sense in lexicon.verbs.senses[verb])


def _with_asked(clause: Clause, lexicon: Lexicon) -> Clause:
    """Put a question's fronted phrase where its answer would stand."""
    asked = clause.asked
    if asked is None:
        subject = clause.subject
        if subject and is_asked(subject) and clause.objects and not clause.verb:
            thing = clause.objects[0]
            if (
                thing.determiner in ("the", "each")
                or thing.name
                or thing.owner
                or thing.pronoun
                or subject.attribute
                or not subject.noun
                and thing.determiner
            ):
                raise MisreadingError("what follows the verb is its subject", clause.span)
        return clause
    if "passive" in clause.marks and not clause.objects or not clause.objects:
        if "passive" in clause.marks:
            return revised(clause, asked=None, roles=(*clause.roles, Role("for", asked)))
        return revised(clause, asked=None, objects=(asked,))
    is_measure = asked.attribute or measure_of(asked, lexicon) or asked.noun in ("", "occasion")
    last = clause.objects[-1]
    takes_two = any(
        lexicon.verbs.can(clause.verb, t) for t in ("gives", "need", "cost", "pay", "earn")
    )
    if (
        len(clause.objects) == 1
        and takes_two
        and is_animate(last, lexicon)
        and not last.number
        or is_each(last)
        and takes_two
    ):
        return revised(clause, asked=None, objects=(last, asked))
    if is_measure and clause.verb:
        return revised(clause, asked=None, roles=(*clause.roles, Role("for", asked)))
    raise MisreadingError("the verb has no place for what is asked", clause.span)


def _receiver(clause: Clause, receiver: Phrase, thing: Phrase, lexicon: Lexicon) -> Role:
    traits = lexicon.verbs.traits.get(clause.verb, frozenset())
    if "travel" in traits and lexicon.fits(receiver.noun, "vehicle") and not receiver.number:
        if measure_of(thing, lexicon) == "length" and thing.number:  # "rode the bus 3 miles"
            return Role("manner of", receiver)
    is_period = thing.determiner == "a" and measure_of(thing, lexicon) and receiver.number
    is_split = (
        receiver.number
        and (thing.determiner == "some" or not thing.number)
        or receiver.determiner == "some"
        and "more" in thing.marks
    )
    if (
        traits.isdisjoint(_TAKE_A_RECEIVER)
        or not is_animate(receiver, lexicon)
        or is_period
        or is_split
    ):
        raise MisreadingError("this verb does not take these two objects", clause.span)
    if receiver.pronoun == "she" and not thing.determiner and not thing.number and thing.noun:
        raise MisreadingError("'her' is the owner", receiver.span)
    if not traits.isdisjoint(("need", "cost")) and "gives" not in traits:
        return Role("agent", receiver)
    return Role("to" if not traits.isdisjoint(("gives", "pay")) else "for", receiver)


def _with_standard(found: Role, lexicon: Lexicon) -> Role:
    if found.name != "than":
        return found
    phrase = found.phrase and revised(
        found.phrase, roles=tuple(_with_standard(r, lexicon) for r in found.phrase.roles)
    )
    return revised(
        found, phrase=phrase, clauses=tuple(_standard(c, lexicon) for c in found.clauses)
    )


def _standard(clause: Clause, lexicon: Lexicon) -> Fact:
    """Unfold what follows "than". Whatever it leaves out is as in the main clause."""
    if clause.particle:
        clause = _with_verb(clause, lexicon)
    roles = tuple(role for role in clause.roles if role.phrase)
    roles += tuple(
        Role(
            "doing",
            Phrase(
                inner.span,
                inner.verb,
                of=inner.objects[0] if inner.objects else None,
                marks=("activity", "doing"),
            ),
        )
        for role in clause.roles
        for inner in role.clauses
    )
    marks = (*clause.marks, *(r.name for r in clause.roles if not (r.phrase or r.clauses)))
    verb = "" if clause.verb == "do" else clause.verb
    return Fact(
        clause.span, clause.subject, verb, next(iter(clause.objects), None), roles, None, marks
    )


def _check_types(fact: Fact, lexicon: Lexicon) -> None:
    thing = fact.thing
    subject, traits = fact.subject, lexicon.verbs.traits.get(fact.verb, frozenset())
    if (fact.verb == "have" and not thing and "gap" not in fact.marks) or (
        fact.verb == "be" and "there" in fact.marks and subject and thing
    ):
        raise MisreadingError("this verb lacks its object, or has one too many", fact.span)
    if (
        fact.verb == "be"
        and thing
        and thing.noun == ""
        and thing.number
        and role(fact, "doing")
        and not subject
    ):
        raise MisreadingError("this number has no noun", fact.span)
    if (
        fact.verb == "go"
        and thing
        and not thing.determiner
        and "GERUND" in lexicon.terminals(thing.noun)
    ):
        raise MisreadingError("this is the verb, and no noun", thing.span)
    if (
        fact.verb == "be"
        and is_asked(thing)
        and subject
        and (
            role(subject, "than")
            or (
                subject.noun
                and not (subject.determiner or subject.owner or subject.number)
                and (
                    not subject.plural
                    or thing
                    and (thing.of or thing.noun and not measure_of(thing, lexicon))
                    or thing
                    and not thing.noun
                    and not thing.attribute
                    and "is" not in fact.marks
                    and "total" not in fact.marks
                    and not fact.per
                )
            )
        )
    ):
        raise MisreadingError("this is no subject", subject.span)
    if (
        fact.verb == "be"
        and is_asked(thing)
        and subject
        and subject.modifiers
        and "GERUND" in lexicon.terminals(subject.noun)
    ):
        raise MisreadingError("this is the verb, and no noun", subject.span)
    if (
        thing
        and thing.number
        and thing.number.value < 1
        and not thing.noun
        and not thing.of
        and role(fact, "per")
    ):
        raise MisreadingError("this is a fraction of the unit", thing.span)
    for phrase in (subject, thing, *(found.phrase for found in fact.roles)):
        for part in (phrase, phrase.of) if phrase else ():
            if (
                part
                and part.others
                and part.others[-1].modifiers
                and not part.plural
                and "QUALITY" in lexicon.terminals(part.noun)
                and part.determiner != "a"
            ):
                raise MisreadingError("'and' joins the two modifiers", part.span)
    senses = lexicon.verbs.senses.get(fact.verb, ())
    if thing and is_asked(thing) and not thing.attribute and fact.verb != "be" and senses:
        if not measure_of(thing, lexicon) and all("intransitive" in s.frame for s in senses):
            raise MisreadingError("this verb takes no object", fact.span)
    if subject and subject.pronoun == "that" and is_asked(thing):
        raise MisreadingError("'that' stands for the story's things", fact.span)
    if thing and thing.others and has_number(thing) and not {"operator", "joint"} & {*thing.marks}:
        raise MisreadingError("each amount of a list is an object of its own", fact.span)
    if (
        subject
        and subject.number
        and not is_animate(subject, lexicon)
        and traits
        and traits <= _AGENTIVE
    ):
        raise MisreadingError("things do not do this", fact.span)
    if fact.verb.endswith((" in", " on")) and (is_each(thing) or (not thing and role(fact, "per"))):
        raise MisreadingError("the preposition belongs to 'each'", fact.span)
    if "imperative" in fact.marks:
        raise MisreadingError("an instruction is not read", fact.span)
    if (
        fact.verb == "do"
        and is_asked(fact.subject)
        and thing
        and "question" in fact.marks
        and not is_animate(fact.subject, lexicon)
    ):
        raise MisreadingError("'do' is the auxiliary of the question", fact.span)
    if (
        fact.verb == "be"
        and thing
        and thing.noun.endswith("ing")
        and not thing.determiner
        and lexicon.terminals(thing.noun) & {"GERUND"}
    ):
        raise MisreadingError("this is the verb, and no noun", thing.span)
    if (
        thing
        and is_asked(thing)
        and thing.noun in ("occasion", "time")
        and "than" in [r.name for r in fact.roles]
        and not thing.marks
    ):
        raise MisreadingError("'times as many' is one phrase", thing.span)
    names = [r.name for r in fact.roles if r.name in ("to", "than", "by", "with")]
    if len(names) > len(set(names)):
        raise MisreadingError("a preposition fills its slot twice", fact.span)
    for found in fact.roles:
        phrase = found.phrase
        if phrase is None:
            continue
        is_verb = (
            not phrase.determiner and not phrase.plural and phrase.noun in lexicon.verbs.senses
        )
        if (
            found.name in ("after", "before")
            and not phrase.noun
            and (phrase.determiner == "some" or phrase.number)
        ):
            raise MisreadingError("this is the subject of a clause", phrase.span)
        if (
            found.name == "than"
            and phrase.number
            and not phrase.noun
            and not phrase.of
            and role(phrase, "than", "as")
        ):
            raise MisreadingError("this number is a factor", phrase.span)
        if (
            thing
            and any(other.number and other.noun in ("", thing.noun) for other in phrase.others)
            and fact.verb != "be"
        ):
            raise MisreadingError("this is another object of the verb", phrase.span)
        if (
            found.name in ("at", "in")
            and lexicon.fits(phrase.noun, "idiom")
            and not phrase.of
            and not phrase.owner
            and set(phrase.modifiers) <= {"same"}
        ):
            raise MisreadingError("this phrase is an adverb", phrase.span)
        if (
            found.name == "doing"
            and phrase.noun in ("begin", "start", "begin with", "start with")
            and not phrase.of
        ):
            raise MisreadingError("this phrase is an adverb", phrase.span)
        if found.name == "with" and is_each(phrase) and role(fact, "doing"):
            raise MisreadingError("this is the subject of a clause", phrase.span)
        if found.name == "after" and phrase.number and is_animate(phrase, lexicon):
            raise MisreadingError("this is the subject of a clause", phrase.span)
        if found.name == "at" and phrase.noun == "time" and phrase.determiner == "a":
            raise MisreadingError("'at a time' is a rate", phrase.span)
        if found.name == "than" and is_verb and thing and thing.attribute:
            raise MisreadingError("this is a verb, and no thing", phrase.span)
        if (
            found.name == "to"
            and is_verb
            and not phrase.owner
            and not lexicon.fits(phrase.noun, "destination")
        ):
            raise MisreadingError("this is a verb, and no place", phrase.span)
        if (
            found.name in ("than", "as")
            and phrase.determiner == "some"
            and (phrase.roles or found.name == "as")
        ):
            raise MisreadingError("'as many' belongs to the number before it", phrase.span)
        if found.name == "among" and phrase.pronoun and not lexicon.verbs.can(fact.verb, "share"):
            raise MisreadingError("'between them' means in all", phrase.span)
        if found.name in ("in", "on") and phrase.noun == "total":
            raise MisreadingError("'in total' is an adverb", phrase.span)
    is_dated = bool(thing and thing.determiner == "the" and not thing.number and role(fact, "for"))
    if (
        thing
        and (is_each(thing) or is_dated)
        and lexicon.fits(thing.noun, "time")
        and fact.verb != "be"
    ):
        raise MisreadingError("this is a time, and no thing", thing.span)
    if thing and thing.noun == "time" and thing.number:
        raise MisreadingError("'times' counts occasions", thing.span)
    if (
        thing
        and "than" in names
        and not (
            thing.factor or thing.marks or thing.of or fact.verb == "be" or "more" in fact.marks
        )
    ):
        raise MisreadingError("nothing is compared here", fact.span)


def _scoped(fact: Fact, lexicon: Lexicon) -> Iterator[Fact]:
    """Move each "each" and "per" to `Fact.per`. A price or a size gets a fact of its own."""
    roles, marks = list(fact.roles), fact.marks
    pers = [
        role
        for role in roles
        if role.name == "per" or (is_each(role.phrase) and role.name in _SHARING)
    ]
    is_floating, thing = "each" in marks, fact.thing
    if thing and thing.plural and not pers and (price := _amount_role(roles, lexicon)):
        is_money = price.phrase is not None and measure_of(price.phrase, lexicon) == "money"
        is_floating = is_floating or is_money and price.name == "at"  # "3 pies at $7"
    if (
        thing
        and is_each(thing)
        and not has_number(thing)
        and (price := _amount_role(roles, lexicon))
    ):
        # "sold each pie for $2", "put each ... "
        pers, thing = [Role("per", thing)], revised(thing, determiner="")
    roles = [role for role in roles if role not in pers]
    if even := next(
        (
            r
            for r in roles
            if r.name == "with"
            and r.phrase
            and not {"same", "equal"}.isdisjoint(r.phrase.modifiers)
        ),
        None,
    ):
        yield revised(fact, roles=tuple(r for r in roles if r is not even), marks=(*marks, "equal"))
        return
    folded = _amount_role(roles, lexicon) if pers or is_floating else None
    if (
        folded
        and folded.phrase
        and (
            thing is None
            or has_number(thing)
            or thing.determiner
            or thing.plural
            or not folded.name == "for"
            or measure_of(folded.phrase, lexicon) == "money"
        )
    ):
        # "3 pens for $2 each", "4 bags with 5 figs in each", "120 miles at 40 miles an hour"
        roles.remove(folded)
        top = (
            folded.phrase.of
            if folded.phrase.noun in ("speed", "rate", "price", "pace") and folded.phrase.of
            else folded.phrase
        )
        per = pers[0].phrase if pers else Phrase(determiner="each")
        verb = "cost" if measure_of(top, lexicon) == "money" else "hold"
        yield revised(fact, thing=thing, roles=(*roles, *pers[1:]), marks=without(marks, "each"))
        for each in (revised(top, others=()), *top.others):
            yield Fact(fact.span, None, verb, each, (), per, (OWN, folded.name))
        return
    per = None
    many = next((r for r in roles if r.name == "to" and r.phrase and r.phrase.plural), None)
    if (
        is_floating
        and not pers
        and many
        and not (fact.subject and (fact.subject.plural or fact.subject.others))
    ):
        roles.remove(many)  # "gave 4 each to 9 friends"
        pers, is_floating, marks = (
            [Role("to", Phrase(determiner="each", of=many.phrase))],
            False,
            without(marks, "each"),
        )
    if is_each(fact.subject) or (is_floating and fact.subject and not pers):
        per = (
            revised(fact.subject, determiner="each")
            if is_each(fact.subject)
            else Phrase(determiner="each", of=fact.subject)
        )
        per, marks = revised(per, marks=(*per.marks, "subject")), without(marks, "each")
    elif is_floating and not pers:
        per, marks = Phrase(determiner="each"), without(marks, "each")
    elif pers and pers[0].phrase:
        first = pers.pop(0)
        assert first.phrase
        per = revised(first.phrase, roles=(*first.phrase.roles, Role(first.name)))
    yield revised(
        fact, roles=(*roles, *(Role("per", role.phrase) for role in pers)), per=per, marks=marks
    )


def _amount_role(roles: list[Role], lexicon: Lexicon) -> Role | None:
    """Find the price, speed or size that a rate may be of, where it is not the verb's object."""
    for role in reversed(roles):
        phrase = role.phrase
        if (
            phrase
            and has_number(phrase)
            and role.name in ("for", "at", "with")
            and not is_each(phrase)
        ):
            measure = measure_of(phrase, lexicon)
            if role.name != "for" or measure == "money":
                return role
    return None
