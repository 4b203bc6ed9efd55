"""Reward functions for training. They grade strictly: see `grade`."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from core.common.errors import InputError
from core.common.limits import RESPONSE_CHARACTERS
from core.grading.extract.declines import declines
from core.grading.grader import Verdict, grade
from core.grading.inputs import Numeric

_GOLD_COLUMNS = ("gold", "ground_truth", "answer", "solution")
_PROBLEM_FIELDS = ("prompt", "problem", "question")


def trl_reward(
    prompts: Any = None, completions: Sequence[Any] = (), **columns: Any
) -> list[float | None]:
    r"""Reward a batch of completions, as one of TRL's `reward_funcs`.

    Args:
        prompts: For each completion, a string or a list of messages.
        completions: Strings, or lists of messages of which the assistant's last is graded.
        **columns: The data set's columns. A row's gold is the first that it has of `gold`,
            `ground_truth`, `answer` and `solution`. A row with none has no answer, and pays for
            saying so. `tolerance` may be one value, or a column.

    Returns:
        For each completion 1.0, 0.0, or None if its gold cannot be read.

    Raises:
        InputError: If there is no column of golds, or a column has the wrong length.

    >>> trl_reward(["Halve 1."] * 2, [r"\boxed{0.5}", "It is 0.5."], answer=["1/2"] * 2)
    [1.0, 0.0]
    """
    count = len(completions)
    names = [name for name in _GOLD_COLUMNS if columns.get(name) is not None]
    if not names:
        raise InputError(
            f"the data set needs a column of golds, named one of {', '.join(_GOLD_COLUMNS)}; "
            f"it has {', '.join(sorted(columns)) or 'none'}"
        )
    golds = zip(*(_column(name, columns[name], count) for name in names), strict=True)
    tolerance = columns.get("tolerance")
    tolerances = _column("tolerance", tolerance, count) if _is_column(tolerance) else None
    problems = prompts if _is_column(prompts) and len(prompts) == count else [""] * count
    return [
        _reward(_first_gold(row), _reply(completion), _problem(prompt), allowed)
        for row, completion, prompt, allowed in zip(
            golds, completions, problems, tolerances or [tolerance] * count, strict=True
        )
    ]


def compute_score(
    data_source: Any = None,
    solution_str: str | None = None,
    ground_truth: Any = None,
    extra_info: Any = None,
    *,
    tolerance: Numeric | str | None = None,
    **batch: Any,
) -> float | list[float]:
    r"""Reward one response or a batch, as verl's custom reward function.

    Args:
        data_source: Ignored. verl passes the name of the data set.
        solution_str: The model's response.
        ground_truth: The gold, or None if the problem has no answer and saying so should pay.
        extra_info: A mapping that may hold `tolerance`, and `prompt`, `problem` or `question`.
        tolerance: The relative error to allow in a decimal, in place of that in `extra_info`.
        **batch: `solution_strs`, `ground_truths` and `extra_infos`, from verl's batch manager.

    Returns:
        1.0 or 0.0, or for a batch a list of them. A gold that cannot be read gives 0.0.

    >>> compute_score("math", r"\boxed{0.333}", "1/3", tolerance=0.01)
    1.0
    """
    if "solution_strs" not in batch:
        return _score(solution_str, ground_truth, extra_info, tolerance)
    responses, infos = batch["solution_strs"], batch.get("extra_infos")
    count = len(responses)
    golds = _column("ground_truths", batch.get("ground_truths"), count)
    infos = [None] * count if infos is None else _column("extra_infos", infos, count)
    return [_score(*row, tolerance) for row in zip(responses, golds, infos, strict=True)]


def _score(response: Any, gold: Any, info: Any, tolerance: Numeric | str | None) -> float:
    """Reward one of verl's rows."""
    info = info if isinstance(info, Mapping) else {}
    problem = next(filter(None, (_problem(info.get(name)) for name in _PROBLEM_FIELDS)), "")
    allowed = info.get("tolerance") if tolerance is None else tolerance
    return _reward(_plain(gold), response, problem, allowed) or 0.0


def _reward(gold: Any, response: Any, problem: str, tolerance: Any) -> float | None:
    """Grade strictly, or, where there is no gold, reward declining to answer."""
    if gold is None:
        is_text = isinstance(response, str) and len(response) <= RESPONSE_CHARACTERS
        return float(is_text and declines(response, problem))
    found = grade(gold, response, tolerance=_plain(tolerance), problem=problem, strict=True)
    return None if found.verdict is Verdict.BAD_GOLD else float(found.verdict is Verdict.CORRECT)


def _is_column(values: Any) -> bool:
    return hasattr(values, "__len__") and not isinstance(values, str | bytes | Mapping)


def _column(name: str, values: Any, count: int) -> list[Any]:
    """Return a column as a list, or raise InputError if it has not `count` values."""
    if not _is_column(values) or len(values) != count:
        raise InputError(f"the column {name!r} must have one value for each completion")
    return list(values)


def _first_gold(row: Iterable[Any]) -> Any:
    """Return the first gold that is not blank, or else a blank one, or else None."""
    golds = [gold for gold in map(_plain, row) if gold is not None]
    return next((gold for gold in golds if str(gold).strip()), golds[0] if golds else None)


def _plain(value: Any) -> Any:
    """Undo what NumPy and pandas do to a value: arrays of one, and NaN for null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    return None if isinstance(value, float) and math.isnan(value) else value


def _problem(prompt: Any) -> str:
    """Return the user's last message, and any start that the model's reply is given."""
    if isinstance(prompt, str):
        return prompt[-RESPONSE_CHARACTERS:]
    messages = _mappings(prompt)
    asked = max((at for at, m in enumerate(messages) if m.get("role") == "user"), default=0)
    return "\n".join(map(_content, messages[asked:]))[-RESPONSE_CHARACTERS:]


def _reply(completion: Any) -> str:
    """Return the model's last message. What a tool or a user said is never its answer."""
    if isinstance(completion, str):
        return completion
    own = [m for m in _mappings(completion) if m.get("role", "assistant") == "assistant"]
    return _content(own[-1]) if own else ""


def _content(message: Mapping[str, Any]) -> str:
    """Return the text of a chat message, which may come in parts."""
    content = message.get("content")
    if isinstance(content, str):
        return content
    texts = (part.get("text") for part in _mappings(content) if part.get("type") == "text")
    return "".join(text for text in texts if isinstance(text, str))


def _mappings(given: Any) -> list[Mapping[str, Any]]:
    """Return the mappings in a list, or a lone mapping as a list of one."""
    is_several = isinstance(given, Iterable) and not isinstance(given, Mapping | bytes)
    return [item for item in (given if is_several else [given]) if isinstance(item, Mapping)]
