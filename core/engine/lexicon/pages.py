"""Reads the fenced blocks of a grammar's Markdown pages."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.common.errors import InputError


class Line(NamedTuple):
    """One entry of a block. An indented line continues the entry above it."""

    text: str
    where: str  # file and line, for messages

    @property
    def page(self) -> Path:
        return Path(self.where.rpartition(":")[0])

    def error(self, message: str) -> InputError:
        """Return an error that points at this line."""
        return InputError(f"{self.where}: {message}")


@dataclass(frozen=True)
class Block:
    """A fenced block: "```verbs gain" has the kind `verbs` and the argument `gain`."""

    kind: str
    argument: str
    heading: str
    lines: tuple[Line, ...]
    opening: Line


def read_blocks(markdown: str, file: str) -> Iterator[Block]:
    """Yield the fenced blocks of a page. `file` names the page in messages."""
    heading = ""
    opening: Line | None = None
    lines: list[Line] = []
    for number, text in enumerate(markdown.replace("\u00a0", " ").splitlines(), 1):
        line = Line(text.strip(), f"{file}:{number}")
        if line.text.startswith("```"):
            if opening:
                kind, _, argument = opening.text.lstrip("`").strip().partition(" ")
                yield Block(kind, argument.strip(), heading, tuple(lines), opening)
            opening, lines = (None if opening else line), []
        elif not opening:
            heading = text.lstrip("#").strip() if text.startswith("#") else heading
        elif not line.text or line.text.startswith("//"):
            continue
        elif lines and text[0].isspace():
            lines[-1] = Line(f"{lines[-1].text} {line.text}", lines[-1].where)
        else:
            lines.append(line)
    if opening:
        raise opening.error("this block is never closed")


def entries(blocks: Iterable[Block], kind: str) -> Iterator[tuple[str, Line]]:
    """Yield every line of the blocks of one kind, with its block's argument."""
    return (
        (block.argument, line) for block in blocks if block.kind == kind for line in block.lines
    )


def listed(text: str) -> list[str]:
    """Split a list on its commas."""
    return [item.strip() for item in text.split(",") if item.strip()]
