"""Stops a run that has no hope of the top k among its rivals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from core.common.errors import InputError
from core.evals.lane import Notify, Outcome, score_of
from core.evals.leaderboard.hope import FALSE_STOP_RATE, Bar, bar_of, shuffled, stopping_point
from core.evals.leaderboard.likeness import Task, unlikeness
from core.evals.leaderboard.runs import Run, find_reports, read_runs
from core.evals.report import FILE

TOP = 5


@dataclass(frozen=True)
class EarlyStop:
    """What the user chose."""

    rivals: Sequence[Path]
    top: int


@dataclass(frozen=True)
class Race:
    order: Sequence[int]  # the positions of the cases, as they are to be asked
    bar: Bar
    top: int
    rivals: int

    def lost_after(self, outcomes: Iterable[Outcome]) -> int | None:
        """Return how many of `outcomes`, which follow `order`, it takes to lose all hope."""
        return stopping_point(self.bar, self.order, _scores(outcomes))

    def describe(self, asked: int) -> dict[str, Any]:
        return {
            "asked": asked,
            "cases": len(self.order),
            "top": self.top,
            "rivals": self.rivals,
            "score_to_reach": float(round(self.bar.total / len(self.order), 4)),
            "false_stop_rate": FALSE_STOP_RATE,
        }


def early_stop_of(rivals: Sequence[Path], top: int | None) -> EarlyStop | None:
    if top is not None and not rivals:
        raise InputError("--top needs --early-stop, with the runs to compare with")
    if top is not None and top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    return EarlyStop(rivals, top or TOP) if rivals else None


def race_for(task: Task, wanted: EarlyStop, out: Path, notify: Notify) -> Race | None:
    """Return None if there are too few rivals to keep any run out of the top."""
    rivals = list(_rivals(task, wanted.rivals, out, notify))
    if len(rivals) < wanted.top:
        few = f"the top {wanted.top} has room for it, as its complete rivals number {len(rivals)}"
        notify(f"this run cannot stop early: {few}")
        return None
    bar = bar_of([run.scores for run in rivals], wanted.top)
    return Race(shuffled(task.size, task.digests["cases"]), bar, wanted.top, len(rivals))


def _rivals(task: Task, given: Sequence[Path], out: Path, notify: Notify) -> Iterator[Run]:
    """An unlike run is a mistake if it was named, but not if it merely lies in a named folder."""
    own, named = (out / FILE).resolve(), {*given, *(path / FILE for path in given)}
    reports = (report for path in given for report in find_reports(path))
    for run in read_runs(report for report in reports if report.resolve() != own):
        unlike = "; ".join(unlikeness(run.task, task))
        if unlike and run.path in named:
            raise InputError(f"{run.path} cannot be compared with this run: it has {unlike}")
        if reason := unlike or run.shortfall:
            notify(f"not a rival: {run.path}: {reason}")
        else:
            yield run


def _scores(outcomes: Iterable[Outcome]) -> Iterator[Fraction]:
    """A failed request might have earned full marks, so a bad connection never stops a run."""
    for outcome in outcomes:
        if "missing" in outcome.counted_as:
            return
        yield Fraction(1) if "failed" in outcome.counted_as else score_of(outcome.entry)
