"""Stops a run that has no hope of the top k among its rivals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from core.common.errors import InputError
from core.evals.leaderboard.martingale import FALSE_STOP_RATE, Bar, bar_of, shuffled, stopping_point
from core.evals.leaderboard.runs import Run, Task, find_reports, read_runs
from core.evals.options import log
from core.evals.report import FILE
from core.evals.scoring import Outcome
from core.evals.verdicts import Verdict

TOP = 5


@dataclass(frozen=True)
class Race:
    """A run against its rivals."""

    order: Sequence[int]  # the positions of the cases, as they are to be asked
    bar: Bar
    top: int
    rivals: int

    def lost_after(self, outcomes: Iterable[Outcome]) -> int | None:
        """Return how many of `outcomes`, which follow `order`, it takes to rule out the top."""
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


def race_for(task: Task, given: Sequence[Path], top: int, out: Path) -> Race | None:
    """Return the race against the given runs, or None if too few of them are rivals."""
    rivals = list(_rivals(task, given, out))
    if len(rivals) < top:
        few = f"the top {top} has room for it, as its complete rivals number {len(rivals)}"
        log.warning(f"this run cannot stop early: {few}")
        return None
    bar = bar_of([run.scores for run in rivals], top)
    return Race(shuffled(task.size, task.digests["cases"]), bar, top, len(rivals))


def _rivals(task: Task, given: Sequence[Path], out: Path) -> Iterator[Run]:
    """Yield the complete runs of a task. An unlike run is a mistake only if it was named."""
    own, named = (out / FILE).resolve(), {*given, *(path / FILE for path in given)}
    reports = (report for path in given for report in find_reports(path))
    for run in read_runs(report for report in reports if report.resolve() != own):
        unlike = "; ".join(run.task.departures(task))
        if unlike and run.path in named:
            raise InputError(f"{run.path} cannot be compared with this run: it has {unlike}")
        if reason := unlike or run.shortfall:
            log.warning(f"not a rival: {run.path}: {reason}")
        else:
            yield run


def _scores(outcomes: Iterable[Outcome]) -> Iterator[Fraction]:
    """Yield each score. A failed request gets full marks, so a bad connection stops no run."""
    for tally in (outcome.tally for outcome in outcomes):
        if Verdict.MISSING in tally:
            return
        yield Fraction(tally["score"] + tally.get(Verdict.FAILED, 0), tally["answers"])
