"""Strips what is only typography, so that one thing has few spellings."""

import re
import unicodedata
from typing import NamedTuple

from core.common.limits import EXPRESSION_CHARACTERS
from core.expr.errors import TooLargeError
from core.expr.notation import load_notation

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ", "₀₁₂₃₄₅₆₇₈₉ₙ"
_SCRIPTS = str.maketrans(_RAISED + _LOWERED, "0123456789+-nx0123456789n")
_CHARACTERS = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\u2062\ufeff")
    | dict.fromkeys("′’‘", "'")
    | dict.fromkeys("º˚", "°")
    | {"ℝ": r"\mathbb{R}", "ℤ": r"\mathbb{Z}", "ℕ": r"\mathbb{N}", "。": "."}
    | {"∛": r"\sqrt[3]", "∜": r"\sqrt[4]", "″": "''", "ℏ": r"\hbar "}
)
_SPECIAL = re.compile(f"([{_RAISED}]+)|([{_LOWERED}]+)|([¼-¾⅐-⅞])|((?:[0-9]\u0305)+)")
_PIECE = re.compile(r"\\([A-Za-z]+)( ?\{)?|\\.|[{}~]")
_ESCAPES = dict.fromkeys((r"\,", r"\;", r"\:", "\\ ", r"\>", "~"), " ") | {r"\!": "", r"\%": "%"}
_ESCAPES |= dict.fromkeys((r"\(", r"\)", r"\[", r"\]"), " ")
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]+")

# Patterns and their replacements, for before and after commands are dropped.
_BEFORE = (
    # 1{,}23{,}456, then 1{,}250, then 2{,}5, then \right. and \color{red}
    (r"(?<=[0-9])\{ ?, ?\}(?=(?:[0-9]{2}\{ ?, ?\}){1,9}[0-9]{3}(?![0-9]))", ""),
    (r"(?<=[0-9])(?:,\\! ?|\{ ?, ?\}(?:\\[!,])? ?)(?=[0-9]{3}(?![0-9]))", ""),
    (r"(?<=[0-9])\{[,.]\}(?=[0-9])", "."),
    (r"\\(?:left|right) ?\.|\\(?:color|textcolor|hspace|phantom)\{[^{}]{0,20}\}", " "),
)
_AFTER = (
    # Degrees, primes, dots, \mathbb R, and the idle braces of {x}_1 and {-}.
    (r"(?:\{ ?\})?\^ ?(?:\{ ?(?:\\circ|°|∘) ?\}|\\circ|°|∘)|\\(?:text)?degree\b|\\circ\b", "°"),
    (r"\^ ?\{ ?\\prime ?\}|\^ ?\\prime", "'"),
    (r"\\[lc]?dots[bc]?(?![A-Za-z])", "..."),
    (r"\\mathbb ?(?:\{ ?([A-Z]) ?\}|([A-Z]))", r"\\mathbb{\1\2}"),
    (r"(?<![a-z])\{([A-Za-z]|\\[A-Za-z]+) ?\}(?=_)|(?<![_^])\{([-+])\}", r" \1\2"),
    # Roots, and matrices of every kind.
    (r"\\sqrt \[", r"\\sqrt["),
    (r"\\(begin|end) ?\{(?:[pbB]|small)?matrix\}", r"\\\1{matrix}"),
    (r"\\begin ?\{array\} ?(?:\{[lcr ]*\})?", r"\\begin{matrix}"),
    (r"(?:\\\\ ?)?\\end ?\{(?:array|matrix)\}", r"\\end{matrix}"),
    (r"\\\\ ?\[[0-9.]{1,5} ?(?:pt|ex|em|mm)\]", r"\\\\"),
    # The period of a decimal.
    (r"\\dot ?\{?([0-9])\}?([0-9]{0,40}) ?\\dot ?(?:\{([0-9])\}|([0-9]))", r"\\bar{\1\2\3\4}"),
    (r" ?\\(?:overline|bar|dot) ?(?:\{ ?([0-9]+) ?\}|([0-9]))", r"\\overline{\1\2}"),
)
_RULES_BEFORE, _RULES_AFTER = ([(re.compile(a), b) for a, b in r] for r in (_BEFORE, _AFTER))
# Most answers have no markup at all, and the grader strips many pieces of each response.
_NEEDS_RULES = re.compile(r"[°∘~]|\{ ?[-+,] ?\}|\}_|\\(?!frac|dfrac|pi|sqrt\{)")


class Plain(NamedTuple):
    """A text without markup."""

    text: str
    words: frozenset[str]  # the runs of letters that were set as text, and not as mathematics


def strip_markup(text: str, longest: int = EXPRESSION_CHARACTERS) -> Plain:
    r"""Return a text without its typography. Raise TooLargeError if it is longer than `longest`.

    >>> strip_markup(r"\left(1{,}250\,\text{km}\right)²")
    Plain(text='(1250 km )^{2}', words=frozenset({'km'}))
    """
    if len(text) <= longest and not text.isascii():
        text = unicodedata.normalize("NFKC", _SPECIAL.sub(_spelled, text.translate(_CHARACTERS)))
    if len(text) > longest:
        raise TooLargeError(f"it is longer than {longest:,} characters")
    text = " ".join(text.split()).replace(" != ", " ≠ ")
    if not _NEEDS_RULES.search(text):
        return Plain(text, frozenset())
    for pattern, replacement in _RULES_BEFORE:
        text = pattern.sub(replacement, text)
    text, words = _without_commands(text)
    for pattern, replacement in _RULES_AFTER:
        text = pattern.sub(replacement, text)
    return Plain(text, words)


def _spelled(found: re.Match[str]) -> str:
    """Write Unicode's scripts, fractions and overlines as LaTeX."""
    raised, lowered, fraction, repeating = found.groups()
    if fraction:
        top, bottom = unicodedata.normalize("NFKC", fraction).split("⁄")
        return rf"\frac{{{top}}}{{{bottom}}}"
    if repeating:
        return rf"\overline{{{repeating[::2]}}}"
    return f"{'^' if raised else '_'}{{{(raised or lowered).translate(_SCRIPTS)}}}"


def _without_commands(text: str) -> Plain:
    """Drop spacing, sizes and fonts, each font with its braces."""
    notation = load_notation()
    closers: list[tuple[str, int | None]] = []  # what each "}" becomes, and where its text began
    words: set[str] = set()
    words_read_to = 0

    def replace(found: re.Match[str]) -> str:
        nonlocal words_read_to
        piece, command, brace = found[0], found[1], found[2]
        is_text = command in notation.text_commands
        if brace and (is_text or command in notation.font_commands):
            is_script = text.endswith(("^", "_"), 0, found.start())
            closers.append(("}" if is_script else " ", found.end() if is_text else None))
            return "{" if is_script else " "
        if brace or piece == "{":
            closers.append(("}", None))
        elif piece == "}" and closers:
            closer, start = closers.pop()
            if start is not None:
                words.update(_WORD.findall(text, max(start, words_read_to), found.start()))
                words_read_to = found.start()
            return closer
        if command in notation.dropped_commands:
            return " " + (brace or "")
        if is_text or command in notation.font_commands:
            return " "
        return _ESCAPES.get(piece, piece)

    stripped = _PIECE.sub(replace, text)
    return Plain(" ".join(stripped.split()), frozenset(words))
