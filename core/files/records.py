"""What every format yields, before its fields are given a meaning."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from core.common import limits
from core.files.decimal_marks import Notation

T = TypeVar("T")

TOO_LONG = f"the row has more than {limits.ROW_CHARACTERS:,} characters"
TOO_WIDE = f"the row has more than {limits.COLUMNS:,} columns"
TOO_TALL = f"the row has more than {limits.ROW_LINES:,} lines"
ENTITIES = "XML that declares entities is not read"
ENDLESS = f"a row has more than {limits.SKIPPED_CHARACTERS:,} characters"


class RowError(ValueError):
    """A row lacks something that its reader needs. The message names the field."""


class FormatError(ValueError):
    """A whole file cannot be read. The message names the cause, and the reader adds the file."""


def fatal(cause: object) -> str:
    """Word a fault that hides where the next row begins."""
    return f"{cause}; nothing after it can be read"


@dataclass(frozen=True)
class Unusable:
    """Stands for a cell that has no sure value. It spoils its row only if someone asks for it."""

    reason: str


class Record(NamedTuple):
    line: int
    content: dict[str, Any] | str  # its fields, or why they cannot be read
    notation: Notation = Notation()


def short_name(field: str, name: T) -> T:
    """Pass on a name, such as an id or a level, that heads a line of output or of a table."""
    if len(str(name)) > limits.NAME_CHARACTERS:
        raise RowError(f"the field {field!r} is longer than {limits.NAME_CHARACTERS} characters")
    return name
