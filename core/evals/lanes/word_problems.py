"""How a model is asked a word problem, and how its answer is compared with a key."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Protocol, TypeVar

from core.audit.checking import amount_of
from core.evals.labels import Label, Mark, mark
from core.evals.lane import GrammarLane, Named, Notify, Prompts, Shown
from core.evals.verdicts import Judgement, from_grade
from core.grading.extract.declines import declines
from core.grading.judge import Amount, judge

_DECLINE = "cannot be determined"
_PROMPT = (
    "Problem:\n{problem}\n\n"
    "Please reason step by step, and put your final answer within \\boxed{{}}. "
    f"If the problem has no definite answer, put the words {_DECLINE} in the box."
)
_ANY_KEY = Amount("0", Fraction(0))  # with no key, any will do to find the answer


class Worded(Named, Protocol):
    @property
    def problem(self) -> str: ...


Case = TypeVar("Case", bound=Worded)


class WordLane(GrammarLane[Case]):
    def prompts(self, cases: Sequence[Case], notify: Notify) -> Prompts:
        texts = {case.id: _PROMPT.format(problem=case.problem) for case in cases}
        return Prompts(texts, {"shots": 0})

    def shown_for_model(self, problem: str, key: str | None, verdict: str) -> Shown:
        """Beside a model's wrong answer the page puts the engine's solution, if it has one."""
        result = self.engine.solve(problem) if verdict == "wrong" else None
        return Shown(problem, key, result if result and result.status == "solved" else None)

    def judge_response(self, problem: str, key: Label, response: str) -> Judgement:
        """Judge a model's response by the key, or by the engine's answer if that agrees with it.

        A key may be rounded, and seldom has its unit. The proved answer has neither fault.
        """
        result = self.engine.solve(problem) if key else None
        if result and result.status == "solved" and mark(problem, result, key) is Mark.CORRECT:
            key = amount_of(result)
        return _unless_declined(
            response, key, from_grade(judge(problem, key or _ANY_KEY, response))
        )


def _unless_declined(response: str, key: Label, found: Judgement) -> Judgement:
    """A model that says the problem has no answer has `refused`, whatever the key."""
    if declines(response):
        return Judgement("refused", found.answer)
    if key is None and found.verdict in ("correct", "wrong", "undecided"):
        return Judgement("wrong", found.answer, "the problem has no answer")
    return found
