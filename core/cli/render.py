"""Answers, refusals and verdicts, as a person or a program reads them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.common.errors import Refusal, Span
from core.terminal import Piece, emit, say, visible, width

if TYPE_CHECKING:
    from core.engine.wording import Explanation
    from core.grading import Grade

# Lines end at a space and fit 80 columns, so that a terminal never parts one from its underline.
_LINE = re.compile(r".{1,75}(?: |$)|.{75}")
_MOST_LINES = 4


def show_json(value: object, indented: bool = False) -> None:
    from core.common.canonical import json_document, json_line

    emit(json_document(value) if indented else json_line(value))


def verdict_of(result: "Grade") -> Piece:
    return result.verdict, {"correct": "green", "incorrect": "red"}.get(result.verdict, "yellow")


def show_answer(explanation: "Explanation") -> None:
    say(("Answer: ", "bold green"), (explanation.answer, "bold"))
    section("Steps", [f"{number}. {step}" for number, step in enumerate(explanation.steps, 1)])
    section("Reading", [f'"{words}" → {meaning}' for words, meaning in explanation.reading])
    section("Assumptions", explanation.assumptions)
    section("Unused numbers", [", ".join(explanation.unused)] if explanation.unused else [])


def show_refusal(refusal: Refusal, text: str) -> None:
    say((f"Refused ({refusal.code}): ", "bold red"), (refusal.message, "bold"))
    _underline(visible(text), refusal.span)
    for rival in refusal.rivals:
        say(("  could mean: ", "cyan"), rival)
    if refusal.hint:
        say(("  hint: ", "cyan"), refusal.hint)


def section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say()
        say((title, "bold"))
    for line in lines:
        say("  ", line)


def _underline(text: str, span: Span) -> None:
    shown = 0
    for line in _LINE.finditer(text):
        start, end = max(span.start, line.start()), min(span.end, line.end())
        if start >= end:
            continue
        if shown == _MOST_LINES:
            say(("  | ", "blue"), "...")
            return
        indent = " " * width(text[line.start() : start])
        carets = "^" * max(width(text[start:end].rstrip()), 1)
        say(("  | ", "blue"), line[0].rstrip())
        say(("  | ", "blue"), indent, (carets, "bold red"))
        shown += 1
