"""Whether the report in a run's folder is of the same job, and so may be replaced."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.common.canonical import json_line
from core.evals import page
from core.evals.lane import Outcome
from core.evals.models import journal
from core.evals.report import FILE, Report
from core.files.output import Guard, mostly_within
from core.pages.document import is_page


@dataclass(frozen=True)
class Folder:
    """Where a run writes its report and page."""

    path: Path
    guard: Guard
    is_default: bool = False  # if so, a report of the engine's is kept only until the next run

    def check_early(self, lane: str, model: str | None) -> None:
        """Refuse what is known before any work: someone's own file, or another model's report."""

        def may_be_own(path: Path) -> bool:
            old = _read(path)
            if old is None or _lane(old) != lane:
                return False
            # A model's responses, if they are there, name the difference better than this could.
            may_resume = (self.path / journal.FILE).exists() or _model(old) == model
            return model is None or may_resume or self._is_spare(old)

        self.guard.check(self.path / FILE, may_be_own, self._holds())
        self.guard.check(self.path / page.FILE, lambda path: is_page(path, "report"))

    def check(self, report: Report, outcomes: Sequence[Outcome]) -> None:
        """Refuse to put this report in place of one of another answerer, or of other cases."""

        def is_own(path: Path) -> bool:
            old, new = _read(path), json.loads(json_line(report))
            return old is not None and (self._is_spare(old) or _is_same_job(old, new, outcomes))

        self.guard.check(self.path / FILE, is_own, self._holds())

    def _is_spare(self, old: Report) -> bool:
        """Whether nothing is lost with a report, as when a misspelled model never answered."""
        if "answered_by" not in old:
            return self.is_default
        return all(row.get("verdict") in ("failed", "missing") for row in old["per_case"])

    def _holds(self) -> str:
        old = _read(self.path / FILE) if self.guard.protects(self.path / FILE) else None
        if old is None:
            return ""
        who = _model(old) or "saved responses" if "answered_by" in old else "the engine"
        return f"the report of another run ({who:.100} on {_lane(old):.100})"


def _read(path: Path) -> Report | None:
    """Return a stored report, or None if the file is not one."""
    try:
        found = json.loads(path.read_bytes())
        rows, answerer = found["per_case"], found.get("answered_by", {})
        parts = (found["digests"], found["metrics"], answerer, *rows)
        return found if all(isinstance(part, dict) for part in parts) else None
    except (OSError, ValueError, RecursionError, LookupError, TypeError):
        return None


def _lane(report: Report) -> str:
    return f"{report.get('lane')}/{report.get('version')}"


def _model(report: Report) -> str | None:
    name = report.get("answered_by", {}).get("model")
    return None if name is None else str(name)


def _is_same_job(old: Report, new: Report, outcomes: Sequence[Outcome]) -> bool:
    if old.get("answered_by") != new.get("answered_by"):
        return False
    if "responses_sha256" in new and not _has_same_responses(old, new, outcomes):
        return False
    if old["digests"].get("cases") == new["digests"]["cases"]:
        return True
    # The cases were edited, or more were selected, or else they are other cases.
    earlier, now = ([_result(row) for row in report["per_case"]] for report in (old, new))
    return mostly_within(earlier, set(now))


def _has_same_responses(old: Report, new: Report, outcomes: Sequence[Outcome]) -> bool:
    """Responses that name no model are known by their digest, or else by the answers in them."""
    if "responses_sha256" in old:
        return bool(old["responses_sha256"] == new["responses_sha256"])
    now = {_name(outcome.row): outcome for outcome in outcomes}
    answered = (row for row in old["per_case"] if "answer" in row and _name(row) in now)
    return all(_gives(now[_name(row)], str(row["answer"])) for row in answered)


def _gives(outcome: Outcome, answer: str) -> bool:
    """Whether a response gives an answer that some release took from it, more or less of it."""
    if "answer" not in outcome.row:
        return answer in (outcome.shown.response or "")
    return re.findall("[0-9]+", answer) == re.findall("[0-9]+", outcome.row["answer"])


def _name(row: Mapping[str, Any]) -> str:
    return str(row.get("id", row.get("case_id")))


def _result(row: Mapping[str, Any]) -> tuple[str, str]:
    return _name(row), str(row.get("answer"))
