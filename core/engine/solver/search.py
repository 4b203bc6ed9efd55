"""Derives every value that a graph forces, by constraint propagation and then elimination.

Each value is checked against its quantity's range as it is found, so that a story which cannot be
true is refused.
"""

import math
import statistics
from collections import deque
from enum import Enum, auto
from fractions import Fraction

from core.common import limits
from core.common.budget import Budget
from core.common.closure import reachable
from core.common.errors import NOWHERE, Code, RefusalError, Span
from core.common.exact import Exact, narrowed, quotient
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
from core.engine.model.proof import Premise, Proof, ProofStep, support
from core.engine.model.work import budget_for
from core.engine.solver.elimination import TrackedRow, eliminate, linear
from core.engine.solver.integers import integer_function
from core.engine.units import Units

_EQUATION_STEPS = 20  # the work of making one operation a row
_MOST_DIGITS = 50  # to which an answer may be rounded
_DIVISIONS = frozenset({Op.DIVIDE, Op.DIVIDE_DOWN, Op.DIVIDE_UP, Op.REMAINDER})
_ONE_WAY = (
    LIST_OPERATIONS
    | ROUNDINGS
    | frozenset(INTEGER_FUNCTIONS)
    | {Op.DIVIDE_DOWN, Op.DIVIDE_UP, Op.REMAINDER, Op.DISTANCE, Op.SQUARE, Op.CUBE}
    | {Op.EXCEEDS, Op.CHOOSE}
)


class Breach(Enum):
    """The way in which a story cannot be true."""

    NEGATIVE = auto()
    NOTHING = auto()  # there is none of what is said to be there
    FRACTION = auto()
    ZERO_DIVISOR = auto()
    CLASH = auto()


class UntrueError(RefusalError):
    """The graph's relations cannot all hold."""

    def __init__(self, breach: Breach, message: str, span: Span) -> None:
        code = Code.CONTRADICTORY if breach is Breach.CLASH else Code.IMPOSSIBLE
        super().__init__(code, message, span)
        self.breach = breach
        self.operations = frozenset[int]()  # those that cannot all hold


class OpenError(RefusalError):
    """The graph does not force the target's value."""

    def __init__(self, target: Quantity, known: frozenset[int]) -> None:
        super().__init__(Code.UNDERDETERMINED, f"nothing fixes {target.label}", target.span)
        self.known = known


def prove(graph: MathProblemGraph, units: Units, budget: Budget | None = None) -> Proof:
    """Return the proof of the target's value, or raise the refusal that says why there is none."""
    search = _Search(graph, units, budget or budget_for(graph.text))
    search.run()
    target = graph.quantities[graph.target]
    if target.id not in search.known:
        raise OpenError(target, frozenset(search.known))
    steps = tuple(search.steps)
    used = support(graph, steps)
    stated = [q for q in graph.quantities if q.is_stated]
    irrelevant = {q.span for q in stated} - {q.span for q in stated if q.id in used}
    return Proof(graph, steps, search.value(target.id), target.unit, tuple(sorted(irrelevant)))


def forced_values(graph: MathProblemGraph, units: Units) -> dict[int, Fraction]:
    """Return each value that is given or forced, in its own unit, be the target among them or not.

    Raises `UntrueError` for a story that cannot be true.
    """
    search = _Search(graph, units, budget_for(graph.text))
    search.run()
    return {quantity: search.value(quantity) for quantity in search.known}


class _Search:
    """The values found so far, in base units, and the operations that they have yet to settle."""

    def __init__(self, graph: MathProblemGraph, units: Units, budget: Budget) -> None:
        self.graph = graph
        self.budget = budget
        self.factors = [units.factor(quantity.unit) for quantity in graph.quantities]
        self.known: dict[int, Exact] = {}
        self.steps: list[ProofStep] = []
        self.open = {operation.id: operation for operation in graph.operations}
        self.pending = deque(graph.operations)
        self.trying: list[int] = []  # the operations that a conflict would now be among
        self.users: list[list[Operation]] = [[] for _ in graph.quantities]
        for quantity in graph.quantities:
            if quantity.value is not None:
                _check_possible(quantity, value := narrowed(quantity.value))
                self.known[quantity.id] = value * self.factors[quantity.id]
        self.unknowns: list[int] = []  # how many members of each operation still have no value
        for operation in graph.operations:
            members = {quantity for quantity in operation.quantities if quantity not in self.known}
            self.unknowns.append(len(members))
            for member in members:
                self.users[member].append(operation)

    def value(self, quantity: int) -> Fraction:
        """Return a known value in its own unit."""
        return Fraction(quotient(self.known[quantity], self.factors[quantity]))

    def run(self) -> None:
        """Find values until no more are forced."""
        try:
            while self.pending:
                while self.pending:
                    operation = self.pending.popleft()
                    if operation.id in self.open:
                        self.trying = [operation.id]
                        self._propagate(operation)
                if self.open:
                    self._eliminate()
        except UntrueError as error:
            error.operations = self._behind(self.trying)
            raise

    def _behind(self, operations: list[int]) -> frozenset[int]:
        """Return some operations, with all those that gave the values which they use."""
        gave = {step.quantity: [p.operation for p in step.premises] for step in self.steps}

        def sources(operation: int) -> list[int]:
            return [n for q in self.graph.operations[operation].quantities for n in gave.get(q, ())]

        return frozenset(reachable(operations, sources))

    def _learn(self, quantity: int, base: Exact, premises: tuple[Premise, ...]) -> None:
        """Record a value, given in base units, and queue the operations that it may settle."""
        value = quotient(base, self.factors[quantity])
        _check_possible(self.graph.quantities[quantity], value)
        self.known[quantity] = base
        self.steps.append(ProofStep(quantity, Fraction(value), premises))
        for operation in self.users[quantity]:
            self.unknowns[operation.id] -= 1
            self.pending.append(operation)

    def _propagate(self, operation: Operation) -> None:
        """Solve an operation for its last unknown, or check it if it has none."""
        known, kind = self.known, operation.kind
        if kind in _DIVISIONS and known.get(operation.inputs[1]) == 0:
            raise UntrueError(Breach.ZERO_DIVISOR, "this divides by zero", operation.span)
        # Learning a member queues the operation again, so its last visit checks it in full.
        unknowns = self.unknowns[operation.id]
        if unknowns > 2 and kind is Op.ADD:
            return
        if kind in _ONE_WAY:
            self._evaluate(operation)
        for side in range(len(operation.outputs)):
            equation = linear(operation, side, known)
            if equation is None:
                continue
            terms, constant = equation
            if len(terms) == 1:
                ((quantity, coefficient),) = terms.items()
                self._learn(
                    quantity, quotient(-constant, coefficient), (Premise(operation.id, side),)
                )
                is_last = unknowns == 1 and len(operation.outputs) == 1
                if is_last and kind is not Op.DIVIDE:  # whose divisor has yet to be checked
                    unknowns = 0
            elif constant and not terms:
                raise _contradiction(operation.span)
        if not unknowns:
            del self.open[operation.id]

    def _evaluate(self, operation: Operation) -> None:
        """Settle an operation that is not linear, from its inputs or by an exact root."""
        (output,) = operation.outputs
        premises = (Premise(operation.id),)
        if all(quantity in self.known for quantity in operation.inputs):
            inputs = [self.known[quantity] for quantity in operation.inputs]
            if operation.kind in ROUNDINGS:
                _check_precision(operation, inputs[1])
            if operation.kind in INTEGER_FUNCTIONS:
                value = integer_function(operation, inputs)
            else:
                value = _apply(operation.kind, inputs, self.factors[output])
            if output not in self.known:
                self._learn(output, value, premises)
            elif self.known[output] != value:
                raise _contradiction(operation.span)
        elif operation.kind is Op.SQUARE and output in self.known:
            square = self.known[output]
            if square < 0:
                raise UntrueError(Breach.NEGATIVE, "a square cannot be negative", operation.span)
            root = quotient(math.isqrt(square.numerator), math.isqrt(square.denominator))
            one_root = self.graph.quantities[operation.inputs[0]].sign is not Sign.ANY
            if one_root and root * root == square:
                self._learn(operation.inputs[0], root, premises)
        elif operation.kind is Op.CUBE and output in self.known:
            cube = self.known[output]
            root = quotient(_cube_root(cube.numerator), _cube_root(cube.denominator))
            if root**3 == cube:
                self._learn(operation.inputs[0], root, premises)

    def _eliminate(self) -> None:
        """Find one value that only several open operations together force, if there is any."""
        equations = [
            ((operation.id, side), equation)
            for operation in self.open.values()
            for side in range(len(operation.outputs))
            if (equation := linear(operation, side, self.known)) and equation.terms
        ]
        self.budget.spend(_EQUATION_STEPS * len(equations))
        rows = eliminate(equations, self.budget)
        for row in rows:
            self._check_satisfiable(row)
        # One value at a time: propagation then gives shorter steps, and multipliers stay valid.
        fixed = [row for row in rows if len(row.terms) == 1]
        if fixed:
            row = min(fixed, key=lambda row: (len(row.sources), min(row.terms)))
            ((quantity, coefficient),) = row.terms.items()
            self.trying = [operation for operation, _ in row.sources]
            self._learn(quantity, quotient(-row.constant, coefficient), row.premises)
            for multiplier in row.sources.values():
                _check_size(self.graph.quantities[quantity], multiplier)
        else:
            for source, equation in equations:
                self._check_satisfiable(TrackedRow(equation.terms, equation.constant, {source: 1}))

    def _check_satisfiable(self, row: TrackedRow) -> None:
        """Refuse a row that no amounts can satisfy, such as `unknown + unknown + 3 = 0`."""
        self.trying = [operation for operation, _ in row.sources]
        if not row.terms:
            raise _contradiction(self._latest(row))
        unsigned = all(self.graph.quantities[q].sign is not Sign.ANY for q in row.terms)
        if (
            len(row.terms) > 1
            and unsigned
            and all(c * row.constant > 0 for c in row.terms.values())
        ):
            raise UntrueError(
                Breach.NEGATIVE, "this would make an amount negative", self._latest(row)
            )

    def _latest(self, row: TrackedRow) -> Span:
        return self.graph.operations[max(row.sources)[0]].span


def _apply(kind: Op, inputs: list[Exact], factor: Exact) -> Exact:
    """Evaluate an operation that is not linear. `factor` is the size of the result's unit."""
    left, right = inputs[0], inputs[-1]
    if kind in (Op.GCD, Op.LCM):
        common = math.lcm(*(value.denominator for value in inputs))
        wholes = [int(value * common) for value in inputs]
        return quotient((math.gcd if kind is Op.GCD else math.lcm)(*wholes), common)
    if kind in (Op.GREATEST, Op.LEAST):
        return max(inputs) if kind is Op.GREATEST else min(inputs)
    if kind is Op.MEDIAN:
        return narrowed(statistics.median(map(Fraction, inputs)))
    if kind is Op.MODE:
        if len(modes := statistics.multimode(inputs)) > 1:
            raise RefusalError(Code.AMBIGUOUS, "no one value is the commonest", NOWHERE)
        return modes[0]
    if kind in ROUNDINGS:
        return _rounded(kind, left, right, factor)
    if kind is Op.CHOOSE:
        return inputs[1] if left else right
    if kind is Op.EXCEEDS:
        return int(left > right)
    if kind in (Op.SQUARE, Op.CUBE):
        return left * left * (left if kind is Op.CUBE else 1)
    if kind is Op.DISTANCE:
        return left - right if left > right else right - left
    if kind is Op.REMAINDER:
        return left % right
    step = right * factor
    return (left // step if kind is Op.DIVIDE_DOWN else -(-left // step)) * factor


def _cube_root(number: int) -> int:
    """Return the cube root of a whole number, rounded towards zero. Its bits are found in turn."""
    root = 0
    for bit in reversed(range(number.bit_length() // 3 + 1)):
        root += (1 << bit) * ((root + (1 << bit)) ** 3 <= abs(number))
    return root if number > 0 else -root


def _check_precision(operation: Operation, precision: Exact) -> None:
    """Refuse a step that is not positive, or a number of digits that is not a modest whole one."""
    least = 0 if operation.kind is Op.PLACES else 1
    is_count = precision in range(least, _MOST_DIGITS + 1)
    if not (precision > 0 if operation.kind is Op.NEAREST else is_count):
        raise RefusalError(Code.OUT_OF_GRAMMAR, "cannot round to this", operation.span)


def _rounded(kind: Op, value: Exact, precision: Exact, unit: Exact) -> Exact:
    """Round a value, with a half going away from zero. `unit` is the size of the result's unit."""
    step = Fraction(precision) if kind is Op.NEAREST else Fraction(unit, 10 ** int(precision))
    if kind is Op.FIGURES and value:
        size = abs(Fraction(value, unit))
        power = math.floor(math.log10(size.numerator) - math.log10(size.denominator)) - 1
        while size >= Fraction(10) ** power:  # the logarithm only gives a start from below
            power += 1
        step *= Fraction(10) ** power
    return narrowed(math.floor(abs(value / step) + Fraction(1, 2)) * (step if value > 0 else -step))


def _check_size(quantity: Quantity, value: Exact) -> None:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > limits.VALUE_BITS:
        raise RefusalError(Code.TOO_LARGE, f"{quantity.label} has too many digits", quantity.span)


def _check_possible(quantity: Quantity, value: Exact) -> None:
    """Refuse a value that is outside its quantity's range."""
    _check_size(quantity, value)
    if value.numerator < 0 and quantity.sign is not Sign.ANY:
        breach, fault = Breach.NEGATIVE, "and it cannot be negative"
    elif not value and quantity.sign is Sign.POSITIVE:
        breach, fault = Breach.NOTHING, "but the text says that there is some"
    elif quantity.whole and value.denominator != 1:
        breach, fault = Breach.FRACTION, "and it must be a whole number"
    else:
        return
    message = f"{quantity.label} would be {value}, {fault}"
    raise UntrueError(breach, message, quantity.span)


def _contradiction(span: Span) -> RefusalError:
    return UntrueError(Breach.CLASH, "this cannot hold with the rest of the story", span)
