"""Compiles the equations of rules into the quantities and operations of a MathProblemGraph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from core.common.errors import Code, RefusalError, Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import COUNT, Amount, Forms, Lot, Measure, Relation
from core.engine.model.graph import (
    INTEGER_FUNCTIONS,
    LIST_OPERATIONS,
    ROUNDINGS,
    MathProblemGraph,
    Operation,
    Quantity,
    Sign,
)
from core.engine.model.graph import OperationKind as Op
from core.engine.model.grounds import Use
from core.engine.model.rule import HOW_MANY, Call, Expression, Rule, RuleTerm, Total
from core.engine.wording import Labels

_KINDS = {
    "*": Op.MULTIPLY,
    "/": Op.DIVIDE,
    "floor": Op.DIVIDE_DOWN,
    "ceiling": Op.DIVIDE_UP,
    "remainder": Op.REMAINDER,
    "distance": Op.DISTANCE,
    "square": Op.SQUARE,
    "cube": Op.CUBE,
    **{str(kind): kind for kind in (*LIST_OPERATIONS, *ROUNDINGS, *INTEGER_FUNCTIONS)},
}
_WORDS = {
    Op.MULTIPLY: "{} times {}",
    Op.DIVIDE: "{} divided by {}",
    Op.DIVIDE_DOWN: "{} divided by {}, rounded down",
    Op.DIVIDE_UP: "{} divided by {}, rounded up",
    Op.REMAINDER: "the remainder of {} divided by {}",
    Op.DISTANCE: "the difference between {} and {}",
    Op.SQUARE: "the square of {}",
    Op.CUBE: "the cube of {}",
}
# A rule that has the name of one of these kinds gives its operation that kind.
_NAMED: Mapping[str, Op] = {
    Op.APPLY_RATE: Op.MULTIPLY,
    Op.COMPARE_MULTIPLICATIVE: Op.MULTIPLY,
    Op.COMPARE_ADDITIVE: Op.ADD,
}
# The unit of a product or a quotient is its first input's, times its last one's to this power.
_POWERS = {Op.MULTIPLY: 1, Op.SQUARE: 1, Op.CUBE: 2}
_POWERS |= dict.fromkeys((Op.DIVIDE, Op.DIVIDE_DOWN, Op.DIVIDE_UP), -1)
_IMPLIED = "the words or the rule imply it"
_SIGNED = ("degree",)  # the measures of a lot that may be negative


class Instance(NamedTuple):
    """A rule with a fact for each of its patterns, and the members of its totals."""

    rule: Rule
    facts: tuple[int, ...]
    measure: str = ""
    totals: Mapping[str, Sequence[Amount]] = {}


class _Summand(NamedTuple):
    """One term of a flattened sum."""

    is_added: bool
    quantity: int
    change: Lot | None = None  # the gain or loss that it is, in a stock


class GraphBuilder:
    """Collects the nodes of one graph, as the matcher adds instances of rules."""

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
        is_whole = self._is_coin(forms.unit)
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
        """Say whether the text gives an amount no value."""
        measure = self.forms.measure(amount)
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
        """Add the operations for each equation of a rule, and record that use of it."""
        rule = instance.rule
        for number, (left, right) in enumerate(rule.equations):
            first = len(self.operations)
            self._equate(self._value(left, instance), right, instance)
            root = self.operations[-1]
            if _NAMED.get(rule.name) is root.kind and len(root.inputs) == 2:
                self.operations[-1] = replace(root, kind=Op(rule.name))
            added = tuple(range(first, len(self.operations)))
            self.uses.append(Use(rule.name, number, instance.facts, instance.measure, added))

    def _span(self, instance: Instance) -> Span:
        return self.forms.facts[instance.facts[0]].span

    def _value(self, expression: Expression, instance: Instance, like: int | None = None) -> int:
        """Return a quantity with an expression's value, which is new unless it is one amount.

        A new quantity takes its unit from the quantity `like`, if one is given.
        """
        span = self._span(instance)
        if isinstance(expression, Call) and expression.operator == HOW_MANY:
            expression = len(self._listed(expression, instance))
        if isinstance(expression, int):
            number, value = len(self.quantities), Fraction(expression)
            sign = Sign.ANY if value < 0 else Sign.NOT_NEGATIVE
            self.quantities.append(
                Quantity(number, str(expression), "", span, value, sign=sign, assumption=_IMPLIED)
            )
            return number
        if isinstance(expression, Call) and expression.operator in _KINDS:
            kind, inputs = _KINDS[expression.operator], self._inputs(expression, instance)
            labels = (self.quantities[number].label for number in inputs)
            label = _WORDS.get(kind, f"the {kind}".replace("_", " ")).format(*labels)
            output = self._new(label, self._unit_of(kind, inputs, like), span, False, Sign.ANY)
            self._operation(kind, inputs, output, span)
            return output
        summands = list(self._summands(expression, instance, like))
        if len(summands) == 1:
            return summands[0].quantity
        model = self.quantities[summands[0].quantity if like is None else like]
        is_sum = all(summand.is_added for summand in summands)
        label = self._total_of([s.quantity for s in summands]) if is_sum else "the difference"
        output = self._new(label, model.unit, span, False, model.sign)
        self._sum(summands, output, span)
        return output

    def _equate(self, output: int, expression: Expression, instance: Instance) -> None:
        """Add the operations that make an existing quantity equal an expression."""
        if isinstance(expression, Call) and expression.operator in _KINDS:
            inputs = self._inputs(expression, instance)
            self._operation(_KINDS[expression.operator], inputs, output, self._span(instance))
        else:
            summands = list(self._summands(expression, instance, output))
            is_stock = any(summand.change for summand in summands)
            stock = Amount(instance.facts[0], instance.measure) if is_stock else None
            self._sum(summands, output, self._span(instance), stock)

    def _inputs(self, call: Call, instance: Instance) -> list[int]:
        """Return the quantities on which a product, a quotient or a function works."""
        if call.operator in LIST_OPERATIONS:
            return [self.quantity(amount) for amount in self._listed(call, instance)]
        return [self._value(operand, instance) for operand in call.operands]

    def _listed(self, call: Call, instance: Instance) -> Sequence[Amount]:
        """Return the amounts of the slot that a function such as `median(A)` takes."""
        (slot,) = call.operands
        assert isinstance(slot, RuleTerm)
        return self.amounts_of(slot, instance)

    def _summands(
        self, expression: Expression, instance: Instance, like: int | None, is_added: bool = True
    ) -> Iterator[_Summand]:
        """Flatten an expression into the quantities that it adds and subtracts."""
        match expression:
            case Total(of):
                for amount in instance.totals.get(of, ()):
                    change = self.forms.lot(amount.fact) if of in ("gains", "losses") else None
                    yield _Summand(is_added, self.quantity(amount), change)
            case RuleTerm():
                for amount in self.amounts_of(expression, instance):
                    yield _Summand(is_added, self.quantity(amount))
            case Call("+" | "-" as operator, (left, right)):
                yield from self._summands(left, instance, like, is_added)
                yield from self._summands(right, instance, like, is_added == (operator == "+"))
            case _:
                yield _Summand(is_added, self._value(expression, instance, like))

    def _sum(
        self, summands: list[_Summand], output: int, span: Span, stock: Amount | None = None
    ) -> None:
        """Add the operations that make `output` the sum of some terms.

        The changes to a stock come one at a time and in story order, so that the solver sees if it
        is ever overdrawn.
        """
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
        """Return the unit for the result of a product, a quotient or a function."""
        if like is not None:
            return self.quantities[like].unit
        first, last = (self.quantities[inputs[end]].unit for end in (0, -1))
        return self.units.product(first, last, _POWERS[kind]) if kind in _POWERS else first

    def _operation(self, kind: Op, inputs: list[int], output: int, span: Span) -> None:
        """Add an operation, or refuse if the dimensions of its quantities do not agree."""
        scales = [self.units.scale(self.quantities[n].unit) for n in (*inputs, output)]
        if kind in _POWERS:
            scales = [scales[0].times(scales[-2], _POWERS[kind]), scales[-1]]
        if kind in (Op.PLACES, Op.FIGURES):
            del scales[1]  # a number of digits
        if any(scale.dimension != scales[0].dimension for scale in scales):
            names = dict.fromkeys(self.quantities[n].unit or "a number" for n in (*inputs, output))
            raise RefusalError(
                Code.UNIT_MISMATCH, f"{' and '.join(names)} do not fit together", span
            )
        number = len(self.operations)
        self.operations.append(Operation(number, kind, tuple(inputs), (output,), span))

    def _new(self, label: str, unit: str, span: Span, is_whole: bool, sign: Sign) -> int:
        """Add a quantity without a value, and return its id."""
        self.quantities.append(
            Quantity(len(self.quantities), label, unit, span, None, is_whole, sign)
        )
        return len(self.quantities) - 1

    def _is_coin(self, unit: str) -> bool:
        return unit in self.units.by_word and self.units.by_word[unit].family == "coin"

    def _described(self, amount: Amount) -> Quantity:
        """Return a new quantity for an amount, with its label, unit, range and any given value."""
        fact = self.forms.facts[amount.fact]
        measure = self.forms.measure(amount) or Measure(amount.measure, "")
        if isinstance(fact, Relation):
            unit, is_whole = measure.unit, fact.whole
            sign = Sign.ANY if fact.signed else Sign.NOT_NEGATIVE
        else:
            unit = measure.unit or self._usual_unit(amount.measure, fact.noun)
            is_count = amount.measure == COUNT and fact.noun not in self.forms.divisible
            is_whole, sign = is_count or self._is_coin(unit), self._sign(fact, measure, unit)
        label, span = self.labels.label(amount), measure.span or fact.span
        implied = _IMPLIED if measure.value is not None and not measure.span else ""
        return Quantity(
            len(self.quantities), label, unit, span, measure.value, is_whole, sign, implied
        )

    def _sign(self, lot: Lot, measure: Measure, unit: str) -> Sign:
        """Return the values that a lot's measure may take. A told "some" is never none."""
        if self.units.measure(unit) in _SIGNED:
            return Sign.ANY
        is_told = not (lot.asked or lot.whole) and lot.of is None
        is_some = is_told and measure.name == COUNT and measure.value is None
        may_be_none = lot.verb == "scale"  # doubling none adds none
        return Sign.POSITIVE if is_some and not may_be_none else Sign.NOT_NEGATIVE

    def _usual_unit(self, measure: str, noun: str) -> str:
        """Return the unit for a measure that the text does not state."""
        if measure == COUNT:
            return self.units.counted(noun)
        return self.forms.units.get(measure) or self.units.counted(measure)
