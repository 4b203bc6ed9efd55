"""The verdicts, which mean the same in every lane, and the mark that one answer earns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any

from core import grading
from core.engine.pipeline import Refused, Solved

_LONGEST_QUOTE = 300  # characters of an answer or a reason, in a report


class Verdict(StrEnum):
    CORRECT = "correct"
    WRONG = "wrong"
    REFUSED = "refused"
    DISPUTED = "disputed"  # it agrees with an erratum, and not with the published key
    NO_ANSWER = "no_answer"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"
    BAD_GOLD = "bad_gold"
    TRUNCATED = "truncated"
    FAILED = "failed"
    MISSING = "missing"


RIGHT = (Verdict.CORRECT, Verdict.DISPUTED)
UNANSWERED = (Verdict.FAILED, Verdict.MISSING)
# Neither right nor wrong: nothing was learned about the model's mathematics.
APART = (
    Verdict.NO_ANSWER,
    Verdict.UNREADABLE,
    Verdict.UNDECIDED,
    Verdict.BAD_GOLD,
    Verdict.TRUNCATED,
    *UNANSWERED,
)


@dataclass(frozen=True)
class Mark:
    """What one answer earned, whether the engine gave it or a model."""

    verdict: Verdict
    answer: str | None = None
    reason: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)  # more for its row in the report
    counts: Mapping[str, int] = field(default_factory=dict)  # summed for `Lane.metrics`
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)  # besides the case's own
    credit: Fraction | None = None  # from 0 to 1, where an answer can be partly right
    ballot: str | None = None  # what it votes for among samples, if not for `answer`
    result: Solved | Refused | None = None  # the engine's

    def __post_init__(self) -> None:
        if self.credit is not None and not 0 <= self.credit <= 1:
            raise ValueError(f"a case's score must be from 0 to 1, not {self.credit}")

    @classmethod
    def of_grade(cls, grade: grading.Grade) -> "Mark":
        """Return the mark for what the grader found."""
        is_wrong = grade.verdict is grading.Verdict.INCORRECT
        verdict = Verdict.WRONG if is_wrong else Verdict(grade.verdict.value)
        return cls(verdict, grade.extracted, None if verdict is Verdict.CORRECT else grade.reason)

    @classmethod
    def of_result(cls, verdict: Verdict, result: Solved | Refused) -> "Mark":
        """Return the mark for the engine's result, with its answer or its refusal code."""
        if result.status == "refused":
            return cls(verdict, details={"refusal": str(result.refusal.code)}, result=result)
        details = {"answer": str(result.value), "unit": result.unit}
        return cls(verdict, details=details, result=result)

    @property
    def score(self) -> Fraction:
        return Fraction(self.verdict in RIGHT) if self.credit is None else self.credit

    def to_json(self) -> dict[str, Any]:
        texts = {"verdict": self.verdict.value, "answer": self.answer, "reason": self.reason}
        row = {name: _clipped(text) for name, text in texts.items() if text}
        return (
            row | dict(self.details) | ({} if self.credit is None else {"score": str(self.credit)})
        )


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
