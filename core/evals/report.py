"""Builds, encodes and reads `report.json`. It holds no time and no path."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
import orjson

from core.common.canonical import json_document, json_line, read_exact
from core.common.errors import InputError
from core.evals.cases import Cases
from core.evals.checks import Positive, bounded, check_version, converted
from core.evals.lane import Lane
from core.evals.manifest import Criterion
from core.evals.metrics import measure
from core.evals.responses.saved import TOKEN_COUNTS
from core.evals.responses.store import Responses
from core.evals.scoring import Outcome
from core.evals.variants import compare, without_originals
from core.evals.verdicts import RIGHT, Verdict
from core.files.rows import short_name
from core.files.text import UTF_8, Encoding, display_name, read_text

SCHEMA_VERSION = 1
FILE = "report.json"

Report = dict[str, Any]

_ALL_ANSWERED = (Criterion("failed == 0"), Criterion("missing == 0"))


def build_report(
    lane: Lane[Any], cases: Cases, outcomes: Sequence[Outcome], responses: Responses | None
) -> Report:
    """Return the report on a model's responses, or with None on the engine's answers."""
    by_model = responses is not None
    compared, asked, outcomes = compare(cases, outcomes), outcomes, without_originals(outcomes)
    metrics = measure(lane, outcomes, by_model)
    criteria = (*lane.manifest.criteria(by_model), *(_ALL_ANSWERED if by_model else ()))
    held = {str(criterion): criterion.holds(metrics) for criterion in criteria}
    unreadable = [row.to_json() for row in cases.unreadable]
    if responses:
        unreadable += [row.to_json() | {"source": "responses"} for row in responses.unreadable]
    if unreadable:
        held["every row is readable"] = False
    report = {
        **describe_task(lane, cases, by_model),
        "schema_version": SCHEMA_VERSION,
        "metrics": _rounded(metrics),
        "exit_criterion": {"passed": all(held.values()), "criteria": held},
        **_breakdowns(lane, outcomes, by_model),
        **({"variants": _rounded(compared)} if compared else {}),
        "per_case": [outcome.row for outcome in outcomes],
        "unreadable": unreadable,
    }
    return report | _answerer(responses, asked) if responses else report


def describe_task(lane: Lane[Any], cases: Cases, by_model: bool) -> Report:
    """Return the fields of a report that say what was asked, and how it was marked."""
    settings, tolerance = lane.manifest.settings, lane.options.tolerance
    return {
        "lane": settings.lane,
        "version": settings.version,
        "digests": {"cases": cases.digest, **lane.digests(cases, by_model)},
        **({} if tolerance is None else {"tolerance": str(tolerance)}),
    }


def stopped_early(report: Report, stop: Mapping[str, Any]) -> Report:
    """Mark a report of only the cases that were asked. It passes no gate."""
    criteria = report["exit_criterion"]["criteria"] | {"every case was asked": False}
    return report | {"early_stop": stop, "exit_criterion": {"passed": False, "criteria": criteria}}


def encoded(report: Report) -> bytes:
    """Write a report with one line for each case and group, so that a diff shows what changed."""
    compact = {"per_case": [_one_line(row) for row in report["per_case"]]} | {
        key: {name: _one_line(figures) for name, figures in groups.items()}
        for key, groups in report.items()
        if key.startswith("by_")
    }
    return json_document(report | compact)


def _one_line(value: Mapping[str, Any]) -> orjson.Fragment:
    return orjson.Fragment(json_line(value).rstrip())


def _answerer(responses: Responses, outcomes: Sequence[Outcome]) -> Report:
    run = responses.run or {}
    counted = [name for name in TOKEN_COUNTS if any(name in outcome.row for outcome in outcomes)]
    return {
        **({} if "settings" in run else {"responses_sha256": responses.digest()}),
        "answered_by": {name: run.get(name) for name in ("model", "settings", "prompt")},
        "usage": {name: sum(outcome.row.get(name, 0) for outcome in outcomes) for name in counted},
    }


def _breakdowns(lane: Lane[Any], outcomes: Sequence[Outcome], by_model: bool) -> Report:
    grouped: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        for axis, names in outcome.groups.items():
            for name in names:
                grouped[f"by_{axis}"][name].append(outcome)
    return {
        axis: {name: _rounded(measure(lane, groups[name], by_model)) for name in sorted(groups)}
        for axis, groups in grouped.items()
    }


def _rounded(figures: Any) -> Any:
    """Round rates for reading. Gates are decided on the exact values."""
    if isinstance(figures, dict):
        return {name: _rounded(value) for name, value in figures.items()}
    return float(round(figures, 4)) if isinstance(figures, Fraction) else figures


class StoredCase(msgspec.Struct):
    """What is read back of a row of `per_case`."""

    verdict: Verdict
    id: Any = None
    case_id: Any = None
    answer: Any = None
    written_score: str | None = msgspec.field(default=None, name="score")

    def __post_init__(self) -> None:
        if not 0 <= self.score <= 1:
            raise ValueError(f"a case's score must be from 0 to 1, not {self.score}")

    @property
    def name(self) -> str:
        return str(self.case_id if self.id is None else self.id)

    @property
    def score(self) -> Fraction:
        written = self.written_score
        return Fraction(self.verdict in RIGHT) if written is None else read_exact(written)


class _StoredMetrics(msgspec.Struct):
    cases_total: Positive
    correct: int = 0
    samples: Positive = 1


class _StoredStop(msgspec.Struct):
    cases: Positive


class StoredReport(msgspec.Struct):
    """What is read back of a report, to rank it or to decide whether it may be replaced."""

    lane: str
    version: str
    digests: dict[str, str]
    metrics: _StoredMetrics
    per_case: list[StoredCase]
    dataset: str | None = None
    tolerance: str | None = None
    answered_by: dict[str, Any] | None = None  # None for the engine
    responses_sha256: str | None = None
    early_stop: _StoredStop | None = None

    def __post_init__(self) -> None:
        rows, metrics = self.per_case, self.metrics
        if len(rows) != metrics.cases_total:
            raise ValueError(f"per_case has {len(rows)} rows, and cases_total disagrees")
        if self.early_stop and self.early_stop.cases < len(rows):
            raise ValueError("per_case has more rows than early_stop has cases")
        correct = sum(row.verdict is Verdict.CORRECT for row in rows)
        if not self.has_partial_credit and correct != metrics.correct:
            raise ValueError(f"per_case has {correct} correct, but metrics has {metrics.correct}")
        if "cases" not in self.digests:
            raise ValueError("digests lacks the field 'cases'")
        bounded("answered_by", self.answered_by)
        names = {"lane": self.name, "model": self.model, "dataset": self.dataset}
        for field, name in (*names.items(), ("digests", self.digests)):
            short_name(field, name)

    @property
    def name(self) -> str:
        return f"{self.lane}/{self.version}"

    @property
    def model(self) -> str | None:
        name = (self.answered_by or {}).get("model")
        return None if name is None else str(name)

    @property
    def has_partial_credit(self) -> bool:
        return any(row.written_score is not None for row in self.per_case)


def read_report(path: Path, encoding: Encoding = UTF_8) -> StoredReport:
    """Read a stored report, or raise `InputError` if the file is not one."""
    try:
        stored = converted(json.loads(read_text(path, encoding)), dict[str, Any])
        check_version(stored.get("schema_version"), SCHEMA_VERSION)
        return converted(stored, StoredReport)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{display_name(path)} is not a run's {FILE}: {error}") from None
