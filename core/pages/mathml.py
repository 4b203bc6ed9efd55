"""LaTeX as MathML, which browsers typeset themselves. Whatever cannot be typeset stays text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from core.common.errors import Span
from core.common.limits import TYPESET_CHARACTERS, TYPESET_COMMANDS, TYPESET_DEPTH, TYPESET_OPENINGS

_CACHED_CHARACTERS = 100  # so that the cache is bounded in bytes

_MACROS = {
    "mbox": r"\text{#1}",
    "textnormal": r"\text{#1}",
    "dotsb": r"\cdots",
    "dotsm": r"\cdots",
}
_CONVERTER = LatexToMathML(macros=_MACROS, fancy_error=False, allow_unreliable_rendering=True)
_ROW_SPACING = re.compile(r"\\renewcommand\{\\arraystretch\}\{[\d.]+\}")
_COMMAND = re.compile(r"\\[a-zA-Z]+|[_^]")
_TOKEN = re.compile(
    r"\\(?:left|right|middle|[bB]igg?[rm]?)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)"  # needs no pairing
    r"|\\sqrt\[|\\\\\[[-.\d]+[a-z]{2}\]|\\[a-zA-Z]+|\\.|[^\w\s]",
    re.DOTALL,
)
# Opening delimiters are named for the left. So are these, which open nothing.
_OPENING = re.compile(r"\\(?!l(eft|n$|og$|e$|eq|t$|im|dots|ambda))(\{|u?l)")
_SIZED_OPENING = re.compile(r"(\\[bB]igg?)l(?![a-zA-Z])")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_DEFINITION = re.compile(r"\\(\w*command|[egx]?def|let|DeclareMathOperator)(?![a-zA-Z])")
_PERCENT = re.compile(r"(\\.)|%", re.DOTALL)
# A formula may not link, take an id, or choose a colour in which it cannot be read.
_OVERREACH = re.compile(r'<a\b|<[^>]*(\b(href|id|src)=|[";]\s*(background-)?color:)')

_BALANCED = r"[^{}]"  # text whose braces pair up, to four levels
for _ in range(4):
    _BALANCED = rf"[^{{}}]|\{{(?:{_BALANCED})*+\}}"
_DELIMITED = rf"""
    \\[\\$]                                                 # an escape, which delimits nothing
  | \$\$ (?P<block> (?: \\. | [^$\\] )++ ) \$\$             # $$x$$
  | \\\[ (?P<bracketed> (?: \\[^][] | [^\\] )++ ) \\\]      # \[x\]
  | \\\( (?P<parenthesised> (?: \\[^()] | [^\\] )++ ) \\\)  # \(x\)
  | (?P<environment> \\begin\{{ (?P<name> [a-z]+\*? ) \}}   # \begin{{align}} x \end{{align}}
        .{{0,{TYPESET_CHARACTERS}}}? \\end\{{ (?P=name) \}} )
  | (?P<box> \\boxed\{{ (?:{_BALANCED})*+ \}} )             # \boxed{{x}}
"""
# A problem in LaTeX may pad a formula with spaces, so a price is told by what would close it.
_IN_LATEX = re.compile(
    _DELIMITED
    + r"""
  | \$ (?= [ ]?\.?\d [^$]*                                  # a price, if the next sign
        (?: \$\.?\d                                         # starts another: $5-$6
          | (?<![\\\w]) [A-Za-z]{2,} \s?[,.:?]? \s+ \(? \$  # or follows prose: $5. Find $x$
          | \d[,.] \s+ \$ ))                                # or a stop: $5, $ 6
  | (?<=\d) \$ (?= [\s,.] )                                 # a price, as in 5$ and 6$
  | \$ (?P<inline> (?: \\. | [^$\\] )++ ) \$                # $ x $
    """,
    re.VERBOSE | re.DOTALL,
)
# In prose, a formula hugs its dollar signs, and no digit follows it.
_IN_PROSE = re.compile(
    _DELIMITED + r"| \$ (?!\s) (?P<inline> (?: \\. | [^$\\\n] )++ ) (?<!\s) \$ (?!\d)",
    re.VERBOSE | re.DOTALL,
)


def formula(latex: str) -> Markup:
    """Typeset a formula that has no delimiters."""
    return _converted(latex, is_block=False) or escape(latex)


def typeset(text: str, is_latex: bool = False) -> Markup:
    """Typeset the formulas within a text, which is a problem in LaTeX or else a model's prose.

    >>> print(typeset("A pen costs $5 and a cap costs $6.", is_latex=True))
    A pen costs $5 and a cap costs $6.
    """
    pieces: list[str] = []
    end = 0
    for found in (_IN_LATEX if is_latex else _IN_PROSE).finditer(text):
        pieces += text[end : found.start()], _piece(found)
        end = found.end()
    return Markup().join([*pieces, text[end:]])


def with_slips(response: str, spans: Iterable[Span], is_typeset: bool) -> Markup:
    """Mark stretches of a response. A formula is marked whole, since it is typeset whole.

    >>> print(with_slips("So 2 + 2 = 5 & more.", [Span(3, 12)], is_typeset=True))
    So <mark class="slip">2 + 2 = 5</mark> &amp; more.
    """
    marked = bytearray(len(response))
    for start, end in spans:
        marked[start:end] = [1] * (end - start)
    for found in _IN_PROSE.finditer(response) if is_typeset else ():
        if 1 in marked[found.start() : found.end()]:
            marked[found.start() : found.end()] = [1] * len(found[0])
    pieces = []
    for run in re.finditer(rb"(\x01+)|\x00+", marked):
        piece = (typeset if is_typeset else escape)(response[run.start() : run.end()])
        pieces.append(Markup('<mark class="slip">{}</mark>').format(piece) if run[1] else piece)
    return Markup().join(pieces)


def _piece(found: re.Match[str]) -> str:
    if (kind := found.lastgroup) is None:
        return "$" if found[0] == r"\$" else found[0]
    return _converted(found[kind], kind in ("block", "bracketed", "environment")) or found[0]


def _converted(latex: str, is_block: bool) -> Markup | None:
    return (_convert_cached if len(latex) <= _CACHED_CHARACTERS else _convert)(latex, is_block)


def _convert(latex: str, is_block: bool) -> Markup | None:
    latex = _ROW_SPACING.sub("", latex)
    if _is_past_a_limit(latex):
        return None
    # Whoever writes "50%" does not mean the rest of the line as a comment.
    source = _PERCENT.sub(lambda found: found[1] or r"\%", latex)
    source = _SIZED_OPENING.sub(r"\1", source)
    if _openings(source) > TYPESET_OPENINGS:
        source = _TOKEN.sub(lambda found: _as_text(found[0]), source)
        if _openings(source, spare="([") > TYPESET_OPENINGS:
            return None
    try:
        mathml = _CONVERTER.convert_with_local_state(source, displaystyle=is_block)
    except (LatexError, UnicodeError):
        return None
    if _OVERREACH.search(mathml):
        return None
    style = "math block" if is_block else "math"
    return Markup(f'<span class="{style}">{mathml}</span>')


_convert_cached = lru_cache(maxsize=1024)(_convert)  # most formulas are a letter or a number


def _openings(latex: str, spare: str = "") -> int:
    """Count the delimiters that the converter would try to pair, other than the spare ones."""
    return sum(
        bool(_OPENING.match(token))
        if len(token) > 1
        else (unicodedata.category(token) == "Ps" or token in "⌜⌞⎰") and token not in "{" + spare
        for token in _TOKEN.findall(latex)
    )


def _as_text(token: str) -> str:
    """Write an opening bracket as text, which looks the same and is not paired."""
    return rf"\text{{{token}}}" if token in ("(", "[") else token


def _is_past_a_limit(latex: str) -> bool:
    if len(latex) > TYPESET_CHARACTERS or _DEFINITION.search(latex):
        return True
    depths = accumulate({"{": 1, "}": -1}.get(brace, 0) for brace in _BRACE.findall(latex))
    return max(depths, default=0) > TYPESET_DEPTH or len(_COMMAND.findall(latex)) > TYPESET_COMMANDS
