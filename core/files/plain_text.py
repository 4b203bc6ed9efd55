"""Reads problems from plain text: one to a line, or one to a paragraph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from core.common import limits
from core.files.records import TOO_LONG, TOO_TALL, Record

_LIST_MARK = re.compile(r"^(?:\(?[0-9]{1,6}[.)]|[-*•])\s+(?=[A-Z])")
_CUT_SHORT = re.compile(r"[\w,]")


def text_records(lines: Iterable[str], start: Sequence[str]) -> Iterator[Record]:
    """`start` is the first of the lines, which show how the file is laid out."""
    in_paragraphs = _has_paragraphs(start)
    problem, last = None, ""
    for number, written in enumerate(lines, 1):
        line = written.strip() if len(written) <= limits.ROW_CHARACTERS else written
        if problem and not (line and (in_paragraphs or _is_wrapped(last, line))):
            yield problem.record()
            problem = None
        if line:
            problem, last = problem or _Problem(number), line
            problem.add(line)
    if problem:
        yield problem.record()


@dataclass
class _Problem:
    line: int
    parts: list[str] = field(default_factory=list)
    size: int = -1  # with a space between each two parts
    fault: str = ""

    def add(self, part: str) -> None:
        self.size += len(part) + 1
        if self.size > limits.ROW_CHARACTERS:
            self.fault = self.fault or TOO_LONG
        elif len(self.parts) == limits.ROW_LINES:
            self.fault = TOO_TALL
        else:
            self.parts.append(part)

    def record(self) -> Record:
        return Record(
            self.line, self.fault or {"problem": _LIST_MARK.sub("", " ".join(self.parts))}
        )


def _is_wrapped(before: str, line: str) -> bool:
    is_whole = max(len(before), len(line)) <= limits.ROW_CHARACTERS
    return is_whole and line[0].islower() and bool(_CUT_SHORT.match(before[-1]))


def _has_paragraphs(lines: Sequence[str]) -> bool:
    """Blank lines part the problems, unless some run of lines asks more than once."""
    runs = [list(run) for filled, run in groupby(lines, lambda t: bool(t.strip())) if filled]
    return len(runs) > 1 and all(sum("?" in line for line in run) <= 1 for run in runs)
