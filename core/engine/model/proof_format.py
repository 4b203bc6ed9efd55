"""The stored form of a proof. `docs/proofs.md` describes it."""

from collections.abc import Callable
from enum import StrEnum
from fractions import Fraction
from typing import Any, TypeVar

from core.engine.model.graph import (
    MathProblemGraph,
    Operation,
    OperationKind,
    Quantity,
    Reading,
    Sign,
)
from core.engine.model.proof import Premise, Proof, Step
from core.engine.model.proof_work import ITEM, Budget, charge_for_checking, too_large
from core.model import limits
from core.model.canonical import brief, read_exact
from core.model.errors import InputError, Span

FORMAT = "core-proof"
SCHEMA_VERSION = 1

_INDEX_BITS = 31

T = TypeVar("T")
E = TypeVar("E", bound=StrEnum)


def proof_to_json(proof: Proof) -> dict[str, Any]:
    graph = proof.graph
    return {
        "format": FORMAT,
        "schema_version": SCHEMA_VERSION,
        "text": graph.text,
        "question": list(graph.question),
        "target": graph.target,
        "answer": str(proof.answer),
        "unit": proof.unit,
        "quantities": [_quantity_to_json(quantity) for quantity in graph.quantities],
        "operations": [_operation_to_json(operation) for operation in graph.operations],
        "steps": [_step_to_json(step) for step in proof.steps],
        "irrelevant": [list(span) for span in proof.irrelevant],
        "labels": [list(span) for span in graph.labels],
        "readings": [{"span": list(r.span), "meaning": r.meaning} for r in graph.readings],
        "assumptions": list(graph.assumptions),
    }


def proof_from_json(stored: Any) -> Proof:
    """Rebuild a proof, if its shape and size allow. Whether it holds is the verifier's to say."""
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f'this is not a proof: it lacks "format": "{FORMAT}"')
    version = stored.get("schema_version")
    if type(version) is not int or version != SCHEMA_VERSION:
        raise InputError(
            f"the proof has schema_version {brief(version)}, "
            f"and this release reads version {SCHEMA_VERSION}"
        )
    budget = Budget()
    try:
        proof = _Reader(budget).proof(stored)
    except KeyError as error:
        raise InputError(f"the proof lacks the field {error}") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"the proof is malformed: {error}") from None
    charge_for_checking(proof, budget)
    return proof


def _quantity_to_json(quantity: Quantity) -> dict[str, Any]:
    return {
        "id": quantity.id,
        "label": quantity.label,
        "unit": quantity.unit,
        "span": list(quantity.span),
        "value": None if quantity.value is None else str(quantity.value),
        "whole": quantity.whole,
        "sign": str(quantity.sign),
        "assumption": quantity.assumption,
    }


def _operation_to_json(operation: Operation) -> dict[str, Any]:
    return {
        "id": operation.id,
        "kind": str(operation.kind),
        "inputs": list(operation.inputs),
        "outputs": list(operation.outputs),
        "span": list(operation.span),
        "assumption": operation.assumption,
    }


def _step_to_json(step: Step) -> dict[str, Any]:
    premises = [
        {"operation": p.operation, "equation": p.equation, "multiplier": str(p.multiplier)}
        for p in step.premises
    ]
    return {"quantity": step.quantity, "value": str(step.value), "premises": premises}


class _Reader:
    """Pays for each list and each number before it is read."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def proof(self, stored: dict[str, Any]) -> Proof:
        if len(text := _typed(stored["text"], str)) > limits.TEXT_CHARACTERS:
            raise too_large(f"{limits.TEXT_CHARACTERS:,} characters of text")
        graph = MathProblemGraph(
            text=text,
            quantities=self.objects(stored["quantities"], self.quantity),
            operations=self.objects(stored["operations"], self.operation),
            target=_index(stored["target"]),
            question=_span(stored["question"]),
            labels=self.each(stored["labels"], _span),
            readings=self.objects(stored["readings"], _reading),
            assumptions=self.each(stored["assumptions"], lambda line: _typed(line, str)),
        )
        return Proof(
            graph,
            steps=self.objects(stored["steps"], self.step),
            answer=self.number(stored["answer"]),
            unit=self.unit(stored["unit"]),
            irrelevant=self.each(stored["irrelevant"], _span),
        )

    def quantity(self, stored: dict[str, Any]) -> Quantity:
        return Quantity(
            id=_index(stored["id"]),
            label=_typed(stored["label"], str),
            unit=self.unit(stored["unit"]),
            span=_span(stored["span"]),
            value=None if stored["value"] is None else self.number(stored["value"]),
            whole=_typed(stored["whole"], bool),
            sign=_member(stored["sign"], Sign),
            assumption=_typed(stored["assumption"], str),
        )

    def operation(self, stored: dict[str, Any]) -> Operation:
        return Operation(
            id=_index(stored["id"]),
            kind=_member(stored["kind"], OperationKind),
            inputs=self.each(stored["inputs"], _index),
            outputs=self.each(stored["outputs"], _index),
            span=_span(stored["span"]),
            assumption=_typed(stored["assumption"], str),
        )

    def step(self, stored: dict[str, Any]) -> Step:
        premises = self.objects(stored["premises"], self.premise)
        return Step(_index(stored["quantity"]), self.number(stored["value"]), premises)

    def premise(self, stored: dict[str, Any]) -> Premise:
        multiplier = self.number(stored["multiplier"])
        return Premise(_index(stored["operation"]), _index(stored["equation"]), multiplier)

    def number(self, stored: object) -> Fraction:
        value = read_exact(stored)
        self.budget.spend(len(str(stored)) ** 2 // 500)
        return value

    def unit(self, stored: object) -> str:
        name = _typed(stored, str)
        if (pers := name.count(" per ")) >= limits.PROOF_UNIT_PARTS:
            raise too_large(f"{limits.PROOF_UNIT_PARTS} parts in a unit")
        self.budget.spend(4 * ITEM * pers + len(name))
        return name

    def objects(self, stored: object, read: Callable[[dict[str, Any]], T]) -> tuple[T, ...]:
        self.budget.spend(2 * ITEM * len(_typed(stored, list)))
        return self.each(stored, lambda item: read(_typed(item, dict)))

    def each(self, stored: object, read: Callable[[Any], T]) -> tuple[T, ...]:
        items = _typed(stored, list)
        self.budget.spend(ITEM * len(items))
        return tuple(map(read, items))


def _reading(stored: dict[str, Any]) -> Reading:
    return Reading(_span(stored["span"]), _typed(stored["meaning"], str))


def _span(stored: object) -> Span:
    if len(ends := _typed(stored, list)) != 2:
        raise ValueError(f"a span is [start, end], and not {brief(ends)}")
    return Span(_index(ends[0]), _index(ends[1]))


def _index(stored: object) -> int:
    if (index := _typed(stored, int)).bit_length() > _INDEX_BITS:
        raise ValueError(f"{brief(index)} is too large for an id or an offset")
    return index


def _member(stored: object, kind: type[E]) -> E:
    try:
        return kind(_typed(stored, str))
    except ValueError:
        raise ValueError(f"{brief(stored)} is not one of {', '.join(kind)}") from None


def _typed(value: object, expected: type[T]) -> T:
    if not isinstance(value, expected) or type(value) is not expected:
        raise TypeError(f"expected {expected.__name__}, but found {brief(value)}")
    return value
