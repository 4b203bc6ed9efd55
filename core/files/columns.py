"""The records that every format yields, and which of their columns holds each field."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from core.common import limits
from core.common.errors import InputError
from core.files.cells import MARKS, Notation
from core.files.text import UTF_8, Encoding

TEST_SPLIT = "test"
TOO_LONG = f"the row has more than {limits.ROW_CHARACTERS:,} characters"
TOO_WIDE = f"the row has more than {limits.COLUMNS:,} columns"

# Other names for a field, in order of preference. Two names of one rank are rivals.
# A name such as "body+question" is two columns, read as one text, and a dotted one is a path.
_KEYS = """target key answer_key correct_answer ground_truth gold_answer final_answer
    expected_answer reward_model.ground_truth"""
_OTHER_NAMES: dict[str, tuple[str, ...]] = {
    "id": ("problem_id", "question_id", "item_id", "qid", "extra_info.index"),
    "problem": (
        "body+question context+question story+question passage+question",
        "question input word_problem problem_text question_text",
        "prompt text",
    ),
    "answer": (),
    "gold": ("answer", _KEYS, "reference"),
    "response": ("completion model_response model_output model_answer prediction",),
}
# Each of these is a rival of whichever column is preferred: beside a `correct_answer`, an
# `answer` may well be a pupil's.
_RIVALS = {"answer": (*_KEYS.split(), "gold"), "gold": tuple(_KEYS.split())}
_FIELDS = tuple(_OTHER_NAMES)
# The fields by which rows are grouped. A title may name them too, so they are no sign of a header.
GROUPINGS = {
    "topic": ("strand", "category", "skill", "domain", "subject", "problem_type", "type"),
    "grade": ("grade_level", "year_group", "year_level", "level", "year"),
}
_OTHER_NAMES |= GROUPINGS
_CACHED_CHARACTERS = 100_000  # of all the headers; the cache keeps its keys
_HEADER_CHARACTERS = 200  # that are compared, or quoted in a message
_PUNCTUATION = re.compile(r"[\W_]")

Choice = tuple[str, ...]  # the columns that together hold a field


class Record(NamedTuple):
    """A row of any format, before its columns are given a meaning."""

    line: int
    content: dict[str, Any] | str  # its columns, or why they cannot be read
    notation: Notation = Notation()


def last_record(line: int, cause: object) -> Record:
    """Return the record for a fault that hides where the next row begins."""
    return Record(line, f"{cause}; nothing after it can be read")


@dataclass(frozen=True)
class Unusable:
    """Stands for a cell that has no sure value. It spoils its row only if someone asks for it."""

    reason: str


@dataclass(frozen=True)
class Layout:
    """What a reader needs of a file, and whatever the user has said about it.

    Args:
        needs: The fields that a table must have.
        columns: The column, or the dotted path, that the user named for each field.
        sheet: The sheet to read, of a workbook.
        decimal_mark: "." or ",", if the user gave one.
        encoding: That of a text file.
        split: The split to read, of a folder of Parquet files.
    """

    needs: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    decimal_mark: str | None = None
    encoding: Encoding = UTF_8
    split: str = TEST_SPLIT

    @classmethod
    def of(
        cls,
        needs: tuple[str, ...],
        columns: Sequence[str] | None,
        sheet: str | None,
        decimal_mark: str | None,
        encoding: Encoding = UTF_8,
    ) -> "Layout":
        """Read the options `--column`, `--sheet`, `--decimal-mark` and `--encoding`."""
        named = {}
        for option in columns or ():
            name, _, column = (part.strip() for part in option.partition("="))
            if name.lower() not in _OTHER_NAMES or not column:
                raise InputError(
                    f"--column takes FIELD=NAME, such as problem=Task, not {option!r}; "
                    f"the fields are {', '.join(_OTHER_NAMES)}"
                )
            named[name.lower()] = column
        if decimal_mark not in (None, *MARKS):
            raise InputError(f"--decimal-mark is . or , and not {decimal_mark!r}")
        return cls(needs, named, sheet, decimal_mark, encoding)

    def find(self, name: str, headers: Collection[str]) -> tuple[Choice, ...]:
        """Return the best columns for a field: none, one choice, or several that are rivals.

        Of a path, only the first step is known to exist.
        """
        chosen = self.columns.get(name)
        if (chosen or name) in headers and (chosen or name not in _RIVALS):
            return ((chosen or name,),)
        find = _find if sum(map(len, headers)) > _CACHED_CHARACTERS else _find_cached
        return find(name, chosen, tuple(headers))

    def recognised(self, headers: Iterable[str]) -> int:
        """Count the fields that these headers would give."""
        allowed = tuple(islice(headers, limits.COLUMNS))
        return sum(bool(self.find(name, allowed)) for name in _FIELDS)

    def lacking(self, name: str, headers: Iterable[str], kind: str, owner: str) -> str:
        """Word the lack of a field, where `kind` is "column" or "field" and `owner` has these."""
        present = listed(headers) or "none"
        cause = f"the {kind} {self.columns.get(name, name)!r} is missing"
        fix = f"; name another with --column {name}=NAME" if name in self.needs else ""
        return f"{cause}; the {owner}'s {kind}s are {present}{fix}"


def listed(names: Iterable[str]) -> str:
    """Quote the start of a list of names, for a message."""
    return ", ".join(repr(name[:_HEADER_CHARACTERS]) for name in islice(names, 70))[:200]


def rivalry(name: str, choices: Iterable[Choice]) -> str:
    """Word the fault that rival columns disagree on a field."""
    rivals = " or ".join(repr("+".join(choice)) for choice in choices)
    return f"the {name} may be in {rivals}; choose with --column {name}=NAME"


def folded(header: str) -> str:
    """Reduce a header, so that "Answer Key:" is answer_key, and so is "answerKey"."""
    header = header[:_HEADER_CHARACTERS]
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", header).casefold()) or header.strip()


def _find(name: str, chosen: str | None, headers: tuple[str, ...]) -> tuple[Choice, ...]:
    spellings: dict[str, list[str]] = {}
    for header in headers:
        spellings.setdefault(folded(header), []).append(header)
    ranks = [[chosen]] if chosen else [[name], *map(str.split, _OTHER_NAMES.get(name, ()))]
    rivals = () if chosen else _RIVALS.get(name, ())
    found = ([choice for other in rank for choice in _choices(other, spellings)] for rank in ranks)
    best = next(filter(None, found), [])
    others = (choice for other in rivals for choice in _choices(other, spellings))
    return tuple(dict.fromkeys((*best, *others)))


_find_cached = lru_cache(maxsize=256)(_find)


def _choices(name: str, spellings: Mapping[str, list[str]]) -> list[Choice]:
    if whole := _columns(name, spellings):
        return [(column,) for column in whole]
    parts = [_columns(part.strip(), spellings) for part in name.split("+")]
    return [tuple(part[0] for part in parts)] if all(parts) else []


def _columns(name: str, spellings: Mapping[str, list[str]]) -> list[str]:
    """Return the headers that spell a name, or else the paths that it may be."""
    same = spellings.get(folded(name)) or spellings.get(folded(name) + "s", [])
    root, _, rest = name.partition(".")
    if rest and "+" not in name and not any("." in header for header in same):
        # Folded, doc.id would be the same as doc_id.
        return [f"{header}.{rest}" for header in spellings.get(folded(root), ())] or same
    return same
