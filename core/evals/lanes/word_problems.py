"""How a model is asked a word problem, and how its answer is compared with a key."""

import re
from collections.abc import Iterable

from core.batch import Engine
from core.evals.labels import Label, names_money_unit
from core.evals.lane import Prompts, Shown
from core.evals.verdicts import Judgement, from_grade
from core.files.rows import RowId
from core.grading import gold_of, grade
from core.grading.extraction import visible

_DECLINE = "cannot be determined"
_PROMPT = (
    "Problem:\n{problem}\n\n"
    "Please reason step by step, and put your final answer within \\boxed{{}}. "
    f"If the problem has no definite answer, put the words {_DECLINE} in the box."
)
_LONGEST_CONCLUSION = 500
_DECLINES = re.compile(
    r"\b(can ?not|can[’']t|impossible to|not possible to|unable to)( be)? (determine|answer|solve)"
    r"|\b(not enough|insufficient) information|\bunanswerable|\bno definite answer",
    re.IGNORECASE,
)


def word_prompts(problems: Iterable[tuple[RowId, str]]) -> Prompts:
    return Prompts({name: _PROMPT.format(problem=text) for name, text in problems}, {"shots": 0})


def shown_for_model(engine: Engine, problem: str, key: str | None, verdict: str) -> Shown:
    """Beside a model's wrong answer the page puts the engine's solution, if it has one."""
    result = engine.solve(problem) if verdict == "wrong" else None
    return Shown(problem, key, result if result and result.status == "solved" else None)


def judge_answer(response: str, problem: str, key: Label, unit: str | None = None) -> Judgement:
    """A model that says the problem has no answer has `refused`, whatever the key."""
    found = _against(key, unit, response)
    if found.verdict == "wrong" and not unit and not names_money_unit(problem):
        # As for the engine, "How much ...?" may be keyed in dollars or in cents.
        as_money = (_against(key, money, response) for money in ("dollars", "cents"))
        found = next((other for other in as_money if other.verdict == "correct"), found)
    if _DECLINES.search(_conclusion(response)):
        if found.answer and re.search(r"\d", found.answer):
            return Judgement("no_answer", found.answer, "it both gives a value and declines to")
        return Judgement("refused", found.answer)
    if key.value is None and found.verdict in ("correct", "wrong"):
        if not re.search(r"\d", found.answer or ""):
            return Judgement("unreadable", found.answer, "this is neither a number nor a refusal")
        return Judgement("wrong", found.answer, "the problem has no answer")
    return found


def _against(key: Label, unit: str | None, response: str) -> Judgement:
    """With no key, any gold will do to find the answer."""
    tolerance = key.tolerance / abs(key.value) if key.value and key.tolerance else None
    gold = f"{key.written or 0} {unit or ''}"
    return from_grade(grade(gold, response, tolerance=tolerance))


def _conclusion(response: str) -> str:
    """Return the last box, or else the last sentence, as plain words."""
    text = visible(response).strip()
    found = gold_of(text) or re.split(r"(?<=[.!?])\s+", text[-_LONGEST_CONCLUSION:])[-1]
    return re.sub(r"(?:\\text|\\[ ,;]|[\s~{}])+", " ", found)
