"""The last guard: every number was given a meaning, and none that matters was left aside."""

import re
from collections.abc import Sequence

from core.engine.interpret.concepts import Group
from core.engine.interpret.payments import is_tender
from core.engine.interpret.percentages import repricings
from core.engine.interpret.rates import is_time_taken
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.model.closure import reachable
from core.model.errors import RefusalError, Span, ambiguous, unsupported

_TAKING = frozenset({Op.SUBTRACT, Op.TRANSFER, Op.REMAINDER, Op.DIVIDE})


def check_numbers(story: Story, numbers: Sequence[Span], target: Quantity) -> None:
    builder = story.builder
    for span in numbers:
        if span not in builder.stated and not any(label.holds(span) for label in builder.labels):
            raise _unexplained(span)
    _check_price_terms(story)
    linked = _linked(story, target)
    asked = tuple(kind for query in story.asked for kind in query.kinds)
    _check_mentions(story, linked)
    _check_needed(story, linked, asked)
    spare = story.where(lambda r: r.amount is not None and r.value.id not in linked)
    takes_away = any(op.kind in _TAKING and op.outputs[0] in linked for op in builder.operations)
    asks_left = story.asks("left", "still") and story.reads_hints
    if asks_left and not takes_away and _hints_at_loss(story, spare, asked):
        raise unsupported("what has been taken away", target.span)
    if story.asks("total"):
        _check_total(story, spare, asked)


def _unexplained(span: Span) -> RefusalError:
    return unsupported("the part that this number plays", span)


def _check_price_terms(story: Story) -> None:
    """A word like "discount" changes what is paid, unless it only names the shop."""
    asks_money = any(kind.measure == "money" for query in story.asked for kind in query.kinds)
    trades = any("trade" in r.frame or "cost" in r.frame for r in story.records)
    if not asks_money or not trades or repricings(story):
        return
    shop_names = {
        word for r in story.records if r.has("topic") for c in r.subject for word in c.modifiers
    }
    terms = story.lexicon.nouns.members("price_term")
    for word in re.finditer(r"[a-z]+", story.builder.text.lower()):
        if word[0] in terms and word[0] not in shop_names:
            raise unsupported(f"how {word[0]!r} changes what is paid", Span(*word.span()))


def _check_mentions(story: Story, linked: set[int]) -> None:
    """A number beside the question, or beside an amount that is used, must be used too."""

    def unused(record: Record) -> list[Record]:
        return [m for m in record.mentions if m.value.id not in linked and not m.has("definite")]

    for query in story.asked:
        if mentions := unused(query):
            raise _unexplained(mentions[0].span)
    for record in story.where(lambda r: r.amount is not None and r.value.id in linked):
        # "Gave 3 friends 4 pens" and "worked 3 hours for 6 days" may mean each, or in all.
        mentions = [
            m for m in unused(record) if not (is_tender(story, m) or is_time_taken(story, m))
        ]
        if mentions and not record.has("total") and not _is_collective(story, record.index):
            raise ambiguous(
                "the amount may be for each of these, or for all together", mentions[0].span
            )


def _check_needed(story: Story, linked: set[int], asked: Group) -> None:
    for record in story.must_use:
        if record.value.id not in linked:
            raise _unexplained(record.span)
    nouns = {kind.noun for kind in asked if kind.noun}
    for mention in story.mentions:
        if mention.value.id in linked or is_tender(story, mention):
            continue
        if story.kinds.meet(mention.kinds, asked) or mention.kinds[0].noun in nouns:
            raise _unexplained(mention.span)


def _hints_at_loss(story: Story, spare: list[Record], asked: Group) -> bool:
    """Say whether "how many are left?" may concern something that the answer passes over."""
    stated = story.where(lambda r: r.is_stated)
    return (
        bool(story.mentions)
        or any(r.has("equal") or r.per is not None for r in story.records)
        or any(r.frame.name in ("make", "act", "do") for r in spare)
        or any(r.frame.name in ("make", "harvest") and not r.has("more") for r in stated)
        or any(r.is_stated and r.has("doer") and story.kinds.meet(r.kinds, asked) for r in spare)
    )


def _check_total(story: Story, spare: list[Record], asked: Group) -> None:
    for record in spare:
        held = "state" in record.frame and record.is_stated
        inanimate = not any(map(story.recorder.entities.is_animate, record.subject))
        if held and inanimate and story.kinds.within(record.kinds, asked):
            raise ambiguous("this may or may not be part of the total", record.span)


def _is_collective(story: Story, index: int) -> bool:
    return any(
        record.index == index and ("share" in record.frame or record.has("equal"))
        for record in story.records
    )


def _linked(story: Story, target: Quantity) -> set[int]:
    """Return the quantities that some chain of operations joins to the target."""
    neighbours: dict[int, list[int]] = {}
    for operation in story.builder.operations:
        for quantity in operation.quantities:
            neighbours.setdefault(quantity, []).extend(operation.quantities)
    return reachable([target.id], lambda quantity: neighbours.get(quantity, ()))
