"""The one runner: it reads a lane's cases, scores them and builds the report."""

import json
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from core.batch import ordered_map
from core.evals.cases import digest, read_cases
from core.evals.lane import Lane
from core.evals.lanes import open_lane
from core.evals.manifest import Manifest
from core.evals.report import Report, build_report
from core.files.rows import BadRow, Row, read_rows
from core.model.errors import InputError


def run_lane(
    manifest: Manifest, data: Path | None = None, limit: int | None = None, jobs: int = 1
) -> Report:
    """A malformed case of the lane's own raises `InputError`. One in `data` fails the gate."""
    lane = open_lane(manifest)
    path, convert = data or manifest.folder / "cases.jsonl", partial(_read, lane)
    if data is None and not path.exists():
        raise InputError(f"{manifest.lane}/{manifest.version} has no cases.jsonl: give --data FILE")
    source = read_rows(path, convert) if data else read_cases(path, convert, lane.id_field)
    rows = list(islice(source, limit))
    cases = [row for row in rows if not isinstance(row, BadRow)]
    if not cases:
        raise InputError(f"{rows[0]}\nno row is readable" if rows else f"{path} holds no cases")
    outcomes = list(ordered_map(lane.score, (case for case, _ in cases), jobs))
    unreadable = [row for row in rows if isinstance(row, BadRow)]
    return build_report(manifest, lane, outcomes, unreadable, digest(line for _, line in cases))


def _read(lane: Lane[Any], row: Row) -> tuple[Any, bytes]:
    """Return a case, and its row in a form that does not depend on how the file was saved."""
    return lane.read_case(row), json.dumps(row.fields, sort_keys=True, default=str).encode()
