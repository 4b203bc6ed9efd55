"""Things done without an amount, which the proof passed over although they may bear on it."""

from core.engine.interpret.concepts import Concept
from core.engine.interpret.pools import sources
from core.engine.interpret.prices import is_money, is_price
from core.engine.interpret.rates import per_of
from core.engine.interpret.records import PART, Record
from core.engine.interpret.story import Story
from core.engine.interpret.usage import Usage
from core.model.errors import missing

_PORTIONS = ("container", "collective", "portion")


def check_omissions(usage: Usage) -> None:
    story, used = usage.story, usage.used
    first = next((record.index for record in story.records if record.is_stated), 0)
    is_used = set(used).__contains__
    for record in story.where(lambda r: not is_used(r) and r.is_told and not r.source):
        is_later = record.index >= first
        if (
            _is_unpaid(story, record)
            or _is_untimed(story, record, used)
            or (is_later and _is_part_of_asked(story, record))
            or (is_later and record.has("same amount") and not (usage.divides or record.per))
            or (is_later and _is_portion(story, record, used))
        ):
            raise missing(f"the amount in {record.span.of(story.builder.text)!r}", record.span)


def _is_unpaid(story: Story, record: Record) -> bool:
    """Recognise "they buy tickets", where each ticket has a price and money is asked for."""
    if not (record.has("topic") and "buy" in record.frame) or sources(story, record.kinds):
        return False
    prices = story.where(lambda r: is_price(r) and r.per is not None)
    is_priced = any(story.kinds.meet(record.kinds, per_of(price).kinds) for price in prices)
    return is_priced and any(is_money(q) and not (q.per or q.mentions) for q in story.asked)


def _is_untimed(story: Story, record: Record, used: list[Record]) -> bool:
    """Reading "a book on Monday" took time too, where the question is how long she read."""
    when = record.role("time")
    is_own_occasion = bool(when) and all(r.role("time") not in ((), when) for r in used)
    return is_own_occasion and any(
        (query.sense, query.subject) == (record.sense, record.subject)
        and not query.role("time")
        and any(kind.measure == "time" for kind in query.kinds)
        for query in story.asked
    )


def _is_part_of_asked(story: Story, record: Record) -> bool:
    """Recognise "he sells green cars too", where the question is how many cars he sells."""
    if not record.has("topic") or "event" not in record.frame or record.mentions:
        return False
    return any(
        record.sense.name == query.sense.name and story.kinds.meet(record.kinds, query.kinds)
        for query in story.asked
    )


def _is_portion(story: Story, record: Record, used: list[Record]) -> bool:
    """After "30 cards", both "buys 2 packs" and "gives part of them" may be of the cards."""
    if not record.kinds or record.per or record.has("entity", "attribute") or record.sense is PART:
        return False
    nouns, kind = story.lexicon.nouns, record.kinds[0]
    is_part = nouns.in_class(kind.noun, "part")
    is_portion = "event" in record.frame and any(nouns.in_class(kind.noun, c) for c in _PORTIONS)
    if not is_part and (not is_portion or any(map(is_money, story.asked))):
        return False
    counted = [k for r in (*used, *story.asked) for k in r.kinds]
    if is_part:
        return all(kind.noun != other.noun for other in counted)
    rated = [k for r in used if r.per for k in r.per.kinds]
    is_counted_itself = any(kind.noun == other.noun for other in (*counted, *rated))
    return not (is_counted_itself or _holds_other_things(story, kind, counted))


def _holds_other_things(story: Story, kind: Concept, counted: list[Concept]) -> bool:
    if kind.of is None or kind.of.noun in story.lexicon.nouns.members("part"):
        return False
    return not story.kinds.meet((kind.of,), (*counted, *(k.of for k in counted if k.of)))
