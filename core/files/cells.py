"""What spreadsheets do to numbers: they write them in a locale, and take some for other things.

3,5 is told from 3.5, and 1.234 from 1,234, by how the rest of a table writes its numbers.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from core.common.numerals import plain_decimal

# A number alone in its cell, but for a sign, a currency, an exponent or a unit.
_CELL = re.compile(
    r"""
    ([^\w.,\\({\[]{0,3})                                          # -$
    ([0-9][0-9.,'’ \xa0\u202f]{0,99}[0-9])                        # 1.250,5
    ((?:[eE][-+]?[0-9]{1,4})? [^0-9.,]{0,30} (?:(?<=[a-z]\^)[23])?)  # E-03 m^2
    """,
    re.VERBOSE,
)
_GROUP_SEPARATORS = {".": ",'’ \xa0\u202f", ",": ".'’ \xa0\u202f"}  # for each decimal mark
MARKS = tuple(_GROUP_SEPARATORS)

_DAY, _YEAR = r"(?:0?[1-9]|[12][0-9]|3[01])", r"(?:(?:19|20)?[0-9]{2})"
_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]?\.?"
_DATE = re.compile(
    rf"""
    (?: {_DAY} (?P<mark>[-/.]) {_DAY} (?P=mark) {_YEAR}           # 3/4/2026, 04.03.26
      | (?:19|20)[0-9]{{2}} (?P<iso>[-/.]) {_DAY} (?P=iso) {_DAY}  # 2026-03-04
      | {_DAY} (?:[-/]|\.\ ?) {_MONTH} (?:[-/\ ]{_YEAR})?         # 4-Mar, 04. Mrz
      | {_MONTH} [-/] [0-9]{{1,2}}                                # Mar-45, which was 3/45
    )
    (?: [T\ ] [0-9]{{1,2}}:[0-9:.]+ (?:\ ?[AP]M|Z)? )?            # 00:00:00
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|#{2,})|Err:5[0-9]{2}")
# How a spreadsheet shows a whole number of 12 digits or more, and so how it saves it in a CSV.
_SHORTENED = re.compile(r"-?[1-9][.,][0-9]{5}E\+1[1-9]")

AS_TEXT = "format the column as text, and type it again"


def spoiled(cell: str) -> str | None:
    """Return why a cell no longer holds the answer that was typed in it, or None if it does."""
    if _DATE.fullmatch(cell):
        fix = f"{AS_TEXT}, or write a real date with its month in words"
        return f"is the date {cell}, which a spreadsheet may have made of a fraction; {fix}"
    if _ERROR.fullmatch(cell):
        return f"holds the spreadsheet error {cell:.20}"
    if _SHORTENED.fullmatch(cell):
        return f"is {cell}, a long number whose last digits a spreadsheet dropped; {AS_TEXT}"
    return None


class Notation(NamedTuple):
    """How a file writes numbers."""

    mark: str | None = "."  # None if the file does not show which
    in_formulas: bool = False  # whether "3,5" is a number even where it could be a list
    may_be_list: bool = False  # whether nothing shows which of the two it is

    def formula(self, text: str) -> str:
        """Rewrite a gold, in which 3,5 may be a list. Raise ValueError if it may be either."""
        if self.in_formulas:
            return self.plain(text)
        if self.may_be_list and (decimal := as_decimal(text)):
            raise ValueError(f"{text} may be {decimal} or a list; give --decimal-mark , or .")
        return text

    def plain(self, text: str) -> str:
        """Rewrite a number with a point and no grouping. Raise ValueError if it has two values."""
        if not (cell := _CELL.fullmatch(text)):
            return text
        before, digits, after = cell.groups()
        values = _values(digits)
        if self.mark in values:
            return before + values[self.mark] + after
        if len(set(values.values())) > 1:
            choices = " or ".join(sorted(values.values()))
            raise ValueError(f"{digits} may be {choices}; give --decimal-mark . or ,")
        # Among points, a lone "3,5" is as likely a list or a slip as a decimal.
        return before + values.popitem()[1] + after if values and self.mark != "." else text


def as_decimal(text: str) -> str | None:
    """Return a text with a point for its comma, if it is a number only where commas are decimal."""
    cell = _CELL.fullmatch(text)
    return Notation(",").plain(text) if cell and _marks([text]) == {","} else None


def notation_of(cells: Iterable[object], keys: Iterable[object], separator: str | None) -> Notation:
    """Infer a table's notation from the cells that only one decimal mark explains.

    `keys` are those of the cells that the file's author wrote. A workbook has no `separator`.
    """
    shown, semicolons = _marks(cells), separator == ";"
    mark = min(shown) if len(shown) == 1 else None if shown or semicolons else "."
    # Where commas part the cells, the spreadsheet's decimal mark is a point.
    return Notation(mark, semicolons, separator not in (",", ";") and "." not in _marks(keys))


def _marks(cells: Iterable[object]) -> set[str]:
    """Return each decimal mark that alone explains some cell."""
    found = (_CELL.fullmatch(cell) for cell in cells if isinstance(cell, str))
    return {mark for cell in found if cell and len(v := _values(cell[2])) == 1 for mark in v}


def _values(digits: str) -> dict[str, str]:
    """Return the number for each decimal mark under which these digits are one."""
    found = {mark: plain_decimal(digits, mark, group) for mark, group in _GROUP_SEPARATORS.items()}
    return {mark: number for mark, number in found.items() if number}
