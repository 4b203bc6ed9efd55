"""The MathProblemGraph: quantities, and the operations that relate them."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from core.common.errors import Span

if TYPE_CHECKING:
    import networkx as nx


class OperationKind(StrEnum):
    """Each kind is a relation between its inputs a, b, ... and its outputs."""

    ADD = "add"  # a + b + ... = out
    SUBTRACT = "subtract"  # a - b = out
    TRANSFER = "transfer"  # giver a, receiver b, amount c: a - c = out1 and b + c = out2
    MULTIPLY = "multiply"  # a * b = out
    DIVIDE = "divide"  # a / b = out
    APPLY_RATE = "apply_rate"  # count a * rate b = out
    COMPARE_ADDITIVE = "compare_additive"  # smaller a + gap b = out
    COMPARE_MULTIPLICATIVE = "compare_multiplicative"  # standard a * factor b = out
    EQUAL = "equal"  # a = out, perhaps in another unit
    SQUARE = "square"  # a * a = out
    CUBE = "cube"  # a * a * a = out
    DIVIDE_DOWN = "divide_down"  # a / b, rounded down to a whole number of out's unit
    DIVIDE_UP = "divide_up"  # a / b, rounded up likewise
    REMAINDER = "remainder"  # what is left of a after taking b as often as possible
    DISTANCE = "distance"  # |a - b| = out
    EXCEEDS = "exceeds"  # out is 1 if a > b, and otherwise 0
    CHOOSE = "choose"  # out is b if a is not 0, and otherwise c
    NEAREST = "nearest"  # the multiple of b that is nearest to a; a half goes away from zero
    PLACES = "places"  # a, rounded likewise to b decimal places of out's unit
    FIGURES = "figures"  # a, rounded likewise to b significant figures
    GCD = "gcd"  # the greatest amount that goes into a, b, ... a whole number of times
    LCM = "lcm"  # the least amount into which a, b, ... go a whole number of times
    GREATEST = "greatest"  # of a, b, ...
    LEAST = "least"
    MEDIAN = "median"
    MODE = "mode"  # the one value that is commonest
    POWER = "power"  # a to the power b, which is whole
    FACTOR_COUNT = "factor_count"  # how many positive factors a has
    FACTOR_SUM = "factor_sum"
    PRIME_FACTOR_SUM = "prime_factor_sum"  # each prime counts once
    GREATEST_PRIME_FACTOR = "greatest_prime_factor"
    DIGIT_SUM = "digit_sum"
    PLACE_VALUE = "place_value"  # what the digit b is worth in a, which has it just once


# These take any number of inputs. A rule calls each by its name.
LIST_OPERATIONS = frozenset(
    map(OperationKind, ("gcd", "lcm", "greatest", "least", "median", "mode"))
)
ROUNDINGS = frozenset(map(OperationKind, ("nearest", "places", "figures")))  # and each of these
# And each of these, which has so many inputs.
INTEGER_FUNCTIONS = {
    OperationKind.POWER: 2,
    OperationKind.PLACE_VALUE: 2,
    OperationKind.FACTOR_COUNT: 1,
    OperationKind.FACTOR_SUM: 1,
    OperationKind.PRIME_FACTOR_SUM: 1,
    OperationKind.GREATEST_PRIME_FACTOR: 1,
    OperationKind.DIGIT_SUM: 1,
}


class Sign(StrEnum):
    """The values that a quantity may take."""

    ANY = "any"
    NOT_NEGATIVE = "not_negative"
    POSITIVE = "positive"


@dataclass(frozen=True)
class Quantity:
    """An amount in the story. `value` is set when the text or an assumption gives it."""

    id: int
    label: str
    unit: str
    span: Span
    value: Fraction | None = None
    whole: bool = False
    sign: Sign = Sign.NOT_NEGATIVE
    assumption: str = ""  # why the value is 0 or 1 although no number in the text says so

    @property
    def is_stated(self) -> bool:
        """Whether a number in the text gives the value."""
        return self.value is not None and not self.assumption


@dataclass(frozen=True)
class Operation:
    """A relation between quantities, which holds whichever of them is unknown."""

    id: int
    kind: OperationKind
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    span: Span
    assumption: str = ""

    @property
    def quantities(self) -> tuple[int, ...]:
        return self.inputs + self.outputs

    def members(self, equation: int) -> tuple[int, ...]:
        """Return the inputs and then the output of one of its equations. A transfer has two."""
        if len(self.outputs) == 1:
            return self.inputs + self.outputs
        return self.inputs[equation], self.inputs[-1], self.outputs[equation]


@dataclass(frozen=True)
class Paraphrase:
    """How a stretch of the text was understood, in plain words."""

    span: Span
    meaning: str


@dataclass(frozen=True)
class MathProblemGraph:
    """A whole problem. A node's id is its position in `quantities` or `operations`."""

    text: str
    quantities: tuple[Quantity, ...]
    operations: tuple[Operation, ...]
    target: int
    question: Span
    labels: tuple[Span, ...] = ()  # numbers that name or describe a thing and measure nothing
    readings: tuple[Paraphrase, ...] = ()
    assumptions: tuple[str, ...] = ()  # those that shaped the reading as a whole

    @cached_property
    def network(self) -> "nx.DiGraph[int]":
        """The graph in networkx. A quantity is its id, and an operation is the negative `~id`."""
        import networkx as nx  # slow to import, and grading does without it

        network: nx.DiGraph[int] = nx.DiGraph()
        network.add_nodes_from(range(len(self.quantities)))
        for operation in self.operations:
            network.add_edges_from((quantity, ~operation.id) for quantity in operation.inputs)
            network.add_edges_from((~operation.id, quantity) for quantity in operation.outputs)
        return network
