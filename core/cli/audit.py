"""`core audit`: a finding for each row of a bank, and then a summary."""

from collections.abc import Sequence
from pathlib import Path

import click

from core.cli.options import (
    check_page,
    column_option,
    decimal_mark_option,
    encoding_option,
    grammar_option,
    html_option,
    jobs_option,
    json_option,
    scheduler_option,
    sheet_option,
    title_of,
)
from core.common.errors import InputError
from core.files.decoding import Encoding
from core.files.overwriting import Guard
from core.files.text import STANDARD_INPUT
from core.terminal.launch import Exit
from core.terminal.options import force_option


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
@encoding_option
@force_option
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
    encoding: Encoding,
    force: bool,
) -> Exit:
    """Find the wrong keys and the ill-posed problems in a bank.

    FILE has rows of {id, problem, answer}, in any format; - reads standard input.
    """
    from core.batch import Engine, Workers
    from core.cli.audit_file import audit_file
    from core.cli.printing import BAD_ROW
    from core.files.columns import Layout

    layout = Layout.of(("problem", "answer"), column, sheet, decimal_mark, encoding)
    if str(csv) == STANDARD_INPUT:
        raise InputError("--csv takes the name of a file; for standard output there is --json")
    guard = Guard(force, [file])
    check_page(html, guard, "audit", title_of(file), csv)
    engine, workers = Engine(grammar), Workers(jobs, scheduler)
    counts = audit_file(file, layout, engine, workers, as_json, csv, html, guard)
    if counts[BAD_ROW]:
        return Exit.UNUSABLE
    return Exit.FAILED if strict and (counts["wrong_key"] or counts["ill_posed"]) else Exit.PASSED
