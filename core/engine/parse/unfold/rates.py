"""Finds what a fact is per: "each box", "per hour", "to make a cake"."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    find_role,
    has_amount,
    is_each,
    marked,
    unmarked,
    without,
)
from core.engine.parse.unfold.split import each_of
from core.model.errors import MisreadingError, ambiguous, unsupported


def with_rates(fact: Fact, lexicon: Lexicon) -> list[Fact]:
    """Find what "each" and "per" distribute over. A price or a speed becomes a fact of its own."""
    facts = []
    for position, role in enumerate(fact.roles):
        later = fact.roles[position + 1 : position + 2]
        per = later[0] if later and later[0].name == "per" else None
        amount = _price_or_speed(role, lexicon)
        if not amount:
            continue
        is_money = lexicon.units.by_word[amount.noun].family in ("money", "coin")
        each = "each" in fact.marks or is_each(fact.thing)
        if is_money and fact.thing and (per or each):
            unit = per.phrase if per else each_of(fact.thing)
            facts.append(_price(fact, amount, unit, lexicon))
            fact = unmarked(fact, "each")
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


def _price_or_speed(role: Role, lexicon: Lexicon) -> Phrase | None:
    """Return the measure in "for $3" or "at a speed of 5 miles"."""
    amount = role.phrase
    if amount and amount.noun in ("speed", "rate"):
        amount = amount.of
    measured = amount and amount.number and amount.noun in lexicon.units.by_word
    return amount if measured and role.name in ("for", "at") else None


def _price(trade: Fact, amount: Phrase, unit: Phrase | None, lexicon: Lexicon) -> Fact:
    goods = trade.thing
    if (
        unit
        and goods
        and not unit.of
        and unit.noun != goods.noun
        and goods.noun
        and not goods.number
    ):
        unit = revised(unit, of=revised(goods, determiner="", owner=None))  # "pears at $2 a pound"
    elif unit and goods and goods.of and not (unit.of or goods.of.pronoun):
        unit = (
            revised(unit, of=goods.of)
            if unit.noun == goods.noun or goods.noun in lexicon.units.by_word
            else unit
        )
    sides = [f"to {side}" for side in ("buy", "sell") if lexicon.verbs.can(trade.verb, side)]
    return Fact(amount.span, None, "cost", amount, (), unit, tuple(sides[:1]))


def _with_per(fact: Fact, lexicon: Lexicon) -> Fact:
    found = _stated_units(fact, lexicon)
    if not found and (implied := _implied_unit(fact, lexicon)):
        found = [implied]
    if not found:
        return fact
    (per, rest), *others = found
    if "each" in rest.marks and rest.subject and _is_many(rest.subject):
        raise unsupported("a rate of a rate", fact.span)
    if [unit.noun for unit, _ in others] == ["occasion"]:  # "each jar holds 8 at a time"
        rest = revised(rest, roles=tuple(role for role in rest.roles if role.name != "per"))
    elif len(others) == 1 and per.marks[-1] == "subject" and _is_period(others[0][0], lexicon):
        group = Role("each of", revised(per, determiner="", plural=True, marks=()))
        if per.noun and not (per.of or per.number):  # "each horse eats 3 apples a day"
            period, rest = others[0]
            return revised(rest, subject=None, per=period, roles=(*rest.roles, group))
        raise unsupported("a rate of a rate", fact.span)
    elif others:
        raise unsupported("a rate of a rate", fact.span)
    if fact.subject and has_amount(fact.subject) and rest.subject is fact.subject:
        raise unsupported("a rate for a counted subject", fact.subject.span)
    goods = rest.subject
    if goods and rest.verb in ("cost", "measure") and _is_sold_by(goods, per, rest, lexicon):
        return revised(rest, subject=None, per=revised(per, of=goods))  # "figs cost $2 a pound"
    return revised(rest, per=per)


def _is_sold_by(goods: Phrase, per: Phrase, fact: Fact, lexicon: Lexicon) -> bool:
    units = lexicon.units.by_word
    is_bare = bool(goods.noun) and not (goods.determiner or goods.owner or goods.others or goods.of)
    is_price = (
        fact.thing is not None and fact.thing.noun in ("dollar", "cent") and bool(fact.thing.number)
    )
    is_by_bulk = per.noun in units and units[per.noun].family in ("mass", "volume", "length")
    return is_bare and is_price and is_by_bulk and not per.of


def _is_period(phrase: Phrase, lexicon: Lexicon) -> bool:
    unit = lexicon.units.by_word.get(phrase.noun)
    return unit is not None and unit.family in ("time", "calendar") and not phrase.number


def _stated_units(fact: Fact, lexicon: Lexicon) -> list[tuple[Phrase, Fact]]:
    """Return each phrase that a fact is per, with what remains of the fact without it."""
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
    return found


def _implied_unit(fact: Fact, lexicon: Lexicon) -> tuple[Phrase, Fact] | None:
    if "each" in fact.marks:
        return _floating_each(fact)
    if generic := _any_one(fact, lexicon) or _generic_container(fact, lexicon):
        return generic
    subject = fact.subject
    if (
        subject
        and subject.number
        and subject.determiner != "the"
        and lexicon.verbs.can(fact.verb, "attribute")
    ):
        return marked(subject, "subject"), revised(fact, subject=None)  # "3 pens cost $6"
    return None


def _any_one(fact: Fact, lexicon: Lexicon) -> tuple[Phrase, Fact] | None:
    """To ask "how many are in one box?" or "what does one pen cost?" is to ask of each."""

    def is_any(phrase: Phrase | None) -> bool:
        is_one = phrase and phrase.number and phrase.number.value == 1 and not phrase.determiner
        is_one = is_one or (phrase and phrase.determiner == "a" and phrase is not fact.subject)
        return bool(phrase and is_one and phrase.noun and phrase.noun not in lexicon.units.by_word)

    if "question" not in fact.marks or "total" in fact.marks:
        return None
    if fact.subject and is_any(fact.subject) and not fact.subject.others:
        return marked(fact.subject, "any one", "subject"), revised(fact, subject=None)
    role = find_role(fact.roles, "in", "on")
    is_held = not fact.subject and fact.verb in ("be", "have") and len(fact.roles) == 1
    if (
        role
        and role.phrase
        and is_any(role.phrase)
        and not role.phrase.others
        and (is_held or role.phrase.number)
    ):
        rest = revised(fact, roles=without(fact.roles, role))
        return marked(role.phrase, "any one", role.name), rest
    return None


def _generic_container(fact: Fact, lexicon: Lexicon) -> tuple[Phrase, Fact] | None:
    """Both "a box can hold 6" and "you can fit 6 in a box" speak of any box."""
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
    if not made or not has_amount(fact.thing) or ("question" in fact.marks and not is_each(made)):
        return None
    needed = lexicon.verbs.can(fact.verb, "need") or fact.verb == "cost"
    if is_each(made) or (
        needed and (made.number or made.determiner == "a") and made.determiner != "the"
    ):
        return made
    return None


def _bare(role: Role) -> Role:
    return revised(role, clauses=(revised(role.clauses[0], objects=()),))


def _floating_each(fact: Fact) -> tuple[Phrase, Fact]:
    """In "gave 4 pens each to 3 friends", "each" belongs to the one other plural phrase."""
    fact = unmarked(fact, "each")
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
