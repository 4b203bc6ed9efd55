"""What a rate is per: "each box", "every 3 days", "Ann and Bo each"."""

from core.engine.interpret.concepts import Concept
from core.engine.interpret.context import Context
from core.engine.interpret.numbers import mention
from core.engine.interpret.records import Per
from core.engine.model.statements import Phrase, revised
from core.model.errors import unsupported

_PERSON = (Concept("person"),)


def read_per(context: Context, phrase: Phrase) -> Per:
    slot = phrase.marks[-1] if phrase.marks else "per"
    group = phrase.of if phrase.determiner == "each" and not phrase.noun else None
    if group and (
        group.others or (group.pronoun in ("they", "them", "we") and _has_joint_subject(context))
    ):
        return _per_member(context, phrase, group, slot)
    named = group or phrase
    if named.determiner == "some" or (named.of and named.of.determiner == "some"):
        raise unsupported("a rate that holds for only some", phrase.span)
    is_daily = context.lexicon.nouns.in_class(named.noun, "daily") and not named.modifiers
    if is_daily and f"{named.noun}s" not in context.builder.text.lower():
        named = revised(named, noun="day")  # "every morning", in a story that counts no mornings
    if named.determiner == "everyone":
        return Per(_PERSON, "people", slot)
    people = [t for t in context.things.counted if all(map(context.kinds.is_person, t.kinds))]
    people += context.people
    is_bare = not named.noun and not named.modifiers  # "each got 3"
    plain = revised(named, roles=())
    if is_bare and slot in ("subject", "to") and len({t.kinds for t in people}) == 1:
        thing = people[0]
    elif is_bare and slot == "subject" and _has_joint_subject(context):
        they = Phrase(phrase.span, pronoun="they")
        return read_per(context, revised(phrase, determiner="each", of=they))
    else:
        thing = context.things.resolve(plain, total=True)
    if named.number and named.number.value == 1 and "any one" in named.marks:
        context.builder.labels.add(named.number.span)
        return Per(thing.kinds, thing.unit, slot)
    number = mention(context, plain, 0).amount if named.number else None
    size, count = (None, number) if group else (number, None)
    doing = next((role.clauses[0].verb for role in named.roles if role.name == "that"), "")
    owners = context.entities.resolve(named.owner, "owner") if named.owner and slot == "to" else ()
    return Per(
        thing.kinds,
        thing.unit,
        slot,
        size,
        count,
        doing,
        owner=owners[0] if len(owners) == 1 else None,
    )


def _per_member(context: Context, phrase: Phrase, group: Phrase, slot: str) -> Per:
    members = context.entities.resolve(group, "subject" if slot == "subject" else "object")
    if len(members) > 1 and not any(member.plural for member in members):
        if slot == "subject":
            context.entities.as_subject(group)
        return Per(_PERSON, "people", slot, members=members)
    if group.others:
        raise unsupported("'each' over this list", phrase.span)
    return Per(members, "", slot)


def _has_joint_subject(context: Context) -> bool:
    """Say whether "they" can be several people in particular, and not a crowd that is counted."""
    entities = context.entities
    are_individuals = len(entities.participants) > 1 and all(
        entities.is_animate(party) and not party.plural for party in entities.participants
    )
    has_crowd = any(entities.is_animate(k) for t in context.things.counted for k in t.kinds)
    return any(len(group) > 1 for group in entities.subjects) or (are_individuals and not has_crowd)
