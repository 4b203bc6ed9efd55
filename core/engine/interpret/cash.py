"""Amounts that are written as money, although no such money is gained or lost."""

from core.engine.interpret.context import Context
from core.engine.interpret.records import Record
from core.engine.model.statements import Fact, Phrase
from core.model.errors import unsupported


def check_is_cash(context: Context, record: Record, phrase: Phrase, fact: Fact) -> None:
    is_money = record.kinds[0].measure == "money" and phrase.number is not None
    if not is_money or "event" not in record.frame or "pay" in record.frame:
        return
    forms = (role.phrase for role in (*fact.roles, *phrase.roles) if role.name == "in")
    is_in_kind = "sell" not in record.frame and any(
        form and form.plural and _is_in_kind(context, form) for form in forms
    )
    if "buy" in record.frame or is_in_kind or (phrase.of and _is_goods(context, phrase.of)):
        raise unsupported("goods that are given by their worth", phrase.span)
    if record.verb == "save" and any(
        r.preposition == "on" and r.name != "time" for r in record.roles
    ):
        raise unsupported("a saving on a price", phrase.span)


def _is_goods(context: Context, phrase: Phrase) -> bool:
    """Goods are named in "$8 worth of milk", but not in "$8 of her savings"."""
    is_bare = bool(phrase.noun) and not (phrase.determiner or phrase.owner or phrase.number)
    return is_bare and phrase.noun != "money" and phrase.noun not in context.lexicon.units.by_word


def _is_in_kind(context: Context, form: Phrase) -> bool:
    """Recognise "$5 in coupons", but not "$5 in tips"."""
    return _is_goods(context, form) and not context.lexicon.nouns.in_class(form.noun, "income")
