"""Finds runs, and reads from each report what a comparison needs."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from core.common.errors import InputError
from core.evals.bounds import modest
from core.evals.lane import score_of
from core.evals.leaderboard.likeness import Task, task_of
from core.evals.report import FILE, SCHEMA_VERSION
from core.files.rows import short_name
from core.files.text import UTF_8, Encoding, display_name, read_text


@dataclass(frozen=True)
class Run:
    name: str
    path: Path  # of its report
    task: Task
    answered_by: Mapping[str, Any] | None  # None for the engine
    scores: Sequence[Fraction]  # in the order of the cases, which their digest fixes
    partial_credit: bool
    unanswered: int  # cases whose request failed, or that have no response
    stopped_early: bool  # if so, `scores` are of only the cases that were asked

    @cached_property
    def total(self) -> Fraction:
        return sum(self.scores, Fraction(0))

    @property
    def shortfall(self) -> str | None:
        """Why the run is not complete, if it is not."""
        if self.stopped_early:
            return f"stopped early, after {len(self.scores)} of {self.task.size} cases"
        if self.unanswered:
            return f"no response to {self.unanswered} of {self.task.size} cases"
        return None


def find_reports(given: Path) -> list[Path]:
    """A run is its report or its folder. Any other folder stands for all the runs beneath it."""
    try:
        if not given.is_dir():
            return [given]
        return [given / FILE] if (given / FILE).exists() else sorted(given.rglob(FILE))
    except OSError as error:
        raise InputError(f"cannot read {given}: {error.strerror or error}") from None


def read_runs(reports: Iterable[Path], encoding: Encoding = UTF_8) -> list[Run]:
    """Read each report once, however often it is named, and give each run a name of its own."""
    read = (_read_run(report, encoding) for report in reports)
    runs = list({run.path.resolve(): run for run in read}.values())
    uses = Counter(run.name for run in runs)
    return [
        replace(run, name=f"{run.name} ({_place(run.path)})") if uses[run.name] > 1 else run
        for run in runs
    ]


def _read_run(path: Path, encoding: Encoding) -> Run:
    try:
        return _run(path, json.loads(read_text(path, encoding)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{display_name(path)} is not a run's {FILE}: {error}") from None


def _run(path: Path, report: object) -> Run:
    if (version := _field(report, "schema_version", int)) != SCHEMA_VERSION:
        raise ValueError(f"this release reads schema_version {SCHEMA_VERSION}, not {version}")
    rows, metrics = _field(report, "per_case", list), _field(report, "metrics", dict)
    if not rows or len(rows) != _field(metrics, "cases_total", int):
        raise ValueError(f"per_case has {len(rows)} rows, and cases_total disagrees or is 0")
    correct = sum(_field(row, "verdict", str) == "correct" for row in rows)
    partial_credit = any("score" in row for row in rows)
    if not partial_credit and correct != _field(metrics, "correct", int):
        raise ValueError(f"per_case has {correct} correct, but metrics has {metrics['correct']}")
    answered_by = modest("answered_by", _field(report, "answered_by", dict, optional=True))
    stop = _field(report, "early_stop", dict, optional=True)
    size = len(rows) if stop is None else _field(stop, "cases", int)
    if size < len(rows):
        raise ValueError("per_case has more rows than early_stop has cases")
    digests = short_name("digests", _field(report, "digests", dict))
    _field(digests, "cases", str)
    lane = short_name("lane", f"{_field(report, 'lane', str)}/{_field(report, 'version', str)}")
    return Run(
        name=_name(path, answered_by),
        path=path,
        task=task_of(lane, size, digests, (answered_by or {}).get("prompt")),
        answered_by=answered_by,
        scores=tuple(map(score_of, rows)),
        partial_credit=partial_credit,
        unanswered=sum(_field(metrics, n, int, optional=True) or 0 for n in ("failed", "missing")),
        stopped_early=stop is not None,
    )


def _field(holder: object, name: str, kind: type, optional: bool = False) -> Any:
    value = holder.get(name) if isinstance(holder, dict) else None
    if type(value) is kind or (optional and value is None):
        return value
    raise ValueError(f"it lacks the field {name!r}" if value is None else f"{name!r} is malformed")


def _name(path: Path, answered_by: Mapping[str, Any] | None) -> str:
    if answered_by is None:
        return "engine"
    unnamed = path.resolve().parent.name if path.name == FILE else path.stem
    return str(short_name("model", answered_by.get("model")) or unnamed)


def _place(path: Path) -> str:
    return (path.parent if path.name == FILE else path).as_posix()
