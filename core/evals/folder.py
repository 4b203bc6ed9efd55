"""A run's folder, in which a report replaces only one of the same job."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from core.common.console import progress
from core.common.errors import InputError
from core.evals import page
from core.evals.checks import converted
from core.evals.report import FILE, Report, StoredReport, encoded, read_report
from core.evals.responses.saved import JOURNAL
from core.evals.scoring import Outcome
from core.evals.verdicts import UNANSWERED
from core.files.output import Guard, drafted, mostly_within, writing
from core.pages.document import is_page


@dataclass(frozen=True)
class Folder:
    """Where a run writes its report and page."""

    path: Path
    guard: Guard
    is_default: bool = False  # if so, a report of the engine's is kept only until the next run

    def check_early(self, lane: str, model: str | None) -> None:
        """Refuse what is known before any work: someone's own file, or another model's report."""
        old = self._old_report()
        may_be_own = old is not None and old.name == lane
        # A model's responses, if they are there, name the difference better than this could.
        if old and may_be_own and model is not None and not (self.path / JOURNAL).exists():
            may_be_own = old.model == model or self._is_spare(old)
        self.guard.check(self.path / FILE, lambda _: may_be_own, _described(old))
        self.guard.check(self.path / page.FILE, lambda path: is_page(path, "report"))

    def write(self, report: Report, outcomes: Sequence[Outcome]) -> None:
        """Write the report and its page, or neither. Refuse to replace another job's."""
        old, content = self._old_report(), encoded(report)

        def is_own(_path: Path) -> bool:
            if old is None or self._is_spare(old):
                return old is not None
            return _is_same_job(old, converted(json.loads(content), StoredReport), outcomes)

        self.guard.check(self.path / FILE, is_own, _described(old))
        with drafted(self.path / FILE, content), progress("writing the page"):
            page.write_report_page(report, outcomes, self.path)

    def _old_report(self) -> StoredReport | None:
        try:
            return read_report(self.path / FILE) if self.guard.protects(self.path / FILE) else None
        except InputError:
            return None

    def _is_spare(self, old: StoredReport) -> bool:
        """Say whether nothing is lost with a report, as when a misspelled model never answered."""
        if old.answered_by is None:
            return self.is_default
        return all(row.verdict in UNANSWERED and not row.score for row in old.per_case)


def _described(old: StoredReport | None) -> str:
    if old is None:
        return ""
    who = "the engine" if old.answered_by is None else old.model or "saved responses"
    return f"the report of another run ({who:.100} on {old.name:.100})"


def _is_same_job(old: StoredReport, new: StoredReport, outcomes: Sequence[Outcome]) -> bool:
    if old.answered_by != new.answered_by:
        return False
    if new.responses_sha256 and not _has_same_responses(old, new, outcomes):
        return False
    if old.digests["cases"] == new.digests["cases"]:
        return True
    # The cases were edited, or more were selected, or else they are other cases.
    earlier, now = ([(row.name, str(row.answer)) for row in run.per_case] for run in (old, new))
    return mostly_within(earlier, set(now))


def _has_same_responses(old: StoredReport, new: StoredReport, outcomes: Sequence[Outcome]) -> bool:
    """Compare responses by their digest, or for a report that has none, by the answers in them."""
    if old.responses_sha256:
        return old.responses_sha256 == new.responses_sha256
    now = {row.name: outcome for row, outcome in zip(new.per_case, outcomes, strict=False)}
    answered = (row for row in old.per_case if row.answer is not None and row.name in now)
    return all(_gives(now[row.name], str(row.answer)) for row in answered)


def _gives(outcome: Outcome, answer: str) -> bool:
    """Say whether a response gives an answer that some release took from it, or a part of it."""
    if "answer" not in outcome.row:
        return answer in (outcome.shown.response or "")
    return re.findall("[0-9]+", answer) == re.findall("[0-9]+", outcome.row["answer"])


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Create a folder, and keep other runs out of it. The lock dies with its process."""
    lock = filelock.FileLock(folder / ".lock", blocking=False)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"another run is writing to {folder}") from None
    try:
        yield
    finally:
        lock.release()
