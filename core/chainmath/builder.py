"""Builds the MathProblemGraph of one parsed question."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from core.chainmath.grammar import Node
from core.common.errors import Code, RefusalError, Span, ambiguous, missing
from core.engine.model.graph import MathProblemGraph, Operation, Quantity, Sign
from core.engine.model.graph import OperationKind as Op
from core.engine.units import Units

_REFERENCES = ("numbered", "back", "previous", "previous_result", "latest", "it")
_PLAIN = {"add": Op.ADD, "subtract": Op.SUBTRACT, "multiply": Op.MULTIPLY, "divide": Op.DIVIDE}
_CHANGES = {"increase": Op.ADD, "decrease": Op.SUBTRACT}
# These name the amount first, and then what it is applied to.
_REVERSED = {
    "add_to": "add",
    "subtract_from": "subtract",
    "increase_by": "increase",
    "decrease_by": "decrease",
}


class GraphBuilder:
    """Walks a parse tree, in which each step acts on a running value and replaces it.

    Quantities go by their ids. `cite` returns the earlier answer that a reference means.
    """

    def __init__(self, text: str, units: Units, cite: Callable[[Node], Fraction]) -> None:
        self.text, self.units, self.cite = text, units, cite
        self.quantities: list[Quantity] = []
        self.operations: list[Operation] = []
        self.cited: set[int] = set()
        self.measures: dict[int, Span] = {}
        self.running: int | None = None
        self.running_is_used = False
        self.has_aside = False
        self.unknown: int | None = None

    def build(self, question: Node) -> MathProblemGraph:
        """Return the graph of a question, whose target is the last running value."""
        for sentence in question.parts:
            if sentence.meaning == "aside":
                self.has_aside = True
                for number in sentence.parts:
                    self._value(number)
            else:
                self._step(sentence)
        assert self.running is not None  # the grammar requires more than asides
        target = self._quantity(question.span)
        if unit := self.quantities[self.running].unit:
            self._measure(target, unit, self.measures[self.running])
        self._relate(Op.EQUAL, (self.running,), target, question.span)
        quantities, operations = tuple(self.quantities), tuple(self.operations)
        return MathProblemGraph(self.text, quantities, operations, target, question.span)

    def _step(self, node: Node) -> None:
        """Apply one sentence or clause. Refuse one that ignores the result so far."""
        if node.meaning == "riddle":
            *steps, outcome = node.parts
            for step in steps:
                self._step(step)
            self.running = self._equate(self._running(node.span), outcome)
            return
        self.running_is_used = self.running is None
        self.running = self._value(node)
        if not self.running_is_used:
            raise ambiguous("this drops the result so far, so either may be meant", node.span)

    def _value(self, node: Node) -> int:
        """Add the quantities and operations of a node, and return the id of its value."""
        parts, span = node.parts, node.span
        match node.meaning:
            case "query" | "expression":
                return self._value(parts[0])
            case "running":
                return self._running(span)
            case "it" if self.running is not None:
                return self._running(span)
            case meaning if meaning in _REFERENCES:
                return self._reference(node)
            case "unknown":
                self.unknown = self._quantity(span)
                return self.unknown
            case "percent":
                return self._measure(self._value(parts[0]), "percent", parts[1].span)
            case "equation":
                return self._equation(parts)
            case "convert":
                return self._convert(parts[0], parts[1], parts[2])
            case "convert_to":
                return self._convert(parts[1], parts[2], parts[0])
            case "branch":
                return self._branch(node)
            case "bare_percent":
                raise missing("the number of which this is a percentage", span)
            case "square":
                if self.text.startswith(("-", "−"), span.start):
                    raise ambiguous("the sign may come before the squaring, or after", span)
                return self._apply(Op.SQUARE, span, self._value(parts[0]))
            case _ if (value := _constant(node)) is not None:
                return self._quantity(span, value)
            case _:
                return self._binary(node)

    def _binary(self, node: Node) -> int:
        """Add an operation on two operands."""
        meaning, parts, span = node.meaning, node.parts, node.span
        if meaning in _REVERSED:
            meaning, parts = _REVERSED[meaning], parts[::-1]
        left, right = self._operands(parts, span)
        if meaning in _PLAIN:
            return self._apply(_PLAIN[meaning], span, left, right)
        if meaning in _CHANGES:
            if parts[-1].meaning == "percent":
                right = self._apply(Op.MULTIPLY, span, left, right)
            return self._apply(_CHANGES[meaning], span, left, right)
        if meaning == "difference":
            # With the smaller first, some readers would give it a sign and some would not.
            gap = self._apply(Op.SUBTRACT, span, left, right)
            self.quantities[gap] = replace(self.quantities[gap], sign=Sign.NOT_NEGATIVE)
            return gap
        order = {"larger": (left, right), "smaller": (right, left)}[meaning]
        return self._apply(Op.CHOOSE, span, self._apply(Op.EXCEEDS, span, left, right), *order)

    def _operands(self, parts: Sequence[Node], span: Span) -> tuple[int, int]:
        """Return two operands. One that is left out, as in "add 5", is the running value."""
        if len(parts) == 1:
            return self._running(span), self._value(parts[0])
        left, right = parts
        if left.span < right.span:
            return self._value(left), self._value(right)
        earlier = self._value(right)  # in the order of the text, on which a pronoun depends
        return self._value(left), earlier

    def _branch(self, node: Node) -> int:
        """Add "if test, then one step; otherwise another"."""
        test, *clauses = node.parts
        subject, bound = self._operands(test.parts, test.span)
        was_used, self.running = self.running_is_used, subject
        then, otherwise = map(self._value, clauses)
        self.running_is_used = was_used
        if test.meaning in ("divisible", "indivisible"):
            whole = self._apply(Op.EQUAL, test.parts[0].span, subject)
            self.quantities[whole] = replace(self.quantities[whole], whole=True)
            found = self._apply(Op.REMAINDER, test.span, whole, bound)
        elif test.meaning in ("above", "at_most"):
            found = self._apply(Op.EXCEEDS, test.span, subject, bound)
        else:
            found = self._apply(Op.EXCEEDS, test.span, bound, subject)
        if test.meaning in ("divisible", "at_most", "at_least"):  # these hold where `found` is 0
            then, otherwise = otherwise, then
        return self._apply(Op.CHOOSE, node.span, found, then, otherwise)

    def _equation(self, parts: Sequence[Node]) -> int:
        relation, outcome = sorted(parts, key=lambda part: part.meaning not in (*_PLAIN, *_CHANGES))
        return self._equate(self._value(relation), outcome)

    def _equate(self, result: int, outcome: Node) -> int:
        """Tie what was made of the unknown to its stated outcome, and return the unknown."""
        self._relate(Op.EQUAL, (result,), self._value(outcome), outcome.span)
        assert self.unknown is not None
        return self.unknown

    def _convert(self, amount: Node, source: Node, goal: Node) -> int:
        span = Span(min(source.span, goal.span).start, max(source.span, goal.span).end)
        if self.units.scale(source.meaning).dimension != self.units.scale(goal.meaning).dimension:
            message = f"{source.meaning} cannot be converted to {goal.meaning}"
            raise RefusalError(Code.UNIT_MISMATCH, message, span)
        measured = self._measure(self._value(amount), source.meaning, source.span)
        return self._measure(self._apply(Op.EQUAL, span, measured), goal.meaning, goal.span)

    def _reference(self, node: Node) -> int:
        if self._has_rival(node):
            message = "this may mean the previous answer, or a number in this question"
            raise ambiguous(message, node.span)
        quantity = self._quantity(node.span, self.cite(node))
        self.cited.add(quantity)
        return quantity

    def _has_rival(self, reference: Node) -> bool:
        """Say whether "it" or "the previous result" could also mean a number in this question."""
        if reference.meaning == "it":
            return self.has_aside or bool(self.cited)
        return reference.meaning == "previous_result" and self.running is not None

    def _running(self, span: Span) -> int:
        if self.running is None:
            raise RefusalError(Code.UNDEFINED_ENTITY, "this has no number to start from", span)
        self.running_is_used = True
        return self.running

    def _quantity(self, span: Span, value: Fraction | None = None) -> int:
        label = repr(span.of(self.text))
        self.quantities.append(
            Quantity(len(self.quantities), label, "", span, value, sign=Sign.ANY)
        )
        return len(self.quantities) - 1

    def _measure(self, quantity: int, unit: str, name: Span) -> int:
        self.quantities[quantity] = replace(self.quantities[quantity], unit=unit)
        self.measures[quantity] = name
        return quantity

    def _apply(self, kind: Op, span: Span, *inputs: int) -> int:
        result = self._quantity(span)
        self._relate(kind, inputs, result, span)
        return result

    def _relate(self, kind: Op, inputs: tuple[int, ...], output: int, span: Span) -> None:
        self.operations.append(Operation(len(self.operations), kind, inputs, (output,), span))


def _constant(node: Node) -> Fraction | None:
    """Return the value of a number, of "twice" (`times_2`) or of "two thirds" (2, `part_3`)."""
    kind, _, digits = node.meaning.partition("_")
    if kind == "times":
        return Fraction(digits)
    if kind == "part":
        return 1 / Fraction(digits)
    if kind != "fraction":
        return node.value
    share = Fraction(1)
    for factor in map(_constant, node.parts):
        share *= factor or 0
    if not 0 < share < 1:  # "a hundred and two thirds" has been cut after "two"
        raise ambiguous("a fraction in words must be less than one", node.span)
    return share
