"""Phrases that look like a time, a place or a party, but repeat an amount or put it in doubt."""

import re

from core.engine.interpret.context import Context
from core.engine.interpret.records import Record
from core.engine.model.statements import Fact, Phrase, Role
from core.model.errors import ambiguous, unsupported

_EACH_OR_ALL = "the amount may be for each of these, or for all together"
_SPREAD = re.compile(r"(both|all)\b", re.IGNORECASE)
_FLOATING = re.compile(r" both\b")
_PLACING = ("in", "at", "on")
_REPEATING = (*_PLACING, "to", "from", "when", "during")


def check_hedges(context: Context, record: Record, fact: Fact) -> None:
    """`fact` states a number."""
    if fact.subject:
        _check_shared(context, record, fact.subject)
    is_joint = fact.subject is not None and bool(fact.subject.others) and not record.has("total")
    is_measured = is_joint and record.has("attribute")
    if is_measured and "weight" not in record.kinds[0].modifiers:  # "Al and Bo are 5 feet tall"
        raise ambiguous(_EACH_OR_ALL, fact.span)
    for role in fact.roles:
        if not role.phrase or role.phrase.number:
            continue
        if role.name in _REPEATING:
            _check_shared(context, record, role.phrase)
        if _is_habit(context, record, role.phrase):
            raise unsupported("how often this happens", role.phrase.span)
        if _is_idiom(context, record, role, role.phrase):
            raise unsupported("what this phrase does to the amount", role.phrase.span)


def _check_shared(context: Context, record: Record, phrase: Phrase) -> None:
    """Recognise "both aunts gave him 3", "they both lost 3" and "gave all her friends 3"."""
    text, (start, end) = context.builder.text, phrase.span
    is_spread = _SPREAD.match(text, start) or _FLOATING.search(text, start, end + len(" both "))
    if is_spread and not (record.per or record.has("total", "equal") or "share" in record.frame):
        raise ambiguous(_EACH_OR_ALL, phrase.span)


def _is_habit(context: Context, record: Record, phrase: Phrase) -> bool:
    """Recognise "on Mondays", "for weeks" and "on several occasions"."""
    is_open = phrase.determiner in ("", "some") or not record.has("past")
    is_once = "event" in record.frame and not record.per and not record.has("total")
    is_time = context.circumstances.is_time(phrase) or phrase.noun == "occasion"
    return phrase.plural and is_time and is_once and is_open


def _is_idiom(context: Context, record: Record, role: Role, phrase: Phrase) -> bool:
    """Few places go without an article, and most such phrases are none: "in theory", "at most"."""
    nouns, noun = context.lexicon.nouns, phrase.noun
    if role.name not in _PLACING or phrase.name or phrase.pronoun:
        return False
    if not noun:
        return role.name == "at" and phrase.determiner == "some"
    if noun in nouns.members("hedge"):
        return True
    is_bare = not (phrase.determiner or phrase.owner or phrase.plural or phrase.modifiers)
    is_named = any(
        nouns.in_class(noun, name) for name in ("destination", "bare_place", "attribute")
    )
    is_goods = role.name == "on" and record.kinds[0].measure == "money"
    return is_bare and not (is_named or is_goods or context.circumstances.is_time(phrase))
