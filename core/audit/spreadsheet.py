"""Writes a bank's findings as a CSV file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from core.audit.findings import Audited
from core.files.columns import GROUPINGS
from core.files.output import Guard, csv_writer, mostly_within, overwrite_error
from core.files.rows import BadRow, read_rows

_COLUMNS = ("id", "line", "finding", "rounded", "key", "solved", "reason", "evidence", "problem")
_HEADER = (*_COLUMNS, *GROUPINGS)
_COMPARED_ROWS = 1_000  # of earlier findings, to tell whether they are on the same bank


def cells_of(row: Audited | BadRow) -> tuple[object, ...]:
    """Return the cells of a row's finding, in the order of the header."""
    cells: dict[str, object]
    if isinstance(row, BadRow):
        reason = f"unreadable: {row.message}"
        cells = {"id": row.id, "line": row.line, "finding": "not_checked", "reason": reason}
    else:
        entry, result = row.entry, row.result
        cells = {
            "id": entry.id,
            "line": entry.line,
            "finding": row.finding,
            "rounded": "yes" if row.rounded else "",
            "key": entry.key,
            "solved": result.explanation.answer if result.status == "solved" else "",
            "reason": row.reason,
            "evidence": "\n".join(row.evidence),
            "problem": entry.problem,
            **entry.groups,
        }
    return tuple(cells.get(name, "") for name in _HEADER)


@contextmanager
def findings_writer(path: Path, guard: Guard) -> Iterator[Callable[[Sequence[object]], None]]:
    """Yield the call that adds a row to the CSV. Only findings on the same bank are replaced."""
    guard.check(path, _is_findings, option="--csv")
    rows = read_rows(path, lambda row: row.text("problem")) if guard.protects(path) else ()
    earlier = {_normalised(row) for row in islice(rows, _COMPARED_ROWS) if isinstance(row, str)}
    again: set[str] = set()
    with csv_writer(path, _HEADER) as write_row:

        def add(cells: Sequence[object]) -> None:
            again.update(earlier & {_normalised(str(cells[_HEADER.index("problem")]))})
            write_row(cells)

        yield add
        if not mostly_within(earlier, again):
            raise overwrite_error(path, "the findings on another bank", "--csv")


def _is_findings(path: Path) -> bool:
    """Tell whether a file has our header, with or without the groups, and no column of a user's."""
    lines = [",".join(f'"{name}"' for name in names) + "\r\n" for names in (_COLUMNS, _HEADER)]
    with path.open("rb") as stream:
        return stream.readline(2 * len(lines[-1])) in [line.encode("utf-8-sig") for line in lines]


def _normalised(problem: str) -> str:
    """Return a problem without what a stay in a CSV changes."""
    return " ".join(problem.lstrip("'").split())
