"""`core audit`: a finding for each row of a bank, and then a summary."""

from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.cli.options import (
    DEFAULT_GRAMMAR,
    ColumnOption,
    DecimalMarkOption,
    GrammarOption,
    HtmlOption,
    JobsOption,
    JsonOption,
    SheetOption,
    check_page,
)
from core.files.csv_output import csv_writer
from core.files.rows import BadRow, Layout
from core.files.text import STANDARD_INPUT, display_name
from core.model.canonical import json_line
from core.model.errors import InputError
from core.terminal import Exit, emit, say, warn

if TYPE_CHECKING:
    from core.auditing import Audited

_CSV_HEADER = ("id", "line", "finding", "rounded", "key", "solved", "reason", "evidence", "problem")
_STYLES = {"confirmed": "green", "wrong_key": "bold red", "ill_posed": "bold red"}


def audit(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="Rows of {id, problem, answer}, in any format; - is standard input.",
        ),
    ],
    grammar: GrammarOption = DEFAULT_GRAMMAR,
    as_json: JsonOption = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="OUT.csv", help="Also write the findings here.")
    ] = None,
    html: HtmlOption = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 on any wrong key or ill-posed problem.")
    ] = False,
    jobs: JobsOption = 1,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    decimal_mark: DecimalMarkOption = None,
) -> None:
    """Find the wrong keys and the ill-posed problems in a bank."""
    from core.auditing import audit_file
    from core.batch import Engine

    layout = Layout.of(("problem", "answer"), column, sheet, decimal_mark)
    _check_output(csv, file)
    check_page(html, file, csv)
    counts: Counter[str] = Counter()
    kept: list[Audited | BadRow] = []
    with ExitStack() as stack:
        write_row = stack.enter_context(csv_writer(csv, _CSV_HEADER)) if csv else None
        for row in stack.enter_context(closing(audit_file(file, layout, Engine(grammar), jobs))):
            if isinstance(row, BadRow):
                counts["unreadable"] += 1
                _show_bad_row(row, as_json)
            else:
                counts.update({row.finding: 1, "rounded": int(row.rounded)})
                _show(row, as_json)
            if write_row:
                write_row(_cells(row))
            if html:
                kept.append(row)
        if not counts:
            raise InputError(f"{display_name(file)} holds no problems")
    if html:
        from core.cli.pages import write_audit

        write_audit(html, Path(display_name(file)).name, kept)
    (warn if as_json else say)((_summary(counts), "bold"))
    if counts["unreadable"]:
        raise typer.Exit(Exit.UNUSABLE)
    is_faulty = counts["wrong_key"] or counts["ill_posed"]
    raise typer.Exit(Exit.FAILED if strict and is_faulty else Exit.PASSED)


def _check_output(out: Path | None, file: Path) -> None:
    if str(out) == STANDARD_INPUT:
        raise InputError("--csv takes the name of a file; for standard output there is --json")
    if out and out.exists() and file.exists() and out.samefile(file):
        raise InputError(f"--csv would overwrite the bank {file}")


def _show(row: "Audited", as_json: bool) -> None:
    if as_json:
        emit(json_line(row.to_json()))
        return
    head = (f"{row.entry.id}: ", "bold"), (row.finding, _STYLES.get(row.finding, "yellow"))
    if row.finding == "confirmed":
        say(*head, " (rounded)" if row.rounded else "")
        return
    say(*head, f": {row.reason}")
    for line in row.evidence:
        say("    ", line)


def _show_bad_row(row: BadRow, as_json: bool) -> None:
    warn(("error: ", "bold red"), str(row))
    if as_json:
        emit(json_line(row.to_json() | {"finding": "not_checked"}))
    else:
        say((f"{row.id}: ", "bold"), (f"unreadable (line {row.line}): {row.message}", "red"))


def _cells(row: "Audited | BadRow") -> tuple[object, ...]:
    if isinstance(row, BadRow):
        return row.id, row.line, "not_checked", "", "", "", f"unreadable: {row.message}", "", ""
    entry, result = row.entry, row.result
    solved = result.explanation.answer if result.status == "solved" else ""
    verdict = row.finding, "yes" if row.rounded else "", entry.key, solved, row.reason
    return entry.id, entry.line, *verdict, "\n".join(row.evidence), entry.problem


def _summary(counts: Counter[str]) -> str:
    from core.auditing import FINDINGS

    totals = {name: f"{counts[name]} {name}" for name in (*FINDINGS, "unreadable")}
    totals["confirmed"] += f" ({counts['rounded']} rounded)"
    rows = sum(counts[name] for name in totals)
    return f"{rows} {'row' if rows == 1 else 'rows'}: {', '.join(totals.values())}"
