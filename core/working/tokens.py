"""Cuts a response into tokens that keep their places, through prose, Markdown and LaTeX.

Typography leaves no token. Whatever is not known to be arithmetic or English is UNKNOWN.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from core.expr.notation import load_notation
from core.expr.terminals import is_word
from core.grading.vocabulary import is_unit
from core.working.vocabulary import EQUALS, MULTIPLIERS, OPERATORS, SHORT


class Kind(Enum):
    """What a token is to a calculation."""

    NUMBER = auto()  # or π
    OPERATOR = auto()
    OPEN = auto()
    CLOSE = auto()
    PREFIX = auto()  # \frac, \binom or \sqrt
    FACTORIAL = auto()
    WORD = auto()  # or a sign such as % or °
    CURRENCY = auto()
    EQUALS = auto()  # "=", "≈", or the ">>" that closes a calculator's note
    ROW = auto()  # the end of a line or a cell, past which a formula may go on
    BREAK = auto()  # past which it cannot
    UNKNOWN = auto()


class Token(NamedTuple):
    """A piece of a response, with its place."""

    kind: Kind
    text: str  # as `core.expr` reads it, or in lower case if it is a word
    start: int
    end: int
    spaced: bool = False  # whether a space comes before it
    in_math: bool = False  # whether it is between LaTeX's delimiters


_ROWS = "align|aligned|alignat|equation|eqnarray|gather|gathered|multline|split"
_PHRASES = "|".join(sorted([*EQUALS, *OPERATORS], key=len, reverse=True))
_TOKEN = re.compile(
    rf"""
    (?P<bullet> ^ [ \t>]*+ (?: [-*+•–] | \#+ | \(?\d{{1,2}}[.)] ) [ \t]+ (?![-+*/×÷=]\s) )
    | (?P<space> [^\S\n]+ | \\[,;:! ] | ~(?<=\S~) | &nbsp;
        | \x1b\[ [\d;]{{0,20}} m | </?(?:b|strong|em)> )            # colours and emphasis
    | (?P<note> << [^<>\n]{{1,200}} >> )                            # <<2+3=5>>
    | (?P<unknown> \d+ (?: :\d+ )+ | \d+-\d/\d\b                    # 3:45, and 2-1/2 for 2½
        | \d+\.\d*\(\d+\) (?! \s*[-+=] ) | \.\.+ | … | !!+          # 0.1(6)
        | \\ast\b | \\operatorname\{{\w+\}} )
    | (?P<number>
        \d{{1,9}} [ ] \d{{1,3}}/\d{{1,3}} (?! [\d^] | [.,]\d )      # 2 1/2
        | (?: [1-9]\d{{0,2}} (?: (?: ,(?:\\!\s?)? | \{{,\}} | \\, | [\u2009\u202f\u00a0]
                                   | [ ](?=0) ) \d{{3}} (?!\d) )+   # 1,250 or 1{{,}}250
            | \d+ | (?<![\w.)]) (?=\.\d) )
          (?: \.\d*\\overline\{{\d+\}} | \.\d+ (?: \.\.\. | … | \s?\\[lc]?dots )? )?
          (?: [ ]?[¼-¾⅐-⅞] )?
        | [¼-¾⅐-⅞] )
    | (?P<raised> [⁰¹²³⁴-⁹⁻]+ )
    | (?P<degree> \^ \s? (?: \\circ | \{{\s?\\circ\s?\}} ) | ° ) [CF]?
    | (?P<phrase> \b (?: {_PHRASES.replace(" ", "[ ]")} ) \b )
    | (?P<word> [ap]\.m\b | [^\W\d_¼-¾⅐-⅞⁰¹²³⁴-⁹π]+ (?: ['’-] [A-Za-z]{{2,}} | ['’][a-z] )* )
    | (?P<row> \n | \\\\ (?: \[ [\d.]+[a-z]{{2}} \] )? | &(?!\s*=) | \\q?quad\b )
    | (?P<display> \$\$ | \\[][] | \\(?:begin|end) \{{ (?:{_ROWS}) \*? \}} )
    | (?P<inline> \\[()] | \$ )
    | (?P<command> \\ (?P<name> [A-Za-z]+ ) (?P<brace> \s?\{{ )? )
    | \\. | \*\*+ | [-=<]{{1,3}}> | [<>!=:+*/-]= | </?[a-z]+> | .
    """,
    re.VERBOSE | re.MULTILINE,
)
# Pandoc's rule: "$x + 1$" is mathematics, but "$5 + $3" is money.
_DOLLAR_MATH = re.compile(
    r"""
    \$ (?=\S) (?! \d [^$\\{]{0,80}? [ ][a-z]{4} )       # nor is "$5 more, or 2 + 3 =$"
    (?: [^$\\] | \\. ){1,600}+ (?<=\S) \$ (?![\d<])
    """,
    re.VERBOSE | re.DOTALL,
)
_POWER = re.compile(r"(?<=[\d)])\*\*(?=[\d(-])|(?<=[\d)] )\*\*(?= [\d(-])")  # 2**3, and not bold
_TIMES = re.compile(r"(?: ?\\?[$€£]?\.?\d|(?<= .) \()")  # what follows the x of 3 x 4
_ARTICLE = re.compile(r" [A-Za-z]{2}")  # what follows the a of "a day"
_OPEN_SUM = re.compile(r"[\d)][ a-z]{0,15}$")  # a line that ends on an amount
_EMPHASIS = re.compile(r"(?<!\S)_(?=\S)|(?<=\S)_(?![\w{\\(])")  # each _ of _this_
_LINE = 400  # characters, which is as much of a line as is looked at
_SEPARATOR = re.compile(r"\\!\s?|\\,|[{},\u2009\u202f\u00a0]| (?=0)|\.\.\.|…|\s?\\[lc]?dots")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[,.]\d|(?<=[\d)] ): [\d(]")  # 2,5 and 3 : 4

_MARKS = {
    **dict.fromkeys(("=", "＝"), (Kind.EQUALS, "=")),
    **dict.fromkeys(("≈", r"\approx"), (Kind.EQUALS, "≈")),
    **dict.fromkeys("−–", (Kind.OPERATOR, "-")),
    **dict.fromkeys(("%", r"\%"), (Kind.WORD, "%")),
    **dict.fromkeys(("π", r"\pi"), (Kind.NUMBER, r"\pi")),
    **dict.fromkeys(("√", r"\sqrt", "sqrt"), (Kind.PREFIX, r"\sqrt")),
    **{mark: (Kind.CURRENCY, mark[-1]) for mark in (r"\$", *"$€£¥₹")},
    **{mark: (Kind.OPEN, mark) for mark in (*"([{", r"\lfloor", r"\lceil")},
    **{mark: (Kind.CLOSE, mark) for mark in (*")]}", r"\rfloor", r"\rceil")},
    **{mark: (Kind.BREAK, mark) for mark in (*'.,;:?—"“”→⇒⟹∴✓✔✅✗✘❌。，：', "=>", "->")},
    **{"\\" + name: (Kind.BREAK, name) for name in ("implies", "Rightarrow", "therefore")},
    "^": (Kind.OPERATOR, "^"),
    "!": (Kind.FACTORIAL, "!"),
    "¢": (Kind.WORD, "¢"),
}
_SILENT = frozenset("&`\u200b")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def tokenize(text: str, *, open_notes: bool = False) -> list[Token]:
    """Return the tokens of a text, with a BREAK at each end.

    A calculator's note, such as the <<2+3=5>> of GSM8K, is passed over unless `open_notes`.

    >>> [token.text for token in tokenize(r"**2 x 1,500** = \\boxed{3000} km")]
    ['', '2', '*', '1500', '=', '3000', 'km', '']
    """
    tokens = _Tokenizer(text, open_notes).between(0, len(text))
    return [Token(Kind.BREAK, "", 0, 0), *tokens, Token(Kind.BREAK, "", len(text), len(text))]


class _Tokenizer:
    """Knows whether it is in mathematics, and which braces are only typography."""

    def __init__(self, text: str, open_notes: bool) -> None:
        self.text, self.open_notes = text, open_notes
        self.notation = load_notation()
        self.in_math = False
        self.braces: list[str] = []  # the command that opened each, or "" if it is arithmetic's
        self.last = Kind.BREAK
        self.last_bullet = -_LINE

    def between(self, start: int, end: int) -> Iterator[Token]:
        """Yield the tokens of a stretch of the text."""
        spaced = False
        for found in _TOKEN.finditer(self.text, start, end):
            if found.lastgroup == "space":
                spaced = True
            elif found.lastgroup == "note":
                yield from self._note(*found.span()) if self.open_notes else ()
            else:
                for kind, text in self._meaning(found):
                    yield Token(kind, text, *found.span(), spaced, self.in_math)
                    self.last, spaced = kind, False

    def _note(self, start: int, end: int) -> Iterator[Token]:
        yield Token(Kind.BREAK, "<<", start, start + 2)
        yield from self.between(start + 2, end - 2)
        yield Token(Kind.EQUALS, ">>", end - 2, end)

    def _meaning(self, found: re.Match[str]) -> list[tuple[Kind, str]]:
        """Return the kind and the text of each token that a piece stands for."""
        piece = found[0]
        match found.lastgroup:
            case "number":
                return [self._number(found)]
            case "word":
                return [self._word(found)]
            case "phrase":
                return [(Kind.EQUALS, "=") if piece in EQUALS else (Kind.WORD, piece)]
            case "bullet":
                return [self._bullet(found)]
            case "raised":
                return [(Kind.OPERATOR, "^"), (Kind.NUMBER, piece.translate(_LOWERED))]
            case "degree":
                return [(Kind.WORD, "°")]
            case "row":
                return [(Kind.ROW, piece)]
            case "display":
                opens = piece.startswith((r"\[", r"\begin"))
                self.in_math = not self.in_math if piece == "$$" else opens
                return [(Kind.ROW, "$$")]
            case "inline":
                return self._delimiter(found)
            case "command":
                return self._command(found)
            case "unknown":
                return [(Kind.UNKNOWN, piece)]
        return self._mark(piece, found.start())

    def _bullet(self, found: re.Match[str]) -> tuple[Kind, str]:
        """Tell the mark of a list's item from a sign that carries on a sum from the line above."""
        mark, start = found[0].strip(), found.start()
        above = self.text[max(start - _LINE, 0) : max(start - 1, 0)].rpartition("\n")[2]
        is_in_list = self.last_bullet >= start - len(above) - 1
        if self.in_math or (mark in "+-–*" and _OPEN_SUM.search(above) and not is_in_list):
            return Kind.UNKNOWN, mark
        self.last_bullet = start
        return Kind.BREAK, mark

    def _number(self, found: re.Match[str]) -> tuple[Kind, str]:
        """Read a number, unless it may be the end of "1, 000", or the 2 and 5 of LaTeX's 3^25."""
        digits = _SEPARATOR.sub("", found[0])
        is_script = self.in_math and self.text.endswith("^", 0, found.start())
        is_unclear = digits[1:2].isdigit() and (digits[0] == "0" or is_script)
        return (Kind.UNKNOWN if is_unclear else Kind.NUMBER), digits

    def _word(self, found: re.Match[str]) -> tuple[Kind, str]:
        """Tell a word from a variable, and from the x that means times."""
        word, lower = found[0], found[0].lower().replace("’", "'")
        follows_value = self.last in (Kind.NUMBER, Kind.CLOSE, Kind.WORD)
        if lower == "x" and follows_value and _TIMES.match(self.text, found.end()):
            return Kind.OPERATOR, "*"
        if word in _MARKS:
            return _MARKS[word]
        is_text = bool(self.braces) and self.braces[-1] in self.notation.text_commands
        is_attached = self.text[found.start() - 1 : found.start()].isdigit()
        is_measure = is_unit(word) or lower in MULTIPLIERS
        if self.in_math and not is_text:
            is_english = False
        elif is_attached:
            is_english = is_measure and (len(word) > 1 or word == "k")
        elif len(word) == 1:
            is_article = word in "aAI" and _ARTICLE.match(self.text, found.end())
            is_english = is_measure or bool(is_article)
        else:
            is_english = is_measure or len(word) > 3 or lower in SHORT or is_word(lower)
        return (Kind.WORD if is_english else Kind.UNKNOWN), lower

    def _delimiter(self, found: re.Match[str]) -> list[tuple[Kind, str]]:
        """Enter or leave mathematics, unless this is a dollar sign."""
        if found[0] != "$":
            self.in_math = found[0] == r"\("
        elif self.in_math or _DOLLAR_MATH.match(self.text, found.start()):
            self.in_math = not self.in_math
        else:
            return [_MARKS["$"]]
        return []

    def _command(self, found: re.Match[str]) -> list[tuple[Kind, str]]:
        """Read a LaTeX command, with the brace after it."""
        notation, name, at = self.notation, found["name"], found.start()
        has_brace = bool(found["brace"])
        if name in notation.text_commands or name in notation.font_commands:
            self.braces += [name] * has_brace
            return []
        meaning = [] if name in notation.dropped_commands else self._mark("\\" + name, at)
        return meaning + (self._mark("{", at) if has_brace else [])

    def _mark(self, mark: str, at: int) -> list[tuple[Kind, str]]:
        """Read a sign, a bracket or a piece of punctuation."""
        if mark == "{":
            self.braces.append("")
        if mark in _SILENT or (mark == "}" and self.braces and self.braces.pop()):
            return []
        if mark == "_" and not self.in_math and _EMPHASIS.match(self.text, at):
            return []
        if mark.startswith("**"):
            return [(Kind.OPERATOR, "^")] if _POWER.match(self.text, at) else []
        is_ratio = mark == ":" and self.in_math and self.last is not Kind.WORD
        if is_ratio or (mark in ",.:" and _BETWEEN_DIGITS.match(self.text, at)):
            return [(Kind.UNKNOWN, mark)]
        if mark in _MARKS:
            return [_MARKS[mark]]
        is_cell_wall = not self.in_math and self.text[max(at - 1, 0) : at + 2].strip() == "|"
        if is_cell_wall or (mark[0] == "<" and mark[-1] == ">"):  # or a tag
            return [(Kind.BREAK, mark)]
        terminal, value = self.notation.meanings.get(mark, ("", ""))
        if terminal == "OPERATOR" or value in ("+", "-"):
            return [(Kind.OPERATOR, "÷" if mark in ("÷", r"\div") else value)]
        if value in ("<", ">", "≤", "≥", "≠"):
            return [(Kind.BREAK, value)]
        return [(Kind.PREFIX if terminal == "STACK" else Kind.UNKNOWN, mark)]
