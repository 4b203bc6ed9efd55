"""`core solve --file`: a line of output for each row, in order, as soon as it is ready."""

from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from core.batch import Engine, ordered_map
from core.files.rows import BadRow, Layout, Row, RowId, read_rows
from core.files.text import display_name
from core.model.canonical import json_line
from core.pipeline import Refused, Solved
from core.terminal import Exit, Piece, emit, say, warn

Problem = tuple[RowId, str]
Answered = tuple[RowId, str, Solved | Refused]


def solve_file(
    file: Path, layout: Layout, grammar: str, as_json: bool, jobs: int, html: Path | None
) -> Exit:
    work = partial(_solve_row, Engine(grammar), html is not None)
    counts: Counter[str] = Counter()
    kept: list[Answered | BadRow] = []
    with closing(ordered_map(work, read_rows(file, _problem, layout), jobs)) as results:
        for row, answered in results:
            if isinstance(answered, BadRow):
                warn(("error: ", "bold red"), str(answered))
            if html and answered:
                kept.append(answered)
            counts[row["status"]] += 1
            if as_json:
                emit(json_line(row))
            else:
                say((f"{row['id']}: ", "bold"), _summary(row))
    warn(f"{counts['solved']} solved, {counts['refused']} refused, {counts['error']} unreadable")
    if html:
        from core.cli.pages import write_solutions

        write_solutions(html, Path(display_name(file)).name, kept)
    return Exit.UNUSABLE if counts["error"] else Exit.PASSED


def _problem(row: Row) -> Problem:
    return row.id, row.text("problem")


def _solve_row(
    engine: Engine, keep: bool, row: Problem | BadRow
) -> tuple[dict[str, Any], Answered | BadRow | None]:
    """A whole result is slow to send between processes, so it is kept only for a page."""
    if isinstance(row, BadRow):
        return row.to_json(), row
    row_id, text = row
    result = engine.solve(text)
    return {"id": row_id} | result.to_json(), (row_id, text, result) if keep else None


def _summary(row: dict[str, Any]) -> Piece:
    if row["status"] == "solved":
        return row["display"], "green"
    if row["status"] == "refused":
        return f"refused ({row['refusal']['code']}): {row['refusal']['message']}"
    return f"unreadable (line {row['line']}): {row['error']}", "red"
