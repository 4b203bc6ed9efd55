"""Which sense a fact's verb has, given what it counts and who takes part."""

from core.engine.interpret.concepts import MONEY, Group
from core.engine.interpret.context import Context
from core.engine.interpret.phrases import is_quantified, role_phrase
from core.engine.interpret.records import ANY, HOLDING, MENTION
from core.engine.lexicon import Frame, Sense
from core.engine.model.statements import Fact
from core.model.errors import unsupported

_DOING = Frame("do", frozenset({"do", "intransitive", "event", "unclear"}))
_NOT_PLAIN = frozenset({"control", "report", "intransitive"})


def choose_sense(context: Context, fact: Fact, kinds: Group, marks: set[str]) -> Sense:
    verbs, is_doer = context.lexicon.verbs, "doer" in marks
    if not fact.verb:
        return ANY
    if "attribute" in marks:
        return verbs.senses["cost"][0] if is_price(kinds) else HOLDING
    if fact.verb == "have" and not is_doer:
        return HOLDING
    nouns = _classes(context, kinds)
    roles = {role.name for role in fact.roles}
    if "into" in roles:
        roles.add("in")
    found = verbs.choose(fact.verb, intransitive=is_doer, roles=roles, nouns=nouns)
    if is_doer and (found is None or ("object" in roles and "state" in found.frame)):
        named = verbs.choose(fact.verb, intransitive=False, roles=roles, nouns=nouns)
        return Sense(named.name if named else fact.verb, _DOING)
    if found is None or "control" in found.frame or "report" in found.frame:
        found = next(filter(_is_plain, verbs.senses.get(fact.verb, ())), None)
    if found is not None:
        return _refined(context, fact, found, kinds, marks)
    if is_quantified(fact.thing) or context.things.counted:
        raise unsupported(f"this use of {fact.verb!r}", fact.span)
    return MENTION


def is_price(kinds: Group) -> bool:
    """A ride that is "3 dollars" or "5 tickets" has a price, and not a size."""
    return kinds == (MONEY,) or not kinds[0].measure


def _classes(context: Context, kinds: Group) -> set[str]:
    """Return the names by which a sense may ask for things of these kinds."""
    names: set[str] = set()
    for kind in kinds:
        names.update(context.lexicon.nouns.lineage(kind.noun))
        names.update((kind.measure, "measure" if kind.measure else ""))
    return names


def _is_plain(sense: Sense) -> bool:
    return not (sense.role or sense.noun or _NOT_PLAIN & sense.frame.traits)


def _refined(context: Context, fact: Fact, sense: Sense, kinds: Group, marks: set[str]) -> Sense:
    """Draw the distinctions that the lexicon cannot."""
    senses = context.lexicon.verbs.senses
    if _shares_with_someone(fact) and "equal" not in marks:
        return senses["use"][0]  # "shares 5 with Bo" parts with 5; Bo's gain is left unknown
    if not kinds:
        return sense
    kind = kinds[0]
    takes_up = fact.verb == "take" and "need" in sense.frame
    if takes_up and _is_by_person(context, fact) and kind.measure not in ("time", "calendar"):
        # A task takes things up, but a person takes them away.
        is_owned = fact.thing and fact.thing.of and fact.thing.of.owner
        return senses["steal"][0] if is_owned else Sense("take", senses["read"][0].frame)
    is_distance = kind.measure or kind.noun in ("lap", "block", "step", "time")
    if "travel" in sense.frame and not is_distance:  # "walks 3 dogs"
        model = "see" if fact.verb in ("ride", "walk", "climb") else "do"
        return Sense(sense.name, senses[model][0].frame)
    return sense


def _shares_with_someone(fact: Fact) -> bool:
    companion = role_phrase(fact, "with")
    is_numbered = fact.thing and fact.thing.number
    return bool(fact.verb == "share" and companion and companion.name and is_numbered)


def _is_by_person(context: Context, fact: Fact) -> bool:
    if fact.subject is None or fact.subject.pronoun == "it":
        return False
    return any(map(context.entities.is_animate, context.entities.subject))
