"""Finds the formulas in a response, between delimiters or bare."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.common.budget import Budget
from core.common.limits import WORK_CHARACTERS, WORK_FORMULAS
from core.derivatives.page import load_page
from core.derivatives.statements import statements
from core.expr.errors import TooLargeError, UndefinedError, UnreadableError
from core.expr.terminals import is_word

CANNOT_READ = (UnreadableError, TooLargeError, UndefinedError)

_DELIMITED = re.compile(
    r"""
    \$\$ [^$]++ \$\$
    | (?<!\\) \\\[ (?: [^\\] | \\[^][] | (?<=\\\\)\[ )++ \\\]       # \[ ... \], but not \\[2pt]
    | \\\( (?: [^\\] | \\[^()] )++ \\\)                             # \( ... \)
    | \$ [^$\n]++ \$
    | ` [^`\n]++ `
    | \\begin\{ (align|aligned|equation|gather) \*?\} (?: (?!\\begin\{\1) . )*? \\end\{\1\*?\}
    """,
    re.DOTALL | re.VERBOSE,
)
_CHUNK = re.compile(r"\n|\S+")
# What may be a word, with its punctuation, such as "(Then," or "w.r.t.".
_WORD = re.compile(
    r"""[("“*_#]*([A-Za-z][a-z]+(?:[-'’.][A-Za-z]+)*|[A-Z]{3,}|I|i\.e|e\.g|w\.r\.t)[)"”*_.,:;!?]*"""
)
_BULLET = re.compile(r"[*•#>]+|\d{1,2}[.)]|\d{1,2}:\**")  # "*", "2." or "2:"


class Formula(NamedTuple):
    """A stretch of mathematics in a response."""

    statements: list[list[str]]  # none, if it cannot be read
    lead: str  # the words since the formula before
    start: int
    end: int


def formulas(text: str, budget: Budget) -> list[Formula]:
    """Return the last formulas of a text, each cut into statements."""
    found, before = [], None
    budget.spend(min(len(text), WORK_CHARACTERS))
    for start, end in list(_spans(text, max(len(text) - WORK_CHARACTERS, 0)))[-WORK_FORMULAS:]:
        try:
            said = statements(text[start:end], budget)
        except CANNOT_READ:
            budget.spend(0)  # one formula may be unreadable, but not for want of steps
            said = [[text[start:end]]]
        found.append(Formula(said, text[before or max(start - 400, 0) : start], start, end))
        before = end
    return found


def _spans(text: str, at: int) -> Iterator[tuple[int, int]]:
    for found in _DELIMITED.finditer(text, at):
        yield from _bare_spans(text, at, found.start())
        yield found.span()
        at = found.end()
    yield from _bare_spans(text, at, len(text))


def _bare_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the formulas without delimiters. Each runs from one word of English to the next."""
    run: list[re.Match[str]] = []
    chunks = list(_CHUNK.finditer(text, start, end))
    for chunk, following in zip(chunks, [*chunks[1:], None], strict=False):
        piece = chunk[0]
        if piece == "\n":  # a line may break beside a sign
            ahead = following[0] if following else ""
            if run and (run[-1][0][-1] in "+-=/" or ahead == "+"):
                continue
            is_formula = False
        else:
            is_formula = not _is_english(piece) and bool(run or not _BULLET.fullmatch(piece))
            is_formula &= piece != "a" or not (following and _is_english(following[0]) and not run)
        if is_formula:
            run.append(chunk)
        if run and (not is_formula or not following or piece.rstrip("*")[-1:] in (".", ":", "?")):
            written = text[run[0].start() : run[-1].end()].rstrip(".,:;?*( ")
            if re.search(r"[\w=]", written):
                yield run[0].start(), run[0].start() + len(written)
            run = []


def _is_english(piece: str) -> bool:
    found = _WORD.fullmatch(piece)
    if not found:
        return False
    word = found[1]
    return word.lower() in load_page().short_words or not word.isalpha() or is_word(word)
