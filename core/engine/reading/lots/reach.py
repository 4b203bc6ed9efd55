"""How far a statement reaches: over one event, over all of its kind, or over each of several."""

from core.common.errors import ambiguous
from core.engine.model.forms import (
    Thing,
)
from core.engine.model.statements import Phrase
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark


def is_habit(lot: Draft, thing: Phrase | None) -> bool:
    """Say whether "sells pies" or "was baking" stands for all such events."""
    if lot.is_count or lot.is_numbered:
        return False
    is_ongoing = lot.marked(Mark.PROGRESSIVE, Mark.WHILE)
    if thing is None:
        return is_ongoing
    is_picked = thing.number or thing.pronoun or thing.determiner and not thing.owner
    is_once = (
        lot.marked(Mark.PAST, Mark.FUTURE, Mark.WOULD, Mark.LATER, Mark.ALSO, Mark.QUESTION)
        and not is_ongoing
    )
    return not (is_picked or is_once or lot.marked(Mark.SOME))


def check_scope(lot: Draft) -> None:
    """Refuse an amount that may be of each of several people, times or places."""
    if lot.marked(Mark.DISTRIBUTED) and lot.is_numbered:
        raise ambiguous("the amount may be for each of them, or for all", lot.span)
    is_spread = any(
        lot.slots.get(slot, Thing()).members for slot in ("to", "when", "where", "from")
    )
    if lot.does("gives") and (receiver := lot.slots.get("to")):
        many = lot.measures.get(receiver.noun)
        is_spread |= lot.marked(Mark.ALL) or many is not None and many.value != 1
    if is_spread and lot.is_numbered_in(lot.main):
        raise ambiguous(
            "the amount may be for each of these, or for all of them together", lot.span
        )


def is_recount(phrase: Phrase, lot: Draft) -> bool:
    """Say whether a question counts again what the story has told: "the three pizzas"."""
    return phrase.number is not None and phrase.determiner == "the" and lot.marked(Mark.QUESTION)
