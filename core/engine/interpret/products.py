"""The arithmetic of a rate: total = count * rate, solved for the total or for the count."""

from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity, Sign
from core.engine.model.statements import revised
from core.model.errors import Span, missing

CLOCK = frozenset({"seconds", "minutes", "hours"})
DAYS = frozenset({"days", "weeks"})


def top_unit(rate: Record) -> str:
    return rate.value.unit.partition(" per ")[0]


def check_convertible(first: str, second: str, span: Span) -> None:
    """Nobody works or drives around the clock, so under a rate a day is not 24 hours."""
    if len({first, second} & CLOCK) == 1 == len({first, second} & DAYS):
        raise missing("how many hours of each day the rate holds for", span)


def unit_rate(story: Story, rate: Record) -> Quantity:
    """Return a rate per one: "$6 for 3 pens" is 2 dollars per pen."""
    per = rate.per
    assert per
    if per.size is None:
        return rate.value
    measure = story.lexicon.units.by_word.get(per.unit)
    unit = f"{top_unit(rate)} per {measure.singular if measure else per.kinds[0].noun}"
    model = revised(rate.value, unit=unit, whole=False)
    return story.builder.result(
        Op.DIVIDE, [rate.value, per.size], model, unit, rate.span, "uniform_rate"
    )


def applied(
    story: Story,
    rate: Record,
    count: Quantity,
    label: str,
    span: Span,
    convention: str = "uniform_rate",
) -> Quantity:
    assert rate.per
    check_convertible(count.unit, rate.per.unit, span)
    unit = top_unit(rate)
    model = revised(rate.value, unit=unit, whole=story.recorder.is_whole(rate.kinds, unit))
    return story.builder.result(
        Op.APPLY_RATE, [count, unit_rate(story, rate)], model, label, span, convention
    )


def _division(rate: Record, query: Record) -> Op:
    """Round down for "how many can she fill?", and up for "how many does she need?"."""
    down = query.has("can", "able", "most", "full") or query.sense.name == "fill"
    up = query.has("must", "fewest") or "need" in query.frame
    is_price = "cost" in rate.frame and "need" not in rate.frame
    if down == up or (up and is_price):
        return Op.DIVIDE
    return Op.DIVIDE_DOWN if down else Op.DIVIDE_UP


def counted(story: Story, rate: Record, total: Quantity, query: Record) -> Quantity:
    """Return how many of a rate's units a total makes, rounded only where the question says how."""
    per = rate.per
    assert per
    is_vessel = per.kinds[0].measure == "volume" and per.slot in ("in", "into", "subject")
    whole = is_vessel or story.recorder.is_whole(per.kinds, per.unit)  # "6 grapes in each cup"
    by_days = per.unit in ("days", "weeks", "months") and not rate.kinds[0].measure
    # "3 for $5" may or may not be sold singly, so it is never rounded.
    kind = _division(rate, query) if whole and per.size is None else Op.DIVIDE
    check_convertible(total.unit, top_unit(rate), query.span)
    label = story.wording.kinds(per.kinds, per.unit)
    count = story.builder.unknown(
        label, per.unit, query.span, whole=whole or by_days, sign=Sign.POSITIVE
    )
    story.builder.relate(kind, [total, unit_rate(story, rate)], [count], query.span, "all_shared")
    return count
