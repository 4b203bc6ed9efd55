"""The steps on which an answer rests, the reading of the text, and the assumptions made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from core.engine.model.forms import NUMBER, Amount, Lot
from core.engine.model.graph import INTEGER_FUNCTIONS, LIST_OPERATIONS, Operation
from core.engine.model.graph import OperationKind as Op
from core.engine.model.grounds import Grounds, TotalKind
from core.engine.model.proof import Proof, ProofStep, support
from core.engine.model.rule import read_rule
from core.engine.units import TIMES_OF_DAY, Units
from core.engine.wording.algebra import PRODUCTS, Working, subtracts, worked_out
from core.engine.wording.choices import matching_choices
from core.engine.wording.numbers import ProofValues, conversions
from core.engine.wording.paraphrase import read_back

_DOZEN = 12
_FUNCTIONS = {
    Op.DIVIDE_DOWN: "{0} ÷ {1}, rounded down",
    Op.DIVIDE_UP: "{0} ÷ {1}, rounded up",
    Op.REMAINDER: "the remainder of {0} ÷ {1}",
    Op.NEAREST: "{0}, rounded to the nearest {1}",
    Op.PLACES: "{0}, rounded to {1} decimal places",
    Op.FIGURES: "{0}, rounded to {1} significant figures",
    Op.EXCEEDS: "whether {0} is more than {1} (1 for yes, 0 for no)",
    Op.CHOOSE: "{1} if {0} is not 0, and else {2}",
}


@dataclass(frozen=True)
class Explanation:
    """An answer in plain words, with its working."""

    answer: str
    steps: tuple[str, ...]
    reading: tuple[tuple[str, str], ...]  # words of the text, and what they were taken to mean
    assumptions: tuple[str, ...]
    unused: tuple[str, ...]  # numbers of the text on which the answer does not rest
    choice: str | None = None  # the answer's letter, if the problem lists choices

    def to_json(self) -> dict[str, Any]:
        """Return the explanation as JSON values."""
        return {
            "display": self.answer,
            "steps": list(self.steps),
            "reading": [{"text": text, "meaning": meaning} for text, meaning in self.reading],
            "assumptions": list(self.assumptions),
            "unused": list(self.unused),
        } | ({"choice": self.choice} if self.choice else {})


def operations_used(proof: Proof) -> list[Operation]:
    """Return the operations on which the answer rests."""
    used = support(proof.graph, proof.steps)
    cited = {p.operation for step in proof.steps if step.quantity in used for p in step.premises}
    return [proof.graph.operations[number] for number in sorted(cited)]


def explain(proof: Proof, units: Units) -> Explanation:
    """Put a proof into words. One without grounds carries its own reading and assumptions."""
    graph, grounds, amounts = proof.graph, proof.grounds, ProofValues(proof, units)
    answer, operations = amounts.of(graph.target), operations_used(proof)
    readings = read_back(grounds.forms, units) if grounds else graph.readings
    assumed = [
        *graph.assumptions,
        *(graph.quantities[n].assumption for n in sorted(amounts.used) if amounts.values[n] == 0),
        *(operation.assumption for operation in operations),
    ]
    if grounds:
        assumed = _conventions(grounds, {operation.id for operation in operations})
    return Explanation(
        answer=answer,
        steps=tuple(_StepWriter(proof, amounts).lines()) or (f"the text states it: {answer}",),
        reading=tuple((reading.span.of(graph.text), reading.meaning) for reading in readings),
        assumptions=tuple(filter(None, dict.fromkeys(assumed))),
        unused=tuple(span.of(graph.text) for span in proof.irrelevant),
        choice=next(iter(matching_choices(proof, units)), None),
    )


def _conventions(grounds: Grounds, operations: set[int]) -> list[str]:
    """Return what the reader assumed, and what the rules and totals behind the answer did."""
    uses = [use for use in grounds.uses if not operations.isdisjoint(use.operations)]
    rules = {rule.name: rule for rule in map(read_rule, grounds.rules)}
    totalled = {use.facts[0] for use in uses}
    names = [
        *grounds.forms.assumptions,
        *(
            name
            for judgement in grounds.judgements
            if judgement.lot in totalled and judgement.question is not TotalKind.RATE
            for name in judgement.assumptions
        ),
        *(rules[use.rule].assumption for use in uses),
        *(rules[view.rule].assumption for view in grounds.views if view.rule in rules),
    ]
    return [grounds.entries.conventions.get(name, "") for name in names]


def _intervals(grounds: Grounds) -> Iterator[tuple[int, list[int]]]:
    """Yield each time between two times of day, with those two. People do not subtract them."""
    quantities = dict(grounds.amounts)
    for relation in grounds.forms.relations:
        if relation.name.startswith("elapsed") and relation.slots.keys() >= {"start", "end"}:
            ends = [quantities[relation.slots[slot][0]] for slot in ("start", "end")]
            yield quantities[Amount(relation.id, NUMBER)], ends


class _StepWriter:
    """Words a proof's steps. One that only gives a known amount another name gets no line."""

    def __init__(self, proof: Proof, amounts: ProofValues) -> None:
        self.graph, self.amounts = proof.graph, amounts
        self.steps = [step for step in proof.steps if step.quantity in amounts.used]
        self._of_lots = {
            quantity
            for amount, quantity in (proof.grounds.amounts if proof.grounds else ())
            if proof.grounds and isinstance(proof.grounds.forms.facts[amount.fact], Lot)
        }
        self._intervals = dict(_intervals(proof.grounds)) if proof.grounds else {}
        self._renamed: dict[int, int] = {}
        for step in self.steps:
            if (source := self._copied(step)) is not None:
                self._renamed.setdefault(source, step.quantity)

    def lines(self) -> list[str]:
        """Return the lines that lead to the answer."""
        needed, kept = {self.graph.target}, []
        for working in reversed(list(self._workings())):
            if working.finds & needed:
                needed |= working.uses
                kept.append(working.lines)
        return [line for lines in reversed(kept) for line in lines]

    def label(self, quantity: int) -> str:
        """Name an amount by the story's things, if it or any of its other names does so."""
        name: int | None = quantity
        while name is not None and name not in self._of_lots:
            name = self._renamed.get(name)
        return self.graph.quantities[quantity if name is None else name].label

    def _workings(self) -> Iterator[Working]:
        known = {quantity.id for quantity in self.graph.quantities if quantity.value is not None}
        yield from (Working({n}, set(), self._dozens(n)) for n in sorted(known & self.amounts.used))
        found: set[int] = set()  # along with an earlier step
        for step in self.steps:
            others = self._others(step)
            if step.quantity in found:
                pass
            elif ends := self._intervals.get(step.quantity):
                start, end, length = map(self.amounts.of, (*ends, step.quantity))
                line = f"{self.label(step.quantity)}: from {start} to {end} = {length}"
                yield Working({step.quantity}, set(ends), [line])
            elif others is None or not known.issuperset(others):
                workings = worked_out(step, self.amounts, known, self.label)
                found |= workings[0].finds
                yield from workings
            else:
                is_silent = self._copied(step) is not None or self._is_implied(others)
                is_silent = is_silent or self._is_on_the_clock(step)
                yield Working(
                    {step.quantity}, set(others), [] if is_silent else [self._line(step, others)]
                )
            known.add(step.quantity)

    def _dozens(self, number: int) -> list[str]:
        """Work out "2 dozen" or "1 hour 20 minutes", which the reader takes as one number."""
        quantity, by_word = self.graph.quantities[number], self.amounts.units.by_word
        words = quantity.span.of(self.graph.text)
        is_measured = quantity.unit.partition(" per ")[0] in by_word.keys() - TIMES_OF_DAY
        inside = [by_word.get(word) for word in re.findall("[a-z]+", words.lower())]
        is_mixed = any(unit and unit.scale.dimension and unit.family != "coin" for unit in inside)
        if is_measured and is_mixed and not quantity.assumption:
            last = re.match(r"\W*(?:a )?\w+", self.graph.text[quantity.span.end :])
            return [f'"{words}{last[0] if last else ""}" = {self.amounts.of(number)}']
        if quantity.assumption or not words.lower().endswith(("dozen", "dozens")):
            return []
        working = f"{self.amounts.values[number] / _DOZEN} × {_DOZEN} = {self.amounts.of(number)}"
        return [f'"{words}" (1 dozen = {_DOZEN}): {working}']

    def _is_on_the_clock(self, step: ProofStep) -> bool:
        """Say whether a step only drops whole days from a time, which is written without them."""
        is_remainder = self.graph.operations[step.premises[0].operation].kind is Op.REMAINDER
        return is_remainder and self.graph.quantities[step.quantity].unit in TIMES_OF_DAY

    def _is_implied(self, operands: list[int]) -> bool:
        """Say whether a sum has no number of the text, like the 1 + 1 between even numbers."""
        return len(operands) > 1 and all(
            self.graph.quantities[n].assumption and not self.graph.quantities[n].unit
            for n in operands
        )

    def _others(self, step: ProofStep) -> list[int] | None:
        """Return the other members of a step's one equation, or None if it takes algebra."""
        premise = step.premises[0]
        members = self.graph.operations[premise.operation].members(premise.equation)
        others = [number for number in members if number != step.quantity]
        return others if len(step.premises) == len(members) - len(others) == 1 else None

    def _copied(self, step: ProofStep) -> int | None:
        """Return the amount that a step repeats: as it is, or times the one of "a pen"."""
        kind, others = self.graph.operations[step.premises[0].operation].kind, self._others(step)
        if others is None or kind is not Op.EQUAL and kind not in PRODUCTS:
            return None
        quantities, values = self.graph.quantities, self.amounts.values
        rest = [
            n
            for n in others
            if kind is Op.EQUAL or not (quantities[n].assumption and values[n] == 1)
        ]
        return rest[0] if len(rest) == 1 and values.get(rest[0]) == step.value else None

    def _line(self, step: ProofStep, others: list[int]) -> str:
        premise, amounts = step.premises[0], self.amounts
        operation = self.graph.operations[premise.operation]
        kind, position = operation.kind, operation.members(premise.equation).index(step.quantity)
        if kind is Op.DISTANCE:
            quantities, factor = self.graph.quantities, amounts.units.factor
            others = sorted(others, key=lambda n: -amounts.values[n] * factor(quantities[n].unit))
        is_subtraction = kind is Op.DISTANCE or subtracts(kind, premise)
        working = _working(kind, is_subtraction, position, [amounts.of(n) for n in others])
        notes = conversions(amounts, others, step.quantity, converts=len(others) > 1)
        aside = f" ({'; '.join(notes)})" if notes else ""
        return f"{self.label(step.quantity)}{aside}: {working} = {amounts.of(step.quantity)}"


def _working(kind: Op, is_subtraction: bool, position: int, others: list[str]) -> str:
    """Write a relation as it is solved for the member at `position`."""
    forward = position == len(others)
    if kind in LIST_OPERATIONS or kind in INTEGER_FUNCTIONS:
        return f"{kind.replace('_', ' ')}({', '.join(others)})"
    if kind in _FUNCTIONS:
        return _FUNCTIONS[kind].format(others[0], *map(_divisor, others[1:]))
    if kind is Op.SQUARE:
        return f"{others[0]} × {others[0]}" if forward else f"the square root of {others[0]}"
    if kind is Op.CUBE:
        return _joined("×", others * 3) if forward else f"the cube root of {others[0]}"
    if is_subtraction or kind is Op.DIVIDE:
        undo, do = ("+", "−") if is_subtraction else ("×", "÷")
        return _joined(undo, others[::-1]) if position == 0 else _joined(do, others)
    do, undo = ("×", "÷") if kind in PRODUCTS else ("+", "−")
    return _joined(do, others) if forward else _joined(undo, [others[-1], *others[:-1]])


def _joined(sign: str, operands: list[str]) -> str:
    later = [f"({operand})" if operand[0] == "-" else operand for operand in operands[1:]]
    return f" {sign} ".join([operands[0], *(map(_divisor, later) if sign == "÷" else later)])


def _divisor(operand: str) -> str:
    return f"({operand})" if "/" in operand and operand[0] != "(" else operand
