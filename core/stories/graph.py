"""A story's amounts and the relations between them, and the steps that lead to one amount."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from core.stories.templates import Scope

DOLLARS, FRACTION, PERCENT = "dollars", "fraction", "percent"
APPLY = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
OPERATION = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}


@dataclass(frozen=True, eq=False)
class Amount:
    value: Fraction  # a percentage is held as its share of 1
    unit: str
    label: str  # a template, to be worded in `scope`
    scope: Scope

    def admits(self, value: Fraction) -> bool:
        """A count is at least 2, so that its noun is plural and "some" is true of it."""
        if self.unit == DOLLARS:
            return value > 0 and 100 % value.denominator == 0
        if self.unit in (FRACTION, PERCENT):
            return 0 < value < 1 and (self.unit == FRACTION or 100 % value.denominator == 0)
        return value.denominator == 1 and value >= 2


@dataclass(frozen=True)
class Relation:
    """`left sign right = result`."""

    left: Amount
    sign: str
    right: Amount
    result: Amount

    def rearranged(self) -> tuple["Relation", ...]:
        """The same relation, solved for each of its three amounts."""
        back = INVERSE[self.sign]
        if self.sign in "+*":
            for_right = Relation(self.result, back, self.left, self.right)
        else:
            for_right = Relation(self.left, self.sign, self.result, self.right)
        return self, Relation(self.result, back, self.right, self.left), for_right


def steps_to(
    target: Amount, relations: Sequence[Relation], known: Iterable[Amount]
) -> list[Relation]:
    """Return the steps that the target rests on, in order; or none, if they do not reach it."""
    found, steps = set(known), []
    forms = [form for relation in relations for form in relation.rearranged()]
    while step := next(
        (f for f in forms if f.left in found and f.right in found and f.result not in found), None
    ):
        found.add(step.result)
        steps.append(step)
    wanted, used = {target}, []
    for step in reversed(steps):
        if step.result in wanted:
            wanted |= {step.left, step.right}
            used.append(step)
    return used[::-1]


def rework(steps: Sequence[Relation], changed: Mapping[Amount, Fraction]) -> Fraction | None:
    """Return the answer when some givens have other values, if the story is still possible."""
    values = dict(changed)
    for step in steps:
        left, right = (values.get(amount, amount.value) for amount in (step.left, step.right))
        values[step.result] = APPLY[step.sign](left, right)
        if not step.result.admits(values[step.result]):
            return None
    return values[steps[-1].result]
