"""Tells 3,5 from 3.5, and 1.234 from 1,234, by how the rest of a table writes its numbers."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# A number alone in its cell, but for a sign, a currency, an exponent or a unit.
_CELL = re.compile(
    r"""
    ([^\w.,\\({\[]{0,3})                                          # -$
    ([0-9][0-9.,'’ \xa0\u202f]{0,99}[0-9])                        # 1.250,5
    ((?:[eE][-+]?[0-9]{1,4})? [^0-9.,]{0,30} (?:(?<=[a-z]\^)[23])?)  # E-03 m^2
    """,
    re.VERBOSE,
)
_WRITTEN = {
    mark: re.compile(
        rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}'’ \xa0\u202f][0-9]{{3}})+)(?:[{mark}][0-9]+)?"
    )
    for mark, group in ((".", ","), (",", "."))
}
MARKS = tuple(_WRITTEN)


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
    """Judge by the cells that only one mark explains. Semicolons suggest a comma, but no more.

    `keys` are those of the cells that the file's author wrote. A workbook has no `separator`.
    """
    shown, semicolons = _marks(cells), separator == ";"
    mark = min(shown) if len(shown) == 1 else None if shown or semicolons else "."
    # Where commas part the cells, the spreadsheet's decimal mark is a point.
    return Notation(mark, semicolons, separator not in (",", ";") and "." not in _marks(keys))


def _marks(cells: Iterable[object]) -> set[str]:
    found = (_CELL.fullmatch(cell) for cell in cells if isinstance(cell, str))
    return {mark for cell in found if cell and len(v := _values(cell[2])) == 1 for mark in v}


def _values(digits: str) -> dict[str, str]:
    """Return the number for each decimal mark under which these digits are one."""
    return {
        mark: re.sub(rf"[^0-9{mark}]", "", digits).replace(",", ".")
        for mark, written in _WRITTEN.items()
        if written.fullmatch(digits)
    }
