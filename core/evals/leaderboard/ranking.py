"""Ranks runs. The result is plain data, which `--json` prints and every display is made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Any

from core.common.canonical import json_line
from core.common.errors import InputError
from core.evals.intervals import bounded_mean, wilson
from core.evals.leaderboard.permutation import ERROR_RATE, fewest_cases, holm, p_values
from core.evals.leaderboard.runs import Run, Task, as_paths, dataset_of, find_reports, read_runs
from core.evals.leaderboard.table import score_table
from core.evals.report import FILE
from core.evals.responses.saved import differences
from core.files.text import UTF_8, Encoding

SCHEMA_VERSION = 1

Leaderboard = dict[str, Any]


@dataclass(frozen=True)
class _Pair:
    ahead: Run
    behind: Run
    p_value: Fraction
    adjusted: Fraction

    @property
    def separated(self) -> bool:
        return self.adjusted <= ERROR_RATE


def rank_runs(
    runs: str | Path | Iterable[str | Path],
    *,
    missing_as_wrong: bool = False,
    encoding: str = UTF_8.name,
) -> Leaderboard:
    """Return what `core leaderboard --json` prints: a board for each task, and one table of all.

    Args:
        runs: Reports, their folders, or folders of runs, in any order.
        missing_as_wrong: Whether to rank runs that have failed or missing cases.
        encoding: That of the reports.

    Raises:
        InputError: If a run cannot be read.

    >>> from core.common.data import data_folder
    >>> [row["name"] for row in rank_runs(data_folder("evals"))["table"]["models"]]
    ['engine']
    """
    reports = []
    for given in as_paths(runs):
        if not (found := find_reports(given)):
            raise InputError(f"there is no {FILE} in {given}, or beneath it")
        reports += found
    if not reports:
        raise InputError("give at least one run")
    read = read_runs(reports, Encoding(encoding, "--encoding"))
    read.sort(key=lambda run: (-run.total, run.name))
    groups = [
        (task, [run for run in read if not run.task.departures(task)]) for task in _tasks(read)
    ]
    groups.sort(key=lambda group: -len(group[1]))
    boards = [
        _board(task, members, missing_as_wrong) | {"differs": task.departures(groups[0][0])}
        for task, members in groups
    ]
    table = score_table(read, missing_as_wrong)
    return {"schema_version": SCHEMA_VERSION, "boards": boards, "table": table}


def _tasks(runs: Sequence[Run]) -> list[Task]:
    """List the boards' tasks. A run with no recorded prompt joins every board of its cases."""
    tasks = [run.task for run in runs]
    prompted = [replace(task, prompt=None) for task in tasks if task.prompt is not None]
    distinct: list[Task] = []
    for task in sorted(
        tasks, key=lambda t: (t.lane, -t.size, json_line([t.digests, t.tolerance, t.prompt]))
    ):
        if task not in prompted and task not in distinct:
            distinct.append(task)
    return distinct


def _board(task: Task, runs: Sequence[Run], missing_as_wrong: bool) -> dict[str, Any]:
    ranked = [run for run in runs if run.can_rank(missing_as_wrong)]
    pairs = _pairs(ranked)
    partial_credit = any(run.report.has_partial_credit for run in runs)
    return {
        "lane": task.lane,
        "dataset": dataset_of(runs),
        "cases": task.size,
        "digests": task.digests,
        "prompt": task.prompt,
        "ranked": [
            _identity(run) | _score(run, partial_credit) | _place(run, ranked, pairs)
            for run in ranked
        ],
        "unranked": [_unranked(run) for run in runs if not run.can_rank(missing_as_wrong)],
        "pairs": [_comparison(pair) for pair in pairs],
        "notes": _notes(task, ranked, len(pairs)),
    }


def _pairs(ranked: Sequence[Run]) -> list[_Pair]:
    couples = combinations(ranked, 2)
    found = p_values([run.scores for run in ranked])
    return [
        _Pair(ahead, behind, p, adjusted)
        for (ahead, behind), p, adjusted in zip(couples, found, holm(found), strict=True)
    ]


def _identity(run: Run) -> dict[str, Any]:
    return {"name": run.name, "report": run.path.as_posix(), "answered_by": run.answered_by}


def _score(run: Run, partial_credit: bool) -> dict[str, float]:
    size = run.task.size
    low, high = bounded_mean(run.scores) if partial_credit else wilson(int(run.total), size)
    return _rounded(score=run.total / size, score_low=low, score_high=high)


def _place(run: Run, ranked: Sequence[Run], pairs: Sequence[_Pair]) -> dict[str, Any]:
    above = [pair for pair in pairs if pair.behind is run]
    below = [pair for pair in pairs if pair.ahead is run]
    return {
        "rank": 1 + sum(pair.ahead.total > run.total for pair in above),
        "best_rank": 1 + sum(pair.separated for pair in above),
        "worst_rank": len(ranked) - sum(pair.separated for pair in below),
        "not_separated_from": [pair.ahead.name for pair in above if not pair.separated]
        + [pair.behind.name for pair in below if not pair.separated],
    }


def _unranked(run: Run) -> dict[str, Any]:
    return _identity(run) | {
        "status": "stopped_early" if run.stopped_early else "incomplete",
        "reason": run.shortfall,
        "answered": len(run.scores) - run.unanswered,
    }


def _comparison(pair: _Pair) -> dict[str, Any]:
    return {
        "ahead": pair.ahead.name,
        "behind": pair.behind.name,
        **_rounded(lead=(pair.ahead.total - pair.behind.total) / pair.ahead.task.size),
        "p_value": float(f"{float(pair.p_value):.4g}"),
        "p_adjusted": float(f"{float(pair.adjusted):.4g}"),
        "separated": pair.separated,
    }


def _notes(task: Task, ranked: Sequence[Run], comparisons: int) -> list[str]:
    """Say whatever else a reader should know before trusting the order."""
    notes = [f"{run.name}: {run.shortfall}, counted as wrong" for run in ranked if run.unanswered]
    models = [(run, run.answered_by.get("settings")) for run in ranked if run.answered_by]
    if len(models) > 1 and (unknown := [run.name for run, _ in models if run.task.prompt is None]):
        notes.append(f"the prompt is not recorded, and may differ, for {', '.join(unknown)}")
    known = [(run.name, settings) for run, settings in models if isinstance(settings, dict)]
    for name, settings in known[1:]:
        if changed := differences(settings, known[0][1]):
            notes.append(f"{name} has other settings than {known[0][0]}: {'; '.join(changed)}")
    if len(sizes := sorted({run.report.metrics.samples for run in ranked})) > 1:
        notes.append(f"the runs have from {sizes[0]} to {sizes[-1]} samples of each case")
    if comparisons and task.size < (needed := fewest_cases(comparisons)):
        notes.append(f"it takes at least {needed} cases to separate any of {len(ranked)} runs")
    return notes


def _rounded(**figures: Fraction) -> dict[str, float]:
    return {name: float(round(value, 4)) for name, value in figures.items()}
