"""How a model is asked a word problem, and how its answer is compared with a key."""

import re
from collections.abc import Iterable, Iterator

from core.evals.labels import Label
from core.evals.lane import Prompts
from core.evals.verdicts import Judgement, from_grade
from core.files.rows import RowId
from core.grading import grade

_DECLINE = "cannot be determined"
_PROMPT = (
    "Problem:\n{problem}\n\n"
    "Please reason step by step, and put your final answer within \\boxed{{}}. "
    f"If the problem has no definite answer, put the words {_DECLINE} in the box."
)
_DECLINES = re.compile(
    r"\b(can ?not|can[’']t|impossible to|not possible to|unable to)( be)? (determine|answer|solve)"
    r"|\b(not enough|insufficient) information|\bunanswerable|\bno definite answer",
    re.IGNORECASE,
)


def word_prompts(problems: Iterable[tuple[RowId, str]]) -> Prompts:
    return Prompts({name: _PROMPT.format(problem=text) for name, text in problems}, {"shots": 0})


def judge_answer(response: str, problem: str, key: Label, unit: str | None = None) -> Judgement:
    """A model that says the problem has no answer has `refused`, whatever the key."""
    first, *others = (grade(gold, response) for gold in _golds(problem, key, unit))
    found = from_grade(next((g for g in others if g.verdict == "correct"), first))
    if found.answer and _DECLINES.search(found.answer) and not re.search(r"\d", found.answer):
        return Judgement("refused", found.answer)
    if key.value is None and found.verdict in ("correct", "wrong"):
        return Judgement("wrong", found.answer, "the problem has no answer")
    return found


def _golds(problem: str, key: Label, unit: str | None) -> Iterator[str]:
    yield f"{key.value or 0} {unit or ''}".strip()
