"""`core grade --file`: a verdict for each row, in order."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from core.batch import Workers
from core.cli.printing import BAD_ROW, Printed, Style, print_rows
from core.cli.render import verdict_of
from core.common.canonical import json_line
from core.files.decimal_marks import as_decimal
from core.files.rows import BadRow, Layout, Row, RowError, RowId
from core.grading import Verdict, grade
from core.terminal import warn
from core.terminal.launch import Exit

Pair = tuple[RowId, str, Any]


def grade_file(
    file: Path, layout: Layout, tolerance: Fraction | None, workers: Workers, as_json: bool
) -> Exit:
    work = partial(_grade_row, tolerance, layout, Style.of(as_json))
    counts = print_rows(work, file, _pair, layout, workers, "grading")
    totals = [f"{counts[verdict]} {verdict}" for verdict in Verdict]
    warn(", ".join([*totals, f"{counts[BAD_ROW]} bad rows"]))
    return Exit.UNUSABLE if counts[BAD_ROW] else Exit.PASSED


def _pair(row: Row) -> Pair:
    """A null is content, and gets its verdict: a model may well have said nothing."""
    response = row.value("response")
    if isinstance(response, bool) or not isinstance(response, str | int | Decimal | None):
        raise RowError("the field 'response' must be text or a number")
    return row.id, row.gold("gold") or "", response


def _grade_row(
    tolerance: Fraction | None, layout: Layout, style: Style, row: Pair | BadRow
) -> Printed:
    if isinstance(row, BadRow):
        return style.bad_row(row, "bad row")
    row_id, gold, response = row
    result = grade(gold, response, tolerance=tolerance)
    is_doubtful = result.verdict is Verdict.INCORRECT and not layout.decimal_mark
    decimal = as_decimal(gold) if is_doubtful else None
    if decimal and grade(decimal, response, tolerance=tolerance).verdict is Verdict.CORRECT:
        doubt = f"the gold {gold} is read as a list; if it is {decimal}, give --decimal-mark ,"
        result = replace(result, verdict=Verdict.UNDECIDED, reason=doubt)
    if style.as_json:
        output = json_line({"id": row_id} | result.to_json())
    else:
        reason = "" if result.verdict == "correct" else f" ({result.reason})"
        output = style.row(row_id, verdict_of(result), reason)
    return Printed(output, (str(result.verdict),))
