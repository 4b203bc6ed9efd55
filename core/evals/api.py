"""Runs a lane, and ranks runs, from Python."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

from core.common.errors import InputError
from core.evals.lane import Options
from core.evals.leaderboard.ranking import Leaderboard, leaderboard
from core.evals.leaderboard.runs import find_reports, read_runs
from core.evals.leaderboard.stopping import early_stop_of
from core.evals.manifest import load_manifest
from core.evals.models.model import Model
from core.evals.report import FILE, Report
from core.evals.runner import run_lane, write_run
from core.files.rows import Layout
from core.files.text import UTF_8, Encoding
from core.parallel import Workers


def evaluate(
    lane: str | Path,
    *,
    data: str | Path | None = None,
    model: Model | None = None,
    responses: str | Path | Mapping[str, str] | Mapping[int, str] | None = None,
    out: str | Path | None = None,
    subset: str | int | Iterable[str | int] = (),
    topic: str | Iterable[str] = (),
    limit: int | None = None,
    shots: int | None = None,
    train: str | Path | None = None,
    grammar: str | Path | None = None,
    seed: int | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    early_stop: str | Path | Iterable[str | Path] = (),
    top: int | None = None,
    encoding: str = UTF_8.name,
    responses_encoding: str | None = None,
    force: bool = False,
) -> Report:
    """Do what `python -m core.evals.run` does, and return the report that it writes.

    `responses` may also map ids to texts. A failed gate is in the report; whatever leaves the
    command without one raises `InputError`. Warnings go to the logger `core.evals`.
    """
    manifest = load_manifest(str(lane))
    options = Options(
        data=_path(data),
        limit=limit,
        seed=seed,
        grammar=None if grammar is None else str(grammar),
        subset=_names(subset),
        topic=_names(topic),
        shots=shots,
        train=_path(train),
        layout=Layout(encoding=Encoding(encoding, "--encoding")),
    )
    folder = _path(out) or manifest.default_out
    saved = Path(responses) if isinstance(responses, str) else responses
    theirs = Encoding(responses_encoding, "--responses-encoding") if responses_encoding else None
    notify = logging.getLogger("core.evals").warning
    stop = early_stop_of(_paths(early_stop), top)
    report, outcomes = run_lane(
        manifest,
        options,
        _path(out),
        notify,
        Workers(jobs, scheduler),
        model=model,
        responses=saved,
        responses_encoding=theirs,
        force=force,
        early_stop=stop,
    )
    write_run(report, outcomes, folder)
    return report


def rank_runs(
    runs: str | Path | Iterable[str | Path],
    *,
    missing_as_wrong: bool = False,
    encoding: str = UTF_8.name,
) -> Leaderboard:
    """Return what `core leaderboard --json` prints, or raise `InputError` for an unusable run."""
    reports = []
    for given in _paths(runs):
        if not (found := find_reports(given)):
            raise InputError(f"there is no {FILE} in {given}, or beneath it")
        reports += found
    if not reports:
        raise InputError("give at least one run")
    return leaderboard(read_runs(reports, Encoding(encoding, "--encoding")), missing_as_wrong)


def _paths(given: str | Path | Iterable[str | Path]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | Path) else list(map(Path, given))


def _path(given: str | Path | None) -> Path | None:
    return None if given is None else Path(given)


def _names(given: str | int | Iterable[str | int]) -> tuple[str, ...]:
    return tuple(map(str, [given] if isinstance(given, str | int) else given))
