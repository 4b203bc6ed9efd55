"""Restates a clause in the plainer form that the reader knows."""

from collections.abc import Iterator, Sequence

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, Role, Statement, revised
from core.engine.reading.phrases import has_number, measure_of, role, without


def restated(statements: Sequence[Statement], lexicon: Lexicon) -> Iterator[Statement]:
    """Yield the statements of a sentence, with each idiom put plainly."""
    is_supposing = False
    for fact in statements:
        if not isinstance(fact, Fact):
            yield fact
        elif fact.verb == "be" and "if" in fact.marks and not fact.thing and _aim(fact, "buy"):
            is_supposing = True  # "if you were to buy 6": the buying is the next statement
        elif "attempt" in fact.marks and is_supposing:
            yield revised(fact, marks=without(fact.marks, "attempt", "be"))
        elif (
            {"attempt", "progressive"} <= {*fact.marks}
            and fact.thing
            and not has_number(fact.thing)
        ):
            yield revised(fact, marks=(*without(fact.marks, "attempt"), "plan"))
        else:
            yield from _with_price(_capacity(_offer(fact, lexicon) or fact))


def _aim(fact: Fact, verb: str) -> Phrase | None:
    found = role(fact, "doing")
    return found.phrase if found and found.phrase and found.phrase.noun == verb else None


def _offer(fact: Fact, lexicon: Lexicon) -> Fact | None:
    """Read "a shop has 3 packs for $4" and "you can buy 3 packs for $4" as "3 packs cost $4"."""
    found, seller = role(fact, "for"), fact.subject
    if not (found and found.phrase and fact.thing and seller) or fact.per:
        return None
    is_shop = lexicon.fits(seller.noun, "institution") and fact.verb in ("have", "charge")
    is_open = seller.pronoun == "you" and fact.verb == "buy" and "can" in fact.marks
    goods, price = (
        (found.phrase, fact.thing) if fact.verb == "charge" else (fact.thing, found.phrase)
    )
    is_priced = goods.number and price.number and measure_of(price, lexicon) == "money"
    if not (is_priced and (is_shop or is_open)):
        return None
    roles = (*(r for r in fact.roles if r is not found), *[Role("at", seller)] * is_shop)
    return Fact(
        fact.span,
        goods,
        "cost",
        price,
        (*roles, Role("agent", Phrase(noun=fact.verb))),
        None,
        without(fact.marks, "can"),
    )


def _capacity(fact: Fact) -> Fact:
    """Read "the capacity of a tank is 32 gallons" as "a tank can hold 32 gallons"."""
    subject = fact.subject
    if subject and subject.noun == "capacity" and subject.of and fact.verb == "be":
        marks = (*without(fact.marks, "be"), "can")
        return revised(fact, subject=subject.of, verb="hold", marks=marks)
    return fact


def _with_price(fact: Fact) -> Iterator[Fact]:
    """Read "has $5 to buy a kite that costs $4" as a sum of money and a price."""
    aim = _aim(fact, "buy")
    cost = aim.roles[0].phrase if aim and len(aim.roles) == 1 else None
    if fact.verb == "have" and aim and aim.of and cost and cost.noun == "cost" and not cost.roles:
        yield revised(fact, roles=tuple(r for r in fact.roles if r.phrase is not aim))
        yield Fact(cost.span, aim.of, "cost", cost.of, (Role("agent", Phrase(noun="buy")),))
    else:
        yield fact
