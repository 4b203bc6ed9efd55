"""The stored form of a proof. `docs/proofs.md` describes it."""

import reprlib
from typing import Any, TypeVar

from core.model.canonical import read_exact
from core.model.errors import InputError, Span
from core.model.graph import MathProblemGraph, Operation, OperationKind, Quantity, Reading, Sign
from core.model.proof import Premise, Proof, Step

FORMAT = "core-proof"
SCHEMA_VERSION = 1

T = TypeVar("T")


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
    """Rebuild a proof. This checks its shape alone; whether it holds is the verifier's to say."""
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f'this is not a proof: it lacks "format": "{FORMAT}"')
    version = stored.get("schema_version")
    if type(version) is not int or version != SCHEMA_VERSION:
        raise InputError(
            f"the proof has schema_version {reprlib.repr(version)}, "
            f"and this release reads version {SCHEMA_VERSION}"
        )
    try:
        return _proof(stored)
    except KeyError as error:
        raise InputError(f"the proof lacks the field {error}") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"the proof is malformed: {error}") from None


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


def _proof(stored: dict[str, Any]) -> Proof:
    graph = MathProblemGraph(
        text=_typed(stored["text"], str),
        quantities=tuple(map(_quantity, _typed(stored["quantities"], list))),
        operations=tuple(map(_operation, _typed(stored["operations"], list))),
        target=_typed(stored["target"], int),
        question=_span(stored["question"]),
        labels=tuple(map(_span, _typed(stored["labels"], list))),
        readings=tuple(
            Reading(_span(reading["span"]), _typed(reading["meaning"], str))
            for reading in _typed(stored["readings"], list)
        ),
        assumptions=tuple(_typed(line, str) for line in _typed(stored["assumptions"], list)),
    )
    return Proof(
        graph,
        steps=tuple(map(_step, _typed(stored["steps"], list))),
        answer=read_exact(stored["answer"]),
        unit=_typed(stored["unit"], str),
        irrelevant=tuple(map(_span, _typed(stored["irrelevant"], list))),
    )


def _quantity(stored: dict[str, Any]) -> Quantity:
    return Quantity(
        id=_typed(stored["id"], int),
        label=_typed(stored["label"], str),
        unit=_typed(stored["unit"], str),
        span=_span(stored["span"]),
        value=None if stored["value"] is None else read_exact(stored["value"]),
        whole=_typed(stored["whole"], bool),
        sign=Sign(_typed(stored["sign"], str)),
        assumption=_typed(stored["assumption"], str),
    )


def _operation(stored: dict[str, Any]) -> Operation:
    return Operation(
        id=_typed(stored["id"], int),
        kind=OperationKind(_typed(stored["kind"], str)),
        inputs=_integers(stored["inputs"]),
        outputs=_integers(stored["outputs"]),
        span=_span(stored["span"]),
        assumption=_typed(stored["assumption"], str),
    )


def _step(stored: dict[str, Any]) -> Step:
    premises = tuple(
        Premise(
            _typed(p["operation"], int), _typed(p["equation"], int), read_exact(p["multiplier"])
        )
        for p in _typed(stored["premises"], list)
    )
    return Step(_typed(stored["quantity"], int), read_exact(stored["value"]), premises)


def _integers(stored: object) -> tuple[int, ...]:
    return tuple(_typed(item, int) for item in _typed(stored, list))


def _span(stored: object) -> Span:
    start, end = _integers(stored)
    return Span(start, end)


def _typed(value: object, expected: type[T]) -> T:
    if not isinstance(value, expected) or type(value) is not expected:
        raise TypeError(f"expected {expected.__name__}, but found {reprlib.repr(value)}")
    return value
