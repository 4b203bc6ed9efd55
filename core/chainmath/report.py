"""A score and its analysis, as JSON."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from core.chainmath.answer_sheet import SCHEMA_VERSION
from core.chainmath.answers import read_sheet
from core.chainmath.echoes import Error, Kind, trace
from core.chainmath.key import KeyEntry, read_key
from core.chainmath.scoring import Score, score
from core.common import limits
from core.common.errors import InputError

_AXES: Mapping[str, Callable[[KeyEntry], Iterable[int | str | None]]] = {
    "difficulty": lambda entry: [entry.difficulty],
    "language": lambda entry: [entry.language],
    "depth": lambda entry: [entry.depth],
    "feature": lambda entry: entry.features,
}


def score_chain(
    response: str, key: Mapping[str, Any], *, invalid_first_try: bool = False
) -> dict[str, Any]:
    """Score a model's raw response. Raise `InputError` if `key` is not a key."""
    return score_response(response, read_key(key), invalid_first_try)


def score_response(
    response: str, key: Sequence[KeyEntry], invalid_first_try: bool
) -> dict[str, Any]:
    if len(response) > limits.RESPONSE_CHARACTERS:
        raise InputError(f"the response has more than {limits.RESPONSE_CHARACTERS:,} characters")
    return report_of(score(read_sheet(response), key, invalid_first_try))


def report_of(scored: Score) -> dict[str, Any]:
    errors = trace(scored)
    kinds = Counter(error.kind for error in errors)
    return {
        "schema_version": SCHEMA_VERSION,
        "final_score": _rounded(scored.final, 2),
        "weighted_correctness": _rounded(scored.weighted_correctness, 2),
        "order_violations": scored.order_violations,
        "order_penalty": _rounded(scored.order_penalty, 6),
        "json_penalty": scored.json_penalty,
        "questions": len(scored.key),
        "correct": len(scored.right),
        "error_counts": {str(kind): kinds[kind] for kind in Kind},
        "errors": list(map(_error, errors)),
        "first_breaks": _first_breaks(scored.key, errors),
        **{f"by_{axis}": _accuracy(scored, names) for axis, names in _AXES.items()},
    }


def _error(error: Error) -> dict[str, Any]:
    values = {"expected": error.entry.answer, "answer": error.answer, "follows": error.follows}
    exact = {name: None if value is None else str(value) for name, value in values.items()}
    return {"id": error.entry.id, "kind": str(error.kind), "origins": list(error.origins)} | exact


def _first_breaks(key: Sequence[KeyEntry], errors: Sequence[Error]) -> list[dict[str, Any]]:
    lengths = Counter(entry.chain for entry in key)
    broken: dict[int, list[Error]] = defaultdict(list)
    for error in errors:
        if error.entry.chain is not None:
            broken[error.entry.chain].append(error)
    return [
        {
            "chain": chain,
            "questions": lengths[chain],
            "errors": len(found),
            "id": found[0].entry.id,
            "kind": str(found[0].kind),
        }
        for chain, found in sorted(broken.items())
    ]


def _accuracy(
    scored: Score, names_of: Callable[[KeyEntry], Iterable[int | str | None]]
) -> dict[str, dict[str, int | float]]:
    groups: dict[int | str, list[bool]] = defaultdict(list)
    for entry in scored.key:
        for name in names_of(entry):
            if name is not None:
                groups[name].append(entry.id in scored.right)
    return {
        str(name): {
            "questions": len(marks),
            "correct": sum(marks),
            "accuracy": _rounded(Fraction(sum(marks), len(marks)), 4),
        }
        for name, marks in sorted(groups.items())
    }


def _rounded(value: Fraction, places: int) -> float:
    return float(round(value, places))
