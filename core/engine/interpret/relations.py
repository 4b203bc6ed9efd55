"""Comparisons and equations, once their references are resolved, and the operations they become."""

from dataclasses import dataclass

from core.engine.interpret.amounts import Amounts
from core.engine.interpret.attributes import offset
from core.engine.interpret.concepts import Group, Kinds
from core.engine.interpret.effects import is_observation
from core.engine.interpret.events import Events
from core.engine.interpret.matching import Fit
from core.engine.interpret.puzzles import Puzzle
from core.engine.interpret.rate_choice import giving
from core.engine.interpret.rates import per_of
from core.engine.interpret.records import ANY, Record
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity, Sign
from core.engine.model.statements import Number, Phrase, revised
from core.model.errors import Code, RefusalError, Span, ambiguous, unsupported

_OPERATIONS = {
    "sum": Op.ADD,
    "difference": Op.SUBTRACT,
    "distance": Op.DISTANCE,
    "product": Op.MULTIPLY,
    "ratio": Op.DIVIDE,
}


@dataclass(frozen=True)
class Compared:
    span: Span
    left: Record
    right: Record | None
    gap: Phrase | None
    direction: str
    factor: Number | None


@dataclass(frozen=True)
class Applied:
    operator: str
    operands: tuple["Applied | Record | Phrase", ...]
    span: Span


Expression = Applied | Record | Phrase


@dataclass(frozen=True)
class Equated:
    span: Span
    left: Expression
    right: Expression


def descriptions(expression: Expression | Compared | Equated | None) -> list[Record]:
    match expression:
        case Record():
            return [expression]
        case Applied(operands=operands):
            return [record for operand in operands for record in descriptions(operand)]
        case Compared(left=left, right=right) | Equated(left=left, right=right):
            return descriptions(left) + descriptions(right)
    return []


def with_rival(story: Story, compared: Compared) -> Compared:
    """Supply the other side of "Bo has 3 fewer": the story's one like amount."""
    left = compared.left
    if compared.right:
        return compared
    alike = story.where(lambda r: _is_like(story, r, left))
    if not alike and compared.factor:  # "4 cakes and twice as many pies"
        told = story.where(lambda r: r.amount is not None and r.index < left.index)
        if len(told) == 1 and _is_beside(told[0], left):
            return revised(compared, right=revised(told[0], amount=None, index=left.index))
    times = left.role("time")
    own = [
        r
        for r in alike
        if r.subject == left.subject
        and (not times or r.role("time") == times)
        and set(left.role("place")) <= set(r.role("place"))
    ]
    rivals = [record for record in alike if record not in own]
    # A question compares an amount that is already told; a statement brings in a new one.
    if len(rivals) != 1 or len(own) != (1 if left.has("question") else 0):
        raise ambiguous("it is not clear what this is compared with", compared.span)
    rival = rivals[0]
    marks = (
        left.marks - {"question"}
        if "state" in left.frame and rival.subject != left.subject
        else rival.marks
    )
    return revised(
        compared, right=revised(rival, amount=None, mentions=(), index=left.index, marks=marks)
    )


def _is_beside(record: Record, side: Record) -> bool:
    is_plain = record.is_stated and not (record.per or record.mentions or record.has("attribute"))
    alike = (record.subject, record.sense, record.roles) == (side.subject, side.sense, side.roles)
    return is_plain and alike and record.kinds[0].measure == side.kinds[0].measure


def _is_like(story: Story, record: Record, side: Record) -> bool:
    same_verb = record.sense.name == side.sense.name
    same_form = record.has("attribute") == side.has("attribute") and (record.per is None) == (
        side.per is None
    )
    if record.amount is None or record.index > side.index or not (same_verb and same_form):
        return False
    if story.kinds.within(record.kinds, side.kinds) and record.kinds[0].noun == side.kinds[0].noun:
        return True
    return side.has("attribute") and record.kinds[0].measure == side.kinds[0].measure


def declare_sides(story: Story, events: Events, relation: Compared | Equated) -> None:
    """A comparison speaks of both its sides, so each exists even if nothing else mentions it."""
    sides = descriptions(relation)
    if isinstance(relation, Compared) and len(sides) == 2 and _same_description(*sides):
        raise RefusalError(Code.CONTRADICTORY, "nothing can be compared with itself", relation.span)
    for side in sides:
        if (
            side.per
            and "cost" in side.frame
            and not any(
                story.kinds.meet(per_of(rate).kinds, side.per.kinds) for rate in giving(story, side)
            )
        ):
            story.declare(side)
        if side.has("attribute", "must") or side.per:
            continue
        told = story.having(_is_within, story.kinds, side.kinds)
        if side.sense is ANY and told:
            continue
        if "event" in side.frame:
            others = [events.fits(other) for other in sides if other is not side]
            if all(
                found is Fit.MAYBE
                and (len(r.subject) > 1 or any(o.get(r) is Fit.YES for o in others))
                for r, found in events.fits(side).items()
            ):
                story.declare(side, "listed")
        elif "state" in side.frame or side.sense is ANY:
            story.kinds.effort.spend(len(told))
            held = any(_gives_stock(record, side) for record in reversed(told))
            if not held and len(side.subject) < 2:
                _declare_stock(story, side, sides)


def _is_within(record: Record, kinds: Kinds, wanted: Group) -> bool:
    return record.amount is not None and kinds.within(record.kinds, wanted)


def _gives_stock(record: Record, side: Record) -> bool:
    if record.per or (side.subject and record.subject != side.subject):
        return False
    place = side.role("place")
    held = is_observation(record) or ("gains" in record.frame and record.index < side.index)
    return held and (
        not place or (record.subject == side.subject and place == record.role("place"))
    )


def _declare_stock(story: Story, side: Record, sides: list[Record]) -> None:
    """A side that names no holder takes that of the story's like amounts, if they agree."""
    if not side.subject and not side.roles:
        kinds = tuple(kind for s in sides for kind in s.kinds)
        peers = story.where(lambda r: is_observation(r) and story.kinds.meet(r.kinds, kinds))
        if len({(peer.subject, peer.roles) for peer in peers}) == 1:
            side = revised(side, subject=peers[0].subject, roles=peers[0].roles)
    senses = story.lexicon.verbs.senses
    if side.sense is ANY and "have" in senses:
        side = revised(side, sense=senses["have"][0])
    story.declare(side)


def _same_description(first: Record, second: Record) -> bool:
    timing = {"now", "start", "earlier", "left", "still", "later"}
    if first.per and second.per and first.per.kinds != second.per.kinds:
        return False
    return (first.subject, first.kinds, first.roles, first.sense, first.marks & timing) == (
        second.subject,
        second.kinds,
        second.roles,
        second.sense,
        second.marks & timing,
    )


class Relations:
    def __init__(self, story: Story, amounts: Amounts) -> None:
        self.story = story
        self.builder = story.builder
        self.amounts = amounts
        self.puzzle = Puzzle(story)

    def link(self, relation: Compared | Equated) -> None:
        sides = descriptions(relation)
        if any(map(offset, sides)) and not all(offset(side) or side.has("now") for side in sides):
            raise ambiguous("the other age may be that of now, or of then", relation.span)
        if isinstance(relation, Compared):
            for side in sides:
                self._check_settled(side)
            self._compare(relation)
            return
        left = self.value(relation.left)
        self.builder.equate(self.value(relation.right, left), left, relation.span)

    def _check_settled(self, side: Record) -> None:
        """In "Al ran 4. Bo ran twice as many. Al ran 3 more", Bo's are not twice 7."""
        if "event" not in side.frame or side.per or side.has("total") or not self.story.reads_hints:
            return
        fits = self.amounts.events.fits(side)
        told = [r for r in fits if fits[r] is Fit.YES and not r.has("declared", "total")]
        later = [record for record in told if record.span.start >= side.span.end]
        if later and any(record.span.end <= side.span.start for record in told):
            raise ambiguous("the comparison may or may not take this in", later[0].span)

    def asked(self, compared: Compared) -> Quantity:
        assert compared.right
        left, right = self.amounts.of(compared.left), self.amounts.of(compared.right)
        if left is right:
            raise ambiguous("both sides of this comparison are the same amount", compared.span)
        if compared.direction == "times":
            ratio = self.builder.unknown("the multiple", "", compared.span)
            self.builder.relate(Op.COMPARE_MULTIPLICATIVE, [right, ratio], [left], compared.span)
            return ratio
        larger, smaller = (left, right) if compared.direction == "more" else (right, left)
        gap = self.builder.unknown("the difference", larger.unit, compared.span, sign=Sign.POSITIVE)
        self.builder.relate(Op.COMPARE_ADDITIVE, [smaller, gap], [larger], compared.span)
        return gap

    def value(self, expression: Expression, like: Quantity | None = None) -> Quantity:
        """`like` lends its unit to a bare number: the 5 of "Ann's age plus 5"."""
        if isinstance(expression, Record):
            return self.amounts.of(expression)
        if isinstance(expression, Phrase):
            return self._literal(expression, like)
        operator, operands, span = expression.operator, expression.operands, expression.span
        if len(operands) == 1 and isinstance(joint := operands[0], Record):  # "of their ages"
            operands = tuple(revised(joint, subject=(party,)) for party in joint.subject)
        if len(operands) == 1 and isinstance(operands[0], Phrase):
            values = self.puzzle.several(operands[0], operator)
            operator = "difference" if operator == "distance" else operator
        elif len(operands) == 2 or (operator == "sum" and len(operands) > 2):
            additive = operator not in ("product", "ratio")
            values = [self.value(operands[0], like if additive else None)]
            values += [
                self._addend(operand, values[0]) if additive else self.value(operand)
                for operand in operands[1:]
            ]
        else:
            raise unsupported(f"this {operator}", span)
        is_shared_out = operator == "ratio" and not values[-1].unit  # "$12 divided by 4"
        unit = "" if operator == "ratio" and not is_shared_out else values[0].unit
        sign = Sign.ANY if any(value.sign is Sign.ANY for value in values) else Sign.NOT_NEGATIVE
        # To a child, the quotient of 17 and 5 is 3.
        whole = operator == "ratio" and "quotient" in self.builder.text
        label = f"the {operator if operator != 'distance' else 'difference'}"
        result = self.builder.unknown(label, unit, span, sign=sign, whole=whole)
        self.builder.relate(_OPERATIONS[operator], values, [result], span)
        return result

    def _addend(self, operand: Expression, base: Quantity) -> Quantity:
        """In "50 increased by 20%", the percentage is of the 50. A bare fraction may be, or not."""
        value = self.value(operand, base)
        if value.unit == "percent" != base.unit:
            return self.builder.result(Op.MULTIPLY, [base, value], base, "the change", value.span)
        are_fractions = base.value is not None and base.value.denominator > 1
        is_decimal = "." in value.span.of(self.builder.text)
        is_bare = isinstance(operand, Phrase) and self._is_bare_fraction(value, operand)
        if is_bare and not (are_fractions or is_decimal):
            raise ambiguous("this fraction may be an amount, or a share", value.span)
        return value

    def _literal(self, phrase: Phrase, like: Quantity | None) -> Quantity:
        if phrase.number is None or phrase.noun == "number" or (phrase.of and not phrase.noun):
            return self.puzzle.one(phrase)
        measure = self.story.lexicon.units.by_word.get(phrase.noun)
        if (
            phrase.of
            or phrase.roles
            or phrase.factor
            or (not measure and not like and (phrase.noun or phrase.modifiers))
            or (phrase.marks and phrase.marks != ("total",))
        ):
            raise unsupported("this as an amount", phrase.span)
        unit = measure.plural if measure else like.unit if like else ""
        return self.builder.given(phrase.number, unit, "a stated number", sign=Sign.ANY)

    def _is_bare_fraction(self, gap: Quantity, phrase: Phrase | None) -> bool:
        """Unlike "1/2 cup more", "1/2 more" may mean half as much again."""
        fractional = gap.value is not None and gap.value.denominator > 1
        return (
            fractional
            and phrase is not None
            and phrase.noun not in self.story.lexicon.units.by_word
        )

    def _compare(self, compared: Compared) -> None:
        builder, span = self.builder, compared.span
        assert compared.right
        left, standard = self.amounts.of(compared.left), self.amounts.of(compared.right)
        if left is standard:
            raise RefusalError(Code.CONTRADICTORY, "nothing can be compared with itself", span)
        gap = (
            self.story.recorder.gap(compared.gap, revised(compared.left, unit=left.unit))
            if compared.gap
            else None
        )
        if compared.factor:
            factor = builder.given(compared.factor, "", "the multiple")
            scaled = (
                builder.unknown("the multiple of " + standard.label, left.unit, span)
                if gap
                else left
            )
            builder.relate(Op.COMPARE_MULTIPLICATIVE, [standard, factor], [scaled], span)
            standard = scaled
        if not (gap or compared.factor):
            builder.equate(standard, left, span)
        if gap and gap.unit == "percent":
            gap = builder.result(Op.MULTIPLY, [standard, gap], standard, "the difference", span)
        elif gap and self._is_bare_fraction(gap, compared.gap):
            raise ambiguous("this fraction may be an amount, or a share", span)
        if gap:
            smaller, larger = (standard, left) if compared.direction == "more" else (left, standard)
            builder.relate(Op.COMPARE_ADDITIVE, [smaller, gap], [larger], span)
