"""Finds runs, and says what two of them must share for their scores to be compared."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from core.common.data import data_folder
from core.common.errors import InputError
from core.evals.labels import read_errata
from core.evals.report import FILE, StoredReport, read_report
from core.evals.responses.saved import differences
from core.evals.verdicts import UNANSWERED
from core.files.text import UTF_8, Encoding

# Release 0.1.0 put this digest of its built-in errata in a report, even if none of them applied.
_FIRST_ERRATA = "7e7550150a66b28326f5d06630f49cd1a5556b3040db9271da995f061cd6ef5e"


@dataclass(frozen=True)
class Task:
    """What was asked and how it was marked, as opposed to who answered."""

    lane: str  # LANE/VERSION
    size: int
    digests: Mapping[str, str]
    tolerance: str | None
    prompt: Any  # None for the engine, and for responses that do not say

    def departures(self, other: "Task") -> list[str]:
        """Name each way in which this task differs from another. An unknown prompt fits any."""
        if self.lane != other.lane:
            return [f"the lane {self.lane}, not {other.lane}"]
        names = sorted(self.digests.keys() | other.digests.keys())
        changed = [name for name in names if self.digests.get(name) != other.digests.get(name)]
        found = [f"other {name}" for name in changed if name != "cases" or self.size == other.size]
        if self.size != other.size:
            found.insert(0, f"{self.size} cases, not {other.size}")
        found += differences({"tolerance": self.tolerance}, {"tolerance": other.tolerance})
        if None not in (self.prompt, other.prompt) and self.prompt != other.prompt:
            details = differences({"prompt": self.prompt}, {"prompt": other.prompt})
            found.append(f"another prompt ({'; '.join(details)})")
        return found


@dataclass(frozen=True)
class Run:
    """A stored report, under a name that no other run of its cases has."""

    name: str
    path: Path
    report: StoredReport

    @cached_property
    def task(self) -> Task:
        report = self.report
        size = report.early_stop.cases if report.early_stop else len(report.per_case)
        # A grammar is to the engine what settings are to a model: a part of who answered.
        digests = {name: value for name, value in report.digests.items() if name != "grammar"}
        if digests.get("errata") == _FIRST_ERRATA:
            corrected = read_errata(data_folder("evals") / "word_problems" / "v1")
            if not any(row.name in corrected for row in report.per_case):
                del digests["errata"]
        prompt = (report.answered_by or {}).get("prompt")
        return Task(report.name, size, digests, report.tolerance, prompt)

    @cached_property
    def scores(self) -> Sequence[Fraction]:
        """The score of each case that was asked, in the order that the cases' digest fixes."""
        return [row.score for row in self.report.per_case]

    @cached_property
    def total(self) -> Fraction:
        return sum(self.scores, Fraction(0))

    @cached_property
    def unanswered(self) -> int:
        """The number of cases with a sample that failed or is missing."""
        return sum(row.verdict in UNANSWERED for row in self.report.per_case)

    @property
    def answered_by(self) -> Mapping[str, Any] | None:
        return self.report.answered_by

    @property
    def stopped_early(self) -> bool:
        return self.report.early_stop is not None

    @property
    def shortfall(self) -> str | None:
        """Why the run is not complete, if it is not."""
        if self.stopped_early:
            return f"stopped early, after {len(self.scores)} of {self.task.size} cases"
        if self.unanswered:
            what = "samples missing for" if self.report.metrics.samples > 1 else "no response to"
            return f"{what} {self.unanswered} of {self.task.size} cases"
        return None

    @property
    def place(self) -> Path:
        """The run's folder, or its file if that has a name of its own."""
        return self.path.parent if self.path.name == FILE else self.path

    def can_rank(self, missing_as_wrong: bool) -> bool:
        return not self.stopped_early and (missing_as_wrong or not self.unanswered)


def as_paths(given: str | Path | Iterable[str | Path]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))


def find_reports(given: Path) -> list[Path]:
    """List the reports that a path stands for: itself, its own, or all those beneath it."""
    try:
        if not given.is_dir():
            return [given]
        return [given / FILE] if (given / FILE).exists() else sorted(given.rglob(FILE))
    except OSError as error:
        raise InputError(f"cannot read {given}: {error.strerror or error}") from None


def read_runs(reports: Iterable[Path], encoding: Encoding = UTF_8) -> list[Run]:
    """Read each report once, however often it is named, and tell apart like runs of one name."""
    read = (_run(path, read_report(path, encoding)) for path in reports)
    runs = list({run.path.resolve(): run for run in read}.values())
    uses = Counter((run.name, run.report.digests["cases"]) for run in runs)
    return [
        replace(run, name=f"{run.name} ({run.place.as_posix()})")
        if uses[run.name, run.report.digests["cases"]] > 1
        else run
        for run in runs
    ]


def dataset_of(runs: Iterable[Run]) -> str | None:
    """Return the name that runs of the same cases give to their data, if any does."""
    return min((run.report.dataset for run in runs if run.report.dataset), default=None)


def _run(path: Path, report: StoredReport) -> Run:
    unnamed = path.resolve().parent.name if path.name == FILE else path.stem
    return Run("engine" if report.answered_by is None else report.model or unnamed, path, report)
