"""Finds where each value of a JSON list ends, so that a list of any length can be streamed."""

import re
from collections.abc import Iterator

from core.common import limits
from core.files.exact_json import TOO_MANY_VALUES
from core.files.records import ENDLESS

_IN_STRING = r'(?:[^"\\]++|\\.)*+'
_STRING = re.compile(_IN_STRING, re.DOTALL)
_TO_BRACKET = re.compile(rf'(?:[^"\[\]{{}}]++|"{_IN_STRING}")*+', re.DOTALL)
_BARE = re.compile(r'[^\s,"\[\]{}]*')
_BETWEEN = re.compile(r"[\s,]*")


class Cursor:
    """A place in a stream of blocks. It matches brackets and quotes, and checks nothing else."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self._text, self._at = "", 0
        self._line, self._column, self._counted = 1, 1, 0  # the position of `_text[_counted]`
        self._start: int | None = None  # of the value being taken, in this block
        self._taken: list[str] = []
        self._size = 0

    def next_mark(self) -> str:
        """Pass over spaces and commas. Return the next character, or nothing at the end."""
        return self._pass(_BETWEEN)

    def step(self) -> None:
        self._at = min(self._at + 1, len(self._text))

    def position(self) -> tuple[int, int]:
        """Return the line and the column."""
        passed, self._counted = self._text[self._counted : self._at], self._at
        if "\n" in passed:
            self._line, self._column = self._line + passed.count("\n"), 0
            passed = passed[passed.rindex("\n") :]
        self._column += len(passed)
        return self._line, self._column

    def take_value(self) -> str | None:
        """Return a value's text, or None if it is oversized. Raise ValueError if it is endless."""
        self._start, self._taken, self._size = self._at, [], 0
        if (mark := self._text[self._at]) in '"[{':
            self._pass_enclosed(mark)
        else:
            self.step()
            self._pass(_BARE)
        self._keep()
        self._start = None
        return "".join(self._taken) if self._size <= limits.ROW_CHARACTERS else None

    def _pass_enclosed(self, mark: str) -> None:
        depth = 0
        for _ in range(limits.JSON_VALUES):
            self._at += 1
            if mark == '"':
                self._pass(_STRING)
                self.step()
            else:
                depth += 1 if mark in "[{" else -1
            if not depth or not (mark := self._pass(_TO_BRACKET)):
                return
        raise ValueError(TOO_MANY_VALUES)

    def _pass(self, pattern: re.Pattern[str]) -> str:
        while True:
            if pattern is _STRING and '"' not in self._text and "\\" not in self._text:
                self._at = len(self._text)  # many times quicker than the pattern
            found = pattern.match(self._text, self._at)
            self._at = found.end() if found else self._at
            mark = self._text[self._at : self._at + 1]
            is_cut = not mark or (mark == "\\" and pattern is _STRING)
            if not is_cut:
                return mark
            if not self._read_on():
                return ""

    def _read_on(self) -> bool:
        if (block := next(self._blocks, None)) is None:
            return False
        self.position()
        if self._start is not None:
            self._keep()
            self._start = 0
        self._text, self._at, self._counted = self._text[self._at :] + block, 0, 0
        return True

    def _keep(self) -> None:
        part = self._text[self._start : self._at]
        self._size += len(part)
        if self._size <= limits.ROW_CHARACTERS:
            self._taken.append(part)
        elif self._size > limits.SKIPPED_CHARACTERS:
            raise ValueError(ENDLESS)
