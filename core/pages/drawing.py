"""Lays a problem's graph out in rows, from what is given down to what follows from it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from textwrap import wrap

from core.engine.explain.amounts import written
from core.engine.model.graph import MathProblemGraph, Operation, OperationKind, Quantity
from core.engine.model.proof import Proof, support
from core.engine.units import load_units

_MOST_QUANTITIES = 60  # a larger drawing could not be read
_COLUMN, _ROW = 156, 58
_BOX, _DISC = 28, 13  # half the height of each
_LINE = 24  # characters
_SIGNS = {
    "add": "+",
    "subtract": "−",
    "transfer": "⇄",
    "multiply": "×",
    "divide": "÷",
    "apply_rate": "×",
    "compare_additive": "+",
    "compare_multiplicative": "×",
    "equal": "=",
    "square": "x²",
    "divide_down": "⌊÷⌋",
    "divide_up": "⌈÷⌉",
    "remainder": "rem",
    "distance": "|−|",
}

Node = tuple[str, int]  # "quantity" or "operation", and its id
Edge = tuple[Node, Node]


@dataclass(frozen=True)
class Shape:
    x: int
    y: int
    role: str  # given, derived, target, unused or operation
    text: str
    title: str
    lines: Sequence[str] = ()
    quantity: int | None = None


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    shapes: Sequence[Shape]
    edges: str  # an SVG path


def draw(proof: Proof) -> Drawing | None:
    if len(proof.graph.quantities) > _MOST_QUANTITIES:
        return None
    graph = _without_echo(proof.graph)
    edges: list[Edge] = []
    for operation in graph.operations:
        edges += [(("quantity", q), ("operation", operation.id)) for q in operation.inputs]
        edges += [(("operation", operation.id), ("quantity", q)) for q in operation.outputs]
    rows = _rows(graph, edges)
    columns = _columns(rows, edges)
    left, top = min(columns.values()), min(rows.values())
    places = {
        node: (round((columns[node] - left + 0.5) * _COLUMN), (row - top) * _ROW + _BOX + 4)
        for node, row in rows.items()
    }
    used = support(proof.graph, proof.steps)
    shapes = [
        _box(graph.quantities[number], proof, _role(graph, number, used), *place)
        if kind == "quantity"
        else _disc(proof.graph.operations[number], *place)
        for (kind, number), place in places.items()
    ]
    width = max(x for x, _ in places.values()) + _COLUMN // 2
    height = max(y for _, y in places.values()) + _BOX + 4
    return Drawing(width, height, shapes, "".join(_curve(edge, places) for edge in edges))


def _without_echo(graph: MathProblemGraph) -> MathProblemGraph:
    """Where the answer merely repeats a derived quantity, let that quantity be the target."""
    touching = [op for op in graph.operations if graph.target in op.quantities]
    if len(touching) != 1 or touching[0].kind is not OperationKind.EQUAL:
        return graph
    source, answer = (graph.quantities[number] for number in touching[0].quantities)
    if answer.id != graph.target or source.unit != answer.unit or source.value is not None:
        return graph
    others = tuple(op for op in graph.operations if op is not touching[0])
    return replace(graph, operations=others, target=source.id)


def _rows(graph: MathProblemGraph, edges: Sequence[Edge]) -> dict[Node, int]:
    """Put each node just above the first that needs it. Relations may form a cycle."""
    rows: dict[Node, int] = {}

    def row_of(node: Node, path: frozenset[Node]) -> int:
        if node not in rows:
            below = [row_of(b, path | {node}) for a, b in edges if a == node and b not in path]
            rows[node] = min(below, default=1 if node[0] == "quantity" else 0) - 1
        return rows[node]

    joined = {node for edge in edges for node in edge}
    for quantity in graph.quantities:
        node = "quantity", quantity.id
        if node in joined or quantity.value is not None or quantity.id == graph.target:
            row_of(node, frozenset())
    for _, node in edges:
        row_of(node, frozenset())
    for node in rows.keys() - {source for source, _ in edges}:
        rows[node] = max((rows[a] + 1 for a, b in edges if b == node), default=0)
    return rows


def _columns(rows: Mapping[Node, int], edges: Sequence[Edge]) -> dict[Node, float]:
    """Sweep up from the answer and then down, moving each node towards those it is joined to."""
    members: dict[int, list[Node]] = defaultdict(list)
    joined = {node for edge in edges for node in edge}
    for node in sorted(rows.keys() & joined):
        members[rows[node]].append(node)
    columns: dict[Node, float] = {}
    for links, upwards in ((edges, True), ([(b, a) for a, b in edges], False)):
        for row in sorted(members, reverse=upwards):
            wishes: list[tuple[float, int, Node]] = []
            for node in members[row]:
                pulls = [columns[b] for a, b in links if a == node and b in columns]
                # Among equals, operands stand in their order, which matters to − and ÷.
                order = next((n for n, (a, _) in enumerate(edges) if a == node), len(edges))
                aside = max((wish for wish, _, _ in wishes), default=0.0)
                wish = sum(pulls) / len(pulls) if pulls else columns.get(node, aside)
                wishes.append((wish, order, node))
            wishes.sort()
            spread = _spread([wish for wish, _, _ in wishes])
            columns |= {node: x for (_, _, node), x in zip(wishes, spread, strict=True)}
    for node in sorted(rows.keys() - joined):
        beside = (x + 1 for other, x in columns.items() if rows[other] == rows[node])
        columns[node] = max(beside, default=0.0)
    return columns


def _spread(wishes: Sequence[float]) -> list[float]:
    """Return the nearest places that keep these in order and a column apart."""
    runs: list[list[float]] = []
    for position, wish in enumerate(wishes):
        runs.append([wish - position])
        while len(runs) > 1 and sum(runs[-2]) / len(runs[-2]) > sum(runs[-1]) / len(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = [sum(run) / len(run) for run in runs for _ in run]
    return [start + position for position, start in enumerate(starts)]


def _role(graph: MathProblemGraph, quantity: int, used: frozenset[int]) -> str:
    if quantity == graph.target:
        return "target"
    if quantity not in used:
        return "unused"
    return "derived" if graph.quantities[quantity].value is None else "given"


def _box(quantity: Quantity, proof: Proof, role: str, x: int, y: int) -> Shape:
    derived = (step.value for step in proof.steps if step.quantity == quantity.id)
    value = next(derived, quantity.value)
    text = "?" if value is None else written(value, quantity.unit, proof.graph.text, load_units())
    clipped = text if len(text) <= 20 else text[:19] + "…"
    lines = wrap(quantity.label, _LINE, max_lines=2, placeholder="…")
    return Shape(x, y, role, clipped, f"{quantity.label}: {text}", lines, quantity.id)


def _disc(operation: Operation, x: int, y: int) -> Shape:
    kind = str(operation.kind)
    return Shape(x, y, "operation", _SIGNS.get(kind, "ƒ"), kind.replace("_", " "))


def _curve(edge: Edge, places: Mapping[Node, tuple[int, int]]) -> str:
    (x1, y1), (x2, y2) = places[edge[0]], places[edge[1]]
    is_input = edge[0][0] == "quantity"
    if abs(x2 - x1) > 0.75 * _COLUMN:  # keep clear of the other operations in the row
        start, end = (y1 + _BOX, y2 - _DISC) if is_input else (y1 + _DISC, y2 - _BOX)
        return f"M{x1} {start}C{x1} {end} {x2} {start} {x2} {end}"
    if is_input:
        return f"M{x1} {y1 + _BOX}Q{x1} {y2} {x2} {y2}"
    return f"M{x1} {y1}Q{x2} {y1 + _DISC} {x2} {y2 - _BOX}"
