"""Shows that a plain story lacks a fact: it holds in two ways, and they give different answers."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from core.auditing.experiments import Flaw, Witness, joined_to, two_answers
from core.auditing.plainness import is_plain_record, is_scene, is_sharing
from core.auditing.words import load_words
from core.engine.explain.amounts import written
from core.engine.interpret.concepts import APART, Group
from core.engine.interpret.interpreter import Interpretation
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.model.errors import missing

_TAKING = (Op.SUBTRACT, Op.TRANSFER)


def gap(reading: Interpretation) -> Flaw | None:
    story, graph, units = reading.story, reading.graph, reading.story.lexicon.units
    joined = joined_to(graph.target, graph.operations)
    used = [r for r in story.told if r.amount and r.value.id in joined]
    if not _is_all_accounted_for(reading, joined, used):
        return None
    produced = {q for operation in graph.operations for q in operation.outputs}
    spoken = {record.value.id: record for record in used}
    asked_of = [query.subject for query in story.asked]
    # Name the amount that the answer depends on, before the answer itself.
    ordered = sorted(used, key=lambda r: r.has("declared") and r.subject in asked_of)
    amounts = [record.value for record in ordered if _is_left_open(reading, record)]
    quantities = list(graph.quantities)
    for quantity in (graph.quantities[q] for q in sorted(joined - produced)):
        if quantity.value is not None or quantity in amounts:
            continue
        if quantity.id in spoken:
            if not spoken[quantity.id].has("declared"):
                return None
        elif _is_unstated_stock(reading, quantity, used):
            amounts.insert(0, quantity)
        elif _opens_with_gain(reading, quantity):
            quantities[quantity.id] = replace(quantity, value=Fraction(0))  # as custom has it
        else:
            return None  # an unknown of our own making
    witnesses = two_answers(replace(graph, quantities=tuple(quantities)), amounts, units)
    if witnesses is None:
        return None
    lacking = next(a for a, b in zip(*(w.chosen for w in witnesses), strict=False) if a != b)[0]
    refusal = missing(lacking.label, lacking.span).refusal
    return Flaw(refusal, tuple(_worded(reading, witness) for witness in witnesses))


def _is_all_accounted_for(reading: Interpretation, joined: set[int], used: list[Record]) -> bool:
    """Whatever the answer makes no use of must be unable to supply the fact."""
    story = reading.story
    spare = [record for record in story.records if record not in used]
    placed = joined | {record.value.id for record in spare if record.amount}
    return (
        not any(map(is_sharing, story.records))
        and all(is_plain_record(query) for query in story.asked)
        and not _may_tell_of_all(story, used)
        and all(q.value is None or q.assumption or q.id in placed for q in reading.graph.quantities)
        and all(_is_beside_the_point(story, record, [*used, *story.asked]) for record in spare)
    )


def _may_tell_of_all(story: Story, used: Sequence[Record]) -> bool:
    """In "had some, ate 3 and sold 4; how many had she?", the 7 may be all that there were."""
    asks_opening = story.asks("start") or any("gains" in query.frame for query in story.asked)
    return asks_opening and sum(r.is_stated and "event" in r.frame for r in used) > 1


def _is_beside_the_point(story: Story, record: Record, used: Sequence[Record]) -> bool:
    kinds = tuple(kind for other in used for kind in other.kinds)
    if not record.is_stated and (record.source or record.has("declared")):
        return True
    if is_scene(record):
        # "Has a deck of cards" tells how many, to someone who knows.
        named = (*record.kinds, *(c.of for c in record.concepts if c.of))
        return not story.kinds.meet(named, kinds) and not any(
            story.lexicon.nouns.in_class(c.noun, "collective") for c in record.concepts
        )
    if record.per or record.source:
        return False
    if any(other.source is record and other.role("goods") for other in used):
        return True  # how many were bought says nothing of their price
    is_apart = story.kinds.relate_groups(record.kinds, kinds) is APART
    if all(_are_strangers(record, other) for other in used):
        return is_apart or ("state" in record.frame and not record.has("now", "later", "left"))
    is_listed = record.has("listed") and any(other.has("listed") for other in used)
    return is_apart and (is_listed or _are_of_one_family(story, (*record.kinds, *kinds)))


def _are_of_one_family(story: Story, kinds: Group) -> bool:
    nouns = story.lexicon.nouns
    families = load_words().families
    return any(all(nouns.is_a(kind.noun, family) for kind in kinds) for family in families)


def _is_left_open(reading: Interpretation, record: Record) -> bool:
    story = reading.story
    if record.is_stated or record.share:
        return False
    if record.source:
        return _is_unstated_price(story, record)
    if record.has("declared"):
        return _is_only_compared(reading, record)
    is_some = bool(load_words().vague.search(record.value.span.of(reading.graph.text)))
    return is_some and not any(_may_spell_out(story, record, other) for other in story.records)


def _is_unstated_price(story: Story, price: Record) -> bool:
    """Any sum that changes hands may be the price, and "a penny sweet" names its own."""
    words = {word for kind in price.role("goods") for word in (kind.noun, *kind.modifiers)}
    sums = story.where(lambda r: r.is_stated and story.kinds.meet(r.kinds, price.kinds))
    return (
        bool(words)
        and words.isdisjoint(story.lexicon.units.by_word)
        and not _has_rates(story)
        and all("state" in record.frame for record in sums)
    )


def _has_rates(story: Story) -> bool:
    return any(record.per for record in story.records)


def _is_only_compared(reading: Interpretation, record: Record) -> bool:
    """Recognise someone who is named in a comparison, and of whom no amount is ever told."""
    told = reading.story.where(lambda r: not r.has("declared") and r.amount is not None)
    is_named = len(record.subject) == 1 and record.subject[0].named
    is_side = any(relation.span.holds(record.span) for relation in reading.relations)
    return (
        is_named
        and is_side
        and all(r.subject and r.subject[0].named and r.subject != record.subject for r in told)
    )


def _may_spell_out(story: Story, vague: Record, other: Record) -> bool:
    """In "picked some pears. She picked 3 on Monday and 4 on Friday", the 7 are the "some"."""
    if vague.has("listed") and other.has("listed"):
        return False
    if other is vague or not other.is_stated or other.index < vague.index or other.per:
        return False
    if (
        vague.per
        or not story.kinds.meet(vague.kinds, other.kinds)
        or other.has("more", "another", "later")
    ):
        return False
    if "state" in vague.frame:
        is_recount = other.has("now", "left", "still")
        return "state" in other.frame and not (is_recount or _are_strangers(vague, other))
    if vague.index == other.index or vague.role("to") and other.role("to") != vague.role("to"):
        return vague.sense == other.sense and any(party.plural for party in vague.role("to"))
    if other.role("to") and "gives" not in vague.frame:
        return False
    directions = {"gains", "loses", "arrives", "departs"}
    same_way = vague.frame.traits & directions == other.frame.traits & directions
    return "event" in other.frame and same_way and not _are_strangers(vague, other)


def _are_strangers(first: Record, second: Record) -> bool:
    """Whether two records are of people with names, and neither speaks of the other's."""
    return all(
        one.subject and all(party.named and party not in other.concepts for party in one.subject)
        for one, other in ((first, second), (second, first))
    )


def _opens_with_gain(reading: Interpretation, stock: Quantity) -> bool:
    first = next(op for op in reading.graph.operations if stock.id in op.quantities)
    position = {Op.ADD: 0, Op.TRANSFER: 1}.get(first.kind)
    return position is not None and first.inputs[position] == stock.id


def _is_unstated_stock(reading: Interpretation, stock: Quantity, used: Sequence[Record]) -> bool:
    """Whether someone's opening amount is never given, and no custom would supply it."""
    story = reading.story
    if any("part" in r.frame or r.share for r in story.records):
        return False  # a part of some other amount may be this stock
    if _has_rates(story) or not all(_may_be_any_number(story, q, used) for q in story.asked):
        return False
    first = next(op for op in reading.graph.operations if stock.id in op.quantities)
    if first.kind is Op.EQUAL:
        return not used  # nothing at all is said of these things
    if story.asks("start") or first.inputs[0] != stock.id:
        return False  # "gave away 3 and 4; how many had she?" may mean that those were all
    is_added_to = any(r.has("more") and r.value.id in first.inputs for r in used)
    return first.kind in _TAKING or is_added_to


def _may_be_any_number(story: Story, query: Record, used: Sequence[Record]) -> bool:
    """Money and belongings may. Teeth, the hours in a day and the whole of a cake go unsaid."""
    is_money = all(kind.measure == "money" for kind in query.kinds)
    is_counted = all(record.value.whole for record in used)
    inborn = load_words().inborn
    are_goods = any("gives" in record.frame or "trade" in record.frame for record in used) or all(
        kind.noun in story.lexicon.nouns.canonical and not (kind.measure or kind.noun in inborn)
        for kind in query.kinds
    )
    if "state" not in query.frame or not (is_money or (is_counted and are_goods)):
        return False
    if query.subject:
        return all(party.named or story.kinds.is_person(party) for party in query.subject)
    return _are_of_one_family(story, query.kinds)


def _worded(reading: Interpretation, witness: Witness) -> str:
    graph, units = reading.graph, reading.story.lexicon.units
    chosen = " and ".join(
        f"{quantity.label} = {written(value, quantity.unit, graph.text, units)}"
        for quantity, value in witness.chosen
    )
    answer = written(witness.answer, graph.quantities[graph.target].unit, graph.text, units)
    return f"with {chosen}, the story holds and the answer is {answer}"
