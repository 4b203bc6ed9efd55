"""Writes down the scope of each "each" and "per" in a fact."""

from collections.abc import Iterator

from core.common.errors import ambiguous, unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.reading.marks import Mark
from core.engine.reading.phrases import (
    dropping,
    has_number,
    is_asked,
    is_definite,
    is_each,
    listed,
    measure_of,
    phrase_in,
    role_phrases,
    with_marks,
    without,
)

_EACH = Phrase(determiner="each")
_SHARING = ("in", "on", "into", "to", "for", "from", "at", "during", "with", "by")
_RATES = ("speed", "rate", "price", "pace", "cost")


def scoped(fact: Fact, is_distributed: bool, lexicon: Lexicon) -> Iterator[Fact]:
    """Move each "each" and "per" to `Fact.per`. A price or a size gets a fact of its own.

    If `is_distributed`, "each" stands before the verb, and so is of the subject.
    """
    fact = _without_idle_each(_collective(_between_them(fact)))
    pers = [r for r in fact.roles if r.name == "per" or is_each(r.phrase) and r.name in _SHARING]
    thing, amount = fact.thing, _amount_role(fact, lexicon)
    if is_distributed and amount and fact.subject and thing:  # "they each bought a ticket for $6"
        if pers or amount.name != "for" or fact.marks.count(Mark.EACH) > 1:
            raise unsupported("a rate inside what each of them does", fact.span)
        amount = None
    is_floating = Mark.EACH in fact.marks
    if amount and _is_a_unit_price(fact, amount, lexicon) and not pers:
        is_floating = True
    if amount and thing and is_each(thing) and not has_number(thing):  # "sold each pie for $2"
        pers, thing = [Role("per", thing)], revised(thing, determiner="")
    roles = tuple(found for found in fact.roles if found not in pers)
    if even := next(filter(_is_even, roles), None):  # "with the same number in each"
        yield with_marks(dropping(revised(fact, roles=roles), even), Mark.EQUAL)
    elif amount and (pers or is_floating):
        yield from _with_own_rate(revised(fact, thing=thing, roles=roles), amount, pers, lexicon)
    else:
        yield _with_per(revised(fact, roles=roles), pers, is_floating)


def _is_a_unit_price(fact: Fact, amount: Role, lexicon: Lexicon) -> bool:
    """Say whether an amount is that of "3 pies at $7". Refuse a bare "for $2 more"."""
    if not (amount.phrase and measure_of(amount.phrase, lexicon) == "money"):
        return False
    if Mark.MORE in amount.phrase.marks and not any(found.name == "than" for found in fact.roles):
        raise ambiguous("this may be a further sum, or so much more than the last", fact.span)
    return amount.name == "at" and fact.thing is not None and fact.thing.plural


def _between_them(fact: Fact) -> Fact:
    """Read "between the two of them" and "between Al and Bo", in a question, as "in all"."""
    subject, among = fact.subject, phrase_in(fact, "among")
    if not (among and is_asked(fact.thing)):
        return fact
    is_them = among.determiner == "the" and among.of and among.of.pronoun == "them"
    if is_them and subject and subject.pronoun == "they":
        return with_marks(revised(dropping(fact, among), subject=among), Mark.TOTAL)
    if among.name and among.others and fact.verb == "have" and not subject:
        marks = (*without(fact.marks, Mark.THERE), Mark.TOTAL)
        return revised(dropping(fact, among), subject=among, marks=marks)
    return fact


def _collective(fact: Fact) -> Fact:
    """Read "everyone" as "they" in a total, and leave it out of what is needed "for everyone"."""
    subject, thing, served = fact.subject, fact.thing, phrase_in(fact, "for")
    if served and served.determiner == "everyone" and fact.verb == "need" and is_asked(thing):
        return dropping(fact, served)
    if not (subject and subject.determiner == "everyone" and thing):
        return fact
    if Mark.TOTAL in fact.marks and is_asked(thing) or is_definite(thing) and not has_number(thing):
        return revised(fact, subject=revised(subject, determiner="", pronoun="they"))
    return fact


def _without_idle_each(fact: Fact) -> Fact:
    """Drop the "each" of "groups of 4 each", since "of" says as much."""
    phrases = [phrase for phrase in (fact.thing, *role_phrases(fact)) if phrase]
    if Mark.EACH not in fact.marks or not phrases or fact.subject and fact.subject.plural:
        return fact
    last = max(phrases, key=lambda phrase: phrase.span.start)
    is_sized = last.plural and last.noun and last.of and last.of.number and not is_definite(last.of)
    is_one = not (fact.subject and (fact.subject.others or fact.subject.pronoun in ("they", "we")))
    return revised(fact, marks=without(fact.marks, Mark.EACH)) if is_sized and is_one else fact


def _amount_role(fact: Fact, lexicon: Lexicon) -> Role | None:
    """Find the price, speed or size that a rate may be of, where it is not the verb's object."""
    for found in reversed(fact.roles):
        phrase = found.phrase
        if phrase and has_number(phrase) and not is_each(phrase):
            is_price = found.name == "for" and measure_of(phrase, lexicon) == "money"
            if is_price or found.name in ("at", "with"):
                return found
    return None


def _is_even(found: Role) -> bool:
    words = found.phrase.modifiers if found.phrase and found.name == "with" else ()
    return "same" in words or "equal" in words


def _with_own_rate(fact: Fact, amount: Role, pers: list[Role], lexicon: Lexicon) -> Iterator[Fact]:
    """Split "3 pens for $2 each" or "120 miles at 40 miles an hour" into a lot and its rate."""
    assert amount.phrase
    top = amount.phrase.of if amount.phrase.noun in _RATES and amount.phrase.of else amount.phrase
    per = pers[0].phrase if pers else _EACH
    verb = "cost" if measure_of(top, lexicon) == "money" else "hold"
    roles = (*(found for found in fact.roles if found is not amount), *pers[1:])
    yield revised(fact, roles=roles, marks=without(fact.marks, Mark.EACH))
    for each in listed(top):
        yield Fact(fact.span, None, verb, each, (), per, (Mark.OWN, amount.name))


def _with_per(fact: Fact, pers: list[Role], is_floating: bool) -> Fact:
    """Take the rate's own `per` from the subject, a floating "each", or the first such phrase."""
    subject, roles, per = fact.subject, fact.roles, None
    receivers = next((r for r in roles if r.name == "to" and r.phrase and r.phrase.plural), None)
    is_crew = (receivers or subject and subject.plural) and all(r.name == "per" for r in pers)
    is_floating = is_floating and bool(is_crew or not pers)  # "4 hens each lay 2 eggs a day"
    marks = without(fact.marks, Mark.EACH) if is_floating or is_each(subject) else fact.marks
    if is_floating and receivers and not (subject and (subject.plural or subject.others)):
        roles = tuple(r for r in roles if r is not receivers)  # "gave 4 each to 9 friends"
        pers, is_floating = [Role("to", revised(_EACH, of=receivers.phrase)), *pers], False
    if subject and (is_each(subject) or is_floating):
        per = (
            revised(subject, determiner="each") if is_each(subject) else revised(_EACH, of=subject)
        )
        per = revised(per, marks=(*per.marks, Mark.SUBJECT))
    elif is_floating:
        per = _EACH
    elif pers and (first := pers[0].phrase):
        per, pers = revised(first, roles=(*first.roles, Role(pers[0].name))), pers[1:]
    roles = (*roles, *(Role("per", found.phrase) for found in pers))
    return revised(fact, roles=roles, per=per, marks=marks)
