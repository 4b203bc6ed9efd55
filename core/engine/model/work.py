"""The work budgets: one for solving a word problem, and one for checking a proof."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from core.common import limits
from core.common.budget import Budget
from core.common.errors import Code, InputError, RefusalError, Span
from core.engine.model.forms import Thing
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.grounds import Grounds
from core.engine.model.proof import Proof

ITEM = 600  # the steps for a node, a premise or a term, if its numbers are short
_COMPARISON = 50  # comparing two small things or views

_WORD_BITS = 30  # in one digit of a Python integer
_SUMS = (Op.ADD, Op.SUBTRACT, Op.TRANSFER, Op.COMPARE_ADDITIVE, Op.EQUAL)
_RUN = re.compile(r"[\s-]+|\S+")  # a word, or the gap between two


def budget_for(text: str) -> Budget:
    """Return a fresh budget for a problem. A step is about as much as comparing two records."""

    def exceeded(steps: int) -> RefusalError:
        message = f"working this out takes more than {steps:,} steps"
        return RefusalError(Code.TOO_LARGE, message, Span(0, len(text)))

    return Budget(limits.PROBLEM_STEPS, exceeded)


def proof_budget() -> Budget:
    """Return a fresh budget for reading and checking one proof. It raises `InputError`."""
    return Budget(limits.PROOF_WORK, lambda steps: too_large(f"{steps:,} steps of work"))


def too_large(limit: str) -> InputError:
    """Return the error for a proof that is past a limit."""
    return InputError(f"the proof is too large to check: the limit is {limit}")


def charge_for_checking(proof: Proof, budget: Budget) -> None:
    """Spend what it will cost to check a stored proof, before any of it is checked.

    An id that names nothing costs nothing here, since the verifier will stop at it.
    """
    graph = proof.graph
    if len(graph.text) > limits.TEXT_CHARACTERS:
        raise too_large(f"{limits.TEXT_CHARACTERS:,} characters of text")
    for unit in (proof.unit, *(quantity.unit for quantity in graph.quantities)):
        if (pers := unit.count(" per ")) >= limits.PROOF_UNIT_PARTS:
            raise too_large(f"{limits.PROOF_UNIT_PARTS} parts in a unit")
        budget.spend(4 * ITEM * pers)
    given = [quantity for quantity in graph.quantities if quantity.value is not None]
    # A number is read from its span, and its unit from the spaces and words after that.
    longest = max(map(len, _RUN.findall(graph.text)), default=0)
    spans = (quantity.span for quantity in given if not quantity.assumption)
    budget.spend(sum(ITEM * max(end - start, 0) + 20 * longest for start, end in spans))
    if proof.grounds:
        _charge_for_grounds(proof.grounds, longest, budget)
    _charge_for_arithmetic(proof, given, budget)


def _charge_for_arithmetic(proof: Proof, given: Iterable[Quantity], budget: Budget) -> None:
    """Spend the cost of evaluating each operation once, and of adding up each step's premises."""
    graph = proof.graph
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


def _charge_for_grounds(grounds: Grounds, longest_run: int, budget: Budget) -> None:
    """Spend the cost of reading each stated number and each cited rule."""
    measures = [measure for fact in grounds.forms.facts for measure in fact.measures]
    for start, end in filter(None, (measure.span for measure in measures)):
        budget.spend(ITEM * max(end - start, 0) + 20 * longest_run)
    budget.spend(ITEM * sum(map(len, grounds.rules)))


def comparison_cost(grounds: Grounds) -> int:
    """Return the steps that one comparison may take, given the largest thing in a proof."""
    return _COMPARISON + max((_size(view.slots.values()) for view in grounds.views), default=0)


def _size(things: Iterable[Thing | None]) -> int:
    """Return the cost of comparing some things, with their owners and members."""
    return sum(
        1 + len(thing.noun + thing.name) // 100 + len(thing.modifiers) + _size(inner)
        for thing in filter(None, things)
        for inner in [(thing.owner, *thing.members)]
    )


def _long_work(
    terms: Sequence[Fraction], is_product: bool, multipliers: Sequence[Fraction] = ()
) -> int:
    """Return the cost of long arithmetic on some terms, in products of machine words.

    A sum's denominator may grow to the product of its terms', and each addition divides it.
    """
    largest = max(map(_words, terms), default=0)
    scale = max(map(_words, multipliers), default=0)
    denominators = {value.denominator for value in (*terms, *multipliers)}
    common = sum(map(int.bit_length, denominators)) // _WORD_BITS
    return len(terms) * (largest + scale + 1) * (common + scale + is_product * largest + 1)


def _words(value: Fraction) -> int:
    return (value.numerator.bit_length() + value.denominator.bit_length()) // _WORD_BITS
