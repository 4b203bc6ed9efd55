"""A solved problem as a template: its text and graph, with a slot for each changeable number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from core.common.errors import RefusalError, Span
from core.engine.model.graph import MathProblemGraph, Quantity
from core.engine.model.proof import Proof, support
from core.engine.parse.grammar import Grammar
from core.engine.pipeline import Solved, solve_with
from core.engine.solver.search import forced_values
from core.stories.variants.english import english
from core.stories.variants.numerals import Numeral, article_for, read_numeral

Edit = tuple[Span, str]  # a stretch of a text, and what replaces it

_ARTICLE = re.compile(r"\b(an?)\s+[^\w\s]?\Z", re.IGNORECASE)  # "a " or "an $", before a number
_ARTICLE_REACH = 8  # characters


@dataclass(frozen=True)
class Slot:
    """A number of the text that may change, and the quantities that it gives."""

    span: Span
    numeral: Numeral
    value: Fraction
    unit: str
    is_money: bool
    quantities: tuple[int, ...]

    def write(self, value: Fraction) -> str | None:
        """Write a value in this slot's notation, or return None if that cannot be done."""
        return self.numeral.write(value, is_money=self.is_money)


Filling = Mapping[Slot, Fraction]  # new values for some slots


class Template:
    """A proof, and the slots of its text.

    Attributes:
        values: The value of each quantity that the original gives or forces.
        needed: The slots on which the answer rests.
    """

    def __init__(self, proof: Proof, grammar: Grammar) -> None:
        assert proof.grounds, "the engine's own proofs have grounds"
        self.proof, self.graph, self.grounds = proof, proof.graph, proof.grounds
        self.text, self.grammar, self.units = proof.graph.text, grammar, grammar.lexicon.units
        self.values = {q.id: q.value for q in self.graph.quantities if q.value is not None}
        self.values |= {step.quantity: step.value for step in proof.steps}
        self.slots = self._slots()
        used = support(self.graph, proof.steps)
        self.needed = [slot for slot in self.slots if not used.isdisjoint(slot.quantities)]

    def is_money(self, quantity: Quantity) -> bool:
        """Say whether a quantity is a sum of money or a price, in a unit that has cents."""
        unit = self.units.by_word.get(quantity.unit.partition(" per ")[0])
        return (
            unit is not None and unit in self.units.written and self.units.written[unit].places == 2
        )

    def forced(self, filling: Filling) -> dict[int, Fraction] | None:
        """Return the values that the graph forces with new numbers, or None if it cannot hold."""
        values = {number: value for slot, value in filling.items() for number in slot.quantities}
        try:
            return forced_values(with_values(self.graph, values), self.units)
        except RefusalError:
            return None

    def edits(self, filling: Filling) -> list[Edit]:
        """Return the edits that put new numbers in the text, and that mend "a" and "an"."""
        edits = []
        for slot, value in filling.items():
            written, start = slot.write(value), slot.span.start
            assert written, "a filling has only values that can be written"
            edits.append((slot.span, written))
            if found := _ARTICLE.search(self.text, max(start - _ARTICLE_REACH, 0), start):
                article = found[1][0] + article_for(written)[1:]
                edits.append((Span(*found.span(1)), article))
        return edits

    def confirm(self, edits: Iterable[Edit], key: Fraction) -> Proof | None:
        """Solve an edited text afresh. Return its proof if it is read alike and gives the key."""
        result = solve_with(edited(self.text, edits), self.grammar)
        if not isinstance(result, Solved) or (result.value, result.unit) != (key, self.proof.unit):
            return None
        is_alike = _shape(result.typed_proof.graph) == _shape(self.graph)
        return result.typed_proof if is_alike else None

    def _slots(self) -> list[Slot]:
        stated: dict[Span, list[Quantity]] = defaultdict(list)
        for quantity in self.graph.quantities:
            if quantity.is_stated:
                stated[quantity.span].append(quantity)
        told = Counter(self.values[quantities[0].id] for quantities in stated.values())
        slots = []
        for span, quantities in sorted(stated.items()):
            first, value = quantities[0], self.values[quantities[0].id]
            numeral = read_numeral(span.of(self.text), value)
            if numeral and value and not self._is_fixed(first, value, is_once=told[value] == 1):
                ids = tuple(quantity.id for quantity in quantities)
                slots.append(Slot(span, numeral, value, first.unit, self.is_money(first), ids))
        return [slot for slot in slots if not self._is_singular(slot)]

    def _is_singular(self, slot: Slot) -> bool:
        """Say whether a noun agrees with a 1, as in "1 egg", but not in "$1" or "1 dozen eggs"."""
        has_sign = self.text[slot.span.start - 1 : slot.span.start] in self.units.by_word
        return slot.numeral.number == 1 and not (slot.numeral.tail or has_sign)

    def _is_fixed(self, quantity: Quantity, value: Fraction, *, is_once: bool) -> bool:
        """Say whether a number states a fact of the world, or counts what the story lists."""
        tables = english()
        if value in tables.limits.get(quantity.unit.partition(" per ")[0], ()):
            return True
        rules = (*tables.fixed, tables.listed) if is_once else tables.fixed
        return any(value <= r.most and r.surrounds(quantity.span, self.text) for r in rules)


def with_values(graph: MathProblemGraph, values: Mapping[int, Fraction | None]) -> MathProblemGraph:
    """Return a graph in which some quantities have other values, or none."""
    quantities = (replace(q, value=values[q.id]) if q.id in values else q for q in graph.quantities)
    return replace(graph, quantities=tuple(quantities))


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap."""
    pieces, position = [], 0
    for (start, end), words in sorted(edits):
        pieces += [text[position:start], words]
        position = end
    return "".join([*pieces, text[position:]])


def _shape(graph: MathProblemGraph) -> list[object]:
    return [(operation.kind, operation.quantities) for operation in graph.operations]
