"""Finds the lines in blocks of text, and never holds more of one than a row may have."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from core.common import limits
from core.files.records import ENDLESS, FormatError, fatal
from core.files.text import BLOCK

_READ_AHEAD = 2 * limits.ROW_CHARACTERS  # so that one oversized line hides no header
_TELLING = 2**20  # characters that show a format


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """An oversized line comes out as soon as it is past the limit, and the rest of it is lost."""
    parts: list[str] = []
    size, number = 0, 1
    for block in blocks:
        first, *others = block.split("\n")
        if size <= limits.ROW_CHARACTERS:
            parts.append(first)
            if others or size + len(first) > limits.ROW_CHARACTERS:
                yield "".join(parts)
                parts = []
        if (size := size + len(first)) > limits.SKIPPED_CHARACTERS:
            raise FormatError(f"line {number}: {fatal(ENDLESS)}")
        if others:
            number += len(others)
            parts = [others.pop()]
            size = len(parts[0])
            yield from others


def is_blank(line: str) -> bool:
    """Of an oversized line only the start is known, so it never is."""
    return not line or (line.isspace() and len(line) <= limits.ROW_CHARACTERS)


def first_line(blocks: Iterator[str]) -> tuple[str, Iterator[str]]:
    """Return the start of the first line that is not blank, and the blocks to read afresh."""
    blank = spaces = 0
    for block in blocks:
        filled = len(block) - len(block.lstrip())
        start = block.rfind("\n", 0, filled) + 1
        blank += block.count("\n", 0, start)
        spaces = 0 if start else spaces
        if filled < len(block) or spaces > limits.ROW_CHARACTERS:
            passed = chain(_repeated("\n", blank), _repeated(" ", spaces))
            return block[start:].partition("\n")[0], chain(passed, [block[start:]], blocks)
        spaces += len(block) - start
    return "", blocks


def first_lines(blocks: Iterator[str], count: int) -> tuple[list[str], Iterator[str]]:
    """Return `count` lines from the top, besides blank ones there, and the blocks to read afresh.

    Fewer come of a short file, or of a vast one. Long lines are cut, since they tell no more.
    """
    ahead: list[str] = []
    size = ended = 0
    for block in blocks:
        if not ahead and block.isspace():
            count += block.count("\n")
        ahead.append(block)
        size, ended = size + len(block), ended + block.count("\n")
        if ended >= count or size > _READ_AHEAD:
            break
    lines, room = [], _TELLING
    for line in "".join(ahead).removesuffix("\n").split("\n", count)[:count]:
        lines.append(line[: max(room // 2, 1_000)])
        room -= len(lines[-1])
    return lines, chain(ahead, blocks)


def without_lines(pattern: str, blocks: Iterable[str]) -> Iterator[str]:
    """Empty each line that is such a pattern, if it fits in a block."""
    unwanted = re.compile(rf"\n{pattern}(?=\n)")
    begins_line = True
    for block in blocks:
        yield unwanted.sub("\n", "\n" + block)[1:] if begins_line else unwanted.sub("\n", block)
        begins_line = block.endswith("\n")


def _repeated(character: str, count: int) -> Iterator[str]:
    blocks, rest = divmod(count, BLOCK)
    return filter(None, chain(repeat(character * BLOCK, blocks), [character * rest]))
