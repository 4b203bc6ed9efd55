"""Reads the one sheet of an xlsx workbook that holds the table."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from decimal import Decimal
from typing import IO, Any

from core.files.archives import WatchedZip
from core.files.columns import Layout, folded
from core.files.records import FormatError, Record, Unusable
from core.files.tables import Cell, Cells, bounded, find_header, no_header, table_records
from core.model import limits


def workbook_records(stream: IO[bytes], layout: Layout) -> Iterator[Record]:
    with ExitStack() as stack:
        # One view has the values, and the other shows a formula whose value was never saved.
        values, formulas = (stack.enter_context(closing(_load(stream, v))) for v in (True, False))

        def rows(title: str) -> Iterator[Cells]:
            return _rows(values[title], formulas[title])

        titles = _titles(values.worksheets, layout.sheet)
        headers = {title: found for title in titles if (found := find_header(rows(title), layout))}
        if not headers:
            filled = (row for title in titles for row in rows(title) if not row.is_empty)
            if first := next(filled, None):
                raise no_header(first.texts, layout)
            return
        tables = [
            title
            for title, header in headers.items()
            if all(layout.find(name, header.row.texts) for name in layout.needs)
        ]
        if len(tables) > 1:
            names = ", ".join(map(repr, tables))
            raise FormatError(f"the sheets {names} each hold a table; choose with --sheet NAME")
        title = next(iter(tables or headers))
        yield from table_records(rows(title), headers[title].row, layout)


def _load(stream: IO[bytes], data_only: bool) -> Any:
    from openpyxl.reader.excel import ExcelReader  # slow to import, so only on demand

    with _explained(), warnings.catch_warnings(action="ignore"):  # of styles that it drops
        reader = ExcelReader(stream, read_only=True, data_only=data_only, keep_links=False)
        reader.archive = WatchedZip(stream)
        reader.read()
        return reader.wb


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever a damaged archive raises
        for cause in (error, error.__cause__):
            if isinstance(cause, FormatError):
                raise cause from None
        message = f"this is not a sound xlsx workbook ({error!s:.200}); save it as xlsx or CSV"
        raise FormatError(message) from None


def _titles(sheets: list[Any], chosen: str | None) -> list[str]:
    if chosen is None:
        return [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
    titles = [sheet.title for sheet in sheets]
    if found := [t for t in titles if t == chosen] or [
        t for t in titles if folded(t) == folded(chosen)
    ]:
        return found
    raise FormatError(f"there is no sheet {chosen!r}, only {', '.join(map(repr, titles))}")


def _rows(values: Any, formulas: Any) -> Iterator[Cells]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some writers state too small a size, which would hide rows
    with _explained():
        for line, (cells, sources) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
            if line > limits.SHEET_ROWS:
                raise FormatError(f"the sheet has more than {limits.SHEET_ROWS:,} rows")
            if cells:
                pairs = zip(cells, sources, strict=True)
                row = [
                    "" if source.value is None else _cell(cell, source) for cell, source in pairs
                ]
                # A note beside the table shifts nothing, as a stray comma in a CSV would.
                yield bounded(line, row, is_aligned=True)


def _cell(cell: Any, source: Any) -> Cell:
    """Return the text that a CSV would hold, but with every digit that the sheet keeps."""
    value = cell.value
    if value is None:
        is_unsaved = source.data_type == "f" and cell.data_type != "str"
        return Unusable("is a formula with no saved value; open and save it") if is_unsaved else ""
    if cell.data_type == "e":
        return Unusable(f"holds the spreadsheet error {value}")
    if isinstance(value, str | bool):
        return str(value)
    if not isinstance(value, int | float):
        return Unusable(f"was turned into a date or time ({value}); format the column as text")
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if "%" in cell.number_format.replace('"%"', "").replace("\\%", ""):
        return f"{(number * 100).normalize():f}%"
    return number
