"""An elimination as it is done at school: name the unknowns, write the equations, solve them."""

from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from fractions import Fraction
from itertools import chain, count
from typing import NamedTuple

from core.engine.model.graph import OperationKind as Op
from core.engine.model.proof import Premise, ProofStep
from core.engine.wording.names import listed
from core.engine.wording.numbers import ProofValues, conversions

PRODUCTS = (Op.MULTIPLY, Op.APPLY_RATE, Op.COMPARE_MULTIPLICATIVE)

_CONSTANT = ""  # stands beside the letters in a linear form
_RENAMINGS = 3  # how far the other names of an amount are followed
_LONGEST = 60  # characters, beyond which an expression gets a letter of its own

_Coefficients = dict[str, Fraction]


class Working(NamedTuple):
    """Some lines of an explanation, with the quantities that they find and those that they use."""

    finds: set[int]
    uses: set[int]
    lines: list[str]


class _Expression(NamedTuple):
    """An amount in its own unit, as it is written and as a sum of multiples of letters."""

    text: str
    linear: _Coefficients
    is_compound: bool = False  # it needs brackets as an operand


def subtracts(kind: Op, premise: Premise) -> bool:
    return kind is Op.SUBTRACT or (kind is Op.TRANSFER and not premise.equation)


def worked_out(
    step: ProofStep, amounts: ProofValues, known: Container[int], label: Callable[[int], str]
) -> list[Working]:
    """Return the working that finds x from a step's equations, and then the step's value."""
    # One equation in one letter is best. Failing that, x is the amount that the step finds.
    system = _System(amounts, known, step.premises)
    if len(system.letters) != 1 or not system.gathered() or system.x not in amounts.values:
        system = _System(amounts, known, step.premises, step.quantity)
    quantities, x = amounts.graph.quantities, system.x
    unknowns = [
        f"{letter} be {label(number)}"
        + (f" (in {unit})" if (unit := quantities[number].unit) in amounts.units.by_word else "")
        for number, letter in system.letters.items()
    ]
    lines = [f"let {listed(unknowns)}"]
    lines += [f"{label(number)}: {text}" for number, text in system.definitions]
    lines += [f"{label(number)}: {text}" for number, text, _ in system.equations]
    result, gathered = f"x = {amounts.of(x)}", system.gathered()
    if gathered and not (gathered.startswith("x =") or gathered == system.equations[-1][1]):
        result = f"{gathered}, so {result}"
    if others := listed(list(system.letters.values())[1:]):
        result = f"eliminating {others} leaves {result}"
    lines.append(f"{label(x)}: {result}")
    called_x = {number for number, written in system.expressions.items() if written.text == "x"}
    members = (amounts.graph.operations[p.operation].members(p.equation) for p in step.premises)
    first = Working(called_x, {n for numbers in members for n in numbers if n in known}, lines)
    if step.quantity in called_x:
        return [first]
    found = f"{system.expressions[step.quantity].text} = {amounts.of(step.quantity)}"
    return [first, Working({step.quantity}, {x}, [f"{label(step.quantity)}: {found}"])]


class _System:
    """Writes premises as few equations, by putting each unknown in terms of earlier ones."""

    def __init__(
        self,
        amounts: ProofValues,
        known: Container[int],
        premises: Sequence[Premise],
        x: int | None = None,
    ) -> None:
        self.amounts, self.known, self.graph = amounts, known, amounts.graph
        self.letters: dict[int, str] = {}
        self.definitions: list[tuple[int, str]] = []
        # Each has the quantity that it is of, its text, and its left side less its right.
        self.equations: list[tuple[int, str, _Coefficients]] = []
        self.expressions: dict[int, _Expression] = {}
        self._unused = chain("xyz", (f"x{number}" for number in count(2)))
        if x is not None:
            self._letter(x)
        self._write_all(premises)
        self.x = next(iter(self.letters))

    def _letter(self, quantity: int) -> _Expression:
        name = self.letters[quantity] = next(self._unused)
        self.expressions[quantity] = _Expression(name, {name: Fraction(1)})
        return self.expressions[quantity]

    def _write_all(self, premises: Sequence[Premise]) -> None:
        # Two names for one amount are merged first, so that they make no equation.
        waiting = deque(sorted(premises, key=lambda premise: not self._is_alias(premise)))
        while waiting:
            ready = next((premise for premise in waiting if self._is_ready(premise)), None)
            if ready:
                waiting.remove(ready)
                self._write(ready)
            else:
                self._letter(next(self._roots(waiting)))

    def gathered(self) -> str:
        """Return the one equation in x that the others come to, where that takes one move."""
        rows = [row for _, _, row in self.equations]
        if len(rows) == 2 and "y" in rows[0] and "y" in rows[1]:
            rows = [_sum([_scaled(rows[0], rows[1]["y"]), _scaled(rows[1], -rows[0]["y"])])]
        if len(rows) != 1 or set(rows[0]) - {_CONSTANT} != {"x"}:
            return ""
        row = _scaled(rows[0], Fraction(1 if rows[0]["x"] > 0 else -1))
        constant = self.amounts.number(-row.get(_CONSTANT, Fraction(0)))
        factor = self._number(row["x"])
        return f"{_bracketed(factor) * (row['x'] != 1)}x = {constant}"

    def _members(self, premise: Premise) -> tuple[int, ...]:
        return self.graph.operations[premise.operation].members(premise.equation)

    def _factor(self, quantity: int) -> Fraction:
        return Fraction(self.amounts.units.factor(self.graph.quantities[quantity].unit))

    def _is_alias(self, premise: Premise) -> bool:
        is_equality = self.graph.operations[premise.operation].kind is Op.EQUAL
        return is_equality and len(set(map(self._factor, self._members(premise)))) == 1

    def _has(self, quantity: int) -> bool:
        return quantity in self.known or quantity in self.expressions

    def _is_ready(self, premise: Premise) -> bool:
        *inputs, output = self._members(premise)
        is_merged = self._is_alias(premise) and self._has(output)
        return is_merged or all(map(self._has, inputs))

    def _roots(self, waiting: Sequence[Premise]) -> Iterator[int]:
        """Yield the unknown inputs, first those that no premise works out."""
        outputs = {self._members(p)[-1] for p in waiting if not self._is_alias(p)}
        for _ in range(_RENAMINGS):
            pairs = (self._members(premise) for premise in waiting if self._is_alias(premise))
            outputs.update(*(pair for pair in list(pairs) if not outputs.isdisjoint(pair)))
        inputs = [n for premise in waiting for n in self._members(premise)[:-1] if not self._has(n)]
        return iter(sorted(inputs, key=lambda number: number in outputs))

    def _write(self, premise: Premise) -> None:
        *inputs, output = self._members(premise)
        if self._is_alias(premise) and not (self._has(inputs[0]) and self._has(output)):
            old, new = (output, inputs[0]) if self._has(output) else (inputs[0], output)
            self.expressions[new] = self._of(old)
            return
        operation = self.graph.operations[premise.operation]
        left, right = self._sides(operation.kind, premise)
        notes = "".join(
            f" ({note})" for note in conversions(self.amounts, inputs, output, converts=False)
        )
        if right is None and len(left.text) <= _LONGEST:
            self.expressions[output] = left
            self.definitions.append((output, left.text + notes))
            return
        right = right or self._letter(output)
        difference = _sum([left.linear, _scaled(right.linear, Fraction(-1))])
        self.equations.append((output, f"{left.text} = {right.text}{notes}", difference))

    def _sides(self, kind: Op, premise: Premise) -> tuple[_Expression, _Expression | None]:
        """Return what a premise works out, and what that is already known to equal."""
        *inputs, output = self._members(premise)
        factors = [self._factor(number) for number in inputs]
        operands, unit = [self._of(number) for number in inputs], self._factor(output)
        right = self._of(output) if self._has(output) else None
        if kind in PRODUCTS:
            left = self._times(*operands)
            return self._converted(left, factors[0] * factors[1] / unit), right
        if kind is Op.DIVIDE:
            top, bottom = operands
            ratio = factors[0] / factors[1] / unit
            if _is_constant(bottom):
                linear = _scaled(top.linear, 1 / bottom.linear[_CONSTANT])
                left = _Expression(f"{_bracketed(top)} ÷ {_bracketed(bottom)}", linear, True)
                return self._converted(left, ratio), right
            return self._converted(top, ratio), self._times(self._of(output), bottom)
        terms = [
            self._converted(*pair)
            for pair in zip(operands, (f / unit for f in factors), strict=True)
        ]
        if len(terms) == 1:
            return terms[0], right
        if subtracts(kind, premise):
            linear = _sum([terms[0].linear, _scaled(terms[1].linear, Fraction(-1))])
            return _Expression(f"{terms[0].text} − {_bracketed(terms[1])}", linear, True), right
        text = " + ".join([terms[0].text, *map(_bracketed, terms[1:])])
        return _Expression(text, _sum([term.linear for term in terms]), True), right

    def _of(self, quantity: int) -> _Expression:
        if quantity in self.expressions:
            return self.expressions[quantity]
        value = self.amounts.values[quantity]
        return _constant(self.amounts.bare(quantity), value)

    def _number(self, value: Fraction) -> _Expression:
        return _constant(self.amounts.number(value), value)

    def _converted(self, expression: _Expression, ratio: Fraction) -> _Expression:
        return expression if ratio == 1 else self._times(self._number(ratio), expression)

    def _times(self, first: _Expression, second: _Expression) -> _Expression:
        """Multiply two expressions. A premise is linear, so one of them is a number."""
        number, other = (first, second) if _is_constant(first) else (second, first)
        linear = _scaled(other.linear, number.linear.get(_CONSTANT, Fraction(0)))
        is_tight = other.is_compound or other.text[0].isalpha()
        sign = "" if is_tight and not _is_constant(other) else " × "
        return _Expression(f"{_bracketed(number)}{sign}{_bracketed(other)}", linear)


def _constant(text: str, value: Fraction) -> _Expression:
    return _Expression(text, {_CONSTANT: value}, "/" in text or value < 0)


def _is_constant(expression: _Expression) -> bool:
    return set(expression.linear) <= {_CONSTANT}


def _bracketed(expression: _Expression) -> str:
    return f"({expression.text})" if expression.is_compound else expression.text


def _scaled(linear: _Coefficients, factor: Fraction) -> _Coefficients:
    return {name: factor * coefficient for name, coefficient in linear.items()}


def _sum(forms: Sequence[_Coefficients]) -> _Coefficients:
    names = dict.fromkeys(name for form in forms for name in form)
    totals = {name: Fraction(sum(form.get(name, 0) for form in forms)) for name in names}
    return {name: total for name, total in totals.items() if total}
