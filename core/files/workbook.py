"""Reads the one sheet of an xlsx workbook that holds the table."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import IO, Any

from openpyxl import load_workbook

from core.common import limits
from core.files.cells import AS_TEXT
from core.files.columns import Layout, Record, Unusable, folded, listed
from core.files.tables import Cell, Cells, bounded, find_header, no_header, table_records
from core.files.text import FormatError, check_expansion

_ESCAPE = re.compile("_x(00[0-7][0-9A-Fa-f])_")  # how a workbook stores a control character
_CALCULATION = re.compile(rb"<(?:\w+:)?calcPr\b[^>]*>")
_PENDING = re.compile(rb'fullCalcOnLoad="(?:1|true)"|calcMode="manual"|calcCompleted="(?:0|false)"')
_FRACTION_FORMAT = re.compile(r"[?#0] ?/ ?[?#0-9]")  # as "# ?/?" and "# ?/8" are
_LARGEST_DENOMINATOR = 10**5  # more digits than a fraction format shows
_TAG_BYTES = 10  # about the least that a tag of a sheet takes
_UNSAVED = Unusable("is a formula with no saved value; open the workbook, recalculate and save it")


def workbook_records(stream: IO[bytes], layout: Layout) -> Iterator[Record]:
    """Stream the rows of the sheet that the layout names, or of the one that holds a table."""
    with _explained(), warnings.catch_warnings(action="ignore"):  # of styles that it drops
        with zipfile.ZipFile(stream) as archive:
            _check_sizes(archive)
            is_calculated = _is_calculated(archive)
        # One view has the values, and the other shows a formula whose value was never saved.
        values = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        formulas = load_workbook(stream, read_only=True, keep_links=False)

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
        raise FormatError(
            f"the sheets {listed(tables)} each hold a table; choose with --sheet NAME"
        )
    title = next(iter(tables or headers))
    yield from table_records(rows(title), headers[title].row, layout)


def _check_sizes(archive: zipfile.ZipFile) -> None:
    """Check the size that each part states, past which `zipfile` reads nothing."""
    for part in archive.infolist():
        if part.file_size > limits.ARCHIVE_BYTES:
            raise FormatError(f"{part.filename} has more than {limits.ARCHIVE_BYTES:,} bytes")
        check_expansion(part.compress_size, part.file_size, part.file_size // _TAG_BYTES)


def _is_calculated(archive: zipfile.ZipFile) -> bool:
    """Say whether the formulas were worked out. openpyxl fills in defaults for these settings."""
    parts = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
    settings = _CALCULATION.search(next(parts, b""))
    return settings is not None and not _PENDING.search(settings[0])


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except FormatError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged archive raises
        message = f"this is not a sound xlsx workbook ({error!s:.200}); save it as xlsx or CSV"
        raise FormatError(message) from None


def _titles(sheets: list[Any], chosen: str | None) -> list[str]:
    if chosen is None:
        return [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
    titles = [sheet.title for sheet in sheets]
    alike = [title for title in titles if folded(title) == folded(chosen)]
    if not alike:
        raise FormatError(f"there is no sheet {chosen!r}, only {listed(titles)}")
    return [chosen] if chosen in titles else alike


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
