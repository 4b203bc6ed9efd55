"""Prints answers, refusals and the results of a file's rows, for a person or for a program."""

import os
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rich.cells import cell_len

from core.common.canonical import json_document, json_line
from core.common.console import Piece, complain, emit, in_colour, line, say, visible
from core.common.errors import InputError, Refusal, Span
from core.files.rows import BadRow, Layout, Row, RowId
from core.files.text import STANDARD_INPUT
from core.parallel import Workers, map_rows

if TYPE_CHECKING:
    from core.engine.wording.explanation import Explanation
    from core.pages.cards import Card

T = TypeVar("T")

BAD_ROW = "bad_row"

# Lines end at a space and fit 80 columns, so that a terminal never parts one from its underline.
_LINE = re.compile(r".{1,75}(?: |$)|.{75}")
_UNDERLINED_LINES = 4
_FLUSH_SECONDS = 0.1  # a write for each row would cost more than a quick row does


def show_json(value: object, indented: bool = False) -> None:
    """Print a value as canonical JSON."""
    emit(json_document(value) if indented else json_line(value))


def section(title: str, lines: Sequence[str]) -> None:
    """Print some lines under a heading, or nothing if there are none."""
    if lines:
        say()
        say((title, "bold"))
    for text in lines:
        say("  ", text)


def show_answer(explanation: "Explanation") -> None:
    """Print an answer with its steps, its reading and its assumptions."""
    choice = f" (choice {explanation.choice})" if explanation.choice else ""
    say(("Answer: ", "bold green"), (explanation.answer + choice, "bold"))
    section("Steps", [f"{number}. {step}" for number, step in enumerate(explanation.steps, 1)])
    section("Reading", [f'"{words}" → {meaning}' for words, meaning in explanation.reading])
    section("Assumptions", explanation.assumptions)
    section("Unused numbers", [", ".join(explanation.unused)] if explanation.unused else [])


def show_refusal(refusal: Refusal, text: str) -> None:
    """Print a refusal, with the words at fault underlined in the text."""
    say((f"Refused ({refusal.code}): ", "bold red"), (refusal.message, "bold"))
    _underline(visible(text), refusal.span)
    for rival in refusal.rivals:
        say(("  could mean: ", "cyan"), rival)
    if refusal.hint:
        say(("  hint: ", "cyan"), refusal.hint)


def _underline(text: str, span: Span) -> None:
    shown = 0
    for part in _LINE.finditer(text):
        start, end = max(span.start, part.start()), min(span.end, part.end())
        if start >= end:
            continue
        if shown == _UNDERLINED_LINES:
            say(("  | ", "blue"), "...")
            return
        indent = " " * cell_len(text[part.start() : start])
        carets = "^" * max(cell_len(text[start:end].rstrip()), 1)
        say(("  | ", "blue"), part[0].rstrip())
        say(("  | ", "blue"), indent, (carets, "bold red"))
        shown += 1


class Printed(NamedTuple):
    """A row's result, encoded by the worker so that little is left to the parent process."""

    output: bytes
    counted_as: tuple[str, ...]
    error: str = ""
    card: "Card | None" = None  # for --html
    cells: tuple[object, ...] = ()  # for --csv
    groups: Mapping[str, str | None] = {}  # an audited row's topic and grade


@dataclass(frozen=True)
class Style:
    """How rows are printed. A worker cannot see our terminal, so it is told."""

    as_json: bool
    colour: bool

    @classmethod
    def of(cls, as_json: bool) -> "Style":
        """Return the style for standard output."""
        return cls(as_json, in_colour(sys.stdout))

    def row(self, row_id: RowId, *pieces: Piece) -> bytes:
        """Encode a line of text that starts with a row's id."""
        return line((f"{row_id}: ", "bold"), *pieces, colour=self.colour)

    def bad_row(self, row: BadRow, word: str, **fields: Any) -> Printed:
        """Encode a bad row: as text under this word, or as JSON with these further fields."""
        shown = self.row(row.id, (f"{word} (line {row.line}): {row.message}", "red"))
        output = json_line(row.to_json() | fields) if self.as_json else shown
        return Printed(output, (BAD_ROW,), str(row))


def print_rows(
    work: Callable[[T | BadRow], Printed],
    file: Path,
    convert: Callable[[Row], T],
    layout: Layout,
    workers: Workers,
    label: str,
    keep: Callable[[Printed], None] = lambda _: None,
) -> Counter[str]:
    """Print what `map_rows` gives, pass each result to `keep`, and return the totals."""
    counts: Counter[str] = Counter()
    unwritten: list[bytes] = []
    # Whoever writes to a pipe may wait for each answer before sending the next row.
    is_piped = not os.path.isfile(0 if str(file) == STANDARD_INPUT else file)  # noqa: PTH113
    delay, due = 0 if is_piped and workers == Workers() else _FLUSH_SECONDS, 0.0

    def flush() -> None:
        if data := b"".join(unwritten):
            unwritten.clear()
            emit(data)

    try:
        with map_rows(work, file, convert, layout, workers, label) as rows:
            for printed in rows:
                if printed.error:
                    flush()
                    complain(printed.error)
                unwritten.append(printed.output)
                if (now := time.monotonic()) >= due:
                    flush()
                    due = now + delay
                for name in printed.counted_as:
                    counts[name] += 1
                keep(printed)
    except InputError:
        flush()  # the rows before a fault still stand
        raise
    flush()
    return counts
