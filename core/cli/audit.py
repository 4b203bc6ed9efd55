"""`core audit`: a finding for each row of a bank, and then a summary."""

from collections.abc import Sequence
from pathlib import Path

import click

from core.cli.options import (
    check_page,
    column_option,
    decimal_mark_option,
    grammar_option,
    html_option,
    jobs_option,
    json_option,
    scheduler_option,
    sheet_option,
)
from core.files.text import STANDARD_INPUT
from core.model.errors import InputError
from core.terminal.launch import Exit


@click.command()
@click.argument("file", type=Path)
@grammar_option
@json_option
@click.option("--csv", type=Path, metavar="OUT.csv", help="Also write the findings here.")
@html_option
@click.option("--strict", is_flag=True, help="Exit with 1 on any wrong key or ill-posed problem.")
@jobs_option
@scheduler_option
@column_option
@sheet_option
@decimal_mark_option
def audit(
    file: Path,
    grammar: str,
    as_json: bool,
    csv: Path | None,
    html: Path | None,
    strict: bool,
    jobs: int,
    scheduler: str | None,
    column: Sequence[str],
    sheet: str | None,
    decimal_mark: str | None,
) -> Exit:
    """Find the wrong keys and the ill-posed problems in a bank.

    FILE has rows of {id, problem, answer}, in any format; - reads standard input.
    """
    from core.batch import Engine, Workers
    from core.cli.audit_file import audit_file
    from core.cli.printing import BAD_ROW
    from core.files.columns import Layout

    layout = Layout.of(("problem", "answer"), column, sheet, decimal_mark)
    _check_output(csv, file)
    check_page(html, file, csv)
    counts = audit_file(file, layout, Engine(grammar), Workers(jobs, scheduler), as_json, csv, html)
    if counts[BAD_ROW]:
        return Exit.UNUSABLE
    return Exit.FAILED if strict and (counts["wrong_key"] or counts["ill_posed"]) else Exit.PASSED


def _check_output(out: Path | None, file: Path) -> None:
    if str(out) == STANDARD_INPUT:
        raise InputError("--csv takes the name of a file; for standard output there is --json")
    if out and out.exists() and file.exists() and out.samefile(file):
        raise InputError(f"--csv would overwrite the bank {file}")
