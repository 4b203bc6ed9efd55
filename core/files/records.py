"""What every format yields, before its fields are given a meaning."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from core.files.decimal_marks import Notation


class RowError(ValueError):
    """A row lacks something that its reader needs. The message names the field."""


class FormatError(ValueError):
    """A whole file cannot be read. The message names the cause, and the reader adds the file."""


@dataclass(frozen=True)
class Unusable:
    """Stands for a cell that has no sure value. It spoils its row only if someone asks for it."""

    reason: str


class Record(NamedTuple):
    line: int
    content: dict[str, Any] | str  # its fields, or why they cannot be read
    notation: Notation = Notation()
