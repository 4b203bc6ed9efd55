"""Lays a problem's graph out in rows, from what is given down to what follows from it.

This is a layered (Sugiyama) drawing: rows by longest path, and columns by barycentres.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from textwrap import wrap

import networkx as nx

from core.engine.model.graph import MathProblemGraph, Operation, OperationKind, Quantity
from core.engine.model.proof import Proof, support
from core.engine.units import with_definitions
from core.engine.wording.numbers import ProofValues

_MOST_QUANTITIES = 60  # a larger drawing could not be read
_COLUMN, _ROW = 156, 58  # pixels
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
    "cube": "x³",
    "divide_down": "⌊÷⌋",
    "divide_up": "⌈÷⌉",
    "remainder": "rem",
    "distance": "|−|",
    **dict.fromkeys(("nearest", "places", "figures"), "≈"),
}

Node = tuple[str, int]  # "quantity" or "operation", and its id
Edge = tuple[Node, Node]


@dataclass(frozen=True)
class Shape:
    """A quantity's box or an operation's disc, placed by its centre."""

    x: int
    y: int
    role: str  # given, derived, target, unused or operation
    text: str
    title: str
    lines: Sequence[str] = ()
    quantity: int | None = None


@dataclass(frozen=True)
class Drawing:
    """All that the template needs for the SVG of a graph."""

    width: int
    height: int
    shapes: Sequence[Shape]
    edges: str  # an SVG path


def draw(proof: Proof) -> Drawing | None:
    """Lay out a proof's graph, or return None if it is too large to read."""
    used = support(proof.graph, proof.steps)
    graph = _merged(_without_dead_ends(proof), used)
    given = {quantity.id for quantity in graph.quantities if quantity.value is not None}
    if len(given.union(*(op.quantities for op in graph.operations))) > _MOST_QUANTITIES:
        return None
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
    amounts = ProofValues(proof, with_definitions(proof.definitions))
    shapes = [
        _box(graph.quantities[number], amounts, _role(graph, number, used), *place)
        if kind == "quantity"
        else _disc(proof.graph.operations[number], *place)
        for (kind, number), place in places.items()
    ]
    width = max(x for x, _ in places.values()) + _COLUMN // 2
    height = max(y for _, y in places.values()) + _BOX + 4
    return Drawing(width, height, shapes, "".join(_curve(edge, places) for edge in edges))


def _without_dead_ends(proof: Proof) -> MathProblemGraph:
    """Leave out each operation that no step uses, and that has an amount which stays unknown."""
    graph = proof.graph
    needed = {premise.operation for step in proof.steps for premise in step.premises}
    known = {q.id for q in graph.quantities if q.value is not None}
    known |= {step.quantity for step in proof.steps}
    kept = (op for op in graph.operations if op.id in needed or known.issuperset(op.quantities))
    return replace(graph, operations=tuple(kept))


def _merged(graph: MathProblemGraph, used: frozenset[int]) -> MathProblemGraph:
    """Draw once each amount that has several names, and leave out what only passes it on."""
    quantities = graph.quantities
    equal = [op for op in graph.operations if op.kind is OperationKind.EQUAL]
    renamings: nx.Graph[int] = nx.Graph(
        op.quantities for op in equal if len({quantities[n].unit for n in op.quantities}) == 1
    )
    same: dict[int, int] = {}
    for names in nx.connected_components(renamings):
        given = [number for number in names if quantities[number].value is not None]
        if len(given) <= 1:
            # An answer that the text states keeps a box of its own.
            merged = names - {graph.target} if given else names
            first = min(given or merged, key=lambda number: (number not in used, number))
            same |= dict.fromkeys(merged, first)

    def renamed(numbers: Sequence[int]) -> tuple[int, ...]:
        return tuple(same.get(number, number) for number in numbers)

    operations = (
        replace(op, inputs=renamed(op.inputs), outputs=renamed(op.outputs))
        for op in graph.operations
    )
    kept = tuple(op for op in operations if op.inputs != op.outputs)
    return replace(graph, operations=kept, target=same.get(graph.target, graph.target))


def _rows(graph: MathProblemGraph, edges: Sequence[Edge]) -> dict[Node, int]:
    """Put each node just above the first that needs it. Relations may form a cycle."""
    network: nx.DiGraph[Node] = nx.DiGraph(edges)
    shown = (q for q in graph.quantities if q.value is not None or q.id == graph.target)
    network.add_nodes_from(("quantity", quantity.id) for quantity in shown)
    while not nx.is_directed_acyclic_graph(network):
        # Cut before an operation, so that quantities and operations still take rows in turn.
        network.remove_edge(*max(e[:2] for e in nx.find_cycle(network) if e[0][0] == "quantity"))
    layers = nx.topological_generations(network.reverse())
    rows = {node: -depth for depth, layer in enumerate(layers) for node in layer}
    for node in (node for node, degree in network.out_degree if not degree):
        rows[node] = max((rows[above] + 1 for above in network.predecessors(node)), default=0)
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
    """Return the nearest places that keep these in order and a column apart.

    This is isotonic regression, by pooling adjacent violators.
    """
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


def _box(quantity: Quantity, amounts: ProofValues, role: str, x: int, y: int) -> Shape:
    text = amounts.of(quantity.id) if quantity.id in amounts.values else "?"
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
