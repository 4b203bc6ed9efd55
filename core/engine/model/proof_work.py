"""Counts what a stranger's proof would cost to check, so that a monstrous one is refused first.

The unit is one product of two 30-bit words, since long fractions cost their lengths multiplied.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from core.common import limits
from core.common.errors import InputError
from core.engine.model.forms import Thing
from core.engine.model.graph import OperationKind as Op
from core.engine.model.grounds import Grounds, measures_of
from core.engine.model.proof import Proof

ITEM = 600  # a node, a premise or a term, if its numbers are short

_COMPARISON = 50
_WORD_BITS = 30
_SUMS = (Op.ADD, Op.SUBTRACT, Op.TRANSFER, Op.COMPARE_ADDITIVE, Op.EQUAL)
_RUN = re.compile(r"[\s-]+|\S+")


class ProofBudget:
    def __init__(self) -> None:
        self.spent = 0
        self.comparison = _COMPARISON  # which grows with the largest thing in the proof

    def compare(self, count: int = 1) -> None:
        """Pay for comparing things or views. How often that is needed shows only in checking."""
        self.spend(count * self.comparison)

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > limits.PROOF_WORK:
            raise too_large(f"{limits.PROOF_WORK:,} steps of work")


def too_large(limit: str) -> InputError:
    return InputError(f"the proof is too large to check: the limit is {limit}")


def charge_for_checking(proof: Proof, budget: ProofBudget) -> None:
    """An id that names nothing costs nothing here: the verifier will stop at it."""
    graph = proof.graph
    given = [quantity for quantity in graph.quantities if quantity.value is not None]
    # A number is read from its span, and its unit from the spaces and words after that.
    longest = max(map(len, _RUN.findall(graph.text)), default=0)
    spans = (quantity.span for quantity in given if not quantity.assumption)
    budget.spend(sum(ITEM * max(end - start, 0) + 20 * longest for start, end in spans))
    if proof.grounds:
        _charge_for_grounds(proof.grounds, longest, budget)
    values = {step.quantity: step.value for step in reversed(proof.steps)}
    values |= {quantity.id: quantity.value or Fraction() for quantity in given}
    equations = {}
    for position, operation in enumerate(graph.operations):
        members = [values.get(quantity, Fraction(1)) for quantity in operation.quantities]
        equations[position] = members, operation.kind not in _SUMS
        budget.spend(ITEM * len(members) + _long_work(*equations[position]))
    for step in proof.steps:
        cited = [equations.get(premise.operation, ([], False)) for premise in step.premises]
        budget.spend(ITEM * sum(len(members) for members, _ in cited))
        terms = [term for members, _ in cited for term in members]
        multipliers = [premise.multiplier for premise in step.premises]
        budget.spend(_long_work(terms, any(is_product for _, is_product in cited), multipliers))


def _charge_for_grounds(grounds: Grounds, longest_run: int, budget: ProofBudget) -> None:
    measures = [measure for fact in grounds.forms.facts for measure in measures_of(fact)]
    for start, end in filter(None, (measure.span for measure in measures)):
        budget.spend(ITEM * max(end - start, 0) + 20 * longest_run)
    budget.spend(ITEM * sum(map(len, grounds.rules)))
    budget.comparison += max((_size(view.slots.values()) for view in grounds.views), default=0)


def _size(things: Iterable[Thing | None]) -> int:
    return sum(
        1 + len(thing.noun + thing.name) // 100 + len(thing.modifiers) + _size(inner)
        for thing in filter(None, things)
        for inner in [(thing.owner, *thing.members)]
    )


def _long_work(
    terms: Sequence[Fraction], is_product: bool, multipliers: Sequence[Fraction] = ()
) -> int:
    """A sum's denominator may grow to the product of its terms', and each addition divides it."""
    largest = max(map(_words, terms), default=0)
    scale = max(map(_words, multipliers), default=0)
    denominators = {value.denominator for value in (*terms, *multipliers)}
    common = sum(map(int.bit_length, denominators)) // _WORD_BITS
    return len(terms) * (largest + scale + 1) * (common + scale + is_product * largest + 1)


def _words(value: Fraction) -> int:
    return (value.numerator.bit_length() + value.denominator.bit_length()) // _WORD_BITS
