"""The prompt of Competition-MATH. Its wording and spacing follow EvalScope's, to be comparable."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from core.common.canonical import json_line
from core.common.errors import InputError
from core.evals.cases import digest
from core.evals.lane import Notify, Options, Prompts
from core.evals.lanes.math_data import Problem, find_split, read_split
from core.files.rows import Layout
from core.files.text import Encoding

_SHOTS = 4
_OPENING = "Here are some examples of how to solve similar problems:\n\n"
_REQUEST = "Please reason step by step, and put your final answer within \\boxed{}."


def math_prompts(
    problems: Sequence[Problem], options: Options, own_examples: Path, notify: Notify
) -> Prompts:
    shots = _SHOTS if options.shots is None else options.shots
    if not shots:
        return Prompts({p.id: _prompt(p, ()) for p in problems}, {"shots": 0})
    levels = sorted({problem.level for problem in problems})
    if train := options.train or _training_beside(options.data):
        notify(f"the examples come from {train}")
        by_level = _first_of_each_level(train, options.layout.encoding, shots, notify)
        if short := [level for level in levels if len(by_level[level]) < shots]:
            count = len(by_level[short[0]])
            has = f"{train} has {count} problems of {short[0]}, and the prompt needs {shots}"
            raise InputError(f"{has}: give --shots {count}, or another --train")
        source = "the first training problems of the same level"
        used = [example for level in sorted(by_level) for example in by_level[level]]
    else:
        used = list(read_split(own_examples, "train").problems[:shots])
        if len(used) < shots:
            raise InputError(f"there are {len(used)} built-in examples; for {shots}, give --train")
        by_level = dict.fromkeys(levels, used)
        source = "our own built-in examples, as no training file was given"
    return Prompts(
        {problem.id: _prompt(problem, by_level[problem.level]) for problem in problems},
        {
            "shots": shots,
            "examples": source,
            "examples_sha256": digest(json_line([example.text, example.gold]) for example in used),
        },
    )


def _prompt(problem: Problem, examples: Sequence[Problem]) -> str:
    shown = "\n\n".join(f"Problem:\n{shot.text}\nSolution:\n{shot.gold}" for shot in examples)
    opening = f"{_OPENING}{shown}\n" if examples else ""
    return f"{opening}Problem:\n{problem.text}\n\n{_REQUEST}"


def _training_beside(data: Path | None) -> Path | None:
    """The data set is published as a `test` and a `train`, side by side."""
    test = data and (find_split(data, "test") or data)
    return find_split(test.parent, "train") if test and test.stem == "test" else None


def _first_of_each_level(
    train: Path, encoding: Encoding, shots: int, notify: Notify
) -> dict[str, list[Problem]]:
    data = read_split(train, "train", Layout(encoding=encoding))
    if data.unreadable:
        notify(f"training rows passed over: {len(data.unreadable)}, first {data.unreadable[0]}")
    by_level: dict[str, list[Problem]] = defaultdict(list)
    for problem in data.problems:
        if len(by_level[problem.level]) < shots:
            by_level[problem.level].append(problem)
    return by_level
