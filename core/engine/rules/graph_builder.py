"""Spells out the equations of rules as the quantities and operations of a MathProblemGraph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from core.common.errors import Code, RefusalError, Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import COUNT, Amount, Forms, Lot, Measure, Relation
from core.engine.model.graph import MathProblemGraph, Operation, Quantity, Sign
from core.engine.model.graph import OperationKind as Op
from core.engine.model.grounds import Use
from core.engine.model.rule import Call, Expression, Rule, RuleTerm, Total
from core.engine.wording import Labels

_KINDS = {
    "*": Op.MULTIPLY,
    "/": Op.DIVIDE,
    "floor": Op.DIVIDE_DOWN,
    "ceiling": Op.DIVIDE_UP,
    "remainder": Op.REMAINDER,
    "distance": Op.DISTANCE,
    "square": Op.SQUARE,
}
_WORDS = {
    Op.MULTIPLY: "{} times {}",
    Op.DIVIDE: "{} divided by {}",
    Op.DIVIDE_DOWN: "{} divided by {}, rounded down",
    Op.DIVIDE_UP: "{} divided by {}, rounded up",
    Op.REMAINDER: "the remainder of {} divided by {}",
    Op.DISTANCE: "the difference between {} and {}",
    Op.SQUARE: "the square of {}",
}
# A rule that has the name of one of these kinds gives its operation that kind.
_NAMED: Mapping[str, Op] = {
    Op.APPLY_RATE: Op.MULTIPLY,
    Op.COMPARE_MULTIPLICATIVE: Op.MULTIPLY,
    Op.COMPARE_ADDITIVE: Op.ADD,
}
_PRODUCTS = (Op.MULTIPLY, Op.SQUARE)
_QUOTIENTS = (Op.DIVIDE, Op.DIVIDE_DOWN, Op.DIVIDE_UP)
_IMPLIED = "the words or the rule imply it"
_SIGNED = ("degree",)


class Instance(NamedTuple):
    """A rule with a fact for each of its patterns, and the members of its totals."""

    rule: Rule
    facts: tuple[int, ...]
    measure: str = ""
    totals: Mapping[str, Sequence[Amount]] = {}


class _Summand(NamedTuple):
    is_added: bool
    quantity: int
    change: Lot | None = None  # the gain or loss that it is, in a stock


class GraphBuilder:
    def __init__(self, forms: Forms, lexicon: Lexicon) -> None:
        self.forms, self.units = forms, lexicon.units
        self.labels = Labels(forms, lexicon.units)
        self.quantities: list[Quantity] = []
        self.operations: list[Operation] = []
        self.amounts: dict[Amount, int] = {}
        self.uses: list[Use] = []

    def finish(self) -> MathProblemGraph:
        """Add the quantity that is asked for, in the unit that it is asked in."""
        forms = self.forms
        asked = self.quantities[self.quantity(forms.target)]
        is_whole = self.units.measure(forms.unit) == "money" and self._is_coin(forms.unit)
        target = self._new(asked.label, forms.unit, forms.question, is_whole, asked.sign)
        self._operation(Op.EQUAL, [asked.id], target, forms.question)
        quantities, operations = tuple(self.quantities), tuple(self.operations)
        return MathProblemGraph(forms.text, quantities, operations, target, forms.question)

    def quantity(self, amount: Amount) -> int:
        """Return the quantity that stands for an amount, making it when it is first wanted."""
        if amount not in self.amounts:
            self.amounts[amount] = len(self.quantities)
            self.quantities.append(self._described(amount))
        return self.amounts[amount]

    def is_unknown(self, amount: Amount) -> bool:
        measure = self._measure(amount)
        return measure is None or measure.value is None

    def amounts_of(self, term: RuleTerm, instance: Instance) -> Sequence[Amount]:
        """Return what a name of a rule stands for. Several amounts stand for their sum."""
        patterns = instance.rule.patterns
        first = self.forms.facts[instance.facts[0]]
        bound = dict(zip((pattern.fact for pattern in patterns), instance.facts, strict=True))
        measure = instance.measure if term.measure[:1].isupper() else term.measure
        for slot, variable in patterns[0].slots if isinstance(first, Relation) else ():
            assert isinstance(first, Relation)
            if variable == term:
                return first.slots[slot]
            if variable.measure and variable.measure == term.measure:
                measure = first.slots[slot][0].measure
        return [Amount(bound[term.name], measure)]

    def add(self, instance: Instance) -> None:
        """Add the equations of a rule."""
        span = self.forms.facts[instance.facts[0]].span
        for number, (left, right) in enumerate(instance.rule.equations):
            first = len(self.operations)
            self._spell(right, self._value(left, None, instance, span), instance, span)
            root = self.operations[-1]
            if _NAMED.get(instance.rule.name) is root.kind and len(root.inputs) == 2:
                self.operations[-1] = replace(root, kind=Op(instance.rule.name))
            spelled = tuple(range(first, len(self.operations)))
            self.uses.append(
                Use(instance.rule.name, number, instance.facts, instance.measure, spelled)
            )

    def _value(
        self, expression: Expression, like: int | None, instance: Instance, span: Span
    ) -> int:
        """Return a quantity with an expression's value, which is new unless it is one amount."""
        if isinstance(expression, int):
            self.quantities.append(
                Quantity(
                    len(self.quantities),
                    str(expression),
                    "",
                    span,
                    Fraction(expression),
                    assumption=_IMPLIED,
                )
            )
            return len(self.quantities) - 1
        if isinstance(expression, Call) and expression.operator in _KINDS:
            kind = _KINDS[expression.operator]
            inputs = [self._value(e, None, instance, span) for e in expression.operands]
            label = _WORDS[kind].format(*(self.quantities[number].label for number in inputs))
            output = self._new(label, self._unit_of(kind, inputs, like), span, False, Sign.ANY)
            self._operation(kind, inputs * (2 if kind is Op.SQUARE else 1), output, span)
            return output
        summands = list(self._summands(expression, True, like, instance, span))
        if len(summands) == 1:
            return summands[0].quantity
        model = self.quantities[summands[0].quantity if like is None else like]
        is_sum = all(summand.is_added for summand in summands)
        label = self._total_of([s.quantity for s in summands]) if is_sum else "the difference"
        output = self._new(label, model.unit, span, False, model.sign)
        self._sum(summands, output, span)
        return output

    def _spell(self, expression: Expression, output: int, instance: Instance, span: Span) -> None:
        """Add the operations that make an existing quantity equal an expression."""
        if isinstance(expression, Call) and expression.operator in _KINDS:
            inputs = [self._value(e, None, instance, span) for e in expression.operands]
            kind = _KINDS[expression.operator]
            self._operation(kind, inputs * (2 if kind is Op.SQUARE else 1), output, span)
        else:
            summands = list(self._summands(expression, True, output, instance, span))
            is_stock = any(summand.change for summand in summands)
            stock = Amount(instance.facts[0], instance.measure) if is_stock else None
            self._sum(summands, output, span, stock)

    def _summands(
        self,
        expression: Expression,
        is_added: bool,
        like: int | None,
        instance: Instance,
        span: Span,
    ) -> Iterator[_Summand]:
        if isinstance(expression, Total):
            for amount in instance.totals.get(expression.of, ()):
                is_change = expression.of in ("gains", "losses")
                yield _Summand(
                    is_added,
                    self.quantity(amount),
                    self.forms.lot(amount.fact) if is_change else None,
                )
        elif isinstance(expression, RuleTerm):
            for amount in self.amounts_of(expression, instance):
                yield _Summand(is_added, self.quantity(amount))
        elif isinstance(expression, Call) and expression.operator in "+-":
            left, right = expression.operands
            yield from self._summands(left, is_added, like, instance, span)
            yield from self._summands(
                right, is_added == (expression.operator == "+"), like, instance, span
            )
        else:
            yield _Summand(is_added, self._value(expression, like, instance, span))

    def _sum(
        self, summands: list[_Summand], output: int, span: Span, stock: Amount | None = None
    ) -> None:
        """Changes come one at a time and in story order, so that no stock is ever overdrawn."""
        added = [s.quantity for s in summands if s.is_added and not s.change]
        later = [s for s in summands if s.change or not s.is_added]
        later.sort(key=lambda s: (s.change.at, not s.is_added) if s.change else (0, False))
        if not added:
            added.append(later.pop(0).quantity)
        model = self.quantities[output]
        running = added[0]
        if len(added) > 1 or not later:
            label = f"{self.labels.plain(stock)} at first" if stock else self._total_of(added)
            running = (
                self._new(label, model.unit, span, model.whole, model.sign) if later else output
            )
            self._operation(Op.ADD if len(added) > 1 else Op.EQUAL, added, running, span)
        for position, (is_added, quantity, change) in enumerate(later, 1):
            where = change.span if change else span
            after = output
            if position < len(later):
                rest = f"what is left without {self.quantities[quantity].label}"
                label = self.labels.after(stock, change) if stock and change else rest
                sign = Sign.NOT_NEGATIVE if model.sign is Sign.POSITIVE else model.sign
                after = self._new(label, model.unit, where, model.whole, sign)
            self._operation(Op.ADD if is_added else Op.SUBTRACT, [running, quantity], after, where)
            running = after

    def _total_of(self, quantities: list[int]) -> str:
        return self.labels.together([self.quantities[number].label for number in quantities])

    def _unit_of(self, kind: Op, inputs: list[int], like: int | None) -> str:
        units = [self.quantities[number].unit for number in inputs]
        if like is not None:
            return self.quantities[like].unit
        measured = [unit for unit in units if self.units.scale(unit).dimension]
        if len(measured) == 2 and kind in _QUOTIENTS:
            return " per ".join(units)
        if kind is Op.SQUARE or (len(measured) == 2 and kind is Op.MULTIPLY):
            return self.forms.units.get("area", "") if measured else ""
        return (
            measured[0]
            if measured
            else max(units, key=lambda unit: unit != "percent" and bool(unit))
        )

    def _operation(self, kind: Op, inputs: list[int], output: int, span: Span) -> None:
        scales = [self.units.scale(self.quantities[n].unit) for n in (*inputs, output)]
        if kind in _PRODUCTS or kind in _QUOTIENTS:
            scales = [scales[0].times(scales[1], 1 if kind in _PRODUCTS else -1), scales[2]]
        if any(scale.dimension != scales[0].dimension for scale in scales):
            names = dict.fromkeys(self.quantities[n].unit or "a number" for n in (*inputs, output))
            raise RefusalError(
                Code.UNIT_MISMATCH, f"{' and '.join(names)} do not fit together", span
            )
        operands = tuple(inputs[:1] if kind is Op.SQUARE else inputs)
        self.operations.append(Operation(len(self.operations), kind, operands, (output,), span))

    def _new(self, label: str, unit: str, span: Span, is_whole: bool, sign: Sign) -> int:
        self.quantities.append(
            Quantity(len(self.quantities), label, unit, span, None, is_whole, sign)
        )
        return len(self.quantities) - 1

    def _measure(self, amount: Amount) -> Measure | None:
        fact = self.forms.facts[amount.fact]
        return fact.number if isinstance(fact, Relation) else fact.measure(amount.measure)

    def _is_coin(self, unit: str) -> bool:
        return unit in self.units.by_word and self.units.by_word[unit].family == "coin"

    def _described(self, amount: Amount) -> Quantity:
        fact, measure = self.forms.facts[amount.fact], self._measure(amount)
        sign = Sign.NOT_NEGATIVE
        if isinstance(fact, Relation):
            unit, is_whole = measure.unit if measure else "", fact.whole
            sign = Sign.ANY if fact.signed else sign
        else:
            noun = fact.slots["what"].noun if "what" in fact.slots else ""
            unit = (
                measure.unit if measure and measure.unit else self._usual_unit(amount.measure, noun)
            )
            is_count = amount.measure == COUNT and noun not in self.forms.divisible
            is_whole = is_count or self._is_coin(unit)
            if self.units.measure(unit) in _SIGNED:
                sign = Sign.ANY
            elif (
                (measure is None or measure.value is None)
                and not (fact.asked or fact.whole)
                and amount.measure == COUNT
                and fact.of is None
                and fact.verb != "scale"  # doubling none adds none
            ):
                sign = Sign.POSITIVE  # "some" is never none
        label, value = self.labels.label(amount), measure.value if measure else None
        span = measure.span if measure and measure.span else fact.span
        implied = _IMPLIED if measure and value is not None and not measure.span else ""
        return Quantity(len(self.quantities), label, unit, span, value, is_whole, sign, implied)

    def _usual_unit(self, measure: str, noun: str) -> str:
        if measure == COUNT:
            return self.units.counted(noun)
        return self.forms.units.get(measure) or self.units.counted(measure)
