"""`core solve --file`: a line of output for each row, in order, as soon as it is ready."""

from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from core.batch import Engine, ordered_map
from core.files.rows import BadRow, Layout, Row, RowId, read_rows
from core.model.canonical import json_line
from core.terminal import Exit, Piece, emit, say, warn

Problem = tuple[RowId, str]


def solve_file(file: Path, layout: Layout, grammar: str, as_json: bool, jobs: int) -> Exit:
    work = partial(_solve_row, Engine(grammar))
    counts: Counter[str] = Counter()
    with closing(ordered_map(work, read_rows(file, _problem, layout), jobs)) as results:
        for result in results:
            if isinstance(result, BadRow):
                warn(("error: ", "bold red"), str(result))
            row = result.to_json() if isinstance(result, BadRow) else result
            counts[row["status"]] += 1
            if as_json:
                emit(json_line(row))
            else:
                say((f"{row['id']}: ", "bold"), _summary(row))
    warn(f"{counts['solved']} solved, {counts['refused']} refused, {counts['error']} unreadable")
    return Exit.UNUSABLE if counts["error"] else Exit.PASSED


def _problem(row: Row) -> Problem:
    return row.id, row.text("problem")


def _solve_row(engine: Engine, row: Problem | BadRow) -> dict[str, Any] | BadRow:
    if isinstance(row, BadRow):
        return row
    row_id, text = row
    return {"id": row_id} | engine.solve(text).to_json()


def _summary(row: dict[str, Any]) -> Piece:
    if row["status"] == "solved":
        return row["display"], "green"
    if row["status"] == "refused":
        return f"refused ({row['refusal']['code']}): {row['refusal']['message']}"
    return f"unreadable (line {row['line']}): {row['error']}", "red"
