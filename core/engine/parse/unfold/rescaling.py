"""Clauses that multiply an amount: "doubled her money", "it is 20% off"."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Scaling, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    find_role,
    has_amount,
    has_number,
    without,
)
from core.model.errors import MisreadingError, unsupported

_PRICE_MOVES = {
    **dict.fromkeys(("rise", "increase", "go up"), "mark up"),
    **dict.fromkeys(("fall", "drop", "decrease", "go down"), "reduce"),
}


def to_repricing(clause: Clause, lexicon: Lexicon) -> Fact | None:
    """Read "it is 20% off" and "its price is reduced by 20%"."""
    by, subject = find_role(clause.roles, "by"), clause.subject
    off = next((phrase for phrase in clause.objects if "off" in phrase.marks), None)
    verb = "reduce" if off and not clause.verb else clause.verb
    if subject and subject.noun == "price" and not clause.objects:
        verb = _PRICE_MOVES.get(verb, verb)
    reprices = lexicon.verbs.can(verb, "reprice")
    if not off and not reprices:
        return None
    amount = off or (by.phrase if by else None)
    unreal = {"not", "question", "planned"} & set(clause.marks)
    other_numbers = has_number(revised(clause, objects=(), roles=without(clause.roles, by)))
    if (
        unreal
        or other_numbers
        or not (reprices and subject and amount and amount.noun == "percent")
    ):
        raise unsupported("this change in price", clause.span)
    goods = (subject.of or subject.owner) if subject.noun == "price" else subject
    return Fact(clause.span, goods, verb, amount)


def to_scaling(clause: Clause) -> Scaling:
    role = find_role(clause.roles, "factor")
    if not role or not role.phrase:
        raise MisreadingError("this doubling has no factor", clause.span)
    thing = clause.objects[0] if len(clause.objects) == 1 else None
    others = [other for other in without(clause.roles, role) if other.name != "later"]
    if (
        not thing
        or not (thing.pronoun or thing.owner)
        or has_amount(thing)
        or others
        or set(clause.marks) - {"past", "first", "joined"}
    ):
        raise unsupported("this doubling", clause.span)
    return Scaling(
        clause.span,
        Fact(clause.span, clause.subject, "have", thing),
        role.phrase.number or role.phrase.factor,
    )
