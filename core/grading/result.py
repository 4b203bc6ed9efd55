"""What grading gives back."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Verdict(StrEnum):
    CORRECT = "correct"
    INCORRECT = "incorrect"
    NO_ANSWER = "no_answer"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"
    BAD_GOLD = "bad_gold"


@dataclass(frozen=True)
class Grade:
    """A verdict, the answer that was taken from the response, and the reason in words."""

    verdict: Verdict
    extracted: str | None
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {"verdict": str(self.verdict), "extracted": self.extracted, "reason": self.reason}
