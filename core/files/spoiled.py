"""Recognises what a spreadsheet leaves of an answer that it took for something else."""

import re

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
