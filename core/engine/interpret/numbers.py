"""The amount of a phrase: a number, a share, a single one, or an unknown."""

from core.engine.interpret.concepts import Group
from core.engine.interpret.context import Context
from core.engine.interpret.phrases import amount_marks, is_same_amount
from core.engine.interpret.records import MENTION, Record
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity, Sign
from core.engine.model.statements import Number, Phrase, revised
from core.model.errors import ambiguous, unsupported


def is_whole(context: Context, kinds: Group, unit: str) -> bool:
    """Say whether amounts of these things can only be whole numbers."""
    measure = context.lexicon.units.by_word.get(unit)
    if measure or any(kind.measure for kind in kinds):
        return measure is not None and measure.family == "coin"
    return bool(kinds) and not any(kind.noun in context.fractional for kind in kinds)


def mention(
    context: Context, phrase: Phrase, index: int, marks: frozenset[str] = frozenset()
) -> Record:
    """Record a number that is not its clause's main amount."""
    thing = context.things.resolve(revised(phrase, roles=()), total=True)
    marks |= amount_marks(phrase)
    if phrase.determiner == "the":
        marks |= {"definite"}
    elif phrase.of and not phrase.noun:
        marks |= {"partitive"}
    if all(map(context.kinds.is_person, thing.kinds)):
        context.people.append(thing)
    record = Record(index, phrase.span, MENTION, "have", (), thing.kinds, thing.unit, marks=marks)
    return with_amount(context, record, phrase)


def with_amount(context: Context, record: Record, phrase: Phrase) -> Record:
    builder = context.builder
    unit = record.unit or _usual_unit(context, record.kinds[0].measure)
    label = context.wording.label(revised(record, unit=unit))
    unit += _per_suffix(context, record)
    whole = is_whole(context, record.kinds, record.unit) and record.per is None
    sign = Sign.ANY if record.kinds[0].measure == "degree" else Sign.NOT_NEGATIVE
    record = revised(record, unit=unit)
    if phrase.of and phrase.of.number and phrase.noun in ("", "percent"):
        record = revised(record, whole=mention(context, phrase.of, record.index).amount)
    share = _share(context, record, phrase)
    number = phrase.number
    if share is None and number and "except" in phrase.marks:
        share = builder.given(number, unit, f"{label}, excepted", whole=whole)
    if share is not None:
        amount = builder.unknown(label, unit, phrase.span, whole=whole)
        return revised(record, share=share, amount=amount)
    if number:
        if _is_divided(context, record.kinds, number):
            context.fractional.update(kind.noun for kind in record.kinds)
            whole = False
        amount = builder.given(number, unit, label, whole=whole, sign=sign)
        if phrase.factor:  # "3 five-dollar bills"
            bills = builder.given(phrase.factor, "", "the number of bills", whole=True)
            amount = builder.result(Op.MULTIPLY, [bills, amount], amount, label, phrase.span)
    elif _is_single(phrase):
        amount = builder.one(label, unit, phrase.span)
    else:
        sign = Sign.POSITIVE if phrase.determiner == "some" else sign
        amount = builder.unknown(label, unit, phrase.span, whole=whole, sign=sign)
    return revised(record, amount=amount)


def _share(context: Context, record: Record, phrase: Phrase) -> Quantity | None:
    """Return the share in "half of them" or "20 percent", if the phrase names one."""
    number, is_percent = phrase.number, phrase.noun == "percent"
    if number is None:
        number = phrase.factor if phrase.of else None
        if number is None:
            return None
    elif not is_percent:
        if phrase.noun or number.value.denominator == 1:
            return None
        if phrase.of is None and record.kinds[0].measure:
            written = number.span.of(context.builder.text)
            if "." in written:
                return None
            if record.kinds[0].measure != "money" or not written[0].isalpha():
                raise ambiguous("this fraction may be an amount, or a share", phrase.span)
    if record.has("attribute") or record.per:
        raise unsupported("a share here", phrase.span)
    return context.builder.given(number, "percent" if is_percent else "", "the share")


def _is_divided(context: Context, kinds: Group, number: Number) -> bool:
    """There can be "2.5 pizzas" or "half a box", though not half a child."""
    return number.value.denominator > 1 and any(
        context.lexicon.nouns.in_class(kind.noun, name)
        for kind in kinds
        for name in ("container", "divisible")
    )


def _is_single(phrase: Phrase) -> bool:
    """One thing is meant by "a pen", but not by "a collection of pens"."""
    is_heap = phrase.noun in ("collection", "number", "amount") and phrase.of is not None
    is_one = phrase.determiner in ("a", "another") and not phrase.plural
    return is_one and not (is_heap or is_same_amount(phrase))


def _per_suffix(context: Context, record: Record) -> str:
    per = record.per
    if not per or per.size or per.members:
        return ""
    measure = context.lexicon.units.by_word.get(per.unit)
    return f" per {measure.singular if measure else per.kinds[0].noun or 'one'}"


def _usual_unit(context: Context, measure: str) -> str:
    """Return the story's unit for a measure, or else the lexicon's first."""
    if not measure:
        return ""
    if measure == "money":
        return "dollars"
    used = (t.unit for t in context.things.counted if t.kinds[0].measure == measure and t.unit)
    listed = (u.plural for u in context.lexicon.units.by_word.values() if u.family == measure)
    return next(used, "") or next(listed, "")
