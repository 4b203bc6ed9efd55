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
    from core.common.errors import InputError
    from core.engine.model.graph import OperationKind, Sign
    from core.engine.model.grounds import Reason, Verdict
    from core.engine.model.proof_format import proof_from_json
    from core.engine.pipeline import Solved, solve
    from core.engine.recheck import verify
    from core.engine.verifier import find_fault
    from core.files.exact_json import parse_json

from core.common.data import data_folder
from core.engine.units import load_units

_NUMBERS = ("0", "1", "-1", "2", "1/2", "1/0", "0.5", "1e999999999", "9" * 4_000, "1/" + "7" * 999)
_UNITS = ("", "feet", "inches", "dollars", "percent", "miles per hour", "feet per " * 19 + "days")
_STRAYS = (None, True, -1, 0, 2**31, 10**3_999, 0.5, "", "\0\ud800", [], {}, [0, 10**6], [[]])
_GRAPH = ("text", "question", "target", "quantities", "operations")

_answers: dict[str, tuple[Fraction, str]] = {}  # of each graph and each text that the engine solved


def check(data: bytes) -> None:
    """Nothing is raised but a short `InputError`, and no graph has two answers that hold."""
    try:
        stored = parse_json(harness.text_of(data))
    except ValueError:
        return
    try:
        # The verifier alone comes first, since the grammar would catch what it let through.
        if find_fault(proof_from_json(stored), load_units()):
            return
        verify(stored)
    except InputError as error:
        assert len(str(error)) < 1_000
        return
    answer = Fraction(stored["answer"]), stored["unit"]
    assert _answers.get(_graph_of(stored), answer) == answer, "a wrong answer holds"
    assert verify(stored | {"answer": str(answer[0] + 1)}), "two answers hold"
    if stored["schema_version"] > 1:
        assert _answers.get(stored["text"], answer) == answer, "a wrong graph holds"


def _graph_of(stored: dict[str, Any]) -> str:
    return repr([stored[name] for name in _GRAPH])


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    chance = Random(seed)
    try:
        stored = json.loads(data)
        if chance.random() > 0.05:
            for _ in range(chance.choice((1, 1, 2, 3))):
                chance.choice((_change_any, _change_any, *_AIMED))(stored, chance)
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


def _change_verdict(stored: Any, chance: Random) -> None:
    rulings = chance.choice(stored["grounds"]["judgements"])[2]
    view = chance.randrange(len(stored["grounds"]["views"]))
    ruling = chance.choice([*rulings, [view]])
    if len(ruling) == 1:
        rulings.append(ruling)
    ruling[1:] = chance.choice(list(Verdict)), chance.choice(list(Reason))


def _exchange_words(stored: Any, chance: Random) -> None:
    """Put one string for another throughout the grounds, so that their parts still agree."""
    places = [(h, key) for h, key in _places(stored["grounds"]) if isinstance(h[key], str)]
    old, new = (holder[key] for holder, key in chance.sample(places, 2))
    for holder, key in places:
        if holder[key] == old:
            holder[key] = new


_AIMED = (_change_steps, _forge, _change_verdict, _exchange_words)


def _places(value: Any) -> Iterator[tuple[Any, str | int]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def examples() -> list[str]:
    """One proof of each shape among the cases of the lanes, in both formats."""
    shapes = {}
    for cases in sorted(data_folder("evals").glob("*/*/cases.jsonl")):
        for line in cases.read_text("utf-8").splitlines():
            if isinstance(result := solve(json.loads(line).get("problem", "")), Solved):
                proof = result.proof
                _answers[_graph_of(proof)] = _answers[proof["text"]] = result.value, result.unit
                kinds = frozenset(operation["kind"] for operation in proof["operations"])
                eliminates = any(len(step["premises"]) > 1 for step in proof["steps"])
                shapes.setdefault((kinds, eliminates), proof)
    older = [proof | {"schema_version": 1, "grounds": None} for proof in shapes.values()]
    return list(map(json.dumps, (*shapes.values(), *older[::4])))


if __name__ == "__main__":
    harness.run(check, examples(), longest=60_000, mutator=mutate)
