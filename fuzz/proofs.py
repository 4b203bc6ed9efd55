"""Fuzzes stored proofs. Most changes keep the JSON sound, so that they reach the verifier."""

import copy
import json
from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any

import atheris
import harness

with harness.instrumented():
    from core.engine.model.graph import OperationKind, Sign
    from core.engine.pipeline import Solved, solve, verify
    from core.files.exact_json import parse_json
    from core.model.errors import InputError

from core.data import data_folder

_NUMBERS = ("0", "1", "-1", "2", "1/2", "1/0", "0.5", "1e999999999", "9" * 4_000, "1/" + "7" * 999)
_UNITS = ("", "feet", "inches", "dollars", "percent", "miles per hour", "feet per " * 19 + "days")
_STRAYS = (None, True, -1, 0, 2**31, 10**3_999, 0.5, "", "\0\ud800", [], {}, [0, 10**6], [[]])
_GRAPH = ("text", "question", "target", "quantities", "operations")

_answers: dict[str, tuple[Fraction, str]] = {}  # of each graph that the engine solved


def check(data: bytes) -> None:
    try:
        stored = parse_json(harness.text_of(data))
    except ValueError:
        return
    try:
        fault = verify(stored)
    except InputError as error:
        _check_refusal(error)
        return
    if fault is None:
        answer = Fraction(stored["answer"]), stored["unit"]
        assert _answers.get(_graph_of(stored), answer) == answer, "a wrong answer holds"
        assert verify(stored | {"answer": str(answer[0] + 1)}), "two answers hold"


def _check_refusal(error: InputError) -> None:
    """A malformed proof is refused on purpose, and not by tripping over it."""
    trace = error.__context__.__traceback__ if error.__context__ else None
    while trace and trace.tb_next:
        trace = trace.tb_next
    if trace and not isinstance(error.__context__, KeyError):
        place = trace.tb_frame.f_code.co_name
        assert place in ("_typed", "_span", "_index", "_member", "read_exact"), error
    assert len(str(error)) < 1_000


def _graph_of(stored: dict[str, Any]) -> str:
    return repr([stored[name] for name in _GRAPH])


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    chance = Random(seed)
    try:
        stored = json.loads(data)
        if chance.random() > 0.05:
            for _ in range(chance.choice((1, 1, 2, 3))):
                chance.choice((_change_any, _change_any, _change_steps, _forge))(stored, chance)
            return json.dumps(stored).encode()[:longest]
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        pass  # it is no longer the shape of a proof
    return atheris.Mutate(data, longest)


def _change_any(stored: Any, chance: Random) -> None:
    places = list(_places(stored))
    holder, key = chance.choice(places)
    if chance.random() < 0.1:
        del holder[key]
    elif chance.random() < 0.1:
        holder[key] = chance.choice(_STRAYS)
    else:
        alike = [other[name] for other, name in places if name == key]
        holder[key] = _varied(key, holder[key], copy.deepcopy(chance.choice(alike)), chance)


def _varied(key: str | int, value: Any, other: Any, chance: Random) -> Any:
    choices = {"unit": _UNITS, "kind": list(OperationKind), "sign": list(Sign)}
    if key in choices:
        return chance.choice(choices[key])
    if key in ("value", "multiplier", "answer"):
        return chance.choice((other, None, str(chance.randint(-3, 30)), chance.choice(_NUMBERS)))
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + chance.choice((-2, -1, 1, 2))
    if isinstance(value, str):
        written = value.encode("utf-8", "replace")
        return harness.text_of(atheris.Mutate(written, len(written) + 8))
    if isinstance(value, list) and value and chance.random() < 0.7:
        return [*value, value[-1]] if chance.random() < 0.5 else chance.sample(value, len(value))
    return other


def _change_steps(stored: Any, chance: Random) -> None:
    """Leave the graph alone, so that the true answer is still known."""
    if chance.random() < 0.5:
        _change_any(stored["steps"], chance)
        return
    operation = chance.randrange(len(stored["operations"]))
    premise = {"operation": operation, "equation": 0, "multiplier": str(chance.randint(-1, 1))}
    chance.choice(stored["steps"])["premises"].append(premise)


def _forge(stored: Any, chance: Random) -> None:
    """Carry one error through the later steps to the answer."""
    scale, shift = chance.choice(((1, 1), (1, -1), (2, 0), (-1, 0), (0, 0)))
    for step in stored["steps"][chance.randrange(len(stored["steps"])) :]:
        if len(step["value"]) < 20 and "e" not in step["value"].lower():
            step["value"] = str(Fraction(step["value"]) * scale + shift)
        if step["quantity"] == stored["target"]:
            stored["answer"] = step["value"]


def _places(value: Any) -> Iterator[tuple[Any, str | int]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def examples() -> list[str]:
    """One proof of each shape among the cases of the lanes."""
    shapes = {}
    for cases in sorted(data_folder("evals").glob("*/*/cases.jsonl")):
        for line in cases.read_text("utf-8").splitlines():
            if isinstance(result := solve(json.loads(line).get("problem", "")), Solved):
                proof = result.proof
                _answers[_graph_of(proof)] = result.value, result.unit
                kinds = frozenset(operation["kind"] for operation in proof["operations"])
                eliminates = any(len(step["premises"]) > 1 for step in proof["steps"])
                shapes.setdefault((kinds, eliminates), json.dumps(proof))
    return list(shapes.values())


if __name__ == "__main__":
    harness.run(check, examples(), longest=20_000, mutator=mutate)
