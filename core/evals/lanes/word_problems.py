"""How a model is asked a word problem, and how its answer is compared with a key."""

import re
import tomllib
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Protocol, TypeVar

from core.checking import amount_of
from core.data import data_folder
from core.evals.labels import Label, Mark, mark
from core.evals.lane import GrammarLane, Named, Notify, Prompts, Shown
from core.evals.verdicts import Judgement, from_grade
from core.grading import gold_of
from core.grading.amounts import Amount
from core.grading.extraction import visible
from core.grading.judge import judge

_DECLINE = "cannot be determined"
_PROMPT = (
    "Problem:\n{problem}\n\n"
    "Please reason step by step, and put your final answer within \\boxed{{}}. "
    f"If the problem has no definite answer, put the words {_DECLINE} in the box."
)
_LONGEST_CONCLUSION = 500
_HINT_REACH = 200  # characters from the end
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
    text, has_number = visible(response).strip(), re.search(r"\d", found.answer or "")
    if _declining("outright").search(_conclusion(text)):
        if has_number:
            return Judgement("no_answer", found.answer, "it both gives a value and declines to")
        return Judgement("refused", found.answer)
    gave_value = has_number or found.verdict == "correct"
    if not gave_value and _declining("hinted").search(text[-_HINT_REACH:]):
        return Judgement("refused", found.answer)
    if key is None and found.verdict in ("correct", "wrong", "undecided"):
        return Judgement("wrong", found.answer, "the problem has no answer")
    return found


@cache
def _declining(manner: str) -> re.Pattern[str]:
    path = data_folder("grammar") / "expressions" / "declines.toml"
    return re.compile("|".join(tomllib.loads(path.read_text("utf-8"))[manner]), re.IGNORECASE)


def _conclusion(text: str) -> str:
    """Return the last box, or else the last sentence, as plain words."""
    found = gold_of(text) or re.split(r"(?<=[.!?])\s+", text[-_LONGEST_CONCLUSION:])[-1]
    return re.sub(r"(?:\\text|\\[ ,;]|[\s~{}])+", " ", found)
