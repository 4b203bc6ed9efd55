"""Comparisons and equations, once their references are resolved, and the operations they become."""

from dataclasses import dataclass

from core.interpret.amounts import Amounts
from core.interpret.attributes import offset
from core.interpret.effects import is_observation
from core.interpret.events import Events
from core.interpret.puzzles import Puzzle
from core.interpret.records import ANY, Record
from core.interpret.story import Story
from core.model.errors import Code, RefusalError, Span, ambiguous, unsupported
from core.model.graph import OperationKind as Op
from core.model.graph import Quantity, Sign
from core.model.statements import Number, Phrase, revised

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

    def is_like(record: Record) -> bool:
        same_verb = record.sense.name == left.sense.name and record.has("attribute") == left.has(
            "attribute"
        )
        return (
            record.amount is not None
            and same_verb
            and (record.per is None) == (left.per is None)
            and record.index <= left.index
        )

    alike = [
        r
        for r in story.records
        if is_like(r)
        and (
            story.kinds.within(r.kinds, left.kinds)
            and r.kinds[0].noun == left.kinds[0].noun
            or left.has("attribute")
            and r.kinds[0].measure == left.kinds[0].measure
        )
    ]
    times = left.role("time")
    own = [
        r
        for r in alike
        if r.subject == left.subject
        and (not times or r.role("time") == times)
        and set(left.role("place")) <= set(r.role("place"))
    ]
    rivals = [record for record in alike if record not in own]
    if (
        len(rivals) != 1
        or (left.has("question") and not own)
        or len(own) > 1
        or (own and not left.has("question"))
    ):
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


def declare_sides(story: Story, events: Events, relation: Compared | Equated) -> None:
    """A comparison speaks of both its sides, so each exists even if nothing else mentions it."""
    sides = descriptions(relation)
    if isinstance(relation, Compared) and len(sides) == 2 and _same_description(*sides):
        raise RefusalError(Code.CONTRADICTORY, "nothing can be compared with itself", relation.span)
    for side in sides:
        if (
            side.has("attribute", "must")
            or side.per
            or side.sense is ANY
            and any(
                r.amount for r in story.about(side.kinds) if story.kinds.within(r.kinds, side.kinds)
            )
        ):
            continue
        if "event" in side.frame:
            if not events.fits(side):
                story.declare(side, "listed")
        elif "state" in side.frame or side.sense is ANY:
            held = [
                r
                for r in story.about(side.kinds)
                if story.kinds.within(r.kinds, side.kinds)
                and r.per is None
                and (r.subject == side.subject or not side.subject and not side.role("place"))
                and (is_observation(r) or "gains" in r.frame and r.index < side.index)
                and (not side.role("place") or side.role("place") == r.role("place"))
            ]
            if not held and len(side.subject) < 2:
                peers = [
                    r
                    for r in story.records
                    if is_observation(r)
                    and not side.subject
                    and not side.roles
                    and story.kinds.meet(r.kinds, tuple(k for s in sides for k in s.kinds))
                ]
                like = (
                    revised(side, subject=peers[0].subject, roles=peers[0].roles)
                    if len({(p.subject, p.roles) for p in peers}) == 1
                    else side
                )
                story.declare(
                    revised(
                        like,
                        sense=story.lexicon.verbs.senses["have"][0]
                        if "have" in story.lexicon.verbs.senses and side.sense is ANY
                        else like.sense,
                    )
                )


def _same_description(first: Record, second: Record) -> bool:
    timing = {"now", "start", "earlier", "left", "still", "later"}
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
            self._compare(relation)
            return
        left = self.value(relation.left)
        self.builder.equate(self.value(relation.right, left), left, relation.span)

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
        if len(operands) == 1 and isinstance(operands[0], Phrase):
            values = self.puzzle.several(operands[0], operator)
            operator = "difference" if operator == "distance" else operator
        elif len(operands) == 2 or operator == "sum":
            additive = operator not in ("product", "ratio")
            values = [self.value(operands[0], like if additive else None)]
            values += [
                self.value(operand, values[0] if additive else None) for operand in operands[1:]
            ]
        else:
            raise unsupported(f"this {operator}", span)
        unit = "" if operator == "ratio" else values[0].unit
        sign = Sign.ANY if any(value.sign is Sign.ANY for value in values) else Sign.NOT_NEGATIVE
        result = self.builder.unknown(
            f"the {operator if operator != 'distance' else 'difference'}", unit, span, sign=sign
        )
        self.builder.relate(_OPERATIONS[operator], values, [result], span)
        return result

    def _literal(self, phrase: Phrase, like: Quantity | None) -> Quantity:
        if phrase.number is None or (phrase.of and not phrase.noun):
            return self.puzzle.one(phrase)
        measure = self.story.lexicon.units.by_word.get(phrase.noun)
        if (
            phrase.of
            or phrase.roles
            or phrase.factor
            or phrase.marks
            and phrase.marks != ("total",)
        ):
            raise unsupported("this as an amount", phrase.span)
        unit = measure.plural if measure else like.unit if like else ""
        return self.builder.given(phrase.number, unit, "a stated number", sign=Sign.ANY)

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
        if gap and gap.unit == "percent":
            gap = builder.result(Op.MULTIPLY, [standard, gap], standard, "the difference", span)
        elif (
            gap
            and gap.value is not None
            and gap.value.denominator > 1
            and compared.gap
            and compared.gap.noun not in self.story.lexicon.units.by_word
        ):
            raise ambiguous("this fraction may be an amount, or a share", span)
        if gap:
            smaller, larger = (standard, left) if compared.direction == "more" else (left, standard)
            builder.relate(Op.COMPARE_ADDITIVE, [smaller, gap], [larger], span)
