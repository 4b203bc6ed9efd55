"""Tells 3,5 from 3.5, and 1.234 from 1,234, by how the rest of a table writes its numbers."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# A number alone in its cell, but for a sign, a currency or a unit.
_CELL = re.compile(r"([^\w.,\\({\[]{0,3})([0-9][0-9.,'’ \xa0\u202f]{0,99}[0-9])([^0-9.,]{0,30})")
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


def notation_of(cells: Iterable[object], semicolons: bool) -> Notation:
    """Judge by the cells that only one mark explains. Semicolons suggest a comma, but no more."""
    found = (_CELL.fullmatch(cell) for cell in cells if isinstance(cell, str))
    shown = {mark for cell in found if cell and len(v := _values(cell[2])) == 1 for mark in v}
    if len(shown) == 1:
        return Notation(shown.pop(), semicolons)
    return Notation(None if shown or semicolons else ".", semicolons)


def _values(digits: str) -> dict[str, str]:
    """Return the number for each decimal mark under which these digits are one."""
    return {
        mark: re.sub(rf"[^0-9{mark}]", "", digits).replace(",", ".")
        for mark, written in _WRITTEN.items()
        if written.fullmatch(digits)
    }
