"""Shows that a plain story cannot be true, where no misreading would account for that."""

from collections.abc import Sequence

from core.auditing.experiments import Conflict, Flaw, joined_to
from core.auditing.plainness import is_plain_record, is_sharing
from core.auditing.words import load_words
from core.engine.interpret.concepts import Group
from core.engine.interpret.interpreter import Interpretation
from core.engine.interpret.records import Record
from core.engine.interpret.relations import descriptions
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.solver.search import Breach

_SUMS = frozenset({Op.ADD, Op.SUBTRACT, Op.TRANSFER, Op.EQUAL, Op.COMPARE_ADDITIVE})
_CHANGES = frozenset({Op.ADD, Op.SUBTRACT, Op.TRANSFER})
_PRODUCTS = frozenset({Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE, Op.DIVIDE})
_CONVENTIONS = ("nothing_changes", "only_stock", "uniform_rate", "bought_at_price", "all_shared")
_GROWTH = frozenset({"gains", "arrives", "places", "moves", "gives", "unclear"})
_SHRINKAGE = frozenset({"loses", "departs", "removes", "moves", "places"})


def impossibility(reading: Interpretation, conflict: Conflict) -> Flaw | None:
    story, graph = reading.story, reading.graph
    involved = _involved(reading, conflict)
    trusted = {"", *(story.lexicon.conventions.get(name) for name in _CONVENTIONS)}
    if not involved or not all(
        op.kind in _SUMS | _PRODUCTS and op.assumption in trusted for op in conflict.operations
    ):
        return None
    if conflict.breach is Breach.FRACTION:
        is_sure = _splits_a_creature(story, conflict, involved)
    elif conflict.breach is Breach.ZERO_DIVISOR:
        is_sure = any(r.is_stated and r.value.value == 0 for r in involved)
    else:
        is_sure = _overdraws_or_clashes(reading, conflict, involved)
    if not is_sure:
        return None
    spans = sorted({r.span for r in involved} | {op.span for op in conflict.operations})
    outer = [s for s in spans if not any(o != s and o.holds(s) for o in spans)]
    words = ", ".join(f'"{s.of(graph.text)}"' for s in outer if not graph.question.holds(s))
    is_uneven = conflict.breach is Breach.FRACTION and any(map(is_sharing, story.records))
    return Flaw(conflict.refusal, (f"this cannot be true: {words}",), is_uneven)


def _involved(reading: Interpretation, conflict: Conflict) -> list[Record]:
    """Return the records that the conflict rests on. Without operations, it is in one number."""
    sides = [side for relation in reading.relations for side in descriptions(relation)]
    spans = [operation.span for operation in conflict.operations]
    culprit = None if spans else conflict.refusal.span
    counted = [
        record
        for record in reading.story.told
        if record.amount
        and (record.value.id in conflict.quantities or record.value.span == culprit)
    ]
    return counted + [side for side in sides if any(span.holds(side.span) for span in spans)]


def _splits_a_creature(story: Story, conflict: Conflict, involved: Sequence[Record]) -> bool:
    """Half a cake is a matter of opinion, and a rate may be an average. Half a child is neither."""
    divided = [record for record in involved if "mention" not in record.frame]
    return (
        len(conflict.operations) <= 1
        and all(operation.kind in (Op.MULTIPLY, Op.DIVIDE) for operation in conflict.operations)
        and bool(divided)
        and all(not r.per and all(map(story.kinds.is_person, r.kinds)) for r in divided)
    )


def _overdraws_or_clashes(
    reading: Interpretation, conflict: Conflict, involved: Sequence[Record]
) -> bool:
    story = reading.story
    if any(_may_be_negative(record) or is_sharing(record) for record in involved):
        return False
    if any(_may_make_up_for_it(story, record, involved) for record in story.records):
        return False
    counts = [r for r in involved if "state" in r.frame and r.is_stated and not r.per]
    events = [r for r in involved if "event" in r.frame and not r.per]
    if not events or not any(op.kind in _CHANGES for op in conflict.operations):
        return _clash_at_one_moment(conflict, involved)
    places = {place for count in counts for place in (*count.subject, *count.role("place"))}
    if any(
        "loses" in event.frame and not places.issuperset(event.role("place")) for event in events
    ):
        return False  # what is eaten at school may not be from what is kept at home
    opening = [count for count in counts if any(count.index <= event.index for event in events)]
    has_product = any(r.per or (r.source and not _is_payment(r)) for r in involved)
    starts_from_none = any(reading.graph.quantities[q].value == 0 for q in conflict.quantities)
    if any(count.index > event.index for count in counts for event in events):
        is_made_up = any(reading.graph.quantities[q].assumption for q in conflict.quantities)
        return not (has_product or is_made_up) and _fails_recount(reading, conflict, counts, events)
    if has_product and not (opening and conflict.breach is Breach.NEGATIVE):
        return False  # a product is trusted only as what is taken from a stock that is given
    # "Has $4. Bought a toy for $7" and "bought 3, ate 5" may well be true. But then a question
    # about what is left has no answer either.
    is_retold = any(not c.has("past") and e.has("past") for c in opening for e in events)
    if is_retold or starts_from_none:
        return _asks_left(story, involved) and _is_asked_about(reading, conflict)
    return True


def _fails_recount(
    reading: Interpretation, conflict: Conflict, counts: Sequence[Record], events: Sequence[Record]
) -> bool:
    """A later count that does not tally may only mean that something else happened meanwhile."""
    story = reading.story
    shrinks = any(event.frame.traits & _SHRINKAGE for event in events)
    if any(count.has("left", "still") for count in counts) and not shrinks:
        return False  # "3 are left" tells of a loss that the story does not name
    if any(record.has("declared") and "event" in record.frame for record in story.records):
        return False  # the question may be naming that very thing
    if len(counts) == 1:
        return _is_asked_about(reading, conflict)
    senses = {event.sense for event in events}
    return all(
        is_plain_record(q) and ("state" in q.frame or q.sense in senses) for q in story.asked
    )


def _asks_left(story: Story, involved: Sequence[Record]) -> bool:
    owners = {party for record in involved for party in record.subject}
    return all(q.has("left", "now") and owners.issuperset(q.subject) for q in story.asked)


def _is_payment(record: Record) -> bool:
    return record.is_stated and bool(record.role("goods"))


def _may_be_negative(record: Record) -> bool:
    is_banked = any(kind.measure == "money" for kind in record.kinds) and (
        record.role("place") or record.frame.name in ("use", "remove")
    )
    names = {record.unit.removesuffix("s"), *(kind.noun for kind in record.kinds)}
    return bool(is_banked or names & load_words().signed)


def _may_make_up_for_it(story: Story, record: Record, involved: Sequence[Record]) -> bool:
    """Recognise an amount that we left out of the reckoning, and that a person might put in."""
    if record in involved or not record.amount or record.has("declared"):
        return False
    rivals = [other for other in involved if _may_be_alike(story, record, other)]
    if not rivals or (record.has("later") and all(record.index > r.index for r in involved)):
        return False
    owners = {party for other in rivals for party in other.subject}
    is_anothers = bool(record.subject) and all(
        party.named and party not in owners for party in (*record.subject, *record.role("to"))
    )
    if "state" in record.frame:
        is_sibling = record.has("listed") and not any(
            story.kinds.meet(record.kinds, other.kinds) for other in rivals
        )
        return not (is_anothers or is_sibling or record.index > max(r.index for r in involved))
    is_own_gift = "gives" in record.frame and owners.issuperset(record.subject)
    grows = bool(record.frame.traits & _GROWTH or record.per)
    return grows and not is_own_gift and story.kinds.meet(record.kinds, _kinds(rivals))


def _may_be_alike(story: Story, first: Record, second: Record) -> bool:
    same_noun = {kind.noun for kind in first.kinds} & {kind.noun for kind in second.kinds}
    return bool(same_noun) or story.kinds.meet(first.kinds, second.kinds)


def _kinds(records: Sequence[Record]) -> Group:
    return tuple(kind for record in records for kind in record.kinds)


def _clash_at_one_moment(conflict: Conflict, involved: Sequence[Record]) -> bool:
    """Amounts clash only if they are said, in the same way, of people with names."""
    is_compared = any(record.has("compared") for record in involved)
    manners = {(r.has("past"), r.has("now", "later"), r.roles, r.kinds) for r in involved}
    return (
        len(manners) == 1
        and all(op.kind in _SUMS | {Op.COMPARE_MULTIPLICATIVE} for op in conflict.operations)
        and all(r.subject and all(party.named for party in r.subject) for r in involved)
        and not any("part" in record.frame for record in involved)
        and (is_compared or not any(record.has("listed", "also") for record in involved))
    )


def _is_asked_about(reading: Interpretation, conflict: Conflict) -> bool:
    """Whether the answer is read off the amounts that the conflict leaves without a value."""
    graph = reading.graph
    if not all(map(is_plain_record, reading.story.asked)):
        return False
    asking = [op for op in graph.operations if op not in conflict.operations]
    reached = joined_to(graph.target, asking) & conflict.quantities
    return any(graph.quantities[quantity].value is None for quantity in reached)
