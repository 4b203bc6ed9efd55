"""One simple clause to one fact: who, which verb, and what is counted."""

from collections.abc import Container

from core.engine.lexicon import Lexicon, Sense
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    find_role,
    has_amount,
    has_number,
    is_adverb,
    is_each,
    marked,
    without,
)
from core.model.errors import MisreadingError, unsupported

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
    than = find_role(fact.subject.roles, "than", "as") if fact.subject else None
    if than and fact.thing and "question" in marks:
        raise MisreadingError(
            "'than' belongs to the clause", than.phrase.span if than.phrase else fact.span
        )
    if {"doer", "passive", "there"} & set(fact.marks):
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
        return _as_doer(revised(fact, verb="be"))
    (predicate,) = objects
    if "graded" in predicate.marks and (has_amount(subject) or subject.plural):
        raise unsupported("a quality that comes in degrees", predicate.span)
    measures = predicate.number or predicate.attribute or predicate.factor
    if measures or predicate.determiner == "how many":
        return _measurement(fact, subject, predicate, units)
    words = (predicate.noun, *predicate.modifiers)
    if words in (("present",), ("", "present")) and not predicate.determiner:
        return _as_doer(revised(fact, verb="be"))
    bare = predicate.noun and not (predicate.determiner or predicate.owner or predicate.plural)
    if bare and predicate.noun.endswith("ing"):
        raise MisreadingError("this is a verb, not a noun", predicate.span)
    return _as_doer(revised(fact, verb="be"), Role("as", predicate))


def _as_doer(fact: Fact, *roles: Role) -> Fact:
    """In "3 birds flew away", the subject is what is counted."""
    return marked(
        revised(fact, subject=None, thing=fact.subject, roles=(*roles, *fact.roles)), "doer"
    )


def _measurement(fact: Fact, subject: Phrase, predicate: Phrase, units: Container[str]) -> Fact:
    """Read "the rope is 5 feet" and "how much is the hat?"."""
    if predicate.determiner == "how many":
        bare_plural = subject.plural and not (subject.determiner or subject.owner)
        if bare_plural or (predicate.noun and predicate.noun not in units):
            raise MisreadingError("the asked phrase is the subject here", fact.span)
        if has_amount(subject) and not predicate.attribute:
            raise MisreadingError("this asks for nothing", fact.span)
        if subject.noun and not (predicate.attribute or predicate.noun):
            predicate = revised(predicate, attribute="cost")
    return revised(fact, verb="measure", thing=predicate)


def _passive(fact: Fact, objects: tuple[Phrase, ...], lexicon: Lexicon) -> Fact:
    verbs = lexicon.verbs
    if fact.verb == "leave":
        raise MisreadingError("'left' is an adverb here", fact.span)
    payee = fact.subject if fact.verb == "pay" else None
    if payee and (payee.name or payee.pronoun or lexicon.nouns.is_person(payee.noun)):
        raise MisreadingError("to be paid is to earn", fact.span)
    senses = verbs.senses.get(fact.verb, ())
    if all("intransitive" in sense.frame for sense in senses):
        if not verbs.can(fact.verb, "state") or objects:
            raise MisreadingError(f"{fact.verb!r} has no passive", fact.span)
        return _as_doer(fact)  # "were parked"
    agent = find_role(fact.roles, "by")
    noun = agent.phrase.noun if agent and agent.phrase else None
    if noun is None or noun == "end" or lexicon.nouns.is_a(noun, "time"):
        agent = None  # "by noon"
    roles = without(fact.roles, agent)
    thing = fact.subject
    if objects:
        if not verbs.can(fact.verb, "gives") or len(objects) > 1 or not has_amount(objects[0]):
            raise MisreadingError("a passive verb has no object", fact.span)
        thing, roles = objects[0], (Role("to", fact.subject), *roles)
    return revised(fact, subject=agent.phrase if agent else None, thing=thing, roles=roles)


def _active(fact: Fact, objects: tuple[Phrase, ...], lexicon: Lexicon) -> Fact:
    senses = [
        s
        for s in lexicon.verbs.senses.get(fact.verb, ())
        if "control" not in s.frame and "report" not in s.frame
    ]
    if any("adjective" in thing.marks for thing in objects):
        raise MisreadingError(f"{fact.verb!r} does not take an adjective", fact.span)
    if "there" in fact.marks and fact.subject is None:
        raise MisreadingError("'there' needs the verb 'be'", fact.span)
    duration = next((role for role in fact.roles if _is_duration(role, lexicon)), None)
    lasting = any(sense.frame.name in ("act", "see", "travel") for sense in _transitive(senses))
    if duration and lasting and not any(map(has_amount, (fact.subject, *objects))):
        roles = (*(Role("object", thing) for thing in objects), *without(fact.roles, duration))
        return revised(fact, thing=duration.phrase, roles=roles)  # "read for 2 hours"
    if not objects:
        return _without_object(fact, senses)
    if len(objects) == 2:
        return _with_recipient(fact, objects[0], objects[1], lexicon)
    (thing,) = objects
    return _with_object(fact, thing, senses, lexicon)


def _transitive(senses: list[Sense]) -> list[Sense]:
    return [sense for sense in senses if "intransitive" not in sense.frame]


def _is_duration(role: Role, lexicon: Lexicon) -> bool:
    if role.name != "for" or not role.phrase or not role.phrase.number:
        return False
    unit = lexicon.units.by_word.get(role.phrase.noun)
    return unit is not None and unit.family in ("time", "calendar")


def _without_object(fact: Fact, senses: list[Sense]) -> Fact:
    transitive = _transitive(senses)
    if "gap" in fact.marks:
        if not transitive:
            raise MisreadingError(f"{fact.verb!r} takes no object", fact.span)
        return fact
    if fact.verb in ("live", "sit", "stand", "lie") and not fact.roles:
        raise MisreadingError(f"{fact.verb!r} needs a place", fact.span)
    counted = has_amount(fact.subject)
    optional = "paid" in fact.marks or any(s.frame.name in _OBJECT_OPTIONAL for s in transitive)
    intransitive = any(
        "intransitive" in s.frame and (not s.role or find_role(fact.roles, s.role)) for s in senses
    )
    if intransitive and (counted or not optional):
        return _as_doer(fact)
    is_busy = "progressive" in fact.marks and "question" not in fact.marks and not counted
    is_busy = (
        is_busy
        and find_role(fact.roles, "for") is not None
        and not any(map(has_number, fact.roles))
    )
    if optional or (transitive and ("gerund" in fact.marks or is_busy)):  # "is saving for a bike"
        return _as_doer(fact) if counted else fact
    raise MisreadingError(f"{fact.verb!r} needs an object", fact.span)


def _with_object(fact: Fact, thing: Phrase, senses: list[Sense], lexicon: Lexicon) -> Fact:
    if not has_amount(thing):
        counted = has_amount(fact.subject) and not lexicon.verbs.can(fact.verb, "attribute")
        if counted and (not senses or fact.verb == "go"):
            raise MisreadingError(f"{fact.verb!r} takes no object", fact.span)
        if counted or fact.verb in ("leave", "board", "enter", "join"):
            return _as_doer(fact, Role("object", thing))
    if not any(not s.role or find_role(fact.roles, s.role, "into") for s in _transitive(senses)):
        raise MisreadingError(f"{fact.verb!r} takes no object", fact.span)
    _check_object(fact, thing, lexicon)
    doing = find_role(fact.roles, "doing")
    if fact.verb == "spend" and doing and _is_time(thing, lexicon):  # "spent an hour reading"
        inner = doing.clauses[0]
        if not inner.objects and any(lexicon.verbs.can(inner.verb, f) for f in ("act", "travel")):
            return revised(fact, verb=inner.verb, thing=thing, roles=without(fact.roles, doing))
    return revised(fact, thing=thing)


def _is_time(thing: Phrase, lexicon: Lexicon) -> bool:
    unit = lexicon.units.by_word.get(thing.noun)
    in_time_units = unit is not None and unit.family == "time"
    return in_time_units or thing.noun == "time" or thing.attribute == "length"


def _check_object(fact: Fact, thing: Phrase, lexicon: Lexicon) -> None:
    gives = lexicon.verbs.can(fact.verb, "gives") and " " not in fact.verb
    told = find_role(fact.roles, "to", "among", "for")
    her_amount = thing.owner and thing.owner.pronoun == "she" and thing.number
    if gives and her_amount and not told and not lexicon.verbs.can(fact.verb, "trade"):
        raise MisreadingError("'her' is the recipient here", thing.span)
    if fact.verb == "go" and not (thing.attribute or thing.noun in lexicon.units.by_word):
        raise MisreadingError("'go' takes no object", thing.span)


def _with_recipient(fact: Fact, first: Phrase, thing: Phrase, lexicon: Lexicon) -> Fact:
    if first.determiner == "another" and not first.noun:
        raise MisreadingError("'another' belongs to the amount", first.span)
    role = Role(_first_objects_role(fact, first, thing, lexicon), first)
    return revised(fact, thing=thing, roles=(role, *fact.roles))


def _first_objects_role(fact: Fact, first: Phrase, thing: Phrase, lexicon: Lexicon) -> str:
    def can(*frames: str) -> bool:
        return any(lexicon.verbs.can(fact.verb, frame) for frame in frames)

    units = lexicon.units.by_word
    bare = not (first.determiner or first.owner or first.name or first.pronoun or first.number)
    person = first.name or first.pronoun or lexicon.nouns.is_person(first.noun) or is_each(first)
    if fact.verb == "last":
        return "object"
    if can("gives") or (can("pay") and person):
        headed = first.noun or first.name or first.pronoun or first.of or is_each(first)
        if bare or first.noun in units or not headed:
            raise MisreadingError("this cannot be a recipient", first.span)
        return "to"
    if fact.verb in ("take", "cost") and not bare and (first.noun or not first.number):
        if first.noun in units or (first.number and thing.determiner == "a"):
            raise MisreadingError("this cannot be a recipient", first.span)
        return "taker"
    measured = thing.noun in units or thing.noun in ("time", "occasion") or thing.attribute
    if measured and not has_amount(first) and can("event", "scene"):
        if thing.determiner == "a":
            raise MisreadingError("this is a rate", thing.span)
        return "object"
    if person and not first.number and can("buy", "make", "get", "earn"):
        return "for"
    if "inverted" in fact.marks and can("event") and first.noun:
        return "object"
    raise MisreadingError(f"{fact.verb!r} does not take two objects", fact.span)
