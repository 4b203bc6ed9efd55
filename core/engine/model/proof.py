"""A proof: the graph, and each derived value with the relations that force it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from core.common.errors import Span
from core.engine.model.graph import MathProblemGraph
from core.engine.model.grounds import Grounds


@dataclass(frozen=True)
class Premise:
    """One equation of an operation, scaled by its multiplier in an elimination."""

    operation: int
    equation: int = 0  # a transfer has two: the giver's and the receiver's
    multiplier: Fraction = Fraction(1)


@dataclass(frozen=True)
class ProofStep:
    """The premises, with the values known so far, leave `quantity` no value but this one."""

    quantity: int
    value: Fraction
    premises: tuple[Premise, ...]


@dataclass(frozen=True)
class Proof:
    """Everything needed to check an answer without a grammar or a search."""

    graph: MathProblemGraph
    steps: tuple[ProofStep, ...]
    answer: Fraction
    unit: str
    irrelevant: tuple[Span, ...]  # stated numbers on which the answer does not rest
    grounds: Grounds | None = None  # a proof of format 1, or of a chain's question, has none

    @property
    def definitions(self) -> tuple[str, ...]:
        """The definitions of the units that it uses besides the built-in ones."""
        return self.grounds.units if self.grounds else ()


def support(graph: MathProblemGraph, steps: tuple[ProofStep, ...]) -> frozenset[int]:
    """Return the quantities on which the target's value rests, itself included."""
    order = {step.quantity: position for position, step in enumerate(steps)}
    needed = {graph.target}
    for position in reversed(range(len(steps))):
        if steps[position].quantity not in needed:
            continue
        for premise in steps[position].premises:
            for quantity in graph.operations[premise.operation].members(premise.equation):
                given = graph.quantities[quantity].value is not None
                if given or order.get(quantity, position) < position:
                    needed.add(quantity)
    return frozenset(needed)


class ProofError(Exception):
    """The first thing found wrong with a proof."""


@dataclass(frozen=True)
class Link:
    """One question of a chain, with its proof.

    Each question has a graph of its own, so that a chain's cost grows only with its length.
    """

    number: int
    language: str
    proof: Proof
    cited: frozenset[int]  # the quantities whose values are earlier answers
    measures: Mapping[int, Span]  # where the text names the unit of each quantity that has one


@dataclass(frozen=True)
class Earlier:
    """What the questions before a link have established."""

    answers: Mapping[int, Fraction]
    latest: Mapping[str, int]  # the number of the last question in each language
