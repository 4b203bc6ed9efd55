"""`core audit`: a finding for each row of a bank, and then a summary."""

from collections import Counter
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click

from core.audit import FINDINGS, Audited, Entry, Tally, audit_entry, read_entry
from core.audit.spreadsheet import cells_of, findings_writer
from core.cli import options
from core.cli.launch import Exit
from core.cli.pages import BankPage, check_page
from core.cli.printing import BAD_ROW, Printed, Style, print_rows
from core.common.canonical import json_line
from core.common.console import line, progress, say, table, warn
from core.common.errors import InputError
from core.engine.portable import Engine
from core.files.columns import GROUPINGS
from core.files.output import Guard
from core.files.rows import BadRow, Layout
from core.files.text import STANDARD_INPUT
from core.pages.audit import audit_card, with_groups, write_audit_page
from core.pages.document import listing
from core.parallel import Workers

_STYLES = {"confirmed": "green", "wrong_key": "bold red", "ill_posed": "bold red"}


@click.command()
@click.argument("file", type=Path)
@options.grammar_option
@options.json_option
@click.option("--csv", type=Path, metavar="OUT.csv", help="Also write the findings here.")
@options.html_option
@click.option("--strict", is_flag=True, help="Exit with 1 on any wrong key or ill-posed problem.")
@options.workers_options
@options.layout_options("problem", "answer")
@options.force_option
def audit(
    file: Path,
    grammar: str,
    as_json: bool,
    csv: Path | None,
    html: Path | None,
    strict: bool,
    workers: Workers,
    layout: Layout,
    force: bool,
) -> Exit:
    """Find the wrong keys and the ill-posed problems in a bank.

    FILE has rows of {id, problem, answer}, in any format; - reads standard input.
    If it has a topic or a grade column, the findings are also counted by those.
    """
    if str(csv) == STANDARD_INPUT:
        raise InputError("--csv takes the name of a file; for standard output there is --json")
    guard, page = Guard(force, [file]), BankPage("audit", file)
    check_page(html, guard, "audit", page.title, csv)
    work = partial(_audit_row, Engine(grammar), Style.of(as_json), bool(csv), bool(html))
    tally = Tally()
    with findings_writer(csv, guard) if csv else nullcontext() as write_row:

        def keep(printed: Printed) -> None:
            groups = {} if printed.error else tally.add(printed.counted_as[0], printed.groups)
            page.add(printed.card and with_groups(printed.card, groups))
            if write_row:
                write_row(printed.cells)

        counts = print_rows(work, file, read_entry, layout, workers, "auditing", keep)
    if html:
        with progress("writing the page"):
            write_audit_page(html, page.title, tally, listing(page.cards, counts=page.verdicts))
    show, breakdown = warn if as_json else say, tally.breakdown()
    for grouping in GROUPINGS:
        if grouping in breakdown:
            groups = breakdown[grouping].items()
            rows = [(name, n.total(), *(n[f] for f in FINDINGS)) for name, n in groups]
            show()
            table((grouping, "rows", *FINDINGS), rows, show)
        elif grouping in layout.columns:
            warn(f"no row has a {grouping} in the column {layout.columns[grouping]!r}")
    if breakdown:
        show()
    show((_summary(counts), "bold"))
    if counts[BAD_ROW]:
        return Exit.UNUSABLE
    return Exit.FAILED if strict and tally.faults else Exit.PASSED


def _audit_row(
    engine: Engine, style: Style, for_csv: bool, for_page: bool, row: Entry | BadRow
) -> Printed:
    found = row if isinstance(row, BadRow) else audit_entry(engine, row)
    if isinstance(found, BadRow):
        printed = style.bad_row(found, "unreadable", finding="not_checked")
    else:
        printed = Printed(
            json_line(found.to_json()) if style.as_json else _lines(found, style),
            (found.finding, "rounded") if found.rounded else (found.finding,),
            groups=found.entry.groups,
        )
    card, cells = audit_card(found) if for_page else None, cells_of(found) if for_csv else ()
    return printed._replace(card=card, cells=cells)


def _lines(row: Audited, style: Style) -> bytes:
    finding = row.finding, _STYLES.get(row.finding, "yellow")
    if row.finding == "confirmed":
        return style.row(row.entry.id, finding, " (rounded)" if row.rounded else "")
    evidence = (line("    ", text, colour=False) for text in row.evidence)
    return style.row(row.entry.id, finding, f": {row.reason}") + b"".join(evidence)


def _summary(counts: Counter[str]) -> str:
    totals: dict[str, str] = {name: f"{counts[name]} {name}" for name in FINDINGS}
    totals["confirmed"] += f" ({counts['rounded']} rounded)"
    totals[BAD_ROW] = f"{counts[BAD_ROW]} unreadable"
    rows = sum(counts[name] for name in totals)
    return f"{rows} {'row' if rows == 1 else 'rows'}: {', '.join(totals.values())}"
