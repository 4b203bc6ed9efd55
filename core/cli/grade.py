"""`core grade`: one response against its gold, or a file of such pairs."""

from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from core.cli.options import ColumnOption, DecimalMarkOption, JsonOption, SheetOption, given_text
from core.files.rows import BadRow, Layout, Row, RowError, RowId, read_rows
from core.files.text import STANDARD_INPUT
from core.model.canonical import json_line
from core.model.errors import InputError
from core.terminal import Exit, Piece, emit, say, warn

if TYPE_CHECKING:
    from fractions import Fraction

    from core.grading import Grade

_SHOWN_CHARACTERS = 200


def grade(
    gold: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The right answer; - reads standard input.")
    ] = None,
    response: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What is graded; - reads standard input.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(help="Rows of {id, gold, response}, in any format; - reads standard input."),
    ] = None,
    tolerance: Annotated[
        str | None,
        typer.Option(metavar="ERROR", help="The relative error allowed in a decimal, as 0.001."),
    ] = None,
    as_json: JsonOption = False,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    decimal_mark: DecimalMarkOption = None,
) -> None:
    """Say whether a response's final answer equals the gold."""
    from core.grading.given import read_tolerance

    allowed = read_tolerance(tolerance)
    if file is not None and gold is None and response is None:
        layout = Layout.of(("gold", "response"), column, sheet, decimal_mark)
        raise typer.Exit(_grade_file(file, layout, allowed, as_json))
    if file is not None or gold is None or response is None:
        raise InputError("give either both --gold and --response, or --file")
    if gold == response == STANDARD_INPUT:
        raise InputError("only one of --gold and --response can read standard input")
    raise typer.Exit(_grade_pair(given_text(gold), given_text(response), allowed, as_json))


def _grade_pair(gold: str, response: str, tolerance: "Fraction | None", as_json: bool) -> Exit:
    from core import grading

    result = grading.grade(gold, response, tolerance=tolerance)
    if as_json:
        emit(json_line(result.to_json()))
    else:
        say(_verdict(result), f": {result.reason}")
        if result.extracted is not None:
            say(("Answer: ", "bold"), _shortened(result.extracted))
    return Exit.PASSED if result.verdict == "correct" else Exit.FAILED


def _grade_file(file: Path, layout: Layout, tolerance: "Fraction | None", as_json: bool) -> Exit:
    from core import grading

    counts = Counter(dict.fromkeys(grading.Verdict, 0))
    bad_rows = 0
    for row in read_rows(file, _pair, layout):
        if isinstance(row, BadRow):
            bad_rows += 1
            warn(("error: ", "bold red"), str(row))
            fault = f"bad row (line {row.line}): {row.message}"
            _print(row.id, row.to_json() if as_json else None, (fault, "red"))
            continue
        row_id, gold, response = row
        result = grading.grade(gold, response, tolerance=tolerance)
        counts[result.verdict] += 1
        reason = "" if result.verdict == "correct" else f" ({result.reason})"
        _print(row_id, result.to_json() if as_json else None, _verdict(result), reason)
    totals = [f"{count} {verdict}" for verdict, count in counts.items()]
    warn(", ".join([*totals, f"{bad_rows} bad rows"]))
    return Exit.UNUSABLE if bad_rows else Exit.PASSED


def _pair(row: Row) -> tuple[RowId, Any, Any]:
    """A null is content, and gets its verdict: a model may well have said nothing."""
    for name in ("gold", "response"):
        value = row.value(name)
        if isinstance(value, bool) or not isinstance(value, str | int | Decimal | None):
            raise RowError(f"the field {name!r} must be text or a number")
    return row.id, row.value("gold"), row.value("response")


def _print(row_id: RowId, fields: dict[str, Any] | None, *summary: Piece) -> None:
    if fields is None:
        say((f"{row_id}: ", "bold"), *summary)
    else:
        emit(json_line({"id": row_id} | fields))


def _verdict(result: "Grade") -> Piece:
    return result.verdict, {"correct": "green", "incorrect": "red"}.get(result.verdict, "yellow")


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
