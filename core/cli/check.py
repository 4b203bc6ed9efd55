"""`core check`: a claimed answer against the proved one, and the working that leads to it."""

from functools import partial
from pathlib import Path

import click

from core.audit import checking
from core.cli import options
from core.cli.launch import Exit
from core.cli.printing import (
    BAD_ROW,
    Printed,
    Style,
    print_rows,
    section,
    show_answer,
    show_json,
    show_refusal,
)
from core.common.canonical import json_line
from core.common.console import say, warn
from core.common.errors import InputError
from core.engine.portable import Engine
from core.files.rows import BadRow, Layout, Row, RowId
from core.grading.judge import Claim
from core.parallel import Workers

_STYLES = {"confirmed": "bold green", "contradicted": "bold red", "refused": "bold yellow"}
_WITH_SLIPS = "with slips"

Attempt = tuple[RowId, str, Claim]


@click.command(cls=options.TextCommand)
@click.argument("text", required=False)
@click.option(
    "--answer",
    metavar="CLAIM",
    help="A number, a quantity or a whole response; - reads standard input.",
)
@options.file_option("problem, response")
@options.grammar_option
@options.json_option
@options.workers_options
@options.layout_options("problem", "response")
def check(
    text: str | None,
    answer: str | None,
    file: Path | None,
    grammar: str,
    as_json: bool,
    workers: Workers,
    layout: Layout,
) -> Exit:
    """Confirm or contradict a claimed answer, and check its working.

    TEXT is the problem; - reads standard input.
    """
    if file is not None and text is None and answer is None:
        work = partial(_check_row, Engine(grammar), Style.of(as_json))
        counts = print_rows(work, file, _read_attempt, layout, workers, "checking")
        verdicts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in _STYLES)
        warn(f"{verdicts}, {counts[BAD_ROW]} unreadable; {counts[_WITH_SLIPS]} {_WITH_SLIPS}")
        return Exit.UNUSABLE if counts[BAD_ROW] else Exit.PASSED
    if file is not None or text is None or answer is None:
        raise InputError("give either both the problem's text and --answer, or --file")
    options.check_one_stdin(text, answer, "TEXT and --answer")
    problem, claim = (options.given_text(given, layout.encoding) for given in (text, answer))
    found = checking.check(problem, claim, grammar)
    if as_json:
        show_json(found.to_json())
    else:
        _show(found)
    return Exit.PASSED if found.verdict == "confirmed" else Exit.FAILED


def _show(found: checking.Check) -> None:
    verdict = found.verdict, _STYLES[found.verdict]
    if found.result.status == "refused":
        say(verdict, ": the problem has no proved answer to check against")
        show_refusal(found.result.refusal, found.problem)
    else:
        say(verdict, f": {found.reason}")
        if found.verdict != "confirmed":
            show_answer(found.result.explanation)
    section("Slips in the working", [str(slip) for slip in found.slips])
    section("First departure from the proof", [str(found.departure)] if found.departure else [])


def _read_attempt(row: Row) -> Attempt:
    """Return a row's id, problem and response."""
    return row.id, row.text("problem"), row.response()


def _check_row(engine: Engine, style: Style, row: Attempt | BadRow) -> Printed:
    if isinstance(row, BadRow):
        return style.bad_row(row, "unreadable")
    row_id, problem, response = row
    found = checking.check_against(problem, engine.solve(problem), response)
    if style.as_json:
        output = json_line({"id": row_id} | found.to_json())
    else:
        output = style.row(row_id, (found.verdict, _STYLES[found.verdict]), f" ({found.reason})")
        notes = [f"slip: {slip}" for slip in found.slips]
        notes += [f"departs at {found.departure}"] if found.departure else []
        output += b"".join(style.row(row_id, note) for note in notes)
    return Printed(output, (found.verdict, *[_WITH_SLIPS] * bool(found.slips)))
