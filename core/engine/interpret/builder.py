"""Collects a graph's nodes, and refuses an operation whose dimensions cannot agree."""

from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter

from core.engine.lexicon import Lexicon
from core.engine.model.graph import MathProblemGraph, Operation, Quantity, Reading, Sign
from core.engine.model.graph import OperationKind as Op
from core.engine.model.statements import Number, revised
from core.model.errors import Code, RefusalError, Span, unsupported

_PRODUCTS = (Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE, Op.SQUARE)
_QUOTIENTS = (Op.DIVIDE, Op.DIVIDE_DOWN, Op.DIVIDE_UP)
_ID = attrgetter("id")
_SINGLE = "a single one"


class Builder:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.units = lexicon.units
        self.conventions = lexicon.conventions
        self.quantities: list[Quantity] = []
        self.operations: list[Operation] = []
        self.stated: dict[Span, Quantity] = {}
        self.labels: set[Span] = set()
        self.assumptions: dict[str, None] = {}

    def allows(self, convention: str) -> bool:
        return convention in self.conventions

    def wording(self, convention: str, span: Span) -> str:
        if convention not in self.conventions:
            raise unsupported(f"this without the convention {convention!r}", span)
        return self.conventions[convention]

    def assume(self, convention: str, span: Span) -> None:
        """Note a convention that shapes the whole reading."""
        self.assumptions[self.wording(convention, span)] = None

    def given(
        self,
        number: Number,
        unit: str,
        label: str,
        *,
        whole: bool = False,
        sign: Sign = Sign.NOT_NEGATIVE,
    ) -> Quantity:
        """Return the quantity for a number of the text. Each number has only one."""
        if number.span not in self.stated:
            quantity = Quantity(
                len(self.quantities), label, unit, number.span, number.value, whole, sign
            )
            self.stated[number.span] = self._keep(quantity)
        return self.stated[number.span]

    def unknown(
        self,
        label: str,
        unit: str,
        span: Span,
        *,
        whole: bool = False,
        sign: Sign = Sign.NOT_NEGATIVE,
    ) -> Quantity:
        return self._keep(Quantity(len(self.quantities), label, unit, span, None, whole, sign))

    def like(self, model: Quantity, label: str, span: Span) -> Quantity:
        """Return a new unknown with the unit and the range of another quantity."""
        sign = Sign.ANY if model.sign is Sign.ANY else Sign.NOT_NEGATIVE
        return self.unknown(label, model.unit, span, whole=model.whole, sign=sign)

    def one(self, label: str, unit: str, span: Span) -> Quantity:
        """Return the 1 that a singular phrase stands for."""
        return self._keep(
            Quantity(len(self.quantities), label, unit, span, Fraction(1), assumption=_SINGLE)
        )

    def none(self, model: Quantity, label: str, convention: str) -> Quantity:
        """Return a 0 that a convention supplies, in the unit of `model`."""
        wording = self.wording(convention, model.span)
        zero = revised(model, id=len(self.quantities), label=label, value=Fraction(0))
        return self._keep(revised(zero, sign=Sign.NOT_NEGATIVE, assumption=wording))

    def relate(
        self,
        kind: Op,
        inputs: Sequence[Quantity],
        outputs: Sequence[Quantity],
        span: Span,
        convention: str = "",
    ) -> None:
        self._check_dimensions(kind, inputs, outputs, span)
        ids = tuple(map(_ID, inputs)), tuple(map(_ID, outputs))
        wording = self.wording(convention, span) if convention else ""
        self.operations.append(Operation(len(self.operations), kind, *ids, span, wording))

    def equate(self, first: Quantity, second: Quantity, span: Span, convention: str = "") -> None:
        if first is not second:
            self.relate(Op.EQUAL, [first], [second], span, convention)

    def result(
        self,
        kind: Op,
        inputs: Sequence[Quantity],
        model: Quantity,
        label: str,
        span: Span,
        convention: str = "",
    ) -> Quantity:
        """Apply an operation, giving its result the unit and the range of `model`."""
        output = self.like(model, label, span)
        self.relate(kind, inputs, [output], span, convention)
        return output

    def total(
        self,
        parts: Sequence[Quantity],
        label: str,
        span: Span,
        unit: str = "",
        convention: str = "",
    ) -> Quantity:
        if len(parts) == 1:
            return parts[0]
        whole = all(part.whole and part.unit == parts[0].unit for part in parts)
        mixed_counts = not self.units.scale(parts[0].unit).dimension and unit
        coin = self.units.by_word.get(parts[0].unit)
        common = "cents" if coin and coin.family == "coin" and not whole else parts[0].unit
        model = revised(parts[0], unit=unit if mixed_counts else common, whole=whole)
        return self.result(Op.ADD, parts, model, label, span, convention)

    def graph(
        self, target: Quantity, question: Span, readings: Sequence[Reading]
    ) -> MathProblemGraph:
        return MathProblemGraph(
            self.text,
            tuple(self.quantities),
            tuple(self.operations),
            target.id,
            question,
            tuple(sorted(self.labels - self.stated.keys())),
            tuple(readings),
            tuple(self.assumptions),
        )

    def _keep(self, quantity: Quantity) -> Quantity:
        self.quantities.append(quantity)
        return quantity

    def _check_dimensions(
        self, kind: Op, inputs: Sequence[Quantity], outputs: Sequence[Quantity], span: Span
    ) -> None:
        scales = [self.units.scale(quantity.unit) for quantity in (*inputs, *outputs)]
        if kind in _PRODUCTS or kind in _QUOTIENTS:
            power = 1 if kind in _PRODUCTS else -1
            agree = scales[0].times(scales[-2], power).dimension == scales[-1].dimension
        else:
            agree = len({scale.dimension for scale in scales}) == 1
        if not agree:
            names = dict.fromkeys(
                quantity.unit or "plain numbers" for quantity in (*inputs, *outputs)
            )
            raise RefusalError(Code.UNIT_MISMATCH, f"{' and '.join(names)} do not convert", span)
