"""What two runs must share for their scores to be compared."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.evals.replies import differences


@dataclass(frozen=True)
class Task:
    """What was asked and how it was marked, as opposed to who answered."""

    lane: str  # LANE/VERSION
    size: int
    digests: Mapping[str, str]
    prompt: Any  # None for the engine, and for responses that do not say


def task_of(lane: str, size: int, digests: Mapping[str, str], prompt: Any) -> Task:
    # A grammar is to the engine what settings are to a model: a part of who answered.
    return Task(lane, size, {k: v for k, v in digests.items() if k != "grammar"}, prompt)


def unlikeness(task: Task, other: Task) -> list[str]:
    """Name each way in which `task` departs from `other`. An unknown prompt departs from none."""
    if task.lane != other.lane:
        return [f"the lane {task.lane}, not {other.lane}"]
    names = sorted(task.digests.keys() | other.digests.keys())
    changed = [name for name in names if task.digests.get(name) != other.digests.get(name)]
    if task.size == other.size:
        found = [f"other {name}" for name in changed]
    else:
        found = [f"{task.size} cases, not {other.size}"]
        found += [f"other {name}" for name in changed if name != "cases"]
    if None not in (task.prompt, other.prompt) and task.prompt != other.prompt:
        details = differences({"prompt": task.prompt}, {"prompt": other.prompt})
        found.append(f"another prompt ({'; '.join(details)})")
    return found
