"""What a fact counts or measures."""

from core.engine.interpret.concepts import MONEY, Concept, Group
from core.engine.interpret.context import Context
from core.engine.interpret.records import Per
from core.engine.interpret.things import Thing, describe, qualifier
from core.engine.model.statements import Fact, Phrase, revised
from core.model.errors import MisreadingError, unsupported

_ATTRIBUTE_MEASURES = {
    "weight": "mass",
    "age": "calendar",
    "area": "area",
    "temperature": "degree",
    "cost": "money",
}
_MEASURE_ATTRIBUTES = {"mass": "weight", "area": "area", "degree": "temperature", "money": "cost"}
_VERB_ATTRIBUTES = {"weigh": "weight", "cost": "cost"}
# With a verb that does not measure, "how long" asks for a time: "how long did she run?"
_ASKED_MEASURES = {"length": "time", "speed": "speed", "age": "calendar", "weight": "mass"}
_MONEY = Thing((MONEY,), "")


def measured_thing(context: Context, fact: Fact, phrase: Phrase) -> Thing:
    """Return the attribute in "weighs 3 pounds" or "is 5 feet tall"."""
    unit = context.lexicon.units.by_word.get(phrase.noun)
    if not unit and phrase.noun not in ("", "money", "percent"):
        if fact.verb != "cost" and "worth" not in phrase.marks and not fact.per:
            raise MisreadingError("a thing cannot equal a number of other things", fact.span)
        return context.things.resolve(phrase)
    family, name = (unit.family, unit.plural) if unit else ("", "")
    if family == "coin":
        family = "money"
    attribute = (
        phrase.attribute or _VERB_ATTRIBUTES.get(fact.verb) or _MEASURE_ATTRIBUTES.get(family, "")
    )
    if attribute == "cost":
        return Thing((MONEY,), name)
    if not attribute and not unit:  # "Ann is 7"
        if not (fact.subject and any(map(context.entities.is_animate, context.entities.subject))):
            raise unsupported("a thing that is equal to a number", fact.span)
        attribute = "age"
    if attribute == "age" and not unit:
        name = "years"
    measure = family or _ATTRIBUTE_MEASURES.get(attribute, "length")
    return Thing((Concept(modifiers=frozenset(filter(None, [attribute])), measure=measure),), name)


def implied_thing(context: Context, fact: Fact) -> Thing | None:
    """Return what the verb or the question word supplies: "how much did she pay?" is money."""
    phrase, verbs = fact.thing, context.lexicon.verbs
    if phrase is None:
        return _MONEY if verbs.can(fact.verb, "pay") or fact.verb == "earn" else Thing((), "")
    if phrase.attribute and not phrase.noun:
        return Thing((Concept(measure=_ASKED_MEASURES.get(phrase.attribute, "length")),), "")
    if phrase.noun or phrase.of:
        return None
    asks_amount = phrase.determiner == "how many" and not phrase.modifiers
    moves_money = verbs.can(fact.verb, "pay") or fact.verb == "earn"
    is_money = not _asks_count(context, phrase) and not _is_some_of_things(context, phrase)
    if moves_money and (asks_amount or not phrase.number) and is_money:
        return _MONEY
    if asks_amount and _asks_money(context, phrase):
        return _MONEY
    only_money = all(t.kinds[0].measure == "money" for t in context.things.counted)
    is_bare_count = phrase.number and phrase.number.value.denominator == 1 and only_money
    if (asks_amount or is_bare_count) and verbs.can(fact.verb, "buy") and len(context.priced) == 1:
        return context.priced[0]  # "she buys 4", "how many could she buy?"
    return None


def counted_thing(
    context: Context, fact: Fact, phrase: Phrase, per: Per | None, marks: set[str]
) -> Thing:
    things = context.things
    avoid = (*(per.kinds if per else ()), *(_named_in_roles(context, fact) if fact.roles else ()))
    contents = per.kinds[0].of if per and not phrase.of else None
    if contents and context.lexicon.nouns.in_class(phrase.noun, "counter"):
        return Thing((contents,), "pieces", in_pieces=True)  # "each box of chalk has 6 pieces"
    total = "total" in marks and context.builder.allows("mixed_total")
    thing = things.resolve(phrase, avoid, total=total or per is not None)
    (kind, *others), narrowed = thing.kinds, things.narrowed(thing)
    if (
        not others
        and not kind.measure
        and narrowed.kinds[0].modifiers == kind.modifiers
        and "listed" not in marks
    ):
        thing = narrowed  # the story's only bags are "bags of cans"
    if "question" in marks:
        return things.as_people(_without_setting(context, thing, phrase))
    return thing if marks & {"listed", "total"} else things.narrowed(thing)


def _asks_count(context: Context, phrase: Phrase) -> bool:
    """Unlike "how much", "how many did she spend?" may ask for tickets."""
    has_things = any(k.measure != "money" for t in context.things.counted for k in t.kinds)
    return has_things and "many" in phrase.span.of(context.builder.text).lower()


def _asks_money(context: Context, phrase: Phrase) -> bool:
    """In a story of cookies and their prices, a bare "how much?" is not of the cookies."""
    kinds = [kind for thing in context.things.counted for kind in thing.kinds]
    has_money = bool(context.priced) or any(kind.measure == "money" for kind in kinds)
    has_stuff = any(kind.measure not in ("", "money", "time") for kind in kinds)
    return "much" in phrase.span.of(context.builder.text).lower() and has_money and not has_stuff


def _is_some_of_things(context: Context, phrase: Phrase) -> bool:
    """In a story of tickets and no money, "she spent some" is of tickets."""
    measures = {kind.measure for thing in context.things.counted for kind in thing.kinds}
    return phrase.determiner == "some" and bool(measures) and "money" not in measures


def _named_in_roles(context: Context, fact: Fact) -> Group:
    heads = (
        revised(role.phrase, of=None, modifiers=())
        for role in fact.roles
        if role.phrase and role.phrase.noun and role.name != "as"
    )
    return tuple(k for head in heads for k in describe(head, context.lexicon, context.builder))


def _without_setting(context: Context, thing: Thing, phrase: Phrase) -> Thing:
    """If all were taken on vacation, "pictures from her vacation" are all the pictures."""
    words = {
        qualifier(role.name, role.phrase)
        for role in phrase.roles
        if role.name == "from" and role.phrase and role.phrase.noun in (context.settings or ())
    }
    if not words:
        return thing
    kinds = tuple(revised(kind, modifiers=kind.modifiers - words) for kind in thing.kinds)
    return revised(thing, kinds=kinds)
