"""`core grade`: one response against its gold, or a file of such pairs."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import click

from core import grading
from core.cli import options
from core.cli.launch import Exit
from core.cli.printing import BAD_ROW, Printed, Style, print_rows, show_json
from core.common.canonical import json_line
from core.common.console import Piece, say, warn
from core.common.errors import InputError
from core.files.cells import as_decimal
from core.files.rows import BadRow, Layout, Row, RowId
from core.grading import Verdict
from core.grading.inputs import read_tolerance
from core.parallel import Workers

_SHOWN_CHARACTERS = 200  # of an extracted answer

Pair = tuple[RowId, str, Any]


@click.command()
@click.option("--gold", help="The right answer; - reads standard input.")
@click.option("--response", help="What is graded; - reads standard input.")
@options.file_option("gold, response")
@click.option(
    "--tolerance", metavar="ERROR", help="The relative error allowed in a decimal, as 0.001."
)
@options.json_option
@options.workers_options
@options.layout_options("gold", "response")
def grade(
    gold: str | None,
    response: str | None,
    file: Path | None,
    tolerance: str | None,
    as_json: bool,
    workers: Workers,
    layout: Layout,
) -> Exit:
    """Say whether a response's final answer equals the gold."""
    allowed = read_tolerance(tolerance)
    if file is not None and gold is None and response is None:
        work = partial(_grade_row, allowed, layout, Style.of(as_json))
        counts = print_rows(work, file, _read_pair, layout, workers, "grading")
        totals = [f"{counts[verdict]} {verdict}" for verdict in Verdict]
        warn(", ".join([*totals, f"{counts[BAD_ROW]} bad rows"]))
        return Exit.UNUSABLE if counts[BAD_ROW] else Exit.PASSED
    if file is not None or gold is None or response is None:
        raise InputError("give either both --gold and --response, or --file")
    options.check_one_stdin(gold, response, "--gold and --response")
    texts = options.given_text(gold, layout.encoding), options.given_text(response, layout.encoding)
    result = grading.grade(*texts, tolerance=allowed)
    if as_json:
        show_json(result.to_json())
    else:
        say(_styled(result.verdict), f": {result.reason}")
        if (answer := result.extracted) is not None:
            cut = "…" if len(answer) > _SHOWN_CHARACTERS else ""
            say(("Answer: ", "bold"), answer[:_SHOWN_CHARACTERS], cut)
    return Exit.PASSED if result.verdict is Verdict.CORRECT else Exit.FAILED


def _styled(verdict: Verdict) -> Piece:
    return verdict, {"correct": "green", "incorrect": "red"}.get(verdict, "yellow")


def _read_pair(row: Row) -> Pair:
    """Return a row's id, gold and response."""
    response = row.response()
    return row.id, row.gold("gold") or "", response


def _grade_row(
    tolerance: Fraction | None, layout: Layout, style: Style, row: Pair | BadRow
) -> Printed:
    if isinstance(row, BadRow):
        return style.bad_row(row, "bad row")
    row_id, gold, response = row
    result = grading.grade(gold, response, tolerance=tolerance)
    is_doubtful = result.verdict is Verdict.INCORRECT and not layout.decimal_mark
    decimal = as_decimal(gold) if is_doubtful else None
    if decimal and grading.grade(decimal, response, tolerance=tolerance).verdict is Verdict.CORRECT:
        doubt = f"the gold {gold} is read as a list; if it is {decimal}, give --decimal-mark ,"
        result = replace(result, verdict=Verdict.UNDECIDED, reason=doubt)
    if style.as_json:
        output = json_line({"id": row_id} | result.to_json())
    else:
        reason = "" if result.verdict == "correct" else f" ({result.reason})"
        output = style.row(row_id, _styled(result.verdict), reason)
    return Printed(output, (str(result.verdict),))
