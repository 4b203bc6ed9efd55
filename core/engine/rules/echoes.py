"""The reasons for which a number may go unused beside an echo.

An echo is an answer that only repeats one number of the text. Few problems ask for one, so it is
more often the sign of a link that was missed: "has 9 pages to read, and reads 2 chapters".
"""

from core.engine.model.forms import Lot, Mode, Sort
from core.engine.rules.support import Support, stated_in

_WAYS = frozenset({"gains", "loses"})


def is_beside_the_echo(support: Support, lot: Lot) -> bool:
    """Say whether an unused lot is told as the echoed one is, or plainly leaves it alone."""
    echoed = [x for x in support.behind if set(stated_in(x)) - set(support.unused_in(x))]
    if not echoed or any(_plays_a_part(lot, other) for other in echoed):
        return False
    if any((x.frame, x.mode) == (lot.frame, lot.mode) and support.differs(lot, x) for x in echoed):
        return True
    if any(lot.at > other.at for other in support.behind if other.asked):
        return True
    if lot.mode is Mode.ACTUAL and not (support.is_near(lot) or support.is_anothers(lot)):
        return _has_its_own_stock(support, lot) or _is_other_goods(support, lot, echoed)
    return _is_no_such_event(support, lot, echoed) or _is_plain(support, lot, echoed)


def _plays_a_part(lot: Lot, echoed: Lot) -> bool:
    """Say whether a lot counts what the echoed one may be for each of: "6 pens in a box"."""
    return any(thing.noun == lot.noun != echoed.noun for thing in echoed.slots.values())


def _has_its_own_stock(support: Support, lot: Lot) -> bool:
    """Say whether the story both counts some other things, and changes how many there are."""
    alike = [x for x in support.totals.lots.values() if x.noun == lot.noun and stated_in(x)]
    is_counted = any(x.id in support.totals.held for x in alike)
    return is_counted and any(support.traits(x) & _WAYS for x in alike)


def _is_other_goods(support: Support, lot: Lot, echoed: list[Lot]) -> bool:
    """Say whether single goods are held or gained, or someone is measured, beside other goods.

    A loss is no such case. What is lost was held, perhaps under the name that the question uses.
    """
    nouns, traits = support.lexicon.nouns, support.traits(lot)
    is_whole = any(nouns.fits(lot.noun, kind) for kind in ("container", "collective"))
    is_single = nouns.is_listed(lot.noun) and nouns.is_goods(lot.noun) and not is_whole
    is_kept = lot.id in support.totals.held or bool(traits & {"receives", "acquires"})
    is_of_goods = all(nouns.is_goods(other.noun) for other in echoed)
    return is_of_goods and (is_single and is_kept or lot.frame == "measure")


def _is_no_such_event(support: Support, lot: Lot, echoed: list[Lot]) -> bool:
    """Say whether only events are echoed, and a lot is a count, or a contrary change."""
    held, apart = support.totals.held, support.overlaps.apart
    if any(other.id in held or other.further for other in support.behind):
        return False
    own, *ways = [support.traits(other) & _WAYS for other in (lot, *echoed)]
    is_anothers = all(apart(lot.slots.get("who"), other.slots.get("who")) for other in echoed)
    is_contrary = own not in ways or is_anothers and "trade" in support.traits(lot)
    return lot.id in held and lot.frame != "measure" or all([own, *ways]) and is_contrary


def _is_plain(support: Support, lot: Lot, echoed: list[Lot]) -> bool:
    """Say whether a lot has one number and a known effect, which a total has judged."""
    is_known = lot.mode is not Mode.ACTUAL or "unclear" not in support.traits(lot)
    holders = {other.slots.get("holder") for other in echoed}
    is_personal = all(holder and holder.sort is Sort.PERSON for holder in holders)
    if support.is_near(lot):
        is_judged = all("carries" in support.traits(other) for other in (lot, *echoed))
    else:
        is_judged = not holders.isdisjoint(lot.slots.values())
    return is_known and len(stated_in(lot)) == 1 and (is_personal or is_judged)
