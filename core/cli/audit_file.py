"""What `core audit` prints and writes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path

from core.audit import FINDINGS, Audited, Entry, audit_entry, read_entry
from core.batch import Engine, Workers
from core.cli.bank import Bank, finding_card
from core.cli.printing import BAD_ROW, Printed, Style, print_rows
from core.common.canonical import json_line
from core.files.csv_output import csv_writer, first_line_of
from core.files.overwriting import Guard, begins_with, mostly_within, refusal
from core.files.rows import BadRow, Layout, read_rows
from core.pages.cards import bad_row_card
from core.terminal import line, say, warn

_CSV_HEADER = ("id", "line", "finding", "rounded", "key", "solved", "reason", "evidence", "problem")
_COMPARED_ROWS = 1_000
_STYLES = {"confirmed": "green", "wrong_key": "bold red", "ill_posed": "bold red"}


def audit_file(
    file: Path,
    layout: Layout,
    engine: Engine,
    workers: Workers,
    as_json: bool,
    csv: Path | None,
    html: Path | None,
    guard: Guard,
) -> Counter[str]:
    """Return the count of each finding."""
    work = partial(_audit_row, engine, Style.of(as_json), csv is not None, html is not None)
    bank = Bank()
    with _findings_writer(csv, guard) if csv else nullcontext() as write_row:

        def keep(printed: Printed) -> None:
            bank.add(printed.card)
            if write_row:
                write_row(printed.cells)

        counts = print_rows(work, file, read_entry, layout, workers, "auditing", keep)
    if html:
        from core.cli.pages import write_audit

        write_audit(html, file, bank)
    (warn if as_json else say)((_summary(counts), "bold"))
    return counts


@contextmanager
def _findings_writer(path: Path, guard: Guard) -> Iterator[Callable[[Sequence[object]], None]]:
    """Yield the call that adds a row. Only the findings on the same bank are replaced."""
    guard.check(path, begins_with(first_line_of(_CSV_HEADER)), option="--csv")
    earlier = _some_problems(path) if guard.protects(path) else set()
    again: set[str] = set()
    with csv_writer(path, _CSV_HEADER) as write_row:

        def add(cells: Sequence[object]) -> None:
            again.update(earlier & {_words(str(cells[-1]))})
            write_row(cells)

        yield add
        if not mostly_within(earlier, again):
            raise refusal(path, "the findings on another bank", "--csv")


def _some_problems(findings: Path) -> set[str]:
    rows = islice(read_rows(findings, lambda row: row.text("problem")), _COMPARED_ROWS)
    return {_words(row) for row in rows if isinstance(row, str)}


def _words(problem: str) -> str:
    """Return a problem as it is both before and after a stay in a CSV."""
    return " ".join(problem.lstrip("'").split())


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
        card=finding_card(found) if for_page else None,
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
