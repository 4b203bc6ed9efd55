"""One simple clause to one fact: who, which verb, what is counted, and per what."""

from collections.abc import Container

from core.lexicon import Lexicon
from core.model.errors import MisreadingError, ambiguous, unsupported
from core.model.statements import Fact, Phrase, Role, revised
from core.parse.clause import Clause
from core.parse.unfold.attachments import each_of
from core.parse.unfold.shapes import find_role, has_amount, is_adverb, is_each, marked, without

_SYNTAX = frozenset(
    {"be", "plural", "first", "joined", "trailing", "inverted", "present", "aside", "reduced"}
)
_HAVING = {"start with": "start", "end with": "now"}
_OBJECT_OPTIONAL = ("pay", "travel", "act", "scene", "see", "share", "raise", "lower")


def to_fact(clause: Clause, lexicon: Lexicon) -> Fact:
    marks = (*clause.marks, *(role.name for role in clause.roles if is_adverb(role)))
    roles = tuple(role for role in clause.roles if not is_adverb(role))
    fact = Fact(clause.span, clause.subject, clause.verb, None, roles, None, marks)
    senses = lexicon.verbs.senses.get(clause.verb, ())
    if senses and senses[0].name in _HAVING:
        fact = marked(revised(fact, verb="have"), _HAVING[senses[0].name])
    if not clause.verb:
        fact = _copular(fact, clause.objects, lexicon.units.by_word)
    elif "passive" in marks:
        fact = _passive(fact, clause.objects, lexicon)
    else:
        fact = _active(fact, clause.objects, lexicon)
    if (
        fact.subject
        and fact.thing
        and (than := find_role(fact.subject.roles, "than", "as"))
        and "question" in marks
    ):
        raise MisreadingError(
            "'than' belongs to the clause", than.phrase.span if than.phrase else fact.span
        )
    if fact.thing and "doer" in fact.marks or "passive" in fact.marks or "there" in fact.marks:
        fact = _lift_qualifiers(fact)
    return revised(fact, marks=tuple(dict.fromkeys(m for m in fact.marks if m not in _SYNTAX)))


def _lift_qualifiers(fact: Fact) -> Fact:
    """In "5 kids from the town went", what qualifies the counted subject is a role of the fact."""
    thing = fact.thing
    lifted = [
        r
        for r in (thing.roles if thing else ())
        if r.name not in ("that", "with", "without", "about", "from")
    ]
    if not thing or not lifted:
        return fact
    fact = marked(fact, *(role.name for role in lifted if is_adverb(role)))
    roles = (*(role for role in lifted if not is_adverb(role)), *fact.roles)
    return revised(fact, thing=revised(thing, roles=without(thing.roles, *lifted)), roles=roles)


def _copular(fact: Fact, objects: tuple[Phrase, ...], units: Container[str]) -> Fact:
    subject = fact.subject
    if len(objects) > 1:
        raise MisreadingError("'be' does not take two objects", fact.span)
    if "there" in fact.marks and (subject is None or not objects):
        thing = objects[0] if objects else subject
        if thing is None or "adjective" in thing.marks:
            raise MisreadingError("'there is' needs a noun", fact.span)
        return revised(fact, subject=None, verb="have", thing=thing)
    if subject is None:
        raise MisreadingError("this clause has no subject", fact.span)
    if not objects:
        if not fact.roles and not {"left", "total", "elsewhere", "not"} & set(fact.marks):
            raise MisreadingError("this clause says nothing of its subject", fact.span)
        return marked(revised(fact, subject=None, verb="be", thing=subject), "doer")
    (predicate,) = objects
    if "graded" in predicate.marks and (has_amount(subject) or subject.plural):
        raise unsupported("a quality that comes in degrees", predicate.span)
    asks_count = (
        predicate.determiner == "how many" and predicate.noun and predicate.noun not in units
    )
    if asks_count or (
        predicate.determiner == "how many"
        and subject.plural
        and not (subject.determiner or subject.owner)
    ):
        raise MisreadingError("the asked phrase is the subject here", fact.span)
    if (
        predicate.number
        or predicate.attribute
        or predicate.factor
        or predicate.determiner == "how many"
    ):
        if has_amount(subject) and predicate.determiner == "how many" and not predicate.attribute:
            raise MisreadingError("this asks for nothing", fact.span)
        if (
            subject.noun
            and not has_amount(subject)
            and predicate.determiner == "how many"
            and not (predicate.attribute or predicate.noun)
        ):
            predicate = revised(predicate, attribute="cost")
        return revised(fact, verb="measure", thing=predicate)
    if (predicate.noun, *predicate.modifiers) in (
        ("present",),
        ("", "present"),
    ) and not predicate.determiner:
        return marked(revised(fact, subject=None, verb="be", thing=subject), "doer")
    bare = predicate.noun and not (predicate.determiner or predicate.owner or predicate.plural)
    if bare and predicate.noun.endswith("ing"):
        raise MisreadingError("this is a verb, not a noun", predicate.span)
    roles = (Role("as", predicate), *fact.roles)
    return marked(revised(fact, subject=None, verb="be", thing=subject, roles=roles), "doer")


def _passive(fact: Fact, objects: tuple[Phrase, ...], lexicon: Lexicon) -> Fact:
    verbs = lexicon.verbs
    if fact.verb == "leave":
        raise MisreadingError("'left' is an adverb here", fact.span)
    senses = verbs.senses.get(fact.verb, ())
    if all("intransitive" in sense.frame for sense in senses):
        if not verbs.can(fact.verb, "state") or objects:
            raise MisreadingError(f"{fact.verb!r} has no passive", fact.span)
        return marked(revised(fact, subject=None, thing=fact.subject), "doer")  # "were parked"
    agent = find_role(fact.roles, "by")
    agent = (
        agent
        if agent and agent.phrase and not lexicon.nouns.is_a(agent.phrase.noun, "time")
        else None
    )
    agent = None if agent and agent.phrase and agent.phrase.noun == "end" else agent
    roles = without(fact.roles, agent)
    thing = fact.subject
    if objects:
        if not verbs.can(fact.verb, "gives") or len(objects) > 1 or not has_amount(objects[0]):
            raise MisreadingError("a passive verb has no object", fact.span)
        thing, roles = objects[0], (Role("to", fact.subject), *roles)
    return revised(fact, subject=agent.phrase if agent else None, thing=thing, roles=roles)


def _active(fact: Fact, objects: tuple[Phrase, ...], lexicon: Lexicon) -> Fact:
    verbs, subject = lexicon.verbs, fact.subject
    senses = [
        s
        for s in verbs.senses.get(fact.verb, ())
        if "control" not in s.frame and "report" not in s.frame
    ]
    transitive = [sense for sense in senses if "intransitive" not in sense.frame]
    intransitive = [
        s
        for s in senses
        if "intransitive" in s.frame and (not s.role or find_role(fact.roles, s.role))
    ]
    if any("adjective" in thing.marks for thing in objects):
        raise MisreadingError(f"{fact.verb!r} does not take an adjective", fact.span)
    if "there" in fact.marks and subject is None:
        raise MisreadingError("'there' needs the verb 'be'", fact.span)
    duration = next(
        (
            r
            for r in fact.roles
            if r.name == "for"
            and r.phrase
            and r.phrase.number
            and (unit := lexicon.units.by_word.get(r.phrase.noun))
            and unit.family in ("time", "calendar")
        ),
        None,
    )
    lasting = any(sense.frame.name in ("act", "see", "travel") for sense in transitive)
    if (
        duration and lasting and not has_amount(subject) and not any(map(has_amount, objects))
    ):  # "read for 2 hours"
        roles = (*(Role("object", thing) for thing in objects), *without(fact.roles, duration))
        return revised(fact, thing=duration.phrase, roles=roles)
    if not objects and "gap" not in fact.marks:
        counted = has_amount(subject)
        if fact.verb in ("live", "sit", "stand", "lie") and not fact.roles:
            raise MisreadingError(f"{fact.verb!r} needs a place", fact.span)
        if intransitive and (
            counted or not any(s.frame.name in _OBJECT_OPTIONAL for s in transitive)
        ):
            return marked(revised(fact, subject=None, thing=subject), "doer")
        if (
            any(sense.frame.name in _OBJECT_OPTIONAL for sense in transitive)
            or "gerund" in fact.marks
            and transitive
        ):
            return marked(revised(fact, subject=None, thing=subject), "doer") if counted else fact
        raise MisreadingError(f"{fact.verb!r} needs an object", fact.span)
    if not objects:
        if not transitive:
            raise MisreadingError(f"{fact.verb!r} takes no object", fact.span)
        return fact
    if len(objects) == 2:
        return _with_recipient(fact, objects[0], objects[1], lexicon)
    (thing,) = objects
    if has_amount(subject) and not has_amount(thing) and not verbs.can(fact.verb, "attribute"):
        if not senses or fact.verb == "go":
            raise MisreadingError(f"{fact.verb!r} takes no object", fact.span)
        return marked(
            revised(fact, subject=None, thing=subject, roles=(Role("object", thing), *fact.roles)),
            "doer",
        )
    if fact.verb in ("leave", "board", "enter", "join") and not has_amount(thing):
        return marked(
            revised(fact, subject=None, thing=subject, roles=(Role("object", thing), *fact.roles)),
            "doer",
        )
    if not transitive:
        raise MisreadingError(f"{fact.verb!r} takes no object", fact.span)
    _check_object(fact, thing, lexicon)
    doing = find_role(fact.roles, "doing")
    unit = lexicon.units.by_word.get(thing.noun)
    timed = (
        thing.noun == "time"
        or thing.attribute == "length"
        or (unit is not None and unit.family == "time")
    )
    if (
        fact.verb == "spend"
        and timed
        and doing
        and not doing.clauses[0].objects
        and any(verbs.can(doing.clauses[0].verb, f) for f in ("act", "travel"))
    ):
        return revised(
            fact, verb=doing.clauses[0].verb, thing=thing, roles=without(fact.roles, doing)
        )  # "spent an hour reading"
    return revised(fact, thing=thing)


def _check_object(fact: Fact, thing: Phrase, lexicon: Lexicon) -> None:
    gives = lexicon.verbs.can(fact.verb, "gives") and " " not in fact.verb
    told = find_role(fact.roles, "to", "among", "for")
    if gives and not told and thing.owner and thing.owner.pronoun == "she" and thing.number:
        if not lexicon.verbs.can(fact.verb, "trade"):
            raise MisreadingError("'her' is the recipient here", thing.span)
    if fact.verb == "go" and not (thing.attribute or thing.noun in lexicon.units.by_word):
        raise MisreadingError("'go' takes no object", thing.span)


def _with_recipient(fact: Fact, first: Phrase, thing: Phrase, lexicon: Lexicon) -> Fact:
    verbs, units = lexicon.verbs, lexicon.units.by_word
    measured = thing.noun in units or thing.noun in ("time", "occasion") or thing.attribute
    bare = not (first.determiner or first.owner or first.name or first.pronoun or first.number)
    person = first.name or first.pronoun or lexicon.nouns.is_person(first.noun) or is_each(first)
    if first.determiner == "another" and not first.noun:
        raise MisreadingError("'another' belongs to the amount", first.span)
    if fact.verb == "last":
        role = "object"
    elif verbs.can(fact.verb, "gives") or verbs.can(fact.verb, "pay") and person:
        if (
            bare
            or first.noun in units
            or not (first.noun or first.name or first.pronoun or first.of or is_each(first))
        ):
            raise MisreadingError("this cannot be a recipient", first.span)
        role = "to"
    elif fact.verb in ("take", "cost") and not bare and not (first.number and not first.noun):
        if first.noun in units:
            raise MisreadingError("this cannot be a recipient", first.span)
        role = "taker"
    elif (
        measured
        and not has_amount(first)
        and (verbs.can(fact.verb, "event") or verbs.can(fact.verb, "scene"))
    ):
        if thing.determiner == "a":
            raise MisreadingError("this is a rate", thing.span)
        role = "object"
    elif (
        person
        and not first.number
        and any(verbs.can(fact.verb, frame) for frame in ("buy", "make", "get", "earn"))
    ):
        role = "for"
    elif "inverted" in fact.marks and verbs.can(fact.verb, "event") and first.noun:
        role = "object"
    else:
        raise MisreadingError(f"{fact.verb!r} does not take two objects", fact.span)
    return revised(fact, thing=thing, roles=(Role(role, first), *fact.roles))


def with_rates(fact: Fact, lexicon: Lexicon) -> list[Fact]:
    """Find what "each" and "per" distribute over. A price or a speed becomes a fact of its own."""
    facts = []
    for position, role in enumerate(fact.roles):
        later = fact.roles[position + 1 : position + 2]
        per = later[0] if later and later[0].name == "per" else None
        amount = role.phrase
        if amount and amount.noun == "speed" or amount and amount.noun == "rate":
            amount = amount.of
        if (
            role.name not in ("for", "at")
            or not amount
            or not amount.number
            or amount.noun not in lexicon.units.by_word
        ):
            continue
        is_money = lexicon.units.by_word[amount.noun].family in ("money", "coin")
        each = "each" in fact.marks or is_each(fact.thing)
        if is_money and fact.thing and (per or each):
            unit = per.phrase if per else each_of(fact.thing)
            side = next(
                (frame for frame in ("buy", "sell") if lexicon.verbs.can(fact.verb, frame)), ""
            )
            facts.append(
                Fact(amount.span, None, "cost", amount, (), unit, (f"to {side}",) if side else ())
            )
            fact = revised(fact, marks=tuple(m for m in fact.marks if m != "each"))
        elif per and role.name == "at":
            facts.append(Fact(amount.span, fact.subject, fact.verb, amount, (), per.phrase))
            time = find_role(fact.roles, "for", "in")
            if fact.thing is None and time and time.phrase:
                fact = revised(fact, thing=time.phrase, roles=without(fact.roles, time))
        else:
            continue
        fact = revised(fact, roles=without(fact.roles, role, per))
        if is_each(fact.thing) or (fact.thing is None and not fact.roles):
            return facts
        break
    return [*facts, _with_per(fact, lexicon)]


def _with_per(fact: Fact, lexicon: Lexicon) -> Fact:
    found: list[tuple[Phrase, Fact]] = []
    subject, thing = fact.subject, fact.thing
    if subject and is_each(subject):
        found.append((marked(subject, "subject"), revised(fact, subject=None)))
    for role in (*fact.roles, *(thing.roles if thing else ())):
        rest = revised(fact, roles=without(fact.roles, role))
        if thing and thing.roles:
            rest = revised(rest, thing=revised(thing, roles=without(thing.roles, role)))
        if role.phrase and (role.name == "per" or is_each(role.phrase)):
            found.append((marked(role.phrase, role.name), rest))
        elif role.name == "purpose" and (made := _made(fact, role, lexicon)):
            found.append((marked(made, "purpose"), revised(fact, roles=(*rest.roles, _bare(role)))))
    if not found and ("each" in fact.marks) and (unit := _floating_each(fact)):
        found.append(unit)
    if not found and (generic := _generic_container(fact, lexicon)):
        found.append(generic)
    if (
        not found
        and subject
        and subject.number
        and lexicon.verbs.can(fact.verb, "attribute")
        and subject.determiner != "the"
    ):
        found.append((marked(subject, "subject"), revised(fact, subject=None)))
    if len(found) == 2 and found[1][0].noun == "occasion":  # "each jar holds 8 at a time"
        found = [
            (
                found[0][0],
                revised(found[0][1], roles=tuple(r for r in found[0][1].roles if r.name != "per")),
            )
        ]
    if len(found) > 1:
        raise unsupported("a rate of a rate", fact.span)
    if not found:
        return fact
    if subject and has_amount(subject) and found[0][1].subject is subject:
        raise unsupported("a rate for a counted subject", subject.span)
    per, fact = found[0]
    return revised(fact, per=per)


def _generic_container(fact: Fact, lexicon: Lexicon) -> tuple[Phrase, Fact] | None:
    """ "A box can hold 6" and "you can fit 6 in a box" speak of any box."""
    if (
        not (lexicon.verbs.can(fact.verb, "hold") and has_amount(fact.thing))
        or "question" in fact.marks
    ):
        return None
    if (
        fact.subject
        and fact.subject.determiner == "a"
        and ("can" in fact.marks or "premise" in fact.marks)
    ):
        return marked(fact.subject, "subject"), revised(fact, subject=None)
    role = find_role(fact.roles, "in", "on", "into")
    if role and role.phrase and role.phrase.determiner == "a" and "can" in fact.marks:
        return marked(role.phrase, role.name), revised(fact, roles=without(fact.roles, role))
    return None


def _made(fact: Fact, role: Role, lexicon: Lexicon) -> Phrase | None:
    """In "it takes 3 eggs to make a cake", the cake is the rate's unit."""
    inner = role.clauses[0]
    made = inner.objects[-1] if isinstance(inner, Clause) and inner.objects else None
    if not made or not has_amount(fact.thing) or "question" in fact.marks and not is_each(made):
        return None
    needed = lexicon.verbs.can(fact.verb, "need") or fact.verb == "cost"
    if is_each(made) or (
        needed and (made.number or made.determiner == "a") and made.determiner != "the"
    ):
        return made
    return None


def _bare(role: Role) -> Role:
    return revised(role, clauses=(revised(role.clauses[0], objects=()),))


def _floating_each(fact: Fact) -> tuple[Phrase, Fact] | None:
    """In "gave 4 pens each to 3 friends", "each" belongs to the one other plural phrase."""
    fact = revised(fact, marks=tuple(mark for mark in fact.marks if mark != "each"))
    options = [
        (marked(role.phrase, role.name), revised(fact, roles=without(fact.roles, role)))
        for role in fact.roles
        if role.phrase and role.name in ("to", "for", "from", "in", "on") and _is_many(role.phrase)
    ]
    priced = (
        fact.verb in ("cost", "measure")
        and fact.subject is not None
        and "again" in fact.subject.marks
    )
    if fact.subject and (_is_many(fact.subject) or priced):
        options.append((marked(fact.subject, "subject"), revised(fact, subject=None)))
    if not options:
        raise MisreadingError("there is nothing for 'each' to apply to", fact.span)
    if len(options) != 1:
        raise ambiguous("'each' could apply to more than one phrase", fact.span)
    phrase, fact = options[0]
    return Phrase(phrase.span, determiner="each", of=phrase, marks=phrase.marks[-1:]), fact


def _is_many(phrase: Phrase) -> bool:
    return bool(
        phrase.plural or phrase.others or phrase.pronoun in ("they", "them", "we") or phrase.number
    )
