"""Finds the first amount in a response's working that departs from the engine's proof."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from core.common.decimals import show
from core.common.errors import Span
from core.common.limits import RESPONSE_CHARACTERS
from core.engine.model.proof import Proof, support
from core.working.context import conversions, units_in
from core.working.equations import Equation, find_equations
from core.working.sides import value_of
from core.working.slips import Slip
from core.working.tokens import Kind, Token, tokenize
from core.working.vocabulary import NAMING

_COMMON = frozenset(map(Fraction, (0, 1, 100)))  # any working may use these, as for a percentage


@dataclass(frozen=True)
class Departure:
    """An amount that neither the problem nor the proof has, and that leads to nothing they have.

    Attributes:
        span: Where the amount stands in the response.
        text: The amount as it is written.
        label: What the proof works out next, of all that the working has not yet reached.
        value: The proof's value for that, as "42" or "7/2".
    """

    span: Span
    text: str
    label: str
    value: str

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"span": list(self.span)}

    def __str__(self) -> str:
        return f"{self.text}, where the proof has {show(Fraction(self.value))} for {self.label}"


def find_departure(response: str, proof: Proof, slips: Sequence[Slip] = ()) -> Departure | None:
    """Return the first amount at which a response leaves a proof, if there is one.

    Another route is no departure, so long as it comes back to a value that the proof derives.

    Args:
        response: The working, which should be one that ends on a wrong answer.
        proof: The proof of the right answer.
        slips: The response's slips, whose results are departures whatever their values.
    """
    if len(response) > RESPONSE_CHARACTERS:
        return None
    graph, used = proof.graph, support(proof.graph, proof.steps)
    given = {quantity.value for quantity in graph.quantities if quantity.value is not None}
    given |= {value for _, value in _amounts(graph.text)}
    steps = [step for step in proof.steps if step.quantity in used and step.value not in given]
    derived = {step.value for step in proof.steps} - given
    units = units_in(f"{graph.text} {proof.unit} {response}")
    factors = {*conversions(units, units)}
    known = _COMMON | factors | {form for v in given | derived for form in _forms(v, factors)}
    equations, spans = find_equations(response), {slip.span for slip in slips}
    false = {e.right.pieces[0].token.start for e in equations if e.span in spans}
    detours = _detours([e for e in equations if e.span not in spans], derived)
    reached = set()
    amounts = list(_amounts(response))
    for token, value in amounts if len(amounts) > 1 else ():  # an answer alone is no working
        if token.start in false or not (value in detours or _is_among(token, value, known)):
            due = next((step for step in steps if step.value not in reached), None)
            quantity, right = (due.quantity, due.value) if due else (graph.target, proof.answer)
            span = Span(token.start, token.end)
            return Departure(span, span.of(response), graph.quantities[quantity].label, str(right))
        reached.add(value)
    return None


def _amounts(text: str) -> Iterator[tuple[Token, Fraction]]:
    """Yield the numbers of a text, but for those that name or number something, as in "Step 2"."""
    tokens = tokenize(text)
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_name = before.text in NAMING and after.kind in (Kind.BREAK, Kind.ROW, Kind.CLOSE)
        is_amount = token.kind is Kind.NUMBER and not is_name and before.text != "^"
        if is_amount and (value := value_of(token.text)) is not None:
            yield token, value


def _is_among(token: Token, value: Fraction, known: frozenset[Fraction]) -> bool:
    """Say whether a number is one of the known values, or a decimal to which one rounds."""
    places = len(token.text.partition(".")[2])
    return value in known or (places > 0 and any(round(other, places) == value for other in known))


def _forms(value: Fraction, factors: set[Fraction]) -> set[Fraction]:
    """Return the numbers by which a value may show: in other units, as a fraction or percent."""
    value = abs(value)
    forms = {value, *(value * factor for factor in factors)}
    if value.denominator > 1:
        forms |= {*map(Fraction, value.as_integer_ratio())}
    if value < 1:
        forms |= {share * scale for share in (value, 1 - value, 1 + value) for scale in (1, 100)}
    return forms


def _detours(equations: Sequence[Equation], derived: set[Fraction]) -> set[Fraction]:
    """Return the numbers of each calculation that leads, in the end, to a derived value."""
    leading: set[Fraction] = set()
    for equation in reversed(equations):
        result = abs(equation.right.readings()[0])
        if result in derived or result in leading:
            numbers = *equation.left.numbers, *equation.right.numbers
            leading |= {value for number in numbers if (value := value_of(number.text))}
    return leading
