"""A normal form in which a rule can be compared with the operations that spell it out.

An expression is a sum of terms with coefficients. A term is an amount, the number one, or a product
or function of such sums. Nothing is multiplied out, so a form is no larger than its expression.
"""

from collections import Counter
from collections.abc import Hashable, Iterable

from core.common.exact import Exact, narrowed
from core.engine.model.graph import (
    INTEGER_FUNCTIONS,
    LIST_OPERATIONS,
    ROUNDINGS,
    MathProblemGraph,
    Operation,
)
from core.engine.model.graph import OperationKind as Op
from core.engine.model.proof import ProofError

Sum = dict[Hashable, Exact]

_ONE = "one"
_OPERATORS = {
    **dict.fromkeys((Op.ADD, Op.COMPARE_ADDITIVE, Op.EQUAL), "+"),
    **dict.fromkeys((Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE), "*"),
    Op.SUBTRACT: "-",
    Op.DIVIDE: "/",
    Op.DIVIDE_DOWN: "floor",
    Op.DIVIDE_UP: "ceiling",
    Op.REMAINDER: "remainder",
    Op.DISTANCE: "distance",
    Op.SQUARE: "square",
    Op.CUBE: "cube",
    **{kind: str(kind) for kind in (*LIST_OPERATIONS, *ROUNDINGS, *INTEGER_FUNCTIONS)},
}
_COMMUTATIVE = ("*", "distance")


class Algebra:
    """Builds normal forms. Each product or function is named by a number, so that none is deep."""

    def __init__(self, graph: MathProblemGraph, amounts: Iterable[int]) -> None:
        self.graph, self.amounts = graph, set(amounts)
        self._names: dict[Hashable, int] = {}
        self._spent: set[int] = {graph.target}

    def constant(self, value: Exact) -> Sum:
        return {_ONE: value} if value else {}

    def total(self, quantities: Iterable[int]) -> Sum:
        return dict(Counter[Hashable](quantities).items())

    def apply(self, operator: str, operands: list[Sum]) -> Sum:
        """Return the form of an operator's result. The first operand is used up."""
        if operator in ("+", "-"):
            result = operands[0]
            for operand in operands[1:]:
                for term, coefficient in operand.items():
                    signed = coefficient if operator == "+" else -coefficient
                    if total := result.pop(term, 0) + signed:
                        result[term] = total
            return result
        frozen = [frozenset(operand.items()) for operand in operands]
        key = (operator, frozenset(frozen) if operator in _COMMUTATIVE else tuple(frozen))
        return {~self._names.setdefault(key, len(self._names)): 1}

    def equation(self, operations: list[Operation]) -> Sum:
        """Return what some operations say, as a sum that is zero.

        The last is the equation. Each of the others defines a quantity that only they use, once.
        """
        defined: dict[int, Sum] = {}
        *steps, root = operations
        for operation in steps:
            result, output = self._result(operation, defined), operation.outputs[0]
            is_known = self.graph.quantities[output].value is not None
            if is_known or output in self.amounts or output in self._spent:
                raise ProofError(f"operation {operation.id} defines a quantity that is not new")
            self._spent.add(output)
            defined[output] = result
        sides = [self._result(root, defined), self._operand(root.outputs[0], defined)]
        if defined:
            raise ProofError(f"quantity {min(defined)} is no part of its rule's equation")
        return self.apply("-", sides)

    def _result(self, operation: Operation, defined: dict[int, Sum]) -> Sum:
        if operation.kind not in _OPERATORS:
            raise ProofError(f"no rule can give operation {operation.id} ({operation.kind})")
        operands = [self._operand(quantity, defined) for quantity in operation.inputs]
        return self.apply(_OPERATORS[operation.kind], operands)

    def _operand(self, number: int, defined: dict[int, Sum]) -> Sum:
        if number in self.amounts:
            return {number: 1}
        if number in defined:
            return defined.pop(number)
        quantity = self.graph.quantities[number]
        if quantity.value is None or quantity.unit:
            raise ProofError(f"quantity {number} is neither a measure nor a plain constant")
        return self.constant(narrowed(quantity.value))
