"""`core audit`: a finding for each row of a bank, and then a summary."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path

import click

from core.audit import FINDINGS, Audited, Entry, audit_entry, read_entry
from core.cli import options
from core.cli.launch import Exit
from core.cli.pages import BankPage, check_page
from core.cli.printing import BAD_ROW, Printed, Style, print_rows
from core.common.canonical import json_line
from core.common.console import line, say, warn
from core.common.errors import InputError
from core.engine.portable import Engine
from core.files.output import Guard, csv_writer, mostly_within, overwrite_error
from core.files.rows import BadRow, Layout, read_rows
from core.files.text import STANDARD_INPUT
from core.pages.cards import Card, Fact, bad_row_card, gist_of, refusal_group
from core.parallel import Workers

_CSV_HEADER = ("id", "line", "finding", "rounded", "key", "solved", "reason", "evidence", "problem")
_COMPARED_ROWS = 1_000  # of earlier findings, to tell whether they are on the same bank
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
    """
    if str(csv) == STANDARD_INPUT:
        raise InputError("--csv takes the name of a file; for standard output there is --json")
    guard, page = Guard(force, [file]), BankPage("audit", file)
    check_page(html, guard, "audit", page.title, csv)
    work = partial(_audit_row, Engine(grammar), Style.of(as_json), bool(csv), bool(html))
    with _findings_writer(csv, guard) if csv else nullcontext() as write_row:

        def keep(printed: Printed) -> None:
            page.add(printed.card)
            if write_row:
                write_row(printed.cells)

        counts = print_rows(work, file, read_entry, layout, workers, "auditing", keep)
    faults = counts["wrong_key"] + counts["ill_posed"]
    if html:
        _write_page(html, page, faults, checked=faults + counts["confirmed"])
    (warn if as_json else say)((_summary(counts), "bold"))
    if counts[BAD_ROW]:
        return Exit.UNUSABLE
    return Exit.FAILED if strict and faults else Exit.PASSED


def _audit_row(
    engine: Engine, style: Style, for_csv: bool, for_page: bool, row: Entry | BadRow
) -> Printed:
    if isinstance(row, BadRow):
        cells = row.id, row.line, "not_checked", "", "", "", f"unreadable: {row.message}", "", ""
        printed = style.bad_row(row, "unreadable", finding="not_checked")
        return printed._replace(card=bad_row_card(row) if for_page else None, cells=cells)
    found = audit_entry(engine, row)
    return Printed(
        json_line(found.to_json()) if style.as_json else _lines(found, style),
        (found.finding, "rounded") if found.rounded else (found.finding,),
        card=_card(found) if for_page else None,
        cells=_cells(found) if for_csv else (),
    )


def _lines(row: Audited, style: Style) -> bytes:
    finding = row.finding, _STYLES.get(row.finding, "yellow")
    if row.finding == "confirmed":
        return style.row(row.entry.id, finding, " (rounded)" if row.rounded else "")
    evidence = (line("    ", text, colour=False) for text in row.evidence)
    return style.row(row.entry.id, finding, f": {row.reason}") + b"".join(evidence)


def _cells(row: Audited) -> tuple[object, ...]:
    entry, result = row.entry, row.result
    solved = result.explanation.answer if result.status == "solved" else ""
    verdict = row.finding, "yes" if row.rounded else "", entry.key, solved, row.reason
    return entry.id, entry.line, *verdict, "\n".join(row.evidence), entry.problem


def _summary(counts: Counter[str]) -> str:
    totals: dict[str, str] = {name: f"{counts[name]} {name}" for name in FINDINGS}
    totals["confirmed"] += f" ({counts['rounded']} rounded)"
    totals[BAD_ROW] = f"{counts[BAD_ROW]} unreadable"
    rows = sum(counts[name] for name in totals)
    return f"{rows} {'row' if rows == 1 else 'rows'}: {', '.join(totals.values())}"


def _card(row: Audited) -> Card:
    entry, result = row.entry, row.result
    key = [Fact("key", entry.key, "\\" in entry.key)] if entry.key else []
    if result.status == "refused":
        gist, facts, evidence = gist_of(result), key, row.evidence
    else:  # its evidence is its steps, which the card shows anyway
        answer = gist_of(result)
        gist = f"{answer}, not {entry.key}" if row.finding == "wrong_key" else answer
        facts, evidence = [*key, Fact("answer", answer), Fact("reason", row.reason)], ()
    return Card(
        str(entry.id),
        row.finding,
        entry.problem,
        gist=f"{gist} (key rounded)" if row.rounded else gist,
        facts=[*facts, Fact("line", str(entry.line))],
        groups=refusal_group(result),
        result=result,
        evidence=evidence,
    )


def _write_page(path: Path, page: BankPage, faults: int, checked: int) -> None:
    rows = page.verdicts.total()
    headline = f"{faults or 'No'} {'fault' if faults == 1 else 'faults'} found"
    remark = (
        f"Rows checked: {checked:,} of {rows:,}. A fault is a wrong key or an ill-posed problem. "
        "A row that was not checked may be right or wrong."
    )
    tone = "bad" if faults else "good" if checked == rows else ""
    page.write(path, headline if checked else "Nothing could be checked", remark, tone)


@contextmanager
def _findings_writer(path: Path, guard: Guard) -> Iterator[Callable[[Sequence[object]], None]]:
    """Yield the call that adds a row to the CSV. Only findings on the same bank are replaced."""
    guard.check(path, _is_findings, option="--csv")
    rows = read_rows(path, lambda row: row.text("problem")) if guard.protects(path) else ()
    earlier = {_normalised(row) for row in islice(rows, _COMPARED_ROWS) if isinstance(row, str)}
    again: set[str] = set()
    with csv_writer(path, _CSV_HEADER) as write_row:

        def add(cells: Sequence[object]) -> None:
            again.update(earlier & {_normalised(str(cells[-1]))})
            write_row(cells)

        yield add
        if not mostly_within(earlier, again):
            raise overwrite_error(path, "the findings on another bank", "--csv")


def _is_findings(path: Path) -> bool:
    header = (",".join(f'"{name}"' for name in _CSV_HEADER) + "\r\n").encode("utf-8-sig")
    with path.open("rb") as stream:
        return stream.read(len(header)) == header


def _normalised(problem: str) -> str:
    """Return a problem without what a stay in a CSV changes."""
    return " ".join(problem.lstrip("'").split())
