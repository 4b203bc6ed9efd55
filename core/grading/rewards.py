"""Reward functions for training: 1.0 for a correct answer, and 0.0 for every other verdict."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from core.grading.grader import grade
from core.grading.result import Verdict
from core.model.errors import InputError

_GOLD_COLUMNS = ("gold", "ground_truth", "answer", "solution")


def trl_reward(prompts: Any = None, completions: Sequence[Any] = (), **columns: Any) -> list[float]:
    """A reward function for TRL. A completion is a string or a list of messages.

    The golds are in the first of these columns that there is: gold, ground_truth, answer, solution.
    """
    name = next((name for name in _GOLD_COLUMNS if columns.get(name) is not None), None)
    if name is None:
        raise InputError(
            f"the data set needs a column of golds, named one of {', '.join(_GOLD_COLUMNS)}; "
            f"it has {', '.join(sorted(columns)) or 'none'}"
        )
    golds = columns[name]
    if isinstance(golds, str) or len(golds) != len(completions):
        raise InputError(f"the column {name!r} must have one gold for each completion")
    return [_reward(gold, _reply(done)) for gold, done in zip(golds, completions, strict=True)]


def compute_score(
    data_source: Any, solution_str: str, ground_truth: Any, extra_info: Any = None, **unused: Any
) -> float:
    """A reward function for verl."""
    return _reward(ground_truth, solution_str)


def _reward(gold: Any, response: str | None) -> float:
    if hasattr(gold, "tolist"):  # NumPy's, as data sets in Parquet give them
        gold = gold.tolist()
    if isinstance(gold, list | tuple) and len(gold) == 1:
        gold = gold[0]
    return float(grade(gold, response).verdict == Verdict.CORRECT)


def _reply(completion: Any) -> str:
    """Return the model's last message. What a tool or a user said is never its answer."""
    if isinstance(completion, str):
        return completion
    own = [m for m in _mappings(completion) if m.get("role", "assistant") == "assistant"]
    content = own[-1].get("content") if own else None
    if isinstance(content, str):
        return content
    texts = (part.get("text") for part in _mappings(content) if part.get("type") == "text")
    return "".join(text for text in texts if isinstance(text, str))


def _mappings(given: Any) -> list[Mapping[str, Any]]:
    is_several = isinstance(given, Iterable) and not isinstance(given, Mapping | bytes)
    return [item for item in (given if is_several else [given]) if isinstance(item, Mapping)]
