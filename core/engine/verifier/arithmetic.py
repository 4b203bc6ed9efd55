"""Checks a proof's graph and steps: references, dimensions, and exact arithmetic."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from core.common.exact import Exact, narrowed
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
from core.engine.model.proof import Premise, Proof, ProofError, ProofStep
from core.engine.units import COUNT, Scale, Units
from core.engine.verifier.integers import integer_function_holds

_INPUT_COUNTS = {Op.TRANSFER: 3, Op.CHOOSE: 3, Op.EQUAL: 1, Op.SQUARE: 1, Op.CUBE: 1}
_INPUT_COUNTS |= INTEGER_FUNCTIONS
_QUOTIENTS = (Op.DIVIDE, Op.DIVIDE_DOWN, Op.DIVIDE_UP)
Values = dict[int, Exact]  # in base units

_CONDITIONS = (Op.EXCEEDS, Op.CHOOSE)
_FUNCTIONS = {Op.DIVIDE_DOWN, Op.DIVIDE_UP, Op.REMAINDER, Op.DISTANCE, Op.SQUARE, *_CONDITIONS}
_FUNCTIONS |= {Op.CUBE, *LIST_OPERATIONS, *ROUNDINGS, *INTEGER_FUNCTIONS}
_MOST_DIGITS = 50
_DIVISIONS = (Op.DIVIDE, Op.DIVIDE_DOWN, Op.DIVIDE_UP, Op.REMAINDER)
_PRODUCTS = (Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE)
_CONSTANT = -1  # the key of the constant term in a linear form


def check_shape(proof: Proof, units: Units) -> None:
    """Check that every id and span of a graph names something, and that its dimensions agree."""
    graph = proof.graph
    _check_references(graph)
    scales = [units.scale(quantity.unit) for quantity in graph.quantities]
    for operation in graph.operations:
        if not _dimensions_agree(operation, scales):
            raise ProofError(f"the dimensions of operation {operation.id} do not agree")


def _check_references(graph: MathProblemGraph) -> None:
    count, length = len(graph.quantities), len(graph.text)
    tables: list[Sequence[Quantity | Operation]] = [graph.quantities, graph.operations]
    for nodes in tables:
        for position, node in enumerate(nodes):
            if node.id != position:
                raise ProofError(f"node {node.id} stands at position {position}")
            start, end = node.span
            if not 0 <= start <= end <= length:
                raise ProofError(f"node {node.id} points outside the text")
    for start, end in (*graph.labels, *[reading.span for reading in graph.readings]):
        if not 0 <= start <= end <= length:
            raise ProofError("a label or a reading points outside the text")
    if not 0 <= graph.target < count:
        raise ProofError("the target is not in the graph")
    for operation in graph.operations:
        inputs = len(operation.inputs)
        many = inputs > 2 if operation.kind is Op.ADD else operation.kind in LIST_OPERATIONS
        outputs = 2 if operation.kind is Op.TRANSFER else 1
        fits = many and inputs or inputs == _INPUT_COUNTS.get(operation.kind, 2)
        if not fits or len(operation.outputs) != outputs:
            raise ProofError(f"operation {operation.id} has the wrong number of operands")
        if min(operation.quantities) < 0 or max(operation.quantities) >= count:
            raise ProofError(f"operation {operation.id} names a quantity that is not in the graph")


def _dimensions_agree(operation: Operation, scales: list[Scale]) -> bool:
    first, last = scales[operation.inputs[0]], scales[operation.inputs[-1]]
    result = scales[operation.outputs[0]].dimension
    if operation.kind in _PRODUCTS or operation.kind is Op.SQUARE:
        return first.times(last).dimension == result
    if operation.kind is Op.CUBE:
        return first.times(first, 2).dimension == result
    if operation.kind in (Op.PLACES, Op.FIGURES):
        return first.dimension == result and last == COUNT
    if operation.kind in _QUOTIENTS:
        return first.times(last, -1).dimension == result
    return {scales[quantity].dimension for quantity in operation.quantities} == {result}


def check_derivation(proof: Proof, units: Units) -> None:
    """Check that each step follows, that every operation holds, and that they give the answer."""
    graph = proof.graph
    factors = [units.factor(quantity.unit) for quantity in graph.quantities]
    values: Values = {}
    for quantity in graph.quantities:
        if quantity.value is not None:
            _check_range(quantity, given := narrowed(quantity.value), units)
            values[quantity.id] = given * factors[quantity.id]
    for number, step in enumerate(proof.steps, 1):
        _check_citations(graph, step, number, values)
        _check_range(graph.quantities[step.quantity], claimed := narrowed(step.value), units)
        value = claimed * factors[step.quantity]
        if not _is_forced(graph, step, value, values):
            raise ProofError(f"step {number} does not follow from its premises")
        values[step.quantity] = value
    _check_relations(graph, values, factors)
    target = graph.quantities[graph.target]
    if target.id not in values:
        raise ProofError("no step derives the quantity asked for")
    if (
        proof.unit != target.unit
        or narrowed(proof.answer) * factors[target.id] != values[target.id]
    ):
        raise ProofError("the answer is not the value and unit of the quantity asked for")


def _check_citations(graph: MathProblemGraph, step: ProofStep, number: int, values: Values) -> None:
    if not 0 <= step.quantity < len(graph.quantities) or step.quantity in values:
        raise ProofError(f"step {number} does not derive a new quantity of the graph")
    for premise in step.premises:
        exists = 0 <= premise.operation < len(graph.operations)
        if not exists or not 0 <= premise.equation < len(
            graph.operations[premise.operation].outputs
        ):
            raise ProofError(f"step {number} cites an equation that is not in the graph")
    if len(step.premises) == 1 and step.premises[0].multiplier != 1:
        raise ProofError(f"step {number} scales its only premise")


def _check_range(quantity: Quantity, value: Exact, units: Units) -> None:
    # A stored proof declares its own signs, so that alone must not let a count go negative.
    too_low = value < 0 and (
        quantity.sign is not Sign.ANY or (quantity.unit and units.scale(quantity.unit) == COUNT)
    )
    wrongly_none = value == 0 and quantity.sign is Sign.POSITIVE
    if too_low or wrongly_none or (quantity.whole and value.denominator > 1):
        raise ProofError(f"{quantity.label} cannot be {value}")


def _is_forced(graph: MathProblemGraph, step: ProofStep, value: Exact, values: Values) -> bool:
    """Say whether a step's premises, with the earlier values, leave no value but this."""
    if len(step.premises) == 1:
        operation = graph.operations[step.premises[0].operation]
        if operation.kind in _FUNCTIONS:
            # The result is unique here; _check_relations confirms that it is the stated one.
            if step.quantity in operation.outputs:
                return all(quantity in values for quantity in operation.inputs)
            one_root = graph.quantities[step.quantity].sign is not Sign.ANY
            is_root = operation.kind is Op.CUBE or operation.kind is Op.SQUARE and one_root
            return is_root and step.quantity in operation.inputs and operation.outputs[0] in values
    total = _combination(graph, step.premises, values) or {}
    constant = total.pop(_CONSTANT, 0)
    return total.keys() == {step.quantity} and total[step.quantity] * value + constant == 0


def _combination(
    graph: MathProblemGraph, premises: tuple[Premise, ...], values: Values
) -> Values | None:
    """Add up scaled equations, with known values in the constant. Keep what does not cancel."""
    total: Values = {}
    for premise in premises:
        form = _linear_form(graph, premise, values)
        if form is None:
            return None
        multiplier = narrowed(premise.multiplier)
        for quantity, coefficient in form:
            known = quantity in values
            key, term = (
                (_CONSTANT, coefficient * values[quantity]) if known else (quantity, coefficient)
            )
            total[key] = total.get(key, 0) + term * multiplier
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def _linear_form(
    graph: MathProblemGraph, premise: Premise, values: Values
) -> list[tuple[int, Exact]] | None:
    """Write an equation as terms that sum to zero."""
    operation = graph.operations[premise.operation]
    kind, (*inputs, output) = operation.kind, operation.members(premise.equation)
    terms: list[tuple[int, Exact]]
    if kind in _FUNCTIONS:
        return None
    if kind in _PRODUCTS or kind is Op.DIVIDE:
        if kind is Op.DIVIDE:
            inputs[0], output = output, inputs[0]
        fixed, free = inputs if inputs[0] in values else reversed(inputs)
        if fixed not in values:
            return None
        terms = [(free, values[fixed])]
    elif kind is Op.SUBTRACT or (kind is Op.TRANSFER and premise.equation == 0):
        terms = [(inputs[0], 1), (inputs[1], -1)]
    else:
        terms = [(quantity, 1) for quantity in inputs]
    terms.append((output, -1))
    return terms


def _check_relations(graph: MathProblemGraph, values: Values, factors: list[Exact]) -> None:
    """Check that each operation holds, or is still open without forcing a value."""
    for operation in graph.operations:
        for side in range(len(operation.outputs)):
            members = operation.members(side)
            unknown = [quantity for quantity in members if quantity not in values]
            if not unknown:
                *inputs, output = map(values.__getitem__, members)
                if not _holds(operation.kind, side, inputs, output, factors[members[-1]]):
                    raise ProofError(f"operation {operation.id} ({operation.kind}) does not hold")
            elif unknown == [members[-1]] or not _is_open(
                graph, Premise(operation.id, side), values
            ):
                # Otherwise a proof could hide a negative count by leaving its step out.
                raise ProofError(f"no step settles operation {operation.id} ({operation.kind})")


def _is_open(graph: MathProblemGraph, premise: Premise, values: Values) -> bool:
    """Say whether an equation can still hold without forcing any one of its unknowns."""
    operation = graph.operations[premise.operation]
    if operation.kind in _DIVISIONS and values.get(operation.inputs[1]) == 0:
        return False
    total = _combination(graph, (premise,), values)
    if total is None:
        return True
    constant = total.pop(_CONSTANT, 0)
    return len(total) > 1 or not (total or constant)


def _holds(kind: Op, side: int, inputs: list[Exact], output: Exact, unit: Exact) -> bool:
    """Say whether values in base units satisfy one equation of an operation."""
    a, b = inputs[0], inputs[-1]
    match kind:
        case Op.ADD | Op.COMPARE_ADDITIVE | Op.EQUAL:
            return sum(inputs) == output
        case Op.SUBTRACT:
            return a == output + b
        case Op.TRANSFER:
            return output == a + b if side else a == output + b
        case Op.MULTIPLY | Op.APPLY_RATE | Op.COMPARE_MULTIPLICATIVE | Op.SQUARE:
            return a * b == output
        case Op.CUBE:
            return a * a * a == output
        case Op.DIVIDE:
            return b != 0 and a == output * b
        case Op.DIVIDE_DOWN:
            return b > 0 and output % unit == 0 and output * b <= a < (output + unit) * b
        case Op.DIVIDE_UP:
            return b > 0 and output % unit == 0 and (output - unit) * b < a <= output * b
        case Op.REMAINDER:
            return 0 <= output < b and (a - output) % b == 0
        case Op.DISTANCE:
            return output == max(a, b) - min(a, b)
        case Op.NEAREST:
            return b > 0 and _is_nearest(a, Fraction(b), output)
        case Op.PLACES | Op.FIGURES:
            if b not in range(kind is Op.FIGURES, _MOST_DIGITS + 1):
                return False
            size = _power_above(abs(Fraction(a, unit))) if kind is Op.FIGURES else Fraction(1)
            return _is_nearest(a, size * unit / 10 ** int(b), output)
        case Op.EXCEEDS:
            return output == (0 if a <= b else 1)
        case Op.CHOOSE:
            return output == inputs[2 if a == 0 else 1]
        case Op.GREATEST | Op.LEAST:
            return output == sorted(inputs)[0 if kind is Op.LEAST else -1]
        case Op.MEDIAN:
            ordered, middle = sorted(inputs), len(inputs) // 2
            return 2 * output == ordered[middle] + ordered[~middle]
        case Op.MODE:
            rivals = (inputs.count(value) for value in inputs if value != output)
            return inputs.count(output) > max(rivals, default=0)
        case Op.GCD:
            return output == _common_measure(inputs)
        case Op.LCM:  # the least multiple is the one whose cofactors share no factor
            if 0 in inputs:
                return output == 0
            cofactors = (Fraction(output, value) for value in inputs)
            return output > 0 and _common_measure(cofactors) == 1
        case _:
            return integer_function_holds(kind, a, b, output)


def _is_nearest(value: Exact, step: Fraction, rounded: Exact) -> bool:
    """Say whether a multiple of a step is the nearest to a value, or of two the larger in size."""
    error = 2 * abs(Fraction(rounded - value))
    return rounded % step == 0 and (error < step or error == step and rounded**2 > value**2)


def _power_above(size: Fraction) -> Fraction:
    """Return the least power of ten that is greater than a positive number."""
    power = Fraction(10) ** (
        (size.numerator.bit_length() - size.denominator.bit_length()) * 3 // 10
    )
    while size and power > size:
        power /= 10
    while power <= size:
        power *= 10
    return power


def _common_measure(values: Iterable[Exact]) -> Exact:
    """Return the greatest amount that goes into some others, by Euclid's algorithm."""
    a: Exact = 0
    for b in values:
        while b:
            a, b = b, a % b
    return max(a, -a)
