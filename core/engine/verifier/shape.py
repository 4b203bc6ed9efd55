"""Is the graph well formed, and do its dimensions agree?"""

from collections.abc import Sequence

from core.engine.model.graph import MathProblemGraph, Operation, Quantity
from core.engine.model.graph import OperationKind as Op
from core.engine.model.proof import Proof
from core.engine.units import Scale, Units
from core.engine.verifier.fault import FaultError

_INPUT_COUNTS = {Op.TRANSFER: 3, Op.CHOOSE: 3, Op.EQUAL: 1, Op.SQUARE: 1}
_PRODUCTS = (Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE, Op.SQUARE)
_QUOTIENTS = (Op.DIVIDE, Op.DIVIDE_DOWN, Op.DIVIDE_UP)


def check_shape(proof: Proof, units: Units) -> None:
    graph = proof.graph
    _check_references(graph)
    scales = [units.scale(quantity.unit) for quantity in graph.quantities]
    for operation in graph.operations:
        if not _dimensions_agree(operation, scales):
            raise FaultError(f"the dimensions of operation {operation.id} do not agree")


def _check_references(graph: MathProblemGraph) -> None:
    count, length = len(graph.quantities), len(graph.text)
    tables: list[Sequence[Quantity | Operation]] = [graph.quantities, graph.operations]
    for nodes in tables:
        for position, node in enumerate(nodes):
            if node.id != position:
                raise FaultError(f"node {node.id} stands at position {position}")
            start, end = node.span
            if not 0 <= start <= end <= length:
                raise FaultError(f"node {node.id} points outside the text")
    for start, end in (*graph.labels, *[reading.span for reading in graph.readings]):
        if not 0 <= start <= end <= length:
            raise FaultError("a label or a reading points outside the text")
    if not 0 <= graph.target < count:
        raise FaultError("the target is not in the graph")
    for operation in graph.operations:
        inputs = len(operation.inputs)
        many = operation.kind is Op.ADD and inputs > 2
        outputs = 2 if operation.kind is Op.TRANSFER else 1
        fits = many or inputs == _INPUT_COUNTS.get(operation.kind, 2)
        if not fits or len(operation.outputs) != outputs:
            raise FaultError(f"operation {operation.id} has the wrong number of operands")
        if min(operation.quantities) < 0 or max(operation.quantities) >= count:
            raise FaultError(f"operation {operation.id} names a quantity that is not in the graph")


def _dimensions_agree(operation: Operation, scales: list[Scale]) -> bool:
    first, last = scales[operation.inputs[0]], scales[operation.inputs[-1]]
    result = scales[operation.outputs[0]].dimension
    if operation.kind in _PRODUCTS:
        return first.times(last).dimension == result
    if operation.kind in _QUOTIENTS:
        return first.times(last, -1).dimension == result
    return {scales[quantity].dimension for quantity in operation.quantities} == {result}
