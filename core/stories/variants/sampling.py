"""Draws new numbers that suit a whole graph, by constraint propagation with random restarts.

Drawing the text's numbers at random would seldom make a division come out. So the quantities are
drawn from the smallest up, whether the text states them or not, and the solver works out the rest.
Parts then come before their wholes, and factors before their products.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from random import Random

from core.common.budget import Budget
from core.common.errors import RefusalError
from core.engine.model.graph import MathProblemGraph, Operation
from core.engine.model.graph import OperationKind as Op
from core.engine.solver.search import forced_values
from core.stories.variants.numerals import places
from core.stories.variants.sizes import Sizes
from core.stories.variants.template import Filling, Template, with_values

_DRAWS = 10  # for one quantity, before the whole attempt is given up
_ROUNDINGS = (Op.DIVIDE_DOWN, Op.DIVIDE_UP)

Values = dict[int, Fraction]


@dataclass(frozen=True)
class Likeness:
    """How much like the original's the new numbers must be, besides making a true story.

    Attributes:
        spread: The factor by which most numbers may grow or shrink.
        digits: Each number keeps its number of digits, so that the sums are as hard.
        order: Numbers of one unit keep their order, so that the big box still holds more. No
            result becomes 1, which would make the problem trivial.
        ties: Equal numbers of one unit stay equal, since one may refer to the other.
        zeros: An amount that comes to 0 in the original may do so again.
    """

    spread: Fraction
    digits: bool = False
    order: bool = False
    ties: bool = True
    zeros: bool = False


# Each is used only once the one before it gives nothing new.
LIKENESSES = (
    Likeness(Fraction(2), digits=True, order=True),
    Likeness(Fraction(2), order=True),
    Likeness(Fraction(3)),
    Likeness(Fraction(3), ties=False),
    Likeness(Fraction(3), zeros=True),
)


class Sampler:
    """Draws fillings for all the slots of one template."""

    def __init__(self, template: Template, likeness: Likeness, budget: Budget) -> None:
        self.template, self.likeness, self.budget = template, likeness, budget
        self.sizes = Sizes(template, likeness.spread, is_strict=likeness.digits)
        self.graph = self._open_graph()
        groups: dict[object, list[int]] = defaultdict(list)
        for slot in template.slots:
            groups[(slot.value, slot.unit) if likeness.ties else slot] += slot.quantities
        self.tied = {number: group for group in groups.values() for number in group}
        self.inexact = [
            operation
            for operation in self.graph.operations
            if operation.kind in _ROUNDINGS and self._is_settled(operation)
        ]
        self.ascending = list(self._ascending()) if likeness.order else []

    def draw(self, random: Random) -> Filling | None:
        """Make one attempt, and return a value for every slot, or None at a dead end."""
        chosen: Values = {}
        known = self._forced(chosen)
        for quantity in self._pivots(stated_only=random.random() < 0.25):
            if known is None or quantity in known:
                continue
            for attempt in range(_DRAWS):
                value = self.sizes.draw(quantity, random)
                if value == self.template.values[quantity] and attempt < _DRAWS // 2:
                    continue  # the old value will do only if others will not
                trial = chosen | dict.fromkeys(self.tied.get(quantity, [quantity]), value)
                if self.sizes.allows(quantity, value) and (known := self._forced(trial)):
                    chosen = trial
                    break
            else:
                return None
        return {slot: known[slot.quantities[0]] for slot in self.template.slots} if known else None

    def _pivots(self, *, stated_only: bool) -> list[int]:
        """Return the quantities to draw, smallest first.

        Drawing only the stated ones is the way out where a derived one does not fix its inputs.
        """
        values, slots = self.template.values, self.sizes.slots
        rounded = {operation.outputs[0] for operation in self.inexact}
        derived = [
            number
            for number, value in values.items()
            if not stated_only and number not in slots and number not in rounded
            if value.denominator == 1 or not (self.sizes.has_fractions or places(value) is None)
        ]
        return sorted([*slots, *derived], key=lambda number: abs(values[number]))

    def _forced(self, chosen: Values) -> Values | None:
        """Return every value that some choices force, or None if one of them will not do."""
        while True:
            self.budget.spend(len(self.graph.quantities))
            try:
                known = forced_values(with_values(self.graph, chosen), self.template.units)
            except RefusalError:
                return None
            if not self._is_plausible(known):
                return None
            tied = {n: known[number] for number in known for n in self.tied.get(number, ())}
            if any(known.get(number, value) != value for number, value in tied.items()):
                return None
            if tied.keys() <= known.keys():
                return known
            chosen = chosen | tied

    def _is_plausible(self, known: Values) -> bool:
        old, quantities = self.template.values, self.graph.quantities
        for number, value in known.items():
            if quantities[number].value is None:
                may_be_zero = self.likeness.zeros and old.get(number) == 0
                if not ((value or may_be_zero) and self.sizes.allows(number, value)):
                    return False
                if self.likeness.order and value == 1 != old.get(number, 1):
                    return False
        if any(known[a] >= known[b] for a, b in self.ascending if a in known and b in known):
            return False
        settled = (op for op in self.inexact if all(number in known for number in op.inputs))
        return not any(self._comes_out(operation, known) for operation in settled)

    def _open_graph(self) -> MathProblemGraph:
        """Return the graph without its slots' values, and with each case held as it was.

        A division that came out must come out again, since the story may not say which way to
        round. Of two amounts whose distance is taken, the same one must be the greater.
        """
        graph = with_values(self.template.graph, dict.fromkeys(self.sizes.slots))
        quantities, operations = list(graph.quantities), list(graph.operations)
        for operation in filter(self._is_settled, graph.operations):
            if operation.kind in _ROUNDINGS and self._comes_out(operation, self.template.values):
                operations[operation.id] = replace(operation, kind=Op.DIVIDE)
                (output,) = operation.outputs
                quantities[output] = replace(quantities[output], whole=True)
            elif operation.kind is Op.DISTANCE:
                inputs = sorted(
                    operation.inputs, key=lambda n: -self._base(n, self.template.values)
                )
                operations[operation.id] = replace(operation, kind=Op.SUBTRACT, inputs=(*inputs,))
        return replace(graph, quantities=tuple(quantities), operations=tuple(operations))

    def _is_settled(self, operation: Operation) -> bool:
        return all(number in self.template.values for number in operation.quantities)

    def _comes_out(self, division: Operation, values: Values) -> bool:
        """Say whether a rounded division leaves nothing over."""
        top, bottom, result = (self._base(number, values) for number in division.quantities)
        return top == bottom * result

    def _base(self, number: int, values: Values) -> Fraction:
        return values[number] * self.template.units.factor(
            self.template.graph.quantities[number].unit
        )

    def _ascending(self) -> Iterator[tuple[int, int]]:
        """Yield pairs of stated quantities of one unit, of which the first is the smaller.

        Rates count by their first unit, so that a child's ticket stays cheaper than an adult's.
        """
        by_unit: dict[str, dict[Fraction, int]] = defaultdict(dict)
        for quantity in self.template.graph.quantities:
            if quantity.is_stated and (unit := quantity.unit.partition(" per ")[0]):
                by_unit[unit][self.template.values[quantity.id]] = quantity.id
        for numbers in by_unit.values():
            yield from pairwise(numbers[value] for value in sorted(numbers))
