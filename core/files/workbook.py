"""Reads the one sheet of an xlsx workbook that holds the table."""

import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import IO, Any

from core.common import limits
from core.files.archives import WatchedZip
from core.files.columns import Layout, folded
from core.files.records import FormatError, Record, Unusable
from core.files.spoiled import AS_TEXT
from core.files.tables import Cell, Cells, bounded, find_header, no_header, table_records

_ESCAPE = re.compile("_x(00[0-7][0-9A-Fa-f])_")  # how a workbook stores a control character
_CALCULATION = re.compile(rb"<(?:\w+:)?calcPr\b[^>]*>")
_PENDING = re.compile(rb'fullCalcOnLoad="(?:1|true)"|calcMode="manual"|calcCompleted="(?:0|false)"')
_FRACTION_FORMAT = re.compile(r"[?#0] ?/ ?[?#0-9]")  # as "# ?/?" and "# ?/8" are
_LARGEST_DENOMINATOR = 10**5
_UNSAVED = Unusable("is a formula with no saved value; open the workbook, recalculate and save it")


def workbook_records(stream: IO[bytes], layout: Layout) -> Iterator[Record]:
    with ExitStack() as stack:
        # One view has the values, and the other shows a formula whose value was never saved.
        (values, is_calculated), (formulas, _) = _load(stream, True), _load(stream, False)
        stack.callback(values.close)
        stack.callback(formulas.close)

        def rows(title: str) -> Iterator[Cells]:
            return _rows(values[title], formulas[title], is_calculated)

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


def _load(stream: IO[bytes], data_only: bool) -> tuple[Any, bool]:
    """Return a workbook, and whether the program that saved it worked out its formulas."""
    from openpyxl.reader.excel import ExcelReader  # slow to import, so only on demand

    with _explained(), warnings.catch_warnings(action="ignore"):  # of styles that it drops
        reader = ExcelReader(stream, read_only=True, data_only=data_only, keep_links=False)
        reader.archive = WatchedZip(stream)
        reader.read()
        # openpyxl gives a default for each of these settings that the file leaves out.
        settings = _CALCULATION.search(reader.archive.read(reader.parser.workbook_part_name))
        return reader.wb, settings is not None and not _PENDING.search(settings[0])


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


def _rows(values: Any, formulas: Any, is_calculated: bool) -> Iterator[Cells]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some writers state too small a size, which would hide rows
    with _explained():
        for line, (cells, sources) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
            if line > limits.SHEET_ROWS:
                raise FormatError(f"the sheet has more than {limits.SHEET_ROWS:,} rows")
            if cells:
                pairs = zip(cells, sources, strict=True)
                row = [_cell(cell, source, is_calculated) for cell, source in pairs]
                # A note beside the table shifts nothing, as a stray comma in a CSV would.
                yield bounded(line, row, is_aligned=True)


def _cell(cell: Any, source: Any, is_calculated: bool) -> Cell:
    """Return the text that a CSV would hold, but with every digit that the sheet keeps."""
    if source.value is None:
        return ""
    value = cell.value
    if source.data_type == "f" and value is None:
        return "" if cell.data_type == "str" else _UNSAVED
    if source.data_type == "f" and value in (0, "0") and not is_calculated:
        return _UNSAVED  # a library that cannot calculate saves 0 for every formula
    if cell.data_type == "e":
        return Unusable(f"holds the spreadsheet error {value}")
    if isinstance(value, str | bool):
        text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), str(value))
        return re.sub("\r\n?", "\n", text)
    if not isinstance(value, int | float):
        return Unusable(f"was turned into a date or time ({value}); {AS_TEXT}")
    return _number(value, cell.number_format)


def _number(value: float, shown_as: str) -> Cell:
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if "%" in shown_as.replace('"%"', "").replace("\\%", ""):
        return f"{(number * 100).normalize():f}%"
    if _FRACTION_FORMAT.search(shown_as) and number.is_finite():
        fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
        if Decimal(f"{float(fraction):.15g}") == number:
            return str(fraction)
    return number
