"""Reads problems from plain text: one to a line, or one to a paragraph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from core.files.records import Record

_LIST_MARK = re.compile(r"^(?:\(?[0-9]{1,6}[.)]|[-*•])\s+(?=[A-Z])")
_CUT_SHORT = re.compile(r"[\w,]$")


def text_records(lines: Iterable[str], start: Sequence[str]) -> Iterator[Record]:
    """`start` is the first of the lines, which show how the file is laid out."""
    in_paragraphs = _has_paragraphs(start)
    first, parts = 0, list[str]()
    for number, line in enumerate(map(str.strip, lines), 1):
        is_wrapped = bool(parts and line[:1].islower() and _CUT_SHORT.search(parts[-1][-1]))
        if parts and not (line and (in_paragraphs or is_wrapped)):
            yield _record(first, parts)
            parts = []
        if line:
            first = first if parts else number
            parts.append(line)
    if parts:
        yield _record(first, parts)


def _record(line: int, parts: Sequence[str]) -> Record:
    return Record(line, {"problem": _LIST_MARK.sub("", " ".join(parts))})


def _has_paragraphs(lines: Sequence[str]) -> bool:
    """Blank lines part the problems, unless some run of lines asks more than once."""
    runs = [list(run) for filled, run in groupby(lines, lambda t: bool(t.strip())) if filled]
    return len(runs) > 1 and all(sum("?" in line for line in run) <= 1 for run in runs)
