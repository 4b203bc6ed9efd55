"""`core grade`: one response against its gold, or a file of such pairs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.cli.options import (
    column_option,
    decimal_mark_option,
    encoding_option,
    given_text,
    jobs_option,
    json_option,
    scheduler_option,
    sheet_option,
)
from core.cli.render import show_json, verdict_of
from core.common.errors import InputError
from core.files.decoding import Encoding
from core.files.text import STANDARD_INPUT
from core.terminal import say
from core.terminal.launch import Exit

if TYPE_CHECKING:
    from fractions import Fraction

_SHOWN_CHARACTERS = 200


@click.command()
@click.option("--gold", help="The right answer; - reads standard input.")
@click.option("--response", help="What is graded; - reads standard input.")
@click.option(
    "--file", type=Path, help="Rows of {id, gold, response}, in any format; - reads standard input."
)
@click.option(
    "--tolerance", metavar="ERROR", help="The relative error allowed in a decimal, as 0.001."
)
@json_option
@jobs_option
@scheduler_option
@column_option
@sheet_option
@decimal_mark_option
@encoding_option
def grade(
    gold: str | None,
    response: str | None,
    file: Path | None,
    tolerance: str | None,
    as_json: bool,
    jobs: int,
    scheduler: str | None,
    column: Sequence[str],
    sheet: str | None,
    decimal_mark: str | None,
    encoding: Encoding,
) -> Exit:
    """Say whether a response's final answer equals the gold."""
    from core.grading.inputs import read_tolerance

    allowed = read_tolerance(tolerance)
    if file is not None and gold is None and response is None:
        from core.batch import Workers
        from core.cli.grade_file import grade_file
        from core.files.columns import Layout

        layout = Layout.of(("gold", "response"), column, sheet, decimal_mark, encoding)
        return grade_file(file, layout, allowed, Workers(jobs, scheduler), as_json)
    if file is not None or gold is None or response is None:
        raise InputError("give either both --gold and --response, or --file")
    if gold == response == STANDARD_INPUT:
        raise InputError("only one of --gold and --response can read standard input")
    return _grade_pair(given_text(gold, encoding), given_text(response, encoding), allowed, as_json)


def _grade_pair(gold: str, response: str, tolerance: "Fraction | None", as_json: bool) -> Exit:
    from core import grading

    result = grading.grade(gold, response, tolerance=tolerance)
    if as_json:
        show_json(result.to_json())
    else:
        say(verdict_of(result), f": {result.reason}")
        if result.extracted is not None:
            say(("Answer: ", "bold"), _shortened(result.extracted))
    return Exit.PASSED if result.verdict == "correct" else Exit.FAILED


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "…"
