"""Builds, encodes and compares `report.json`. It holds no time and no path."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path
from typing import Any

import orjson

from core.common.canonical import json_document, json_line
from core.evals.lane import Cases, Lane, Outcome
from core.evals.manifest import Criterion, Manifest, Metrics
from core.evals.replies import TOKEN_COUNTS
from core.evals.responses import Responses
from core.evals.verdicts import reply_metrics
from core.files.rows import BadRow
from core.files.text import read_text

SCHEMA_VERSION = 1
FILE = "report.json"

Report = dict[str, Any]
Measure = Callable[[Sequence[Outcome]], Metrics]

_ALL_ANSWERED = (Criterion("failed", "==", "0"), Criterion("missing", "==", "0"))


def engine_report(
    manifest: Manifest, lane: Lane[Any], cases: Cases[Any], outcomes: Sequence[Outcome]
) -> Report:
    report = _report(manifest, manifest.criteria, lane.metrics, outcomes, _rows(cases.unreadable))
    return report | {"digests": {"cases": cases.digest, **lane.digests(by_engine=True)}}


def model_report(
    manifest: Manifest,
    lane: Lane[Any],
    cases: Cases[Any],
    outcomes: Sequence[Outcome],
    responses: Responses,
) -> Report:
    def measure(group: Sequence[Outcome]) -> Metrics:
        return {**reply_metrics(group), **lane.metrics(group)}

    criteria, run = (*manifest.model_criteria, *_ALL_ANSWERED), responses.run or {}
    unreadable = _rows(cases.unreadable) + _rows(responses.unreadable, source="responses")
    counted = [name for name in TOKEN_COUNTS if any(name in outcome.row for outcome in outcomes)]
    return _report(manifest, criteria, measure, outcomes, unreadable) | {
        **({} if run.get("model") else {"responses_sha256": responses.digest}),
        "digests": {"cases": cases.digest, **lane.digests(by_engine=False)},
        "answered_by": {name: run.get(name) for name in ("model", "settings", "prompt")},
        "usage": {name: sum(outcome.row.get(name, 0) for outcome in outcomes) for name in counted},
    }


def stopped_early(report: Report, stop: Mapping[str, Any]) -> Report:
    """Mark a report of only the cases that were asked. It passes no gate."""
    criteria = report["exit_criterion"]["criteria"] | {"every case was asked": False}
    return report | {"early_stop": stop, "exit_criterion": {"passed": False, "criteria": criteria}}


def _report(
    manifest: Manifest,
    criteria: Sequence[Criterion],
    measure: Measure,
    outcomes: Sequence[Outcome],
    unreadable: list[dict[str, Any]],
) -> Report:
    metrics = measure(outcomes)
    held = {str(criterion): criterion.holds(metrics) for criterion in criteria}
    if unreadable:
        held["every row is readable"] = False
    return {
        "schema_version": SCHEMA_VERSION,
        "lane": manifest.lane,
        "version": manifest.version,
        "metrics": _figures(metrics),
        "exit_criterion": {"passed": all(held.values()), "criteria": held},
        **_breakdowns(measure, outcomes),
        "per_case": [outcome.entry for outcome in outcomes],
        "unreadable": unreadable,
    }


def _rows(unreadable: Sequence[BadRow], **marks: str) -> list[dict[str, Any]]:
    return [row.to_json() | marks for row in unreadable]


def first_difference(report: Report, folder: Path) -> str | None:
    """Say where the report committed in `folder` differs from this one, if it does."""
    path = folder / FILE
    if not path.is_file():
        return f"{path} does not exist"
    lines = encoded(report).decode().removesuffix("\n").split("\n")
    for number, (old, new) in enumerate(zip_longest(read_text(path).split("\n"), lines), 1):
        if old != new:
            return f"{path}:{number} has {(old or '').strip()!r}, not {(new or '').strip()!r}"
    return None


def _breakdowns(measure: Measure, outcomes: Sequence[Outcome]) -> Report:
    grouped: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        for axis, names in outcome.groups.items():
            for name in names:
                grouped[axis][name].append(outcome)
    return {
        f"by_{axis}": {name: _figures(measure(groups[name])) for name in sorted(groups)}
        for axis, groups in grouped.items()
    }


def _figures(metrics: Metrics) -> dict[str, int | float]:
    """Rates are rounded for reading. Gates are decided on the exact values."""
    return {k: float(round(v, 4)) if isinstance(v, Fraction) else v for k, v in metrics.items()}


def encoded(report: Report) -> bytes:
    """Give each case and each group one line, so that a diff shows just what changed."""
    compact = {"per_case": [_one_line(row) for row in report["per_case"]]} | {
        key: {name: _one_line(figures) for name, figures in groups.items()}
        for key, groups in report.items()
        if key.startswith("by_")
    }
    return json_document(report | compact)


def _one_line(value: Mapping[str, Any]) -> orjson.Fragment:
    return orjson.Fragment(json_line(value).rstrip())
