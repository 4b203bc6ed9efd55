"""Scores a model's answers as ChainMath does, and traces each error to its origin.

The score is weighted correctness × (1 − order penalty) − JSON penalty. A slip is told from its
echoes by working each question again from the model's own earlier answers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise
from typing import Any

from core.chainmath.answers import Sheet, read_sheet
from core.chainmath.key import SCHEMA_VERSION, WEIGHTS, KeyEntry, read_key
from core.chainmath.solving import normalised, rework
from core.common import limits
from core.common.errors import InputError

# These four are part of the benchmark's definition.
_ABSOLUTE_TOLERANCE = Fraction(1, 100)
_RELATIVE_TOLERANCE = Fraction(1, 1000)
_MOST_ORDER_PENALTY = Fraction(15, 100)
_JSON_PENALTY = 10

_AXES: Mapping[str, Callable[[KeyEntry], Iterable[int | str | None]]] = {
    "difficulty": lambda entry: [entry.difficulty],
    "language": lambda entry: [entry.language],
    "depth": lambda entry: [entry.depth],
    "feature": lambda entry: entry.features,
}


@dataclass(frozen=True)
class Score:
    """The parts of one response's score."""

    key: Sequence[KeyEntry]
    given: Mapping[int, Fraction]  # the answers that count, and are numbers
    right: frozenset[int]
    weighted_correctness: Fraction  # from 0 to 100
    order_violations: int
    json_penalty: int

    @property
    def order_penalty(self) -> Fraction:
        return _MOST_ORDER_PENALTY * min(self.order_violations, len(self.key)) / len(self.key)

    @property
    def final(self) -> Fraction:
        earned = self.weighted_correctness * (1 - self.order_penalty) - self.json_penalty
        return max(earned, Fraction(0))


class ErrorKind(StrEnum):
    """Why an answer is not right."""

    SLIP = "slip"  # it does not follow even from the model's own answers
    ECHO = "echo"  # the right work on a wrong earlier answer
    MISSING = "missing"
    UNTRACED = "untraced"  # the key lacks the question, or those answers leave it without a value


@dataclass(frozen=True)
class TracedError:
    """A question that was not answered rightly, and why."""

    entry: KeyEntry
    kind: ErrorKind
    answer: Fraction | None
    follows: Fraction | None = None  # what the model's own answers lead to
    origins: tuple[int, ...] = ()  # of an echo: the errors, not themselves echoes, behind it


def score_chain(
    response: str, key: Mapping[str, Any], *, invalid_first_try: bool = False
) -> dict[str, Any]:
    """Score a model's response to a ChainMath prompt, and tell its slips from their echoes.

    Args:
        response: The raw response, which should be `{"answers": [{"id": 1, "answer": 12}]}`.
            Answers are also recovered from prose or cut-off JSON, at a penalty.
        key: The key, such as `generate_chainmath(seed).key`.
        invalid_first_try: Whether an earlier attempt was not valid JSON, which has that penalty.

    Returns:
        The report that `core chain score --json` prints. Its `final_score` is from 0 to 100.

    Raises:
        InputError: If `key` is not a key, or the response is past its limit of size.

    >>> key = {"answers": [{"id": 1, "answer": 12, "difficulty": 1},
    ...                    {"id": 2, "answer": 24, "difficulty": 4}]}
    >>> score_chain('{"answers": [{"id": 1, "answer": 12}]}', key)["final_score"]
    20.0
    """
    return score_response(response, read_key(key), invalid_first_try)


def score_response(
    response: str, key: Sequence[KeyEntry], invalid_first_try: bool
) -> dict[str, Any]:
    """Do what `score_chain` does, with a key that has been read."""
    if len(response) > limits.RESPONSE_CHARACTERS:
        raise InputError(f"the response has more than {limits.RESPONSE_CHARACTERS:,} characters")
    return report_of(score(read_sheet(response), key, invalid_first_try))


def score(sheet: Sheet, key: Sequence[KeyEntry], invalid_first_try: bool = False) -> Score:
    """Mark answers against a key. Of a repeated id, the last counts."""
    given = {number: value for number, value in dict(sheet.entries).items() if value is not None}
    right = [entry for entry in key if _agrees(given.get(entry.id), entry.answer)]
    return Score(
        key,
        given,
        frozenset(entry.id for entry in right),
        100 * _weight(right) / _weight(key),
        order_violations=sum(
            after <= before for (before, _), (after, _) in pairwise(sheet.entries)
        ),
        json_penalty=_JSON_PENALTY if invalid_first_try or not sheet.is_valid_json else 0,
    )


def report_of(scored: Score) -> dict[str, Any]:
    """Return a score and the analysis of its errors, as JSON."""
    errors = _traced(scored)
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
        "error_counts": {str(kind): kinds[kind] for kind in ErrorKind},
        "errors": list(map(_error_json, errors)),
        "first_breaks": _first_breaks(scored.key, errors),
        **{f"by_{axis}": _accuracy(scored, names) for axis, names in _AXES.items()},
    }


def _agrees(answer: Fraction | None, expected: Fraction) -> bool:
    allowed = max(_ABSOLUTE_TOLERANCE, _RELATIVE_TOLERANCE * abs(expected))
    return answer is not None and abs(answer - expected) <= allowed


def _weight(entries: Sequence[KeyEntry]) -> Fraction:
    return sum((WEIGHTS[entry.difficulty] for entry in entries), Fraction(0))


def _traced(score: Score) -> list[TracedError]:
    """Classify each answer that is not right."""
    follows = _from_own_answers(score)
    errors: dict[int, TracedError] = {}
    for entry in score.key:
        if entry.id in score.right:
            continue
        answer, own = score.given.get(entry.id), follows.get(entry.id)
        origins: set[int] = set()
        if answer is None:
            kind, own = ErrorKind.MISSING, None
        elif own is None:
            kind = ErrorKind.UNTRACED
        elif _agrees(answer, own):
            kind = ErrorKind.ECHO
            for cited in errors.keys() & (entry.depends_on or ()):
                origins.update(errors[cited].origins or (cited,))
        else:
            kind = ErrorKind.SLIP
        errors[entry.id] = TracedError(
            entry, kind, answer, own, tuple(sorted(origins)[: limits.CHAIN_ORIGINS])
        )
    return list(errors.values())


def _from_own_answers(score: Score) -> dict[int, Fraction]:
    """Return what each wrong answer should have been, given the answers that it rests on."""
    true = {entry.id: entry.answer for entry in score.key}
    follows, to_rework = {}, set()
    for entry in score.key:
        if entry.id in score.right or entry.id not in score.given:
            continue
        cited = entry.depends_on
        if cited is not None and all(n in true and score.given.get(n) == true[n] for n in cited):
            follows[entry.id] = entry.answer
        elif entry.question is not None:
            to_rework.add(entry.id)
    if not to_rework:  # so that a plain score loads no grammar
        return follows
    questions = [normalised(entry.id, entry.question or "") for entry in score.key]
    return rework(questions, to_rework, score.given) | follows


def _error_json(error: TracedError) -> dict[str, Any]:
    values = {"expected": error.entry.answer, "answer": error.answer, "follows": error.follows}
    exact = {name: None if value is None else str(value) for name, value in values.items()}
    return {"id": error.entry.id, "kind": str(error.kind), "origins": list(error.origins)} | exact


def _first_breaks(key: Sequence[KeyEntry], errors: Sequence[TracedError]) -> list[dict[str, Any]]:
    """Return the first error of each chain that has one."""
    lengths = Counter(entry.chain for entry in key)
    broken: dict[int, list[TracedError]] = defaultdict(list)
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
    """Return the accuracy in each group of questions."""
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
