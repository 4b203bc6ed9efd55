"""The verdicts on a model's replies, which mean the same in every lane."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from core.evals.intervals import wilson
from core.evals.lane import Outcome, tally
from core.evals.replies import Reply
from core.grading import Grade, gold_of
from core.grading.extract.replies import visible

# Neither right nor wrong: nothing was learned about the model's mathematics.
APART = ("no_answer", "unreadable", "undecided", "bad_gold", "truncated", "failed", "missing")

_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Judgement:
    verdict: str
    answer: str | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, str]:
        fields = {"verdict": self.verdict, "answer": self.answer, "reason": self.reason}
        return {name: _clipped(text) for name, text in fields.items() if text}


def from_grade(grade: Grade) -> Judgement:
    verdict = "wrong" if grade.verdict == "incorrect" else str(grade.verdict)
    return Judgement(verdict, grade.extracted, None if verdict == "correct" else grade.reason)


def judge_reply(reply: Reply | None, judge: Callable[[str], Judgement]) -> Judgement:
    """Apply a lane's own judgement to the text of a reply, if a whole one arrived."""
    if reply is None:
        return Judgement("missing")
    if reply.error:
        return Judgement("failed", reason=reply.error)
    if not reply.cut_off:
        return judge(reply.text)
    # "The answer is 12" may have been about to be 125, so only a closed box can be right.
    if gold_of(visible(reply.text)) and (found := judge(reply.text)).verdict == "correct":
        return found
    return Judgement("truncated")


def reply_metrics(outcomes: Sequence[Outcome]) -> dict[str, int | Fraction]:
    found = tally(outcomes, *APART)
    low, high = wilson(int(found["correct"]), len(outcomes))
    return found | {"correct_rate_low": low, "correct_rate_high": high}


def _clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
