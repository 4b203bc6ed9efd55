"""Turns of phrase that say the same as a plainer clause."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Role, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import (
    find_role,
    has_amount,
    has_number,
    marked,
    unmarked,
    without,
)
from core.engine.parse.unfold.split import each_of
from core.engine.parse.unfold.verbs import settle_verb


def paraphrased(clause: Clause, lexicon: Lexicon) -> Clause:
    for plainer in (_existential, _packed, _covering, _priced_for, _in_coins, _capacity):
        clause = plainer(clause, lexicon)
    return clause


def _existential(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "there are 5 birds sitting on a wall" as "5 birds are sitting on a wall"."""
    doing = find_role(clause.roles, "doing")
    there = find_role(clause.roles, "there")
    if not (doing and there and clause.objects and not clause.subject) or has_number(doing):
        return clause
    inner: Clause = doing.clauses[0]
    roles = (*without(clause.roles, doing, there), *inner.roles)
    marks = (*(m for m in clause.marks if m != "be"), "progressive", "existing")
    return settle_verb(
        revised(inner, span=clause.span, subject=clause.objects[0], roles=roles, marks=marks),
        lexicon,
    )


def _packed(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "buns come in bags of 8" as "each bag has 8 buns"."""
    goods, role = clause.subject, find_role(clause.roles, "in")
    packs = role.phrase if role and len(clause.roles) == 1 else None
    is_offered = clause.verb == "come" or (
        clause.verb in ("sell", "pack") and "passive" in clause.marks
    )
    if not (is_offered and goods and packs and packs.plural and packs.of and packs.of.number):
        return clause
    if has_amount(goods) or has_amount(packs) or goods.others or packs.of.noun:
        return clause
    if goods.pronoun:
        return Clause(clause.span, subject=each_of(packs), verb="have", objects=(packs.of,))
    contents = revised(goods, span=packs.of.span, determiner="", number=packs.of.number)
    pack = revised(each_of(packs), of=revised(goods, determiner=""))
    return Clause(clause.span, subject=pack, verb="have", objects=(contents,))


def _covering(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "the rug covers 12 square feet" as giving its area."""
    unit = lexicon.units.by_word.get(clause.objects[-1].noun) if clause.objects else None
    if clause.verb != "cover" or not unit or unit.family != "area" or clause.roles:
        return clause
    is_timeless = {"past", "can", "future", "would", "must"}.isdisjoint(clause.marks)
    return revised(clause, verb="measure") if is_timeless else clause


def _priced_for(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "tickets cost $8 for adults" as "each adult costs $8"."""
    role, goods = find_role(clause.roles, "for"), clause.subject
    buyers = role.phrase if role else None
    if clause.verb not in ("cost", "") or not (goods and buyers and clause.objects):
        return clause
    is_anyone = buyers.plural and not (
        buyers.determiner or buyers.owner or buyers.number or buyers.others
    )
    is_price = clause.objects[0].noun in ("dollar", "cent") and has_number(clause.objects[0])
    if not (is_anyone and is_price and lexicon.nouns.is_person(buyers.noun)) or has_amount(goods):
        return clause
    roles = without(clause.roles, role, find_role(clause.roles, "each"))
    return revised(clause, subject=each_of(buyers), roles=(Role("buying", goods), *roles))


def _in_coins(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "has $3 in quarters" as "has $3 of quarters"."""
    role, money = find_role(clause.roles, "in"), clause.objects[-1] if clause.objects else None
    coins = role.phrase if role else None
    unit = lexicon.units.by_word.get(coins.noun) if coins else None
    if not (
        money and coins and unit and unit.family == "coin" and money.noun in ("dollar", "cent")
    ):
        return clause
    if coins.number or coins.others or coins.determiner or money.of or not money.number:
        return clause
    objects = (*clause.objects[:-1], revised(money, of=coins))
    return revised(clause, objects=objects, roles=without(clause.roles, role))


def _capacity(clause: Clause, lexicon: Lexicon) -> Clause:
    """Read "the capacity of a tank is 32 gallons" as "a tank can hold 32 gallons"."""
    subject = clause.subject
    holder = subject.of or subject.owner if subject and subject.noun == "capacity" else None
    if not holder or clause.verb or not clause.objects or not clause.objects[0].number:
        return clause
    return marked(unmarked(revised(clause, subject=holder, verb="hold"), "be"), "can")
