"""`core solve --file`: a line of output for each row, in order."""

from functools import partial
from pathlib import Path

from core.batch import Engine, Workers
from core.cli.bank import Bank, solution_card
from core.cli.printing import BAD_ROW, Printed, Style, print_rows
from core.common.canonical import json_line
from core.engine.pipeline import Refused, Solved
from core.files.rows import BadRow, Layout, Row, RowId
from core.pages.cards import bad_row_card
from core.terminal import Piece, warn
from core.terminal.launch import Exit

Problem = tuple[RowId, str]


def solve_file(
    file: Path, layout: Layout, engine: Engine, workers: Workers, as_json: bool, html: Path | None
) -> Exit:
    work, bank = partial(_solve_row, engine, Style.of(as_json), html is not None), Bank()
    counts = print_rows(
        work, file, _problem, layout, workers, "solving", lambda printed: bank.add(printed.card)
    )
    warn(f"{counts['solved']} solved, {counts['refused']} refused, {counts[BAD_ROW]} unreadable")
    if html:
        from core.cli.pages import write_solutions

        write_solutions(html, file, bank)
    return Exit.UNUSABLE if counts[BAD_ROW] else Exit.PASSED


def _problem(row: Row) -> Problem:
    return row.id, row.text("problem")


def _solve_row(engine: Engine, style: Style, for_page: bool, row: Problem | BadRow) -> Printed:
    """A card is slow to send between processes, so it is made only for a page."""
    if isinstance(row, BadRow):
        return style.bad_row(row, "unreadable")._replace(
            card=bad_row_card(row) if for_page else None
        )
    row_id, text = row
    result = engine.solve(text)
    if style.as_json:
        output = json_line({"id": row_id} | result.to_json())
    else:
        output = style.row(row_id, _summary(result))
    card = solution_card(row_id, text, result) if for_page else None
    return Printed(output, (result.status,), card=card)


def _summary(result: Solved | Refused) -> Piece:
    if result.status == "solved":
        return result.explanation.answer, "green"
    return f"refused ({result.refusal.code}): {result.refusal.message}"
